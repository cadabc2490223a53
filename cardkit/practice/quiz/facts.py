"""What is known about a call, and how a value is written as a key."""

import inspect
from collections import Counter
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NamedTuple

from cardkit.playing_cards import Card
from cardkit.practice.quiz.probes import Site
from cardkit.runner.chains import Camera, as_card
from cardkit.runner.values import describe, plain

_MAX_ITEMS, _MAX_CALL = 60, 90
_SIMPLE = (bool, int, float, str, type(None), Card)


@dataclass(frozen=True)
class Situation:
    """`closed` are the arguments that cannot be written out, such as a deck of the check's."""

    call: str
    notes: tuple[str, ...]
    has_nodes: bool
    closed: tuple[object, ...]

    @property
    def size(self) -> int:
        """How many characters there are to read."""
        return len(self.call) + sum(map(len, self.notes))


def is_plain(value: Any, depth: int = 3) -> bool:
    """Whether a value is small data that can be written out in full."""
    if type(value) in _SIMPLE or as_card(value):
        return not isinstance(value, str) or len(value) <= 4 * _MAX_ITEMS
    if not depth or type(value) not in (list, tuple, dict, set) or len(value) > _MAX_ITEMS:
        return False
    inside = [*value, *value.values()] if type(value) is dict else value
    return all(is_plain(one, depth - 1) for one in inside)


def written(value: Any) -> str:
    """Write a plain value. A card of the student's own class is written as the kit's is."""
    if type(value) in (list, tuple) and not all(type(one) in _SIMPLE for one in value):
        inside = ", ".join(map(written, value))
        return f"[{inside}]" if type(value) is list else f"({inside})"
    return describe(as_card(value) or plain(value, keep_tuples=True), 1000)


def situation_at(frame: FrameType, camera: Camera) -> Situation:
    """Describe the call that has just begun in a frame."""
    code = frame.f_code
    names, rest, keywords, variables = inspect.getargvalues(frame)
    given = {name: variables[name] for name in [*names, rest, keywords] if name}
    texts = {name: written(value) for name, value in given.items() if is_plain(value)}
    outside = {name: frame.f_globals[name] for name in code.co_names if name in frame.f_globals}
    notes = [f"`{name}` is `{written(one)}`." for name, one in outside.items() if is_plain(one)]
    photo = camera.photo({name: one for name, one in given.items() if name not in texts})
    if len(photo.pointers) == 1 and photo.boxes and len(lines := list(photo.lines())) == 1:
        name, chain = lines[0][1:].split("] ", 1)
        notes.append(f"`{name}` is the chain `{chain}`.")
    elif photo.pointers:
        notes += [f"`{line}`" for line in photo.lines() if not line.startswith("Cut off")]
        notes.append("A name in square brackets points at what follows it.")
    parts = {name: one for name, one in photo.values.items() if "." in name and is_plain(one)}
    notes += [f"`{name}` is `{written(one)}`." for name, one in parts.items()]
    described = {*texts, *(name.partition(".")[0] for name in (*photo.pointers, *parts))}
    is_method = "." in code.co_qualname.rpartition("<locals>.")[2] and bool(names)
    is_whole = len(parts) == sum("." in name for name in photo.values) and not photo.groups
    closed = [one for name, one in given.items() if name not in described or not is_whole]
    closed = [one for one in closed if not is_plain(one)]
    if len(", ".join(texts.values())) > _MAX_CALL or rest or keywords or code.co_kwonlyargcount:
        notes[:0] = [f"`{name}` is `{text}`." for name, text in texts.items()]
        texts = {}
    arguments = ", ".join(texts.get(name, name) for name in list(given)[is_method:])
    owner = f"{names[0]}." if is_method else ""
    call = f"{owner}{code.co_name}({arguments})"
    return Situation(call, tuple(notes), bool(photo.boxes), tuple(closed))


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
