"""A few questions about a student's own code, one at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

from cardkit.common.questions import Question
from cardkit.report import Block, prose, stack
from cardkit.views.asking.question_view import QuestionView, offered
from cardkit.views.common.live import LiveView, alert, row, set_idle

NEXT = "Next question"


@dataclass(frozen=True)
class Page:
    """The code and the call that a question is about, and what opens the stepper at its moment."""

    setting: Block
    question: Question
    stepper: Callable[[], object]


class Quiz(LiveView):
    """A wrong first answer opens the stepper. No answer is stored anywhere."""

    def __init__(self, answer: object, pages: Sequence[Page]) -> None:
        super().__init__("ck-quiz", "ck-wide", code=[answer])
        self._pages = pages
        self._asked: list[QuestionView] = []
        self._stage = widgets.VBox().add_class("ck-then")
        self._score = widgets.HTML()
        self._next = self._button(NEXT, self._go_on)
        self._ask()
        self._lay_out(self._stage, row([self._next], "ck-answers"), self._score)

    def press(self, *labels: str) -> None:
        """Press the quiz's own button, or one of the open question's."""
        for label in labels:
            super().press(label) if label == NEXT else self._asked[-1].press(label)

    def _ask(self) -> None:
        page = self._pages[len(self._asked)]

        def follow_up(was_right: bool) -> list[Any]:
            self._update_controls()
            words = prose("Here is that moment of the call. Step back and forth from it.")
            return [] if was_right else [widgets.HTML(words.html), page.stepper()]

        lead = f"Question {len(self._asked) + 1} of {len(self._pages)}."
        self._asked.append(QuestionView(page.question, lead, follow_up))
        self._stage.children = [self._asked[-1]]

    def _go_on(self) -> None:
        if len(self._asked) < len(self._pages):
            self._asked[-1]._discard()
            self._ask()

    def _status(self) -> Block:
        if len(self._asked) < len(self._pages) or self._asked[-1].was_right is None:
            return Block("", "")
        right = sum(bool(one.was_right) for one in self._asked)
        words = "For other questions, add `seed=2`, or any other number, inside the brackets."
        return prose(words, f"{right} of {len(self._pages)} were right at the first try.")

    def _as_html(self) -> str:
        setting = self._pages[len(self._asked) - 1].setting
        return f'<div class="ck-status ck-brief">{setting.html}</div>'

    def _update_controls(self) -> None:
        set_idle(self._next, len(self._asked) == len(self._pages))
        self._score.value = alert(self._status().html) if self._status().text else ""

    def _as_text(self) -> str:
        """All the questions, so that nbval compares them all."""
        later = [
            block
            for page in self._pages[len(self._asked) :]
            for block in (page.setting, prose(page.question.text), offered(page.question))
        ]
        setting = self._pages[len(self._asked) - 1].setting.text
        parts = [setting, self._asked[-1]._as_text(), stack(later).text, self._status().text]
        return "\n".join(filter(None, parts))

    def _as_still(self) -> str:
        return self._pages[len(self._asked) - 1].setting.html + self._asked[-1]._as_still()
