"""An open results folder: its hand-ins, its decisions, and the rows that follow from them."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from cardkit.catalogue.courses import Course
from cardkit.catalogue.own_exercises import OWN_FILE, load_course
from cardkit.common.usage import UsageError
from cardkit.common.wording import counted, listed
from cardkit.gradebook.class_list import read_class_list
from cardkit.gradebook.decisions import (
    ASIDE,
    OWNERS,
    TIMES,
    Changes,
    Decisions,
    Subject,
    Value,
)
from cardkit.gradebook.identity import namesakes
from cardkit.gradebook.lateness import Timing
from cardkit.gradebook.old_formats import doubts_about, withdraw_from_pages
from cardkit.gradebook.owners import Claim, Ownership, assign
from cardkit.gradebook.people import Person, first_time
from cardkit.gradebook.reports import Reports
from cardkit.gradebook.rows import Row, build_row
from cardkit.gradebook.rubric import DAYS_LATE, Rubric, choose_rubric
from cardkit.gradebook.sheet import FIRST_ROW, Sheet
from cardkit.gradebook.sheet_import import SheetImport
from cardkit.gradebook.store import ADDED, RUBRIC, SHEET, WHOLE, Entry, Store, holding

STOPPED = "grade was stopped before it finished, so run it on this hand-in again"

_LISTED = 15


class ResultsFolder:
    """A folder that `grade` writes. Whoever opens it or writes to it must be `holding` it."""

    def __init__(self, store: Store, course: Course, rubric: Rubric, marker: str = "") -> None:
        self.store, self.course, self.rubric = store, course, rubric
        self.decisions, self.sheet = Decisions(store, marker), Sheet(store)
        self.class_list = read_class_list(store.class_list) if store.class_list.is_file() else None
        self.list_digest = digest_of_list(store.class_list)
        self.entries = {
            key: Entry.added(key, label)
            for key, label in store.state.labels.items()
            if key.startswith(ADDED)
        } | {record.key: Entry.of(label, record) for label, record in store.records()}
        self.reports = Reports(store, rubric, course)
        withdraw_from_pages(store, self.sheet, self.decisions)

    @classmethod
    def at(cls, folder: Path, marker: str = "") -> "ResultsFolder":
        """Open a folder that has been marked into, with the rubric that it keeps."""
        course = load_course(kept_exercises(store := Store(folder)))
        return cls(store, course, choose_rubric(course, None, folder / RUBRIC), marker)

    def take_in(self) -> SheetImport:
        """Record whatever has been typed into the sheet."""
        self.decisions.catch_up()
        typed = SheetImport(
            self.store, self.sheet, self.decisions, self.rubric, self.entries, self.rows
        )
        typed.run()
        return typed

    def publish(self) -> dict[str, Row]:
        """Bring the pages, the report and the sheet up to date, and return their rows."""
        self.decisions.catch_up()
        rows = self.rows()
        self.reports.write(rows, self.missing(rows))
        self.sheet.write(list(rows.values()), self.rubric)
        return rows

    def aside(self, entry: Entry) -> Value | None:
        """Return why a hand-in has no row. One that was replaced comes back if it changes."""
        decision = self.decisions.get(Subject(entry.key, ASIDE))
        work = entry.versions[WHOLE]
        return decision if decision and decision.get("work", work) == work else None

    def rows(self, people: Sequence[Person] | None = None, system: str = "") -> dict[str, Row]:
        """Return the rows in the sheet's order. `people` take the place of the class list."""
        entries = [entry for entry in self.entries.values() if not self.aside(entry)]
        entries.sort(key=lambda entry: entry.label.casefold())
        replaced = {
            decision["into"]: entry
            for entry in self.entries.values()
            if entry.record.id and "into" in (decision := self.aside(entry) or {})
        }
        claims = [self._claim(entry, replaced.get(entry.key, entry)) for entry in entries]
        owners = assign(claims, self.class_list if people is None else people, system)
        rivals, rows = namesakes(entries), {}
        times_named = Counter(entry.record.name for entry in entries)
        unfinished = {*self.store.state.unread, *self.store.state.unmarked}
        for entry in entries:
            owner = owners[entry.key]
            doubts = [*self._doubts(entry, rivals.get(entry.key, ()), owners), *owner.doubts]
            remarks = owner.remarks
            if names := self.given_to(entry):
                remarks = [f"you gave it to {listed(names, 'and')}", *remarks]
            owner = replace(owner, doubts=doubts, remarks=remarks)
            own_name = [entry.record.name] if times_named[entry.record.name] == 1 else []
            timing = self._timing(entry, owner.people, [*names, *own_name])
            rows[entry.key] = self._row(entry, owner, timing, entry.key in unfinished)
        return rows

    def with_new_marks(self, row: Row) -> Row:
        """Return one row afresh, after decisions that had no bearing on whose work is whose."""
        owner = Ownership(row.people, row.doubts, row.owner_remarks, row.strangers)
        return self._row(row.entry, owner, row.timing, row.is_unfinished)

    def _row(self, entry: Entry, owner: Ownership, timing: Timing, is_unfinished: bool) -> Row:
        row = build_row(entry, self.rubric, self.decisions, owner, timing)
        row.given_to, row.is_unfinished = self.given_to(entry), is_unfinished
        if is_unfinished:
            row.hold(STOPPED)
        return row

    def missing(self, rows: dict[str, Row]) -> list[Person]:
        """Return those of the class list who have no hand-in."""
        there = {person for row in rows.values() for person in row.people}
        return [person for person in self.class_list or () if person not in there]

    def given_to(self, entry: Entry) -> Sequence[str]:
        """Return the names of those to whom a marker has given a hand-in."""
        return self._owners(entry).get("names") or ()

    def learn_times(self, owners: Mapping[str, Sequence[Person]], source: str) -> None:
        """Keep what a gradebook says of its people's times and extensions, for their hand-ins.

        The first time that is learnt for a piece of work stays, as a later one is of other work.
        """
        changes: Changes = {}
        for key, people in owners.items():
            if key in self.store.state.unread:  # It is not known yet which work the time is of.
                continue
            subject, work = Subject(key, TIMES), self.entries[key].versions[WHOLE]
            value: Value = {
                "of": [person.name for person in people],
                "submitted": first_time(people),
                "work": work,
                "granted": [end for person in people for end in person.extensions],
            }
            known = self.decisions.get(subject)
            if known and _has_the_time_already(known, value):
                value |= {"submitted": known["submitted"], "work": known["work"]}
            if known or value["submitted"] or value["granted"]:
                changes[subject] = value
        self.decisions.record(f"Read the times in {source}", changes, "export")

    def _timing(self, entry: Entry, people: Sequence[Person], more: Sequence[str]) -> Timing:
        """Return when a hand-in came, and its extensions.

        Names in a readme do not count, since anyone could name someone there who has an extension.
        """
        names = [entry.label, entry.record.id, *more]
        names += [name for person in people for name in (person.name, person.id, *person.logins)]
        learnt = self.decisions.get(Subject(entry.key, TIMES)) or {}
        submitted = self._submitted(entry, first_time(people), learnt)
        if not (late := self.rubric.late):
            return Timing(submitted)
        ends = [end for person in people for end in person.extensions] + learnt.get("granted", [])
        return Timing(submitted, late.extensions_of(names), late.later_than_the_deadline(ends))

    def _submitted(self, entry: Entry, in_the_list: str, learnt: Value) -> str:
        """Return the time at which the present work was handed in, or "".

        A time that was known before the work changed is that of the earlier work.
        """
        if entry.record.submitted:
            return entry.record.submitted
        if in_the_list and entry.record.stale_class_list != self.list_digest:
            return in_the_list
        is_current = learnt.get("work") == entry.versions[WHOLE]
        return str(learnt["submitted"]) if is_current and learnt["submitted"] > in_the_list else ""

    def _owners(self, entry: Entry) -> Value:
        return self.decisions.get(Subject(entry.key, OWNERS)) or {}

    def _claim(self, entry: Entry, replaced: Entry) -> Claim:
        """Return all the evidence on whose a hand-in is.

        Work that replaces a hand-in from a download takes over its id.
        """
        record, decision = (entry if entry.record.id else replaced).record, self._owners(entry)
        return Claim(
            *(entry.key, entry.label, record.name, record.system, record.id, record.sure),
            sources=tuple(record.sources),
            readme=entry.readme,
            decided=tuple(decision["names"]) if decision.get("names") else None,
            accepted=decision.get("readme") == [entry.readme.name, entry.readme.username],
        )

    def _doubts(
        self, entry: Entry, rivals: Sequence[Entry], owners: dict[str, Ownership]
    ) -> Iterator[str]:
        def told_apart(other: Entry) -> bool:
            own, theirs = owners[entry.key].people, owners[other.key].people
            decided = other.key in self._owners(entry).get("apart", ())
            decided |= entry.key in self._owners(other).get("apart", ())
            return decided or bool(own and theirs and not set(own) & set(theirs))

        if unsettled := [other.label for other in rivals if not told_apart(other)]:
            yield f"may be the same student as {listed(unsettled[:3], 'or')}"
        if not self._owners(entry):
            yield from doubts_about(entry.record)


def _has_the_time_already(known: Value, news: Value) -> bool:
    """Whether a gradebook's time is for work that has one, or is no later than the one known."""
    if not known["submitted"] or known["of"] != news["of"]:
        return False
    return bool(known["work"] == news["work"] or known["submitted"] >= news["submitted"])


@contextmanager
def opened(folder: Path) -> Iterator[ResultsFolder]:
    """Hold a folder that has been marked into, and open it."""
    require_marks(folder)
    with holding(folder):
        yield ResultsFolder.at(folder)


def digest_of_list(path: Path) -> str:
    """Return what stands for a class list, or for none."""
    return hashlib.sha256(path.read_bytes() if path.is_file() else b"").hexdigest()[:12]


def require_marks(folder: Path) -> None:
    """Refuse a folder that `grade` has not written."""
    if not Store(folder).exists:
        raise UsageError(f"{folder} holds no marks. Give the folder that grade's --out named.")


def kept_exercises(store: Store) -> Path | None:
    """Return the copy of an instructor's file that a folder was marked with, if it has one."""
    return store.private / OWN_FILE if (store.private / OWN_FILE).is_file() else None


def section(title: str, lines: Sequence[str], most: int | None = _LISTED) -> list[str]:
    """Return the lines under a title, or nothing if there are none."""
    shown = [f"  {line}" for line in lines[:most]]
    more = [f"  and {len(lines) - len(shown)} more"] if len(lines) > len(shown) else []
    return [f"{title}:", *shown, *more] if lines else []


def refused(rows: dict[str, Row]) -> list[str]:
    """List each cell that is no mark, by its row and column."""
    cells = [
        f"row {number} ({row.student}), column {name}: {mark.cell[:40]} {mark.refusal}"
        for number, row in enumerate(rows.values(), start=FIRST_ROW)
        for name, mark in row.numbers.items()
        if mark.refusal
    ]
    return section(f"Refused in {SHEET}, and not exported", cells, None)


def about_the_deadline(marks: ResultsFolder, rows: dict[str, Row]) -> Iterator[str]:
    """Yield what would otherwise let a deadline or an extension pass unnoticed."""
    if not (late := marks.rubric.late):
        return
    used = {name for row in rows.values() for name in row.timing.extensions}
    if unused := [name for name in late.extensions if name not in used]:
        yield f"No hand-in goes by the name on these extensions: {', '.join(unused)}."
    undecided = (row for row in rows.values() if not (row.percent or row.total.typed))
    untimed = [row for row in undecided if not (row.days.cell or row.timing.submitted)]
    if untimed and late.has_a_penalty:
        yield (
            f"No time of handing in is known for {counted(len(untimed), 'row')}. Type their "
            f"{DAYS_LATE}, or give a class list that has the times. An export to Moodle finds "
            "them in its worksheet."
        )
