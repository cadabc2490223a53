"""`cardkit demo` on a projector of 1280 by 720."""

import json
import re
import socket
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import closing

import nbformat
import pytest

from cardkit.playing_cards import full_deck
from tests.browser.lab import Shared, assert_accessible, note_other_hosts, running_demos, settle
from tests.patience import SECONDS

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

LEAST_PIXELS = 18
# Whatever shows text or a picture and reaches past the screen, or is cut off, or is set too small.
FLAWS = """least => [...document.querySelectorAll('.ck-projector *')].flatMap(element => {
    const box = element.getBoundingClientRect(), style = getComputedStyle(element)
    if (!element.checkVisibility() || element.closest('svg *, .ck-log [role] *')) return []
    const words = [...element.childNodes].some(n => n.nodeType === 3 && n.data.trim())
    const size = parseFloat(style.fontSize) * element.currentCSSZoom
    const flaws = {
        outside: box.bottom > innerHeight + 1 || box.right > innerWidth + 1 || box.left < -1,
        scrolls: /auto|scroll/.test(style.overflowY) && !element.matches('.ck-log [role]')
            && (element.scrollHeight > element.clientHeight + 1
                || element.scrollWidth > element.clientWidth + 1),
        spills: element.matches('p > code')
            && box.right > element.parentNode.getBoundingClientRect().right + 1,
        small: words && size > 0 && size < least,
    }
    return Object.keys(flaws).filter(k => flaws[k]).map(k => k + element.outerHTML.slice(0, 120))
})"""


class Screen:
    def __init__(self, page, axe):
        self.page, self._axe = page, axe
        self.demo = page.locator(".ck-demo:visible")

    def press(self, *labels, which=0):
        for label in labels:
            self.demo.get_by_role("button", name=label, exact=True).nth(which).click()

    def tick(self, label):
        self.demo.get_by_role("checkbox", name=label).click()

    def start_again(self, how, is_seen=True):
        """Do what replaces the widget, and wait for the new one."""
        old = self.demo.locator(".ck-stage > *").first.element_handle()
        how()
        self.page.wait_for_function("old => !old.isConnected", arg=old)
        self.demo.locator(".ck-stage .ck-status").first.wait_for(
            state="visible" if is_seen else "attached"
        )

    def type(self, keys):
        """Type over the function in use, and run that."""
        self.tick("Code")
        self.demo.get_by_role("textbox", name="Code").press("ControlOrMeta+a")
        self.page.keyboard.type(keys)
        self.start_again(lambda: self.page.keyboard.press("Shift+Enter"))

    def switch_the_bug_on(self):
        self.start_again(lambda: self.tick("Bug"))

    def put_back(self):
        """Leave the demo as it was when the page opened."""
        if self.demo.get_by_role("checkbox", name="Your code").count():
            self.tick("Your code")
            self.start_again(lambda: self.press("Original"), is_seen=False)
        if self.demo.get_by_role("checkbox", name="Code").is_checked():
            self.tick("Code")
        if self.demo.get_by_role("checkbox", name="Bug").is_checked():
            self.start_again(lambda: self.tick("Bug"))
        else:
            self.start_again(lambda: self.press("Reset"))

    def shows(self, *words):
        """It also fits the screen, can be read from afar, and satisfies axe-core."""
        for text in words:
            expect(self.demo).to_contain_text(text, use_inner_text=True)
        settle(self.page)
        assert self.page.evaluate(FLAWS, LEAST_PIXELS) == []
        assert "color-contrast" in assert_accessible(self.page, self._axe, ".ck-projector")

    def picture(self):
        """All that the stage holds, with the charts' pixels, and without the motion."""
        return self.demo.locator(".ck-stage").evaluate(
            "stage => [stage.textContent, ...[...stage.querySelectorAll('img')].map(i => i.src)]"
        )


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with running_demos(tmp_path_factory.mktemp("demos")) as printed:
        yield printed


@pytest.fixture(scope="module")
def projector(chromium, address, request):
    """The page that the tests share, and a list of what it has asked of other hosts."""
    with closing(Shared(chromium, request.session)) as shared:
        yield shared, []


@pytest.fixture
def tab(projector, address, axe):
    (shared, elsewhere), used = projector, []
    page = shared.take()
    if page.url == "about:blank":
        elsewhere.clear()
        page.set_viewport_size({"width": 1280, "height": 720})
        note_other_hosts(page, elsewhere)
        page.goto(address)

    def choose(title):
        used.append(title)
        page.get_by_role("tab", name=title).click()
        return Screen(page, axe)

    yield choose
    assert "matplotlib" not in page.inner_text("body")  # No code, and none of the prose.
    assert "instructor" not in page.inner_text("body")
    assert elsewhere == []
    if not shared.spoilt:
        for title in set(used):
            choose(title).put_back()


def test_the_trick(tab):
    screen = tab("Trick")
    screen.shows("21 cards could be yours")
    screen.demo.get_by_role("button", name="Column 2").dblclick()
    screen.shows("7 cards could be yours")
    screen.press("Column 1", "Column 3")
    screen.shows("nine of spades")
    screen.switch_the_bug_on()
    screen.tick("Steps")
    screen.press("Skip", "Column 3", "Skip")
    screen.shows("IndexError")
    screen.tick("Code")
    screen.shows("others.pop(chosen)")


def test_the_linked_list(tab):
    screen = tab("Linked list")
    screen.press(*["Next"] * 5)
    screen.shows("6 of 7")
    screen.press("End")
    screen.shows("Finished.")
    expect(screen.demo).not_to_contain_text("cut off")
    screen.switch_the_bug_on()
    screen.press("End")
    screen.shows("cut off", "loop")


def test_the_shuffles(tab):
    screen = tab("Shuffles")
    screen.shows("Too soon to say")
    screen.press("10,000 more")
    screen.press("10,000 more", which=1)
    screen.shows("No bias found. shuffle_a", "Biased. shuffle_b")
    screen.switch_the_bug_on()
    screen.shows("Biased. shuffle_c")
    screen.tick("Code")
    screen.shows("randint(index + 1, last)", "def shuffle_b")


def test_the_dealer(tab):
    screen = tab("Dealer")
    screen.press("Deal a card", "Deal a card", "1 million")
    screen.shows("She draws again", "1,000,000 hands with")
    screen.switch_the_bug_on()
    screen.press("10,000")
    screen.shows("10,000 hands with your dealer.", "1.57")


def test_crazy_eights(tab):
    screen = tab("Eights")
    for ending in (["Player 1 played ♣3.", "Your turn"], ["♠2 does not fit."]):
        screen.press("queen of hearts")
        screen.shows("Player 3 played ♣2.", "Your turn")
        screen.press("eight of spades")
        screen.shows("Name a suit")
        screen.press("Clubs")
        screen.shows(*ending)  # The bots have stopped moving by then.
        screen.switch_the_bug_on()
    screen.tick("Code")
    screen.shows("def choose_card")


# What is typed, with the indentation left to the editor; the buttons; and what that function does.
TYPED = {
    "Trick": ("def ours(c, chosen):\nreturn c[0] + c[1]", ["Column 1"], "ours lost"),
    "Linked list": ("def ours(head, i, card):\nhead.next = Node(card)", ["End"], "cut off"),
    "Shuffles": ("def ours(hand):\nhand.reverse()", [], "Biased. ours"),
    "Dealer": ("def ours(deck):\nreturn hand_value([deck.deal()]) + 12", ["10,000"], "your dealer"),
    "Eights": ("def ours(hand, top, suit):\nreturn hand[0]", ["queen of hearts"], "does not fit"),
}


@pytest.mark.parametrize("title", TYPED)
def test_the_class_types_its_own_function(tab, title):
    keys, presses, result = TYPED[title]
    screen = tab(title)
    screen.type(keys)
    screen.press(*presses)
    expect(screen.demo).to_contain_text(result, use_inner_text=True)
    expect(screen.demo.get_by_role("checkbox", name="Your code")).not_to_be_checked()


@pytest.mark.parametrize("held", [20, 33])
def test_the_largest_hands_fit(tab, held):
    screen = tab("Eights")
    screen.shows("Your turn")
    screen.page.evaluate(
        """held => {
            const hand = document.querySelector('.ck-hand')
            hand.classList.add('ck-many')
            Array.from(hand.children).forEach((c, i) => c.classList.toggle('ck-gone', i >= held))
        }""",
        held,
    )
    names = re.compile("|".join(card.name for card in full_deck()))
    expect(screen.demo.get_by_role("button", name=names)).to_have_count(held)
    screen.shows()


def test_a_seed_repeats_a_demo_exactly_and_the_keyboard_reaches_each_tab(tab):
    screen = tab("Trick")
    for title in ("Trick", "Linked list", "Shuffles", "Dealer", "Eights"):
        expect(screen.page.get_by_role("tab", selected=True)).to_have_text(title)
        screen.shows()
        first, seed = screen.picture(), screen.demo.get_by_label("Seed")
        for typed in ("7", seed.input_value()):
            seed.fill(typed)
            screen.start_again(lambda seed=seed: seed.press("Enter"))
            screen.shows()
            assert (screen.picture() == first) == (typed != "7")
        screen.start_again(lambda: screen.press("Reset"))
        screen.shows()
        assert screen.picture() == first
        screen.page.get_by_role("tab", name=title).focus()
        screen.page.keyboard.press("ArrowRight")
        screen.page.keyboard.press("Enter")


def test_the_checks_of_the_screen_can_fail(tab):
    screen = tab("Dealer")
    for style, flaw in (
        ("padding-top:200px", "outside"),
        ("font-size:9px", "small"),
        ("color:#ddd", "color-contrast"),
    ):
        screen.demo.locator(".ck-status").last.evaluate("(e, style) => e.style = style", style)
        with pytest.raises(AssertionError, match=flaw):
            screen.shows()


def test_the_page_needs_the_token(address):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        page = direct.open(address.partition("?")[0]).read()
    except urllib.error.HTTPError as refusal:
        page = refusal.read()
    assert b"kernelId" not in page and b"token" in page.lower()


def test_an_edited_copy_is_shown_with_its_error(chromium, tmp_path):
    cells = list(map(nbformat.v4.new_code_cell, ("print('my own demo')", "1 / 0", "Projector()")))
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "mine.ipynb")
    with running_demos(tmp_path, tmp_path / "mine.ipynb") as own, chromium.new_context() as context:
        page = context.new_page()
        page.goto(own, timeout=SECONDS * 1000)
        expect(page.get_by_text("my own demo")).to_be_visible()
        expect(page.get_by_text("ZeroDivisionError").first).to_be_visible()


def test_a_page_keeps_typing_ends_its_kernel_and_says_when_the_server_has_gone(chromium, tmp_path):
    with chromium.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(SECONDS * 1000)
        with running_demos(tmp_path) as own:
            page.goto(own)
            page.get_by_role("tab").first.wait_for()
            first = json.loads(page.text_content("#jupyter-config-data"))["kernelId"]
            page.get_by_role("checkbox", name="Code").click()
            page.get_by_role("textbox", name="Code").fill("def half_typed(")
            page.reload()
            page.get_by_role("checkbox", name="Code").click()
            page.get_by_role("button", name="Last typed").click()
            expect(page.get_by_role("textbox", name="Code")).to_have_value("def half_typed(")
            ask = f"fetch('api/kernels/{first}').then(reply => {{ window.answer = reply.status }})"
            page.wait_for_function(f"() => {{ {ask}; return window.answer === 404 }}", polling=200)
            expect(page.locator("body.ck-stopped")).to_have_count(0)
        expect(page.locator("body.ck-stopped")).to_have_count(1)


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        command = [sys.executable, "-m", "cardkit", "demo", "--no-browser", "--port", port]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=SECONDS)
    assert done.returncode == 2 and done.stderr.startswith(f"cardkit: Port {port} is in use")
