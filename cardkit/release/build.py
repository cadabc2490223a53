"""Regenerate the workbooks from their solutions, and every stored output."""

import copy
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from glob import escape
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from cardkit.catalogue.own_exercises import PLAN_FILE, course_in
from cardkit.catalogue.worked import BEGIN, END, is_solution_only
from cardkit.common.files import replace
from cardkit.common.notebooks import PIXELS, code_sources, is_code, outputs_of
from cardkit.common.usage import UsageError
from cardkit.release.jupyter import OwnKernelFirst
from cardkit.release.self_test import Verdicts, checking_cell, faults_in_notebook, faults_of
from cardkit.student import work_folder
from cardkit.views.progress import progress_bar

# Nothing here names the machine or the version of Python that made the build.
_METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
SECONDS_A_CELL = 120

WIDGET = "application/vnd.jupyter.widget-view+json"

STUB = "pass  # Replace this line with your code."
_A_QUESTION = re.compile(r"^(cardkit\.)?(predict|puzzle)\(", re.MULTILINE)
_TEXT_STUB = "Replace this line with your answer."


def build(root: Path, check: bool = False, lesson: str = "") -> list[str]:
    """Rebuild the course in `root`, and return a line for each notebook that was out of date.

    With `check`, nothing is written. Nothing is written either if a notebook or an exercise
    is at fault. With `lesson`, which is a number, only that lesson's notebooks are built.
    """
    if (root / work_folder.FILE_NAME).exists():
        raise UsageError(f"{root} is a student's work folder. A build would replace the workbooks.")
    if not (any((root / "solutions").glob("*.ipynb")) or _is_an_edition(root)):
        raise UsageError(f"{root} has no notebooks in solutions/. Run this in the course's folder.")
    number = re.sub(r"^[Pp](?=\d$)", "[Pp]", escape(lesson.zfill(2)))
    pattern = f"{number}_*.ipynb" if lesson else "*.ipynb"
    if not (built := _run_all(root, pattern)) and lesson:
        raise UsageError(f"No notebook here is of lesson {lesson}. Give a number, such as 02.")
    if strays := sorted(set((root / "exercises").glob(pattern)) - built.keys()):
        names = ", ".join(path.name for path in strays)
        raise UsageError(f"exercises/ has {names}, which no solution generates. Move or delete it.")
    if not check and _is_an_edition(root) and _remove_stale_workbooks(built):
        built = _run_all(root, pattern)
    return _store(built, root, check)


def _store(built: dict[Path, NotebookNode], root: Path, check: bool) -> list[str]:
    drift = []
    for path, notebook in built.items():
        text = nbformat.writes(notebook) + "\n"
        stored = path.read_bytes() if path.exists() else b""
        if check and (difference := _difference(stored, text)):
            drift.append(f"{path.relative_to(root).as_posix()}: {difference}")
        elif not check and stored != text.encode("utf-8"):
            replace(path, text.encode("utf-8"))
            drift.append(f"{path.relative_to(root).as_posix()}: rebuilt")
    return drift


def _remove_stale_workbooks(built: dict[Path, NotebookNode]) -> bool:
    """Return whether any had other code. `progress` has read that, so its outputs are stale too."""
    stale = [
        path
        for path, notebook in built.items()
        if path.parent.name == "exercises" and path.is_file()
        if _stored_code(path) != code_sources(notebook.cells)
    ]
    for path in stale:
        path.unlink()
    return bool(stale)


def _stored_code(path: Path) -> list[str] | None:
    with suppress(UsageError):
        return code_sources(read_notebook(path).cells)
    return None


def _run_all(root: Path, pattern: str) -> dict[Path, NotebookNode]:
    """Test the exercises, and then run every notebook. Refuse if any of them is at fault."""
    course = course_in(root)
    faults = [fault for name in course.declared for fault in faults_of(name, course)]
    exercises_in = {
        root / name: lesson.names
        for lesson in course.lessons
        for name in (lesson.solution, lesson.workbook)
    }
    built = {}
    sources = [] if faults else list(_sources(root, pattern))
    with progress_bar(len(sources), "notebooks") as reached:
        for path, notebook in sources:
            built[path], verdicts = run_notebook(notebook, path, root, exercises_in.get(path, []))
            is_worked = path.parent.name == "solutions"
            faults += faults_in_notebook(path.name, verdicts, worked=is_worked)
            reached(len(built))
    if faults:
        raise UsageError("\n\n".join(["Nothing was built.", *faults]))
    return built


def _sources(root: Path, pattern: str) -> Iterator[tuple[Path, NotebookNode]]:
    for path in sorted((root / "notebooks").glob(pattern)):
        yield path, read_notebook(path)
    made = set()
    for path in sorted((root / "solutions").glob(pattern)):
        workbook = workbook_of(path)
        yield path, (solution := read_notebook(path))
        yield workbook, workbook_from(solution, path.name)
        made.add(workbook)
    if _is_an_edition(root):  # A release takes an instructor's workbook that has no solution.
        for path in sorted(set((root / "exercises").glob(pattern)) - made):
            yield path, read_notebook(path)


def _is_an_edition(root: Path) -> bool:
    return (root / PLAN_FILE).is_file()


def workbook_of(solution: Path) -> Path:
    """Return the place of the workbook that a solution notebook makes."""
    if not solution.stem.endswith("_solution"):
        raise UsageError(f"The name of solutions/{solution.name} must end in _solution.ipynb.")
    name = solution.stem.removesuffix("_solution") + "_workbook.ipynb"
    return solution.parents[1] / "exercises" / name


def read_notebook(path: Path) -> NotebookNode:
    """Return a notebook, or say why the file is none."""
    try:
        notebook: NotebookNode = nbformat.reads(json.dumps(json.loads(path.read_bytes())), 4)
        nbformat.validate(notebook)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        reason = str(error).partition("\n")[0]
        raise UsageError(f"{path.name} is not a readable notebook: {reason}") from None
    return notebook


def run_notebook(
    notebook: NotebookNode, path: Path, root: Path, names: list[str]
) -> tuple[NotebookNode, Verdicts]:
    """Execute a copy, and keep only what is the same from one run to the next.

    A further cell, which is not kept, checks these exercises as the notebook has left them.
    """
    notebook = copy.deepcopy(notebook)
    if names:
        notebook.cells.append(nbformat.v4.new_code_cell(checking_cell(names)))
    manager = AsyncKernelManager(kernel_spec_manager=OwnKernelFirst())
    client = NotebookClient(notebook, manager, timeout=SECONDS_A_CELL, coalesce_streams=True)
    folder = path.parent if path.parent.is_dir() else root
    try:
        client.execute(cwd=str(folder), cleanup_kc=True)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise UsageError(f"{path.name} does not run to its end.\n{error}") from None
    verdicts = json.loads(notebook.cells.pop().outputs[-1].text) if names else {}
    keep_stills(notebook)
    notebook.metadata = nbformat.from_dict(_METADATA)
    for cell in notebook.cells:
        for passing in ("execution", "collapsed", "scrolled", "trusted"):
            cell.metadata.pop(passing, None)
        for output in outputs_of(cell):
            output.get("metadata", {}).pop("cardkit", None)  # It can vary with Python's version.
            if output["output_type"] == "error":
                output["traceback"] = [f"{output['ename']}: {output['evalue']}"]
    fold_giveaways(notebook.cells)
    return notebook, verdicts


def fold_giveaways(cells: list[NotebookNode]) -> None:
    """Fold away the stored outputs from a prediction or a puzzle to the next main heading.

    Jupyter unfolds an output as its cell is run. A question that has only words is left open.
    """
    is_after_a_question = False
    for cell in cells:
        if not is_code(cell):
            is_after_a_question &= not re.search(r"(?m)^##? ", cell.source)
            continue
        asks = bool(_A_QUESTION.search(cell.source))
        is_only_words = asks and len(cell.outputs) == 1 and "<img" not in _unfolded(cell.outputs[0])
        if is_after_a_question and cell.outputs and not is_only_words:
            cell.metadata.collapsed = True
            cell.metadata.setdefault("jupyter", {})["outputs_hidden"] = True
        is_after_a_question |= asks


def _unfolded(output: NotebookNode) -> str:
    return str(output.get("data", {}).get("text/html", "")).partition("<details")[0]


def _difference(stored: bytes, built: str) -> str:
    """Say where a stored notebook differs. A chart's pixels vary with fonts; its text does not."""
    try:
        old = json.loads(stored, object_hook=_without_pixels)
    except ValueError:
        return "is missing or unreadable"
    new = json.loads(built, object_hook=_without_pixels)
    if old == new:
        return ""
    cells = old.get("cells", []) if isinstance(old, dict) else []
    for number, (before, after) in enumerate(zip(cells, new["cells"], strict=False), start=1):
        if before != after:
            return f"cell {number} is out of date"
    return "its cells or its metadata are out of date"


def _without_pixels(node: dict[str, object]) -> dict[str, object]:
    if isinstance(node.get("image/png"), str):
        node["image/png"] = ""
    if isinstance(html := node.get("text/html"), list):
        node["text/html"] = [re.sub(PIXELS, "", str(line)) for line in html]
    return node


def keep_stills(notebook: dict[str, Any]) -> None:
    """Drop each widget that has a still picture. A stored one is an error without its kernel."""
    for cell in notebook.get("cells", ()):
        for output in outputs_of(cell):
            if {"text/html", "image/png"} & output.get("data", {}).keys():
                output["data"].pop(WIDGET, None)


# ------------------------------------------------------------ a workbook from its solution


def workbook_from(solution: NotebookNode, name: str) -> NotebookNode:
    """Return a copy with a stub for each answer, and without the solution-only cells."""
    workbook = copy.deepcopy(solution)
    workbook.cells = []
    for number, cell in enumerate(copy.deepcopy(solution.cells), start=1):
        if not is_solution_only(cell):
            stub = STUB if is_code(cell) else _TEXT_STUB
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
