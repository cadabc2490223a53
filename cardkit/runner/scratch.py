"""A folder of its own for one call, which holds given files and is deleted afterwards."""

import io
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cardkit.runner.experiments import open_variables
from cardkit.runner.permissions import always_writable
from cardkit.runner.shared_state import in_folder
from cardkit.runner.variables import all_holding, variables_of

Files = Mapping[str, str | bytes]
"""The contents of files, by their paths in a folder."""

_MAX_FILES, _MAX_BYTES = 200, 1_000_000


@contextmanager
def scratch_folder(files: Files, answer: object = None) -> Iterator[dict[str, str]]:
    """Run the block in a new folder with these files. What it yields is filled with those left.

    `open` takes UTF-8 for the usual encoding there, so that Windows gives the same results.
    """
    left: dict[str, str] = {}
    opener = _with_utf_8(io.open)  # noqa: UP020
    openers = [(variable, opener) for variable in open_variables(variables_of(answer))]
    with TemporaryDirectory(prefix="cardkit-", ignore_cleanup_errors=True) as top:
        for name, contents in files.items():
            (path := Path(top, name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(_as_bytes(contents))
        with in_folder(top), always_writable(top), all_holding(openers):
            yield left
        left |= _texts_in(top)


def as_text(contents: str | bytes) -> str:
    """Return a file's contents as they are compared and shown, with plain line ends."""
    return re.sub(r"\r+\n", "\n", _as_bytes(contents).decode("utf-8", "backslashreplace"))


def _as_bytes(contents: str | bytes) -> bytes:
    return contents.encode("utf-8") if isinstance(contents, str) else contents


def _texts_in(folder: str) -> Iterator[tuple[str, str]]:
    paths = (Path(place, name) for place, _, names in os.walk(folder) for name in names)
    for path in sorted(islice(filter(Path.is_file, paths), _MAX_FILES)):
        with path.open("rb") as file:
            yield path.relative_to(folder).as_posix(), as_text(file.read(_MAX_BYTES))


def _with_utf_8(real: Callable[..., Any]) -> Callable[..., Any]:
    def open(
        file: Any,
        mode: str = "r",
        buffering: int = -1,
        encoding: Any = None,
        *rest: Any,
        **more: Any,
    ) -> Any:
        is_unsaid = "b" not in str(mode) and encoding in (None, "locale")
        return real(file, mode, buffering, "utf-8" if is_unsaid else encoding, *rest, **more)

    return open
