"""Work on Colab, where a notebook is not among the files of the machine that runs it."""

import json
import sys
from importlib import import_module
from pathlib import Path

from cardkit.catalogue.courses import MATERIAL
from cardkit.common.files import replace, replace_unchanged
from cardkit.common.usage import UsageError
from cardkit.student.work_folder import create_progress_file

BESIDE = "beside"
"""The folder in a wheel for Colab with the files that belong beside the notebooks."""
COPY = "this_notebook.ipynb"
_SECONDS = 30


def is_on_colab() -> bool:
    """Whether this is one of Colab's kernels, which import their own library as they start."""
    return "google.colab" in sys.modules


def unpack_the_course(folder: Path) -> None:
    """If the wheel has brought a course's files, make this a work folder with them."""
    source = MATERIAL / BESIDE
    for path in filter(Path.is_file, source.rglob("*")):
        if "__pycache__" not in path.parts:
            replace_unchanged(folder / path.relative_to(source), path.read_bytes(), None)
    if source.is_dir():
        create_progress_file(folder)


def save_this_notebook(folder: Path) -> None:
    """On Colab, ask the page for the notebook as it now stands, and put a copy in the folder."""
    if not is_on_colab():
        return
    messages = import_module("google.colab._message")
    reply = messages.blocking_request("get_ipynb", timeout_sec=_SECONDS)
    if not reply or "ipynb" not in reply:
        raise UsageError(
            "Colab has not sent this notebook to Python. Try again. If that does not help, choose "
            "File ▸ Download ▸ Download .ipynb, and hand that file in."
        )
    replace(folder / COPY, json.dumps(reply["ipynb"]))
