"""Copy the course into a student's work folder, without ever writing over a file."""

from itertools import count
from pathlib import Path

from cardkit.course.catalogue import MATERIAL
from cardkit.course.progress_file import FILE_NAME, create_progress_file
from cardkit.publishing.source import files_of
from cardkit.usage import UsageError


def default_folder() -> Path:
    """Return my-work, unless the current folder is a work folder already."""
    return Path() if Path(FILE_NAME).is_file() else Path("my-work")


def copy_course(folder: Path, solutions: bool = False, source: Path = MATERIAL) -> list[Path]:
    """Add the notebooks that the folder lacks, and return those."""
    if folder.resolve() in (MATERIAL.resolve(), source.resolve()):
        raise UsageError(
            f"{folder.resolve()} holds the course itself. Work in a folder of your own, "
            "such as my-work, so that an update cannot touch your answers."
        )
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Name a folder to work in.")
    added = []
    for name, path in files_of(source, solutions).items():
        if _copy_if_absent(path, target := folder / name):
            added.append(target)
    create_progress_file(folder)
    return added


def fresh_copy(folder: Path, source: Path) -> Path:
    """Put a clean copy of one notebook beside the student's own, and return it."""
    suffixes = ("_fresh" if number == 1 else f"_fresh_{number}" for number in count(1))
    targets = (folder / source.parent.name / f"{source.stem}{suffix}.ipynb" for suffix in suffixes)
    return next(target for target in targets if _copy_if_absent(source, target))


def find_notebook(name: str, course: Path) -> Path:
    """Return the course's workbook with this number, or its notebook with this file name."""
    workbooks = sorted((course / "exercises").glob("*.ipynb"))
    wanted = name.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".ipynb")
    for source in [*workbooks, *sorted((course / "notebooks").glob("*.ipynb"))]:
        if wanted == source.stem or (wanted and wanted.zfill(2) == source.stem[:2]):
            return source
    choices = ", ".join(source.stem[:2] for source in workbooks)
    raise UsageError(f"There is no workbook {name!r}. The workbooks are {choices}.")


def _copy_if_absent(source: Path, target: Path) -> bool:
    contents = source.read_bytes()
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        file = target.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(contents)
    except BaseException:  # Half a notebook would pass for the student's own from then on.
        target.unlink()
        raise
    return True
