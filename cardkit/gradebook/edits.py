"""Turn what a marker means into changes to the decisions. The sheet and the desk share these."""

import math
import re
from collections.abc import Mapping

from cardkit.common.text import one_line
from cardkit.common.usage import UsageError
from cardkit.gradebook.decisions import (
    ASIDE,
    CELL,
    NOTE,
    OWNERS,
    Changes,
    Decisions,
    Subject,
    Value,
)
from cardkit.gradebook.identity import namesakes
from cardkit.gradebook.rows import Row, version_of
from cardkit.gradebook.rubric import REMARKS
from cardkit.gradebook.spreadsheets import could_become
from cardkit.gradebook.store import WHOLE, Entry

OK, NOBODY, SAME_AS = "ok", "nobody", "same as "
ANSWERS = f"{OK}, {NOBODY}, {SAME_AS}ANOTHER ROW, or the usernames of those whose work it is"

Versions = dict[str, str]


def about(versions: Versions, column: str) -> Value:
    """Return the part of a decision that says which work it was made on."""
    return {"about": version_of(versions, column), "work": versions[WHOLE]}


def set_cell(row: Row, column: str, text: str, why: str, versions: Versions) -> Changes:
    """Return the change that types a text into a cell. An empty text withdraws the decision."""
    mark = row.numbers.get(column)
    value: Value = {"text": text, "less": mark.deductions if mark else 0, "why": why}
    notes = mark.notes if mark else []
    if mark and mark.has_levels and mark.value is None:  # Its items were waiting for a level.
        value["less"] = math.fsum(note.points for note in notes)
    elif limits := {note.id: note.deduction for note in notes if note.deduction != note.points}:
        value["limits"] = limits
    return {Subject(row.entry.key, CELL, column): value | about(versions, column) if text else None}


def confirm(row: Row, decisions: Decisions, versions: Versions) -> Changes:
    """Let the outdated decisions stand for the work as it is now."""
    key, columns = row.entry.key, dict[Subject, str]()
    for column, mark in row.numbers.items():
        columns |= {Subject(key, NOTE, note.id): column for note in mark.notes if note.outdated}
        if mark.typed_is_outdated:
            columns[Subject(key, CELL, column)] = column
    if row.has_outdated_remarks:
        columns[Subject(key, CELL, REMARKS)] = REMARKS
    return {
        subject: (decisions.get(subject) or {}) | about(versions, column)
        for subject, column in columns.items()
    }


def settle(
    row: Row, answer: str, rows: Mapping[str, Row], decisions: Decisions, versions: Versions
) -> Changes:
    """Return what one of the ANSWERS means, or raise UsageError."""
    entry, answer = row.entry, one_line(answer)
    if answer.lower() == NOBODY:
        return {Subject(entry.key, ASIDE): {"why": "it is nobody's"}}
    if answer.lower().startswith(SAME_AS):
        return _join(entry, _row_called(answer[len(SAME_AS) :].strip(), row, rows), decisions)
    subject = Subject(entry.key, OWNERS)
    others = namesakes([other.entry for other in rows.values()]).get(entry.key, [])
    value = dict(decisions.get(subject) or {})
    value["apart"] = sorted({*value.get("apart", ()), *(other.key for other in others)})
    if answer.lower() == OK:
        readme = {"readme": [entry.readme.name, entry.readme.username]}
        return {subject: value | readme} | confirm(row, decisions, versions)
    if not (names := [name.strip() for name in re.split(r"[;+]", answer) if name.strip()]):
        raise UsageError(f"the answer must be {ANSWERS}")
    return {subject: value | {"names": names}}


def _row_called(name: str, row: Row, rows: Mapping[str, Row]) -> Entry:
    entries = [other.entry for other in rows.values() if other is not row]
    found = [entry for entry in entries if entry.label.casefold() == name.casefold()]
    if (
        not found
        and len(found := [entry for entry in entries if could_become(entry.label, name)]) != 1
    ):
        raise UsageError(f"no other row is called {name}")
    return found[0]


def _join(earlier: Entry, later: Entry, decisions: Decisions) -> Changes:
    """Return the changes by which a later hand-in replaces an earlier one.

    The later one takes over each decision for which it has none of its own.
    """
    gone = {"why": f"{later.label} replaces it", "into": later.key, "work": earlier.versions[WHOLE]}
    changes: Changes = {Subject(earlier.key, ASIDE): gone}
    for kind in (CELL, NOTE, OWNERS):
        for name, value in decisions.of(earlier.key, kind).items():
            if not decisions.get(subject := Subject(later.key, kind, name)):
                changes[subject] = value
    return changes
