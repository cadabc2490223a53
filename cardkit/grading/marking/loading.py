"""Run the statements that an answer needs, in a namespace of its own."""

import builtins
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from cardkit.grading.hand_ins.documents import Document
from cardkit.grading.marking.programs import (
    Program,
    imported_by,
    is_taken,
    new_module,
    own_modules,
)
from cardkit.grading.marking.statements import Statement
from cardkit.runner import Budget, Run, run, script
from cardkit.runner.outside import UNSET
from cardkit.runner.structure import is_unwritten

_A_STATEMENT = Budget(steps=2_000_000, seconds=1.5, stride=32)

Watch = Callable[[str], bool]
"""Told of each statement before it runs. False means that it once ended the process."""


class _Nothing:
    """Stands in for the notebook's shell, so that `%pip` and `!commands` do nothing."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *given, **options: None


@dataclass
class Loaded:
    """`answer` is the last real definition, or else whatever has the name, or else UNSET."""

    answer: Any = UNSET
    statement: Statement | None = None
    failures: dict[Statement, Run | None] = field(default_factory=dict)
    protected: bool = False


class Loader:
    """Loads answers from the documents of one hand-in."""

    def __init__(self, documents: Sequence[Document], watch: Watch) -> None:
        self.programs = [Program(document, number) for number, document in enumerate(documents)]
        self._watch = watch
        self._modules = own_modules(self.programs)

    def readings(self, program: Program, name: str, set_up: Program | None) -> Iterator[Loaded]:
        """Yield the answer as the whole file leaves it, and then in any other fair reading.

        A notebook is run in bits and pieces, so a name that is used again further down need not
        have harmed the answer when its student checked it. `set_up` supplies what the workbook's
        first cell did, if that is gone.
        """
        chosen = program.needs.of([name])
        yield (first := self._load(program, chosen, name, set_up))
        if first.statement is None:
            return
        position = program.statements.index
        checks = [one for one in program.statements if {"check", name} <= one.reads]
        ends = [first.statement, *(c for c in checks if position(c) > position(first.statement))]
        tried = [chosen]
        for end in (ends[0], ends[-1], *ends[1:2]):
            if (then := program.needs.until(chosen, end)) not in tried:
                tried.append(then)
                yield self._load(program, then, name, set_up)
        if first.protected:
            yield self._load(program, chosen, name, set_up, protect=False)

    def _load(
        self,
        program: Program,
        chosen: Sequence[Statement],
        name: str,
        set_up: Program | None,
        protect: bool = True,
        space: dict[str, Any] | None = None,
    ) -> Loaded:
        space = {"__name__": "__main__"} if space is None else space
        space |= {"get_ipython": _Nothing, "display": print}
        loaded = Loaded()
        if set_up:
            bound = {name, *(name for one in program.statements for name in one.binds)}
            missing = {name for one in chosen for name in one.reads} - bound
            for statement in set_up.needs.of(missing):
                self._execute(set_up, statement, space)
        # Imports go first as well, in case their cell has been moved down.
        for statement in [one for one in chosen if one.kind == "import"]:
            self._execute(program, statement, space)
        for statement in chosen:
            self._take(program, statement, name, space, loaded, protect)
        # So that cells in the wrong order get what they lacked, unless they have been replaced.
        for statement, failure in list(loaded.failures.items()):
            later = chosen[chosen.index(statement) + 1 :]
            replaced = any(one.binds & statement.binds and one.kind != "other" for one in later)
            if failure and failure.crash and failure.crash.kind == "NameError" and not replaced:
                del loaded.failures[statement]
                self._take(program, statement, name, space, loaded, protect)
        if loaded.statement is None:
            loaded.answer = space.get(name, UNSET)
        return loaded

    def _take(
        self,
        program: Program,
        statement: Statement,
        name: str,
        space: dict[str, Any],
        loaded: Loaded,
        protect: bool,
    ) -> None:
        """Run a statement, and undo what it does to the answer unless it is a new definition."""
        before = {one: space.get(one, getattr(builtins, one, UNSET)) for one in statement.binds}
        result = self._execute(program, statement, space)
        if not (result and result.finished):
            loaded.failures[statement] = result
        for one, old in before.items():
            new = space.get(one, UNSET)
            clobbered = _is_code(old) and new is not UNSET and not _is_code(new)
            stubbed = _is_code(old) and callable(new) and is_unwritten(new)
            if protect and one != name and (clobbered or stubbed):
                space[one], loaded.protected = old, True
        value = space.get(name, UNSET)
        defines = statement.kind != "import" and value is not before.get(name, value)
        if defines and callable(value) and not is_unwritten(value):
            loaded.answer, loaded.statement = value, statement
        elif loaded.statement:
            space[name] = loaded.answer

    def _execute(self, program: Program, statement: Statement, space: dict[str, Any]) -> Run | None:
        if statement in program.stopped:
            return program.stopped[statement]
        self._import_own_modules(statement)
        if not self._watch(f"{program.number}.{program.statements.index(statement)}"):
            return None
        # Whatever it asks, such as a name for the welcome, gets a reply that is a number too.
        typist = script(*["1"] * 20)
        result = run(lambda: exec(statement.code, space), typist=typist, budget=_A_STATEMENT)
        if result.halt:
            program.stopped[statement] = result
        return result

    def _import_own_modules(self, statement: Statement) -> None:
        """Load the student's other files in the same forgiving way, before Python looks."""
        for name in imported_by(statement):
            if (program := self._modules.get(name)) and not is_taken(name):
                space = vars(new_module(name))
                names = [name for one in program.statements for name in one.binds]
                self._load(program, program.needs.of(names), "", None, space=space)


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType)
