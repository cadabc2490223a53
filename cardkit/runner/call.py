"""One guarded call, and the record of what it did."""

import builtins
import copy
import inspect
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

from cardkit.runner.console import Console, Dialogue, Typist, script
from cardkit.runner.errors import Crash
from cardkit.runner.experiments import in_experiment, only_reading, precautions
from cardkit.runner.kernel import current_shell
from cardkit.runner.loop_counter import metered
from cardkit.runner.rewriting import original
from cardkit.runner.shared_state import GLOBAL_RANDOM, Replacement, SharedState
from cardkit.runner.source import Line
from cardkit.runner.tracing import Reporter, paused, reporting
from cardkit.runner.values import copied, plain
from cardkit.runner.variables import Variable, all_holding, variables_of
from cardkit.runner.watchdog import FULL, Budget, Deadline, Halt, Observer, Stop, Watchdog

Renew = Callable[[], int]
"""Grants the whole budget again, and returns the number of steps so far."""
Performer = Callable[[Callable[..., Any], list[Any], Renew], Any]
"""Given the function and its arguments, makes the call or calls, and returns the result."""

_ENDLESS_PRINT_CHARACTERS = 3_000
_TRACED_REPEATS = 20

_HALTS = {
    Halt.LOOP: "Your code did not finish, so it was stopped. A loop seems to go on for ever. "
    "What is meant to end it, and does that change each time round?",
    Halt.PRINTING: "Your code printed without end, so it was stopped. What is meant to end "
    "the loop, and does that change each time round?",
    Halt.RECURSION: "A function keeps calling itself, so it was stopped. It needs a case in "
    "which it returns without another call, and each call must come closer to that case.",
    Halt.INPUT: "Your code called `input()` when there was nothing left to type.",
}


@dataclass(frozen=True)
class Run:
    """What one call did. `value` and `arguments`, as they were afterwards, are plain data.

    `replaced` are the library functions that it assigned to, which have been put back.
    `with_tuples` is the value as it is written, if it has tuples, which plain data lacks.
    """

    value: Any
    arguments: list[Any]
    dialogue: Dialogue
    crash: Crash | None = None
    halt: Halt | None = None
    lines: Sequence[Line] = ()
    called: Sequence[CodeType] = ()
    steps: int = 0
    repeats: list[list[Any]] = field(default_factory=list)
    steps_a_call: float = 0
    replaced: Sequence[Replacement] = ()
    with_tuples: Any = None

    @property
    def finished(self) -> bool:
        """Whether the call returned by itself."""
        return self.crash is None and self.halt is None

    @property
    def endless(self) -> bool:
        """Whether the call was stopped in a loop, silent or printing."""
        return self.halt in (Halt.LOOP, Halt.PRINTING)

    @property
    def error(self) -> str:
        """Python's own last line, such as "KeyError: 22". Empty if nothing was raised."""
        return str(self.crash or "")

    @property
    def ending(self) -> str:
        """How the call ended, in words that follow the function's name."""
        return "ran into an error." if self.crash else "was stopped." if self.halt else "returned."

    @property
    def trouble(self) -> str:
        """Why the call did not finish, in plain words."""
        if self.halt:
            return _HALTS[self.halt]
        return self.crash.meaning if self.crash else ""

    @property
    def evidence(self) -> str:
        """The student's lines at which the call went wrong, and Python's own message."""
        return "\n".join(str(part) for part in (*self.lines, self.crash) if part)

    def did_call(self, function: Callable[..., Any]) -> bool:
        """Whether a function that is written in Python, or a class's method, was called."""
        parts = vars(function).values() if isinstance(function, type) else [function]
        # A decorator's own code is shared by all that it wraps, a dataclass's `__repr__` included.
        inner = (inspect.unwrap(part) for part in parts if callable(part))
        codes = {id(original(part.__code__)) for part in inner if hasattr(part, "__code__")}
        return any(id(called) in codes for called in self.called)


def run(
    function: Callable[..., Any],
    arguments: Sequence[Any] = (),
    *,
    typist: Typist | None = None,
    budget: Budget = FULL,
    repeat: int = 0,
    through: Performer = lambda function, arguments, renew: function(*arguments),
    observer: Observer | None = None,
    reporter: Reporter = reporting,
    console: type[Console] = Console,
) -> Run:
    """Call `function` on copies of the arguments. Only KeyboardInterrupt gets out.

    In an experiment, so does InconclusiveError.

    With `repeat`, make up to that many further calls on fresh copies, and keep in `repeats`
    what each made of its arguments. Slow code gets fewer, to keep within one more budget.
    `through` makes the call, and `observer` is shown the frame at each step.
    Another `reporter` may take the place of the tracer, and another `console` that of the screen.
    """
    is_experiment, variables = in_experiment(), variables_of(function)
    watchdog = Watchdog(budget, observer, weighs=is_experiment)
    screen = console(typist or script(), watchdog)
    call = _GuardedCall(function, arguments, watchdog, screen)
    patches = _io_patches(variables, screen) + (precautions(variables) if is_experiment else [])
    with all_holding(patches), only_reading() if is_experiment else nullcontext():
        shared = SharedState()
        with watchdog.watching(reporter), suppress(Stop):
            next(call.make(through, repeat, shared))
    return call.record(shared.replaced)


def _with_tuples(result: Any) -> Any:
    """To spare most results a second copy, only the first item is looked at."""
    items = result.values() if type(result) is dict else result if type(result) is list else ()
    has_tuples = tuple in (type(result), type(next(iter(items), None)))
    return plain(result, keep_tuples=True) if has_tuples else None


class _GuardedCall:
    """One call with its repeats, while they are being made."""

    def __init__(
        self,
        function: Callable[..., Any],
        arguments: Sequence[Any],
        watchdog: Watchdog,
        console: Console,
    ) -> None:
        self._function, self._arguments = function, arguments
        self._watchdog, self._console = watchdog, console
        self._given = copied(list(arguments), {})
        self._result: Any = None
        self._crash: Crash | None = None
        self._outcome: list[Any] = []
        self._repeats: list[list[Any]] = []
        self._steps_a_call = 0.0
        self._copy: Any = list.copy if {*map(type, arguments)} == {list} else copy.copy

    def make(self, through: Performer, repeat: int, shared: SharedState) -> Iterator[None]:
        """Make the call and its repeats, on the first `next`.

        Being stopped inside an `except` leaves Python believing that it still handles that
        exception, and later tracebacks would show it. A generator has its own record of that.
        """
        try:
            try:
                self._result = through(self._function, self._given, self._renew)
            finally:
                shared.restore()
            if repeat:
                self._repeat(repeat)
            else:
                self._steps_a_call = self._watchdog.steps
        except (KeyboardInterrupt, Stop):
            raise
        except RecursionError:
            self._watchdog.stop(Halt.RECURSION)
        except BaseException as error:
            self._crash = Crash.of(error, self._watchdog.budget.brief)
        finally:
            if self._repeats:
                shared.restore()
        yield

    def record(self, replaced: Sequence[Replacement]) -> Run:
        """Return what the call did."""
        watchdog = self._watchdog
        halt = watchdog.halt
        if halt is Halt.LOOP and self._console.characters > _ENDLESS_PRINT_CHARACTERS:
            halt = Halt.PRINTING
        crash = None if halt else self._crash
        loop_lines = [watchdog.line] if watchdog.line else []
        value, *arguments = self._outcome or self._plain_outcome()
        return Run(
            value=None if halt or crash else value,
            arguments=arguments,
            dialogue=self._console.dialogue(),
            crash=crash,
            halt=halt,
            lines=crash.lines if crash else loop_lines,
            called=list(map(original, watchdog.calls.values())),
            steps=watchdog.steps,
            repeats=self._repeats,
            steps_a_call=self._steps_a_call,
            replaced=replaced,
            with_tuples=None if halt or crash or self._outcome else _with_tuples(self._result),
        )

    def _plain_outcome(self) -> list[Any]:
        """Return the first call's result and then its arguments, as they are now."""
        return [*map(plain, [None if self._watchdog.halt else self._result, *self._given])]

    def _renew(self) -> int:
        self._watchdog.renew()
        self._console.start_again()
        return self._watchdog.steps

    def _repeat(self, count: int) -> None:
        with paused():  # A repeat may change what the first call returned.
            self._outcome = self._plain_outcome()
        self._repeat_traced(min(count, _TRACED_REPEATS))
        self._steps_a_call = self._watchdog.steps / (len(self._repeats) + 1)
        if len(self._repeats) == count:
            return
        if self._watchdog.observer or not self._repeat_untraced(count):
            self._repeat_traced(count)

    def _repeat_traced(self, count: int) -> None:
        watchdog = self._watchdog
        while len(self._repeats) < count and watchdog.steps < watchdog.budget.steps // 4:
            self._renew()
            self._call_again()

    def _repeat_untraced(self, count: int) -> bool:
        """Make the other calls at full speed. Return False if the guard must see them after all."""
        budget = self._watchdog.budget
        chance, done = GLOBAL_RANDOM.getstate(), len(self._repeats)
        deadline, reserve = Deadline(budget.seconds), budget.steps // 8
        with metered(self._function, budget.steps // 4) as turns_left, suppress(Exception):
            if turns_left:
                for _ in range(count - done):
                    if turns_left() <= reserve or deadline.has_passed():
                        break
                    self._call_again()
            self._watchdog.renew()
            if turns_left and turns_left():
                return True
        GLOBAL_RANDOM.setstate(chance)
        del self._repeats[done:]
        return False

    def _call_again(self) -> None:
        if self._console.characters:
            self._console.start_again()
        self._repeats.append(fresh := [*map(self._copy, self._arguments)])
        self._function(*fresh)


def real_screen() -> list[tuple[Variable, object]]:
    """Return what `all_holding` needs to undo the pretend screen of a call that is yet to begin."""
    patches = _io_patches([], Console(script(), Watchdog(FULL)))
    return [(variable, variable.get()) for variable, _ in patches]


def _io_patches(variables: list[Variable], console: Console) -> list[tuple[Variable, object]]:
    """Redirect input and output to the console, disable sleep, and keep exit() from the kernel."""

    def no_sleep(seconds: float) -> None:
        """Return at once, or a student's pause would be repeated for every case."""

    def publish(data: dict[str, Any], *_: object, **__: object) -> None:
        console.write(f"{data.get('text/plain', '')}\n")

    patches: list[tuple[Variable, object]] = [
        (Variable("input", vars(builtins)), console.input),
        (Variable("sleep", vars(time)), no_sleep),
        *((Variable(stream, vars(sys)), console) for stream in ("stdin", "stdout", "stderr")),
    ]
    stand_ins = {id(variable.get()): new for variable, new in patches[:2]}
    for variable in variables:  # As after `from time import sleep`.
        if new := stand_ins.get(id(variable.get())):
            patches.append((variable, new))
    if (shell := current_shell()) is not None:
        patches += [
            (Variable("ask_exit", vars(shell)), sys.exit),
            (Variable("publish", vars(shell.display_pub)), publish),
            (Variable("clear_output", vars(shell.display_pub)), lambda wait=False: None),
        ]
    return patches
