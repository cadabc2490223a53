"""Record what an exercise's reference and wrong answers do in a notebook's cases.

A release records them in several fresh processes, to find results that would not hold on another
machine. The order of a set of texts is one such: it stays the same only within a process.
"""

import ast
import inspect
import os
import random
import subprocess
import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from types import FrameType
from typing import Any, cast

from cardkit.catalogue.courses import Course
from cardkit.catalogue.own_exercises import open_course
from cardkit.catalogue.withheld.literals import NotDataError, OwnCode, encoded
from cardkit.catalogue.withheld.loading import KIND_SETTINGS, SETTINGS, Record
from cardkit.catalogue.withheld.public_code import CodeCollector
from cardkit.catalogue.withheld.rulings import has_a_judge, has_tests_in_code, rulings_on
from cardkit.catalogue.withheld.source_code import free_in
from cardkit.checker import Attempt, Case, Exercise, Mistake, Stage, Trial
from cardkit.checker.causes.outside import varying_trial
from cardkit.checker.exercise import Function, FunctionKind
from cardkit.checker.kinds.linked_lists import ChainStage
from cardkit.checker.kinds.steps import methods_of, names_for_steps
from cardkit.common.usage import UsageError
from cardkit.runner.given_classes import bases_of

MAX_CHARACTERS = 300_000
_OF_A_CASE = (
    *("typed", "refused", "steps", "raises", "files", "note", "showcase", "kind", "needs"),
    *("dialogue", "milestone", "never", "odds"),
)
_SEEDS = (1, 2, 3)
_CLOCKS = {"date.today", "datetime.today", "datetime.now", "datetime.utcnow", "localtime", "gmtime"}


def refusal(name: str, cause: str, way_out: str = "") -> UsageError:
    """Return the error for an exercise that cannot be withheld."""
    start = f"{way_out}, or list" if way_out else "List"
    return UsageError(
        f"{name} cannot be checked without its reference: {cause}. {start} it as `public`, in "
        "course.toml or with public=True, which hands the reference out."
    )


def record_of(declared: Exercise, exercise: Exercise, may_go_out: Callable[[str], bool]) -> Record:
    """Return the record of an exercise, given as it was declared and as it was completed.

    A case that cannot be written down is kept back. `may_go_out` is asked of each of the file's
    classes and functions that a case needs.
    """
    name, own = exercise.name, OwnCode(may_go_out)
    if type(declared.kind) is not FunctionKind:
        raise refusal(name, "it has a `kind` of its own")
    if exercise.program:
        cases = [inputs_of(case, own) for case in exercise.cases(Random(0))]
        return {"program": exercise.program, "settings": _settings(exercise), "cases": cases}
    tried = _trials_of_the_reference(exercise)
    every = [trial for _, trial in tried]
    record = _without_cases(declared, exercise, every[0].stage)
    given = [trial for part, trial in tried if _add(record, part, trial, every, own)]
    record |= {"needs": sorted(own.names), "has_effigies": own.has_effigies}
    if (size := len(ascii(record))) > MAX_CHARACTERS:
        cause = f"its cases take {size:,} characters, and {MAX_CHARACTERS:,} is the most"
        raise refusal(name, cause, "Mark the large ones secret=True")
    record["mistakes"] = [_mistake(mistake, exercise, given) for mistake in declared.mistakes]
    return record


def _settings(exercise: Exercise) -> dict[str, Any]:
    try:
        settings = {name: encoded(getattr(exercise, name)) for name in SETTINGS}
    except NotDataError as what:
        cause = f"a hint or a setting is {what}, which is not plain data"
        raise refusal(exercise.name, cause) from None
    return settings | {name: encoded(getattr(exercise.kind, name)) for name in KIND_SETTINGS}


def _trials_of_the_reference(exercise: Exercise) -> list[tuple[Exercise, Trial]]:
    """Return each with the exercise, or the part of a class, whose case it is."""
    parts = exercise.parts or [exercise]
    owned = [(part, case) for part in parts for case in part.cases(Random(0))]
    with Attempt(exercise, exercise.reference) as attempt:
        tried = [(part, attempt.try_case(case, exercise.budget)) for part, case in owned]
        if varying := varying_trial(attempt):
            cause = f"{varying} depends on the order of a set"
            raise refusal(exercise.name, cause, "Sort the set")
    return tried


def _without_cases(declared: Exercise, exercise: Exercise, stage: Stage) -> Record:
    return {
        "signature": _signature(exercise.reference),
        "settings": _settings(exercise),
        "shape": encoded(stage.shape if isinstance(stage, ChainStage) else None),
        "methods": {part.method[0]: _method(part) for part in exercise.parts},
        "bases": _bases(exercise),
        "test": "judge" if has_a_judge(declared) else "accept" * has_tests_in_code(declared),
        "kept_back": ["`off_limits` names code"] if declared.off_limits else [],
        "variables": {},
        "cases": [],
    }


def _add(record: Record, part: Exercise, trial: Trial, trials: list[Trial], own: OwnCode) -> bool:
    """Add a case to a record, or else the reason why it is kept back. Return whether it is in."""
    if not trial.run.finished:
        cause = f"{trial} does not go the same way each time"
        raise refusal(part.reference.__name__, cause, "Take the chance out")
    outcome, needs = _outcome(trial), OwnCode(own.may_go_out)
    if record["test"] and not trial.case.raises:
        outcome["rulings"] = rulings_on(trial, trials, record["test"] == "judge")
    try:
        variables = variables_for(trial.exercise, [trial.case], needs)
        case = inputs_of(trial.case, needs) | {"gives": {k: encoded(outcome[k]) for k in outcome}}
    except NotDataError as what:
        record["kept_back"].append(f"a case has {what}")
        return False
    own.names |= needs.names
    own.has_effigies |= needs.has_effigies
    record["variables"] |= variables
    record["cases"].append(case | ({"method": part.method[0]} if part.method else {}))
    return True


def _signature(function: Function) -> list[Any]:
    parameters = [
        [p.name, p.kind.name, [] if p.default is p.empty else [_default(p)]]
        for p in inspect.signature(function).parameters.values()
    ]
    return [function.__name__, parameters]


def _default(parameter: inspect.Parameter) -> Any:
    """A default is only ever quoted, as an example. None will do for one that is not data."""
    try:
        return encoded(parameter.default)
    except NotDataError:
        return None


def _method(part: Exercise) -> list[Any]:
    name, kind = part.method[0], cast(type, part.reference)
    is_property = isinstance(inspect.getattr_static(kind, name), property)
    return ["property" if is_property else "method", _signature(methods_of(kind)[name])]


def variables_for(exercise: Exercise, cases: list[Case], own: OwnCode) -> dict[str, Any]:
    """Return those of the file's variables that the steps use."""
    known = names_for_steps(cast(type, exercise.reference)) if exercise.parts else {}
    names = (name for case in cases for name in free_in(step.source for step in case.steps))
    theirs = [exercise.name, *_bases(exercise)]
    return {n: encoded(known[n], own) for n in names if n in known and n not in theirs}


def _bases(exercise: Exercise) -> list[str]:
    return [b.__name__ for b in bases_of(cast(type, exercise.reference))] if exercise.parts else []


def inputs_of(case: Case, own: OwnCode) -> Record:
    """Return a case as literals, without its result."""
    if case.repeat or callable(case.typed):
        raise NotDataError("`repeat`" if case.repeat else "a function as `typed`")
    given = {key: getattr(case, key) for key in _OF_A_CASE}
    given = {key: value for key, value in given.items() if value != getattr(Case(), key)}
    return {
        "arguments": encoded(list(case.arguments), own),
        "with": {key: encoded(value) for key, value in given.items()},
    }


def _outcome(trial: Trial) -> dict[str, Any]:
    """The reference's prompts, and whatever else no verdict looks at, are left out."""
    exercise, outcome = trial.exercise, {"value": trial.value}
    if trial.asked:
        outcome["asked"] = trial.asked
    if exercise.kind.prints:
        outcome["printed_lines"] = trial.printed_lines
    if trial.case.files is not None:
        outcome["files"] = trial.files
    if exercise.compare_arguments or (exercise.in_place and trial.case.raises):
        outcome["arguments"] = dict(vars(trial.after))
    if exercise.kind.result_in and isinstance(trial.stage, ChainStage):
        outcome["photo"] = trial.stage.after
    return outcome


def has_code(mistake: Mistake) -> bool:
    """Whether a mistake has a test that is a function, and so stays with the instructor."""
    return replace(mistake, error="").has_test


def _mistake(mistake: Mistake, exercise: Exercise, trials: list[Trial]) -> Record:
    """A wrong answer is left out if its results are too large, or are not data."""
    like = []
    for wrong in mistake.like:
        with Attempt(exercise, wrong) as attempt:
            tried = [attempt.try_case(trial.case) for trial in trials]
            try:
                endings = [[trial.passed, encoded(trial.ending())] for trial in tried]
            except NotDataError:
                continue
        if len(ascii(endings)) <= MAX_CHARACTERS:
            like.append(endings)
    error = "" if has_code(mistake) else mistake.error
    record = {"id": mistake.id, "explanation": mistake.explanation, "error": error, "like": like}
    # Pairs keep their order, and a record without advice stays as earlier releases wrote it.
    pairs = [list(pair) for pair in mistake.advice.items()]
    return {**record, "advice": pairs} if pairs else record


def steady_records(path: Path, names: Sequence[str], public: Collection[str]) -> dict[str, Record]:
    """Return the record of each of these exercises. Refuse one that differs from run to run."""
    if not names:
        return {}
    first, *others = (_in_a_process(path, [names, [*public]], seed) for seed in _SEEDS)
    for name, record in first.items():
        for other in (records[name] for records in others):
            if _inputs(other) != _inputs(record):
                cause = "its cases differ from run to run"
                raise refusal(name, cause, "Take all chance from `rng`, and sort any set")
            if other["cases"] != record["cases"] and not record.get("test"):
                cause = "its results differ from run to run, by chance or by the order of a set"
                raise refusal(name, cause, "Give `accept=` a test of a right result")
    return first


def _inputs(record: Record) -> object:
    cases = [(case["arguments"], case["with"]) for case in record["cases"]]
    return cases, record.get("variables")


def _in_a_process(path: Path, names: list[Sequence[str]], seed: int) -> dict[str, Record]:
    settings = {"PYTHONHASHSEED": str(seed), "PYTHONPATH": os.pathsep.join(sys.path)}
    settings["PYTHONIOENCODING"] = "utf-8"
    with TemporaryDirectory() as folder:
        out = Path(folder, "records")  # The instructor's file may print.
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__, str(path), str(out), str(seed), ascii(names)],
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if not out.is_file():
            raise UsageError(f"The exercises in {path} could not be recorded.\n{done.stderr}")
        found: dict[str, Record] | str = ast.literal_eval(out.read_text("ascii"))
    if isinstance(found, str):
        raise UsageError(found)
    return found


def _timeless_record(course: Course, name: str, path: Path, collector: CodeCollector) -> Record:
    """A result that follows the date is the same in all three processes, and yet will not hold."""
    files = set[str]()

    def note_the_clock(frame: FrameType, event: str, function: Any) -> None:
        if event == "c_call" and function.__qualname__ in _CLOCKS:
            files.add(frame.f_code.co_filename)

    sys.setprofile(note_the_clock)
    try:
        record = record_of(course.declared[name], course[name], collector.can_carry)
    finally:
        sys.setprofile(None)
    if path.resolve() in (Path(file).resolve() for file in files):
        raise refusal(name, "it reads the date", "Give the date as an argument")
    return record


def _main(path: str, out: str, seed: str, wanted: str) -> None:
    """Write the records, or the words of a refusal. `wanted` is two lists of names."""
    random.seed(seed)
    names, public = ast.literal_eval(wanted)
    course = open_course(file := Path(path))
    collector = CodeCollector(file, lambda exercise: exercise.name not in public)
    try:
        found: object = {name: _timeless_record(course, name, file, collector) for name in names}
    except UsageError as error:
        found = str(error)
    Path(out).write_text(ascii(found), "ascii")


if __name__ == "__main__":
    _main(*sys.argv[1:])
