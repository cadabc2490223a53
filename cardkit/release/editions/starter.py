"""Start an edition's folder, and copy the kit's files into it to be changed."""

from importlib.resources import files
from pathlib import Path

from cardkit.catalogue.courses import (
    DEMOS_NOTEBOOK,
    KIT,
    MATERIAL,
    PARTS,
    READING,
    WELCOME_NOTEBOOK,
    program_files,
)
from cardkit.catalogue.own_exercises import OWN_FILE, PLAN_FILE, course_in
from cardkit.common.files import replace
from cardkit.common.text import decode
from cardkit.common.usage import UsageError
from cardkit.release.editions.plan import choices
from cardkit.student.work_folder import FILE_NAME

_MATERIAL = files(__package__) / "material"
_EXAMPLE = (PLAN_FILE, OWN_FILE, "colours.toml", "solutions/11_colours_solution.ipynb")
PLUGIN = "cardkit.release.regression"
# Under their own names, pytest and git would take these for the kit's.
_TEST_SET_UP = {"pytest.ini": "pytest.txt", ".github/workflows/test.yml": "workflow.yml"}


def start_edition(folder: Path) -> list[str]:
    """Write the example, or a course.toml for the notebooks that are there. Return the names.

    An edition that lacks only the set-up for its tests gets that.
    """
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Name a folder for the edition.")
    if (folder / FILE_NAME).exists():
        raise UsageError(f"{folder} is a student's work folder. Name a new one.")
    tests = {name: (_MATERIAL / source).read_bytes() for name, source in _TEST_SET_UP.items()}
    if (folder / PLAN_FILE).exists():
        if added := _add(folder, tests):
            return added
        raise UsageError(f"{folder} has a {PLAN_FILE} already.")
    if not has_material(folder):
        rubric = PARTS["trick"].rubric_text.encode()
        example = {name: (_MATERIAL / name).read_bytes() for name in _EXAMPLE}
        return _add(folder, example | {"trick.toml": rubric} | tests)
    weeks = [f'    ["{lesson.stem}"],' for lesson in choices(folder, course_in(folder))]
    lines = ['title = "Programming with cards"', "", "weeks = [", *weeks, "]", ""]
    return _add(folder, {PLAN_FILE: "\n".join(lines).encode()} | tests)


def lacks_the_plugin(folder: Path) -> bool:
    """Whether an edition has a pytest.ini of the instructor's, which does not test it."""
    return PLUGIN not in decode((folder / "pytest.ini").read_bytes())


def has_material(folder: Path) -> bool:
    """Whether a folder has exercises or lessons of its own."""
    patterns = (
        OWN_FILE,
        *(f"{part}/[0-9P]*.ipynb" for part in ("notebooks", "exercises", "solutions")),
    )
    return any(any(folder.glob(pattern)) for pattern in patterns)


def copy_to_change(folder: Path, name: str) -> list[str]:
    """Add the kit's lesson and solution, its welcome or demos, or a game's rubric."""
    if part := PARTS.get(wanted := name.strip().lower()):
        return _add(folder, {f"{part.name}.toml": part.rubric_text.encode()})
    special = {"00": WELCOME_NOTEBOOK, "welcome": WELCOME_NOTEBOOK, "demos": DEMOS_NOTEBOOK}
    special |= {key.lower(): x.notebook for x in READING for key in (x.number, x.stem)}
    if notebook := special.get(wanted.zfill(2)):
        names = [notebook]
    else:
        names = [(lesson := KIT.part(name)[0]).notebook, lesson.solution]
        names += program_files(project) if (project := KIT.project_of(lesson)) else ()
    pages = [page for page in names if (MATERIAL / page).is_file()]
    return _add(folder, {page: (MATERIAL / page).read_bytes() for page in pages})


def _add(folder: Path, contents: dict[str, bytes]) -> list[str]:
    """A file that is there already stays as it is."""
    for name in (new := [name for name in contents if not (folder / name).exists()]):
        replace(folder / name, contents[name])
    return new
