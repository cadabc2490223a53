"""Write a file safely, and read those of an installed package."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

_COMPILED = (".pyc", ".so", ".pyd")


def replace(path: Path, contents: str | bytes) -> None:
    """Write the whole file in one move."""
    with _draft_of(path) as draft:
        draft.write_bytes(
            contents if isinstance(contents, bytes) else contents.encode("utf-8", "replace")
        )
        draft.replace(path)


def replace_unchanged(path: Path, contents: bytes, before: bytes | None) -> bool:
    """Do the same if the file still holds `before`, or for None is still absent. Say if it did.

    The contents are on the disk before the move, so a power cut leaves one version or the other.
    """

    def unchanged() -> bool:
        return not os.path.lexists(path) if before is None else path.read_bytes() == before

    if not unchanged():
        return False
    with _draft_of(path) as draft:
        with draft.open("wb") as file:
            file.write(contents)
            file.flush()
            os.fsync(file.fileno())
        if still := unchanged():
            draft.replace(path)
        return still


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.tmp")
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def package_files(package: str) -> Iterator[tuple[str, bytes]]:
    """Yield each file's name and contents, except compiled code and the kit's notebooks."""
    spec = find_spec(package)
    assert spec is not None and spec.origin is not None
    folder = Path(spec.origin).parent
    for path in sorted(folder.rglob("*")):
        inside = path.relative_to(folder.parent)
        if path.is_file() and path.suffix not in _COMPILED and "material" not in inside.parts:
            yield inside.as_posix(), path.read_bytes()


def requirements(without: Collection[str]) -> list[str]:
    """Return the libraries that the kit needs, except those with these names."""
    from importlib.metadata import requires  # It is slow to load.

    return [
        line
        for line in requires("cardkit") or ()
        if "extra" not in line and re.split(r"[^\w-]", line)[0] not in without
    ]
