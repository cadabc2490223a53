"""The cells that lead a student through an edition: the contents, the forms, and what is next."""

import html
import re
from collections.abc import Mapping

from nbformat import NotebookNode, v4

from cardkit.catalogue.courses import WELCOME_NOTEBOOK
from cardkit.catalogue.lesson import Lesson
from cardkit.common.wording import listed
from cardkit.release.editions.plan import Plan

_CONTENTS = re.compile(r"^\| Lesson \| Workbook \|.*(\n\|.*)*", re.MULTILINE)


def add_signposts(notebooks: Mapping[str, NotebookNode], plan: Plan, week: int) -> None:
    """Add them to the notebooks of a release, which are given by their names in the course."""
    lessons, welcome = plan.lessons(week), notebooks[WELCOME_NOTEBOOK]
    _add_title_and_contents(welcome, plan.title, _contents(notebooks, plan, week))
    for name, part in plan.parts.items():
        if (last := part.lessons[-1]) in lessons:
            _add_form(notebooks[last.workbook], name, [one.number for one in part.lessons])
    ends = [WELCOME_NOTEBOOK, *(_pages(one, notebooks)[-1] for one in lessons)]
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
