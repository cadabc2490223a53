"""`cardkit demo LESSON`: every lesson's slides on two projectors, and the clicker's keys."""

import re
import shutil
from contextlib import closing
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from cardkit.student.work_folder import create_progress_file
from tests.browser.lab import Shared, assert_accessible, note_other_hosts, running_demos
from tests.patience import SECONDS
from tests.students import ROOT

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

WIDE, SQUARE = {"width": 1280, "height": 720}, {"width": 1024, "height": 768}
LESSONS = sorted(ROOT.glob("notebooks/*_*.ipynb"))
WALK = Path(__file__).with_name("slide_walk.js").read_text(encoding="utf-8")
SCRATCH = "f'{len(piles)} piles'"
AT_REST = "document.querySelector('#ck-screen')?.ariaBusy === 'false'"


def cell(kind, source, **metadata):
    make = new_markdown_cell if source.startswith(("#", "Text", "<")) else new_code_cell
    return make(source, metadata={"slideshow": {"slide_type": kind}, **metadata})


OWN = [
    cell("slide", "# My lesson"),
    cell("skip", "from cardkit import *\nfrom cardkit.views import *\nprint('not shown')\nn = 7"),
    cell("fragment", "Text that comes later, with [a link](other.ipynb)."),
    cell("notes", "Text for the speaker."),
    cell("subslide", "predict('How many?', [13, 14], wrong={13: 'Is it odd?'})\nprint(2 * n)"),
    cell("-", "Text that gives it away."),
    cell("slide", "predict('Type it.')\nprint(open('beside.txt').read())"),
    cell("slide", "1 / 0  # on purpose", tags=["raises-exception"]),
    cell("-", "<details><summary>Show the answer</summary>\n\nNothing divides by 0.\n\n</details>"),
    cell("slide", "def cards_left(dealt):\n    return 52 - dealt\n\n\ncheck(cards_left)"),
    cell("slide", "TrickTable(seed=1)"),
    cell("slide", "ShuffleLab(lambda hand: hand.reverse(), shuffles=100, seed=1)"),
    cell("slide", "show(cards('AS 7H'))"),
    cell("-", "import matplotlib.pyplot as plt\nplt.figure(figsize=(3, 1)).gca().plot([1, 2]);"),
    cell("slide", "for line in range(70):\n    print('line', line)"),
    cell("slide", "def double(number):\n    twice = 2 * number\n    return twice\n\n\ndouble(n)"),
    cell("slide", "name = input('Who deals? ')\nprint(name, 'deals')"),
    cell("slide", "Stepper(double, 4)"),
    cell("-", "name.upper()"),
]


class Hall:
    """One server and one page. The file is read at each load, so it can be any lesson in turn."""

    def __init__(self, folder, address, shared):
        self.folder, self._address, self._shared = folder, address, shared
        self.page = self.showing = None
        self.trouble = []

    def open(self, notebook, afresh=False):
        page = self._shared.take()
        if page is not self.page:
            page.emulate_media(reduced_motion="reduce")
            page.on("pageerror", lambda error: self.trouble.append(error.stack))
            note_other_hosts(page, self.trouble)
        page.set_viewport_size(WIDE)
        if afresh or (page, notebook) != (self.page, self.showing):
            self.page, self.showing = page, notebook
            self.trouble.clear()
            shutil.copyfile(notebook, self.folder / "shown.ipynb")
            if page.url != "about:blank":
                page.evaluate("localStorage.clear()")
            page.goto("about:blank")
            page.goto(self._address)
            self.wait()
        return page

    def wait(self):
        self.page.wait_for_function(AT_REST)
        self.page.evaluate(WALK)

    def resize(self, size):
        self.page.set_viewport_size(size)
        self.page.wait_for_function("width => innerWidth === width", arg=size["width"])
        self.page.evaluate("new Promise(requestAnimationFrame)")

    def go(self, place):
        self.page.evaluate("place => { location.hash = place }", place)
        self.is_at(place)
        self.page.wait_for_function(AT_REST)

    def press(self, *keys):
        """Press each key when the slide has been drawn, as a person would."""
        for key in keys:
            self.page.wait_for_function(AT_REST)
            self.page.keyboard.press(key)

    def type_over(self, code, then="Shift+Enter"):
        self.press("e", "ControlOrMeta+a")
        self.page.keyboard.type(code)
        self.press(then)

    def shows(self, *words):
        for text in words:
            expect(self.page.locator("#ck-screen")).to_contain_text(text, use_inner_text=True)

    def advance_to(self, words):
        """Press only the clicker's forward key."""
        for _ in range(200):
            if words in self.page.inner_text("#ck-screen"):
                return
            assert self.page.evaluate("seconds => walk.step(seconds)", SECONDS), words

    def is_at(self, place):
        expect(self.page.locator("#ck-counter")).to_have_text(re.compile(f"^{place} / "))

    def text(self, words):
        return self.page.get_by_text(words).locator("visible=true")

    def flaws(self):
        return self.page.evaluate("async s => (await walk.rest(s), walk.flaws())", SECONDS)


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    path = tmp_path_factory.mktemp("own") / "own.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=OWN), path)
    return path


@pytest.fixture(scope="module")
def serving(chromium, own, tmp_path_factory, request):
    """The notebook is in a work folder, where a check would usually be recorded."""
    folder, home = tmp_path_factory.mktemp("Zoë's work"), tmp_path_factory.mktemp("home")
    create_progress_file(folder)
    (folder / "beside.txt").write_text("from next door", encoding="utf-8")
    shown = shutil.copyfile(own, folder / "shown.ipynb")
    with running_demos(home, shown) as address, closing(Shared(chromium, request.session)) as page:
        yield Hall(folder, address, page)


@pytest.fixture
def hall(serving):
    yield serving
    assert serving.trouble == []


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_every_screen_of_a_lesson_is_legible(hall, lesson):
    """A question is answered only once, so the lessons take turns at where that happens."""
    page = hall.open(lesson)
    first, second = (WIDE, SQUARE) if LESSONS.index(lesson) % 2 else (SQUARE, WIDE)
    flaws = []
    for size in (first, second):
        hall.resize(size)
        page.evaluate("walk.close()")
        flaws += page.evaluate(f"walk.whole({SECONDS})")
    assert not flaws, "\n".join(flaws)
    assert page.evaluate("walk.missed()") == page.evaluate("walk.shrunk") == []
    expect(page.locator(".ck-prediction.ck-waiting")).to_have_count(0)
    cells = nbformat.read(lesson, 4).cells
    asking = [one for one in cells if re.search(r"(?m)^predict\(", one.source)]
    failing = [one for one in cells if "raises-exception" in one.metadata.get("tags", ())]
    expect(page.locator(".ck-prediction")).to_have_count(len(asking))
    expect(page.locator(".ck-error")).to_have_count(len([c for c in failing if c not in asking]))


def test_a_lesson_is_presented_with_a_clicker_and_three_changes(hall):
    page = hall.open(ROOT / "notebooks/02_dealing.ipynb", afresh=True)
    hall.advance_to("hand[6]")
    hall.type_over("hand[-1]", then="PageDown")  # The clicker runs it, and the class still votes.
    hall.shows("What will this show?")
    page.wait_for_function(AT_REST)
    expect(page.locator("section:not([hidden]) .ck-output")).to_have_count(0)
    hall.press("PageDown")
    expect(page.locator("section:not([hidden]) .ck-output")).to_contain_text("♡Q")
    hall.press("r")
    hall.advance_to("piles[0].append(hand[2])")
    hall.type_over("piles = [hand[:2], hand[2:4], hand[4:]]\nshow(piles)")
    hall.advance_to("len(piles)")  # Later slides follow the change.
    hall.press("x")
    page.keyboard.type(SCRATCH)
    hall.press("Shift+Enter")
    hall.shows("3 piles")
    assert hall.flaws() == []
    hall.advance_to("def format_two(piles)")
    hall.press("PageUp", "PageDown")
    hall.advance_to("New word")

    with page.expect_download() as download:
        hall.press("w")
    nbformat.validate(saved := nbformat.read(download.value.path(), 4))
    typed = [one.source for one in saved.cells if "in class" in one.source]
    assert [source.split("\n")[-1] for source in typed] == ["````", "show(piles)", SCRATCH]
    assert "hand[-1]" in typed[0]
    assert (hall.folder / "shown.ipynb").read_bytes() == hall.showing.read_bytes()


def test_a_clicker_goes_through_fragments_predictions_errors_and_folds(hall, own):
    page = hall.open(own, afresh=True)
    expect(hall.text("comes later")).to_have_count(0)
    hall.press("PageDown")
    expect(hall.text("comes later")).to_be_visible()
    expect(page.get_by_role("link")).to_have_count(0)
    hall.press("ArrowRight")
    expect(hall.text("How many?")).to_have_count(1)  # The listing is without it.
    expect(hall.text("print(2 * n)")).to_be_visible()
    hall.press("Space")
    expect(hall.text("The answer is 14")).to_be_visible()  # The skipped cell has run.
    expect(hall.text("gives it away")).to_have_count(0)
    hall.press("ArrowDown")
    expect(hall.text("gives it away")).to_be_visible()
    hall.press("PageDown")
    page.get_by_label("Your answer").press_sequentially("b. d")
    hall.press("ArrowLeft", "PageDown")
    expect(page.get_by_label("Your answer")).to_have_value("b. d")
    expect(hall.text("The answer is from next door")).to_be_visible()
    hall.press("PageDown")
    expect(hall.text("ZeroDivisionError")).to_be_visible()
    expect(hall.text("Nothing divides")).to_have_count(0)
    hall.press("PageDown")
    expect(hall.text("Nothing divides")).to_be_visible()
    hall.press("PageDown")
    expect(hall.text("Passed.")).to_be_visible()
    for key, place in (("PageUp", 4), ("ArrowLeft", 3), ("Home", 1), ("PageUp", 1), ("End", 12)):
        hall.press(key)
        hall.is_at(place)
    assert "not shown" not in page.text_content("#ck-screen")


def test_the_notebook_and_the_work_folder_are_left_as_they_were(hall, own, tmp_path):
    hall.open(own)
    hall.go(5)
    expect(hall.text("Passed.")).to_be_visible()
    create_progress_file(tmp_path)
    (tmp_path / "beside.txt").write_text("from next door", encoding="utf-8")
    shutil.copyfile(own, tmp_path / "shown.ipynb")
    now, new = ({p.name: p.read_bytes() for p in f.iterdir()} for f in (hall.folder, tmp_path))
    assert now == new


def test_a_reload_keeps_the_place_the_theme_and_the_typing_and_asks_again(hall, own):
    page = hall.open(own)
    hall.go(10)
    hall.type_over("print(n + 100)")
    hall.shows("107")
    hall.press("x")
    page.keyboard.type("while True:\npass")
    hall.press("Shift+Enter")
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    page.keyboard.press("i")
    hall.shows("KeyboardInterrupt")
    hall.go(2)
    page.get_by_role("button", name="Dark").click()
    page.reload()
    hall.wait()
    hall.is_at(2)
    expect(page.locator("#ck-screen")).to_have_css("background-color", "rgb(17, 17, 17)")
    hall.press("d")
    page.get_by_role("button", name="13").click()
    expect(hall.text("Is it odd?")).to_be_visible()
    hall.press("ArrowRight")  # After a click, the arrows are still the clicker's.
    expect(hall.text("gives it away")).to_be_visible()
    hall.go(10)  # The loop is kept, and does not start by itself.
    hall.shows("107", "while True:\n    pass")
    hall.press("r", "r", "r")  # The scratch cell goes, then the change, which then comes back.
    hall.shows("107")
    hall.press("r")
    hall.shows("double(n)\n14")


def test_a_question_is_asked_again_and_only_the_speaker_sees_its_answer(hall, own):
    page = hall.open(own)
    hall.go(2)
    with page.expect_popup() as popup:
        hall.press("a", "p")
    speaker = popup.value
    assert "14" not in speaker.inner_text("body")  # It opens where the class can see it.
    speaker.get_by_text("Move this window").click()
    expect(speaker.locator("#answer")).to_contain_text("The answer is 14")
    expect(speaker.locator("#later")).to_contain_text("gives it away")
    expect(speaker.locator("#next")).to_contain_text("beside.txt")
    hall.press("End")
    hall.go(3)
    hall.press("PageUp")
    hall.is_at(2)
    assert not re.search("answer is|gives it away", page.inner_text("body"))
    speaker.keyboard.press("PageDown")
    hall.shows("The answer is 14")
    speaker.keyboard.press("Home")
    speaker.keyboard.press("n")
    expect(speaker.locator("#notes")).to_contain_text("for the speaker")
    expect(hall.text("for the speaker")).to_have_count(0)
    speaker.close()


def test_changing_a_question_does_not_give_it_away(hall, own):
    page = hall.open(own)
    hall.go(2)
    hall.press("a")
    hall.type_over("print(2 * n")
    hall.shows("SyntaxError")
    hall.type_over("print(2 * n)\n1 / 0")
    hall.shows("What will this show?")
    page.wait_for_function(AT_REST)
    assert not re.search("14|Zero|gives it away", page.inner_text("#ck-screen"))
    hall.press("PageDown")
    hall.shows("14", "ZeroDivisionError")
    hall.press("r")
    hall.shows("How many?")

    hall.go(1)  # Neither does a change further up, after which no choice is right.
    hall.press("x")
    page.keyboard.type("n = 50")
    hall.press("Shift+Enter")
    hall.go(2)
    assert "100" not in page.inner_text("#ck-screen")
    hall.press("PageDown")
    hall.shows("100")
    hall.go(1)
    hall.advance_to("n = 50")
    hall.press("r")


def test_the_arrows_go_on_after_a_typed_answer(hall, own):
    page = hall.open(own)
    hall.go(3)
    hall.press("a")
    page.wait_for_function(AT_REST)
    page.get_by_label("Your answer").fill("from afar")
    hall.press("Enter")
    hall.shows("Not quite")
    hall.press("ArrowRight")
    hall.is_at(4)


def test_a_clicker_steps_through_a_call_and_input_waits_for_its_slide(hall, own):
    page = hall.open(own)
    hall.go(10)
    hall.press("s", "PageDown")
    hall.shows("2 of 2.", "twice = 14")
    hall.press("PageUp")
    hall.shows("1 of 2.")
    hall.press("s")
    hall.shows("this_cell(n)")
    hall.press("Escape", "PageDown")
    expect(page.get_by_label("Who deals?")).to_be_focused()
    page.keyboard.type("Bob.\n")
    hall.shows("Who deals? Bob.\nBob. deals")
    hall.press("PageDown", "PageDown")
    hall.shows("2 of 2.", "BOB.")


def test_the_overview_and_the_list_of_keys(hall, own, axe):
    page = hall.open(own)
    hall.go(3)
    for key, words in (("?", "Open a scratch cell"), ("o", "12")):
        hall.press(key)
        expect(page.get_by_role("dialog")).to_contain_text(words)
        assert_accessible(page, axe)
    assert "gives it away" not in page.get_by_role("dialog").inner_text()
    hall.press("PageDown", "PageDown", "Enter")
    hall.is_at(5)


def test_a_widget_is_played_by_keyboard_and_the_page_keys_leave_it(hall, own):
    page = hall.open(own)
    hall.go(6)
    hall.press("Escape", "Tab", "ArrowRight")
    expect(page.get_by_role("button", name="Column 2")).to_be_focused()
    hall.press("Space")
    expect(hall.text("Round 2 of 3.")).to_be_visible()
    assert hall.flaws() == []
    hall.press("PageDown")
    hall.is_at(7)
    for chart in ("Bar chart", "Heat map"):
        expect(page.locator("#ck-screen img:visible")).to_have_attribute("alt", re.compile(chart))
        hall.press("PageDown")
    hall.is_at(8)
    page.get_by_role("button", name="Back a slide").click()
    hall.is_at(7)
    page.get_by_role("button", name="Next slide").click()
    hall.is_at(8)


def test_notes_and_the_blank_screen(hall, own):
    page = hall.open(own)
    hall.go(1)
    expect(hall.text("for the speaker")).to_have_count(0)
    hall.press("n")
    expect(hall.text("for the speaker")).to_be_visible()
    hall.press("Escape")
    lit = page.screenshot()
    for key in ".b":
        hall.press(key)
        assert len(page.screenshot()) < len(lit) / 2  # One colour packs well.
        hall.press("PageDown")  # It brings the slide back, and does not move on.
        assert page.screenshot() == lit


def test_long_output_goes_on_over_further_screens(hall, own):
    page = hall.open(own)
    hall.go(9)
    lines = []
    for _ in range(5):
        assert hall.flaws() == []
        lines += re.findall(r"line (\d+)", page.inner_text("#ck-screen"))
        hall.press("PageDown")
    assert list(dict.fromkeys(lines)) == list(map(str, range(70)))


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing(hall, own, axe, theme):
    page = hall.open(own)
    hall.go(1)
    hall.press("Escape", *(["d"] if theme == "dark" else []), "n")
    for place in range(1, 9):
        hall.go(place)
        assert hall.flaws() == []
        assert "color-contrast" in assert_accessible(page, axe)
    hall.press(*(["d"] if theme == "dark" else []))


@pytest.mark.parametrize(
    ("place", "rule", "flaw"),
    [
        (5, ".ck-output { translate: 0 700px }", "outside"),
        (5, ".ck-output { translate: 0 -40px }", "overlaps"),
        (5, ".ck-output { height: 9px; overflow: auto }", "cut off"),
        (5, ".ck-output p { font-size: 8px }", "small text"),
        (6, ".ck-trick svg { max-width: 250px }", "small drawing"),
        (7, "img { width: 200px }", "small drawing"),
        (8, "img[src*=svg] { min-width: 0 !important; width: 50px }", "small drawing"),
    ],
)
def test_the_measure_of_legibility_can_fail(hall, own, place, rule, flaw):
    page = hall.open(own)
    hall.go(place)
    assert hall.flaws() == []
    style = page.add_style_tag(content=f"#ck-screen #ck-stage {rule}")
    assert flaw in " ".join(hall.flaws())
    style.evaluate("style => style.remove()")


def test_a_lesson_is_found_by_number_and_outlives_its_server(chromium, tmp_path):
    before = sorted(ROOT.glob("notebooks/**/*"))
    with chromium.new_context(viewport=WIDE) as context:
        page = context.new_page()
        page.set_default_timeout(SECONDS * 1000)
        with running_demos(tmp_path, "1") as address:
            page.goto(f"{address}#3")
            page.wait_for_function(AT_REST)
            expect(page.locator("#ck-title")).to_contain_text("01 · ")
            expect(page.locator("#ck-next")).to_have_text("Reveal")
        expect(page.get_by_text("The widgets have stopped.")).to_be_visible()
        page.keyboard.press("PageDown")  # The question cannot be answered now.
        expect(page.locator("#ck-counter")).to_have_text(re.compile("^4 / "))
    assert sorted(ROOT.glob("notebooks/**/*")) == before
