"""Turn what the probes report into facts about each call.

Whatever comes from outside the listed code, such as a reply, a random number or a card from a
closed deck, is a given: the question states it. What cannot be stated ends the record.
"""

import ast
import copy
import random
import sys
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import wraps
from types import FrameType, FunctionType
from typing import Any, NamedTuple

from cardkit.chains import Camera
from cardkit.chains.fields import as_card
from cardkit.practice.quiz.probes import ENTER, LEAVE, LOOPS, Probes, Site
from cardkit.practice.quiz.situation import Situation, is_plain, situation_at, written
from cardkit.runner.hooks import paused
from cardkit.runner.shared import GLOBAL_RANDOM
from cardkit.runner.watchdog import Stop

MAX_NTH = 3
_MAX_EFFORT, _MAX_CALLS, _MAX_EVENTS, _MAX_KEY = 250, 12, 20_000, 40
_ASKED_IN_ANY_ORDER = {"len", "set", "frozenset", "bool", "sorted", "sum", "min", "max"}
_UNREPEATABLE = {"secrets", "time", "datetime", "os", "posix", "nt", "uuid", "numpy"}


class NodeKey(str):
    """The card that a node holds, as the answer to a question about that node."""


class Fact(NamedTuple):
    """Something that can be asked of any call. `name` is a variable's."""

    kind: str
    site: Site
    nth: int = 0
    name: str = ""


class Finding(NamedTuple):
    """How a fact came out, after how much work, how many givens and how many visits to its line."""

    key: str
    effort: float
    givens: int
    visit: int


@dataclass(eq=False)
class Call:
    """One call from outside. `arguments` and `chance` let a method's call be made again."""

    source: Any
    situation: Situation
    number: int
    arguments: list[Any] | None
    chance: Any
    ran: list[Any]
    findings: dict[Fact, Finding] = field(default_factory=dict)
    givens: list[tuple[Site, str]] = field(default_factory=list)
    visits: Counter[Site] = field(default_factory=Counter)
    is_whole: bool = False
    is_recursive: bool = False
    has_caught: bool = False


class Recorder:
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
        self._events = 0
        self._is_armed = keep_arguments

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
        self._events += 1
        if self._events > _MAX_EVENTS or (len(self.calls) >= _MAX_CALLS and not self._root):
            self._root, self._is_on = None, False
            raise Stop
        if self._is_on or event in (ENTER, LEAVE):
            with paused():
                try:
                    getattr(self, f"_{event}")(number, value, sys._getframe(1))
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
        self._camera, self._chance = Camera(), GLOBAL_RANDOM.getstate()
        given = [
            frame.f_locals[name] for name in frame.f_code.co_varnames[: frame.f_code.co_argcount]
        ]
        situation = situation_at(frame, self._camera)
        arguments = copy.deepcopy(given) if self._keep_arguments else None
        self._call = Call(source, situation, len(self.calls), arguments, self._chance, [source])
        self.calls.append(self._call)
        self._closed = list(situation.closed)
        self._effort, self._replies = 0.0, _replies()
        self._values: dict[Site, tuple[Any, str]] = {}
        self._starts: dict[tuple[FrameType, Site], tuple[int, dict[str, str]]] = {}
        self._latest: dict[FrameType, Site] = {}
        self._rounds: Counter[Site] = Counter()
        self._root, self._is_on = frame, True

    def _leave(self, number: int, _: None, frame: FrameType) -> None:
        if frame is not self._root:
            return
        error, call = sys.exception(), self._call
        call.is_whole = self._is_on and (error is None or isinstance(error, Exception))
        if call.is_whole:
            self._count_lines(call)
            if isinstance((last := self._latest[frame]).node, ast.Return) and not error:
                top = next(one for one in self._probes.sites if one.source is call.source)
                self._note(Fact("return", top), last.node.lineno, call.visits[last])
        self._root, self._is_on = None, False

    def _count_lines(self, call: Call) -> None:
        for site in self._probes.sites:
            is_simple = isinstance(site.node, ast.stmt) and not hasattr(site.node, "body")
            if is_simple and site.source in call.ran:
                self._note(Fact("count", site), call.visits[site], 1)

    def _before(self, number: int, _: None, frame: FrameType) -> None:
        site = self._latest[frame] = self._probes.sites[number]
        self._call.visits[site] += 1
        self._call.has_caught |= sys.exception() is not None
        self._spend(1)
        if (visit := self._call.visits[site]) <= MAX_NTH:
            self._starts[frame, site] = visit, self._variables(frame)
        if isinstance(site.node, ast.Break | ast.Return):
            for loop in site.loops[-1:] if isinstance(site.node, ast.Break) else site.loops:
                self._note(Fact("exit", loop), site.node.lineno, visit)

    def _after(self, number: int, _: None, frame: FrameType) -> None:
        site = self._probes.sites[number]
        if isinstance(site.node, LOOPS) and Fact("exit", site) not in self._call.findings:
            self._note(Fact("exit", site), site.node.lineno, self._rounds[site] + 1)
        visit, before = self._starts.pop((frame, site), (0, {}))
        if visit and not hasattr(site.node, "body"):
            self._note_changes(Fact("after", site, visit), before, self._variables(frame), visit)

    def _round(self, number: int, _: None, frame: FrameType) -> None:
        loop = self._probes.sites[number]
        self._rounds[loop] += 1
        has_left = Fact("exit", loop) in self._call.findings or sys.exception()
        if (
            (nth := self._rounds[loop]) <= MAX_NTH
            and not has_left
            and (frame, loop) in self._starts
        ):
            visit, before = self._starts[frame, loop]
            self._starts[frame, loop] = visit, (now := self._variables(frame))
            self._note_changes(Fact("round", loop, nth), before, now, nth + 1)

    def _value(self, number: int, value: Any, frame: FrameType) -> None:
        site = self._probes.sites[number]
        self._call.visits[site] += 1
        self._spend(0.2)
        is_argument = site.above and isinstance(site.above.node, ast.Call)
        self._values[site] = value, written(value) if is_argument and is_plain(value) else ""
        if self._comes_from_outside(site, value):
            self._take_as_given(site, value)
        elif _order_matters(site, value) or (site.role == "iter" and self._is_closed(value)):
            self._is_on = False
        elif (nth := self._call.visits[site]) <= MAX_NTH and (key := self._key(value)):
            in_a_test = isinstance(site.statement.node, ast.While)
            visit = nth if in_a_test else self._call.visits[site.statement]
            self._note(Fact("value", site, nth), key, visit)

    def _comes_from_outside(self, site: Site, value: Any) -> bool:
        parts = [self._values[one][0] for one in site.inside if one in self._values]
        if not isinstance(site.node, ast.Call):
            reads = isinstance(site.node, ast.Attribute | ast.Subscript) and not callable(value)
            return reads and bool(parts) and self._is_closed(parts[0])
        before = self._chance, self._replies
        self._chance, self._replies = GLOBAL_RANDOM.getstate(), _replies()
        callee, owner = parts[0], getattr(parts[0], "__self__", None)
        if any(one.function is getattr(callee, "__func__", callee) for one in self._probes.sources):
            return False
        module = str(getattr(callee, "__module__", "") or type(owner).__module__).partition(".")[0]
        has_own_chance = isinstance(owner, random.Random) and owner is not GLOBAL_RANDOM
        if has_own_chance or module in _UNREPEATABLE or callee in (id, hash):
            self._is_on = False  # The stepper could not show the same again.
        return (
            before != (self._chance, self._replies)
            or any(map(self._is_closed, (owner, *parts[1:])))
            or not self._is_known(callee)
        )

    def _take_as_given(self, site: Site, value: Any) -> None:
        key = written(value) if is_plain(value) else self._key(value)
        words = f"`{key}`" if is_plain(value) else f"the node with `{key}`"
        is_a_statement = bool(site.above and isinstance(site.above.node, ast.Expr))
        for one in site.inside[1:]:
            argument, before = self._values.get(one, (None, ""))
            is_mixed = is_a_statement and isinstance(argument, list)  # Even if it stays as it was.
            if before and is_plain(argument) and (is_mixed or written(argument) != before):
                words += f", leaving `{one.text}` as `{written(argument)}`"
            elif not is_plain(argument) and (
                isinstance(argument, list | dict | set) or self._has_nodes(argument)
            ):
                self._is_on = False  # It may have been changed, and there is no saying how.
        if not key:
            self._closed.append(value)
        elif "leaving" in words or not is_a_statement:
            self._call.givens.append((site, words))

    def _has_nodes(self, value: Any) -> bool:
        return not is_plain(value) and not self._is_closed(value) and self._camera.is_node(value)

    def _is_closed(self, value: Any) -> bool:
        return any(value is one for one in self._closed)

    def _key(self, value: Any) -> str:
        """Write a value that has just one way to be typed. A node stands for its card."""
        if not is_plain(value):
            if type(value) in (list, tuple, dict, set) or not self._camera.is_node(value):
                return ""
            photo = Camera().photo({"": value})
            held = photo.boxes[photo.pointers.get("") or 0].card
            return NodeKey(written(held)) if is_plain(held) and held is not None else ""
        key = written(value)
        is_odd = "{" in key or "\\" in repr(value) or "  " in key or "`" in key
        is_long = len(key) > (7 if type(value) is float else _MAX_KEY)
        return "" if is_odd or is_long else written(as_card(value) or value)

    def _variables(self, frame: FrameType) -> dict[str, str]:
        return {name: self._key(one) for name, one in frame.f_locals.items() if name.isidentifier()}

    def _note_changes(
        self, fact: Fact, before: dict[str, str], after: dict[str, str], visit: int
    ) -> None:
        for name, key in after.items():
            if key and before.get(name) != key and name != "self":
                self._note(fact._replace(name=name), key, visit)

    def _note(self, fact: Fact, key: object, visit: int) -> None:
        finding = Finding(
            key if isinstance(key, str) else str(key), self._effort, len(self._call.givens), visit
        )
        if self._is_on:
            self._call.findings.setdefault(fact, finding)

    def _spend(self, effort: float) -> None:
        self._effort += effort
        self._is_on = self._is_on and self._effort <= _MAX_EFFORT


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
