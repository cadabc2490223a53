"""Hold an answer to its exercise's `must_use` and `must_not_use`.

The answer is run once more on the cases, to see which of the student's functions it calls. What
those use is then compared with the rules.
"""

import ast
import builtins
import difflib
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from types import CodeType, ModuleType
from typing import Any

from cardkit.checker.attempt import Attempt
from cardkit.checker.diagnosis import general_cause
from cardkit.checker.exercise import Exercise, Function
from cardkit.checker.faults import CheckError
from cardkit.checker.uses import CONSTRUCTS, RECURSION, Reader, Use, Watch, labels_of
from cardkit.checker.verdict import Verdict
from cardkit.common.wording import listed
from cardkit.runner.given_classes import bases_of
from cardkit.runner.inspection import lambda_definitions, shared_definition
from cardkit.runner.source import INSTRUCTORS_MODULE, Line, is_homemade
from cardkit.runner.variables import functions_of, variables_in

USES_WHAT_IS_FORBIDDEN = general_cause("uses-what-is-forbidden")
LACKS_WHAT_IS_REQUIRED = general_cause("lacks-what-is-required")
BREACHES = (USES_WHAT_IS_FORBIDDEN.id, LACKS_WHAT_IS_REQUIRED.id)

_TYPES = (str, list, dict, set, tuple, int, float)
_USUAL_MODULES = (
    *("bisect", "collections", "copy", "csv", "functools", "heapq", "io", "itertools", "json"),
    *("math", "operator", "random", "re", "statistics", "string"),
)
_MAX_HALTS = 3


def tidied(rule: str) -> str:
    """Return a rule as uses are labelled: "sort" for ".sort()" and for "list.sort"."""
    rule = rule.strip().removesuffix("()").removesuffix(" loop")
    owner, _, name = rule.rpartition(".")
    return name if owner in ("", "builtins", *(kind.__name__ for kind in _TYPES)) else rule


def require_known_rules(exercise: Exercise) -> None:
    """Raise if a rule is misspelt, since it would then hold for nothing."""
    for option in ("must_use", "must_not_use"):
        if (rules := getattr(exercise, option)) and exercise.program:
            raise CheckError(f"{exercise.name} is a whole program, and takes no `{option}`.")
        if isinstance(rules, str) or not all(isinstance(rule, str) for rule in rules):
            example = f'{option}=["sorted"]'
            raise CheckError(f"In {exercise.name}, `{option}` must list names, as {example} does.")
        for rule in rules:
            if not _is_known(rule, exercise):
                close = difflib.get_close_matches(rule, [*CONSTRUCTS, *vars(builtins)], n=1)
                advice = f"The constructs are {listed(CONSTRUCTS, 'and')}."
                raise CheckError(
                    f"In {exercise.name}, `{option}` has {rule!r}, which is no function, method or "
                    "module of Python's or of your file. "
                    + (f"Did you mean {close[0]!r}?" if close else advice)
                )
    if both := {*map(tidied, exercise.must_use)} & {*map(tidied, exercise.must_not_use)}:
        raise CheckError(f"{exercise.name} has {min(both)!r} in `must_use` and in `must_not_use`.")


def _is_known(rule: str, exercise: Exercise) -> bool:
    name = tidied(rule)
    spaces = [function.__globals__ for function in functions_of(exercise.reference)]
    owners = [builtins, *_TYPES, *(value for space in spaces for value in space.values())]
    if name in CONSTRUCTS or any(name in space for space in spaces):
        return True
    module, _, member = name.rpartition(".")
    with suppress(ImportError, ValueError):
        if module:
            return hasattr(import_module(module), member)
        owners += map(import_module, _USUAL_MODULES)
        holders = (owner for owner in owners if isinstance(owner, type | ModuleType))
        return any(hasattr(holder, name) for holder in holders) or bool(find_spec(name))
    return False


class Rules:
    """An exercise's rules, applied to one answer. `exercises` are the names of the course's."""

    def __init__(self, exercise: Exercise, answer: Function, exercises: Collection[str]) -> None:
        self._exercise, self._answer, self._exercises = exercise, answer, exercises

    def broken(self) -> Verdict | None:
        """Return the verdict on an answer that breaks a rule, whether or not it works."""
        breach = self.forbidden()
        return self.lacking(works=False) if breach is None else breach

    def forbidden(self) -> Verdict | None:
        """Return the verdict on an answer that uses what it must not."""
        for rule in map(tidied, self._exercise.must_not_use):
            for use in (*self._written, *self._watch.uses.values()):
                counts = not use.is_own or rule in self._exercises
                if rule in use.labels and counts and self._is_in_use(use):
                    return self._verdict_on_a_use(rule, use)
        return None

    def lacking(self, works: bool) -> Verdict | None:
        """Return the verdict on one that lacks what it must use.

        If the answer `works`, that must also run in some case, and not merely stand in the code.
        """
        for rule in map(tidied, self._exercise.must_use):
            is_pythons = hasattr(builtins, rule)
            uses = [
                use
                for use in (*self._watch.uses.values(), *self._written, *self._self_mentions())
                if rule in use.labels and not (use.is_own and is_pythons)
            ]
            if not uses or (works and not self._remembers and not any(map(self._has_run, uses))):
                return self._verdict_on_a_lack(rule, uses[:1] if rule != RECURSION else [], works)
        return None

    @cached_property
    def _watch(self) -> Watch:
        watch = Watch()
        for part in self._exercise.parts or [self._exercise]:
            with Attempt(part, self._answer) as attempt:
                halts = 0
                for case in attempt.cases:
                    with watch.profiling():
                        trial = attempt.try_case(
                            case.but(repeat=0), observer=lambda _: watch.on_step
                        )
                    if (halts := halts + bool(trial.run.halt)) == _MAX_HALTS:
                        break
        return watch

    @cached_property
    def _functions(self) -> dict[CodeType, dict[str, Any]]:
        """The student's functions that the answer mentions or has called, with their variables."""
        mentioned = {
            function.__code__: {
                variable.name: variable.get() for variable in variables_in(function)
            }
            for function in functions_of(self._answer)
            if function.__globals__.get("__name__") != INSTRUCTORS_MODULE
        }
        return mentioned | self._watch.functions

    @cached_property
    def _trees(self) -> dict[CodeType, list[ast.FunctionDef]]:
        trees = {
            code: [tree] if (tree := shared_definition(code)) else lambda_definitions(code)
            for code in self._functions
        }
        if trees and not any(trees.values()):
            raise CheckError(
                f"Python no longer has the text of `{self._exercise.name}`, so the rules of the "
                "exercise cannot be checked. Run its cell again."
            )
        return trees

    @cached_property
    def _written(self) -> list[Use]:
        """All that stands in the code of those functions, after the answer itself."""
        nodes = [node for trees in self._trees.values() for t in trees for node in ast.walk(t)]
        own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        uses = [] if functions_of(self._answer) else [Use(labels_of(self._answer))]
        bases = bases_of(self._answer) if isinstance(self._answer, type) else []
        uses += [Use({base.__name__}, is_own=is_homemade(base), is_a_base=True) for base in bases]
        for code, trees in self._trees.items():
            reader = Reader(code, self._functions[code], own)
            uses += [use for tree in trees for use in reader.uses_in(tree)]
        return uses

    def _self_mentions(self) -> Iterator[Use]:
        """Yield what may be recursion: a mention of one of the student's functions in any of them.

        It has no lines, so it never counts as having run.
        """
        for use in self._written:
            if use.is_own and use.code and use.code.co_name in self._mentioned_from(use.labels):
                yield Use({RECURSION})

    def _mentioned_from(self, names: Collection[str]) -> set[str]:
        found = set(names)
        while True:
            inside = (use for use in self._written if use.code and use.code.co_name in found)
            if (more := {name for use in inside if use.is_own for name in use.labels}) <= found:
                return found
            found |= more

    @property
    def _remembers(self) -> bool:
        """Whether results may have been kept from earlier calls, so that not all lines run."""
        functions = functions_of(self._answer)
        values = [variable.get() for function in functions for variable in variables_in(function)]
        values += [value for function in functions for value in function.__defaults__ or ()]
        return any(type(value) is dict or hasattr(value, "cache_info") for value in values)

    def _has_run(self, use: Use) -> bool:
        file = use.code.co_filename if use.code else ""
        return use.is_a_base or any((file, line) in self._watch.lines for line in use.lines)

    def _is_in_use(self, use: Use) -> bool:
        """A method of some other class counts only if it has been called."""
        if not use.code or use.code in self._watch.functions:
            return True
        owner, is_a_method, _ = use.code.co_qualname.partition(".")
        return not is_a_method or owner == getattr(self._answer, "__name__", "")

    def _verdict_on_a_use(self, rule: str, use: Use) -> Verdict:
        summary = f"`{self._exercise.name}` must be written without {_in_words(rule)}."
        if not use.code:
            how = "inherits from" if use.is_a_base else "is only another name for"
            words = f"{summary} Yours {how} it."
            return Verdict("failed", words, mistake=USES_WHAT_IS_FORBIDDEN.id)
        line = Line.of(use.code, use.lines.start)
        is_alias = use.spelling and rule.rpartition(".")[2] not in use.spelling.split(".")
        alias = f", by way of `{use.spelling}`" if is_alias else ""
        return Verdict(
            "failed",
            summary,
            mistake=USES_WHAT_IS_FORBIDDEN.id,
            code_lines=[line],
            question=f"Line {line.number} uses it{alias}. What does it do for you there, and how "
            "else could your code do that?",
        )

    def _verdict_on_a_lack(self, rule: str, idle: list[Use], works: bool) -> Verdict:
        lines = [Line.of(use.code, use.lines.start) for use in idle if use.code]
        opening = "Your results are right, but your" if works else "Your"
        lack = f"never gets to line {lines[0].number}, which has it" if lines else "does not"
        return Verdict(
            "failed",
            f"`{self._exercise.name}` must use {_in_words(rule)}. {opening} code {lack}.",
            mistake=LACKS_WHAT_IS_REQUIRED.id,
            code_lines=lines,
            next_part=self._exercise.name,
        )


def _in_words(rule: str) -> str:
    return CONSTRUCTS[rule][0] if rule in CONSTRUCTS else f"`{rule}`"
