"""Do a piece of work in a fork, so that nothing it does to the process outlives it."""

import json
import os
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

Message = dict[str, Any]
Send = Callable[[Message], None]

CAN_FORK = sys.platform not in ("win32", "emscripten")
KILLED = "could not be checked, since something else ended its process"
MAX_MESSAGE = 20_000_000
_MAX_DESCRIPTOR = 256


def is_from_outside(exit_code: int | None) -> bool:
    """Whether a process was ended by a signal that its own code does not bring about."""
    return CAN_FORK and exit_code in (-signal.SIGKILL, -signal.SIGTERM, -signal.SIGHUP)


def apart(work: Callable[[Send], Any], send: Send) -> Any:
    """Return what `work` returns, by way of JSON. Of its messages, only steps are passed on.

    If the fork dies, so does this process. Where there is no fork, the work is done here.
    """
    if sys.platform in ("win32", "emscripten"):
        return work(send)
    ours, theirs = os.pipe()
    if not (pid := os.fork()):
        _in_the_fork(work, theirs)
    os.close(theirs)
    with os.fdopen(ours, "rb") as pipe:
        while (line := pipe.readline(MAX_MESSAGE)).endswith(b"\n"):
            if "step" not in (message := json.loads(line)):
                break
            send({"step": str(message["step"]), "cpu": float(message["cpu"]), "pid": pid})
        else:
            message = {}
    exit_code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    if "returned" in message:
        return message["returned"]
    if "raised" in message:
        raise RuntimeError(message["raised"]) if message["raised"] else MemoryError
    if is_from_outside(exit_code):
        send({"fault": KILLED})
    os._exit(1)


def _in_the_fork(work: Callable[[Send], Any], pipe: int) -> None:
    dumps, clock, leave = json.JSONEncoder().encode, time.process_time, os._exit
    try:
        os.closerange(3, pipe)
        os.closerange(pipe + 1, _MAX_DESCRIPTOR)
        stream = os.fdopen(pipe, "w", encoding="ascii", buffering=1)

        def send(message: Message) -> None:
            stream.write(dumps(message | {"cpu": clock()}) + "\n")

        try:
            move_into(tempfile.mkdtemp())
            send({"returned": work(send)})
        except MemoryError:
            send({"raised": ""})
        except Exception as error:
            send({"raised": repr(error)})
    finally:
        leave(0)


def move_into(folder: str) -> None:
    """Make a folder the current one, the home, and the place for temporary files."""
    os.chdir(folder)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), folder))
    tempfile.tempdir = folder
