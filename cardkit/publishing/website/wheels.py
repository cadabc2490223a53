"""Wheels of the kit and of the libraries that Pyodide lacks, made from this installation."""

import base64
import csv
import hashlib
import io
import json
import zipfile
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

import typing_extensions

from cardkit.course.catalogue import MATERIAL
from cardkit.course.worked import BEGIN, SOLUTION_ONLY
from cardkit.files import package_files

# All are pure Python. The compiled parts of ijson and MarkupSafe are optional, and left behind.
_LIBRARIES = ("comm", "ijson", "ipywidgets", "jinja2", "markupsafe", "mistune", "soupsieve")
_WHEEL = "Wheel-Version: 1.0\nGenerator: cardkit\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
# IPython runs this file as each kernel starts, which is why a notebook needs no extra cell.
_START_UP = "etc/ipython/startup/cardkit_start.py"
_START = b'__import__("importlib").import_module("cardkit.publishing.website.in_browser").start()\n'


def wheels() -> dict[str, bytes]:
    """Return each wheel by its file name."""
    kit = dict([*package_files("cardkit"), *_material()])
    kit[f"{_stem('cardkit')}.data/data/{_START_UP}"] = _START
    contents = {"cardkit": kit} | {name: dict(package_files(name)) for name in _LIBRARIES}
    contents["beautifulsoup4"] = dict(package_files("bs4"))
    module = Path(typing_extensions.__file__)  # Beautiful Soup needs it, and it is no package.
    contents["typing_extensions"] = {module.name: module.read_bytes()}
    return {f"{_stem(name)}-py3-none-any.whl": _wheel(name, contents[name]) for name in contents}


def _stem(name: str) -> str:
    return f"{name}-{distribution(name).version}"


def _material() -> Iterator[tuple[str, bytes]]:
    """Marking needs the workbooks' set-up cells, and `solution` and `puzzle` the worked answers."""
    for path in sorted([*MATERIAL.glob("exercises/*.ipynb"), *MATERIAL.glob("solutions/*.ipynb")]):
        notebook = json.loads(path.read_bytes())
        set_up = next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")
        notebook["cells"] = [
            cell | {"outputs": []} if "outputs" in cell else cell
            for cell in notebook["cells"]
            if path.parent.name == "exercises"
            or cell is set_up
            or BEGIN in "".join(cell["source"])
            or SOLUTION_ONLY in cell["metadata"].get("tags", ())
        ]
        name = f"cardkit/course/material/{path.parent.name}/{path.name}"
        yield name, json.dumps(notebook).encode()


def _wheel(name: str, contents: dict[str, bytes]) -> bytes:
    installed, about = distribution(name), f"{_stem(name)}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {installed.version}\n"
    contents = contents | {
        f"{about}/METADATA": metadata.encode(),
        f"{about}/WHEEL": _WHEEL.encode(),
    }
    for file in installed.files or ():
        if file.name.upper().startswith("LICENSE") and file.parts[0].endswith(".dist-info"):
            contents[f"{about}/licenses/{file.name}"] = file.read_binary()
    record = io.StringIO()
    rows = [(path, _digest(data), len(data)) for path, data in contents.items()]
    csv.writer(record).writerows([*rows, (f"{about}/RECORD", "", "")])
    contents[f"{about}/RECORD"] = record.getvalue().encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, data in contents.items():  # ZipInfo has a fixed date, so a build repeats.
            archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _digest(data: bytes) -> str:
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
