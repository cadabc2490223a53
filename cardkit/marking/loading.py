"""Find what a hand-in's cells leave as the answer to each exercise.

The cells run in order, as in a fresh kernel. An answer is read at its last `check`, and again at
the end. A student runs cells in any order, though, and leaves scraps among them. So if no `check`
of the answer runs, or the saved output shows that one passed, there are forgiving readings too.
"""

import builtins
from collections import Counter, defaultdict
from collections.abc import Collection, Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from itertools import takewhile
from types import ModuleType
from typing import Any

from cardkit.checker.suites.kind import suite
from cardkit.marking.doubts import Doubt
from cardkit.marking.hand_ins.documents import DataFiles, Document
from cardkit.marking.program_run import Guard, Origin, ParsedHandIn, ProgramRun
from cardkit.marking.programs import Program, Statement, is_home, is_named_as_a_test
from cardkit.marking.shell import Shell
from cardkit.runner import Run
from cardkit.runner.inspection import is_unwritten
from cardkit.runner.rewriting import codes_in
from cardkit.runner.variables import UNSET, Variable, functions_of


@dataclass(frozen=True)
class Reading:
    """An answer, with everything as it stands at one moment. That lasts until the next reading.

    `program` is the one that is running, and `number` counts its readings of this exercise.
    """

    exercise: str
    answer: Any
    origin: Origin
    program: Program
    number: int
    doubts: list[Doubt]


@dataclass(frozen=True)
class MissingAnswer:
    """Why an answer was not defined. `failure` is how the statement that it is `about` ended."""

    about: dict[str, Any]
    failure: Run | None
    doubts: list[Doubt]


class _NeedsPatienceError(Exception):
    """A statement was stopped early, and an answer has turned out to depend on it."""


class Loader:
    """Loads the answers of one hand-in. `set_ups` has the first cell of each one's workbook.

    `tested` names the subject of each exercise that asks for tests.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        data: DataFiles,
        set_ups: Mapping[str, str],
        guard: Guard | None = None,
        tested: Mapping[str, str] | None = None,
    ) -> None:
        self.programs = [
            Program(document, str(number)) for number, document in enumerate(documents)
        ]
        self.guard, self.set_ups = guard or Guard(), set_ups
        self.hand_in = ParsedHandIn(self.programs, data, set_ups.keys(), self.guard)
        self.misses: dict[str, MissingAnswer] = {}
        self.tested = tested or {}

    def readings(
        self, wanted: Collection[str], stand_ins: Mapping[str, object] | None = None
    ) -> Generator[Reading, None, None]:
        """Yield the readings of these exercises. The caller may take names out as it goes."""
        # A Python file whose answer a notebook has imported and checked is not run by itself.
        checked: set[tuple[Program, str]] = set()
        for program in sorted(self.programs, key=lambda program: not program.document.notebook):
            names = [
                name
                for name in wanted
                if name in program.words and (program, name) not in checked
                if name not in self.tested
                if name in program.checks or program.has_work_on(name) or "exec" in program.words
            ]
            reader = _ProgramReader(self, program, names, wanted, stand_ins or {})
            yield from reader.readings()
            checked |= {(origin.program, name) for name, origin in reader.checked.items()}
        for program in self.programs:
            names = [name for name in wanted if self._may_have_tests(program, name)]
            yield from _SuiteReader(self, program, names, wanted, {}).readings()

    def _may_have_tests(self, program: Program, name: str) -> bool:
        subject = self.tested.get(name, "")
        return program.has_tests_of(subject) or {subject, "check_tests"} <= program.words

    @contextmanager
    def reading_of(self, name: str, place: str, number: int) -> Iterator[Reading | None]:
        """Load the answer that a result is about again, for the time of the block."""
        for least in dict.fromkeys([number, 0]):  # An older cardkit may have counted otherwise.
            with closing(self.readings([name])) as readings:
                for reading in readings:
                    if reading.origin.place == place and reading.number >= least:
                        yield reading
                        return
        yield None

    def earlier_answers(self, name: str) -> list[str]:
        """Name the earlier exercises whose answers this one may use. No code is run."""
        own = [program for program in self.programs if program.has_work_on(name)]
        used = [other for other in self.programs if any(_may_load(user, other) for user in own)]
        # An answer can be an attribute only of another file.
        words = [program.words if len(used) > 1 else program.dotted_words for program in used]
        return [
            earlier
            for earlier in takewhile(name.__ne__, self.set_ups)
            if any(earlier in own_words for own_words in words)
            and any(is_home(program, earlier, self.programs) for program in used)
        ]


def _may_load(program: Program, other: Program) -> bool:
    file = other.document.name.rpartition("/")[2]
    is_module = not other.document.notebook
    return (
        other is program
        or is_module
        or any(
            statement.magic[:1] == ["run"] and file in statement.magic[-1]
            for statement in program.statements
        )
    )


class _ProgramReader:
    """Reads the answers of one program. `checked` has the origins of those whose `check` ran."""

    def __init__(
        self,
        loader: Loader,
        program: Program,
        names: list[str],
        wanted: Collection[str],
        stand_ins: Mapping[str, object],
    ) -> None:
        self._loader, self._program, self._stand_ins = loader, program, stand_ins
        self._spellings = {name: program.names_for(name) for name in names}
        self._wanted = wanted
        self.checked: dict[str, Origin] = {}
        self._counts, self._given = Counter[str](), Counter[str]()
        self._defined: dict[str, tuple[object, Origin, Statement]] = {}
        self._kernels_log: list[tuple[Statement, bool]] = []

    def readings(self) -> Iterator[Reading]:
        """Yield each reading once, though the program may have to be run again from its start."""
        while self._left():
            self._counts.clear()
            self.checked.clear()
            try:
                yield from self._as_a_kernel()
                yield from self._forgivingly()
                return
            except _NeedsPatienceError:
                continue

    def _left(self) -> list[str]:
        return [name for name in self._spellings if name in self._wanted]

    def _as_a_kernel(self) -> Iterator[Reading]:
        session = ProgramRun(self._loader.hand_in, self._program, self._stand_ins, forgiving=False)
        self._defined, self._kernels_log = {}, session.log
        with session.opened():
            for statement in session.steps():
                self._track(session, statement)
                while session.shell.checks:
                    yield from self._at_a_check(session, statement, *session.shell.checks.pop(0))
                if not self._left():
                    return
            for name in self._left():
                for spelling in self._spellings[name]:
                    if spelling not in self._defined:
                        self._note_the_miss(session, name, spelling)
                    yield from self._with_values(session, name, spelling, {})

    def _track(self, session: ProgramRun, statement: Statement) -> None:
        """Keep each name's last real definition: not a stub, a library's, or some other value."""
        for name, spellings in self._spellings.items():
            for spelling in spellings:
                value = session.space.get(spelling)
                if not callable(value) or value is self._defined.get(spelling, [None])[0]:
                    continue
                origin = session.origin_of(value)
                if not origin and not statement.is_import and not _is_the_kits(value):
                    origin = session.adopt(value, self._program, statement)
                if origin and not is_unwritten(value):
                    self._defined[spelling] = value, origin, statement
                    self.checked.pop(name, None)

    def _at_a_check(
        self, session: ProgramRun, statement: Statement, answer: Any, given: object
    ) -> Iterator[Reading]:
        own_name = getattr(answer, "__name__", "")
        name = own_name if given is None else given
        if not isinstance(name, str) or name not in self._left() or not callable(answer):
            return
        if is_unwritten(answer) or _is_the_kits(answer) and not session.origin_of(answer):
            return
        self.checked[name] = origin = session.adopt(answer, self._program, statement)
        spelling = name if session.space.get(name) is answer else own_name
        if not self._program.is_followed_up(statement, spelling):
            yield from self._read(session, name, spelling, answer, origin)

    def _forgivingly(self) -> Iterator[Reading]:
        program = self._program
        names = [
            name
            for name in self._left()
            if program.has_work_on(name)
            and (name not in self.checked or program.saved_passes(name))
        ]
        if not names:
            return
        session = ProgramRun(self._loader.hand_in, program, self._stand_ins, forgiving=True)
        history, self._defined, checked = _VariableHistory(session.space), {}, dict(self.checked)
        with session.opened():
            for set_up in dict.fromkeys(self._loader.set_ups.get(name, "") for name in names):
                session.supply(Program(Document("", [("code", set_up)], notebook=True)))
            for statement in session.steps():
                self._track(session, statement)
                history.note(statement)
            self.checked = checked
            for name in names:
                for spelling in self._spellings[name]:
                    yield from self._at_each_moment(session, history, name, spelling)

    def _at_each_moment(
        self, session: ProgramRun, history: "_VariableHistory", name: str, spelling: str
    ) -> Iterator[Reading]:
        """A name that is used again further down need not have harmed the answer in its day."""
        if spelling not in self._defined:
            self._note_the_miss(session, name, spelling)
            return
        checks = self._program.checks.get(spelling, [])
        moments = [None, self._defined[spelling][2], *checks[-1:], *checks[:1]]
        tried: list[dict[str, int]] = []
        if session.log == self._kernels_log and name not in self.checked:
            tried.append({})  # Nothing was forgiven, so the kernel's run has ended just like this.
            self._count_a_reading(name)
        for values in [{}, *map(history.differences_at, moments)]:
            if (identities := {key: id(value) for key, value in values.items()}) not in tried:
                tried.append(identities)
                yield from self._with_values(session, name, spelling, values)

    def _note_the_miss(self, session: ProgramRun, name: str, spelling: str) -> None:
        doubts = session.doubts_about(spelling)
        self._require_enough_time(doubts)
        statement = self._program.written.get(spelling)
        about = self._program.about(statement) if statement else {}
        failure = session.failures.get(statement) if statement else None
        if doubts or failure:
            self._loader.misses[name] = MissingAnswer(about, failure, doubts)

    def _with_values(
        self, session: ProgramRun, name: str, spelling: str, values: Mapping[str, object]
    ) -> Iterator[Reading]:
        if name in self._wanted and spelling in self._defined:
            answer, origin, _ = self._defined[spelling]
            with ExitStack() as stack:
                for variable, value in {**values, spelling: answer}.items():
                    stack.enter_context(Variable(variable, session.space).holding(value))
                yield from self._read(session, name, spelling, answer, origin)

    def _read(
        self, session: ProgramRun, name: str, spelling: str, answer: object, origin: Origin
    ) -> Iterator[Reading]:
        doubts = session.doubts_about(spelling, answer)
        self._require_enough_time(doubts)
        if self._count_a_reading(name):
            yield Reading(name, answer, origin, self._program, self._counts[name] - 1, doubts)

    def _count_a_reading(self, name: str) -> bool:
        """Return whether it is new, and was not given before the program was started again."""
        self._counts[name] += 1
        is_new = self._counts[name] > self._given[name]
        self._given[name] += is_new
        return is_new

    def _require_enough_time(self, doubts: list[Doubt]) -> None:
        if slow := {doubt.slow for doubt in doubts if doubt.slow}:
            self._loader.hand_in.patient.update(slow)
            raise _NeedsPatienceError


class _SuiteReader(_ProgramReader):
    """Reads tests: those of each `check_tests`, where it stands and again at the end.

    If none was given a written test, they are what pytest would run, as far as it uses the subject.
    """

    def _as_a_kernel(self) -> Iterator[Reading]:
        """The forgiving run has every moment that this one would."""
        return iter(())

    def _forgivingly(self) -> Iterator[Reading]:
        session = ProgramRun(self._loader.hand_in, self._program, {}, forgiving=True)
        subjects = {name: self._loader.tested[name] for name in self._left()}
        set_ups, given = self._loader.set_ups, list[tuple[str, tuple[Any, ...]]]()
        with session.opened():
            for set_up in dict.fromkeys(map(set_ups.get, subjects.values())):
                session.supply(Program(Document("", [("code", set_up or "")], notebook=True)))
            for statement in session.steps():
                for name, tests in self._checked_just_now(session.shell, subjects):
                    given.append((name, tests))
                    yield from self._read_suite(session, name, tests, statement)
            for name, subject in subjects.items():
                suites = [tests for checked, tests in given if checked == name]
                last = suites[-1] if suites else _collected(session.space, subject, set_ups)
                for statement in self._program.statements[-1:]:
                    yield from self._read_suite(session, name, last, statement)

    def _checked_just_now(
        self, shell: Shell, subjects: Mapping[str, str]
    ) -> Iterator[tuple[str, tuple[Any, ...]]]:
        calls = [*shell.suites]
        for answer, given in shell.checks:
            if (name := given or getattr(answer, "__name__", "")) in [*subjects]:
                calls.append((str(name), [answer]))
        shell.suites, shell.checks = [], []
        for asked, tests in calls:
            for name, subject in subjects.items():
                if asked in (name, subject) and not all(map(is_unwritten, tests)):
                    yield name, tuple(tests)

    def _read_suite(
        self, session: ProgramRun, name: str, tests: Sequence[Any], statement: Statement
    ) -> Iterator[Reading]:
        """The reading's statement is the first test's, with the source of them all."""
        if name not in self._wanted or not tests:
            return
        origins = [session.adopt(test, self._program, statement) for test in tests]
        source = "\n\n\n".join(dict.fromkeys(origin.statement.source for origin in origins))
        origin = Origin(origins[0].program, replace(origins[0].statement, source=source))
        yield from self._read(session, name, name, suite(name, tests), origin)


def _collected(variables: Mapping[str, Any], subject: str, exercises: Collection[str]) -> list[Any]:
    """Return the tests that use the subject, and do so through no other exercise's answer."""

    def uses_it(test: object) -> bool:
        functions = (f for f in functions_of(test) if f.__name__ not in exercises)
        return any(subject in code.co_names for f in functions for code in codes_in(f.__code__))

    tests = (value for name, value in variables.items() if is_named_as_a_test(name))
    return [test for test in tests if callable(test) and uses_it(test)]


class _VariableHistory:
    """The values that each variable has been given by a statement at the top level."""

    def __init__(self, space: dict[str, Any]) -> None:
        self._space = space
        self._times: dict[Statement | None, int] = {}
        self._values = defaultdict[str, list[tuple[int, object]]](list)

    def note(self, statement: Statement) -> None:
        """Record what a statement has left in its variables."""
        self._times[statement] = now = len(self._times)
        for name in statement.binds:
            self._values[name].append((now, self._space.get(name, UNSET)))

    def differences_at(self, moment: Statement | None) -> dict[str, object]:
        """Return the variables that had other values after this statement, or at the end.

        One that had no value yet gets its first. A function is never hidden by a value or a stub.
        """
        now, found = self._times.get(moment, len(self._times)), {}
        for name, history in self._values.items():
            so_far = [value for time, value in history if time <= now] or [history[0][1]]
            candidates = [getattr(builtins, name, UNSET), *so_far]
            code = next(filter(_is_real_code, reversed(candidates)), UNSET)
            value = so_far[-1] if code is UNSET else code
            if value is not history[-1][1]:
                found[name] = value
        return found


def _is_real_code(value: object) -> bool:
    return isinstance(value, ModuleType) or callable(value) and not is_unwritten(value)


def _is_the_kits(value: object) -> bool:
    return str(getattr(value, "__module__", "")).startswith("cardkit.")
