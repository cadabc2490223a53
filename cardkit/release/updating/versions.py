"""Describe a notebook by its cells' digests, and find the version from which a copy began.

A notebook is handed out with its version stamped into its metadata. The stamp is saved together
with the cells, so it stays true if an update is cut short or an old tab is saved over one.
"""

import hashlib
import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from cardkit.common.notebooks import source_of
from cardkit.common.usage import FROM_A_NEWER_KIT

FORMAT = 1
_STAMP = "cardkit"
# The versions that were released before notebooks had a stamp.
_UNSTAMPED = Path(__file__).with_name("unstamped.json")

Cell = dict[str, Any]
Notebook = dict[str, Any]


class UnusableError(ValueError):
    """A file cannot be merged. The message follows its name."""


class Mark(NamedTuple):
    """What stands for a cell. The `digest` begins with the first letter of the cell's type."""

    id: str
    digest: str


def parse(data: bytes | str) -> Notebook:
    """Return the notebook in a file, with whatever other editors have put into it."""
    try:
        notebook: Notebook = json.loads(data)
        if isinstance(notebook["cells"], list) and isinstance(notebook.get("metadata", {}), dict):
            marks_of(notebook)
            return notebook
    except (ValueError, TypeError, KeyError, AttributeError, IndexError, RecursionError):
        pass
    raise UnusableError("is damaged, or is not a notebook in UTF-8")


def serialized(notebook: Notebook) -> bytes:
    """Return the file, laid out as Jupyter does it. Half of an emoji becomes a JSON escape."""
    text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
    return text.encode("utf-8", "backslashreplace")


def digest(data: bytes) -> str:
    """Return what stands for these contents."""
    return hashlib.sha256(data).hexdigest()[:12]


def marks_of(notebook: Notebook) -> list[Mark]:
    """Outputs do not count, and nor does the white space that editors trim."""
    marks = []
    for cell in notebook["cells"]:
        lines = [line.rstrip() for line in source_of(cell).strip("\n").rstrip().split("\n")]
        pictures = (cell.get("attachments") or {}).values()
        lines += sorted("".join("".join(data).split()) for one in pictures for data in one.values())
        text = "\n".join(lines).encode("utf-8", "backslashreplace")
        id_ = "".join(str(cell.get("id") or "").split())
        marks.append(Mark(id_, cell["cell_type"][0] + digest(text)))
    return marks


def version_of(notebook: Notebook) -> str:
    """Return the marks as they are stored."""
    return " ".join(f"{mark.id}:{mark.digest}" for mark in marks_of(notebook))


def marks_in(version: str) -> list[Mark]:
    """Read them back."""
    return [Mark(*word.rpartition(":")[::2]) for word in version.split()]


def stamped(notebook: Notebook, stamp: dict[str, Any]) -> Notebook:
    """Return a notebook with this stamp in place of any other."""
    return notebook | {"metadata": notebook.get("metadata", {}) | {_STAMP: stamp}}


def new_stamp(notebook: Notebook, made: str) -> dict[str, Any]:
    """Return the stamp for a notebook of the release that was `made` at that time."""
    return {"format": FORMAT, "made": made, "version": version_of(notebook)}


def stamp_of(notebook: Notebook) -> dict[str, Any]:
    """Return the stamp, which is empty if there is none."""
    match stamp := notebook.get("metadata", {}).get(_STAMP):
        case {"format": int(format_)} if format_ > FORMAT:
            raise UnusableError(FROM_A_NEWER_KIT)
        case {"format": int(), "made": str(), "version": str()}:
            return dict(stamp)
    return {}


def likeliest(name: str, notebook: Notebook, given: Sequence[str]) -> str:
    """For a notebook with no stamp, return the earliest version that shares most cells with it."""
    present = {mark.digest for mark in marks_of(notebook)}
    return max(
        ["", *_unstamped().get(name, ()), *given],
        key=lambda version: len(present & {mark.digest for mark in marks_in(version)}),
    )


@cache
def _unstamped() -> dict[str, list[str]]:
    return dict(json.loads(_UNSTAMPED.read_bytes())["versions"])
