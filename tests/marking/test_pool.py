"""The marking processes."""

import io
import os
import sys

from cardkit.marking.jobs import Limits
from cardkit.marking.pool import run_jobs

STREAMS = ("stdin", "stdout", "stderr", "__stdin__", "__stdout__", "__stderr__")


class Console(io.TextIOBase):
    """A Windows console's stream, as it is once its descriptor leads somewhere else."""

    def write(self, *_):
        raise OSError("[WinError 6] The handle is invalid")

    readline = write


def attach_console():
    for name in STREAMS:
        setattr(sys, name, Console())
    return use_the_streams


def use_the_streams(channel):
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        print("♠ \udc81", file=stream, flush=True)
    os.write(1, b"straight to the descriptor")
    channel.tell({"read": sys.stdin.readline() + sys.__stdin__.readline()})


class JobAtAConsole:
    def __reduce__(self):
        """The task is unpickled as its process starts, which is when a console is attached."""
        return attach_console, ()

    def task(self):
        return None if hasattr(self, "read") else self

    def on_message(self, message):
        self.read = message["read"]

    def finish(self):
        pass


def test_a_process_that_began_at_a_windows_console_can_print_and_read():
    run_jobs([job := JobAtAConsole()], Limits(), workers=1)
    assert job.read == ""
