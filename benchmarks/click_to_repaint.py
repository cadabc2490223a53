"""Click to repaint: the trick table against a bare button that changes a label.

Run from the checkout: python -m benchmarks.click_to_repaint
"""

import statistics
import sys

from playwright.sync_api import Locator

from tests.browser.lab import command, lab_and_page, settle

GAMES = 12
TARGET = 1.5

BARE = """
import ipywidgets
label, button = ipywidgets.Label("0"), ipywidgets.Button(description="Bare")
button.on_click(lambda _: setattr(label, "value", str(int(label.value) + 1)))
ipywidgets.HBox([button, label.add_class("bare-label")])
"""
TABLE = "from cardkit.views import TrickTable\nTrickTable(seed=1)"

# A task queued from an animation frame runs once that frame has been painted.
TIME_A_CLICK = """(button, watched) => new Promise(done => {
    const start = performance.now();
    const observer = new MutationObserver(() => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    });
    observer.observe(document.querySelector(watched), {childList: true, subtree: true});
    button.click();
})"""


def milliseconds(button: Locator, watched: str) -> float:
    """Time one click on a page at rest."""
    settle(button.page)
    button.page.wait_for_timeout(150)
    return float(button.evaluate(TIME_A_CLICK, watched))


def main() -> int:
    """Alternate the two kinds of click over whole games, and compare the medians."""
    bare, table = [], []
    with lab_and_page(1100, 1100) as (lab, page):
        lab.open(page, lab.write(BARE, TABLE))
        command(page, "notebook:run-all-cells")
        for label in ["Column 2", "Column 3", "Column 1", "Play again"] * GAMES:
            bare.append(milliseconds(page.get_by_role("button", name="Bare"), ".bare-label"))
            table.append(milliseconds(page.get_by_role("button", name=label), ".ck-picture"))
    for name, times in (("bare button", bare), ("trick table", table)):
        low, middle, high = statistics.quantiles(times)
        print(f"{name}: median {middle:.0f} ms, quartiles {low:.0f} to {high:.0f}, n={len(times)}")
    ratio = statistics.median(table) / statistics.median(bare)
    print(f"ratio {ratio:.2f}, target at most {TARGET}")
    return int(ratio > TARGET)


if __name__ == "__main__":
    sys.exit(main())
