"""Predictions, puzzles and quizzes in JupyterLab."""

import pytest

from tests.browser.lab import PANEL, assert_accessible, command, run_cell, settle
from tests.browser.test_blackjack import run

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

PREDICTIONS = [
    "hand = cards('AS 7H KD')\npredict('Which?', click=hand, wrong={'♠A': 'From 0.'})\nhand[1]",
    "predict('Which numbers?', why='From 0.')\nprint(*range(3))",
    "head = link('AS 7H')\npredict('So?', ['Line 4', 'Line 9'])\ndef f(head):\n    return 1\n"
    "Stepper(f, head)",
    "predict('Where?', click=head)\nhead.next",
]
LENGTH = (
    "def length(head):\n    count = 0\n    while head:\n        count += 1\n"
    "        head = head.next\n    return count\n"
)
ORDER = [
    "count = 0",
    "cursor = head",
    "while cursor is not None:",
    "count += 1",
    "cursor = cursor.next",
    "return count",
]
# JupyterLab's overlays keep axe-core from judging contrast, so that is worked out here.
FAINT = """root => {
    const colour = text => text.match(/[\\d.]+/g).map(Number)
    const behind = element => {
        const [r, g, b, a = 1] = colour(getComputedStyle(element).backgroundColor)
        const under = a < 1 ? behind(element.parentElement) : [0, 0, 0]
        return [r, g, b].map((part, index) => a * part + (1 - a) * under[index])
    }
    const light = rgb => [.2126, .7152, .0722].reduce((sum, weight, i) => {
        const part = rgb[i] / 255
        return sum + weight * (part < .04 ? part / 12.92 : ((part + .055) / 1.055) ** 2.4)
    }, .05)
    return [...root.querySelectorAll(':not(svg *, style)')].filter(element => {
        const style = getComputedStyle(element)
        const words = [...element.childNodes].some(node => node.nodeType === 3 && node.data.trim())
        if (!words || !element.checkVisibility() || !parseFloat(style.fontSize)) return false
        const ratio = light(colour(style.color)) / light(behind(element))
        return Math.max(ratio, 1 / ratio) < 4.5
    }).map(element => element.outerHTML.slice(0, 100))
}"""


def assert_clean_in_both_themes(page, axe):
    for theme in ("JupyterLab Dark", "JupyterLab Light"):
        command(page, "apputils:change-theme", theme=theme)
        expect(page.locator("body")).to_have_attribute("data-jp-theme-name", theme)
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        settle(page)
        assert_accessible(page, axe, ".ck-widget")
        for widget in page.locator(".ck-widget").all():
            assert widget.evaluate(FAINT) == []


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def test_predictions_by_mouse_and_keyboard(lab, page, axe):
    page.set_viewport_size({"width": 1100, "height": 2000})
    button = run(lab, page, *PREDICTIONS)
    card, typed, choice, node = (page.locator(".ck-prediction").nth(n) for n in range(4))
    expect(node).to_contain_text("Where?")
    expect(page.locator(".ck-stepper, .ck-prediction pre")).to_have_count(0)
    card.get_by_role("button", name="ace of spades").click()
    expect(card).to_contain_text("Not quite. From 0.The answer is the seven of hearts.")
    typed.get_by_role("textbox", name="Your answer").focus()
    page.keyboard.type("0, 1, 2\n")
    expect(typed).to_contain_text("Right.")
    button("Line 9").focus()
    keys(page, "x", "ArrowLeft", "Enter")
    expect(choice).to_contain_text("Right.")
    choice.get_by_role("button", name="End").click()
    expect(choice).to_contain_text("The call returned 1.")
    node.get_by_role("button", name="I do not know").click()
    expect(node).to_contain_text("The answer is the seven of hearts.")
    assert_clean_in_both_themes(page, axe)


def test_a_lesson_that_has_not_been_run_shows_no_answer(lab, page):
    lab.open(page, "notebooks/01_input_loop.ipynb")
    output = page.locator(".jp-OutputArea", has_text="Someone types 3")
    output.scroll_into_view_if_needed()
    expect(output.get_by_text("It returned")).to_be_hidden()
    output.get_by_text("Only reading?").click()
    expect(output.get_by_text("It returned")).to_be_visible()


def test_a_puzzle_by_keyboard(lab, page, axe):
    button = run(lab, page, "puzzle('length')")
    spare, built = page.locator(".ck-spare li"), page.locator(".ck-built li > :first-child")
    spare.first.get_by_role("button").focus()
    for line in [ORDER[1], ORDER[0], *ORDER[2:]]:
        keys(page, *["ArrowUp"] * 8, *["ArrowDown"] * spare.all_inner_texts().index(line), "Enter")
    keys(page, "Tab", "x", "Tab", "Enter")
    expect(page.locator(".ck-result")).to_contain_text("Not yet.")
    assert_clean_in_both_themes(page, axe)
    built.last.focus()
    keys(page, "ArrowLeft", *["ArrowUp"] * 4, "Shift+ArrowUp")
    expect(built).to_have_text(ORDER)
    expect(page.locator(".ck-result")).not_to_contain_text("Not yet.")
    button("Check").press("Space")
    expect(page.locator(".ck-result")).to_contain_text("Solved.")


def test_a_puzzle_by_mouse(lab, page):
    button = run(lab, page, "puzzle('length')")
    for line in (*ORDER[:3], "count = 1", ORDER[4], ORDER[5], "count = 1"):
        button(line).click()
    button("Left: return count").click()
    start, end = button("count += 1").bounding_box(), button(ORDER[4]).bounding_box()
    page.mouse.move(start["x"] + 9, start["y"] + 9)
    page.mouse.down()
    page.mouse.move(end["x"] + 9, end["y"] + 2, steps=6)
    page.mouse.up()
    expect(page.locator(".ck-built li > :first-child")).to_have_text(ORDER)
    button("Check").click()
    expect(page.locator(".ck-result")).to_contain_text("Solved.")
    button("Start again").click()
    expect(page.locator(".ck-spare li")).to_have_count(8)


@pytest.mark.parametrize("ending", ["Shift+Enter", "Control+Enter", "Next question"])
def test_a_typed_answer_to_a_quiz_is_never_dropped(lab, page, ending):
    button = run(lab, page, LENGTH + "quiz(length)")
    page.get_by_role("textbox", name="Your answer").press_sequentially("77")
    page.keyboard.press(ending) if "+" in ending else button(ending).click()
    expect(page.locator(".ck-question")).to_contain_text("You said 77")


def test_what_follows_a_prediction_stays_folded_until_its_cell_is_run(lab, page):
    page.set_viewport_size({"width": 1100, "height": 1400})
    lab.open(page, "notebooks/00_welcome.ipynb")
    run_cell(page, 4)
    cells = f"{PANEL}.content.widgets"
    index = page.evaluate(
        f"{cells}.findIndex(cell => cell.model.sharedModel.source.startsWith('show('))"
    )
    page.evaluate(f"{PANEL}.content.scrollToItem({index}, 'center')")
    cell = page.locator(".jp-CodeCell", has_text="AS 10D JC")
    expect(cell.locator(".jp-OutputPlaceholder")).to_be_visible()
    assert "<" not in cell.inner_text()
    run_cell(page, index)
    expect(cell.locator(".jp-OutputArea img")).to_be_visible()


def test_a_quiz_opens_the_stepper_after_a_wrong_reply(lab, page, axe):
    page.set_viewport_size({"width": 1100, "height": 1400})
    button = run(lab, page, LENGTH + "quiz(length)")
    for number in range(1, 5):
        expect(page.locator(".ck-question")).to_contain_text(f"Question {number} of 4.")
        button("I do not know").press("Enter")
        expect(page.locator(".ck-stepper")).to_contain_text("of length runs next")
        button("Next question").press("Enter")
    expect(page.locator(".ck-quiz")).to_contain_text("0 of 4 were right")
    assert_clean_in_both_themes(page, axe)
