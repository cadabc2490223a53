"""A hand-in reaches nothing but its own folder. The files and servers here are the tests' own."""

import socket
import sys

import pytest

from cardkit.marking.confinement import confine
from cardkit.marking.jobs import Limits
from cardkit.marking.pool import run_jobs
from tests.classes import DEAL, notebook, page, sheet, write
from tests.commands import run
from tests.marking.marked import cells, marked

WITH_N = "def deal_columns(hand):\n    return [list(hand[i::N]) for i in range(N)]\n"


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        listening.setblocking(False)
        yield listening


def was_reached(server):
    try:
        server.accept()[0].close()
    except BlockingIOError:
        return False
    return True


def test_a_classmates_answer_cannot_be_borrowed(tmp_path):
    theirs = tmp_path / "class" / "honest.py"
    borrower = notebook(f"exec(open({str(theirs)!r}).read())", "check(deal_columns)")
    folder = write(tmp_path / "class", {"honest.py": DEAL, "borrower.ipynb": borrower})
    assert run("grade", folder, "--out", out := tmp_path / "out", "--part", 2) == 0
    rows = sheet(out)
    assert (rows["honest"]["deal_columns"], rows["borrower"]["deal_columns"]) == ("1", "")
    assert "which marking does not allow" in rows["borrower"]["remarks"]
    assert "hand[0::3]" not in page(out, "borrower")


@pytest.mark.parametrize(
    "action",
    [
        "open(FILE).read()",
        "open(FILE, 'w').close()",
        "open(FILE + '.new', 'x').close()",
        "os.listdir(os.path.dirname(FILE))",
        "os.remove(FILE)",
        "os.rename(FILE, 'mine')",
        "os.symlink(FILE, 'link') or open('link').read()",
        "__import__('shutil').copy(FILE, 'mine')",
        "__import__('subprocess').run([sys.executable, '-c', ''])",
        "__import__('socket').create_connection(('127.0.0.1', PORT))",
    ],
)
@pytest.mark.parametrize("inside", [False, True])
def test_nothing_outside_can_be_read_changed_or_reached(tmp_path, server, action, inside):
    file = write(tmp_path, {"private.txt": "the instructor's"}) / "private.txt"
    start = f"import os, sys\nFILE, PORT = {str(file)!r}, {server.getsockname()[1]}"
    three = f"def three():\n    {action}\n    return 3"
    uses = [WITH_N.replace("N", "three()")] if inside else ["N = three()", WITH_N]
    result = marked("deal_columns", cells(start, three, *uses))
    assert result.status == "not checked", result.text
    assert [one.read_text() for one in tmp_path.iterdir()] == ["the instructor's"]
    assert not was_reached(server)


def test_its_own_folder_and_pythons_libraries_are_open():
    usual = """
import os, pathlib, shutil, sqlite3, statistics, tempfile, zoneinfo, numpy
os.makedirs("a/b")
pathlib.Path("a/b/n.txt").write_text("3")
os.rename("a/b/n.txt", "n.txt")
shutil.rmtree("a")
tempfile.TemporaryFile().close()
sqlite3.connect("cards.db").execute("create table cards (name)")
zoneinfo.ZoneInfo("Europe/Paris")
N = int(numpy.loadtxt("n.txt"))
"""
    result = marked("deal_columns", cells("from cardkit import check", usual, WITH_N))
    assert (result.status, result.remark) == ("passed", ""), result.text


class WithoutAuditHooks:
    """Confines a process by the kernel's means alone, as compiled code would meet them."""

    def __init__(self, file, port):
        self.file, self.port, self.refused = file, port, None

    def task(self):
        return self.try_things if self.refused is None else None

    def try_things(self, channel):
        sys.addaudithook = lambda hook: None
        confine(".", [])
        actions = {
            "read": self.file.read_text,
            "write": self.file.with_name("new").touch,
            "tcp": lambda: socket.create_connection(("127.0.0.1", self.port)),
            "udp": lambda: socket.socket(type=socket.SOCK_DGRAM),
            "own": lambda: open("own", "w").close(),  # noqa: PTH123, PLW1514
        }
        refused = []
        for name, action in actions.items():
            try:
                action()
            except PermissionError:
                refused.append(name)
        channel.tell({"refused": refused})

    def on_message(self, message):
        self.refused = message["refused"]

    def finish(self):
        pass


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux's kernel is asked.")
def test_on_linux_the_kernel_refuses_too(tmp_path, server):
    file = write(tmp_path, {"private.txt": "the instructor's"}) / "private.txt"
    run_jobs([job := WithoutAuditHooks(file, server.getsockname()[1])], Limits(), workers=1)
    assert job.refused == ["read", "write", "tcp", "udp"] and not was_reached(server)
