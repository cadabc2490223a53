"""A hand-in's documents as programs, and what can be told of them without running them."""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from cardkit.marking.hand_ins.documents import Document
from cardkit.marking.hand_ins.outputs import SavedOutput
from cardkit.marking.result import MAX_TEXT
from cardkit.marking.statements import Broken, Statement, TooLongError, split
from cardkit.runner.inspection import is_written

# With what a browser or Canvas adds to the name of a second copy.
_FILE_SUFFIX = re.compile(r"(-\d+| ?\(\d+\))?\.(pyw?|ipynb)(\.\w+)?$", re.IGNORECASE)
_WORD = re.compile(r"\w+")


class Program:
    """A document's statements. `key` tells it from the others of its hand-in."""

    def __init__(self, document: Document, key: str = "") -> None:
        self.document, self.key, self.is_too_long = document, key, False
        self.statements: list[Statement] = []
        self.broken: list[Broken] = []
        try:
            self.statements, self.broken = split(document)
        except TooLongError:
            self.is_too_long = True
        self.position = {statement: n for n, statement in enumerate(self.statements)}
        self.outputs: dict[int, SavedOutput] = {one.cell: one for one in document.outputs}

    @cached_property
    def words(self) -> set[str]:
        """Every name that stands anywhere in its code."""
        sources = (source for kind, source in self.document.cells if kind == "code")
        return {word for source in sources for word in _WORD.findall(source)}

    @cached_property
    def bound(self) -> set[str]:
        """The names that any statement gives a value."""
        return {name for statement in self.statements for name in statement.binds}

    @cached_property
    def defined(self) -> set[str]:
        """The names that get a value by other means than an import."""
        return {name for one in self.statements if not one.is_import for name in one.binds}

    @cached_property
    def written(self) -> dict[str, Statement]:
        """For each name, the last statement that gives it a value of its own and is no stub."""
        own = (one for one in self.statements if not one.is_import and is_written(one.node))
        return {name: statement for statement in own for name in statement.binds}

    @cached_property
    def checks(self) -> dict[str, list[Statement]]:
        """The statements that call `check`, under each name that stands in them."""
        found: dict[str, list[Statement]] = {}
        for statement in self.statements:
            if "check" in statement.code.co_names:
                for word in set(_WORD.findall(statement.source)):
                    found.setdefault(word, []).append(statement)
        return found

    def label(self, statement: Statement) -> str:
        """Return what tells a statement from all others of its hand-in."""
        return f"{self.key}.{self.position[statement]}"

    def about(self, statement: Statement) -> dict[str, Any]:
        """Return what a result says of the statement that it is about."""
        place, code = self.document.place(statement.cell), statement.source[:MAX_TEXT]
        return {"place": place, "code": code, "first_line": statement.first_line}

    def names_for(self, exercise: str) -> list[str]:
        """Return an exercise's name, and any others under which the student has checked it."""
        found = [exercise]
        for statement in self.checks.get(exercise, [])[::-1]:
            for node in ast.walk(statement.node):
                match node:
                    case ast.Call(func=ast.Name("check"), args=[ast.Name(own), *rest]):
                        given = [*rest, *(keyword.value for keyword in node.keywords)]
                        if any(getattr(one, "value", None) == exercise for one in given):
                            found.append(own)
        return list(dict.fromkeys(found))

    def has_work_on(self, exercise: str) -> bool:
        """Whether it gives the exercise's answer more than a stub."""
        return any(name in self.written for name in self.names_for(exercise))

    def answers(self, exercise: str) -> bool:
        """Whether it has a `def` or a `class` for the exercise that is no stub."""
        names = self.names_for(exercise)
        return any(self.written[name].is_definition for name in names if name in self.written)

    def is_followed_up(self, check: Statement, name: str) -> bool:
        """Whether the answer of this name is defined or checked again below one of its checks."""
        later = [self.written.get(name), *self.checks.get(name, [])[-1:]]
        return any(one and self.position[one] > self.position[check] for one in later)

    def saved_passes(self, exercise: str) -> list[str]:
        """Return the fingerprints of the passes that are saved under the exercise's checks."""
        cells = {statement.cell for statement in self.checks.get(exercise, [])}
        return [one for cell in cells & self.outputs.keys() for one in self.outputs[cell].passes]

    def unreadable(self, name: str) -> Broken | None:
        """Return the last lines that would define a name, if Python could read them."""
        found = (one for one in self.broken[::-1] if defines(name).search(one.source))
        return next(found, None)


def defines(name: str, before: str = "") -> re.Pattern[str]:
    """Return a pattern for the first line of a definition."""
    return re.compile(rf"^{before}[^\S\n]*(def|class)[^\S\n]+{name}\b", re.MULTILINE)


def is_home(program: Program, name: str, programs: Sequence[Program]) -> bool:
    """Whether the student's answer of this name is in this program, or may be meant to be."""

    def has_it(one: Program) -> bool:
        return name in one.defined or bool(one.unreadable(name))

    return has_it(program) or not (name in program.bound or any(map(has_it, programs)))


def stem_of(path: str) -> str:
    """Return a code file's name as its student would have it, without its folder and ending."""
    return _FILE_SUFFIX.sub("", re.split(r"[/\\]", path)[-1])


def own_modules(programs: Sequence[Program]) -> dict[str, Program]:
    """Return each Python file under every name that could import it."""
    modules: dict[str, Program] = {}
    for program in programs:
        if not program.document.notebook:
            steps = _FILE_SUFFIX.sub("", program.document.name).removesuffix("/__init__").split("/")
            modules |= {".".join(steps[start:]): program for start in range(len(steps))}
    return modules


def imported_by(statement: Statement) -> Iterator[str]:
    """Yield the names of the modules that a statement may import, each after its packages."""
    for node in ast.walk(statement.node) if "import" in statement.source else ():
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = f"{node.module or ''}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                steps = f"{package}{alias.name}".strip(".").split(".")
                yield from (".".join(steps[:end]) for end in range(1, len(steps) + 1))
