"""Drop items from a failing input, as far as the exercise's own cases show that to be allowed."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from cardkit.checker.case import Case
from cardkit.checker.faults import CheckError
from cardkit.checker.search.laboratory import Laboratory, Trace
from cardkit.checker.search.variations import Piece
from cardkit.checker.trial import Trial
from cardkit.runner.experiments import InconclusiveError
from cardkit.runner.values import same_type

_SMALL_ENOUGH = 3
_MAX_TRIES, _MAX_CALLS = 60, 12


def shrunk(lab: Laboratory, trial: Trial) -> Trial | None:
    """Return a smaller trial that fails in the same way, if there is one."""
    arguments = trial.case.arguments
    lists = [index for index, value in enumerate(arguments) if type(value) in (list, tuple)]
    if len(lists) != 1 or len(arguments[lists[0]]) <= _SMALL_ENOUGH:
        return None
    if trial.run.halt or not lab.is_sealed or any(map(_is_linked, arguments, trial.given)):
        return None
    best = trial.case
    smaller = _smaller_cases(lab, trial, arguments, lists[0])
    for _ in range(_MAX_TRIES):
        if (case := next(smaller, None)) is None:
            break
        if _fails_alike(lab, case, trial):
            best, smaller = case, _smaller_cases(lab, trial, case.arguments, lists[0])
    return None if best is trial.case else lab.attempt.retry(best)


def smallest(lab: Laboratory, trial: Trial) -> tuple[Trial, list[tuple[Piece, Trial]]]:
    """Drop one piece after another for as long as the call fails alike.

    Also return each piece that is left, with the trial that passes without it.
    """
    smaller, twins = lab.variations.with_a_piece_less(trial), list[tuple[Piece, Trial]]()
    for _ in range(_MAX_TRIES):
        if (pair := next(smaller, None)) is None:
            break
        if (trace := tried(lab, pair[1])) and trace.passed:
            twins.append((pair[0], trace.trial))
        elif trace and _is_alike(trace, trial):
            trial, twins = trace.trial, []
            smaller = lab.variations.with_a_piece_less(trial)
    return trial, twins


def _is_linked(argument: Any, given: Any) -> bool:
    return type(given) is list and type(argument) not in (list, tuple)


def smaller_failure(lab: Laboratory, calls: Iterable[Sequence[Any]], model: Trial) -> Trial | None:
    """Return the first new call that is like the declared ones, and fails as `model` does."""
    cases = (lab.variations.case_like(model, call) for call in islice(calls, _MAX_CALLS))
    failing = (case for case in cases if case and _fails_alike(lab, case, model))
    return next(map(lab.attempt.retry, failing), None)


def _smaller_cases(
    lab: Laboratory, model: Trial, arguments: Sequence[Any], index: int
) -> Iterator[Case]:
    """Yield the case with a stretch cut out of its list, the longest stretches first."""
    items = arguments[index]
    for size in sorted({len(items) // 2, len(items) // 4, 3, 2, 1} - {0}, reverse=True):
        for start in range(len(items) - size, -1, -size):
            # An empty input is a case of its own, and would hide what goes wrong with the others.
            if rest := items[:start] + items[start + size :]:
                shorter = [*arguments[:index], rest, *arguments[index + 1 :]]
                yield from filter(None, [lab.variations.case_like(model, shorter)])


def _fails_alike(lab: Laboratory, case: Case, model: Trial) -> bool:
    trace = tried(lab, case)
    return bool(trace and _is_alike(trace, model))


def tried(lab: Laboratory, case: Case) -> Trace | None:
    """Run the answer on a new case. Return None if the reference cannot cope with that."""
    try:
        trace = lab.run(case)
        trace.trial.expected  # noqa: B018
    except (CheckError, InconclusiveError):
        return None
    return trace


def _is_alike(trace: Trace, model: Trial) -> bool:
    is_usual = same_type(trace.trial.expected, model.expected) or not model.expected
    return is_usual and not (trace.passed or trace.cut) and trace.trial.manner == model.manner
