"""Mark a class into a results folder."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import count
from pathlib import Path

from cardkit.course.catalogue import GAMES, KIT, Course
from cardkit.course.own import OWN_FILE, load_course
from cardkit.files import replace
from cardkit.grading.gradebook.pages import render
from cardkit.grading.gradebook.results import REPORT, write_results
from cardkit.grading.gradebook.rubric import Rubric, choose_rubric
from cardkit.grading.gradebook.sheet import Sheet
from cardkit.grading.gradebook.store import RUBRIC, SHEET, Store, StudentRecord
from cardkit.grading.gradebook.tables import write_table
from cardkit.grading.hand_ins.contents import read_contents
from cardkit.grading.hand_ins.roster import HandIn, Layout, find_hand_ins
from cardkit.grading.marking.answers import SEVERAL_FILES
from cardkit.grading.marking.contest import hold_contest
from cardkit.grading.marking.jobs import DEFAULT_SEED, MarkingJob, Terms, run_marking
from cardkit.grading.marking.limits import Limits
from cardkit.grading.marking.result import Result
from cardkit.grading.text import file_stem, keep_a_copy
from cardkit.usage import UsageError
from cardkit.views.common.progress import progress_bar
from cardkit.wording import counted

_LISTED = 15


@dataclass(frozen=True)
class Options:
    """What is left as None is as it was in the folder's last run."""

    part: str | None = None
    rubric: Path | None = None
    exercises: Path | None = None
    seed: int | None = None
    layout: Layout | None = None
    tournament: int | None = None
    limits: Limits = Limits()
    workers: int | None = None


def open_results(folder: Path) -> tuple[Store, Rubric]:
    """Return a folder that has been marked into, with its rubric."""
    store = Store(folder)
    if not store.exists:
        raise UsageError(f"{folder} holds no marks. Give the folder that grade's --out named.")
    return store, choose_rubric(load_course(kept_exercises(store)), None, folder / RUBRIC)


def grade(paths: Sequence[Path], out: Path, options: Options) -> list[str]:
    """Mark whatever has changed since the last run, write the results, and return a summary."""
    store = _claim(out, paths)
    own = options.exercises or kept_exercises(store)
    course = load_course(own)
    part, rubric = _settle_rubric(store, course, options)
    if options.tournament and "my_bot" not in rubric.exercises:
        raise UsageError("--tournament needs my_bot to be marked. Add --part eights or --part 10.")
    deleted = Sheet(store, rubric).deleted()  # An unreadable sheet is refused before any marking.
    hand_ins = find_hand_ins(paths, course.lesson_of, out, options.layout)

    seed = next(s for s in (options.seed, store.state.seed, DEFAULT_SEED) if s is not None)
    store.state.part, store.state.seed = part, seed
    store.state.labels = {
        k: label for k, label in store.state.labels.items() if label not in deleted
    }
    _give_labels(store, hand_ins)
    store.save_state()
    _keep(store, rubric, course, options)
    terms = Terms(tuple(rubric.exercises), seed, own and own.resolve())
    with progress_bar(len(hand_ins), "hand-ins") as reached:
        done = map(reached, count(1))
        jobs = _jobs(hand_ins, store, terms, options.limits, done)
        try:
            run_marking(jobs, terms, options.limits, options.workers)
        except KeyboardInterrupt:
            print("\nWhat has been marked is kept. Run the same command again to go on.")
            raise
    rows = write_results(store, rubric, course)
    lines = [
        f"{rubric.title}: marked {counted(len(hand_ins), 'hand-in')}, seed {seed}.",
        f"Marks: {out / SHEET}\nFeedback: {out / 'feedback'}\nClass report: {out / REPORT}",
    ]
    remarked = [f"  {row.student}: {row.own['remarks']}" for row in rows if row.own["remarks"]]
    if remarked:
        lines += ["Remarks:", *remarked[:_LISTED]]
    if len(remarked) > _LISTED:
        lines.append(f"  and {len(remarked) - _LISTED} more")
    if part is None and rubric == choose_rubric(course, None, None) and (game := _only_game(store)):
        lines.append(f"All the answers are for {game}. For marks out of 100, add --part {game}.")
    if not options.layout and len(hand_ins) <= len(paths):
        if any(SEVERAL_FILES in line for line in remarked):
            lines.append("If one of these is really a whole class, add --each class.")
    elif not options.layout and not any(one.system for one in hand_ins) and len(hand_ins) < 5:
        lines.append("If these files are really one student's, add --each student.")
    return lines + (_leaderboard(store, seed, options) if options.tournament else [])


def _only_game(store: Store) -> str | None:
    """Return the game that all the answers so far belong to, if there is one."""
    lessons = {
        KIT.lesson_of.get(name)
        for _, record in store.records()
        for name, result in record.results.items()
        if result.status != "not started"
    }
    return next((game for game in GAMES if lessons and lessons <= set(KIT.part(game))), None)


def _claim(out: Path, paths: Sequence[Path]) -> Store:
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


def kept_exercises(store: Store) -> Path | None:
    """Return the copy of an instructor's file that a folder was marked with, if it has one."""
    return store.private / OWN_FILE if (store.private / OWN_FILE).is_file() else None


def _settle_rubric(store: Store, course: Course, options: Options) -> tuple[str | None, Rubric]:
    """The folder's rubric, which may have been edited, holds until the part changes."""
    part, kept = options.part or store.state.part, store.folder / RUBRIC
    lessons = [course.part(one) if one else () for one in (part, store.state.part)]
    if options.rubric:
        return options.part, choose_rubric(course, options.part, options.rubric)
    if kept.is_file() and lessons[0] == lessons[1]:
        return part, choose_rubric(course, None, kept)
    return part, choose_rubric(course, part, None)


def _keep(store: Store, rubric: Rubric, course: Course, options: Options) -> None:
    """Leave the rubric, the exercises and their workbooks, for later runs and for export."""
    kept = store.folder / RUBRIC
    try:
        same = kept.is_file() and choose_rubric(course, None, kept) == rubric
    except UsageError:
        same = False
    if not same:
        if kept.is_file():
            keep_a_copy(kept, store.earlier)
        replace(kept, rubric.toml())
    if options.exercises:
        replace(store.private / OWN_FILE, options.exercises.read_bytes())
        for name in (lesson.workbook for lesson in course.own):
            if (workbook := options.exercises.parent / name).is_file():
                replace(store.private / name, workbook.read_bytes())


def _give_labels(store: Store, hand_ins: Sequence[HandIn]) -> None:
    """A label never changes, and no two differ only in a way that a file's name would lose."""
    labels = store.state.labels
    taken = {file_stem(label).casefold() for label in labels.values()}
    for hand_in in hand_ins:
        if hand_in.key not in labels:
            name = hand_in.name
            tags = filter(None, [hand_in.id, *map(str, range(2, len(taken) + 3))])
            choices = (name, *(f"{name[:25]} ({tag})" for tag in tags))
            labels[hand_in.key] = next(c for c in choices if file_stem(c).casefold() not in taken)
            taken.add(file_stem(labels[hand_in.key]).casefold())


def _jobs(
    hand_ins: Sequence[HandIn], store: Store, terms: Terms, limits: Limits, done: Iterator[None]
) -> Iterator[MarkingJob]:
    def finish(record: StudentRecord, results: dict[str, Result]) -> None:
        record.results = results
        store.save(record)
        next(done)

    own = terms.own.read_bytes() if terms.own else b""
    for one in hand_ins:
        contents = read_contents(one.items)
        marked_on = (contents.documents, terms.exercises, terms.seed, own, limits, _kit_stamp())
        stamp = hashlib.sha256(ascii(marked_on).encode()).hexdigest()
        facts = (one.key, one.name, one.system, one.id, one.late, stamp)
        record = StudentRecord(*facts, contents.readme, contents.problems, contents.documents, {})
        record.origin, earlier = _seen_from(store.folder, one.origin), store.load(one.key)
        if earlier and not one.system:
            other = earlier.origin != record.origin and earlier.documents != record.documents
            record.replaces = (
                (store.folder / earlier.origin).resolve().name if other else earlier.replaces
            )
        if earlier and earlier.stamp == stamp and not earlier.unchecked:
            finish(record, earlier.results)
        elif contents.documents:
            yield MarkingJob(contents.documents, terms, partial(finish, record))
        else:
            finish(record, {})


def _seen_from(folder: Path, place: str) -> str:
    """Relative, so that moving the hand-ins and the results together changes nothing."""
    same_drive = Path(place).drive == folder.resolve().drive
    return os.path.relpath(place, folder.resolve()) if same_drive else place


@cache
def _kit_stamp() -> str:
    """An update may mend a check, so its verdicts are not those of the last run."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def _leaderboard(store: Store, seed: int, options: Options) -> list[str]:
    entrants = {
        label: (record.documents, result)
        for label, record in store.records()
        if (result := record.results.get("my_bot")) and result.status == "passed"
    }
    if not entrants or not options.tournament:
        return ["No my_bot has passed, so there is no tournament."]
    with progress_bar(options.tournament, "games") as reached:
        standings, left_out = hold_contest(
            entrants, options.tournament, seed, options.limits, options.workers, reached
        )
    widest = max(row.high for row in standings)
    page = render("leaderboard", standings=standings, left_out=left_out, widest=widest)
    replace(store.folder / "leaderboard.html", page)
    rows = [
        [
            row.name,
            str(row.games),
            *(f"{100 * n:.2f}" for n in (row.share, row.low, row.high)),
            str(row.forfeits),
        ]
        for row in standings
    ]
    header = ["student", "games", "percent", "low", "high", "forfeits"]
    write_table(store.folder / "leaderboard.csv", [header, *rows])
    notes = [f"  {name} was left out: the bot {why}." for name, why in left_out.items()]
    return [f"Leaderboard: {store.folder / 'leaderboard.html'}", *notes]
