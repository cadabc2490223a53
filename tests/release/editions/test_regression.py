"""`pytest` in an edition."""

import subprocess
import sys
import zipfile

import yaml

from tests.classes import write
from tests.commands import run, snapshot

SOLUTION = "solutions/11_colours_solution.ipynb"


def pytest_in(folder, *options):
    """Return the exit status, the tests that failed, and all that was printed."""
    command = [sys.executable, "-X", "utf8", "-m", "pytest", "-rf", "--color=no", *options]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    lines = done.stdout.splitlines()
    failed = {line[7:].partition(" - ")[0] for line in lines if line.startswith("FAILED ")}
    return done.returncode, failed, done.stdout


def edit(path, old, new):
    assert old in (text := path.read_text(encoding="utf-8"))
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_a_fresh_edition_and_an_untouched_copy_pass_and_are_left_as_they_were(edition):
    """If the example's outputs are stale, build a new edition and copy its notebook back."""
    assert run("copy", "02") == 0
    write(edition, {"hand-ins/ann/test_it.py": "1 / 0", "exercises/test_to_do.py": "1 / 0"})
    before = snapshot(edition)
    status, _, printed = pytest_in(edition, "--nbval", "-k", "not 02_dealing.ipynb", "-rp")
    assert status == 0, printed
    assert printed.count(f"{SOLUTION}::Cell 0") == 1 and snapshot(edition) == before


def test_a_stale_notebook_fails_until_it_is_built(edition):
    edit(edition / SOLUTION, '"execution_count": 1,', '"execution_count": null,')
    edit(edition / SOLUTION, '2H 3D 4C\\"))', '2H 3C 4C\\"))')
    write(edition, {"exercises/11_colours_workbook.ipynb": (edition / SOLUTION).read_bytes()})
    status, failed, printed = pytest_in(edition, "solutions")
    assert failed == {f"{SOLUTION}::{test}" for test in ("is built", "Cell 2", "workbook")}
    assert status == 1 and "run `cardkit build`" in printed
    assert run("build") == 0 and pytest_in(edition, "-k", "ipynb")[0] == 0


def test_a_broken_reference_plan_or_file_fails(edition):
    edit(edition / "cardkit_exercises.py", 'in "DH"', 'in "H"')
    edit(edition / "course.toml", '["03"]', '["33"]')
    write(edition, {"notebooks/12_cut_off.ipynb": '{"cells": ['})
    assert pytest_in(edition)[1] == {
        *("cardkit_exercises.py::is sound", "course.toml::is sound"),
        *("notebooks/12_cut_off.ipynb::is built", f"{SOLUTION}::Cell 3", f"{SOLUTION}::Cell 4"),
        f"{SOLUTION}::answers",
    }


def test_an_earlier_edition_gets_the_set_up_and_no_release_has_it(edition, capsys):
    (workflow := edition / ".github/workflows/test.yml").unlink()
    before = snapshot(write(edition, {"pytest.ini": "[pytest]"}))
    assert run("new", ".") == 0 and "-p cardkit.release.regression" in capsys.readouterr().out
    assert snapshot(edition) == before | {workflow: workflow.read_bytes()}
    steps = yaml.safe_load(workflow.read_bytes())["jobs"]["test"]["steps"]
    assert steps[-1] == {"run": "python -m pytest"}
    assert run("release", "--week", 1, "--out", "week.zip") == 0
    with zipfile.ZipFile(edition / "week.zip") as archive:
        assert not [name for name in archive.namelist() if "pytest" in name or ".github" in name]
