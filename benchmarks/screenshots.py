"""Retake the pictures in docs/images/.

Run from the checkout: python -m benchmarks.screenshots
"""

from pathlib import Path

from tests.browser.lab import command, lab_and_page, settle

IMAGES = Path(__file__).parents[1] / "docs/images"
TABLE = "from cardkit.views import TrickTable\n\nTrickTable(seed=1)"
MISTAKE = """from cardkit import check


def deal_columns(hand):
    size = len(hand) // 3
    return [hand[:size], hand[size : 2 * size], hand[2 * size :]]


check(deal_columns)"""


def main() -> None:
    """Photograph the table and a verdict, side by side in JupyterLab."""
    with lab_and_page(1480, 780) as (lab, page):
        for name, cell in (("play.ipynb", TABLE), ("practise.ipynb", MISTAKE)):
            (lab.folder / lab.write(cell)).rename(lab.folder / name)
        lab.open(page, "play.ipynb")
        command(page, "notebook:run-all-cells")
        command(page, "docmanager:open", path="practise.ipynb", options={"mode": "split-right"})
        page.get_by_text("def deal_columns").first.wait_for()
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.ready")
        command(page, "notebook:run-all-cells")
        page.get_by_text("Not yet.").wait_for()
        settle(page)
        IMAGES.mkdir(exist_ok=True)
        page.locator("#jp-main-dock-panel").screenshot(path=IMAGES / "table-and-verdict.png")


if __name__ == "__main__":
    main()
