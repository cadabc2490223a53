"""Run the statements that an answer needs, in a namespace of its own."""

import builtins
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from cardkit.grading.hand_ins.documents import Document
from cardkit.grading.marking.libraries import Lacking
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
        self.watch, self.lacking = watch, Lacking()
        self._modules = own_modules(self.programs)
        self._everything = list(dict.fromkeys([*self.programs, *self._modules.values()]))
        self._imported: list[str] = []
        self._stand_ins: Mapping[str, object] = {}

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
        for plan in program.plans(name, chosen, first.statement)[1:]:
            yield self._load(program, plan, name, set_up)
        if first.protected:
            yield self._load(program, chosen, name, set_up, protect=False)

    def reach(self, program: Program, name: str) -> dict[Program, list[Statement]]:
        """Return the statements that loading a name runs, in its own file and in the others."""
        found = {program: program.needs.of([name])}
        waiting = list(found[program])
        while waiting:
            for module in self.imports_own(waiting.pop()):
                if module not in found:
                    found[module] = module.needs.of(module.bound)
                    waiting += found[module]
        return found

    def imports_own(self, statement: Statement) -> list[Program]:
        """Return the student's files that a statement may import."""
        return [self._modules[name] for name in imported_by(statement) if name in self._modules]

    def is_home(self, program: Program, name: str) -> bool:
        """Whether the student's answer of this name is in this file, or may be meant to be."""

        def has_it(one: Program) -> bool:
            return name in one.defined or bool(one.unreadable(name))

        return has_it(program) or not (name in program.bound or any(map(has_it, self._everything)))

    def stopped(self) -> list[str]:
        """Return the labels of the statements that had to be stopped."""
        return [program.label(one) for program in self._everything for one in program.stopped]

    @contextmanager
    def standing_in(self, stand_ins: Mapping[str, object]) -> Iterator[None]:
        """In the block, load everything afresh, with these in place of the student's answers."""
        self._stand_ins, self.lacking = stand_ins, Lacking()
        try:
            yield
        finally:
            self._stand_ins = {}
            while self._imported:
                sys.modules.pop(self._imported.pop(), None)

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
        space |= {one: new for one, new in self._stand_ins.items() if self.is_home(program, one)}
        loaded = Loaded()
        if set_up:
            for statement in set_up.needs.of(program.missing(chosen)):
                self._execute(set_up, statement, space)
        # Imports go first as well, in case their cell has been moved down.
        for statement in [one for one in chosen if one.kind == "import"]:
            self._execute(program, statement, space)
        for statement in chosen:
            self._take(program, statement, name, space, loaded, protect)
        # So that cells in the wrong order get what they lacked, unless they have been replaced.
        position = program.needs.position
        last = {one: position[s] for s in chosen if s.kind != "other" for one in s.binds}
        for statement, failure in list(loaded.failures.items()):
            replaced = any(last.get(one, 0) > position[statement] for one in statement.binds)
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
            if one in self._stand_ins and statement.kind != "import" and callable(new):
                space[one] = self._stand_ins[one]
            elif protect and one != name and (clobbered or stubbed):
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
        if not self.watch(program.label(statement)):
            return None
        # Whatever it asks, such as a name for the welcome, gets a reply that is a number too.
        typist = script(*["1"] * 20)
        result = run(lambda: exec(statement.code, space), typist=typist, budget=_A_STATEMENT)
        self.lacking.note(program, statement, result)
        if result.halt:
            program.stopped[statement] = result
        return result

    def _import_own_modules(self, statement: Statement) -> None:
        """Load the student's other files in the same forgiving way, before Python looks."""
        for name in imported_by(statement):
            if (program := self._modules.get(name)) and not is_taken(name):
                space = vars(new_module(name))
                self._imported.append(name)
                self._load(program, program.needs.of(program.bound), "", None, space=space)


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType)
