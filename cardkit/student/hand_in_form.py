"""The form for handing in, at the end of a game's last workbook."""

import base64
from dataclasses import asdict
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from cardkit.catalogue.own_exercises import find_own, open_course
from cardkit.checker.project import is_a_milestone
from cardkit.common.usage import UsageError
from cardkit.gradebook.rubric import choose_rubric
from cardkit.marking.hand_ins.contents import LABELS, Readme
from cardkit.report import BAD, Report, prose
from cardkit.runner.kernel import PAGE
from cardkit.student.colab import is_on_colab
from cardkit.student.submit import last_readme, submit
from cardkit.student.work_folder import home, top_of_work_folder
from cardkit.views.live import LiveView, alert, row
from cardkit.views.progress import meter

_PACK = "Pack my hand-in"
_PROMPTS = {
    "partner": "Leave this empty if you worked alone",
    "not_working": "Leave this empty if everything works",
    "extra_credit": "Which extra exercises did you try?",
    "notes": "Anything else that the marker should know",
}
_LARGEST_LINK = 10_000_000
_fields_shown: dict[tuple[Path, str], dict[str, Any]] = {}


class HandInForm(LiveView):
    """Packs the saved work of a `part`: a game's or a project's name, or a lesson's number.

    It opens with what was last typed into it, or else with what the last hand-in said.
    """

    def __init__(self, part: str | int) -> None:
        super().__init__("ck-form")
        self._part, self._folder = str(part), top_of_work_folder(home())
        course = open_course(find_own(self._folder))
        rubric = choose_rubric(course, self._part, None)
        self._title, self._is_a_project = rubric.title, all(map(is_a_milestone, rubric.exercises))
        self._report: Report | None = None
        self._link = ""
        earlier = _fields_shown.get(key := (self._folder, self._title), {})
        values = asdict(last_readme(self._folder, course, self._part))
        values |= {field: box.value for field, box in earlier.items()}
        self._fields = _fields_shown[key] = {
            field: (widgets.Textarea if field in ("not_working", "notes") else widgets.Text)(
                values[field], description=label, placeholder=_PROMPTS.get(field, "")
            )
            for field, label in LABELS.items()
        }
        heading = widgets.HTML(f'<div class="ck-status ck-brief">{self._as_still()}</div>')
        button = row([self._button(_PACK, self._pack)], "ck-main")
        self._lay_out(above=[heading, *self._fields.values(), button])

    def _pack(self) -> None:
        self._report, self._link = Report([prose("Marking your saved files…")]), ""
        self._refresh()
        readme = Readme(**{name: field.value.strip() for name, field in self._fields.items()})
        try:
            packed = submit(self._folder, self._part, readme, self._reached)
        except KeyboardInterrupt:
            self._report = Report([prose("You stopped it.", "Nothing was packed.")], BAD)
            return
        except (UsageError, OSError) as error:
            self._report = Report([prose(str(error), "Nothing was packed.")], BAD)
            return
        self._report, name = packed.report, escape(packed.path.name)
        if packed.path.stat().st_size < _LARGEST_LINK:  # On a server, the folder is out of reach.
            data = base64.b64encode(packed.path.read_bytes()).decode("ascii")
            self._link = (
                f'<p><a download="{name}" href="data:application/zip;base64,{data}">'
                f"Download {name}</a></p>"
            )

    def _reached(self, done: int, total: int, unit: str) -> None:
        words = f"{meter(done, total, unit)} To stop, {PAGE.how_to_interrupt}."
        self._picture.value = f'<div class="ck-status ck-brief">{words}</div>'

    def _as_text(self) -> str:
        asked = f"A form for handing in {self._title}. It asks: {', '.join(LABELS.values())}."
        return f"{asked}\n{self._report.message}" if self._report else asked

    def _as_still(self) -> str:
        work = "your program and its tests" if self._is_a_project else "every workbook"
        words = f"Save {work} first. What is packed is what has been saved."
        if is_on_colab():
            words = (
                "This notebook is packed as it stands. If you are to hand in others too, download "
                "each with File ▸ Download, and drag it into the Files pane on the left."
            )
        return prose(words, f"Hand in: {self._title}.").html

    def _stills(self) -> dict[str, str]:
        return {"text/html": f"{self._as_still()}<p><em>Run the cell to get the form.</em></p>"}

    def _as_html(self) -> str:
        report = self._report._repr_html_() if self._report else ""
        return alert(self._link + report)
