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
_WATCHED_REPEATS = 20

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
) -> Run:
    """Call `function` on copies of the arguments. Only KeyboardInterrupt gets out.

    In an experiment, so does InconclusiveError.

    With `repeat`, make up to that many further calls on fresh copies, and keep in `repeats`
    what each made of its arguments. Slow code gets fewer, to keep within one more budget.
    `through` makes the call, and `observer` is shown the frame at each step.
    Another `reporter` may take the place of the tracer.
    """
    is_experiment, variables = in_experiment(), variables_of(function)
    watchdog = Watchdog(budget, observer, weighs=is_experiment)
    console = Console(typist or script(), watchdog)
    given = copied(list(arguments), {})
    result, crash, kept = None, None, list[Any]()
    repeats: list[list[Any]] = []
    steps_a_call = 0.0
    copier: Any = list.copy if repeat and {*map(type, arguments)} == {list} else copy.copy

    def outcome() -> list[Any]:
        """Return the first call's result and then its arguments, as they were just after it."""
        if not kept:
            kept.extend(map(plain, [None if watchdog.halt else result, *given]))
        return kept

    def renew() -> int:
        watchdog.renew()
        console.start_again()
        return watchdog.steps

    def again() -> None:
        if console.characters:
            console.start_again()
        repeats.append(fresh := [*map(copier, arguments)])
        function(*fresh)

    def watched(count: int) -> None:
        while len(repeats) < count and watchdog.steps < budget.steps // 4:
            renew()
            again()

    def unwatched() -> bool:
        """Make the other calls at full speed. Return False if the guard must see them after all."""
        chance, done = GLOBAL_RANDOM.getstate(), len(repeats)
        clock, floor = Deadline(budget.seconds), budget.steps // 8
        with metered(function, budget.steps // 4) as turns_left, suppress(Exception):
            for _ in range(repeat - done if turns_left else 0):
                if turns_left() <= floor or clock.has_passed():  # type: ignore[misc]
                    break
                again()
            watchdog.renew()
            if turns_left and turns_left():
                return True
        GLOBAL_RANDOM.setstate(chance)
        del repeats[done:]
        return False

    # Being stopped inside an `except` leaves Python believing that it still handles that
    # exception, and later tracebacks would show it. A generator has its own record of that.
    def calls() -> Iterator[None]:
        nonlocal result, crash, steps_a_call
        try:
            try:
                result = through(function, given, renew)
            finally:
                shared.restore()
            if repeat:
                with paused():
                    outcome()
                watched(min(repeat, _WATCHED_REPEATS))
            steps_a_call = watchdog.steps / (len(repeats) + 1)
            if len(repeats) < repeat and (observer or not unwatched()):
                watched(repeat)
        except (KeyboardInterrupt, Stop):
            raise
        except RecursionError:
            watchdog.stop(Halt.RECURSION)
        except BaseException as error:
            crash = Crash.of(error, budget.brief)
        finally:
            if repeats:
                shared.restore()
        yield

    patches = _io_patches(variables, console) + (precautions(variables) if is_experiment else [])
    with all_holding(patches), only_reading() if is_experiment else nullcontext():
        shared = SharedState()
        with watchdog.watching(reporter), suppress(Stop):
            next(calls())
    halt, (value, *after) = watchdog.halt, outcome()
    if halt is Halt.LOOP and console.characters > _ENDLESS_PRINT_CHARACTERS:
        halt = Halt.PRINTING
    return Run(
        value=None if halt or crash else value,
        arguments=after,
        dialogue=console.dialogue(),
        crash=None if halt else crash,
        halt=halt,
        lines=crash.lines if crash and not halt else [watchdog.line] if watchdog.line else [],
        called=list(map(original, watchdog.calls.values())),
        steps=watchdog.steps,
        repeats=repeats,
        steps_a_call=steps_a_call,
        replaced=shared.replaced,
    )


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
