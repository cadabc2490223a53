"""Turn a release into notebooks for Colab, and the wheel that their first cell installs."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from cardkit.catalogue.own_exercises import OWN_FILE
from cardkit.common.files import requirements
from cardkit.common.usage import UsageError
from cardkit.release.editions.staging import written
from cardkit.release.wheels import kit_files, stem_of, wheel
from cardkit.student.colab import BESIDE

# Colab is the page and the server, and nobody builds or presents a course there.
_NOT_NEEDED = ("jupyterlab", "jupyter-server", "nbval", "voila")
_CELL = """\
# Run this cell first, each time that you open the notebook. It installs the course.
%pip install --quiet {address}
import cardkit"""


def require_an_address(address: str | None) -> str:
    """Return the address of the folder, as it can stand in a command."""
    if not address or not re.fullmatch(r"(https?|file)://[\w.:/~%+@-]+", address, re.ASCII):
        raise UsageError(
            "Colab has to fetch the course from somewhere. Say where you will put this folder, "
            "as in --at https://example.org/cs1. The address may have no spaces, ? or &."
        )
    return address.rstrip("/")


def for_colab(course: Mapping[str, bytes], address: str) -> dict[str, bytes]:
    """Return the files to put at that address, given those of the course."""
    name = f"{stem_of('cardkit')}-py3-none-any.whl"
    notebooks = {path: data for path, data in course.items() if path.endswith(".ipynb")}
    with written(course) as source:
        kit = kit_files(source)
    for path in course.keys() - notebooks.keys():  # Colab has one folder for every notebook.
        inside = path if path == OWN_FILE else Path(*Path(path).parts[1:]).as_posix()
        kit[f"cardkit/material/{BESIDE}/{inside}"] = course[path]
    cell = _CELL.format(address=f"{address}/{name}")
    return {path: _beginning_with(cell, data) for path, data in notebooks.items()} | {
        name: wheel("cardkit", kit, needs=requirements(without=_NOT_NEEDED))
    }


def _beginning_with(code: str, data: bytes) -> bytes:
    notebook = json.loads(data)
    cell = {"cell_type": "code", "id": "install-on-colab", "metadata": {}, "source": code}
    notebook["cells"].insert(0, cell | {"execution_count": None, "outputs": []})
    return json.dumps(notebook, indent=1).encode()
