"""Causes that show in what kind of result there is: none, always one, or one of another type."""

import re
from dataclasses import replace
from math import isfinite
from types import CodeType
from typing import Any

from cardkit.checker.causes.order import Phase, detector
from cardkit.checker.diagnosis import Cause, Depth, Diagnosis, general_cause, symptom
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.trial import Trial
from cardkit.common.wording import counted
from cardkit.runner.inspection import can_return_a_value, has_loop
from cardkit.runner.rewriting import codes_in, constants_in
from cardkit.runner.values import Opaque, describe, flatten, kind_of, plain, same
from cardkit.runner.variables import functions_of

_ENOUGH_CALLS = 3

PRINTS_NOTHING = general_cause("prints-nothing", "Your function prints no result.")
RETURNS_INSTEAD_OF_PRINTING = general_cause(
    "returns-instead-of-printing",
    "Your function returns its result, so nothing appears on the screen. Here the result is for a "
    "person to read: use `print`.",
)
LEAVES_ARGUMENT_UNCHANGED = general_cause(
    "leaves-argument-unchanged",
    "Your function must change `{name}` itself, and the caller finds it as it was.",
)


@detector(Phase.RESULTS)
def result_misplaced(inquiry: Inquiry) -> Diagnosis | None:
    """The job is to print, or to change an argument, and the answer never does."""
    kind, trials, failure = inquiry.exercise.kind, _with_results(inquiry), inquiry.attempt.failure
    if failure.case.raises or not all(trial.run.finished for trial in trials):
        return None
    returns_a_value = failure.run.value is not None
    if kind.prints and not any(trial.value for trial in trials):
        cause = RETURNS_INSTEAD_OF_PRINTING if returns_a_value else PRINTS_NOTHING
        return cause.shown_by(failure)
    if kind.result_in and all(trial.before == trial.after for trial in trials):
        return _left_unchanged(inquiry, returns_a_value).shown_by(failure)
    return None


def _left_unchanged(inquiry: Inquiry, returns_a_value: bool) -> Cause:
    """Unless the answer returns its result instead, this is only a symptom."""
    index = [*inquiry.exercise.signature].index(inquiry.exercise.kind.result_in[0])
    cause = LEAVES_ARGUMENT_UNCHANGED.about(name=inquiry.parameter_names[index])
    if returns_a_value:
        reason = "Returning a new value is not enough. How can you change the one that is given?"
        return cause.saying(f"{cause.words} {reason}")
    cause = cause.saying(f"{cause.words} Which line should change it?")
    return replace(cause, depth=Depth.SYMPTOM)


def _with_results(inquiry: Inquiry) -> list[Trial]:
    return [trial for trial in inquiry.attempt.trials if not trial.case.raises]


PRINTS_INSTEAD_OF_RETURNING = general_cause(
    "prints-instead-of-returning",
    "Your function prints its result but does not return it. `print` shows a value to a person. "
    "`return` hands it back to the code that made the call.",
)
NO_RETURN = general_cause(
    "no-return",
    "Your function never returns a value, so the caller gets `None`. Hand the result back with "
    "`return`.",
)
ALWAYS_NONE = symptom(
    "always-none",
    "Your function returns `None` whatever it is given. Is the `return` with the result behind a "
    "test that is never true? Or is the result itself `None`?",
)


@detector(Phase.RESULTS)
def returns_nothing(inquiry: Inquiry) -> Diagnosis | None:
    """Every call gives None."""
    trials, failure = _with_results(inquiry), inquiry.attempt.failure
    if not failure.lacks_a_result or any(trial.value is not None for trial in trials):
        return None
    finished = [trial for trial in trials if trial.run.finished]
    printing = [trial for trial in finished if trial.lacks_a_result and trial.printed.strip()]
    if printing and all(map(_prints_its_result, finished)):
        return PRINTS_INSTEAD_OF_RETURNING.shown_by(printing[0])
    functions = functions_of(inquiry.attempt.answer)
    if functions and not can_return_a_value(functions[0].__code__):
        return NO_RETURN.shown_by(failure)
    return ALWAYS_NONE.shown_by(failure) if len(finished) == len(trials) else None


def _prints_its_result(trial: Trial) -> bool:
    if trial.expected is None:
        return True
    wanted = _words(trial.expected)
    if isinstance(trial.expected, str):  # A text result has its own headings and decoration.
        wanted &= _words(trial.given)
    return wanted <= _words(trial.run.dialogue.screens[-1])


def _words(value: object) -> set[str]:
    return set(re.findall(r"\w+", " ".join(map(str, flatten(value)))))


HARD_CODED = symptom(
    "hard-coded",
    "Your function knows only one result. That result suits one example, but the function has to "
    "work it out afresh from whatever it is given.",
)


@detector(Phase.RESULTS)
def hard_coded(inquiry: Inquiry) -> Diagnosis | None:
    """The answer has one result only, which is written into it to suit an example."""
    trials, result = inquiry.attempt.trials, _only_result(inquiry)
    if result is None:
        return None
    suited = sum(trial.passed and trial.value is not None for trial in trials)
    is_constant = all(trial.value is not None for trial in trials)
    if suited and (is_constant or suited == 1) and _is_on_purpose(inquiry, result, is_constant):
        return HARD_CODED.shown_by(inquiry.attempt.failure)
    return None


def _only_result(inquiry: Inquiry) -> Any:
    """Return the one result of all the calls that give any. Return None if there is no such."""
    trials = inquiry.attempt.trials
    values = [trial.value for trial in trials if trial.value is not None]
    if not values or type(values[0]) is Opaque or not all(trial.run.finished for trial in trials):
        return None
    is_alone = all(same(value, values[0]) for value in values)
    return values[0] if is_alone and inquiry.failure.wrong else None


def _is_on_purpose(inquiry: Inquiry, result: object, is_constant: bool) -> bool:
    """Code that does try to work a result out may always end at 0, at `False` or at nothing."""
    codes = _codes_of(inquiry)
    literals, loops = _literals_in(codes), any(map(has_loop, codes))
    if result in (0, 1, ""):
        return sum(type(literal) is type(result) for literal in literals) == 1 and not loops
    items = flatten(result)
    is_spelt_out = all(item in literals for item in items)
    return bool(items) and (is_constant or (is_spelt_out and not loops))


def _codes_of(inquiry: Inquiry) -> list[CodeType]:
    functions = functions_of(inquiry.attempt.answer)
    return [code for function in functions for code in codes_in(function.__code__)]


def _literals_in(codes: list[CodeType]) -> list[Any]:
    return flatten(plain(constants_in(codes)))


ALWAYS_THE_SAME = symptom(
    "always-the-same",
    "Your function gives `{result}` in all {count} calls that were tried. Which of your lines "
    "should make the result depend on the input?",
)


@detector(Phase.RESULTS)
def always_the_same(inquiry: Inquiry) -> Diagnosis | None:
    """Every call gives the same result, though the cases need several."""
    trials, result = inquiry.attempt.trials, _only_result(inquiry)
    if result is None or any(trial.value is None for trial in trials):
        return None
    should_vary = any(not same(trial.expected, trials[0].expected) for trial in trials)
    if not should_vary or len(trials) < _ENOUGH_CALLS or inquiry.exercise.kind.prints:
        return None
    cause = ALWAYS_THE_SAME.about(result=describe(result, 60), count=len(trials))
    return cause.shown_by(inquiry.attempt.failure)


RETURNS_TEXT = symptom(
    "returns-text",
    "Your function gives the text `{got}` where `{wanted}` is needed. They look alike when "
    "printed, but the quotes mark text, and to Python they are not equal.",
)
RETURNS_DECIMAL = symptom(
    "returns-decimal",
    "Your function gives the decimal `{got}` where a whole number is needed. `/` and `float` "
    "always give decimals. `//` and `int` give whole numbers.",
)


@detector(Phase.RESULTS)
def look_alike(inquiry: Inquiry) -> Diagnosis | None:
    """The result holds a text or a decimal in the place of a number."""
    failure = inquiry.failure
    for got, wanted in zip(flatten(failure.value), flatten(failure.expected), strict=False):
        if isinstance(got, str) and not isinstance(wanted, str) and got.strip() == str(wanted):
            return RETURNS_TEXT.about(got=describe(got), wanted=describe(wanted)).shown_by(failure)
        if type(got) is float and type(wanted) is int and _only_has_decimals(inquiry):
            return RETURNS_DECIMAL.about(got=got).shown_by(failure)
    return None


def _only_has_decimals(inquiry: Inquiry) -> bool:
    """Whether every wrong result would be right if its fractions were dropped."""
    return all(
        [int(got) if type(got) is float and isfinite(got) else got for got in flatten(trial.value)]
        == flatten(trial.expected)
        for trial in inquiry.failures
    )


WRONG_KIND_OF_RESULT = symptom(
    "wrong-kind-of-result",
    "Your function gives {got}, which is another kind of value than {wanted}. Look at what "
    "follows `return`.",
)


@detector(Phase.RESULTS)
def wrong_type(inquiry: Inquiry) -> Diagnosis | None:
    """The result is of a type that no right result has."""
    failure, result = inquiry.failure, inquiry.failure.value
    usual = {type(trial.expected) for trial in inquiry.attempt.trials}
    if result is None or not failure.merely_differs:
        return None
    if usual & {type(result), Opaque, type(None)} or {type(result), *usual} <= {int, float}:
        return None
    got = result.description if type(result) is Opaque else kind_of(result)
    return WRONG_KIND_OF_RESULT.about(got=got, wanted=kind_of(failure.expected)).shown_by(failure)


ONE_SIZE_ONLY = general_cause(
    "one-size-only",
    "Your function has the right result for {items}, but not for other amounts. Is a fixed number "
    "written into it? `len` tells you how many there really are.",
)


@detector(Phase.RESULTS)
def one_size_only(inquiry: Inquiry) -> Diagnosis | None:
    """Only the cases of one size have the right result, and that size is written in the code."""
    trials = inquiry.attempt.trials
    size = _only_working_size(trials)
    if size is None:
        return None
    literals = _literals_in(_codes_of(inquiry))
    numbers = [literal for literal in literals if type(literal) is int and literal > 2]
    if not any(size % number == 0 or abs(size - number) <= 1 for number in numbers):
        return None
    example = next(trial for trial in trials if trial.wrong)
    return ONE_SIZE_ONLY.about(items=counted(size, "item")).shown_by(example)


def _only_working_size(trials: list[Trial]) -> int | None:
    """Return the size of list for which all results are right, if none is for any other."""
    right, wrong = set[int](), set[int]()
    for trial in trials:
        if trial.given and isinstance(trial.given[0], list):
            (wrong if trial.wrong else right).add(len(flatten(trial.given[0])))
    if len(right) != 1 or len(wrong) < 2 or right & wrong:
        return None
    size = right.pop()
    return size if size > min(wrong) else None  # The smallest case is often right by luck.
