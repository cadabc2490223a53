"""Record an answer's calls, and pick a few questions of different kinds about small ones."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from types import FunctionType, MethodType
from typing import Any

from cardkit.checker import Attempt, Exercise, Trial, matches_expected
from cardkit.checker.attempt import run_trial
from cardkit.checker.replay import MethodCall, Replay, Visit
from cardkit.checker.search.laboratory import ALLOWANCE, own_sources
from cardkit.checker.search.program import CodePart, EditKind, Source
from cardkit.common.questions import Option, Question
from cardkit.practice.quiz.collector import Recorder
from cardkit.practice.quiz.facts import Call, Fact
from cardkit.practice.quiz.probes import Probes, Site
from cardkit.practice.quiz.wording import Item, line_name, question_about, setting_of
from cardkit.runner import Budget
from cardkit.runner.experiments import InconclusiveError, experiment, is_bounded, is_sealed
from cardkit.runner.snapshot import Snapshot
from cardkit.runner.source import is_students
from cardkit.runner.variables import functions_of

MOST, FEWEST = 4, 3
_MAX_CASES, _MAX_CASES_A_METHOD, _MAX_SETTING = 40, 4, 900
# What a question of each kind starts at. The lowest cost wins.
_COSTS = {"round": 0, "count": 0, "exit": 0, "return": 1, "after": 1.5, "value": 2}
_SAME_KIND, _SAME_LINE, _SAME_FACT, _OTHER_CALL, _TRIVIAL = 4, 3, 8, 1.5, 6


@dataclass(frozen=True)
class _Candidate:
    fact: Fact
    trial: Trial
    call: Call
    attempt: Attempt
    cost: float


def make_quiz(
    exercise: Exercise, answer: Any, course: Mapping[str, Exercise], seed: int = 0
) -> list[Item]:
    """Return up to four questions. Each has another answer for some other input."""
    rng, items = Random(seed), list[Item]()
    with experiment(outside := Snapshot(answer)):
        probes = Probes(own_sources(answer, set(course) - {exercise.reference.__name__}))
        recorded = list(_record(exercise, answer, course, probes, seed, rng))
        may_edit = not isinstance(answer, type) and is_sealed([answer]) and is_bounded(outside)
        if recorded and may_edit:
            attempt, calls = recorded[0][0], [(trial, call) for _, trial, call in recorded]
            if item := deletion_item(attempt, calls, rng, partial(_stepper, attempt)):
                items.append(item)
    candidates, chosen = list(_candidates(recorded, rng)), list[_Candidate]()
    while candidates and len(items) < MOST:
        best = min(candidates, key=lambda one: one.cost + _overlap(one, chosen))
        if item := _item(best, probes, rng):
            chosen.append(best)
            items.insert(len(chosen) - 1, item)
            candidates = [one for one in candidates if not _tells(one, best)]
        else:
            candidates.remove(best)
    return items


def _record(
    exercise: Exercise,
    answer: Any,
    course: Mapping[str, Exercise],
    probes: Probes,
    seed: int,
    rng: Random,
) -> Iterator[tuple[Attempt, Trial, Call]]:
    is_class = isinstance(answer, type)
    members = (
        [one for kind in answer.__mro__ for one in vars(kind).values()] if is_class else [answer]
    )
    roots = [root for one in members if not isinstance(one, type) for root in functions_of(one)[:1]]
    for part in exercise.parts or [exercise]:
        with Attempt(part, answer, seed) as attempt:
            cases = sorted(attempt.cases, key=lambda case: len(repr((case.arguments, case.steps))))
            left = ALLOWANCE // max(len(exercise.parts), 1)
            most = _MAX_CASES_A_METHOD if is_class else _MAX_CASES
            cases = rng.sample(cases[: 2 * most], min(len(cases), most))
            for case in (one for one in cases if part.kind.stage(answer, one).effort < ALLOWANCE):
                recorder = Recorder(probes, roots, partial(_is_known, course), is_class)
                attempt.outside.restore()
                attempt.outside.seed(attempt.seed_for(case))
                via = None if is_class else recorder.arming(answer)
                try:
                    with probes.reporting(recorder):
                        trial = run_trial(part, answer, case, part.budget, via)
                except InconclusiveError:
                    continue
                for call in () if trial.run.crash else recorder.calls[: None if is_class else 1]:
                    yield attempt, trial, call
                if (left := left - trial.stage.effort - recorder.events) < 0:
                    break


def _is_known(course: Mapping[str, Exercise], callee: Any) -> bool:
    """An exercise with several right answers is not, nor a function that is not listed."""
    name = getattr(callee, "__name__", "")
    if name in course and not isinstance(callee, type):
        return course[name].judge is matches_expected and not course[name].has_several_answers
    if isinstance(callee, FunctionType):
        code = callee.__code__
        is_bot = callee.__module__.startswith("cardkit.") and code.co_name not in ("card", "cards")
        return "<locals>" in code.co_qualname or not (is_students(code.co_filename) or is_bot)
    return True


def _candidates(
    recorded: Sequence[tuple[Attempt, Trial, Call]], rng: Random
) -> Iterator[_Candidate]:
    keys: defaultdict[Fact, set[str]] = defaultdict(set)
    for *_, call in recorded:
        for fact, finding in call.findings.items():
            keys[fact].add(finding.key)
    tastes = {fact: 2 * rng.random() for fact in keys}
    for attempt, trial, call in recorded:
        taste = 1.5 * rng.random()
        for fact, finding in call.findings.items():
            givens = [words for _, words in call.givens[: finding.givens]]
            size = call.situation.size + sum(map(len, givens))
            is_stated = fact.kind in ("after", "round", "value") and any(
                f"`{finding.key}`" in one for one in givens[-1:]
            )
            if len(keys[fact]) > 1 and size <= _MAX_SETTING and not is_stated:
                cost = (
                    _COSTS[fact.kind] + tastes[fact] + taste + size**0.5 / 5 + finding.effort / 25
                )
                cost += _TRIVIAL * _is_trivial(fact, call, givens) + (fact.nth != 2)
                yield _Candidate(fact, trial, call, attempt, cost)


def _is_trivial(fact: Fact, call: Call, givens: Sequence[str]) -> bool:
    """Whether the answer can be copied from the question, or takes no tracing."""
    key = call.findings[fact].key
    if fact.kind in ("count", "exit", "return"):
        return key in ("0", "1") or call.findings[fact].effort < 4
    is_at_once = call.findings[fact].effort < 3 and key == "None"
    is_copied = any(f"`{key}`" in one for one in givens) or f"({key})" in call.situation.call
    return is_at_once or is_copied or key in ("[]", '""') or type(fact.site.node) is ast.Tuple


def _overlap(candidate: _Candidate, chosen: Sequence[_Candidate]) -> float:
    fact = candidate.fact
    cost = _OTHER_CALL if chosen and all(one.call is not candidate.call for one in chosen) else 0
    for other in (one.fact for one in chosen):
        cost += _SAME_KIND * (other.kind == fact.kind) + _SAME_FACT * (other[:2] == fact[:2])
        cost += _SAME_LINE * (other.site.statement is fact.site.statement)
        cost += _SAME_LINE * bool(fact.name and other.name == fact.name)
    return cost


def _tells(one: _Candidate, other: _Candidate) -> bool:
    """Whether the answer to one is the answer to the other."""
    if one.call.findings[one.fact].key != other.call.findings[other.fact].key:
        return False
    return one.fact == other.fact or one.call.situation.call == other.call.situation.call


def _item(
    candidate: _Candidate,
    probes: Probes,
    rng: Random,
) -> Item | None:
    fact, call = candidate.fact, candidate.call
    if not (question := question_about(fact, call, probes.sites, len(probes.sources) == 1)):
        return None
    finding = call.findings[fact]
    givens = call.givens[: finding.givens]
    spares = list(_spares(call, rng)) if fact.kind in ("count", "exit") else []
    moment = fact.site.source, finding.statement.lines, finding.visit, fact.kind == "after"
    stepper = partial(_stepper, candidate.attempt, candidate.trial, call, *moment)
    setting, attempt = setting_of(call, [*givens, *spares]), candidate.attempt
    setting += ["Some at the end may not be needed."] if spares else []
    case = attempt.exercise.name, attempt.cases.index(candidate.trial.case)
    return Item(fact.kind, setting, question, call.ran, stepper, case, call.number)


def _spares(call: Call, rng: Random) -> Iterator[tuple[Site, str]]:
    """Yield further givens, which are never reached. Without them, their number is the count."""
    for site in dict.fromkeys(site for site, _ in call.givens):
        if "(" in site.text and (site.may_repeat or len(call.ran) > 1 or call.is_recursive):
            own = [one for one in call.givens if one[0] is site]
            yield from rng.choices(own, k=rng.randint(1, 2))


def _stepper(
    attempt: Attempt,
    trial: Trial,
    call: Call,
    source: Source,
    lines: range,
    visit: int = 1,
    after: bool = False,
) -> object:
    numbers = range(source.line(lines.start).number, source.line(lines.stop).number)
    method_call = None
    if call.arguments:
        owner, *others = call.arguments
        method_call = MethodCall(MethodType(call.source.function, owner), others, call.chance)
    moment = Visit(source.code, numbers, visit, after)
    return Replay(attempt, trial, visit=moment, method_call=method_call).open()


_MAX_CALL, _MAX_TRIALS, _MAX_LINES, _OPTIONS = 75, 12, 10, 3
_BUDGET = Budget(steps=7_000, seconds=1, bytes=1_000_000, brief=True)

Opener = Callable[[Trial, Call, Source, range], object]


def deletion_item(
    attempt: Attempt, calls: Sequence[tuple[Trial, Call]], rng: Random, open_at: Opener
) -> Item | None:
    """Return a question on a line that just one of three small calls cannot do without."""
    small = {
        label: (trial, call)
        for trial, call in calls
        if trial.run.finished
        and call.is_whole
        and not call.givens
        and not call.situation.closed
        and len(call.ran) == 1
        if len(label := _label(call)) <= _MAX_CALL
    }
    if len(small) < _OPTIONS or not (source := Source.of(calls[0][1].source.function)):
        return None
    labels = rng.sample(sorted(small, key=len)[: 2 * _MAX_TRIALS], min(len(small), _MAX_TRIALS))
    parts = list(_deletable(source))
    for part in rng.sample(parts, min(len(parts), _MAX_LINES)):
        with part.becomes(EditKind.REMOVAL, "pass").applied() as compiles:
            outcomes = {one: _outcome(attempt, small[one][0]) for one in labels if compiles}
        needing = [one for one in outcomes if outcomes[one] == "wrong"]
        others = [one for one in outcomes if outcomes[one] == "same"][: _OPTIONS - 1]
        if needing and len(others) == _OPTIONS - 1:
            trial, call = small[key := needing[0]]
            options = [Option(one, one) for one in rng.sample([key, *others], _OPTIONS)]
            reply = "That call gives the same result without it."
            text = f"Which of these calls would go wrong without {_lines(part)}?"
            question = Question(text, key, options, dict.fromkeys(others, reply))
            lines = range(part.node.lineno, part.node.lineno + 1)
            stepper = partial(open_at, trial, call, call.source, lines)
            case = attempt.exercise.name, attempt.cases.index(trial.case)
            return Item("deletion", [], question, call.ran, stepper, case)
    return None


def _label(call: Call) -> str:
    notes = [note.rstrip(".") for note in call.situation.notes]
    return ", where ".join([call.situation.call, *notes]).replace("`", "")


def _deletable(source: Source) -> Iterator[CodePart]:
    statements = [part for part in source.parts() if isinstance(part.node, ast.stmt)]
    for part in statements:
        node = part.node
        is_guard = isinstance(node, ast.If) and not node.orelse and len(node.body) == 1
        inside = {id(one) for one in ast.walk(node)}
        shares = any(
            id(one.node) not in inside and node.lineno <= one.node.lineno <= node.end_lineno
            for one in statements
        )
        is_short = node.end_lineno - node.lineno <= is_guard
        if (
            (is_guard or not hasattr(node, "body"))
            and is_short
            and len(part.box) > 1
            and not shares
        ):
            yield part


def _lines(part: CodePart) -> str:
    first = line_name(part.source, part.node.lineno, is_alone=True)
    last = part.source.line(part.node.end_lineno).number
    return first if part.node.lineno == part.node.end_lineno else f"lines{first[4:]} and {last}"


def _outcome(attempt: Attempt, model: Trial) -> str:
    """Between "wrong" and "same" lies another right result, which would make a doubtful option."""
    attempt.outside.restore()
    try:
        trial = attempt.try_case(model.case, _BUDGET)
        passed = trial.passed
    except Exception:  # A judge may choke on what an edit makes.
        return ""
    is_same = trial.ends_like(model) and trial.printed == model.printed
    return "same" if passed and is_same else "wrong" if not passed and not is_same else ""
