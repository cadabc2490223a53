"""Put an edition's files together: as students get it, or as a marker needs it."""

import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

import nbformat
from nbformat import NotebookNode

from cardkit.catalogue.courses import DEMOS_NOTEBOOK, program_files
from cardkit.catalogue.edition import Edition
from cardkit.catalogue.lesson import Lesson
from cardkit.catalogue.own_exercises import OWN_FILE
from cardkit.catalogue.withheld.hand_out import HandOut, hand_out
from cardkit.catalogue.worked import SOLUTION_ONLY, answer_cell, is_solution_only
from cardkit.common import files
from cardkit.common.notebooks import is_code
from cardkit.common.text import decode
from cardkit.common.usage import NewerFormatError, UsageError, require_known_format
from cardkit.gradebook.student_text import given_rows
from cardkit.release.build import read_notebook
from cardkit.release.editions.leaks import require_no_leak
from cardkit.release.editions.plan import Plan
from cardkit.release.editions.tailoring import files_used, tailored, tailored_demos

_FILE, _FORMAT = ".cardkit-releases.json", 1


@dataclass(frozen=True)
class History:
    """The last release's title, week, date and `digest`, and the `Edition.texts` of them all.

    With those, a sentence that was corrected since is not taken for a student's own writing.
    """

    title: str = ""
    week: int = 0
    made: str = ""
    digest: str = ""
    texts: Sequence[str] = ()

    @staticmethod
    def now() -> str:
        """Return the time as a release has it."""
        return datetime.now(UTC).isoformat(timespec="seconds")

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Return the history of the edition in a folder."""
        if not (path := folder / _FILE).is_file():
            return cls()
        try:
            stored = json.loads(path.read_bytes())
            require_known_format(stored.pop("format"), _FORMAT, path)
            return cls(**stored)
        except NewerFormatError:
            raise
        except (json.JSONDecodeError, UnicodeError, KeyError, TypeError, AttributeError):
            raise UsageError(f"{path} is damaged. Restore it, or else delete it.") from None

    def save(self, folder: Path) -> None:
        """Store it."""
        files.replace(
            folder / _FILE, json.dumps({"format": _FORMAT} | asdict(self), indent=0) + "\n"
        )


@dataclass
class Draft:
    """The course as students get it. `given` has the instructor's exercises."""

    plan: Plan
    notebooks: dict[str, NotebookNode]
    used: Mapping[str, Path]
    given: HandOut
    edition: Edition

    def contents(self) -> dict[str, bytes]:
        """Return each file by its name, unless a withheld answer is in one."""
        contents = _contents(self.notebooks, self.used)
        contents[OWN_FILE] = f"{self.given.source}\n{self.edition.line()}".encode()
        plan = self.plan
        require_no_leak(contents, plan.course, plan.folder, plan.withheld, self.given.secrets)
        return contents


def for_students(plan: Plan, week: int | None = None) -> Draft:
    """Return the edition up to a week. It has not been tested."""
    week = week or _weeks_written(plan)
    (notebooks, faults), lessons = tailored(plan, week), plan.lessons(week)
    if faults:
        raise UsageError("\n\n".join(faults))
    given = HandOut('"""What `check` and `progress` know of this course."""\n', [], [])
    if stems := [lesson.stem for lesson in lessons if lesson in plan.course.own]:
        given = hand_out(plan.folder / OWN_FILE, stems, plan.public)
    edition = _edition(plan, week, notebooks)
    edition = replace(
        edition,
        made=History.now(),
        # An extension has a student's name in it.
        rubrics={
            name: replace(rubric, late=None).toml()
            for name in edition.rubrics
            if (rubric := plan.parts[name].rubric)
        },
        worked={
            lesson.stem: _worked(lesson, plan) for lesson in lessons if plan.solution or plan.puzzle
        },
    )
    return Draft(plan, notebooks, dict(files_used(notebooks, plan)), given, edition)


@contextmanager
def for_the_instructor(
    plan: Plan, week: int | None = None, with_worked: bool = False
) -> Iterator[Path]:
    """Yield the edition's file of exercises, with the references, and the notebooks beside it.

    `with_worked` adds the public worked answers, which slides may show and marking does not need.
    """
    week = week or _weeks_written(plan)
    notebooks, _ = tailored(plan, week)
    worked = {lesson.stem: _worked(lesson, plan) for lesson in plan.lessons(week) if with_worked}
    line = replace(_edition(plan, week, notebooks), worked=worked).line().encode()
    notebooks[DEMOS_NOTEBOOK] = tailored_demos(plan)
    contents = _contents(notebooks, dict(files_used(notebooks, plan)))
    own = plan.folder / OWN_FILE
    contents[OWN_FILE] = (own.read_bytes() if own.is_file() else b"") + b"\n" + line
    with written(contents) as folder:
        yield folder / OWN_FILE


def _weeks_written(plan: Plan) -> int:
    """Count the weeks before the first that lacks a workbook."""
    for number, lessons in enumerate(plan.weeks):
        for lesson in (lesson for lesson in lessons if lesson.names):
            if not any(plan.file(name).is_file() for name in (lesson.solution, lesson.workbook)):
                return max(number, 1)
    return len(plan.weeks)


@contextmanager
def written(contents: Mapping[str, bytes]) -> Iterator[Path]:
    """Yield a scratch folder with these files."""
    with tempfile.TemporaryDirectory(prefix="cardkit-", ignore_cleanup_errors=True) as top:
        for name, data in contents.items():
            files.replace(Path(top, "edition", name), data)
        yield Path(top, "edition")


def _contents(notebooks: Mapping[str, NotebookNode], used: Mapping[str, Path]) -> dict[str, bytes]:
    contents = {
        name: f"{nbformat.writes(notebook)}\n".encode() for name, notebook in notebooks.items()
    }
    return contents | {name: path.read_bytes() for name, path in used.items()}


def _edition(plan: Plan, week: int, notebooks: Mapping[str, NotebookNode]) -> Edition:
    lessons = plan.lessons(week)
    parts = {name: part for name, part in plan.parts.items() if part.lessons[-1] in lessons}
    texts = {
        row
        for name, notebook in notebooks.items()
        for row in given_rows(notebook.cells, with_outputs=name.startswith("exercises/"))
    }
    return Edition(
        title=plan.title,
        week=week,
        made="",
        lessons=[lesson.stem for lesson in lessons if lesson.names],
        parts={name: [lesson.stem for lesson in part.lessons] for name, part in parts.items()},
        rubrics={name: part.rubric.toml() for name, part in parts.items() if part.rubric},
        solution=plan.solution,
        puzzle=plan.puzzle,
        texts=sorted(texts.union(History.read(plan.folder).texts)),
    )


def _worked(lesson: Lesson, plan: Plan) -> Sequence[Mapping[str, Any]]:
    """Return the cells that `solution` and `puzzle` may show. A project's one is its program."""
    if not (project := plan.course.project_of(lesson)):
        return _worked_cells(lesson, plan)
    program = plan.file(program_files(project)[0])
    if project in plan.withheld or not (plan.solution and program.is_file()):
        return []
    return [{"cell_type": "code", "source": decode(program.read_bytes()), "metadata": {}}]


def _worked_cells(lesson: Lesson, plan: Plan) -> Sequence[Mapping[str, Any]]:
    """Return the set-up cell, the answers that are not withheld, and what explains them."""
    if not (path := plan.file(lesson.solution)).is_file():
        return []
    cells = read_notebook(path).cells
    places = {name: answer_cell(cells, name) for name in lesson.names}
    answers = {at for name, at in places.items() if at is not None and name not in plan.withheld}
    if not answers:
        return []
    set_up = next(index for index, cell in enumerate(cells) if is_code(cell))
    _require_cells_of_their_own(lesson, plan, places, given={set_up, *answers})
    explaining = {
        index
        for index, cell in enumerate(cells)
        if plan.solution and index - 1 in answers and is_solution_only(cell)
    }
    return [
        {
            "cell_type": cells[index].cell_type,
            "source": cells[index].source,
            "metadata": {"tags": [SOLUTION_ONLY] if index in explaining else []},
        }
        for index in sorted({set_up, *answers, *explaining})
    ]


def _require_cells_of_their_own(
    lesson: Lesson, plan: Plan, places: Mapping[str, int | None], given: set[int]
) -> None:
    """Refuse a withheld answer whose place is among the cells that students are given."""
    for name, place in places.items():
        if name in plan.withheld and place in given:
            raise UsageError(
                f"In {lesson.solution}, the worked answer for {name} is in the first code cell, or "
                "shares a cell with a public answer. Students get those, so give it its own cell."
            )
