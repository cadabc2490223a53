"""A marker that is held up fails nobody, and one that is killed leaves nothing behind."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count

import psutil
import pytest

from cardkit.marking import pool
from cardkit.marking.jobs import Limits
from cardkit.runner import run, watchdog
from tests.patience import SECONDS
from tests.students import ROOT, define

MARKER = """
import json, sys
from cardkit.marking import pool
from cardkit.marking.jobs import Limits
from tests.marking.marked import cells, marked
pool._CLOCK_FACTOR = 1
result = marked("deal_columns", cells(sys.argv[1]), limits=Limits(seconds=float(sys.argv[2])))
print(json.dumps([result.status, result.text]))
"""
# It says which process it is in, with a file in its own folder, and then does as the test asks.
ANSWER = """
import os, signal
def pause():
    if not os.path.exists(sign := f"sign-{{os.getpid()}}"):
        open(sign, "w").close()
        {then}
    return 3
N = {top}
def deal_columns(hand):
    return [hand[i::{inside}] for i in range(N)]
"""
posix = pytest.mark.skipif(sys.platform == "win32", reason="It needs signals.")


def until(condition):
    deadline = time.monotonic() + SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.fixture
def start(tmp_path):
    """Start a marker, and return it with the process that has reached `pause`."""
    started = []

    def start(then, at_the_top=False, seconds=2):
        top, inside = ("pause()", 3) if at_the_top else (3, "pause()")
        answer = ANSWER.format(then=then, top=top, inside=inside)
        (temporary := tmp_path / "t").mkdir()
        marker = psutil.Popen(
            [sys.executable, "-c", MARKER, answer, str(seconds)],
            cwd=ROOT,
            env=os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary)),
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        started.append(marker)
        until(lambda: any(temporary.rglob("sign-*")) or marker.poll() is not None)
        [sign] = temporary.rglob("sign-*")
        started.extend(marker.children(recursive=True))
        return marker, psutil.Process(int(sign.name.removeprefix("sign-")))

    yield start
    for process in started:
        with suppress(psutil.Error):
            process.kill()
    started[0].communicate()


@posix
@pytest.mark.parametrize(("everything", "at_the_top"), [(False, False), (True, True)])
def test_a_right_answer_passes_however_long_it_is_suspended(start, everything, at_the_top):
    marker, worker = start("signal.raise_signal(signal.SIGSTOP)", at_the_top)
    until(lambda: worker.status() == psutil.STATUS_STOPPED)
    held = [marker, *marker.children(recursive=True)] if everything else [worker]
    for process in held:
        process.suspend()
    time.sleep(7)  # Beyond the limits of both the guard and the pool.
    for process in held:
        process.resume()
    status, text = json.loads(marker.stdout.read())
    assert status == "passed", text


@posix
@pytest.mark.parametrize("at_the_top", [False, True])
def test_an_answer_whose_process_is_killed_is_not_checked(start, at_the_top):
    marker, worker = start("sum(range(10**13))", at_the_top, SECONDS)
    worker.kill()
    assert json.loads(marker.stdout.read())[0] == "not checked"


@pytest.mark.parametrize("how", ["kill", pytest.param("hang up", marks=posix)])
def test_nothing_outlives_the_marker(start, tmp_path, how):
    marker, worker = start("sum(range(10**15))", seconds=10 * SECONDS)
    children = marker.children(recursive=True)
    if how == "kill":
        psutil.Process(marker.pid).kill()
    else:
        os.killpg(marker.pid, 1)
    assert worker in children
    until(lambda: all(map(has_ended, children)))
    assert list((tmp_path / "t").iterdir()) == []


@pytest.mark.parametrize(
    ("status", "seconds_a_look", "looks", "why"),
    [
        (psutil.STATUS_SLEEPING, 3600, 1, None),
        (psutil.STATUS_SLEEPING, 0.1, 700, "was still waiting after 60 seconds"),
        (psutil.STATUS_STOPPED, 0.1, 900, None),
        (psutil.STATUS_STOPPED, 0.1, 7000, "could not be checked, since its process was held up"),
    ],
)
def test_only_a_wait_of_its_own_is_charged(monkeypatch, status, seconds_a_look, looks, why):
    monkeypatch.setattr(pool, "monotonic", count(0, seconds_a_look).__next__)
    monkeypatch.setattr(pool.Meter, "_look", lambda _: (0, 0, status))
    watched = pool.Meter(0, Limits(), wait=60, spent=0)
    assert [watched.excess() for _ in range(looks)][-1] == why


def test_in_a_notebook_one_long_pause_stops_nothing_but_a_loop_that_waits_is_stopped(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(watchdog, "perf_counter", lambda: now[0])
    monkeypatch.setattr(watchdog, "_SECONDS_OF_WAITING", 5)
    pausing = define("def f(turns):\n    for _ in range(turns):\n        now[0] += 90", "f")
    pausing.__globals__["now"] = now
    assert run(pausing, [1]).finished and run(pausing, [100]).endless
