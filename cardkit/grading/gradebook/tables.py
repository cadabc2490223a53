"""CSV files that may have been through Excel, and that must be safe to open in it."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cardkit.files import replace
from cardkit.grading.text import decode
from cardkit.usage import UsageError

_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_FORMULA = re.compile(r"'*\s*[=+\-@].|[\t\r]", re.DOTALL)
_TITLE_ROWS = 10


@dataclass
class Table:
    """Every row is as long as the header. Empty rows are left out."""

    header: list[str]
    rows: list[list[str]]
    delimiter: str


def read_table(path: Path, is_header: Callable[[list[str], list[str]], bool], needs: str) -> Table:
    """The header is the first row for which `is_header(row, next row)` holds, by any delimiter."""
    if not path.is_file():
        raise UsageError(f"There is no file {path}.")
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{path.name} is an Excel workbook. Save it as CSV UTF-8.")
    text = decode(data)
    for delimiter in ",;\t|":
        try:
            reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
            rows = [row for row in reader if "".join(row).strip()]
        except csv.Error:
            continue
        for number, row in enumerate(rows[:_TITLE_ROWS]):
            header, below = [cell.strip() for cell in row], rows[number + 1 :]
            if len(header) > 1 and is_header(header, below[0] if below else []):
                return _pad_rows(path, header, below, delimiter)
    raise UsageError(f"{path.name} does not have {needs}.")


def _pad_rows(path: Path, header: list[str], rows: list[list[str]], delimiter: str) -> Table:
    width = max(n + 1 for row in (header, *rows) for n, cell in enumerate(row) if cell.strip())
    if width > len(header):
        first = next(row for row in rows if "".join(row[len(header) :]).strip())
        raise UsageError(
            f"In {path.name} the row of {first[0]!r} has more cells than the header. "
            "Is a comma outside its quotes?"
        )
    return Table(header[:width], [(row + [""] * width)[:width] for row in rows], delimiter)


def write_table(path: Path, rows: Iterable[Sequence[str]], delimiter: str = ",") -> None:
    """Write UTF-8 with the BOM that Excel needs. Text that looks like a formula stays text."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([as_text(cell) for cell in row] for row in rows)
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


def figure(number: float) -> str:
    """Format a mark with up to four decimals, and no trailing zeros."""
    return f"{number:z.4f}".rstrip("0").rstrip(".")
