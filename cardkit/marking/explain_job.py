"""The job behind `cardkit explain`: one answer's account, made in a confined process."""

from functools import partial

from cardkit.checker.explanation import explain
from cardkit.marking.jobs import Channel, Message, Task
from cardkit.marking.judging import explain_absence
from cardkit.marking.worker import Workload


class ExplainJob:
    """Afterwards it has an `account`, or else a `trouble` that says why there is none."""

    def __init__(self, workload: Workload, exercise: str, seed: int) -> None:
        self._workload, self._exercise, self._seed = workload, exercise, seed
        self.account = self.trouble = ""
        self.has_fault = False

    def task(self) -> Task | None:
        """Return the work, until something has come of it."""
        if self.account or self.trouble:
            return None
        return partial(_explain, self._workload, self._exercise, self._seed)

    def on_message(self, message: Message) -> None:
        """Keep what the process has found."""
        self.account, self.has_fault = str(message["account"]), bool(message["has_fault"])
        self.trouble = "" if self.account else f"has no answer to try. {message['absence']}"

    def on_process_lost(self, step: str, why: str) -> None:
        """A statement is left out from now on. Anything else ends the job."""
        if not self._workload.casualties.note(step, why):
            self.trouble = f"has code that {why}."

    def finish(self) -> None:
        """The caller reads the outcome."""


def _explain(workload: Workload, name: str, seed: int, channel: Channel) -> None:
    course = workload.copy.course()
    loader = workload.loader(channel)
    for reading in loader.readings([name]):
        channel.announce(name)
        account, has_fault = explain(course[name], reading.answer, course, seed)
        heading = f"ANSWER: {name}, from {reading.origin.place}"
        channel.tell({"account": f"{heading}\n{account}", "has_fault": has_fault})
        return
    absence = explain_absence(loader, name, course).text
    channel.tell({"account": "", "has_fault": False, "absence": absence})
