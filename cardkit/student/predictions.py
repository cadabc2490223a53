"""`predict`: ask what the rest of a cell will show, before it is shown."""

import inspect
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

from cardkit.catalogue.courses import COURSE_FOLDER
from cardkit.common.questions import Option, Question, shown_by
from cardkit.common.usage import UsageError
from cardkit.report import Report, prose
from cardkit.runner.console import Console
from cardkit.runner.kernel import cells_run, notebook_shell
from cardkit.runner.shared_state import originals
from cardkit.runner.variables import UNSET
from cardkit.student.lookup import current_course

QUESTIONS = COURSE_FOLDER / "questions"
MAX_CHOICES = 12

# The cell as it stood when its question was answered. Once changed, it is an ordinary cell.
_answered: dict[str, str] = {}
_asking: list[object] = []
# What each question's cell offered and showed on its first run. The lesson's words are about that.
_first_runs: dict[str, object] = {}
_HAS_CHANGED = (
    "This cell does not do what it did on its first run, because its code or its variables have "
    "changed. So the lesson's explanation is left out."
)
_ABOUT_CAPITALS = r"\.(upper|lower|title|capitalize|swapcase|casefold)\("


@dataclass(frozen=True)
class _Declaration:
    text: str
    choices: Any = ()
    click: Any = None
    of: str = ""
    wrong: Mapping[Any, str] = field(default_factory=dict)
    why: str = ""


def predict(
    question: str,
    choices: Sequence[object] | Mapping[str, object] = (),
    *,
    click: object = None,
    of: str = "",
    wrong: Mapping[Any, str] | None = None,
    why: str = "",
) -> None:
    """Hide what the rest of this cell shows, until the question has been answered.

    The answer is typed, or is one of the `choices`, or a `click` on a card, column or node.
    The right one is what the cell shows, or else the value `of` an expression afterwards.
    `wrong` has a reply for each likely wrong answer, and `why` is shown after any answer.
    """
    with originals():
        if not isinstance(question, str) or not question.strip():
            raise UsageError('predict needs a question in quotes: predict("What is printed?")')
        given = {"choices": choices, "click": click, "of": of, "wrong": wrong, "why": why}
        declared = _declaration(question, {k: v for k, v in given.items() if _is_given(v)})
        shell = notebook_shell()
        if not shell or isinstance(sys.stdout, Console):
            return
        if _asking and _asking[0] == shell.execution_count:
            raise UsageError("A cell can have only one predict. Put this one in a cell of its own.")
        source, name = "".join(cells_run()[-1:]), repr((question, choices, of, wrong, why))
        if _answered.get(name, source) != source:
            return
        from cardkit.student.cells.held_output import HeldOutput

        options = _options(declared, inspect.currentframe().f_back.f_globals)  # type: ignore[union-attr]
        _asking[:] = [shell.execution_count]
        remember = partial(_answered.__setitem__, name, source)
    HeldOutput(shell, partial(_ask, declared, options, shell.user_ns, remember))


def forget_answers() -> None:
    """Let every prediction ask again, as if its cell had never run. The slides need this."""
    _answered.clear()


def _is_given(value: object) -> bool:
    return value is not None and not (isinstance(value, str | tuple) and not value)


@cache
def kit_questions() -> dict[str, dict[str, Any]]:
    """Return the further arguments of the lessons' questions, which would give answers away."""
    import tomllib

    files = [tomllib.loads(path.read_text("utf-8")) for path in sorted(QUESTIONS.glob("*.toml"))]
    return {question: file[question] for file in files for question in file}


def _declaration(question: str, given: dict[str, Any]) -> _Declaration:
    own = [lesson.questions for lesson in current_course().own]
    kept = next(
        (entries[question] for entries in [*own, kit_questions()] if question in entries), {}
    )
    try:
        declared = _Declaration(question, **(given or kept))
    except TypeError:
        raise UsageError(
            f"The lesson's entry for {question!r} may have: choices, click, of, wrong and why."
        ) from None
    _require_the_right_types(declared)
    choices, replies = declared.choices, declared.wrong
    if choices and declared.click is not None:
        raise UsageError("A question has `choices` or `click`, and not both.")
    offered = Question("", "", _choices(declared), dict.fromkeys(map(_text, replies), "reply"))
    if choices and sum(bool(offered.reply_to(option.label)) for option in offered.options) < len(
        replies
    ):
        raise UsageError("`wrong` has a reply to an answer that is not one of the `choices`.")
    return declared


def _require_the_right_types(declared: _Declaration) -> None:
    choices, replies = declared.choices, declared.wrong
    is_a_list = isinstance(choices, list | tuple | Mapping)
    if not is_a_list or len(choices) == 1 or len(choices) > MAX_CHOICES:
        raise UsageError(f"`choices` needs a list of 2 to {MAX_CHOICES} answers.")
    if not isinstance(declared.of, str) or not isinstance(declared.why, str):
        raise UsageError('`of` and `why` need text in quotes, such as of="len(hand)".')
    if not isinstance(replies, Mapping) or not all(isinstance(r, str) for r in replies.values()):
        raise UsageError('`wrong` needs a reply for each answer: wrong={6: "Is it a number?"}')


def _choices(declared: _Declaration) -> list[Option]:
    choices = declared.choices
    pairs = choices.items() if isinstance(choices, Mapping) else zip(choices, choices, strict=True)
    return [Option(_text(label), _text(means)) for label, means in pairs]


def _text(answer: object) -> str:
    return answer.__name__ if isinstance(answer, type) else str(answer)


def _options(declared: _Declaration, variables: dict[str, Any]) -> list[Option]:
    """Return the answers on offer.

    What is to be clicked is drawn as it is now, before the rest of the cell has changed it.
    """
    from cardkit.views.questions import targets

    if (click := declared.click) is None:
        return _choices(declared)
    return targets(eval(click, variables) if isinstance(click, str) else click, variables)


@originals()
def _ask(
    declared: _Declaration,
    options: list[Option],
    variables: dict[str, Any],
    remember: Any,
    held: Any,
) -> None:
    from IPython.display import display

    from cardkit.views.questions import Prediction

    _asking.clear()
    try:
        question = _question(declared, options, variables, held)
    except UsageError as why_not:
        held.let_go()
        if not held.error:
            display(Report([prose(str(why_not), "There is nothing to predict.")]))
    else:
        display(Prediction(question, held.outputs, remember))


def _question(
    declared: _Declaration, options: list[Option], variables: dict[str, Any], held: Any
) -> Question:
    """Return the question, or raise UsageError if the cell no longer does what it is about."""
    result = _result(declared, variables, held)
    replies = {_text(wrong): reply for wrong, reply in declared.wrong.items()}
    right = shown_by(result, options)
    if options and not right:
        raise UsageError(
            "The result is not just one of the answers on offer. Was the cell changed?"
        )
    question = Question(declared.text, right.means if right else result, options, replies)
    if re.search(_ABOUT_CAPITALS, "".join(cells_run()[-1:])):
        question = replace(question, capitals_count=True)
    run = result, options, [output.get("text/plain") for output in held.outputs]
    has_words = bool(replies or declared.why)
    if has_words and _first_runs.setdefault(repr((declared.text, replies)), run) != run:
        return replace(question, replies={}, why=_HAS_CHANGED)
    if question.reply_to(question.answer):  # Its words are about other code than this.
        return replace(question, replies={})
    return replace(question, why=declared.why)


def _result(declared: _Declaration, variables: dict[str, Any], held: Any) -> str:
    from cardkit.views.questions import in_words

    if held.error:
        kind = type(held.error).__name__
        if all(option.means != kind for option in _choices(declared)):
            raise UsageError("The cell ran into an error.")
        return kind
    if declared.of:
        try:
            return in_words(eval(declared.of, variables))
        except Exception as error:
            raise UsageError(f"`{declared.of}` gives `{error!r}`. Was the cell changed?") from None
    if declared.click is not None and held.value is not UNSET:
        return in_words(held.value)
    texts = (output.get("text/plain", "").strip("\n") for output in held.outputs)
    if shown := "\n".join(texts).strip():
        return shown
    raise UsageError("The lines after `predict` show nothing. Put it above those that do.")
