"""Confine a marking process to its own folder and Python's libraries, with no network.

Python's audit hooks do that on every system. Linux's kernel enforces it too: Landlock for files,
TCP and signals, and seccomp for every other kind of socket.
"""

import errno
import os
import site
import sys
import sysconfig
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from cardkit.runner.permissions import Permissions, restrict_process

# What compiled libraries, time zones and fonts need.
_OF_THE_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/zoneinfo", "/etc/localtime", "/dev/urandom", "/etc/mime.types"),
    *("/usr/share/fonts", "/usr/local/share/fonts", "/System/Library/Fonts", "/Library/Fonts"),
)
_SOCKET_CALLS = ("socket", "io_uring_setup")


@cache
def libraries() -> tuple[str, ...]:
    """Return the folders and files that every hand-in may read.

    Python's path as a whole will not do: it may hold the instructor's own folder.
    """
    places = [Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib")]
    places += map(Path, [*site.getsitepackages()[-1:], site.getusersitepackages()])
    places += [
        Path(folder) for folder in sys.path if folder and any(Path(folder).glob("*.dist-info"))
    ]
    places += [Path(sys.base_prefix, name) for name in ("DLLs", "Library", "lib")]
    places += [Path(__file__).parents[1], *map(Path, _OF_THE_SYSTEM)]
    places += [Path(root, "Fonts") for root in [os.environ.get("SYSTEMROOT")] if root]
    return tuple(dict.fromkeys(str(place.resolve()) for place in places if place.exists()))


def kernel_enforces() -> bool:
    """Whether this system has Landlock."""
    if sys.platform == "linux":
        from py_landlock import Landlock, LandlockError

        with suppress(LandlockError, OSError):
            return bool(Landlock().abi_version)
    return False


def prepare() -> None:
    """Do the slow part of `confine` once, in the process that the others are forked from."""
    libraries()
    if sys.platform == "linux":
        kernel_enforces()
        _seccomp()


def confine(folder: str, refusals: list[str]) -> None:
    """Confine this process for as long as it lives. Add each refused action to `refusals`."""
    import ctypes  # noqa: F401  NumPy imports it, and it looks into the system as it loads.

    readable = libraries()
    sys.dont_write_bytecode = True
    sys.path[:] = [
        folder for folder in sys.path if folder and str(Path(folder).resolve()).startswith(readable)
    ]
    if sys.platform == "linux":
        _ask_the_kernel(readable, folder)

    def note(action: str) -> None:
        if not _is_importing(sys._getframe()):  # A library may look about as it loads.
            refusals.append(action)

    restrict_process(Permissions(readable, (folder,)), note)


def _is_importing(frame: FrameType | None) -> bool:
    while frame and not frame.f_code.co_filename.startswith(("<frozen importlib", "<hand-in")):
        frame = frame.f_back
    return frame is not None and frame.f_code.co_filename.startswith("<frozen importlib")


def _ask_the_kernel(readable: tuple[str, ...], folder: str) -> None:
    """A kernel that is too old, or a container that forbids this, leaves it to the audit hooks."""
    from py_landlock import AccessFs, Landlock, LandlockError

    with suppress(LandlockError, OSError):
        rules = Landlock(strict=False).allow_read_write(folder)
        rules.add_path_rule(folder, access=AccessFs.REFER)
        rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
        for place in readable:
            listing = AccessFs.READ_DIR if Path(place).is_dir() else AccessFs(0)
            rules.add_path_rule(place, access=AccessFs.READ_FILE | listing)
        rules.apply()
    if calls := _seccomp():
        with suppress(OSError):
            calls.load()


@cache
def _seccomp() -> Any:
    """Return a filter that refuses new sockets, or None where libseccomp is not installed."""
    try:
        import pyseccomp
    except RuntimeError:
        return None
    calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for name in _SOCKET_CALLS:
        calls.add_rule(pyseccomp.ERRNO(errno.EACCES), name)
    return calls
