"""Read an instructor's file: which code gives an answer away, and which a public exercise needs."""

import ast
import runpy
import sys
import tokenize
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path
from random import Random
from types import CodeType, FunctionType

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
from cardkit.checker import Exercise
from cardkit.common.usage import UsageError
from cardkit.runner.source import is_students
from cardkit.runner.variables import functions_of

# A wrong answer gives the reference away if it has this share of the reference's words, in order.
_TELLING_SHARE = 0.5
_SEEDS = 5


def free_in(steps: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield each variable that a step reads before an earlier one has set it, with that step."""
    bound: set[str] = set()
    for step in steps:
        reads, binds = reads_and_binds(step)
        yield from ((name, step) for name in sorted(reads - bound))
        bound |= binds


def source_of(path: Path) -> str:
    """Read a Python file in the encoding that Python would take it to have."""
    with tokenize.open(path) as file:
        return file.read()


def definitions_of(function: object, path: Path) -> list[str]:
    """Return the text of a function or a class, and then that of each of its helpers."""
    name = getattr(function, "__name__", "")
    named = [text for bound, text in _definitions(source_of(path)) if bound == name]
    found = [*named[-1:], *(text for helper in functions_of(function) for text in _texts(helper))]
    return list(dict.fromkeys(found))


def telling_wrong_answers(exercise: Exercise, path: Path) -> Iterator[str]:
    """Yield the text of each wrong answer that is much like the reference."""
    right = _words("\n".join(definitions_of(exercise.reference, path)[:1]))
    for wrong in (like for mistake in exercise.mistakes for like in mistake.like):
        for text in definitions_of(wrong, path)[:1]:
            blocks = SequenceMatcher(None, right, _words(text), False).get_matching_blocks()
            if right and sum(block.size for block in blocks) >= _TELLING_SHARE * len(right):
                yield text


def _words(source: str) -> list[str]:
    """The names, constants and kinds of node in the body of a definition."""
    words = []
    waiting: list[ast.AST] = [ast.parse(f"({source})" if source.startswith("lambda") else source)]
    while waiting:
        node = waiting.pop()
        if not isinstance(node, ast.arguments):
            waiting += reversed(list(ast.iter_child_nodes(node)))
        if isinstance(node, ast.Name | ast.Constant):
            words.append(ast.unparse(node))
        elif isinstance(node, ast.Attribute | ast.operator | ast.cmpop | ast.For | ast.While):
            words.append(getattr(node, "attr", type(node).__name__))
    return words


@lru_cache(maxsize=8)
def _definitions(source: str) -> list[tuple[str, str]]:
    found = statements_in(source)
    return [(s.node.name, s.text) for s in found if isinstance(s.node, DEFINITIONS)]


def _texts(function: FunctionType) -> Iterator[str]:
    """A method or an inner function stands for the whole definition that holds it."""
    code = function.__code__
    if not (file := Path(code.co_filename)).is_file():
        return
    source = source_of(file)
    if (outermost := code.co_qualname.partition(".")[0]) != "<lambda>":
        yield from [text for name, text in _definitions(source) if name == outermost][-1:]
        return
    yield from _lambdas(code, source)


def lambda_text(function: FunctionType) -> str:
    """Return the source of a lambda, or "" if it cannot be told from another on its line."""
    code = function.__code__
    if not (file := Path(code.co_filename)).is_file():
        return ""
    texts = set(_lambdas(code, source_of(file)))
    return texts.pop() if len(texts) == 1 else ""


def _lambdas(code: CodeType, source: str) -> Iterator[str]:
    """Yield the lambda that some code was compiled from, and any that are inside it."""
    places = {(line, column) for line, _, column, _ in code.co_positions()}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno:
            starts = (part for part in _outside_lambdas(node.body) if isinstance(part, ast.expr))
            if any((part.lineno, part.col_offset) in places for part in starts):
                yield ast.get_source_segment(source, node) or ""


def _outside_lambdas(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in () if isinstance(node, ast.Lambda) else ast.iter_child_nodes(node):
        yield from _outside_lambdas(child)


def public_refusal(name: str, cause: str, way_out: str) -> UsageError:
    """Return the error for a public exercise that cannot be handed out."""
    return UsageError(
        f"{name} cannot be handed out with its reference: {cause}. {way_out}, or do not list "
        f"{name} as `public`."
    )


class Carrier:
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
        steps = (step if isinstance(step, str) else step[0] for step in case.steps)
        yield from (name for name, _ in free_in(steps))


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
