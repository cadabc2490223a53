"""Put a copy of Pyodide into the site, for browsers that cannot reach its public one."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from cardkit.common.usage import UsageError
from cardkit.release.website.in_browser import NEEDS_A_LIBRARY

_LOCK = "pyodide-lock.json"
_CORE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", _LOCK)
FOR_THE_KERNEL = ("micropip", "ipython", "jedi")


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
    for file in {*_CORE, *(one for needed in files.values() for one in needed)}:
        shutil.copyfile(source / file, target / file)
    return absent


def with_dependencies(names: Iterable[str], packages: dict[str, Any]) -> Iterator[str]:
    """Yield the names of these packages in a lock file, and of all that they depend on."""
    waiting = list(names)
    for name in waiting:
        yield name
        needed = (re.sub(r"[-_.]+", "-", one).lower() for one in packages[name]["depends"])
        waiting += [one for one in needed if one not in waiting]


def _files(name: str, packages: dict[str, Any], source: Path) -> list[str]:
    """Return all the files that a package needs, or none if any is missing."""
    try:
        files = [packages[one]["file_name"] for one in with_dependencies([name], packages)]
    except KeyError:
        return []
    return files if all((source / file).is_file() for file in files) else []
