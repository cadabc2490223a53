"""One case, and what an answer did with it. Judges and symptoms are functions of a trial."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from types import SimpleNamespace
from typing import Any, cast

from cardkit.checker.case import Case, names_of, raised
from cardkit.checker.faults import CheckError
from cardkit.runner import Run
from cardkit.runner.values import describe, plain, same


class StockObjection(StrEnum):
    """An objection that the checker acts on, where any other sentence is only shown."""

    DIFFERENT = "Your result differs from the expected one."


class _Arguments(SimpleNamespace):
    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"no parameter is called {name!r}. There is: {', '.join(vars(self))}")


@dataclass(frozen=True, eq=False)
class Trial:
    """One call of an answer, with all that a judge needs to know about it.

    All values are plain data: tuples are lists, and so are linked lists.
    """

    exercise: Any
    case: Case
    run: Run
    typist: Any
    stage: Any
    # Tries the same case on the exercise's reference.
    run_reference: Callable[[], "Trial"]

    @cached_property
    def given(self) -> list[Any]:
        """The arguments in order, as they were before the call."""
        return [plain(argument) for argument in self.stage.arguments]

    @cached_property
    def before(self) -> Any:
        """The same by name, as in `trial.before.numbers`."""
        return self._by_name(self.given)

    @cached_property
    def after(self) -> Any:
        """The arguments by name, as the answer left them."""
        return self._by_name(self.stage.arguments_after(self.run))

    def _by_name(self, values: Sequence[Any]) -> SimpleNamespace:
        return _Arguments(**dict(zip(self.exercise.signature, values, strict=False)))

    @cached_property
    def value(self) -> Any:
        """The result: what was returned, printed or left in an argument. None after an error."""
        if not self.run.finished:
            return None
        if self.case.raises:
            return self.run.value
        if self.exercise.kind.result_in:
            values = [getattr(self.after, name, None) for name in self.exercise.kind.result_in]
            return values if len(values) > 1 else values[0]
        if self.exercise.kind.prints:
            return "\n".join(line for lines in self.printed_lines for line in lines)
        return self.run.value

    @cached_property
    def printed_lines(self) -> list[list[str]]:
        """The lines before, between and after the replies, without prompts and complaints."""
        dialogue, screens = self.run.dialogue, []
        for reply, screen, prompt in zip(
            (None, *dialogue.replies), dialogue.screens, (*dialogue.prompts, ""), strict=True
        ):
            text = "" if reply in self.case.refused else screen.removesuffix(prompt)
            screens.append(screen_lines(text))
        return screens

    @property
    def files(self) -> dict[str, str]:
        """The text of each file that is in the call's folder afterwards."""
        return cast(dict[str, str], self.stage.files)

    @property
    def finished(self) -> bool:
        """Whether the call came to its end, without an error and without being stopped."""
        return self.run.finished

    @property
    def error(self) -> str:
        """The exception that ended the call, such as "IndexError: ...". Empty if there was none."""
        return self.run.error

    @property
    def endless(self) -> bool:
        """Whether the call had to be stopped, since it would not end."""
        return self.run.endless

    @property
    def printed(self) -> str:
        """All that the answer put on the screen."""
        return self.run.dialogue.shown

    @property
    def asked(self) -> int:
        """How many questions were answered."""
        return len(self.run.dialogue.replies)

    @cached_property
    def reference(self) -> "Trial":
        """The reference's trial of the same case, or as much of it as a release has recorded."""
        if self.exercise.is_withheld:
            if self.case not in self.exercise.recorded:
                raise CheckError(f"The result of {self} has not been handed out.")
            return cast(Trial, self.exercise.recorded[self.case])
        trial = self.run_reference()
        if not trial.run.finished:
            why = trial.run.error or trial.run.trouble
            raise CheckError(f"The reference for {self.exercise.name} fails on {trial}. {why}")
        return trial

    @cached_property
    def expected(self) -> Any:
        """A right result for this case."""
        if self.case.raises:
            return raised(self.case.raises)
        return plain(self.exercise.expect(self)) if self.exercise.expect else self.reference.value

    @cached_property
    def objection(self) -> Any:
        """What is wrong with a call that finished: a sentence, a `Mistake`, or None."""
        if not self.run.finished or self.stage.is_undecided:
            return None
        if not self.case.raises:
            return self.stage.objection(self) or self.exercise.judge(self)
        if same(self.value, self.expected):
            return None
        return (
            f"This call must raise `{names_of(self.case.raises)}`, and yours ends without an error."
        )

    @property
    def merely_differs(self) -> bool:
        """Whether the result is wrong, and the judge has no more to say about it than that."""
        return self.objection is StockObjection.DIFFERENT

    @property
    def lacks_a_result(self) -> bool:
        """Whether the call finished with None, where a right answer has a result."""
        is_needed = not self.case.raises and self.run.finished and self.value is None
        return is_needed and self.expected is not None

    @property
    def changed_argument(self) -> bool:
        """Whether the answer changed what it was meant to leave alone."""
        if self.exercise.in_place and not self._must_refuse_first:
            return False
        return not same(self.run.arguments, self.given, lenient=True)

    @property
    def _must_refuse_first(self) -> bool:
        """Whether the call must raise, and the reference does so before it changes anything."""
        if not (self.case.raises and self.finished):
            return False
        return same(vars(self.reference.after), vars(self.before), lenient=True)

    @property
    def wrong(self) -> bool:
        """Whether the call broke off or met an objection. A changed argument does not count."""
        return not self.run.finished or self.objection is not None

    @property
    def passed(self) -> bool:
        """Whether nothing at all was wrong."""
        return not self.wrong and not self.changed_argument

    @property
    def manner(self) -> tuple[object, ...]:
        """How the trial ends, apart from its values."""
        error = self.run.crash and self.run.crash.kind
        return error, self.run.halt, tuple(self.run.lines[-1:]), self.wrong, self.value is None

    def ends_like(self, other: "Trial") -> bool:
        """Whether both have the same result, or broke off in the same way."""
        return same(self.ending(), other.ending(), lenient=True)

    def ending(self) -> list[Any]:
        """Return the result, or the way in which the call broke off, as plain data."""
        left = self.stage.arguments_after(self.run) if self.exercise.compare_arguments else None
        error = self.run.crash and self.run.crash.kind
        if error in ("AttributeError", "NameError"):  # Another name is another mistake.
            error = self.run.error.rpartition(" has no ")[2]
        files = [] if self.case.files is None else [self.files]
        return [self.value, self.run.halt and self.run.halt.name, error, left, *files]

    def __str__(self) -> str:
        shown = (describe(plain(value, keep_tuples=True)) for value in self.stage.arguments)
        return str(self.stage.call(self) or f"`{self.exercise.name}({', '.join(shown)})`")


Symptom = Callable[[Trial], object]
"""A test on one trial. It must not raise, whatever the answer did."""


def screen_lines(text: str) -> list[str]:
    """Return printed lines, without spaces at their ends or empty lines around them."""
    return [line.rstrip() for line in text.rstrip().lstrip("\n").splitlines()]
