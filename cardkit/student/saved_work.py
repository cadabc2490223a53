"""Find the answers that are saved in a work folder, and bring the progress up to date with them."""

import ast
import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count
from pathlib import Path

from cardkit.catalogue.courses import Course
from cardkit.catalogue.own_exercises import OWN_FILE, find_own, open_course
from cardkit.checker.suites.kind import PREFIX
from cardkit.checker.verdict import USES_REFERENCE
from cardkit.common.usage import UsageError
from cardkit.marking.hand_ins.documents import (
    Document,
    Mentions,
    as_document,
    named_like_code,
    read_code,
    within_the_limits,
)
from cardkit.marking.hand_ins.items import UnreadableError, file_item
from cardkit.marking.hand_ins.notebooks import Notebook
from cardkit.marking.hand_ins.projects import (
    candidates_for,
    is_named_after,
    project_files,
    tests_of,
    with_imports,
)
from cardkit.marking.marking_job import Terms, mark_documents
from cardkit.marking.programs import Program
from cardkit.marking.result import Result
from cardkit.student.colab import save_this_notebook
from cardkit.student.work_folder import (
    PROGRESS,
    ProgressEntry,
    find_progress_file,
    top_of_work_folder,
)
from cardkit.views.progress import progress_bar

_THE_SEED_OF_CHECK = 0
_HAS_TESTS = re.compile(r"\b(def +test|class +Test|check_tests\()")


@dataclass(frozen=True, eq=False)
class SavedFile:
    """A notebook or a Python file in the work folder.

    `when` is the time at which it was last saved, or else copied to where it is.
    """

    path: Path
    code: Notebook | str
    document: Document
    when: float

    @property
    def text(self) -> str:
        """All its cells."""
        return "\n".join(text for _, text in self.document.cells)


@dataclass
class Bundle:
    """Code files and the data that they name, by their paths in a hand-in.

    `too_large` are the data files for which there is no room. `programs` are the code files of
    projects, which are packed just as they are.
    """

    code: dict[str, SavedFile] = field(default_factory=dict)
    data: dict[str, bytes] = field(default_factory=dict)
    too_large: list[Path] = field(default_factory=list)
    programs: dict[str, SavedFile] = field(default_factory=dict)

    @property
    def documents(self) -> list[Document]:
        """The code files under those paths."""
        return [replace(file.document, name=name) for name, file in self.code.items()]


class SavedWork:
    """The notebooks and Python files in `exercises` and at the top of the folder.

    Those that are `in_projects` hold no answer to a workbook.
    """

    def __init__(self, folder: Path) -> None:
        save_this_notebook(folder)
        self._folder = folder
        self._read: dict[Path, SavedFile | None] = {}
        self._unreadable: dict[str, str] = {}
        paths = [*sorted(folder.glob("exercises/*")), *sorted(folder.glob("*"))]
        shown = (path for path in paths if not path.name.startswith(".") and path.name != OWN_FILE)
        self._all = [file for path in shown if (file := self._code_at(path))]
        self._course = open_course(find_own(folder))
        self.in_projects = project_files([f.document for f in self._all], self._course.projects)
        self._files = [file for file in self._all if file.document not in self.in_projects]

    def _code_at(self, path: Path) -> SavedFile | None:
        if path not in self._read and path.is_file() and named_like_code(path.name):
            try:
                code, times = read_code(file_item(path)), path.stat()
                when = max(times.st_mtime, times.st_ctime)
                self._read[path] = SavedFile(path, code, as_document(path.name, code), when)
            except UnreadableError as why:
                self._read[path], self._unreadable[path.name] = None, str(why)
        return self._read.get(path)

    def defining(self, exercises: Iterable[str]) -> list[SavedFile]:
        """Return the files that define or check one of the exercises, if only as a stub."""
        if not (names := "|".join(wanted := list(exercises))):
            return []
        defines = re.compile(rf"(?m)(\b(def|class) +|\bcheck\(.*\b)({names})\b|^({names}) *=")
        subjects = {name.removeprefix(PREFIX) for name in wanted if name.startswith(PREFIX)}

        def has_one(text: str) -> bool:
            if not any(name in text for name in (*wanted, *subjects)):  # The patterns are slow.
                return False
            if defines.search(text):
                return True
            return bool(_HAS_TESTS.search(text) and subjects & {*re.findall(r"\w+", text)})

        return [file for file in self._files if has_one(file.text)]

    def bundle(self, files: Iterable[SavedFile]) -> Bundle:
        """Return the files with all that they import, run or name.

        They lie side by side in it, unless a path in their code needs the work folder's layout.
        """
        chosen = list(files)
        homes = {file.path: file.path.parent for file in chosen}
        keeps_the_layout = False
        for file in chosen:  # It grows as it goes, so that a module's own imports are found.
            mentions, home = Mentions([file.document]), homes[file.path]
            near = self._named(mentions, home)
            far = self._named(mentions, self._folder) if mentions.go_up else []
            far = [path for path in far if path not in near and path.suffix != ".ipynb"]
            keeps_the_layout |= bool(far)
            modules = [file.path for file in self._files if file.path.suffix == ".py"]
            for path in [
                *near,
                *far,
                *(module for module in modules if mentions.cover(module.name)),
            ]:
                homes.setdefault(path, home if path in near else path.parent)
                if (code := self._code_at(path)) and code not in chosen:
                    chosen.append(code)
        return self._laid_out(homes, keeps_the_layout)

    def _named(self, mentions: Mentions, folder: Path) -> list[Path]:
        """Return the files in a folder that some code names, except those of a project.

        A workbook may say "trick", and yet have nothing to do with the student's trick.py.
        """
        in_projects = {file.path for file in {*self._all} - {*self._files}}
        return [path for path in mentions.files_under(folder) if path not in in_projects]

    def _laid_out(self, homes: dict[Path, Path], keeps_the_layout: bool) -> Bundle:
        bundle = Bundle()
        fitting = within_the_limits(path for path in homes if not self._code_at(path))
        for path, home in homes.items():
            name = path.relative_to(self._folder if keeps_the_layout else home).as_posix()
            name = f"top_{name}" if name in {*bundle.code, *bundle.data} else name
            if code := self._code_at(path):
                bundle.code[name] = code
            elif path in fitting:
                bundle.data[name] = path.read_bytes()
            else:
                bundle.too_large.append(path)
        return bundle

    def add_project(self, bundle: Bundle, project: str) -> None:
        """Add a project's program, with its tests and the modules and data that they use."""
        program = self._program_for(project)
        home = program.path.parent
        beside = {file.path: file.document for file in self._all if file.path.parent == home}
        # Python cannot import a spare copy, such as `cards (2).py`.
        usable = [file for path, file in beside.items() if path.stem.isidentifier()]
        documents = with_imports([program.document, *tests_of(program.document, usable)], usable)
        named = [
            path
            for path in Mentions(documents).files_under(home)
            if path not in beside
            and not {"exercises", "notebooks"} & {*path.relative_to(home).parts}
        ]
        paths = [*(home / document.name for document in documents), *named]
        own = self._laid_out(dict.fromkeys(paths, home), keeps_the_layout=False)
        bundle.programs |= {
            name: file for name, file in own.code.items() if not file.document.notebook
        }
        bundle.code = {name: file for name, file in bundle.code.items() if name not in own.code}
        bundle.data |= own.data
        bundle.too_large += own.too_large

    def _program_for(self, project: str) -> SavedFile:
        """Return a project's program. The file that the workbook checks comes before any other."""
        wanted = self._course.project(project).file
        if exact := next((file for file in self._all if file.path.name == wanted), None):
            return exact
        if why := self._unreadable.get(wanted):
            raise UsageError(f"`{wanted}` {why}. Write your program in it, and save.")
        found = candidates_for(project, [f.document for f in self._all], self._course.projects)
        if len(found) == 1 and is_named_after(project, found[0]):
            return next(file for file in self._all if file.document is found[0])
        names = " or ".join(f"`{document.name}`" for document in found)
        advice = f"If {names} is your program, rename it." if found else "Make it, and save it."
        raise UsageError(f"There is no `{wanted}` beside your workbooks. {advice}")

    def saved_since(self, exercise: str, moment: float) -> bool:
        """Whether a file that defines the exercise is newer than that moment."""
        return any(file.when > moment for file in self.defining([exercise]))

    def left_out(self, stems: Iterable[str]) -> list[str]:
        """Return a sentence for each file of these lessons that could not be read."""
        wanted = tuple(stems)
        return [
            f"`{name}` {why}, so it is left out."
            for name, why in self._unreadable.items()
            if name.startswith(wanted)
        ]


def catch_up(here: Path, course: Course) -> list[str]:
    """Check each saved answer that is new or has changed. Return what the student should know."""
    folder = top_of_work_folder(here)
    if here.name == "solutions" or not (
        find_progress_file(here) or (folder / "exercises").is_dir()
    ):
        return []
    work, entries = SavedWork(folder), PROGRESS.entries(here)[0]
    notes = work.left_out(lesson.stem for lesson in course.lessons)
    changed = dict(_changed(work, course, entries))
    if not changed:
        return notes
    bundle, done = work.bundle(work.defining(changed)), count(1)
    with progress_bar(len(changed), "saved answers", if_slow=True) as reached:

        def keep(name: str, result: Result) -> None:
            reached(next(done))
            if result.status == "not checked":
                notes.append(f"The saved `{name}` could not be tried here. Check it yourself.")
                return
            stored = entries.get(name, {}).get("status", "not started")
            entry = {"status": stored, "saved": changed[name]}
            if result.status in ("passed", "failed") and result.mistake != USES_REFERENCE.id:
                entry |= {"status": result.status, "code": result.fingerprint}
            if (stored, entry["status"]) == ("passed", "failed"):
                notes.append(f"`{name}` passed before, but the saved one does not. Check it again.")
            notes.append(PROGRESS.note(here, {name: entry}))

        terms = Terms(tuple(changed), _THE_SEED_OF_CHECK, find_own(here))
        mark_documents(bundle.documents, terms, keep, data=bundle.data)
    return list(dict.fromkeys(notes))


def _changed(
    work: SavedWork, course: Course, entries: Mapping[str, ProgressEntry]
) -> Iterator[tuple[str, str]]:
    """Yield the name and digest of each answer that is saved, and newer than its last verdict."""
    program = cache(lambda file: Program(file.document))

    @cache
    def digest_of(files: tuple[SavedFile, ...]) -> str:
        bundle = work.bundle(files)
        meanings = [_meaning(program(file)) for file in bundle.code.values()]
        return hashlib.sha256(ascii([meanings, bundle.data]).encode()).hexdigest()[:12]

    for name in [*course.in_workbooks, *filter(course.lesson_of.get, course.tested)]:
        entry, files = entries.get(name, {}), tuple(work.defining([name]))
        if any(file.when > entry.get("checked", 0) for file in files):
            programs = map(program, files)
            has_work = any(
                program.has_work_on(name)
                or program.unreadable(name)
                or program.has_tests_of(course.tested.get(name, ""))
                for program in programs
            )
            if has_work and digest_of(files) != entry.get("saved"):
                yield name, digest_of(files)


def _meaning(program: Program) -> list[object]:
    """Return all of a file that can change a verdict, which leaves out comments and layout."""
    statements = [(statement.cell, ast.dump(statement.node)) for statement in program.statements]
    return [statements, program.broken, program.document.outputs]
