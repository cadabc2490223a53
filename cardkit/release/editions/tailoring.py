"""Gather an edition's notebooks, the instructor's before the kit's, and fit them to its plan."""

import html
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode, v4
from nbformat.v4 import upgrade

from cardkit.catalogue.courses import (
    DEMOS_NOTEBOOK,
    MATERIAL,
    PROJECTS,
    WELCOME_NOTEBOOK,
    program_files,
)
from cardkit.catalogue.lesson import Lesson
from cardkit.catalogue.own_exercises import OWN_FILE
from cardkit.common.notebooks import is_code
from cardkit.common.usage import UsageError
from cardkit.common.wording import listed
from cardkit.release.build import read_notebook, workbook_from
from cardkit.release.editions.passages import without_untrue_passages
from cardkit.release.editions.plan import Plan, choices, is_the_kits

_CONTENTS = re.compile(r"^\| Lesson \| Workbook \|.*(\n\|.*)*", re.MULTILINE)

_LINK = re.compile(r"\[([^\]\n]*)\]\((?!\w+:)([^)#\n]+\.ipynb)(?:#[^)\n]*)?\)")
_NUMBERS = re.compile(r"\b(?:lesson|workbook)s? (\d\d\b(?:(?:,| and| or| to) \d\d\b)*)", re.I)
_NEVER_GIVEN = (".ipynb", ".toml", "pytest.ini")
_FILE = re.compile(r"""["'(]([^"'()\n]+\.\w{1,8})["') ]|^\s*(?:from|import) (\w+)""", re.MULTILINE)


def tailored(plan: Plan, week: int) -> tuple[dict[str, NotebookNode], list[str]]:
    """Return the notebooks up to a week, by name, and what bars a release, in any week."""
    notebooks, faults = dict[str, NotebookNode](), list[str]()
    for lesson in [None, *plan.lessons()]:
        is_due = lesson is None or lesson in plan.lessons(week)
        pages = _notebooks_of(lesson, plan, is_due)
        if lesson is None or is_the_kits(lesson):
            for notebook in pages.values():
                without_untrue_passages(notebook, plan)
        notebooks |= pages if is_due else {}
        faults += unmet_needs(pages, lesson, plan) if lesson else []
    add_signposts(notebooks, plan, week)
    faults += unmet_needs({WELCOME_NOTEBOOK: notebooks[WELCOME_NOTEBOOK]}, None, plan)
    broken = [
        fault
        for name, notebook in notebooks.items()
        for fault in settle_links(name, notebook, notebooks, plan)
    ]
    return notebooks, faults or broken


def tailored_demos(plan: Plan) -> NotebookNode:
    """Return the demos of the edition's lessons."""
    without_untrue_passages(demos := _read(plan, DEMOS_NOTEBOOK), plan)
    return demos


def _notebooks_of(lesson: Lesson | None, plan: Plan, is_due: bool) -> dict[str, NotebookNode]:
    """The workbook of a later week need not have been written yet."""
    name = lesson.notebook if lesson else WELCOME_NOTEBOOK
    pages = {name: _read(plan, name)} if plan.file(name).is_file() else {}
    if lesson and lesson.names:
        if any(plan.file(page).is_file() for page in (lesson.solution, lesson.workbook)):
            pages[lesson.workbook] = _workbook(lesson, plan)
        elif is_due:
            raise UsageError(
                f"Lesson {lesson.number} has no {lesson.solution}, from which its workbook is made."
            )
    return pages


def _read(plan: Plan, name: str) -> NotebookNode:
    notebook = read_notebook(plan.file(name))
    if notebook.nbformat_minor < 5:  # Its cells get ids, and the same ones each time.
        for number, cell in enumerate((notebook := upgrade(notebook)).cells):
            cell.id = f"cell-{number}"
    for cell in notebook.cells:
        if is_code(cell) and cell.source.strip() == "progress()":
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
        if is_code(cell):
            _clear(cell)  # The outputs are those of the worked answers.
    return made


def _text(notebook: NotebookNode) -> list[str]:
    return [cell.source for cell in notebook.cells]


def _clear(cell: NotebookNode) -> None:
    cell.outputs, cell.execution_count = [], None


# ------------------------------------------------------- the contents, the forms, and what is next


def add_signposts(notebooks: Mapping[str, NotebookNode], plan: Plan, week: int) -> None:
    """Add them to the notebooks of a release, which are given by their names in the course."""
    lessons, welcome = plan.lessons(week), notebooks[WELCOME_NOTEBOOK]
    _add_title_and_contents(welcome, plan.title, _contents(notebooks, plan, week))
    for name, part in plan.parts.items():
        if (last := part.lessons[-1]) in lessons:
            for lesson in part.lessons:
                _rename_a_projects_form(notebooks[lesson.workbook], name)
            _add_form(notebooks[last.workbook], name, [lesson.number for lesson in part.lessons])
    ends = [WELCOME_NOTEBOOK, *(_pages(lesson, notebooks)[-1] for lesson in lessons)]
    for end, following in zip(ends, [*lessons, None], strict=True):
        if following:
            page = _pages(following, notebooks)[0]
            kind = "workbook" if page == following.workbook else "lesson"
            words = f"Save your work, and go on to [{kind} {following.number}](../{page})."
        elif week < len(plan.weeks):
            words = "Save your work. That is all that has been handed out so far."
        else:
            words = "Save your work. That is the end of the course."
        notebooks[end].cells.append(v4.new_markdown_cell(words, id="edition-next"))
    for lesson in lessons:
        first, *others = _pages(lesson, notebooks)
        if others and not any(others[0] in cell.source for cell in notebooks[first].cells):
            words = f"Go on to [workbook {lesson.number}](../{others[0]})."
            notebooks[first].cells.append(v4.new_markdown_cell(words, id="edition-workbook"))


def _pages(lesson: Lesson, notebooks: Mapping[str, NotebookNode]) -> list[str]:
    return [name for name in (lesson.notebook, lesson.workbook) if name in notebooks]


def _as_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]|$#~])", r"\\\1", html.escape(text, quote=False))


def _contents(notebooks: Mapping[str, NotebookNode], plan: Plan, week: int) -> str:
    rows = ["| Week | Lesson | Workbook |", "|---|---|---|"]
    for number, lessons in enumerate(plan.weeks[:week], start=1):
        for lesson in lessons:
            title, workbook = _as_markdown(lesson.title), ""
            if lesson.notebook in notebooks:
                title = f"[{title}](../{lesson.notebook})"
            if lesson.workbook in notebooks:
                workbook = f"[Workbook {lesson.number}](../{lesson.workbook})"
            rows.append(f"| {number} | {title} | {workbook} |")
    return "\n".join(rows)


def _add_title_and_contents(welcome: NotebookNode, title: str, contents: str) -> None:
    texts = [cell for cell in welcome.cells if cell.cell_type == "markdown"]
    for cell in texts[:1]:
        heading = f"# 00 · {_as_markdown(title)}\n"
        cell.source = cell.source.replace("# 00 · Welcome\n", heading)
    if listing := next((cell for cell in texts if _CONTENTS.search(cell.source)), None):
        listing.source = _CONTENTS.sub(lambda _: contents, listing.source)
    else:
        words = f"## The course\n\n{contents}"
        welcome.cells.append(v4.new_markdown_cell(words, id="edition-contents"))


def _rename_a_projects_form(workbook: NotebookNode, part: str) -> None:
    """A project's form stays where its workbook explains it, and packs the instructor's part."""
    form = re.compile(rf'HandInForm\("({"|".join(PROJECTS)})"\)')
    for cell in workbook.cells:
        if (source := form.sub(f'HandInForm("{part}")', cell.source)) != cell.source:
            cell.source = source
            if is_code(cell):
                _clear(cell)


def _add_form(workbook: NotebookNode, part: str, numbers: list[str]) -> None:
    if any(re.search(rf"HandInForm\(\W?{part}\W?\)", cell.source) for cell in workbook.cells):
        return
    which = f"workbooks {listed(numbers, 'and')}, **save every one**"
    words = (
        f"## Hand it in\n\nTo hand in {which if numbers[1:] else 'this workbook, **save it**'}, "
        "and then fill in this form. It tries the saved answers, and packs them into one ZIP for "
        "you to upload."
    )
    code = f'from cardkit.hand_in import HandInForm\n\nHandInForm("{part}")'
    workbook.cells.append(v4.new_markdown_cell(words, id=f"edition-hand-in-{part}"[:64]))
    workbook.cells.append(v4.new_code_cell(code, id=f"edition-form-{part}"[:64]))


# ------------------------------------------------------------ what a notebook says of other files


def _target(name: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link)))


def unmet_needs(
    notebooks: Mapping[str, NotebookNode], lesson: Lesson | None, plan: Plan
) -> list[str]:
    """Say which lessons these notebooks speak of that the edition lacks, or has too late."""
    known = choices(plan.folder, plan.course)
    whose = f"Lesson {lesson.number}" if lesson else "The edition"
    faults: dict[str, str] = {}
    for name, notebook in notebooks.items():
        for line in (line for cell in notebook.cells for line in cell.source.splitlines()):
            for named in _lessons_named(line, name, known):
                if trouble := _why_unmet(named, lesson, plan.numbers):
                    faults.setdefault(
                        named.number,
                        f"{whose} needs lesson {named.number}, {trouble}. {name} says:\n"
                        f"    {_sentence(line, named.number)}\n"
                        f"Put {named.number} before it, or reword that in your own copy of the "
                        "notebook.",
                    )
    return list(faults.values())


def _lessons_named(line: str, notebook: str, known: Sequence[Lesson]) -> list[Lesson]:
    """Return the lessons that a line of a notebook gives the number of, or links to."""
    numbers = re.findall(r"\d\d", " ".join(_NUMBERS.findall(line)))
    for _, link in _LINK.findall(line):
        page = _target(notebook, link)
        numbers += [lesson.number for lesson in known if page in (lesson.notebook, lesson.workbook)]
    numbered = {lesson.number: lesson for lesson in known}
    return [numbered[number] for number in numbers if number in numbered]


def _why_unmet(named: Lesson, lesson: Lesson | None, order: list[str]) -> str:
    if named.number not in order:
        return "which is not in the weeks"
    if lesson and _comes_too_late(named, lesson, order):
        return "which comes after it in the weeks"
    return ""


def _comes_too_late(named: Lesson, lesson: Lesson, order: list[str]) -> bool:
    """Only the kit's numbers tell a look back from a look ahead."""
    looks_back = is_the_kits(named) and is_the_kits(lesson) and named.number < lesson.number
    return looks_back and order.index(named.number) > order.index(lesson.number)


def _sentence(line: str, number: str) -> str:
    return next(
        (sentence for sentence in re.split(r"(?<=[.!?]) ", line) if number in sentence), line
    )[:200]


def settle_links(
    name: str, notebook: NotebookNode, given: Collection[str], plan: Plan
) -> list[str]:
    """Turn each link to a later week into plain text. Say which links would lead nowhere."""
    later = {page for lesson in plan.lessons() for page in (lesson.notebook, lesson.workbook)}
    faults = []

    def settled(link: re.Match[str]) -> str:
        if (target := _target(name, link[2])) in given:
            return link[0]
        if target not in later:
            faults.append(f"{name} links to {link[2]}, which students will not have.")
        return link[1]

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _LINK.sub(settled, cell.source)
    return faults


def files_used(notebooks: Mapping[str, NotebookNode], plan: Plan) -> Iterator[tuple[str, Path]]:
    """Yield the pictures, data and modules in the instructor's folder that the notebooks name."""
    for name, notebook in notebooks.items():
        mentions = (match for cell in notebook.cells for match in _FILE.findall(cell.source))
        for target in (_target(name, file or f"{module}.py") for file, module in mentions):
            private = target.startswith((".", "/", "solutions/")) or target == OWN_FILE
            if private or target.endswith(_NEVER_GIVEN) or re.search(r'[:*?<>|"\\]', target):
                continue
            if path := _source_of(target, plan):
                yield target, path


def _source_of(target: str, plan: Plan) -> Path | None:
    """A workbook is made from its solution, so its files may lie beside that.

    So does a project's worked program, under the name that the workbook asks for.
    """
    worked = {file for project in plan.course.projects for file in program_files(project)}
    places = (target, re.sub(r"^exercises/", "solutions/", target))
    usable = (place for place in places if len(place) < 200 and place.lower() not in worked)
    return next(filter(Path.is_file, map(plan.folder.joinpath, usable)), None)
