"""What a call starts with and what is known about it, written so that a student can follow it."""

import inspect
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NamedTuple

from cardkit.playing_cards import Card
from cardkit.practice.quiz.probes import Site
from cardkit.runner.chains import Camera, Photo, as_card
from cardkit.runner.values import describe, plain

_MAX_ITEMS, _MAX_CALL, _MAX_KEY = 60, 90, 40
_STRETCH = 6
_SIMPLE = (bool, int, float, str, type(None), Card)


@dataclass(frozen=True)
class Situation:
    """How a call begins, as the text of the call and notes on the values that it can see.

    `closed` are the arguments that cannot be written out, such as a deck of the check's.
    """

    call: str
    notes: tuple[str, ...]
    has_nodes: bool
    closed: tuple[object, ...]
    photo: Photo = field(compare=False)

    def notes_as_far_as(self, reached: Collection[int]) -> list[str]:
        """Return the notes, with only those stretches of a long chain that a call has reached."""
        needed, left_out = {*reached, *self.photo.pointers.values()}, set()
        for run in (run for run in self.photo.runs if len(run) > 2 * _STRETCH):
            for start in range(0, len(run), _STRETCH):
                # Whole stretches, and one beyond if it is near, so the end gives no answer away.
                if needed.isdisjoint(run[max(start - 2, 0) : start + _STRETCH]):
                    left_out.update(run[start : start + _STRETCH])
        whole, short = _chains_in_words(self.photo), _chains_in_words(self.photo, left_out)
        shortened = dict(zip(whole, short, strict=True))
        return [shortened.get(note, note) for note in self.notes]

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
    return all(is_plain(item, depth - 1) for item in inside)


def written(value: Any) -> str:
    """Write a plain value. A card of the student's own class is written as the kit's is."""
    if type(value) in (list, tuple) and not all(type(item) in _SIMPLE for item in value):
        inside = ", ".join(map(written, value))
        return f"[{inside}]" if type(value) is list else f"({inside})"
    return describe(as_card(value) or plain(value, keep_tuples=True), 1000)


def situation_at(frame: FrameType, camera: Camera) -> Situation:
    """Describe the call that has just begun in a frame."""
    code = frame.f_code
    names, rest, keywords, variables = inspect.getargvalues(frame)
    given = {name: variables[name] for name in [*names, rest, keywords] if name}
    texts = _plain_texts(given)
    objects = {name: value for name, value in given.items() if name not in texts}
    photo = camera.photo(objects)
    outside = {name: frame.f_globals[name] for name in code.co_names if name in frame.f_globals}
    attributes = {name: value for name, value in photo.values.items() if "." in name}
    notes = _statements(_plain_texts(outside)) + _chains_in_words(photo)
    notes += _statements(_plain_texts(attributes))
    if len(", ".join(texts.values())) > _MAX_CALL or rest or keywords or code.co_kwonlyargcount:
        notes, texts = _statements(texts) + notes, {}
    is_method = "." in code.co_qualname.rpartition("<locals>.")[2] and bool(names)
    call = _call_text(code.co_name, list(given), texts, is_method)
    return Situation(
        call, tuple(notes), bool(photo.boxes), _closed(objects, attributes, photo), photo
    )


def _plain_texts(variables: Mapping[str, Any]) -> dict[str, str]:
    return {name: written(value) for name, value in variables.items() if is_plain(value)}


def _statements(texts: Mapping[str, str]) -> list[str]:
    return [f"`{name}` is `{text}`." for name, text in texts.items()]


def _chains_in_words(photo: Photo, left_out: Collection[int] = ()) -> list[str]:
    if not photo.pointers:
        return []
    lines = list(photo.lines(left_out=left_out))
    if len(photo.pointers) == 1 and photo.boxes and len(lines) == 1:
        name, chain = lines[0][1:].split("] ", 1)
        return [f"`{name}` is the chain `{chain}`."]
    quoted = [f"`{line}`" for line in photo.lines(with_cut_off=False, left_out=left_out)]
    return [*quoted, "A name in square brackets points at what follows it."]


def _call_text(function: str, names: list[str], texts: Mapping[str, str], is_method: bool) -> str:
    """Write a call. An argument that has no text goes by its parameter's name."""
    if is_method:
        function, names = f"{names[0]}.{function}", names[1:]
    return f"{function}({', '.join(texts.get(name, name) for name in names)})"


def _closed(
    objects: Mapping[str, Any], attributes: Mapping[str, Any], photo: Photo
) -> tuple[object, ...]:
    """Return the objects that the notes do not describe. If any part is left out, that is all."""
    if photo.groups or not all(map(is_plain, attributes.values())):
        return tuple(objects.values())
    described = {name.partition(".")[0] for name in (*photo.pointers, *attributes)}
    return tuple(value for name, value in objects.items() if name not in described)


class NodeKey(str):
    """The card that a node holds, as the answer to a question about that node."""


class Fact(NamedTuple):
    """Something that can be asked of any call. `name` is a variable's."""

    kind: str
    site: Site
    nth: int = 0
    name: str = ""


class Given(NamedTuple):
    """A value from outside the student's code, in words. Those may also tell of `changes`."""

    site: Site
    words: str
    changes: bool


class Finding(NamedTuple):
    """How a fact came out, after how much work and how many givens, and at which moment.

    `nodes` are those that the call had reached by then.
    """

    key: str
    effort: float
    givens: int
    statement: Site
    visit: int
    nodes: frozenset[int]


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
    givens: list[Given] = field(default_factory=list)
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
