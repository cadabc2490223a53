"""Drop most edits quickly, by trying many on one case inside a single guarded call.

To set a guarded call up takes far longer than a beginner's function does. An edit that gets
through here is then tried in the usual way.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from types import CodeType
from typing import Any

from cardkit.checker.judges import matches_expected
from cardkit.checker.search.laboratory import Laboratory
from cardkit.checker.search.program import Edit
from cardkit.checker.stage import Stage
from cardkit.checker.trial import Trial
from cardkit.runner import Renew, run
from cardkit.runner.experiments import InconclusiveError
from cardkit.runner.rewriting import swapped_code
from cardkit.runner.values import copied, plain, same

_EDITS_A_CALL = 12


def promising(lab: Laboratory, edits: Iterator[Edit], trial: Trial) -> Iterator[Edit]:
    """Yield the edits, without some after which the trial would still have a wrong result."""
    if not _only_the_result_counts(trial):
        yield from edits
    while not lab.is_spent and (some := [*islice(edits, _EDITS_A_CALL)]):
        waiting = deque((edit, code) for edit in some if (code := _code_of(lab, edit)))
        while waiting and not lab.is_spent:
            yield from _until_one_is_stopped(lab, waiting, trial)


def _only_the_result_counts(trial: Trial) -> bool:
    exercise, case = trial.exercise, trial.case
    is_elsewhere = exercise.kind.prints or exercise.kind.result_in or exercise.accept
    is_special = case.typed or case.repeat or case.raises or case.files is not None
    is_usual = exercise.kind.stage is Stage and exercise.judge is matches_expected
    return is_usual and not (is_elsewhere or is_special or exercise.is_withheld)


def _code_of(lab: Laboratory, edit: Edit) -> CodeType | None:
    with lab.editing(edit) as compiles:
        return edit.source.function.__code__ if compiles else None


def _until_one_is_stopped(
    lab: Laboratory, waiting: deque[tuple[Edit, CodeType]], trial: Trial
) -> Sequence[Edit]:
    """Take edits off the queue, and return those that give the right result."""
    attempt, results = lab.attempt, list[tuple[Edit, Any]]()
    recorder, seed = lab.recorder_for(trial.case), attempt.seed_for(trial.case)

    def perform(function: Callable[..., Any], arguments: list[Any], renew: Renew) -> None:
        while waiting:
            edit, code = waiting.popleft()
            lab.left -= Stage.effort + len(recorder.path)
            recorder.path.clear()
            recorder.other_steps = 0
            attempt.outside.restore()
            attempt.outside.seed(seed)
            renew()
            with swapped_code({edit.source.function: code}), suppress(Exception):
                results.append((edit, plain(function(*copied(arguments, {})))))

    answer, observer = attempt.answer, recorder.observer()
    with suppress(InconclusiveError), trial.stage.setting():
        run(answer, trial.case.arguments, budget=lab.budget, through=perform, observer=observer)
    lab.left -= lab.cost_of(recorder)
    return [edit for edit, result in results if same(result, trial.expected)]
