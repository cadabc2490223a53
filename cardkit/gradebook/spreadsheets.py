"""Read and write CSV files that go through Excel, and recognise what Excel does to a cell."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cardkit.common.files import replace
from cardkit.common.text import decode
from cardkit.common.usage import UsageError

_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_FORMULA = re.compile(r"'*\s*[=+\-@].|[\t\r]", re.DOTALL)
_TITLE_ROWS = 10

_MONTHS = "january february march april may june july august september october november december"
_SCIENTIFIC = re.compile(r"\d(?:[.,](\d+))?E[+-]\d{1,3}", re.IGNORECASE)
_NUMERIC = re.compile(r"\d{1,300}(\.\d+)?(e[+-]?\d{1,2})?", re.IGNORECASE)
_DIGITS_KEPT = 15


@dataclass
class Table:
    """The cells of a CSV file.

    Every row is as long as the header. Empty rows are left out.

    `numbers` are the rows' numbers as a spreadsheet shows them.
    """

    header: list[str]
    rows: list[list[str]]
    delimiter: str
    numbers: list[int] = field(default_factory=list)


def read_text(path: Path) -> str:
    """Return the text of a file that should be a CSV."""
    if not path.is_file():
        raise UsageError(f"There is no file {path}.")
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{path.name} is an Excel workbook. Save it as CSV UTF-8.")
    return decode(data)


def read_table(
    path: Path,
    is_header: Callable[[list[str], list[list[str]]], bool],
    needs: str,
    exact: bool = False,
) -> Table:
    """Return what `find_table` finds, or refuse the file for lack of what it `needs`."""
    table = find_table(path, is_header, exact)
    if table is None:
        raise UsageError(f"{path.name} does not have {needs}.")
    return table


def find_table(
    path: Path, is_header: Callable[[list[str], list[list[str]]], bool], exact: bool = False
) -> Table | None:
    """Return the table under the first row for which `is_header(row, rows below)` holds.

    With `exact`, a cell keeps the spaces that it begins with, unless the headings have them too.
    """
    text = read_text(path)
    for delimiter in ",;\t|":
        rows = _rows(text, delimiter, skip_spaces=True)
        for number in list(rows)[:_TITLE_ROWS]:
            header = [cell.strip() for cell in rows[number]]
            if len(header) > 1 and is_header(header, [rows[n] for n in rows if n > number]):
                if exact and (raw := _rows(text, delimiter, False)).get(number) == rows[number]:
                    rows = raw
                return _pad_rows(path, header, {n: rows[n] for n in rows if n > number}, delimiter)
    return None


def _rows(text: str, delimiter: str, skip_spaces: bool) -> dict[int, list[str]]:
    # Excel obeys a first line such as "sep=;", and does not show it.
    first = 0 if re.match(r"sep=.\n", text) else 1
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=skip_spaces)
    limit = csv.field_size_limit(len(text) + 1)  # A worksheet holds each student's online text.
    try:
        return {n: row for n, row in enumerate(reader, first) if "".join(row).strip()}
    except csv.Error:
        return {}
    finally:
        csv.field_size_limit(limit)


def _pad_rows(path: Path, header: list[str], rows: dict[int, list[str]], delimiter: str) -> Table:
    everything = (header, *rows.values())
    width = max(n + 1 for row in everything for n, cell in enumerate(row) if cell.strip())
    if width > len(header):
        first = next(row for row in rows.values() if "".join(row[len(header) :]).strip())
        raise UsageError(
            f"In {path.name} the row of {first[0]!r} has more cells than the header. "
            "Is a comma outside its quotes?"
        )
    padded = [(row + [""] * width)[:width] for row in rows.values()]
    return Table(header[:width], padded, delimiter, list(rows))


def write_table(path: Path, rows: Iterable[Sequence[str]], delimiter: str = ",") -> None:
    """Write a table for a spreadsheet. Text that looks like a formula stays text."""
    write_exactly(path, ([as_text(cell) for cell in row] for row in rows), delimiter)


def write_exactly(
    path: Path, rows: Iterable[Sequence[str]], delimiter: str = ",", quote_all: bool = False
) -> None:
    """Write the cells as they are, in UTF-8 with the BOM that Excel needs."""
    text = io.StringIO()
    csv.writer(
        text, delimiter=delimiter, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    ).writerows(rows)
    try:
        replace(path, "\ufeff" + text.getvalue())
    except PermissionError:
        raise UsageError(f"{path} cannot be replaced. Close it in Excel, and try again.") from None


def as_text(cell: str) -> str:
    """Put an apostrophe before anything that a spreadsheet would take for a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and number_in(cell) is None else cell


def as_typed(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell


def number_in(cell: str) -> float | None:
    """Read a number with a decimal point or comma. "1,250" could be either, and is refused."""
    text = cell.strip().replace("\N{MINUS SIGN}", "-")
    if not _NUMBER.fullmatch(text) or _THOUSANDS.fullmatch(text):
        return None
    return float(text.replace(",", "."))


def only_number(cells: Iterable[str]) -> float | None:
    """Return the number that all of these cells have, if they have one."""
    numbers = set(map(number_in, cells))
    return numbers.pop() if len(numbers) == 1 else None


def figure(number: float) -> str:
    """Format a mark with up to four decimals, and no trailing zeros."""
    return f"{number:z.4f}".rstrip("0").rstrip(".")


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
    """Whether a cell may be a name that a spreadsheet has taken for a date.

    A spreadsheet adds a third part only as it writes the year in full.
    """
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
