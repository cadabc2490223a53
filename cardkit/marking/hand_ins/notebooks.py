"""Read a notebook of any size: its cells, what its outputs say, and its pasted pictures."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, NamedTuple
from urllib.parse import unquote

from cardkit.common.notebooks import joined, outputs_of, source_of
from cardkit.common.text import decode, decoding
from cardkit.marking.hand_ins.items import MAX_FILE, MAX_STREAMED, MEGABYTE, Item, UnreadableError
from cardkit.marking.hand_ins.json_stream import GAP, JsonStream, Room

CUT_NOTE = "[The rest of this output was cut, because it was too long.]"
_MAX_TEXT = 20_000  # In one output.
_MAX_OUTPUTS = 100  # In one cell.
_CELL_OUTPUTS, _ALL_OUTPUTS = 2 * MEGABYTE, 20 * MEGABYTE
_ALL_ATTACHMENTS = 30 * MEGABYTE
_ALL_METADATA = 2 * MEGABYTE

_PASSED = "✓ Passed."
_MAX_DIALOGUE = 5_000

# Base64 may be wrapped over lines, if a bracket or a quote shows where it ends.
_DATA_URI = re.compile(
    rf"""data:(?P<kind>image/[\w.+-]{{1,30}})(?:;[\w=-]{{1,30}}){{0,3}};base64,
    (?P<data>[\w+/=]*+{re.escape(GAP)}[\w+/=]*+|[\w+/=\r\n]*+(?=[)"'])|[\w+/=]*+)""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)


class Notebook:
    """A notebook as it is stored, but for what was cut. It need not be valid in other ways."""

    def __init__(self, text: IO[str]) -> None:
        self.cells: list[dict[str, Any]] = []
        self.outputs_cut = self.pictures_cut = False
        self._others: dict[str, Any] = {}
        self._json = JsonStream(text)
        self._room, self._output_room = Room(MAX_FILE), Room(_ALL_OUTPUTS)
        self._attachment_room, self._metadata_room = Room(_ALL_ATTACHMENTS), Room(_ALL_METADATA)
        self._read()
        del self._json

    def to_json(self) -> str:
        """Return the text of a file that holds it."""
        return json.dumps({"cells": self.cells} | self._others, indent=1)

    def _read(self) -> None:
        has_cells = False
        for key in self._json.members() if self._json.at_object else ():
            if key == "cells" and self._json.at_array:
                has_cells = True
                self.cells = [self._cell() for _ in self._json.elements() if self._is_object()]
            elif key == "metadata" and self._json.at_object:
                self._others[key] = self._what_fits(self._metadata_room)[0]
            elif key in ("nbformat", "nbformat_minor"):
                self._others[key] = self._whole()
            else:
                self._json.skip()
        if not has_cells:
            raise UnreadableError("is not a notebook")

    def _cell(self) -> dict[str, Any]:
        cell: dict[str, Any] = {}
        self._room.take()
        self._require_room()
        for key in self._json.members():
            self._room.take(key)
            if key == "outputs":
                cell[key] = self._outputs()
            elif key == "attachments" and self._json.at_object:
                kept, cut = self._what_fits(self._attachment_room)
                cell[key] = kept | {name: {"image/png": ""} for name in cut}
                self.pictures_cut |= bool(cut)
            else:
                cell[key] = self._whole()
            self._require_room()
        self.pictures_cut |= GAP in source_of(cell)
        return cell

    def _outputs(self) -> list[dict[str, Any]]:
        if not self._json.at_array:
            self._json.skip()
            return []
        outputs: list[dict[str, Any]] = []
        allowed = left = min(_CELL_OUTPUTS, self._output_room.left)
        for _ in self._json.elements():
            if not self._is_object():
                continue
            output = self._json.read(room := Room(_CELL_OUTPUTS))
            if isinstance(output.get("data"), dict):
                self._shorten(output["data"], "text/plain")
            if self._shorten(output, "text"):  # What follows it may have been passed over.
                name = "stderr" if output.get("name") == "stderr" else "stdout"
                output = _stream(output["text"], name)
            elif room.full:
                output = _stream(CUT_NOTE)
                self.outputs_cut = True
            size = len(json.dumps(output))
            if size > left or len(outputs) == _MAX_OUTPUTS:
                outputs.append(_stream(CUT_NOTE))
                self.outputs_cut = True
                self._json.skip_rest()
            else:
                outputs.append(output)
                left -= size
        self._output_room.left -= allowed - left
        return outputs

    def _shorten(self, holder: dict[str, Any], key: str) -> bool:
        text = joined(holder.get(key))
        if len(text) <= _MAX_TEXT:
            return False
        holder[key] = f"{text[: _MAX_TEXT - len(CUT_NOTE) - 2]}\n{CUT_NOTE}\n"
        self.outputs_cut = True
        return True

    def _what_fits(self, room: Room) -> tuple[dict[str, Any], list[str]]:
        """Return the members of an object that fit whole, and the keys of the others."""
        kept, cut = {}, []
        for key in self._json.members():
            self._room.take(key)
            self._require_room()
            value = self._json.read(trial := Room(room.left))
            if trial.full or GAP in json.dumps(value):
                cut.append(key)
            else:
                kept[key], room.left = value, trial.left
        return kept, cut

    def _whole(self) -> Any:
        value = self._json.read(self._room)
        self._require_room()
        return value

    def _is_object(self) -> bool:
        """Whether the next value is an object. If it is not, it is passed over."""
        if self._json.at_object:
            return True
        self._whole()
        return False

    def _require_room(self) -> None:
        if self._room.full:
            raise UnreadableError(f"has more than {MAX_FILE // MEGABYTE} MB besides its outputs")


def read_notebook(item: Item) -> Notebook:
    """Stream the file. One that is not strict JSON in Unicode is mended first, if it is small."""
    small = item.size <= MAX_FILE
    with item.open(MAX_STREAMED) as file, suppress(ValueError):
        return Notebook(decoding(file, errors="strict" if small else "replace"))
    if small:
        with suppress(ValueError, RecursionError):
            text = decode(item.read())
            stored = json.loads(
                text, strict=False, parse_constant=_number, parse_float=_number, parse_int=_number
            )
            mended = json.dumps(stored, ensure_ascii=False).encode("utf-8", "replace")
            return Notebook(decoding(io.BytesIO(mended)))
    raise UnreadableError("is cut off or damaged")


def _number(text: str) -> Any:
    """Return None for NaN, and for whatever else may be too large for ijson."""
    return json.loads(text) if abs(float(text)) < 2**63 else None


def _stream(text: str, name: str = "stdout") -> dict[str, Any]:
    return {"output_type": "stream", "name": name, "text": text}


class SavedOutput(NamedTuple):
    """What a code cell did when it was last run.

    `error` names the exception that ended it. `printed` is its text, in which most front ends also
    keep the replies to input(). JupyterLab keeps those apart, in `typed`. `passes` has an entry for
    each verdict that passed: the fingerprint of the code, or "" if the verdict does not give it.
    """

    cell: int
    error: str
    printed: str
    typed: str
    passes: list[str]


def saved_output(number: int, cell: dict[str, Any]) -> SavedOutput | None:
    """Return None for a cell that was not run."""
    outputs = outputs_of(cell)
    if not outputs and cell.get("execution_count") is None:
        return None
    errors = (
        str(output.get("ename")) for output in outputs if output.get("output_type") == "error"
    )
    printed, typed = _stream_text(outputs, "stdout"), _stream_text(outputs, "stdin")
    passes = [_fingerprint(output) for output in outputs if _is_a_pass(output)]
    return SavedOutput(number, next(errors, ""), printed, typed, passes)


def _stream_text(outputs: list[dict[str, Any]], name: str) -> str:
    texts = (joined(output.get("text")) for output in outputs if output.get("name") == name)
    return "".join(texts)[:_MAX_DIALOGUE]


def _is_a_pass(output: dict[str, Any]) -> bool:
    match output:
        case {"data": {"text/plain": text}} | {"text": text}:
            return joined(text).startswith(_PASSED)
    return False


def _fingerprint(output: dict[str, Any]) -> str:
    match output:
        case {"metadata": {"cardkit": {"code": str(fingerprint)}}}:
            return fingerprint
    return ""


class Picture(NamedTuple):
    """A picture that was pasted into a text cell.

    `kind` is a media type, and `data` is base64. It is empty if the picture was too large.
    """

    cell: int
    kind: str
    data: str


def pictures_in(number: int, cell: dict[str, Any]) -> Iterator[Picture]:
    """Yield what the cell shows. An attachment stays stored after its link has been deleted."""
    source, attachments = source_of(cell), cell.get("attachments")
    text = without_pictures(source)
    links = f"{text}\n{unquote(text)}"
    for name, forms in attachments.items() if isinstance(attachments, dict) else ():
        if f"attachment:{name}" in links and isinstance(forms, dict) and forms:
            kind = min(forms, key=lambda kind: "svg" in kind)
            yield Picture(number, kind.lower(), joined(forms[kind]))
    for found in _DATA_URI.finditer(source):
        yield Picture(number, found["kind"].lower(), "" if GAP in found[0] else found["data"])


def without_pictures(source: str) -> str:
    """Return a cell's text, with a word in place of each data URI."""
    return _DATA_URI.sub("picture", source)
