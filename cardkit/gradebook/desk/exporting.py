"""Export from the desk: choose a gradebook, look at what would be sent, and then write it."""

import base64
from pathlib import Path
from tempfile import TemporaryDirectory

from cardkit.common.text import file_stem, keep_a_copy
from cardkit.common.usage import UsageError
from cardkit.gradebook.desk.forms import Form, OutOfDateError
from cardkit.gradebook.desk.session import DeskSession
from cardkit.gradebook.export import Destination, ExportOptions, ExportPlan, feedback_beside
from cardkit.gradebook.lms import SYSTEMS


def choose_gradebook(session: DeskSession, form: Form) -> str:
    """Take the file that the page has sent, or else the last one again, with new options."""
    _require_the_folder(session)
    if form["system"] not in SYSTEMS:
        raise UsageError("Choose the system that the file is from.")
    choices = ExportOptions(form["column"] or None, bool(form["scale"]), bool(form["no_policy"]))
    with TemporaryDirectory() as folder:
        if form["file"]:
            source = Path(folder, f"{file_stem(Path(form['file']).stem)}.csv")
            source.write_bytes(base64.b64decode(form.fields.get("contents", "")))
        elif last := Destination.last_of(session.marks.store):
            source = last.source
        else:
            raise UsageError(f"Choose the file that you downloaded: {SYSTEMS[form['system']]}.")
        Destination(form["system"], source, choices).adopt(session.marks)
    session.exported = None
    return "Read the gradebook. Nothing has been written yet"


def write_export(session: DeskSession, form: Form) -> str:
    """Write the files, if they would hold just what the page showed."""
    _require_the_folder(session)
    store = session.marks.store
    if not (destination := Destination.last_of(store)):
        raise UsageError("Choose a gradebook first.")
    destination.adopt(session.marks)
    session.update_rows()
    plan = ExportPlan(session.marks, destination, rows := session.rows_by_key())
    if plan.fingerprint != form["plan"]:
        raise OutOfDateError(
            "Not written, because the marks have changed. The page now shows them."
        )
    # The pages go into the ZIP, so unlike the sheet they cannot wait if there is trouble.
    session.marks.reports.write(rows, session.marks.missing(rows))
    session.write_up()
    out = store.folder / f"{destination.system}.csv"
    if out.exists():
        keep_a_copy(out, store.earlier)
    session.exported = plan.fingerprint, plan.write(out), [out, feedback_beside(out)]
    return f"Wrote {out.name} and {feedback_beside(out).name}"


def _require_the_folder(session: DeskSession) -> None:
    if session.is_a_guest:
        raise UsageError("Another run of cardkit is using the folder. Export when it has finished.")
