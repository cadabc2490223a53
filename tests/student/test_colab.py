"""Colab, as far as a mock of its one call can show. tests/colab/run.py has its versions too."""

import json
import sys
import tomllib
import zipfile
from io import BytesIO
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from cardkit.common.usage import UsageError
from cardkit.release.editions.colab import for_colab, require_an_address
from cardkit.student import colab
from cardkit.student.submit import Readme, submit
from tests.classes import DEAL, notebook, write
from tests.students import ROOT


def test_no_bound_would_change_one_of_colabs_versions():
    lines = (ROOT / "tests/colab/pins.txt").read_text("utf-8").splitlines()
    pins = {canonicalize_name(name): pin for name, _, pin in (x.partition("==") for x in lines)}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needs = {canonicalize_name(r.name): r for r in map(Requirement, project["dependencies"])}
    shared = needs.keys() & pins.keys()
    assert len(shared) > 15
    assert [name for name in shared if pins[name] not in needs[name].specifier] == []


def on_colab(monkeypatch, reply):
    messages = SimpleNamespace(blocking_request=lambda kind, timeout_sec: reply)
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace())
    monkeypatch.setitem(sys.modules, "google.colab._message", messages)


def test_the_form_packs_the_notebook_that_the_page_has(monkeypatch, tmp_path):
    page = json.loads(notebook("%pip install --quiet course.whl\nimport cardkit", DEAL))
    on_colab(monkeypatch, {"ipynb": page})
    packed = submit(tmp_path, "02", Readme("Ann", "ann"))
    assert "1 of 2." in packed.report.message
    assert colab.COPY in zipfile.ZipFile(packed.path).namelist()


def test_an_old_copy_is_never_packed_in_its_place(monkeypatch, tmp_path):
    on_colab(monkeypatch, None)
    with pytest.raises(UsageError, match="has not sent this notebook"):
        submit(write(tmp_path, {colab.COPY: notebook(DEAL)}), "02", Readme("Ann", "ann"))


def test_the_wheel_brings_the_courses_files_and_replaces_none(monkeypatch, tmp_path):
    course = {"cardkit_exercises.py": b"#", "exercises/data/a.txt": b"a", "exercises/b.py": b"b"}
    given = for_colab(course | {"exercises/11.ipynb": notebook("x")}, "https://a.example")
    (name,) = (name for name in given if name.endswith(".whl"))
    first = json.loads(given["exercises/11.ipynb"])["cells"][0]["source"]
    assert f"%pip install --quiet https://a.example/{name}" in first
    with zipfile.ZipFile(BytesIO(given[name])) as wheel:
        wheel.extractall(tmp_path, [file for file in wheel.namelist() if "/material/" in file])
        metadata = wheel.read(next(f for f in wheel.namelist() if f.endswith("METADATA"))).decode()
    assert "Requires-Dist: ijson" in metadata and "jupyterlab" not in metadata
    monkeypatch.setattr(colab, "MATERIAL", tmp_path / "cardkit/material")
    colab.unpack_the_course(content := write(tmp_path / "content", {"b.py": "mine"}))
    texts = [
        (content / n).read_text("utf-8") for n in ("cardkit_exercises.py", "data/a.txt", "b.py")
    ]
    assert texts == ["#", "a", "mine"]


@pytest.mark.parametrize("address", [None, "example.org", "https://a.example/b c", "https://a; ls"])
def test_an_address_must_be_fit_for_a_command(address):
    with pytest.raises(UsageError, match="--at https"):
        require_an_address(address)
