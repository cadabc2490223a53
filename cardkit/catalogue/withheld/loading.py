"""Make exercises from what a release has recorded of them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from inspect import Parameter, Signature
from types import FunctionType, SimpleNamespace
from typing import Any

from cardkit.catalogue.lesson import Lesson
from cardkit.catalogue.withheld.literals import decoded
from cardkit.catalogue.withheld.rulings import Rulings, is_not_ruled_out, judge_by_rulings
from cardkit.checker import Attempt, Case, Exercise, Mistake
from cardkit.checker.exercise import FunctionKind, WithheldExercise
from cardkit.checker.kinds.classes import with_parts
from cardkit.checker.kinds.declaration import with_dialogue
from cardkit.checker.kinds.linked_lists import with_shape
from cardkit.checker.kinds.programs import with_samples
from cardkit.common.usage import require_known_format
from cardkit.runner.values import same

# The variables of a released file: the lessons as data, and the public exercises by name.
LESSONS, PUBLIC = "CARDKIT_LESSONS", "CARDKIT_PUBLIC"
FORMAT = 3
# The fields of an exercise, and of its kind, that a record keeps. Any other in it is ignored.
SETTINGS = (
    *("hints", "in_place", "compare_arguments", "must_prompt", "same_node", "optional"),
    *("links_only", "praise", "picture", "must_use", "must_not_use", "whole_numbers"),
)
KIND_SETTINGS = ("result_in", "prints")

# What takes the place of each kind of test that is code.
_TESTS: dict[str, dict[str, Any]] = {
    "": {},
    "accept": {"accept": is_not_ruled_out},
    "judge": {"judge": judge_by_rulings},
}

Record = dict[str, Any]
"""A withheld exercise, in literals. `recording.py` makes it."""


@dataclass(frozen=True)
class _Outcome:
    """Stands for the reference's `Trial`, with as much of that as a verdict needs."""

    value: Any
    asked: int = 0
    printed_lines: Sequence[Sequence[str]] = ()
    arguments: Mapping[str, Any] | None = None
    photo: Any = None
    files: Mapping[str, str] = field(default_factory=dict)
    rulings: Rulings = field(default_factory=dict)

    @property
    def after(self) -> SimpleNamespace:
        return SimpleNamespace(**(self.arguments or {}))

    @property
    def stage(self) -> SimpleNamespace:
        return SimpleNamespace(after=self.photo)


def lessons_from(variables: Mapping[str, Any]) -> list[Lesson]:
    """Return the lessons of a released cardkit_exercises.py, given its variables."""
    require_known_format(variables[LESSONS]["format"], FORMAT, "it")
    return [
        Lesson(
            lesson["stem"],
            lesson["title"],
            [
                replace(variables[PUBLIC][entry], public=True)
                if isinstance(entry, str)
                else exercise_from(entry, variables)
                for entry in lesson["exercises"]
            ],
            decoded(lesson["questions"]),
        )
        for lesson in variables[LESSONS]["lessons"]
    ]


def exercise_from(record: Record, variables: Mapping[str, Any]) -> Exercise:
    """Return a complete exercise, whose reference cannot be called."""
    cases = [case_from(case, variables) for case in record["cases"]]
    stored = _each_decoded(record["settings"])
    settings = {name: stored[name] for name in SETTINGS if name in stored}
    settings |= {"cases": lambda rng: cases, "puzzle": False}
    if "program" in record:
        program = WithheldExercise(program=record["program"], recorded={}, **settings)
        return with_samples(program)
    outcomes = [_Outcome(**_each_decoded(case["gives"])) for case in record["cases"]]
    test = record.get("test", "")
    exercise = WithheldExercise(
        reference=_class(record, variables)
        if record["methods"]
        else _function(record["signature"], {}),
        mistakes=[_mistake(mistake, cases) for mistake in record["mistakes"]],
        recorded=dict(zip(cases, outcomes, strict=True)),
        kind=FunctionKind(**{name: stored[name] for name in KIND_SETTINGS}),
        kept_back=record.get("kept_back", ()),
        variables=variables,
        is_lenient=bool(test or record.get("has_effigies")),
        **settings | _TESTS[test],
    )
    return _of_its_kind(exercise, record, cases)


def _of_its_kind(exercise: Exercise, record: Record, cases: list[Case]) -> Exercise:
    if record["methods"]:
        owners = dict(zip(cases, (case["method"] for case in record["cases"]), strict=True))
        return with_parts(
            exercise,
            list(record["methods"]),
            lambda method, rng: [case for case in cases if method in (None, owners[case])],
        )
    shape = decoded(record["shape"])
    shaped = with_shape(exercise, shape) if shape else exercise
    return shaped if record.get("test") == "judge" else with_dialogue(shaped, cases)


def case_from(record: Record, variables: Mapping[str, Any]) -> Case:
    """Return the case that a record has the inputs of."""
    return Case(*decoded(record["arguments"], variables), **_each_decoded(record["with"]))


def _each_decoded(literals: Mapping[str, Any], variables: Mapping[str, Any] = {}) -> dict[str, Any]:
    return {name: decoded(literal, variables) for name, literal in literals.items()}


def _refuse(*arguments: object, **named: object) -> None:
    """This is the body of every withheld function, so it must mention no global variable."""
    from cardkit.checker import CheckError

    raise CheckError("Your instructor has not handed out this function.")


def _signature(parameters: Sequence[Sequence[Any]]) -> Signature:
    return Signature(
        [
            Parameter(
                name, getattr(Parameter, kind), default=(*decoded(default), Parameter.empty)[0]
            )
            for name, kind, default in parameters
        ]
    )


def _function(signature: Sequence[Any], variables: dict[str, Any]) -> Any:
    name, parameters = signature
    function: Any = FunctionType(_refuse.__code__, variables, name)
    function.__signature__ = _signature(parameters)
    return function


def _class(record: Record, of_the_file: Mapping[str, Any]) -> type:
    """The steps find their variables where they always do: among the globals of a method."""
    name, parameters = record["signature"]
    variables = _each_decoded(record["variables"], of_the_file)
    members = {"__module__": __name__, "__signature__": _signature(parameters)}
    for method, (kind, signature) in record["methods"].items():
        function = _function(signature, variables)
        members[method] = property(function) if kind == "property" else function
    bases = (type(base, (), {"__module__": __name__}) for base in record.get("bases", ()))
    return type(name, tuple(bases), members)


def _mistake(record: Record, cases: list[Case]) -> Mistake:
    fits, advice = partial(_fits, record, cases), record.get("advice", [])
    return Mistake(record["id"], record["explanation"], when=fits, advice=dict(advice))


def _fits(record: Record, cases: list[Case], attempt: Attempt) -> bool:
    """Do as `Mistake.error` and `Mistake.like` do, with the wrong answers' recorded endings."""
    if record["error"] and re.search(record["error"], attempt.failure.run.error):
        return True
    for endings in record["like"]:
        model = dict(zip(cases, endings, strict=True))
        pairs = ((trial.ending(), decoded(model[trial.case][1])) for trial in attempt.trials)
        if all(same(*pair, lenient=True) for pair in pairs):
            return not model[attempt.failure.case][0]
    return False
