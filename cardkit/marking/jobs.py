"""What a job is: work for a marking process, the channel between the two, and the limits."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol

Message = dict[str, Any]


@dataclass(frozen=True)
class Limits:
    """Processor seconds for each answer or statement, and megabytes for the whole process."""

    seconds: float = 20
    megabytes: int = 1000


@dataclass(frozen=True)
class Channel:
    """A marking process's line to its job.

    `tell` sends a message, and `ask` waits for the reply too.

    `confine` must be called before any code of a student's runs. From then on `refusals` grows by
    each action that the process was not allowed.
    """

    tell: Callable[[Message], object]
    ask: Callable[[Message], Any]
    confine: Callable[[], object]
    refusals: list[str] = field(default_factory=list)

    def announce(self, step: str, seconds: float = 0) -> None:
        """Name a part of the work that might not come back.

        It gets the whole time limit, or these `seconds` if they are more.
        """
        self.tell({"step": step, "seconds": seconds})


Task = Callable[[Channel], None]


class Mishap(str):
    """The words for why a process was lost, when the hand-in's code may not be to blame."""


class Job(Protocol):
    """Work for one process at a time. A message may come from a hand-in, and so be anything."""

    def task(self) -> Task | None:
        """Return what is left to do, in a form that can be pickled. None ends the job."""

    def on_message(self, message: Message) -> object:
        """Take a message from the process, and return the reply if it has asked for one."""

    def on_process_lost(self, step: str, why: str) -> None:
        """Take note that a step has ended the process."""

    def finish(self) -> None:
        """The job is over."""


class InTurn:
    """A job that does several others, one after another, and `then` calls a function."""

    def __init__(self, jobs: Iterable[Job], then: Callable[[], object]) -> None:
        self._jobs, self._then = list(jobs), then

    def task(self) -> Task | None:
        """Return the next work of the first job that has any."""
        while self._jobs:
            if task := self._jobs[0].task():
                return task
            self._jobs.pop(0).finish()
        return None

    def on_message(self, message: Message) -> object:
        """Pass the message to the job that is under way."""
        return self._jobs[0].on_message(message)

    def on_process_lost(self, step: str, why: str) -> None:
        """Tell the job that is under way."""
        self._jobs[0].on_process_lost(step, why)

    def finish(self) -> None:
        """All of the jobs are over."""
        self._then()
