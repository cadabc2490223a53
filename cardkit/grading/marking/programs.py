"""A hand-in's documents as programs, and the names under which they import each other."""

import ast
import re
import sys
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from cardkit.grading.hand_ins.documents import Document
from cardkit.grading.marking.needs import Needs
from cardkit.grading.marking.result import MAX_TEXT
from cardkit.grading.marking.statements import RUN, Broken, Statement, split
from cardkit.runner import Run

_WRITEFILE_MAGIC = re.compile(r"\s*%%(?:write)?file +(\S+\.py) *\n(.*)", re.DOTALL)
# With what a browser or Canvas adds to the name of a second copy.
_FILE_SUFFIX = re.compile(r"(-\d+| ?\(\d+\))?\.(pyw?|ipynb)(\.\w+)?$", re.IGNORECASE)


class Program:
    """A document's statements. `number` tells it from the others of its hand-in."""

    def __init__(self, document: Document, number: int) -> None:
        self.document, self.number = document, number
        self.statements, self.broken = split(document)
        self.needs = Needs(self.statements)
        self.stopped: dict[Statement, Run] = {}
        self.bound = {name for one in self.statements for name in one.binds}
        own = (one for one in self.statements if one.kind != "import")
        self.defined = {name for one in own for name in one.binds}
        self.checks = [one for one in self.statements if "check" in one.reads]

    def label(self, statement: Statement) -> str:
        """Return what tells a statement from all others of its hand-in."""
        return f"{self.number}.{self.needs.position[statement]}"

    def about(self, statement: Statement) -> dict[str, Any]:
        """Return what a result says of the statement that it is about."""
        place, code = self.document.place(statement.cell), statement.source[:MAX_TEXT]
        return {"place": place, "code": code, "first_line": statement.first_line}

    def aliases(self, name: str) -> list[str]:
        """Return the other names under which the student has checked this exercise."""
        found = []
        for node in (node for statement in self.checks for node in statement.nodes):
            match node:
                case ast.Call(func=ast.Name("check"), args=[ast.Name(own), *rest]):
                    given = [*rest, *(keyword.value for keyword in node.keywords)]
                    if any(getattr(one, "value", None) == name for one in given):
                        found.append(own)
        return [own for own in dict.fromkeys(found[::-1]) if own != name]

    def plans(self, name: str, chosen: list[Statement], own: Statement) -> list[list[Statement]]:
        """Return `chosen`, and how it stood at the answer's `own` statement and at its checks."""
        position = self.needs.position
        checks = [c for c in self.checks if name in c.reads and position[c] > position[own]]
        plans = [chosen]
        for end in (own, *checks[-1:], *checks[:1]):
            if (then := self.needs.until(chosen, end)) not in plans:
                plans.append(then)
        return plans

    def missing(self, chosen: Sequence[Statement]) -> set[str]:
        """Return the names that these statements read, and that no statement gives a value."""
        return {name for one in chosen for name in one.reads} - self.bound

    def unreadable(self, name: str) -> Broken | None:
        """Return the last lines that would define a name, if Python could read them."""
        found = (one for one in self.broken[::-1] if defines(name).search(one.source))
        return next(found, None)


def defines(name: str, before: str = "") -> re.Pattern[str]:
    """Return a pattern for the first line of a definition."""
    return re.compile(rf"^{before}[ \t]*(def|class)[ \t]+{name}\b", re.MULTILINE)


def own_modules(programs: Sequence[Program]) -> dict[str, Program]:
    """Return each file, and each that a cell writes, under every name that could import it."""
    cells = [source for program in programs for _, source in program.document.cells]
    written = [
        Program(Document(found[1], [("code", found[2])], notebook=False), len(programs) + number)
        for number, found in enumerate(filter(None, map(_WRITEFILE_MAGIC.match, cells)))
    ]
    modules: dict[str, Program] = {}
    for program in [*written, *programs]:
        steps = _FILE_SUFFIX.sub("", program.document.name).split("/")
        modules[RUN + steps[-1]] = program
        if not program.document.notebook:
            modules |= {".".join(steps[start:]): program for start in range(len(steps))}
    return modules


def imported_by(statement: Statement) -> Iterator[str]:
    """Yield the names of the modules that a statement may import."""
    for node in statement.nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module or ""
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def is_taken(name: str) -> bool:
    """Whether a module is loaded, or installed. A file called numpy.py must not hide NumPy."""
    top = name.partition(".")[0]
    if name in sys.modules or top in sys.modules:
        return name in sys.modules or sys.modules[top].__spec__ is not None
    return bool(top) and find_spec(top) is not None


def new_module(name: str) -> ModuleType:
    """Return an empty module that Python will find, inside any packages that its name has."""
    module = sys.modules.setdefault(name, ModuleType(name))
    package, _, last = name.rpartition(".")
    if package:
        setattr(new_module(package), last, module)
    return module
