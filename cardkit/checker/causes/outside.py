"""Causes outside the function: another answer, a set's order, a global, or an earlier call."""

import copy
from contextlib import suppress
from functools import wraps
from types import ModuleType

from cardkit.checker.attempt import Attempt
from cardkit.checker.case import Case
from cardkit.checker.causes.order import Phase, detector
from cardkit.checker.diagnosis import Diagnosis, Pointer, general_cause
from cardkit.checker.exercise import Exercise
from cardkit.checker.judges import matches_expected
from cardkit.checker.kinds.dialogue import judge_dialogue, uses_every_reply
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.stage import Stage
from cardkit.checker.trial import Trial
from cardkit.runner import FULL, QUICK
from cardkit.runner.experiments import InconclusiveError, is_bounded
from cardkit.runner.inspection import accepts
from cardkit.runner.set_order import ORDERS
from cardkit.runner.source import Line
from cardkit.runner.values import flatten, plain
from cardkit.runner.variables import UNSET, Variable, functions_of, variables_of

_SMALL_NUMBER = 100

EARLIER_ANSWER = general_cause(
    "earlier-answer",
    "This uses your `{name}`, which does not pass yet. Run `check({name})` and mend that first.",
)


@detector(Phase.OUTSIDE, for_methods=True)
def earlier_answer(inquiry: Inquiry) -> Diagnosis | None:
    """A helper fails its own check, and the reference in its place changes the outcome."""
    attempt, course = inquiry.attempt, inquiry.course
    variables = {variable.name: variable for variable in variables_of(attempt.answer)}
    for name in course:
        if name == attempt.exercise.reference.__name__ or name not in variables:
            continue
        functions = functions_of(variables[name].get())
        was_called = functions and attempt.failure.run.did_call(functions[0])
        if was_called and _is_to_blame(attempt, variables[name], course[name]):
            return EARLIER_ANSWER.about(name=name).shown_by(attempt.failure)
    return None


def _is_to_blame(attempt: Attempt, variable: Variable, exercise: Exercise) -> bool:
    """Whether the variable holds a wrong answer to an earlier exercise, and that matters here."""
    helper, failure = variable.get(), attempt.failure
    attempt.outside.restore()
    with Attempt(exercise, helper, attempt.seed, QUICK if failure.run.halt else FULL) as own_check:
        if own_check.passed:
            return False
    fits = accepts(helper, len(exercise.parameters))
    if exercise.is_withheld:  # There is nothing to put in its place.
        return fits and not attempt.exercise.method
    with variable.holding(exercise.reference):
        mended = attempt.try_case(failure.case)
    # An answer may have helpers of its own design, which the reference would only break.
    own_design = attempt.exercise.method or isinstance(helper, type) or not fits
    return mended.passed or not (own_design or mended.ends_like(failure))


DEPENDS_ON_SET_ORDER = general_cause(
    "depends-on-set-order",
    "Your result depends on the order of a set. A set has no order of its own: Python may give its "
    "items in another one each time that it starts, so your code can be right today and wrong "
    "tomorrow. The check tries several orders. Use a list where the order matters, or sort the "
    "set.",
)


@detector(Phase.OUTSIDE, for_methods=True)
def depends_on_set_order(inquiry: Inquiry) -> Diagnosis | None:
    """The failing case goes another way when a set gives its members in another order."""
    attempt = inquiry.attempt
    if not attempt.set_order.line:
        return None
    trials, lines = _in_each_order(attempt, attempt.failure.case)
    failure, line = trials[attempt.set_order.number], lines[attempt.set_order.number]
    if failure.passed or not line or not (any(trial.passed for trial in trials) or _differ(trials)):
        return None
    pointer = Pointer([line], "This line takes the items of a set in the order that they come.")
    return DEPENDS_ON_SET_ORDER.shown_by(failure, pointer)


def varying_trial(attempt: Attempt) -> Trial | None:
    """Return a trial that has one right result, and whose ending changes with a set's order."""
    cases = attempt.cases if attempt.opening and attempt.set_order.line else []
    tried = (_in_each_order(attempt, case)[0] for case in cases)
    return next((trials[0] for trials in tried if _differ(trials)), None)


def _in_each_order(attempt: Attempt, case: Case) -> tuple[list[Trial], list[Line | None]]:
    """Return a trial for each order, and the last line that read the order in each."""
    order, trials = attempt.set_order, []
    lines: list[Line | None] = []
    before = order.number, order.line
    try:
        for number in range(ORDERS):
            order.number, order.line = number, None
            trials.append(attempt.retry(case))
            lines.append(order.line)
    finally:
        order.number, order.line = before
    return trials, lines


def _differ(trials: list[Trial]) -> bool:
    """Where several results are right, two others may differ in what does not matter."""
    exercise = trials[0].exercise
    is_exact = exercise.judge in (matches_expected, uses_every_reply, judge_dialogue)
    has_one_result = is_exact and not (exercise.accept or exercise.expect)
    return has_one_result and not all(trial.ends_like(trials[0]) for trial in trials)


READS_GLOBAL = general_cause(
    "reads-global",
    "Your code uses `{variable}`, a variable from outside the function. The value for this call is "
    "in the parameter `{parameter}`. Use that one.",
)


@detector(Phase.OUTSIDE)
def reads_global(inquiry: Inquiry) -> Diagnosis | None:
    """The answer works, or at least varies, once an outside variable holds the argument."""
    attempt = inquiry.attempt
    attempt.outside.restore()
    for variable in variables_of(attempt.answer):
        value = variable.get()
        if value is UNSET or callable(value) or isinstance(value, ModuleType):
            continue
        for index in range(len(attempt.exercise.parameters)):
            if _stands_for(attempt, variable, value, index):
                parameter = inquiry.parameter_names[index]
                cause = READS_GLOBAL.about(variable=variable.name, parameter=parameter)
                return cause.shown_by(attempt.failure)
    return None


def _stands_for(attempt: Attempt, variable: Variable, value: object, index: int) -> bool:
    """Whether the answer uses a variable in the place of one of its parameters."""
    failure = attempt.failure
    with suppress(InconclusiveError):
        mended = _try_with(attempt, failure.case, variable, index)
        if mended.ends_like(failure) and not mended.passed:
            return False
        ignores_arguments = _of_a_kind(value, failure.stage.arguments[index]) and all(
            trial.ends_like(failure) for trial in attempt.trials
        )
        return ignores_arguments or all(
            _try_with(attempt, trial.case, variable, index).passed for trial in attempt.trials
        )
    return False


def _of_a_kind(first: object, second: object) -> bool:
    """Whether one value could be taken for the other: a list of texts is no list of numbers."""
    item_types = [{type(item) for item in flatten(plain(value))} for value in (first, second)]
    holds_text = {str in types for types in item_types if types}
    return type(first) is type(second) and len(holds_text) < 2


def _try_with(attempt: Attempt, case: Case, variable: Variable, index: int) -> Trial:
    """Try a case while the variable holds one of its arguments."""

    @wraps(attempt.answer)
    def sharing(*arguments: object) -> object:
        shares = attempt.exercise.kind.stage is not Stage or attempt.exercise.compare_arguments
        with variable.holding(arguments[index] if shares else copy.deepcopy(arguments[index])):
            return attempt.answer(*arguments)

    items = flatten(plain(case.arguments))
    largest = max((abs(item) for item in items if isinstance(item, int | float)), default=0)
    if largest > _SMALL_NUMBER and not is_bounded(attempt.outside):
        raise InconclusiveError("give a large number to code that cannot be bounded")
    attempt.outside.restore()
    return attempt.try_case(case, via=sharing)


REMEMBERS_LAST_CALL = general_cause(
    "remembers-last-call",
    "This was not the first call, and your function has kept something from the call before. A "
    "value made outside the function, or as a default in the `def` line, lives on between calls. "
    "Make it afresh inside the function.",
)


@detector(Phase.OUTSIDE)
def remembers_last_call(inquiry: Inquiry) -> Diagnosis | None:
    """A second call with the same case goes otherwise than the first."""
    attempt = inquiry.attempt
    if attempt.opening[0].run.halt:
        return None
    for case in dict.fromkeys([attempt.cases[0], attempt.failure.case]):
        first = attempt.retry(case)
        if not attempt.outside.changed() or first.run.halt:
            continue
        second = attempt.try_case(case)
        if not second.passed and not second.ends_like(first):
            return REMEMBERS_LAST_CALL.shown_by(second)
        if first.passed and case is attempt.failure.case and not case.repeat:
            return REMEMBERS_LAST_CALL.shown_by(attempt.failure)
    if first.passed and not case.repeat and _earlier_calls_leave_something(attempt):
        return REMEMBERS_LAST_CALL.shown_by(attempt.failure)
    return None


def _earlier_calls_leave_something(attempt: Attempt) -> bool:
    attempt.outside.restore()
    for trial in attempt.opening[:-1]:
        attempt.try_case(trial.case)
    return attempt.outside.changed()
