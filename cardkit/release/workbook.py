"""Make a workbook from its solution notebook."""

import copy

from nbformat import NotebookNode

from cardkit.catalogue.worked import BEGIN, END, is_solution_only
from cardkit.common.usage import UsageError

STUB = "pass  # Replace this line with your code."
_TEXT_STUB = "Replace this line with your answer."


def workbook_from(solution: NotebookNode, name: str) -> NotebookNode:
    """Return a copy with a stub for each answer, and without the solution-only cells."""
    workbook = copy.deepcopy(solution)
    workbook.cells = []
    for number, cell in enumerate(copy.deepcopy(solution.cells), start=1):
        if not is_solution_only(cell):
            stub = STUB if cell.cell_type == "code" else _TEXT_STUB
            cell.source = _with_stubs(cell.source, stub, f"{name}, cell {number}")
            workbook.cells.append(cell)
    return workbook


def _with_stubs(source: str, stub: str, place: str) -> str:
    lines, inside = [], False
    for line in source.split("\n"):
        marker = line.strip()
        if marker in (BEGIN, END):
            if inside == (marker == BEGIN):
                raise UsageError(f"{place}: `{marker}` is out of turn.")
            inside = marker == BEGIN
            if inside:
                lines.append(line.replace(BEGIN, stub).rstrip())
        elif marker.lstrip("# ").upper().split() in (BEGIN.split()[1:], END.split()[1:]):
            raise UsageError(f"{place}: write `{BEGIN}` or `{END}` exactly, not `{marker}`.")
        elif not inside:
            lines.append(line)
    if inside:
        raise UsageError(f"{place}: `{BEGIN}` has no `{END}`.")
    return "\n".join(lines)
