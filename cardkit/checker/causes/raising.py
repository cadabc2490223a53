"""Causes in a case that names an error to raise, or that gives files."""

import ast
import re

from cardkit.checker.case import each_of, names_of
from cardkit.checker.causes.order import Phase, detector
from cardkit.checker.diagnosis import Diagnosis, Pointer, general_cause
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.trial import Trial
from cardkit.common.wording import listed
from cardkit.runner.inspection import shared_definition
from cardkit.runner.source import Line
from cardkit.runner.variables import functions_of

DOES_NOT_RAISE = general_cause("does-not-raise")
WRONG_ERROR = general_cause("wrong-error")
RAISES_NEEDLESSLY = general_cause(
    "raises-needlessly",
    "Your own code raises this error, but this call has a right result. Which test has led to that "
    "line, and what should it say here?",
)
# An error of these kinds is a slip in its line, whatever the call should have raised.
_SLIPS = ("NameError", "UnboundLocalError")


@detector(Phase.RAISING)
def raises_otherwise(inquiry: Inquiry) -> Diagnosis | None:
    """The call should raise and does not, or raises another error, or raises though it need not."""
    failure = inquiry.attempt.failure
    failure = failure if failure.case.raises else inquiry.failure
    crash = failure.run.crash
    if not failure.case.raises:
        must_ever_raise = any(case.raises for case in inquiry.attempt.cases)
        is_needless = must_ever_raise and crash and crash.on_purpose
        return RAISES_NEEDLESSLY.shown_by(failure) if is_needless else None
    if failure.finished and failure.wrong:
        return _no_error(inquiry, failure)
    if not crash or crash.kind in _SLIPS or "must derive from" in crash.message:
        return None
    wanted = names_of(failure.case.raises)
    words = (
        f"Your code raises `{crash.kind}`, and the task asks for `{wanted}`."
        if crash.on_purpose
        else f"Python stops this call with `{crash.kind}`, before your code has raised `{wanted}`. "
        "What could your code test first, to notice such an input?"
    )
    return WRONG_ERROR.saying(words).shown_by(failure, Pointer(crash.lines[-1:]))


def _no_error(inquiry: Inquiry, failure: Trial) -> Diagnosis:
    """Point at the line that was meant to do it, if one mentions the error."""
    assert failure.case.raises
    names = {kind.__name__ for kind in each_of(failure.case.raises)}
    for function in functions_of(inquiry.attempt.answer):
        tree = shared_definition(function.__code__)
        for node in ast.walk(tree) if tree else ():
            if words := _in_place_of_raise(node, names):
                line = Line.of(function.__code__, getattr(node, "lineno", 0))
                return DOES_NOT_RAISE.saying(words).shown_by(failure, Pointer([line]))
    words = "Which test could notice such an input, and does this call get to a `raise`?"
    if failure.printed.strip() and not failure.asked and not inquiry.exercise.kind.prints:
        words = "A printed message is for a person. Only `raise` tells the code that made the call."
    return DOES_NOT_RAISE.saying(words).shown_by(failure)


def _in_place_of_raise(node: ast.AST, names: set[str]) -> str:
    match node:
        case ast.Return(ast.Name(name) | ast.Call(ast.Name(name))) if name in names:
            return "`return` hands the error back like any other value. It takes `raise` to stop."
        case ast.Expr(ast.Name(name) | ast.Call(ast.Name(name))) if name in names:
            return "This line makes an error, and then drops it. It takes `raise` to stop the call."
        case ast.Try(body=body, handlers=handlers) if any(map(_swallows, handlers)):
            inside = (part for statement in body for part in ast.walk(statement))
            if any(isinstance(part, ast.Raise) for part in inside):
                return (
                    "There is a `raise` inside this `try`. If your own `except` catches that "
                    "error, it never gets to the code that made the call."
                )
    return ""


def _swallows(handler: ast.ExceptHandler) -> bool:
    return not any(isinstance(node, ast.Raise) for node in ast.walk(handler))


OPENS_ANOTHER_FILE = general_cause(
    "opens-another-file",
    "Your code asks for `{name}`, and this call has only {given}. Should the name come from a "
    "parameter?",
)
FILE_IS_MISSING = general_cause(
    "file-is-missing",
    "This call has no file `{name}`, on purpose. What does the task say should happen then?",
)


@detector(Phase.RAISING, for_methods=True)
def missing_file(inquiry: Inquiry) -> Diagnosis | None:
    """The answer opens a file that the case does not give."""
    failure = inquiry.attempt.failure
    asked_for = re.fullmatch(r"FileNotFoundError: .*: '(.+)'", failure.error)
    if failure.case.files is None or not asked_for:
        return None
    name, pointer = asked_for[1], Pointer(failure.run.lines[-1:])
    if name in repr((failure.given, failure.case.steps, failure.case.replies)):
        return FILE_IS_MISSING.about(name=name).shown_by(failure, pointer)
    if not failure.case.files:
        return None
    given = listed([f"`{file}`" for file in failure.case.files], "and")
    return OPENS_ANOTHER_FILE.about(name=name, given=given).shown_by(failure, pointer)


ABOUT_THE_ERROR = {
    cause.id for cause in (WRONG_ERROR, RAISES_NEEDLESSLY, OPENS_ANOTHER_FILE, FILE_IS_MISSING)
}
"""The causes whose words take the place of an error's usual meaning."""
