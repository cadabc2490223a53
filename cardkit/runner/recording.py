"""Run a function, and take a snapshot of its variables before each line."""

import copy
import inspect
import linecache
import sys
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from itertools import islice
from types import CodeType, FrameType, FunctionType, GeneratorType, MethodType
from typing import Any

from cardkit.common.usage import UsageError
from cardkit.common.wording import counted
from cardkit.runner import FULL, Budget, Dialogue, Run, run
from cardkit.runner.chains import MAX_NODES, Camera, Photo, as_card, fields
from cardkit.runner.console import Console
from cardkit.runner.inspection import accepts
from cardkit.runner.snapshot import undone
from cardkit.runner.source import Line, is_students, is_watched, number_in_cell
from cardkit.runner.variables import functions_of
from cardkit.runner.watchdog import Observer, Stop

MAX_STEPS = 1000
RESULT = "result"
# The photos are charged to the same clock.
_BUDGET = Budget(FULL.steps, seconds=3)

Caller = Callable[[Callable[..., Any], Observer, Budget], Run]
"""Makes a guarded call of what it is given in the function's place, and shows it to an observer."""


@dataclass(frozen=True)
class Step:
    """The moment before a line runs. `dialogue` is what has been shown and typed so far."""

    code: CodeType
    line: Line
    photo: Photo
    dialogue: Dialogue

    def listing(self) -> dict[int, str]:
        """Return the function's lines by number, without the indentation that they share."""
        first = self.code.co_firstlineno
        rest = linecache.getlines(self.code.co_filename)[first - 1 :]
        block = textwrap.dedent("".join(inspect.getblock(rest))) if rest else ""
        return dict(enumerate(block.splitlines(), start=number_in_cell(self.code, first)))


@dataclass(frozen=True)
class Recording:
    """The steps, how things stood afterwards, and what went wrong if anything did.

    `result` describes what was returned, for when that is neither a node nor a plain value.
    """

    steps: list[Step]
    end: Photo
    error: str
    trouble: str
    dialogue: Dialogue
    result: str


def record(function: Callable[..., Any], arguments: Sequence[Any], seed: int | None) -> Recording:
    """Record a call on copies of the arguments, and leave all that is outside it as it was."""
    try:
        function, arguments = copy.deepcopy((function, list(arguments)))
    except (RecursionError, TypeError) as error:
        raise UsageError(f"The stepper works on a copy, and cannot copy this: {error}") from None

    def replay(via: Callable[..., Any], observe: Observer, budget: Budget) -> Run:
        return run(via, budget=budget, through=lambda *_: via(*arguments), observer=observe)

    return record_replay(function, replay, seed)


def record_replay(function: Callable[..., Any], replay: Caller, seed: int | None) -> Recording:
    """Record a call that somebody else makes, and undo what it does outside itself."""
    recorder = _Recorder(function)
    with undone(function, seed):
        result = replay(recorder.stand_in(), recorder.observe, _BUDGET)
        end = recorder.last_photo(result.finished and not recorder.too_long)
    trouble = result.trouble
    if result.crash and not recorder.steps:
        trouble = _misfit(function, len(recorder.arguments)) or trouble
    if recorder.too_long:
        trouble = f"The stepper keeps {MAX_STEPS:,} steps, and this call had not ended by then."
    words = recorder.result_in_words()
    return Recording(recorder.steps, end, result.error, trouble, result.dialogue, words)


def _misfit(function: Callable[..., Any], given: int) -> str:
    """Say why the call could not begin, if its values do not fit the function's parameters."""
    inner = getattr(function, "__func__", function)
    if not isinstance(inner, FunctionType) or accepts(function, given):
        return ""
    names = list(inspect.signature(inner).parameters)
    if inner is not function and names[:1] != ["self"] and len(names) <= given:
        return f"`{inner.__name__}` is a method, so its first parameter must be `self`."
    names = names[inner is not function :]
    wanted = counted(len(names), "value") + (f" (`{', '.join(names)}`)" if names else "")
    return (
        f"`{inner.__name__}` takes {wanted}, and was given {given}. "
        "Give Stepper the function, and then each of its values."
    )


class _Recorder:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.steps: list[Step] = []
        self.too_long = False
        self.arguments: Sequence[Any] = ()
        self._function = function
        self._own = {one.__code__ for one in functions_of(function)}
        self._camera = Camera()
        self._frames: list[FrameType] = []
        self._number = 0
        self._result: Any = None
        self._calling = False
        self._owner = {"self": function.__self__} if isinstance(function, MethodType) else {}
        self._callers: dict[str, Any] = {}

    def stand_in(self) -> Callable[..., Any]:
        """Return the function, wrapped so that its arguments and its result are noted."""

        @wraps(self._function, updated=())
        def noting(*arguments: Any) -> Any:
            self._begin(arguments)
            try:
                self._calling = True
                result = self._function(*arguments)
                is_lazy = isinstance(result, GeneratorType)
                self._result = list(islice(result, MAX_NODES)) if is_lazy else result
            finally:
                self._calling = False
            return self._result

        return noting

    def _begin(self, arguments: Sequence[Any]) -> None:
        self.arguments = arguments
        self._camera.photo({str(index): item for index, item in enumerate(arguments)})
        # A parameter can move on, but the caller's own variable still holds the first node.
        self._callers = {
            "caller" + "'" * index: node
            for index, node in enumerate(filter(self._camera.is_node, arguments))
        }

    def result_in_words(self) -> str:
        result = self._result
        if result is None:
            return "`None`"
        if callable(result):
            return f"`{getattr(result, '__name__', 'a function')}` itself, without calling it"
        kind, found = type(result).__name__, fields(result) or {}
        if "node" in kind.lower() and not any("next" in str(name) for name in found):
            return f"a `{kind}` that has no `.next`. Its `__init__` must set `self.next`"
        return f"an object of the class `{kind}`"

    def observe(self, frame: FrameType) -> None:
        if frame.f_lineno is None or not self._is_shown(frame.f_code):
            return
        if self._frames and frame is self._frames[0] and frame.f_lineno == self._number:
            return
        if len(self.steps) == MAX_STEPS:
            self.too_long = True
            raise Stop
        self._frames, self._number = [frame], frame.f_lineno
        while (outer := self._frames[-1].f_back) and outer.f_code is not run.__code__:
            self._frames.append(outer)
        self._frames[1:] = [one for one in self._frames[1:] if is_watched(one.f_code.co_filename)]
        dialogue = sys.stdout.dialogue() if isinstance(sys.stdout, Console) else Dialogue()
        if self.steps and dialogue == self.steps[-1].dialogue:
            dialogue = self.steps[-1].dialogue  # One copy is enough.
        line = Line.of(frame.f_code, frame.f_lineno)
        self.steps.append(Step(frame.f_code, line, self._photo(), dialogue))

    def _is_shown(self, code: CodeType) -> bool:
        """Whether to step into this code: not a constructor, a comprehension or the kit's."""
        if not self.steps:  # If the call cannot begin, the kit's own handling of that comes next.
            return self._calling or code in self._own
        if code is self.steps[0].code:
            return True
        hidden = code.co_name.startswith("<") or code.co_name in ("__init__", "__repr__", "__eq__")
        is_generated = code.co_filename == "<string>" and code not in self._own
        return is_students(code.co_filename) and not hidden and not is_generated

    def _photo(self) -> Photo:
        variables = dict(self._frames[0].f_locals)
        # A function that waits for this one keeps its nodes alive.
        waiting = [value for frame in self._frames[1:] for value in frame.f_locals.values()]
        nodes = [item for item in waiting if self._camera.is_node(item)]
        owner = {} if any(v is self._owner.get("self") for v in variables.values()) else self._owner
        if owner and "self" in variables:
            owner = {"its owner": owner["self"]}
        named = self._callers | owner | {k: v for k, v in variables.items() if k.isidentifier()}
        return self._camera.photo(named | ({"calls that wait": nodes} if nodes else {}))

    def _holds_nodes(self, thing: Any) -> bool:
        is_object = fields(thing) is not None and not as_card(thing)
        return is_object and not self._camera.is_node(thing)

    def last_photo(self, finished: bool) -> Photo:
        if not finished and self._frames:
            return self._photo()
        holders = {
            name: item
            for name, item in (self._frames[0].f_locals.items() if self._frames else ())
            if any(item is given for given in self.arguments) and self._holds_nodes(item)
        }
        result = {RESULT: self._result} if finished else {}
        return self._camera.photo(result | self._callers | self._owner | holders)
