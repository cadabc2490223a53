"""Gather the course, the kit and the settings, and have JupyterLite make a site of them."""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_path

from cardkit.catalogue.courses import MATERIAL, WELCOME_NOTEBOOK, Course
from cardkit.catalogue.own_exercises import OWN_FILE, load_course
from cardkit.catalogue.withheld.hand_out import HandOut, hand_out
from cardkit.common.files import replace
from cardkit.common.usage import UsageError
from cardkit.release import UNWANTED_MODULE, destination
from cardkit.release.editions.leaks import require_no_leak
from cardkit.release.editions.staging import written
from cardkit.release.jupyter import SETTINGS
from cardkit.release.source import edition_in, files_of, handout
from cardkit.release.versions import digest
from cardkit.release.website.in_browser import NEEDS_A_LIBRARY
from cardkit.release.wheels import site_wheels

_KERNEL = "@jupyterlite/pyodide-kernel-extension"
_WIDGETS = ("@jupyter-widgets/jupyterlab-manager", "anywidget")
_START = Path(__file__).parent / "start"
# What the kernel would install after Python has started. Without jedi, which is slow to load,
# IPython completes names by itself.
_INSTALLED = ("micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython")
_KERNELS_WHEELS = ("piplite-", "ipykernel-", "pyodide_kernel-")
_DIGESTS = "cardkit-files.json"  # corrections.js learns from it which files have changed.
_SAVING = {"@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 2}}
_TRANSFERS = ("cardkit:download", "cardkit:restore")  # plugin.js has these commands.
_BUTTONS = {
    "@jupyterlab/application-extension:top-bar": {
        "toolbar": [{"name": name, "command": name, "rank": 60} for name in _TRANSFERS]
    },
    "@jupyterlab/mainmenu-extension:plugin": {
        "menus": [
            {
                "id": "jp-mainmenu-file",
                "items": [{"command": name, "rank": 6} for name in _TRANSFERS],
            }
        ]
    },
}
_JUPYTERLITE = f"""
import sys
sys.modules[{UNWANTED_MODULE!r}] = None
from jupyterlite_core.app import main
main()
"""

_LOCK = "pyodide-lock.json"
_CORE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", _LOCK)
_PYODIDE = "static/pyodide/"
FOR_THE_KERNEL = ("micropip", "ipython")


def build_site(
    folder: Path,
    solutions: bool,
    own: Path | None,
    pyodide: Path | None,
    source: Path | None = None,
) -> str:
    """Write the site into the folder, and return what the instructor should know.

    `own` is a folder whose files are added to the kit's course, just as they are.
    With the `source` of an edition, the site has all of that folder's files and no others.
    """
    if not (find_spec("jupyterlite_core") and find_spec("jupyterlite_pyodide_kernel")):
        raise UsageError(
            "`cardkit site` needs JupyterLite, which is an optional extra. In cardkit's folder, "
            f'run\n    "{sys.executable}" -m pip install ".[site]"\n'
            "If you installed a wheel, put its file name in place of the dot."
        )
    destination.require_free(folder)
    with tempfile.TemporaryDirectory(prefix="cardkit-") as scratch:
        lite, built = Path(scratch) / "source", Path(scratch) / "built"
        files = files_of(source, solutions=True) if source else files_of(MATERIAL, solutions)
        files |= files_of(own, solutions) if own else {}
        edition = edition_in(source) if source else None
        handouts = {name: handout(path, edition) for name, path in files.items()}
        for name, given in handouts.items():
            replace(lite / "files" / name, given.data)
        count = sum(name.endswith(".ipynb") for name in files)
        notes = [f"The site is in {folder.resolve()}, with {count} notebooks."]
        about = import_module("jupyterlite_pyodide_kernel.constants")
        if pyodide is None:
            notes.append("Students' browsers will fetch Python from Pyodide's public server.")
        elif absent := copy_pyodide(pyodide, Path(scratch, _PYODIDE), about.PYODIDE_VERSION):
            notes.append(f"That Pyodide lacks {' and '.join(absent)}, which some lessons use.")
        kit, start = _wheel_files(source), _start_files()
        python = _PYODIDE if pyodide else f"{about.PYODIDE_CDN_URL}/"
        _configure(lite, _kernel_settings(list(kit), next(iter(start)), python))
        _run_jupyterlite(lite, built)
        if pyodide:  # JupyterLite would have started this one in the script's place.
            Path(scratch, _PYODIDE).rename(built / _PYODIDE)
        digests = {name: digest(given.data) for name, given in handouts.items()}
        replace(built / _DIGESTS, json.dumps({"format": 1, "files": digests, "kit": list(kit)}))
        # Without the last, GitHub Pages hides each file whose name starts with an underscore.
        for name, data in (kit | start | {".nojekyll": b""}).items():
            replace(built / name, data)
        destination.publish(built, folder)
    notes += [
        "Put the folder on a web host with https. To try it first, run",
        f'    python -m http.server --bind 127.0.0.1 --directory "{folder}"',
        "and open http://127.0.0.1:8000",
    ]
    return "\n".join(notes)


def _hashed_folder(data: bytes) -> str:
    """Return a path that changes with the contents, so that no cache serves a stale file."""
    return f"kit/{hashlib.sha256(data).hexdigest()[:12]}"


def _wheel_files(source: Path | None) -> dict[str, bytes]:
    return {f"{_hashed_folder(data)}/{name}": data for name, data in site_wheels(source).items()}


def _start_files() -> dict[str, bytes]:
    """Return the script that starts Python, and then the module that it looks for beside it."""
    # Some web hosts would try to run a file whose name ends in .py.
    names = {"python.js": "python.js", "sitecustomize.txt": "sitecustomize.py"}
    files = {name: (_START / source).read_bytes() for name, source in names.items()}
    folder = _hashed_folder(b"".join(files.values()))
    return {f"{folder}/{name}": data for name, data in files.items()}


def _kernel_settings(kit: list[str], script: str, python: str) -> dict[str, Any]:
    """Have the script load every wheel while Python itself is loading, from the folder `python`."""
    own = sorted(path.name for path in (_extension_folder(_KERNEL) / "static/pypi").iterdir())
    own = [f"extensions/{_KERNEL}/static/pypi/{n}" for n in own if n.startswith(_KERNELS_WHEELS)]
    options = {"packages": _INSTALLED, "wheels": [*FOR_THE_KERNEL, *own, *kit]}
    options |= {"indexURL": python, "siteURL": "./"}  # The kernel makes these two absolute.
    return {"pyodideUrl": f"./{script}", "loadPyodideOptions": options}


def _configure(source: Path, kernel: dict[str, Any]) -> None:
    page = {
        "appName": "cardkit",
        "cardkitWelcome": WELCOME_NOTEBOOK,
        "litePluginSettings": {f"{_KERNEL}:kernel": kernel},
    }
    here = Path(__file__).parent
    extensions = [here / "extension", here.parent / "page"]
    extensions += map(_extension_folder, (_KERNEL, *_WIDGETS))
    building = {
        "apps": ["lab"],
        "federated_extensions": list(map(str, extensions)),
        "ignore_sys_prefix": ["federated_extensions"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
    }
    files = {
        "jupyter_lite_config.json": {"LiteBuildConfig": building},
        "jupyter-lite.json": {"jupyter-lite-schema-version": 0, "jupyter-config-data": page},
        "overrides.json": SETTINGS | _SAVING | _BUTTONS,
    }
    for name, contents in files.items():
        replace(source / name, json.dumps(contents))


def _extension_folder(extension: str) -> Path:
    for path in map(Path, jupyter_path("labextensions", extension)):
        if path.is_dir():
            return path
    raise UsageError(f"JupyterLab's extension {extension} is missing. Install cardkit again.")


def _run_jupyterlite(source: Path, built: Path) -> None:
    command = [sys.executable, "-X", "utf8", "-c", _JUPYTERLITE, "build"]
    command += ["--output-dir", str(built)]
    done = subprocess.run(
        command, cwd=source, capture_output=True, encoding="utf-8", errors="replace", check=False
    )
    if done.returncode:
        raise UsageError(f"JupyterLite could not build the site.\n{done.stderr[-2000:]}")


# -------------------------------- a copy of Pyodide, for browsers that cannot reach the public one


def copy_pyodide(source: Path, target: Path, version: str) -> list[str]:
    """Copy what the course needs of a release, and return the libraries that it lacks."""
    advice = f"It must be the unpacked pyodide-{version}.tar.bz2, from Pyodide's releases."
    try:
        packages = dict(json.loads((source / _LOCK).read_bytes())["packages"])
    except (OSError, ValueError, KeyError, TypeError):
        raise UsageError(f"{source} has no readable {_LOCK}. {advice}") from None
    files = {name: _files(name, packages, source) for name in (*FOR_THE_KERNEL, *NEEDS_A_LIBRARY)}
    absent = [name for name in files if not files[name]]
    missing = [name for name in _CORE if not (source / name).is_file()]
    if missing := missing + [name for name in absent if name in FOR_THE_KERNEL]:
        raise UsageError(f"{source} lacks {', '.join(missing)}. {advice}")
    target.mkdir(parents=True)
    for file in {*_CORE, *(name for needed in files.values() for name in needed)}:
        shutil.copyfile(source / file, target / file)
    return absent


def with_dependencies(names: Iterable[str], packages: dict[str, Any]) -> Iterator[str]:
    """Yield the names of these packages in a lock file, and of all that they depend on."""
    waiting = list(names)
    for name in waiting:
        yield name
        needed = (re.sub(r"[-_.]+", "-", other).lower() for other in packages[name]["depends"])
        waiting += [other for other in needed if other not in waiting]


def _files(name: str, packages: dict[str, Any], source: Path) -> list[str]:
    """Return all the files that a package needs, or none if any is missing."""
    try:
        files = [packages[package]["file_name"] for package in with_dependencies([name], packages)]
    except KeyError:
        return []
    return files if all((source / file).is_file() for file in files) else []


# ---------------------------------------------- an instructor's lessons, where there is no edition


@contextmanager
def as_published(own: Path | None, solutions: bool) -> Iterator[tuple[Path | None, list[str]]]:
    """Yield a folder with the students' file of exercises and the notebooks, and some notes.

    Only a public exercise keeps its reference, and only a wholly public lesson its solution.
    """
    if own is None:
        yield None, []
        return
    course = load_course(own)
    withheld = course.withheld
    names, notes = _notebooks(course, own.parent, solutions)
    if any(
        exercise.is_withheld for exercise in course.declared.values()
    ):  # A release has written it.
        given = HandOut(own.read_text("utf-8"), [], [])
    else:
        public = course.declared.keys() - withheld
        given = hand_out(own, [lesson.stem for lesson in course.own], public)
    contents = {name: (own.parent / name).read_bytes() for name in names}
    contents[OWN_FILE] = given.source.encode()
    require_no_leak(contents, course, own.parent, withheld, given.secrets)
    with written(contents) as folder:
        yield folder, [*given.notes, *notes]


def _notebooks(course: Course, folder: Path, solutions: bool) -> tuple[list[str], list[str]]:
    """Return the names of the notebooks to publish, and a note on each solution that stays."""
    names, notes = [], []
    for lesson in course.own:
        if not (folder / lesson.workbook).is_file():
            raise UsageError(f"{folder / lesson.workbook} is missing. Run `cardkit build`.")
        names += [lesson.notebook, lesson.workbook]
        if solutions and all(map(course.is_public, lesson.names)):
            names.append(lesson.solution)
        elif solutions:
            notes.append(f"{lesson.solution} is left out, since it has answers that are withheld.")
    return [name for name in names if (folder / name).is_file()], notes
