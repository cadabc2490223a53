"""Break a copy of the package, and see nbval fail on the lesson that relies on it."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.patience import SECONDS
from tests.students import ROOT

TRICK, DEALER = "notebooks/04_why_it_works.ipynb", "notebooks/07_dealer_simulation.ipynb"
EIGHTS = "notebooks/08_eights_rules.ipynb"
NBVAL = [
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


@pytest.mark.parametrize("name", BREAKS)
def test_breaking(tmp_path, name):
    file, old, new, seen = BREAKS[name]
    lesson = (
        DEALER
        if name in ("the dealer's bars", "a pyplot chart", "a prediction's answer")
        else TRICK
    )
    lesson = EIGHTS if name == "the eights table" else lesson
    lesson = "notebooks/demos.ipynb" if name == "a demo's bug switch" else lesson
    shutil.copytree(ROOT / "cardkit", tmp_path / "cardkit")
    shutil.copy(ROOT / lesson, tmp_path / "lesson.ipynb")
    target = tmp_path / "cardkit" / file
    source = target.read_text(encoding="utf-8")
    assert old in source
    target.write_text(source.replace(old, new), encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-vv", "--exitfirst", *NBVAL, "."],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONIOENCODING": "utf-8"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == (1 if seen else 0), done.stdout
    assert not seen or ("Cell outputs differ" in done.stdout and seen in done.stdout)
