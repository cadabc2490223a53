"""What a spreadsheet program may make of a cell that nobody has touched."""

import re
from collections import Counter

from cardkit.gradebook.tables import number_in

_MONTHS = "january february march april may june july august september october november december"
_SCIENTIFIC = re.compile(r"\d(?:[.,](\d+))?E[+-]\d{1,3}", re.IGNORECASE)
_NUMERIC = re.compile(r"\d{1,300}(\.\d+)?(e[+-]?\d{1,2})?", re.IGNORECASE)
_DIGITS_KEPT = 15


def same_cell(written: str, cell: str) -> bool:
    """Whether a cell still says what was written, perhaps with a decimal comma or as ???."""
    number = number_in(cell)
    same_number = number is not None and number == number_in(written)
    return same_number or cell in (written, through_windows(written))


def could_become(name: str, cell: str) -> bool:
    """Whether a name may have turned into this cell, as `jan12` turns into `12-Jan`."""
    if same_cell(name, cell) or name.upper() == cell in ("TRUE", "FALSE"):
        return True
    if not _NUMERIC.fullmatch(name):
        return _is_a_date_in(name, cell)
    if found := _SCIENTIFIC.fullmatch(cell):
        shown = float(cell.replace(",", "."))
        return float(f"{float(name):.{len(found[1] or '')}e}") == shown
    return name.isdigit() and cell == name[:_DIGITS_KEPT].ljust(len(name), "0")


def through_windows(text: str) -> str:
    """Return what Excel's plain CSV keeps of a text."""
    return text.encode("cp1252", "replace").decode("cp1252")


def _is_a_date_in(name: str, cell: str) -> bool:
    """A spreadsheet adds a third part only as it writes the year in full."""
    own, shown = _date_parts(name), _date_parts(cell)
    added = 1 if len(own) == 2 and re.search(r"\b\d{4}\b", cell) else 0
    return len(own) in (2, 3) and len(shown) <= len(own) + added and Counter(own) <= Counter(shown)


def _date_parts(text: str) -> list[int]:
    """Return the day, month and year, in any order, or nothing if a word is no month."""
    parts = []
    for word in re.findall(r"\d{1,4}|[^\W\d]+|_", text.lower()):
        months = [n for n, month in enumerate(_MONTHS.split(), 1) if month.startswith(word)]
        if not word.isdecimal() and (len(word) < 3 or not months):
            return []
        parts.append(int(word) % 100 if word.isdecimal() else months[0])
    return parts
