"""Try a release for Colab in an environment with Colab's versions. This is not Colab itself.

    python tests/colab/run.py PYTHON FOLDER [LESSON]

PYTHON is a Python 3.13. The environment is made in FOLDER, and needs a package index. Run this with
a Python that has cardkit.
"""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path
from shutil import rmtree

HERE = Path(__file__).parent
# Colab's library is not published for use elsewhere. This stands in for the one call that we make.
MOCK = """
import json, sys, types
def blocking_request(kind, request="", timeout_sec=5):
    return {{"ipynb": json.load(open({path!r}, encoding="utf-8"))}} if kind == "get_ipynb" else None
for name in ("google", "google.colab", "google.colab._message", "google.colab.output"):
    sys.modules[name] = types.ModuleType(name)
sys.modules["google.colab._message"].blocking_request = blocking_request
sys.modules["google.colab.output"].enable_custom_widget_manager = lambda: None
sys.modules["google.colab.output"]._widgets = types.SimpleNamespace(_installed_url=None)
sys.modules["google.colab"].output = sys.modules["google.colab.output"]
"""
RIGHT = "def count_red(hand):\n    return len([card for card in hand if card.suit in 'DH'])"
CELLS = {
    "def count_red(hand):\n    return len(hand)\ncheck(count_red)": "Not yet",
    "check(count_red).step_through()": "application/vnd.jupyter.widget-view+json",
    "def first(hand):\n    return hand[0]\nfirst([])": "is empty",
    f"{RIGHT}\ncheck(count_red)": "Passed",
    "from cardkit import progress\nprogress()": "1 of 35 exercises passed",
    "from cardkit.hand_in import HandInForm\nform = HandInForm('colours')\n"
    "form._fields['name'].value = form._fields['username'].value = 'pat'\n"
    "form.press('Pack my hand-in')\nprint(form)": "Your hand-in is packed",
}
EXECUTE = """
import nbclient, nbformat, sys
notebook = nbformat.read(sys.argv[1], 4)
nbclient.NotebookClient(notebook, allow_errors=True, timeout=600).execute(cwd=".")
nbformat.write(notebook, sys.argv[2])
"""


def call(*command, cwd=None, **settings):
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"} | settings
    is_ours = command[0] == sys.executable
    return subprocess.run(
        [*map(str, command)],
        cwd=cwd,
        env=None if is_ours else environment,
        check=True,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ).stdout


def code_cell(source):
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": []} | {
        "execution_count": None,
        "id": f"cell-{abs(hash(source))}",
    }


def executed(python, path, folder, more=()):
    """Run a notebook in an empty folder, as Colab does, and return its code cells."""
    notebook = json.loads(path.read_bytes())
    notebook["cells"] += map(code_cell, more)
    (shown := folder / "shown.ipynb").write_text(json.dumps(notebook), "utf-8")
    notebook["cells"].insert(0, code_cell(MOCK.format(path=str(shown))))
    (given := folder / "given.ipynb").write_text(json.dumps(notebook), "utf-8")
    rmtree(content := folder / "content", ignore_errors=True)
    content.mkdir()
    search = f"{python.parent}{os.pathsep}{os.environ['PATH']}"
    call(
        python,
        "-c",
        EXECUTE,
        given,
        folder / "done.ipynb",
        cwd=content,
        PATH=search,
        PYDEVD_DISABLE_FILE_VALIDATION="1",
    )
    cells = json.loads((folder / "done.ipynb").read_bytes())["cells"]
    return [cell for cell in cells if cell["cell_type"] == "code"]


def unplanned_errors(cells):
    return [
        (output["ename"], output["evalue"])
        for cell in cells
        for output in cell["outputs"]
        if output["output_type"] == "error"
        if "raises-exception" not in cell["metadata"].get("tags", ())
    ]


def main(base, folder, lessons):
    python = folder / "env" / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not python.parent.is_dir():
        call(base, "-m", "venv", folder / "env")
        call(python, "-m", "pip", "install", "--quiet", "-r", HERE / "pins.txt")
    call(python, "-m", "pip", "uninstall", "--quiet", "--yes", "cardkit")
    before = set(call(python, "-m", "pip", "freeze").splitlines())
    rmtree(edition := folder / "edition", ignore_errors=True)
    call(sys.executable, "-m", "cardkit", "new", edition)
    plan = 'title = "All"\nweeks = [["trick", "11", "blackjack", "eights"]]\n'
    (edition / "course.toml").write_text(f'{plan}[rubrics]\ncolours = "colours.toml"', "utf-8")
    out = folder / "release"
    options = "--as", "colab", "--out", out, "--at", out.as_uri()
    call(sys.executable, "-m", "cardkit", "release", *options, cwd=edition)

    findings = {}
    cells = executed(python, out / "exercises/11_colours_workbook.ipynb", folder, CELLS)
    for cell, (source, words) in zip(cells[-len(CELLS) :], CELLS.items(), strict=True):
        findings[source.splitlines()[-1] + f" shows {words!r}"] = words in json.dumps(
            cell["outputs"]
        )
    findings["no installed version changed"] = before <= set(
        call(python, "-m", "pip", "freeze").splitlines()
    )
    hand_in = next((folder / "content").glob("pat_*.zip"))
    findings["the ZIP has the notebook"] = (
        "this_notebook.ipynb" in zipfile.ZipFile(hand_in).namelist()
    )
    rmtree(marks := folder / "marks", ignore_errors=True)
    call(
        sys.executable,
        "-m",
        "cardkit",
        "grade",
        hand_in,
        "--part",
        "colours",
        "--out",
        marks,
        cwd=edition,
    )
    findings["it is marked as right"] = "Passed" in (marks / "feedback/pat.html").read_text("utf-8")
    for path in sorted(out.glob(f"notebooks/{lessons}*.ipynb")):
        cells = executed(python, path, folder)
        broken = "gone wrong" in json.dumps(cells) or "Error in callback" in json.dumps(cells)
        findings[f"{path.name} runs {unplanned_errors(cells) or ''}"] = not (
            broken or unplanned_errors(cells)
        )
    for words, holds in findings.items():
        print("ok  " if holds else "FAIL", words)
    return int(not all(findings.values()))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2]).resolve(), "".join(sys.argv[3:])))
