"""Widgets that ask the student a question: by itself, as a prediction, or in a quiz."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Any
from urllib.parse import quote

import ipywidgets as widgets

from cardkit.common.questions import MAX_ANSWER, Option, Question
from cardkit.common.usage import UsageError
from cardkit.playing_cards import Card
from cardkit.report import Block, checklist, folded, prose, stack, verbatim
from cardkit.runner.chains import Camera, Photo
from cardkit.runner.values import describe, flatten, plain
from cardkit.views import card_art as art
from cardkit.views.live import LiveView, alert, row, set_class, set_idle, style_sheet

ANSWER, GIVE_UP = "Answer", "I do not know"
_LONG_LABEL = 24
_UNCLEAR = "That could mean several things. Type one answer, without other words or signs."

Output = Mapping[str, Any]
"""One of a cell's outputs, by media type."""

_WIDGET = "application/vnd.jupyter.widget-view+json"

NEXT = "Next question"

MAX_TARGETS = 27
_MAX_TAGS = 3
_TAG, _CELL = 21, 96


class QuestionView(LiveView):
    """The widget that asks one question.

    `follow_up` is told whether the first answer was right, and returns widgets to show.
    """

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
        self._typed: Any = None
        self._options = [(option, self._option(option)) for option in question.options]
        controls = [button for _, button in self._options] or self._box()
        give_up = self._button(GIVE_UP, partial(self.answer, None)).add_class("ck-give-up")
        is_long = any(
            len(option.label) > _LONG_LABEL and not option.picture for option in question.options
        )
        self._lay_out(
            row([*controls, give_up], "ck-answers", *(["ck-long"] if is_long else [])),
            self._said,
            self._then,
            self._why,
            above=[style_sheet("question.css")],
        )

    def _option(self, option: Option) -> Any:
        button = self._button(option.label, partial(self.answer, option.label))
        if size := re.search(r'width="(\d+)" height="(\d+)"', option.picture):
            button.layout.width, button.layout.height = (f"{n}px" for n in size.groups())
            button.add_class("ck-target").add_class(name := f"ck-{button.model_id}")
            self._pictures += f'.{name}{{--face:url("data:image/svg+xml,{quote(option.picture)}")}}'
        return button

    def _box(self) -> list[Any]:
        has_cards = re.search("[♣♢♡♠]", self.question.key) or self.question.may_be_a_node
        how = "Type a card as QC or 10H" if has_cards else ""
        how = how or ("Put text in quotes" if '"' in self.question.key else "")
        # Sent letter by letter, the text could arrive after the press. live.js handles Enter.
        box = widgets.Text(description="Your answer", placeholder=how, continuous_update=False)
        self._typed = box
        return [box, self._button(ANSWER, lambda: self.answer(box.value))]

    @property
    def has_a_draft(self) -> bool:
        """Whether a first answer stands in the box, and has not been judged."""
        return self.was_right is None and bool(self._typed and self._typed.value.strip())

    def answer(self, given: str | None) -> None:
        """Take an option's label or a typed text. None gives up."""
        self._take(given)
        self._update_controls()

    def _take(self, given: str | None) -> None:
        question = self.question
        if given is not None and not given.strip():
            self._reply = prose(f"Type your answer in the box first, or press “{GIVE_UP}”.")
            return
        if given is not None and question.is_unclear(given):
            self._reply = prose(_UNCLEAR)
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
    listed = checklist([f"○ {option.label}" for option in question.options])
    if not question.options[0].picture:
        return listed
    images = (
        art.image(
            option.picture, int(re.findall(r'width="(\d+)"', option.picture)[0]), option.label
        )
        for option in question.options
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
    return stack([prose(" ".join(part.split())) for part in text.split("\n\n") if part.strip()])


# ------------------------------------------------------------ predictions


class Prediction(QuestionView):
    """A question about a cell's outputs, which stay hidden until it is answered.

    `on_answer` is called as the outputs are shown.
    """

    def __init__(
        self, question: Question, outputs: Sequence[Output], on_answer: Callable[[], None]
    ) -> None:
        self._outputs, self._on_answer = outputs, on_answer
        super().__init__(question, "Predict.", self._reveal)
        self.add_class("ck-prediction")

    def _reveal(self, _: bool) -> list[Any]:
        self._on_answer()
        return [_live(output) for output in self._outputs]

    def _stills(self) -> dict[str, str]:
        """The answer is folded away here, where nbval still compares it."""
        inside = [
            prose(f"The answer is {answer_in_words(self.question)}. The cell shows:"),
            *map(_still, self._outputs),
            paragraphs(self.question.why),
        ]
        fold = folded("Only reading? Decide first, and then open this", inside)
        style = "border-left:5px solid #5b84d6;padding:2px 12px"
        whole = f"{self._as_still()}<p><em>Run the cell to answer.</em></p>{fold.html}"
        return {"text/html": f'<div style="{style}">{whole}</div>'}


def _still(output: Output) -> Block:
    """A chart is left as its text, since its pixels vary with a machine's fonts."""
    text = verbatim(output.get("text/plain", "").rstrip("\n"))
    return Block(text.text, output.get("text/html", text.html))


def _live(output: Output) -> Any:
    if _WIDGET in output:
        model = f"IPY_MODEL_{output[_WIDGET]['model_id']}"
        return widgets.widget_serialization["from_json"](model, None)
    if "image/png" in output and "text/html" not in output:
        words = escape(output.get("text/plain", "").partition("\n")[0])
        image = f'<img src="data:image/png;base64,{output["image/png"]}" alt="{words}"'
        return widgets.HTML(f'<div class="ck-charts">{image} style="width:min(576px,100%)"></div>')
    return widgets.HTML(_still(output).html)


# ------------------------------------------------------------ quizzes


@dataclass(frozen=True)
class QuizPage:
    """The code and the call that a question is about, and what opens the stepper at its moment."""

    setting: Block
    question: Question
    stepper: Callable[[], object]


class Quiz(LiveView):
    """A wrong first answer opens the stepper. No answer is stored anywhere."""

    def __init__(self, answer: object, pages: Sequence[QuizPage]) -> None:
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
        """An answer that has only been typed is judged first, and its reply is left to be read."""
        if self._asked[-1].has_a_draft:
            self._asked[-1].press(ANSWER)
        elif len(self._asked) < len(self._pages):
            self._asked[-1]._discard()
            self._ask()

    def _status(self) -> Block:
        if len(self._asked) < len(self._pages) or self._asked[-1].was_right is None:
            return Block("", "")
        right = sum(bool(view.was_right) for view in self._asked)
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


# ---------------------------------------------------- cards, columns and nodes as options to click


def targets(things: object, variables: Mapping[str, Any]) -> list[Option]:
    """Return an option for each item of a list, or each node, with the variables that hold it."""
    camera = Camera()
    if camera.is_node(things):
        start = camera.photo({"": things}).pointers[""]
        nodes = {name: value for name, value in variables.items() if camera.is_node(value)}
        options = _nodes(camera.photo({n: node for n, node in nodes.items() if n[0] != "_"}), start)
    elif isinstance(items := plain(things), list) and len(flatten(items)) <= 3 * MAX_TARGETS:
        options = [_column(item) if isinstance(item, list) else _card(item) for item in items]
    else:
        options = []
    if not 2 <= len(options) <= MAX_TARGETS:
        raise UsageError(
            f"`click` needs 2 to {MAX_TARGETS} cards, columns or nodes: a list, or a chain's head."
        )
    return options


def in_words(value: object) -> str:
    """Write a result as an option `means` it. A node stands for its card."""
    photo = Camera().photo({"": value})
    node = photo.pointers.get("")
    return describe(photo.boxes[node].card if node is not None else plain(value), 2000)


def _card(item: object) -> Option:
    drawing = art.at(art.WIDTH / 2 + 5, art.HEIGHT / 2 + 5, art.face(item))
    return Option(art.spoken(item), describe(item), _svg(art.WIDTH + 10, art.HEIGHT + 10, drawing))


def _column(column: Sequence[object]) -> Option:
    drawing = "".join(
        art.at(
            art.WIDTH / 2 + 5,
            art.HEIGHT / 2 + 5 + row * art.STRIP,
            art.face(item, covered=row < len(column) - 1),
        )
        for row, item in enumerate(column)
    ) or art.at(art.WIDTH / 2 + 5, art.HEIGHT / 2 + 5, art.empty_place())
    height = art.HEIGHT + 10 + max(len(column) - 1, 0) * art.STRIP
    label = ", ".join(map(art.spoken, column)) or "no cards"
    return Option(f"the pile with {label}", describe(column), _svg(art.WIDTH + 10, height, drawing))


def _nodes(photo: Photo, start: int | None) -> list[Option]:
    chain = photo.chain(start)
    top = 12 + _TAG * max((len(photo.names(node)[:_MAX_TAGS]) for node in chain), default=0)
    options = []
    for node in chain:
        held = photo.boxes[node].card
        sign = art.index(held) if isinstance(held, Card) else _text(art.shorten(str(held), 4), 5)
        drawing = (
            f'<path d="M8 {top}h58v36h-58zm44 0v36" fill="#fff" stroke="#16181d"/>'
            f'<path d="M59 {top + 18}h7" stroke="#16181d" stroke-width="2"/>'
            f'<path d="M66 {top + 17}h19v-4l9 5-9 5v-4h-19z" fill="#fff"/>'
            + art.at(30, top + 18, sign)
        )
        for level, name in enumerate(photo.names(node)[:_MAX_TAGS]):
            tag = f'<rect x="-36" y="-9" width="72" height="19" rx="8" fill="{art.GOLD}"/>'
            drawing += art.at(42, top - 14 - level * _TAG, tag + _text(art.shorten(name, 8), 5))
        options.append(Option(art.spoken(held), describe(held), _svg(_CELL, top + 46, drawing)))
    if photo.loops(start):
        return options
    return [*options, Option("None", "None", _svg(60, top + 46, art.label(30, top + 23, "None")))]


def _text(words: str, y: int) -> str:
    return art.label(0, y, words).replace(art.WHITE, "#16181d", 1)


def _svg(width: float, height: float, drawing: str) -> str:
    return art.svg(width, height, drawing, f'width="{width:.0f}" height="{height:.0f}"')
