"""Take from an instructor's file the code that public exercises and cases need, and no more."""

import ast
import runpy
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random

from cardkit.catalogue.courses import Course
from cardkit.catalogue.lesson import Lesson
from cardkit.catalogue.own_exercises import lessons_in
from cardkit.catalogue.statements import (
    DEFINITIONS,
    SourceStatement,
    needed_for,
    reads_and_binds,
    statements_in,
)
from cardkit.catalogue.withheld.source_code import definitions_of, free_in, source_of
from cardkit.checker import Exercise
from cardkit.common.usage import UsageError
from cardkit.runner.source import is_students

_SEEDS = 5


def public_refusal(name: str, cause: str, way_out: str) -> UsageError:
    """Return the error for a public exercise that cannot be handed out."""
    return UsageError(
        f"{name} cannot be handed out with its reference: {cause}. {way_out}, or do not list "
        f"{name} as `public`."
    )


class CodeCollector:
    """Gathers code from an instructor's file. Nothing of an exercise that is `kept` may go out.

    `lessons` and `declared` are the file's own.
    """

    def __init__(self, path: Path, is_kept: Callable[[Exercise], bool]) -> None:
        self._path, self._variables = path, runpy.run_path(str(path))
        self.lessons = lessons_in(self._variables)
        self.declared = Course(self.lessons).declared
        self._kept = list(filter(is_kept, self.declared.values()))
        self._source = source_of(path)
        self._statements = statements_in(self._source)
        self._carried: set[SourceStatement] = set()

    @property
    def texts(self) -> list[str]:
        """The statements that the exercises so far need, in the file's order."""
        return [statement.text for statement in self._statements if statement in self._carried]

    def carry(self, exercise: Exercise) -> str:
        """Take the statements that an exercise needs. Return the expression that then gives it."""
        name, expression = exercise.name, self._expression(exercise)
        names = reads_and_binds(f"({expression})")[0] | set(_used_by_steps(exercise))
        needed = self._needed(name, names)
        has_secrets = any(case.secret for case in exercise.cases(Random(0)))
        if has_secrets or _mentions_a_secret(ast.parse(f"({expression})")):
            raise _has_secrets(name)
        self._carried.update(needed)
        return expression

    def can_carry(self, variable: str) -> bool:
        """Whether one of the file's variables can go out, with all that it needs."""
        with suppress(UsageError):
            return any(variable in statement.binds for statement in self._needed("", [variable]))
        return False

    def carry_variables(self, variables: Iterable[str]) -> None:
        """Take the statements that these need. `can_carry` must hold for each."""
        self._carried.update(needed_for(variables, self._statements))

    def _needed(self, name: str, variables: Iterable[str]) -> list[SourceStatement]:
        needed = needed_for(variables, self._statements)
        for statement in needed:
            self._require_harmless(name, statement)
        _require_one_meaning(name, needed)
        if any(_mentions_a_secret(statement.node) for statement in needed):
            raise _has_secrets(name)
        return needed

    def _expression(self, exercise: Exercise) -> str:
        """It is the name of a variable, or a call that is written in a lesson's list."""
        for name, value in self._variables.items():
            if value is exercise:
                return name
        for text in self._listed_calls(exercise.name) if not exercise.program else ():
            with suppress(Exception):  # It may use the variable of a comprehension.
                made = eval(f"({text})", dict(self._variables))
                if isinstance(made, Exercise) and made.reference is exercise.reference:
                    return text
        way_out = f"Write `{exercise.name.upper()} = Exercise(...)` and list that in the lesson"
        raise public_refusal(
            exercise.name, "it cannot be told apart from the rest of the file", way_out
        )

    def _listed_calls(self, name: str) -> Iterator[str]:
        for statement in (s for s in self._statements if not isinstance(s.node, DEFINITIONS)):
            for node in ast.walk(statement.node):
                for item in node.elts if isinstance(node, ast.List | ast.Tuple) else ():
                    if isinstance(item, ast.Call) and name in reads_and_binds(ast.unparse(item))[0]:
                        yield ast.get_source_segment(self._source, item) or ""

    def _require_harmless(self, name: str, statement: SourceStatement) -> None:
        place = f"it needs line {statement.first_line} of {self._path.name}"
        values = [self._variables.get(variable) for variable in statement.binds]
        for other in self._kept:
            own = definitions_of(other.reference, self._path)[:1]
            if any(text in statement.text for text in own) or any(
                value is other or value is other.reference for value in values
            ):
                cause = f"{place}, which would bring {other.name} along"
                raise public_refusal(name, cause, f"Make it do without {other.name}")
        if any(isinstance(value, Lesson) for value in values):
            raise public_refusal(name, f"{place}, which declares a lesson", "Declare it on its own")
        for module in _imported_by(statement.node):
            file = getattr(sys.modules.get(module), "__file__", None)
            if file and is_students(file):
                cause = f"{place}, which imports {module}, and students do not get that file"
                raise public_refusal(name, cause, f"Move the code into {self._path.name}")


def _mentions_a_secret(tree: ast.AST) -> bool:
    return any(isinstance(node, ast.keyword) and node.arg == "secret" for node in ast.walk(tree))


def _has_secrets(name: str) -> UsageError:
    cause = "its cases go out as code, and some of those are secret"
    return public_refusal(name, cause, "Give it cases of its own, with none secret")


def _used_by_steps(exercise: Exercise) -> Iterator[str]:
    """Steps are text, and `submit` draws those of another seed."""
    for case in (case for seed in range(_SEEDS) for case in exercise.cases(Random(seed))):
        yield from free_in(step if isinstance(step, str) else step[0] for step in case.steps)


def _require_one_meaning(name: str, needed: list[SourceStatement]) -> None:
    """Of two definitions of one name, either may belong to another exercise."""
    first: dict[str, SourceStatement] = {}
    for statement in (s for s in needed if isinstance(s.node, (ast.Assign, *DEFINITIONS))):
        is_assignment = isinstance(statement.node, ast.Assign)
        own = statement.binds - statement.reads if is_assignment else {statement.node.name}  # type: ignore[attr-defined]
        for variable in sorted(own):
            if first.setdefault(variable, statement) is not statement:
                lines = f"lines {first[variable].first_line} and {statement.first_line}"
                raise public_refusal(
                    name, f"it needs `{variable}`, which {lines} define", "Rename one"
                )


def _imported_by(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.ImportFrom):
            yield node.module or ""
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
