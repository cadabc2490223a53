"""Find what to ask about in a whole program: its functions, with the calls that a run makes."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from types import FrameType, FunctionType
from typing import Any

from cardkit.checker import Attempt, Case, Exercise
from cardkit.runner import QUICK, script
from cardkit.runner.program import Program
from cardkit.runner.values import describe, plain

_MAX_FRAMES, _MAX_CASES, _MAX_CALL, _SHORT = 600, 12, 200, 5


def exercises_in(program: Program, dialogues: Iterable[Sequence[str]]) -> Iterator[Exercise]:
    """Run the program with each list of replies. Yield an exercise on each function that computes.

    The student's function is its own reference, and the longest comes first.
    """
    calls = _Calls(program)
    for replies in dialogues:
        program.run(script(*replies), budget=QUICK, observer=calls.observe)
    by_length = sorted(calls.found.values(), key=lambda found: -len(found[0].__code__.co_code))
    for function, arguments in by_length:
        cases = [Case(*given) for given in arguments.values()]
        exercise = Exercise(reference=function, cases=_giving(cases), hints=[], in_place=True)
        with Attempt(exercise, function) as attempt:
            cases = [case for case in cases if attempt.try_case(case).finished]
        if len(cases) > 1:
            yield replace(exercise, cases=_giving(cases))


def _shortened(value: Any, length: int) -> Any:
    """Cut each long list down, so that a call can be followed by hand."""
    if type(value) is not list:
        return value
    items = value[:length] if len(value) > _SHORT else value
    return [_shortened(item, length // 3) for item in items]


def _giving(cases: list[Case]) -> Any:
    return lambda rng: cases


class _Calls:
    """A log of the calls that a program makes to its own functions.

    `found` has each top-level function by name, with its different arguments by their text.
    """

    def __init__(self, program: Program) -> None:
        self._filename = program.filename
        self._seen: set[FrameType] = set()
        self.found: dict[str, tuple[FunctionType, dict[str, list[Any]]]] = {}

    def observe(self, frame: FrameType) -> None:
        code = frame.f_code
        if frame in self._seen or len(self._seen) > _MAX_FRAMES:
            return
        self._seen.add(frame)
        function = frame.f_globals.get(code.co_name)
        if getattr(function, "__code__", None) is not code or code.co_filename != self._filename:
            return
        assert isinstance(function, FunctionType)
        known = self.found.setdefault(code.co_name, (function, {}))[1]
        given = [frame.f_locals[name] for name in code.co_varnames[: code.co_argcount]]
        for length in (3, 6, 9) if len(known) < _MAX_CASES else ():
            shorter = [_shortened(value, length) for value in given]
            if len(text := describe(plain(shorter))) <= _MAX_CALL:
                with suppress(Exception):  # Not everything can be copied.
                    known.setdefault(text, deepcopy(shorter))
