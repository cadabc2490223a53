from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardkit import card, cards, trick
from cardkit.runner import run, script
from cardkit.trick.game import NO_CARD_FITS, Trick

NUMBERS = list(range(1, 22))
EXAMPLE_B = cards("♠A ♢2 ♡3 ♠4 ♡5 ♠6 ♠7 ♠8 ♡9 ♠Q ♠J ♡Q ♠K ♣A ♣2 ♣3 ♢4 ♣5 ♢6 ♣7 ♢8")


def one_round(hand, answer, order):
    return trick.collect_columns(trick.deal_columns(hand), answer, order)


def honestly(game, secret):
    while not game.finished:
        game.choose([secret in column for column in game.deal()].index(True) + 1)
    return game


def test_example_a():
    hand = NUMBERS
    for answer, order, after in [
        (3, None, "1 4 7 10 13 16 19 3 6 9 12 15 18 21 2 5 8 11 14 17 20"),
        (3, (1, 3, 2), "1 10 19 9 18 5 14 7 16 6 15 2 11 20 4 13 3 12 21 8 17"),
        (1, None, "10 18 7 15 20 3 8 1 9 14 6 11 13 21 19 5 16 2 4 12 17"),
    ]:
        hand = one_round(hand, answer, order)
        assert hand == [int(number) for number in after.split()]
    assert hand[10] == 6


def test_example_b():
    hand = one_round(EXAMPLE_B, 3, (2, 3, 1))
    assert hand == cards("♢2 ♡5 ♠8 ♠J ♣A ♢4 ♣7 ♡3 ♠6 ♡9 ♡Q ♣2 ♣5 ♢8 ♠A ♠4 ♠7 ♠Q ♠K ♣3 ♢6")
    hand = one_round(hand, 2, (3, 2, 1))
    assert hand == cards("♠8 ♢4 ♠6 ♣2 ♠A ♠Q ♢6 ♡5 ♣A ♡3 ♡Q ♢8 ♠7 ♣3 ♢2 ♠J ♣7 ♡9 ♣5 ♠4 ♠K")
    assert one_round(hand, 1, (2, 1, 3))[10] == one_round(hand, 1, (3, 1, 2))[10] == card("3H")


def test_the_board_has_the_assignments_layout():
    lines = trick.format_board(trick.deal_columns(EXAMPLE_B)).splitlines()
    assert lines[:3] == [" 1 |  2 |  3", "--------------", "♠A | ♢2 | ♡3 |"]
    assert len(lines) == 9


@given(st.permutations(NUMBERS))
def test_all_21_cards_are_found(hand):
    assert [honestly(Trick(hand), secret).card for secret in hand] == hand


def test_exactly_six_answer_sequences_fit_no_card():
    impossible = []
    for answers in product("123", repeat=3):
        result = run(trick.play_trick, [NUMBERS], typist=script(*answers))
        fitting = trick.possible_cards(NUMBERS, [int(answer) for answer in answers])
        assert fitting == ([] if result.value is None else [result.value])
        if result.value is None:
            assert result.dialogue.screens[-1].strip() == NO_CARD_FITS
            impossible.append("".join(answers))
    assert impossible == ["111", "133", "211", "233", "311", "333"]


def test_next_position_agrees_with_a_real_round():
    moved = [one_round(NUMBERS, (n - 1) % 3 + 1, None).index(n) + 1 for n in NUMBERS]
    assert moved == [trick.next_position(n) for n in NUMBERS]


def test_steering_brings_every_card_to_every_position():
    hand = list(range(27))
    for position, secret in product(range(1, 28), hand):
        assert honestly(Trick(hand, trick.steer_to(position)), secret).hand[position - 1] == secret


def test_a_seed_gives_the_same_hand_on_every_python():
    assert trick.new_hand(seed=1)[:6] == cards("JS 10C QH 10D 3C KH")


def test_undo_returns_to_the_same_table():
    game = Trick(NUMBERS)
    first = game.deal()
    game.choose(2)
    game.deal()
    game.undo()
    assert (game.deal(), game.answers, game.candidates) == (first, [], NUMBERS)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: trick.deal_columns([1, 2]), "2 cards"),
        (lambda: trick.collect_columns([[1], [2], [3]], 0), "not 0"),
        (lambda: trick.collect_columns([[1], [2], [3]], 1, (1, 2, 3)), "column 1 in place 2"),
        (lambda: trick.next_position(22), "not 22"),
        (lambda: trick.steer_to(0), "not 0"),
        (lambda: Trick([1, 1, 2]), "more than once"),
        (lambda: Trick(list(range(30))), "With 30 cards"),
        (lambda: Trick(NUMBERS).choose(4), "not 4"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
