"""Notice when a function on a linked list gathers its cards or its nodes in a Python collection."""

import dis
import inspect
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from cardkit.common.nodes import Node, link
from cardkit.runner.chains import fields, items
from cardkit.runner.source import is_students
from cardkit.runner.tracing import locals_of

_MAX_EVENTS = 400
_ENOUGH = 3
_COLLECTIONS = (list, tuple, deque, dict)
_COLLECTORS = {"list", "tuple", "sorted", "deque"}
_ENOUGH_IN_A_TUPLE = 4  # A helper may well return three cursors.


class GatheringWatch:
    """`found` says whether one collection has held several of these nodes, or of their cards."""

    def __init__(self, nodes: Iterable[Any]) -> None:
        self.found = False
        # They are kept, or something else could be given their ids.
        self._kept = [part for node in nodes for part in (node, *(fields(node) or {}).values())]
        self._ids = {id(part) for part in self._kept if part is not None}
        self._collected: list[Any] = []
        self._events = 0
        self._had_gathered: dict[str, bool] = {}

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
            if event == "return" and _yields_to_a_collector(frame) and not _is_printing(frame):
                self._collected.append(subject)
            if event == "return" and frame.f_code is link.__code__:  # It may have been given text.
                subject = list(_cards_from(subject))
            in_reach = [subject, self._collected, *locals_of(frame).values(), *self._filled(frame)]
            self.found = any(map(self._gathers, in_reach)) and not _is_printing(frame)
            if self.found or self._events > _MAX_EVENTS:
                sys.setprofile(None)

    def _filled(self, frame: FrameType) -> Iterator[Any]:
        """Yield the globals that a frame names, less any that had the cards already."""
        for name in frame.f_code.co_names:
            value = frame.f_globals.get(name)
            if name not in self._had_gathered:
                self._had_gathered[name] = self._gathers(value)
            if not self._had_gathered[name]:
                yield value

    def _gathers(self, value: Any) -> bool:
        """A set has no order, so it cannot do a chain's work. It may guard against a loop."""
        if issubclass(type(value), _COLLECTIONS):
            held = self._start_of(value)
            pairs = (self._start_of(item) for item in held if type(item) in _COLLECTIONS)
            enough = _ENOUGH_IN_A_TUPLE if type(value) is tuple else _ENOUGH
            # Each item counts once, also if it is a pair such as (index, card).
            in_pairs = {next((id(x) for x in pair if id(x) in self._ids), 0) for pair in pairs}
            return len(self._ids.intersection([*map(id, held), *in_pairs])) >= enough
        attributes = () if id(value) in self._ids else (fields(value) or {}).values()
        return any(self._gathers(held) for held in attributes if type(held) in _COLLECTIONS)

    def _start_of(self, collection: Any) -> list[Any]:
        return (items(collection) or [])[: 4 * len(self._ids)]


def _cards_from(head: Node | None) -> Iterator[Any]:
    while head is not None:
        yield head.card
        head = head.next


def _is_printing(frame: FrameType | None) -> bool:
    """Whether a frame works for a call of `print`, and so only shows a list."""
    while frame and is_students(frame.f_code.co_filename):
        if frame.f_lineno in _lines_that_print(frame.f_code):
            return True
        frame = frame.f_back
    return False


@lru_cache(maxsize=32)
def _lines_that_print(code: CodeType) -> set[int]:
    """A call starts where the name of its function does, and may go on for several lines."""
    steps = [(step.argval, step.positions) for step in dis.get_instructions(code)]
    starts = {(at.lineno, at.col_offset) for name, at in steps if at and name == "print"}
    calls = (at for _, at in steps if at and (at.lineno, at.col_offset) in starts)
    return {line for at in calls for line in range(at.lineno or 0, (at.end_lineno or 0) + 1)}


def _yields_to_a_collector(frame: FrameType) -> bool:
    """Whether this is a generator's frame, as in `list(walk(head))`, and no loop is reading it."""
    if not frame.f_code.co_flags & inspect.CO_GENERATOR or not (reader := frame.f_back):
        return False
    operation = dis.opname[reader.f_code.co_code[reader.f_lasti]]
    names = _COLLECTORS.intersection(reader.f_code.co_names)
    return operation == "LIST_EXTEND" or (bool(names) and "CALL" in operation)
