"""Show one call: step through it and watch the arrows move, or rehearse its dialogue."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from html import escape
from types import CodeType
from typing import Any, Self

from cardkit.checker.replay import Replay
from cardkit.common.usage import UsageError, require_seed
from cardkit.report import (
    BAD,
    NEUTRAL,
    Block,
    Report,
    breakdown,
    prose,
    side_by_side,
    stack,
    transcript,
    transcript_of,
    verbatim,
)
from cardkit.runner import Dialogue, run, script
from cardkit.runner.experiments import InconclusiveError, experiment
from cardkit.runner.recording import (
    MAX_STEPS,
    RESULT,
    RecordedStep,
    Recording,
    record,
    record_replay,
)
from cardkit.runner.rewriting import original
from cardkit.runner.shared_state import GLOBAL_RANDOM
from cardkit.runner.snapshot import Snapshot
from cardkit.runner.source import Line
from cardkit.runner.values import describe, flatten
from cardkit.views import chain_art
from cardkit.views.live import LiveView, alert, row, set_idle
from cardkit.views.pictures import picture, values_in_words

_LINES_SHOWN = 18
_HANGING = "padding-left:10ch;text-indent:-10ch;"
_POINTER = "display:inline-block;width:1ch;text-indent:0"  # ▶ is wider than a letter.
_MARKED = "background-color:#ffd447;color:#16181d;font-weight:bold"
# With more nodes than this, arrows between fixed boxes become a tangle.
_MAX_FIXED = 2 * chain_art.PER_ROW
_LISTS_DRAWN = 3
_DIALOGUE_LINES = 8


class Stepper(LiveView):
    """Run `function(*arguments)` a line at a time. For a method, give `deck.deal`.

    It works on a copy, so your own list stays as it is. `seed` fixes the random numbers, and
    `typed` has the replies to any `input()`.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        seed: int | None = None,
        typed: Sequence[object] = (),
    ) -> None:
        if not callable(function):
            raise UsageError(
                "Stepper needs the function's name with no brackets, and then its arguments: "
                "Stepper(length, head)."
            )
        require_seed(seed)
        _require_replies(typed)
        self._show(function, record(function, arguments, seed, typed))

    @classmethod
    def _replaying(cls, replay: Replay) -> Self:
        """Return a stepper for a call that a check makes, with its deck, its typist and so on."""
        stepper, answer = cls.__new__(cls), replay.attempt.answer
        stepper._show(answer, record_replay(answer, replay.run, replay.seed))
        return stepper

    def _show(self, function: Callable[..., Any], recording: Recording) -> None:
        super().__init__("ck-wide", "ck-stepper", code=[function])
        self._recording = recording
        self._photos = [*(step.photo for step in self._recording.steps), self._recording.end]
        self._at = self._came_from = 0
        self._many_nodes = len(self._recording.end.boxes) > _MAX_FIXED
        self._moves = {"Start": -MAX_STEPS, "Back": -1, "Next": 1, "Next 10": 10}
        if len(self._photos) > 150:
            self._moves["Next 100"] = 100
        self._moves["End"] = MAX_STEPS
        moves = [self._button(label, partial(self._move, by)) for label, by in self._moves.items()]
        self._controls["Back"].add_class("ck-step-back")  # A clicker presses these on a slide.
        self._controls["Next"].add_class("ck-step-on")
        self._tidy = self._checkbox("Tidy", self._many_nodes, self._arrange)
        self._has_nodes = bool(recording.end.boxes)
        self._arrange()
        # The buttons go on top, where a change in the picture's height cannot move them.
        self._lay_out(above=[row([*moves, self._tidy] if self._has_nodes else moves)])

    def _open_at(self, lines: Sequence[Line]) -> None:
        """Go to where one of the lines first runs, or to its last run if an error came there."""
        steps = self._recording.steps
        for line in lines:
            if visits := [index for index, step in enumerate(steps) if step.line == line]:
                failed = self._recording.error and visits[-1] == len(steps) - 1
                self._at = self._came_from = visits[-1 if failed else 0]
                break
        self._refresh()

    def _open_at_visit(self, code: CodeType, lines: range, visit: int, after: bool) -> None:
        """Go to just before a statement's first, second or later run, or to just after that."""
        steps = self._recording.steps
        own = [index for index, step in enumerate(steps) if original(step.code) is original(code)]
        # Coming back to a line from a call that it has made is no new run of it.
        runs = [
            place
            for place, index in enumerate(own)
            if steps[index].line.number in lines
            if not place or steps[own[place - 1]].line.number not in lines
        ]
        if runs:
            place = runs[min(visit, len(runs)) - 1]
            later = (i for i in own[place:] if not after or steps[i].line.number not in lines)
            self._at = self._came_from = next(later, own[-1])
        self._refresh()

    def _move(self, by: int) -> None:
        self._came_from = self._at
        self._at = max(0, min(self._at + by, len(self._photos) - 1))

    def _arrange(self) -> None:
        if self._tidy.value and self._many_nodes:  # No height to spare for tags.
            self._scenes = list(map(chain_art.Scene.of, self._photos))
        else:
            self._scenes = chain_art.scenes(self._photos, tidy=self._tidy.value)
        self._came_from = self._at

    @property
    def _step(self) -> RecordedStep | None:
        """The line that is next to run. At the end, the one that went wrong, if one did."""
        steps = self._recording.steps
        if self._at < len(steps):
            return steps[self._at]
        return steps[-1] if steps and self._recording.trouble else None

    def _status(self) -> Block:
        recording, photo, step = self._recording, self._photos[self._at], self._step
        if step and self._at < len(recording.steps):
            count = f"{self._at + 1} of {len(recording.steps)}."
            return prose(f"Line {step.line.number} of `{step.code.co_name}` runs next.", count)
        if recording.trouble:
            error = [verbatim(recording.error)] if recording.error else []
            return stack([prose(recording.trouble, "Stopped."), *error])
        node, result = photo.pointers.get(RESULT), recording.result
        if node is not None:
            result = f"the node marked `{RESULT}`"
        elif RESULT in photo.groups:
            result = "a list of nodes"
        elif RESULT in photo.values:
            result = f"`{describe(photo.values[RESULT])}`"
        why = "" if recording.steps else " It has no lines of yours to step through."
        return prose(f"The call returned {result}.{why}", "Finished.")

    def _notes(self) -> list[Block]:
        photo, steps = self._photos[self._at], self._recording.steps
        lists = {} if self._has_nodes else _drawn(photo.values)
        panels = [(name, describe(photo.values[name]), html) for name, html in lists.items()]
        notes = [side_by_side(*panels)] if panels else []
        values = {name: value for name, value in photo.values.items() if name not in lists}
        if not self._has_nodes:
            values |= dict.fromkeys(photo.pointers)
        if words := values_in_words(replace(photo, values=values)):
            notes.append(prose(words))
        ended = self._at == len(steps)
        dialogue = self._recording.dialogue if ended else steps[self._at].dialogue
        if dialogue.shown.strip() or dialogue.replies:
            heading = "The dialogue so far:" if dialogue.replies else "It printed:"
            notes += [prose(heading), transcript(_latest(dialogue))]
        return notes

    def _listing(self) -> list[tuple[bool, str]]:
        """The lines around the current one, each with whether it is that one."""
        step, steps = self._step, self._recording.steps
        shown = step or (steps[0] if steps else None)
        if shown is None:
            return []
        listing = shown.listing()
        lines = [
            (step is not None and number == step.line.number, f"{number:3}  {text}")
            for number, text in listing.items()
        ]
        # A whole deck needs most of the screen.
        room = _LINES_SHOWN // 3 if self._many_nodes else _LINES_SHOWN
        first = min(shown.line.number - min(listing, default=0) - room // 2, len(lines) - room)
        return lines[max(0, first) :][:room]

    def _code(self) -> str:
        html = ""
        for now, text in self._listing():
            style, pointer = (_HANGING + _MARKED, "▶") if now else (_HANGING, " ")
            margin = f'<span style="{_POINTER}">{pointer}</span>'
            html += f'<div style="{style}">{margin}{escape(text)}</div>'
        return verbatim("@").html.replace("@", html) if html else ""

    def _picture_and_notes(self) -> Block:
        chains = [chain_art.still(self._photos[self._at])] if self._has_nodes else []
        return stack([*chains, *self._notes()])

    def _as_text(self) -> str:
        current = [text for now, text in self._listing() if now]
        return "\n".join([self._status().text, *current, self._picture_and_notes().text])

    def _as_still(self) -> str:
        return self._status().html + self._code() + self._picture_and_notes().html

    def _as_html(self) -> str:
        scene = self._scenes[self._at]
        before = self._scenes[self._came_from] if self._came_from != self._at else None
        label = escape(chain_art.spoken(scene.photo))
        style = f"max-width:{min(1.25 * scene.size[0], 520):.0f}px"
        attributes = f'role="img" aria-label="{label}" style="{style}"'
        chains = chain_art.svg(scene, before, attributes) if self._has_nodes else ""
        return alert(self._status().html) + self._code() + chains + stack(self._notes()).html

    def _update_controls(self) -> None:
        for label, by in self._moves.items():
            set_idle(self._controls[label], self._at == (0 if by < 0 else len(self._photos) - 1))


def open_replay(replay: Replay) -> Stepper | Report:
    """Return a stepper at a replay's moment, or say why its call cannot be made again."""
    try:
        with experiment(Snapshot(replay.attempt.answer)):
            stepper = _stepper_for(replay)
            if replay.visit:
                stepper._open_at_visit(*replay.visit)
            else:
                stepper._open_at(replay.lines)
            return stepper
    except InconclusiveError as error:
        return Report([prose(f"{error} To step through it, leave that part out for now.")])


def _stepper_for(replay: Replay) -> Stepper:
    if call := replay.method_call:
        GLOBAL_RANDOM.setstate(call.chance)
        return Stepper(call.method, *call.arguments)
    # A stage may offer a part of its trial, but a visit is counted from the start of the whole.
    open_part = None if replay.visit else replay.trial.stage.stepper(replay.trial)
    return open_part() if open_part else Stepper._replaying(replay)


def _drawn(values: dict[str, Any]) -> dict[str, str]:
    """Return pictures of the first few lists and columns whose items fit on a card."""
    pictures: dict[str, str] = {}
    for name, value in values.items():
        fits = len(pictures) < _LISTS_DRAWN and all(len(str(x)) <= 4 for x in flatten(value))
        if fits and (html := picture(value, lambda *_: None, count_from=0)):
            pictures[name] = html
    return pictures


def _latest(dialogue: Dialogue) -> Dialogue:
    """Return the last few lines of a dialogue."""
    screens, room = list[str](), _DIALOGUE_LINES
    for screen in reversed(dialogue.screens):
        if room > 0:
            screens.insert(0, "\n".join(lines := screen.split("\n")[-room:]))
            room -= len(lines)
    return Dialogue(tuple(screens), dialogue.replies[len(dialogue.screens) - len(screens) :])


def rehearse(function: Callable[..., Any], *arguments: Any, typed: Sequence[object] = ()) -> Report:
    """Call `function(*arguments)`, type each of `typed` at its questions, and show the dialogue."""
    if not callable(function):
        raise UsageError("rehearse needs the function's name alone, with no brackets after it.")
    _require_replies(typed)
    result = run(function, arguments, typist=script(*map(str, typed)))
    dialogue = result.dialogue
    blocks = [transcript_of(result)] if dialogue.shown or dialogue.replies else []
    blocks += breakdown(result) or [prose(f"It returned `{describe(result.value)}`.")]
    if unused := [str(reply) for reply in typed[len(dialogue.replies) :]]:
        blocks.append(prose(f"It never asked for `{describe(unused)}`."))
    return Report(blocks, NEUTRAL if result.finished else BAD)


def _require_replies(typed: object) -> None:
    """Refuse a `typed` that is no list."""
    if not isinstance(typed, list | tuple):
        raise UsageError('`typed` must be a list of the replies, such as typed=["4", "2"].')
