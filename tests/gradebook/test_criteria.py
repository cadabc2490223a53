"""Levels and items: in the rubric's file, at the desk, and on their way to the student."""

import re

import pytest

from cardkit.catalogue.courses import KIT, PARTS
from cardkit.common.usage import UsageError
from cardkit.gradebook.desk.actions import OutOfDateError
from cardkit.gradebook.rubric import choose_rubric, parse_rubric
from cardkit.review.kinds import Kind
from tests.classes import BOARD, page, sheet, write
from tests.commands import run
from tests.marks import Class

HEAD = "[points]\ndeal_columns = 6\n[by_hand.style]\nout_of = 10\n"
LEVELS = """[by_hand.style.levels]
Clear = { points = 10, says = "It reads well." }
"Hard going" = { points = 6, says = "It is hard to follow." }
"""
ITEMS = """[by_hand.style.items]
"Dead code" = { off = 2, says = "Some is never used.", advice = ["unused", "old-code"] }
Long = { off = -1.5, says = "Lines are long." }
"""
RUBRIC = HEAD + LEVELS + ITEMS
CLEAR, HARD, DEAD, LONG = "style/clear", "style/hard going", "style/dead code", "style/long"
UNTIDY = """def deal_columns(hand):
    spare = 0
    # print(hand[0], spare)
    list = [hand[0::3], hand[1::3], hand[2::3]]
    return list
"""


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    class_ = Class(tmp_path_factory.mktemp("criteria"), RUBRIC)
    class_.grade({f"in/{name}.py": f"{BOARD}\n{UNTIDY}" for name in ("ann", "bo")})
    return class_.top


def suggested(tab, student):
    """Return the id of each suggestion, by the number of the line that it stands under."""
    pattern = r'>(\d+)</button><code>.*\s*<form class="suggestion" id="suggestion-(\w+)'
    return {int(line): id for line, id in re.findall(pattern, tab.of(student))}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (RUBRIC.replace("out_of = 10", ""), "needs the most that it can be"),
        (RUBRIC.replace("out_of", "most"), "most is not part of [by_hand.style]"),
        (RUBRIC.replace(".items", ".item"), "item is not part of [by_hand.style]"),
        (
            RUBRIC.replace("points = 6", "points = 16"),
            "'Hard going' has 16 points, but style is out",
        ),
        (RUBRIC.replace("points = 10", "points = 9"), "nobody could get full marks"),
        (RUBRIC.replace("points = 6", "points = -4"), "in the level 'Hard going' of style must be"),
        (RUBRIC.replace("off = 2", "points = 2"), "the item 'Dead code' of style needs `off`"),
        (RUBRIC.replace("off = 2", 'off = "2"'), "without quotes"),
        (RUBRIC.replace('"Lines are long."', '" "'), "must be some words"),
        (RUBRIC.replace("Long =", "clear ="), "two levels or items called 'Clear'"),
        (RUBRIC.replace('"unused"', '"unsued"'), "Did you mean unused?"),
        (RUBRIC.replace('"old-code"', '"unused"'), "unused is listed twice"),
        (RUBRIC + "design = 5", "the item 'design' of style needs"),
        (HEAD + "levels = [10, 5]", "go under the line [by_hand.style.levels]"),
        (RUBRIC.replace('"Dead code"', "Dead code"), "A name with a space needs quotes"),
        (RUBRIC.replace('"Dead code"', "“Dead code”"), "straight quotes"),
        (RUBRIC.replace("off = 2, ", "off = 2,\n"), "must be on one line"),
        (RUBRIC.replace("off = 2, ", "off = 2 "), "A comma is missing"),
        (RUBRIC.replace("-1.5", "1,5"), "decimal point"),
        (RUBRIC.replace('"Lines are long."', "Long"), "Words need quotes"),
    ],
)
def test_a_slip_in_a_scheme_is_named(text, cause):
    with pytest.raises(UsageError, match=re.escape(cause)):
        parse_rubric(text, "r.toml", KIT)


def test_plain_columns_and_schemes_keep_their_order_through_a_file():
    text = RUBRIC.replace("[by_hand.style]", "[by_hand]\neffort = 2\nquiz.one = 1\n[by_hand.style]")
    rubric = parse_rubric(text, "r.toml", KIT)
    again = parse_rubric(rubric.toml(), "r.toml", KIT)
    assert list(again.by_hand.items()) == [("effort", 2), ("quiz.one", 1), ("style", 10)]
    assert again == rubric and rubric.criteria[LONG].points == 1.5


def test_items_alone_get_a_level_that_says_none_applies():
    level, *_ = parse_rubric(HEAD + ITEMS, "r.toml", KIT).criteria.values()
    assert (level.is_level, level.points) == (True, 10)


@pytest.mark.parametrize("part", [name for name in PARTS if name.endswith("_project")])
def test_a_project_has_criteria_with_a_place_for_every_kind_of_advice(part):
    rubric = choose_rubric(KIT, part, None)
    assert rubric.by_hand == {"design": 20, "code": 10, "style": 10} and rubric.out_of == 100
    owners = [*rubric.schemes.values(), *rubric.criteria.values()]
    assert {kind for owner in owners for kind in owner.advice} == {kind.id for kind in Kind}
    assert parse_rubric(rubric.toml(), "r.toml", KIT) == rubric


def test_items_come_off_a_level_and_give_no_mark_without_one(class_, tab):
    tab.do("apply", "ann", criterion=LONG)
    assert class_.export("ann") == {}
    for level, mark in ((CLEAR, "8.5"), (HARD, "4.5")):
        tab.do("apply", "ann", criterion=level)
        assert class_.rows["ann"]["style"] == mark
    assert class_.export("ann") == {"ann": "10.5"}
    for words in ("Hard going", "<strong>6</strong> It is hard", "−1.5</strong> Lines are long."):
        assert words in page(class_.out, "ann")
    tab.do("withdraw", "ann", criterion=LONG)
    assert class_.rows["ann"]["style"] == "6"
    class_.type("ann", "style", "9")
    assert class_.export("ann") == {"ann": "15"} and "Hard going" not in page(class_.out, "ann")


def test_a_mark_that_is_typed_in_place_of_a_level_allows_for_the_items(class_, tab):
    tab.do("apply", "ann", criterion=DEAD)
    tab.do("mark", "ann", column="style", value=5)
    assert class_.rows["ann"]["style"] == "5" and "allows for −2" in page(class_.out, "ann")


def test_a_change_reaches_everyone_from_the_desk_or_from_the_file(class_, tab):
    for student, level in (("ann", CLEAR), ("bo", HARD)):
        tab.do("apply", student, criterion=level)
        tab.do("apply", student, criterion=DEAD)
    tab.do("revise", criterion=DEAD, points="−3", text="Delete it.")
    tab.do("revise", criterion=HARD, points="7", text="Hard.")
    assert class_.column("style") == {"ann": "7", "bo": "4"}
    assert "−3</strong> Delete it." in page(class_.out, "bo")
    with pytest.raises(UsageError, match="11 is above 10"):
        tab.do("revise", criterion=DEAD, points=11, text="x")
    write(class_.out, {"rubric.toml": RUBRIC.replace("off = 2", "off = 1")})
    assert 'value="9"' in tab.of("ann") and class_.export("ann", "bo") == {"ann": "15", "bo": "12"}


@pytest.mark.parametrize(("name", "id"), [("Dead code", DEAD), ("Clear", CLEAR)])
def test_one_that_leaves_the_rubric_holds_back_those_who_have_it(class_, tab, name, id):
    for student, criterion in (("ann", CLEAR), ("ann", DEAD), ("bo", HARD)):
        tab.do("apply", student, criterion=criterion)
    write(class_.out, {"rubric.toml": RUBRIC.replace(name, "Other")})
    assert class_.export("ann", "bo") == {"bo": "12"}
    assert f"{id} is no longer in the rubric" in tab.look(view="rubric")
    tab.do("delete", comment=id)
    assert class_.rows["ann"]["style"] == ("10" if id == DEAD else "")


def test_a_suggestion_costs_nothing_until_it_is_accepted_and_an_item_counts_once(class_, tab):
    tab.do("apply", "ann", criterion=CLEAR)
    unused, old_code, builtin = map((found := suggested(tab, "ann")).get, (5, 6, 7))
    assert len(found) == 3 and class_.rows["ann"]["style"] == "10"
    assert "spare</code>" not in page(class_.out, "ann")
    tab.do("dismiss", "ann", suggestion=builtin)
    for id in (unused, old_code):
        tab.do("accept", "ann", suggestion=id)
        assert class_.rows["ann"]["style"] == "8"
    assert not suggested(tab, "ann") and suggested(tab, "bo") == found
    assert re.search(r"spare = 0<p class=.note[^>]*><strong>−2<", page(class_.out, "ann"))
    with pytest.raises(OutOfDateError):
        tab.do("accept", "ann", suggestion=builtin)
    tab.do("undo", action=2)
    tab.do("accept", "ann", suggestion=builtin)

    header = "Identifier,Full name,Email address,Grade,Maximum Grade,Feedback comments"
    write(class_.top, {"m.csv": f"{header}\nParticipant 1,A A,ann@x.example,,16.00,\n"})
    assert run("export", "moodle", class_.out, class_.top / "m.csv") == 0
    (sent,) = sheet(class_.out, "moodle.csv", "Identifier").values()
    assert sent["Grade"] == "14" and sent["Feedback comments"] == (
        "[Marking notes: style, 10: It reads well. style (-2): Some is never used. "
        "style: A name that Python uses already.]"
    )


def test_a_level_and_its_suggestions_outlast_a_resubmission(class_, tab):
    tab.do("apply", "ann", criterion=HARD)
    tab.do("accept", "ann", suggestion=suggested(tab, "ann")[5])
    class_.grade({"in/ann.py": UNTIDY})
    assert suggested(tab, "ann").keys() == {3, 4} and class_.export("ann") == {}
    tab.do("confirm", "ann")
    assert class_.export("ann") == {"ann": "10"} and "Line&nbsp;2<" in page(class_.out, "ann")
