"""Break a copy of the package, and see nbval fail on the lesson that relies on it."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.classes import write
from tests.patience import SECONDS
from tests.students import ROOT

TRICK, DEALER = "notebooks/04_why_it_works.ipynb", "notebooks/07_dealer_simulation.ipynb"
EIGHTS = "notebooks/08_eights_rules.ipynb"
NBVAL = [
    *("-opythonpath=nothing", "-pcardkit.release"),  # The unbroken copy spares nbval a slow import.
    *("--disable-plugin-autoload", "-pnbval.plugin", "--nbval", "--nbval-current-env"),
    f"--nbval-kernel-startup-timeout={SECONDS}",
]
BREAKS = {
    "nothing": ("__init__.py", "import", "import", None),
    "the reference": (
        "trick/moves.py",
        "columns[index % 3]",
        "columns[-index % 3]",
        "Column 2: ",
    ),
    "a chart's data": (
        "views/trick/position_chart.py",
        "plot(stops, path,",
        "plot(stops, path[::-1],",
        "Chart:",
    ),
    "a button's handler": (
        "views/trick/table.py",
        "self._show.choose(column)",
        "self._show.choose(2)",
        "Round 2 of 3",
    ),
    "the dealer's bars": (
        "views/blackjack/charts.py",
        "[shares.get(s, 0) for",
        "[s for",
        "stands:",
    ),
    "the eights table": ("eights/game.py", "self.seat = 0", "self.seat = 1", "Player 1 is to move"),
    "a demo's bug switch": (
        "views/demos.py",
        "self._wrong if",
        "self._right if",
        "and the bug",
    ),
    "a prediction's answer": ("../lesson.ipynb", "10S 6H AD", "10S 7H AD", "26 18"),
    "a pyplot chart": ("../lesson.ipynb", "bar(ends, games)", "bar(ends, games[::-1])", "bars:"),
}
LESSONS = {
    **dict.fromkeys(["the dealer's bars", "a pyplot chart", "a prediction's answer"], DEALER),
    "the eights table": EIGHTS,
    "a demo's bug switch": "notebooks/demos.ipynb",
}
# Each lesson stops at its first failure, which is written down beside it.
CONFTEST = """
import pytest

def pytest_runtest_setup(item):
    if (item.path.parent / "failure.txt").exists():
        pytest.skip()

@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed:
        (item.path.parent / "failure.txt").write_text(report.longreprtext, encoding="utf-8")
    return report
"""


@pytest.fixture(scope="module")
def broken(tmp_path_factory):
    """One run of nbval, on a folder for each break. A kernel imports the copy in its own folder."""
    top = write(tmp_path_factory.mktemp("breaks"), {"conftest.py": CONFTEST})
    for name, (file, old, new, _) in BREAKS.items():
        shutil.copytree(ROOT / "cardkit", top / name / "cardkit")
        shutil.copy(ROOT / LESSONS.get(name, TRICK), top / name / "lesson.ipynb")
        target = top / name / "cardkit" / file
        source = target.read_text(encoding="utf-8")
        assert old in source
        target.write_text(source.replace(old, new), encoding="utf-8")
    lessons = [f"{name}/lesson.ipynb" for name in BREAKS]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-vv", *NBVAL, *lessons],
        cwd=top,
        env=os.environ | {"PYTHONPATH": "", "PYTHONIOENCODING": "utf-8"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 1, done.stdout
    return top, done.stdout


@pytest.mark.parametrize("name", BREAKS)
def test_breaking(broken, name):
    (top, printed), seen = broken, BREAKS[name][-1]
    assert f"{name}/lesson" in printed
    if seen:
        failure = (top / name / "failure.txt").read_text(encoding="utf-8")
        assert "Cell outputs differ" in failure and seen in failure
    else:
        assert not (top / name / "failure.txt").exists(), printed
