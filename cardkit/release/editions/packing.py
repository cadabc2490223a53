"""Put the kit and its starter around an edition, as a folder or a ZIP."""

import json
import re
import zipfile
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

from cardkit.catalogue.courses import MATERIAL
from cardkit.catalogue.edition import Edition
from cardkit.common.files import package_files, requirements, zipped
from cardkit.release.wheel import stem_of, wheel

# start.py reads this file.
ABOUT = "kit/release.json"
_FOR_GIT = {".gitignore": [b".venv/", b"my-work/", b"earlier/"], ".gitattributes": [b"* -text"]}
_PAGE = "cardkit/release/page/"


def slug(title: str) -> str:
    """Return a short name for a folder. Windows limits the length of a path."""
    return "-".join(re.findall(r"\w+", title.lower()))[:24].strip("-") or "course"


def with_the_kit(course: Mapping[str, bytes], edition: Edition) -> dict[str, bytes]:
    """Return every file of a release, given those of its course."""
    name = f"kit/{stem_of('cardkit')}-py3-none-any.whl"
    libraries = requirements(without=["voila"])
    about = {"format": 1, "title": edition.title, "week": edition.week, "made": edition.made}
    readme = files(__package__).joinpath("material/release.md").read_text(encoding="utf-8")
    return {f"course/{path}": data for path, data in course.items()} | {
        name: _kit(),
        ABOUT: json.dumps(about | {"wheel": name, "libraries": libraries}, indent=1).encode(),
        "requirements.txt": "\n".join([*libraries, f"./{name}", ""]).encode(),
        "start.py": (MATERIAL / "start.py").read_bytes(),
        "README.md": readme.format(title=edition.title, week=edition.week).encode(),
    }


def beside_git(contents: Mapping[str, bytes], folder: Path) -> dict[str, bytes]:
    """Add what git needs to know, after any lines that the folder has already."""
    whole = dict(contents)
    for name, lines in _FOR_GIT.items():
        own = (folder / name).read_bytes().splitlines() if (folder / name).is_file() else []
        whole[name] = b"\n".join([*own, *(line for line in lines if line not in own), b""])
    return whole


def _kit() -> bytes:
    """Return the kit's wheel, which has none of its notebooks."""
    contents, stem = dict(package_files("cardkit")), stem_of("cardkit")
    extension = f"{stem}.data/data/share/jupyter/labextensions/cardkit-page/"
    for name in [name for name in contents if name.startswith(_PAGE)]:
        contents[extension + name.removeprefix(_PAGE)] = contents[name]
    command = b"[console_scripts]\ncardkit = cardkit.cli:main\n"
    return wheel("cardkit", contents | {f"{stem}.dist-info/entry_points.txt": command})


def zipped_in(folder: str, contents: Mapping[str, bytes]) -> bytes:
    """Return a ZIP with the files in one folder."""
    return zipped({f"{folder}/{name}": data for name, data in contents.items()})


def is_a_release(path: Path) -> bool:
    """Whether a file is the ZIP of one, and of nothing that a student has added."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        names = [name.partition("/")[2] for name in archive.namelist()]
    return ABOUT in names and not any(name.startswith("my-work/") for name in names)
