"""Gather an edition's notebooks, the instructor's before the kit's, and fit them to its plan."""

from nbformat import NotebookNode
from nbformat.v4 import upgrade

from cardkit.catalogue.courses import DEMOS_NOTEBOOK, MATERIAL, WELCOME_NOTEBOOK
from cardkit.catalogue.lesson import Lesson
from cardkit.common.usage import UsageError
from cardkit.release.build import read_notebook
from cardkit.release.editions.mentions import settle_links, unmet_needs
from cardkit.release.editions.passages import without_untrue_passages
from cardkit.release.editions.plan import Plan, is_the_kits
from cardkit.release.editions.signposts import add_signposts
from cardkit.release.workbook import workbook_from


def tailored(plan: Plan, week: int) -> tuple[dict[str, NotebookNode], list[str]]:
    """Return the notebooks up to a week, by name, and what bars a release, in any week."""
    notebooks, faults = dict[str, NotebookNode](), list[str]()
    for lesson in [None, *plan.lessons()]:
        is_due = lesson is None or lesson in plan.lessons(week)
        found = _notebooks_of(lesson, plan, is_due)
        if lesson is None or is_the_kits(lesson):
            for notebook in found.values():
                without_untrue_passages(notebook, plan)
        notebooks |= found if is_due else {}
        faults += unmet_needs(found, lesson, plan) if lesson else []
    add_signposts(notebooks, plan, week)
    faults += unmet_needs({WELCOME_NOTEBOOK: notebooks[WELCOME_NOTEBOOK]}, None, plan)
    broken = [
        f for name, one in notebooks.items() for f in settle_links(name, one, notebooks, plan)
    ]
    return notebooks, faults or broken


def tailored_demos(plan: Plan) -> NotebookNode:
    """Return the demos of the edition's lessons."""
    without_untrue_passages(demos := _read(plan, DEMOS_NOTEBOOK), plan)
    return demos


def _notebooks_of(lesson: Lesson | None, plan: Plan, is_due: bool) -> dict[str, NotebookNode]:
    """The workbook of a later week need not have been written yet."""
    name = lesson.notebook if lesson else WELCOME_NOTEBOOK
    found = {name: _read(plan, name)} if plan.file(name).is_file() else {}
    if lesson and lesson.names:
        if any(plan.file(one).is_file() for one in (lesson.solution, lesson.workbook)):
            found[lesson.workbook] = _workbook(lesson, plan)
        elif is_due:
            raise UsageError(
                f"Lesson {lesson.number} has no {lesson.solution}, from which its workbook is made."
            )
    return found


def _read(plan: Plan, name: str) -> NotebookNode:
    notebook = read_notebook(plan.file(name))
    if notebook.nbformat_minor < 5:  # Its cells get ids, and the same ones each time.
        for number, cell in enumerate((notebook := upgrade(notebook)).cells):
            cell.id = f"cell-{number}"
    for cell in notebook.cells:
        if cell.cell_type == "code" and cell.source.strip() == "progress()":
            _clear(cell)  # It lists the lessons.
    return notebook


def _workbook(lesson: Lesson, plan: Plan) -> NotebookNode:
    """Make it from the instructor's solution, unless it is the workbook that they have edited."""
    solution, workbook = plan.folder / lesson.solution, plan.folder / lesson.workbook
    if not solution.is_file():
        return _read(plan, lesson.workbook)
    made = workbook_from(_read(plan, lesson.solution), solution.name)
    if workbook.is_file() and _text(theirs := _read(plan, lesson.workbook)) != _text(made):
        stock = _text(read_notebook(MATERIAL / lesson.workbook)) if is_the_kits(lesson) else []
        if _text(made) == stock:
            return theirs
        if _text(theirs) != stock:
            raise UsageError(
                f"{lesson.workbook} differs from the workbook that {lesson.solution} makes. "
                "Make your changes in the solution. Then delete the workbook, or run "
                "`cardkit build`."
            )
    for cell in made.cells:
        if cell.cell_type == "code":
            _clear(cell)  # The outputs are those of the worked answers.
    return made


def _text(notebook: NotebookNode) -> list[str]:
    return [cell.source for cell in notebook.cells]


def _clear(cell: NotebookNode) -> None:
    cell.outputs, cell.execution_count = [], None
