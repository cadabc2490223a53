"""Every wait that a student meets, in JupyterLab and on the web, and the wait for a release.

Run from the checkout: python -m benchmarks.waits [lab | web | release]

A wait runs from the key or the click until the page shows the result. The last column of each line
is its ratio to a cell that only prints, in the same run.
"""

import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from tests.browser.lab import PANEL, browser_and_home, command, running_lab
from tests.browser.site import Visit, running_site

WORKBOOK = "exercises/02_dealing_workbook.ipynb"
RIGHT = """def deal_columns(hand):
    columns = [[], [], []]
    for index in range(len(hand)):
        columns[index % 3].append(hand[index])
    return columns
"""
WRONG = RIGHT.replace("range(len", "range(1, len")
_RUN_THE_CELL = "jupyterapp.commands.execute('notebook:run-cell')"
FORM = "from cardkit.hand_in import HandInForm\nHandInForm('trick')"
# Each wait with its cell, and what the page then shows. Each is timed at its first use.
CELLS = {
    "check that fails": (f"{WRONG}check(deal_columns)", "Not yet"),
    "the same again": (f"{WRONG}\ncheck(deal_columns)", "Not yet"),
    "hint": ("hint(deal_columns)", "Hint 1"),
    "stepper": ("check(deal_columns).step_through()", "Next"),
    "check that passes": (f"{RIGHT}check(deal_columns)", "Passed"),
    "quiz": ("from cardkit import quiz\nquiz(deal_columns)", "The call is"),
    "advice": ("from cardkit import advice\nadvice(deal_columns)", "deal_columns"),
    "table": ("from cardkit.views import TrickTable\nTrickTable(seed=1)", "Column 2"),
}

Waits = Iterator[tuple[str, float]]


def timed(action: Callable[[], object]) -> float:
    """Return the seconds that an action takes on the clock."""
    start = perf_counter()
    action()
    return perf_counter() - start


def shown(output: Any, words: str) -> None:
    """Wait until an output has these words. Playwright's own waiting looks too seldom."""
    output.page.wait_for_function(
        "([output, words]) => output.innerText.includes(words)",
        arg=[output.element_handle(), words],
    )


def cell(visit: Any, source: str, words: str) -> float:
    """Time a new cell at the end of the notebook."""
    command(visit.page, "notebook:insert-cell-below")
    model = f"{PANEL}.content.activeCell.model.sharedModel"
    visit.page.evaluate(f"code => {model}.setSource(code)", source)

    def run() -> None:
        visit.page.evaluate(f"() => {{ window.ran = {_RUN_THE_CELL} }}")
        shown(output_of(visit), words)

    seconds = timed(run)
    visit.page.evaluate("async () => { await window.ran }")
    return seconds


def output_of(visit: Any) -> Any:
    """Return the output of the cell that was run last."""
    return visit.notebook.locator(".jp-Cell.jp-mod-active .jp-OutputArea").first


def press(visit: Any, label: str, words: str) -> float:
    """Time a button of the last output."""
    button = output_of(visit).get_by_role("button", name=label)
    button.scroll_into_view_if_needed()

    def click() -> None:
        button.dispatch_event("click")
        shown(output_of(visit), words)

    return timed(click)


def in_a_workbook(visit: Any) -> Waits:
    """Open a workbook, and use each of the kit's tools once."""
    yield "open a workbook", timed(lambda: (visit.open(WORKBOOK), visit.wait_for_python()))
    yield "first cell", timed(lambda: visit.run("import"))
    yield "print", statistics.median(cell(visit, "print('done')", "done") for _ in range(5))
    for name, (source, words) in CELLS.items():
        yield name, cell(visit, source, words)
    yield "click", press(visit, "Column 2", "Round 2")
    cell(visit, FORM, "Pack my hand-in")
    for label in ("Name", "Username"):
        output_of(visit).get_by_label(label, exact=True).fill("pat")
    command(visit.page, "docmanager:save")
    yield "submit", press(visit, "Pack my hand-in", "Your hand-in is packed")


def visited(browser: Any, address: str, start: float) -> Waits:
    """Time the welcome from `start`, and then a workbook."""
    visit = Visit(browser.new_page(viewport={"width": 1280, "height": 720}), address)
    yield "start, to the welcome", perf_counter() - start
    visit.wait_for_python()
    yield "start, to Python", perf_counter() - start
    yield from in_a_workbook(visit)


def lab() -> Waits:
    """The start is that of the command, with all installed."""
    with browser_and_home() as (browser, home):
        start = perf_counter()
        with running_lab(home) as server:
            yield from visited(browser, server.address, start)


def web() -> Waits:
    """The start is a first visit to a site on this machine."""
    with browser_and_home() as (browser, home), running_site(home) as address:
        yield from visited(browser, address, perf_counter())


def release() -> Waits:
    """The edition is the one that `cardkit new` writes."""

    def cardkit(*arguments: str) -> None:
        program = [sys.executable, "-m", "cardkit", *arguments]
        subprocess.run(program, cwd=folder, check=True, capture_output=True)

    with TemporaryDirectory() as folder:
        cardkit("new", str(Path(folder)))
        yield "release", timed(lambda: cardkit("release"))


def main(names: list[str]) -> None:
    """Print the waits of each place."""
    for place in (lab, web, release):
        if place.__name__ in names or not names:
            waits = dict(place())
            for name, seconds in waits.items():
                ratio = f"{seconds / waits['print']:7.1f}" if "print" in waits else ""
                print(f"{place.__name__:8}{name:24}{seconds:6.2f} s{ratio}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
