"""`--from` and `--update`, on a whole work folder."""

import errno
import json
import os
import shutil
import sys
from itertools import count

import nbformat
import pytest

from cardkit.catalogue.courses import KIT
from cardkit.catalogue.own_exercises import OWN_FILE
from cardkit.gradebook.student_text import CourseText
from cardkit.marking.hand_ins.documents import document_at
from cardkit.release import versions, workspace
from tests.classes import DEAL, WRONG_DEAL, page, sheet, write
from tests.commands import run, snapshot
from tests.promises.release import unpack
from tests.release.releases import NEXT, WORKBOOK, as_handed_out, cells, release, texts, type_over
from tests.students import ROOT

DATA = "exercises/odds.csv"


@pytest.fixture
def week_2(tmp_path):
    return release(tmp_path / "week 2", 2, files={DATA: "new"})


@pytest.fixture
def work(tmp_path, capsys):
    """A student has begun week 1."""
    folder, week_1 = tmp_path / "Zoë's work", release(tmp_path / "week 1", files={DATA: "old"})
    assert run("init", folder, "--from", week_1) == 0
    assert "Added 2 notebooks and 2 other files." in capsys.readouterr().out
    type_over(folder / WORKBOOK, "def deal_columns", DEAL)
    return folder


def visible(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_an_update_waits_until_it_is_asked_for_and_happens_once(work, week_2, capsys):
    before = visible(work)
    assert run("init", work, "--from", week_2) == 0
    assert "with 1 new notebook and corrections to 3 files" in capsys.readouterr().out
    assert visible(work) == before  # The older exercises could not check the new notebook.
    assert run("init", work, "--fresh", 3) == 2

    assert run("init", work, "--update") == 0
    said = capsys.readouterr().out
    assert f"{WORKBOOK}: 1 cell corrected, 1 correction put beside your own work" in said
    now = texts(work / WORKBOOK)
    assert "Deal it into" in now[now.index(DEAL) + 1] and "Try it first, and then check it." in now
    nbformat.validate(json.loads((work / WORKBOOK).read_bytes()))
    assert cells(work / NEXT) == as_handed_out(ROOT / NEXT) and (work / DATA).read_bytes() == b"new"
    assert (work / OWN_FILE).read_bytes() == (week_2 / "course" / OWN_FILE).read_bytes()
    copies = set(visible(work / "earlier").values())
    assert copies == {before[name] for name in (WORKBOOK, DATA, OWN_FILE)}

    after = snapshot(work)
    assert run("init", work, "--update") == run("init", work) == 0
    assert snapshot(work) == after and "waiting" not in capsys.readouterr().out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_text_survives_as_any_editor_saved_it(work, week_2, encoding):
    type_over(work / WORKBOOK, "def deal_columns", answer := DEAL + "# Zoë 作业 🂡 \0 \ud83c")
    text = (work / WORKBOOK).read_text(encoding="utf-8").replace("\\u00eb", "ë")
    (work / WORKBOOK).write_text(text, encoding=encoding)
    assert run("init", work, "--from", week_2, "--update") == 0
    assert {answer, "Try it first, and then check it."} < set(texts(work / WORKBOOK))


def test_a_file_that_the_student_changed_is_kept(work, week_2, capsys):
    mine = (work / OWN_FILE).read_bytes() + b"# Mine"
    write(work, {DATA: "mine", OWN_FILE: mine})
    assert run("init", work, "--from", week_2, "--update") == 0
    assert "yours stays, and the course's is odds_new.csv" in capsys.readouterr().out
    files = visible(work)
    assert (files[DATA], files["exercises/odds_new.csv"]) == (b"mine", b"new")
    assert files["earlier/cardkit_exercises-py-1.bak"] == mine != files[OWN_FILE]
    (work / "exercises/odds_new.csv").unlink()
    assert run("init", work, "--update") == 0 and not (work / "exercises/odds_new.csv").exists()


def test_neither_the_quotation_nor_the_copy_is_marked(work, week_2, tmp_path):
    type_over(work / WORKBOOK, "def deal_columns", DEAL)
    run("init", work, "--from", week_2, "--update")
    type_over(work / WORKBOOK, "def deal_columns", WRONG_DEAL)
    shutil.make_archive(tmp_path / "in/zoe", "zip", work)
    assert run("grade", tmp_path / "in/zoe.zip", "--part", 2, "--out", tmp_path / "marks") == 0
    assert sheet(tmp_path / "marks")["zoe"]["total"] == "0"
    assert "Deal it into" not in page(tmp_path / "marks", "zoe")

    def writing():
        found = CourseText(KIT).writing_in(document_at(work / WORKBOOK))
        return [one.text for one in found if "Try it first" not in one.text]

    note = next(text for text in texts(work / WORKBOOK) if "Deal it into" in text)
    assert writing() == []
    type_over(work / WORKBOOK, note, f"{note}\nI see.")
    assert writing() == ["I see."]
    type_over(work / WORKBOOK, note, note.replace("pass", "I see."))
    assert "I see." in writing()[0]


@pytest.mark.parametrize("lost", [False, True], ids=["with its record", "without"])
def test_a_folder_keeps_to_its_edition_and_never_goes_back(work, week_2, tmp_path, capsys, lost):
    run("init", work, "--from", week_2, "--update")
    shutil.rmtree(week_2)
    if lost:
        write(work, {workspace.RECORD_FILE: "{"})
    (work / NEXT).unlink()
    before, other = snapshot(work), release(tmp_path / "other", 3, "Games 102")
    for options, status, words in [
        ([], 0, 'is for "Cards 101", whose release'),
        (["--update"], 2, "Name it with --from"),
        (["--fresh", 2], 2, "Name it with --from"),
        (["--from", tmp_path / "week 1"], 0, "has had a newer release"),
        (["--from", tmp_path / "week 1", "--update"], 2, "has had a newer release"),
        (["--from", other], 2, 'that release is of "Games 102"'),
        (["--from", ROOT], 2, 'is for "Cards 101"'),
    ]:
        assert run("init", work, *options) == status
        assert words in "".join(capsys.readouterr()) and snapshot(work) == before


def test_a_zip_is_remembered_for_a_clean_copy(work, week_2, tmp_path):
    packed = shutil.make_archive(tmp_path / "w2", "zip", tmp_path, week_2.name)
    assert run("init", work, "--from", packed, "--update") == run("init", work, "--fresh", 2) == 0
    fresh = work / WORKBOOK.replace(".ipynb", "_fresh.ipynb")
    assert cells(fresh) == as_handed_out(week_2 / "course" / WORKBOOK)


def test_a_folder_of_the_kits_course_joins_an_edition_only_by_an_update(tmp_path, week_2, capsys):
    run("init", work := tmp_path / "work")
    before = visible(work)
    assert run("init", work, "--from", week_2) == 0 and visible(work) == before
    assert "An update is waiting" in capsys.readouterr().out
    assert run("init", work, "--update") == 0 and (work / OWN_FILE).exists()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "There is no release"),
        ({"it": "PK"}, "cannot be unpacked"),
        ({"it/notes.txt": ""}, "is not a release"),
        ({"it/.cardkit-progress.json": ""}, "is a student's work folder"),
        ({"it/notebooks/00_welcome.ipynb": "{"}, "The course's 00_welcome.ipynb is damaged"),
    ],
)
def test_what_is_no_release_is_refused(tmp_path, capsys, files, cause):
    assert run("init", tmp_path / "work", "--from", write(tmp_path, files) / "it") == 2
    assert cause in capsys.readouterr().err and not (tmp_path / "work").exists()


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "is damaged"),
        (b'{"cells": [{"source": "caf\xe9", "cell_type": "code"}]}', "UTF-8"),
        (b'{"cells": [null]}', "is damaged"),
        (b'{"cells": [], "metadata": {"cardkit": {"format": 2}}}', "from a newer cardkit"),
    ],
)
def test_a_damaged_notebook_is_left_and_the_rest_goes_on(work, week_2, capsys, contents, cause):
    write(work, {WORKBOOK: contents})
    assert run("init", work, "--from", week_2, "--update") == 1
    assert cause in capsys.readouterr().out
    assert (work / WORKBOOK).read_bytes() == contents and (work / NEXT).exists()


def test_a_folder_of_the_first_release_becomes_todays_with_its_answers(tmp_path):
    work = unpack("work-folder.zip", tmp_path)
    for path in work.glob("*/*.ipynb"):
        if path.name != "demos.ipynb" and path != work / WORKBOOK:
            name, notebook = path.relative_to(work).as_posix(), versions.parse(path.read_bytes())
            assert versions.likeliest(name, notebook, []) == versions.version_of(notebook)
    answers = {}
    for path in unpack("worked-workbooks.zip", tmp_path / "worked").iterdir():
        answers[path.name] = set(texts(path)) - set(texts(work / "exercises" / path.name))
        path.replace(work / "exercises" / path.name)
    assert run("init", work, "--update") == 0
    for path in [*work.glob("notebooks/*_*"), *work.glob("solutions/*")]:
        assert texts(path) == texts(ROOT / path.relative_to(work))
    for name, written in answers.items():
        assert written and written < set(now := texts(work / "exercises" / name))
        assert [text for text in now if "quiz(" in text]


def test_wherever_it_is_killed_nothing_is_lost_and_the_next_try_ends_alike(work, week_2, tmp_path):
    """The folder as it stands after each call to the system is what a kill would leave."""
    states, calls = [snapshot(work)], {"open", "write", "flush", "__exit__", "mkdir", "replace"}

    def watch(_frame, event, function):
        if event == "c_return" and function.__name__ in calls and snapshot(work) != states[-1]:
            states.append(snapshot(work))

    sys.setprofile(watch)
    try:
        run("init", work, "--from", week_2, "--update")
    finally:
        sys.setprofile(None)
    assert len(states) > 20
    for number, state in enumerate(states):
        files = {path.relative_to(work): data for path, data in state.items() if data is not False}
        killed = write(tmp_path / str(number), files)
        assert DEAL in texts(killed / WORKBOOK)
        assert run("init", killed, "--from", week_2, "--update") == 0
        assert visible(killed) == visible(work)


def test_wherever_the_disk_fills_nothing_is_lost(work, week_2, tmp_path, monkeypatch, capsys):
    whole = shutil.copytree(work, tmp_path / "whole")
    run("init", whole, "--from", week_2, "--update")
    for room in count():
        full, writes = shutil.copytree(work, tmp_path / str(room)), count()

        def fill(_, room=room, writes=writes):
            if next(writes) >= room:
                raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fill)
            if run("init", full, "--from", week_2, "--update") == 0:
                break
        assert "No space left" in "".join(capsys.readouterr()) and not list(full.rglob("*.tmp"))
        assert visible(full).items() <= {*visible(work).items(), *visible(whole).items()}
        assert run("init", full, "--update") == 0 and visible(full) == visible(whole)
    assert room == 7  # Three copies, three files and the new notebook.


def test_a_save_during_the_update_wins(work, week_2, monkeypatch, capsys):
    def save(_):
        if list(work.glob("earlier/02*")):
            type_over(work / WORKBOOK, "def deal_columns", WRONG_DEAL)

    monkeypatch.setattr(os, "fsync", save)
    assert run("init", work, "--from", week_2, "--update") == 1
    assert "was saved just now" in capsys.readouterr().out and WRONG_DEAL in texts(work / WORKBOOK)
