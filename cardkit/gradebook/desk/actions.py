"""What a marker can do at the desk. Each action is checked, saved, and published."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from cardkit.common.text import one_line
from cardkit.common.usage import UsageError
from cardkit.common.wording import counted, listed
from cardkit.gradebook import edits
from cardkit.gradebook.decisions import ASIDE, CELL, COMMENT, NOTE, Changes, Subject
from cardkit.gradebook.desk.listings import line_at
from cardkit.gradebook.desk.session import DeskSession, handle
from cardkit.gradebook.rows import Row, refusal_of
from cardkit.gradebook.rubric import REMARKS
from cardkit.gradebook.spreadsheets import figure, number_in
from cardkit.gradebook.store import WHOLE, digest

MAX_TEXT = 2000


class OutOfDateError(UsageError):
    """The page that asked does not show what now stands."""


@dataclass(frozen=True)
class Form:
    """What a page has sent. Each of `students` is a handle, a colon, and the work's version."""

    fields: Mapping[str, str]
    students: list[str]

    def __getitem__(self, name: str) -> str:
        return _within_limit(one_line(self.fields.get(name, "")))

    def lines(self, name: str) -> str:
        """Return a field that may have several lines."""
        text = "\n".join(map(one_line, self.fields.get(name, "").splitlines())).strip()
        return _within_limit(text)

    def number(self, name: str) -> int:
        """Return a field that the page itself fills in."""
        return int(self[name]) if self[name].isdecimal() else 0


def _within_limit(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise UsageError(f"That is longer than {MAX_TEXT:,} characters.")
    return text


def perform(session: DeskSession, form: Form) -> str:
    """Do it, and return what was done. A UsageError leaves everything as it was."""
    decisions, via = session.marks.decisions, f"desk {form['tab']}"
    if form["do"] == "undo":
        _require_unused_comments(session, form.number("action"))
        what = decisions.undo(form.number("action"), via).what
    elif form["do"] == "redo":
        what = decisions.redo(form.number("action"), via).what
    elif form["do"] in _ACTIONS:
        what, changes = _ACTIONS[form["do"]](session, form)
        for subject in _bearing_on(session, changes):
            last = decisions.last_change(subject)
            if last and last.number > form.number("seen") and last.via != via:
                raise OutOfDateError(
                    f"Not saved, because this has just been changed elsewhere, by {last.by}. "
                    "The page now shows that."
                )
        if not decisions.record(what, changes, via):
            return "Nothing to change"
    else:
        raise UsageError("The desk has no such action.")
    session.publish()
    return what


def _bearing_on(session: DeskSession, changes: Changes) -> set[Subject]:
    """A typed mark allows for the comments in its column, so it must have been made with them."""
    return {
        *changes,
        *(
            Subject(cell.key, NOTE, name)
            for cell in changes
            for name, note in session.marks.decisions.of(cell.key, NOTE).items()
            if cell.kind == CELL and note["column"] == cell.name
        ),
    }


def _rows(session: DeskSession, form: Form) -> list[Row]:
    rows = []
    for student in form.students or [""]:
        name, _, work = student.partition(":")
        if not (row := session.rows.get(name)) or row.entry.versions[WHOLE] != work:
            raise OutOfDateError("Not saved, because that hand-in has changed. Look at it again.")
        rows.append(row)
    return rows


def _column(form: Form, columns: Mapping[str, object]) -> str:
    if form["column"] not in columns:
        raise OutOfDateError(f"Not saved, because the rubric has no {form['column']}.")
    return form["column"]


def _mark(session: DeskSession, form: Form) -> tuple[str, Changes]:
    rows, text, why = _rows(session, form), form["value"], form["why"]
    column, changes = _column(form, rows[0].numbers), Changes()
    if text and (refusal := refusal_of(text, rows[0].numbers[column].most)):
        raise UsageError(f"Not saved: for {column}, {text} {refusal}.")
    if text and not why and column not in session.marks.rubric.by_hand:
        raise UsageError(f"Not saved yet: give the student a reason for overruling {column}.")
    is_for_a_group = len(rows) > 1 or form["group"]
    kept = []
    for row in rows:
        if is_for_a_group and not form["replace"] and has_own_mark(session, row, column):
            kept.append(row)
        else:
            changes |= edits.set_cell(row, column, text, why, row.entry.versions)
    what = f"Set {column} to {text}" if text else f"Cleared {column}"
    return f"{what}, but kept {counted(len(kept), 'own mark')}" if kept else what, changes


def has_own_mark(session: DeskSession, row: Row, column: str) -> bool:
    """Whether a marker has typed this mark for this student alone."""
    source = session.marks.decisions.source(Subject(row.entry.key, CELL, column))
    return bool(row.numbers[column].typed and source and len(source.keys) == 1)


def _remark(session: DeskSession, form: Form) -> tuple[str, Changes]:
    row = _rows(session, form)[0]
    return "Wrote the remarks", edits.set_cell(
        row, REMARKS, form.lines("value"), "", row.entry.versions
    )


def _wording(session: DeskSession, form: Form) -> dict[str, object]:
    """Points come off however they are written, as 2 or -2. Only +2 gives points back."""
    most = max(session.marks.rubric.columns.values())
    points = number_in(form["deduction"] or "0")
    if not form["text"]:
        raise UsageError("Not saved: a comment needs some words.")
    if points is None or abs(points) > most:
        raise UsageError(f"Not saved: the points off must be a number, {figure(most)} at most.")
    gives_back = points and form["deduction"].startswith("+")
    return {"text": form["text"], "deduction": -points if gives_back else abs(points)}


def _comment(session: DeskSession, form: Form) -> tuple[str, Changes]:
    """Attach a stored comment, or a new one. The same words and points are the same comment."""
    rows, decisions = _rows(session, form), session.marks.decisions
    column, stored, changes = _column(form, rows[0].marks), decisions.of("", COMMENT), Changes()
    if not (comment := form["comment"]):
        wording = _wording(session, form)
        comment = next((name for name in stored if stored[name] == wording), "")
        if not comment:
            comment = str(len(decisions.actions) + 1)
            changes[Subject("", COMMENT, comment)] = wording
    elif comment not in stored:
        raise OutOfDateError("Not saved, because that comment has been deleted.")
    else:
        column = _column_for(session, comment, column)
    for row in rows:
        anchor, line = form["anchor"], ""
        if anchor:
            line = line_at(session.marks.store.load(row.entry.key) or row.entry.record, anchor)
        note = {"comment": comment, "column": column, "anchor": anchor, "line": line}
        subject = Subject(row.entry.key, NOTE, digest([comment, column, anchor]))
        changes[subject] = note | edits.about(row.entry.versions, column)
    return f"Commented on {column}", changes


def columns_of_comments(session: DeskSession) -> dict[str, list[str]]:
    """Return the columns of the rubric that each stored comment has been made for."""
    decisions, columns = session.marks.decisions, defaultdict[str, set[str]](set)
    for action in decisions.actions:
        for subject, note in action.changes.items():
            if subject.kind == NOTE and note and action.number not in decisions.undone:
                columns[note["comment"]].add(note["column"])
    known = session.marks.rubric.columns.keys()
    return {comment: sorted(names & known) for comment, names in columns.items()}


def _column_for(session: DeskSession, comment: str, shown: str) -> str:
    """A comment that is used again goes to its own column, whichever the dialog shows."""
    own = columns_of_comments(session).get(comment) or [shown]
    if shown in own:
        return shown
    if len(own) > 1:
        raise UsageError(f"Not saved: that comment is for {listed(own, 'or')}. Choose the column.")
    return own[0]


def _detach(session: DeskSession, form: Form) -> tuple[str, Changes]:
    return "Took a comment off", {
        Subject(_rows(session, form)[0].entry.key, NOTE, form["note"]): None
    }


def _reword(session: DeskSession, form: Form) -> tuple[str, Changes]:
    return "Changed a comment", {Subject("", COMMENT, form["comment"]): _wording(session, form)}


def _delete(session: DeskSession, form: Form) -> tuple[str, Changes]:
    subjects = [Subject("", COMMENT, form["comment"]), *_notes_of(session, form["comment"])]
    return "Deleted a comment", dict.fromkeys(subjects)


def _settle(session: DeskSession, form: Form) -> tuple[str, Changes]:
    row, answer = _rows(session, form)[0], form["choice"] or form["value"]
    parts = session.rows, session.marks.decisions, row.entry.versions
    try:
        return "Settled", edits.settle(row, answer, *parts)
    except UsageError as why:
        raise UsageError(f"Not saved: {why}.") from None


def _confirm(session: DeskSession, form: Form) -> tuple[str, Changes]:
    row = _rows(session, form)[0]
    return "Kept the marks", edits.confirm(row, session.marks.decisions, row.entry.versions)


def _restore(session: DeskSession, form: Form) -> tuple[str, Changes]:
    keys = [key for key in session.marks.entries if handle(key) == form["value"]]
    return "Brought back", {Subject(key, ASIDE): None for key in keys}


def _notes_of(session: DeskSession, comment: str) -> list[Subject]:
    notes = session.marks.decisions.everything(NOTE)
    return [subject for subject, note in notes.items() if note["comment"] == comment]


def _require_unused_comments(session: DeskSession, number: int) -> None:
    """Undoing a comment's first use would take it from everyone who has had it since."""
    for action in session.marks.decisions.actions[number - 1 : number]:
        for subject in action.changes:
            made_here = subject.kind == COMMENT and subject.name == str(number)
            if made_here and set(_notes_of(session, subject.name)) - action.changes.keys():
                raise UsageError("Others have that comment too by now. Take it off instead.")


_ACTIONS: dict[str, Callable[[DeskSession, Form], tuple[str, Changes]]] = {
    action.__name__.lstrip("_"): action
    for action in (_mark, _remark, _comment, _detach, _reword, _delete, _settle, _confirm, _restore)
}
