"""A puzzle's lines, and its verdict. puzzle.js moves the lines, and reports their order."""

from collections.abc import Sequence
from functools import partial
from html import escape
from typing import Any

import ipywidgets as widgets
import traitlets
from anywidget import AnyWidget

from cardkit.checker import Verdict
from cardkit.common.usage import UsageError
from cardkit.common.wording import counted
from cardkit.report import GOOD, Block, Report, prose, stack, verbatim
from cardkit.views.live import LiveView, row, static_file, style_sheet

MAX_DEPTH = 6
_MARKED = "> button:first-child { background: #ffd447; color: #16181d; }"
_HOW = (
    "Click a line to move it into the function, or out again. Drag it, or use its arrows, to "
    "change its place and its indentation."
)
_KEYS = (
    "With a keyboard: ↑ and ↓ pick a line, Enter moves it in or out, Shift with ↑ or ↓ changes its "
    "place, and ← and → its indentation."
)


class _Lines(AnyWidget):
    """The board on the page. `order` has the index and the depth of each line of the function.

    The page lays the lines out anew whenever `html` changes, and otherwise keeps its own order.
    """

    _esm = static_file("puzzle.js")
    html = traitlets.Unicode().tag(sync=True)
    order: "traitlets.List[tuple[int, int]]" = traitlets.List().tag(sync=True)


class Puzzle(LiveView):
    """The widget in which a student puts lines in order.

    Takes a board for each function. One has `outline`, `lines`, `wrong_lines` and `judge`.
    """

    def __init__(self, boards: Sequence[Any]) -> None:
        super().__init__("ck-puzzle", "ck-wide")
        self._boards, self._index, self._round = boards, 0, 0
        self._verdict: Verdict | None = None
        self._report: Report | None = None
        self._name = f"ck-{self.model_id}"
        self.add_class(self._name)
        self._lines = _Lines().add_class("ck-lines")
        self._lines.on_msg(self._on_message)
        self._result = widgets.HTML().add_class("ck-result")
        self._stage = widgets.VBox().add_class("ck-then")
        actions = {"Check": self._check, "Step through": self._step, "Start again": self._restart}
        if len(boards) > 1:
            actions["Next method"] = self._next
        buttons = [self._button(label, action) for label, action in actions.items()]
        rows = self._lines, row(buttons, "ck-actions"), self._result, self._stage
        self._lay_out(*rows, above=[style_sheet("puzzle.css")])

    @property
    def _board(self) -> Any:
        return self._boards[self._index]

    def arrange(self, *lines: str) -> None:
        """Put these lines into the function from code, each with four spaces for a step."""
        left, order = dict(enumerate(self._board.lines)), []
        for line in lines:
            if (index := next((n for n in left if left[n] == line.strip()), None)) is None:
                raise UsageError(f"The puzzle has no line {line.strip()!r} left.")
            del left[index]
            order.append((index, (len(line) - len(line.lstrip())) // 4))
        self._round += 1
        self._reorder(order)
        self._refresh()

    def _arrangement(self) -> list[tuple[str, int]]:
        return [(self._board.lines[index], depth) for index, depth in self._lines.order]

    def _on_message(self, _: object, message: dict[str, Any], _buffers: object) -> None:
        self._on_event(partial(self._reorder, message["order"]))

    def _reorder(self, order: Sequence[Sequence[int]]) -> None:
        """A move that was under way as Next method was pressed may name a line that has gone."""
        count = len(self._board.lines)
        self._lines.order = [(n, min(depth, MAX_DEPTH)) for n, depth in order if n < count]
        self._forget()

    def _forget(self) -> None:
        self._verdict = self._report = None
        for stepper in self._stage.children:
            stepper._discard()
        self._stage.children = []

    def _check(self) -> None:
        self._forget()
        if not (arrangement := self._arrangement()):
            self._report = Report([prose("Move some lines into the function first.")])
            return
        self._verdict = self._report = self._board.judge(arrangement)
        if self._verdict:
            is_last = self._index == len(self._boards) - 1
            then = "" if is_last else " For the next one, press Next method."
            words = "A puzzle does not count as passing the exercise. Hide it, write the code "
            words += f"yourself from memory, and check that.{then}"
            self._report = Report([prose(words, "✓ Solved.")], GOOD)

    def _step(self) -> None:
        self._check()
        stepper = None if self._verdict is None else self._verdict.step_through()
        self._stage.children = [stepper] if isinstance(stepper, LiveView) else []

    def _restart(self) -> None:
        self._round += 1
        self._reorder([])

    def _next(self) -> None:
        self._index = (self._index + 1) % len(self._boards)
        self._restart()

    def _status(self) -> Block:
        outline, wrong = self._board.outline, len(self._board.wrong_lines)
        name = f"{outline.owner}.{outline.name}".lstrip(".")
        several = (
            f" It is method {self._index + 1} of {len(self._boards)}."
            if len(self._boards) > 1
            else ""
        )
        extra = (
            f" {counted(wrong, 'line')} {'is' if wrong == 1 else 'are'} not needed."
            if wrong
            else ""
        )
        return prose(f"Build `{name}`.{several} {outline.task}".rstrip() + extra, "Puzzle.")

    def _as_text(self) -> str:
        blocks = [self._status(), verbatim("\n".join(self._board.lines))]
        if arrangement := self._arrangement():
            blocks += [prose("Yours:"), verbatim(self._board.outline.source(arrangement).rstrip())]
        return stack([*blocks, *getattr(self._report, "blocks", ())]).text

    def _as_still(self) -> str:
        return self._status().html + verbatim("\n".join(self._board.lines)).html

    def _as_html(self) -> str:
        return f'<div class="ck-status ck-brief">{self._status().html}{prose(_HOW).html}</div>'

    def _board_html(self) -> str:
        """This changes only when the lines must be laid out anew. The page has the order."""
        outline = self._board.outline
        heading = "".join(f"<li><code>{escape(line)}</code></li>" for line in outline.heading)
        lines = "".join(
            f'<li data-line="{index}"><button type="button">{escape(line)}</button></li>'
            for index, line in enumerate(self._board.lines)
        )
        return (
            f'<div class="ck-board" data-round="{self._round}" data-most="{MAX_DEPTH}" '
            f'style="--least:{2 if outline.owner else 1}">'
            '<div class="ck-side"><b>Lines</b>'
            f'<ul class="ck-spare" aria-label="Lines">{lines}</ul></div>'
            '<div class="ck-side ck-function"><b>Your function</b>'
            f'<ol class="ck-fixed">{heading}</ol>'
            '<ol class="ck-built" aria-label="Your function"></ol></div>'
            '<span class="ck-spoken" role="status"></span></div>'
            f'<div class="ck-keys">{_KEYS}</div>'
        )

    def _update_controls(self) -> None:
        self._lines.html = self._board_html()
        first = len(self._board.outline.heading)
        pointed = [number - first for number in getattr(self._verdict, "lines", ())]
        marks = "".join(f".{self._name} .ck-built > li:nth-child({n}) {_MARKED}" for n in pointed)
        verdict = self._report._repr_html_() if self._report is not None else ""
        self._result.value = verdict and (
            f'<style>{marks}</style><div class="ck-status ck-brief" role="alert">{verdict}</div>'
        )
