"""What an exercise is declared with: cases, known mistakes, hints and a judge."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any

from cardkit.checker.stage import Stage
from cardkit.runner import FULL, QUICK, Budget, Run, Typist, run, script
from cardkit.runner.values import plain, same

if TYPE_CHECKING:
    from cardkit.checker.attempt import Attempt

Function = Callable[..., Any]


class Case:
    """One call to try.

    `typed` is what gets typed at input(), or a function that makes a typist who reads the
    screen. `repeat` asks for that many further calls, to judge an answer that uses chance.
    `note` tells the student about the call. A `showcase` has its dialogue, or its steps, on
    offer after a pass too.
    `needs` names the methods of a class that must pass before this case is tried.
    """

    def __init__(
        self,
        *arguments: Any,
        typed: Sequence[str] | Callable[[], Typist] = (),
        repeat: int = 0,
        note: str = "",
        showcase: bool = False,
        needs: Sequence[str] = (),
    ) -> None:
        self.arguments = arguments
        self.typed = typed
        self.repeat = repeat
        self.note = note
        self.showcase = showcase
        self.needs = needs

    def new_typist(self) -> Typist:
        """Return a typist who has not typed anything yet."""
        return self.typed() if callable(self.typed) else script(*self.typed)


@dataclass(frozen=True)
class Mistake:
    """A known mistake: its explanation, and how to recognise it by behaviour.

    `like` lists small wrong answers. It fits an answer that does the same as one of them in
    every case. `when` is a test on the attempt, and may return the trial to
    show. A mistake with neither is one that the exercise's judge returns.
    """

    id: str
    explanation: str
    like: Sequence[Function] = ()
    when: Callable[["Attempt"], "Trial | bool | None"] | None = None


@dataclass(frozen=True)
class Trial:
    """One case, and what an answer did with it."""

    exercise: "Exercise"
    case: Case
    run: Run
    typist: Any
    stage: Any

    @property
    def value(self) -> Any:
        """What the answer returned, as plain data."""
        return self.run.value

    @cached_property
    def given(self) -> list[Any]:
        """The arguments as they were before the call."""
        return [plain(argument) for argument in self.case.arguments]

    @cached_property
    def expected(self) -> Any:
        """A right answer to this case."""
        if self.exercise.expect:
            return self.exercise.expect(self)
        reference, case = self.exercise.reference, self.case
        stage = self.exercise.stage(reference)
        return run(
            reference, case.arguments, typist=stage.typist(case), through=stage.perform
        ).value

    @cached_property
    def objection(self) -> "Objection":
        """What the judge has against a call that finished."""
        return self.exercise.judge(self) if self.run.finished else None

    @property
    def changed_argument(self) -> bool:
        """Whether the answer changed what it was meant to leave alone."""
        return not self.exercise.in_place and not same(self.run.arguments, self.given)

    @property
    def passed(self) -> bool:
        """Whether nothing at all was wrong."""
        return self.run.finished and self.objection is None and not self.changed_argument

    def ends_like(self, other: "Trial") -> bool:
        """Whether both returned the same, or broke off in the same way."""
        kinds = [trial.run.crash and trial.run.crash.kind for trial in (self, other)]
        return same([self.value, self.run.halt, kinds[0]], [other.value, other.run.halt, kinds[1]])


Objection = str | Mistake | None
"""A judge's finding: None for a right result, else a sentence or a known mistake."""

DIFFERENT = "Your result differs from the expected one."


def matches_expected(trial: Trial) -> Objection:
    """The usual judge: the result must be the expected one."""
    return None if same(trial.value, trial.expected) else DIFFERENT


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """An exercise. Its name and its parameters are those of the reference.

    `cases` yields the calls to try, smallest first, and takes any chance from its argument.
    `expect` replaces the reference's result as the one to show and compare with.
    `picture(value, other)` draws a value as HTML with its differences from `other` marked.
    `off_limits` maps the functions that would do the student's work to the reason why.
    `stage` is for an answer that takes or gives more than plain data.
    `budget` is for each case up to the first failure, and `small_budget` for further evidence.
    A class has `parts`, each an exercise on one `method`, for which every spelling is listed.
    """

    reference: Function
    cases: Callable[[Random], Iterable[Case]] = lambda rng: ()
    hints: Sequence[str]
    mistakes: Sequence[Mistake] = ()
    judge: Callable[[Trial], Objection] = matches_expected
    expect: Callable[[Trial], Any] | None = None
    picture: Callable[[Any, Any], str | None] | None = None
    off_limits: Mapping[Function, Mistake] = field(default_factory=dict)
    stage: Callable[[Function], Stage] = Stage
    budget: Budget = FULL
    small_budget: Budget = QUICK
    parts: Sequence["Exercise"] = ()
    method: Sequence[str] = ()
    in_place: bool = False
    many_right_answers: bool = False
    praise: str = ""
    optional: str = ""

    @property
    def name(self) -> str:
        """The name that the student's function must have."""
        return ".".join([self.reference.__name__, *self.method[:1]])

    @property
    def parameters(self) -> list[str]:
        """The parameters that every answer needs."""
        parameters = inspect.signature(self.reference).parameters.values()
        return [parameter.name for parameter in parameters if parameter.default is parameter.empty]
