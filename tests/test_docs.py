"""The manual's links lead somewhere, and its reference leaves nothing out."""

import re

import pytest

import cardkit
from cardkit import blackjack, eights, trick, views
from cardkit.catalogue.courses import KIT
from tests.commands import run
from tests.students import ROOT

PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", PAGES[page], re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", PAGES[page]):
        file, _, anchor = link.partition("#")
        yield (page.parent / file).resolve() if file else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in links(page):
        assert target.exists() and (not anchor or anchor in anchors(target)), (target, anchor)


def test_every_page_and_picture_is_linked():
    linked = {target for page in PAGES for target, _ in links(page)}
    assert {*ROOT.glob("docs/*.md"), *ROOT.glob("docs/images/*")} <= linked


def test_the_reference_has_every_name_and_the_plan_every_exercise(capsys):
    reference = PAGES[ROOT / "docs/reference.md"]
    names = [name for part in (cardkit, trick, blackjack, eights, views) for name in part.__all__]
    assert [name for name in names if not re.search(rf"`{name}\b", reference)] == []
    run("--help")
    commands = re.findall(r"^    (\w+)  ", capsys.readouterr().out, re.MULTILINE)
    assert "site" in commands and all(f"`cardkit {name}" in reference for name in commands)
    required = [name for name in KIT.lesson_of if not KIT.optional(name)]
    assert [name for name in required if f"`{name}`" not in PAGES[ROOT / "docs/teaching.md"]] == []
