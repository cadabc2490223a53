"""Name the mistake behind a failure: one that any exercise can have, or one of its own."""

import copy
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial, wraps
from types import ModuleType

from cardkit.checker.attempt import Attempt
from cardkit.checker.case import Case
from cardkit.checker.exercise import Exercise
from cardkit.checker.mistake import Mistake
from cardkit.checker.recognition import recognise
from cardkit.checker.stage import Stage
from cardkit.checker.trial import Trial
from cardkit.runner import FULL, QUICK, Halt
from cardkit.runner.outside import UNSET, Variable, functions_of, variables_of
from cardkit.runner.source import Line
from cardkit.runner.structure import accepts, can_return_a_value, loop_cut_short
from cardkit.runner.values import Opaque, describe, flatten, plain, same

_HALT_IDS = {
    Halt.LOOP: "endless-loop",
    Halt.PRINTING: "endless-printing",
    Halt.RECURSION: "endless-recursion",
}


@dataclass(frozen=True)
class Diagnosis:
    """A recognised mistake, the trial that shows it, and perhaps a line to look at."""

    id: str
    explanation: str
    trial: Trial
    line: Line | None = None
    culprit: str | None = None


def diagnose(attempt: Attempt, course: Mapping[str, Exercise]) -> Diagnosis | None:
    """Return the first diagnosis that fits. A test that raises is added to `attempt.faults`."""
    for _, find in candidates(attempt, course):
        try:
            if diagnosis := find():
                return diagnosis
        except Exception as fault:
            attempt.faults.append(fault)
    return None


def candidates(
    attempt: Attempt, course: Mapping[str, Exercise]
) -> Iterator[tuple[str, Callable[[], Diagnosis | None]]]:
    """Yield a label and a test for each possible diagnosis. Causes come before their symptoms."""
    causes = [_reads_global, _remembers_last_call, _return_in_loop]
    symptoms = [_result_misplaced, _returns_nothing, _hard_coded, _wrong_type, _one_size_only]
    symptoms += [_broke_off, _changes_argument]
    if attempt.exercise.method:  # The others compare what single calls return.
        causes, symptoms = [_return_in_loop], [_broke_off]
    yield "general: earlier_answer", partial(_earlier_answer, attempt, course)
    yield from ((f"general: {find.__name__[1:]}", partial(find, attempt)) for find in causes)
    for mistake in attempt.exercise.mistakes:
        yield f"declared: {mistake.id}", partial(_declared, attempt, mistake)
    if isinstance(named := attempt.failure.objection, Mistake):
        yield f"named by the judge: {named.id}", partial(_diagnosis, named, attempt.failure)
    yield from ((f"general: {find.__name__[1:]}", partial(find, attempt)) for find in symptoms)


def _earlier_answer(attempt: Attempt, course: Mapping[str, Exercise]) -> Diagnosis | None:
    """A helper fails its own check, and the reference in its place changes the outcome."""
    failure = attempt.failure
    helpers = {variable.name: variable for variable in variables_of(attempt.answer)}
    for name in course:
        if name == attempt.exercise.reference.__name__ or name not in helpers:
            continue
        helper = helpers[name].get()
        if not any(failure.run.did_call(function) for function in functions_of(helper)[:1]):
            continue
        attempt.outside.restore()
        exercise = course[name]
        with Attempt(exercise, helper, attempt.seed, QUICK if failure.run.halt else FULL) as own:
            if own.passed:
                continue
        with helpers[name].holding(exercise.reference):
            mended = attempt.try_case(failure.case)
        # An answer may have helpers of its own design, which the reference would only break.
        fits = accepts(helper, len(exercise.parameters))
        own_design = attempt.exercise.method or isinstance(helper, type) or not fits
        if mended.passed or not (own_design or mended.ends_like(failure)):
            return Diagnosis(
                "earlier-answer",
                f"This uses your `{name}`, which does not pass yet. "
                f"Run `check({name})` and mend that first.",
                failure,
            )
    return None


def _reads_global(attempt: Attempt) -> Diagnosis | None:
    """The answer works, or at least varies, once an outside variable holds the argument."""
    failure = attempt.failure
    attempt.outside.restore()
    for variable in variables_of(attempt.answer):
        value = variable.get()
        if value is UNSET or callable(value) or isinstance(value, ModuleType):
            continue
        for index, parameter in enumerate(attempt.exercise.parameters):
            mended = _try_with(attempt, failure.case, variable, index)
            if mended.ends_like(failure) and not mended.passed:
                continue
            ignores_arguments = _of_a_kind(value, failure.stage.arguments[index]) and all(
                trial.ends_like(failure) for trial in attempt.trials
            )
            if ignores_arguments or all(
                _try_with(attempt, trial.case, variable, index).passed for trial in attempt.trials
            ):
                code = functions_of(attempt.answer)[0].__code__
                theirs = code.co_varnames[index] if index < code.co_argcount else parameter
                return Diagnosis(
                    "reads-global",
                    f"Your code uses `{variable.name}`, a variable from outside the function. "
                    f"The value for this call is in the parameter `{theirs}`. Use that one.",
                    failure,
                )
    return None


def _of_a_kind(one: object, other: object) -> bool:
    """Whether one value could be taken for the other: a list of suits is no hand of cards."""
    items = [{type(item) for item in flatten(plain(value))} for value in (one, other)]
    texts = [str in kinds for kinds in items if kinds]
    return type(one) is type(other) and len(set(texts)) < 2


def _try_with(attempt: Attempt, case: Case, variable: Variable, index: int) -> Trial:
    @wraps(attempt.answer)
    def sharing(*arguments: object) -> object:
        staged = attempt.exercise.stage is not Stage
        with variable.holding(arguments[index] if staged else copy.deepcopy(arguments[index])):
            return attempt.answer(*arguments)

    attempt.outside.restore()
    return attempt.try_case(case, via=sharing)


def _remembers_last_call(attempt: Attempt) -> Diagnosis | None:
    for case in (attempt.cases[0], attempt.failure.case):
        first = attempt.retry(case)
        if not attempt.outside.changed() or first.run.halt:
            continue
        second = attempt.try_case(case)
        differs = not second.passed and not second.ends_like(first)
        if differs or (first.passed and case is attempt.failure.case and not case.repeat):
            return Diagnosis(
                "remembers-last-call",
                "This was not the first call, and your function has kept something from the "
                "call before. A value made outside the function, or as a default in the `def` "
                "line, lives on between calls. Make it afresh inside the function.",
                second if differs else attempt.failure,
            )
    return None


def _return_in_loop(attempt: Attempt) -> Diagnosis | None:
    failure = attempt.failure
    if failure.objection is None:
        return None
    for function in functions_of(attempt.answer):
        if failure.run.did_call(function) and (line := loop_cut_short(function.__code__)):
            return Diagnosis(
                "return-in-loop",
                "This loop never gets a second turn, because a `return` inside it ends the "
                "whole function. Does each `return` belong there? One that should wait until the "
                "loop is over must not be indented under it.",
                failure,
                line,
            )
    return None


def _declared(attempt: Attempt, mistake: Mistake) -> Diagnosis | None:
    trial = recognise(mistake, attempt)
    return _diagnosis(mistake, trial) if trial else None


def _diagnosis(mistake: Mistake, trial: Trial) -> Diagnosis:
    culprit = mistake.culprit(trial) if mistake.culprit else None
    return Diagnosis(mistake.id, mistake.explanation, trial, culprit=culprit)


def _result_misplaced(attempt: Attempt) -> Diagnosis | None:
    """The job is to print, or to change an argument, and the answer never does."""
    exercise, failure = attempt.exercise, attempt.failure
    if not all(trial.run.finished for trial in attempt.trials):
        return None
    if exercise.prints and not any(trial.value for trial in attempt.trials):
        if failure.run.value is None:
            return Diagnosis("prints-nothing", "Your function prints no result.", failure)
        return Diagnosis(
            "returns-instead-of-printing",
            "Your function returns its result, so nothing appears on the screen. Here the result "
            "is for a person to read: use `print`.",
            failure,
        )
    if exercise.result_in and all(trial.before == trial.after for trial in attempt.trials):
        name = exercise.result_in[0]
        returns = "" if failure.run.value is None else " Returning a new value is not enough."
        return Diagnosis(
            "leaves-argument-unchanged",
            f"Your function must change `{name}` itself, and the caller finds it as it was."
            f"{returns} Did you write `{name} = ...`? That only moves the name to another value.",
            failure,
        )
    return None


def _returns_nothing(attempt: Attempt) -> Diagnosis | None:
    failure, functions = attempt.failure, functions_of(attempt.answer)
    if not failure.run.finished or failure.value is not None or failure.expected is None:
        return None
    if any(trial.value is not None for trial in attempt.trials):
        return None
    if all(_prints_its_result(trial) for trial in attempt.trials if trial.run.finished):
        return Diagnosis(
            "prints-instead-of-returning",
            "Your function prints its result but does not return it. `print` shows a value to "
            "a person. `return` hands it back to the code that made the call.",
            failure,
        )
    if functions and not can_return_a_value(functions[0].__code__):
        return Diagnosis(
            "no-return",
            "Your function never returns a value, so the caller gets `None`. "
            "Hand the result back with `return`.",
            failure,
        )
    lists = " `append` and `extend` give `None`." if isinstance(failure.expected, list) else ""
    return Diagnosis(
        "always-none",
        "Your function returns `None` whatever it is given. Is the `return` with the result "
        f"behind a test that is never true? Or is the result itself `None`?{lists}",
        failure,
    )


def _prints_its_result(trial: Trial) -> bool:
    if trial.expected is None:
        return True
    wanted = _words(trial.expected)
    if isinstance(trial.expected, str):  # A text result has its own headings and decoration.
        wanted &= _words(trial.given)
    return wanted <= _words(trial.run.dialogue.screens[-1])


def _words(value: object) -> set[str]:
    return set(re.findall(r"\w+", " ".join(map(str, flatten(value)))))


def _hard_coded(attempt: Attempt) -> Diagnosis | None:
    """There is one result only, and it is the right one for some case."""
    values = [trial.value for trial in attempt.trials if trial.value is not None]
    if not values or not all(same(value, values[0]) for value in values):
        return None
    fitting = [trial for trial in attempt.trials if trial.passed and trial.value is not None]
    constant = len(values) == len(attempt.trials)
    if not fitting or not all(trial.run.finished for trial in attempt.trials):
        return None
    if not (constant or len(fitting) == 1) or flatten(values[0]) == []:
        return None
    return Diagnosis(
        "hard-coded",
        "Your function knows only one result. That result suits one example, but the function "
        "has to work it out afresh from whatever it is given.",
        attempt.failure,
    )


def _wrong_type(attempt: Attempt) -> Diagnosis | None:
    failure = attempt.failure
    if isinstance(failure.value, Opaque) and failure.value.description.startswith("the function"):
        return Diagnosis(
            "returns-a-function",
            "Your function returns a function itself, and not its result. A call needs round "
            "brackets after the name, with any values inside them.",
            failure,
        )
    for got, wanted in zip(flatten(failure.value), flatten(failure.expected), strict=False):
        if isinstance(got, str) and not isinstance(wanted, str) and got.strip() == str(wanted):
            return Diagnosis(
                "returns-text",
                f"Your function gives the text `{describe(got)}` where `{describe(wanted)}` is "
                "needed. They look alike when printed, but the quotes mark text, and to Python "
                "they are not equal.",
                failure,
            )
        if type(got) is float and type(wanted) is int:
            return Diagnosis(
                "returns-decimal",
                f"Your function gives the decimal `{got}` where a whole number is needed. "
                "`/` and `float` always give decimals. `//` and `int` give whole numbers.",
                failure,
            )
    return None


def _one_size_only(attempt: Attempt) -> Diagnosis | None:
    """Every case of one size passes, and every smaller one fails."""
    sizes: dict[int, list[bool]] = {}
    for trial in attempt.trials:
        if trial.given and isinstance(trial.given[0], list):
            sizes.setdefault(len(flatten(trial.given[0])), []).append(trial.passed)
    working = [size for size, passes in sizes.items() if any(passes)]
    if len(sizes) < 3 or len(working) != 1 or not all(sizes[working[0]]):
        return None
    if working[0] == min(sizes):  # Most wrong answers get the smallest case right by luck.
        return None
    return Diagnosis(
        "one-size-only",
        f"Your function works for {working[0]} items, but not for other amounts. Is a fixed "
        "number written into it? `len` tells you how many there really are.",
        attempt.failure,
    )


def _broke_off(attempt: Attempt) -> Diagnosis | None:
    failure = attempt.failure
    run = failure.run
    if run.halt in _HALT_IDS:
        return Diagnosis(_HALT_IDS[run.halt], run.trouble, failure)
    if run.crash and run.crash.kind == "SystemExit":
        return Diagnosis("exits", run.trouble, failure)
    if run.halt is Halt.INPUT and not any(case.typed for case in attempt.cases):
        return Diagnosis(
            "asks-for-input",
            "Your function calls `input()`, but it should not ask anything. "
            "All that it needs arrives in its parameters.",
            failure,
        )
    return None


def _changes_argument(attempt: Attempt) -> Diagnosis | None:
    failure = attempt.failure
    if not failure.run.finished or not failure.changed_argument:
        return None
    if any(isinstance(argument, dict) for argument in failure.given):
        advice = "Put the results into a new dictionary."
        words = f"Your function changes the dictionary that the caller still needs. {advice}"
        return Diagnosis("changes-argument", words, failure)
    return Diagnosis(
        "changes-argument",
        "Your function changes the list that it was given, and the caller still needs that "
        "list. A second name for a list is not a copy, and `pop`, `extend` and `+=` all change "
        "a list. Build a new list, or work on a copy.",
        failure,
    )
