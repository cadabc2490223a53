"""Causes that show in which inputs go wrong and which go right."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import Any

from cardkit.checker.diagnosis import Diagnosis
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.trial import Trial
from cardkit.common.wording import counted
from cardkit.runner.rewriting import codes_in, constants_in
from cardkit.runner.values import flatten, plain
from cardkit.runner.variables import functions_of

_SEQUENCES = (list, tuple, str, dict, set)


@dataclass(frozen=True)
class _Kind:
    """A kind of input. `holds` takes the arguments, and may raise TypeError where it does not.

    An `edge` is a special case that is often forgotten, so that one failure is evidence enough.
    """

    id: str
    when: str
    question: str
    holds: Callable[[Sequence[Any]], object]
    edge: bool = False

    def includes(self, trial: Trial) -> bool:
        try:
            return bool(self.holds(trial.stage.arguments))
        except (TypeError, IndexError, ValueError):
            return False


def fails_on_an_edge(inquiry: Inquiry) -> Diagnosis | None:
    """Just the calls of one or two special kinds go wrong."""
    return _diagnosis(inquiry, inquiry.failure, edges=True)


def fails_on_a_kind(inquiry: Inquiry) -> Diagnosis | None:
    """Just the calls of some broad kind go wrong, such as those with an unsorted list."""
    failure = inquiry.failure  # An error, or a judge's own finding, says more than this could.
    return _diagnosis(inquiry, failure, edges=False) if failure.merely_differs else None


def observation(inquiry: Inquiry, trial: Trial) -> str:
    """Say which special inputs go wrong, if that can be said."""
    kinds = _failing_kinds(inquiry, trial, edges=True)
    return _sentence(inquiry, kinds) if kinds else ""


def _diagnosis(inquiry: Inquiry, trial: Trial, edges: bool) -> Diagnosis | None:
    if not (kinds := _failing_kinds(inquiry, trial, edges)):
        return None
    asked = trial.run.trouble.endswith("?") and kinds[0].question.startswith("What")
    question = "" if asked else kinds[0].question
    return Diagnosis(kinds[0].id, f"{_sentence(inquiry, kinds)} {question}".strip(), trial)


def _sentence(inquiry: Inquiry, kinds: Sequence[_Kind]) -> str:
    passes = sum(trial.passed for trial in inquiry.attempt.trials)
    when = ", and when ".join(kind.when for kind in kinds)
    return f"Your function is right in {passes} of the calls tried. It goes wrong when {when}."


def _failing_kinds(inquiry: Inquiry, shown: Trial, edges: bool) -> list[_Kind]:
    """Return kinds that hold no pass and, between them, every failure. The first holds `shown`."""
    failures = inquiry.failures
    passes = [trial for trial in inquiry.attempt.trials if trial.passed]
    declared = len(inquiry.attempt.failures)
    if not passes or not (edges or declared > 1):
        return []
    held = {
        kind: set(filter(kind.includes, failures))
        for kind in _kinds(_names(inquiry), [*failures, *passes])
        if kind.edge == edges and not any(map(kind.includes, passes))
        if len(passes) > 1 or kind.id == "right-only-when-empty"  # One pass may be luck.
    }
    # Two kinds that between them cover nearly every call say nothing.
    for size in (1, 2) if edges and 2 * len(passes) >= declared else (1,):
        for group in combinations([kind for kind in held if held[kind]], size):
            if set[Trial]().union(*(held[kind] for kind in group)).issuperset(failures):
                return sorted(group, key=lambda kind: shown not in held[kind])
    return []


def _names(inquiry: Inquiry) -> list[str]:
    """The student's own names for the parameters."""
    names = list(inquiry.exercise.signature)
    for function in functions_of(inquiry.attempt.answer)[:1]:
        own = function.__code__.co_varnames[: function.__code__.co_argcount]
        names[: len(own)] = own
    return names[: len(inquiry.failure.stage.arguments)]


def _kinds(names: list[str], trials: list[Trial]) -> Iterator[_Kind]:
    if any(len(trial.stage.arguments) < len(names) for trial in trials):
        return
    types = [{type(trial.stage.arguments[i]) for trial in trials} for i in range(len(names))]
    many = [i for i, kinds in enumerate(types) if kinds.issubset(_SEQUENCES)]
    lists = [i for i in many if types[i] <= {list, tuple}]
    for index in many:
        yield from _by_size(index, f"`{names[index]}`", types[index])
    for one, other in permutations(range(len(names)), 2):
        if other in lists and one not in lists:
            yield from _by_place(one, f"`{names[one]}`", other, f"`{names[other]}`")
    for index, name in enumerate(names):
        if types[index] <= {int, float}:
            yield from _of_a_number(index, f"`{name}`")
        elif index in lists:
            yield from _by_contents(index, f"`{name}`")


def _by_size(i: int, name: str, types: set[type]) -> Iterator[_Kind]:
    then = "What should your code do in that case?"
    yield _Kind("fails-when-empty", f"{name} is empty", then, lambda a: not a[i], edge=True)
    if types == {list, tuple}:
        why = "To Python, `[]` and `()` are not equal. Which test would suit both?"
        yield _Kind("fails-when-empty", f"{name} is `()`", why, lambda a: a[i] == (), edge=True)
        yield _Kind("fails-when-empty", f"{name} is `[]`", why, lambda a: a[i] == [], edge=True)
        ask = "Which line needs it to be a list, or a tuple?"
        yield _Kind("fails-on-one-type", f"{name} is a tuple", ask, lambda a: type(a[i]) is tuple)
        yield _Kind("fails-on-one-type", f"{name} is a list", ask, lambda a: type(a[i]) is list)
    unit = "character" if types == {str} else "item"
    ask = f"That {unit} is both the first and the last. Does your code allow for that?"
    yield _Kind("fails-on-one-item", f"{name} has one {unit}", ask, lambda a: len(a[i]) == 1, True)
    ask = f"What should happen to each {unit}? Follow the first one through your code."
    yield _Kind("right-only-when-empty", f"{name} is not empty", ask, lambda a: a[i])
    ask = f"What becomes of the second {unit}?"
    several = f"{name} has more than one {unit}"
    yield _Kind("right-only-when-short", several, ask, lambda a: len(a[i]) > 1)


def _by_place(i: int, name: str, j: int, whole: str) -> Iterator[_Kind]:
    def edge(id: str, when: str, question: str, holds: Callable[[Any, Any], object]) -> _Kind:
        return _Kind(id, f"{name} {when}", question, lambda a: holds(a[i], a[j]), edge=True)

    ask = "What does your code do when it has looked at everything and found nothing?"
    yield edge("fails-when-missing", f"is not in {whole}", ask, lambda x, items: x not in items)
    when = f"is missing from {whole}, and {whole} is not empty"
    yield edge("fails-when-missing", when, ask, lambda x, items: items and x not in items)
    yield edge(
        "fails-when-present",
        f"is equal to an item of {whole}",
        "What do your tests do when they compare two equal values?",
        lambda one, items: one in items,
    )
    start, end = (
        f"What should your code do at the {side} of {whole}?" for side in ("start", "end")
    )
    for id, when, question, holds in [
        ("end", "is larger than every item of", end, lambda one, items: one > max(items)),
        ("start", "is smaller than every item of", start, lambda one, items: one < min(items)),
        ("start", "is the first item of", start, lambda one, items: one == items[0]),
        ("end", "is the last item of", end, lambda one, items: one == items[-1]),
    ]:
        yield edge(f"fails-at-the-{id}", f"{when} {whole}", question, holds)
    yield edge(
        "fails-on-repeats",
        f"is in {whole} more than once",
        "What does your code do after the first match?",
        lambda one, items: items.count(one) > 1,
    )


def _of_a_number(i: int, name: str) -> Iterator[_Kind]:
    ask = "Follow that value through each of your tests and loops."
    yield _Kind("fails-on-zero", f"{name} is 0", ask, lambda a: a[i] == 0, edge=True)
    yield _Kind("fails-on-negatives", f"{name} is negative", ask, lambda a: a[i] < 0)


def _by_contents(i: int, name: str) -> Iterator[_Kind]:
    yield _Kind(
        "fails-on-repeats",
        f"{name} has two equal items",
        "What does your code do when it meets the second of them?",
        lambda a: len(set(map(repr, a[i]))) < len(a[i]),
    )
    for order, reverse in (("rising", False), ("falling", True)):
        yield _Kind(
            "right-only-when-sorted",
            f"{name} is not already in {order} order",
            "Does your code count on the order of the items, or change it?",
            lambda a, reverse=reverse: list(a[i]) != sorted(a[i], reverse=reverse),  # type: ignore[misc]
        )
    yield _Kind(
        "fails-on-negatives",
        f"{name} holds a negative number",
        "Does a starting value or a test take every number to be positive?",
        lambda a: min(a[i]) < 0,
    )


def one_size_only(inquiry: Inquiry) -> Diagnosis | None:
    """Only the cases of one size have the right result, and that size is written in the code."""
    attempt, sizes = inquiry.attempt, dict[int, list[bool]]()
    for trial in attempt.trials:
        if trial.given and isinstance(trial.given[0], list):
            sizes.setdefault(len(flatten(trial.given[0])), []).append(not trial.wrong)
    working = [size for size, right in sizes.items() if any(right)]
    if len(sizes) < 3 or len(working) != 1 or not all(sizes[size := working[0]]):
        return None
    codes = [code for one in functions_of(attempt.answer) for code in codes_in(one.__code__)]
    numbers = [n for n in flatten(plain(constants_in(codes))) if type(n) is int and n > 2]
    # Most wrong answers get the smallest case right by luck.
    if size == min(sizes) or not any(size % n == 0 or abs(size - n) <= 1 for n in numbers):
        return None
    return Diagnosis(
        "one-size-only",
        f"Your function has the right result for {counted(size, 'item')}, but not for other "
        "amounts. Is a fixed number written into it? `len` tells you how many there really are.",
        next(trial for trial in attempt.trials if trial.wrong),
    )
