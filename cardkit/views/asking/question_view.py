"""One question, with its buttons or its box, and what follows an answer."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any
from urllib.parse import quote

import ipywidgets as widgets

from cardkit.common.questions import MAX_ANSWER, Option, Question
from cardkit.report import Block, checklist, prose, stack
from cardkit.views.common import card_art as art
from cardkit.views.common.live import LiveView, alert, row, set_class, style_sheet

ANSWER, GIVE_UP = "Answer", "I do not know"
_LONG_LABEL = 24


class QuestionView(LiveView):
    """`follow_up` is told whether the first answer was right, and returns widgets to show."""

    def __init__(
        self, question: Question, lead: str, follow_up: Callable[[bool], Sequence[Any]]
    ) -> None:
        super().__init__("ck-question", "ck-waiting")
        self.question, self._lead, self._follow_up = question, lead, follow_up
        self.was_right: bool | None = None
        self._reply = Block("", "")
        self._pictures = ""
        self._said = widgets.HTML()
        self._then = widgets.VBox().add_class("ck-then")
        self._why = widgets.HTML()
        self._options = [(one, self._option(one)) for one in question.options]
        controls = [button for _, button in self._options] or self._box()
        give_up = self._button(GIVE_UP, partial(self.answer, None)).add_class("ck-give-up")
        is_long = any(len(one.label) > _LONG_LABEL and not one.picture for one in question.options)
        self._lay_out(
            row([*controls, give_up], "ck-answers", *(["ck-long"] if is_long else [])),
            self._said,
            self._then,
            self._why,
            above=[style_sheet("asking/question.css")],
        )

    def _option(self, option: Option) -> Any:
        button = self._button(option.label, partial(self.answer, option.label))
        if size := re.search(r'width="(\d+)" height="(\d+)"', option.picture):
            button.layout.width, button.layout.height = (f"{n}px" for n in size.groups())
            button.add_class("ck-target").add_class(name := f"ck-{button.model_id}")
            self._pictures += f'.{name}{{--face:url("data:image/svg+xml,{quote(option.picture)}")}}'
        return button

    def _box(self) -> list[Any]:
        has_cards = re.search("[♣♢♡♠]", self.question.key) or "a node" in self.question.text
        how = "Type a card as QC or 10H" if has_cards else ""
        how = how or ("Put text in quotes" if '"' in self.question.key else "")
        # Sent letter by letter, the text could arrive after the press. live.js handles Enter.
        box = widgets.Text(description="Your answer", placeholder=how, continuous_update=False)
        return [box, self._button(ANSWER, lambda: self.answer(box.value))]

    def answer(self, given: str | None) -> None:
        """Take an option's label or a typed text. None gives up."""
        self._take(given)
        self._update_controls()

    def _take(self, given: str | None) -> None:
        question = self.question
        if given is not None and not given.strip():
            self._reply = prose(f"Type your answer in the box first, or press “{GIVE_UP}”.")
            return
        is_right = given is not None and question.accepts(given)
        self._reply = self._reply_to(given, is_right)
        for option, button in self._options:
            set_class(button, "ck-right", option.means == question.key)
            set_class(button, "ck-wrong", option.label == given and not is_right)
        if self.was_right is None:
            self.was_right = is_right
            self.remove_class("ck-waiting")
            self._then.children = self._follow_up(is_right)
            self._why.value = (
                f'<div class="ck-status ck-brief">{paragraphs(question.why).html}</div>'
            )

    def _reply_to(self, given: str | None, is_right: bool) -> Block:
        answer = prose(f"The answer is {answer_in_words(self.question)}.")
        if given is None or is_right:
            return prose(answer.text, "✓ Right.") if is_right else answer
        said = "" if self._options else f"You said `{given[:MAX_ANSWER].replace('`', '')}`. "
        return stack([prose(said + self.question.reply_to(given), "✗ Not quite."), answer])

    def _status(self) -> Block:
        return prose(self.question.text, self._lead)

    def _as_html(self) -> str:
        pictures = f"<style>{self._pictures}</style>" if self._pictures else ""
        return f'{pictures}<div class="ck-status ck-brief">{self._status().html}</div>'

    def _update_controls(self) -> None:
        self._said.value = alert(self._reply.html) if self._reply.html else ""

    def _as_text(self) -> str:
        return stack([self._status(), offered(self.question), self._reply]).text.strip()

    def _as_still(self) -> str:
        return self._status().html + offered(self.question).html


def offered(question: Question) -> Block:
    """Return the options, for a page that has no buttons."""
    if not question.options:
        return Block("", "")
    listed = checklist([f"○ {one.label}" for one in question.options])
    if not question.options[0].picture:
        return listed
    images = (
        art.image(one.picture, int(re.findall(r'width="(\d+)"', one.picture)[0]), one.label)
        for one in question.options
    )
    return Block(listed.text, f"<div>{' '.join(images)}</div>")


def answer_in_words(question: Question) -> str:
    """Return the right answer, to stand in a sentence."""
    answer = question.answer
    if question.options and question.options[0].picture:
        return answer if answer.startswith("the ") or " of " not in answer else f"the {answer}"
    if question.options and answer != question.key:
        return f"“{answer}”"
    return f"`{' '.join(answer.split(chr(10)))}`"


def paragraphs(text: str) -> Block:
    """Return a text whose paragraphs have a blank line between them."""
    return stack([prose(" ".join(one.split())) for one in text.split("\n\n") if one.strip()])
