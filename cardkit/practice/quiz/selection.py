"""Record an answer's calls, and pick a few questions of different kinds about small ones."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from random import Random
from types import FunctionType, MethodType
from typing import Any, NamedTuple

from cardkit.checker import Attempt, Case, Exercise, Trial, matches_expected
from cardkit.checker.attempt import run_trial
from cardkit.checker.diagnosis import Visit
from cardkit.checker.replay import MethodCall, Replay
from cardkit.checker.search.laboratory import ALLOWANCE, own_sources
from cardkit.checker.search.program import CodePart, EditKind, Source
from cardkit.common.questions import Option, Question
from cardkit.practice.quiz.collector import FactCollector
from cardkit.practice.quiz.facts import Call, Fact, Given
from cardkit.practice.quiz.probes import Probes
from cardkit.practice.quiz.wording import QuizItem, line_name, question_about, setting_of
from cardkit.runner import Budget
from cardkit.runner.experiments import InconclusiveError, experiment, is_bounded, is_sealed
from cardkit.runner.snapshot import Snapshot
from cardkit.runner.source import is_students
from cardkit.runner.values import describe
from cardkit.runner.variables import functions_of

MOST, FEWEST = 4, 3
_MAX_CASES, _MAX_CASES_A_METHOD, _MAX_SETTING, _MAX_FILES = 40, 4, 900, 250
# What a question of each kind starts at. The lowest cost wins.
_COSTS = {"round": 0, "count": 0, "exit": 0, "return": 1, "after": 1.5, "value": 2}
_SAME_KIND, _SAME_LINE, _SAME_FACT, _OTHER_CALL, _TRIVIAL = 4, 3, 8, 1.5, 6
# The limits on the question about a deleted line.
_MAX_CALL, _MAX_TRIALS, _MAX_LINES, _OPTIONS = 75, 12, 10, 3
_BUDGET = Budget(steps=7_000, seconds=1, bytes=1_000_000, brief=True)


class _Sample(NamedTuple):
    """A call that has been recorded, and the trial that made it."""

    attempt: Attempt
    trial: Trial
    call: Call

    @property
    def case(self) -> tuple[str, int]:
        """The exercise's name, and the index of the trial's case."""
        return self.attempt.exercise.name, self.attempt.cases.index(self.trial.case)


@dataclass(frozen=True)
class _Candidate:
    """A fact that could be asked about one call. The lower its cost, the better the question."""

    fact: Fact
    sample: _Sample
    cost: float

    @property
    def call(self) -> Call:
        return self.sample.call


def make_quiz(
    exercise: Exercise, answer: Any, course: Mapping[str, Exercise], seed: int = 0
) -> list[QuizItem]:
    """Return up to four questions. Each has another answer for some other input."""
    rng = Random(seed)
    with experiment(outside := Snapshot(answer)):
        probes = Probes(own_sources(answer, set(course) - {exercise.reference.__name__}))
        samples = list(_samples(exercise, answer, course, probes, seed, rng))
        may_edit = not isinstance(answer, type) and is_sealed([answer]) and is_bounded(outside)
        deletions = list(islice(_deletion_items(samples, rng), 1)) if may_edit else []
    return [*islice(_best_items(samples, probes, rng), MOST - len(deletions)), *deletions]


def _best_items(samples: Sequence[_Sample], probes: Probes, rng: Random) -> Iterator[QuizItem]:
    """Yield the best question, and then the best of those that differ from it, and so on."""
    candidates, chosen = list(_candidates(samples, rng)), list[_Candidate]()
    while candidates:
        best = min(candidates, key=lambda candidate: candidate.cost + _overlap(candidate, chosen))
        if item := _item(best, probes, rng):
            yield item
            chosen.append(best)
            candidates = [other for other in candidates if not _tells(other, best)]
        else:
            candidates.remove(best)


def _samples(
    exercise: Exercise,
    answer: Any,
    course: Mapping[str, Exercise],
    probes: Probes,
    seed: int,
    rng: Random,
) -> Iterator[_Sample]:
    """Try some small cases with the probes in, and yield the calls that they make."""
    is_class, roots = isinstance(answer, type), _entry_points(answer)
    for part in exercise.parts or [exercise]:
        with Attempt(part, answer, seed) as attempt:
            allowance = ALLOWANCE // max(len(exercise.parts), 1)
            for case in _small_cases(attempt, _MAX_CASES_A_METHOD if is_class else _MAX_CASES, rng):
                collector = FactCollector(probes, roots, partial(_is_known, course), is_class)
                if not (trial := _probed_trial(attempt, case, probes, collector)):
                    continue
                if not trial.run.crash:
                    calls = collector.calls if is_class else collector.calls[:1]
                    yield from (_Sample(attempt, trial, call) for call in calls)
                allowance -= trial.stage.effort + collector.events
                if allowance < 0:
                    break


def _entry_points(answer: Any) -> list[FunctionType]:
    """Return the functions that a trial calls: the answer itself, or a class's methods."""
    members = [answer]
    if isinstance(answer, type):
        members = [member for kind in answer.__mro__ for member in vars(kind).values()]
    return [
        f for member in members if not isinstance(member, type) for f in functions_of(member)[:1]
    ]


def _small_cases(attempt: Attempt, most: int, rng: Random) -> Iterator[Case]:
    cases = sorted(attempt.cases, key=lambda case: len(repr((case.arguments, case.steps))))
    for case in rng.sample(cases[: 2 * most], min(len(cases), most)):
        fits = not case.raises and len(repr(case.files)) < _MAX_FILES
        if fits and attempt.exercise.kind.stage(attempt.answer, case).effort < ALLOWANCE:
            yield case


def _probed_trial(
    attempt: Attempt, case: Case, probes: Probes, collector: FactCollector
) -> Trial | None:
    exercise, answer = attempt.exercise, attempt.answer
    attempt.outside.restore()
    attempt.outside.seed(attempt.seed_for(case))
    via = None if isinstance(answer, type) else collector.arming(answer)
    try:
        with probes.reporting(collector):
            return run_trial(exercise, answer, case, exercise.budget, via)
    except InconclusiveError:
        return None


def _is_known(course: Mapping[str, Exercise], callee: Any) -> bool:
    """Whether a student can tell what a function gives.

    That is not so for an exercise with several right answers, nor for an unlisted function.
    """
    name = getattr(callee, "__name__", "")
    if name in course and not isinstance(callee, type):
        return course[name].judge is matches_expected and not course[name].has_several_answers
    if isinstance(callee, FunctionType):
        code = callee.__code__
        is_bot = callee.__module__.startswith("cardkit.") and code.co_name not in ("card", "cards")
        return "<locals>" in code.co_qualname or not (is_students(code.co_filename) or is_bot)
    return True


def _candidates(samples: Sequence[_Sample], rng: Random) -> Iterator[_Candidate]:
    """Yield the facts that come out differently in some other call, and are not given away."""
    keys: defaultdict[Fact, set[str]] = defaultdict(set)
    for sample in samples:
        for fact, finding in sample.call.findings.items():
            keys[fact].add(finding.key)
    taste_for_fact = {fact: 2 * rng.random() for fact in keys}
    for sample in samples:
        call, taste_for_call = sample.call, 1.5 * rng.random()
        for fact, finding in call.findings.items():
            givens = [given.words for given in call.givens[: finding.givens]]
            size = call.situation.size + sum(map(len, givens))
            is_of_a_value = fact.kind in ("after", "round", "value")
            is_stated = is_of_a_value and bool(givens) and f"`{finding.key}`" in givens[-1]
            if len(keys[fact]) > 1 and size <= _MAX_SETTING and not is_stated:
                cost = _COSTS[fact.kind] + taste_for_fact[fact] + taste_for_call
                cost += size**0.5 / 5 + finding.effort / 25
                cost += _TRIVIAL * _is_trivial(fact, call, givens) + (fact.nth != 2)
                yield _Candidate(fact, sample, cost)


def _is_trivial(fact: Fact, call: Call, givens: Sequence[str]) -> bool:
    """Whether the answer can be copied from the question, or takes no tracing."""
    key = call.findings[fact].key
    if fact.kind in ("count", "exit", "return"):
        return key in ("0", "1") or call.findings[fact].effort < 4
    is_at_once = call.findings[fact].effort < 3 and key == "None"
    is_copied = any(f"`{key}`" in given for given in givens) or f"({key})" in call.situation.call
    return is_at_once or is_copied or key in ("[]", '""') or type(fact.site.node) is ast.Tuple


def _overlap(candidate: _Candidate, chosen: Sequence[_Candidate]) -> float:
    fact = candidate.fact
    cost = (
        _OTHER_CALL
        if chosen and all(earlier.call is not candidate.call for earlier in chosen)
        else 0
    )
    for other in (earlier.fact for earlier in chosen):
        cost += _SAME_KIND * (other.kind == fact.kind) + _SAME_FACT * (other[:2] == fact[:2])
        cost += _SAME_LINE * (other.site.statement is fact.site.statement)
        cost += _SAME_LINE * bool(fact.name and other.name == fact.name)
    return cost


def _tells(one: _Candidate, other: _Candidate) -> bool:
    """Whether the answer to one is the answer to the other."""
    if one.call.findings[one.fact].key != other.call.findings[other.fact].key:
        return False
    return one.fact == other.fact or one.call.situation.call == other.call.situation.call


def _item(candidate: _Candidate, probes: Probes, rng: Random) -> QuizItem | None:
    fact, sample, call = candidate.fact, candidate.sample, candidate.call
    if not (question := question_about(fact, call, probes.sites, len(probes.sources) == 1)):
        return None
    finding = call.findings[fact]
    spares = list(_spares(call, rng)) if fact.kind in ("count", "exit") else []
    setting = setting_of(call, finding.nodes, [*call.givens[: finding.givens], *spares])
    texts = sample.trial.case.file_texts.items()
    setting += [f"The file `{name}` holds `{describe(text)}`." for name, text in texts]
    if spares:
        setting.append("Some at the end may not be needed.")
    moment = fact.site.source, finding.statement.lines, finding.visit, fact.kind == "after"
    stepper = partial(_stepper, sample, *moment)
    return QuizItem(fact.kind, setting, question, call.ran, stepper, sample.case, call.number)


def _spares(call: Call, rng: Random) -> Iterator[Given]:
    """Yield further givens, which are never reached. Without them, their number is the count."""
    for site in dict.fromkeys(given.site for given in call.givens):
        if "(" in site.text and (site.may_repeat or len(call.ran) > 1 or call.is_recursive):
            own = [given for given in call.givens if given.site is site]
            yield from rng.choices(own, k=rng.randint(1, 2))


def _stepper(
    sample: _Sample, source: Source, lines: range, visit: int = 1, after: bool = False
) -> object:
    attempt, trial, call = sample
    numbers = range(source.line(lines.start).number, source.line(lines.stop).number)
    method_call = None
    if call.arguments:
        owner, *others = call.arguments
        method_call = MethodCall(MethodType(call.source.function, owner), others, call.chance)
    moment = Visit(source.code, numbers, visit, after)
    return Replay(attempt, trial, visit=moment, method_call=method_call).open()


# ---------------------------------------------------------------- what a line is for


def _deletion_items(samples: Sequence[_Sample], rng: Random) -> Iterator[QuizItem]:
    """Yield questions on a line that just one of three small calls cannot do without."""
    small = {_label(sample.call): sample for sample in samples if _fits_an_option(sample)}
    if len(small) < _OPTIONS or not (source := Source.of(samples[0].call.source.function)):
        return
    labels = rng.sample(sorted(small, key=len)[: 2 * _MAX_TRIALS], min(len(small), _MAX_TRIALS))
    parts = _deletable(source)
    for part in rng.sample(parts, min(len(parts), _MAX_LINES)):
        by_outcome: defaultdict[str, list[str]] = defaultdict(list)
        with part.becomes(EditKind.REMOVAL, "pass").applied() as compiles:
            for label in labels if compiles else ():
                by_outcome[_outcome(small[label])].append(label)
        if by_outcome["wrong"] and len(by_outcome["same"]) >= _OPTIONS - 1:
            key, others = by_outcome["wrong"][0], by_outcome["same"][: _OPTIONS - 1]
            yield _deletion_item(part, small[key], others, rng)


def _deletion_item(part: CodePart, needing: _Sample, others: list[str], rng: Random) -> QuizItem:
    key = _label(needing.call)
    text = f"Which of these calls would go wrong without {_lines(part)}?"
    options = [Option(label, label) for label in rng.sample([key, *others], _OPTIONS)]
    replies = dict.fromkeys(others, "That call gives the same result without it.")
    lines = range(part.node.lineno, part.node.lineno + 1)
    stepper = partial(_stepper, needing, needing.call.source, lines)
    question = Question(text, key, options, replies)
    return QuizItem("deletion", [], question, needing.call.ran, stepper, needing.case)


def _fits_an_option(sample: _Sample) -> bool:
    """Whether a short label says all that there is to know about a call."""
    call = sample.call
    needs_more = call.givens or call.situation.closed or len(call.ran) > 1
    is_complete = sample.trial.run.finished and call.is_whole
    return is_complete and not needs_more and len(_label(call)) <= _MAX_CALL


def _label(call: Call) -> str:
    notes = [note.rstrip(".") for note in call.situation.notes]
    return ", where ".join([call.situation.call, *notes]).replace("`", "")


def _deletable(source: Source) -> list[CodePart]:
    """Return the short statements that have their lines to themselves, but not their block."""
    statements = [part for part in source.parts() if isinstance(part.node, ast.stmt)]

    def shares_a_line(node: Any) -> bool:
        others = {part.node for part in statements}.difference(ast.walk(node))
        return any(node.lineno <= other.lineno <= node.end_lineno for other in others)

    return [
        part
        for part in statements
        if _is_short(part.node) and len(part.box) > 1 and not shares_a_line(part.node)
    ]


def _is_short(statement: Any) -> bool:
    """Whether this is a simple statement on one line, or an `if` with just one under it."""
    further_lines = statement.end_lineno - statement.lineno
    if isinstance(statement, ast.If):
        return not statement.orelse and len(statement.body) == 1 and further_lines <= 1
    return not hasattr(statement, "body") and not further_lines


def _lines(part: CodePart) -> str:
    first = line_name(part.source, part.node.lineno, is_alone=True)
    last = part.source.line(part.node.end_lineno).number
    return first if part.node.lineno == part.node.end_lineno else f"lines{first[4:]} and {last}"


def _outcome(sample: _Sample) -> str:
    """Make a call with the edited code, and return "wrong" or "same".

    Return "" for another right result, which would make a doubtful option.
    """
    attempt, model = sample.attempt, sample.trial
    attempt.outside.restore()
    try:
        trial = attempt.try_case(model.case, _BUDGET)
        passed = trial.passed
    except Exception:  # A judge may choke on what an edit makes.
        return ""
    is_same = trial.ends_like(model) and trial.printed == model.printed
    return "same" if passed and is_same else "wrong" if not passed and not is_same else ""
