"""The verdict on a student's tests, as data, and its words."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Self

from cardkit.checker.headway import Measure, Score
from cardkit.checker.mistake import Mistake
from cardkit.checker.search.program import EditKind
from cardkit.checker.suites.kind import FAILS_ON_RIGHT_CODE, MISSES_BUGS, PREFIX
from cardkit.checker.suites.running import Evidence, OneTest, is_objection, shown
from cardkit.checker.suites.versions import Bug, Slip
from cardkit.checker.trial import Trial
from cardkit.checker.verdict import Status, Verdict
from cardkit.report import BAD, GOOD, Block, notes, prose, tip, verbatim
from cardkit.runner import Halt, Run

_MOST_NOTES = 3


class Obstacle(Enum):
    """Why tests of an exercise cannot be judged. The value follows the exercise's name."""

    WITHHELD = (
        "is your instructor's, and no right version of it has been handed out. So your tests are "
        "run on bugs only in marking. Keep this line in your workbook. Until then, call each test "
        "yourself, to run it on your own code."
    )
    DIALOGUE = (
        "talks with a person, in words of your own choice, so there is no one result for an "
        "`assert` to compare. Test the functions that do its thinking instead."
    )
    FILES = (
        "works on files, and tests are not allowed to make any while they run on bugs. Test the "
        "functions that do its thinking instead."
    )
    CHART = (
        "draws a chart, so there is no result for an `assert` to compare. Test the function that "
        "works out its numbers instead."
    )
    CHANCE = (
        "gives another result each time, so one `assert` cannot tell a right version from a "
        "wrong one. `check` tries it thousands of times instead."
    )
    WHOLE_PROGRAM = (
        "is a whole program, whose functions are of your own design. Put their tests in a file "
        "whose name begins with `test_`, and run `pytest`."
    )
    NO_BUGS = "has no buggy versions that a test could tell from the right ones."


class Idleness(Enum):
    """Why a test can never fail. The value follows the test's name."""

    NEVER_RUNS = "is not run: pytest is told to skip it, or it has `yield` or `async` in it."
    NEVER_CALLS = "never calls `{name}`, so no bug in that can make it fail."
    RETURNS = (
        "returns `True` or `False`, but nobody looks at what a test returns. "
        "Write `assert` in place of `return`."
    )
    PRINTS = (
        "prints, but passes whatever `{name}` gives. Only a person can read what is printed. "
        "Write `assert {name}(...) == ...`, with the result that you expect."
    )
    ALWAYS_PASSES = (
        "passes whatever `{name}` gives. It needs an `assert` that compares a result with a "
        "value that you have worked out yourself."
    )


@dataclass(frozen=True)
class Failure:
    """A test that does not pass on right code. Without a `run`, it could not even be called.

    It `asks_too_much` if it passes on another right version, and `is_erratic` if on the same one.
    """

    test: OneTest
    run: Run | None = None
    evidence: Evidence = field(default_factory=Evidence)
    asks_too_much: bool = False
    is_erratic: bool = False


@dataclass(frozen=True)
class Escape:
    """A bug that got away, the declared mistake that fits it, and all the trials of right code."""

    bug: Bug
    mistake: Mistake | None
    trials: Sequence[Trial]


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class SuiteVerdict(Verdict):
    """The outcome of `check_tests`. It is true only if every bug was caught."""

    subject: str = ""
    # For each bug, from the easiest, whether it was caught.
    row: Sequence[bool] = ()
    failure: Failure | None = None
    escape: Escape | None = None
    idle: Mapping[str, Idleness] = field(default_factory=dict)
    obstacle: Obstacle | None = None

    @property
    def caught(self) -> int:
        """The number of bugs on which a test fails. It is 0 while one fails on right code."""
        return sum(self.row)

    @property
    def total(self) -> int:
        """The number of bugs."""
        return len(self.row)

    @property
    def share(self) -> float:
        """The part of the marks that tests earn which do not catch every bug."""
        return self.caught / self.total if self.status == "failed" else 0

    @property
    def hint_topic(self) -> str:
        """The name of the exercise whose hints give ideas for the bugs that got away."""
        return PREFIX + self.subject if self.escape else ""

    def score(self) -> Score:
        """Return which bugs are caught, by tests that have not passed yet."""
        return {Measure.BUGS: dict(enumerate(self.row))} if self.status == "failed" else {}

    @classmethod
    def of(cls, subject: str, row: Sequence[bool], **findings: Any) -> Self:
        """Return the verdict on tests that have been run."""
        status: Status = "passed" if all(row) else "failed"
        mistake = FAILS_ON_RIGHT_CODE if "failure" in findings else MISSES_BUGS
        return cls(
            status, subject=subject, row=row, mistake=None if all(row) else mistake, **findings
        )

    def __post_init__(self) -> None:
        """Word what is particular to tests, and leave the frame and the notes to `Verdict`."""
        object.__setattr__(self, "summary", _summary(self))
        object.__setattr__(self, "exhibits", list(_details(self)))
        super().__post_init__()


def _summary(verdict: SuiteVerdict) -> str:
    name, bugs = f"`{verdict.subject}`", f"{verdict.caught} of {verdict.total}"
    if verdict.obstacle:
        return f"{name} {verdict.obstacle.value}"
    if verdict.status == "not started":
        return f"There are {verdict.total} buggy versions of {name} for your tests to catch."
    if verdict.failure:
        test, version = f"`{verdict.failure.test.name}`", "a right version"
        if not verdict.failure.run:
            return f"{test} cannot be run, so no bug counts as caught yet."
        if verdict.failure.asks_too_much:
            version = "one of the right versions"
        return f"{test} fails on {version} of {name}, so no bug counts as caught yet."
    return f"Your tests pass on right code, and catch {bugs} bugs." if verdict.row else ""


def _details(verdict: SuiteVerdict) -> Iterator[Block]:
    name = verdict.subject
    if verdict.failure:
        yield from _failure(verdict.failure, name)
        return
    if verdict.row:
        yield _picture(sorted(verdict.row, reverse=True))
    if verdict.status == "not started":
        words = f"Write a test: a function with an `assert` about `{name}` in it. Run its cell,"
        yield prose(f'{words} and then `check_tests("{name}", {PREFIX}{name})`.')
    idle = list(verdict.idle.items())[:_MOST_NOTES]
    remarks = [f"`{test}` {idleness.value.format(name=name)}" for test, idleness in idle]
    yield from map(prose, remarks) if not verdict.caught else ()
    if verdict.escape:
        yield prose(" ".join(_nudge(verdict.escape)), "One that got away:")
        yield tip("For ideas", f'hint("{verdict.hint_topic}")', verdict.has_buttons)
    yield from notes(remarks) if verdict.caught else ()


# ---------------------------------------------------------------- a test that fails on right code


def _failure(failure: Failure, name: str) -> Iterator[Block]:
    test, run = failure.test, failure.run
    if not run:
        yield prose(
            f"A test is called with no values, and this one needs `{', '.join(test.unfilled)}`. "
            f"Leave the brackets of its `def` line empty, and call `{name}` by its name inside it. "
            "`pytest.mark.parametrize` works here if each row has every value. Fixtures do not."
        )
        return
    lines = [str(line) for line in run.lines if line.text]
    has_message = run.crash and (run.crash.message or not is_objection(run))
    if shown_lines := [*lines, *([run.error] if has_message else [])]:
        yield verbatim("\n".join(shown_lines))
    if test.values:
        given = (f"`{parameter}` is `{shown(value)}`" for parameter, value in test.values.items())
        yield prose(f"In this row of the table, {', '.join(given)}.")
    if is_objection(run):
        yield from map(prose, _values(failure.evidence))
    yield prose(_meaning(failure, run, name))


def _values(evidence: Evidence) -> Iterator[str]:
    """Say what the last call gave, and each part of the `assert` that is not plain to see."""
    last = evidence.calls[-1] if evidence.calls else None
    if last and last.result is not None:
        yield f"In this version, `{last.text}` gives `{last.result}`."
    parts = [
        f"`{code}` is `{value}`"
        for text, value in evidence.values.items()
        if (code := text if '"' in text else text.replace("'", '"')) != value
        if not (last and value == last.result)
    ]
    if parts:
        yield f"In the `assert`, {', and '.join(parts)}."


def _meaning(failure: Failure, run: Run, name: str) -> str:
    calls = failure.evidence.calls
    if failure.is_erratic:
        return "It passed at first, and failed when it was run again. What does it remember?"
    if failure.asks_too_much:
        return (
            "Your test passes on another right version. The task leaves a choice here, such as an "
            "order. What must be true of every right result? Ask for only that."
        )
    if run.halt is Halt.INPUT:
        return "It calls `input()`, but nobody is there to type. Put the values into the test."
    if is_objection(run) and _compares_twins(run, failure.evidence):
        return (
            "The two sides look alike, but they are two objects, and this asks whether they are "
            "one. Compare what they hold instead."
        )
    if is_objection(run):
        return f"The test and the task disagree. Read again what `{name}` must do here."
    if calls and calls[-1].result is None:
        return (
            f"The error comes out of `{calls[-1].text}`. Does the task allow that input? "
            "Compare it with the task's examples."
        )
    return run.trouble


def _compares_twins(run: Run, evidence: Evidence) -> bool:
    sides = list(evidence.values.values())
    asks = any(re.search(r"==|\bis\b(?! +not)", line.text) for line in run.lines[-1:])
    return asks and len(sides) == 2 and sides[0] == sides[1] and not sides[0].endswith("…")


# ---------------------------------------------------------------- a bug that got away

_AT_A_LIMIT = "It has a limit in slightly the wrong place. Try values at each limit, and beside it."
_SLIPS = {
    EditKind.BOUNDARY: _AT_A_LIMIT,
    EditKind.BY_ONE: "One of its numbers is out by one.",
    EditKind.CONSTANT: "One of its fixed values is wrong. Does a test depend on each value in the "
    "task?",
    EditKind.COMPARISON: "It makes one decision wrongly. Do your tests take each decision both "
    "ways?",
    EditKind.CONNECTIVE: "It mixes up `and` and `or`. Try an input that meets only one condition.",
    EditKind.NEGATION: "It has one condition the wrong way round.",
    EditKind.OPERATOR: "It calculates wrongly. Round or equal numbers can hide that.",
    EditKind.SURPLUS: "It leaves out a part of the task. Does each rule have a test of its own?",
    EditKind.REMOVAL: "It leaves out one step. Does each rule have a test of its own?",
    EditKind.KEYWORD: "It goes on, or stops, at the wrong moment.",
    EditKind.INDENTATION: "It takes one step too seldom, or too often.",
    EditKind.ORDER: "It takes two steps in the wrong order.",
}
_A_MIX_UP = "It mixes up two things. Equal values in a test can hide that."


def _nudge(escape: Escape) -> Iterator[str]:
    """Say what sort of bug it is, and what the cases that show it share. None is quoted."""
    bug, origin = escape.bug, escape.bug.origin
    if escape.mistake and (opening := _opening_of(escape.mistake, bug)):
        yield f"Of that version, `check` would say: “{opening}” Which input would show that?"
        return
    if isinstance(origin, Slip):
        if escape.trials[0].exercise.method:
            yield f"It is in `{origin.function}`."
        yield _SLIPS.get(origin.kind, _A_MIX_UP)
    yield _where_it_shows(bug, escape.trials)


def _opening_of(mistake: Mistake, bug: Bug) -> str:
    """Return a mistake's first sentence, unless it names an input or speaks of a shown one."""
    opening = re.split(r"(?<=[.?!])\s", mistake.explanation, maxsplit=1)[0]
    inputs = {
        shown(value).strip('" ') for trial in bug.exposed_by for value in trial.given if value != []
    }
    words = [rf"(?<!\w){re.escape(text)}(?!\w)" for text in inputs if text]
    gives_it_away = re.search("|".join([r"\b[Tt]h(is|ese)\b", *words]), opening)
    return "" if gives_it_away or opening.endswith("?") else opening


def _where_it_shows(bug: Bug, trials: Sequence[Trial]) -> str:
    if 2 * len(bug.exposed_by) > len(trials):
        return "It is wrong on most inputs. Does a test compare the whole of a result?"
    for name in trials[0].exercise.parameters if not trials[0].case.steps else ():
        sizes = {t: len(v) for t in trials if isinstance(v := getattr(t.before, name, 0), list)}
        if len(sizes) == len(trials) and len(set(sizes.values())) > 2:
            exposing, ranked = [sizes[t] for t in bug.exposed_by], sorted(set(sizes.values()))
            if max(exposing) <= ranked[0]:
                return f"Try a test in which `{name}` is very short."
            if min(exposing) > ranked[1]:
                return f"Try a test in which `{name}` is longer."
    results = {shown(trial.value) for trial in bug.exposed_by}
    if len(results) == 1 and results <= {"None", "True", "False"} and not trials[0].case.steps:
        return f"Try a test in which the right result is `{results.pop()}`."
    return "It is right on most inputs. Which kind have you not tried yet?"


# ---------------------------------------------------------------- the row

_STRIDE = 44
_BEETLE = (
    '<g id="b" stroke-width="1.6" stroke-linecap="round"><ellipse cx="22" cy="24" rx="6" ry="8"/>'
    '<circle cx="22" cy="14" r="3"/>'
    '<path d="M17 20l-5-3M16 24h-6M17 28l-5 4M27 20l5-3M28 24h6M27 28l5 4M21 12l-3-4M23 12l3-4"/>'
    "</g>"
)
_LOOSE = f'<use href="#b" fill="{BAD}" stroke="{BAD}"/>'
_CAUGHT = (
    f'<use href="#b" fill="{GOOD}" stroke="{GOOD}" opacity=".75"/>'
    f'<path d="M8 8l28 28" stroke="{GOOD}" stroke-width="3"/>'
    f'<circle cx="22" cy="22" r="19" fill="none" stroke="{GOOD}" stroke-width="3"/>'
)


def _picture(row: Sequence[bool]) -> Block:
    """A beetle for each bug. One that is caught is green, and is ringed and struck through."""
    beetles = "".join(
        f'<g transform="translate({place * _STRIDE})">{_CAUGHT if is_caught else _LOOSE}</g>'
        for place, is_caught in enumerate(row)
    )
    size = f'width="{len(row) * _STRIDE}" height="{_STRIDE}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size}>'
    drawing = f"{opening}<defs>{_BEETLE}</defs>{beetles}</svg>"
    source = f"data:image/svg+xml;base64,{b64encode(drawing.encode()).decode()}"
    words = f"{sum(row)} of {len(row)} bugs caught"
    return Block(
        "  " + " ".join("✓" if is_caught else "○" for is_caught in row),
        f'<div style="margin:6px 0"><img src="{source}" alt="{words}" {size}></div>',
    )
