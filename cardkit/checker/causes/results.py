"""Causes that show in what kind of result there is: none, always one, or one of another type."""

import ast
import re

from cardkit.checker.causes.inputs import observation
from cardkit.checker.causes.slips import slip_in
from cardkit.checker.diagnosis import Diagnosis
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.trial import Trial
from cardkit.runner.inspection import can_return_a_value, has_loop
from cardkit.runner.rewriting import codes_in, constants_in
from cardkit.runner.values import Opaque, describe, flatten, kind_of, plain, same
from cardkit.runner.variables import functions_of

_ENOUGH_CALLS = 3


def result_misplaced(inquiry: Inquiry) -> Diagnosis | None:
    """The job is to print, or to change an argument, and the answer never does."""
    attempt, exercise, failure = inquiry.attempt, inquiry.exercise, inquiry.attempt.failure
    if not all(trial.run.finished for trial in attempt.trials):
        return None
    if exercise.kind.prints and not any(trial.value for trial in attempt.trials):
        if failure.run.value is None:
            return Diagnosis("prints-nothing", "Your function prints no result.", failure)
        return Diagnosis(
            "returns-instead-of-printing",
            "Your function returns its result, so nothing appears on the screen. Here the result "
            "is for a person to read: use `print`.",
            failure,
        )
    if exercise.kind.result_in and all(trial.before == trial.after for trial in attempt.trials):
        name = exercise.kind.result_in[0]
        returns = "" if failure.run.value is None else " Returning a new value is not enough."
        return Diagnosis(
            "leaves-argument-unchanged",
            f"Your function must change `{name}` itself, and the caller finds it as it was."
            f"{returns} Did you write `{name} = ...`? That only moves the name to another value.",
            failure,
        )
    return None


def returns_nothing(inquiry: Inquiry) -> Diagnosis | None:
    """Every call gives None."""
    trials, failure = inquiry.attempt.trials, inquiry.attempt.failure
    functions = functions_of(inquiry.attempt.answer)
    if not _lacks_a_result(failure) or any(trial.value is not None for trial in trials):
        return None
    finished = [trial for trial in trials if trial.run.finished]
    printing = [trial for trial in finished if _lacks_a_result(trial) and trial.printed.strip()]
    if printing and all(map(_prints_its_result, finished)):
        return Diagnosis(
            "prints-instead-of-returning",
            "Your function prints its result but does not return it. `print` shows a value to "
            "a person. `return` hands it back to the code that made the call.",
            printing[0],
        )
    if functions and not can_return_a_value(functions[0].__code__):
        return Diagnosis(
            "no-return",
            "Your function never returns a value, so the caller gets `None`. "
            "Hand the result back with `return`.",
            failure,
        )
    if len(finished) < len(trials):
        return None
    return Diagnosis(
        "always-none",
        "Your function returns `None` whatever it is given. Is the `return` with the result "
        "behind a test that is never true? Or is the result itself `None`?",
        failure,
    )


def sometimes_nothing(inquiry: Inquiry) -> Diagnosis | None:
    """Some path through the function ends without a result."""
    failure = inquiry.failure
    if not _lacks_a_result(failure) or failure.run.value is not None:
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
    return Diagnosis("sometimes-none", f"{observation(inquiry, failure)} {words}".strip(), failure)


def _last_statement(inquiry: Inquiry) -> ast.stmt | None:
    """Return the statement that ended the failing call, if that is known."""
    for trace in inquiry.traces[:1]:
        source = inquiry.lab.sources[0]
        parts = [part for part in source.parts() if isinstance(part.node, ast.stmt)]
        statements = {source.place(part.node): part.node for part in parts}
        return next((statements[at] for at in reversed(trace.path) if at in statements), None)
    return None


def _lacks_a_result(trial: Trial) -> bool:
    return trial.run.finished and trial.value is None and trial.expected is not None


def _prints_its_result(trial: Trial) -> bool:
    if trial.expected is None:
        return True
    wanted = _words(trial.expected)
    if isinstance(trial.expected, str):  # A text result has its own headings and decoration.
        wanted &= _words(trial.given)
    return wanted <= _words(trial.run.dialogue.screens[-1])


def _words(value: object) -> set[str]:
    return set(re.findall(r"\w+", " ".join(map(str, flatten(value)))))


def one_result(inquiry: Inquiry) -> Diagnosis | None:
    """There is one result only, though the cases need several."""
    trials = inquiry.attempt.trials
    values = [trial.value for trial in trials if trial.value is not None]
    if (
        not values
        or type(values[0]) is Opaque
        or not all(same(value, values[0]) for value in values)
    ):
        return None
    if not all(trial.run.finished for trial in trials) or not inquiry.failure.wrong:
        return None
    fitting = [trial for trial in trials if trial.passed and trial.value is not None]
    constant = len(values) == len(trials)
    if fitting and (constant or len(fitting) == 1) and _is_on_purpose(inquiry, values[0], constant):
        return Diagnosis(
            "hard-coded",
            "Your function knows only one result. That result suits one example, but the function "
            "has to work it out afresh from whatever it is given.",
            inquiry.attempt.failure,
        )
    varies = any(not same(trial.expected, trials[0].expected) for trial in trials)
    if not (constant and varies and len(trials) >= _ENOUGH_CALLS) or inquiry.exercise.kind.prints:
        return None
    return Diagnosis(
        "always-the-same",
        f"Your function gives `{describe(values[0], 60)}` in all {len(trials)} calls that were "
        "tried. Which of your lines should make the result depend on the input?",
        inquiry.attempt.failure,
    )


def _is_on_purpose(inquiry: Inquiry, value: object, constant: bool) -> bool:
    """Code that does try to work a result out may always end at 0, at `False` or at nothing."""
    functions = functions_of(inquiry.attempt.answer)
    codes = [code for function in functions for code in codes_in(function.__code__)]
    written = flatten(plain(constants_in(codes)))
    if value not in (0, 1, ""):
        is_spelt_out = all(one in written for one in flatten(value))
        return bool(flatten(value)) and (constant or is_spelt_out and not any(map(has_loop, codes)))
    return sum(type(one) is type(value) for one in written) == 1 and not any(map(has_loop, codes))


def returns_a_function(inquiry: Inquiry) -> Diagnosis | None:
    """The result is a function, so nothing can be read from comparing it with the right one."""
    for failure in inquiry.failures:
        if type(failure.value) is not Opaque or "the function" not in failure.value.description:
            continue
        return slip_in(inquiry, [failure]) or Diagnosis(
            "returns-a-function",
            "Your function returns a function itself, and not its result. A call needs round "
            "brackets after the name, with any values inside them.",
            failure,
        )
    return None


def wrong_type(inquiry: Inquiry) -> Diagnosis | None:
    """The result only looks right when it is printed, or is of another kind altogether."""
    failure = inquiry.failure
    for got, wanted in zip(flatten(failure.value), flatten(failure.expected), strict=False):
        if isinstance(got, str) and not isinstance(wanted, str) and got.strip() == str(wanted):
            return Diagnosis(
                "returns-text",
                f"Your function gives the text `{describe(got)}` where `{describe(wanted)}` is "
                "needed. They look alike when printed, but the quotes mark text, and to Python "
                "they are not equal.",
                failure,
            )
        if type(got) is float and type(wanted) is int:
            return Diagnosis(
                "returns-decimal",
                f"Your function gives the decimal `{got}` where a whole number is needed. "
                "`/` and `float` always give decimals. `//` and `int` give whole numbers.",
                failure,
            )
    kinds = {type(trial.expected) for trial in inquiry.attempt.trials}
    if failure.value is not None and failure.merely_differs:
        is_odd = not {type(failure.value), Opaque, type(None)} & kinds
        if is_odd and not {type(failure.value), *kinds} <= {int, float}:
            got = failure.value.description if type(failure.value) is Opaque else None
            words = f"Your function gives {got or kind_of(failure.value)}, which is another kind "
            words += f"of value than {kind_of(failure.expected)}. Look at what follows `return`."
            return Diagnosis("wrong-kind-of-result", words, failure)
    return None
