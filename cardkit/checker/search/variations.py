"""Make new cases from an exercise's own, without leaving what its task allows.

Nobody has said what that is. So whatever holds in every declared case is taken for a promise of
the task: that a list is sorted, that a number is small, that a text has no spaces.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Sized
from contextlib import suppress
from functools import cached_property
from itertools import islice, permutations
from random import Random
from typing import Any, NamedTuple

from cardkit.checker.attempt import Attempt, run_trial
from cardkit.checker.case import Case
from cardkit.checker.judges import matches_expected
from cardkit.checker.trial import Trial
from cardkit.runner import QUICK
from cardkit.runner.values import describe

_MOST_CASES, _MOST_TRIES, _MOST_PARTS = 32, 100, 60
_MOST_CHANGES, _MOST_GROWTH = 4, 2
_DIVISORS = (2, 3, 4, 5, 7)
_TESTS_OF_A_TEXT = (str.isalpha, str.isalnum, str.isdigit, str.islower, str.isupper)
# A case that differs from a bare one in any other field asks for more than a result.
_HARMLESS_FIELDS = ("arguments", "steps", "needs", "showcase", "secret")

Path = tuple[Any, ...]
"""The index of an argument, and then the indexes and keys that lead into it."""
Slot = tuple[Any, ...]
"""A path in which all the items of a list are one place, and all the values of a dictionary."""


class Piece(NamedTuple):
    """An item of an argument, or a step of a case. `words` name it, and `unit` says what it is."""

    words: str
    unit: str
    is_the_only_one: bool = False


class Variations:
    """What the declared cases of an attempt have in common, and new cases that have it too."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt, self._exercise = attempt, attempt.exercise
        self._rng = Random(0)
        # All that the declared cases have in each slot, by type.
        self._seen: dict[tuple[Slot, type], list[Any]] = defaultdict(list)
        self._calls = [
            list(self._exercise.kind.stage(attempt.answer, case).arguments)
            for case in attempt.cases
        ]
        for call in self._calls:
            for _, slot, value in _parts(call):
                self._seen[slot, type(value)].append(value)
        self._known: set[str] = set()
        self._promises: dict[tuple[Slot, type], tuple[float, float, set[object]]] = {}

    def case_like(self, model: Trial, arguments: Sequence[Any]) -> Case | None:
        """Return a trial's case with other arguments, if they keep every promise."""
        if not self._may_vary(model.case) or len(arguments) != len(model.case.arguments):
            return None
        if not all(self._is_usual(slot, value) for _, slot, value in _parts(arguments)):
            return None
        is_linked_alike = self._promised_links <= _links(arguments)
        real = model.stage.arguments_from(arguments) if is_linked_alike else None
        return None if real is None else model.case.but(arguments=tuple(real))

    def right_trial(self, case: Case) -> Trial | None:
        """Return what the reference does with a new case, if it can cope with that."""
        trial = run_trial(self._exercise, self._exercise.reference, case, QUICK)
        return trial if trial.finished else None

    @cached_property
    def further_cases(self) -> list[Case]:
        """New cases like the declared ones. The reference may not cope with them all."""
        return self.cases_like(self._attempt.trials, _MOST_CASES)

    def cases_like(self, trials: Sequence[Trial], count: int) -> list[Case]:
        """Return at most so many cases that have not been made before, each like one of these."""
        models = [
            trial
            for trial in trials
            if self._may_vary(trial.case) and len([*_parts(trial.stage.arguments)]) <= _MOST_PARTS
        ]
        if not models:
            return []
        vary = self._with_other_steps if self._exercise.method else self._with_other_arguments
        self._known |= {repr(([*trial.case.steps], [*trial.stage.arguments])) for trial in models}
        # The later cases are the larger, and luck holds less often in those.
        chosen = self._rng.choices(models, range(1, len(models) + 1), k=_MOST_TRIES)
        cases = (vary(model, self._known) for model in chosen)
        return [*islice(filter(None, cases), count)]

    def with_a_piece_less(self, model: Trial) -> Iterator[tuple[Piece, Case]]:
        """Yield a trial's case without each of its pieces in turn, the large and the last first."""
        steps, arguments = [*model.case.steps], list(model.stage.arguments)
        if steps and self._may_vary(model.case):
            sources = [step.source for step in steps]
            for at in range(len(steps) - 2, 0, -1):
                piece = Piece(_named(sources, at, f"`{sources[at]}`", "the step"), "step")
                yield piece, model.case.but(steps=steps[:at] + steps[at + 1 :])
        parts = sorted(_parts(arguments), key=lambda part: len(part[0]))
        has_names = any(type(v) is str and len(v) > 1 and len(at) > 1 for at, _, v in parts)
        for path, _, whole in parts:
            is_a_name = type(whole) is str and (has_names or len(path) > 1)
            is_a_record = type(whole) is tuple and len(path) > 1
            for piece, rest in () if is_a_name or is_a_record else _with_one_less(whole):
                if case := self.case_like(model, _replaced(arguments, path, rest)):
                    yield piece, case

    def with_another_item(self, model: Trial, path: Path) -> Iterator[Case]:
        """Yield a trial's case with other values in one place, the least and the greatest first."""
        arguments = model.stage.arguments
        parts = {at: (slot, value) for at, slot, value in _parts(arguments)}
        slot, old = parts.get(path) or parts[path[:-1]]
        choices = self._choices(slot, old)
        if path not in parts:  # It is one character of a text.
            choices, old = [*"".join(choices)], old[path[-1]]
        with suppress(TypeError):
            choices = [min(choices), max(choices), *choices]
        choices += [value for value in arguments if type(value) is type(old) and len(path) > 1]
        for new in {repr(new): new for new in choices if new != old}.values():
            if case := self.case_like(model, _replaced(list(arguments), path, new)):
                yield case

    def _may_vary(self, case: Case) -> bool:
        """Whether the reference can be asked about other cases like this one."""
        bare = vars(Case())
        is_special = any(
            value not in (bare[name], []) and name not in _HARMLESS_FIELDS
            for name, value in vars(case).items()
            if name in bare and not (name == "kind" and case.steps)
        )
        exercise = self._exercise
        return exercise.judge is matches_expected and not (is_special or exercise.is_withheld)

    def _is_usual(self, slot: Slot, value: Any) -> bool:
        if (key := (slot, type(value))) not in self._seen:
            return False
        if key not in self._promises:
            sizes = [*map(_size, self._seen[key])]
            traits = [_traits(known) for known in self._seen[key] if known != ""] or [set()]
            may_grow = isinstance(value, Sized) and len({*sizes}) > 2
            most = max(sizes) + _MOST_GROWTH * may_grow
            self._promises[key] = min(sizes), most, set.intersection(*traits)
        least, most, promised = self._promises[key]
        return least <= _size(value) <= most and (not value or promised <= _traits(value))

    @cached_property
    def _promised_links(self) -> set[object]:
        return set.intersection(*map(_links, self._calls))

    def _choices(self, slot: Slot, like: Any) -> list[Any]:
        """Return what may stand in a slot: all that does, and the neighbours of a number."""
        near = [like + 1, like - 1, like + 2, 2 * like + 1] if type(like) is int else []
        return [*near, *self._seen[slot, type(like)]]

    def _with_other_arguments(self, model: Trial, known: set[str]) -> Case | None:
        arguments = list(model.stage.arguments)
        if not arguments:
            return None
        for _ in range(self._rng.randint(1, _MOST_CHANGES)):
            path, slot, value = self._rng.choice([*_parts(arguments)])
            arguments = _replaced(arguments, path, self._changed(slot, value))
        if self._rng.random() < 0.6:  # A lucky edit often survives a few changes.
            for path, slot, value in [*_parts(arguments)]:
                if len(path) > 1 and type(value) not in (list, tuple, dict):
                    arguments = _replaced(arguments, path, self._changed(slot, value))
        return self.case_like(model, arguments) if _is_new(known, (), arguments) else None

    def _changed(self, slot: Slot, value: Any) -> Any:
        others = self._choices(slot, value)
        if type(value) is dict:
            pairs = [pair for other in others for pair in other.items()]
            return dict(self._rearranged([*value.items()], pairs))
        if type(value) is list or (type(value) is tuple and len(slot) == 1):
            items = [item for other in others for item in other]
            return type(value)(self._rearranged([*value], items))
        if type(value) is str and len(slot) == 1 and max(map(len, others), default=0) > 1:
            return self._reworded(value, others)
        return self._rng.choice(others or [value])

    def _reworded(self, text: str, others: list[str]) -> str:
        """Change a text by a word, or by a character if such texts have no spaces."""
        gap = " " if " " in "".join(others) else ""
        own, spares = (whole.split() if gap else [*whole] for whole in (text, gap.join(others)))
        return gap.join(self._rearranged(own, spares))

    def _rearranged(self, items: list[Any], spares: list[Any]) -> list[Any]:
        """Return a list with one item dropped, moved or repeated, or one of the `spares` put in."""
        rng, moved = self._rng, None
        spares = items if items and rng.random() < 0.3 else spares
        if items and rng.random() < 0.4:
            moved = items.pop(rng.randrange(len(items)))
        if moved is None or rng.random() < 0.5:
            new = [moved] if moved is not None else rng.sample(spares, min(len(spares), 1))
            place = rng.randint(0, len(items))
            items[place:place] = new
        return items

    def _with_other_steps(self, model: Trial, known: set[str]) -> Case | None:
        """Keep the first step, which makes the object, and the last, which is being tested."""
        first, *between = model.case.steps
        spares = [step for case in self._attempt.cases for step in case.steps[1:]]
        last = [between.pop()] if between else []
        for _ in range(self._rng.randint(1, _MOST_CHANGES)):
            between = self._rearranged(between, spares)
        steps = [first, *between, *last]
        if any(step.raises for step in steps) or not _is_new(known, steps, ()):
            return None
        return model.case.but(steps=steps)


def _with_one_less(whole: Any) -> Iterator[tuple[Piece, Any]]:
    if type(whole) is dict:
        for key in [*whole][::-1]:
            piece = Piece(f"the entry for `{describe(key)}`", "entry", len(whole) == 1)
            yield piece, {other: item for other, item in whole.items() if other != key}
    elif type(whole) in (list, tuple, str):
        unit = "character" if type(whole) is str else "item"
        for at in range(len(whole))[::-1]:
            words = _named(whole, at, f"`{describe(whole[at], 40)}`", "the")
            yield Piece(words, unit, len(whole) == 1), whole[:at] + whole[at + 1 :]


def _named(pieces: Sequence[Any], at: int, text: str, article: str) -> str:
    """Return words such as "the `3`", which tell a piece from any equal ones."""
    places = [index for index, piece in enumerate(pieces) if piece == pieces[at]]
    ends = {places[0]: "the first", places[-1]: "the last"} if len(places) > 1 else {at: article}
    return f"{ends.get(at, 'one')} {text}"


def _is_new(known: set[str], steps: Sequence[Any], arguments: Sequence[Any]) -> bool:
    count = len(known)
    known.add(repr(([*steps], [*arguments])))
    return len(known) > count


def _parts(whole: Any, path: Path = (), slot: Slot = ()) -> Iterator[tuple[Path, Slot, Any]]:
    """Yield some arguments and all that is inside them. An inner tuple is taken for a record."""
    is_a_record = not path or (type(whole) is tuple and len(path) > 1)
    for key, value in whole.items() if type(whole) is dict else enumerate(whole):
        inner = (*path, key), (*slot, key if is_a_record else "each")
        yield *inner, value
        if type(value) in (list, tuple, dict):
            yield from _parts(value, *inner)


def items_in(arguments: Sequence[Any]) -> Iterator[tuple[Path, Any]]:
    """Yield the single values in some arguments. Those of a text argument are its characters."""
    for path, _, value in _parts(arguments):
        if type(value) is str and len(path) == 1:
            yield from (((*path, index), letter) for index, letter in enumerate(value))
        elif type(value) not in (list, tuple, dict):
            yield path, value


def _replaced(whole: Any, path: Path, new: Any) -> Any:
    if not path:
        return new
    parts: Any = dict(whole) if type(whole) is dict else list(whole)
    parts[path[0]] = _replaced(whole[path[0]], path[1:], new)
    return "".join(parts) if type(whole) is str else type(whole)(parts)


def _size(value: Any) -> float:
    if type(value) in (int, float):
        return float(max(min(value, 10**100), -(10**100)))
    return len(value) if type(value) in (str, list, tuple, dict, set) else 0


def _traits(value: Any) -> set[object]:
    """Return what is true of a text or a list, and might be promised."""
    if type(value) is str:
        tests = {test for test in _TESTS_OF_A_TEXT if test(value)}
        return {*tests, *((sign, value.count(sign)) for sign in " ,.:;-/@=")}
    if type(value) not in (list, tuple):
        return set()
    size, texts = len(value), sorted(map(repr, value))
    traits: set[object] = {(divisor, size % divisor) for divisor in _DIVISORS}
    widths = {len(item) if type(item) in (list, str) else None for item in value}
    tests_of_a_list = {
        "has repeats" if len({*texts}) < size else "has no repeats": True,
        "is a rectangle": len(widths) <= 1,
        "is a square": widths <= {size},
        "counts from 0": texts == sorted(map(repr, range(size))),
        "counts from 1": texts == sorted(map(repr, range(1, size + 1))),
    }
    with suppress(TypeError):
        tests_of_a_list["rises"] = [*value] == sorted(value)
        tests_of_a_list["falls"] = [*value] == sorted(value, reverse=True)
    return traits | {name for name, holds in tests_of_a_list.items() if holds}


def _links(arguments: Sequence[Any]) -> set[object]:
    """Return how each argument stands to each other: as an item, an index, a bound or a partner."""
    links: set[object] = set()
    for (first, one), (second, other) in permutations(enumerate(arguments), 2):
        tests = {}
        if type(other) in (list, tuple, str, dict):
            inside = [*other, *(value for _, _, value in _parts([other]))]
            tests = {"is in": one in inside, "is as long": _size(one) == len(other)}
            tests["is as wide"] = type(one) is list and {*map(_size, one)} == {len(other)}
        if type(one) is int and type(other) in (int, list, tuple, str):
            tests |= {"is below": one < _size(other), "is not above": one <= _size(other)}
        if type(one) is int and type(other) is list:
            tests["bounds the items"] = all(type(item) is int and item <= one for item in other)
        links |= {(first, name, second) for name, holds in tests.items() if holds}
    return links
