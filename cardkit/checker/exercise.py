"""An exercise as its author declares it, and the kinds that say how it is run."""

import inspect
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any

from cardkit.checker.case import Case
from cardkit.checker.judges import matches_expected
from cardkit.checker.mistake import Mistake, Objection
from cardkit.checker.stage import Stage
from cardkit.checker.trial import Symptom, Trial
from cardkit.report import Block
from cardkit.runner import FULL, QUICK, Budget

Function = Callable[..., Any]


PROGRAM = "_program"
"""Ends the name of a project, which begins with that of its file."""


def only_a_name(name: str) -> Function:
    """Return the reference of an exercise that has none to compare with."""

    def reference() -> None: ...

    reference.__name__ = reference.__qualname__ = name
    return reference


_NO_REFERENCE = only_a_name("")


@dataclass(frozen=True, kw_only=True)
class Kind:
    """How an exercise's cases become calls, and where the result of a call is found.

    An author gives none. `kinds/declaration.py` works it out from the reference and the cases.
    """

    stage: Callable[[Function, Case], Stage] = Stage
    budget: Budget = FULL
    # The budget of the further calls that are made to explain a failure.
    small_budget: Budget = QUICK
    # If the reference returns nothing, the result is in these arguments, or is what it prints.
    result_in: Sequence[str] = ()
    prints: bool = False


@dataclass(frozen=True, kw_only=True)
class FunctionKind(Kind):
    """A function of plain data. It returns its result, prints it, or leaves it in an argument."""


@dataclass(frozen=True, kw_only=True)
class ClassKind(Kind):
    """A class, which is checked method by method. Each of its `parts` has a `MethodKind`."""

    parts: Sequence["Exercise"]


@dataclass(frozen=True, kw_only=True)
class MethodKind(Kind):
    """One method of a class. An answer may give it any of the `spellings`."""

    spellings: Sequence[str]
    # The methods that have not been seen to work by themselves, when this one is tried.
    suspects: Collection[str] = ()
    # Cases of the other methods, which an edit that mends this one must not break.
    other_cases: Sequence[Case] = ()
    # Given a class in which this method is wrong, returns one that the others can be tried with.
    mend: Callable[[type], Function] | None = None


@dataclass(frozen=True, kw_only=True)
class CustomKind(Kind):
    """A function whose check needs a set-up of its own, such as a deck that logs its calls."""

    # Given an `Attempt` that has passed every case, may still object to how it is written.
    review: Callable[[Any], Mistake | None] = lambda attempt: None
    # Shows a marker what an answer draws in a case.
    portrait: Callable[["Exercise", Function, Case], Iterable[Block]] | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Exercise:
    """An exercise. Its name and its parameters are those of the reference.

    docs/own-exercises.md describes every field but `kind`.
    """

    reference: Function = _NO_REFERENCE
    # In place of a reference, the name of the file that a whole program is to have.
    program: str = ""
    cases: Callable[[Random], Iterable[Case]] = lambda rng: ()
    hints: Sequence[str]
    mistakes: Sequence[Mistake] = ()
    praise: str = ""

    # What counts as right.
    accept: Symptom | None = None
    expect: Callable[[Trial], Any] | None = None
    judge: Callable[[Trial], Objection] = matches_expected
    also_right: Sequence[Function] = ()
    off_limits: Mapping[Function, Mistake] = field(default_factory=dict)
    must_use: Sequence[str] = ()
    must_not_use: Sequence[str] = ()
    in_place: bool = False
    compare_arguments: bool = False
    must_prompt: bool = False
    same_node: bool = False
    links_only: bool | None = None
    # Whether 80 will do for 80.0. Unless it is given, it does if some right result has a fraction.
    whole_numbers: bool | None = None

    # How it is offered.
    picture: bool = False
    optional: str = ""
    public: bool = False
    puzzle: bool = True

    kind: Kind = FunctionKind()

    def __post_init__(self) -> None:
        if self.reference is not _NO_REFERENCE:
            return
        if not re.fullmatch(r"[a-z][a-z0-9_]*\.py", str(self.program)):
            raise TypeError(
                "An Exercise needs reference=, or else program= with the name of a file in small "
                'letters, such as "till.py".'
            )
        name = self.program.removesuffix(".py") + PROGRAM
        object.__setattr__(self, "reference", only_a_name(name))

    @property
    def name(self) -> str:
        """The name that the student's function must have."""
        return ".".join([self.reference.__name__, *self.method[:1]])

    @cached_property
    def signature(self) -> Mapping[str, inspect.Parameter]:
        """All of the reference's parameters, by name."""
        return inspect.signature(self.reference).parameters

    @property
    def parameters(self) -> list[str]:
        """The parameters that every answer needs."""
        parameters = self.signature.values()
        return [parameter.name for parameter in parameters if parameter.default is parameter.empty]

    @property
    def has_several_answers(self) -> bool:
        """Whether right answers may differ in their results."""
        return bool(self.accept or (self.expect and self.judge is matches_expected))

    @property
    def parts(self) -> Sequence["Exercise"]:
        """The exercise on each method, if this one is on a class."""
        return self.kind.parts if isinstance(self.kind, ClassKind) else ()

    @property
    def method(self) -> Sequence[str]:
        """The spellings of the method, if this exercise is one of a class's parts."""
        return self.kind.spellings if isinstance(self.kind, MethodKind) else ()

    @property
    def budget(self) -> Budget:
        """What an answer may spend on one case."""
        return self.kind.budget

    @property
    def small_budget(self) -> Budget:
        """What it may spend on a call that is made to explain a failure."""
        return self.kind.small_budget

    @property
    def is_withheld(self) -> bool:
        """Whether the right result is known for the listed cases alone."""
        return isinstance(self, WithheldExercise)

    @property
    def lacks_tests(self) -> bool:
        """Whether a release has kept some of a notebook's cases, or other tests, for marking."""
        return isinstance(self, WithheldExercise) and bool(self.kept_back)

    @property
    def in_marking(self) -> "Exercise | None":
        """The same exercise with its secret cases too, if it has any."""
        return self.with_secrets if isinstance(self, PartlySecretExercise) else None

    def without_secrets(self) -> "Exercise":
        """Return the exercise as `check` knows it, so that marking tries no secret case either."""
        return Exercise(**self.declaration()) if self.in_marking else self

    def declaration(self) -> dict[str, Any]:
        """Return the arguments that would make this `Exercise` again."""
        return {name: getattr(self, name) for name in Exercise.__dataclass_fields__}


@dataclass(frozen=True, kw_only=True, eq=False)
class PartlySecretExercise(Exercise):
    """An exercise whose `cases` leave out the secret ones. `with_secrets` has them all."""

    with_secrets: Exercise


@dataclass(frozen=True, kw_only=True, eq=False)
class WithheldExercise(Exercise):
    """An exercise as a release hands it out. Its reference has only a name and parameters."""

    # What the real reference did in each case.
    recorded: Mapping[Case, Any]
    # Why some of its tests could not be handed out.
    kept_back: Sequence[str] = ()
    # Those of the released file, where its cases find the instructor's classes and functions.
    variables: Mapping[str, Any] = field(default_factory=dict)
    # Whether a result that is not known to be wrong passes, so that a pass proves little.
    is_lenient: bool = False
