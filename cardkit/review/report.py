"""Show the notes that matter most, each beside its line."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cardkit.common.wording import a_few, counted
from cardkit.report import BAD, GOOD, NEUTRAL, Block, Report, folded, prose, stack, verbatim
from cardkit.review.kinds import Note
from cardkit.runner.errors import Crash

_SHOWN, _SHOWN_IF_LONG, _LONG = 3, 6, 60
_MAX_LINE = 120


class Advice(Report):
    """A report whose `notes` has every note, most important first, though it shows only a few."""

    def __init__(
        self, blocks: Sequence[Block], notes: Sequence[Note] = (), colour: str = NEUTRAL
    ) -> None:
        super().__init__(blocks, colour)
        self.notes = list(notes)
        # The syntax error that kept the code from being read, if there was one.
        self.error: Crash | None = None


def advice_on(name: str, text: str, notes: Sequence[Note], everything: bool = False) -> Advice:
    """Return the report on some source, given its notes."""
    if not notes:
        return Advice(
            [prose(f"Advice finds nothing to improve in `{name}`.", "✓ No notes.")], (), GOOD
        )
    lines = text.split("\n")
    most = _SHOWN_IF_LONG if len(lines) > _LONG else _SHOWN
    shown = len(notes) if everything else most
    first, later = notes[:shown], notes[shown:]
    order = ", the most important first" if len(notes) > 1 else ""
    opening = f"{counted(len(notes), 'note')} on `{name}`{order}. Advice never changes a mark."
    blocks = [prose(opening, "Advice."), *_in_full(first, lines)]
    if later:
        titles = a_few(
            f"{note.title[0].lower()}{note.title[1:]} (line {note.line})" for note in later
        )
        whole = folded(f"{len(later)} more, for afterwards", list(_in_full(later, lines)))
        blocks.append(Block(f"\nFor afterwards: {titles}.", whole.html))
    return Advice(blocks, notes)


def _in_full(notes: Sequence[Note], lines: Sequence[str]) -> Iterator[Block]:
    for note in notes:
        heading = prose("", f"Line {note.line}: {note.title}")
        whole = stack([heading, _quoted(lines[note.line - 1]), prose(note.words)])
        yield Block(f"\n{whole.text}", f'<div style="margin:14px 0">{whole.html}</div>')


def _quoted(line: str) -> Block:
    line = line.strip()
    return verbatim(line if len(line) <= _MAX_LINE else f"{line[:_MAX_LINE]} …")


def offer(count: int, command: str) -> Block:
    """Return the line that tells of some notes, and of the command that shows them."""
    words = f"For {counted(count, 'note')} on making it easier to read, run {command}."
    return replace(prose(words), is_tip=True)


def nothing_written(name: str) -> Advice:
    """Return the report on an empty file, or on a function whose body is still `pass`."""
    return Advice([prose(f"`{name}` has no code to read.", "No advice yet.")])


def unreadable(name: str, error: Crash) -> Advice:
    """Return the report on a file that has a syntax error."""
    opening = prose(f"Python cannot read `{name}`. Mend that, and ask again.", "No advice yet.")
    evidence = verbatim("\n".join(map(str, [*error.lines, error])))
    report = Advice([opening, evidence, prose(error.meaning)], (), BAD)
    report.error = error
    return report
