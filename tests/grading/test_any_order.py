"""Through any order of grading, typing, resubmitting and exporting, no decision is lost and no
mark changes its owner."""

from random import Random

import pytest

from cardkit.grading import grade
from cardkit.grading.marking.result import Result
from tests.classes import page
from tests.marks import Class, Tab

# Each file's folder and name, its owner's login, and what Excel makes of its row's name.
STUDENTS = {
    "a/jan12": ("jan12", "12-Jan"),
    "a/202600012345": ("202600012345", "2.026E+11"),
    "a/202600012346": ("202600012346", "2.026E+11"),
    "a/007": ("007", "7"),
    "a/alex": ("alex", "alex"),
    "b/alex": ("alex2", "alex (b)"),
    "b/李雷": ("李雷", "??"),
}
LOGINS = [login for login, _ in STUDENTS.values()]


class Job:
    """Stands in for the checker: the work itself says whether it passes."""

    def __init__(self, documents, terms, then):
        code = documents[0].cells[0][1]
        status = "passed" if "right" in code else "failed"
        then({name: Result(status, code=code) for name in terms.exercises})


class Term:
    """Does things to a results folder, and keeps its own account of what must come of them."""

    def __init__(self, top, rng):
        self.class_, self.rng = Class(top), rng
        self.on_disk = {file: f"# {file} wrong 0" for file in STUDENTS}
        self.marked, self.decided, self.settled = {}, {}, False
        self.grade("a")

    def label(self, file):
        return "alex (b)" if file == "b/alex" else file[2:]

    def grade(self, folder=None):
        folder = folder or self.rng.choice("ab")
        files = {file: code for file, code in self.on_disk.items() if file.startswith(folder)}
        each = ["--each", "class"]
        assert not self.class_.grade({f"{f}.py": c for f, c in files.items()}, folder, options=each)
        self.marked |= files

    def resubmit(self):
        file = self.rng.choice(list(STUDENTS))
        self.on_disk[file] = f"# {file} {self.rng.choice(['right', 'wrong'])} {self.rng.random()}"

    def _decision(self):
        file, column = (
            self.rng.choice(list(self.marked)),
            self.rng.choice(["style", "deal_columns"]),
        )
        return file, column, round(self.rng.uniform(0.1, 5.9), 4)

    def type(self, meanwhile=None):
        """Excel may have had the sheet open while something else went on."""
        self.export()
        rows, (file, column, mark) = self.class_.rows, self._decision()
        shown, seen = dict(self.marked), self.marked[file]
        if meanwhile:
            meanwhile()
        rows[self.label(file)][column] = mark
        self.decided[file, column] = mark, seen
        for one in shown if self.rng.random() < 0.5 else ():
            rows[self.label(one)]["student"] = STUDENTS[one][1]
        self.class_.save(self.rng.sample(list(rows.values()), len(rows)))

    def type_into_an_old_copy(self):
        self.type(self.rng.choice([self.grade, self.mark_at_the_desk]))

    def mark_at_the_desk(self):
        file, column, mark = self._decision()
        Tab(self.class_.out).do("mark", self.label(file), column=column, value=mark, why="So")
        self.decided[file, column] = mark, self.marked[file]

    def undo_a_slip(self):
        (file, column, mark), tab = self._decision(), Tab(self.class_.out)
        tab.do("mark", self.label(file), column=column, value=mark, why="Oops")
        tab.do("undo", action=tab.seen + 1)

    def confirm(self):
        file = self.rng.choice(list(self.marked))
        Tab(self.class_.out).do("confirm", self.label(file))
        for which, (mark, _) in self.decided.items():
            if which[0] == file:
                self.decided[which] = mark, self.marked[file]

    def settle(self):
        if "b/alex" in self.marked:
            Tab(self.class_.out).do("settle", "alex (b)", value="alex2")
            self.settled = True

    def export(self):
        exported, rows, due = self.class_.export(*LOGINS), self.class_.rows, {}
        assert len(rows) == len(self.marked)
        for file, code in self.marked.items():
            marks = {"deal_columns": 6, "format_board": 4} if "right" in code else {}
            own = {column: one for (whose, column), one in self.decided.items() if whose == file}
            total = sum((marks | {column: mark for column, (mark, _) in own.items()}).values())
            cell = rows[self.label(file)]["total"]
            assert float(cell) == pytest.approx(total)
            assert f"{cell} of 20" in (text := page(self.class_.out, self.label(file)))
            assert f"# {file} " in text
            in_doubt = file.endswith("alex") and "b/alex" in self.marked and not self.settled
            if not in_doubt and all(seen == code for _, seen in own.values()):
                due[STUDENTS[file][0]] = pytest.approx(total, abs=0.0051)
        assert {login: float(mark) for login, mark in exported.items()} == due


@pytest.mark.parametrize("seed", range(6))
def test_any_order(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(grade, "MarkingJob", Job)
    monkeypatch.setattr(grade, "run_marking", lambda jobs, *_: list(jobs))
    monkeypatch.setattr("cardkit.grading.gradebook.results.lesson_page", lambda *_: "")
    term = Term(tmp_path, rng := Random(seed))
    steps = [term.grade, term.resubmit, term.type, term.type_into_an_old_copy] * 2
    steps += [term.mark_at_the_desk, term.undo_a_slip, term.confirm, term.settle, term.export]
    for step in rng.choices(steps, k=25):
        step()
    term.export()
