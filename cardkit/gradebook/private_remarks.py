"""Keep the remarks of a format 1 sheet away from students.

In that format no student saw the column `remarks`, and today they do. So what a marker typed there
goes to a column of the marker's own.
"""

from cardkit.gradebook.decisions import ASIDE, CELL, Changes, Decisions, Subject
from cardkit.gradebook.rows import Row
from cardkit.gradebook.rubric import REMARKS
from cardkit.gradebook.sheet import Cells, Sheet
from cardkit.gradebook.store import Store

PRIVATE_REMARKS = "private remarks"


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
    private = {issue.key: issue.taken.get(REMARKS, "") for issue in sheet.from_format_1()}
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
