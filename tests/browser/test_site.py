"""The web edition, as a student meets it."""

import re
from contextlib import closing

import pytest

from cardkit import quiz
from cardkit.blackjack import simulate_fast
from cardkit.catalogue.courses import KIT
from cardkit.catalogue.worked import worked_answer
from tests.browser.lab import Shared, command
from tests.browser.site import Visit
from tests.classes import DEAL, WRONG_DEAL, notebook, sheet
from tests.commands import run
from tests.students import ROOT, define

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

WELCOME, DEALING = "notebooks/00_welcome.ipynb", "exercises/02_dealing_workbook.ipynb"


@pytest.fixture(scope="module")
def browser_tab(visitors, request):
    """The page that the tests share, and the visits that it has made."""
    with closing(Shared(visitors, request.session)) as shared:
        yield shared, []


@pytest.fixture
def visit(browser_tab, site):
    """The welcome lesson as it was published, in a kernel that other tests may have used."""
    shared, visits = browser_tab
    if (page := shared.take()).url == "about:blank":
        page.set_viewport_size({"width": 1280, "height": 900})
        visits.append(Visit(page, site))
    visit = visits[-1]
    sources = visit.sources()
    yield visit
    assert visit.elsewhere == []
    if not shared.spoilt:
        visit.retype(sources)


@pytest.fixture
def last_visit(visit, browser_tab):
    """For a test that changes the stored files. The next one starts in a new browser."""
    yield visit
    browser_tab[0].spoil()


@pytest.fixture
def first_visit(browser_tab, request):
    """For a test that needs the stored files as they were published, and changes them."""
    browser_tab[0].spoil()
    return request.getfixturevalue("last_visit")


def test_the_welcome_plays_all_three_games(visit):
    visit.run("import")
    table = visit.run("TrickTable(")
    for number, column in enumerate((2, 1, 3), start=1):
        expect(table).to_contain_text(f"Round {number} of 3")
        table.get_by_role("button", name=f"Column {column}").click()
    expect(table).to_contain_text("nine of spades")

    panel = visit.run("DealerPanel(")
    panel.get_by_role("button", name="1,000", exact=True).click()
    expect(panel).to_contain_text("1,000 hands on the linked deck.")
    expect(panel).to_contain_text("matplotlib could not be loaded")

    table = visit.run("EightsTable(", "EightsTable(seed=18)")
    table.get_by_role("button", name="queen of hearts").click()
    expect(table).to_contain_text("Your turn. You can play ♣K")
    table.get_by_role("button", name="eight of spades").click()
    table.get_by_role("button", name="Clubs", exact=True).click()
    expect(table).to_contain_text("Player 1 played ♣3.")


def test_a_prompt_is_answered_and_a_loop_is_stopped(visit):
    asking = "from cardkit.trick import ask_column\nprint('It is', ask_column())"
    output = visit.run("", asking, wait=False)
    for reply in ("four", "2"):
        output.locator(".jp-Stdin-input:focus").fill(reply)
        box = output.locator(".jp-Stdin-input:focus").element_handle()
        visit.page.keyboard.press("Enter")
        visit.page.wait_for_function("box => !box.isConnected", arg=box)
    expect(output).to_contain_text("It is 2")

    endless = "from cardkit import check\ndef deal_columns(hand):\n    while True: pass\n"
    expect(verdict := visit.run("", endless + "check(deal_columns)")).to_contain_text("was stopped")
    for label, words in (("Hint", "Hint 1 of"), ("Step through", "runs next")):
        verdict.get_by_role("button", name=label).click()
        expect(verdict).to_contain_text(words)
    expect(verdict.get_by_text("For a nudge")).to_be_hidden()
    growing = "from cardkit.blackjack import Node\ndef reverse(head):\n    while True:\n"
    growing += "        head = Node(1, head)\ncheck(reverse)"
    expect(visit.run("", growing, wait=False)).to_contain_text("Not yet.")
    flood = visit.run("", "for n in range(300_000): print(n)")
    expect(flood).to_contain_text(re.compile(r"Left out: 29\d,\d+ lines.*299999", re.DOTALL))
    expect(visit.run("", "from cardkit import card\ncard('11H')")).not_to_contain_text("cardkit/")
    expect(visit.run("", "print(6 * 8)")).to_contain_text("48")
    expect(visit.run("", "while True: print(1)", wait=False)).to_contain_text("shows too much")
    expect(visit.page.get_by_text("| Busy")).to_be_visible()
    visit.page.get_by_role("menuitem", name="Kernel", exact=True).click()
    visit.page.get_by_role("menuitem", name="Interrupt Kernel").click()
    expect(visit.page.get_by_text("Python was started again")).to_be_visible()
    expect(visit.run("", "print(6 * 7)")).to_contain_text("42")


def test_a_second_kernel_compiles_nothing_that_the_first_has_and_completes_names(visit):
    visit.run("", "import colorsys")
    visit.page.evaluate(
        """async () => {
            const cache = await caches.open('cardkit-bytecode')
            const kept = async () => (await (await cache.matchAll())[0]?.text()) ?? ''
            while (!(await kept()).includes('colorsys'))
                await new Promise(go => setTimeout(go, 500))
        }"""
    )
    visit.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    asking = "import sitecustomize as s\ns.BYTECODE.to_store()\nimport colorsys\n"
    expect(visit.run("", asking + "print(s.BYTECODE.to_store() is None)")).to_have_text("True")
    reply = visit.page.evaluate(
        "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
        ".requestComplete({code: 'colorsys.rgb_to_y', cursor_pos: 17})"
    )
    assert [match.rpartition(".")[2] for match in reply["content"]["matches"]] == ["rgb_to_yiq"]


def test_a_file_that_is_made_after_the_kernel_has_started_can_be_imported(visit):
    expect(visit.run("", "import mine")).to_contain_text("No module named")
    visit.run("", "with open('mine.py', 'w') as file: file.write('ANSWER = 41')")
    importing = "import mine, os\nos.remove('mine.py')\nprint(mine.ANSWER + 1)"
    expect(visit.run("", importing)).to_have_text("42")


def test_advice_has_its_libraries(visit):
    cell = (
        "from cardkit import advice\ndef size(hand):\n  spare = 0\n  return len(hand)\nadvice(size)"
    )
    expect(visit.run("", cell)).to_contain_text(re.compile("Unused code.*Uneven indent", re.DOTALL))


def test_a_library_is_fetched_for_the_cell_that_needs_it(visit):
    loaded = "import pyodide_js; print('numpy' in pyodide_js.loadedPackages.as_py_json())"
    if "True" in visit.run("", loaded).inner_text():  # An earlier test needed it.
        visit.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(visit.run("", loaded)).to_contain_text("False")
    source = "from cardkit.blackjack import simulate_fast\nprint(simulate_fast(10_000, seed=1))"
    expect(visit.run("", source)).to_contain_text(str(simulate_fast(10_000, seed=1)))


def test_a_prediction_a_puzzle_and_a_quiz(visit):
    visit.run("import")
    asked = visit.run("", "predict('Which?', click=cards('AS 7H'))\nprint(cards('AS 7H')[1])")
    asked.get_by_role("button", name="seven of hearts").click()
    expect(asked).to_contain_text("Right.")
    asked = visit.run("", "predict('What does hand[6] give?')\ncards('AS')[6]")
    asked.get_by_role("button", name="None").click()
    expect(asked).to_contain_text("A list refuses instead.")

    board = visit.run("", "puzzle('push')")
    for name in ("return Node(card, head)", "Check"):
        board.get_by_role("button", name=name, exact=True).click()
    expect(board).to_contain_text("Solved.")

    code = worked_answer(ROOT / KIT.lesson_of["deal_columns"].solution, "deal_columns")[0]
    first = quiz(define(code, "deal_columns"))._pages[0].question
    asked = visit.run("", f"{code}\nquiz(deal_columns)")
    expect(asked).to_contain_text(first.text.replace("`", ""))
    asked.get_by_role("textbox").fill(first.answer)
    asked.get_by_role("textbox").press("Enter")
    expect(asked).to_contain_text("Right.")


def test_two_saves_at_once_do_not_offer_to_revert(visit):
    dialog = visit.page.evaluate(
        """async () => {
            const {context} = jupyterapp.shell.currentWidget
            const wait = milliseconds => new Promise(go => setTimeout(go, milliseconds))
            for (let gap = 0; gap < 40 && !document.querySelector('.jp-Dialog'); gap += 2) {
                await wait(600)
                context.save()
                await wait(gap)
                context.save()
            }
            return document.querySelector('.jp-Dialog')?.innerText
        }"""
    )
    assert dialog is None


def test_neither_an_upload_nor_another_tabs_work_is_lost(last_visit):
    visit, page = last_visit, last_visit.page
    upload = {"name": "00_welcome.ipynb", "mimeType": "text/plain", "buffer": notebook("'home'")}
    command(page, "filebrowser:go-to-path", path="notebooks")
    with page.expect_file_chooser() as chooser:
        page.locator("[data-jp-item-name=uploader]").click()
    chooser.value.set_files([upload, upload | {"name": "other.ipynb"}])
    page.get_by_role("button", name="Overwrite").click()
    expect(visit.notebook).to_contain_text("'home'")
    reading = "import json; print(len(json.load(open('other.ipynb'))['cells']), 'cell')"
    expect(visit.run("", reading)).to_contain_text("1 cell")  # As the form will read it.

    page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
    page.evaluate(  # What another tab's autosave does.
        """async path => {
            const {contents} = jupyterapp.serviceManager
            const file = await contents.get(path, {content: true, format: 'json'})
            file.content.cells[0].source = "'other tab'"
            await new Promise(go => setTimeout(go, 600))  // Closer saves are taken for one.
            await contents.save(path, file)
        }""",
        WELCOME,
    )
    visit.go_to("", "'this tab'")
    page.get_by_role("button", name="Overwrite").click()
    kept = page.get_by_text("That version is kept as").first.inner_text().split(" as ")[1][:-1]
    read = "path => jupyterapp.serviceManager.contents.get(path, {content: true})"
    assert "other tab" in str(page.evaluate(read, f"notebooks/{kept}")["content"])
    assert "copy" in kept.lower()


def test_work_survives_a_reload_and_is_handed_in(first_visit, tmp_path):
    visit, page = first_visit, first_visit.page
    visit.close()  # Or the reload would start its kernel again.
    visit.open(DEALING)
    visit.run("import")
    visit.run("def deal_columns", WRONG_DEAL)
    expect(visit.run("check(deal_columns")).to_contain_text("Not yet.")
    visit.run("def deal_columns", DEAL)
    expect(visit.run("check(deal_columns")).to_contain_text("Passed")
    expect(visit.run("TrickTable(")).to_contain_text("Column 1")
    page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")  # Unasked.
    page.reload()
    visit.wait_for(DEALING)
    assert DEAL in visit.sources()
    visit.go_to("TrickTable(")
    expect(visit.notebook.get_by_text("This is a still picture").first).to_be_visible()
    expect(visit.notebook).not_to_contain_text("model not found")
    asked = "from cardkit import *\nprint(progress(), solution('steer_to'))"
    output = visit.run("check(format_board", asked)
    expect(output).to_contain_text("1 of 34")
    expect(output).to_contain_text("def steer_to")

    visit.open(KIT.lesson_of["next_position"].workbook)
    visit.run("import")
    answer, _ = worked_answer(ROOT / KIT.lesson_of["next_position"].solution, "next_position")
    visit.run("def next_position", answer)
    command(page, "docmanager:save")
    form = visit.run("HandInForm(")
    form.get_by_label("Name", exact=True).fill("Zoë")
    form.get_by_label("Username").fill("zoe1")
    form.get_by_label("Username").blur()
    form.get_by_role("button", name="Pack my hand-in").click()
    with page.expect_download() as download:
        form.get_by_role("link", name="Download zoe1_proj2.zip").click()
    download.value.save_as(hand_in := tmp_path / "zoe1_proj2.zip")
    assert run("grade", hand_in, "--part", "trick", "--out", tmp_path / "marks") == 0
    (row,) = sheet(tmp_path / "marks").values()
    assert float(row["deal_columns"]) > 0 and float(row["next_position"]) > 0
    assert float(row["total"]) == float(row["deal_columns"]) + float(row["next_position"])
    expect(form).to_contain_text(f"{row['total']} of 100.")


def test_lesson_and_workbook_07_lose_only_their_charts_without_matplotlib(first_visit):
    visit, lesson = first_visit, KIT.lesson_of["plot_results"]
    visit.close()
    visit.open(f"notebooks/{lesson.stem}.ipynb")
    outputs = [output for cell in visit.run_each() for output in cell["outputs"]]
    (error,) = [one["ename"] for one in outputs if "ename" in one]
    assert "KeyError" in error  # On purpose.
    assert sum("There is no chart" in str(one.get("text")) for one in outputs) == 2
    visit.close()

    visit.open(lesson.workbook)
    visit.run("import random")
    for name in filter(KIT.in_workbooks.__contains__, lesson.names):
        visit.run(f"def {name}", worked_answer(ROOT / lesson.solution, name)[0])
        verdict = visit.run("check_tests(" if name in KIT.tested else f"check({name})")
        if name != "plot_results":
            expect(verdict).to_contain_text("Passed")
    expect(verdict).to_contain_text("Not checked.")
    expect(verdict).to_contain_text("matplotlib could not be loaded")
    expect(visit.run("plot_results(example)")).to_contain_text("There is no chart")
