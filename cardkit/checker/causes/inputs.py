"""Causes that show in which inputs go wrong and which go right."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, compress, permutations
from operator import eq
from typing import Any

from cardkit.checker.case import Case
from cardkit.checker.causes.order import Phase, detector
from cardkit.checker.diagnosis import Cause, Depth, Diagnosis, symptom
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.trial import Trial
from cardkit.runner.error_meanings import ErrorCause

# The words of each are the question that follows "It goes wrong when ...".
FAILS_WHEN_EMPTY = symptom("fails-when-empty", "What should your code do in that case?")
FORGETS_THE_EMPTY_LIST = symptom(
    "forgets-the-empty-list", "Its head is then `None`. What should your code do in that case?"
)
FAILS_ON_ONE_TYPE = symptom("fails-on-one-type", "Which line needs it to be a list, or a tuple?")
FAILS_ON_ONE_ITEM = symptom(
    "fails-on-one-item",
    "That {unit} is both the first and the last. Does your code allow for that?",
)
RIGHT_ONLY_WHEN_EMPTY = symptom(
    "right-only-when-empty",
    "What should happen to each {unit}? Follow the first one through your code.",
)
RIGHT_ONLY_WHEN_SHORT = symptom("right-only-when-short", "What becomes of the second {unit}?")
RIGHT_ONLY_WHEN_SORTED = symptom(
    "right-only-when-sorted", "Does your code count on the order of the items, or change it?"
)
FAILS_WHEN_MISSING = symptom(
    "fails-when-missing",
    "What does your code do when it has looked at everything and found nothing?",
)
FAILS_WHEN_PRESENT = symptom(
    "fails-when-present", "What do your tests do when they compare two equal values?"
)
FAILS_AT_THE_START = symptom(
    "fails-at-the-start", "What should your code do at the start of {whole}?"
)
FAILS_AT_THE_END = symptom("fails-at-the-end", "What should your code do at the end of {whole}?")
FAILS_ON_REPEATS = symptom(
    "fails-on-repeats", "What does your code do when it meets the second of them?"
)
FAILS_ON_ZERO = symptom("fails-on-zero", "Follow that value through each of your tests and loops.")
FAILS_ON_NEGATIVES = symptom(
    "fails-on-negatives", "Does a starting value or a test take every number to be positive?"
)

# This one only ever adds a sentence to another cause, so it has no id.
FAILS_ON_A_SHAPE = Cause("", "")

_ENOUGH_CALLS, _ENOUGH_PASSES, _FAILURES_A_FLUKE = 25, 5, 8
_COLLECTIONS = {list, tuple, str, dict, set}
# The meanings of these errors already ask what should happen when there is nothing.
_ERRORS_THAT_ASK = (ErrorCause.INDEX_INTO_EMPTY, ErrorCause.NO_VALUE_YET)

_Test = tuple[Cause, str, Callable[..., object]]
"""A cause, the words that follow a parameter's name, and a test of its value."""


_Tests = dict[str, Callable[..., object]]
_OF_A_TEXT: _Tests = {
    "has a capital": lambda text: text != text.lower(),
    "has two spaces in a row, or one at an end": lambda text: text != " ".join(text.split()),
    "has a space": lambda text: " " in text,
    "has a character that is no letter": lambda text: text and not text.isalpha(),
}
_OF_A_LIST: _Tests = {
    "has only one row, or only one column": lambda grid: 1 in (len(grid[0]), len(grid)),
    "is not square": lambda grid: type(grid[0]) is list and len(grid[0]) != len(grid),
    "has its greatest item more than once": lambda items: items.count(max(items)) > 1,
    "holds a 0": lambda items: 0 in items,
    "starts with a negative number": lambda items: items[0] < 0,
    "holds no positive number": lambda items: max(items) <= 0,
    "has two equal items side by side": lambda items: any(map(eq, items, items[1:])),
}
_OF_A_NUMBER: _Tests = {
    "is 1": lambda number: number == 1,
    "is odd": lambda number: number % 2,
    "is even": lambda number: not number % 2,
}
_OF_A_SIZE: _Tests = {
    "has an even length": lambda items: not len(items) % 2,
    "has an odd length": lambda items: len(items) % 2,
    "has a length of more than 2": lambda items: len(items) > 2,
    "has a length of more than 3": lambda items: len(items) > 3,
}
_OF_TWO_SIZES: _Tests = {
    "has a key that {} lacks": lambda one, other: type(one) is dict and one.keys() - {*other},
    "is longer than {}": lambda one, other: len(one) > len(other),
    "has another length than {}": lambda one, other: len(one) != len(other),
}
_OF_A_NUMBER_AND_A_SIZE: _Tests = {
    "is larger than the length of {}": lambda number, items: number > len(items),
    "does not divide the length of {}": lambda number, items: number and len(items) % number,
}


@dataclass(frozen=True, eq=False)
class _InputKind:
    """The calls whose arguments at these `indices` pass the test `holds`."""

    cause: Cause
    when: str
    holds: Callable[..., object]
    indices: tuple[int, ...]

    def includes(self, trial: Trial) -> bool:
        return self.holds_of(trial.stage.arguments)

    def holds_of(self, arguments: Sequence[Any]) -> bool:
        try:
            return bool(self.holds(*(arguments[index] for index in self.indices)))
        except (TypeError, IndexError, ValueError):
            return False


@detector(Phase.EDGE_CASES)
def fails_on_an_edge(inquiry: Inquiry) -> Diagnosis | None:
    """Just the calls of one or two special kinds go wrong. One such failure is evidence enough."""
    diagnosis = _diagnosis(inquiry, _failing_edges(inquiry))
    is_rare = len(inquiry.passes) >= len(inquiry.attempt.failures)
    return replace(diagnosis, depth=Depth.CLUE) if diagnosis and is_rare else diagnosis


@detector(Phase.INPUTS)
def fails_on_a_kind(inquiry: Inquiry) -> Diagnosis | None:
    """Just the calls of some broad kind go wrong, such as those with an unsorted list."""
    # An error, or a judge's own finding, says more than this could.
    if not inquiry.failure.merely_differs or len(inquiry.attempt.failures) < 2:
        return None
    return _diagnosis(inquiry, _covering(inquiry, _broad_kinds(inquiry), most=1))


def failing_edge_cases(inquiry: Inquiry) -> str:
    """Say which special inputs go wrong, if that can be said."""
    kinds = _failing_edges(inquiry)
    return _observation(inquiry, kinds) if kinds else ""


def dividing_line(inquiry: Inquiry) -> str:
    """Say what all the failing calls have and no passing one has, among the further cases too."""
    further = inquiry.lab.further_outcomes if inquiry.traces else {}
    outcomes = {trial.case: trial.passed for trial in inquiry.attempt.trials} | further
    if not further or len(outcomes) < _ENOUGH_CALLS:
        return ""
    failing, passing = _arguments(inquiry, outcomes, False), _arguments(inquiry, outcomes, True)
    for kind in chain(_edge_cases(inquiry), _broad_kinds(inquiry), _shapes(inquiry)):
        flukes = sum(map(kind.holds_of, passing))  # A wrong answer is now and then right by chance.
        is_rare = _FAILURES_A_FLUKE * flukes <= len(failing)
        if is_rare and len(passing) - flukes >= _ENOUGH_PASSES and all(map(kind.holds_of, failing)):
            return f"In {len(outcomes)} calls, it goes wrong only when {kind.when}."
    return ""


def _arguments(inquiry: Inquiry, outcomes: dict[Case, bool], passed: bool) -> list[Sequence[Any]]:
    """Return the arguments of the cases that have passed, or of those that have not."""
    stage_for, answer = inquiry.exercise.kind.stage, inquiry.attempt.answer
    return [stage_for(answer, case).arguments for case in outcomes if outcomes[case] == passed]


def _diagnosis(inquiry: Inquiry, kinds: list[_InputKind]) -> Diagnosis | None:
    if not kinds:
        return None
    cause, crash, words = kinds[0].cause, inquiry.failure.run.crash, _observation(inquiry, kinds)
    is_asked = cause is FAILS_WHEN_EMPTY and crash and crash.cause in _ERRORS_THAT_ASK
    if cause is FAILS_WHEN_EMPTY and inquiry.failure.case.arguments[kinds[0].indices[0]] is None:
        cause = FORGETS_THE_EMPTY_LIST  # A trial shows a linked list as the list of its values.
    if not is_asked:
        words += f" {cause.words}"
    return cause.saying(words).shown_by(inquiry.failure)


def _observation(inquiry: Inquiry, kinds: Sequence[_InputKind]) -> str:
    count, when = len(inquiry.passes), ", and when ".join(kind.when for kind in kinds)
    return f"Your function is right in {count} of the calls tried. It goes wrong when {when}."


def _failing_edges(inquiry: Inquiry) -> list[_InputKind]:
    # Two kinds that between them cover nearly every call say nothing.
    most = 2 if 2 * len(inquiry.passes) >= len(inquiry.attempt.failures) else 1
    kinds = _covering(inquiry, _edge_cases(inquiry), most)
    return kinds if kinds and not _is_a_coincidence(inquiry, kinds[0]) else []


def _is_a_coincidence(inquiry: Inquiry, kind: _InputKind) -> bool:
    """Whether further cases show that the one failure is of its kind only by chance."""
    if len(inquiry.attempt.failures) > 1 or kind.cause is FAILS_WHEN_EMPTY:
        return False
    further = inquiry.lab.further_outcomes if inquiry.traces else {}
    failing = _arguments(inquiry, further, False)
    return 3 * sum(not kind.holds_of(arguments) for arguments in failing) > len(failing)


def _covering(inquiry: Inquiry, kinds: Iterator[_InputKind], most: int) -> list[_InputKind]:
    """Return kinds that hold no pass and, between them, every failure.

    The first holds the failure that is shown.
    """
    passes, failures = inquiry.passes, inquiry.failures
    held: dict[_InputKind, set[Trial]] = {}
    for kind in kinds if passes else ():
        may_be_luck = len(passes) == 1 and kind.cause != RIGHT_ONLY_WHEN_EMPTY
        if may_be_luck or any(map(kind.includes, passes)):
            continue
        if trials := set(filter(kind.includes, failures)):
            held[kind] = trials
    for size in range(1, most + 1):
        for group in combinations(held, size):
            if set[Trial]().union(*(held[kind] for kind in group)).issuperset(failures):
                return sorted(group, key=lambda kind: inquiry.failure not in held[kind])
    return []


@dataclass(frozen=True)
class _Parameter:
    """One of the answer's parameters, and the types of all the values that it has been given."""

    index: int
    name: str
    types: set[type]

    @property
    def is_list(self) -> bool:
        return self.types <= {list, tuple}

    @property
    def is_number(self) -> bool:
        return self.types <= {int, float}

    @property
    def unit(self) -> str:
        return "character" if self.types == {str} else "item"

    def kinds(self, tests: Iterable[_Test], *others: int) -> Iterator[_InputKind]:
        for cause, words, holds in tests:
            yield _InputKind(cause, f"`{self.name}` {words}", holds, (self.index, *others))


def _parameters(inquiry: Inquiry) -> list[_Parameter]:
    """Return the parameters that the failing call fills, if every other call fills them too."""
    names = inquiry.parameter_names[: len(inquiry.failure.stage.arguments)]
    calls = [trial.stage.arguments for trial in (*inquiry.failures, *inquiry.passes)]
    if any(len(arguments) < len(names) for arguments in calls):
        return []
    return [
        _Parameter(index, name, {type(arguments[index]) for arguments in calls})
        for index, name in enumerate(names)
    ]


def _edge_cases(inquiry: Inquiry) -> Iterator[_InputKind]:
    """Yield the special cases that are often forgotten."""
    parameters = _parameters(inquiry)
    for parameter in parameters:
        if parameter.types <= _COLLECTIONS:
            yield from parameter.kinds(_smallest_sizes(parameter))
    for item, whole in permutations(parameters, 2):
        if whole.is_list and not item.is_list:
            yield from item.kinds(_places_in(f"`{whole.name}`"), whole.index)
    for parameter in parameters:
        if parameter.is_number:
            yield from parameter.kinds([(FAILS_ON_ZERO, "is 0", lambda number: number == 0)])


def _smallest_sizes(parameter: _Parameter) -> Iterator[_Test]:
    yield FAILS_WHEN_EMPTY, "is empty", lambda items: not items
    if parameter.types == {list, tuple}:
        words = "To Python, `[]` and `()` are not equal. Which test would suit both?"
        yield FAILS_WHEN_EMPTY.saying(words), "is `()`", lambda items: items == ()
        yield FAILS_WHEN_EMPTY.saying(words), "is `[]`", lambda items: items == []
    unit = parameter.unit
    yield FAILS_ON_ONE_ITEM.about(unit=unit), f"has one {unit}", lambda items: len(items) == 1


def _places_in(whole: str) -> Iterator[_Test]:
    """Yield tests of where a value stands in a list."""
    yield FAILS_WHEN_MISSING, f"is not in {whole}", lambda value, items: value not in items
    when = f"is missing from {whole}, and {whole} is not empty"
    yield FAILS_WHEN_MISSING, when, lambda value, items: items and value not in items
    yield FAILS_WHEN_PRESENT, f"is equal to an item of {whole}", lambda value, items: value in items
    start, end = FAILS_AT_THE_START.about(whole=whole), FAILS_AT_THE_END.about(whole=whole)
    yield end, f"is larger than every item of {whole}", lambda value, items: value > max(items)
    yield start, f"is smaller than every item of {whole}", lambda value, items: value < min(items)
    yield start, f"is the first item of {whole}", lambda value, items: value == items[0]
    yield end, f"is the last item of {whole}", lambda value, items: value == items[-1]
    repeats = FAILS_ON_REPEATS.saying("What does your code do after the first match?")
    yield repeats, f"is in {whole} more than once", lambda value, items: items.count(value) > 1


def _broad_kinds(inquiry: Inquiry) -> Iterator[_InputKind]:
    """Yield the kinds of input that take in many calls."""
    parameters = _parameters(inquiry)
    for parameter in parameters:
        if parameter.types <= _COLLECTIONS:
            yield from parameter.kinds(_types_and_sizes(parameter))
    for parameter in parameters:
        yield from parameter.kinds(_contents(parameter))


def _shapes(inquiry: Inquiry) -> Iterator[_InputKind]:
    """Yield kinds that the declared cases alone are too few to tell from chance."""
    parameters = _parameters(inquiry)
    for parameter in parameters:
        tests = [_OF_A_TEXT, _OF_A_LIST, _OF_A_NUMBER, _OF_A_SIZE]
        fits = [parameter.types == {str}, parameter.is_list, parameter.types == {int}]
        for table in compress(tests, [*fits, parameter.types <= _COLLECTIONS]):
            yield from parameter.kinds((FAILS_ON_A_SHAPE, *test) for test in table.items())
    for one, other in permutations(parameters, 2):
        if other.types <= _COLLECTIONS:
            table = _OF_TWO_SIZES if one.types <= _COLLECTIONS else _OF_A_NUMBER_AND_A_SIZE
            named = ((words.format(f"`{other.name}`"), holds) for words, holds in table.items())
            yield from one.kinds(((FAILS_ON_A_SHAPE, *test) for test in named), other.index)


def _types_and_sizes(parameter: _Parameter) -> Iterator[_Test]:
    if parameter.types == {list, tuple}:
        yield FAILS_ON_ONE_TYPE, "is a tuple", lambda items: type(items) is tuple
        yield FAILS_ON_ONE_TYPE, "is a list", lambda items: type(items) is list
    unit = parameter.unit
    yield RIGHT_ONLY_WHEN_EMPTY.about(unit=unit), "is not empty", bool
    when = f"has more than one {unit}"
    yield RIGHT_ONLY_WHEN_SHORT.about(unit=unit), when, lambda items: len(items) > 1


def _contents(parameter: _Parameter) -> Iterator[_Test]:
    if parameter.is_number:
        yield FAILS_ON_NEGATIVES.saying(FAILS_ON_ZERO.words), "is negative", lambda value: value < 0
    elif parameter.is_list:
        yield FAILS_ON_REPEATS, "has two equal items", _has_repeats
        when = "is not already in rising order"
        yield RIGHT_ONLY_WHEN_SORTED, when, lambda items: list(items) != sorted(items)
        when = "is not already in falling order"
        yield RIGHT_ONLY_WHEN_SORTED, when, lambda items: list(items) != sorted(items, reverse=True)
        yield FAILS_ON_NEGATIVES, "holds a negative number", lambda items: min(items) < 0


def _has_repeats(items: Sequence[Any]) -> bool:
    return len(set(map(repr, items))) < len(items)
