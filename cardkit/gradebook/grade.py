"""Mark a class into a results folder."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from dataclasses import replace as replace_fields
from functools import cache, partial
from itertools import count
from pathlib import Path

from cardkit.catalogue.courses import Course
from cardkit.catalogue.own_exercises import OWN_FILE, load_course, open_course
from cardkit.checker.project import exercise_of
from cardkit.common.files import replace
from cardkit.common.text import keep_a_copy
from cardkit.common.usage import UsageError
from cardkit.common.wording import counted
from cardkit.gradebook.class_list import read_class_list
from cardkit.gradebook.decisions import ASIDE, Changes, Subject
from cardkit.gradebook.edits import ANSWERS
from cardkit.gradebook.identity import identify, seen_from
from cardkit.gradebook.leaderboard import write_leaderboard
from cardkit.gradebook.planted_bugs import try_the_tests
from cardkit.gradebook.reports import REPORT
from cardkit.gradebook.results_folder import (
    ResultsFolder,
    about_the_deadline,
    digest_of_list,
    kept_exercises,
    refused,
    section,
)
from cardkit.gradebook.rows import Row, lacks_results
from cardkit.gradebook.rubric import ANSWER, Rubric, choose_rubric
from cardkit.gradebook.similarity.report import write_similar
from cardkit.gradebook.store import RUBRIC, SHEET, Entry, Store, StudentRecord, draw_seed, holding
from cardkit.marking.hand_ins.contents import read_contents
from cardkit.marking.hand_ins.roster import HandIn, Layout, find_hand_ins
from cardkit.marking.jobs import Job, Limits
from cardkit.marking.marking_job import Terms, job_for, run_marking
from cardkit.marking.result import Result
from cardkit.marking.worker import SEVERAL_FILES
from cardkit.views.progress import progress_bar

TO_USE_AN_EDITION = (
    "To mark by an edition, run this in its folder, or add --exercises DIR/course.toml."
)
_DELETED = {"why": "its row was deleted"}


@dataclass(frozen=True)
class GradeOptions:
    """The part, the files, the seed and the limits stay as in the last run, unless given."""

    part: str | None = None
    rubric: Path | None = None
    exercises: Path | None = None
    seed: int | None = None
    layout: Layout | None = None
    tournament: int | None = None
    # Those fields of `Limits` that are given.
    limits: Mapping[str, int] = field(default_factory=dict)
    workers: int | None = None
    class_list: Path | None = None
    # The code of further files that were handed out.
    starters: Sequence[str] = ()


def grade(paths: Sequence[Path], out: Path, options: GradeOptions) -> list[str]:
    """Mark whatever has changed since the last run, write the results, and return a summary."""
    # The terms are settled once before the folder is made, so bad options leave nothing behind.
    course, _, rubric = _settle_terms(_require_a_usable_folder(out, paths), options)
    answers = {*course.in_workbooks, *map(exercise_of, rubric.exercises)}
    hand_ins = find_hand_ins(paths, answers, out, options.layout)
    class_list = options.class_list and read_class_list(options.class_list)
    with holding(out):
        course, part, rubric = _settle_terms(store := Store(out), options)
        marks = ResultsFolder(store, course, rubric)
        marks.class_list = class_list or marks.class_list
        # What was typed is about the work as it was, so it is taken in before any marking.
        typed = marks.take_in()
        seed = next(s for s in (options.seed, store.state.seed, draw_seed()) if s is not None)
        keyed = identify(hand_ins, marks.entries.values(), store)
        _list_the_work(marks, keyed, _changes_the_cases(store, seed, options))
        store.state.part, store.state.seed = part, seed
        store.state.limits |= options.limits
        store.save_state()
        replaced = _keep_the_terms(store, rubric, course, options)
        earlier_list, marks.list_digest = marks.list_digest, digest_of_list(store.class_list)
        _set_aside(marks, typed.deleted, keyed)
        own = options.exercises or kept_exercises(store)
        terms = Terms(tuple(rubric.exercises), seed, own and own.resolve())
        _mark(marks, keyed, terms, options, earlier_list)
        store.state.unread = [key for key in store.state.unread if key not in keyed]
        store.state.unmarked = []
        store.save_state()
        try_the_tests(marks, terms, options.workers)
        notices = dict.fromkeys([*replaced, *typed.notices, *marks.take_in().notices])
        rows = marks.publish()
        lines = [
            f"{rubric.title}: marked {counted(len(keyed), 'hand-in')}, seed {seed}.",
            f"Marks: {out / SHEET}\nFeedback: {out / 'feedback'}\nClass report: {out / REPORT}",
            *notices,
            *_findings(marks, rows),
            *write_similar(marks, rows, options.exercises, options.starters),
            *_advice(marks, rows, len(paths), hand_ins, options),
        ]
        if options.tournament:
            students = list(rows.values())
            lines += write_leaderboard(store, students, options.tournament, seed, options.workers)
        return lines


def _findings(marks: ResultsFolder, rows: dict[str, Row]) -> Iterator[str]:
    held = {row.student: row.remarks for row in rows.values() if row.holds}
    others = {row.student: row.remarks for row in rows.values() if row.remarks and not row.holds}
    for title, remarks in (("Remarks", others), ("Not exported until you decide", held)):
        yield from section(
            title, [f"{who}: {'; '.join(phrases)}" for who, phrases in remarks.items()]
        )
    if any(row.doubts or row.outdated for row in rows.values()):
        yield f"Decide in `cardkit review`, or type under {ANSWER!r}: {ANSWERS}."
    yield from refused(rows)
    yield from section("No hand-in from", [person.name for person in marks.missing(rows)])
    yield from about_the_deadline(marks, rows)


def _advice(
    marks: ResultsFolder,
    rows: dict[str, Row],
    paths: int,
    hand_ins: Sequence[HandIn],
    options: GradeOptions,
) -> Iterator[str]:
    """Yield the options that the instructor may have meant to give."""
    course = marks.course
    if marks.store.state.part is None and marks.rubric == choose_rubric(course, None, None):
        for part in _parts_with_all_the_answers(course, rows):
            out_of = choose_rubric(course, part, None).out_of
            yield f"All the answers are for {part}. For marks out of {out_of:g}, add --part {part}."
    names = [name for hand_in in hand_ins for name in hand_in.sources]
    yield from _advice_on_projects(marks, hand_ins)
    if not course.edition and any("_part-" in name for name in names):
        yield f"These hand-ins are from an edition. {TO_USE_AN_EDITION}"
    if not options.layout:
        yield from _advice_on_the_layout(rows, paths, hand_ins)


def _advice_on_projects(marks: ResultsFolder, hand_ins: Sequence[HandIn]) -> Iterator[str]:
    course, marked = marks.course, set(map(exercise_of, marks.rubric.exercises))
    names = [name for hand_in in hand_ins for name in hand_in.sources]
    names += [item.name for hand_in in hand_ins for item in hand_in.items]
    for project in (project for project in course.projects if project not in marked):
        part, file = course.part_called(project), course.project(project).file
        if part and any(part in name or name.lower() == file for name in names):
            yield f"Some hand-ins hold {file}. To mark that project, give --part {part}."


def _parts_with_all_the_answers(course: Course, rows: dict[str, Row]) -> list[str]:
    lessons = {
        course.lesson_for(name)
        for row in rows.values()
        for name, result in row.entry.record.results.items()
        if result.status != "not started"
    }
    return [part for part in course.parts if lessons and lessons <= set(course.part(part))]


def _advice_on_the_layout(
    rows: dict[str, Row], paths: int, hand_ins: Sequence[HandIn]
) -> Iterator[str]:
    if len(hand_ins) <= paths:
        if any(SEVERAL_FILES in remark for row in rows.values() for remark in row.remarks):
            yield "If one of these is really a whole class, add --each class."
    elif len(hand_ins) < 5 and not any(hand_in.system for hand_in in hand_ins):
        yield "If these files are really one student's, add --each student."


def _require_a_usable_folder(out: Path, paths: Sequence[Path]) -> Store:
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out} is a file. --out needs a folder.")
    if any(path.resolve() == out.resolve() for path in paths):
        raise UsageError(f"{out} holds the hand-ins. Give the results a folder of their own.")
    store = Store(out)
    ours = (SHEET, RUBRIC, REPORT, "feedback", "lessons", "leaderboard.csv", "leaderboard.html")
    if not store.exists and (found := [name for name in ours if (out / name).exists()]):
        raise UsageError(
            f"{out} has a {found[0]} that cardkit has no record of. Name a new folder."
        )
    return store


def _settle_terms(store: Store, options: GradeOptions) -> tuple[Course, str | None, Rubric]:
    course = load_course(options.exercises or kept_exercises(store))
    if options.part and not course.edition:
        try:
            course.part(options.part)
        except UsageError as error:
            raise UsageError(f"{error} {TO_USE_AN_EDITION}") from None
    part, rubric = _settle_rubric(store, course, options)
    if options.tournament and "my_bot" not in rubric.exercises:
        raise UsageError("--tournament needs my_bot to be marked. Add --part eights or --part 10.")
    return course, part, rubric


def _settle_rubric(
    store: Store, course: Course, options: GradeOptions
) -> tuple[str | None, Rubric]:
    """Return the part and the rubric to mark by.

    The folder's rubric, which may have been edited, holds until the usual one changes.
    """
    part, kept = options.part or store.state.part, store.folder / RUBRIC
    if options.rubric:
        return options.part, choose_rubric(course, options.part, options.rubric)
    usual = choose_rubric(course, part, None)
    if kept.is_file() and _is_as_before(store, course, part, usual):
        return part, choose_rubric(course, None, kept)
    return part, usual


def _is_as_before(store: Store, course: Course, part: str | None, usual: Rubric) -> bool:
    if not course.edition:
        now, before = (course.part(name) if name else () for name in (part, store.state.part))
        return now == before
    return usual == choose_rubric(open_course(kept_exercises(store)), store.state.part, None)


def _keep_the_terms(
    store: Store, rubric: Rubric, course: Course, options: GradeOptions
) -> list[str]:
    """Leave the rubric, the class list, and the exercises with their workbooks, for later.

    Return a notice if that has replaced another rubric.
    """
    kept, notices = store.folder / RUBRIC, []
    try:
        same = kept.is_file() and choose_rubric(course, None, kept) == rubric
    except UsageError:
        same = False
    if not same:
        if kept.is_file():
            copy = keep_a_copy(kept, store.earlier)
            notices.append(f"The rubric has changed. The one before is kept as {copy}.")
        replace(kept, rubric.toml())
    if options.class_list:
        replace(store.class_list, options.class_list.read_bytes())
    if options.exercises:
        replace(store.private / OWN_FILE, options.exercises.read_bytes())
        for name in (
            lesson.workbook for lesson in course.lessons if course.edition or lesson in course.own
        ):
            if (workbook := options.exercises.parent / name).is_file():
                replace(store.private / name, workbook.read_bytes())
    return notices


def _changes_the_cases(store: Store, seed: int, options: GradeOptions) -> bool:
    """Whether this run has another seed, or other exercises, than the stored verdicts had."""
    if seed != store.state.seed:
        return True
    kept = kept_exercises(store)
    if options.exercises and kept:
        return options.exercises.read_bytes() != kept.read_bytes()
    return False


def _list_the_work(marks: ResultsFolder, keyed: Mapping[str, HandIn], has_new_cases: bool) -> None:
    """Note what this run has to do, so that no stale mark is exported if it is stopped.

    Each new hand-in gets a placeholder, by which the next run knows it under the same label.
    """
    store, state = marks.store, marks.store.state
    state.unread = sorted({*state.unread, *keyed})
    if has_new_cases:
        state.unmarked = [key for key, entry in marks.entries.items() if entry.readable]
    for key, hand_in in keyed.items():
        if key not in marks.entries:
            store.save(_record(key, replace_fields(hand_in, items=[]), None, store))


def _set_aside(marks: ResultsFolder, deleted: set[str], keyed: Mapping[str, HandIn]) -> None:
    """Set aside the rows that were deleted from the sheet, until their hand-ins come again."""
    decisions = marks.decisions
    gone: Changes = {Subject(key, ASIDE): _DELETED for key in deleted - keyed.keys()}
    decisions.record("Deleted the row", gone, SHEET)
    back = [subject for key in keyed if decisions.get(subject := Subject(key, ASIDE)) == _DELETED]
    decisions.record("Handed in again", dict.fromkeys(back), "grade")


def _mark(
    marks: ResultsFolder,
    keyed: Mapping[str, HandIn],
    terms: Terms,
    options: GradeOptions,
    earlier_list: str,
) -> None:
    """Mark the hand-ins, and any stored one that lacks what the rubric needs."""
    store = marks.store
    unfinished = [
        key
        for key, entry in marks.entries.items()
        if key not in keyed
        and (
            key in store.state.unmarked
            or (lacks_results(entry, marks.rubric) and not marks.aside(entry))
        )
    ]
    own, done = terms.own.read_bytes() if terms.own else b"", count(1)

    def finish(record: StudentRecord, results: dict[str, Result]) -> None:
        record.results = results
        store.save(record)
        marks.entries[record.key] = Entry.of(store.state.labels[record.key], record)
        reached(next(done))

    def jobs() -> Iterator[Job]:
        for key in [*keyed, *unfinished]:
            stored = store.load(key)
            earlier = None if stored and stored.is_placeholder else stored
            record = _record(key, keyed[key], earlier, store) if key in keyed else earlier
            assert record
            if earlier:
                is_same_work = earlier.version == record.version
                record.stale_class_list = earlier.stale_class_list if is_same_work else earlier_list
            stamp = _stamp(record, terms, own, store.limits)
            is_current = earlier and earlier.stamp == stamp and not earlier.unchecked
            record.stamp, record.has_part_marks = stamp, True
            if earlier and is_current:
                finish(record, earlier.results)
            elif record.documents:
                then = partial(finish, record)
                yield job_for(record.documents, terms, then, data=store.data_of(record))
            else:
                finish(record, {})

    with progress_bar(len(keyed) + len(unfinished), "hand-ins") as reached:
        try:
            run_marking(jobs(), terms, store.limits, options.workers)
        except KeyboardInterrupt:
            print("\nWhat has been marked is kept. Run the same command again to go on.")
            raise


def _record(
    key: str, hand_in: HandIn, earlier: StudentRecord | None, store: Store
) -> StudentRecord:
    """Return the record of a hand-in that is yet to be marked."""
    contents = read_contents(hand_in.items)
    # A loose file that continues a hand-in from a download keeps that one's id.
    who = earlier if earlier and earlier.system and not hand_in.system else hand_in
    record = StudentRecord(
        key=key,
        name=who.name,
        system=who.system,
        id=who.id,
        late=hand_in.late,
        stamp="",
        readme=contents.readme,
        problems=contents.problems,
        documents=contents.documents,
        results={},
        origin=seen_from(store.folder, hand_in.origin),
        replaces=earlier.replaces if earlier else "",
        sure=who.sure or bool(earlier and earlier.sure),
        sources=hand_in.sources,
        submitted=hand_in.submitted,
        data=store.keep_data(contents.data),
    )
    if earlier and earlier.version != record.version:
        store.keep_version(earlier)
    return record


def _stamp(record: StudentRecord, terms: Terms, own_file: bytes, limits: Limits) -> str:
    """Return a digest of all that a hand-in's verdicts depend on."""
    basis = record.documents, record.data, terms.exercises, terms.seed, own_file, limits
    return hashlib.sha256(ascii((*basis, _kit_stamp())).encode()).hexdigest()


@cache
def _kit_stamp() -> str:
    """Return a digest of the kit's source. An update may mend a check, and so change verdicts."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
