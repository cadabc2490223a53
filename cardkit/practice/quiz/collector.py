"""Turn what the probes report into facts about each call.

Whatever comes from outside the listed code is a given, which a question has to state. That is a
reply, a random number, a card from a closed deck, or the result of an unlisted function.
"""

import ast
import copy
import random
import sys
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import wraps
from types import FrameType, FunctionType
from typing import Any

from cardkit.checker.search.program import Source
from cardkit.practice.quiz.facts import (
    Call,
    Fact,
    Finding,
    Given,
    is_plain,
    key_of,
    situation_at,
    written,
)
from cardkit.practice.quiz.probes import (
    AFTER,
    BEFORE,
    ENTER,
    LEAVE,
    LOOPS,
    ROUND,
    VALUE,
    Probes,
    Site,
)
from cardkit.runner.chains import Camera
from cardkit.runner.shared_state import GLOBAL_RANDOM
from cardkit.runner.tracing import locals_of, paused
from cardkit.runner.watchdog import Stop

MAX_NTH = 3
_MAX_EFFORT, _MAX_CALLS, _MAX_EVENTS = 250, 12, 20_000
_ASKED_IN_ANY_ORDER = {"len", "set", "frozenset", "bool", "sorted", "sum", "min", "max"}
_UNREPEATABLE = {"secrets", "time", "datetime", "os", "posix", "nt", "uuid", "numpy"}


class Givens:
    """A collector of the values that reach a call from outside, which a question must state.

    `is_known` says whether a student can tell what a function gives.
    """

    def __init__(
        self, call: Call, sources: Sequence[Source], camera: Camera, is_known: Callable[[Any], bool]
    ) -> None:
        self.can_be_stated = True
        self._givens, self._closed = call.givens, list(call.situation.closed)
        self._sources, self._camera, self._is_known = sources, camera, is_known
        self._chance, self._replies = call.chance, _replies()
        self._values: dict[Site, tuple[Any, str]] = {}

    def takes(self, site: Site, value: Any) -> bool:
        """See the value of each expression in turn, and return whether it is a given."""
        is_argument = site.above and isinstance(site.above.node, ast.Call)
        self._values[site] = value, written(value) if is_argument and is_plain(value) else ""
        if is_given := self._comes_from_outside(site, value):
            self._take_as_given(site, value)
        elif _order_matters(site, value) or (site.role == "iter" and self._is_closed(value)):
            self.can_be_stated = False
        return is_given

    def _comes_from_outside(self, site: Site, value: Any) -> bool:
        parts = [self._values[inner][0] for inner in site.inside if inner in self._values]
        if isinstance(site.node, ast.Call):
            return self._is_an_outside_call(*parts)
        reads = isinstance(site.node, ast.Attribute | ast.Subscript) and not callable(value)
        return reads and bool(parts) and self._is_closed(parts[0])

    def _is_an_outside_call(self, callee: Any, *arguments: Any) -> bool:
        before = self._chance, self._replies
        self._chance, self._replies = GLOBAL_RANDOM.getstate(), _replies()
        if any(source.function is getattr(callee, "__func__", callee) for source in self._sources):
            return False
        if _is_unrepeatable(callee):
            self.can_be_stated = False  # The stepper could not show the same again.
        return (
            before != (self._chance, self._replies)
            or any(map(self._is_closed, (getattr(callee, "__self__", None), *arguments)))
            or not self._is_known(callee)
        )

    def _take_as_given(self, site: Site, value: Any) -> None:
        key = written(value) if is_plain(value) else key_of(value, self._camera)
        words = f"`{key}`" if is_plain(value) else f"the node with `{key}`"
        is_a_statement = bool(site.above and isinstance(site.above.node, ast.Expr))
        changes = "".join(self._change_to(inner, is_a_statement) for inner in site.inside[1:])
        if not key:
            self._closed.append(value)
        elif changes or not is_a_statement:
            self._givens.append(Given(site, words + changes, bool(changes)))

    def _change_to(self, site: Site, is_a_statement: bool) -> str:
        """Say how an outside call has left one of its arguments, if it may have changed it."""
        argument, before = self._values.get(site, (None, ""))
        if not is_plain(argument):
            if isinstance(argument, list | dict | set) or self._has_nodes(argument):
                self.can_be_stated = False  # It may have been changed, and there is no saying how.
            return ""
        is_mixed = is_a_statement and isinstance(argument, list)  # Even if it stays as it was.
        if before and (is_mixed or written(argument) != before):
            return f", leaving `{site.text}` as `{written(argument)}`"
        return ""

    def _has_nodes(self, value: Any) -> bool:
        return not is_plain(value) and not self._is_closed(value) and self._camera.is_node(value)

    def _is_closed(self, value: Any) -> bool:
        return any(value is closed for closed in self._closed)


def _is_unrepeatable(callee: Any) -> bool:
    owner = getattr(callee, "__self__", None)
    module = str(getattr(callee, "__module__", "") or type(owner).__module__).partition(".")[0]
    has_own_chance = isinstance(owner, random.Random) and owner is not GLOBAL_RANDOM
    return has_own_chance or module in _UNREPEATABLE or callee in (id, hash)


def _replies() -> int:
    return len(getattr(sys.stdout, "_replies", ()))


def _order_matters(site: Site, value: Any) -> bool:
    """Whether a set is about to be gone through. Nobody can foresee the order of that."""
    if not isinstance(value, set | frozenset) or len(value) < 2 or not site.above:
        return False
    match site.above.node:
        case ast.Call(keywords=keywords):
            return bool(keywords) or site.above.inside[0].text not in _ASKED_IN_ANY_ORDER
        case ast.Attribute(attr=name):
            return name == "pop"
    return site.role == "iter" or isinstance(site.above.node, ast.Starred | ast.FormattedValue)


class FactCollector:
    """The hook for one trial. `is_known` says whether a student can tell what a function gives."""

    def __init__(
        self,
        probes: Probes,
        roots: Collection[FunctionType],
        is_known: Callable[[Any], bool],
        keep_arguments: bool,
    ) -> None:
        self.calls: list[Call] = []
        self._probes, self._roots, self._is_known = probes, roots, is_known
        self._keep_arguments = keep_arguments
        self._root: FrameType | None = None
        self._is_on = False
        self.events = 0  # Unlike the guard's steps, these are the same in every Python.
        self._is_armed = keep_arguments
        self._handlers: dict[str, Callable[[int, Any, FrameType], None]] = {
            ENTER: self._enter,
            LEAVE: self._leave,
            BEFORE: self._before,
            AFTER: self._after,
            ROUND: self._round,
            VALUE: self._value,
        }

    def arming(self, answer: Callable[..., Any]) -> Callable[..., Any]:
        """Wrap a function for its trial, since a stage may make calls of its own before that."""

        @wraps(answer, updated=())
        def armed(*arguments: Any) -> Any:
            self._is_armed = True
            return answer(*arguments)

        return armed

    def __call__(self, event: str, number: int, value: Any) -> Any:
        if not self._is_armed:
            return value
        self.events += 1
        if self.events > _MAX_EVENTS or (len(self.calls) >= _MAX_CALLS and not self._root):
            self._root, self._is_on = None, False
            raise Stop
        if self._is_on or event in (ENTER, LEAVE):
            with paused():
                try:
                    self._handlers[event](number, value, sys._getframe(1))
                except Exception:  # The answer must not notice. An odd value just ends the record.
                    self._is_on = False
        return value

    def _enter(self, number: int, _: None, frame: FrameType) -> None:
        source, outer = self._probes.sources[number], frame.f_back
        is_recursive = False
        while outer and outer is not self._root:
            is_recursive, outer = is_recursive or outer.f_code is frame.f_code, outer.f_back
        if outer:
            self._call.is_recursive |= is_recursive or outer.f_code is frame.f_code
            self._call.ran += [] if source in self._call.ran else [source]
            return
        self._root, self._is_on = None, False
        if source.function in self._roots:
            self._begin(source, frame)

    def _begin(self, source: Any, frame: FrameType) -> None:
        self._camera, chance = Camera(), GLOBAL_RANDOM.getstate()
        given = [
            frame.f_locals[name] for name in frame.f_code.co_varnames[: frame.f_code.co_argcount]
        ]
        situation = situation_at(frame, self._camera)
        arguments = copy.deepcopy(given) if self._keep_arguments else None
        self._call = Call(source, situation, len(self.calls), arguments, chance, [source])
        self.calls.append(self._call)
        self._givens = Givens(self._call, self._probes.sources, self._camera, self._is_known)
        self._effort = 0.0
        self._nodes = frozenset[int]()
        self._starts: dict[tuple[FrameType, Site], tuple[int, dict[str, str]]] = {}
        self._latest: dict[FrameType, Site] = {}
        self._rounds: Counter[Site] = Counter()
        self._arrivals: Counter[object] = Counter()
        self._last_line: dict[object, object] = {}
        self._root, self._is_on = frame, True

    def _leave(self, number: int, _: None, frame: FrameType) -> None:
        if frame is not self._root:
            return
        error, call = sys.exception(), self._call
        call.is_whole = self._is_on and (error is None or isinstance(error, Exception))
        if call.is_whole:
            self._count_lines(call)
            if isinstance((last := self._latest[frame]).node, ast.Return) and not error:
                top = next(site for site in self._probes.sites if site.source is call.source)
                self._note(Fact("return", top), last.node.lineno, last)
        self._root, self._is_on = None, False

    def _count_lines(self, call: Call) -> None:
        for site in self._probes.sites:
            is_simple = isinstance(site.node, ast.stmt) and not hasattr(site.node, "body")
            if is_simple and site.source in call.ran:
                self._note(Fact("count", site), call.visits[site], site)

    def _before(self, number: int, _: None, frame: FrameType) -> None:
        site = self._latest[frame] = self._probes.sites[number]
        self._call.visits[site] += 1
        self._call.has_caught |= sys.exception() is not None
        self._arrive(site)
        self._spend(1)
        if (visit := self._call.visits[site]) <= MAX_NTH:
            self._starts[frame, site] = visit, self._variables(frame)
        if isinstance(site.node, ast.Break | ast.Return):
            for loop in site.loops[-1:] if isinstance(site.node, ast.Break) else site.loops:
                self._note(Fact("exit", loop), site.node.lineno, site)

    def _after(self, number: int, _: None, frame: FrameType) -> None:
        site = self._probes.sites[number]
        if isinstance(site.node, LOOPS) and Fact("exit", site) not in self._call.findings:
            self._note(Fact("exit", site), site.node.lineno, site)
        visit, before = self._starts.pop((frame, site), (0, {}))
        if visit and not hasattr(site.node, "body"):
            self._note_changes(Fact("after", site, visit), before, self._variables(frame))

    def _round(self, number: int, _: None, frame: FrameType) -> None:
        loop = self._probes.sites[number]
        self._rounds[loop] += 1
        last = self._latest[frame]
        has_left = sys.exception() or isinstance(last.node, ast.Return)
        has_left = has_left or isinstance(last.node, ast.Break) and last.loops[-1] is loop
        if has_left:
            return
        self._arrive(loop)
        if (nth := self._rounds[loop]) <= MAX_NTH and (frame, loop) in self._starts:
            visit, before = self._starts[frame, loop]
            self._starts[frame, loop] = visit, (now := self._variables(frame))
            self._note_changes(Fact("round", loop, nth), before, now)

    def _value(self, number: int, value: Any, frame: FrameType) -> None:
        site = self._probes.sites[number]
        self._call.visits[site] += 1
        self._spend(0.2)
        self._reach(site, value)
        is_given = self._givens.takes(site, value)
        self._is_on = self._is_on and self._givens.can_be_stated
        nth = self._call.visits[site]
        if not is_given and nth <= MAX_NTH and (key := key_of(value, self._camera)):
            self._note(Fact("value", site, nth), key, site)

    def _reach(self, site: Site, value: Any) -> None:
        """A function that is handed a node may go on from it unseen, to the end of its chain."""
        if (node := self._camera.number(value)) is not None:
            is_handed_on = site.above and isinstance(site.above.node, ast.Call)
            self._nodes |= {node, *(self._call.situation.photo.chain(node) if is_handed_on else ())}

    def _variables(self, frame: FrameType) -> dict[str, str]:
        return {
            name: key_of(value, self._camera)
            for name, value in locals_of(frame).items()
            if name.isidentifier()
        }

    def _note_changes(self, fact: Fact, before: dict[str, str], after: dict[str, str]) -> None:
        for name, key in after.items():
            if key and before.get(name) != key and name != "self":
                self._note(fact._replace(name=name), key, fact.site)

    def _note(self, fact: Fact, key: object, at: Site) -> None:
        if self._is_on and fact not in self._call.findings:
            visit = 1 if fact.kind == "count" else self._arrivals[_line_of(at)]
            text, givens = key if isinstance(key, str) else str(key), len(self._call.givens)
            self._call.findings[fact] = Finding(
                text, self._effort, givens, at.statement, visit, self._nodes
            )

    def _arrive(self, site: Site) -> None:
        """Count the times that a function comes to a line from another, as the stepper does."""
        line = _line_of(site)
        self._arrivals[line] += self._last_line.get(site.source) != line
        self._last_line[site.source] = line

    def _spend(self, effort: float) -> None:
        self._effort += effort
        self._is_on = self._is_on and self._effort <= _MAX_EFFORT


def _line_of(site: Site) -> object:
    return site.source, site.statement.node.lineno
