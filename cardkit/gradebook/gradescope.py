"""An autograder for Gradescope. It carries this copy of the kit, which is not on any index."""

import json
import math
import sys
from importlib.resources import files
from pathlib import Path
from typing import Any

from cardkit.catalogue.courses import MATERIAL
from cardkit.catalogue.own_exercises import OWN_FILE, load_course
from cardkit.checker.project import exercise_of, is_a_milestone
from cardkit.common.files import package_files, requirements, zipped
from cardkit.common.usage import UsageError
from cardkit.common.wording import counted
from cardkit.gradebook.lateness import NAME_THE_ZONE, LatePolicy, Timing
from cardkit.gradebook.rubric import Rubric, choose_rubric
from cardkit.gradebook.spreadsheets import figure
from cardkit.gradebook.store import RUBRIC
from cardkit.marking.hand_ins.contents import read_contents
from cardkit.marking.hand_ins.items import folder_items
from cardkit.marking.jobs import Limits
from cardkit.marking.marking_job import Terms, mark_documents
from cardkit.marking.result import Result

# A container has 768 MB. The rest is for the marker, and for growth between two looks.
LIMITS = Limits(megabytes=500)
_SETTINGS = "settings.json"
_NOT_FOR_MARKING = (
    *("ipykernel", "jupyter-client", "jupyter-core", "jupyter-server", "jupyterlab"),
    *("nbclient", "nbval", "voila"),
)

# When students see their marks and verdicts, in Gradescope's words. The first is the default:
# a verdict that is shown at once gives a marking case away with each new upload.
VISIBILITIES = ("after_published", "after_due_date", "visible")

Json = dict[str, Any]


def autograder(
    rubric: Rubric, seed: int, own: Path | None, visibility: str = VISIBILITIES[0]
) -> bytes:
    """Return the ZIP to upload."""
    late = rubric.late
    if late and late.has_a_penalty and not (late.timezone or late.deadline.tzinfo):
        raise UsageError(
            f"Gradescope's times have a zone, and the rubric's deadline has none: {NAME_THE_ZONE}."
        )
    templates = files("cardkit.gradebook").joinpath("templates")
    contents = {
        name: templates.joinpath(name).read_bytes() for name in ("setup.sh", "run_autograder")
    }
    contents = {name: script.replace(b"\r\n", b"\n") for name, script in contents.items()}
    scripts = set(contents)
    contents["requirements.txt"] = "\n".join([*requirements(_NOT_FOR_MARKING), ""]).encode()
    contents[RUBRIC] = rubric.toml().encode()
    contents[_SETTINGS] = json.dumps({"seed": seed, "visibility": visibility}).encode()
    if own:
        contents[OWN_FILE] = own.read_bytes()
        workbooks = (own.parent / lesson.workbook for lesson in load_course(own).lessons)
        contents |= {
            f"exercises/{path.name}": path.read_bytes() for path in workbooks if path.is_file()
        }
    contents |= dict(package_files("cardkit"))
    for path in sorted((MATERIAL / "exercises").glob("*.ipynb")):
        contents[f"cardkit/material/exercises/{path.name}"] = path.read_bytes()
    return zipped(contents, dated=False, scripts=scripts)


def mark_submission(root: Path) -> None:
    """Mark root/submission, and write root/results/results.json."""
    source = root / "source"
    own = source / OWN_FILE if (source / OWN_FILE).is_file() else None
    rubric = choose_rubric(load_course(own), None, source / RUBRIC)
    settings = json.loads((source / _SETTINGS).read_bytes())
    contents = read_contents(list(folder_items(root / "submission", None)))
    terms = Terms(tuple(rubric.exercises), settings["seed"], own)
    results = mark_documents(contents.documents, terms, limits=LIMITS, data=contents.data)
    about = root / "submission_metadata.json"
    metadata = json.loads(about.read_bytes()) if about.is_file() else {}
    whole = report(rubric, results, contents.problems, metadata, settings["visibility"])
    (root / "results" / "results.json").write_text(json.dumps(whole, indent=1), encoding="utf-8")


def report(
    rubric: Rubric, results: dict[str, Result], problems: list[str], metadata: Json, visibility: str
) -> Json:
    """Return what Gradescope reads. Its `output` shows at once, so it gives no verdict away."""
    tests = [_test(rubric, name, results[name]) for name in rubric.exercises]
    if rubric.late and rubric.late.has_a_penalty:
        tests += _penalty(rubric.late, _timing(rubric.late, metadata), _sum(tests))
    for number, test in enumerate(tests, start=1):
        test |= {"number": str(number), "output_format": "text", "visibility": visibility}
    notes = [f"Not read: {problem}." for problem in problems]
    missing = [name for name, result in results.items() if _is_missing(name, result)]
    if unanswered := dict.fromkeys(map(exercise_of, missing)):
        notes.append(f"No answer was found for: {', '.join(unanswered)}.")
    unscored = [test["name"] for test in tests if "score" not in test]
    if by_hand := [*unscored, *rubric.by_hand]:
        notes.append(f"The score is not final. Still to be marked by hand: {', '.join(by_hand)}.")
    output = "\n".join(["Your hand-in has been received.", *notes])
    return {"score": _sum(tests), "output": output, "output_format": "text", "tests": tests}


def _is_missing(name: str, result: Result) -> bool:
    """Whether no answer was found. An unwritten milestone counts only if there is no program."""
    return not result.place if is_a_milestone(name) else result.status == "not started"


def _test(rubric: Rubric, name: str, result: Result) -> Json:
    """Return Gradescope's entry for one answer. One that could not be checked has no score."""
    output = f"{result.text}\n{rubric.explain(name, result)}".strip()
    test: Json = {"name": rubric.label(name), "output": output}
    if result.status != "not checked":
        test["score"] = rubric.earned(name, result)
        test["max_score"] = rubric.points.get(name, 0)
        test["status"] = "passed" if result.status == "passed" else "failed"
    return test


def _sum(tests: list[Json]) -> float:
    return round(math.fsum(test.get("score", 0) for test in tests), 2)


def _timing(late: LatePolicy, metadata: Json) -> Timing:
    """Return when a submission came, and its extensions.

    A student whose due date differs from the assignment's has an extension in Gradescope.
    """
    usual = (metadata.get("assignment") or {}).get("due_date")
    names, granted = [], []
    for user in metadata.get("users") or ():
        email = user.get("email") or ""
        names += [
            user.get("name") or "",
            str(user.get("sid") or ""),
            email,
            email.partition("@")[0],
        ]
        own = (user.get("assignment") or {}).get("due_date")
        if own and own != usual:
            granted.append(own)
    return Timing(metadata.get("created_at") or "", late.extensions_of(names), granted)


def _penalty(late: LatePolicy, timing: Timing, earned: float) -> list[Json]:
    """Return the entry that takes the late penalty off, if there may be one."""
    if (days := late.days_late(timing)) is None:
        return [{"name": "Lateness", "output": "It is not known how late this was, if at all."}]
    if not days:
        return []
    percent = late.percent(days)
    output = f"{counted(days, 'day')} late. That costs {figure(percent)}% of {figure(earned)}."
    score = -round(earned * percent / 100, 2)
    return [{"name": "Lateness", "output": output, "score": score, "max_score": 0}]


if __name__ == "__main__":
    mark_submission(Path(sys.argv[1]))
