"""Test an edition as students will get it, and store the outputs that they will see."""

from collections.abc import Callable, Iterator
from pathlib import Path

from cardkit.catalogue.lesson import Lesson
from cardkit.catalogue.own_exercises import load_course
from cardkit.common.usage import UsageError
from cardkit.marking.hand_ins.documents import data_beside, document_at
from cardkit.marking.marking_job import Terms, mark_documents
from cardkit.release.build import read_notebook, run_notebook
from cardkit.release.editions.plan import Plan
from cardkit.release.editions.staging import Stage, for_the_instructor, written
from cardkit.release.self_test import faults_in_notebook, faults_of


def try_out(stage: Stage, announce: Callable[[str], object]) -> None:
    """Run the instructor's notebooks, or say what is at fault. The kit's tests run the others."""
    plan, lessons = stage.plan, stage.plan.lessons(stage.edition.week)
    with for_the_instructor(plan, stage.edition.week) as own:
        course = load_course(own)
        declared = [name for name in course.declared if name in course.lesson_of]
        _refuse([fault for name in declared for fault in faults_of(name, course)])
        with written(stage.contents()) as folder:
            _refuse(list(_run_notebooks(stage, folder, announce)))
            for lesson in filter(lambda one: one.names and _is_own(one.solution, plan), lessons):
                _refuse(list(_faults_in_marking(lesson, plan, own, folder)))


def _faults_in_marking(lesson: Lesson, plan: Plan, own: Path, folder: Path) -> Iterator[str]:
    """Mark a solution notebook, with the data files that students get in `folder`."""
    worked = document_at(plan.folder / lesson.solution)
    data = data_beside(folder / lesson.workbook, worked)
    results = mark_documents([worked], Terms(tuple(lesson.names), own=own), data=data)
    for name, result in results.items():
        if result.status != "passed":
            yield f"The worked answer for {name} passes `check`, but not marking.\n{result.text}"


def _run_notebooks(stage: Stage, folder: Path, announce: Callable[[str], object]) -> Iterator[str]:
    plan = stage.plan
    workbooks: dict[str, Lesson] = {one.workbook: one for one in plan.lessons()}
    for name, notebook in stage.notebooks.items():
        lesson = workbooks.get(name)
        names = lesson.names if lesson else []
        has_solution = lesson and _is_own(lesson.solution, plan)
        if lesson and has_solution:
            announce(lesson.solution)
            # It runs where the workbook will, among the files that students have.
            place = (folder / name).with_name((path := plan.folder / lesson.solution).name)
            _, verdicts = run_notebook(read_notebook(path), place, folder, names)
            yield from faults_in_notebook(path.name, verdicts, worked=True)
        if has_solution or _is_own(name, plan):
            announce(name)
            stage.notebooks[name], verdicts = run_notebook(notebook, folder / name, folder, names)
            yield from faults_in_notebook((folder / name).name, verdicts, worked=False)


def _is_own(name: str, plan: Plan) -> bool:
    return (plan.folder / name).is_file()


def _refuse(faults: list[str]) -> None:
    if faults:
        raise UsageError("\n\n".join(faults))
