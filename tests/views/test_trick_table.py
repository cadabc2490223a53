from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardkit import trick
from cardkit.common.usage import UsageError
from cardkit.views import TrickTable
from cardkit.views.trick.performance import Performance
from tests.students import define

LABELS = ["Column 1", "Column 2", "Column 3", "Undo", "Play again", "Numbers", "X-ray", "Steps"]


def after(*labels, **options):
    table = TrickTable(**({"numbers": True} | options))
    table.press(*labels)
    return repr(table)


def columns(answers):
    return [f"Column {answer}" for answer in answers]


def test_example_a_ends_with_the_six():
    assert after(*columns("331")).startswith("Your card is 6!")


@pytest.mark.parametrize("answers", ["111", "133", "211", "233", "311", "333"])
def test_impossible_answers_name_no_card(answers):
    assert after(*columns(answers)).startswith("No card fits.")


def test_undo_and_play_again():
    assert after(*columns("33"), "Undo") == after("Column 3")
    assert after(*columns("331"), "Play again") == after()
    again = after("Play again", numbers=False, seed=1)
    assert again != after(numbers=False, seed=1)
    assert again == after("Play again", numbers=False, seed=1)


def test_a_button_with_nothing_to_do_says_why():
    assert "no answer to undo" in after("Undo")
    assert after(*columns("3311")).startswith("Your card is 6!")
    assert "Press Next, or Skip" in after("Column 1", steps=True)


def test_the_xray_shrinks():
    assert [after(*columns(a), xray=True).count("*") for a in ("", "3", "33", "331")] == [
        21,
        7,
        2,
        1,
    ]


def test_numbers_can_be_ticked_in_the_middle_of_a_game():
    assert after("Column 3", "Numbers", numbers=False) == after("Column 3")


def test_steps_deal_a_card_and_collect_a_column_at_a_time():
    dealing = after(*["Next"] * 5, "Back", steps=True)
    assert "`hand[3]`, the 4, goes to column 1." in dealing
    assert dealing.endswith("Column 1: 1 4\nColumn 2: 2\nColumn 3: 3")
    collecting = after("Skip", "Column 3", "Next", steps=True)
    assert "Column 3, your column, goes in the middle." in collecting
    assert "Hand: 1 4 7 10 13 16 19 3 6 9 12 15 18 21\nColumn 2:" in collecting


def test_places_steer_27_cards():
    assert "position 20" in after(*columns("123"), places=trick.steer_to(20))


def test_a_wrong_deal_is_shown_and_blamed():
    def blocks(hand):
        return [hand[:7], hand[7:14], hand[14:]]

    assert "Column 1: 1 2 3 4 5 6 7\n" in after(deal=blocks)
    assert after(*columns("122"), deal=blocks).startswith("The trick went wrong.")


@pytest.mark.parametrize(
    ("option", "body", "words"),
    [
        ("deal", "pass", "returned `None`"),
        ("deal", "return given[0][99]", "return given[0][99]\n    IndexError"),
        ("deal", "while True: pass", "was stopped"),
        ("deal", "raise SystemExit", "use `return`"),
        ("deal", "return [given[0][n:20:3] for n in range(3)]", "lost `21`"),
        ("deal", "return [given[0]] * 3", "used more than one of `1, 2, 3, 4` and 17 more"),
        ("deal", "return [given[0][n:n + 3] for n in range(0, 21, 3)]", "Column 7: 19 20 21"),
        ("deal", "return [['<b>'], [{}], []]", 'brought in `"<b>", {}`'),
        ("deal", "return []", "made 0 columns"),
        ("collect", "return given[0]", "needs one list of cards"),
        ("collect", "return given[0][0] + given[0][1]", "lost `3, 6, 9, 12` and 3 more"),
    ],
)
def test_a_students_mishap_is_told_in_place(option, body, words):
    table = TrickTable(numbers=True, **{option: define(f"def mine(*given):\n {body}", "mine")})
    table.press("Column 1")
    assert repr(table).startswith("The trick cannot go on.\nYour `mine`") and words in repr(table)
    assert "<b>" not in table._picture.value
    table.press("Undo")
    assert repr(table).startswith("Round 1" if option == "collect" else "The trick cannot")


@given(st.lists(st.sampled_from([*LABELS, "Back", "Next", "Skip"]), max_size=14))
def test_any_presses_leave_21_cards_in_a_well_formed_picture(labels):
    table = TrickTable(seed=1)
    table.press(*labels)
    picture = ElementTree.fromstring(f"<div>{table._picture.value}</div>")
    piles = [node.get("aria-label") for node in picture.iter() if node.get("role") == "img"]
    assert sum(pile.count(",") + 1 for pile in piles) == 21
    table.close()


def test_a_fault_in_a_handler_is_shown(monkeypatch):
    monkeypatch.setattr(Performance, "choose", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in after("Column 1")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"hand": trick.deal_columns}, "deal=deal_columns"),
        ({"hand": [1, 2]}, "has 2 cards"),
        ({"hand": []}, "has 0 cards"),
        ({"deal": [[1], [2], [3]]}, "no brackets"),
        ({"places": [0, 1, 2]}, "each 1, 2 or 3"),
        ({"seed": "a"}, "whole number"),
    ],
)
def test_bad_options_name_their_cause(options, cause):
    with pytest.raises(UsageError, match=cause):
        TrickTable(**options)
