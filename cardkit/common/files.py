"""Write a file or a ZIP safely, and read those of an installed package."""

import io
import os
import re
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import IO

_COMPILED = (".pyc", ".so", ".pyd")


def replace(path: Path, contents: str | bytes) -> None:
    """Write the whole file in one move."""
    with _draft_of(path) as draft:
        draft.write_bytes(
            contents if isinstance(contents, bytes) else contents.encode("utf-8", "replace")
        )
        draft.replace(path)


def replace_unchanged(path: Path, contents: bytes, before: bytes | None) -> bool:
    """Write a file only if it still holds `before`, or for None is absent. Say if it was written.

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


def zipped(
    members: Mapping[str, str | bytes], *, dated: bool = True, scripts: Collection[str] = ()
) -> bytes:
    """Return a ZIP of these files. Those named in `scripts` are executable.

    Unless it is `dated`, the same files always give the same bytes.
    """
    packed = io.BytesIO()
    _pack(packed, members.items(), dated, scripts)
    return packed.getvalue()


def write_zip(path: Path, members: Iterable[tuple[str, str | bytes]]) -> None:
    """Write a ZIP in one move, with only one of its files in memory at a time."""
    with _draft_of(path) as draft:
        with draft.open("wb") as file:
            _pack(file, members, dated=True, scripts=())
        draft.replace(path)


def _pack(
    file: IO[bytes],
    members: Iterable[tuple[str, str | bytes]],
    dated: bool,
    scripts: Collection[str],
) -> None:
    from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo  # Most notebooks never need it.

    with ZipFile(file, "w") as archive:
        for name, contents in members:
            entry = ZipInfo(name, time.localtime()[:6]) if dated else ZipInfo(name)
            entry.create_system = 3  # Unix, or an archive from Windows would lose its modes.
            entry.external_attr = (0o100755 if name in scripts else 0o100644) << 16
            archive.writestr(entry, contents, ZIP_DEFLATED)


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
