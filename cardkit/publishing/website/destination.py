"""Put a built site into the instructor's folder, and touch nothing there that is not ours."""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path

from cardkit.files import replace
from cardkit.usage import UsageError

# Lists the files of the last build, so that the next can take away those that it does not make.
_MANIFEST = "cardkit-site.json"


def require_free(folder: Path) -> None:
    """Refuse a folder with files in it, unless it is an earlier site. Dot-files do not count."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Name a folder for the site.")
    visible = [path.name for path in sorted(folder.glob("*")) if not path.name.startswith(".")]
    if visible and not _read_manifest(folder):
        raise UsageError(
            f"{folder} has files of its own, such as {visible[0]}. Name a new or empty folder, "
            "or one that `cardkit site` has made."
        )


def publish(built: Path, folder: Path) -> None:
    """Replace the earlier site. What the instructor has added to it stays."""
    earlier, new = _read_manifest(folder), _files(built)
    # Listed first, so that a build that is cut short can be run again.
    _write_manifest(folder, earlier | new)
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(built / name, folder / name)
    for name in (earlier - new) & _files(folder):
        (folder / name).unlink()
        with suppress(OSError):  # It stops at the first folder that is not empty.
            os.removedirs((folder / name).parent)
    _write_manifest(folder, new)


def _files(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def _read_manifest(folder: Path) -> set[str]:
    try:
        return set(json.loads((folder / _MANIFEST).read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return set()


def _write_manifest(folder: Path, names: set[str]) -> None:
    replace(folder / _MANIFEST, json.dumps({"format": 1, "files": sorted(names)}, indent=1))
