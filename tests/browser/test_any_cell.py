"""A flood of output, and widgets whose code, kernel or cell has gone."""

import re

import pytest

from tests.browser.lab import PANEL, command, run_cell
from tests.browser.test_blackjack import run

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

MIX = "import random\ndef mix(hand):\n    random.shuffle(hand)\n"
SLOW = "def slow(deck):\n    sum(range(100_000))\n    return play_dealer(deck)\n"


@pytest.mark.parametrize("flood", ["print('Please type 1, 2 or 3.')", "display(card('AS'))"])
def test_a_flood_is_cut_and_an_edit_made_meanwhile_is_saved(lab, page, flood):
    lab.open(page, name := lab.write(f"from cardkit import card\nwhile True: {flood}", "# Empty"))
    page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    expect(page.get_by_text("This cell shows too much")).to_be_in_viewport()
    page.locator(".jp-Cell .cm-content").last.click()
    page.keyboard.type(" no longer")
    command(page, "notebook:interrupt-kernel")
    expect(page.get_by_text("You stopped the cell")).to_be_attached()
    command(page, "docmanager:save")
    saved = (lab.folder / name).read_bytes()
    assert b"# Empty no longer" in saved and b"Left out" in saved and len(saved) < 500_000


def test_a_widget_says_that_its_code_is_old_until_its_cell_is_run(lab, page):
    button = run(lab, page, MIX, "ShuffleLab(mix, seed=1)")
    expect(page.get_by_text("No bias found")).to_be_visible()
    run_cell(page, 0, MIX.replace("random.shuffle(hand)", "hand.reverse()"))
    expect(notice := page.get_by_text("this is about the old code")).to_be_visible()
    button("100 more").click()
    expect(page.get_by_text("2,100 shuffles")).to_be_visible()
    expect(notice).to_be_visible()
    run_cell(page, 1)
    expect(page.get_by_text("Biased.")).to_be_visible()
    expect(notice).to_have_count(0)


@pytest.mark.parametrize("ending", ["restartKernel()", "shutdown()", "crash"])
def test_a_widget_whose_kernel_has_gone_says_to_run_its_cell(lab, page, ending):
    run(lab, page, "EightsTable(seed=18)", "pass")
    expect(page.get_by_text("Your turn.")).to_be_visible()
    expect(notice := page.get_by_text("and then this cell again")).to_be_hidden()
    if ending == "crash":
        run_cell(page, 1, "import os\nos._exit(1)")
        page.get_by_role("button", name="Ok").click()
    else:
        page.evaluate(f"async () => {{ await {PANEL}.sessionContext.{ending} }}")
    expect(notice).to_be_visible()
    expect(page.get_by_text("Your turn.")).to_be_hidden()
    icons = "all => all.filter(one => getComputedStyle(one, '::before').display !== 'none').length"
    assert page.locator(".jupyter-widgets-disconnected").evaluate_all(icons) == 0


def test_stop_is_where_the_run_began_and_running_the_cell_again_ends_the_run(lab, page):
    button = run(lab, page, SLOW + "old = []", "old.append(DealerPanel(play=slow)); old[-1]", "1")
    for start in ("100 million", "100,000"):
        button(start).click()
        expect(page.locator(".ck-row", has=button(start)).get_by_text("Stop")).to_be_visible()
    expect(page.get_by_text("of 100,000 hands")).to_be_visible()
    run_cell(page, 1)
    run_cell(page, 2, "print(repr(old[0]).upper())")
    expect(page.get_by_text("STOPPED AFTER")).to_be_visible()


def test_interrupt_stops_a_widgets_long_run(lab, page):
    button = run(lab, page, SLOW, "DealerPanel(play=slow)")
    button("100,000").click()
    expect(page.get_by_text(re.compile(r"[1-9][\d,]* of 100,000 hands"))).to_be_visible()
    command(page, "notebook:interrupt-kernel")
    expect(page.get_by_text("Stopped after")).to_be_visible()


def test_an_interrupted_question_says_so_and_the_next_cell_runs(lab, page):
    lab.open(page, lab.write("import cardkit\ninput('Which? ')", "print(6 * 7)"))
    page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    expect(box := page.locator(".jp-Stdin-input")).to_be_editable()
    command(page, "notebook:interrupt-kernel")
    expect(box).to_be_disabled()
    expect(box).to_have_attribute("placeholder", "Stopped. Run the cell again.")
    run_cell(page, 1)
    expect(page.locator(".jp-OutputArea-output").last).to_have_text("42")


def test_a_double_click_is_one_click(lab, page):
    button = run(lab, page, "TrickTable(seed=1)")
    button("Column 2").dblclick()
    page.get_by_role("checkbox", name="X-ray").dblclick()
    expect(page.get_by_text("7 cards could be yours")).to_be_visible()


def test_the_arrow_keys_move_along_the_hand(lab, page):
    run(lab, page, "EightsTable(seed=18)")
    hand = page.locator(".ck-hand button:visible")
    hand.first.focus()
    for key, place in (("Left", 0), ("Right", 1), ("Down", 2), ("Left", 1), ("Up", 0)):
        page.keyboard.press(f"Arrow{key}")
        expect(hand.nth(place)).to_be_focused()


def test_charts_a_counter_a_table_and_a_chain_of_errors_are_all_on_the_page(lab, page):
    cells = (
        "import cardkit, numpy, matplotlib.pyplot as plt\n"
        "for n in range(12):\n    plt.imshow(numpy.random.rand(300, 300))\n    plt.show()",
        "for n in range(50_000):\n    print('Hand', n, end='\\r', flush=True)\nprint()\n"
        "for n in range(100):\n    print('row', n)",
        "try:\n    int('two')\nexcept ValueError as error:\n    error.add_note('In row 7.')\n"
        "    raise KeyError('two') from error",
    )
    lab.open(page, lab.write(*cells))
    outputs = page.locator(".jp-CodeCell .jp-OutputArea")
    run_cell(page, 0)
    expect(outputs.first.locator("img")).to_have_count(12)
    run_cell(page, 1)
    rows = "".join(f"\nrow {n}" for n in range(100))
    expect(page.locator(".jp-RenderedText", has_text="Hand")).to_have_text(f"Hand 49999{rows}")
    page.evaluate(f"{PANEL}.content.activeCellIndex = 2")
    page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    chain = re.compile("ValueError.*In row 7.*the cause.*KeyError", re.DOTALL)
    expect(page.locator(".jp-RenderedText", has_text="KeyError")).to_have_text(chain)
