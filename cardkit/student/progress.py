"""`progress`: how each lesson stands, and what is next."""

from html import escape

from cardkit.catalogue.courses import GAMES, Course
from cardkit.catalogue.lesson import Lesson
from cardkit.catalogue.own_exercises import find_own, open_course
from cardkit.checker.exercise import PROGRAM
from cardkit.common.wording import counted
from cardkit.report import Block, Report, notes, prose
from cardkit.runner.shared_state import originals
from cardkit.student.work_folder import PROGRESS, home

_STATUS_WORDS = {"passed": "✓ {} passed", "failed": "✗ {} does not pass yet"}


@originals()
def progress() -> Report:
    """Show which exercises pass, by your checks and your saved workbooks, and what is next."""
    from cardkit.student.saved_work import catch_up  # It loads the marker, which is slow.

    course = open_course(find_own(folder := home()))
    remarks = catch_up(folder, course)
    entries, warning = PROGRESS.entries(folder)
    statuses = {name: entry["status"] for name, entry in entries.items()}
    blocks = [_totals(course, statuses)] if course.in_workbooks else []
    projects = [name for name in course.projects if _is_in_reach(name, course, statuses)]
    for lesson in course.lessons:
        if course.project_of(lesson) in (None, *projects):
            blocks.append(_lesson_progress(course, lesson, statuses))
    if name := _next_exercise(course, projects, statuses):
        blocks.append(prose(f"`{name}`, in `{course.lesson_of[name].workbook}`.", "Next:"))
    else:
        blocks.append(prose("That is all of them. Well played!"))
    missing = course.fault and f"Your instructor's exercises are missing. {course.fault}"
    return Report([*blocks, *notes([*remarks, warning, missing])])


def _totals(course: Course, statuses: dict[str, str]) -> Block:
    """Count what has passed. An optional exercise is outside the total, so that it is no debt."""
    passed = {name for name in course.lesson_of if statuses.get(name) == "passed"}
    required = {name for name in course.in_workbooks if not course.optional(name)}
    projects = passed.intersection(course.projects)
    optional = passed - required - projects
    extras = [
        counted(len(names), noun)
        for names, noun in ((optional, "optional exercise"), (projects, "project"))
        if names
    ]
    also = f"You have also finished {' and '.join(extras)}." if extras else ""
    return prose(also, f"{len(passed & required)} of {len(required)} exercises passed.")


def _next_exercise(course: Course, projects: list[str], statuses: dict[str, str]) -> str:
    """Name the exercise to do next, or return "" if all have passed.

    A project that is under way comes first, and one that is not begun after the workbooks.
    """
    under_way = [name for name in projects if statuses.get(name) == "failed"]
    in_order = [*under_way, *course.in_workbooks, *projects]
    waiting = [name for name in in_order if statuses.get(name) != "passed"]
    return next((name for name in waiting if not course.optional(name)), next(iter(waiting), ""))


def _is_in_reach(project: str, course: Course, statuses: dict[str, str]) -> bool:
    """Whether to list a project: once it is begun, or the workbooks of its game are done."""
    if project in course.declared:
        return True
    game = GAMES[project.removesuffix(PROGRAM)]
    before = [name for lesson in game.lessons for name in lesson.names if name in course]
    return statuses.get(project) in ("passed", "failed") or all(
        statuses.get(name) == "passed" or course.optional(name) for name in before
    )


def _lesson_progress(course: Course, lesson: Lesson, statuses: dict[str, str]) -> Block:
    """List the exercises of a lesson that is under way. Any other gets one line."""
    standing = {statuses.get(name, "not started") for name in lesson.names}
    if standing == {"passed"}:
        return prose("✓ all passed", lesson.title)
    if standing == {"not started"}:
        return prose("○ not started", lesson.title)
    lines = [
        _STATUS_WORDS.get(statuses.get(name, ""), "○ {} is still to do").format(name)
        + (f" ({reason})" if (reason := course.optional(name)) else "")
        for name in lesson.names
    ]
    return Block(
        "\n  ".join([lesson.title, *lines]),
        f'<div style="margin:6px 0"><strong>{escape(lesson.title)}</strong>'
        f'<div style="margin-left:16px">{"<br>".join(map(escape, lines))}</div></div>',
    )
