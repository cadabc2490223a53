"""Notice when a function on a linked list gathers its cards or its nodes in a Python collection."""

import dis
import inspect
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from cardkit.blackjack import link
from cardkit.chains.fields import fields, items
from cardkit.runner.source import is_students

_MAX_EVENTS = 400
_ENOUGH = 3
_COLLECTORS = {"list", "tuple", "sorted", "deque"}
_ENOUGH_IN_A_TUPLE = 4  # A helper may well return three cursors.


class GatheringWatch:
    """`found` says whether one collection has held several of these nodes, or of their cards."""

    def __init__(self, nodes: Iterable[Any]) -> None:
        self.found = False
        # They are kept, or something else could be given their ids.
        self._kept = [one for node in nodes for one in (node, *(fields(node) or {}).values())]
        self._ids = {id(one) for one in self._kept if one is not None}
        self._collected: list[Any] = []
        self._events = 0

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Look at each call and each return in the block, so that no collection needs a name."""
        previous = sys.getprofile()
        sys.setprofile(self._notice)
        try:
            yield
        finally:
            sys.setprofile(previous)

    def _notice(self, frame: FrameType, event: str, subject: Any) -> None:
        if is_students(frame.f_code.co_filename) or frame.f_code is link.__code__:
            self._events += 1
            subject = getattr(subject, "__self__", None) if event.startswith("c_") else subject
            if event == "return" and _yields_to_a_collector(frame):
                self._collected.append(subject)
            in_reach = [subject, self._collected, *frame.f_locals.values()]
            self.found = any(map(self._gathers, in_reach))
            if self.found or self._events > _MAX_EVENTS:
                sys.setprofile(None)

    def _gathers(self, value: Any) -> bool:
        """A set has no order, so it cannot do a chain's work. It may guard against a loop."""
        if not issubclass(type(value), list | tuple | deque | dict):
            return False
        held = (items(value) or [])[: 4 * len(self._ids)]
        enough = _ENOUGH_IN_A_TUPLE if type(value) is tuple else _ENOUGH
        return len(self._ids.intersection(map(id, held))) >= enough


def _yields_to_a_collector(frame: FrameType) -> bool:
    """Whether this is a generator's frame, as in `list(walk(head))`, and no loop is reading it."""
    if not frame.f_code.co_flags & inspect.CO_GENERATOR or not (reader := frame.f_back):
        return False
    operation = dis.opname[reader.f_code.co_code[reader.f_lasti]]
    names = _COLLECTORS.intersection(reader.f_code.co_names)
    return operation == "LIST_EXTEND" or (bool(names) and "CALL" in operation)
