"""The job of finding what a project's own tests catch, by planting bugs in the student's program.

It is evidence for a marker, and earns no mark. A planted change may happen to do no harm.
"""

import ast
import inspect
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from itertools import islice, zip_longest
from random import Random
from time import process_time
from types import FunctionType, ModuleType
from unittest import TestCase

from cardkit.checker.search.edits import Vocabulary, expression_edits, statement_edits
from cardkit.checker.search.program import CodePart, Edit, EditKind, Source
from cardkit.checker.suites.kind import suite
from cardkit.checker.suites.running import OneTest, tests_in
from cardkit.marking.hand_ins.documents import DataFiles, Document
from cardkit.marking.hand_ins.projects import stem_of, tests_of
from cardkit.marking.jobs import Channel, Message, Task
from cardkit.marking.project_job import contents_of, in_a_copy_of
from cardkit.runner import Run
from cardkit.runner.call import run
from cardkit.runner.shared_state import GLOBAL_RANDOM
from cardkit.runner.source import is_students
from cardkit.runner.watchdog import LONG, Budget

BUGS_A_FUNCTION, _MOST_TRIED = 3, 20
_SECONDS, _MAX_TEXT, _MAX_ENTRIES = 10, 200, 500
_IMPORTING = replace(LONG, seconds=_SECONDS)
# These nearly always change what the code does.
_KINDS = {
    *(EditKind.COMPARISON, EditKind.OPERATOR, EditKind.CONNECTIVE, EditKind.NEGATION),
    *(EditKind.BY_ONE, EditKind.CONSTANT, EditKind.REMOVAL),
}
# An edit that raises one of these would show in any run, and says nothing about the tests.
_CRUDE = ("TypeError", "AttributeError", "NameError", "UnboundLocalError", "ZeroDivisionError")
_NO_WORDS = Vocabulary([], [], [], [])


@dataclass
class SuiteEvidence:
    """What became of a program's tests.

    `passed`, `failed`, `not_run` and `idle` name tests, the last those that check nothing.
    `untested` names the functions that no test calls. A bug is a function, a line's number, what
    the line became, and whether it was caught. `trouble` is why the rest is incomplete, if it is.
    """

    passed: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    not_run: list[str] = field(default_factory=list)
    idle: list[str] = field(default_factory=list)
    untested: list[str] = field(default_factory=list)
    bugs: list[tuple[str, int, str, bool]] = field(default_factory=list)
    trouble: str = ""


class PlantedBugsJob:
    """The job of trying one program's tests. It calls `then` with the evidence."""

    def __init__(
        self,
        program: Document,
        documents: Sequence[Document],
        data: DataFiles,
        then: Callable[[SuiteEvidence], object],
    ) -> None:
        tests = [stem_of(file) for file in tests_of(program, documents)]
        self._task: Task | None = partial(_try_tests, program, tests, contents_of(documents, data))
        self._evidence, self._then = SuiteEvidence(), then

    def task(self) -> Task | None:
        """Return the work, which is tried once."""
        task, self._task = self._task, None
        return task

    def on_message(self, message: Message) -> None:
        """Add one entry to the evidence."""
        evidence, kind, name = self._evidence, message["kind"], str(message["name"])[:_MAX_TEXT]
        if kind == "trouble":
            evidence.trouble = name
        elif len(entries := vars(evidence)[kind]) < _MAX_ENTRIES:
            if kind == "bugs":
                line, text = int(message["line"]), str(message["text"])[:_MAX_TEXT]
                entries.append((name, line, text, bool(message["is_caught"])))
            else:
                entries.append(name)

    def on_process_lost(self, step: str, why: str) -> None:
        """Keep what was found until then."""
        self._evidence.trouble = f"{step} {why}"

    def finish(self) -> None:
        """Pass the evidence on."""
        self._then(self._evidence)


# ------------------------------------------------------------ inside the hand-in's process


def _try_tests(
    program: Document, test_files: Sequence[str], contents: Mapping[str, bytes], channel: Channel
) -> None:
    def tell(kind: str, name: str, **more: object) -> None:
        channel.tell({"kind": kind, "name": name, **more})

    channel.confine()
    channel.announce("a test", 3 * _SECONDS)
    with in_a_copy_of(contents, program.name) as folder:
        sys.path.insert(0, str(folder))
        for name in (stem_of(program), *test_files):
            loading = run(_load, [name], budget=_IMPORTING)
            if not loading.finished:
                tell("trouble", f"importing {name} fails: {loading.error or loading.trouble}")
                return
        tests = [test for name in test_files for test in _tests_in(sys.modules[name])]
        module = sys.modules[stem_of(program)]
        _plant_bugs(module, _sort_tests(tests, module, tell), tell)


def _load(name: str) -> None:
    import_module(name)


def _tests_in(module: ModuleType) -> Iterator[OneTest]:
    members = [
        value
        for name, value in vars(module).items()
        if isinstance(value, FunctionType | type) and value.__module__ == module.__name__
        if name.lower().startswith("test") or (isinstance(value, type) and TestCase in value.mro())
    ]
    return tests_in(suite("tests", members))


def _run(test: OneTest, budget: Budget = LONG) -> Run:
    GLOBAL_RANDOM.seed(0)
    return run(
        test.function,
        [test.values],
        budget=budget,
        through=lambda _, given, renew: test.perform(*given),
    )


def _sort_tests(
    tests: Sequence[OneTest], program: ModuleType, tell: Callable[..., None]
) -> dict[OneTest, Run]:
    """Return the tests that pass, twice over, and that check something."""
    passing = {}
    for test in tests:
        if test.unfilled or test.never_runs or (outcome := _run(test)).halt:
            tell("not_run", test.name)
        elif not (outcome.finished and _run(test).finished):
            tell("failed", test.name)
        elif not _checks_something(outcome, program):
            tell("idle", test.name)
        else:
            tell("passed", test.name)
            passing[test] = outcome
    return passing


def _checks_something(outcome: Run, program: ModuleType) -> bool:
    """Whether a test, or a helper that it called, has a way of objecting."""
    own = (code for code in outcome.called if is_students(code.co_filename))
    for code in (code for code in own if code.co_filename != program.__file__):
        with suppress(OSError):
            if any(word in inspect.getsource(code) for word in ("assert", "raise", "fail(")):
                return True
    return False


def _plant_bugs(module: ModuleType, tests: dict[OneTest, Run], tell: Callable[..., None]) -> None:
    end = process_time() + _SECONDS
    for function in _functions_of(module):
        name = function.__qualname__
        callers = {test: usual for test, usual in tests.items() if usual.did_call(function)}
        if not callers:
            tell("untested", name)
        elif process_time() > end:
            tell("trouble", f"the time ran out before {name}")
            return
        elif source := Source.of(function):
            for line, text, is_caught in islice(_bugs_in(source, callers), BUGS_A_FUNCTION):
                tell("bugs", name, line=line, text=text, is_caught=is_caught)


def _bugs_in(source: Source, tests: dict[OneTest, Run]) -> Iterator[tuple[int, str, bool]]:
    """Yield the line of each bug, what it became, and whether a test fails on it."""
    for part, edit in _edits_of(source)[:_MOST_TRIED]:
        with edit.applied() as is_planted:
            if not is_planted:
                continue
            outcomes = (_run(test, _budget_after(usual)) for test, usual in tests.items())
            failure = next((outcome for outcome in outcomes if not outcome.finished), None)
            statement = part.statement
            text = ast.unparse(statement.box[statement.key]).split("\n")[0]
        if not (failure and failure.crash and failure.crash.kind in _CRUDE):
            yield statement.node.lineno, text, failure is not None


def _budget_after(usual: Run) -> Budget:
    return replace(LONG, steps=min(20_000 + 5 * usual.steps, LONG.steps), brief=True)


def _functions_of(module: ModuleType) -> Iterator[FunctionType]:
    for value in list(vars(module).values()):
        for member in vars(value).values() if isinstance(value, type) else [value]:
            if isinstance(member, FunctionType) and member.__code__.co_filename == module.__file__:
                yield member


def _edits_of(source: Source) -> list[tuple[CodePart, Edit]]:
    """Return the edits that may be bugs, by turns of line, and in each line the likeliest first."""
    by_line: dict[CodePart, list[tuple[CodePart, Edit]]] = defaultdict(list)
    for part in source.parts():
        is_none = isinstance(part.node, ast.Constant) and part.node.value is None
        if not (is_none or isinstance(part.statement.node, ast.Raise)):
            edits = (
                statement_edits(part) if part.is_statement else expression_edits(part, _NO_WORDS)
            )
            by_line[part.statement] += [(part, edit) for edit in edits if edit.kind in _KINDS]
    chance = Random(source.code.co_qualname)
    lines = chance.sample(list(by_line.values()), len(by_line))
    ranked = (sorted(line, key=lambda pair: (pair[1].kind.rank, chance.random())) for line in lines)
    return [pair for turn in zip_longest(*ranked) for pair in turn if pair]
