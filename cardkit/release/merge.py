"""Merge a release's notebook into a student's copy, a whole cell at a time.

There are three sides: `old` as it was handed out, `mine` as the student has it, and `new`.
Only the digests of `old` are known. This runs in the web edition too.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

from cardkit.catalogue import correction
from cardkit.common.notebooks import is_code, source_of
from cardkit.common.wording import counted
from cardkit.release import versions
from cardkit.release.changes import Change, summary
from cardkit.release.versions import (
    Cell,
    CellMark,
    Notebook,
    Pairs,
    UnusableError,
    ids_hold,
    marks_of,
    pair,
    pair_by_place,
    parse,
)

_DEFINITION = re.compile(r"^(?:async +def|def|class) +(\w+)", re.MULTILINE)
_HEADING = re.compile(r"^#{1,6} +(.+?)\s*$", re.MULTILINE)
_WORDS = {
    "corrected": ("cell", "corrected"),
    "added": ("cell", "added"),
    "removed": ("cell", "removed"),
    "moved": ("cell", "in a new place"),
    "beside": ("correction", "put beside your own work"),
}


def merge(
    name: str, mine: Notebook, new: Notebook, given: Sequence[str] = ()
) -> tuple[Notebook, str]:
    """Return the student's notebook with the corrections in it, and what they were, if any.

    A new first cell shows them word by word. `new` is stamped.
    `given` are the versions that the student is known to have had.
    """
    had, stamp = versions.stamp_of(mine), versions.stamp_of(new)
    if had and (had["version"] == stamp["version"] or had["made"] > stamp["made"] != ""):
        return mine, ""
    old = had["version"] if had else versions.likeliest(name, mine, given)
    merger = _Merger(versions.marks_in(old), mine, new, old_is_a_guess=not had)
    merged = versions.stamped(mine | {"cells": merger.cells()}, stamp)
    done = merger.done
    return merged, ", ".join(
        f"{counted(done[what], noun)} {how}" for what, (noun, how) in _WORDS.items() if done[what]
    )


class _Merger:
    """One merge. Cells are known by their positions: `at` in `new` or `mine`, and `was` in `old`.

    `done` counts what has happened to the cells, by the keys of `_WORDS`.
    """

    def __init__(
        self, old: list[CellMark], mine: Notebook, new: Notebook, old_is_a_guess: bool
    ) -> None:
        self.done: Counter[str] = Counter()
        self._changes: list[Change] = []
        self._mine, self._new = mine["cells"], new["cells"]
        self._my_marks, self._new_marks = marks_of(mine), marks_of(new)
        self._ids = {mark.id for mark in self._my_marks}
        self._has_ids = any(self._ids) or mine.get("nbformat_minor") not in (None, *range(5))
        self._notes = _unedited_notes(self._mine)
        self._quoted = set(self._notes.values()) if old_is_a_guess else set()

        self._old, self._old_of = old, pair(self._new_marks, old)
        if not ids_hold(self._new_marks, old):
            pair_by_place(self._old_of, self._new_marks, old)
        self._added = [at for at in range(len(self._new)) if at not in self._old_of]
        if old_is_a_guess:
            self._look_for_the_added_cells_too()
        self._mine_of = self._find_my_cells()
        self._untouched = {
            at for was, at in self._mine_of.items() if self._my_marks[at].digest == old[was].digest
        }
        self._definers = self._find_my_definitions()

    def _find_my_definitions(self) -> dict[str, int]:
        """Return the position of each function and class that the student has written."""
        edited = (at for at in range(len(self._mine)) if at not in self._untouched)
        return {name: at for at in edited for name in _defined(self._mine[at])}

    def _look_for_the_added_cells_too(self) -> None:
        """The student may have had a later version than the guess."""
        for at in self._added:
            place = self._old_of[at - 1] + 1 if at else 0
            self._old.insert(place, self._new_marks[at])
            self._old_of = {key: was + (was >= place) for key, was in self._old_of.items()}
            self._old_of[at] = place

    def _find_my_cells(self) -> Pairs:
        pairs = pair(self._old, self._my_marks)
        added = {self._old_of[at] for at in self._added if at in self._old_of}
        blank = {at for at, cell in enumerate(self._mine) if not source_of(cell).strip()}
        pair_by_place(pairs, self._old, self._my_marks, added, blank | self._notes.keys())
        return pairs

    def cells(self) -> list[Cell]:
        """Return the merged cells. A cell of the student's own stays behind the one it followed."""
        places = {
            at: self._mine_of[was]
            for at, was in sorted(self._old_of.items())
            if was in self._mine_of
        }
        # Each of the student's cells becomes a list of cells, and so does the top, at -1.
        slots = {at: [cell] for at, cell in enumerate(self._mine)}
        removed = sorted(self._untouched - set(places.values()))
        for at in [-1, *removed, *self._outdated_notes()]:
            slots[at] = []
        runs = self._runs(places)
        end = runs[-1][-1]
        for at in range(len(self._new)):
            if (place := places.get(at)) is not None:
                end = runs[place][-1]
            self._take(at, place, end, slots)
        for at in removed:
            self._record(Change("removed", _section(self._mine, at), source_of(self._mine[at])))
        if self._changes:
            slots[-1].insert(0, self._text_cell(summary(self._changes)))
        return [cell for first in self._order(places) for at in runs[first] for cell in slots[at]]

    def _record(self, change: Change) -> None:
        self.done[change.action] += 1
        self._changes.append(change)

    def _take(self, at: int, place: int | None, end: int, slots: dict[int, list[Cell]]) -> None:
        """Put the release's cell `at` into the slots, if need be. A new one goes after `end`."""
        cell, action = self._new[at], self._action(at, place)
        near = place
        if action == "corrected" and place is not None:
            if self._owns_its_id(place):
                self._ids.discard(self._my_marks[place].id)
            slots[place][0] = self._with_a_free_id(cell)
        elif action == "added":
            slots[end].append(self._with_a_free_id(cell))
        elif action == "beside":
            answers = [self._definers[name] for name in _defined(cell) & self._definers.keys()]
            near = place if place in answers or not answers else max(answers)
            slots[end if near is None else near].insert(1, self._note(at))
        if action:
            before = "" if near is None else source_of(self._mine[near])
            self._record(Change(action, _section(self._new, at), before, source_of(cell)))

    def _action(self, at: int, place: int | None) -> str:
        """Decide on the release's cell `at`, which the student has at `place`, or lacks."""
        digest, is_added = self._new_marks[at].digest, at in self._added
        if not is_added and digest == self._old[self._old_of[at]].digest:
            return ""
        if place is not None and digest == self._my_marks[place].digest:
            return ""
        names = _defined(self._new[at]) - (set() if place is None else _defined(self._mine[place]))
        if not names & self._definers.keys():  # Run All must not replace a student's function.
            if place in self._untouched:
                return "corrected"
            if place is None and is_added:
                return "added"
        return "" if digest in self._quoted else "beside"

    def _outdated_notes(self) -> Iterator[int]:
        """Yield the last update's summary, and the quotations of cells that have changed since."""
        current = {mark.digest for mark in self._new_marks}
        yield from (at for at, key in self._notes.items() if key not in current)

    def _runs(self, places: Pairs) -> dict[int, list[int]]:
        """Group the student's cells, each of the release's with all others up to the next."""
        starts = sorted([-1, *places.values()])
        ends = [*starts[1:], len(self._mine)]
        return {start: list(range(start, end)) for start, end in zip(starts, ends, strict=True)}

    def _order(self, places: Pairs) -> list[int]:
        """Follow the release's order, unless the student has one of their own."""
        mine, theirs = sorted(places.values()), list(places.values())
        if [places[at] for at in sorted(places, key=self._old_of.__getitem__)] != mine:
            return [-1, *mine]
        self.done["moved"] = sum(one != other for one, other in zip(mine, theirs, strict=True))
        return [-1, *theirs]

    def _note(self, at: int) -> Cell:
        cell, key = self._new[at], self._new_marks[at].digest
        source = correction.correction(cell["cell_type"], source_of(cell), key)
        pictures = {"attachments": cell["attachments"]} if cell.get("attachments") else {}
        return self._text_cell(source) | pictures

    def _text_cell(self, source: str) -> Cell:
        lines = source.splitlines(keepends=True)
        return self._with_a_free_id({"cell_type": "markdown", "metadata": {}, "source": lines})

    def _owns_its_id(self, at: int) -> bool:
        return sum(mark.id == self._my_marks[at].id for mark in self._my_marks) == 1

    def _with_a_free_id(self, cell: Cell) -> Cell:
        """Ids must differ, and a notebook of a format before 4.5 must have none."""
        if not self._has_ids:
            return {key: value for key, value in cell.items() if key != "id"}
        spare = (f"cardkit-{number}" for number in count(1))
        if not (id_ := cell.get("id")) or id_ in self._ids:
            id_ = next(candidate for candidate in spare if candidate not in self._ids)
        self._ids.add(id_)
        return cell | {"id": id_}


def _unedited_notes(cells: Sequence[Cell]) -> dict[int, str]:
    """Find the corrections that earlier updates have put beside work, and the digest of each."""
    readings = enumerate(correction.read(source_of(cell)) for cell in cells)
    return {at: digest for at, (digest, added) in readings if digest and not added.strip()}


def _section(cells: Sequence[Cell], at: int) -> str:
    """Return the heading under which a cell stands, or with which it begins."""
    texts = [source_of(cell) for cell in cells[:at] if not is_code(cell)]
    texts += [] if is_code(cells[at]) else [source_of(cells[at]).partition("\n")[0]]
    return str(["", *_HEADING.findall("\n".join(texts))][-1])


def _defined(cell: Cell) -> set[str]:
    return set(_DEFINITION.findall(source_of(cell)) if is_code(cell) else ())


def print_merged(request: str) -> None:
    """Merge for the web edition's page, which calls this in a kernel of its own.

    It takes `name`, `mine` and `new` as JSON, and prints `notebook` and `words`, or `fault`.
    """
    asked = json.loads(request)
    try:
        notebook, words = merge(asked["name"], parse(asked["mine"]), parse(asked["new"]))
        print(json.dumps({"notebook": notebook, "words": words}))
    except UnusableError as why:
        print(json.dumps({"fault": str(why)}))
