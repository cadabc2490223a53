import json

from tests.classes import DEAL, notebook, sheet, write
from tests.commands import run

SLIPS = (
    "import builtins, json, os, random\nrandom.seed = 42\nrandom.shuffle = None\n"
    "os.chdir(os.path.abspath(os.sep))\nbuiltins.sorted = 3\n"
)


def test_a_verdict_progress_and_a_widget_outlast_the_slips(fresh, work):
    fresh.run("from cardkit import check, progress\nfrom cardkit.views import TrickTable")
    fresh.run(SLIPS + DEAL)
    told = fresh.run("check(deal_columns)").text
    assert "Passed" in told and "To call it, write `random.seed(...)`" in told
    stored = json.loads((work / ".cardkit-progress.json").read_bytes())["exercises"]
    assert stored["deal_columns"]["status"] == "passed"
    assert fresh.run("progress()").text.startswith("1 of 34")
    assert "Column 1" in fresh.run("TrickTable(deal=deal_columns, seed=1)").text


def test_the_slip_may_come_before_the_kit_is_imported(fresh):
    fresh.run("import random\nrandom.seed = 42\n" + DEAL)
    assert "Passed" in fresh.run("from cardkit import check\ncheck(deal_columns)").text


def test_marking_outlasts_the_slips_above_or_inside_an_answer(tmp_path):
    slips = "    random.seed = 42\n    os.chdir(os.path.dirname(os.__file__))\n"
    inside = DEAL.replace("    return", f"{slips}    return")
    write(tmp_path / "in", {"a.ipynb": notebook(SLIPS, DEAL), "b.ipynb": notebook(SLIPS, inside)})
    assert run("grade", tmp_path / "in", "--out", tmp_path / "out", "--part", 2) == 0
    marks = sheet(tmp_path / "out")
    assert float(marks["a"]["deal_columns"]) == float(marks["b"]["deal_columns"]) > 0
