"""Record a call step by step.

A `Recorder` notes the lines that a call runs, and whatever is wanted from its frame before each.
`record` uses one to take a photo of the variables at each line, for the stepper.
"""

import copy
import inspect
import linecache
import math
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import wraps
from itertools import islice
from types import CodeType, FrameType, FunctionType, GeneratorType, MethodType
from typing import Any, Generic, TypeVar

from cardkit.common.usage import UsageError
from cardkit.common.wording import counted
from cardkit.runner import FULL, Budget, Dialogue, Run, run, script
from cardkit.runner.chains import MAX_NODES, Camera, Photo, as_card, fields
from cardkit.runner.console import Console
from cardkit.runner.inspection import accepts
from cardkit.runner.snapshot import undone
from cardkit.runner.source import Line, Place, is_students, is_watched, number_in_cell
from cardkit.runner.tracing import locals_of
from cardkit.runner.variables import functions_of
from cardkit.runner.watchdog import Observer, Stop

MAX_STEPS = 1000
RESULT = "result"
# The photos are charged to the same clock.
_BUDGET = Budget(FULL.steps, seconds=3)
_GENERATED = "<string>"  # The file of a dataclass's methods.
_NOT_STEPPED_INTO = ("__init__", "__repr__", "__eq__")

Caller = Callable[[Callable[..., Any], Observer, Budget], Run]
"""Makes a guarded call of what it is given in the function's place, and shows it to an observer."""
Captured = TypeVar("Captured")


class Recorder(Generic[Captured]):
    """The record of each move that a call makes to another line, in the code that it `follows`.

    Python's versions agree on those moves, but not on the steps within a line. These, and the steps
    in code that is not followed, are only counted. The call is stopped, and `is_cut` is set, when
    either number would pass its limit. With `per_call`, a line that calls itself makes a move too.
    """

    def __init__(
        self,
        follows: Callable[[CodeType], bool],
        max_moves: int,
        max_other_steps: float = math.inf,
        per_call: bool = False,
    ) -> None:
        self.path: list[Place] = []
        self.captures: list[Captured] = []
        self.other_steps = 0
        self.is_cut = False
        self._follows, self._per_call = follows, per_call
        self.max_moves, self._max_other_steps = max_moves, max_other_steps

    def observer(self, capture: Callable[[FrameType], Captured] | None = None) -> Observer:
        """Return the observer to give to `run`.

        It adds each move to `path`. Before that line runs, it adds to `captures` what `capture`
        makes of the frame, such as plain copies of the variables.
        """
        path, max_moves, per_call = self.path, self.max_moves, self._per_call
        running: FrameType | None = None
        last_frame: FrameType | None = None
        last_line = 0
        file, is_followed = "", False

        def observe(frame: FrameType) -> None:
            nonlocal running, last_frame, last_line, file, is_followed
            if frame is not running:  # Asking for a frame's code is an audit event, and slow.
                running, code = frame, frame.f_code
                file, is_followed = code.co_filename, self._follows(code)
            line = frame.f_lineno if is_followed else None
            if line and (line != last_line or (per_call and frame is not last_frame)):
                if len(path) == max_moves:
                    self.is_cut = True
                elif not self.is_cut:
                    last_frame, last_line = frame, line
                    if capture:
                        self.captures.append(capture(frame))
                    path.append((file, line))
            elif is_followed or file != _GENERATED:
                self.other_steps += 1
                if self.other_steps > self._max_other_steps:
                    self.is_cut = True
            if self.is_cut:  # At every step, since a bare `except:` swallows it.
                raise Stop

        return observe


@dataclass(frozen=True)
class RecordedStep:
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

    steps: list[RecordedStep]
    end: Photo
    error: str
    trouble: str
    dialogue: Dialogue
    result: str


def record(
    function: Callable[..., Any],
    arguments: Sequence[Any],
    seed: int | None,
    typed: Sequence[object] = (),
) -> Recording:
    """Record a call on copies of the arguments, and leave all that is outside it as it was.

    `typed` are the replies to its questions.
    """
    try:
        function, arguments = copy.deepcopy((function, list(arguments)))
    except (RecursionError, TypeError) as error:
        raise UsageError(f"The stepper works on a copy, and cannot copy this: {error}") from None

    def replay(via: Callable[..., Any], observe: Observer, budget: Budget) -> Run:
        typist = script(*map(str, typed))
        return run(
            via, typist=typist, budget=budget, through=lambda *_: via(*arguments), observer=observe
        )

    return record_replay(function, replay, seed)


def record_replay(function: Callable[..., Any], replay: Caller, seed: int | None) -> Recording:
    """Record a call that somebody else makes, and undo what it does outside itself."""
    photographer = _Photographer(function)
    recorder = Recorder[RecordedStep](photographer.follows, MAX_STEPS, per_call=True)
    with undone(function, seed):
        result = replay(photographer.stand_in(), recorder.observer(photographer.step), _BUDGET)
        end = photographer.last_photo(result.finished and not recorder.is_cut)
    trouble = result.trouble
    if result.crash and not recorder.path:
        trouble = _misfit(function, len(photographer.arguments)) or trouble
    if recorder.is_cut:
        trouble = f"The stepper keeps {MAX_STEPS:,} steps, and this call had not ended by then."
    words = _result_in_words(photographer.result)
    return Recording(recorder.captures, end, result.error, trouble, result.dialogue, words)


def _result_in_words(result: Any) -> str:
    if result is None:
        return "`None`"
    if callable(result):
        return f"`{getattr(result, '__name__', 'a function')}` itself, without calling it"
    kind = type(result).__name__
    if "node" in kind.lower() and not any("next" in str(name) for name in fields(result) or ()):
        return f"a `{kind}` that has no `.next`. Its `__init__` must set `self.next`"
    return f"an object of the class `{kind}`"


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


class _Photographer:
    """Takes the photos of one call: of its variables, and of the nodes that its callers hold."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.arguments: Sequence[Any] = ()
        self.result: Any = None
        self._function = function
        self._own_codes = {helper.__code__ for helper in functions_of(function)}
        self._first_code: CodeType | None = None
        self._is_calling = False
        self._camera = Camera()
        self._frames: list[FrameType] = []  # The latest step's frame, and then its callers'.
        self._dialogue = Dialogue()
        self._owner = {"self": function.__self__} if isinstance(function, MethodType) else {}
        self._callers: dict[str, Any] = {}

    def stand_in(self) -> Callable[..., Any]:
        """Return the function, wrapped so that its arguments and its result are noted."""

        @wraps(self._function, updated=())
        def noting(*arguments: Any) -> Any:
            self._note_arguments(arguments)
            try:
                self._is_calling = True
                result = self._function(*arguments)
                is_lazy = isinstance(result, GeneratorType)
                self.result = list(islice(result, MAX_NODES)) if is_lazy else result
            finally:
                self._is_calling = False
            return self.result

        return noting

    def _note_arguments(self, arguments: Sequence[Any]) -> None:
        self.arguments = arguments
        self._camera.photo({str(index): item for index, item in enumerate(arguments)})
        # A parameter can move on, but the caller's own variable still holds the first node.
        self._callers = {
            "caller" + "'" * index: node
            for index, node in enumerate(filter(self._camera.is_node, arguments))
        }

    def follows(self, code: CodeType) -> bool:
        """Whether to step into this code: not a constructor, a comprehension or the kit's."""
        if not self._first_code:  # If the call cannot begin, the kit's handling of that comes next.
            return self._is_calling or code in self._own_codes
        if code is self._first_code:
            return True
        is_hidden = code.co_name.startswith("<") or code.co_name in _NOT_STEPPED_INTO
        is_generated = code.co_filename == _GENERATED and code not in self._own_codes
        return is_students(code.co_filename) and not is_hidden and not is_generated

    def step(self, frame: FrameType) -> RecordedStep:
        """Return the moment before a frame's line runs."""
        self._first_code = self._first_code or frame.f_code
        self._frames = [frame, *_waiting_frames(frame)]
        dialogue = sys.stdout.dialogue() if isinstance(sys.stdout, Console) else Dialogue()
        if dialogue != self._dialogue:  # Steps with the same dialogue share one copy.
            self._dialogue = dialogue
        line = Line.of(frame.f_code, frame.f_lineno)
        return RecordedStep(frame.f_code, line, self._photo(), self._dialogue)

    def _photo(self) -> Photo:
        running, *waiting = self._frames
        own = {name: value for name, value in locals_of(running).items() if name.isidentifier()}
        variables = self._callers | self._owner_beside(own) | own
        # A function that waits for this one keeps its nodes alive.
        held = (value for frame in waiting for value in locals_of(frame).values())
        if nodes := list(filter(self._camera.is_node, held)):
            variables["calls that wait"] = nodes
        return self._camera.photo(variables)

    def _owner_beside(self, variables: dict[str, Any]) -> dict[str, Any]:
        """Return the object of a method's call by a free name, unless a variable holds it."""
        if not self._owner or any(value is self._owner["self"] for value in variables.values()):
            return {}
        return {"its owner" if "self" in variables else "self": self._owner["self"]}

    def last_photo(self, finished: bool) -> Photo:
        """Return how things stand after the call, or where it was stopped."""
        if not finished and self._frames:
            return self._photo()
        holders = {
            name: value
            for name, value in (locals_of(self._frames[0]).items() if self._frames else ())
            if any(value is given for given in self.arguments) and self._holds_nodes(value)
        }
        result = {RESULT: self.result} if finished else {}
        return self._camera.photo(result | self._callers | self._owner | holders)

    def _holds_nodes(self, thing: Any) -> bool:
        is_object = fields(thing) is not None and not as_card(thing)
        return is_object and not self._camera.is_node(thing)


def _waiting_frames(frame: FrameType) -> Iterator[FrameType]:
    """Yield the frames of watched code that wait for this one, inside the guarded call."""
    caller = frame.f_back
    while caller and caller.f_code is not run.__code__:
        if is_watched(caller.f_code.co_filename):
            yield caller
        caller = caller.f_back
