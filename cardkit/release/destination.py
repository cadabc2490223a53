"""Put a site or a release into the instructor's folder, and touch nothing else there."""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path

from cardkit.common.files import replace
from cardkit.common.usage import UsageError


def require_free(folder: Path, kind: str = "site") -> None:
    """Refuse a folder with files in it, unless it is an earlier one. Dot-files do not count."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Name a folder for the {kind}.")
    visible = [path.name for path in sorted(folder.glob("*")) if not path.name.startswith(".")]
    if visible and not _read_manifest(_manifest(folder, kind)):
        raise UsageError(
            f"{folder} has files of its own, such as {visible[0]}. Name a new or empty folder, "
            f"or one that has an earlier {kind}."
        )


def publish(built: Path, folder: Path, kind: str = "site") -> None:
    """Replace the earlier one. What the instructor has added to it stays."""
    manifest = _manifest(folder, kind)
    earlier, new = _read_manifest(manifest), _files(built)
    # Listed first, so that a build that is cut short can be run again.
    _write_manifest(manifest, earlier | new)
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(built / name, folder / name)
    for name in (earlier - new) & _files(folder):
        (folder / name).unlink()
        with suppress(OSError):  # It stops at the first folder that is not empty.
            os.removedirs((folder / name).parent)
    _write_manifest(manifest, new)


def _files(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def _manifest(folder: Path, kind: str) -> Path:
    """It lists the last build's files, so that the next can take away those that it lacks."""
    return folder / f"cardkit-{kind}.json"


def _read_manifest(manifest: Path) -> set[str]:
    try:
        return set(json.loads(manifest.read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return set()


def _write_manifest(manifest: Path, names: set[str]) -> None:
    replace(manifest, json.dumps({"format": 1, "files": sorted(names)}, indent=1))
