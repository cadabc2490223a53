"""Drop items from a failing input, as far as the exercise's own cases show that to be allowed."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from itertools import islice
from math import gcd
from random import Random
from typing import Any

from cardkit.checker.attempt import Attempt, run_trial
from cardkit.checker.case import Case
from cardkit.checker.exercise import Exercise
from cardkit.checker.faults import CheckError
from cardkit.checker.judges import matches_expected
from cardkit.checker.search.laboratory import Laboratory
from cardkit.checker.stage import Stage
from cardkit.checker.trial import Trial
from cardkit.runner import QUICK
from cardkit.runner.experiments import InconclusiveError
from cardkit.runner.values import same_type

_SMALL_ENOUGH = 3
_MAX_TRIES = 60
_MAX_FURTHER = 12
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


def smaller_failure(lab: Laboratory, cases: Iterable[Case], model: Trial) -> Trial | None:
    """Return the first new case that is like the declared ones, and fails as `model` does."""
    usual = (case for case in islice(cases, _MAX_FURTHER) if may_be_tried(lab, case, model))
    return next((lab.attempt.retry(case) for case in usual if _fails_alike(lab, case, model)), None)


def may_be_tried(lab: Laboratory, case: Case, model: Trial) -> bool:
    """Whether the reference can judge a new case that has been made from `model`'s."""
    return _is_plain(model.exercise, model.case) and _is_like(case, lab.attempt.cases)


def _is_like(case: Case, cases: Sequence[Case]) -> bool:
    """Whether each argument has a type that it has in other cases, and a size within theirs."""
    if any(len(other.arguments) != len(case.arguments) for other in cases):
        return False
    for index, value in enumerate(case.arguments):
        alike = [
            other.arguments[index] for other in cases if type(other.arguments[index]) is type(value)
        ]
        if not alike or not min(map(_size, alike)) <= _size(value) <= max(map(_size, alike)):
            return False
    return True


def _size(value: Any) -> float:
    return (
        value if isinstance(value, int | float) else len(value) if isinstance(value, Sized) else 0
    )


def further_cases(attempt: Attempt) -> list[Case]:
    """Return some variations of the cases, to show up a repair that fits only by luck."""
    exercise, rng = attempt.exercise, Random(0)
    plain = [case for case in attempt.cases if _is_plain(exercise, case)]
    variations = {
        repr(new.arguments): new
        for case in plain
        for new in _variations(exercise, case, attempt.cases)
        if _is_like(new, attempt.cases)
    }
    for case in attempt.cases:
        variations.pop(repr(case.arguments), None)
    chosen = rng.sample([*variations.values()], min(len(variations), _MAX_FURTHER))
    trials = (run_trial(exercise, exercise.reference, case, QUICK) for case in chosen)
    return [trial.case for trial in trials if trial.run.finished]


def _variations(exercise: Exercise, case: Case, cases: Sequence[Case]) -> Iterator[Case]:
    """Yield a case with a shorter list, or with its only number or text a little different."""
    if (index := _list_in(exercise, case)) is not None:
        yield from islice(_smaller_cases(case, index, _rules(cases, index)), 5)
        return
    for at, value in enumerate(case.arguments):
        others = [value + 1, value + 3, value * 3 + 2] if type(value) is int else []
        for other in [value[1:], value[:-1]] if type(value) is str else others:
            yield Case(*case.arguments[:at], other, *case.arguments[at + 1 :])


def _is_plain(exercise: Exercise, case: Case) -> bool:
    """Whether the reference can be asked about other cases like this one."""
    is_plain = exercise.kind.stage is Stage and exercise.judge is matches_expected
    is_special = case.note or case.typed or case.repeat or case.kind or case.raises
    return is_plain and not is_special and case.files is None and not exercise.is_withheld


def _list_in(exercise: Exercise, case: Case) -> int | None:
    """Return the index of a plain case's only list."""
    lists = [index for index, value in enumerate(case.arguments) if type(value) in (list, tuple)]
    return lists[0] if _is_plain(exercise, case) and len(lists) == 1 else None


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
    return is_usual and not (trace.passed or trace.cut) and trace.trial.manner == model.manner
