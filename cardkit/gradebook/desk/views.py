"""The desk's pages."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from jinja2 import ChoiceLoader, PackageLoader

from cardkit.common.wording import counted
from cardkit.gradebook import pages
from cardkit.gradebook.decisions import COMMENT, NOTE, Action, Subject
from cardkit.gradebook.desk.actions import MAX_TEXT, columns_of_comments, has_own_mark
from cardkit.gradebook.desk.listings import Hider, changes_between, lines_of
from cardkit.gradebook.desk.session import DeskSession, handle
from cardkit.gradebook.identity import namesakes
from cardkit.gradebook.reports import group_failures
from cardkit.gradebook.results_folder import about_the_deadline
from cardkit.gradebook.rows import Row, typed_remarks
from cardkit.gradebook.store import WHOLE, StudentRecord, digest
from cardkit.gradebook.student_text import Writing

VIEWS = {
    "work": "Students",
    "mistakes": "Mistakes",
    "settle": "To settle",
    "comments": "Comments",
    "history": "History",
}
_ACTIONS_SHOWN = 200
_TEMPLATES = pages.TEMPLATES.overlay(
    loader=ChoiceLoader([PackageLoader(__package__), PackageLoader(pages.__package__)])
)


class DeskPage:
    """One request's view of the class. With names hidden, the order gives none away either."""

    def __init__(self, session: DeskSession, query: Mapping[str, str]) -> None:
        self.session, self.marks, self.rubric = session, session.marks, session.marks.rubric
        self.hidden = bool(query.get("hide"))
        self.view = query["view"] if query.get("view") in VIEWS else "work"
        self.focus = query["focus"] if query.get("focus") in self.rubric.columns else ""
        self.order = sorted(session.rows) if self.hidden else list(session.rows)
        self._numbers = {student: number for number, student in enumerate(self.order, start=1)}
        self.student = query.get("student", "")
        if self.student not in session.rows:
            self.student = self.order[0] if self.order else ""
        self._query = {name: query.get(name, "") for name in ("token", "hide")}
        self._query |= {"view": self.view, "focus": self.focus, "student": self.student}

    @property
    def work(self) -> str:
        """What changes when any hand-in does, so that the page is then drawn afresh."""
        return digest([row.entry.versions for row in self.session.rows.values()])

    def html(self) -> str:
        """Render the page."""
        view = self.view if self.student or self.view != "work" else "settle"
        values = {
            "page": self,
            "rubric": self.rubric,
            "VIEWS": VIEWS,
            "MAX_TEXT": MAX_TEXT,
            "held": [row for row in self.session.rows.values() if row.holds],
            "to_undo": self._to_undo(),
            "to_redo": self._to_redo(),
            "bank": self._bank(),
        }
        return _TEMPLATES.get_template(f"{view}.html").render(values | getattr(self, f"_{view}")())

    def link(self, **changes: str) -> str:
        """Return the address of this page, with some of it changed."""
        return "?" + urlencode(
            {name: value for name, value in (self._query | changes).items() if value}
        )

    def link_to(self, row: Row, **changes: str) -> str:
        """Return the address of a student's work."""
        return self.link(view="work", student=handle(row.entry.key), **changes)

    def name(self, key: str) -> str:
        """Return what to call a hand-in."""
        if self.hidden:
            return f"Student {self._numbers.get(handle(key), '(set aside)')}"
        return self.marks.store.state.labels.get(key, "")

    def ticket(self, row: Row) -> str:
        """Return what a form must send to act on the work that is shown."""
        return f"{handle(row.entry.key)}:{row.entry.versions[WHOLE]}"

    def hider(self, row: Row) -> Hider:
        """Return what takes the names out of a student's work, if that is wished."""
        return Hider(row if self.hidden else None)

    def whom(self, action: Action) -> str:
        """Say whose marks an action changed."""
        keys = sorted(self.marks.decisions.original(action).keys)
        return counted(len(keys), "student") if len(keys) > 2 else ", ".join(map(self.name, keys))

    def is_done(self, row: Row) -> bool:
        """Whether nothing here waits for a marker."""
        waiting = row.waiting(self.rubric)
        return not row.holds and not (self.focus in waiting if self.focus else waiting)

    def has_own_mark(self, row: Row, column: str) -> bool:
        """Whether overruling a whole group would replace a mark that is this student's own."""
        return has_own_mark(self.session, row, column)

    def _within_reach(self) -> list[Action]:
        """Return the marker's actions that Undo and Redo may touch here, the latest first.

        Beside a student's work, those are about that student alone. Elsewhere it is the last one.
        """
        decisions = self.marks.decisions
        own = [
            action
            for action in reversed(decisions.actions)
            if action.by == decisions.marker and action.via.startswith("desk")
        ]
        if self.view == "work" and self.student:
            key = self.session.rows[self.student].entry.key
            return [action for action in own if decisions.original(action).keys == {key}]
        return own[:1]

    def _to_undo(self) -> Action | None:
        decisions = self.marks.decisions
        return next(filter(decisions.can_undo, map(decisions.original, self._within_reach())), None)

    def _to_redo(self) -> Action | None:
        decisions = self.marks.decisions
        return next(filter(decisions.can_redo, map(decisions.original, self._within_reach())), None)

    def _bank(self) -> list[dict[str, Any]]:
        """Return the comments, the most used first."""
        notes, columns = self.marks.decisions.everything(NOTE), columns_of_comments(self.session)
        uses = Counter(comment for _, comment in {(s.key, n["comment"]) for s, n in notes.items()})
        stored = self.marks.decisions.of("", COMMENT)
        return [
            stored[name] | {"id": name, "uses": uses[name], "columns": columns.get(name, [])}
            for name in sorted(stored, key=lambda name: (-uses[name], int(name)))
        ]

    def _work(self) -> dict[str, Any]:
        rows, store = self.session.rows, self.marks.store
        row, place = rows[self.student], self.order.index(self.student)
        record, hider = store.load(row.entry.key) or row.entry.record, self.hider(row)
        onwards = [*self.order[place + 1 :], *self.order[:place]]
        parts = ["", *self.rubric.columns]
        earlier = self._work_that_was_marked(row)
        return {
            "row": row,
            "record": record,
            "hider": hider,
            "lines": lambda source: lines_of(source, hider.code(source)),
            "notes": [note for mark in row.marks.values() for note in mark.notes],
            "remarks": typed_remarks(row),
            "facts": self._facts(row),
            "writings": self._writings(record, hider),
            "changes": earlier and hider.text(changes_between(earlier, record)),
            "place": place + 1,
            "everyone": [rows[student] for student in self.order],
            "neighbours": [self.order[(place + step) % len(rows)] for step in (-1, 1)],
            "undone": next((student for student in onwards if not self.is_done(rows[student])), ""),
            "parts": [parts[(parts.index(self.focus) + step) % len(parts)] for step in (-1, 1)],
        }

    def _work_that_was_marked(self, row: Row) -> StudentRecord | None:
        """Return the earlier version of the work, if a decision was made on one."""
        marks, notes = row.numbers.values(), self.marks.decisions.of(row.entry.key, NOTE)
        outdated = [mark.typed for mark in marks if mark.typed and mark.typed_is_outdated]
        outdated += [notes[note.id] for mark in marks for note in mark.notes if note.outdated]
        return self.marks.store.load(row.entry.key, outdated[0]["work"]) if outdated else None

    def _facts(self, row: Row) -> list[str]:
        """Return the remarks that need no decision. Those about the owner may hold a name."""
        left_out = [*row.holds, *(row.owner_remarks if self.hidden else ())]
        hider = self.hider(row)
        return [hider.text(remark) for remark in row.remarks if remark not in left_out]

    def _writings(self, record: StudentRecord, hider: Hider) -> list[tuple[str, Writing]]:
        if self.focus in self.rubric.exercises:
            return []
        return [
            (place, replace(cell, text=hider.text(cell.text), heading=hider.text(cell.heading)))
            for place, cell in self.marks.reports.writings(record)
        ]

    def _mistakes(self) -> dict[str, Any]:
        found = group_failures((self.session.rows[student] for student in self.order), self.rubric)
        if self.focus in self.rubric.exercises:
            found = [failure for failure in found if failure.exercise == self.focus]
        return {"failures": [(group, *self.marks.reports.example(group)) for group in found]}

    def _settle(self) -> dict[str, Any]:
        marks, rows = self.marks, {row.entry.key: row for row in self.session.rows.values()}
        aside = [(entry, why) for entry in marks.entries.values() if (why := marks.aside(entry))]
        return {
            "rivals": namesakes(row.entry for row in rows.values()),
            "aside": [(handle(entry.key), entry.label, why["why"]) for entry, why in aside],
            "missing": marks.missing(rows),
            "warnings": list(about_the_deadline(marks, rows)),
        }

    def _comments(self) -> dict[str, Any]:
        return {}

    def _history(self) -> dict[str, Any]:
        """All of one student's, if the page was opened from their work, or else the latest."""
        decisions, row = self.marks.decisions, self.session.rows.get(self.student)
        theirs = [
            action
            for action in decisions.actions
            if row and any(subject.key == row.entry.key for subject in action.changes)
        ]
        return {
            "row": row,
            "theirs": theirs[::-1],
            "latest": decisions.actions[: -_ACTIONS_SHOWN - 1 : -1],
            "details": self._details,
        }

    def _details(self, action: Action) -> str:
        def said(subject: Subject, value: dict[str, Any]) -> str:
            words = [value.get("text"), *(value.get("names") or ()), value.get("why")]
            if subject.kind == NOTE:
                words = [self.marks.decisions.of("", COMMENT).get(value["comment"], {}).get("text")]
            private = self.hidden and "about" not in value and subject.kind != COMMENT
            return "" if private else ", ".join(filter(None, words))

        found = (said(subject, value) for subject, value in action.changes.items() if value)
        return "; ".join(list(dict.fromkeys(filter(None, found)))[:5])
