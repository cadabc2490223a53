"""An instructor's exercises that take or give objects."""

import ast

import pytest

from cardkit.blackjack import link
from cardkit.catalogue.courses import Course
from cardkit.catalogue.lesson import Lesson
from cardkit.catalogue.withheld.loading import exercise_from
from cardkit.catalogue.withheld.recording import record_of
from cardkit.checker import Case, CheckError, Exercise, examine
from cardkit.checker.kinds.declaration import verified
from cardkit.release.self_test import faults_of
from tests.students import define

SHAPES = """
class Point:
    def __init__(self, x):
        self.x = x
class Tree:
    def __init__(self, value, left=None, right=None):
        self.value, self.left, self.right = value, left, right
class Link:
    def __init__(self, value, next):
        self.value, self.next = value, next
def chain(length, last):
    head = Link(last, None)
    for _ in range(length):
        head = Link(0, head)
    return head
def ring(*values):
    nodes = [Link(value, None) for value in values]
    for node, following in zip(nodes, nodes[1:] + nodes[:1]):
        node.next = following
    return nodes[0]
"""


def function(body):
    return define(f"{SHAPES}\ndef make(x):\n    {body}\n", "make")


def declared(reference, *cases, **settings):
    return Exercise(reference=reference, cases=lambda rng: cases, hints=["Think."], **settings)


def as_released(declaration):
    record = record_of(declaration, verified(declaration), lambda name: False)
    return exercise_from(ast.literal_eval(ascii(record)), {})


@pytest.mark.parametrize("prepare", [verified, as_released])
@pytest.mark.parametrize(
    ("right", "wrong", "shown"),
    [
        ("Point(x)", "Point(-999)", "Point(x=-999)"),
        ("{'a': [Point(x)]}", "{'a': [Point(-999)]}", "Point(x=-999)"),
        ("Tree(x, Tree(1), Tree(2))", "Tree(x, Tree(1), Tree(-999))", "value=-999"),
        ("Point(chain(900, x))", "Point(chain(900, -999))", ".next (900 times) .value"),
        ("chain(900, x)", "chain(900, -999)", "Not yet"),
        ("[chain(900, x)]", "[chain(900, -999)]", "Not yet"),
        ("ring(x, 7, 8)", "ring(x, 8, 7)", "should hold `[1, 7, 8]` with a last link back to"),
        ("ring(x, 7)", "Link(x, ring(7))", "back to index 1"),
        ("Point(x)", "lambda: x", "a function"),
    ],
)
def test_a_result_is_compared_by_its_state(right, wrong, shown, prepare):
    exercise = prepare(declared(function(f"return {right}"), Case(1), Case(2)))
    assert examine(exercise, function(f"return {right}"), {})
    verdict = examine(exercise, function(f"return {wrong}"), {})
    assert verdict.status == "failed" and shown in verdict.message and not verdict.faults


def test_an_argument_is_compared_by_its_state():
    case = Case(define(SHAPES, "Point")(1))
    moves = verified(declared(function("x.x += 1"), case))
    assert examine(moves, function("x.x = x.x + 1"), {})
    assert "Point(x=3)" in examine(moves, function("x.x += 2"), {}).message
    looks = verified(declared(function("return x.x"), case))
    assert examine(looks, function("x.x = 0; return 1"), {}).mistake == "changes-argument"


def test_a_function_may_be_an_argument():
    exercise = verified(declared(function("return x(2)"), Case(lambda number: number + 1)))
    assert examine(exercise, function("return x(1 + 1)"), {})


@pytest.mark.parametrize("accept", [None, lambda trial: trial.value == trial.expected])
@pytest.mark.parametrize(
    ("result", "cause"),
    [
        ("(n for n in [x])", "a generator object"),
        ("Point(lambda: x)", "the function <lambda>"),
        ("[x] * 400_000", "more than 300,000 items"),
    ],
)
def test_an_exercise_whose_results_cannot_be_compared_is_refused(result, cause, accept):
    exercise = declared(function(f"return {result}"), Case(1), accept=accept)
    with pytest.raises(CheckError, match=cause):
        verified(exercise)
    assert examine(exercise, function(f"return {result}"), {}).status == "not checked"


@pytest.mark.parametrize(("size", "is_refused"), [("1e-20", True), ("1e-6", False)])
def test_decimals_that_all_count_as_zero_are_refused(size, is_refused):
    exercise = declared(function(f"return [Point(x * {size})]"), Case(1), Case(2))
    faults = list(faults_of("make", Course([Lesson("11_a", "A", [exercise])])))
    assert ["counts as 0.0" in fault for fault in faults] == [True] * is_refused


PILE = """
class Pile:
    def __init__(self, items):
        self.items = list(items)
    def turned(self):
        return Pile(self.items[::-1])
    def halves(self):
        return [Pile(self.items[:1]), Pile(self.items[1:])]
    def take(self):
        return self.items.pop()
"""
OTHER_PILE = """
class Pile:
    def __init__(self, items):
        self.items, self._taken = list(items)[::-1], 0
    def turned(self):
        return Pile(self.items)
    def halves(self):
        return Pile(self.items[-1:]), Pile(self.items[-2::-1])
    def take(self):
        self._taken += 1
        return self.items.pop(0)
"""


@pytest.mark.parametrize("is_withheld", [False, True])
def test_an_object_of_the_exercises_class_is_read_through_its_methods(is_withheld):
    steps = ["pile = Pile([1, 2, 3])", "pile.turned()", "pile.halves()", "pile.take()"]
    declaration = declared(define(PILE, "Pile"), Case(steps=steps))
    exercise = as_released(declaration) if is_withheld else verified(declaration)
    assert examine(exercise, define(OTHER_PILE, "Pile"), {})
    for old, new, method in [("[::-1]", "[:1]", "turned"), ("[1:])]", "[:2])]", "halves")]:
        message = examine(exercise, define(PILE.replace(old, new), "Pile"), {}).message
        assert "✓ `take` works" in message and f"✗ `{method}` does not work" in message


VECTOR = """
class Vector:
    def __init__(self, x):
        self.x = x
    def doubled(self):
        return Vector(2 * self.x)
"""
SIZE = "    def size(self):\n        return abs(self.x)\n"


@pytest.mark.parametrize("has_size", [False, True])
def test_the_public_attributes_of_such_an_object_count(has_size):
    source, steps = VECTOR + SIZE * has_size, ["v = Vector(3)", "w = v.doubled()"]
    case = Case(steps=steps + ["v.size()"] * has_size)
    exercise = verified(declared(define(source, "Vector"), case))
    assert examine(exercise, define(source, "Vector"), {})
    assert "x=-6)" in examine(exercise, define(source.replace("2 *", "-2 *"), "Vector"), {}).message
    renamed = examine(exercise, define(source.replace("self.x", "self._across"), "Vector"), {})
    assert renamed.status == ("passed" if has_size else "failed")


def test_a_class_whose_objects_no_step_can_read_is_refused():
    reference = define(VECTOR.replace("self.x", "self._x"), "Vector")
    with pytest.raises(CheckError, match="no step reads such an object"):
        verified(declared(reference, Case(steps=["Vector(3).doubled()"])))


ON_CHAINS = """
from cardkit.blackjack import link
def held(head):
    return [head.card, *held(head.next)] if head else []
def drop_first(head):
    return {}
def last(head):
    return {}
"""
BY_LINKS = define(ON_CHAINS.format("head.next", "last(head.next) if head.next else head.card"))
BY_A_LIST = define(ON_CHAINS.format("link(held(head)[1:])", "held(head)[-1]"))


@pytest.mark.parametrize("prepare", [verified, as_released])
@pytest.mark.parametrize(
    ("reference", "links_only", "mistake"),
    [
        (BY_LINKS["drop_first"], None, "works-on-a-list"),
        (BY_LINKS["drop_first"], False, None),
        (BY_A_LIST["drop_first"], None, None),
        (BY_LINKS["last"], None, None),
        (BY_LINKS["last"], True, "works-on-a-list"),
    ],
)
def test_a_chain_is_changed_by_its_links(reference, links_only, mistake, prepare):
    exercise = prepare(declared(reference, Case(link("AS 2H 3D 4C")), links_only=links_only))
    answer = define(ON_CHAINS.format("link(held(head)[1:])", "held(head)[-1]"), exercise.name)
    verdict = examine(exercise, answer, {})
    assert verdict.mistake == mistake and bool(verdict) == (mistake is None)
