"""Find the course in a release, and give its files as a student gets them."""

import ast
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cardkit.catalogue.courses import (
    DEMOS_NOTEBOOK,
    KIT,
    LESSONS,
    MATERIAL,
    WELCOME_NOTEBOOK,
    program_files,
)
from cardkit.catalogue.edition import VARIABLE, Edition
from cardkit.catalogue.own_exercises import OWN_FILE
from cardkit.common.notebooks import is_code, source_of
from cardkit.common.usage import UsageError
from cardkit.release import versions
from cardkit.student.work_folder import FILE_NAME, SOLUTIONS

_CLUTTER = (".", "__pycache__", "__MACOSX")


@contextmanager
def opened(release: Path) -> Iterator[Path]:
    """Yield the folder with the notebooks of a release, of its ZIP, or of that folder itself."""
    if release.is_dir():
        yield _course_in(release, release)
        return
    if not release.exists():
        raise UsageError(f"There is no release at {release}.")
    with tempfile.TemporaryDirectory(prefix="cardkit-") as scratch:
        try:
            with zipfile.ZipFile(release) as archive:
                archive.extractall(scratch)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise UsageError(f"{release} cannot be unpacked: {error}. Get it again.") from None
        yield _course_in(Path(scratch), release)


def _course_in(folder: Path, release: Path) -> Path:
    """Unpacking a ZIP often puts one more folder around it."""
    inner = [path for path in folder.iterdir() if not path.name.startswith(_CLUTTER)]
    for top in [folder, *(inner if len(inner) == 1 else ())]:
        for course in (top / "course", top):
            if (course / FILE_NAME).exists():
                raise UsageError(f"{release} is a student's work folder, not a release.")
            if (course / "course.toml").is_file():
                raise UsageError(
                    f"{release} is an edition's own folder, which has the instructor's answers. "
                    "Run `cardkit release` in it, and give what that writes."
                )
            if (course / WELCOME_NOTEBOOK).is_file():
                return course
    raise UsageError(f"{release} is not a release: it has no course/{WELCOME_NOTEBOOK}.")


def kit_solutions(checkout: Path) -> list[Path]:
    """Return the kit's own solutions. An instructor may have put others beside them."""
    names = [lesson.solution for lesson in LESSONS]
    names += [name for project in KIT.projects for name in program_files(project)]
    return [path for name in names if (path := checkout / name).is_file()]


def files_of(source: Path, solutions: bool) -> dict[str, Path]:
    """Return the files by their names in a work folder.

    The demos are left out, because their bugs are a line away from the workbooks' answers.
    """
    if source.resolve() == MATERIAL.resolve() or (source / "pyproject.toml").exists():
        paths = [*source.glob("notebooks/*.ipynb"), *source.glob("exercises/*.ipynb")]
        paths += kit_solutions(source)
    else:
        paths = list(filter(Path.is_file, source.rglob("*")))
    files = {path.relative_to(source).as_posix(): path for path in paths}
    return {
        name: files[name]
        for name in sorted(files)
        if name != DEMOS_NOTEBOOK
        and (solutions or not name.startswith(f"{SOLUTIONS}/"))
        and not any(part.startswith(_CLUTTER) for part in name.split("/"))
    }


def edition_in(folder: Path) -> Edition | None:
    """Read the edition from a folder's exercises, without running them."""
    try:
        text = (folder / OWN_FILE).read_text(encoding="utf-8", errors="replace")
        line = text.rpartition(f"{VARIABLE} = ")[2].partition("\n")[0]
        value = ast.literal_eval(line)
    except (FileNotFoundError, NotADirectoryError, SyntaxError, ValueError):
        return None
    try:
        return Edition.stored(value)
    except (TypeError, KeyError):
        return None
    except ValueError as error:
        raise UsageError(f"{folder / OWN_FILE} cannot be used: {error}") from None


@dataclass(frozen=True)
class Handout:
    """One file. A `notebook` is stamped, in `data` too."""

    data: bytes
    version: str
    notebook: versions.Notebook | None = None


def handout(path: Path, edition: Edition | None) -> Handout:
    """Return a file of a source as the student gets it."""
    data = path.read_bytes()
    if path.suffix != ".ipynb":
        return Handout(data, versions.digest(data))
    try:
        notebook = versions.parse(data)
    except versions.UnusableError as why:
        raise UsageError(f"The course's {path.name} {why}. Get the release again.") from None
    for cell in notebook["cells"]:
        if is_code(cell) and source_of(cell).strip() == "progress()":
            cell.update(outputs=[], execution_count=None)  # It is somebody else's progress.
    stamp = versions.new_stamp(notebook, edition.made if edition else "")
    notebook = versions.stamped(notebook, stamp)
    return Handout(versions.serialized(notebook), stamp["version"], notebook)
