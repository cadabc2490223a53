"""The layers, the two lists of requirements, and the wheel."""

import ast
import os
import re
import subprocess
import sys
import tomllib
import zipfile
from functools import cache
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions

import pytest
import yaml

from tests.students import ROOT

# A part may import from the rows below its own.
LAYERS = [
    {"__main__"},
    {"cli", "hand_in", "hub"},
    {"release"},
    {"__init__"},
    {"student"},
    {"gradebook"},
    {"marking"},
    {"course"},
    {"authoring"},
    {"catalogue"},
    {"views"},
    {"practice", "review"},
    {"checker"},
    {"report", "arena"},
    {"runner", "trick", "blackjack", "eights"},
    {"common"},
    {"playing_cards"},
]
SOURCES = [path for path in (ROOT / "cardkit").rglob("*.py") if path.parent.name != "material"]


@cache
def import_statements(path):
    nodes = ast.walk(ast.parse(path.read_bytes()))
    return [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]


def imports():
    for path in SOURCES:
        part = path.relative_to(ROOT / "cardkit").parts[0].removesuffix(".py")
        for node in import_statements(path):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            assert not getattr(node, "level", 0), f"{path} has a relative import"
            for name in (prefix + alias.name for alias in node.names):
                if name.startswith("cardkit.") and name.split(".")[1] != part:
                    yield part, name.split(".")[1]


def test_imports_point_downwards():
    row = {part: index for index, parts in enumerate(LAYERS) for part in parts}
    pairs = list(imports())
    from_the_top = [(part, used) for part, used in pairs if used not in row]
    assert from_the_top == [], "Import these from their own modules, and not from `cardkit` itself."
    assert [(part, used) for part, used in pairs if row[used] <= row[part]] == []


def test_no_modules_import_each_other():
    """An import inside a function, or for a type alone, counts too."""
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in SOURCES
    }
    graph = TopologicalSorter()
    for module, path in paths.items():
        for node in import_statements(path):
            for alias in node.names if isinstance(node, ast.ImportFrom) else ():
                whole = f"{node.module}.{alias.name}"
                graph.add(module, whole if whole in paths else node.module)
    assert "cardkit.checker.trial" in list(graph.static_order())  # A cycle raises.


def test_the_runner_and_the_checker_import_no_game_and_no_view():
    by_runner = {used for part, used in imports() if part in ("runner", "report")}
    assert by_runner == {"runner", "common", "playing_cards"}
    by_checker = {used for part, used in imports() if part == "checker"}
    assert not by_checker & {"views", "arena", "trick", "blackjack", "eights"}


def test_the_runner_and_the_checker_name_no_game():
    """A comment, a string or a part of a longer name counts too."""
    game = re.compile(r"(?<![a-z])(?i:trick|blackjack|eights|crazy|dealer|bust)s?(?![a-z])")
    named = [
        (path.name, word)
        for part in ("runner", "checker")
        for path in (ROOT / "cardkit" / part).rglob("*.py")
        for word in game.findall(path.read_text(encoding="utf-8"))
    ]
    assert named == []


def test_heavy_libraries_wait_until_they_are_needed():
    heavy = "{'matplotlib', 'numpy', 'nbclient', 'jupyterlab', 'voila'}"
    code = f"import sys, cardkit.cli; print(sorted({heavy} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"[]"


def test_a_script_that_imports_the_kit_does_not_wait_for_ipython():
    code = "import sys, cardkit; print('IPython' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"False"


def test_every_package_that_we_import_is_declared():
    def normal(requirement):
        return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = set(map(normal, project["dependencies"]))
    imported = set()
    for node in (node for path in SOURCES for node in import_statements(path)):
        if isinstance(node, ast.Import):
            imported |= {alias.name.partition(".")[0] for alias in node.names}
        else:
            imported.add(node.module.partition(".")[0])
    libraries = imported - sys.stdlib_module_names - {"cardkit", "pyodide_js"}  # The browser's own.
    providers = packages_distributions()
    assert "IPython" in libraries
    assert [
        name for name in libraries if not declared & set(map(normal, providers.get(name, [name])))
    ] == []


def test_environment_yml_agrees_with_pyproject():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    conda = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))
    wanted = [*project["dependencies"], *project["optional-dependencies"]["test"]]
    wanted = [one for one in wanted if "sys_platform" not in one]  # conda-forge lacks them.
    conda_names = {
        "jupyter-": "jupyter_",
        "matplotlib": "matplotlib-base",
        "playwright": "playwright-python",
        "typing-extensions": "typing_extensions",
        "tzdata": "python-tzdata",
    }
    for ours, theirs in conda_names.items():
        wanted = [requirement.replace(ours, theirs) for requirement in wanted]
    *listed, with_pip = conda["dependencies"]
    assert sorted(listed) == sorted([*wanted, "pip", "python" + project["requires-python"]])
    assert with_pip == {"pip": [".[site]"]}
    assert conda["channels"] == ["conda-forge", "nodefaults"]


@pytest.mark.slow
def test_the_course_ships_in_the_wheel(tmp_path):
    hatchling = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(hatchling, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    code = (
        "import cardkit.cli, cardkit.views; cardkit.cli.main(['init', 'work']); "
        "cardkit.views.TrickTable(); print(cardkit.__file__, cardkit.solution('steer_to'))"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "PYTHONIOENCODING": "utf-8"}
    printed = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment, encoding="utf-8"
    )
    assert str(tmp_path / "site") in printed and "def steer_to" in printed
    assert len(list(tmp_path.glob("work/*/*.ipynb"))) == len(list(ROOT.glob("[ne]*s/*_*.ipynb")))
