import re

import pytest

from cardkit.eights import play_bots
from cardkit.playing_cards import SUIT_NAMES, full_deck
from tests.browser.lab import command

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

SET_UP = "from cardkit.eights import *\nfrom cardkit.views import *\n"
YOURS = re.compile("Your turn|Name a suit")
# A bot's turn may be over before a test looks, so the page notes each status that it is given.
NOTE_STATUSES = """status => {
    window.statuses = []
    new MutationObserver(changes => {
        for (const node of changes.flatMap(change => [...change.addedNodes]))
            if (node.matches?.('.ck-status')) statuses.push(node.textContent)
    }).observe(status.closest('.ck-widget'), {childList: true, subtree: true})
}"""


def run(lab, page, *cells):
    lab.open(page, lab.write(SET_UP + cells[0], *cells[1:]))
    command(page, "notebook:run-all-cells")
    return lambda name: page.get_by_role("button", name=name, exact=True)


def presses(seed):
    """Yield each of seat 0's buttons in the game that four assignment bots play, and its echo."""
    for move in play_bots(seed).moves:
        if move.seat == 0 and move.action == "name":
            yield SUIT_NAMES[move.suit].capitalize(), f"You named {SUIT_NAMES[move.suit]}."
        elif move.seat == 0:
            playing = move.action == "play"
            yield (
                (move.card.name, f"You played {move.card}.")
                if playing
                else ("Draw", str(move.card))
            )


def echoed(log, before, echo):
    """Wait for these words among the new ones. A draw lengthens the log's last sentence."""
    expect(log).to_have_text(re.compile(f"{re.escape(before[:-1])}.*{re.escape(echo)}"))


def test_a_whole_game_by_mouse_with_double_clicks(lab, page):
    button, seed = run(lab, page, "EightsTable(seed=0)"), 0
    status, log = page.locator(".ck-status"), page.get_by_role("region", name="The game so far")
    button("ten of hearts").click()
    expect(status).to_contain_text("♡10 does not fit.")
    status.evaluate(NOTE_STATUSES)
    for number, (label, echo) in enumerate(presses(seed)):
        expect(status).to_contain_text(YOURS)
        before = log.text_content()
        button(label).click(click_count=1 if label == "Draw" else 2, delay=40)
        echoed(log, before, echo)
        if number == 0:
            expect(status).to_contain_text("Your turn")
            seats = re.findall(r"Player (\d) is to move\.", " ".join(page.evaluate("statuses")))
            assert list(dict.fromkeys(seats)) == ["1", "2", "3"]
            page.get_by_role("checkbox", name="Fast").check()
    expect(status).to_contain_text("Player 3 won")
    expect(log).to_contain_text("Player 3 won")  # The log is sent after the status.
    end = log.inner_text()
    assert end.count(" played ") == len(play_bots(seed).pile) - 1
    page.locator(".ck-hand button:visible").first.click()
    assert log.inner_text() == end
    button("New game").click()
    expect(status).to_contain_text("The first card is ♣6.")


def test_a_whole_game_by_keyboard(lab, page):
    button = run(lab, page, "EightsTable(seed=6)")
    status, log = page.locator(".ck-status"), page.get_by_role("region", name="The game so far")
    expect(button("Draw")).to_be_visible()
    page.locator(".jp-CodeCell").first.focus()

    def reach(label):
        """Go forwards as far as the last control, and then backwards."""
        key = "Tab"
        for _ in range(60):
            here = page.evaluate("document.activeElement.closest('label, button')?.textContent")
            if (here or "").strip() == label:
                return
            key = "Shift+Tab" if (here or "").strip() == "Fast" else key
            page.keyboard.press(key)
        raise AssertionError(f"The keyboard does not reach {label}")

    reach("Fast")
    page.keyboard.press("Space")
    for number, (label, echo) in enumerate(presses(6)):
        expect(status).to_contain_text(YOURS)
        expect(button(label)).to_be_visible()
        assert page.evaluate("!!document.activeElement.closest('.ck-row')")
        reach(label)
        before = log.text_content()
        page.keyboard.press("Enter" if number % 2 else "Space")
        echoed(log, before, echo)
        page.keyboard.press("x")
    expect(status).to_contain_text("Player 2 and Player 3 tied")
    assert page.locator(".jp-Cell").count() == 1


def test_a_hand_of_25_fits_a_narrow_pane(lab, page):
    page.set_viewport_size({"width": 500, "height": 900})
    misses = [one for one in full_deck() if one.suit != "H" and one.rank not in ("8", "K")]
    others = [one for one in full_deck() if one not in misses[:25] and str(one) != "♡K"]
    hands = [misses[:6], others[:6], others[6:12], others[12:18]]
    deck = [*(hand[n] for n in range(6) for hand in hands), "KH", *misses[6:25], *others[18:]]
    cell = f"table = EightsTable(deck={list(map(str, deck))})\ntable.press(*['Draw'] * 19)\ntable"
    run(lab, page, cell)
    expect(page.locator(".ck-hand button:visible")).to_have_count(25)
    boxes = page.locator(".ck-hand button:visible").evaluate_all(
        "all => all.map(e => e.getBoundingClientRect().toJSON())"
    )
    felt = page.locator(".ck-hand").bounding_box()
    assert felt["x"] + felt["width"] <= 500 and len({(box["x"], box["y"]) for box in boxes}) == 25
    for box in boxes:
        assert box["width"] >= 44 and box["right"] <= felt["x"] + felt["width"]
        assert box["bottom"] <= felt["y"] + felt["height"]


def test_a_tournament_shows_progress_survives_an_interrupt_and_replays(lab, page):
    lab.open(page, lab.write(SET_UP + "r = tournament(random_bot, games=10**6); r", "r.replay(2)"))
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    expect(page.get_by_text(re.compile(r"\d{3} of 1,000,000 games\. To stop"))).to_be_visible()
    command(page, "notebook:interrupt-kernel")
    expect(page.get_by_text("Stopped after")).to_be_visible()
    expect(page.get_by_role("progressbar", name="Games")).to_have_count(0)
    page.get_by_role("button", name="End", exact=True).click()
    expect(page.locator(".ck-status")).to_contain_text("Game over.")
