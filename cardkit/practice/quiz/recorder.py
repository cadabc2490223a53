"""Turn what the probes report into facts about each call."""

import ast
import copy
import sys
from collections import Counter
from collections.abc import Callable, Collection
from functools import wraps
from types import FrameType, FunctionType
from typing import Any

from cardkit.chains import Camera
from cardkit.practice.quiz.facts import Call, Fact, Finding, key_of
from cardkit.practice.quiz.givens import Givens
from cardkit.practice.quiz.probes import ENTER, LEAVE, LOOPS, Probes, Site
from cardkit.practice.quiz.situation import situation_at
from cardkit.runner.hooks import paused
from cardkit.runner.shared import GLOBAL_RANDOM
from cardkit.runner.watchdog import Stop

MAX_NTH = 3
_MAX_EFFORT, _MAX_CALLS, _MAX_EVENTS = 250, 12, 20_000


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
        self.events = 0  # Unlike the guard's steps, these are the same in every Python.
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
        self.events += 1
        if self.events > _MAX_EVENTS or (len(self.calls) >= _MAX_CALLS and not self._root):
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
                top = next(one for one in self._probes.sites if one.source is call.source)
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
        if not has_left:
            self._arrive(loop)
        if (
            (nth := self._rounds[loop]) <= MAX_NTH
            and not has_left
            and (frame, loop) in self._starts
        ):
            visit, before = self._starts[frame, loop]
            self._starts[frame, loop] = visit, (now := self._variables(frame))
            self._note_changes(Fact("round", loop, nth), before, now)

    def _value(self, number: int, value: Any, frame: FrameType) -> None:
        site = self._probes.sites[number]
        self._call.visits[site] += 1
        self._spend(0.2)
        is_given = self._givens.takes(site, value)
        self._is_on = self._is_on and self._givens.can_be_stated
        nth = self._call.visits[site]
        if not is_given and nth <= MAX_NTH and (key := key_of(value, self._camera)):
            self._note(Fact("value", site, nth), key, site)

    def _variables(self, frame: FrameType) -> dict[str, str]:
        return {
            name: key_of(one, self._camera)
            for name, one in frame.f_locals.items()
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
            self._call.findings[fact] = Finding(text, self._effort, givens, at.statement, visit)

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
