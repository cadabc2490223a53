import json
import re
from urllib.error import HTTPError

import pytest

from cardkit import trick
from tests.browser.lab import command, settle

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

TABLE = "from cardkit.views import TrickTable\nTrickTable(seed=1)"
# A card may have arrived before a test looks, so the page notes each one that sets off.
NOTE_MOVES = """() => {
    window.moved = new Set()
    onanimationstart = event => event.animationName === 'ck-move' && moved.add(event.target)
}"""
MOVED = """async () => {
    await new Promise(requestAnimationFrame)
    return [...moved].filter(card => card.isConnected).length
}"""


def open_table(lab, page, *cells):
    lab.open(page, lab.write(*cells or [TABLE]))
    command(page, "notebook:run-all-cells")
    expect(page.get_by_role("button", name="Column 1")).to_be_visible()
    return page.locator(".ck-status")


def column_of(page, name):
    """Find a card the way that a screen reader would."""
    labels = page.locator("svg [role=img]").evaluate_all("all => all.map(e => e.ariaLabel)")
    return next(label.partition(":")[0] for label in labels if name in label)


def test_the_server_wants_its_token_and_listens_on_loopback(lab):
    (running,) = lab.folder.parent.glob("data/runtime/jpserver-*.json")
    assert json.loads(running.read_bytes())["hostname"] == "127.0.0.1"
    assert lab.request("api/sessions") == []
    with pytest.raises(HTTPError, match="403"):
        type(lab)(lab.folder, lab.address + "wrong").request("api/sessions")


def test_the_welcome_lesson_shows_pictures_and_then_plays(lab, page):
    lab.open(page)
    still = page.locator("img[alt^='Column 1: jack of spades']")
    still.scroll_into_view_if_needed()
    assert still.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    expect(page.get_by_text("Error displaying widget")).to_have_count(0)

    command(page, "notebook:run-all-cells")
    page.evaluate(NOTE_MOVES)
    page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(6, 'start')")
    status, secret = page.locator(".ck-status").first, trick.new_hand(seed=1)[17].name
    for number in (1, 2, 3):
        expect(status).to_contain_text(f"Round {number} of 3")
        page.get_by_role("button", name=column_of(page, secret)).click()
    expect(status).to_contain_text(f"Your card is the {secret}!")
    settle(page)
    assert page.evaluate(MOVED) >= 21
    expect(status).to_have_css("opacity", "1")

    command(page, "docmanager:save")
    saved = (lab.folder / "notebooks/00_welcome.ipynb").read_text(encoding="utf-8")
    assert "widget-view" not in saved and "still picture" in saved and '"version"' in saved


def test_the_keyboard_alone_plays_and_stray_keys_do_no_harm(lab, page):
    status = open_table(lab, page)
    page.locator(".jp-CodeCell").first.focus()
    for _ in range(15):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent") == "Column 1":
            break
    expect(page.get_by_role("button", name="Column 1")).to_be_focused()
    for key in ("b", "1", "x", "m", "d", "d"):
        page.keyboard.press(key)
    for key, words in (("Space", "Round 2"), ("Enter", "Round 3"), ("Space", "No card fits")):
        page.keyboard.press(key)
        expect(status).to_contain_text(words)
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(status).to_contain_text("Round 3")
    for key in ("Tab", "Tab", "Tab", "Space"):
        page.keyboard.press(key)
    expect(status).to_contain_text("X-ray: 2 cards")
    assert page.locator(".jp-Cell").count() == page.locator(".jp-CodeCell").count() == 1


def test_reduced_motion_moves_nothing(lab, page):
    page.emulate_media(reduced_motion="reduce")
    status = open_table(lab, page)
    page.evaluate(NOTE_MOVES)
    page.get_by_role("button", name="Column 2").click()
    expect(status).to_contain_text("Round 2")
    settle(page)
    assert page.locator(".ck-move").count() >= 21 and page.evaluate(MOVED) == 0


def test_a_narrow_dark_pane_cuts_nothing_off(lab, page):
    page.set_viewport_size({"width": 500, "height": 900})
    status = open_table(lab, page, TABLE.replace("seed=1", "steps=True"))
    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(status).to_have_css("color", "rgb(255, 255, 255)")
    cut_off = page.locator(".ck-widget :is(svg, button, label)").evaluate_all(
        """all => all.filter(e => e.getBoundingClientRect().right > innerWidth
               || e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)"""
    )
    assert cut_off == []
    command(page, "apputils:change-theme", theme="JupyterLab Light")
    expect(page.locator("body")).to_have_attribute("data-jp-theme-name", "JupyterLab Light")
    page.locator("#jupyterlab-splash").wait_for(state="detached")


def test_a_widget_brings_its_own_paper_to_a_dark_host(lab, page):
    """VS Code itself is not run. A dark JupyterLab is given its mark in place of its own."""
    chart = "from cardkit.views import DealerPanel\nDealerPanel(seed=1)"
    status = open_table(lab, page, TABLE, chart)
    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(status.first).to_have_css("color", "rgb(255, 255, 255)")
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    page.evaluate("delete document.body.dataset.jpThemeLight")
    page.evaluate("document.body.classList.add('vscode-dark')")
    try:
        expect(page.locator(".ck-widget").first).to_have_css(
            "background-color", "rgb(255, 255, 255)"
        )
        expect(status.first).to_have_css("color", re.compile(r"rgb\((0, 0, 0|34, 34, 34)\)"))
        expect(page.locator(".ck-charts img").first).to_have_css("filter", "none")
    finally:
        page.evaluate("document.body.classList.remove('vscode-dark')")
        command(page, "apputils:change-theme", theme="JupyterLab Light")
        expect(page.locator("body")).to_have_attribute("data-jp-theme-name", "JupyterLab Light")
        page.locator("#jupyterlab-splash").wait_for(state="detached")


def test_the_kernel_outlives_a_students_worst(lab, page):
    status = open_table(
        lab,
        page,
        "from cardkit import check\ndef parse_column(text):\n    exit()\ncheck(parse_column)",
        "def collect(columns, chosen):\n    while True:\n        try: 1 / 0\n        except: pass",
        TABLE.replace("seed=1", "collect=collect"),
    )
    expect(page.get_by_text("ends the whole program")).to_be_visible()
    page.get_by_role("button", name="Column 1").click()
    expect(status).to_contain_text("Your collect was stopped.")
    page.get_by_role("button", name="Undo").click()
    expect(status).to_contain_text("Round 1")
