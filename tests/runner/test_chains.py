"""Nodes are found by how they are linked, whatever they are called."""

import pytest

from cardkit import cards
from cardkit.blackjack import link
from cardkit.runner.chains import Camera
from tests.students import define

DESIGNS = {
    "own names": "class Box:\n def __init__(s, v, n): s.towards, s.thing = n, v",
    "slots": "class Box:\n __slots__ = 'v', 'n'\n def __init__(s, v, n): s.v, s.n = v, n",
    "private": "class Box:\n def __init__(s, v, n): s.__v, s.__n = v, n",
    "dataclass": "from dataclasses import *\n@dataclass\nclass Box:\n v: object\n n: object",
    "dictionary": "Box = lambda v, n: {'v': v, 'n': n}",
    "pair": "Box = lambda v, n: [v, n]",
    "doubly linked": (
        "class Box:\n def __init__(s, v, n):\n  s.prev, s.v, s.n = None, v, n\n  if n: n.prev = s"
    ),
    "hostile": (
        "class Box:\n def __init__(s, v, n): s.v, s.n = v, n\n"
        " def __repr__(s): 1 / 0\n def __eq__(s, other): 1 / 0"
    ),
}


def words(**variables):
    return list(Camera().photo(variables).lines())


@pytest.mark.parametrize("source", DESIGNS.values(), ids=DESIGNS)
def test_any_design_of_node(source):
    box, head = define(source, "Box"), None
    for held in cards("KD 7H AS"):
        head = box(held, head)
    assert words(first=head) == ["[first] ♠A → ♡7 → ♢K → None"]


def test_a_loop_and_a_node_that_was_cut_off():
    camera, head = Camera(), link("AS 7H KD")
    camera.photo({"head": head})
    head.next.next = head
    assert list(camera.photo({"head": head, "cursor": head.next}).lines()) == [
        "[head] ♠A → [cursor] ♡7 → back to ♠A (a loop)",
        "Cut off: ♢K → None",
    ]


def test_a_link_that_is_no_node():
    head = link("AS")
    head.next = cards("7H")[0]
    assert words(head=head) == ["[head] ♠A → ♡7 (not a node)"]


def test_a_huge_chain_is_cut_short():
    assert words(head=link(range(100_000)))[0].endswith("239 → and more")
