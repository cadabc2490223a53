"""What an exercise is declared with."""

import inspect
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


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """An exercise. Its name and its parameters are those of the reference."""

    # Public: docs/own-exercises.md describes these.
    reference: Function
    cases: Callable[[Random], Iterable[Case]] = lambda rng: ()
    hints: Sequence[str]
    mistakes: Sequence[Mistake] = ()
    accept: Symptom | None = None
    in_place: bool = False
    compare_arguments: bool = False
    must_prompt: bool = False
    same_node: bool = False
    links_only: bool | None = None
    optional: str = ""
    public: bool = False
    puzzle: bool = True

    # For a check that needs more than those. docs/maintaining.md describes them.
    judge: Callable[[Trial], Objection] = matches_expected
    expect: Callable[[Trial], Any] | None = None
    typical: Symptom = lambda trial: True
    picture: Callable[[Any, Any], str | None] | None = None
    many_right_answers: bool | None = None
    off_limits: Mapping[Function, Mistake] = field(default_factory=dict)
    # Given an `Attempt` that has passed every case, may still object to how it is written.
    review: Callable[[Any], Mistake | None] = lambda attempt: None
    stage: Callable[[Function, Case], Stage] = Stage
    budget: Budget = FULL
    small_budget: Budget = QUICK
    praise: str = ""
    # Shows a marker what an answer draws in a case.
    portrait: Callable[["Exercise", Function, Case], Iterable[Block]] | None = None
    own_ids: Mapping[str, str] = field(default_factory=dict)

    # A class has `parts`, each an exercise on one `method`, for which every spelling is listed.
    parts: Sequence["Exercise"] = ()
    method: Sequence[str] = ()
    # The methods that have not been seen to work by themselves, when this one is tried.
    suspects: Collection[str] = ()
    # Given a class in which that method is wrong, returns one that the others can be tried with.
    mend: Callable[[type], Function] | None = None
    # If the reference returns nothing, the result is in these arguments, or is what it prints.
    result_in: Sequence[str] = ()
    prints: bool = False
    # The same exercise with its secret cases too, if it has any.
    in_marking: "Exercise | None" = None
    # What a withheld reference did in each case. `reference` then has only a name and parameters.
    recorded: Mapping[Case, Any] | None = None

    @property
    def is_withheld(self) -> bool:
        """Whether the right result is known for the listed cases alone."""
        return self.recorded is not None

    @property
    def name(self) -> str:
        """The name that the student's function must have."""
        return ".".join([self.reference.__name__, *self.method[:1]])

    @property
    def has_several_answers(self) -> bool:
        """Whether right answers may differ in their results."""
        return bool(self.accept) if self.many_right_answers is None else self.many_right_answers

    @cached_property
    def signature(self) -> Mapping[str, inspect.Parameter]:
        """All of the reference's parameters, by name."""
        return inspect.signature(self.reference).parameters

    @property
    def parameters(self) -> list[str]:
        """The parameters that every answer needs."""
        return [name for name, one in self.signature.items() if one.default is one.empty]
