"""The marking desk, as a marker uses it."""

import re
import shutil
from contextlib import contextmanager

import pytest

from cardkit.gradebook.desk.views import VIEWS
from cardkit.gradebook.store import Store
from cardkit.marking.result import Result
from tests.browser.lab import assert_accessible
from tests.classes import BOARD, DEAL, WRONG_DEAL, notebook, write, zipped
from tests.classes import page as feedback
from tests.commands import run
from tests.marks import Class, running_desk, typical_program

expect = pytest.importorskip("playwright.sync_api").expect
NASTY = "<img src=x onerror=top.ran=1><script>top.ran=1</script>"


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    class_ = Class(tmp_path_factory.mktemp("desk"))
    printing = WRONG_DEAL.replace("    n =", f"    print('{NASTY}')\n    n =")
    files = {"w.ipynb": notebook(printing, ("markdown", NASTY), BOARD), "readme.txt": NASTY}
    hand_ins = {"in/ann.zip": zipped(files), "in/bo.py": WRONG_DEAL + BOARD}
    class_.grade(hand_ins | {"in/pat.py": BOARD, "in/pat (1).py": DEAL + BOARD})
    # A student's code can forge the HTML of its own verdict.
    record = (store := Store(class_.out)).load("::ann")
    forged = f"<p>Forged</p>{NASTY}<style>header {{display: none}}</style>"
    record.results["format_board"] = Result("passed", html=forged, code=BOARD)
    store.save(record)
    return class_.top


@pytest.fixture
def class_(marked, tmp_path):
    return Class(shutil.copytree(marked, tmp_path / "copy"))


@contextmanager
def on_a_laptop(chromium, out):
    size = {"width": 1366, "height": 650}
    with running_desk(out) as address, chromium.new_context(viewport=size) as context:
        faults = []
        context.on("weberror", lambda fault: faults.append(fault.error))
        (page := context.new_page()).goto(address)
        yield page
        assert not faults


@pytest.fixture
def desk(chromium, class_):
    with on_a_laptop(chromium, class_.out) as page:
        yield page


def frame_of(desk, title):
    """Until the frame is near the screen, an element of the same title stands in for it."""
    return desk.frame_locator(f'iframe[title="{title}"]')


def keys(page, *presses):
    for press in presses:
        page.keyboard.press(press)


def at_once(page, text):
    """Type with no pause between the keys, however busy the machine is."""
    page.evaluate(
        """text => [...text].map((key) => new KeyboardEvent("keydown", {key, bubbles: true}))
            .forEach((event) => document.body.dispatchEvent(event))""",
        text,
    )


def fill_in(page, first, second):
    page.keyboard.type(first)
    page.keyboard.press("Tab")
    page.keyboard.type(f"{second}\n")


def saved(page, words):
    expect(page.get_by_role("status")).to_have_text(f"Saved. {words}.")


def go(page, key):
    """Press a key that leads to another page, and wait until that is there."""
    old = page.locator("body").element_handle()
    page.keyboard.press(key)
    page.wait_for_function("old => !old.isConnected", arg=old)


def view(page, name):
    page.locator("header").get_by_role("link", name=name).first.click()
    expect(page.locator("[aria-current]")).to_contain_text(name)


def test_a_typical_program_takes_ten_keys_with_its_marks_in_view(chromium, tmp_path, axe):
    class_ = Class(write(tmp_path, {f"in/{who}.py": typical_program() for who in ("ann", "bo")}))
    assert (
        run("grade", tmp_path / "in", "--each", "class", "--part", "P1", "--out", class_.out) == 0
    )
    with on_a_laptop(chromium, class_.out) as desk:
        desk.evaluate(
            "addEventListener('keydown', () => window.pressed = (window.pressed ?? 0) + 1)"
        )
        expect(desk.locator("#suggested")).to_contain_text("5 suggestions")
        for left, key in zip((4, 3, 2, 1, 0), "aaaxa", strict=True):
            expect(desk.locator(".suggestion.current")).to_be_in_viewport(ratio=1)
            keys(desk, key)
            expect(desk.locator(".suggestion")).to_have_count(left)
        assert desk.evaluate("scrollY") > 0
        for part in desk.locator(".by-hand, .total, #remarks").all():
            expect(part).to_be_in_viewport(ratio=1)
        at_once(desk, "15e9j")
        expect(desk.get_by_role("heading", level=1)).to_have_text("bo")
        assert desk.evaluate("window.pressed") == 10
        expect(desk.locator("#progress")).to_have_text("1 of 2 marked")

        at_once(desk, "try a loop")
        keys(desk, "Escape", "g", "m", "i", "Enter")
        expect(desk.locator(".line:focus-within")).to_contain_text("def middle")
        keys(desk, "ArrowDown", "ArrowDown", "v")
        expect(desk.locator(".line:focus-within + .note")).to_contain_text("Bare numbers")
        keys(desk, "Escape", "l")
        expect(desk.locator(".line:focus-within")).to_be_in_viewport()
        assert int(desk.locator(".line button:focus").inner_text()) > 40
        keys(desk, "o")
        expect(desk.get_by_title("The program's output")).to_be_in_viewport()
        assert_accessible(desk, axe, iframes=False)
        go(desk, "k")
        go(desk, "p")
        shown = frame_of(desk, "The student's page")
        expect(shown.get_by_text("96 of 100").first).to_be_visible()

        view(desk, "Class")
        desk.get_by_label("Find").fill("an")
        expect(desk.locator("#table tbody th")).to_have_text(["ann"])
        view(desk, "Export")
        book = "Student,ID,SIS Login ID,Section,P1 (7)\nA,1,ann,S,\nB,2,bo,S,\n"
        desk.locator("#file").set_input_files(write(tmp_path, {"b.csv": book}) / "b.csv")
        desk.get_by_role("button", name="Show what it would send").click()
        expect(desk.locator("#held")).to_contain_text("not yet marked by hand for design")
        expect(desk.locator("#sent b")).to_have_text("96")
        desk.get_by_role("button", name="Write the files").click()
        with desk.expect_download() as download:
            desk.get_by_role("link", name="Download canvas.csv").click()
        assert download.value.path().read_text("utf-8").splitlines()[1:] == ["A,1,ann,S,96"]
    assert class_.rows["ann"]["total"] == "96" and "96 of 100" in feedback(class_.out, "ann")
    assert len(class_.log()) == 10


def test_a_class_is_marked_from_the_keyboard(desk, class_):
    keys(desk, "m", "7", "Enter")
    saved(desk, "Set style to 7")
    keys(desk, "l", "ArrowDown", "ArrowDown", "Enter")
    expect(desk.locator("#quoted")).to_have_text("n = len(hand) // 3")
    desk.keyboard.type("What is n?")
    keys(desk, "Tab", "2", "Tab", "s", "Shift+Tab", "Enter")
    saved(desk, "Commented on style")
    expect(desk.locator("#answer-deal_columns .note")).to_contain_text("−2 What is n?")
    expect(desk.get_by_label("total", exact=True)).to_have_value("9")

    go(desk, "j")
    expect(desk.get_by_role("heading", level=1)).to_have_text("bo")
    keys(desk, "c", "w", "h", "ArrowDown", "Enter")
    saved(desk, "Commented on style")
    keys(desk, "r")
    desk.keyboard.type("Come and see us.")
    keys(desk, "Control+Enter")
    saved(desk, "Wrote the remarks")
    keys(desk, "u")
    saved(desk, "Undo: Wrote the remarks")
    expect(desk.get_by_label("Remarks to the student")).to_have_value("")

    go(desk, ".")
    expect(desk.locator(".listing")).to_have_count(1)
    keys(desk, "m", "3", "Enter")
    expect(desk.get_by_role("status")).to_contain_text("give the student a reason")
    desk.keyboard.type("Nearly right")
    keys(desk, "Enter")
    go(desk, "k")
    go(desk, "h")
    expect(desk.get_by_role("heading", level=1)).to_have_text(re.compile(r"Student \d"))
    assert class_.export("ann", "bo") == {"ann": "9", "bo": "15"}
    assert "Nearly right" in feedback(class_.out, "bo")


def test_a_mistake_is_treated_at_once_a_comment_reworded_and_a_copy_settled(desk, class_):
    view(desk, "Mistakes")
    desk.get_by_text("deal_columns: deals blocks").click()
    desk.get_by_role("button", name="Comment on all 2").click()
    desk.get_by_label("Words for the student").fill("Blocks, but tidy")
    desk.get_by_label("Points off").fill("+1")
    desk.get_by_role("button", name="Attach").click()
    expect(desk.locator(".members")).to_have_text("ann: 1 bo: 1")
    view(desk, "Rubric")
    desk.locator("main").get_by_label("Points off").fill("+2")
    view(desk, "To settle")
    desk.get_by_role("button", name="One student: pat (1) replaces this").click()
    expect(desk.get_by_text("Nothing is waiting.")).to_be_visible()
    assert class_.export_without_style("ann", "bo", "pat") == {"ann": "6", "bo": "6", "pat": "10"}
    view(desk, "History")
    desk.locator("main").get_by_role("button", name="Undo: Settled").click()
    expect(desk.get_by_role("link", name="To settle 2")).to_be_visible()


def test_words_that_go_on_after_enter_undo_nothing_and_an_undo_can_be_redone(desk, class_):
    keys(desk, "m", "7", "Enter")
    saved(desk, "Set style to 7")
    go(desk, "j")
    expect(desk.locator("#undo")).to_be_disabled()
    keys(desk, "r")
    desk.keyboard.type("Good start.\nBut you must check")
    keys(desk, "Control+Enter")
    saved(desk, "Wrote the remarks")
    keys(desk, "m", "5", "Enter")
    saved(desk, "Set style to 5")
    at_once(desk, "use a loop. But you must")
    keys(desk, "Escape", "u")
    saved(desk, "Undo: Set style to 5")
    keys(desk, "U")
    saved(desk, "Redo: Set style to 5")
    desk.keyboard.type("r it.")
    keys(desk, "Control+Enter")
    saved(desk, "Wrote the remarks")
    assert len(class_.log()) == 6 and class_.export("ann", "bo") == {"ann": "11", "bo": "9"}
    assert "Good start.\nBut you must check it." in feedback(class_.out, "bo")


def test_points_come_off_the_column_and_the_students_that_the_marker_means(desk, class_):
    keys(desk, "c")
    fill_in(desk, "Long lines", "-2")
    saved(desk, "Commented on style")
    go(desk, "j")
    keys(desk, "l", "Enter")
    expect(desk.get_by_label("Column", exact=True)).to_have_value("deal_columns")
    desk.locator("#bank button").click()
    saved(desk, "Commented on style")
    go(desk, ".")
    keys(desk, "m")
    fill_in(desk, "5", "Only a slip")
    saved(desk, "Set deal_columns to 5")
    view(desk, "Mistakes")
    desk.get_by_text("deal_columns: deals blocks").click()
    desk.get_by_label("Mark, of 6").fill("2")
    desk.get_by_label("Reason").fill("Our wording misled")
    expect(desk.get_by_label("Also replace the 1 that was marked alone")).not_to_be_checked()
    desk.get_by_role("button", name="Overrule all 2").click()
    saved(desk, "Set deal_columns to 2, but kept 1 own mark")
    assert class_.export("ann", "bo") == {"ann": "14", "bo": "17"}


def test_keys_that_run_ahead_of_the_page_never_mark_the_student_before(desk, class_):
    at_once(desk, "jm7")
    expect(desk.get_by_role("heading", level=1)).to_have_text("bo")
    assert desk.evaluate("document.activeElement.tagName") == "BODY"
    assert not (class_.out / ".cardkit/decisions.jsonl").exists()


def test_a_second_tab_is_told_and_overwrites_nothing(desk, class_):
    (other := desk.context.new_page()).goto(desk.url)
    keys(other, "m", "3", "Enter")
    saved(other, "Set style to 3")
    keys(desk, "m", "9", "Enter")
    expect(desk.get_by_role("status")).to_contain_text("changed elsewhere, by TA")
    expect(desk.get_by_role("status")).to_contain_text("You had typed: 9")
    expect(desk.get_by_label("style", exact=True)).to_have_value("3")
    assert class_.export("ann") == {"ann": "7"}
    keys(desk, "m", "9", "0", "Enter")
    expect(desk.get_by_role("status")).to_have_text("Not saved: for style, 90 is above 10.")
    desk.get_by_label("style", exact=True).fill("9")
    keys(desk, "Enter")
    saved(desk, "Set style to 9")


def test_a_students_text_never_runs_and_every_view_is_accessible(desk, axe):
    expect(desk.locator("main")).to_contain_text(NASTY)
    desk.locator("#at-format_board").evaluate("heading => heading.scrollIntoView()")
    expect(frame_of(desk, "Verdict on format_board").get_by_text("Forged")).to_be_visible()
    expect(desk.locator("header")).to_be_visible()
    assert desk.evaluate("window.ran") is None
    keys(desk, "c", "x", "Enter")
    saved(desk, "Commented on style")
    for name in VIEWS.values():
        view(desk, name)
        for scheme, width in (("light", 1280), ("dark", 420)):
            desk.emulate_media(color_scheme=scheme)
            desk.set_viewport_size({"width": width, "height": 800})
            assert_accessible(desk, axe, iframes=False)
            assert desk.evaluate("document.documentElement.scrollWidth") <= width
