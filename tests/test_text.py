"""Bytes become the right text, however a file or a name in a ZIP was saved."""

import codecs
import struct
import subprocess
import sys
import zipfile
import zlib

import pytest

from cardkit.common.text import decode
from cardkit.marking.hand_ins.contents import MAX_README, Readme, read_contents
from cardkit.marking.hand_ins.items import file_item, zip_items

WESTERN = "Name: Zoë Šimek\n“5 €” – done…\n"
ANY_SCRIPT = f"{WESTERN}♡ 李 🂡\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding", "text"),
    [
        (b"", "utf-8", ANY_SCRIPT),
        (codecs.BOM_UTF8, "utf-8", ANY_SCRIPT),
        (codecs.BOM_UTF16_LE, "utf-16-le", ANY_SCRIPT),
        (codecs.BOM_UTF16_BE, "utf-16-be", ANY_SCRIPT),
        (codecs.BOM_UTF32_LE, "utf-32-le", ANY_SCRIPT),
        (b"", "cp1252", WESTERN),
        (codecs.BOM_UTF8, "cp1252", WESTERN),
    ],
)
def test_text_is_read_as_it_was_written(mark, encoding, text, line_end):
    assert decode(mark + text.replace("\n", line_end).encode(encoding)) == text


@pytest.mark.parametrize("data", [b"", codecs.BOM_UTF8])
def test_an_empty_file_is_empty_text_and_logs_nothing(data, caplog):
    assert decode(data) == ""
    assert caplog.records == []


@pytest.mark.parametrize("undefined", b"\x81\x8d\x8f\x90\x9d")
def test_a_byte_that_windows_1252_lacks_costs_no_accent_and_starts_no_guess(undefined, monkeypatch):
    monkeypatch.setattr("bs4.dammit._chardet_dammit", lambda _: pytest.fail("It guessed."))
    assert decode(b"Zo\xeb M\xfcller " + bytes([undefined])) == f"Zoë Müller {chr(undefined)}"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    "declaration", ['<?xml version="1.0" encoding="koi8-r"?>', '<meta charset="shift_jis">']
)
def test_a_declared_charset_is_only_text(declaration, encoding):
    text = f"{declaration}\n{WESTERN}"
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_readme_that_is_cut_off_keeps_its_name(tmp_path, encoding):
    (path := tmp_path / "readme.txt").write_bytes((WESTERN + "x" * MAX_README).encode(encoding))
    assert Readme.parse(read_contents([file_item(path)]).readme).name == "Zoë Šimek"


def test_a_readme_that_is_cut_inside_a_character_keeps_its_username(tmp_path):
    text = "Username: zoe1\n".ljust(MAX_README - 1) + "ë"
    (path := tmp_path / "readme.txt").write_bytes(text.encode())
    assert Readme.parse(read_contents([file_item(path)]).readme).username == "zoe1"


def name_in_zip(folder, stored, extra=b""):
    """zipfile flags every name that is not ASCII, so the bytes go in afterwards."""
    path, entry = folder / "a.zip", zipfile.ZipInfo("#" * len(stored))
    entry.extra = extra
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(entry, "")
    path.write_bytes(path.read_bytes().replace(entry.filename.encode(), stored))
    return zip_items(file_item(path))[0].name


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Zoë 李.py", "utf-8"), ("Zoë Müller.py", "cp437"), ("plain.py", "ascii")],
)
def test_a_name_in_a_zip_that_does_not_give_its_encoding(tmp_path, name, encoding):
    assert name_in_zip(tmp_path, name.encode(encoding)) == name


def test_a_name_in_a_zip_that_is_flagged_as_utf_8(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        archive.writestr("Zoë 李.py", "")
    assert zip_items(file_item(path))[0].name == "Zoë 李.py"


def test_a_name_in_a_zips_unicode_field(tmp_path):
    field = struct.pack("<BL", 1, zlib.crc32(b"Li_1.py")) + "李_1.py".encode()
    name = name_in_zip(tmp_path, b"Li_1.py", struct.pack("<HH", 0x7075, len(field)) + field)
    assert name == ("李_1.py" if sys.version_info >= (3, 12) else "Li_1.py")


def test_the_library_waits_until_it_is_needed():
    code = "import sys, cardkit.cli; print('bs4' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"False"
