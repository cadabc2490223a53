"""All that the kit knows about the results folders of formats 1 and 2.

A format 1 sheet had no row keys, and the state kept the kit's own cells instead. No student saw
its column `remarks`, so what a marker typed there moves to a private column. A format 1 record
stays as it is until its hand-in is marked again.
"""

import re
from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path

from cardkit.gradebook.decisions import ASIDE, CELL, Changes, Decisions, Subject
from cardkit.gradebook.rows import Row
from cardkit.gradebook.rubric import REMARKS
from cardkit.gradebook.sheet import ROW_KEY_START, Cells, IssuedRow, Sheet
from cardkit.gradebook.spreadsheets import same_cell
from cardkit.gradebook.store import Entry, Store, StudentRecord, digest

PRIVATE_REMARKS = "private remarks"


def own_name(record: StudentRecord) -> str:
    """Return a hand-in's name. Format 1 put the folder after a name that came twice."""
    if record.has_part_marks or record.is_placeholder:
        return record.name
    return re.sub(rf" \((.*/)?{re.escape(Path(record.origin).name)}\)$", "", record.name)


def download_id(record: StudentRecord) -> str:
    """Return a hand-in's id in its download. Format 1 kept an anonymous id as the name."""
    return record.id or record.name


def doubts_about(record: StudentRecord) -> list[str]:
    """Return the doubts that a format 1 record leaves about its owner.

    Format 1 let a hand-in replace another of the same name, from any folder.
    """
    return [f"replaces a hand-in of this name from {record.replaces}"] if record.replaces else []


def adopt_sheet(
    store: Store, sheet: Sheet, entries: Mapping[str, Entry], saved: Mapping[str, Cells]
) -> None:
    """Issue the rows of a format 1 sheet, so that what was typed into it can be told from them.

    `saved` has each hand-in's cells as the marker saved them. Any later sheet is left alone.
    """
    state = store.state
    if not state.written:
        return
    if not state.sheet:
        issues = []
        for key, entry in entries.items():
            rows = [old[entry.label] for old in (state.written, state.before) if entry.label in old]
            if rows:
                cells = _kits_cells(rows, saved.get(key, {}))
                remarks = [row.get(REMARKS, "") for row in rows]
                issues.append(IssuedRow(digest(key), key, cells, remarks, entry.versions))
        sheet.remember(issues)
        state.sheet = {issue.key: issue.stamp for issue in issues}
    state.written, state.before = {}, {}
    store.save_state()


def _kits_cells(rows: list[Cells], saved: Cells) -> Cells:
    """Return the cells that the kit wrote. After a crash there are two rows, the newer first.

    The newer may never have reached the sheet, so it counts only where the sheet agrees with it.
    """
    newer, older = rows[0], rows[-1]
    agreed = {name: cell for name, cell in newer.items() if same_cell(cell, saved.get(name, ""))}
    return {name: cell for name, cell in (older | agreed).items() if name != REMARKS}


def format_1_rows(sheet: Sheet) -> list[IssuedRow]:
    """Return the rows that `adopt_sheet` issued. They come before any that had a row key."""
    issues = sheet.issues.values()
    return list(takewhile(lambda issue: not issue.stamp.startswith(ROW_KEY_START), issues))


def kept_private(typed: Cells, row: Row) -> Cells:
    """Return the typed cells of a format 1 line, with its remarks in the private column."""
    cells = dict(typed)
    if remarks := cells.pop(REMARKS):
        earlier = cells.get(PRIVATE_REMARKS, row.texts.get(PRIVATE_REMARKS, ""))
        cells[PRIVATE_REMARKS] = _joined(earlier, remarks)
    return cells


def withdraw_from_pages(store: Store, sheet: Sheet, decisions: Decisions) -> None:
    """Mend a folder that went from format 1 to format 2, which showed those remarks to students.

    Whatever a marker has added to them since then was written for the student, and stays.
    """
    if store.found_format != 2:
        return
    private = {issue.key: issue.taken.get(REMARKS, "") for issue in format_1_rows(sheet)}
    for subject, decision in decisions.everything(ASIDE).items():
        # A row that replaced another has taken over its remarks.
        if "into" in decision and not private.get(decision["into"]):
            private[decision["into"]] = private.get(subject.key, "")
    changes: Changes = {}
    for key, words in private.items():
        public, hidden = Subject(key, CELL, REMARKS), Subject(key, CELL, PRIVATE_REMARKS)
        shown = decisions.get(public)
        if words and shown and words in shown["text"]:
            rest = shown["text"].replace(words, "", 1).lstrip(" .,;").rstrip(" ,;")
            earlier = (decisions.get(hidden) or {}).get("text", "")
            changes[public] = shown | {"text": rest} if rest else None
            changes[hidden] = shown | {"text": _joined(earlier, words)}
    decisions.record("Made the remarks of the old sheet private again", changes, "upgrade")
    store.save_state()


def _joined(earlier: str, remarks: str) -> str:
    return earlier if remarks in earlier else "; ".join(filter(None, [earlier, remarks]))
