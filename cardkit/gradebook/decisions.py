"""What the markers have decided: a log that only grows, and what stands at its end."""

import getpass
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from cardkit.common.usage import UsageError
from cardkit.gradebook.store import Journal, Store, holding

# The kinds of subject. A comment belongs to no student, and a note attaches one to a student.
CELL, NOTE, COMMENT, OWNERS, ASIDE = "cell", "note", "comment", "owners", "aside"
# What an exported worksheet has said about when a hand-in came, and about its extensions.
TIMES = "times"
# A level or an item as it has been changed at the desk, and a suggestion that is not wanted.
CRITERION, DISMISSED = "criterion", "dismissed"


class Subject(NamedTuple):
    """What a decision is about.

    `key` is that of a hand-in. `name` is a cell's column, or the id of a note or a comment.
    """

    key: str
    kind: str
    name: str = ""


Value = dict[str, Any]
Changes = dict[Subject, Value | None]
"""None withdraws a decision."""


@dataclass(frozen=True, eq=False)
class Action:
    """One line of the log. `via` is the sheet, a command, or one tab of the desk."""

    number: int
    at: str
    by: str
    via: str
    what: str
    changes: Changes
    undoes: int | None = None
    redoes: int | None = None

    @property
    def keys(self) -> set[str]:
        """The hand-ins that it is about."""
        return {subject.key for subject in self.changes if subject.key}


class Decisions:
    """The log of one results folder. It has its own lock, so a desk can add to it at any time.

    `uses` are the decisions that stand on each comment, level or item, and `columns` counts the
    columns that each has been used in. `about` has the actions that are about one hand-in alone.
    """

    def __init__(self, store: Store, marker: str = "") -> None:
        self._folder, self._log = store.folder, Journal(store.private / "decisions.jsonl")
        self._is_held = False
        self.marker = marker or _user()
        self.actions: list[Action] = []
        self.undone: set[int] = set()
        self.uses: dict[str, set[Subject]] = defaultdict(set)
        self.columns: dict[str, Counter[str]] = defaultdict(Counter)
        self.about: dict[str, list[Action]] = defaultdict(list)
        self._live: dict[Subject, list[Action]] = defaultdict(list)
        # For each action, the ones whose decisions it replaced.
        self._replaced: dict[int, list[Action | None]] = {}
        self._last: dict[Subject, Action] = {}
        self._standing: dict[tuple[str, str], dict[str, Value]] = defaultdict(dict)
        self.catch_up()

    def catch_up(self) -> None:
        """Read what other runs have added."""
        for line in self._log.read_on():
            self._apply(line)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Catch up, and let no other run add anything meanwhile."""
        if self._is_held:
            yield
            return
        with holding(self._folder, "decisions.lock"):
            self.catch_up()
            self._is_held = True
            try:
                yield
            finally:
                self._is_held = False

    def of(self, key: str, kind: str) -> Mapping[str, Value]:
        """Return the decisions of one kind that stand for a hand-in, by name."""
        return self._standing.get((key, kind), {})

    def get(self, subject: Subject) -> Value | None:
        """Return what stands."""
        return self.of(subject.key, subject.kind).get(subject.name)

    def everything(self, kind: str) -> dict[Subject, Value]:
        """Return the decisions of one kind that stand for anyone."""
        return {
            Subject(key, kind, name): value
            for (key, other), values in self._standing.items()
            if other == kind
            for name, value in values.items()
        }

    def last_change(self, subject: Subject) -> Action | None:
        """Return the latest action that set, withdrew or restored a decision."""
        return self._last.get(subject)

    def source(self, subject: Subject) -> Action | None:
        """Return the action whose decision now stands."""
        return self._live[subject][-1] if self._live[subject] else None

    def record(self, what: str, changes: Changes, via: str) -> Action | None:
        """Save an action, unless it changes nothing."""
        with self.held():
            real = [[*subject, new] for subject, new in changes.items() if new != self.get(subject)]
            return self._append(what, via, changes=real) if real else None

    def undo(self, number: int, via: str) -> Action:
        """Put back what stood before an action, unless a later one has built on it."""
        if not 0 < number <= len(self.actions) or not self.can_undo(self.actions[number - 1]):
            raise UsageError("That has been undone, or changed again since. See the history.")
        return self._append(f"Undo: {self.actions[number - 1].what}", via, undoes=number)

    def redo(self, number: int, via: str) -> Action:
        """Take back an undo, unless something else has been decided there since."""
        if not 0 < number <= len(self.actions) or not self.can_redo(self.actions[number - 1]):
            raise UsageError("That has been redone, or changed again since. See the history.")
        return self._append(f"Redo: {self.actions[number - 1].what}", via, redoes=number)

    def can_redo(self, action: Action) -> bool:
        """Whether it has been undone, and things stand as they did just before it."""
        sources = [self.source(subject) for subject in action.changes]
        return action.number in self.undone and sources == self._replaced[action.number]

    def original(self, action: Action) -> Action:
        """Return the action that an undo or a redo is about, or else the action itself."""
        return self.actions[(action.undoes or action.redoes or action.number) - 1]

    def can_undo(self, action: Action) -> bool:
        """Whether all that it did still stands."""
        return bool(action.changes) and all(
            self._live[subject][-1:] == [action] for subject in action.changes
        )

    def _append(self, what: str, via: str, **more: Any) -> Action:
        at = datetime.now().astimezone().isoformat(timespec="seconds")
        line = {"at": at, "by": self.marker, "via": via, "what": what, **more}
        with self.held():
            self._log.append([line])
            return self._apply(line)

    def _apply(self, line: dict[str, Any]) -> Action:
        changes = {Subject(*change[:3]): change[3] for change in line.pop("changes", ())}
        self.actions.append(action := Action(len(self.actions) + 1, **line, changes=changes))
        self._replaced[action.number] = [self.source(subject) for subject in changes]
        original = self.original(action)
        if action.undoes:
            self.undone.add(original.number)
        else:
            self.undone.discard(original.number)
        if len(keys := original.keys) == 1:
            self.about[keys.pop()].append(action)
        for subject, value in original.changes.items():
            live = self._live[subject]
            if action.undoes:
                live.pop()
            else:
                live.append(original)
            if value and subject.kind == NOTE:
                self.columns[value["comment"]][value["column"]] += -1 if action.undoes else 1
            self._last[subject] = action
            self._let_stand(subject, live[-1].changes[subject] if live else None)
        return action

    def _let_stand(self, subject: Subject, value: Value | None) -> None:
        standing = self._standing[subject.key, subject.kind]
        if used := _used_by(standing.get(subject.name)):
            self.uses[used].discard(subject)
        if used := _used_by(value):
            self.uses[used].add(subject)
        if value is None:
            standing.pop(subject.name, None)
        else:
            standing[subject.name] = value


def _used_by(decision: Value | None) -> str | None:
    """Return the id of the comment, the item or the level that a decision gives to a student."""
    return decision.get("comment") or decision.get("level") if decision else None


def _user() -> str:
    with suppress(OSError, KeyError, ImportError):  # A container's user may have no name.
        return getpass.getuser()
    return "a marker"
