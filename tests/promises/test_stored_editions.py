"""An edition of commit b63d858 opens whole: the instructor's folder, a release and a work folder.

The student took week 1, answered `count_red` and handed it in. The release is of week 2, which
corrects a sentence of week 1. Its `course` folder alone is stored, and the work folder's record
names /srv/cs1 in place of where that release was.
"""

import json

import pytest

from cardkit import check, hint, progress
from cardkit.release.editions.staging import History
from tests.classes import page, sheet
from tests.commands import run, snapshot
from tests.promises.release import SECOND, unpack
from tests.release.editions.folders import RIGHT, WORKBOOK
from tests.release.releases import texts
from tests.students import ROOT, define

FIRST_WORDING, CORRECTED = "It returns how many cards", "It counts the diamonds"
PILE = """class Pile:
    def __init__(self): self.held = []
    def add(self, card): self.held.append(card)
    def take(self): return self.held.pop({})"""
ASK_BET = """def ask_bet(most):
    while (text := input("Bet? ")) not in ["3", "4"]: {}
    return int(text)"""
DROP_LAST = """def drop_last(head):
    if head and head.next:
        head.next = drop_last(head.next)
        return head"""


@pytest.fixture
def term(new_student):
    return unpack("edition.zip", new_student, SECOND)


@pytest.mark.parametrize(
    ("name", "source", "status", "words"),
    [
        ("count_red", RIGHT, "passed", "21 cases"),
        ("count_red", RIGHT.replace("'D'", "'H'"), "failed", "only the hearts"),
        ("drop_last", DROP_LAST, "passed", "4 cases"),
        ("drop_last", "def drop_last(head): return head and head.next", "failed", "has gone"),
        ("ask_bet", ASK_BET.format("print('No.')"), "passed", "2 cases"),
        ("ask_bet", ASK_BET.format("pass"), "failed", "Not yet"),
        ("cut", "def cut(h): h[:] = h[len(h) // 2 :] + h[: len(h) // 2]", "passed", "2 cases"),
        ("cut", "def cut(h): h.reverse()", "failed", "Not yet"),
        ("Pile", PILE.format(""), "passed", "Passed"),
        ("Pile", PILE.format(0), "failed", "pile.take()"),
    ],
)
def test_a_withheld_exercise_gives_its_verdicts(term, monkeypatch, name, source, status, words):
    assert run("init", "fresh", "--from", "release") == 0
    monkeypatch.chdir(term / "fresh")
    verdict = check(define(source, name))
    assert verdict.status == status and words in verdict.message


def test_the_work_folder_keeps_its_progress_and_hints_and_can_be_handed_in(term, monkeypatch):
    monkeypatch.chdir(term / "work")
    assert "1 of 1 exercises passed" in progress().message
    assert "Which two suits are red?" in hint("count_red").message
    assert run("submit", ".", "--part", "colours", "--name", "S", "--username", "s2") == 0
    assert (term / "work/s2_part-colours.zip").is_file()


@pytest.mark.parametrize("lost", ["nothing", "the record", "the metadata"])
def test_either_the_metadata_or_the_record_tells_a_correction_from_an_answer(term, lost):
    workbook = term / "work" / WORKBOOK
    if lost == "the record":
        (term / "work/.cardkit-course.json").unlink()
    elif lost == "the metadata":
        stored = json.loads(workbook.read_bytes())
        del stored["metadata"]["cardkit"]
        workbook.write_text(json.dumps(stored), encoding="utf-8")
    before = texts(workbook)
    assert run("init", "work", "--from", "release", "--update") == 0
    task, link = [new for old, new in zip(before, texts(workbook), strict=True) if old != new]
    assert CORRECTED in task and "12_more_workbook" in link and RIGHT in texts(workbook)
    assert (term / "work/exercises/12_more_workbook.ipynb").is_file()


def test_the_work_folder_remembers_its_release(term, capsys):
    before = snapshot(term / "work")
    run("init", "work", "--update")
    assert "/srv/cs1" in "".join(capsys.readouterr()) and snapshot(term / "work") == before


def test_the_edition_marks_a_hand_in_from_before_its_correction(term, monkeypatch):
    monkeypatch.chdir(term / "cs1")
    hand_in, out = term / "work/s1_part-colours.zip", term / "marks"
    assert run("grade", hand_in, "--out", out, "--part", "colours") == 0
    ((student, row),) = sheet(out).items()
    assert (row["count_red"], row["style"]) == ("8", "") and FIRST_WORDING not in page(out, student)
    # It is by the history of releases that the first wording is known.
    (term / "cs1/.cardkit-releases.json").unlink()
    assert run("grade", hand_in, "--out", out) == 0 and FIRST_WORDING in page(out, student)


@pytest.mark.slow
def test_the_edition_is_released_again_and_the_work_folder_takes_that(term, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.chdir(term / "cs1")
    before = History.read(term / "cs1")
    assert run("release", "--out", term / "new.zip") == 0
    after = History.read(term / "cs1")
    assert (before.title, before.week) == ("CS 1", 2) and set(before.texts) <= set(after.texts)
    assert run("init", term / "work", "--from", term / "new.zip", "--update") == 0
    cells = texts(term / "work" / WORKBOOK)
    assert RIGHT in cells and CORRECTED in "".join(cells)
