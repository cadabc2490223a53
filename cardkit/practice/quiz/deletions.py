"""Ask which call needs a line, by running the calls without it."""

import ast
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random

from cardkit.checker import Attempt, Trial
from cardkit.checker.search.program import CodePart, EditKind, Source
from cardkit.common.questions import Option, Question
from cardkit.practice.quiz.facts import Call
from cardkit.practice.quiz.wording import Item, line_name
from cardkit.runner import Budget

_MAX_CALL, _MAX_TRIALS, _MAX_LINES, _OPTIONS = 75, 12, 10, 3
_BUDGET = Budget(steps=7_000, seconds=1, bytes=1_000_000, brief=True)

Opener = Callable[[Trial, Call, Source, range], object]


def deletion_item(
    attempt: Attempt, calls: Sequence[tuple[Trial, Call]], rng: Random, open_at: Opener
) -> Item | None:
    """Return a question on a line that just one of three small calls cannot do without."""
    small = {
        label: (trial, call)
        for trial, call in calls
        if trial.run.finished
        and call.is_whole
        and not call.givens
        and not call.situation.closed
        and len(call.ran) == 1
        if len(label := _label(call)) <= _MAX_CALL
    }
    if len(small) < _OPTIONS or not (source := Source.of(calls[0][1].source.function)):
        return None
    labels = rng.sample(sorted(small, key=len)[: 2 * _MAX_TRIALS], min(len(small), _MAX_TRIALS))
    parts = list(_deletable(source))
    for part in rng.sample(parts, min(len(parts), _MAX_LINES)):
        with part.becomes(EditKind.REMOVAL, "pass").applied() as compiles:
            outcomes = {one: _outcome(attempt, small[one][0]) for one in labels if compiles}
        needing = [one for one in outcomes if outcomes[one] == "wrong"]
        others = [one for one in outcomes if outcomes[one] == "same"][: _OPTIONS - 1]
        if needing and len(others) == _OPTIONS - 1:
            trial, call = small[key := needing[0]]
            options = [Option(one, one) for one in rng.sample([key, *others], _OPTIONS)]
            reply = "That call gives the same result without it."
            text = f"Which of these calls would go wrong without {_lines(part)}?"
            question = Question(text, key, options, dict.fromkeys(others, reply))
            lines = range(part.node.lineno, part.node.lineno + 1)
            stepper = partial(open_at, trial, call, call.source, lines)
            case = attempt.exercise.name, attempt.cases.index(trial.case)
            return Item("deletion", [], question, call.ran, stepper, case)
    return None


def _label(call: Call) -> str:
    notes = [note.rstrip(".") for note in call.situation.notes]
    return ", where ".join([call.situation.call, *notes]).replace("`", "")


def _deletable(source: Source) -> Iterator[CodePart]:
    statements = [part for part in source.parts() if isinstance(part.node, ast.stmt)]
    for part in statements:
        node = part.node
        is_guard = isinstance(node, ast.If) and not node.orelse and len(node.body) == 1
        inside = {id(one) for one in ast.walk(node)}
        shares = any(
            id(one.node) not in inside and node.lineno <= one.node.lineno <= node.end_lineno
            for one in statements
        )
        is_short = node.end_lineno - node.lineno <= is_guard
        if (
            (is_guard or not hasattr(node, "body"))
            and is_short
            and len(part.box) > 1
            and not shares
        ):
            yield part


def _lines(part: CodePart) -> str:
    first = line_name(part.source, part.node.lineno, is_alone=True)
    last = part.source.line(part.node.end_lineno).number
    return first if part.node.lineno == part.node.end_lineno else f"lines{first[4:]} and {last}"


def _outcome(attempt: Attempt, model: Trial) -> str:
    """Between "wrong" and "same" lies another right result, which would make a doubtful option."""
    attempt.outside.restore()
    try:
        trial = attempt.try_case(model.case, _BUDGET)
        passed = trial.passed
    except Exception:  # A judge may choke on what an edit makes.
        return ""
    is_same = trial.ends_like(model) and trial.printed == model.printed
    return "same" if passed and is_same else "wrong" if not passed and not is_same else ""
