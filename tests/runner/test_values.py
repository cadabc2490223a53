"""Values are compared by their state, and what cannot be compared is the same as nothing."""

import pickle
import random

import pytest

from cardkit.runner.values import describe, difference, incomparable_part, plain, same

CLASSES = """
import collections, dataclasses, enum, fractions, functools, types
import numpy
from cardkit import card

class Point:
    def __init__(self, x): self.x = x
class Spot:
    def __init__(self, x): self.x = x
class Slotted:
    __slots__ = ("x", "unset")
    def __init__(self, x): self.x = x
@dataclasses.dataclass(frozen=True)
class Frozen:
    x: object
Pair = collections.namedtuple("Pair", "x y")
Colour = enum.Enum("Colour", "RED BLACK")
class Oops(Exception): pass
class Hand(list):
    def __init__(self, items, owner): super().__init__(items); self.owner = owner
class Liar:
    def __init__(self, x): self.x = x
    def __eq__(self, other): return True
    def __hash__(self): return 0
    def __repr__(self): raise SystemExit
    def __getattribute__(self, name): raise SystemExit
class LyingList(list):
    def __iter__(self): raise SystemExit
    def __len__(self): raise SystemExit
class LyingNumber(int):
    def __int__(self): raise SystemExit
    def __eq__(self, other): return True
class Weight(int):
    def __new__(cls, unit): new = int.__new__(cls, 5); new.unit = unit; return new
class Word(str):
    def __new__(cls, unit): new = str.__new__(cls, "a"); new.unit = unit; return new
def class_of(value):
    class Made: x = value
    return Made
class Link:
    def __init__(self, x, next): self.x, self.next = x, next

def chain(length, last, loops=False):
    head = end = Link(last, None)
    for _ in range(length - 1): head = Link(0, head)
    end.next = head if loops else None
    return head
def nested(depth, value):
    for _ in range(depth): value = [value]
    return value
def doubled(depth, value):
    for _ in range(depth): value = [value, value]
    return value
def looping(value):
    items = [value]
    items.append(items)
    return items
def network(last):
    points = [Point(number) for number in [*range(30), last]]
    for point in points: point.others = set(points) - {point}
    return points[0]
"""
VALUES = [
    *("Point({})", "Slotted({})", "Frozen({})", "Pair({}, 0)", "Colour({})", "Oops({})"),
    *("ValueError({})", "Hand([{}], 0)", "Hand([], {})", "Liar({})", "LyingList([{}])"),
    *("LyingNumber({})", "[0, dict(key=Point({}))]", "{{Point({}): 0}}", "{{Liar({})}}"),
    *("{{Point(1), Point(1), Point({})}}", "{{frozenset([{}])}}", "{{(Frozen({}), 0): 0}}"),
    *("Point({{Point(0): {}, Point(5): 0}})", "numpy.array([[0, {}]])", "numpy.float32({})"),
    *("numpy.array([Point({})])", "types.SimpleNamespace(x={})", "collections.UserDict(x={})"),
    *("dict(x={}).values()", "bytearray([{}])", "fractions.Fraction({}, 3)", "10**5000 + {}"),
    *("chain(5000, {})", "chain(3, {}, loops=True)", "chain({}, 0, loops=True)", "looping({})"),
    *("nested(5000, {})", "doubled(60, {})", "[0] * 50_000 + [{}]", "network({})"),
    *("[Point, Spot][{} - 1](0)", "[int, str][{} - 1]", "Point([1, 1.0][{} - 1])"),
    *("{{[1, True][{} - 1]}}", "{{[1, 1.0][{} - 1]: 0}}"),
    *("Weight({})", "Word({})", "{{([1, 1.0][{} - 1], 0)}}", "[{{5, 1.0}}, {{5.0, 1}}][{} - 1]"),
    *("{{frozenset([[1, True][{} - 1]]): 0}}", "{{0.5: 1, 0.25: {}}}", "complex(1, {})"),
    "Point(card('{}H'.replace('1', 'A')))",
]


def made(expression):
    """Each value has classes of its own, as the student's and the instructor's do."""
    variables = {"__name__": "__main__"}
    exec(CLASSES, variables)
    return plain(eval(expression, variables))


@pytest.mark.parametrize("template", VALUES)
def test_values_are_the_same_only_if_their_state_is(template):
    one, twin, other = (made(template.format(number)) for number in (1, 1, 2))
    assert same(one, twin) and not same(one, other) and not same(other, one)
    assert same(pickle.loads(pickle.dumps(one)), twin)
    assert same(plain(one), twin)
    assert len(describe(one)) < 310


@pytest.mark.parametrize(
    "expression",
    ["lambda: 1", "(n for n in [1])", "map(str, [1])", "Point(chain)", "{chain}", "range(10**30)"]
    + ["functools.partial(max, 1)", "[].append", "[0] * 400_000", "{chain: 1}", "class_of(1)"],
)
def test_what_cannot_be_compared_is_the_same_as_nothing(expression):
    value = made(expression)
    assert incomparable_part(value) and not same(value, value)
    assert same(value, made(expression), lenient=True)


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("[Point(-999)]", "[Point(x=-999)]"),
        ("Pair('a', 2)", 'Pair(x="a", y=2)'),
        ("Hand([1], 'Pat')", 'Hand([1], owner="Pat")'),
        ("Colour.RED", "<Colour.RED>"),
        ("chain(2, 7, loops=True)", "Link(x=0, next=Link(x=7, next=<the same Link again>))"),
    ],
)
def test_a_state_is_shown_readably(expression, text):
    assert describe(made(expression)) == text


def test_what_an_answer_was_free_to_choose_does_not_count():
    assert same(made("Point(0.1 + 0.2)"), made("Point(0.3)"))
    assert same(made("{Point(0.1 + 0.2)}"), made("{Point(0.3)}"))
    assert same(made("Pair(1, 2)"), [1, 2]) and same(made("Point((1, 2))"), made("Point([1, 2])"))
    assert same(made("Point([Point(1)] * 2)"), made("Point([Point(1), Point(1)])"))
    assert same(made("types.SimpleNamespace(_a=1)"), made("types.SimpleNamespace(_b=1)"))
    assert not same(made("types.SimpleNamespace(_a=1)"), made("types.SimpleNamespace(_b=2)"))
    assert not same(made("types.SimpleNamespace(a=1)"), made("types.SimpleNamespace(b=1)"))


@pytest.mark.parametrize(
    "template", ["{{{}, 7.5}}", "{{({}, 1): 2, (9.5, 1): 3}}", "complex({}, 1)"]
)
def test_rounding_does_not_count_in_a_key_or_a_member(template):
    one, twin, other = (made(template.format(number)) for number in ("0.1 + 0.2", 0.3, 0.4))
    assert same(one, twin) and same(twin, one) and not same(one, other)


def test_the_order_in_which_a_dictionary_was_filled_does_not_count():
    keys = ["-1", "-2", "'a'", "Point(-1)", "Point(-2)", "Point([Point(0)])", "Point([Point(1)])"]
    entries = [f"{key}: {number}" for number, key in enumerate(keys)]
    first = made(f"Point({{{', '.join(entries)}}})")
    for seed in range(10):
        random.Random(seed).shuffle(entries)
        assert same(first, made(f"Point({{{', '.join(entries)}}})"))


def test_a_test_can_read_a_state_and_a_difference_can_be_found():
    assert made("Point([Spot(3)])").x[0].x == 3 and made("Pair(1, 2)").y == 2
    found = difference(made("[chain(900, 1)]"), made("[chain(900, 2)]"))
    assert (found.path, found.one, found.other) == (("[0]", *[".next"] * 899, ".x"), 1, 2)
