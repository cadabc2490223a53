"""How a case becomes a real call, for an answer that takes or gives more than plain data."""

import marshal
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import cached_property, partial
from typing import Any

from cardkit.checker.case import Case
from cardkit.checker.mistake import Objection
from cardkit.checker.trial import Trial
from cardkit.report import Block
from cardkit.runner import Renew, Run, Typist
from cardkit.runner.given_classes import classes_among, sharing
from cardkit.runner.scratch import scratch_folder
from cardkit.runner.values import copied, plain, same


class Stage:
    """Sets up and makes one trial's call, and keeps the evidence. This one adds nothing."""

    effort = 130
    """What a trial costs apart from the answer's own lines, in steps of the search.

    A case that costs the whole allowance is left out of the search.
    """

    is_undecided = False
    """Whether a release has left out what it would take to judge this trial. It then passes."""

    def __init__(self, answer: Callable[..., Any], case: Case) -> None:
        self.answer, self.case = answer, case
        self.arguments: Sequence[Any] = case.arguments
        self.live: list[Any] = []  # The copies that the answer works on.
        self.files: dict[str, str] = {}  # Those that it has left in its folder.

    def typist(self) -> Typist:
        """Return whoever answers the questions of this call."""
        return self.case.new_typist()

    @contextmanager
    def setting(self) -> Iterator[None]:
        """What must hold while the answer runs. It is entered outside the guard."""
        files = self.case.files
        folder = nullcontext(self.files) if files is None else scratch_folder(files, self.answer)
        with folder as self.files, sharing(self.given_classes(), self.answer):
            yield

    def given_classes(self) -> Iterable[type]:
        """Return the instructor's classes of which the answer is given objects."""
        return classes_among(self.arguments)

    def perform(self, function: Callable[..., Any], arguments: list[Any], renew: Renew) -> Any:
        """Make the call, under the guard, on copies of `self.arguments`. Return its result.

        An error here is the check's own, unless it comes out of `function` or `as_student`.
        """
        return function(*arguments)

    @property
    def has_a_sketch(self) -> bool:
        """Whether `sketch` does all that `perform` does. A subclass must say so for itself."""
        return type(self) is Stage

    def sketch(self) -> tuple[Any, Any]:
        """Make the call with no evidence kept. Return its result, and its arguments afterwards.

        The search does this thousands of times on one stage, under the guard.
        """
        arguments = self._copy_of_the_arguments()
        return self.answer(*arguments), arguments

    @cached_property
    def _copy_of_the_arguments(self) -> Callable[[], list[Any]]:
        arguments = [*self.arguments]
        try:  # Each step of a copy in Python would be slowed by the guard.
            return partial(marshal.loads, marshal.dumps(arguments))
        except ValueError:
            return lambda: copied(arguments, {})

    def arguments_after(self, run: Run) -> list[Any]:
        """Return the arguments as the answer left them. A list is a list, however long it grew."""
        pairs = zip(self.arguments, run.arguments, strict=False)
        return [[new] if type(old) is list and type(new) is not list else new for old, new in pairs]

    def arguments_from(self, values: Sequence[Any]) -> Sequence[Any] | None:
        """Return what a new case must hold for `self.arguments` to be these values.

        That is None if the stage needs more of a case than any such values can give.
        """
        return values if type(self) is Stage else None

    def objection(self, trial: Trial) -> Objection:
        """Say what is wrong whatever the exercise. The judge is asked only if nothing is."""
        return None

    def harm(self, trial: Trial, variables: Mapping[str, Any]) -> str:
        """Say what damage has been done so far, in words that follow "Line 3".

        It is asked before each line while the failed `trial` is run again on this stage.
        `variables` are those of the answer's function.
        """
        changed = trial.changed_argument and not same(plain(self.live), trial.given, lenient=True)
        return "is the first to change what the function was given" if changed else ""

    def observable(self, trial: Trial) -> object:
        """Return what a student's test could see of a call, as plain data."""
        left = self.arguments_after(trial.run) if trial.exercise.in_place else None
        return [trial.value, left] if trial.finished else None

    def difference(self, trial: Trial) -> tuple[Any, Any]:
        """Return the wrong result of the last call that a trial made, and a right one."""
        return trial.value, trial.expected

    def failed_in(self, trial: Trial) -> str | None:
        """Name the method in whose call a class's trial went wrong."""
        return None

    def call(self, trial: Trial) -> str:
        """Say what was tried, if the function's name and the arguments do not."""
        return ""

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterable[Block]:
        """Show what happened. `comparison` is the expected result beside the answer's."""
        return comparison

    def exhibits(self, trial: Trial) -> Iterable[Block]:
        """Show what is too large to stand before the explanation."""
        return ()

    def stepper(self, trial: Trial) -> Callable[[], object] | None:
        """Return what opens a part of the trial line by line, if the whole would be too long."""
        return None

    def remark(self) -> str:
        """Advice on an answer that passes."""
        return ""
