"""Bring the stored progress up to date with the answers that are saved in the work folder."""

import ast
import hashlib
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import count
from pathlib import Path

from cardkit.catalogue.courses import Course
from cardkit.catalogue.own_exercises import find_own
from cardkit.checker.verdict import USES_REFERENCE
from cardkit.marking.jobs import Terms, mark_documents
from cardkit.marking.programs import Program
from cardkit.marking.result import Result
from cardkit.student.progress_file import PROGRESS, Entry, find_progress_file
from cardkit.student.saved_work import SavedFile, SavedWork, work_folder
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
    bundle, done = work.bundle(work.defining(changed)), count(1)
    with progress_bar(len(changed), "saved answers", if_slow=True) as reached:

        def keep(name: str, result: Result) -> None:
            reached(next(done))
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

        terms = Terms(tuple(changed), _THE_SEED_OF_CHECK, find_own(here))
        mark_documents(bundle.documents, terms, keep, data=bundle.data)
    return list(dict.fromkeys(notes))


def _changed(
    work: SavedWork, course: Course, entries: Mapping[str, Entry]
) -> Iterator[tuple[str, str]]:
    """Yield the name and digest of each answer that is saved, and newer than its last verdict."""
    program = cache(lambda file: Program(file.document))

    @cache
    def digest_of(files: tuple[SavedFile, ...]) -> str:
        bundle = work.bundle(files)
        meanings = [_meaning(program(file)) for file in bundle.code.values()]
        return hashlib.sha256(ascii([meanings, bundle.data]).encode()).hexdigest()[:12]

    for name in course.lesson_of:
        entry, files = entries.get(name, {}), tuple(work.defining([name]))
        if any(file.when > entry.get("checked", 0) for file in files):
            programs = map(program, files)
            has_work = any(one.has_work_on(name) or one.unreadable(name) for one in programs)
            if has_work and digest_of(files) != entry.get("saved"):
                yield name, digest_of(files)


def _meaning(program: Program) -> list[object]:
    """Return all of a file that can change a verdict, which leaves out comments and layout."""
    statements = [(one.cell, ast.dump(one.node)) for one in program.statements]
    return [statements, program.broken, program.document.outputs]
