"""Test an edition, and write what students get."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from cardkit.catalogue.courses import DEMOS_NOTEBOOK, WELCOME_NOTEBOOK
from cardkit.catalogue.edition import Edition
from cardkit.common import files
from cardkit.common.usage import UsageError
from cardkit.common.wording import listed
from cardkit.release import destination
from cardkit.release.editions.history import History
from cardkit.release.editions.packing import beside_git, is_a_release, slug, with_the_kit, zipped_in
from cardkit.release.editions.plan import Plan
from cardkit.release.editions.staging import Stage, for_students, written
from cardkit.release.editions.trying import try_out


def release(
    plan: Plan,
    week: int | None,
    form: str,
    out: Path | None,
    pyodide: Path | None,
    announce: Callable[[str], object],
) -> list[str]:
    """Write the weeks up to this one, and return what the instructor should know."""
    if (week := week or len(plan.weeks)) > len(plan.weeks):
        raise UsageError(f"There is no week {week}: course.toml has {len(plan.weeks)}.")
    if pyodide and form != "site":
        raise UsageError("--pyodide is for a site. Add --as site.")
    top = slug(plan.title)
    out = out or Path("releases", {"zip": f"{top}-week-{week}.zip", "folder": top}.get(form, form))
    _require_free(out, form)
    try_out(stage := for_students(plan, week), announce)
    history = _history_after(stage)
    stage.edition = replace(stage.edition, made=history.made)
    if form == "zip":
        files.replace(out, zipped_in(top, with_the_kit(stage.contents(), stage.edition)))
        ending = f"Hand out {out}. Students unpack it, and run `python start.py` in it."
    elif form == "folder":
        with written(beside_git(with_the_kit(stage.contents(), stage.edition), out)) as built:
            destination.publish(built, out, "release")
        ending = f"The folder for git or for a hub is {out}."
    else:
        from cardkit.release.website.build import build_site

        with written(stage.contents()) as source:
            ending = build_site(out, False, None, pyodide, source)
    summary = _summary(stage)
    history.save(plan.folder)
    return [*summary, ending]


def _require_free(out: Path, form: str) -> None:
    if form != "zip":
        destination.require_free(out, "site" if form == "site" else "release")
    elif out.suffix.lower() != ".zip" or out.is_dir():
        raise UsageError(f"--out needs a name that ends in .zip. For {out}, add --as folder.")
    elif out.exists() and not is_a_release(out):
        raise UsageError(f"{out} is already there, and is not a release. Give --out another name.")


def _history_after(stage: Stage) -> History:
    """A release with nothing new in it keeps the last one's date."""
    undated = replace(stage, edition=replace(stage.edition, made=""))
    contents = [*undated.contents().items(), *files.package_files("cardkit")]
    digest = hashlib.sha256(b"".join(name.encode() + data for name, data in contents)).hexdigest()
    last = History.read(stage.plan.folder)
    made = last.made if digest == last.digest else stage.edition.made
    return History(stage.plan.title, stage.edition.week, made, digest, stage.edition.texts)


def _summary(stage: Stage) -> list[str]:
    plan, edition = stage.plan, stage.edition
    numbers = [lesson.number for lesson in plan.lessons(edition.week)]
    lessons = listed(["the welcome", *numbers], "and")
    lines = [f"{plan.title}, up to week {edition.week} of {len(plan.weeks)}: {lessons}."]
    if edition.parts:
        lines.append(f"Students can hand in {listed(edition.parts, 'and')}.")
    if stage.used:
        lines.append(f"They also get {listed(stage.used, 'and')}, which a notebook names.")
    marked = {name for part in plan.parts.values() for name in part.exercises}
    if unmarked := [n for one in plan.lessons(edition.week) for n in one.names if n not in marked]:
        lines.append(f"No rubric gives marks for {listed(unmarked, 'or')}.")
    pages = {name for one in plan.lessons() for name in (one.notebook, one.solution)}
    pages |= {WELCOME_NOTEBOOK, DEMOS_NOTEBOOK}
    found = sorted([*plan.folder.glob("notebooks/*.ipynb"), *plan.folder.glob("solutions/*.ipynb")])
    names = [path.relative_to(plan.folder).as_posix() for path in found]
    if unused := [one for one in names if one not in pages]:
        lines.append(f"No week has {listed(unused, 'or')}.")
    return [*lines, *stage.given.notes, *_warnings(edition, History.read(plan.folder))]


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
