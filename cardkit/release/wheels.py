"""Make wheels from this installation: of the kit, and of the libraries that Pyodide lacks."""

import base64
import csv
import hashlib
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from cardkit.catalogue.courses import MATERIAL
from cardkit.catalogue.worked import BEGIN, SOLUTION_ONLY
from cardkit.common.files import package_files, zipped
from cardkit.common.notebooks import is_code, source_of, tags_of
from cardkit.release.source import kit_solutions

_PAGE = "cardkit/release/page/"
_WHEEL = "Wheel-Version: 1.0\nGenerator: cardkit\nRoot-Is-Purelib: true\nTag: py3-none-any\n"

# All are pure Python. The compiled parts of ijson, MarkupSafe and psygnal are left behind.
_LIBRARIES = (
    *("anywidget", "comm", "ijson", "ipywidgets", "jinja2", "markupsafe", "mistune"),
    *("psygnal", "pyflakes", "soupsieve"),
)
# Each of these is one file, and no package. Beautiful Soup needs the second.
_MODULES = ("pycodestyle", "typing_extensions")
# IPython runs this file as each kernel starts, which is why a notebook needs no extra cell.
_START_UP = "etc/ipython/startup/cardkit_start.py"
_START = b'__import__("importlib").import_module("cardkit.release.website.in_browser").start()\n'


def stem_of(name: str) -> str:
    """Return how the names of a package's wheel and of its folders of metadata begin."""
    return f"{name}-{distribution(name).version}"


def wheel(name: str, contents: Mapping[str, bytes], needs: Iterable[str] = ()) -> bytes:
    """Return a wheel of these files. It asks for no package but those that it `needs`."""
    installed, about = distribution(name), f"{stem_of(name)}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {installed.version}\n"
    metadata += "".join(f"Requires-Dist: {need}\n" for need in needs)
    contents = dict(contents) | {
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
    return zipped(contents, dated=False)


def kit_wheel() -> bytes:
    """Return the wheel for a release, which has none of its notebooks."""
    contents, stem = dict(package_files("cardkit")), stem_of("cardkit")
    extension = f"{stem}.data/data/share/jupyter/labextensions/cardkit-page/"
    for name in [name for name in contents if name.startswith(_PAGE)]:
        contents[extension + name.removeprefix(_PAGE)] = contents[name]
    command = b"[console_scripts]\ncardkit = cardkit.cli:main\n"
    return wheel("cardkit", contents | {f"{stem}.dist-info/entry_points.txt": command})


def _digest(data: bytes) -> str:
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


# ------------------------------------------------------------ the web edition


def site_wheels(source: Path | None = None) -> dict[str, bytes]:
    """Return each wheel by its file name. With a `source`, it has only that one's workbooks."""
    kit = kit_files(source)
    kit[f"{stem_of('cardkit')}.data/data/{_START_UP}"] = _START
    contents = {"cardkit": kit} | {name: dict(package_files(name)) for name in _LIBRARIES}
    contents["beautifulsoup4"] = dict(package_files("bs4"))
    for name in _MODULES:
        file = Path(str(import_module(name).__file__))
        contents[name] = {file.name: file.read_bytes()}
    return {f"{stem_of(name)}-py3-none-any.whl": wheel(name, contents[name]) for name in contents}


def kit_files(source: Path | None) -> dict[str, bytes]:
    """Return the package, with as much of the notebooks as it needs where it cannot read them."""
    return dict([*package_files("cardkit"), *_material(source)])


def _material(source: Path | None) -> Iterator[tuple[str, bytes]]:
    """Marking needs the workbooks' set-up cells, and `solution` and `puzzle` the worked answers."""
    paths = [*(source or MATERIAL).glob("exercises/*.ipynb")]
    paths += [] if source else kit_solutions(MATERIAL)
    for path in sorted(paths):
        name = f"cardkit/material/{path.parent.name}/{path.name}"
        if path.suffix == ".py":
            yield name, path.read_bytes()
            continue
        notebook = json.loads(path.read_bytes())
        set_up = next((cell for cell in notebook["cells"] if is_code(cell)), None)
        notebook["cells"] = [
            cell | {"outputs": _printed_by(cell, path)} if "outputs" in cell else cell
            for cell in notebook["cells"]
            if path.parent.name == "exercises"
            or cell is set_up
            or BEGIN in source_of(cell)
            or SOLUTION_ONLY in tags_of(cell)
        ]
        yield name, json.dumps(notebook).encode()


def _printed_by(cell: dict[str, Any], path: Path) -> list[Any]:
    """A printout must know the printed text that a workbook comes with. No other output is kept."""
    is_a_workbook = path.parent.name == "exercises"
    return [
        output for output in cell["outputs"] if is_a_workbook and output["output_type"] == "stream"
    ]
