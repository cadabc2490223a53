"""Pack a student's saved work for handing in, and mark it as the grader will."""

import re
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from dataclasses import replace as replace_fields
from itertools import count
from pathlib import Path

from cardkit.catalogue.courses import PARTS, Course
from cardkit.catalogue.own_exercises import find_own, open_course
from cardkit.checker.project import column_of, exercise_of, is_a_milestone
from cardkit.common.files import replace, zipped
from cardkit.common.text import file_stem, keep_a_copy, one_line
from cardkit.common.usage import UsageError
from cardkit.common.wording import listed
from cardkit.gradebook.pages import WORDS, printed, render
from cardkit.gradebook.rubric import Rubric, choose_rubric
from cardkit.gradebook.spreadsheets import figure
from cardkit.gradebook.student_text import CourseText
from cardkit.marking.hand_ins.contents import Readme
from cardkit.marking.hand_ins.documents import MAX_DATA, Document, as_document
from cardkit.marking.hand_ins.items import MEGABYTE
from cardkit.marking.hand_ins.notebooks import Notebook
from cardkit.marking.hand_ins.projects import tests_of, why_not_counted
from cardkit.marking.marking_job import Terms, mark_documents
from cardkit.marking.result import Result
from cardkit.report import BAD, GOOD, Block, Report, folded, prose, stack, table
from cardkit.student.saved_work import Bundle, SavedWork
from cardkit.student.work_folder import PROGRESS, ProgressEntry

_README = "readme.txt"
_A_USERNAME = re.compile(r"\w[\w.@+-]{0,63}")
_SAVE = "Save every workbook with Ctrl+S, or ⌘S on a Mac, and then pack again."
_TOO_LARGE = f"`{{}}` is not packed. Data files may take {MAX_DATA // MEGABYTE} MB together."
_NO_TESTS = (
    "Your tests are missing. Save them as `test_{0}`, in the same folder as `{0}`, "
    "and then pack again."
)

OnProgress = Callable[[int, int, str], object]


@dataclass(frozen=True)
class Packed:
    """The ZIP, and what the student should know about it."""

    path: Path
    report: Report


def last_readme(folder: Path, course: Course, part: str) -> Readme:
    """Return what the last hand-in of this part said, or else whose the last of any part was."""
    ending = _ending(course, part)
    paths = folder.glob("*_*.zip")
    for path in sorted(
        paths, key=lambda path: (not path.name.endswith(ending), -path.stat().st_mtime)
    ):
        with suppress(OSError, KeyError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            last = Readme.as_written(archive.read(_README).decode("utf-8", "replace"))
            if last.username:
                return last if path.name.endswith(ending) else Readme(last.name, last.username)
    return Readme()


def _ending(course: Course, part: str) -> str:
    if shipped := PARTS.get(name := course.part_called(part)):
        return f"_{shipped.hand_in}.zip"
    if name[:1].isalpha():
        return f"_part-{name}.zip"
    return f"_lesson{course.part(part)[0].number}.zip"


def require_identity(name: str, username: str) -> None:
    """Refuse a hand-in that would not say whose it is."""
    if not name.strip():
        raise UsageError("Please give your name.")
    if not _A_USERNAME.fullmatch(username.strip()):
        raise UsageError(
            "Please give your username. It goes into the file's name, so it may have letters, "
            "digits and . _ - @ + but no spaces."
        )


def submit(
    folder: Path,
    part: str,
    readme: Readme,
    reached: OnProgress = lambda done, total, unit: None,
) -> Packed:
    """Write the ZIP at the top of the work folder. An earlier one is kept.

    `reached` is told how much has been marked, out of how much, and in what unit.
    """
    require_identity(readme.name, readme.username)
    course = open_course(own := find_own(folder))
    rubric, work = choose_rubric(course, part, None), SavedWork(folder)
    warnings = work.left_out(lesson.stem for lesson in course.part(part))
    names = tuple(rubric.exercises)
    bundle = work.bundle(work.defining(name for name in names if not is_a_milestone(name)))
    warnings += _add_projects(bundle, work, names, course)
    if not bundle.code and not bundle.programs:
        words = f"No saved file in {folder} has an exercise of {rubric.title}."
        raise UsageError(" ".join([words, *warnings]))
    warnings += _too_large(bundle)
    files = {name: _signed(file.code, readme) for name, file in bundle.code.items()}
    programs = [replace_fields(file.document, name=name) for name, file in bundle.programs.items()]
    documents = [*map(as_document, files, files.values()), *programs]
    results = _marked(documents, bundle, Terms(names, own=own), reached)
    warnings += _differences(results, PROGRESS.entries(folder)[0], work)
    warnings += _not_counted(results, work)

    path = folder / f"{file_stem(readme.username)}{_ending(course, part)}"
    members: dict[str, str | bytes] = {
        _README: str(readme).replace("\n", "\r\n"),
        "printout.html": _printout(rubric, readme, files, programs, results, CourseText(course)),
    }
    packed = zipped(members | _members(files, bundle))
    if path.exists():
        keep_a_copy(path, folder / "earlier")
    replace(path, packed)
    blocks = [prose(text, "Check this.") for text in warnings]
    blocks += _marks(rubric, results, _titles(course, names))
    blocks += map(prose, _cuts(files))
    held = ", ".join([*files, *bundle.programs, *bundle.data])
    blocks.append(prose(f"The ZIP holds {held}, readme.txt and printout.html."))
    upload = f"Upload `{path.name}`, which is at the top of your work folder."
    opening = prose(upload, "Your hand-in is packed.")
    return Packed(path, Report([opening, *blocks], BAD if warnings else GOOD))


def _add_projects(
    bundle: Bundle, work: SavedWork, names: Sequence[str], course: Course
) -> Iterator[str]:
    """Add each project's files to the bundle, and yield a sentence for any that is missing."""
    for project in dict.fromkeys(exercise_of(name) for name in names if is_a_milestone(name)):
        try:
            work.add_project(bundle, project)
        except UsageError as absence:
            if not bundle.code:
                raise
            yield str(absence)
        else:
            documents = [file.document for file in bundle.programs.values()]
            has_tests = any(tests_of(document, documents) for document in documents)
            if not has_tests and project not in course.declared:  # Only ours ask for tests.
                yield _NO_TESTS.format(course.project(project).file)


def _too_large(bundle: Bundle) -> Iterator[str]:
    for name, file in bundle.code.items():
        if isinstance(file.code, Notebook) and file.code.pictures_cut:
            yield f"A picture in `{name}` is too large to pack. Use a smaller one."
    yield from (_TOO_LARGE.format(path.name) for path in bundle.too_large)


def _marked(
    documents: Sequence[Document], bundle: Bundle, terms: Terms, reached: OnProgress
) -> dict[str, Result]:
    done = count(1)
    return mark_documents(
        documents,
        terms,
        lambda *_: reached(next(done), len(terms.exercises), "answers"),
        data=bundle.data,
        on_progress=lambda share: reached(round(100 * share), 100, "per cent"),
    )


def _not_counted(results: Mapping[str, Result], work: SavedWork) -> list[str]:
    unanswered = (name for name, result in results.items() if result.status == "not started")
    reasons = dict.fromkeys(why_not_counted(name, work.in_projects) for name in unanswered)
    return [f"{why}. To have it marked here, rename it." for why in reasons if why]


def _signed(code: Notebook | str, readme: Readme) -> Notebook | str:
    """Put whose it is at the top of what has been read."""
    who = [f"Name: {readme.name}", f"Username: {readme.username}"]
    who += [f"Partner: {readme.partner}"] if readme.partner.strip() else []
    heading = "\n".join(f"# {one_line(line)}" for line in who)
    if isinstance(code, str):
        return f"{heading}\n{code}"
    cell = {"cell_type": "raw", "metadata": {}, "source": heading}
    has_ids = any("id" in cell for cell in code.cells)
    code.cells.insert(0, cell | ({"id": "handed-in-by"} if has_ids else {}))
    return code


def _members(files: Mapping[str, Notebook | str], bundle: Bundle) -> dict[str, str | bytes]:
    """Return the contents of the ZIP's code and data files, by name.

    A project's files are not signed, so their lines keep the numbers that the student sees.
    """
    signed = {name: c if isinstance(c, str) else c.to_json() for name, c in files.items()}
    programs = {name: file.path.read_bytes() for name, file in bundle.programs.items()}
    return {**signed, **programs, **bundle.data}


def _cuts(files: Mapping[str, Notebook | str]) -> Iterator[str]:
    notebooks = {name: code for name, code in files.items() if isinstance(code, Notebook)}
    if flooded := [name for name, notebook in notebooks.items() if notebook.outputs_cut]:
        yield (
            f"Very long output was cut from the packed copy of {_listed(flooded)}. "
            "All your code is packed. Your own files have not changed."
        )


def _printout(
    rubric: Rubric,
    readme: Readme,
    files: Mapping[str, Notebook | str],
    programs: Sequence[Document],
    results: Mapping[str, Result],
    course_text: CourseText,
) -> bytes:
    pieces = [
        (name, [("code", code)] if isinstance(code, str) else printed(code, course_text))
        for name, code in files.items()
    ]
    pieces += [(program.name, [("listing", program.code)]) for program in programs]
    pieces += [
        (f"The output of {result.place}", [("html", result.output)])
        for result in results.values()
        if result.output
    ]
    page = render("notebooks", title=rubric.title, readme=str(readme), files=pieces)
    return page.encode("utf-8", "replace")


def _differences(
    results: Mapping[str, Result], checked: Mapping[str, ProgressEntry], work: SavedWork
) -> Iterator[str]:
    groups: dict[str, list[str]] = {}
    for name, result in results.items():
        if (entry := checked.get(name, {})).get("status") == "passed":
            saved = work.saved_since(name, entry.get("checked", 0))
            groups.setdefault(_difference(result, entry.get("code", ""), saved), []).append(name)
    return (words.format(_listed(names)) for words, names in groups.items() if words)


def _difference(result: Result, passed_code: str, saved_since: bool) -> str:
    """Explain an answer that once passed, if the saved one fails or may be an earlier version."""
    known = bool(passed_code and result.fingerprint)
    if result.status in ("passed", "not checked"):
        if saved_since or not known or passed_code == result.fingerprint:
            return ""
        return "The saved {} is not the code that you last checked, though it passes too. " + _SAVE
    if known and passed_code == result.fingerprint:
        return (
            "{} passed in your notebook, but not in marking, which starts afresh "
            "and tries further cases. The verdict is below."
        )
    if saved_since:
        return (
            "{} passed before, but what you have saved since does not. "
            "Check it again, mend it, save, and then pack again."
        )
    return "{} passed in your notebook, but not in the saved files. " + _SAVE


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _titles(course: Course, names: Sequence[str]) -> dict[str, str]:
    """Return what a student knows each column by: an exercise's name, or a milestone's title."""
    return {name: name for name in names} | {
        column_of(project, milestone): milestone.title
        for project in {exercise_of(name) for name in names if is_a_milestone(name)}
        for milestone in course.project(project).milestones
    }


def _standing(result: Result, earned: float, most: float) -> str:
    """Return the words for an answer's status.

    An answer that fails only through an earlier one's bug may still earn all its marks.
    """
    is_forgiven = result.status == "failed" and earned == most > 0
    return "✓ Full marks" if is_forgiven else WORDS[result.status]


def _marks(
    rubric: Rubric, results: Mapping[str, Result], titles: Mapping[str, str]
) -> Iterator[Block]:
    worths = rubric.exercises
    earned = {name: rubric.earned(name, results[name]) for name in worths}
    blanks = [name for name in worths if results[name].status == "not checked"]
    rows = [
        [
            titles[name] + " (extra credit)" * (name in rubric.extra_credit),
            _standing(results[name], earned[name], most),
            f"{'?' if name in blanks else figure(earned[name])} of {figure(most)}",
        ]
        for name, most in worths.items()
    ]
    yield table(["Exercise", "Saved files", "Marks"], rows)
    left = [*(titles[name] for name in blanks), *rubric.by_hand]
    total = f"{figure(sum(earned.values()))} of {figure(rubric.out_of)}{' so far' * bool(left)}."
    by_hand = f"A person adds the marks for {listed(left, 'and')}. " if left else ""
    yield prose(f"{by_hand}Your instructor may use other weights and further cases.", total)
    yield from _reasons(rubric, results, titles)


def _reasons(
    rubric: Rubric, results: Mapping[str, Result], titles: Mapping[str, str]
) -> Iterator[Block]:
    explained = set()  # Several milestones may have one reason.
    for name, result in results.items():
        if (reason := (exercise_of(name), result.text)) in explained:
            continue
        explained.add(reason)
        # An answer that is not started has a place if it is in a text cell or a comment.
        if result.status != "passed" and (result.status != "not started" or result.place):
            credit = [prose(words)] if (words := rubric.explain(name, result)) else []
            whole = stack([Block(result.text, result.html), *credit])
            title = f"“{titles[name]}”" if is_a_milestone(name) else name
            fold = folded(f"Why {title} does not pass", [whole])
            yield Block(f"\n{titles[name]}: {whole.text}", fold.html)
