"""Parse JSON of any size with ijson, in linear time and in bounded memory."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import IO, Any

import ijson

# A string of up to this many bytes arrives whole. A longer one may have GAP in place of its middle.
LONGEST_STRING = 10_000_000
GAP = " [cut by cardkit] "
_ENDS_KEPT = 30_000
_BLOCK = 250_000
_MAX_DEPTH = 200
_VALUE_COST = 50  # About what Python needs to hold the smallest value, in bytes.
_NESTING = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}

Event = tuple[str, Any]


class Room:
    """How many more characters may be kept. It is `full` once something has not fitted."""

    def __init__(self, size: int) -> None:
        self.left = size

    @property
    def full(self) -> bool:
        """Whether more has been asked for than there was."""
        return self.left < 0

    def take(self, value: object = None) -> None:
        """Count one key or value."""
        self.left -= _VALUE_COST + (len(value) if isinstance(value, str) else 0)


class JsonStream:
    """A cursor on a JSON text. Its methods raise ValueError if that is not valid.

    `members` and `elements` stop at each value in turn, and the caller then reads or skips it.
    """

    _kind: str
    _value: Any

    def __init__(self, text: IO[str]) -> None:
        self._events = chain.from_iterable(_parse(text))
        self._advance()

    @property
    def at_object(self) -> bool:
        """Whether the next value is an object."""
        return self._kind == "start_map"

    @property
    def at_array(self) -> bool:
        """Whether the next value is an array."""
        return self._kind == "start_array"

    def members(self) -> Iterator[str]:
        """Yield each key of the object at the cursor."""
        self._advance()
        while self._kind != "end_map":
            key = self._value
            self._advance()
            yield key
        self._advance()

    def elements(self) -> Iterator[None]:
        """Stop at each element of the array at the cursor."""
        self._advance()
        while self._kind != "end_array":
            yield None
        self._advance()

    def read(self, room: Room, depth: int = 0) -> Any:
        """Return the value at the cursor, or its beginning if it fills the room."""
        if depth > _MAX_DEPTH:
            raise ValueError("nested too deeply")
        room.take(value := self._value)
        if self.at_object:
            members = {}
            for key in self.members():
                room.take(key)
                members[key] = self.read(room, depth + 1)
                if room.full:
                    self.skip_rest()
            return members
        if self.at_array:
            elements = []
            for _ in self.elements():
                elements.append(self.read(room, depth + 1))
                if room.full:
                    self.skip_rest()
            return elements
        self._advance()
        return value

    def skip(self) -> None:
        """Pass over the value at the cursor."""
        self.read(Room(0))

    def skip_rest(self) -> None:
        """Go to the end of the object or array that the cursor is in."""
        depth = _NESTING.get(self._kind, 0)
        if depth < 0:
            return
        for kind, _ in self._events:  # A flood spends all its time in this loop.
            if kind in _NESTING:
                depth += _NESTING[kind]
                if depth < 0:
                    self._kind, self._value = kind, None
                    return
                if depth > _MAX_DEPTH:
                    raise ValueError("nested too deeply")

    def _advance(self) -> None:
        self._kind, self._value = next(self._events, ("end", None))


def _parse(text: IO[str]) -> Iterator[list[Event]]:
    events = ijson.sendable_list()
    # Without use_float, an integer of thousands of digits breaks the C backend.
    parser = ijson.basic_parse_coro(events, use_float=True)
    try:
        for block in filter(None, _blocks(text)):
            parser.send(block)
            if not events and len(block) >= _BLOCK:
                raise ValueError("an endless number, or endless space")
            yield events
            events.clear()
        parser.close()
    except ijson.JSONError as error:
        raise ValueError("not JSON") from error
    finally:
        with suppress(ijson.JSONError):  # Or it would complain when it is collected.
            parser.close()
    yield events


def _blocks(text: IO[str]) -> Iterator[bytes]:
    """Yield the text in blocks that end outside strings, with any giant string shortened.

    ijson holds a string whole, several times over, and scans it afresh for each block it spans.
    """
    unfinished, gap = b"", GAP.encode()
    while more := text.read(max(_BLOCK, len(unfinished) // 2)).encode():
        block = unfinished + more
        # In this copy each backslash begins an escape, and each quote begins or ends a string.
        masked = block
        if b"\\" in block:  # This is many times as quick as a `replace` that finds nothing.
            masked = block.replace(b"\\\\", b"\\_").replace(b'\\"', b"\\_")
        start = masked.rindex(b'"') if masked.count(b'"') % 2 else len(block)
        yield block[:start]
        if len(block) - start > LONGEST_STRING:
            if (head := block.find(gap, start, start + 2 * _ENDS_KEPT)) < 0:
                head = _between_characters(masked, start + _ENDS_KEPT)
            tail = _between_characters(masked, len(block) - _ENDS_KEPT)
            unfinished = block[start:head] + gap + block[tail:]
        else:
            unfinished = block[start:]
    yield unfinished


def _between_characters(masked: bytes, near: int) -> int:
    """Return a place to cut that splits no escape, pair of surrogates or character of UTF-8."""
    at = masked.rfind(b"\\", near - 5, near + 1)
    if at >= 0:
        return at - 6 if b"\\udc" <= masked[at : at + 4].lower() <= b"\\udf" else at
    return next(at for at in range(near, near - 4, -1) if masked[at] & 0xC0 != 0x80)
