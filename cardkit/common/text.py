"""Decode text however Windows or Excel saved it, sanitise names, and back up files."""

import io
import logging
import re
import sys
import unicodedata
from itertools import count
from pathlib import Path
from typing import IO

from cardkit.common.files import replace

# It warns of replaced characters for every empty file, although it has replaced none.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode(data: bytes, legacy: str = "windows-1252") -> str:
    """Decode by the byte-order mark, as UTF-8, or else as `legacy`, with plain line ends."""
    from bs4 import UnicodeDammit  # Slow to import, and most commands read no such file.

    # Latin-1 takes any bytes, so the library never goes on to a declared charset or a guess.
    text = UnicodeDammit(data, user_encodings=["utf-8", legacy, "latin-1"]).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decoding(file: IO[bytes], errors: str = "strict") -> IO[str]:
    """Decode a little at a time, by the byte-order mark or else as UTF-8."""
    from bs4.dammit import EncodingDetector

    rest, encoding = EncodingDetector.strip_byte_order_mark(start := file.read(4))
    file.seek(len(start) - len(rest))
    return io.TextIOWrapper(file, encoding or "utf-8", errors, newline="")


def one_line(text: str) -> str:
    """Return a name or a remark with its accents in one form, and no control characters."""
    text = text.encode("utf-8", "replace").decode("utf-8")
    return unicodedata.normalize("NFC", re.sub(r"[\x00-\x1f\x7f]+", " ", text)).strip()


def original_name(name: str) -> str:
    """Return a name without what a browser, Windows or macOS adds to that of a second copy."""
    return re.sub(r"(?<=.)( ?\(\d+\)|( -)? copy( \d+)?)+$", "", name, flags=re.IGNORECASE)


def file_stem(name: str) -> str:
    """Return as much of a name as every system allows in the name of a file."""
    spelling = sys.getfilesystemencoding()
    name = one_line(name).encode(spelling, "backslashreplace").decode(spelling)
    stem = re.sub(r'[<>:"/\\|?*#%]', "_", name).encode()[:120].decode(errors="ignore")
    stem = stem.strip(". ") or "_"
    reserved = re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", stem, re.IGNORECASE)
    return f"_{stem}" if reserved else stem


def keep_a_copy(path: Path, folder: Path) -> Path:
    """Copy a file that is about to be replaced into a folder, under a number of its own."""
    names = (folder / f"{path.stem}-{number}{path.suffix}" for number in count(1))
    replace(copy := next(name for name in names if not name.exists()), path.read_bytes())
    return copy
