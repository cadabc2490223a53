"""Work out from an exercise's reference and cases what kind of exercise it is, and test it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import PureWindowsPath
from random import Random

from cardkit.checker import Attempt, Case, CheckError, Exercise, Mistake, Trial
from cardkit.checker.attempt import run_trial
from cardkit.checker.case import each_of
from cardkit.checker.exercise import FunctionKind, PartlySecretExercise
from cardkit.checker.judges import matches_expected
from cardkit.checker.kinds.classes import split_into_methods
from cardkit.checker.kinds.dialogue import NEVER_ASKS, READS_ONCE, judge_dialogue, still_asks
from cardkit.checker.kinds.linked_lists import is_chain, on_linked_lists, with_chains_in_words
from cardkit.checker.kinds.programs import require_sound_samples, with_samples
from cardkit.checker.rules import require_known_rules
from cardkit.runner.inspection import accepts
from cardkit.runner.snapshot import undone
from cardkit.runner.values import leaves


def complete(exercise: Exercise) -> Exercise:
    """Return the exercise with all that follows from its declaration filled in."""
    if not isinstance(exercise.kind, FunctionKind):
        return exercise
    if exercise.program:
        return with_samples(exercise)
    with undone(exercise.reference, seed=0):
        cases = list(exercise.cases(Random(0)))
        if any(case.files is not None for case in cases):
            exercise = replace(exercise, cases=partial(_each_with_a_folder, exercise.cases))
            cases = list(exercise.cases(Random(0)))
        if any(case.steps for case in cases):
            return split_into_methods(exercise, cases)
        if exercise.judge is not matches_expected:  # A judge knows where to find the result.
            takes_chains = any(is_chain(argument) for case in cases for argument in case.arguments)
            return on_linked_lists(exercise, cases) if takes_chains else exercise
        exercise = _locate_the_result(on_linked_lists(exercise, cases), cases)
    return with_dialogue(exercise, cases)


def _each_with_a_folder(cases: Callable[[Random], Iterable[Case]], rng: Random) -> list[Case]:
    """No call of an exercise on files may see, or write over, those of the student's own."""
    return [case.but(files=case.files or {}) for case in cases(rng)]


def with_dialogue(exercise: Exercise, cases: list[Case]) -> Exercise:
    """If prompts or complaints matter, return the exercise with a judge of those."""
    strict = exercise.kind.prints or exercise.must_prompt or any(case.refused for case in cases)
    if strict and any(case.typed for case in cases):
        usual = [
            mistake for mistake in (NEVER_ASKS, READS_ONCE) if mistake not in exercise.mistakes
        ]
        return replace(exercise, judge=judge_dialogue, mistakes=[*exercise.mistakes, *usual])
    return exercise


def _locate_the_result(exercise: Exercise, cases: list[Case]) -> Exercise:
    """A reference that returns nothing has its result in its arguments, or else on the screen."""
    trials = []
    for case in (case for case in cases if not case.raises):
        trials.append(trial := run_trial(exercise, exercise.reference, case))
        if trial.run.value is not None or not trial.run.finished:
            return replace(exercise, in_place=exercise.in_place or exercise.compare_arguments)
    changed = [
        name
        for name in exercise.signature
        if any(vars(t.before).get(name) != vars(t.after).get(name) for t in trials)
    ]
    if changed:
        return replace(exercise, kind=replace(exercise.kind, result_in=changed), in_place=True)
    prints = any(any(trial.printed_lines) for trial in trials)
    return replace(exercise, kind=replace(exercise.kind, prints=prints))


def _why(trial: Trial) -> str:
    if not trial.run.finished:
        ending = "asks for more than is `typed`." if still_asks(trial) else trial.run.ending
        return f"It {ending}\n{trial.run.evidence}\n{_way_out(trial)}".rstrip()
    if trial.merely_differs:
        varies = "Its result varies. If chance is meant, give `accept=` a test of a right result."
        return "`accept` refuses its result." if trial.exercise.accept else varies
    return getattr(trial.objection, "explanation", trial.objection) or (
        "It changes its argument. Add compare_arguments=True if an answer must do the same, or "
        "in_place=True if it may."
    )


def _way_out(trial: Trial) -> str:
    if not (crash := trial.run.crash):
        return ""
    as_an_error = f"If it should, give the case raises={crash.kind}."
    if crash.kind == "FileNotFoundError":
        return f'{as_an_error} Otherwise give it the file, with files={{"NAME": "TEXT"}}.'
    return as_an_error


def verified(declared: Exercise) -> Exercise:
    """Return the complete exercise, or raise if it is malformed or its reference does not pass."""
    if declared.is_withheld:  # It was verified when it was recorded.
        return declared
    exercise = _verified(declared)
    is_secret = [case.secret for case in declared.cases(Random(0))]
    if not any(is_secret):
        return exercise
    if all(is_secret):
        raise CheckError(f"Every case of {declared.name} is secret. `check` needs one that is not.")
    shown = replace(declared, cases=lambda rng: [c for c in declared.cases(rng) if not c.secret])
    shown = replace(shown, whole_numbers=exercise.whole_numbers)
    return PartlySecretExercise(**_verified(shown).declaration(), with_secrets=exercise)


def _verified(declared: Exercise) -> Exercise:
    _require_sound_cases(declared)
    _require_sound_advice(declared)
    require_known_rules(declared)
    exercise, results = complete(declared), []
    for part in () if exercise.program else exercise.parts or [exercise]:
        with Attempt(part, part.reference) as attempt:
            if attempt.cases and not attempt.passed:
                why = f"{attempt.failure}. {_why(attempt.failure)}"
                raise CheckError(f"The reference for {part.name} fails on {why}")
            results += [trial.value for trial in attempt.opening] if attempt.cases else []
    has_fractions = any(type(leaf) is float and leaf % 1 for leaf in leaves(results))
    if declared.whole_numbers is None and has_fractions:
        return complete(replace(declared, whole_numbers=True))
    return exercise


def _require_sound_cases(declared: Exercise) -> None:
    name = declared.name
    if not callable(declared.cases) or not accepts(declared.cases, 1):
        raise CheckError(f"In {name}, `cases` must be a function of one value: lambda rng: [...].")
    cases = list(declared.cases(Random(0)))
    if not declared.parts and not (cases and all(isinstance(case, Case) for case in cases)):
        raise CheckError(f"{name} needs one or more cases, each a Case(...).")
    for case in cases:
        if isinstance(case.refused, str) or not set(case.refused) <= set(case.replies):
            raise CheckError(f"In {name}, refused={case.refused!r} must list some of `typed`.")
        _require_sound_errors(name, case)
        _require_sound_files(name, case)
    if declared.program:
        require_sound_samples(declared, cases)
    elif any(case.dialogue for case in cases):
        raise CheckError(f'{name} has a `dialogue`, so give it program="NAME.py" and no reference.')


def _require_sound_errors(name: str, case: Case) -> None:
    if case.raises is None:
        return
    if case.steps:
        raise CheckError(f"In {name}, a step that must raise is a pair: (line, ValueError).")
    kinds = each_of(case.raises)
    if not kinds or not all(isinstance(k, type) and issubclass(k, Exception) for k in kinds):
        raise CheckError(
            f"In {name}, raises={case.raises!r} must be an error's class, with no quotes and no "
            "brackets, as in raises=ValueError. A tuple of them allows each."
        )


def _require_sound_files(name: str, case: Case) -> None:
    if case.files is None:
        return
    pairs = case.files.items() if isinstance(case.files, dict) else [(None, None)]
    for file, contents in pairs:
        if not isinstance(file, str) or not isinstance(contents, str | bytes):
            example = 'files={"scores.txt": "12\\n7\\n"}'
            raise CheckError(f"In {name}, `files` must give each file's text, as {example} does.")
        path = PureWindowsPath(file)
        if path.anchor or not path.name or ".." in path.parts or re.search(r'[<>:"\\|?*]', file):
            raise CheckError(f'In {name}, {file!r} must be a plain name, such as "data/a.txt".')


def _require_sound_advice(declared: Exercise) -> None:
    name = declared.name
    if not declared.hints or isinstance(declared.hints, str):
        raise CheckError(f"{name} needs a list of one or more hints.")
    for mistake in [*declared.mistakes, *declared.off_limits.values()]:
        if not isinstance(mistake, Mistake) or callable(mistake.like):
            wanted = "a Mistake(id, explanation, like=[...])"
            raise CheckError(f"Each mistake of {name} must be {wanted}.")
        if not isinstance(mistake.error, str):
            raise CheckError(f'In {name}, `error` must be in quotes, as in error="IndexError".')
        try:
            for pattern, words in mistake.advice.items():
                re.search(pattern, words)
        except (AttributeError, TypeError, re.error) as error:
            wanted = "a dictionary from regular expressions to sentences"
            raise CheckError(f"In {name}, `advice` must be {wanted} ({error}).") from None


def added_in_marking(exercise: Exercise, seed: int) -> list[Case]:
    """Return the cases that marking tries beyond a notebook's: the seed's, and the secret ones.

    A test of fairness is not made twice, which would double its false alarms.
    """
    known = {_likeness(case) for case in exercise.cases(Random(0))}
    cases = (exercise.in_marking or exercise).cases(Random(seed))
    return [case for case in cases if not case.repeat and _likeness(case) not in known]


def _likeness(case: Case) -> str:
    arguments = with_chains_in_words(case.arguments)
    return repr((arguments, case.steps, case.note, case.replies, case.files, case.dialogue))
