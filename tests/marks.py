"""Work with a results folder as an instructor does: through its sheet, its desk and an export."""

import csv
import json
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from cardkit.gradebook.desk.actions import Form, perform
from cardkit.gradebook.desk.session import DeskSession
from cardkit.gradebook.desk.views import DeskPage
from cardkit.gradebook.people import Directory
from tests.classes import sheet, write
from tests.commands import run
from tests.students import ROOT

RUBRIC = "[points]\ndeal_columns = 6\nformat_board = 4\n[by_hand]\nstyle = 10\n"


class Class:
    """Hand-ins under `top`, marked into `top/out`."""

    def __init__(self, top, rubric=RUBRIC):
        self.top, self.out = top, top / "out"
        write(top, {"mine.toml": rubric})

    def grade(self, files, *paths, options=()):
        write(self.top, files)
        first = [] if self.out.exists() else ["--rubric", self.top / "mine.toml"]
        paths = [self.top / path for path in paths or ["in"]]
        return run("grade", *paths, "--out", self.out, *first, *options)

    @property
    def rows(self):
        return sheet(self.out)

    def column(self, name):
        return {student: row[name] for student, row in self.rows.items()}

    def save(self, rows):
        columns = list(dict.fromkeys(column for row in rows for column in row))
        with (self.out / "grades.csv").open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, columns)
            writer.writeheader()
            writer.writerows(rows)

    def type(self, student, column, cell):
        rows = self.rows
        rows[student][column] = cell
        self.save(rows.values())

    def export_without_style(self, *logins, options=()):
        """Return what would be exported if every empty cell under `style` were 0."""
        self.export(*logins)
        with tempfile.TemporaryDirectory() as folder:
            copy = Class(shutil.copytree(self.top, Path(folder, "copy")))
            copy.save([row | {"style": row["style"] or "0"} for row in copy.rows.values()])
            return copy.export(*logins, options=options)

    def export(self, *logins, options=()):
        """Return the marks that reach a Canvas gradebook of these students, whose ids are 1, 2…"""
        lines = [f"Person {chr(64 + n)},{n},{one},S,\n" for n, one in enumerate(logins, start=1)]
        book = "Student,ID,SIS Login ID,Section,Week 3 (7)\n" + "".join(lines)
        write(self.top, {"book.csv": book})
        assert run("export", "canvas", self.out, self.top / "book.csv", *options) == 0
        rows = sheet(self.out, "canvas.csv", "SIS Login ID")
        return {login: row["Week 3 (7)"] for login, row in rows.items() if row["Week 3 (7)"]}

    def log(self):
        lines = (self.out / ".cardkit/decisions.jsonl").read_text(encoding="utf-8").splitlines()
        return list(map(json.loads, lines))


class Tab:
    """One tab of a desk, without the server. It acts on what it saw when it last looked."""

    def __init__(self, out, session=None):
        self.session = session or DeskSession(out, "TA")
        self.look()

    def look(self, **query):
        with self.session.held():
            self.session.write_up()
            page = DeskPage(self.session, query)
            self.seen = len(page.marks.decisions.actions)
            self.tickets = {row.student: page.ticket(row) for row in self.session.rows.values()}
            return page.html()

    def of(self, student, **query):
        return self.look(student=self.tickets[student].partition(":")[0], **query)

    def do(self, what, *students, **fields):
        fields |= {"do": what, "tab": id(self), "seen": self.seen}
        form = Form({k: str(v) for k, v in fields.items()}, [self.tickets[s] for s in students])
        with self.session.held():
            said = perform(self.session, form)
            self.session.write_up()
            return said


def find_person(text, people):
    found = Directory(people).matching(text)
    return found[0] if len(found) == 1 else None


@contextmanager
def running_desk(out):
    """Yield the address that the command prints."""
    command = [sys.executable, "-m", "cardkit", "review", out, "--no-browser", "--marker", "TA"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.kill()


def typical_program():
    """Return the trick with five notes of advice, as the median of 23 public programs had."""
    program = (ROOT / "solutions/trick.py").read_text(encoding="utf-8")
    for old, new in (
        ("import random\n", "import math\nimport random\n"),
        ("        pick = ", "        place == 0\n        pick = "),
        ("    return top +", "    global turns\n    turns = 1\n    return top +"),
        ("        table = deal(hand)\n", "        table = deal(hand); hand = []\n"),
        ("    return hand[len(hand) // 2]", "    return hand[len(hand) // 2]\n    print(hand)"),
    ):
        assert old in program
        program = program.replace(old, new)
    return program
