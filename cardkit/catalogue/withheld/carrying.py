"""Copy from an instructor's file what a public exercise needs, and nothing else."""

import ast
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any

from cardkit.catalogue.lesson import Lesson
from cardkit.catalogue.withheld.giveaways import definitions_of
from cardkit.catalogue.withheld.statements import (
    DEFINITIONS,
    Statement,
    free_in,
    needed_for,
    reads_and_binds,
    source_of,
    statements_in,
)
from cardkit.checker import Exercise
from cardkit.common.usage import UsageError
from cardkit.runner.source import is_students

_SEEDS = 5


def refusal(name: str, cause: str, way_out: str) -> UsageError:
    """Return the error for a public exercise that cannot be handed out."""
    return UsageError(
        f"{name} cannot be handed out with its reference: {cause}. {way_out}, or do not list "
        f"{name} as `public`."
    )


class Carrier:
    """`variables` are those of the file at `path`. Nothing of the `kept` exercises may go out."""

    def __init__(self, path: Path, variables: dict[str, Any], kept: Collection[Exercise]) -> None:
        self._path, self._variables, self._kept = path, variables, kept
        self._source = source_of(path)
        self._statements = statements_in(self._source)
        self._carried: set[Statement] = set()

    @property
    def texts(self) -> list[str]:
        """The statements that the exercises so far need, in the file's order."""
        return [one.text for one in self._statements if one in self._carried]

    def carry(self, exercise: Exercise) -> str:
        """Take the statements that an exercise needs. Return the expression that then gives it."""
        name, expression = exercise.name, self._expression(exercise)
        names = reads_and_binds(f"({expression})")[0] | set(_used_by_steps(exercise))
        needed = needed_for(names, self._statements)
        for statement in needed:
            self._require_harmless(name, statement)
        _require_one_meaning(name, needed)
        trees = [ast.parse(f"({expression})"), *(one.node for one in needed)]
        keywords = (one for tree in trees for one in ast.walk(tree) if isinstance(one, ast.keyword))
        has_secrets = any(case.secret for case in exercise.cases(Random(0)))
        if has_secrets or any(one.arg == "secret" for one in keywords):
            cause = "its cases go out as code, and some of those are secret"
            raise refusal(name, cause, "Give it cases of its own, with none secret")
        self._carried.update(needed)
        return expression

    def _expression(self, exercise: Exercise) -> str:
        """It is the name of a variable, or a call that is written in a lesson's list."""
        for name, value in self._variables.items():
            if value is exercise:
                return name
        for text in self._listed_calls(exercise.name):
            with suppress(Exception):  # It may use the variable of a comprehension.
                made = eval(f"({text})", dict(self._variables))
                if isinstance(made, Exercise) and made.reference is exercise.reference:
                    return text
        way_out = f"Write `{exercise.name.upper()} = Exercise(...)` and list that in the lesson"
        raise refusal(exercise.name, "it cannot be told apart from the rest of the file", way_out)

    def _listed_calls(self, name: str) -> Iterator[str]:
        for statement in (one for one in self._statements if not isinstance(one.node, DEFINITIONS)):
            for node in ast.walk(statement.node):
                for item in node.elts if isinstance(node, ast.List | ast.Tuple) else ():
                    if isinstance(item, ast.Call) and name in reads_and_binds(ast.unparse(item))[0]:
                        yield ast.get_source_segment(self._source, item) or ""

    def _require_harmless(self, name: str, statement: Statement) -> None:
        place = f"it needs line {statement.first_line} of {self._path.name}"
        values = [self._variables.get(one) for one in statement.binds]
        for other in self._kept:
            own = definitions_of(other.reference, self._path)[:1]
            if any(text in statement.text for text in own) or any(
                value is other or value is other.reference for value in values
            ):
                cause = f"{place}, which would bring {other.name} along"
                raise refusal(name, cause, f"Make it do without {other.name}")
        if any(isinstance(value, Lesson) for value in values):
            raise refusal(name, f"{place}, which declares a lesson", "Declare it on its own")
        for module in _imported_by(statement.node):
            file = getattr(sys.modules.get(module), "__file__", None)
            if file and is_students(file):
                cause = f"{place}, which imports {module}, and students do not get that file"
                raise refusal(name, cause, f"Move the code into {self._path.name}")


def _used_by_steps(exercise: Exercise) -> Iterator[str]:
    """Steps are text, and `submit` draws those of another seed."""
    for case in (one for seed in range(_SEEDS) for one in exercise.cases(Random(seed))):
        steps = (one if isinstance(one, str) else one[0] for one in case.steps)
        yield from (name for name, _ in free_in(steps))


def _require_one_meaning(name: str, needed: list[Statement]) -> None:
    """Of two definitions of one name, either may belong to another exercise."""
    first: dict[str, Statement] = {}
    for statement in (one for one in needed if isinstance(one.node, (ast.Assign, *DEFINITIONS))):
        is_assignment = isinstance(statement.node, ast.Assign)
        own = statement.binds - statement.reads if is_assignment else {statement.node.name}  # type: ignore[attr-defined]
        for variable in sorted(own):
            if first.setdefault(variable, statement) is not statement:
                lines = f"lines {first[variable].first_line} and {statement.first_line}"
                raise refusal(name, f"it needs `{variable}`, which {lines} define", "Rename one")


def _imported_by(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.ImportFrom):
            yield node.module or ""
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
