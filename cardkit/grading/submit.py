"""Pack a student's saved work for handing in, and mark it as the grader will."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cardkit.course.catalogue import GAMES, Course
from cardkit.course.own import OWN_FILE, find_own, open_course
from cardkit.course.progress_file import find_progress_file
from cardkit.course.student import checked_answers
from cardkit.files import replace
from cardkit.grading.gradebook.pages import WORDS, printed, render
from cardkit.grading.gradebook.rubric import Rubric, choose_rubric
from cardkit.grading.gradebook.tables import figure
from cardkit.grading.gradebook.writing import CourseText
from cardkit.grading.hand_ins.documents import as_document, named_like_code, read_code
from cardkit.grading.hand_ins.items import MAX_FILE, UnreadableError, file_item
from cardkit.grading.hand_ins.notebooks import Notebook
from cardkit.grading.hand_ins.readme import Readme
from cardkit.grading.marking.jobs import Terms, mark_documents
from cardkit.grading.marking.result import Result
from cardkit.grading.text import file_stem, keep_a_copy, one_line
from cardkit.report import BAD, GOOD, Block, Report, prose, table
from cardkit.usage import UsageError

_A_USERNAME = re.compile(r"\w[\w.@+-]{0,63}")
_TOO_LARGE = " Open it, choose Edit, then Clear Outputs of All Cells, and save it."


@dataclass(frozen=True)
class Packed:
    """The ZIP, and what the student should know about it."""

    path: Path
    report: Report


def work_folder(start: Path) -> Path:
    """Return the top of the work folder that `start` lies in, or else the folder itself."""
    if not start.is_dir():
        raise UsageError(f"There is no folder {start}. Name your work folder.")
    start = start.resolve()
    if record := find_progress_file(start):
        return record.parent
    return start.parent if start.name in ("exercises", "solutions") else start


def require_identity(name: str, username: str) -> None:
    """Refuse a hand-in that would not say whose it is."""
    if not name.strip():
        raise UsageError("Please give your name.")
    if not _A_USERNAME.fullmatch(username.strip()):
        raise UsageError(
            "Please give your username. It goes into the file's name, so it may have letters, "
            "digits and . _ - @ + but no spaces."
        )


def submit(folder: Path, part: str, readme: Readme) -> Packed:
    """Write the ZIP at the top of the work folder. An earlier one is kept."""
    require_identity(readme.name, readme.username)
    course = open_course(own := find_own(folder))
    rubric = choose_rubric(course, part, None)
    files, warnings = _gather(folder, course, part, rubric)
    files = {name: _signed(code, readme) for name, code in files.items()}
    documents = [as_document(name, code) for name, code in files.items()]
    results = mark_documents(documents, Terms(tuple(rubric.exercises), own=own))
    warnings += _differences(results, checked_answers(folder))

    game = GAMES.get(part.strip().lower())
    ending = game.hand_in if game else f"lesson{course.part(part)[0].number}"
    path = folder / f"{file_stem(readme.username)}_{ending}.zip"
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("readme.txt", str(readme).replace("\n", "\r\n"))
        archive.writestr("printout.html", _printout(rubric, readme, files, CourseText(course)))
        for name, code in files.items():
            archive.writestr(name, code if isinstance(code, str) else code.to_json())
    if path.exists():
        keep_a_copy(path, folder / "earlier")
    replace(path, packed.getvalue())
    blocks = [*(prose(text, "Check this.") for text in warnings), *_marks(rubric, results)]
    blocks += map(prose, _cuts(files))
    blocks.append(prose(f"It holds {', '.join(files)}, readme.txt and printout.html."))
    upload = f"Upload `{path.name}`, which is at the top of your work folder."
    opening = prose(upload, "Your hand-in is packed.")
    return Packed(path, Report([opening, *blocks], BAD if warnings else GOOD))


def _gather(
    folder: Path, course: Course, part: str, rubric: Rubric
) -> tuple[dict[str, Notebook | str], list[str]]:
    """Return the files that define an exercise of the part, and the modules that they import."""
    names = "|".join(rubric.exercises)
    defines = re.compile(rf"""\b(def|class) +({names})\b|check\(.*["']({names})["']""")
    stems = tuple(lesson.stem for lesson in course.part(part))
    readable: dict[Path, Notebook | str] = {}
    texts: dict[Path, str] = {}
    warnings = []
    for path in [*sorted(folder.glob("exercises/*")), *sorted(folder.glob("*"))]:
        if (
            path.is_file()
            and named_like_code(path.name)
            and path.name[0] != "."
            and path.name != OWN_FILE
        ):
            try:
                readable[path] = read_code(file_item(path))
                cells = as_document(path.name, readable[path]).cells
                texts[path] = "\n".join(text for _, text in cells)
            except UnreadableError as why:
                if path.name.startswith(stems):
                    advice = _TOO_LARGE if path.stat().st_size > MAX_FILE else ""
                    warnings.append(f"`{path.name}` {why}, so it is left out.{advice}")
    chosen = [path for path in texts if defines.search(texts[path])]
    if not chosen:
        words = f"No saved file in {folder} has an exercise of {rubric.title}."
        raise UsageError(" ".join([words, *warnings]))
    for path in chosen:  # It grows as it goes, so that a module's own imports are found.
        imported = re.findall(r"^\s*(?:from|import) +(\w+)", texts[path], re.MULTILINE)
        chosen += [p for p in texts if p.stem in imported and p.suffix == ".py" and p not in chosen]
    files: dict[str, Notebook | str] = {}
    for path in chosen:
        if isinstance(code := readable[path], Notebook) and code.pictures_cut:
            warnings.append(f"A picture in `{path.name}` is too large to pack. Use a smaller one.")
        files[f"top_{path.name}" if path.name in files else path.name] = code
    return files, warnings


def _signed(code: Notebook | str, readme: Readme) -> Notebook | str:
    """Put whose it is at the top of what has been read."""
    who = [f"Name: {readme.name}", f"Username: {readme.username}"]
    who += [f"Partner: {readme.partner}"] if readme.partner.strip() else []
    heading = "\n".join(f"# {one_line(line)}" for line in who)
    if isinstance(code, str):
        return f"{heading}\n{code}"
    cell = {"cell_type": "raw", "metadata": {}, "source": heading}
    has_ids = any("id" in one for one in code.cells)
    code.cells.insert(0, cell | ({"id": "handed-in-by"} if has_ids else {}))
    return code


def _cuts(files: Mapping[str, Notebook | str]) -> Iterator[str]:
    notebooks = {name: code for name, code in files.items() if isinstance(code, Notebook)}
    if flooded := [name for name, one in notebooks.items() if one.outputs_cut]:
        yield (
            f"Very long output was cut from the packed copy of {_listed(flooded)}. "
            "All your code is packed. Your own files have not changed."
        )


def _printout(
    rubric: Rubric, readme: Readme, files: Mapping[str, Notebook | str], course_text: CourseText
) -> bytes:
    pieces = [
        (name, [("code", code)])
        if isinstance(code, str)
        else (name, printed(code, course_text.writing_in(as_document(name, code))))
        for name, code in files.items()
    ]
    page = render("notebooks", title=rubric.title, readme=str(readme), files=pieces)
    return page.encode("utf-8", "replace")


def _differences(
    results: Mapping[str, Result], checked: Mapping[str, Mapping[str, str]]
) -> Iterator[str]:
    passed = [name for name in results if checked.get(name, {}).get("status") == "passed"]
    codes = {name: {checked[name].get("code", ""), results[name].fingerprint} for name in passed}
    changed = [name for name in passed if len(codes[name] - {""}) > 1]
    same = [name for name in passed if len(codes[name]) == 1 and "" not in codes[name]]
    lost = [name for name in passed if results[name].status not in ("passed", "not checked")]
    advice = "Save every workbook with Ctrl+S, or ⌘S on a Mac, and then pack again."
    if unsaved := [name for name in lost if name not in same]:
        yield f"{_listed(unsaved)} passed in your notebook, but not in the saved files. {advice}"
    if shaky := [name for name in lost if name in same]:
        yield (
            f"{_listed(shaky)} passed in your notebook, but not in marking, which starts afresh "
            "and tries further cases. The verdict is below."
        )
    if others := [name for name in changed if name not in lost]:
        yield (
            f"The saved {_listed(others)} is not the code that you last checked, though it passes "
            f"too. If you have changed it: {advice}"
        )


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _marks(rubric: Rubric, results: Mapping[str, Result]) -> Iterator[Block]:
    worths = rubric.exercises
    earned = {name: worths[name] if results[name].status == "passed" else 0 for name in worths}
    rows = [
        [
            rubric.label(name),
            WORDS[results[name].status],
            f"{figure(earned[name])} of {figure(most)}",
        ]
        for name, most in worths.items()
    ]
    yield table(["Exercise", "Saved files", "Marks"], rows)
    total = f"{figure(sum(earned.values()))} of {figure(rubric.out_of)}."
    by_hand = f" A person adds the marks for {', '.join(rubric.by_hand)}." if rubric.by_hand else ""
    yield prose(f"Your instructor may use other weights and further cases.{by_hand}", total)
    for name, result in results.items():
        if result.status != "passed" and (
            result.status != "not started" or " cell (" in result.text
        ):
            yield Block(
                f"\n{name}: {result.text}",
                f'<details><summary style="cursor:pointer">Why {name} does not pass</summary>'
                f"{result.html}</details>",
            )
