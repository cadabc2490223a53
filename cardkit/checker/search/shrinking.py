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


def shrunk(lab: Laboratory, trial: Trial) -> Trial | None:
    """Return a smaller trial that fails in the same way, if there is one."""
    index, best, tries = _list_in(trial.exercise, trial.case), trial, 0
    if index is None or len(trial.case.arguments[index]) <= _SMALL_ENOUGH:
        return None
    if trial.run.halt or not lab.is_sealed:
        return None
    rules = _rules(lab.attempt.cases, index)
    while tries < _MAX_TRIES:
        for arguments in _smaller(best.case.arguments, index):
            if tries < _MAX_TRIES and all(rule(arguments) for rule in rules):
                tries += 1
                if found := _fails_alike(lab, Case(*arguments), trial):
                    best = found
                    break
        else:
            break
    return None if best is trial else lab.attempt.retry(best.case)


def further_cases(attempt: Attempt) -> list[Case]:
    """Return some shortened copies of the cases, to show up a repair that fits only by luck."""
    found: dict[str, Case] = {}
    for case in attempt.cases:
        if (index := _list_in(attempt.exercise, case)) is not None:
            rules = _rules(attempt.cases, index)
            allowed = (one for one in _smaller(case.arguments, index) if all(r(one) for r in rules))
            found |= {repr(one): Case(*one) for one in islice(allowed, 5)}
        if len(found) >= _MAX_FURTHER:
            break
    exercise = attempt.exercise
    return [c for c in found.values() if run_trial(exercise, exercise.reference, c).run.finished]


def _list_in(exercise: Exercise, case: Case) -> int | None:
    """Return the index of a plain case's only list, if the reference can be asked about others."""
    if exercise.is_withheld:
        return None
    lists = [i for i, one in enumerate(case.arguments) if type(one) in (list, tuple)]
    is_plain = exercise.kind.stage is Stage and exercise.judge is matches_expected
    is_special = case.note or case.typed or case.repeat or case.kind
    return lists[0] if is_plain and not is_special and len(lists) == 1 else None


def _smaller(arguments: Sequence[Any], index: int) -> Iterator[list[Any]]:
    items = arguments[index]
    for size in sorted({len(items) // 2, len(items) // 4, 3, 2, 1} - {0}, reverse=True):
        for start in range(len(items) - size, -1, -size):
            # An empty input is a case of its own, and would hide what goes wrong with the others.
            if rest := items[:start] + items[start + size :]:
                yield [*arguments[:index], rest, *arguments[index + 1 :]]


def _rules(cases: Sequence[Case], index: int) -> list[Rule]:
    """Whatever holds in every declared case may be a promise that the task makes."""
    known = [case.arguments for case in cases]
    if not all(len(one) == len(known[0]) and type(one[index]) in (list, tuple) for one in known):
        return [lambda arguments: False]
    sizes = {len(one[index]) for one in known}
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
    def parts(items: Sequence[Any]) -> list[Any]:
        return [
            part for item in items for part in (item if type(item) in (list, tuple) else [item])
        ]

    return [
        lambda a: a[other] in a[index] or a[other] in parts(a[index]),
        lambda a: type(a[other]) is int and a[other] < len(a[index]),
        lambda a: type(a[other]) is int and a[other] <= len(a[index]),
    ]


def _fails_alike(lab: Laboratory, case: Case, model: Trial) -> Trial | None:
    try:
        trace = lab.run(case)
        trial = trace.trial
        is_usual = same_type(trial.expected, model.expected) or not model.expected
    except (CheckError, InconclusiveError):  # The input is not one that may be tried.
        return None
    crashes = [one.run.crash and one.run.crash.kind for one in (trial, model)]
    alike = crashes[0] == crashes[1] and trial.run.lines == model.run.lines
    alike = alike and trial.wrong == model.wrong and (trial.value is None) == (model.value is None)
    return trial if is_usual and alike and not (trace.passed or trace.cut) else None
