"""The desk's pages. Each of the VIEWS has a template, and a method that gives it its values."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from jinja2 import ChoiceLoader, PackageLoader

from cardkit.common.usage import UsageError
from cardkit.common.wording import counted
from cardkit.gradebook import pages
from cardkit.gradebook.anonymity import Anonymiser
from cardkit.gradebook.criteria import MAX_TEXT
from cardkit.gradebook.decisions import COMMENT, CRITERION, NOTE, Action, Subject
from cardkit.gradebook.desk import class_table
from cardkit.gradebook.desk.actions import columns_of, has_own_mark
from cardkit.gradebook.desk.class_table import Selection
from cardkit.gradebook.desk.session import DeskSession, handle
from cardkit.gradebook.desk.settling import KnownClass
from cardkit.gradebook.desk.work_page import WorkPage, coloured, keyed_criteria
from cardkit.gradebook.export import Destination, ExportPlan
from cardkit.gradebook.identity import namesakes
from cardkit.gradebook.lms import SYSTEMS
from cardkit.gradebook.reports import group_failures
from cardkit.gradebook.results_folder import about_the_deadline
from cardkit.gradebook.rows import Row, typed_remarks
from cardkit.gradebook.similarity.side_by_side import SideBySide
from cardkit.gradebook.store import WHOLE

VIEWS = {
    "work": "Mark",
    "preview": "Student's page",
    "class": "Class",
    "mistakes": "Mistakes",
    "similar": "Too alike",
    "settle": "To settle",
    "rubric": "Rubric",
    "history": "History",
    "export": "Export",
}
_ABOUT_ONE_STUDENT = ("work", "preview")
_HANDED_ON = ("token", "hide", "view", "focus", "student", "sort", "show", "find")
_ACTIONS_SHOWN = 200
_TEMPLATES = pages.TEMPLATES.overlay(
    loader=ChoiceLoader([PackageLoader(__package__), PackageLoader(pages.__package__)])
)


class DeskPage:
    """One request's view of the class. With names hidden, the order gives none away either."""

    def __init__(self, session: DeskSession, query: Mapping[str, str]) -> None:
        self.session, self.marks, self.rubric = session, session.marks, session.marks.rubric
        self.query, self.hidden = query, bool(query.get("hide"))
        self.view = query["view"] if query.get("view") in VIEWS else "work"
        if self.view in _ABOUT_ONE_STUDENT and not session.rows:
            self.view = "settle"
        self.focus = query["focus"] if query.get("focus") in self.rubric.columns else ""
        chosen = {name: query.get(name, "") for name in ("sort", "show", "find")}
        self.selection, self.student = Selection(self.hidden, **chosen), query.get("student", "")
        self.order = self.selection.order(session, afresh=self.view == "class")
        is_left_out = self.student in session.rows and self.student not in self.order
        if self.view in _ABOUT_ONE_STUDENT and (is_left_out or not self.order):
            self.selection, chosen = Selection(self.hidden), {}
            self.order = self.selection.order(session)
        if self.student not in session.rows:
            self.student = next(iter(self.order), "")
        self._kept = {name: query.get(name, "") for name in ("token", "hide")} | chosen
        self._kept |= {"view": self.view, "focus": self.focus, "student": self.student}
        # The rest of the address, which no link hands on.
        self.passing = {name: v for name, v in query.items() if name not in _HANDED_ON}

    def html(self) -> str:
        """Render the page."""
        values = {
            "page": self,
            "rubric": self.rubric,
            "VIEWS": VIEWS,
            "MAX_TEXT": MAX_TEXT,
            "to_undo": self._to_undo(),
            "to_redo": self._to_redo(),
            "bank": self._bank(),
        }
        values |= getattr(self, f"_{self.view}")()
        return _TEMPLATES.get_template(f"{self.view}.html").render(values)

    def link(self, **changes: str) -> str:
        """Return the address of this page, with some of it changed."""
        return "?" + urlencode({name: v for name, v in (self._kept | changes).items() if v})

    def link_to(self, row: Row, **changes: str) -> str:
        """Return the address of a student's work, or of another view of them."""
        return self.link(**{"view": "work", "student": handle(row.entry.key), **changes})

    def name(self, key: str) -> str:
        """Return what to call a hand-in."""
        if self.hidden:
            return f"Student {self.session.numbers.get(handle(key), '(set aside)')}"
        return self.marks.store.state.labels.get(key, "")

    def ticket(self, row: Row) -> str:
        """Return what a form must send to act on the work that is shown."""
        return f"{handle(row.entry.key)}:{row.entry.versions[WHOLE]}"

    def anonymiser(self, row: Row) -> Anonymiser:
        """Return what takes the names out of a student's work, if that is wished."""
        return Anonymiser(row if self.hidden else None)

    def whom(self, action: Action) -> str:
        """Say whose marks an action changed."""
        keys = sorted(self.marks.decisions.original(action).keys)
        return counted(len(keys), "student") if len(keys) > 2 else ", ".join(map(self.name, keys))

    def has_own_mark(self, row: Row, column: str) -> bool:
        """Whether overruling a whole group would replace a mark that is this student's own."""
        return has_own_mark(self.session, row, column)

    def students_with(self, id: str) -> int:
        """Count those who have a comment, a level or an item."""
        keys = {use.key for use in self.marks.decisions.uses.get(id, ())}
        return sum(handle(key) in self.session.rows for key in keys)

    def neighbour(self, step: int) -> str:
        """Return the student who is so many places on."""
        return list(self.order)[(self.order[self.student] - 1 + step) % len(self.order)]

    def next_to_mark(self) -> str:
        """Return the next student for whom something waits, in the column that is in focus."""
        students, place, rows = list(self.order), self.order[self.student], self.session.rows
        onwards = [*students[place:], *students[: place - 1]]
        for student in filter(self.session.unfinished.__contains__, onwards):
            row = rows[student]
            if row.holds or not self.focus or self.focus in row.waiting(self.rubric):
                return student
        return ""

    def _within_reach(self) -> list[Action]:
        """Return the marker's actions that Undo and Redo may touch here, the latest first.

        Beside a student's work, those are about that student alone. Elsewhere it is the last one.
        """
        decisions, is_one = self.marks.decisions, self.view in _ABOUT_ONE_STUDENT
        actions = decisions.actions
        if is_one:
            actions = decisions.about.get(self.session.rows[self.student].entry.key, [])
        own = [a for a in actions[::-1] if a.by == decisions.marker and a.via.startswith("desk")]
        return own if is_one else own[:1]

    def _to_undo(self) -> Action | None:
        decisions = self.marks.decisions
        return next(filter(decisions.can_undo, map(decisions.original, self._within_reach())), None)

    def _to_redo(self) -> Action | None:
        decisions = self.marks.decisions
        return next(filter(decisions.can_redo, map(decisions.original, self._within_reach())), None)

    def _bank(self) -> list[dict[str, Any]]:
        """Return the comments, the most used first."""
        decisions = self.marks.decisions
        stored = decisions.of("", COMMENT)
        return [
            stored[id] | {"id": id, "columns": columns_of(self.session, id)}
            for id in sorted(stored, key=lambda id: (-len(decisions.uses[id]), int(id)))
        ]

    def _work(self) -> dict[str, Any]:
        row, parts = self.session.rows[self.student], ["", *self.rubric.columns]
        anonymiser = self.anonymiser(row)
        return {
            "row": row,
            "work": WorkPage(self.marks, row, anonymiser, self.focus),
            "anonymiser": anonymiser,
            "remarks": typed_remarks(row),
            "criteria": keyed_criteria(self.marks),
            "parts": [parts[(parts.index(self.focus) + step) % len(parts)] for step in (-1, 1)],
        }

    def _preview(self) -> dict[str, Any]:
        row = self.session.rows[self.student]
        return {"row": row, "feedback": self.anonymiser(row).html(self.marks.reports.page(row))}

    def _class(self) -> dict[str, Any]:
        return {"table": class_table, "criteria": keyed_criteria(self.marks)}

    def _mistakes(self) -> dict[str, Any]:
        everyone = Selection(self.hidden).order(self.session)
        found = group_failures(map(self.session.rows.__getitem__, everyone), self.rubric)
        if self.focus in self.rubric.exercises:
            found = [failure for failure in found if failure.exercise == self.focus]
        return {"failures": [(group, *self.marks.reports.example(group)) for group in found]}

    def _similar(self) -> dict[str, Any]:
        row, wanted = self.session.rows.get(self.student), self.query.get("pair", "")
        alike = SideBySide(self.marks, self.session.rows_by_key(), wanted, row)
        return {"alike": alike, "coloured": coloured}

    def _settle(self) -> dict[str, Any]:
        marks, rows, known = self.marks, self.session.rows_by_key(), KnownClass(self.marks)
        aside = [(entry, why) for entry in marks.entries.values() if (why := marks.aside(entry))]
        asked = self.session.rows.get(self.query.get("whose", ""))
        waiting = [
            row for row in rows.values() if row.holds or known.doubts(row) or known.strangers(row)
        ]
        return {
            "known": known,
            "asked": asked,
            "waiting": [asked] if asked else waiting,
            "rivals": namesakes(row.entry for row in rows.values()),
            "aside": [(handle(entry.key), entry.label, why["why"]) for entry, why in aside],
            "missing": marks.missing(rows),
            "warnings": list(about_the_deadline(marks, rows)),
        }

    def _rubric(self) -> dict[str, Any]:
        lost = sorted({id for row in self.session.rows.values() for id in row.lost})
        return {"criteria": keyed_criteria(self.marks), "lost": lost, "HAS": class_table.HAS}

    def _export(self) -> dict[str, Any]:
        destination, plan, refusal = Destination.last_of(self.marks.store), None, ""
        if destination and not self.hidden:
            try:
                plan = ExportPlan(self.marks, destination, self.session.rows_by_key())
            except UsageError as why:
                refusal = str(why)
        return {"SYSTEMS": SYSTEMS, "destination": destination, "plan": plan, "refusal": refusal}

    def _history(self) -> dict[str, Any]:
        """All of one student's, if the page was opened from their work, or else the latest."""
        decisions, row = self.marks.decisions, self.session.rows.get(self.student)
        theirs = [action for action in decisions.actions if row and row.entry.key in action.keys]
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
            is_public = "about" in value or subject.kind in (COMMENT, CRITERION)
            return ", ".join(filter(None, words)) if is_public or not self.hidden else ""

        found = (said(subject, value) for subject, value in action.changes.items() if value)
        return "; ".join(list(dict.fromkeys(filter(None, found)))[:5])
