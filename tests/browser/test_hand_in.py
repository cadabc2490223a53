import zipfile

import pytest

from tests.browser.lab import command
from tests.classes import DEAL

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

FORM = "from cardkit import check\nfrom cardkit.hand_in import HandInForm\nHandInForm('trick')"


def test_the_form_warns_of_unsaved_work_and_then_packs_it(lab, page):
    lab.open(page, name := lab.write(FORM, "pass"))
    cell = "jupyterapp.shell.currentWidget.content.model.cells.get(1).sharedModel"
    page.evaluate(f"source => {cell}.setSource(source)", f"{DEAL}check(deal_columns)")
    command(page, "notebook:run-all-cells")
    page.get_by_label("Name", exact=True).fill("Zoë")
    page.get_by_label("Username").click()
    page.keyboard.type("x1mdd")
    page.get_by_role("button", name="Pack my hand-in").click()
    expect(page.get_by_text("but not in the saved files")).to_be_visible()
    page.get_by_label("Partner").fill("p8")
    with page.expect_response(lambda reply: reply.request.method == "PUT" and name in reply.url):
        page.keyboard.press("ControlOrMeta+s")
    page.get_by_role("button", name="Pack my hand-in").click()
    expect(page.get_by_text("14 of 100.")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download x1mdd_proj2.zip").click()
    assert name in zipfile.ZipFile(download.value.path()).namelist()
    old = page.get_by_label("Partner").element_handle()
    command(page, "notebook:run-all-cells")
    old.wait_for_element_state("hidden")
    expect(page.get_by_label("Partner")).to_have_value("p8")
    (lab.folder / name).unlink()
