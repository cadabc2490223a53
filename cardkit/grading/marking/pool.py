"""Run jobs side by side, each in a new process and folder, within limits.

This contains accidents. It is no security sandbox: the code can do whatever its user can.
"""

import json
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from multiprocessing.connection import wait
from multiprocessing.util import get_temp_dir
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol

from cardkit.grading.marking.apart import (
    KILLED,
    MAX_MESSAGE,
    Message,
    Send,
    is_from_outside,
    move_into,
)
from cardkit.grading.marking.limits import Limits
from cardkit.grading.marking.meter import SECONDS_BETWEEN_LOOKS, Meter
from cardkit.grading.marking.warden import Warden, end
from cardkit.runner.clock import leave_waiting_to_the_parent

_MAX_WRITTEN = 50_000_000
# Waiting uses no processor, so it has a limit of its own.
_CLOCK_FACTOR = 3
_SECONDS_TO_START = 60
_FORKS = "forkserver" in multiprocessing.get_all_start_methods()
_NEEDED_VARIABLES = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME")


class Job(Protocol):
    """Work that tells `{"step": name}` before each part that might not come back."""

    def task(self) -> Callable[[Send], None]:
        """Return what is left to do, in a form that can be pickled."""

    def on_message(self, message: Message) -> None:
        """Take any other message from the process."""

    def on_process_lost(self, step: str, why: str) -> bool:
        """Take note that a step ended the process. Return whether to start another."""

    def finish(self) -> None:
        """The job is over."""


class StartError(OSError):
    """A process came to an end before it had run any code of a student's."""


def cores() -> int:
    """Return how many processes can run at once."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 30)  # Windows cannot wait for many more.


def run_jobs(jobs: Iterable[Job], limits: Limits, workers: int, extra: dict[str, str]) -> None:
    """Jobs are drawn only as there is room for them. `extra` joins the bare environment."""
    waiting, running = iter(jobs), list[_Running]()
    with ExitStack() as stack:
        top = tempfile.mkdtemp(prefix="cardkit-")
        warden = Warden([top, *([get_temp_dir()] if _FORKS else [])])
        stack.callback(warden.dismiss)
        stack.callback(shutil.rmtree, top, ignore_errors=True)
        stack.callback(_close_all, running)
        start = partial(_Running, limits=limits, extra=extra, top=top, warden=warden)
        while True:
            while len(running) < workers and (job := next(waiting, None)):
                running.append(start(job))
            if not running:
                return
            signs = [sign for one in running for sign in (one.pipe, one.process.sentinel)]
            wait(signs, SECONDS_BETWEEN_LOOKS)
            for one in list(running):
                if (why := one.poll()) is None:
                    continue
                running.remove(one)
                one.close()
                if why and not one.step:
                    raise StartError(f"A marking process {why} as it started. {one.fault}")
                if why and one.job.on_process_lost(one.step, one.fault or why):
                    running.append(start(one.job))
                else:
                    one.job.finish()


def _close_all(running: list["_Running"]) -> None:
    for one in running:
        one.close()


class _Running:
    def __init__(
        self, job: Job, limits: Limits, extra: dict[str, str], top: str, warden: Warden
    ) -> None:
        self.job, self._limits, self._warden = job, limits, warden
        self.step = self.fault = ""
        self._folder = tempfile.mkdtemp(dir=top)
        self._done = False
        # A fork server has loaded the kit already, which saves half a second a hand-in.
        context: Any = multiprocessing.get_context("forkserver" if _FORKS else "spawn")
        if _FORKS:
            context.set_forkserver_preload(["cardkit.cli", __name__, f"{__package__}.preload"])
        self.pipe, theirs = context.Pipe(duplex=False)
        arguments = (job.task(), theirs, self._folder, limits, extra)
        self.process = context.Process(target=_in_the_process, args=arguments)
        with _bare_environment():
            self.process.start()
        warden.watch(self.process.pid)
        theirs.close()
        self._meter = Meter(self.process.pid, limits, _SECONDS_TO_START)

    def poll(self) -> str | None:
        """Return None while it runs, "" once it has finished, or else what went wrong."""
        alive = self.process.is_alive()
        try:
            while not self._done and self.pipe.poll():
                self._take(json.loads(self.pipe.recv_bytes(MAX_MESSAGE)))
        except (EOFError, OSError, ValueError):
            self.process.join(1)
            alive = False
        if self._done:
            return ""
        if alive:
            return self._meter.excess()
        return KILLED if is_from_outside(self.process.exitcode) else "ended the whole process"

    def _take(self, message: Message) -> None:
        if "step" in message:
            self.step, longest = message["step"], _CLOCK_FACTOR * self._limits.seconds
            self._meter = Meter(message["pid"], self._limits, longest, message["cpu"])
        elif "fault" in message:
            self.fault = message["fault"]
        elif "done" in message:
            self._done = True
        else:
            self.job.on_message(message)

    def close(self) -> None:
        """End the process and whatever it has started, and remove its folder."""
        end(self.process.pid)
        self.process.kill()
        self._warden.release(self.process.pid)
        self.process.join()
        self.process.close()
        self.pipe.close()
        shutil.rmtree(self._folder, ignore_errors=True)


@contextmanager
def _bare_environment() -> Iterator[None]:
    """A new process copies the environment, and runs the caller's script again, if it sees them."""
    own, script = dict(os.environ), sys.modules["__main__"]
    bare = {name: own[name] for name in _NEEDED_VARIABLES if name in own} | {
        "PATH": os.pathsep.join(
            [str(Path(sys.prefix, "Library", "bin")), os.defpath]
        ),  # For conda.
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
        "PYTHONSAFEPATH": "1",
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MPLBACKEND": "Agg",
        "OPENBLAS_NUM_THREADS": "1",
        "PIP_NO_INDEX": "1",
    }
    os.environ.clear()
    os.environ.update(bare)
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(own)
        sys.modules["__main__"] = script


def _in_the_process(
    task: Callable[[Send], None], pipe: Any, folder: str, limits: Limits, extra: dict[str, str]
) -> None:
    send_bytes, clock, leave, pid = pipe.send_bytes, time.process_time, os._exit, os.getpid()

    def send(message: Message) -> None:
        send_bytes(json.dumps({"cpu": clock(), "pid": pid} | message).encode("ascii"))

    try:
        _isolate_process(folder, limits, extra)
        task(send)
        send({"done": True})
    except MemoryError:
        send({"fault": f"used more than {limits.megabytes:,} MB of memory"})
    except Exception as error:
        send({"fault": f"could not be checked ({error!r:.200})"})
    finally:
        leave(0)  # Without waiting for any thread that an answer has left running.


def _isolate_process(folder: str, limits: Limits, extra: dict[str, str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    move_into(folder)
    os.environ.update(extra)
    sys.argv = [""]
    leave_waiting_to_the_parent()
    _silence_streams()
    if sys.platform != "win32":
        import resource

        os.setsid()
        # The first catches one huge request, and the last a process that has left its group.
        for kind, most in (
            (resource.RLIMIT_AS, 4 * limits.megabytes * 1_000_000),
            (resource.RLIMIT_FSIZE, _MAX_WRITTEN),
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_CPU, int(180 * limits.seconds)),
        ):
            with suppress(ValueError, OSError):  # macOS has no limit on address space.
                resource.setrlimit(kind, (most, most))


def _silence_streams() -> None:
    """Python's streams are replaced too: a Windows console's fails once its descriptor moves."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor, name in enumerate(("stdin", "stdout", "stderr")):
        os.dup2(nowhere, descriptor)
        mode = "r" if name == "stdin" else "w"
        stream = os.fdopen(descriptor, mode, encoding="utf-8", errors="replace", closefd=False)
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
