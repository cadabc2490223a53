"""Gather the course, the kit and the settings, and have JupyterLite make a site of them."""

import hashlib
import json
import subprocess
import sys
import tempfile
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from jupyter_core.paths import jupyter_path

from cardkit.catalogue.courses import MATERIAL, WELCOME_NOTEBOOK
from cardkit.common.files import replace
from cardkit.common.usage import UsageError
from cardkit.release import destination
from cardkit.release.lab_settings import SETTINGS
from cardkit.release.source import files_of
from cardkit.release.updating.release import edition_in, handout
from cardkit.release.updating.versions import digest
from cardkit.release.website.runtime import copy_pyodide
from cardkit.release.website.wheels import wheels

_KERNEL = "@jupyterlite/pyodide-kernel-extension"
_WIDGETS = "@jupyter-widgets/jupyterlab-manager"
# The kernel fetches the wheels from where its own script lies, in extensions/_KERNEL/static/.
_KERNEL_TO_TOP = "../../../../"
_DIGESTS = "cardkit-files.json"  # corrections.js learns from it which files have changed.
_SAVING = {"@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 2}}
_TRANSFERS = ("cardkit:download", "cardkit:restore")  # plugin.js has these commands.
_BUTTONS = {
    "@jupyterlab/application-extension:top-bar": {
        "toolbar": [{"name": name, "command": name, "rank": 60} for name in _TRANSFERS]
    },
    "@jupyterlab/mainmenu-extension:plugin": {
        "menus": [
            {"id": "jp-mainmenu-file", "items": [{"command": one, "rank": 6} for one in _TRANSFERS]}
        ]
    },
}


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
        for name, one in handouts.items():
            replace(lite / "files" / name, one.data)
        count = sum(name.endswith(".ipynb") for name in files)
        notes = [f"The site is in {folder.resolve()}, with {count} notebooks."]
        if pyodide is None:
            notes.append("Students' browsers will fetch Python from Pyodide's public server.")
        else:
            version = import_module("jupyterlite_pyodide_kernel.constants").PYODIDE_VERSION
            if absent := copy_pyodide(pyodide, lite / "static/pyodide", version):
                notes.append(f"That Pyodide lacks {' and '.join(absent)}: there will be no charts.")
        kit = {_hashed_path(name, data): data for name, data in wheels(source).items()}
        _configure(lite, list(kit))
        _run_jupyterlite(lite, built)
        digests = {name: digest(one.data) for name, one in handouts.items()}
        replace(built / _DIGESTS, json.dumps({"format": 1, "files": digests, "kit": list(kit)}))
        # Without the last, GitHub Pages hides each file whose name starts with an underscore.
        for name, data in (kit | {".nojekyll": b""}).items():
            replace(built / name, data)
        destination.publish(built, folder)
    notes += [
        "Put the folder on a web host with https. To try it first, run",
        f'    python -m http.server --bind 127.0.0.1 --directory "{folder}"',
        "and open http://127.0.0.1:8000",
    ]
    return "\n".join(notes)


def _hashed_path(name: str, data: bytes) -> str:
    """Return a path that changes with the contents, so that no cache serves a stale wheel."""
    return f"kit/{hashlib.sha256(data).hexdigest()[:12]}/{name}"


def _configure(source: Path, kit: list[str]) -> None:
    kernel = {"loadPyodideOptions": {"packages": [_KERNEL_TO_TOP + path for path in kit]}}
    page = {
        "appName": "cardkit",
        "cardkitWelcome": WELCOME_NOTEBOOK,
        "litePluginSettings": {f"{_KERNEL}:kernel": kernel},
    }
    here = Path(__file__).parent
    extensions = [here / "extension", here.parent / "page"]
    extensions += map(_extension_folder, (_KERNEL, _WIDGETS))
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
    command = [sys.executable, "-X", "utf8", "-m", "jupyterlite_core", "build"]
    command += ["--output-dir", str(built)]
    done = subprocess.run(
        command, cwd=source, capture_output=True, encoding="utf-8", errors="replace", check=False
    )
    if done.returncode:
        raise UsageError(f"JupyterLite could not build the site.\n{done.stderr[-2000:]}")
