"""The files of a source as they are handed out, and which edition they belong to."""

import ast
from dataclasses import dataclass
from pathlib import Path

from cardkit.catalogue.edition import VARIABLE, Edition
from cardkit.catalogue.own_exercises import OWN_FILE
from cardkit.common.usage import UsageError
from cardkit.release.updating import versions


def edition_in(folder: Path) -> Edition | None:
    """Read the edition from a folder's exercises, without running them."""
    try:
        text = (folder / OWN_FILE).read_text(encoding="utf-8", errors="replace")
        line = text.rpartition(f"{VARIABLE} = ")[2].partition("\n")[0]
        value = ast.literal_eval(line)
    except (FileNotFoundError, NotADirectoryError, SyntaxError, ValueError):
        return None
    try:
        return Edition.stored(value)
    except (TypeError, KeyError):
        return None
    except ValueError as error:
        raise UsageError(f"{folder / OWN_FILE} cannot be used: {error}") from None


@dataclass(frozen=True)
class Handout:
    """One file. A `notebook` is stamped, in `data` too."""

    data: bytes
    version: str
    notebook: versions.Notebook | None = None


def handout(path: Path, edition: Edition | None) -> Handout:
    """Return a file of a source as the student gets it."""
    data = path.read_bytes()
    if path.suffix != ".ipynb":
        return Handout(data, versions.digest(data))
    try:
        notebook = versions.parse(data)
    except versions.UnusableError as why:
        raise UsageError(f"The course's {path.name} {why}. Get the release again.") from None
    stamp = versions.new_stamp(notebook, edition.made if edition else "")
    notebook = versions.stamped(notebook, stamp)
    return Handout(versions.serialized(notebook), stamp["version"], notebook)
