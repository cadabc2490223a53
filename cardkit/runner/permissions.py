"""Refuse what code may not do to files, processes and the network, with Python's audit hooks.

The hooks see whatever goes through Python's own library, on every system and in a browser.
They do not see what a compiled library does by itself, or a write to a file that is already open.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NoReturn

_WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_READS_A_FOLDER = {"os.listdir", "os.scandir", "os.chdir"}
# Each of these events, with the number of paths that its arguments begin with.
_CHANGES_PATHS = {
    **dict.fromkeys(["os.remove", "os.rmdir", "os.mkdir", "os.truncate", "shutil.rmtree"], 1),
    **dict.fromkeys(["os.chmod", "os.chown", "os.chflags", "os.utime", "sqlite3.connect"], 1),
    **dict.fromkeys(["os.setxattr", "os.removexattr", "_winapi.CreateFile"], 1),
    **dict.fromkeys(["os.rename", "os.link", "os.symlink"], 2),
    **dict.fromkeys(["_winapi.CopyFile2", "_winapi.CreateJunction"], 2),
}
_EVENTS_BY_ACTION = {
    "start a program": (
        *("subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork"),
        *("os.forkpty", "os.startfile", "_posixsubprocess.fork_exec", "_winapi.CreateProcess"),
        "webbrowser.open",
    ),
    "reach another program": ("os.kill", "os.killpg", "_winapi.OpenProcess"),
    "use the network": (
        *("socket.connect", "socket.bind", "socket.sendto", "socket.sendmsg"),
        *("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"),
    ),
    "call the system directly": ("ctypes.dlsym", "ctypes.call_function", "winreg.CreateKey"),
}
_ACTIONS = {event: action for action, events in _EVENTS_BY_ACTION.items() for event in events}
_WATCHED = frozenset({"open", *_READS_A_FOLDER, *_CHANGES_PATHS, *_ACTIONS})
# A file that is given by its number was opened earlier, when that was allowed.
_ALSO_WHEN_READ_ONLY = {
    **dict.fromkeys(["os.putenv", "os.unsetenv"], "change the environment"),
    "os.truncate": "change a file",
}
_NO_FILES = (os.devnull, ":memory:")


class RefusedError(PermissionError):
    """Raised in place of a forbidden action. `action` follows "may not", as in "read `x.txt`"."""

    def __init__(self, action: str) -> None:
        super().__init__(f"This code may not {action} here.")
        self.action = action


@dataclass(frozen=True)
class Permissions:
    """The folders and files that code may read and change. With `readable=None` it reads any."""

    readable: tuple[str, ...] | None = None
    writable: tuple[str, ...] = ()

    def forbidden(self, event: str, arguments: tuple[Any, ...]) -> str:
        """Return the action of an audit event if it is forbidden, and otherwise ""."""
        if event in _ACTIONS:
            return _ACTIONS[event]
        changes = event in _CHANGES_PATHS or (event == "open" and arguments[2] & _WRITING_FLAGS)
        if not changes and self.readable is None:
            return ""
        allowed = self.writable if changes else (*self.writable, *(self.readable or ()))
        for path in arguments[: _CHANGES_PATHS.get(event, 1)]:
            if not isinstance(path, int) and not _is_within(
                name := os.fsdecode(path or "."), allowed
            ):
                return f"{'change' if changes else 'read'} `{name}`"
        return ""


def _is_within(path: str, places: tuple[str, ...]) -> bool:
    if path in _NO_FILES:
        return True
    return _real(path).startswith(_real_places(places))


def _real(path: str) -> str:
    """Return a path without links, ending in a separator so that `a` does not hold `ab`."""
    return os.path.normcase(os.path.realpath(path)).rstrip(os.sep) + os.sep


@lru_cache
def _real_places(places: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(_real, places))


def restrict_process(permissions: Permissions, on_refusal: Callable[[str], object]) -> None:
    """Hold every thread of this process to the permissions, for as long as it lives."""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _WATCHED and (action := permissions.forbidden(event, arguments)):
            on_refusal(action)
            raise RefusedError(action)

    sys.addaudithook(hook)


_refusals_by_thread: dict[int, list[str]] = {}
_scratch_folders: list[str] = []


@contextmanager
def always_writable(folder: str) -> Iterator[None]:
    """In the block, `read_only` does not hold for a folder that is about to be thrown away."""
    _scratch_folders.append(folder)
    try:
        yield
    finally:
        _scratch_folders.remove(folder)


def is_always_writable(path: str) -> bool:
    """Whether a path is in such a folder."""
    return bool(_scratch_folders) and _is_within(path, tuple(_scratch_folders))


@contextmanager
def read_only() -> Iterator[list[str]]:
    """In the block, this thread may only read. Yield the list of the actions that are refused."""
    _watch_threads()
    thread = threading.get_ident()
    outer, _refusals_by_thread[thread] = _refusals_by_thread.get(thread), []
    try:
        yield _refusals_by_thread[thread]
    finally:
        refusals = _refusals_by_thread.pop(thread)
        if outer is not None:
            _refusals_by_thread[thread] = outer
            outer += refusals


def is_read_only() -> bool:
    """Whether this thread is inside `read_only`."""
    return threading.get_ident() in _refusals_by_thread


def refuse(action: str) -> NoReturn:
    """Raise RefusedError, and note the action for `read_only`, in case the error is caught."""
    _refusals_by_thread.get(threading.get_ident(), []).append(action)
    raise RefusedError(action)


@cache
def _watch_threads() -> None:
    """A hook cannot be removed, so there is one, and it is added when it is first needed."""
    watched = _WATCHED.union(_ALSO_WHEN_READ_ONLY)

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in watched or not is_read_only():
            return
        permissions = Permissions(writable=tuple(_scratch_folders))
        if action := _ALSO_WHEN_READ_ONLY.get(event) or permissions.forbidden(event, arguments):
            refuse(action)

    sys.addaudithook(hook)
