"""A student's work moves between two browsers, as one file."""

import io
import json
import zipfile
from contextlib import closing

import nbformat
import pytest

from cardkit.catalogue.courses import KIT
from tests.browser.lab import command
from tests.browser.site import Visit
from tests.classes import BOARD, DEAL, WRONG_DEAL, sheet, write, zipped
from tests.commands import copy_course, run
from tests.students import ROOT

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

DEALING, PROGRESS = "exercises/02_dealing_workbook.ipynb", ".cardkit-progress.json"
OLDER = DEALING.replace(".ipynb", "_older.ipynb")
PICTURE = bytes(range(256))


@pytest.fixture
def new_browser(visitors, site):
    visits = []

    def visit(**options):
        page = visitors.new_page(viewport={"width": 1280, "height": 800}, **options)
        visits.append(Visit(page, site))
        return visits[-1]

    yield visit
    for one in visits:
        one.page.context.close()
        assert one.elsewhere == []


@pytest.fixture(scope="module")
def shared(visitors, site):
    """For the tests that each keep to files of their own."""
    page = visitors.new_page()
    with closing(page.context):
        yield Visit(page, site)


def dismiss(page):
    """Return what the dialog says, and close it by keyboard."""
    expect(page.locator("dialog").get_by_role("button", name="OK")).to_be_focused()
    told = page.locator("dialog").inner_text()
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_have_count(0)
    return told


def download(visit):
    with visit.page.expect_download() as started:
        visit.page.get_by_role("button", name="Download my work").press("Enter")
    assert started.value.suggested_filename in dismiss(visit.page)
    return started.value.path().read_bytes()


def restore(visit, data, name="work.zip"):
    with visit.page.expect_file_chooser() as chooser:
        visit.page.get_by_role("button", name="Restore my work").press("Enter")
    chooser.value.set_files({"name": name, "mimeType": "application/zip", "buffer": data})
    return dismiss(visit.page)


def stored(visit, path):
    script = """path => jupyterapp.serviceManager.contents.get(path, {content: true})
        .then(model => model.content, () => null)"""
    return visit.page.evaluate(script, path)


def sources(notebook):
    return ["".join(cell["source"]) for cell in notebook["cells"]]


def edited(path, source):
    notebook = json.loads((ROOT / path).read_bytes())
    notebook["cells"].append(nbformat.v4.new_code_cell(source))
    return json.dumps(notebook)


def test_work_moves_to_another_browser_and_back(new_browser, tmp_path):
    home = new_browser(timezone_id="Pacific/Auckland")
    home.page.get_by_role("button", name="Download my work").click()
    assert "not changed any file" in dismiss(home.page)
    home.page.evaluate("navigator.storage.persist = () => void (window.hasAsked = true); 0")
    home.close()
    home.open(DEALING)
    home.go_to("def deal_columns", WRONG_DEAL)
    status = home.page.locator("#cardkit-downloaded")
    command(home.page, "docmanager:save")
    expect(status).to_have_text("Never downloaded")
    assert home.page.evaluate("window.hasAsked")
    first = download(home)
    expect(status).to_have_text("Downloaded just now")
    home.run("import")
    home.run("def deal_columns", DEAL)
    expect(home.run("check(deal_columns")).to_contain_text("Passed")
    expect(status).to_contain_text("and changed since")
    home.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    home.go_to("def format_board", BOARD)  # Not saved yet, and there is no kernel.
    second = download(home)
    with zipfile.ZipFile(io.BytesIO(second)) as archive:
        assert sorted(archive.namelist()) == [PROGRESS, "exercises/", DEALING, "notebooks/"]
        archive.extractall(laptop := tmp_path / "laptop")
    nbformat.validate(nbformat.read(laptop / DEALING, 4))
    assert laptop / DEALING not in copy_course(laptop)
    write(tmp_path, {"zoe.zip": second})
    assert run("grade", tmp_path / "zoe.zip", "--part", 2, "--out", tmp_path / "marks") == 0
    assert sheet(tmp_path / "marks")["zoe"]["total"] == "2"

    lab = new_browser(timezone_id="America/Los_Angeles")
    lab.close()
    lab.open(DEALING)
    lab.run_each()
    command(lab.page, "notebook:insert-cell-below")
    command(lab.page, "docmanager:save")
    progress = stored(lab, PROGRESS)
    told = restore(lab, first)
    assert "Restored." in told and "older" not in told and WRONG_DEAL in lab.sources()
    lab.run("import")
    command(lab.page, "docmanager:save")  # Neither this nor the restoring makes it newer.
    assert "in place of this browser's older work" in restore(lab, second)
    assert {DEAL, BOARD} < set(lab.sources()) and WRONG_DEAL in sources(stored(lab, OLDER))
    assert stored(lab, PROGRESS) == progress
    assert "has all of that work already" in restore(lab, second)

    lab.run("check(format_board", "while True: pass", wait=False)
    expect(lab.page.get_by_text("| Busy")).to_be_visible()
    for _ in range(2):
        told = restore(lab, second)
        assert "has newer work" in told and "_older_2.ipynb" in told
    assert "while True: pass" in lab.sources()
    assert "in place of" in restore(home, download(lab))
    assert "while True: pass" in home.sources()
    home.page.reload()
    home.wait_for(DEALING)
    assert "while True: pass" in home.sources()


@pytest.mark.parametrize(
    ("workbook", "wrap"),
    [
        ("03_collecting", lambda name: f"my work/{name}"),
        ("04_why_it_works", lambda name: name.replace("/", "\\")),
    ],
    ids=["macOS", "Windows"],
)
def test_a_repacked_folder_is_restored(shared, workbook, wrap):
    path, folder = f"exercises/{workbook}_workbook.ipynb", f"Zoë {workbook}"
    files = {path: "\ufeff" + edited(path, "mine = 1"), f"{folder}/deep/50% a.png": PICTURE}
    files |= {f"{folder}/notes.txt": "é\r\n", f"{folder}/cut.ipynb": "{", ".DS_Store": "x"}
    clutter = {"__MACOSX/my work/._a.ipynb": "x", "../out.txt": "x"}
    told = restore(shared, zipped({wrap(name): data for name, data in files.items()} | clutter))
    assert "cut.ipynb (it is cut off or damaged)" in told and "out.txt" not in told
    assert "mine = 1" in sources(stored(shared, path)) and stored(shared, ".DS_Store") is None
    with zipfile.ZipFile(io.BytesIO(download(shared))) as archive:
        assert archive.read(f"{folder}/deep/50% a.png") == PICTURE
        assert archive.read(f"{folder}/notes.txt") == "é\r\n".encode()


def test_a_hand_in_is_restored_without_what_packing_added(shared, new_student):
    path, code = "exercises/05_linked_lists_workbook.ipynb", "import mine"
    copy_course(new_student)
    write(new_student, {path: edited(path, code), "exercises/mine.py": "x = 1\n"})
    assert run("submit", "--part", "blackjack", "--name", "Z", "--username", "z") == 0
    told = restore(shared, next(new_student.glob("z_*.zip")).read_bytes())
    assert sources(stored(shared, path)) == sources(json.loads(edited(path, code)))
    assert stored(shared, "exercises/mine.py") == "x = 1\n"
    assert "06_" not in told and "readme" not in told and "printout" not in told


def test_a_single_workbook_goes_to_its_place_and_counts_as_progress(shared):
    lesson = KIT.lesson_of["is_playable"]
    finished = edited(lesson.solution, "mine = 8").encode()
    restore(shared, finished, "08_eights_rules_workbook (1).ipynb")
    assert "mine = 8" in sources(stored(shared, lesson.workbook))
    told = shared.run("", "import os, cardkit\nos.chdir('/tmp')\ncardkit.progress()")
    expect(told).to_contain_text("5 of 34")


def test_a_project_is_downloaded_handed_in_and_restored_just_as_it_is(shared):
    path = "exercises/trick.py"
    program = "# Name: Z\n# Username: z\n" + (ROOT / "solutions/trick.py").read_text("utf-8")
    restore(shared, zipped({path: program}))
    assert zipfile.ZipFile(io.BytesIO(download(shared))).read(path).decode() == program
    form = shared.run("", "from cardkit.hand_in import HandInForm\nHandInForm('P1')")
    form.get_by_label("Name", exact=True).fill("Z")
    form.get_by_label("Username").fill("z")
    form.get_by_role("button", name="Pack my hand-in").click()
    expect(form).to_contain_text("65 of 100 so far.")
    with shared.page.expect_download() as packed:
        form.get_by_role("link", name="Download").click()
    assert b"Your card is" in zipfile.ZipFile(packed.value.path()).read("printout.html")
    shared.page.evaluate("path => jupyterapp.serviceManager.contents.delete(path)", path)
    restore(shared, packed.value.path().read_bytes(), packed.value.suggested_filename)
    assert stored(shared, path) == program


def packed_with(method):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        archive.writestr("exercises/never.txt", "first")
        archive.writestr(DEALING, edited(DEALING, "never = 1"))
    return file.getvalue()


def flipped(data):
    return data[:500] + bytes([data[500] ^ 1]) + data[501:]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is not a ZIP file"),
        (b"%PDF-1.7" * 9, "is not a ZIP file"),
        (packed_with(zipfile.ZIP_DEFLATED)[:-30], "is cut off or damaged"),
        (flipped(packed_with(zipfile.ZIP_DEFLATED)), "is cut off or damaged"),
        (flipped(packed_with(zipfile.ZIP_STORED)), "is cut off or damaged"),
        (packed_with(zipfile.ZIP_BZIP2), "is packed in an unusual way"),
        (zipped({"essay.docx": "x"}), "has no notebook in it"),
        (zipped({"a.zip": "x"}), "has no notebook in it. Unpack it"),
        (zipped({f"{who}/{DEALING}": "{}" for who in "ab"}), "holds several work folders"),
        (zipped({f"{n}.ipynb": "" for n in range(2001)}), "holds more than 2000 files"),
    ],
    ids=range(10),
)
def test_a_wrong_file_is_refused_and_changes_nothing(shared, data, cause):
    told = restore(shared, data)
    assert "Nothing was restored" in told and f"work.zip {cause}" in told
    assert stored(shared, "exercises/never.txt") is None


def test_a_keystroke_does_not_outrank_restored_work(shared):
    path = "exercises/04_why_it_works_workbook.ipynb"
    shared.open(path)
    shared.go_to("def steer_to", "x")
    told = restore(shared, zipped({path: edited(path, DEAL)}))
    assert "much less in it" in told and DEAL in shared.sources()
    assert "x" in sources(stored(shared, path.replace(".ipynb", "_begun.ipynb")))


def test_a_stored_output_has_no_stray_commas_and_no_stale_progress(shared):
    cells = stored(shared, "notebooks/02_dealing.ipynb")["cells"]
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    texts = [text for o in outputs for text in (o.get("text", ""), *o.get("data", {}).values())]
    assert len(texts) > 10 and not any(isinstance(text, list) for text in texts)
    cells = stored(shared, "exercises/09_eights_game_workbook.ipynb")["cells"]
    assert [cell["outputs"] for cell in cells if "".join(cell["source"]) == "progress()"] == [[]]
