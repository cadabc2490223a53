"""Find the notebook that `cardkit demo` is asked for, and tell which page it gets."""

import ast
from pathlib import Path

from nbformat import NotebookNode

from cardkit.catalogue.courses import DEMOS_NOTEBOOK, MATERIAL
from cardkit.common.usage import UsageError
from cardkit.release.projector.listings import statements


def find_lesson(name: Path | None, home: Path = MATERIAL) -> Path:
    """Return the file at this path, or else the course's notebook with this number or name."""
    if name is None:
        return home / DEMOS_NOTEBOOK
    if name.is_file():
        return name
    notebooks = sorted((home / "notebooks").glob("*.ipynb"))
    wanted = str(name).lower().removesuffix(".ipynb")
    for notebook in notebooks:
        if wanted == notebook.stem or wanted.zfill(2) == notebook.stem.partition("_")[0]:
            return notebook
    lessons = ", ".join(notebook.stem for notebook in notebooks if notebook.stem[0].isdigit())
    raise UsageError(
        f"There is no notebook {name}. The lessons are {lessons}. "
        "Give a lesson's number or a notebook's path, or name none to get the demos."
    )


def shows_a_projector(notebook: NotebookNode) -> bool:
    """Return whether a cell calls `Projector`, by that name or by one that it is imported as."""
    nodes = [
        node
        for cell in notebook.cells
        if cell.cell_type == "code"
        for statement in statements(cell.source)
        for node in ast.walk(statement)
    ]
    imports = [node for node in nodes if isinstance(node, ast.alias)]
    names = {"Projector", *(one.asname for one in imports if one.name == "Projector")}
    called = (ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call))
    return any(function.rpartition(".")[2] in names for function in called)
