"""What a marker can do at the desk. Each form is checked, and then saved as one decision.

An export takes two forms: one chooses a gradebook, and one writes what the page then showed.
"""

import base64
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from cardkit.common.text import file_stem, keep_a_copy, one_line
from cardkit.common.usage import UsageError
from cardkit.common.wording import counted, listed
from cardkit.gradebook import edits
from cardkit.gradebook.criteria import MAX_TEXT, Criterion
from cardkit.gradebook.decisions import (
    ASIDE,
    CELL,
    COMMENT,
    CRITERION,
    DISMISSED,
    NOTE,
    OWNERS,
    Changes,
    Subject,
    Value,
)
from cardkit.gradebook.desk.session import DeskSession, handle
from cardkit.gradebook.desk.settling import KnownClass
from cardkit.gradebook.desk.suggestions import Suggestion, open_suggestions
from cardkit.gradebook.export import Destination, ExportOptions, ExportPlan, feedback_beside
from cardkit.gradebook.listings import Listings
from cardkit.gradebook.lms import SYSTEMS
from cardkit.gradebook.owners import doubts_about_names
from cardkit.gradebook.rows import Row, criterion_in_force, refusal_of
from cardkit.gradebook.rubric import REMARKS
from cardkit.gradebook.spreadsheets import figure, number_in
from cardkit.gradebook.store import WHOLE, digest


class OutOfDateError(UsageError):
    """The page that asked does not show what now stands."""


class NoReasonError(UsageError):
    """The form lacks its reason, to which the page takes the marker."""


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
        _require_that_it_was_seen(session, changes, form.number("seen"), via)
        what = what if decisions.record(what, changes, via) else "Nothing to change"
    elif form["do"] in _EXPORTS:
        what = _EXPORTS[form["do"]](session, form)
    else:
        raise UsageError("The desk has no such action.")
    session.update_rows()
    return _outcome_of_settling(session, form, what) if form["do"] == "settle" else what


def _require_that_it_was_seen(session: DeskSession, changes: Changes, seen: int, via: str) -> None:
    for subject in _bearing_on(session, changes):
        last = session.marks.decisions.last_change(subject)
        if last and last.number > seen and last.via != via:
            raise OutOfDateError(
                f"Not saved, because this has just been changed elsewhere, by {last.by}. "
                "The page now shows that."
            )


def _bearing_on(session: DeskSession, changes: Changes) -> set[Subject]:
    """Return the subjects that a marker must have seen before making these changes.

    A typed mark allows for the comments in its column, so those are among them.
    """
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
    if text:
        _require_a_sound_mark(session, form, rows, column)
    is_for_a_group = len(rows) > 1 or form["group"]
    kept = []
    for row in rows:
        if is_for_a_group and not form["replace"] and has_own_mark(session, row, column):
            kept.append(row)
        else:
            changes |= edits.set_cell(row, column, text, why, row.entry.versions)
    what = f"Set {column} to {text}" if text else f"Cleared {column}"
    what += f", but kept {counted(len(kept), 'own mark')}" if kept else ""
    return what, _as_a_groups(changes) if is_for_a_group else changes


def _require_a_sound_mark(session: DeskSession, form: Form, rows: list[Row], column: str) -> None:
    if refusal := refusal_of(form["value"], rows[0].numbers[column].most):
        raise UsageError(f"Not saved: for {column}, {form['value']} {refusal}.")
    is_left_to_a_person = all(column in row.entry.record.unchecked for row in rows)
    if not (form["why"] or is_left_to_a_person or column in session.marks.rubric.by_hand):
        raise NoReasonError(f"Not saved yet: give the student a reason for overruling {column}.")


def _as_a_groups(cells: Changes) -> Changes:
    return {cell: value and value | {"group": True} for cell, value in cells.items()}


def has_own_mark(session: DeskSession, row: Row, column: str) -> bool:
    """Whether a marker has typed this mark for this student alone.

    In an older log a group's marks have no label, and are known by being set in one action.
    """
    typed = row.numbers[column].typed
    source = session.marks.decisions.source(Subject(row.entry.key, CELL, column))
    if not (typed and source) or typed.get("group"):
        return False
    return len({cell.key for cell in source.changes if cell.kind == CELL}) == 1


def _remark(session: DeskSession, form: Form) -> tuple[str, Changes]:
    row = _rows(session, form)[0]
    return "Wrote the remarks", edits.set_cell(
        row, REMARKS, form.lines("value"), "", row.entry.versions
    )


def _wording(session: DeskSession, form: Form) -> dict[str, object]:
    """Return the text and the deduction of the comment in a form.

    Points come off however they are written, as 2 or -2. Only +2 gives points back.
    """
    most = max(session.marks.rubric.columns.values())
    points = number_in(form["deduction"] or "0")
    if not form["text"]:
        raise UsageError("Not saved: a comment needs some words.")
    if points is None or abs(points) > most:
        raise UsageError(f"Not saved: the points off must be a number, {figure(most)} at most.")
    gives_back = points and form["deduction"].startswith("+")
    return {"text": form["text"], "deduction": -points if gives_back else abs(points)}


def _stored_comment(session: DeskSession, form: Form) -> Subject:
    if not session.marks.decisions.get(comment := Subject("", COMMENT, form["comment"])):
        raise OutOfDateError("Not saved, because that comment has been deleted.")
    return comment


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
    else:
        column = _column_for(session, _stored_comment(session, form).name, column)
    for row in rows:
        changes |= _note(session, row, column, comment, form["anchor"])
    return f"Commented on {column}", changes


def _note(
    session: DeskSession,
    row: Row,
    column: str,
    comment: str,
    anchor: str,
    id: str = "",
    **words: str,
) -> Changes:
    """Return the decision that gives a student a comment or an item, perhaps on a line."""
    place: Value = {"anchor": "", "line": ""}
    if anchor:
        place = _listings(session, row).about(anchor)
    subject = Subject(row.entry.key, NOTE, id or digest([comment, column, anchor]))
    note = {"comment": comment, "column": column, **place, **words}
    return {subject: note | edits.about(row.entry.versions, column)}


def _listings(session: DeskSession, row: Row) -> Listings:
    return Listings(session.marks.store.record_of(row.entry))


def columns_of(session: DeskSession, comment: str) -> list[str]:
    """Return the columns of the rubric that a stored comment has been made for."""
    used = +session.marks.decisions.columns[comment]
    return sorted(used.keys() & session.marks.rubric.columns.keys())


def _column_for(session: DeskSession, comment: str, shown: str) -> str:
    """Return the column for a comment. One that is reused goes to its own, whichever is shown."""
    own = columns_of(session, comment) or [shown]
    if shown in own:
        return shown
    if len(own) > 1:
        raise UsageError(f"Not saved: that comment is for {listed(own, 'or')}. Choose the column.")
    return own[0]


def _criterion(session: DeskSession, form: Form) -> Criterion:
    marks = session.marks
    if not (criterion := criterion_in_force(marks.rubric, marks.decisions, form["criterion"])):
        raise OutOfDateError("Not saved, because the rubric no longer has that.")
    return criterion


def _apply(session: DeskSession, form: Form) -> tuple[str, Changes]:
    """Give a student a level or an item.

    A level takes the place of another, or of a typed mark. Items come off either.
    """
    row, criterion = _rows(session, form)[0], _criterion(session, form)
    column, name = criterion.column, criterion.name
    if not criterion.is_level:
        return f"Applied {name}", _note(session, row, column, criterion.id, form["anchor"])
    level = {"level": criterion.id, "text": figure(criterion.points), "less": 0, "why": ""}
    cell = Subject(row.entry.key, CELL, column)
    return f"Set {column} to {name}", {cell: level | edits.about(row.entry.versions, column)}


def _withdraw(session: DeskSession, form: Form) -> tuple[str, Changes]:
    """Take a level or an item from one student, from every line that it is on."""
    key, uses = _rows(session, form)[0].entry.key, session.marks.decisions.uses[form["criterion"]]
    known = session.marks.rubric.criteria.get(form["criterion"])
    what = f"Took off {known.name if known else form['criterion']}"
    return what, dict.fromkeys(use for use in uses if use.key == key)


def _revise(session: DeskSession, form: Form) -> tuple[str, Changes]:
    """Change a level or an item for everyone."""
    rubric = session.marks.rubric
    original, points = rubric.criteria[_criterion(session, form).id], form["points"]
    points = points if original.is_level else points.lstrip("-−")
    if refusal := refusal_of(points, rubric.by_hand[original.column]):
        raise UsageError(f"Not saved: for {original.name}, {points or 'nothing'} {refusal}.")
    if not form["text"]:
        raise UsageError("Not saved: the student needs some words.")
    new, was = [number_in(points), form["text"]], [original.points, original.says]
    change = None if new == was else {"points": new[0], "text": new[1], "was": was}
    return f"Changed {original.name}", {Subject("", CRITERION, original.id): change}


def _suggestion(session: DeskSession, form: Form) -> tuple[Row, Suggestion]:
    row = _rows(session, form)[0]
    for suggestion in open_suggestions(session.marks, row, _listings(session, row)):
        if suggestion.id == form["suggestion"]:
            return row, suggestion
    raise OutOfDateError("That suggestion has been dealt with already.")


def _accept(session: DeskSession, form: Form) -> tuple[str, Changes]:
    row, (id, advice, line, column, item) = _suggestion(session, form)
    words = {"text": f"{advice.title}.", "advice": advice.words}
    changes = _note(session, row, column, item.id if item else "", line.anchor, id=id, **words)
    return f"Accepted: {advice.title}", changes


def _dismiss(session: DeskSession, form: Form) -> tuple[str, Changes]:
    row, suggestion = _suggestion(session, form)
    subject = Subject(row.entry.key, DISMISSED, suggestion.id)
    return f"Dismissed: {suggestion.advice.title}", {subject: {"kind": suggestion.advice.id}}


def _detach(session: DeskSession, form: Form) -> tuple[str, Changes]:
    return "Took a comment off", {
        Subject(_rows(session, form)[0].entry.key, NOTE, form["note"]): None
    }


def _reword(session: DeskSession, form: Form) -> tuple[str, Changes]:
    return "Changed a comment", {_stored_comment(session, form): _wording(session, form)}


def _delete(session: DeskSession, form: Form) -> tuple[str, Changes]:
    """Take a comment from everyone, or a level or an item that the rubric no longer has."""
    uses = sorted(session.marks.decisions.uses[form["comment"]])
    return "Deleted a comment", dict.fromkeys([Subject("", COMMENT, form["comment"]), *uses])


def _settle(session: DeskSession, form: Form) -> tuple[str, Changes]:
    row, answer = _rows(session, form)[0], form["choice"] or form["value"]
    parts = session.rows, session.marks.decisions, row.entry.versions
    try:
        changes = edits.settle(row, answer, *parts)
    except UsageError as why:
        raise UsageError(f"Not saved: {why}.") from None
    subject, known = Subject(row.entry.key, OWNERS), KnownClass(session.marks)
    names = (changes.get(subject) or {}).get("names", ())
    if known.people and (doubts := doubts_about_names(names, known.people)):
        raise UsageError(f"Not saved: going by {known.source}, {doubts[0]}.")
    return "Settled", changes


def _outcome_of_settling(session: DeskSession, form: Form, what: str) -> str:
    """Return what to tell a marker who has answered a doubt about an owner.

    An answer may leave a doubt, or name someone whom there is no list to look up in.
    """
    if not (row := session.rows.get(form.students[0].partition(":")[0])):
        return what
    known = KnownClass(session.marks)
    if doubts := known.doubts(row):
        return f"It is not settled yet: {doubts[0]}"
    if row.given_to and not known.people:
        return f"Gave it to {listed(row.given_to, 'and')}. There is no class list to check that by"
    return what


def _confirm(session: DeskSession, form: Form) -> tuple[str, Changes]:
    row = _rows(session, form)[0]
    return "Kept the marks", edits.confirm(row, session.marks.decisions, row.entry.versions)


def _restore(session: DeskSession, form: Form) -> tuple[str, Changes]:
    keys = [key for key in session.marks.entries if handle(key) == form["value"]]
    return "Brought back", {Subject(key, ASIDE): None for key in keys}


def _require_unused_comments(session: DeskSession, number: int) -> None:
    """Refuse to undo a comment's first use if others have had that comment since."""
    for action in session.marks.decisions.actions[number - 1 : number]:
        for subject in action.changes:
            made_here = subject.kind == COMMENT and subject.name == str(number)
            if made_here and session.marks.decisions.uses[subject.name] - action.changes.keys():
                raise UsageError("Others have that comment too by now. Take it off instead.")


def _choose_gradebook(session: DeskSession, form: Form) -> str:
    """Take the file that the page has sent, or else the last one again, with new options."""
    _require_the_folder(session)
    if form["system"] not in SYSTEMS:
        raise UsageError("Choose the system that the file is from.")
    choices = ExportOptions(form["column"] or None, bool(form["scale"]), bool(form["no_policy"]))
    with TemporaryDirectory() as folder:
        if form["file"]:
            source = Path(folder, f"{file_stem(Path(form['file']).stem)}.csv")
            source.write_bytes(base64.b64decode(form.fields.get("contents", "")))
        elif last := Destination.last_of(session.marks.store):
            source = last.source
        else:
            raise UsageError(f"Choose the file that you downloaded: {SYSTEMS[form['system']]}.")
        Destination(form["system"], source, choices).adopt(session.marks)
    session.exported = None
    return "Read the gradebook. Nothing has been written yet"


def _write_export(session: DeskSession, form: Form) -> str:
    """Write the files, if they would hold just what the page showed."""
    _require_the_folder(session)
    store = session.marks.store
    if not (destination := Destination.last_of(store)):
        raise UsageError("Choose a gradebook first.")
    destination.adopt(session.marks)
    session.update_rows()
    plan = ExportPlan(session.marks, destination, rows := session.rows_by_key())
    if plan.fingerprint != form["plan"]:
        raise OutOfDateError(
            "Not written, because the marks have changed. The page now shows them."
        )
    # The pages go into the ZIP, so unlike the sheet they cannot wait if there is trouble.
    session.marks.reports.write(rows, session.marks.missing(rows))
    session.write_up()
    out = store.folder / f"{destination.system}.csv"
    if out.exists():
        keep_a_copy(out, store.earlier)
    session.exported = plan.fingerprint, plan.write(out), [out, feedback_beside(out)]
    return f"Wrote {out.name} and {feedback_beside(out).name}"


def _require_the_folder(session: DeskSession) -> None:
    if session.is_a_guest:
        raise UsageError("Another run of cardkit is using the folder. Export when it has finished.")


# By the field "do" of a form.
_ACTIONS: dict[str, Callable[[DeskSession, Form], tuple[str, Changes]]] = {
    "mark": _mark,
    "remark": _remark,
    "comment": _comment,
    "detach": _detach,
    "reword": _reword,
    "delete": _delete,
    "apply": _apply,
    "withdraw": _withdraw,
    "revise": _revise,
    "accept": _accept,
    "dismiss": _dismiss,
    "settle": _settle,
    "confirm": _confirm,
    "restore": _restore,
}
_EXPORTS = {"choose_gradebook": _choose_gradebook, "write_export": _write_export}
