"""The pytest plugin that an edition's pytest.ini loads.

nbval runs each notebook, in a scratch copy of the edition. Further tests cover what nbval passes
over: a cell that was never run, a workbook that no longer follows its solution, a worked answer
that no cell checks, the exercises themselves and course.toml.
"""

import json
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, chdir, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import pytest
from nbval.kernel import CURRENT_ENV_KERNEL_NAME, RunningKernel
from nbval.plugin import IPyNbFile

from cardkit.catalogue.courses import MATERIAL
from cardkit.catalogue.own_exercises import OWN_FILE, PLAN_FILE, course_in, open_course
from cardkit.checker import CheckError
from cardkit.common.notebooks import PIXELS, is_code, source_of, tags_of
from cardkit.common.usage import UsageError
from cardkit.release.build import (
    SECONDS_A_CELL,
    read_notebook,
    run_notebook,
    workbook_from,
    workbook_of,
)
from cardkit.release.editions.plan import read_plan
from cardkit.release.editions.staging import for_students
from cardkit.release.self_test import checking_cell, faults_in_notebook, faults_of

_NOTEBOOK_FOLDERS = ("notebooks", "solutions", "exercises")
_TO_ACCEPT = (
    "If you meant the change, run `cardkit build` in {folder}. It stores the new outputs, and "
    "makes the workbooks again."
)


def pytest_configure(config: pytest.Config) -> None:
    """Keep caches out of the edition, and messages that come and go out of the outputs."""
    sys.dont_write_bytecode = True
    # Kernels that share a history database complain, in a cell's output, when it is locked.
    profile = tempfile.TemporaryDirectory(prefix="cardkit-", ignore_cleanup_errors=True)
    config.add_cleanup(profile.cleanup)
    (patch := pytest.MonkeyPatch()).setenv("IPYTHONDIR", profile.name)
    config.add_cleanup(patch.undo)
    import_module("matplotlib.font_manager")  # A kernel would say that it builds the font cache.


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """Other folders may hold hand-ins, whose code must never run unconfined.

    The Python files beside a lesson or a workbook are for students, and may fail on purpose.
    """
    root, path = config.rootpath, collection_path
    if path.parent == root and path.is_dir():
        return None if path.name in (*_NOTEBOOK_FOLDERS, "tests") else True
    is_for_students = path.parent in (root / "notebooks", root / "exercises")
    return True if is_for_students and path.suffix != ".ipynb" else None


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    """Collect the edition's files. With `--nbval`, these take the place of nbval's own."""
    found = [node for node in (yield) if not isinstance(node, IPyNbFile)]
    root = parent.config.rootpath
    if file_path.suffix == ".ipynb" and file_path.parent in map(root.joinpath, _NOTEBOOK_FOLDERS):
        found.append(_Notebook.from_parent(parent, path=file_path))
    elif file_path in (root / PLAN_FILE, root / OWN_FILE):
        found.append(_Declarations.from_parent(parent, path=file_path))
    return found


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    """Say how to accept a change to a notebook."""
    if any(".ipynb::" in report.nodeid for report in terminalreporter.stats.get("failed", ())):
        terminalreporter.write_sep("-")
        terminalreporter.write_line(_TO_ACCEPT.format(folder=config.rootpath), yellow=True)


class _Test(pytest.Item):
    """It fails with the words of the faults that a function finds, and without a traceback."""

    def __init__(self, *, faults: Callable[[], Iterable[str]], **others: Any) -> None:
        super().__init__(**others)
        self._faults = faults

    def runtest(self) -> None:
        try:
            faults = list(self._faults())
        except (UsageError, CheckError) as error:
            faults = [str(error)]
        if faults:
            pytest.fail("\n\n".join(faults), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name}: {self.name}"


class _Declarations(pytest.File):
    """course.toml, or the file of exercises."""

    def collect(self) -> Iterator[_Test]:
        faults = self._in_the_plan if self.path.name == PLAN_FILE else self._in_the_exercises
        yield _Test.from_parent(self, name="is sound", faults=faults)

    def _in_the_plan(self) -> list[str]:
        """These raise for whatever would stop a release before it runs any notebook."""
        with _scratch_copy(self.config.rootpath) as folder, chdir(folder):
            for_students(read_plan(self.config.rootpath)).contents()
        return []

    def _in_the_exercises(self) -> list[str]:
        with _scratch_copy(self.config.rootpath) as folder, chdir(folder):
            course = course_in(folder)
            return [fault for name in course.declared for fault in faults_of(name, course)]


class _Notebook(IPyNbFile):  # type: ignore[misc]
    """nbval's tests of each cell, between ours of the whole."""

    def collect(self) -> Iterator[pytest.Item]:
        self._name = self.path.relative_to(self.config.rootpath).as_posix()
        yield _Test.from_parent(self, name="is built", faults=self._faults_in_the_file)
        try:
            read_notebook(self.path)
            cells = list(super().collect())
        except (UsageError, ValueError):  # The test above says what is wrong.
            return
        for cell in cells:
            cell.output_timeout = SECONDS_A_CELL  # nbval has no option for this, and allows five.
        yield from cells
        if self.path.parent.name != "notebooks":
            yield _Test.from_parent(self, name="answers", faults=self._faults_in_the_answers)
        if self.path.parent.name == "solutions":
            yield _Test.from_parent(self, name="workbook", faults=self._faults_in_the_workbook)

    def setup(self) -> None:
        self._cleanup = ExitStack()
        self._folder = self._cleanup.enter_context(_scratch_copy(self.config.rootpath))
        kits = MATERIAL / self._name
        if kits.is_file() and kits.read_bytes().splitlines() == self.path.read_bytes().splitlines():
            # Its outputs were made in the kit's course, where `progress` lists no further lesson.
            (self._folder / OWN_FILE).unlink(missing_ok=True)
        place = str((self._folder / self._name).parent)
        self.kernel = RunningKernel(CURRENT_ENV_KERNEL_NAME, place, SECONDS_A_CELL)
        self.setup_sanitize_files()
        self.sanitize_patterns[PIXELS] = ""

    def teardown(self) -> None:
        super().teardown()
        self._cleanup.close()

    def _exercises(self) -> list[str]:
        own = self._folder / OWN_FILE
        lessons = open_course(own if own.is_file() else None).lessons
        return next((x.names for x in lessons if self._name in (x.solution, x.workbook)), [])

    def _faults_in_the_file(self) -> Iterator[str]:
        cells = read_notebook(self.path).cells
        if not self.path.read_bytes().lstrip().startswith(b"{"):
            yield f"{self._name} is not saved as plain UTF-8, which nbval needs."
        for number, cell in enumerate(cells, start=1):
            if is_code(cell) and cell.source.strip() and cell.execution_count is None:
                yield f"Cell {number} of {self._name} has not been run, so no output is stored."
                return

    def _faults_in_the_answers(self) -> Iterator[str]:
        """Check the answers as the notebook's cells have left them."""
        if not (names := self._exercises()):
            return
        printed: list[str] = []
        reply = self.kernel.kc.execute_interactive(
            checking_cell(names),
            allow_stdin=False,
            timeout=SECONDS_A_CELL,
            output_hook=lambda message: printed.append(message["content"].get("text", "")),
        )["content"]
        if reply["status"] != "ok":
            raise UsageError(f"The answers in {self._name} cannot be checked. {reply['evalue']}")
        verdicts = json.loads("".join(printed).splitlines()[-1])
        yield from faults_in_notebook(self._name, verdicts, self.path.parent.name == "solutions")

    def _faults_in_the_workbook(self) -> Iterator[str]:
        """A stored workbook must follow its solution. Without one, try what a release makes."""
        made = workbook_from(read_notebook(self.path), self.path.name)
        path = workbook_of(self._folder / self._name)
        if not path.is_file():
            _, verdicts = run_notebook(made, path, self._folder, self._exercises())
            yield from faults_in_notebook(path.name, verdicts, worked=False)
        elif _as_written(read_notebook(path).cells) != _as_written(made.cells):
            yield f"exercises/{path.name} is not what {self._name} makes. Edit only the solution."


def _as_written(cells: Iterable[Any]) -> list[tuple[str, str, list[str]]]:
    return [(cell["cell_type"], source_of(cell), tags_of(cell)) for cell in cells]


@contextmanager
def _scratch_copy(root: Path) -> Iterator[Path]:
    """Yield a copy of the edition's files and notebooks, and of any folder that those name."""
    patterns = ["*.py", *(f"{name}/*.*py*" for name in _NOTEBOOK_FOLDERS)]
    sources = [path for pattern in patterns for path in root.glob(pattern) if path.is_file()]
    text = "".join(path.read_text(encoding="utf-8", errors="replace") for path in sources)
    with tempfile.TemporaryDirectory(prefix="cardkit-", ignore_cleanup_errors=True) as top:
        (folder := Path(top, root.name)).mkdir()
        for path in root.iterdir():
            if path.is_dir() and (path.name in _NOTEBOOK_FOLDERS or _is_named(path.name, text)):
                shutil.copytree(path, folder / path.name)
            elif path.is_file():
                shutil.copy(path, folder)
        (folder / "exercises").mkdir(exist_ok=True)
        yield folder


def _is_named(folder: str, text: str) -> bool:
    """Whether it stands in a path, in quotes or in an import, and not only as a word."""
    name = re.escape(folder)
    return bool(re.search(rf"""[/\\"']{name}[/\\"']|(import|from) {name}\b""", text))
