"""The audit hooks, on files and a server that the tests set up."""

import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from cardkit.runner.permissions import Permissions, RefusedError, read_only
from tests.students import ROOT

CHANGES = {
    "write": lambda file: file.write_text("new"),
    "append": lambda file: file.open("a"),
    "update": lambda file: file.open("r+"),
    "create": lambda file: file.with_name("other").touch(),
    "low level": lambda file: os.open(file, os.O_WRONLY | os.O_TRUNC),
    "delete": Path.unlink,
    "rename": lambda file: file.rename(file.with_name("other")),
    "truncate": lambda file: os.truncate(file, 0),
    "copy": lambda file: shutil.copy(file, file.with_name("other")),
    "folder": lambda file: file.with_name("other").mkdir(),
    "tree": lambda file: shutil.rmtree(file.parent),
    "database": lambda file: sqlite3.connect(file.with_name("other")),
    "process": lambda file: subprocess.run([sys.executable, "-c", "open(r'%s', 'w')" % file]),  # noqa: UP031
    "shell": lambda file: os.system(f'echo > "{file}"'),
}


@pytest.fixture
def file(tmp_path):
    (tmp_path / "save.txt").write_text("kept")
    return tmp_path / "save.txt"


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_nothing_is_changed(file, change):
    with read_only() as refusals, pytest.raises(RefusedError):
        change(file)
    assert refusals and list(file.parent.iterdir()) == [file] and file.read_text() == "kept"


def test_reading_is_allowed_and_so_is_writing_afterwards(file):
    with read_only() as refusals:
        assert file.read_text() == "kept" and list(file.parent.iterdir()) == [file]
    assert file.write_text("new") and refusals == []


def test_a_server_hears_nothing():
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket() as client:
        server.setblocking(False)
        with read_only() as refusals, pytest.raises(RefusedError):
            client.connect(server.getsockname())
        assert refusals == ["use the network"]
        with pytest.raises(BlockingIOError):
            server.accept()
        client.connect(server.getsockname())


def test_an_inner_block_reports_to_the_outer_one_and_does_not_end_it(file):
    with read_only() as outer:
        with read_only() as inner, pytest.raises(RefusedError):
            file.unlink()
        with pytest.raises(RefusedError):
            file.unlink()
    assert (len(inner), len(outer)) == (1, 2)


def test_other_threads_go_on_writing(file):
    go = threading.Event()
    writer = threading.Thread(target=lambda: go.wait() and file.write_text("new"))
    writer.start()
    with read_only():
        go.set()
        writer.join()
    assert file.read_text() == "new"


@pytest.mark.parametrize(
    ("name", "flags", "allowed"),
    [
        ("own/new", os.O_WRONLY, True),
        ("own/../given/new", os.O_WRONLY, False),
        ("owner/new", os.O_RDONLY, False),
        ("given/data", os.O_RDONLY, True),
        ("given/data", os.O_RDWR, False),
    ],
)
def test_a_path_counts_by_where_it_leads(tmp_path, name, flags, allowed):
    permissions = Permissions((str(tmp_path / "given"),), (str(tmp_path / "own"),))
    assert (not permissions.forbidden("open", (str(tmp_path / name), None, flags))) is allowed


def test_a_restricted_process_holds_all_its_threads(file):
    code = (
        "import pathlib, sys, threading\n"
        "from cardkit.runner.permissions import Permissions, restrict_process\n"
        "restrict_process(Permissions(), print)\n"
        "threading.Thread(target=pathlib.Path(sys.argv[1]).unlink).start()"
    )
    done = subprocess.run([sys.executable, "-c", code, file], cwd=ROOT, capture_output=True)
    assert done.stdout.startswith(b"change") and file.exists()
