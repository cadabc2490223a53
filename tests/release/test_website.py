"""What `cardkit site` writes. That it runs is left to tests/browser/test_site.py."""

import asyncio
import io
import json
import re
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest

from cardkit.catalogue.courses import KIT
from cardkit.catalogue.worked import worked_variables
from cardkit.cli import main
from cardkit.common.usage import UsageError
from cardkit.release import destination
from cardkit.release.source import kit_solutions
from cardkit.release.website import build, in_browser
from cardkit.release.website.build import copy_pyodide
from cardkit.release.website.start.sitecustomize import Bytecode
from cardkit.release.wheels import site_wheels
from tests.classes import write
from tests.release.releases import WORKBOOK, as_handed_out, cells, release
from tests.students import ROOT

OWN = """
from cardkit.authoring import Case, Exercise, Lesson
def double(n): return 2 * n
DOUBLE = Exercise(reference=double, cases=lambda _: [Case(1)], hints=["Twice."], public=True)
LESSON = Lesson("11_twice", "11 Twice", [DOUBLE])
"""


@pytest.fixture
def jupyterlite():
    pytest.importorskip("jupyterlite_pyodide_kernel", reason="The `site` extra is not installed")


def names(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_solutions_come_only_when_asked_for_and_go_again(jupyterlite, tmp_path):
    parts = ("notebooks/11_twice", "exercises/11_twice_workbook", "solutions/11_twice_solution")
    empty = json.dumps({"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5})
    own = write(tmp_path / "own", {"mine.py": OWN} | {f"{name}.ipynb": empty for name in parts})
    site = write(tmp_path / "café site", {".git/HEAD": "mine"})
    assert main(["site", str(site), "--solutions", "--exercises", str(own / "mine.py")]) == 0
    assert {"cardkit_exercises.py", *(f"{name}.ipynb" for name in parts)} < names(site / "files")
    assert len(names(site / "files/solutions")) == len(kit_solutions(ROOT)) + 1

    write(site, {"CNAME": "mine"})
    assert main(["site", str(site)]) == 0
    course = [*ROOT.glob("notebooks/*_*.ipynb"), *ROOT.glob("exercises/*.ipynb")]
    assert {name: cells(site / "files" / name) for name in names(site / "files")} == {
        path.relative_to(ROOT).as_posix(): as_handed_out(path) for path in course
    }
    assert not [path for path in site.rglob("*") if "solution" in path.name]
    assert {"CNAME", ".git/HEAD", ".nojekyll", "index.html"} < names(site)
    settings = (site / "jupyter-lite.json").read_text(encoding="utf-8")
    extensions = json.loads(settings)["jupyter-config-data"]["federated_extensions"]
    assert {"cardkit", "cardkit-page"} < {one["name"] for one in extensions}
    assert len(extensions) == 5 and tmp_path.name not in settings
    (kernel,) = json.loads(settings)["jupyter-config-data"]["litePluginSettings"].values()
    assert re.fullmatch(
        r"https://.*/pyodide/v[\d.]+/full/", kernel["loadPyodideOptions"]["indexURL"]
    )
    assert (site / kernel["pyodideUrl"]).with_name("sitecustomize.txt").is_file()


def test_an_editions_site_has_its_files_and_nothing_of_the_kits_own_course(jupyterlite, tmp_path):
    source = release(tmp_path / "week 1", files={"notebooks/data/odds.csv": "1,2"}) / "course"
    build.build_site(tmp_path / "site", False, None, None, source)
    assert names(tmp_path / "site/files") == names(source)
    with zipfile.ZipFile(next(tmp_path.glob("site/kit/*/cardkit-*.whl"))) as wheel:
        notebooks = [name for name in wheel.namelist() if name.endswith(".ipynb")]
    assert notebooks == [f"cardkit/material/{WORKBOOK}"]


def test_a_missing_extra_is_explained(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(build, "find_spec", lambda name: None)
    assert main(["site", str(tmp_path / "site")]) == 2
    assert 'pip install ".[site]"' in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["."], "has files of its own, such as mine.py"),
        (["mine.py"], "is a file"),
        (["new", "--pyodide", "."], "has no readable pyodide-lock.json"),
        (["new", "--exercises", "other.py"], "There is no file other.py"),
        (["new", "--exercises", "mine.py"], "11_twice_workbook.ipynb is missing"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(
    jupyterlite, new_student, capsys, arguments, cause
):
    write(new_student, {"mine.py": OWN})
    assert main(["site", *arguments]) == 2
    assert cause in capsys.readouterr().err and names(new_student) == {"mine.py"}


def test_an_edited_list_removes_nothing_outside_the_site(tmp_path):
    listed = json.dumps({"files": ["../mine.txt", "old/page.html"]})
    write(tmp_path, {"mine.txt": "", "site/cardkit-site.json": listed, "site/old/page.html": ""})
    destination.publish(write(tmp_path / "built", {"index.html": ""}), tmp_path / "site")
    assert (tmp_path / "mine.txt").exists() and not (tmp_path / "site/old").exists()


def test_only_what_the_course_needs_of_pyodide_is_copied(tmp_path):
    needs = {"micropip": [], "ipython": ["prompt_toolkit"], "prompt-toolkit": []}
    needs |= {"matplotlib": ["numpy", "pillow"], "numpy": [], "pillow": [], "pandas": ["numpy"]}
    needs |= {"pytest": []}
    lock = {name: {"file_name": f"{name}.whl", "depends": more} for name, more in needs.items()}
    core = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]
    files = dict.fromkeys([*core, *(f"{name}.whl" for name in needs)], "")
    source = write(tmp_path / "all", files | {"pyodide-lock.json": json.dumps({"packages": lock})})
    assert copy_pyodide(source, tmp_path / "whole", "1") == []
    assert names(source) - names(tmp_path / "whole") == {"pandas.whl"}
    (source / "pillow.whl").unlink()
    assert copy_pyodide(source, tmp_path / "no charts", "1") == ["matplotlib"]
    (source / "prompt-toolkit.whl").unlink()
    with pytest.raises(UsageError, match="lacks ipython"):
        copy_pyodide(source, tmp_path / "no kernel", "1")


def test_kept_bytecode_serves_only_the_same_source_and_never_a_students_file():
    first = Bytecode("/lib", b"")
    for path in ("/lib/one.py", "/drive/trick.py"):
        first.compile(b"1", path, "eval")
    stored = first.to_store()
    assert b"/drive" not in stored and first.to_store() is None
    second = Bytecode("/lib", stored)
    assert eval(second.compile(b"1", "/lib/one.py", "eval")) == 1 and second.to_store() is None
    assert eval(second.compile(b"2", "/lib/one.py", "eval")) == 2 and second.to_store()
    of_another_python = Bytecode("/lib", b"\0\0" + stored[2:])
    assert of_another_python.compile(b"1", "/lib/one.py", "eval") and of_another_python.to_store()


def test_the_wheels_repeat_install_and_hold_no_whole_solution(tmp_path):
    assert (made := site_wheels()) == site_wheels()
    for name, data in made.items():
        (tmp_path / name).write_bytes(data)
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-compile", "--target", "in"]
    subprocess.run([*pip, *made], cwd=tmp_path, check=True, capture_output=True)
    assert len(list(tmp_path.glob("in/*.dist-info/licenses"))) >= len(made) - 1
    with zipfile.ZipFile(next(tmp_path.glob("cardkit-*.whl"))) as wheel:
        kept = wheel.read("cardkit/material/solutions/02_dealing_solution.ipynb")
    assert (
        kept.count(b'"cell_type": "code"') - 1 == kept.count(b"BEGIN SOLUTION") == 2
    )  # And set-up.


@pytest.mark.parametrize("path", [*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("solutions/*.ipynb")])
def test_matplotlib_is_fetched_before_any_chart(monkeypatch, path):
    fetched = SimpleNamespace()

    async def load(name):
        setattr(fetched, name, True)

    pyodide = SimpleNamespace(loadedPackages=fetched, loadPackage=load)
    monkeypatch.setitem(sys.modules, "pyodide_js", pyodide)
    for cell in json.loads(path.read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            assert asyncio.run(in_browser.fetch_libraries(cell["source"])) == cell["source"]
            if re.search(r"^import matplotlib", "".join(cell["source"]), re.MULTILINE):
                fetched.matplotlib = True  # The kernel sees to that itself.
            assert "image/png" not in str(cell["outputs"]) or hasattr(fetched, "matplotlib")
    if path.name.startswith(("01", "02", "03")):
        assert vars(fetched) == {}


def test_the_stand_in_for_pyplot_hands_over_once_matplotlib_has_come():
    code = """
from cardkit.release.website import in_browser
found, in_browser.find_spec = in_browser.find_spec, lambda name: None
in_browser.stand_in_if_missing()
import matplotlib.pyplot as plt
figure, axes = plt.subplots()
axes.bar([1], [2])[0].set_color("red")
in_browser.find_spec = found
in_browser.stand_in_if_missing()
print(plt.subplots.__module__)
"""
    printed = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8")
    assert printed.count("There is no chart") == 1 and printed.endswith("\nmatplotlib.pyplot\n")


def test_the_wheel_keeps_all_that_a_puzzle_needs(tmp_path):
    with zipfile.ZipFile(io.BytesIO(next(iter(site_wheels().values())))) as wheel:
        wheel.extractall(tmp_path)
    for name in KIT.in_workbooks:
        lesson = KIT.lesson_of[name]
        kept, whole = tmp_path / "cardkit/material" / lesson.solution, ROOT / lesson.solution
        assert worked_variables(kept, name).keys() == worked_variables(whole, name).keys()


def test_the_wheel_knows_the_text_that_a_workbook_comes_with_and_no_other_output():
    with zipfile.ZipFile(io.BytesIO(next(iter(site_wheels().values())))) as wheel:
        kept = wheel.read("cardkit/material/exercises/08_eights_rules_workbook.ipynb")
    outputs = [one for cell in json.loads(kept)["cells"] for one in cell.get("outputs", ())]
    assert {output["output_type"] for output in outputs} == {"stream"}
