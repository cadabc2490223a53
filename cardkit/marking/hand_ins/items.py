"""List and read the files in a folder or a ZIP. A ZIP is never unpacked."""

import io
import os
import shutil
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from cardkit.common.text import decode, one_line

MEGABYTE = 1_000_000
MAX_FILE = 50 * MEGABYTE
MAX_STREAMED = 500 * MEGABYTE  # A notebook, or a ZIP in a ZIP. Neither is held in memory.
MAX_ENTRIES = 100_000
MAX_FOLDERS_DEEP = 20
_IGNORED = {"__macosx", "__pycache__", "node_modules", "site-packages", "venv"}
_IGNORED |= {"thumbs.db", "desktop.ini"}
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # Flags of an entry in a ZIP.
_READ_ERRORS = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


class UnreadableError(Exception):
    """The message follows the file's name, as in "lab.zip is cut off"."""


@dataclass(frozen=True, slots=True)
class Item:
    """A file, at the path `parts` inside whatever holds it. With no `opener` it is a folder."""

    parts: tuple[str, ...]
    size: int = 0
    opener: Callable[[], IO[bytes]] | None = None
    path: Path | None = None

    @property
    def name(self) -> str:
        """The last part of the path."""
        return self.parts[-1]

    def inside(self) -> "Item":
        """The same item, as seen from inside its first folder."""
        return replace(self, parts=self.parts[1:])

    @contextmanager
    def open(self, limit: int | None) -> Iterator[IO[bytes]]:
        """Open the file, unless it has more bytes than the limit."""
        if limit and self.size > limit:
            raise UnreadableError(f"is larger than {limit // MEGABYTE} MB")
        try:
            with self.opener() if self.opener else io.BytesIO() as file:
                yield file
        except PermissionError:
            raise UnreadableError("may not be read") from None
        except _READ_ERRORS:
            raise UnreadableError("is damaged") from None

    def read(self, only: int | None = None) -> bytes:
        """Return all of the file, or only its first bytes."""
        with self.open(None if only else MAX_FILE) as file:
            return file.read(only or MAX_FILE)

    def is_zip(self) -> bool:
        """Whether it begins as a ZIP does. Office files do too, and are not meant."""
        if self.name.lower().endswith((".docx", ".xlsx", ".pptx", ".odt", ".pages", ".whl")):
            return False
        with suppress(UnreadableError):
            return self.read(only=4) in (b"PK\x03\x04", b"PK\x05\x06")
        return False


def _is_ignored(name: str) -> bool:
    return name.lower() in _IGNORED or name.startswith((".", "~$"))


def _raise_unreadable(why: str) -> IO[bytes]:
    raise UnreadableError(why)


def file_item(path: Path, parts: tuple[str, ...] = ()) -> Item:
    """Return the item for a file on disk."""
    parts = tuple(map(one_line, parts or (path.name,)))
    return Item(parts, path.stat().st_size, lambda: path.open("rb"), path)


def folder_items(folder: Path, skip: Path | None, above: tuple[str, ...] = ()) -> Iterator[Item]:
    """Yield what is in a folder and below it, except ignored names and `skip`."""
    for path in sorted(folder.iterdir()):
        parts = (*above, one_line(path.name))
        if _is_ignored(path.name) or (path.is_dir() and path.resolve() == skip):
            continue
        if path.is_symlink() and above:  # Unpacking a student's ZIP can make one to any file.
            yield Item(parts, 0, partial(_raise_unreadable, "is a link to somewhere else"))
        elif path.is_file():
            yield file_item(path, parts)
        elif path.is_dir() and len(parts) < MAX_FOLDERS_DEEP and os.access(path, os.R_OK):
            yield Item(parts)
            yield from folder_items(path, skip, parts)
        else:
            yield Item(parts, 0, partial(_raise_unreadable, "cannot be opened, or lies too deep"))


def zip_items(item: Item) -> list[Item]:
    """Return what is in a ZIP, except ignored names."""
    try:
        archive = zipfile.ZipFile(item.path) if item.path else _inner_zip(item)
    except _READ_ERRORS:
        raise UnreadableError("is cut off or damaged") from None
    if len(archive.infolist()) > MAX_ENTRIES:
        raise UnreadableError(f"holds more than {MAX_ENTRIES:,} files")
    items = []
    for info in archive.infolist():
        steps = _member_name(info).replace("\\", "/").split("/")
        parts = tuple(one_line(step) for step in steps if step.strip() not in ("", ".", ".."))
        if not parts or any(map(_is_ignored, parts)):
            continue
        opener: Callable[[], IO[bytes]] = partial(archive.open, info)
        if info.flag_bits & _ENCRYPTED:
            opener = partial(_raise_unreadable, "is locked with a password")
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python cannot unpack the other kinds a little at a time.
            opener = partial(_raise_unreadable, "is packed in an unusual way")
        items.append(Item(parts) if info.is_dir() else Item(parts, info.file_size, opener))
    return sorted(items, key=lambda item: item.parts)


def _inner_zip(item: Item) -> zipfile.ZipFile:
    """Copy a ZIP out of another, where each step backwards would unpack it from its start."""
    with item.open(MAX_STREAMED) as file, ExitStack() as cleanup:
        copy = cleanup.enter_context(tempfile.SpooledTemporaryFile(MAX_FILE))
        shutil.copyfileobj(file, copy)
        try:
            archive = zipfile.ZipFile(copy)
        except _READ_ERRORS:
            raise UnreadableError("is cut off or damaged") from None
        weakref.finalize(archive, cleanup.pop_all().close)
    return archive


def _member_name(info: zipfile.ZipInfo) -> str:
    """Decode a member's name. macOS writes UTF-8 without the flag, which zipfile reads as CP437."""
    if info.flag_bits & _UTF8_NAME or info.filename != info.orig_filename:
        return info.filename  # The ZIP has a flag or an extra field that gives it in Unicode.
    return decode(info.filename.encode("cp437"), legacy="cp437")
