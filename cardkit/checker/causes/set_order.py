"""Tell whether a failure comes from the order of a set."""

from cardkit.checker.attempt import Attempt
from cardkit.checker.case import Case
from cardkit.checker.diagnosis import Diagnosis, Pointer
from cardkit.checker.judges import judge_dialogue, matches_expected, uses_every_reply
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.trial import Trial
from cardkit.runner.set_order import ORDERS
from cardkit.runner.source import Line

_EXPLANATION = (
    "Your result depends on the order of a set. A set has no order of its own: Python may give "
    "its items in another one each time that it starts, so your code can be right today and wrong "
    "tomorrow. The check tries several orders. Use a list where the order matters, or sort the set."
)


def depends_on_set_order(inquiry: Inquiry) -> Diagnosis | None:
    """The failing case goes another way when a set gives its members in another order."""
    attempt = inquiry.attempt
    if not attempt.set_order.line:
        return None
    trials, lines = _in_each_order(attempt, attempt.failure.case)
    failure, line = trials[attempt.set_order.number], lines[attempt.set_order.number]
    if failure.passed or not line or not (any(one.passed for one in trials) or _differ(trials)):
        return None
    pointer = Pointer([line], "This line takes the items of a set in the order that they come.")
    return Diagnosis("depends-on-set-order", _EXPLANATION, failure, pointer)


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
