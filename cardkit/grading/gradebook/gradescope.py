"""An autograder for Gradescope. It carries this copy of the kit, which is not on any index."""

import io
import json
import sys
import zipfile
from importlib.resources import files
from pathlib import Path

from cardkit.course.catalogue import MATERIAL
from cardkit.course.own import OWN_FILE, load_course
from cardkit.files import package_files, requirements
from cardkit.grading.gradebook.rubric import Rubric, choose_rubric
from cardkit.grading.gradebook.store import RUBRIC
from cardkit.grading.hand_ins.contents import read_contents
from cardkit.grading.hand_ins.items import folder_items
from cardkit.grading.marking.jobs import Terms, mark_documents
from cardkit.grading.marking.limits import Limits

# A container has 768 MB. The rest is for the marker, and for growth between two looks.
LIMITS = Limits(megabytes=500)
_SETTINGS = "settings.json"
_NOT_FOR_MARKING = ("jupyterlab", "ipykernel", "nbclient", "voila")


def autograder(rubric: Rubric, seed: int, own: Path | None) -> bytes:
    """Return the ZIP to upload."""
    templates = files("cardkit.grading.gradebook").joinpath("templates")
    contents = {
        name: templates.joinpath(name).read_bytes() for name in ("setup.sh", "run_autograder")
    }
    contents = {name: script.replace(b"\r\n", b"\n") for name, script in contents.items()}
    scripts = set(contents)
    contents["requirements.txt"] = "\n".join([*requirements(_NOT_FOR_MARKING), ""]).encode()
    contents[RUBRIC] = rubric.toml().encode()
    contents[_SETTINGS] = json.dumps({"seed": seed}).encode()
    if own:
        contents[OWN_FILE] = own.read_bytes()
        workbooks = (own.parent / lesson.workbook for lesson in load_course(own).lessons)
        contents |= {
            f"exercises/{one.name}": one.read_bytes() for one in workbooks if one.is_file()
        }
    contents |= dict(package_files("cardkit"))
    for path in sorted((MATERIAL / "exercises").glob("*.ipynb")):
        contents[f"cardkit/course/material/exercises/{path.name}"] = path.read_bytes()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or an archive from Windows would lose its modes.
            entry.external_attr = (0o100755 if name in scripts else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def mark_submission(root: Path) -> None:
    """Mark root/submission, and write root/results/results.json."""
    source = root / "source"
    own = source / OWN_FILE if (source / OWN_FILE).is_file() else None
    rubric = choose_rubric(load_course(own), None, source / RUBRIC)
    seed = json.loads((source / _SETTINGS).read_bytes())["seed"]
    contents = read_contents(list(folder_items(root / "submission", None)))
    terms = Terms(tuple(rubric.exercises), seed, own)
    results = mark_documents(contents.documents, terms, limits=LIMITS)
    tests = [
        {
            "name": rubric.label(name),
            "number": str(number),
            "score": rubric.earned(name, results[name]),
            "max_score": rubric.points.get(name, 0),
            "status": "passed" if results[name].status == "passed" else "failed",
            "output": f"{results[name].text}\n{rubric.explain(name, results[name])}".strip(),
            "output_format": "text",
            "visibility": "visible",
        }
        for number, name in enumerate(rubric.exercises, start=1)
    ]
    notes = [f"Not read: {problem}." for problem in contents.problems]
    unchecked = [name for name in results if results[name].status == "not checked"]
    if by_hand := [*unchecked, *rubric.by_hand]:
        notes.append(f"Still to be marked by hand: {', '.join(by_hand)}.")
    whole = {"output": "\n".join(notes), "output_format": "text", "tests": tests}
    (root / "results" / "results.json").write_text(json.dumps(whole, indent=1), encoding="utf-8")


if __name__ == "__main__":
    mark_submission(Path(sys.argv[1]))
