import json
import re

import pytest

from cardkit import check, hint, progress, solution, trick
from cardkit.blackjack import CardDeck
from cardkit.catalogue.courses import KIT
from cardkit.common.usage import UsageError
from cardkit.student.work_folder import FILE_NAME, PROGRESS
from tests.commands import copy_course
from tests.students import define, sample_answer, samples

pytestmark = pytest.mark.usefixtures("new_student")


def deal_columns(hand):
    return [hand[start::3] for start in range(3)]


def restart_kernel():
    PROGRESS._unsaved = {}


@pytest.fixture
def record(new_student, monkeypatch):
    copy_course(new_student)
    monkeypatch.chdir(new_student / "exercises")
    return new_student / FILE_NAME


def test_the_exercise_is_found_by_name_or_is_named():
    assert check(deal_columns).status == "passed"
    assert check(lambda hand: deal_columns(hand), "deal_columns").status == "passed"


def test_a_verdict_shows_cards_with_the_misplaced_ones_marked():
    html = check(lambda hand: deal_columns(hand)[::-1], "deal_columns")._repr_html_()
    assert 'alt="Column 1: 1. Column 2: 2. Column 3: 3."' in html
    assert 'alt="Column 1: 3 (misplaced). Column 2: 2. Column 3: 1 (misplaced)."' in html


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: check(deal_columns([1, 2, 3])), "no brackets"),
        (lambda: check("deal_columns"), "no quotes"),
        (lambda: check(deal_columns, "deal_colums"), "Did you mean deal_columns"),
        (lambda: check(lambda hand: hand), "which exercise you mean"),
        (lambda: check(CardDeck()), r"class itself.*check\(CardDeck\)"),
        (lambda: check(CardDeck.deal), "the whole class"),
        (lambda: hint(None), "no brackets"),
        (lambda: solution("zzz"), "The exercises are"),
    ],
)
def test_a_muddled_call_is_explained(call, words):
    with pytest.raises(UsageError, match=words):
        call()


def test_hints_climb_a_ladder_and_stay_at_its_top():
    hints = KIT["deal_columns"].hints
    shown = [hint(deal_columns).message for _ in range(len(hints) + 1)]
    assert [sum(text in message for text in hints) for message in shown] == [1, 2, 3, 4, 4]
    assert "solution(deal_columns)" in shown[-1] and "solution(" not in shown[0]


def test_each_method_has_hints_of_its_own():
    ladder = KIT["CardDeck"].parts[1].hints
    for asked, text in zip(
        ["CardDeck.construct_deck", "constructDeck", CardDeck().construct_deck], ladder, strict=True
    ):
        assert text in (message := hint(asked).message)
    assert "solution(CardDeck)" in message and "class CardDeck" in solution("deal").message


@pytest.mark.parametrize("name", KIT)
def test_every_exercise_has_a_solution_to_show(name):
    message = solution(name).message
    defined = "main" if name in KIT.projects else name
    assert re.search(rf"(def|class) {defined}\b", message) and "SOLUTION" not in message


def test_progress_outlives_the_kernel(record):
    check(deal_columns)
    check(lambda text: 0, "parse_column")
    restart_kernel()
    message = progress().message
    assert message.startswith("1 of 34 exercises passed.\n")
    assert "✓ deal_columns" in message and "✗ parse_column" in message
    assert "Next: `print_welcome`" in message


def test_a_stub_or_the_reference_leaves_a_pass_alone(record):
    def stub(hand):
        pass

    for answer in (deal_columns, stub, trick.deal_columns):
        check(answer, "deal_columns")
    assert "✓ deal_columns" in progress().message


def test_running_a_solution_notebook_earns_nothing(record, monkeypatch):
    """In the web edition, the kit is imported at the top of the work folder."""
    monkeypatch.setattr("cardkit.student.work_folder._AT_IMPORT", str(record.parent))
    (record.parent / "solutions").mkdir()
    monkeypatch.chdir(record.parent / "solutions")
    check(deal_columns)
    assert json.loads(record.read_bytes())["exercises"] == {}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_format_1_opens_and_keeps_what_it_does_not_know(record, encoding):
    stored = {"format": 1, "exercises": {"steer_to": {"status": "passed"}, "x": {"status": "y"}}}
    record.write_text(json.dumps(stored), encoding=encoding)
    check(deal_columns)
    assert "1 of 34 exercises passed. You have also finished 1 optional" in progress().message
    assert json.loads(record.read_bytes())["exercises"]["x"] == {"status": "y"}


@pytest.mark.parametrize("damage", [b"", b'{"format": 1, "exerc', b"[]", b"\xff\x00\x81"])
def test_a_damaged_record_is_kept_and_reported(record, damage):
    record.write_bytes(damage)
    assert "is damaged" in progress().message
    assert f"kept as {FILE_NAME}.damaged-1" in check(deal_columns).message
    assert record.with_name(f"{FILE_NAME}.damaged-1").read_bytes() == damage
    restart_kernel()
    assert "1 of 34" in progress().message


def test_a_newer_record_is_not_touched(record):
    record.write_bytes(b'{"format": 2}')
    verdict = check(deal_columns)
    assert verdict.status == "passed" and "newer cardkit" in verdict.message
    assert record.read_bytes() == b'{"format": 2}'


@pytest.mark.usefixtures("new_student")
@pytest.mark.parametrize(
    ("mistake", "culprit"), [("init-forgets-self", "__init__"), ("size-out-of-step", "deal")]
)
@pytest.mark.slow
def test_the_cross_goes_on_the_method_that_did_the_harm(mistake, culprit):
    answer = sample_answer("CardDeck", mistake)
    message = check(answer).message
    assert f"✗ `{culprit}`" in message and message.count("✗") == 1
    assert f'hint("CardDeck.{culprit}")' in message


@pytest.mark.parametrize(
    ("outside", "words"),
    [("def shuffle(self): print()", "outside the class"), ("from random import shuffle", "Write")],
)
def test_only_the_students_own_function_counts_as_a_stray_method(outside, words):
    marker = next(s for s in samples() if s.exercise == "CardDeck").source
    deck = define(f"{marker}\ndel Marker.shuffle\n{outside}", "CardDeck")
    assert words in check(deck).message.splitlines()[-1]


def test_progress_lists_only_the_lessons_that_are_under_way(record):
    check(deal_columns)
    for name in ("next_position", "possible_cards", "steer_to"):
        check(sample_answer(name, "right"), name)
    message = progress().message
    assert "makes sense ○ not started" in message and "○ format_board is still to do" in message
    assert "03 Collecting ○ not started\n04 Why it works ✓ all passed\n" in message
