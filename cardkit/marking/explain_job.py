"""The job behind `cardkit check` and `cardkit explain`: one answer, in a confined process."""

from functools import partial

from cardkit.checker import examine
from cardkit.checker.explanation import explain
from cardkit.marking.jobs import Channel, Message, Task
from cardkit.marking.judging import explain_absence
from cardkit.marking.worker import Workload


class ExplainJob:
    """The job of judging one answer.

    Afterwards it has an `account`, or the words for the answer's `absence`, or else `trouble`.

    The account is the verdict, and if it is `in_full` also how that came about.
    """

    def __init__(self, workload: Workload, exercise: str, seed: int, in_full: bool) -> None:
        self._workload = workload
        self._task = partial(_explain, workload, exercise, seed, in_full)
        self.account = self.absence = self.trouble = self.status = ""
        self.has_fault = False

    def task(self) -> Task | None:
        """Return the work, until something has come of it."""
        return None if self.account or self.absence or self.trouble else self._task

    def on_message(self, message: Message) -> None:
        """Keep what the process has found."""
        self.account, self.absence, self.status = (
            str(message.get(key, "")) for key in ("account", "absence", "status")
        )
        self.has_fault = bool(message.get("has_fault"))

    def on_process_lost(self, step: str, why: str) -> None:
        """A statement is left out from now on. Anything else ends the job."""
        if not self._workload.casualties.note(step, why):
            self.trouble = f"has code that {why}."

    def finish(self) -> None:
        """The caller reads the outcome."""


def _explain(workload: Workload, name: str, seed: int, in_full: bool, channel: Channel) -> None:
    course = workload.copy.course()
    loader = workload.loader(channel)
    for reading in loader.readings([name]):
        channel.announce(name)
        if in_full:
            account, has_fault = explain(course[name], reading.answer, course, seed)
            heading = f"ANSWER: {name}, from {reading.origin.place}"
            channel.tell({"account": f"{heading}\n{account}", "has_fault": has_fault})
        else:
            verdict = examine(course[name], reading.answer, course, seed).for_a_page()
            channel.tell({"account": verdict.message, "status": verdict.status})
        return
    absence = explain_absence(loader, name, course)
    channel.tell({"absence": absence.text, "status": absence.status})
