"""What a job is: work for a marking process, the channel between the two, and the limits."""

from collections.abc import Callable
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
    """`tell` sends a message, and `ask` waits for the reply too.

    `confine` must be called before any code of a student's runs. From then on `refusals` grows by
    each action that the process was not allowed.
    """

    tell: Callable[[Message], object]
    ask: Callable[[Message], Any]
    confine: Callable[[], object]
    refusals: list[str] = field(default_factory=list)

    def announce(self, step: str) -> None:
        """Name a part of the work that might not come back. It gets the whole time limit."""
        self.tell({"step": step})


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
