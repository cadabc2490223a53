"""What one notebook says of another, and of the files that it uses."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from cardkit.catalogue.lesson import Lesson
from cardkit.catalogue.own_exercises import OWN_FILE
from cardkit.release.editions.plan import Plan, choices, is_the_kits

_LINK = re.compile(r"\[([^\]\n]*)\]\((?!\w+:)([^)#\n]+\.ipynb)(?:#[^)\n]*)?\)")
_NUMBERS = re.compile(r"\b(?:lesson|workbook)s? (\d\d\b(?:(?:,| and| or| to) \d\d\b)*)", re.I)
_FILE = re.compile(r"""["'(]([^"'()\n]+\.\w{1,8})["') ]|^\s*(?:from|import) (\w+)""", re.MULTILINE)


def _target(name: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link)))


def unmet_needs(
    notebooks: Mapping[str, NotebookNode], lesson: Lesson | None, plan: Plan
) -> list[str]:
    """Say which lessons these notebooks speak of that the edition lacks, or has too late."""
    known, order = choices(plan.folder, plan.course), plan.numbers
    numbered = {one.number: one for one in known}
    pages = {page: one.number for one in known for page in (one.notebook, one.workbook)}
    faults: dict[str, str] = {}
    cells = ((name, cell) for name, notebook in notebooks.items() for cell in notebook.cells)
    for name, line in ((name, line) for name, cell in cells for line in cell.source.splitlines()):
        numbers = [one for found in _NUMBERS.findall(line) for one in re.findall(r"\d\d", found)]
        numbers += [pages.get(_target(name, link), "") for _, link in _LINK.findall(line)]
        for number in filter(numbered.__contains__, numbers):
            if number not in order:
                trouble = "which is not in the weeks"
            elif lesson and _comes_too_late(numbered[number], lesson, order):
                trouble = "which comes after it in the weeks"
            else:
                continue
            whose = f"Lesson {lesson.number}" if lesson else "The edition"
            faults.setdefault(
                number,
                f"{whose} needs lesson {number}, {trouble}. {name} says:\n"
                f"    {_sentence(line, number)}\n"
                f"Put {number} before it, or reword that in your own copy of the notebook.",
            )
    return list(faults.values())


def _comes_too_late(named: Lesson, lesson: Lesson, order: list[str]) -> bool:
    """Only the kit's numbers tell a look back from a look ahead."""
    looks_back = is_the_kits(named) and is_the_kits(lesson) and named.number < lesson.number
    return looks_back and order.index(named.number) > order.index(lesson.number)


def _sentence(line: str, number: str) -> str:
    return next((one for one in re.split(r"(?<=[.!?]) ", line) if number in one), line)[:200]


def settle_links(
    name: str, notebook: NotebookNode, given: Collection[str], plan: Plan
) -> list[str]:
    """Turn each link to a later week into plain text. Say which links would lead nowhere."""
    later = {page for one in plan.lessons() for page in (one.notebook, one.workbook)}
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
        found = (one for cell in notebook.cells for one in _FILE.findall(cell.source))
        for target in (_target(name, file or f"{module}.py") for file, module in found):
            private = target.startswith((".", "/", "solutions/")) or target == OWN_FILE
            if private or target.endswith((".ipynb", ".toml")) or re.search(r'[:*?<>|"\\]', target):
                continue
            # A workbook is made from its solution, so its files may lie beside that.
            places = (target, re.sub(r"^exercises/", "solutions/", target))
            paths = (plan.folder / place for place in places if len(place) < 200)
            if path := next(filter(Path.is_file, paths), None):
                yield target, path
