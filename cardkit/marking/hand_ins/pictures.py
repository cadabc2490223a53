"""Find the pictures that were pasted into a text cell: its attachments, and its data URIs."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from cardkit.common.notebooks import joined, source_of
from cardkit.marking.hand_ins.json_stream import GAP

# Base64 may be wrapped over lines, if a bracket or a quote shows where it ends.
_DATA_URI = re.compile(
    rf"""data:(?P<kind>image/[\w.+-]{{1,30}})(?:;[\w=-]{{1,30}}){{0,3}};base64,
    (?P<data>[\w+/=]*+{re.escape(GAP)}[\w+/=]*+|[\w+/=\r\n]*+(?=[)"'])|[\w+/=]*+)""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)


class Picture(NamedTuple):
    """`kind` is a media type, and `data` is base64. It is empty if the picture was too large."""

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
