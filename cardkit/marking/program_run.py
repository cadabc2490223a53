"""Run a document's cells in order, as a fresh kernel would, but so that each comes to an end."""

import asyncio
import inspect
import os
import random
import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from cardkit.marking.doubts import Doubt, Doubts, Space, doubt_in, missing_file, refused
from cardkit.marking.hand_ins.documents import DataFiles, Document
from cardkit.marking.programs import Program, Statement, imported_by, is_home, own_modules, stem_of
from cardkit.marking.shell import Keyboard, Shell
from cardkit.runner import Budget, Halt, Run, run
from cardkit.runner.shared_state import Replacement, current_folder
from cardkit.runner.tracing import paused
from cardkit.runner.variables import UNSET, Variable

# A statement that needs more is run again without this limit, if an answer turns out to use it.
_QUICK = Budget(steps=100_000, seconds=0.25, stride=32)
# In a browser no other process can end a statement, so the guard stays on.
_IN_A_BROWSER = sys.platform == "emscripten"
_PATIENT = Budget(steps=sys.maxsize, seconds=20, stride=32, bytes=500_000_000)
_STATEMENT, _SLOW_STATEMENT = "statement ", "slow statement "
_RETRIES = 3


@dataclass
class Casualties:
    """The statements that have ended a marking process, by label, each with what it did.

    The `fatal` ones are left out from then on. The `endless` ones get no extra time again.
    """

    fatal: dict[str, str] = field(default_factory=dict)
    endless: dict[str, str] = field(default_factory=dict)

    def note(self, step: str, why: str) -> bool:
        """Take note of the step at which a process was lost. Return whether it was a statement."""
        for prefix, labels in ((_STATEMENT, self.fatal), (_SLOW_STATEMENT, self.endless)):
            if step.startswith(prefix):
                labels[step.removeprefix(prefix)] = why
                return True
        return False


@dataclass(frozen=True)
class Guard:
    """What protects a marking process from the statements that it runs.

    `announce` is told of each step that might end the process.

    `refusals` grows by each action that the process's confinement refuses.
    """

    announce: Callable[[str], object] = lambda step: None
    casualties: Casualties = field(default_factory=Casualties)
    refusals: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ParsedHandIn:
    """One hand-in. `patient` has the labels of the slow statements that an answer needs."""

    programs: Sequence[Program]
    data: DataFiles
    exercises: Collection[str]
    guard: Guard
    patient: set[str] = field(default_factory=set)


class Origin(NamedTuple):
    """The statement that made a function or a class."""

    program: Program
    statement: Statement

    @property
    def place(self) -> str:
        """The file and the cell."""
        return self.program.document.place(self.statement.cell)


@cache
def event_loop() -> asyncio.AbstractEventLoop:
    """Return the loop for a cell's `await`. On Windows, making one needs the network."""
    return asyncio.new_event_loop()


class ProgramRun:
    """One run of one program, with the files and modules of its hand-in.

    In a kernel, an error ends its cell, and a cell with a syntax error does not run. A `forgiving`
    session runs every statement that it can, and comes back to those that lacked a name.
    `stand_ins` take the place of the student's definitions of those names.
    """

    def __init__(
        self,
        hand_in: ParsedHandIn,
        program: Program,
        stand_ins: Mapping[str, object],
        forgiving: bool,
    ) -> None:
        self.program, self.doubts, self.shell = program, Doubts(hand_in.exercises), Shell()
        self.failures: dict[Statement, Run] = {}
        # Every statement that has been run, in order, and whether it finished.
        self.log: list[tuple[Statement, bool]] = []
        self._hand_in, self._stand_ins, self._forgiving = hand_in, stand_ins, forgiving
        self._main = ModuleType("__main__")
        self.space: Space = vars(self._main)
        self._origins: dict[int, tuple[object, Origin]] = {}
        self._modules = own_modules(hand_in.programs)
        self._running: set[Program] = set()
        self._replaced: list[Replacement] = []

    @contextmanager
    def opened(self) -> Iterator[None]:
        """In the block, the process is in a new folder with the hand-in's files."""
        known, path = set(sys.modules), list(sys.path)
        with ExitStack() as stack:
            top = stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
            stack.callback(_leave, current_folder(), top, known, path)
            self._top = Path(top)
            os.chdir(write_files(_files_of(self._hand_in), self._top, self.program.document.name))
            sys.path.append(current_folder())  # A file called numpy.py must not hide NumPy.
            stack.enter_context(self.shell.installed())
            stack.enter_context(Variable("__main__", sys.modules).holding(self._main))
            stack.callback(random.setstate, random.getstate())
            random.seed(0)
            self._furnish(self.program, self.space)
            yield

    def doubts_about(self, name: str, value: object = UNSET) -> list[Doubt]:
        """Return the doubts about one of the program's variables, and about its value."""
        grown = (
            Doubt(f"the code adds to `{file}` at each run, so what it held before is not known")
            for file, handed_in in self._hand_in.data.items()
            if _has_grown(self._top / file, handed_in)
        )
        return [*self.doubts.about(self.space, name, value), *grown]

    def origin_of(self, value: object) -> Origin | None:
        """Return where the student's code has made this function or class, if it has."""
        return self._origins.get(id(value), (None, None))[1]

    def adopt(self, value: object, program: Program, statement: Statement) -> Origin:
        """Return a value's origin, which is this statement if no earlier one is known."""
        return self._origins.setdefault(id(value), (value, Origin(program, statement)))[1]

    def supply(self, set_up: Program) -> None:
        """Run the statements of a workbook's first cell whose names the program has lost."""
        for statement in set_up.statements:
            lost = (statement.binds & self.program.words) - self.program.bound - self.space.keys()
            if lost:
                self._execute(statement, supplied := dict(self.space), Keyboard(None), False)
                self.space |= {name: supplied[name] for name in lost & supplied.keys()}

    def steps(self) -> Iterator[Statement]:
        """Run the program, and yield each statement when it has been run."""
        return self._steps(self.program, self.space, is_main=True)

    def _steps(self, program: Program, space: Space, is_main: bool) -> Iterator[Statement]:
        self._running.add(program)
        cell, keyboard, has_ended = -1, Keyboard(None), False
        for statement in program.statements:
            if statement.cell != cell:
                cell, has_ended = statement.cell, False
                keyboard = Keyboard(program.outputs.get(cell))
                _close_figures()
            is_skipped = (has_ended or statement.salvaged) and not self._forgiving
            if not is_skipped and (is_main or not statement.guarded):
                has_ended |= not self._take(program, statement, space, keyboard)
                yield statement
        for _ in range(_RETRIES if self._forgiving else 0):
            for statement in self._lacked_a_name(program):
                del self.failures[statement]
                self._take(program, statement, space, Keyboard(program.outputs.get(statement.cell)))
                yield statement
        self._running.discard(program)

    def _lacked_a_name(self, program: Program) -> list[Statement]:
        """Return the statements that a cell further down may have helped, and not replaced."""
        failed = {
            statement
            for statement, failure in self.failures.items()
            if failure.crash and failure.crash.kind == "NameError"
        }
        found, replaced = [], set[str]()
        for statement in reversed(program.statements if failed else []):
            if statement in failed and replaced.isdisjoint(statement.binds):
                found.append(statement)
            elif statement.is_definition and statement not in self.failures:
                replaced |= {
                    name for name in statement.binds if program.written.get(name) is statement
                }
        return found[::-1]

    def _take(self, program: Program, statement: Statement, space: Space, keys: Keyboard) -> bool:
        """Run one statement. Return whether the student's own cell went on after it."""
        if statement.magic[:1] == ["run"]:
            self._run_file(statement, space)
            return True
        modules = self._import_own_modules(statement)
        inherited = self.doubts.behind(statement, space, modules)
        outcome, own = self._attempt(program, statement, space, keys)
        has_failed = outcome is not None and not outcome.finished
        if outcome and has_failed:
            self.failures[statement] = outcome
        if doubts := [*own, *inherited]:
            self.doubts.spread(statement, space, doubts)
        elif not has_failed:
            self.doubts.settle(statement, space)
        self._note_definitions(program, statement, space)
        return not has_failed or bool(doubts) and not _was_saved(outcome, program, statement)

    def _attempt(
        self, program: Program, statement: Statement, space: Space, keyboard: Keyboard
    ) -> tuple[Run | None, list[Doubt]]:
        """Return how a statement ended, and the ways in which it may not for its student."""
        guard, label = self._hand_in.guard, program.label(statement)
        place = program.document.place(statement.cell)
        if why := guard.casualties.fatal.get(label):
            return None, [Doubt(f"{place} {why}")]
        is_patient = label in self._hand_in.patient
        guard.announce((_SLOW_STATEMENT if is_patient else _STATEMENT) + label)
        guesses, refusals = keyboard.guesses, len(guard.refusals)
        outcome = self._execute(statement, space, keyboard, is_patient)
        doubts = [refused(action) for action in guard.refusals[refusals:][:1]]
        while self.shell.unsupported:
            doubts.append(Doubt(f"marking cannot run `{self.shell.unsupported.pop()}` in {place}"))
        if keyboard.guesses > guesses:
            reason = f"{place} asks for input, and the reply was not saved with it"
            doubts.append(Doubt(reason, is_a_guess=True))
        if not outcome.finished and not _was_saved(outcome, program, statement):
            doubts += self._about_the_failure(outcome, program, statement)
        return outcome, doubts

    def _about_the_failure(
        self, outcome: Run, program: Program, statement: Statement
    ) -> Iterator[Doubt]:
        label, place = program.label(statement), program.document.place(statement.cell)
        endless, saved = (
            self._hand_in.guard.casualties.endless,
            program.outputs.get(statement.cell),
        )
        if outcome.halt and outcome.halt is not Halt.INPUT:
            may_finish = not endless and label not in self._hand_in.patient
            yield Doubt(f"{place} {endless.get(label, 'did not finish')}", label * may_finish)
        elif doubt := doubt_in(outcome):
            yield doubt
        elif outcome.crash and saved and not saved.error:
            yield Doubt(f"{place} has no error saved, but in marking it gives `{outcome.error}`")

    def _execute(
        self, statement: Statement, space: Space, keyboard: Keyboard, is_patient: bool
    ) -> Run:
        """The guard puts back the folder and any library function, which a kernel would not."""
        code = statement.without_annotations() if self._forgiving else statement.code
        folder, self.shell.variables = current_folder(), space

        def perform() -> None:
            nonlocal folder
            try:
                for replacement in self._replaced:
                    replacement.set(replacement.value)
                with paused() if is_patient and not _IN_A_BROWSER else nullcontext():
                    value = _evaluate(code, space)
                if value is not None:
                    space["_"] = value
            finally:
                folder = current_folder()

        outcome = run(perform, typist=keyboard.reply, budget=_PATIENT if is_patient else _QUICK)
        self.log.append((statement, outcome.finished))
        keyboard.pass_over(outcome.dialogue.screens[-1])
        self._replaced = list(outcome.replaced)
        with suppress(OSError):
            os.chdir(folder)
        return outcome

    def _note_definitions(self, program: Program, statement: Statement, space: Space) -> None:
        for name in () if statement.is_import else statement.binds:
            if name in self._stand_ins and callable(space.get(name)):
                space[name] = self._stand_ins[name]
            elif callable(space.get(name)):
                self.adopt(space[name], program, statement)
        match statement.magic:
            case ["writefile" | "file", line, _] if (path := Path(line.strip())).suffix == ".py":
                if self.shell.autoreloads and path.stem in sys.modules:
                    self.doubts.general.append(Doubt(f"marking cannot `%autoreload` {path.name}"))
                with suppress(OSError):
                    written = Document(path.as_posix(), [("code", path.read_text("utf-8"))], False)
                    self._modules |= own_modules([Program(written, program.label(statement))])

    def _furnish(self, program: Program, space: Space) -> None:
        """Give a namespace what it has before its first statement."""
        if not program.document.notebook:
            space["__file__"] = str(Path(Path(program.document.name).name).absolute())
        space |= self._stand_ins_of(program)

    def _stand_ins_of(self, program: Program) -> dict[str, object]:
        programs = (*self._hand_in.programs, *self._modules.values())
        return {
            n: stand_in for n, stand_in in self._stand_ins.items() if is_home(program, n, programs)
        }

    def _run_file(self, statement: Statement, space: Space) -> None:
        """Do as `%run` does."""
        line = statement.magic[-1]
        file = re.search(r"[^\"'/\\]+\.(py|ipynb)\b", re.sub(r"^(-\w+ +)+", "", line.strip()))
        wanted = stem_of(file[0] if file else line.strip())
        programs = (*self._modules.values(), *self._hand_in.programs)
        named = [program for program in programs if stem_of(program.document.name) == wanted]
        if not named:
            self.doubts.spread(statement, space, [missing_file(line.strip())])
        elif named[0] not in self._running:
            space |= self._stand_ins_of(named[0])
            for _ in self._steps(named[0], space, is_main=True):
                self.shell.checks.clear()

    def _import_own_modules(self, statement: Statement) -> list[object]:
        """Run the student's other files in the same way, before Python looks for them."""
        names = [name for name in imported_by(statement) if name in self._modules]
        for name in names:
            if not _is_taken(name):
                program, space = self._modules[name], vars(_new_module(name))
                self._furnish(program, space)
                for _ in self._steps(program, space, is_main=False):
                    self.shell.checks.clear()
        return [sys.modules.get(name) for name in names]


def _evaluate(code: CodeType, space: Space) -> Any:
    value = eval(code, space)
    return event_loop().run_until_complete(value) if code.co_flags & inspect.CO_COROUTINE else value


def _was_saved(outcome: Run | None, program: Program, statement: Statement) -> bool:
    """Whether the cell's saved output shows that it broke off for the student too."""
    if not outcome or not (saved := program.outputs.get(statement.cell)):
        return False
    if outcome.crash:
        return saved.error == outcome.crash.kind
    return saved.error in ("KeyboardInterrupt", "RecursionError")


def _files_of(hand_in: ParsedHandIn) -> dict[str, bytes]:
    """Return the contents of a hand-in's Python files and data files, by their paths."""
    documents = (program.document for program in hand_in.programs if not program.document.notebook)
    scripts = {file.name: file.code.encode("utf-8", "replace") for file in documents}
    return scripts | dict(hand_in.data)


def write_files(files: Mapping[str, bytes], top: Path, document: str) -> Path:
    """Write a hand-in's files under `top`, and return the folder of the named document."""
    for name, contents in files.items():
        if (path := top / name).is_relative_to(top):
            with suppress(OSError, ValueError):  # This system may not allow such a name.
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(contents)
    with suppress(OSError, ValueError):
        if (folder := (top / document).parent).is_relative_to(top):
            folder.mkdir(parents=True, exist_ok=True)
            return folder
    return top


def _has_grown(path: Path, start: bytes) -> bool:
    """Whether a file has been appended to, since it was laid out with these contents."""
    with suppress(OSError, ValueError):
        if path.stat().st_size > len(start):
            with path.open("rb") as file:
                return file.read(len(start)) == start
    return False


def _leave(folder: str, top: str, known: set[str], path: list[str]) -> None:
    """Go back to a folder, and forget the modules that came from the hand-in under `top`."""
    with suppress(OSError):
        os.chdir(folder)
    sys.path[:] = path
    for name in sys.modules.keys() - known:
        module = getattr(sys.modules[name], "__dict__", {})
        places = f"{module.get('__file__')} {module.get('__path__')}"
        if Path(top).name in places:
            del sys.modules[name]
    _close_figures()


def _close_figures() -> None:
    """A notebook closes its figures after each cell."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def _is_taken(name: str) -> bool:
    """Whether a module is loaded, or is one of a library's."""
    top = name.partition(".")[0]
    if name in sys.modules or top in sys.modules:
        return name in sys.modules or sys.modules[top].__spec__ is not None
    spec = find_spec(top)
    return bool(spec and spec.origin and not spec.origin.startswith(current_folder()))


def _new_module(name: str) -> ModuleType:
    """Return an empty module that Python will find, inside any packages that its name has."""
    module = sys.modules.setdefault(name, ModuleType(name))
    module.__path__ = [str(Path(*name.split(".")).absolute())]
    package, _, last = name.rpartition(".")
    if package:
        setattr(_new_module(package), last, module)
    return module
