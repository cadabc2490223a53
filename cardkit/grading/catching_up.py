"""Bring the stored progress up to date with the answers that are saved in the work folder."""

import ast
import hashlib
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path

from cardkit.checker.verdict import USES_REFERENCE
from cardkit.course.catalogue import Course
from cardkit.course.own import find_own
from cardkit.course.progress_file import PROGRESS, Entry, find_progress_file
from cardkit.grading.marking.jobs import Terms, mark_documents
from cardkit.grading.marking.programs import Program
from cardkit.grading.marking.result import Result
from cardkit.grading.marking.statements import Statement
from cardkit.grading.saved_work import SavedFile, SavedWork, work_folder
from cardkit.runner.structure import is_written
from cardkit.views.common.progress import progress_bar

_THE_SEED_OF_CHECK = 0


def catch_up(here: Path, course: Course) -> list[str]:
    """Check each saved answer that is new or has changed. Return what the student should know."""
    folder = work_folder(here)
    if here.name == "solutions" or not (
        find_progress_file(here) or (folder / "exercises").is_dir()
    ):
        return []
    work, entries = SavedWork(folder), PROGRESS.entries(here)[0]
    notes = work.left_out(lesson.stem for lesson in course.lessons)
    changed = dict(_changed(work, course, entries))
    if not changed:
        return notes
    documents = [file.document for file in work.with_imports(work.defining(changed))]
    with progress_bar(len(changed), "saved answers", if_slow=True) as reached:

        def keep(name: str, result: Result) -> None:
            reached(list(changed).index(name) + 1)
            if result.status == "not checked":
                notes.append(f"The saved `{name}` could not be tried here. Check it yourself.")
                return
            stored = entries.get(name, {}).get("status", "not started")
            entry = {"status": stored, "saved": changed[name]}
            if result.status in ("passed", "failed") and result.mistake != USES_REFERENCE.id:
                entry |= {"status": result.status, "code": result.fingerprint}
            if (stored, entry["status"]) == ("passed", "failed"):
                notes.append(f"`{name}` passed before, but the saved one does not. Check it again.")
            notes.append(PROGRESS.note(here, {name: entry}))

        mark_documents(documents, Terms(tuple(changed), _THE_SEED_OF_CHECK, find_own(here)), keep)
    return list(dict.fromkeys(notes))


def _changed(
    work: SavedWork, course: Course, entries: Mapping[str, Entry]
) -> Iterator[tuple[str, str]]:
    """Yield the name and digest of each answer that is saved, and newer than its last verdict."""
    program = cache(lambda file: Program(file.document, 0))
    for name in course.lesson_of:
        entry = entries.get(name, {})
        if work.saved_since(name, entry.get("checked", 0)):
            texts = "\n".join(_needed_by(name, work, program))
            digest = hashlib.sha256(texts.encode("utf-8", "replace")).hexdigest()[:12]
            if texts and digest != entry.get("saved"):
                yield name, digest


def _needed_by(name: str, work: SavedWork, read: Callable[[SavedFile], Program]) -> Iterator[str]:
    """Yield all the code that the saved answer depends on, and nothing for a stub."""
    for file in work.defining([name]):
        program = read(file)
        names = {name, *program.aliases(name)}
        broken = [part.source for part in program.broken if name in part.source]
        if broken or any(names & one.binds and _is_work(one) for one in program.statements):
            yield from broken
            yield from (ast.dump(one.node) for one in program.needs.of(names))
            yield from (module.text for module in work.with_imports([file])[1:])


def _is_work(statement: Statement) -> bool:
    return statement.kind != "import" and is_written(statement.node)
