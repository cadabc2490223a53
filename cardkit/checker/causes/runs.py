"""Causes that show in how a call ended, and in what it left behind."""

import ast
from operator import length_hint

from cardkit.checker.causes.inputs import failing_edge_cases
from cardkit.checker.causes.order import Phase, detector
from cardkit.checker.diagnosis import Diagnosis, Pointer, general_cause, symptom
from cardkit.checker.parameters import WRONG_PARAMETERS
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.why.endless import ENDLESS_LOOP, ENDLESS_RECURSION
from cardkit.runner import Halt
from cardkit.runner.error_meanings import ErrorCause
from cardkit.runner.inspection import accepts
from cardkit.runner.source import Line
from cardkit.runner.values import same
from cardkit.runner.variables import functions_of

_ENOUGH_CALLS = 3

# The runner has the words for these, since it also explains calls outside a check.
_HALTS = {
    Halt.LOOP: ENDLESS_LOOP,
    Halt.PRINTING: symptom("endless-printing"),
    Halt.RECURSION: ENDLESS_RECURSION,
}
_ERRORS = {cause: symptom(cause.value) for cause in ErrorCause}
EXITS = general_cause("exits")
ASKS_FOR_INPUT = general_cause(
    "asks-for-input",
    "Your function calls `input()`, but it should not ask anything. All that it needs arrives in "
    "its parameters.",
)


@detector(Phase.ENDINGS, for_methods=True)
def broke_off(inquiry: Inquiry) -> Diagnosis | None:
    """The call had to be stopped, or tried to end the program."""
    failure = inquiry.attempt.failure
    run = failure.run
    if run.halt in _HALTS:
        return _HALTS[run.halt].saying(run.trouble).shown_by(failure)
    if run.crash and run.crash.kind == "SystemExit":
        return EXITS.saying(run.trouble).shown_by(failure)
    if run.halt is Halt.INPUT and not any(case.typed for case in inquiry.attempt.cases):
        return ASKS_FOR_INPUT.shown_by(failure)
    return None


_TOO_FEW_PARAMETERS = WRONG_PARAMETERS.saying(
    "This call gives `{function}` more values than your `def` line has parameters for. It needs "
    "one for `{last.name}` too. A default, as in `{last.name}={last.default!r}`, lets a caller "
    "leave that value out."
)


@detector(Phase.ENDINGS, for_methods=True)
def call_does_not_fit(inquiry: Inquiry) -> Diagnosis | None:
    """The call gives a value for which the reference has a default, and the answer no place."""
    answer, failure = inquiry.attempt.answer, inquiry.attempt.failure
    crash, functions = failure.run.crash, functions_of(answer)
    if not crash or crash.lines or crash.kind != "TypeError" or not functions:
        return None
    if inquiry.exercise.method and "__init__() takes" not in crash.message:
        return None
    parameters = list(inquiry.exercise.signature.values())
    if accepts(answer, len(parameters)):
        return None
    code = next((f for f in functions if f.__name__ == "__init__"), functions[0]).__code__
    heading = Line.of(code, code.co_firstlineno)
    cause = _TOO_FEW_PARAMETERS.about(
        function=inquiry.exercise.reference.__name__, last=parameters[-1]
    )
    return cause.shown_by(failure, Pointer([heading] if heading.text else []))


# These are slips in the line itself, whichever inputs happen to get there.
_MISUSES = (
    ErrorCause.HIDDEN_NAME,
    ErrorCause.NO_SUCH_ATTRIBUTE,
    ErrorCause.UNKNOWN_NAME,
    ErrorCause.WRONG_BRACKETS,
    ErrorCause.WRONG_KIND_OF_VALUE,
)


@detector(Phase.ENDINGS, for_methods=True)
def misused_value(inquiry: Inquiry) -> Diagnosis | None:
    """The error comes from a wrong name, or a value of the wrong kind."""
    diagnosis = error_with_a_cause(inquiry)
    return diagnosis if diagnosis and diagnosis.id in _MISUSES else None


CHANGES_ARGUMENT = general_cause(
    "changes-argument",
    "Your function changes the list that it was given, and the caller still needs that list. A "
    "second name for a list is not a copy, and `pop`, `extend` and `+=` all change a list. Build a "
    "new list, or work on a copy.",
)
_CHANGES_DICTIONARY = CHANGES_ARGUMENT.saying(
    "Your function changes the dictionary that the caller still needs. Only read from it, "
    "or work on a copy."
)
_CHANGES_INNER_PART = CHANGES_ARGUMENT.saying(
    "Your function changes a list or a dictionary that is inside what it was given, and the caller "
    "still needs that. `{copy}` copies only the outer one, so the copy holds the very same inner "
    "ones. How can each of those be copied too?"
)
_CHANGES_BEFORE_RAISING = CHANGES_ARGUMENT.saying(
    "Your function raises the right error, but by then it has changed what it was given. A call "
    "that is refused must leave everything as it was, so test first and change afterwards."
)


@detector(Phase.ENDINGS)
def changes_argument(inquiry: Inquiry) -> Diagnosis | None:
    """The caller finds another list or dictionary than it handed over."""
    failure = inquiry.failure
    if not failure.run.finished or not failure.changed_argument:
        return None
    if failure.case.raises and not failure.wrong:
        return _CHANGES_BEFORE_RAISING.shown_by(failure)
    if copy := _shallow_copy(inquiry):
        return _CHANGES_INNER_PART.about(copy=copy).shown_by(failure)
    has_dictionary = any(isinstance(argument, dict) for argument in failure.given)
    return (_CHANGES_DICTIONARY if has_dictionary else CHANGES_ARGUMENT).shown_by(failure)


def _shallow_copy(inquiry: Inquiry) -> str:
    """Quote the code that copies a nested argument, if only what is inside that has changed."""
    failure = inquiry.failure
    calls = zip(inquiry.parameter_names, failure.given, failure.run.arguments, strict=False)
    copies: list[str] = []
    for name, given, left in calls:
        inside = given.values() if type(given) is dict else given if type(given) is list else ()
        is_nested = not {list, dict}.isdisjoint(map(type, inside))
        if is_nested and not same(given, left) and len(given) == length_hint(left):
            copies += [f"{name}.copy()", f"{name}[:]", f"list({name})", f"dict({name})"]
    parts = (part for source in inquiry.lab.sources[:1] for part in source.parts())
    stored = (part.text for part in parts if isinstance(part.above, ast.Assign))
    return next((text for text in stored if text in copies), "")


SOMETIMES_NONE = symptom("sometimes-none")


@detector(Phase.ENDINGS)
def sometimes_nothing(inquiry: Inquiry) -> Diagnosis | None:
    """Some path through the function ends without a result."""
    failure = inquiry.failure
    if not failure.lacks_a_result or failure.run.value is not None:
        return None
    match _last_statement(inquiry):
        case ast.Return(value=None | ast.Constant(value=None)):
            words = "This call ends at a `return` that gives `None`. Should it get that far?"
        case ast.Return():
            return None
        case _:
            words = (
                "This call gives `None`, as a function does when it gets to its end without a "
                "`return`. Follow this call through your code. Which `return` should it get to?"
            )
    return SOMETIMES_NONE.saying(f"{failing_edge_cases(inquiry)} {words}".strip()).shown_by(failure)


def _last_statement(inquiry: Inquiry) -> ast.stmt | None:
    """Return the statement that ended the failing call, if that is known."""
    if not inquiry.traces:
        return None
    source, path = inquiry.lab.sources[0], inquiry.traces[0].path
    statements = {part.place: part.node for part in source.parts() if part.is_statement}
    return next((statements[place] for place in reversed(path) if place in statements), None)


@detector(Phase.ERRORS, for_methods=True)
def error_with_a_cause(inquiry: Inquiry) -> Diagnosis | None:
    """The values on the line show why the error came. The runner has named that cause."""
    crash = inquiry.failure.run.crash
    if not crash or not crash.cause:
        return None
    return _ERRORS[crash.cause].saying(crash.meaning).shown_by(inquiry.failure)
