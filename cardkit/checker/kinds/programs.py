"""Check an instructor's whole program on sample dialogues.

`perform` runs the program, and an `Audition` judges the runs. They share only scripts and runs, so
marking can keep the two in different processes.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from random import Random
from typing import NamedTuple

from cardkit.checker.case import Case
from cardkit.checker.comparison import given_files
from cardkit.checker.exercise import Exercise
from cardkit.checker.faults import CheckError
from cardkit.checker.kinds.samples import Departure, Lapse, Sample, is_a_pause
from cardkit.checker.project import Finding, Findings, Inspection, Milestone, ProjectKind, State
from cardkit.report import Block, prose, transcript, verbatim
from cardkit.runner import Run, Typist
from cardkit.runner.console import Moment
from cardkit.runner.program import Program
from cardkit.runner.scratch import Files, scratch_folder

MAX_ODDS = 200
# With so many runs for each of the odds, a right program fails less than once in a million checks.
_RUNS_FOR_EACH_CHANCE = 14
_MAX_RUNAWAYS = 2
_SOURCES_OF_CHANCE = {"random", "secrets", "numpy"}
_USUAL_MILESTONE = "Works as in the samples"
_WORDS = {
    Lapse.BREAKS_OFF: "",
    Lapse.NOT_SHOWN: "{when}, your program should show {text}, and it does not.",
    Lapse.SHOWN_ELSEWHERE: "{when}, your program should show {text}. It shows that at another "
    "moment. Does it ask and print in the same order as the sample?",
    Lapse.SHOWS_TOO_MUCH: "{when}, your program shows {text}, which is wrong here.",
    Lapse.ENDS_TOO_SOON: "{when}, your program ends. The sample goes on, and asks for another "
    "reply. What has made yours stop?",
    Lapse.ASKS_TOO_OFTEN: "{when}, the sample ends, and your program asks for more. What should "
    "make it stop?",
}


class Script(NamedTuple):
    """All that is needed to run a program for one sample, and nothing of what it must show."""

    replies: Sequence[str]
    files: Files | None
    runs: int


def with_samples(exercise: Exercise) -> Exercise:
    """Return the exercise as a project. Its milestones are those that its cases name."""
    titles = {_id_of(case): _title_of(case) for case in exercise.cases(Random(0))}
    kind = ProjectKind(
        file=exercise.program,
        milestones=[Milestone(id, title, f"{title}.") for id, title in titles.items()],
        inspect=partial(_inspect, exercise),
    )
    praise = exercise.praise or "Your program does what every sample dialogue shows."
    return replace(exercise, kind=kind, praise=praise, puzzle=False)


def _title_of(case: Case) -> str:
    return case.milestone.strip().removesuffix(".") or _USUAL_MILESTONE


def _id_of(case: Case) -> str:
    return "_".join(re.findall(r"\w+", _title_of(case).lower()))


def require_sound_samples(exercise: Exercise, cases: Sequence[Case]) -> None:
    """Raise if a case is no sample, or if a milestone could not fail or could not be checked."""
    name = exercise.name
    showing = {_id_of(case) for case in cases if any(_sound_sample(name, case).required)}
    open_to_students = {_id_of(case) for case in cases if not case.secret}
    for case in cases:
        milestone = f"In {name}, the milestone “{_title_of(case)}”"
        if _id_of(case) not in showing:
            raise CheckError(f"{milestone} requires nothing. Put what must be shown in [[ and ]].")
        if _id_of(case) not in open_to_students:
            raise CheckError(f"{milestone} has only secret cases. `check` needs one that is not.")


def _sound_sample(name: str, case: Case) -> Sample:
    if not case.dialogue or case.arguments or case.steps or case.typed or case.raises:
        raise CheckError(f'{name} is a program, so each case must be Case(dialogue="...").')
    if isinstance(case.never, str) or type(case.odds) is not int:
        raise CheckError(f'In {name}, write never=["a text"], and odds=100 or the like.')
    if not 1 <= case.odds <= MAX_ODDS:
        raise CheckError(f"In {name}, `odds` must be from 1 to {MAX_ODDS}.")
    try:
        return Sample.read(case.dialogue)
    except ValueError as error:
        raise CheckError(f"In a dialogue of {name}, {error}.") from None


def _inspect(exercise: Exercise, inspection: Inspection) -> Findings:
    audition = Audition(exercise, inspection.seed)
    perform(inspection.program, audition.next_script, audition.consider)
    return audition.findings


def perform(
    program: Program, next_script: Callable[[], Script | None], consider: Callable[[Run], bool]
) -> None:
    """Run the program for each script, until `consider` is content or chance has had its tries."""
    uses_chance = any(name.partition(".")[0] in _SOURCES_OF_CHANCE for name in program.imports())
    while script := next_script():
        seen, runaways = set(), 0
        for seed in range(script.runs if uses_chance else 1):
            with nullcontext() if script.files is None else scratch_folder(script.files):
                run = program.run(_typist(script.replies), seed=seed)
            is_new = (run.dialogue, run.error) not in seen
            seen.add((run.dialogue, run.error))
            runaways += run.endless
            if (is_new and consider(run)) or runaways == _MAX_RUNAWAYS:
                break


def _typist(replies: Sequence[str]) -> Typist:
    waiting, spare = iter(replies), iter([""])

    def reply(screen: str) -> str | None:
        typed = next(waiting, None)
        return next(spare, None) if typed is None and is_a_pause(screen) else typed

    return reply


class Audition:
    """Gives out a project's scripts, the secret ones last, and judges the runs of each in turn.

    The `findings` on the milestones in `secret` show a secret case.
    """

    def __init__(self, exercise: Exercise, seed: int) -> None:
        self.findings: dict[str, Finding] = {}
        self.secret: set[str] = set()
        cases = [case for number in (0, seed) for case in exercise.cases(Random(number))]
        distinct = {repr((case.dialogue, case.files, _id_of(case))): case for case in cases}
        self.has_files = any(case.files is not None for case in cases)
        self._waiting = sorted(distinct.values(), key=lambda case: case.secret)
        self._case: Case | None = None
        self._runs_left = 0
        self._closest: tuple[Run, Departure | None] | None = None

    def next_script(self) -> Script | None:
        """Settle the last script, and return the next of a milestone that has not failed."""
        if self._case:
            self._settle(self._case)
        self._waiting = [case for case in self._waiting if not self._has_failed(_id_of(case))]
        self._case, self._closest = self._waiting.pop(0) if self._waiting else None, None
        if not (case := self._case):
            return None
        self._runs_left = 1 if case.odds == 1 else _RUNS_FOR_EACH_CHANCE * case.odds
        files = (case.files or {}) if self.has_files else None
        return Script(Sample.read(case.dialogue).dialogue.replies, files, self._runs_left)

    def consider(self, run: Run) -> bool:
        """Take a run of the present script, and return whether it goes as the sample does."""
        if not self._case or self._runs_left <= 0:
            raise ValueError("No run was asked for.")
        self._runs_left -= 1
        departure = Sample.read(self._case.dialogue, self._case.never).departure(run)
        if not self._closest or _distance(departure) < _distance(self._closest[1]):
            self._closest = run, departure
        return departure is None

    def _has_failed(self, milestone: str) -> bool:
        return milestone in self.findings and self.findings[milestone].state is State.FAILS

    def _settle(self, case: Case) -> None:
        if not self._closest:
            raise ValueError("A script was not run.")
        run, departure = self._closest
        if departure:
            self.findings[_id_of(case)] = _failure(case, run, departure)
            self.secret |= {_id_of(case)} if case.secret else set()
        else:
            self.findings.setdefault(_id_of(case), Finding(State.REACHED, run=run))


def _distance(departure: Departure | None) -> float:
    """A run is the closer to its sample, the more replies it has got through."""
    return 1 / (1 + departure.screen) if departure else 0


def _failure(case: Case, run: Run, departure: Departure) -> Finding:
    replies = run.dialogue.replies[: departure.screen]
    typed = f"`{replies[-1]}`" if replies and replies[-1].strip() else "an empty line"
    when = f"Once {typed} has been typed" if replies else "At its start"
    text = "these lines" if "\n" in departure.text else f"`{departure.text}`"
    chance = "No run went like the sample, and this one came closest." * (case.odds > 1)
    return Finding(
        State.FAILS,
        _WORDS[departure.lapse].format(when=when, text=text),
        mistake=departure.lapse.value,
        run=run,
        note=" ".join(filter(None, [case.note, chance, "This is what your program did:"])),
        moment=None if run.endless else _moment_of(departure, run),
        exhibits=[*_exhibits(case, departure)],
    )


def _moment_of(departure: Departure, run: Run) -> Moment:
    """Mark the last line that was shown there."""
    screen = run.dialogue.screens[departure.screen]
    return Moment(departure.screen, screen.rstrip("\n").count("\n"))


def _exhibits(case: Case, departure: Departure) -> Iterator[Block]:
    yield from given_files(case)
    yield prose("The sample, whose other words you may choose for yourself:")
    yield transcript(Sample.read(case.dialogue).dialogue)
    if "\n" in departure.text:
        yield prose("The lines that must be just so:")
        yield verbatim(departure.text)
