"""The record of one call: each statement that ran, each value that it worked out, and each call.

The answer's functions are compiled with a hook before every statement and around every expression.
"""

import ast
import sys
from collections.abc import Callable, Iterator, Mapping, MappingView, Sequence, Sized
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import FrameType
from typing import Any

from cardkit.checker.case import Case
from cardkit.checker.search.laboratory import Laboratory
from cardkit.checker.search.program import Source
from cardkit.checker.trial import Trial
from cardkit.common.wording import counted
from cardkit.runner.chains import Camera, as_card, fields
from cardkit.runner.rewriting import Recompilable, hook_call, swapped_code, with_fields, with_hooks
from cardkit.runner.source import Line, is_homemade
from cardkit.runner.tracing import identity, locals_of, paused
from cardkit.runner.values import Opaque, describe, kind_of, plain
from cardkit.runner.watchdog import Stop

MAX_STEPS = 400
_MAX_VALUES = 2_500
_MAX_ITEMS, _MAX_NODES_SHOWN, _MAX_TEXT = 300, 6, 60


class Shot:
    """A value as it was at one moment. `thing` is the object itself, which may have changed."""

    def __init__(self, thing: Any, camera: Camera) -> None:
        self.thing, self.is_node = thing, False
        self.attributes: tuple[str, ...] = ()
        self.plain: Any
        if is_homemade(type(thing)) and not as_card(thing):
            self.attributes = tuple(fields(thing) or ())
            camera.learn([thing])
            self.is_node = camera.is_node(thing)
        if self.is_node:
            self.plain = Opaque(_chain_text(thing, camera))
        elif self.attributes and any(map(camera.is_node, (fields(thing) or {}).values())):
            self.plain = Opaque(f"a {type(thing).__name__}")  # To copy a whole deck is slow.
        elif type(thing) is list and thing and _is_linked(thing[0], camera):
            self.plain = Opaque(f"a list of {counted(len(thing), 'node')}")
        elif type(thing).__module__ == "builtins" and _is_huge(thing):
            self.plain = Opaque(f"{kind_of(thing)} that is very long")
        elif isinstance(thing, MappingView):
            self.plain = plain(list(thing), keep_tuples=True)  # type: ignore[call-overload]
        else:
            self.plain = plain(thing, keep_tuples=True)

    @cached_property
    def whole(self) -> str:
        """The text by which two shots are compared."""
        return str(self.plain.description) if self.is_node else describe(self.plain, 2_000)

    def __str__(self) -> str:
        return (
            self.whole
            if self.is_node or len(self.whole) <= _MAX_TEXT
            else describe(self.plain, _MAX_TEXT)
        )

    @property
    def is_mutable(self) -> bool:
        """Whether the object can change while its names stay."""
        return isinstance(self.thing, list | dict | set) or is_homemade(type(self.thing))


def _is_linked(thing: object, camera: Camera) -> bool:
    return is_homemade(type(thing)) and camera.is_node(thing)


def _is_huge(thing: object) -> bool:
    try:
        return isinstance(thing, Sized) and len(thing) > _MAX_ITEMS
    except OverflowError:
        return True


def _chain_text(node: object, camera: Camera) -> str:
    cards, end = camera.glance(node, _MAX_NODES_SHOWN)
    held = [describe(card, 20) for card in cards]
    return " → ".join([*held, f"back to {held[end]}" if isinstance(end, int) else end])


Variables = Mapping[str, Shot]
"""By name. An object's attributes stand in its place, as in "self.items"."""


@dataclass(eq=False)
class Value:
    """What an expression gave. `call` is that of the student's function which returned it.

    `index` counts the values of its step, and `moment` those of the whole run.
    """

    node: ast.expr
    shot: Shot
    step: "Step"
    index: int
    moment: int
    call: "Call | None" = None

    def part(self, node: ast.AST | None) -> "Value | None":
        """Return what an expression inside this one gave, if it was worked out this time."""
        for value in self.step.values[: self.index][::-1]:
            if value.node is node or value.node is self.node:
                return value if value.node is node else None
        return None


@dataclass(eq=False)
class Step:
    """One run of a statement. A `while` has one for each test, and a `for` one more for each turn.

    `after` are the variables when the call went on to its next step, or ended.
    """

    node: Any
    call: "Call"
    index: int
    before: Variables
    is_turn: bool = False
    after: Variables = field(default_factory=dict)
    values: list[Value] = field(default_factory=list)

    @property
    def line(self) -> Line:
        """The statement's first line."""
        return self.call.source.line(self.node.lineno)

    def value(self, node: ast.AST | None) -> Value | None:
        """Return what an expression of the statement gave last."""
        return next((value for value in self.values[::-1] if value.node is node), None)

    @property
    def test(self) -> Value | None:
        """What the test of an `if` or a `while` gave."""
        is_test = isinstance(self.node, ast.If | ast.While)
        return self.value(self.node.test) if is_test else None

    @cached_property
    def changes(self) -> list[str]:
        """The variables that hold something else after it."""
        before = self.before
        return [
            name
            for name, shot in self.after.items()
            if name not in before or before[name].whole != shot.whole
        ]


@dataclass(eq=False)
class Call:
    """One call of one of the student's functions, and the step that made it."""

    source: Source
    name: str
    arguments: Variables
    caller: Step | None
    steps: list[Step] = field(default_factory=list)
    inner: list["Call"] = field(default_factory=list)
    has_returned: bool = False

    @property
    def result(self) -> Value | None:
        """What its `return` gave. There is none if it ran off its end, or broke off."""
        last = self.steps[-1] if self.steps and self.has_returned else None
        return last.value(last.node.value) if last and isinstance(last.node, ast.Return) else None

    @cached_property
    def loops(self) -> list["Loop"]:
        """Each time that it came to a loop, in order."""
        loops: list[Loop] = []
        running: list[Loop] = []
        for step in self.steps:
            while running and not running[-1].goes_on_with(step):
                running.pop()
            is_new = not running or running[-1].node is not step.node
            if isinstance(step.node, ast.For | ast.While) and is_new:
                loops.append(Loop(step))
                running.append(loops[-1])
            for loop in running:
                loop.add(step)
        return loops

    def __str__(self) -> str:
        shown = (str(shot) for name, shot in self.arguments.items() if name != "self")
        return f"{self.name}({', '.join(shown)})"


class Loop:
    """One run of a loop, from its `start`. Each of its `turns` is a list of steps."""

    def __init__(self, start: Step) -> None:
        self.start, self.node = start, start.node
        self.turns: list[list[Step]] = []
        self.last = start

    def goes_on_with(self, step: Step) -> bool:
        """Whether a step that follows belongs to this run."""
        if step.node is self.node:
            return step.is_turn or isinstance(step.node, ast.While)
        return any(step.node is node for part in self.node.body for node in statements_in(part))

    def add(self, step: Step) -> None:
        """Take the next step."""
        self.last = step
        if step.node is self.node and (step.is_turn or (step.test and is_true(step.test))):
            self.turns.append([])
        if self.turns and not (step.node is self.node and step.test and not is_true(step.test)):
            self.turns[-1].append(step)

    def turn_of(self, step: Step) -> int | None:
        """Return the number of the turn that holds a step, counted from 1."""
        return next((number for number, turn in enumerate(self.turns, 1) if step in turn), None)


def is_true(value: Value) -> bool:
    """Whether a test counted as true."""
    return bool(value.shot.plain)


def statements_in(statement: ast.AST) -> Iterator[ast.stmt]:
    """Yield a statement, and those inside it."""
    if isinstance(statement, ast.stmt):
        yield statement
    for name in ("body", "orelse", "handlers", "finalbody"):
        for inner in getattr(statement, name, ()):
            yield from statements_in(inner)


@dataclass(eq=False)
class Record:
    """The steps of a trial in order, and the calls that the check itself made."""

    trial: Trial
    steps: list[Step]
    calls: list[Call]
    is_cut: bool

    @cached_property
    def values(self) -> list[Value]:
        """Every value, in the order of the steps."""
        return [value for step in self.steps for value in step.values]

    def values_of(self, node: ast.AST) -> list[Value]:
        """Return what an expression has given, in the order in which that was worked out."""
        values = (value for value in self.values if value.node is node)
        return sorted(values, key=lambda value: value.moment)

    @property
    def all_calls(self) -> list[Call]:
        """Every call that has run a statement, in the order in which they began."""
        return list(dict.fromkeys(step.call for step in self.steps))

    def note_types(self) -> None:
        """Tell each source which types its values have had. The line of an error tells nothing."""
        broken = self.steps[-1].node if self.steps and self.trial.run.crash else None
        for step in self.steps:
            types = step.call.source.types
            step.call.source.at_hand[step.node] |= step.before.keys()
            for name, shot in step.before.items():
                types[name].add(type(shot.thing))
            for value in step.values if step.node is not broken else ():
                types[value.node].add(type(value.shot.thing))
                if isinstance(value.node, ast.Name) and not callable(value.shot.thing):
                    types[value.node.id].add(type(value.shot.thing))  # It may be a comprehension's.


Recorder = Callable[[Case, int], Record]
"""Records a case, up to so many steps."""


@contextmanager
def recording(lab: Laboratory) -> Iterator[Recorder]:
    """Yield what records a case with the answer's code as it now stands."""
    hooks = _Hooks()
    codes = {source.function: hooks.compiled(source) for source in lab.sources}
    budget = replace(lab.budget, seconds=lab.attempt.exercise.budget.seconds)  # Hooks are slow.

    def record(case: Case, max_steps: int) -> Record:
        hooks.begin(max_steps)
        lab.attempt.outside.restore()
        with swapped_code(codes):
            trial = lab.attempt.try_case(case, budget)
        return Record(trial, hooks.steps, hooks.calls, hooks.is_cut or trial.run.endless)

    yield record


class _Hooks:
    """Compiles functions so that they report here, and keeps what they report."""

    def __init__(self) -> None:
        self._nodes: list[tuple[Source, Any]] = []
        self.begin(0)

    def begin(self, max_steps: int) -> None:
        self.steps: list[Step] = []
        self.calls: list[Call] = []
        self.is_cut = False
        self._stack: list[Call] = []
        self._just_left: Call | None = None
        self._camera = Camera()
        # The shots of objects that no statement can have changed since, by their identities.
        self._unchanged: dict[int, Shot] = {}
        self._max_steps, self._room = max_steps, _MAX_VALUES

    def compiled(self, source: Source) -> Any:
        self._source = source
        code = Recompilable(source.function, self._function(source.tree)).compiled()
        hooks = {"enter": self._enter, "leave": self._leave, "step": self._step}
        return code and with_hooks(
            code,
            {f"record {name}": hook for name, hook in (hooks | {"value": self._value}).items()},
        )

    def _hook(self, name: str, node: Any, *arguments: ast.expr) -> ast.Call:
        self._nodes.append((self._source, node))
        number = ast.copy_location(ast.Constant(len(self._nodes) - 1), node)
        return hook_call(f"record {name}", node, number, *arguments)

    def _report(self, name: str, node: Any, *arguments: ast.expr) -> ast.stmt:
        return ast.copy_location(ast.Expr(self._hook(name, node, *arguments)), node)

    def _function(self, node: Any) -> Any:
        """A generator is left alone, since its steps would come in the middle of another's."""
        if any(isinstance(inner, ast.Yield | ast.YieldFrom) for inner in ast.walk(node)):
            return node
        guarded = ast.Try(self._block(node.body), [], [], [self._report("leave", node)])
        return with_fields(
            node, body=[self._report("enter", node), ast.copy_location(guarded, node)]
        )

    def _block(self, statements: Sequence[ast.stmt]) -> list[ast.stmt]:
        return [new for statement in statements for new in self._statement(statement)]

    def _statement(self, node: Any) -> list[ast.stmt]:
        match node:
            case ast.FunctionDef():
                return [self._function(node)]
            case ast.Global() | ast.Nonlocal() | ast.ClassDef() | ast.Expr(value=ast.Constant()):
                return [node]
        new, before = self._with_parts(node), [self._report("step", node)]
        if isinstance(node, ast.While):
            both = ast.BoolOp(ast.And(), [self._hook("step", node), new.test])
            new.test, before = ast.copy_location(both, node), []
        elif isinstance(node, ast.For):
            new.body.insert(0, self._report("step", node, ast.copy_location(ast.Constant(1), node)))
        elif isinstance(node, ast.AugAssign) and not _has_a_call(node.target):
            read = with_fields(self._with_parts(node.target), ctx=ast.Load())
            before.append(self._report("value", node.target, read))
        return [*before, new]

    def _with_parts(self, node: Any) -> Any:
        parts = {}
        for name, part in ast.iter_fields(node):
            if name in ("annotation", "pattern", "format_spec") or isinstance(node, ast.arguments):
                continue
            if name == "func" or isinstance(node, ast.JoinedStr):
                parts[name] = (
                    [*map(self._with_parts, part)] if name == "values" else self._with_parts(part)
                )
            elif isinstance(part, list) and part and isinstance(part[0], ast.stmt):
                parts[name] = self._block(part)
            else:
                parts[name] = [*map(self._part, part)] if type(part) is list else self._part(part)
        return with_fields(node, **parts)

    def _part(self, node: Any) -> Any:
        if not isinstance(node, ast.AST) or not node._fields:
            return node
        new = self._with_parts(node)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        is_a_value = isinstance(node, ast.expr) and not isinstance(node, ast.Slice | ast.Starred)
        return self._hook("value", node, new) if is_read and is_a_value else new

    def _shot(self, thing: Any) -> Shot:
        if (key := identity(thing)) not in self._unchanged:
            self._unchanged[key] = Shot(thing, self._camera)
        return self._unchanged[key]

    @paused()  # This runs none of the student's code, and is far quicker unwatched.
    def _variables(self, frame: FrameType) -> dict[str, Shot]:
        variables: dict[str, Shot] = {}
        for name, thing in locals_of(frame).items():
            if callable(thing):
                continue
            shot = self._shot(thing)
            is_object = is_homemade(type(thing)) and not shot.is_node and not as_card(thing)
            if is_object or name == "self":
                inside = (fields(thing) or {}).items()
                variables |= {f"{name}.{key}": self._shot(item) for key, item in inside}
            else:
                variables[name] = shot
        return variables

    def _enter(self, number: int) -> None:
        self._unchanged.clear()
        (source, node), frame = self._nodes[number], sys._getframe(1)
        names = [parameter.arg for parameter in node.args.args]
        arguments = {name: self._shot(frame.f_locals[name]) for name in names}
        outer = self._stack[-1] if self._stack else None
        call = Call(
            source, node.name, arguments, outer.steps[-1] if outer and outer.steps else None
        )
        (outer.inner if outer else self.calls).append(call)
        self._stack.append(call)

    def _leave(self, number: int) -> None:
        self._just_left = call = self._stack.pop()
        self._unchanged.clear()
        if call.steps and not self.is_cut:
            call.steps[-1].after = self._variables(sys._getframe(1))
            error = sys.exception()
            passing = error.__traceback__ if error else None
            call.has_returned = not passing or passing.tb_frame is not sys._getframe(1)

    def _step(self, number: int, is_turn: bool = False) -> bool:
        if len(self.steps) >= self._max_steps or self._room < 0:
            self.is_cut = True
            raise Stop
        call = self._stack[-1]
        if call.steps and not _only_moves_names(call.steps[-1].node):
            self._unchanged.clear()
        variables = self._variables(sys._getframe(1))
        if call.steps:
            last = call.steps[-1]
            last.after = variables
            if is_turn and (target := self._nodes[number][1].target):
                last.after = _without_new(variables, last, target)
        call.steps.append(Step(self._nodes[number][1], call, len(self.steps), variables, is_turn))
        self.steps.append(call.steps[-1])
        return True

    def _value(self, number: int, thing: Any) -> Any:
        node, call, self._just_left = self._nodes[number][1], self._just_left, None
        self._room -= 1
        if isinstance(node, ast.Call):
            self._unchanged.clear()
        if self._stack and self._stack[-1].steps and self._room >= 0:
            step = self._stack[-1].steps[-1]
            call = call if isinstance(node, ast.Call) else None
            index, moment = len(step.values), _MAX_VALUES - self._room
            step.values.append(Value(node, self._shot(thing), step, index, moment, call))
        return thing


def _without_new(variables: Variables, last: Step, target: ast.expr) -> Variables:
    """A loop's next item is no work of the statement that has ended the turn before."""
    names = {node.id for node in ast.walk(target) if isinstance(node, ast.Name)}
    kept = {name: shot for name, shot in variables.items() if name.split(".")[0] not in names}
    return kept | {name: shot for name, shot in last.before.items() if name.split(".")[0] in names}


def _only_moves_names(node: ast.stmt) -> bool:
    """Whether a statement changes no object, unless by a call inside it."""
    match node:
        case ast.Assign(targets=[ast.Name()]) | ast.If() | ast.While():
            return True
    return False


def _has_a_call(node: ast.AST) -> bool:
    return any(isinstance(inner, ast.Call) for inner in ast.walk(node))
