"""Drop items from a failing input, as far as the exercise's own cases show that to be allowed."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from math import gcd
from typing import Any

from cardkit.checker.attempt import Attempt, run_trial
from cardkit.checker.case import Case
from cardkit.checker.exercise import Exercise
from cardkit.checker.faults import CheckError
from cardkit.checker.judges import matches_expected
from cardkit.checker.search.laboratory import Laboratory
from cardkit.checker.stage import Stage
from cardkit.checker.trial import Trial
from cardkit.runner.experiments import InconclusiveError
from cardkit.runner.values import same_type

_SMALL_ENOUGH = 3
_MAX_TRIES = 60
_MAX_FURTHER = 20
Rule = Callable[[Sequence[Any]], bool]
"""A test that a call's arguments must pass."""


def shrunk(lab: Laboratory, trial: Trial) -> Trial | None:
    """Return a smaller trial that fails in the same way, if there is one."""
    index = _list_in(trial.exercise, trial.case)
    if index is None or len(trial.case.arguments[index]) <= _SMALL_ENOUGH:
        return None
    if trial.run.halt or not lab.is_sealed:
        return None
    best, rules = trial.case, _rules(lab.attempt.cases, index)
    smaller = _smaller_cases(best, index, rules)
    for _ in range(_MAX_TRIES):
        if (case := next(smaller, None)) is None:
            break
        if _fails_alike(lab, case, trial):
            best, smaller = case, _smaller_cases(case, index, rules)
    return None if best is trial.case else lab.attempt.retry(best)


def further_cases(attempt: Attempt) -> list[Case]:
    """Return some shortened copies of the cases, to show up a repair that fits only by luck."""
    exercise, copies = attempt.exercise, dict[str, Case]()
    for case in attempt.cases:
        if (index := _list_in(exercise, case)) is not None:
            smaller = _smaller_cases(case, index, _rules(attempt.cases, index))
            copies |= {repr(copy.arguments): copy for copy in islice(smaller, 5)}
        if len(copies) >= _MAX_FURTHER:
            break
    trials = (run_trial(exercise, exercise.reference, case) for case in copies.values())
    return [trial.case for trial in trials if trial.run.finished]


def _list_in(exercise: Exercise, case: Case) -> int | None:
    """Return the index of a plain case's only list, if the reference can be asked about others."""
    if exercise.is_withheld:
        return None
    lists = [index for index, value in enumerate(case.arguments) if type(value) in (list, tuple)]
    is_plain = exercise.kind.stage is Stage and exercise.judge is matches_expected
    is_special = case.note or case.typed or case.repeat or case.kind
    return lists[0] if is_plain and not is_special and len(lists) == 1 else None


def _smaller_cases(case: Case, index: int, rules: list[Rule]) -> Iterator[Case]:
    """Yield the case with a stretch cut out of its list, the longest stretches first."""
    items = case.arguments[index]
    for size in sorted({len(items) // 2, len(items) // 4, 3, 2, 1} - {0}, reverse=True):
        for start in range(len(items) - size, -1, -size):
            rest = items[:start] + items[start + size :]
            arguments = [*case.arguments[:index], rest, *case.arguments[index + 1 :]]
            # An empty input is a case of its own, and would hide what goes wrong with the others.
            if rest and all(rule(arguments) for rule in rules):
                yield Case(*arguments)


def _rules(cases: Sequence[Case], index: int) -> list[Rule]:
    """Whatever holds in every declared case may be a promise that the task makes."""
    known = [case.arguments for case in cases]
    if not all(len(call) == len(known[0]) and type(call[index]) in (list, tuple) for call in known):
        return [lambda arguments: False]
    sizes = {len(call[index]) for call in known}
    step = gcd(*(size - min(sizes) for size in sizes))
    if not step:
        return [lambda arguments: False]
    guesses: list[Rule] = [
        lambda a: len(a[index]) >= min(sizes),
        lambda a: (len(a[index]) - min(sizes)) % step == 0,
        lambda a: len(set(map(repr, a[index]))) < len(a[index]),
        lambda a: sorted(map(repr, a[index])) == sorted(map(repr, range(len(a[index])))),
        lambda a: sorted(map(repr, a[index])) == sorted(map(repr, range(1, len(a[index]) + 1))),
    ]
    for other in set(range(len(known[0]))) - {index}:
        guesses += _links(index, other)
    return [rule for rule in guesses if all(map(rule, known))]


def _links(index: int, other: int) -> list[Rule]:
    """Guess how another argument belongs to the list: as one of its items, or as an index."""

    def parts(items: Sequence[Any]) -> list[Any]:
        return [
            part for item in items for part in (item if type(item) in (list, tuple) else [item])
        ]

    return [
        lambda a: a[other] in a[index] or a[other] in parts(a[index]),
        lambda a: type(a[other]) is int and a[other] < len(a[index]),
        lambda a: type(a[other]) is int and a[other] <= len(a[index]),
    ]


def _fails_alike(lab: Laboratory, case: Case, model: Trial) -> bool:
    try:
        trace = lab.run(case)
        is_usual = same_type(trace.trial.expected, model.expected) or not model.expected
    except (CheckError, InconclusiveError):  # The input is not one that may be tried.
        return False
    return is_usual and not (trace.passed or trace.cut) and _manner(trace.trial) == _manner(model)


def _manner(trial: Trial) -> list[object]:
    """Return how a trial fails, apart from its values."""
    error = trial.run.crash and trial.run.crash.kind
    return [error, trial.run.lines, trial.wrong, trial.value is None]
