"""Write the text cell that shows a student what an update has changed in a notebook."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from html import escape

from cardkit.catalogue import correction
from cardkit.common.wording import counted

_KEY = "changes"  # No cell has this digest, so the next update takes the summary away.
_MAX_UNFOLDED, _MAX_WORDS, _MAX_WORD, _CONTEXT, _OPENING = 4, 120, 60, 8, 12
_ACTIONS = {
    "corrected": "A cell is corrected",
    "added": "A cell is new",
    "removed": "A cell is taken out",
    "beside": "A correction is quoted beside your own work",
}
_GONE = '<del style="background-color:rgba(217,115,13,0.25)">{}</del>'
_NEW = '<ins style="background-color:rgba(46,158,91,0.25)">{}</ins>'


@dataclass(frozen=True)
class Change:
    """What was done to one cell, which stands under the heading of its `section`.

    `before` is the text that the student had, and `after` is the release's.
    """

    action: str
    section: str
    before: str = ""
    after: str = ""


def summary(changes: Sequence[Change]) -> str:
    """Return the cell's text. It is one block of HTML, so that no quotation is read as Markdown."""
    fold = "<details open>" if len(changes) <= _MAX_UNFOLDED else "<details>"
    lines = [
        f"{fold}<summary><b>The last update made {counted(len(changes), 'change')} here.</b> "
        "Your own work is as it was. You may delete this note.</summary>",
        *map(_entry, changes),
        "</details>\n",
    ]
    return correction.sealed("\n".join(lines), _KEY)


def _entry(change: Change) -> str:
    where = f", under “{_as_html(change.section)}”" if change.section else ""
    if change.action == "removed":  # It may have been taken out because it told too much.
        quoted = _GONE.format(_excerpt(_words(change.before.strip().split("\n")[0]), _OPENING))
    elif change.action == "beside":
        quoted = _new_lines(change)
        where += ". These lines of it are not in yours" if quoted else ""
    else:
        quoted = "<br>".join(_differences(_words(change.before), _words(change.after)))
    style = "white-space:pre-wrap;word-break:normal"
    quotation = f'<pre style="{style}">{quoted}</pre>' if quoted else ""
    return f'<p style="margin:12px 0 2px">{_ACTIONS[change.action]}{where}.</p>{quotation}'


def _new_lines(change: Change) -> str:
    """The cell's old text is not known once a student has changed it. An answer has no `pass`."""
    mine = {line.strip() for line in change.before.splitlines()}
    lines = [
        line
        for line in change.after.splitlines()
        if line.strip() and line.strip() not in mine and not re.match(r"\s*pass\s*(#|$)", line)
    ]
    return _NEW.format(_excerpt(_words("\n".join(lines)))) if lines else ""


def _differences(old: list[str], new: list[str]) -> Iterator[str]:
    """Yield each passage that differs, with a few words on either side."""
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    for passage in matcher.get_grouped_opcodes(_CONTEXT):
        parts = ["…"] if passage[0][3] else []
        for tag, old_start, old_end, start, end in passage:
            gone, come = _excerpt(old[old_start:old_end]), _excerpt(new[start:end])
            if tag == "equal":
                parts.append(come)
            else:
                parts += [gone and _GONE.format(gone), come and _NEW.format(come)]
        yield "".join(parts) + (" …" if passage[-1][4] < len(new) else "")


def _words(text: str) -> list[str]:
    """Cut a text into indentations, ends of lines, and words or signs with the space before."""
    lines = "\n".join(line.rstrip() for line in text.splitlines()).strip("\n")
    return re.findall(r"(?m)^[ \t]+|\n+|[^\S\n]*(?:\w+|\S)", lines)


def _excerpt(words: Sequence[str], most: int = _MAX_WORDS) -> str:
    shown = (word if len(word) <= _MAX_WORD else f"{word[:_MAX_WORD]}…" for word in words[:most])
    return _as_html("".join(shown)) + (" …" if len(words) > most else "")


def _as_html(text: str) -> str:
    """A blank line would end the block, and Jupyter looks for `$` and backticks even inside one."""
    signs = {ord(sign): f"&#{ord(sign)};" for sign in "$`\\@"}
    return escape(text, quote=False).translate(signs).replace("\n", "<br>")
