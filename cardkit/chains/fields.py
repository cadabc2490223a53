"""Read an object's fields without running any of the student's code."""

from collections import deque
from enum import Enum
from types import MemberDescriptorType, SimpleNamespace
from typing import Any

from cardkit.playing_cards import RANK_SPELLINGS, SUIT_SPELLINGS, Card
from cardkit.runner.source import is_homemade

_RANKS = RANK_SPELLINGS | {"1": "A", "11": "J", "12": "Q", "13": "K", "14": "A"}
_MAX_NODE_KEYS = 3


def fields(thing: Any) -> dict[Any, Any] | None:
    """Return the fields of a home-made object, or of a small dictionary or a pair."""
    kind = type(thing)
    if kind is Card or thing is None or kind in (int, str) or isinstance(thing, type | Enum):
        return None
    if kind is dict:
        return thing if 0 < len(thing) <= _MAX_NODE_KEYS else None
    if kind in (list, tuple):
        return dict(enumerate(thing)) if len(thing) == 2 else None
    if kind is not SimpleNamespace and not is_homemade(kind):
        return None
    if isinstance(thing, tuple):
        return dict(zip(getattr(kind, "_fields", ()), thing, strict=False))
    found = dict(vars(thing)) if kind.__dictoffset__ else {}
    for base in kind.__mro__[:-1]:
        for name, slot in vars(base).items() if "__slots__" in vars(base) else ():
            if isinstance(slot, MemberDescriptorType) and hasattr(thing, name):
                found[name] = slot.__get__(thing)
    return found


def items(thing: Any) -> list[Any] | None:
    """Return what one of Python's own collections holds."""
    for kind in (list, tuple, deque, set, frozenset):
        if isinstance(thing, kind) and not hasattr(type(thing), "_fields"):
            return list(kind.__iter__(thing))  # type: ignore[arg-type]
    return [*dict.keys(thing), *dict.values(thing)] if isinstance(thing, dict) else None


def as_card(thing: Any) -> Card | None:
    """Return the card that a thing is: the kit's, or the student's own with a rank and a suit."""
    if type(thing) is Card:
        return thing
    found = {str(name).lstrip("_"): value for name, value in (fields(thing) or {}).items()}
    if isinstance(thing, dict) or not {"rank", "suit"} <= found.keys():
        return None
    rank, suit = _RANKS.get(_spelling(found["rank"])), SUIT_SPELLINGS.get(_spelling(found["suit"]))
    return Card(rank, suit) if rank and suit else None


def _spelling(value: object) -> str:
    if isinstance(value, Enum):
        return value.name.lower()
    return str(value).strip().lower() if type(value) in (str, int) else ""
