"""What holds of the right result in every case, and does not hold of the student's?

Daikon (Ernst and others, 2001) finds such invariants in the same way: it tries a few on each run.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from cardkit.checker.search.laboratory import Laboratory
from cardkit.checker.search.record import Record
from cardkit.runner.values import same

_ENOUGH_CASES, _ENOUGH_ITEMS, _FURTHER_CASES = 6, 3, 12


class _Rule(NamedTuple):
    """Something that may be true of an argument and a result. `words` follow "The right result"."""

    words: str
    holds: Callable[[Any, Any], bool]


def _is_an_item(given: Any, result: Any) -> bool:
    return type(given) in (list, dict) and any(same(item, result) for item in given)


def _has_only_items(given: Any, result: Any) -> bool:
    return type(result) is list and all(_is_an_item(given, item) for item in result)


def _has_rows(given: Any, result: Any) -> bool:
    return type(result) is list and all(type(row) is list for row in result)


def _is_in_order(given: Any, result: Any) -> bool:
    return type(result) is list and all(one <= other for one, other in pairwise(result))


_RULES = [
    _Rule("is always one of the {items} of `{name}`", _is_an_item),
    _Rule("is always a list of lists", _has_rows),
    _Rule("is always just as long as `{name}`", lambda given, result: len(given) == len(result)),
    _Rule("only ever holds {items} of `{name}`", _has_only_items),
    _Rule("is always in rising order", _is_in_order),
]


def broken_rule(lab: Laboratory, record: Record) -> str:
    """Name a rule that all the right results keep, and that this wrong one breaks."""
    trial = record.trial
    if trial.exercise.method or trial.exercise.has_several_answers or trial.value is None:
        return ""
    if type(trial.value) is not type(trial.expected):
        return ""
    for rule in _RULES:
        for index, name in enumerate([*record.calls[-1].arguments][: len(trial.given)]):
            given = trial.given[index]
            is_broken = _outcome(rule, given, trial.value) is False
            if is_broken and _outcome(rule, given, trial.expected) and _always(lab, rule, index):
                words = rule.words.format(
                    name=name, items="keys" if type(given) is dict else "items"
                )
                return f"The right result {words}, and yours is not like that."
    return ""


def _outcome(rule: _Rule, given: Any, result: Any) -> bool | None:
    """Return None if the rule makes no sense for these values."""
    with suppress(TypeError):
        return rule.holds(given, result)
    return None


def _always(lab: Laboratory, rule: _Rule, index: int) -> bool:
    """Nearly any rule holds of a few small cases, so there must be enough large ones."""
    pairs = [*_right_results(lab, index)]
    sizes = (
        max((len(part) for part in pair if isinstance(part, list | str | dict)), default=0)
        for pair in pairs
    )
    has_enough = sum(size >= _ENOUGH_ITEMS for size in sizes) >= _ENOUGH_CASES
    return has_enough and all(_outcome(rule, *pair) for pair in pairs)


def _right_results(lab: Laboratory, index: int) -> Iterator[tuple[Any, Any]]:
    """Yield an argument with its right result, in the declared cases and in some like them."""
    for trial in lab.attempt.trials:
        is_usable = index < len(trial.given) and not (trial.case.raises or trial.case.secret)
        if is_usable and trial.expected is not None:
            yield trial.given[index], trial.expected
    for case in lab.variations.further_cases[:_FURTHER_CASES]:
        if (right := lab.variations.right_trial(case)) and right.value is not None:
            yield right.given[index], right.value
