"""Fetch axe-core and Pyodide with npm and pip, once, into .cache/."""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from cardkit.release.website.build import FOR_THE_KERNEL, with_dependencies

CACHE = Path(__file__).parents[2] / ".cache"
AXE = "4.14.1"


class UnavailableError(Exception):
    pass


def axe():
    return (_from_npm(f"axe-core@{AXE}") / "axe.min.js").read_text(encoding="utf-8")


def pyodide():
    """A release with the kernel's needs and NumPy. No matplotlib is to be had for it."""
    from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION

    return _from_npm(f"pyodide@{PYODIDE_VERSION}", _add_wheels)


def _from_npm(package, finish=lambda folder: None):
    if not (CACHE / package).is_dir():
        CACHE.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            _run([shutil.which("npm") or "npm", "pack", package], scratch)
            folder = Path(scratch) / "package"
            folder.mkdir()
            with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
                for member in archive:
                    if member.isfile() and len(Path(member.name).parts) == 2:
                        contents = archive.extractfile(member).read()
                        (folder / Path(member.name).name).write_bytes(contents)
            finish(folder)
            try:
                folder.rename(CACHE / package)
            except OSError:
                if not (CACHE / package).is_dir():  # Else another worker has got there first.
                    raise
    return CACHE / package


def _add_wheels(folder):
    """npm has no wheels. pip has the pure ones, with other hashes, and a later NumPy."""
    lock = json.loads((folder / "pyodide-lock.json").read_bytes())
    listed = lock["packages"]
    lock["packages"] = {name: listed[name] for name in with_dependencies(FOR_THE_KERNEL, listed)}
    wanted = [f"{name}=={package['version']}" for name, package in lock["packages"].items()]
    options = ["--no-deps", "--only-binary=:all:", "--pre"]
    options.append(f"--platform=pyemscripten_{lock['info']['abi_version']}_wasm32")
    options.append(f"--python-version={lock['info']['python']}")
    lock["packages"]["numpy"] = listed["numpy"]
    _run([sys.executable, "-m", "pip", "download", *options, *wanted, "numpy"], folder)
    wheels = {path.name.split("-")[0].lower(): path for path in folder.glob("*.whl")}
    for name, package in lock["packages"].items():
        wheel = wheels[name.replace("-", "_")]
        package.update(file_name=wheel.name, sha256=hashlib.sha256(wheel.read_bytes()).hexdigest())
    (folder / "pyodide-lock.json").write_text(json.dumps(lock), encoding="utf-8")


def _run(command, folder):
    try:
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=600)
    except (OSError, subprocess.SubprocessError) as error:
        raise UnavailableError(f"{error} {getattr(error, 'stderr', '')}") from None
