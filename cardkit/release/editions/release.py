"""Test an edition, and write what students get: a ZIP, a folder, a site or notebooks for Colab."""

import hashlib
import json
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from importlib import resources
from pathlib import Path

from cardkit.catalogue.courses import DEMOS_NOTEBOOK, MATERIAL, WELCOME_NOTEBOOK, program_files
from cardkit.catalogue.edition import Edition
from cardkit.catalogue.lesson import Lesson
from cardkit.catalogue.own_exercises import load_course
from cardkit.common import files
from cardkit.common.files import requirements, zipped
from cardkit.common.usage import UsageError
from cardkit.common.wording import listed
from cardkit.marking.hand_ins.documents import data_beside, document_at
from cardkit.marking.marking_job import Terms, mark_documents
from cardkit.release import destination
from cardkit.release.build import read_notebook, run_notebook
from cardkit.release.editions.colab import for_colab, require_an_address
from cardkit.release.editions.plan import Plan
from cardkit.release.editions.staging import (
    Draft,
    History,
    for_students,
    for_the_instructor,
    written,
)
from cardkit.release.self_test import faults_in_notebook, faults_of
from cardkit.release.wheels import kit_wheel, stem_of

# start.py reads this file.
ABOUT = "kit/release.json"
_FOR_GIT = {".gitignore": [b".venv/", b"my-work/", b"earlier/"], ".gitattributes": [b"* -text"]}


def release(
    plan: Plan,
    week: int | None,
    form: str,
    out: Path | None,
    pyodide: Path | None,
    announce: Callable[[str], object],
    address: str | None = None,
) -> list[str]:
    """Write the weeks up to this one, and return what the instructor should know."""
    if (week := week or len(plan.weeks)) > len(plan.weeks):
        raise UsageError(f"There is no week {week}: course.toml has {len(plan.weeks)}.")
    if pyodide and form != "site":
        raise UsageError("--pyodide is for a site. Add --as site.")
    if address and form != "colab":
        raise UsageError("--at is for Colab. Add --as colab.")
    address = require_an_address(address) if form == "colab" else ""
    top = slug(plan.title)
    out = out or Path("releases", {"zip": f"{top}-week-{week}.zip", "folder": top}.get(form, form))
    _require_free(out, form)
    try_out(draft := for_students(plan, week), announce)
    history = _history_after(draft)
    draft.edition = replace(draft.edition, made=history.made)
    if form == "zip":
        files.replace(out, zipped_in(top, with_the_kit(draft.contents(), draft.edition)))
        ending = f"Hand out {out}. Students unpack it, and run `python start.py` in it."
    elif form == "folder":
        with written(beside_git(with_the_kit(draft.contents(), draft.edition), out)) as built:
            destination.publish(built, out, "release")
        ending = f"The folder for git or for a hub is {out}."
    elif form == "colab":
        with written(for_colab(draft.contents(), address)) as built:
            destination.publish(built, out, "release")
        ending = f"Put the folder {out} at {address}. Students open its notebooks in Colab."
    else:
        from cardkit.release.website.build import build_site

        with written(draft.contents()) as source:
            ending = build_site(out, False, None, pyodide, source)
    summary = _summary(draft)
    history.save(plan.folder)
    return [*summary, ending]


def _require_free(out: Path, form: str) -> None:
    if form != "zip":
        destination.require_free(out, "site" if form == "site" else "release")
    elif out.suffix.lower() != ".zip" or out.is_dir():
        raise UsageError(f"--out needs a name that ends in .zip. For {out}, add --as folder.")
    elif out.exists() and not is_a_release(out):
        raise UsageError(f"{out} is already there, and is not a release. Give --out another name.")


def _history_after(draft: Draft) -> History:
    """A release with nothing new in it keeps the last one's date."""
    undated = replace(draft, edition=replace(draft.edition, made=""))
    contents = [*undated.contents().items(), *files.package_files("cardkit")]
    digest = hashlib.sha256(b"".join(name.encode() + data for name, data in contents)).hexdigest()
    last = History.read(draft.plan.folder)
    made = last.made if digest == last.digest else draft.edition.made
    return History(draft.plan.title, draft.edition.week, made, digest, draft.edition.texts)


def _summary(draft: Draft) -> list[str]:
    plan, edition = draft.plan, draft.edition
    numbers = [lesson.number for lesson in plan.lessons(edition.week)]
    lessons = listed(["the welcome", *numbers], "and")
    lines = [f"{plan.title}, up to week {edition.week} of {len(plan.weeks)}: {lessons}."]
    if edition.parts:
        lines.append(f"Students can hand in {listed(edition.parts, 'and')}.")
    if draft.used:
        lines.append(f"They also get {listed(draft.used, 'and')}, which a notebook names.")
    if unmarked := _unmarked_exercises(plan, edition.week):
        lines.append(f"No rubric gives marks for {listed(unmarked, 'or')}.")
    if unused := _unused_notebooks(plan):
        lines.append(f"No week has {listed(unused, 'or')}.")
    return [*lines, *draft.given.notes, *_warnings(edition, History.read(plan.folder))]


def _unmarked_exercises(plan: Plan, week: int) -> list[str]:
    marked = {name for part in plan.parts.values() for name in part.exercises}
    marked.update(plan.course.tested)  # Tests earn marks only if an instructor wants them to.
    return [name for lesson in plan.lessons(week) for name in lesson.names if name not in marked]


def _unused_notebooks(plan: Plan) -> list[str]:
    used = {name for lesson in plan.lessons() for name in (lesson.notebook, lesson.solution)}
    used |= {WELCOME_NOTEBOOK, DEMOS_NOTEBOOK}
    paths = sorted([*plan.folder.glob("notebooks/*.ipynb"), *plan.folder.glob("solutions/*.ipynb")])
    names = [path.relative_to(plan.folder).as_posix() for path in paths]
    return [name for name in names if name not in used]


def _warnings(edition: Edition, last: History) -> Iterator[str]:
    if last.title not in ("", edition.title):
        yield (
            f'Warning: the title was "{last.title}". A work folder takes no release with another '
            "title, so put it back if students have begun."
        )
    if edition.week < last.week:
        yield (
            f"Warning: the last release went up to week {last.week}. A work folder that has that "
            f"week refuses this release. For a correction, give --week {last.week}."
        )


# ------------------------------------------------------------ testing it as students will get it


def try_out(draft: Draft, announce: Callable[[str], object]) -> None:
    """Run the instructor's notebooks, or say what is at fault. The kit's tests run the others."""
    plan, lessons = draft.plan, draft.plan.lessons(draft.edition.week)
    with for_the_instructor(plan, draft.edition.week) as own:
        course = load_course(own)
        declared = [name for name in course.declared if name in course.lesson_of]
        _refuse([fault for name in declared for fault in faults_of(name, course)])
        with written(draft.contents()) as folder:
            _refuse(list(_run_notebooks(draft, folder, announce)))
            for lesson in filter(
                lambda lesson: lesson.names and _is_own(lesson.solution, plan), lessons
            ):
                _refuse(list(_faults_in_marking(lesson, plan, own, folder)))


def _faults_in_marking(lesson: Lesson, plan: Plan, own: Path, folder: Path) -> Iterator[str]:
    """Mark a solution notebook, with the data files that students get in `folder`."""
    names, path = list(lesson.names), plan.folder / lesson.solution
    if project := plan.course.project_of(lesson):
        if project not in plan.course.declared:  # Marking tries nothing that `check` has not.
            return
        names, path = plan.course.columns_of(project, False), plan.file(program_files(project)[0])
    worked = document_at(path)
    data = data_beside(folder / lesson.workbook, worked)
    results = mark_documents([worked], Terms(tuple(names), own=own), data=data)
    for name, result in results.items():
        is_left_out = name in plan.course.tested and result.status == "not started"
        if result.status != "passed" and not is_left_out:
            why = result.private_text or result.text
            yield f"The worked answer for {name} passes `check`, but not marking.\n{why}"


def _run_notebooks(draft: Draft, folder: Path, announce: Callable[[str], object]) -> Iterator[str]:
    plan = draft.plan
    workbooks: dict[str, Lesson] = {lesson.workbook: lesson for lesson in plan.lessons()}
    for name, notebook in draft.notebooks.items():
        lesson = workbooks.get(name)
        names = lesson.names if lesson else []
        has_solution = lesson and _is_own(lesson.solution, plan)
        if lesson and has_solution:
            announce(lesson.solution)
            # It runs where the workbook will, among the files that students have.
            place = (folder / name).with_name((path := plan.folder / lesson.solution).name)
            with _worked_program(lesson, plan, place.parent):
                _, verdicts = run_notebook(read_notebook(path), place, folder, names)
            yield from faults_in_notebook(path.name, verdicts, worked=True)
        if has_solution or _is_own(name, plan):
            announce(name)
            draft.notebooks[name], verdicts = run_notebook(notebook, folder / name, folder, names)
            yield from faults_in_notebook((folder / name).name, verdicts, worked=False)


@contextmanager
def _worked_program(lesson: Lesson, plan: Plan, folder: Path) -> Iterator[None]:
    """Lend a solution notebook its project's files, which no workbook's output may come from."""
    project = plan.course.project_of(lesson)
    sources = map(plan.file, program_files(project) if project else ())
    lent = {folder / path.name: path.read_bytes() for path in sources if path.is_file()}
    starters = {path: path.read_bytes() for path in lent if path.is_file()}
    for path, contents in lent.items():
        files.replace(path, contents)
    yield
    for path in lent:
        path.unlink()
    for path, contents in starters.items():
        files.replace(path, contents)


def _is_own(name: str, plan: Plan) -> bool:
    return (plan.folder / name).is_file()


def _refuse(faults: list[str]) -> None:
    if faults:
        raise UsageError("\n\n".join(faults))


# ------------------------------------------------------------ the kit and its starter around it


def slug(title: str) -> str:
    """Return a short name for a folder. Windows limits the length of a path."""
    return "-".join(re.findall(r"\w+", title.lower()))[:24].strip("-") or "course"


def with_the_kit(course: Mapping[str, bytes], edition: Edition) -> dict[str, bytes]:
    """Return every file of a release, given those of its course."""
    name = f"kit/{stem_of('cardkit')}-py3-none-any.whl"
    libraries = requirements(without=["nbval", "voila"])
    about = {"format": 1, "title": edition.title, "week": edition.week, "made": edition.made}
    readme = (
        resources.files(__package__).joinpath("material/release.md").read_text(encoding="utf-8")
    )
    return {f"course/{path}": data for path, data in course.items()} | {
        name: kit_wheel(),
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
