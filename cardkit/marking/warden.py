"""End the marking processes and remove their folders when the marker ends, however it ends.

Run as a script, this reads a line for each process that starts (`+PID`) or has been ended (`-PID`).
Its input closes when the marker is gone. It imports nothing of the kit, so that it starts quickly.
"""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress

_REMOVALS, _SECONDS_BETWEEN_REMOVALS = 20, 0.1


class Warden:
    """A process outside the marker's terminal. `folders` are removed only if the marker dies."""

    def __init__(self, folders: Sequence[str]) -> None:
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        self._process = subprocess.Popen(
            [sys.executable, "-P", __file__, *folders],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=flags,
        )

    def watch(self, pid: int) -> None:
        """Take charge of a process."""
        self._tell(f"+{pid}")

    def release(self, pid: int) -> None:
        """Forget a process, whose number may now be used again."""
        self._tell(f"-{pid}")

    def dismiss(self) -> None:
        """Let the warden go without doing anything."""
        self._tell("")
        self._process.communicate()

    def _tell(self, line: str) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.write(f"{line}\n".encode())


def end(pid: int) -> None:
    """End a marking process, and whatever it has started."""
    if sys.platform == "win32":
        import psutil

        with suppress(psutil.Error):
            process = psutil.Process(pid)
            for child in [*process.children(recursive=True), process]:
                with suppress(psutil.Error):
                    child.kill()
    else:
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def _keep_watch(folders: Sequence[str]) -> None:
    running: set[int] = set()
    for line in sys.stdin:
        if not line.strip():
            return
        running ^= {abs(int(line))}
    for pid in running:
        end(pid)
        with suppress(OSError):  # It may not have had a group of its own yet.
            os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))
    for _ in range(_REMOVALS):  # A process that is dying may still hold its folder.
        for folder in folders:
            shutil.rmtree(folder, ignore_errors=True)
        if not any(map(os.path.exists, folders)):
            return
        time.sleep(_SECONDS_BETWEEN_REMOVALS)


if __name__ == "__main__":
    _keep_watch(sys.argv[1:])
