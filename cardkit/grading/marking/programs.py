"""A hand-in's documents as programs, and the names under which they import each other."""

import ast
import re
import sys
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from types import ModuleType

from cardkit.grading.hand_ins.documents import Document
from cardkit.grading.marking.needs import Needs
from cardkit.grading.marking.statements import RUN, Statement, split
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

    def aliases(self, name: str) -> list[str]:
        """Return the other names under which the student has checked this exercise."""
        found = []
        for statement in self.statements:
            for node in ast.walk(statement.node) if "check" in statement.reads else ():
                match node:
                    case ast.Call(func=ast.Name("check"), args=[ast.Name(own), *rest]):
                        given = [*rest, *(keyword.value for keyword in node.keywords)]
                        if any(getattr(one, "value", None) == name for one in given):
                            found.append(own)
        return found[::-1]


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
    for node in ast.walk(statement.node):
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
