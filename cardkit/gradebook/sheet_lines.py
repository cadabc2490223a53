"""Read a grades.csv that a person has saved, and find whose each line is."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cardkit.common.text import one_line
from cardkit.common.usage import UsageError
from cardkit.gradebook.rubric import (
    ANSWER,
    REMARKS,
    ROW_KEY,
    STUDENT,
    Rubric,
    column_key,
)
from cardkit.gradebook.sheet import Cells, Issue, number_columns
from cardkit.gradebook.spreadsheets import could_become
from cardkit.gradebook.tables import as_typed, read_table


@dataclass
class Line:
    """`issue` is the one that its row key names, which is another's if it was copied.

    `key` is its hand-in's, and stays empty for a row that has been added.
    """

    number: int
    name: str
    cells: Cells
    issue: Issue | None
    key: str = ""


def read_sheet(path: Path, rubric: Rubric, issues: Mapping[str, Issue]) -> tuple[list[Line], str]:
    """Return the lines, and the delimiter."""
    table = read_table(path, lambda row, _: STUDENT in map(str.lower, row), "a student column")
    ours = (STUDENT, *number_columns(rubric), REMARKS, ANSWER, ROW_KEY)
    known = {column_key(name): name for name in ours} | {name: name for name in ours}
    header = [
        known.get(name) or known.get(column_key(name)) or as_typed(name) or f"column {number}"
        for number, name in enumerate(table.header, start=1)
    ]
    if twice := [name for name, times in Counter(header).items() if times > 1]:
        raise UsageError(f"{path} has two columns called {twice[0]}. Rename one of them.")
    lines = []
    for number, row in zip(table.numbers, table.rows, strict=True):
        cells = {name: as_typed(cell).strip() for name, cell in zip(header, row, strict=True)}
        issue = issues.get(cells.pop(ROW_KEY, "").lower())
        lines.append(Line(number, one_line(cells.pop(STUDENT)), cells, issue))
    return lines, table.delimiter


def place(lines: Sequence[Line], labels: Mapping[str, str], path: Path) -> list[str]:
    """Give each line its hand-in's key, or refuse the sheet. Return what is worth a mention."""
    keys, notices = {label: key for key, label in labels.items()}, []
    copies = Counter(line.issue.key for line in lines if line.issue)
    for line in lines:
        if line.issue and could_become(labels[line.issue.key], line.name):
            line.key = line.issue.key
        elif line.name in keys:
            if line.issue and copies[line.issue.key] == 1:
                raise UsageError(
                    f"In {path}, row {line.number} has the name of {line.name} and the row key of "
                    f"{labels[line.issue.key]}. Were only some of the columns sorted? Put that "
                    "right, or empty the row key if the name is the true one."
                )
            line.key = keys[line.name]
    free = labels.keys() - {line.key for line in lines}
    for line in (line for line in lines if not line.key):
        if line.issue and line.issue.key in free and copies[line.issue.key] == 1:
            line.key = line.issue.key
            notices.append(
                f"Row {line.number}, {line.name!r}, is {labels[line.key]} by its row key, and has "
                f"that name again. To give the mark to someone else, name them under {ANSWER}."
            )
        elif len(near := [key for key in free if could_become(labels[key], line.name)]) > 1:
            meant = ", ".join(sorted(labels[key] for key in near))
            raise UsageError(
                f"{path} was saved in a way that turned several names into {line.name}. Type them "
                f"in again ({meant}), and save it as CSV UTF-8."
            )
        elif near:
            line.key = near[0]
    seen: dict[str, Line] = {}
    for line in lines:
        line.name = labels.get(line.key) or line.name or f"row {line.number}"
        if (first := seen.setdefault(line.name, line)) is not line:
            raise UsageError(
                f"{path} has two rows for {line.name}: {first.number} and {line.number}. "
                "Rename or remove one of them."
            )
    return notices
