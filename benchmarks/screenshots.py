"""Retake the pictures in docs/images/.

Run from the checkout: python -m benchmarks.screenshots
"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cardkit.catalogue.courses import KIT, MATERIAL, WELCOME_NOTEBOOK
from tests.browser.lab import browser_and_home, command, lab_and_page, running_demos, settle
from tests.browser.site import site_and_visit
from tests.classes import DEAL, WRONG_DEAL, make_class, write
from tests.commands import run
from tests.marks import running_desk, typical_program
from tests.release.editions.folders import answer

IMAGES = Path(__file__).parents[1] / "docs/images"
TABLE = "from cardkit.views import TrickTable\n\nTrickTable(seed=1)"
MISTAKE = f"from cardkit import check\n\n\n{WRONG_DEAL}\n\ncheck(deal_columns)"
FORM = 'from cardkit.hand_in import HandInForm\n\nHandInForm("02")'
PUZZLE = ["count = 0", "cursor = head", "while cursor is not None:", "count += 1", "return count"]
# For each tab: whether the bug is on, the buttons to press, and the words to wait for after each.
DEMOS = {
    "Trick": (False, [("Column 2", "7 cards")]),
    "Linked list": (True, [("End", "cut off")]),
    "Shuffles": (False, [("10,000 more", "Biased.")]),
    "Dealer": (True, [*[("Deal a card", "makes")] * 2, ("10,000", "10,000 hands with")]),
    "Eights": (False, [("queen of hearts", "Player 3 played")]),
}


def take(name: str, page: Any, part: Any = None) -> None:
    """Photograph a page, or a part of it, once the cards lie still."""
    page.mouse.move(0, 0)
    settle(page)
    (part or page).screenshot(path=IMAGES / f"{name}.png")


def in_jupyterlab() -> None:
    """The welcome, a table beside a verdict, a puzzle, and the form."""
    with lab_and_page(1280, 640) as (lab, page):
        lab.open(page, WELCOME_NOTEBOOK)
        command(page, "filebrowser:activate")
        take("welcome", page)

        page.set_viewport_size({"width": 1480, "height": 780})
        for name, cell in (("play.ipynb", TABLE), ("practise.ipynb", MISTAKE)):
            (lab.folder / lab.write(cell)).rename(lab.folder / name)
        lab.open(page, "play.ipynb")
        command(page, "notebook:run-all-cells")
        command(page, "docmanager:open", path="practise.ipynb", options={"mode": "split-right"})
        page.get_by_text("def deal_columns").first.wait_for()
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.ready")
        command(page, "notebook:run-all-cells")
        page.get_by_role("button", name="Hint").wait_for()
        take("table-and-verdict", page, page.locator("#jp-main-dock-panel"))
        take("verdict", page, page.locator(".jp-OutputArea", has_text="Not yet."))

        lab.open(page, lab.write('from cardkit import puzzle\n\npuzzle("length")'))
        page.set_viewport_size({"width": 1100, "height": 1100})
        command(page, "notebook:run-all-cells")
        for label in (*PUZZLE, "Check"):
            page.get_by_role("button", name=label, exact=True).click()
        page.locator(".ck-result").get_by_text("Not yet.").wait_for()
        take("puzzle", page, page.locator(".ck-puzzle"))

        (lab.folder / "practise.ipynb").unlink()
        (lab.folder / ".cardkit-progress.json").unlink()
        (lab.folder / lab.write(DEAL, FORM)).rename(lab.folder / "dealing.ipynb")
        lab.open(page, "dealing.ipynb")
        command(page, "notebook:run-all-cells")
        page.get_by_label("Name", exact=True).fill("Your name")
        page.get_by_label("Username").fill("username")
        page.get_by_role("button", name="Pack my hand-in").click()
        page.get_by_text("Your hand-in is packed.").wait_for()
        take("hand-in", page, page.locator(".ck-form"))


def after_an_update() -> None:
    """A correction to a cell that the student has answered."""
    with lab_and_page(1000, 800) as (lab, page), TemporaryDirectory() as source:
        for part in ("notebooks", "exercises"):
            shutil.copytree(MATERIAL / part, Path(source, part))
        workbook = KIT.lesson_of["deal_columns"].workbook
        answer(lab.folder / workbook, DEAL.strip())
        stub = '    """Return three lists, and leave the hand as it was."""\n    pass'
        answer(Path(source, workbook), f"def deal_columns(hand):\n{stub}")
        run("init", lab.folder, "--from", source, "--update")
        lab.open(page, workbook)
        cells = page.locator(".jp-Cell", has_text="def deal_columns")
        cells.last.evaluate("cell => cell.scrollIntoView({block: 'center'})")
        settle(page)
        top, end = cells.first.bounding_box(), cells.last.bounding_box()
        area = top | {"height": end["y"] + end["height"] - top["y"]}
        page.screenshot(path=IMAGES / "update.png", clip=area)


def on_the_projector() -> None:
    """Each demo, at a moment of its script."""
    with browser_and_home() as (browser, home), running_demos(home) as address:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(address)
        demo = page.locator(".ck-demo:visible")
        for title, (bug, presses) in DEMOS.items():
            page.get_by_role("tab", name=title).click()
            if bug:
                old = demo.locator(".ck-stage > *").first.element_handle()
                demo.get_by_role("checkbox", name="Bug").check()
                page.wait_for_function("old => !old.isConnected", arg=old)
            for label, words in presses:
                demo.get_by_role("button", name=label, exact=True).first.wait_for()
                for button in demo.get_by_role("button", name=label, exact=True).all():
                    button.click()
                demo.get_by_text(words).first.wait_for()
            page.wait_for_timeout(2_000)  # The charts come after the words.
            take(f"demo-{title.lower().replace(' ', '-')}", page)


def on_a_slide() -> None:
    """A prediction of lesson 02, before the reveal, and a function that is changed in class."""
    with browser_and_home() as (browser, home), running_demos(home, "2") as address:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(f"{address}#6")
        page.get_by_role("button", name="Reveal").wait_for()
        take("slides", page)
        page.goto(f"{address}#15")
        page.get_by_text("def deal_two(hand)").first.click()
        box = page.get_by_role("textbox", name="Code")
        box.fill(box.input_value().replace("[[], []]", "[[], [], []]").replace("% 2", "% 3"))
        box.press("Control+Enter")
        page.locator("#ck-screen[aria-busy=false]").wait_for()
        take("slides-edit", page)


def on_the_web() -> None:
    """A check in the web edition."""
    with site_and_visit() as visit:
        visit.open(KIT.lesson_of["deal_columns"].workbook)
        visit.run("import")
        visit.run("def deal_columns", WRONG_DEAL)
        visit.run("show(deal_columns")
        visit.run("check(deal_columns").get_by_text("Not yet.").wait_for()
        visit.go_to("check(deal_columns")
        take("web-edition", visit.page)


def after_marking() -> None:
    """The report on a generated class, and the desk."""
    with browser_and_home() as (browser, home):
        make_class(home / "class", 30)
        run("grade", home / "class", "--part", "trick", "--out", home / "marks")
        page = browser.new_page(viewport={"width": 1000, "height": 900})
        page.goto((home / "marks/report.html").as_uri())
        take("class-report", page)

        programs = {f"programs/s{number:02}/trick.py": typical_program() for number in range(12)}
        write(home, programs)
        run("grade", home / "programs", "--part", "trick_project", "--out", home / "project")
        with running_desk(home / "project") as address:
            page.set_viewport_size({"width": 1366, "height": 650})
            page.goto(f"{address}&hide=1")
            for key, words in zip(
                "aa15e", ["Unused", "nothing", "job", "once", "tests"], strict=True
            ):
                page.keyboard.press(key)
                page.get_by_role("status").get_by_text(words).wait_for()
            page.evaluate("scrollBy(0, -100)")
            page.screenshot(path=IMAGES / "desk.png")


if __name__ == "__main__":
    in_a_notebook = (in_jupyterlab, after_an_update, on_the_web)
    for scene in (*in_a_notebook, on_the_projector, on_a_slide, after_marking):
        scene()
