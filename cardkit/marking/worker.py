"""Mark one hand-in, inside its process. It asks its job for one order after another."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from cardkit.catalogue.courses import Course
from cardkit.marking.course_copies import CourseCopy
from cardkit.marking.hand_ins.documents import DataFiles, Document
from cardkit.marking.jobs import Channel
from cardkit.marking.judging import AN_ANSWER, Judge, Judged, explain_absence, unread_files
from cardkit.marking.loading import Loader, Reading
from cardkit.marking.program_run import Casualties, Guard
from cardkit.marking.referee import Inputs, observe
from cardkit.marking.stand_ins import StandIns, hands_over, remote_reference
from cardkit.runner.given_classes import bases_of
from cardkit.runner.variables import variables_of

SEVERAL_FILES = "the best of several files counts"
_FILES_NAMED = 4


@dataclass(frozen=True)
class Order:
    """Exercises to judge. With `secret`, their secret cases are tried too.

    `stand_ins` name earlier answers whose references are to take their place. `inputs` has the
    marking cases of each exercise that is judged outside the process.
    """

    exercises: tuple[str, ...]
    secret: bool = False
    stand_ins: tuple[str, ...] = ()
    inputs: Mapping[str, Inputs] = field(default_factory=dict)


@dataclass(frozen=True)
class Workload:
    """One hand-in, and what its process needs in order to run it."""

    documents: Sequence[Document]
    data: DataFiles
    copy: CourseCopy
    casualties: Casualties = field(default_factory=Casualties)

    def loader(self, channel: Channel) -> Loader:
        """Confine the process, and return a loader that announces each statement."""
        channel.confine()
        channel.announce("reading")
        guard = Guard(channel.announce, self.casualties, channel.refusals)
        return Loader(self.documents, self.data, self.copy.set_ups, guard, self.copy.tested)


def mark(workload: Workload, seed: int, channel: Channel) -> None:
    """Carry out the job's orders until it has none for this process."""
    course = workload.copy.course()
    loader = workload.loader(channel)
    marker = _Worker(loader, Judge(course, seed, loader.guard), course, channel)
    while order := channel.ask({"order": "next"}):
        marker.carry_out(order)


class _Worker:
    def __init__(self, loader: Loader, judge: Judge, course: Course, channel: Channel) -> None:
        self._loader, self._judge, self._course, self._channel = loader, judge, course, channel

    def carry_out(self, order: Order) -> None:
        """Send a result for each reading, until one passes."""
        wanted, unread = dict.fromkeys(order.exercises), set(order.exercises)
        self._channel.tell({"uses": {name: self._loader.earlier_answers(name) for name in wanted}})
        stand_ins = {name: self._reference(name) for name in order.stand_ins}
        for reading in self._loader.readings(wanted, stand_ins):
            name = reading.exercise
            unread.discard(name)
            if stand_ins and hands_over(reading, stand_ins):
                continue
            judged = self._judge.judge(reading, order.secret, explain=not stand_ins)
            if judged and self._passes(order, reading, judged, stand_ins):
                del wanted[name]
        for name in () if stand_ins else wanted:
            absence = [explain_absence(self._loader, name, self._course)] if name in unread else []
            for result in (*unread_files(self._loader, name), *absence):
                self._channel.tell({"exercise": name, "result": vars(result)})

    def _reference(self, name: str) -> Callable[..., object]:
        if name in self._course and not self._course[name].is_withheld:
            return self._course[name].reference
        return remote_reference(
            lambda given, replies: self._channel.ask({"call": name, "with": [given, replies]})
        )

    def _passes(self, order: Order, reading: Reading, judged: Judged, stand_ins: StandIns) -> bool:
        """Send what was judged, and return whether it counts as a pass."""
        name, result = reading.exercise, judged.result
        result = replace(result, remark=result.remark or self._several_files(name))
        if stand_ins:
            result = replace(result, stand_ins=_called(judged, stand_ins))
        message = {"exercise": name, "result": vars(result), "mentions": _names_in(reading.answer)}
        if name in order.inputs and judged.runs and result.status in ("passed", "failed"):
            begin = partial(self._channel.announce, AN_ANSWER + name)
            observed = observe(self._course[name], reading.answer, order.inputs[name], begin)
            return bool(self._channel.ask(message | {"observed": observed}))
        self._channel.tell(message)
        return result.status == "passed"

    def _several_files(self, name: str) -> str:
        files = [
            program.document.name for program in self._loader.programs if program.answers(name)
        ]
        more = " and more" if len(files) > _FILES_NAMED else ""
        return f"{SEVERAL_FILES}: {', '.join(files[:_FILES_NAMED])}{more}" * (len(files) > 1)


def _names_in(answer: object) -> list[str]:
    """Return the outside names that an answer or its helpers use, and those of its bases."""
    bases = bases_of(answer) if isinstance(answer, type) else []
    return [*(variable.name for variable in variables_of(answer)), *(b.__name__ for b in bases)]


def _called(judged: Judged, stand_ins: StandIns) -> list[str]:
    """One that no case has called has done its work while the answer was loaded."""
    called = [
        n for n, stand_in in stand_ins.items() if any(run.did_call(stand_in) for run in judged.runs)
    ]
    return called or list(stand_ins)
