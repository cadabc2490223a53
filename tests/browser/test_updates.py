"""Corrections reach a notebook that is open: on a student's computer, on a hub and on the web."""

import os
import re
from contextlib import ExitStack, closing

import pytest

from cardkit.catalogue.own_exercises import OWN_FILE
from cardkit.release.website.build import build_site
from tests.browser.lab import Profiles, command, running_lab
from tests.browser.site import FOLDER, Visit, expose_app, serving
from tests.browser.test_transfer import dismiss, sources, stored
from tests.classes import BOARD, DEAL
from tests.commands import run
from tests.release.releases import NEXT, WORKBOOK, release, texts

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

CELLS = "[...jupyterapp.shell.currentWidget.model.cells].map(cell => cell.sharedModel)"
# The page looks in the background. This looks again, and waits for the result.
IS_OFFERED = """async scripts => {
    const { Drive } = await import(scripts + 'drive.js')
    await (await import(scripts + 'corrections.js')).offerCorrections(new Drive(jupyterapp))
    return jupyterapp.commands.hasCommand('cardkit:accept')
}"""
# JupyterLab says "Revert" up to 4.6.
BUTTONS = {"Overwrite": "Overwrite", "Reload": re.compile("Reload from Disk|Revert")}
CORRECTED = "Try it first, and then check it."
DATA, CHANGED = "exercises/odds.csv", "exercises/names.csv"


def type_in(page, answer):
    """Put an answer in place of its stub, and do not save."""
    script = f"([head, text]) => {CELLS}.find(one => one.source.startsWith(head)).setSource(text)"
    page.evaluate(script, [answer.partition("(")[0], answer])


def on_screen(page):
    return page.evaluate(f"{CELLS}.map(one => one.source)")


def take_the_update(page):
    page.get_by_role("button", name="Update", exact=True).click()
    return dismiss(page)


@pytest.mark.parametrize("answer", BUTTONS)
def test_an_old_tab_loses_nothing_whichever_version_it_keeps(lab, page, tmp_path, capsys, answer):
    work = lab.folder / answer
    run("init", work, "--from", release(tmp_path / "week 1"))
    lab.open(page, f"{answer}/{WORKBOOK}")
    type_in(page, DEAL)
    command(page, "docmanager:save")
    assert not (work / "earlier").exists()
    assert run("init", work, "--from", release(tmp_path / "week 2", 2), "--update") == 0
    type_in(page, BOARD)
    page.evaluate("void (window.saving = jupyterapp.shell.currentWidget.context.save())")
    page.get_by_role("button", name=BUTTONS[answer]).click()
    page.evaluate("saving")
    copies = [texts(path) for path in work.glob("earlier/02*")]
    assert any({DEAL, BOARD} < set(one) for one in copies) and any(CORRECTED in x for x in copies)
    if answer == "Overwrite":
        assert CORRECTED not in texts(work / WORKBOOK)
        capsys.readouterr()
        assert run("init", work) == 0 and "corrections to 1 file." in capsys.readouterr().out
        assert run("init", work, "--update") == 0
        assert {DEAL, BOARD, CORRECTED} < set(texts(work / WORKBOOK))
    page.evaluate("jupyterapp.commands.execute('apputils:dismiss-notification')")


def test_a_hub_offers_the_update_and_shows_it_in_an_open_notebook(chromium, tmp_path, monkeypatch):
    monkeypatch.setenv("CARDKIT_RELEASE", str(release(tmp_path / "release")))
    hub = {"ServerApp": {"jpserver_extensions": {"cardkit.hub": True}}}
    with running_lab(tmp_path, hub) as lab, closing(chromium.new_page()) as page:
        work = lab.folder / "cardkit-course"
        release(tmp_path / "release", 2)
        lab.open(page, f"cardkit-course/{WORKBOOK}")
        expect(page.get_by_text("An update is waiting, with 1 new notebook")).to_be_visible()
        assert not (work / NEXT).exists()
        type_in(page, DEAL)
        assert "1 correction put beside your own work" in take_the_update(page)
        assert {DEAL, CORRECTED} < set(on_screen(page)) and (work / NEXT).exists()
        assert on_screen(page)[1:] == texts(work / WORKBOOK)
        expect(page.locator(".jp-MarkdownCell ins").first).to_contain_text("Deal it into")
        assert lab.request("cardkit/update") == {"offer": ""}


def test_the_web_edition_offers_the_update_once(playwright, pyodide, tmp_path):
    def publish(week):
        data = dict.fromkeys([DATA, CHANGED], f"week {week}")
        source = release(tmp_path / f"week {week}", week, files=data) / "course"
        build_site(site := tmp_path / FOLDER, False, None, pyodide, source)
        expose_app(site)
        for path in site.rglob("*"):  # A browser keeps an old file in its cache for long.
            os.utime(path, (week * 1e8, week * 1e8))
        return (source / OWN_FILE).read_text(encoding="utf-8")

    def save(path, content):
        script = "([path, model]) => jupyterapp.serviceManager.contents.save(path, model)"
        page.evaluate(script, [path, {"type": "file", "format": "text", "content": content}])

    exercises = publish(1)
    with serving(tmp_path) as address, ExitStack() as stack:
        page = Profiles(playwright, tmp_path, address).new_page()
        stack.callback(page.context.close)
        visit = Visit(page, address)
        visit.close()
        visit.open(WORKBOOK)
        type_in(page, DEAL)
        command(page, "docmanager:save")
        for path, content in {OWN_FILE: exercises, DATA: "week 1", CHANGED: "mine"}.items():
            save(path, content)
        exercises = publish(2)
        page.reload()
        visit.wait_for(WORKBOOK)
        with page.expect_event("load"):
            page.get_by_role("button", name="Reload", exact=True).click()
        visit.wait_for(WORKBOOK)
        expect(page.get_by_text("waiting, with corrections to 4 files.")).to_be_visible()
        assert CORRECTED not in on_screen(page) and stored(visit, NEXT)
        type_in(page, BOARD + "# Zoë 🂡 \\ \"'")
        assert "1 cell corrected, 1 correction put beside" in take_the_update(page)
        assert {DEAL, BOARD + "# Zoë 🂡 \\ \"'", CORRECTED} < set(now := on_screen(page))
        assert (
            "Deal it into" in now[now.index(DEAL) + 1] and sources(stored(visit, WORKBOOK)) == now
        )
        files = [OWN_FILE, DATA, CHANGED, "exercises/names_new.csv"]
        assert [stored(visit, path) for path in files] == [exercises, "week 2", "mine", "week 2"]
        copy = stored(visit, "earlier/02_dealing_workbook-ipynb-1.bak")
        assert "hand[0::3]" in copy and CORRECTED not in copy
        visit.run("import")
        visit.run("def deal_columns")
        expect(visit.run("check(deal_columns")).to_contain_text("Passed")
        expect(visit.run("progress()")).to_contain_text("collect_columns")

        command(page, "docmanager:save")
        page.reload()
        visit.wait_for(WORKBOOK)
        assert not page.evaluate(IS_OFFERED, f"{address}extensions/cardkit/static/")
