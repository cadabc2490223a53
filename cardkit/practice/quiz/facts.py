"""What is known about a call, and how a value is written as a key."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cardkit.chains import Camera
from cardkit.chains.fields import as_card
from cardkit.practice.quiz.probes import Site
from cardkit.practice.quiz.situation import Situation, is_plain, written

_MAX_KEY = 40


class NodeKey(str):
    """The card that a node holds, as the answer to a question about that node."""


class Fact(NamedTuple):
    """Something that can be asked of any call. `name` is a variable's."""

    kind: str
    site: Site
    nth: int = 0
    name: str = ""


class Finding(NamedTuple):
    """How a fact came out, after how much work and how many givens, and at which moment."""

    key: str
    effort: float
    givens: int
    statement: Site
    visit: int


@dataclass(eq=False)
class Call:
    """One call from outside. `arguments` and `chance` let a method's call be made again."""

    source: Any
    situation: Situation
    number: int
    arguments: list[Any] | None
    chance: Any
    ran: list[Any]
    findings: dict[Fact, Finding] = field(default_factory=dict)
    givens: list[tuple[Site, str]] = field(default_factory=list)
    visits: Counter[Site] = field(default_factory=Counter)
    is_whole: bool = False
    is_recursive: bool = False
    has_caught: bool = False


def key_of(value: Any, camera: Camera) -> str:
    """Write a value that has just one way to be typed. A node stands for its card."""
    if not is_plain(value):
        if type(value) in (list, tuple, dict, set) or not camera.is_node(value):
            return ""
        photo = Camera().photo({"": value})
        held = photo.boxes[photo.pointers.get("") or 0].card
        return NodeKey(written(held)) if is_plain(held) and held is not None else ""
    key = written(value)
    is_odd = (
        "{" in key[1:] or type(value) is set or "\\" in repr(value) or "  " in key or "`" in key
    )
    is_long = len(key) > (7 if type(value) is float else _MAX_KEY)
    return "" if is_odd or is_long else written(as_card(value) or value)
