"""The champion is legal, repeatable, right in clear positions, and stronger than the plain bot."""

import random

import pytest

from cardkit.eights import Game, Move, View, assignment_bot, champion_bot, is_playable, random_bot
from cardkit.eights.bots import move
from cardkit.eights.champion import WEIGHTS, Clues, features, forecast, options, suit_beliefs
from cardkit.playing_cards import SUITS, card, cards, full_deck

UNTUNED = 2 * 10**9  # The weights were tuned on smaller seeds.


def position(hand, top, *, sizes=(5, 5, 5), stock=20, moves=()):
    """The view from seat 0. `sizes` are the hands of seats 1, 2 and 3."""
    held, top = tuple(cards(hand)), card(top)
    return View(
        seat=0,
        hand=held,
        playable=tuple(one for one in held if is_playable(one, top, top.suit)),
        top=top,
        suit=top.suit,
        pile=(*(made.card for made in moves if made.action == "play"), top),
        hand_sizes=(len(held), *sizes),
        stock_size=stock,
        moves=(*moves, Move(3, "play", top, top.suit)),
    )


def played(seat, name):
    return Move(seat, "play", card(name), card(name).suit)


def next_player_lacks(suit):
    """Seat 1 cannot follow a two, draws the three of its suit, and plays that."""
    return (played(0, f"2{suit}"), Move(1, "draw", None, suit), played(1, f"3{suit}"))


def views(games):
    """Every view in which a card is due, with random play to reach odd positions."""
    random.seed(0)
    for game in games:
        while not game.over:
            if game.due == "play":
                yield game.view()
            move(game, random_bot)


def varied_games():
    for seed in range(100):
        yield Game(seed)
        yield Game(seed, first_eight="name")
        short = random.Random(seed).sample(full_deck(), 26 + seed % 10)
        yield Game(seed, deck=short, first_eight="name")


def test_every_answer_is_legal():
    for view in views(varied_games()):
        chosen, suit = champion_bot(view)
        assert chosen in view.playable
        assert suit in SUITS if chosen.rank == "8" else suit == chosen.suit


def test_the_same_view_gets_the_same_answer_and_no_chance_is_used():
    seen = list(views(Game(seed) for seed in range(30)))
    state = random.getstate()
    forwards = [champion_bot(view) for view in seen]
    assert [champion_bot(view) for view in reversed(seen)] == forwards[::-1]
    assert random.getstate() == state


def test_every_feature_has_a_weight_and_every_forecast_is_a_chance():
    for view in views(varied_games()):
        if len(view.hand) > 1:
            clues, play = Clues(view), options(view)[-1]
            assert list(features(view, clues, *play)) == list(WEIGHTS)
            draws, in_force = forecast(clues, *play)
            assert all(0 <= chance <= 1 + 1e-9 for chance in (*draws, *in_force.values()))
            assert sum(in_force.values()) == pytest.approx(1)


def test_it_copes_when_only_eights_are_unseen():
    hand = cards("5H 5S")
    pile = [one for one in full_deck() if one.rank != "8" and one not in hand]
    moves = [played(0, one) for one in pile if one != card("5D")]
    assert champion_bot(position(hand, "5D", sizes=(1, 1, 1), stock=1, moves=moves))[0] in hand


def test_a_draw_rules_out_a_suit_until_the_player_keeps_another_card():
    moves = next_player_lacks("C")
    assert suit_beliefs(position("5S", "5H", moves=moves))[1] == {"C": 0, "D": 1, "H": 1, "S": 1}
    draw = Move(1, "draw", None, "D")
    moves += (played(2, "3D"), draw, draw, played(1, "4D"))
    hunch = suit_beliefs(position("5S", "5H", moves=moves))[1]
    assert hunch["D"] == 0 < hunch["C"] < hunch["H"] == hunch["S"]


@pytest.mark.parametrize(
    ("hand", "top", "right", "suit"),
    [
        pytest.param("8S 2C 9H KD JS", "5H", "9H", "H", id="saves an eight"),
        pytest.param("8H 9H", "5H", "9H", "H", id="keeps an eight to go out with"),
        pytest.param("8S KD", "5H", "8S", "D", id="names the suit of its last card"),
        pytest.param("8C 2S 9S KS", "5H", "8C", "S", id="names its only suit"),
        pytest.param("9H 5S 2S KS", "5H", "5S", "S", id="turns to its long suit"),
    ],
)
def test_a_clear_position(hand, top, right, suit):
    assert champion_bot(position(hand, top)) == (card(right), suit)


@pytest.mark.parametrize("suit", "CS")
def test_it_blocks_a_player_who_is_about_to_go_out(suit):
    view = position("5C 5S 9H KH", "5H", sizes=(1, 5, 5), moves=next_player_lacks(suit))
    assert champion_bot(view) == (card(f"5{suit}"), suit)


@pytest.mark.parametrize("suit", "CS")
def test_in_the_lead_it_makes_the_next_player_draw_the_last_card(suit):
    view = position("5C 5S 9H KH", "5H", sizes=(6, 7, 7), stock=1, moves=next_player_lacks(suit))
    assert champion_bot(view) == (card(f"5{suit}"), suit)


def test_it_beats_the_assignment_bot():
    """An equal bot wins exactly 25% of these games, and the champion about 29% in the long run.

    The standard error of this sample is 0.6 points, so the bar is over three from either.
    """
    deals, won = 1_000, 0.0
    for seed in range(UNTUNED, UNTUNED + deals):
        for seat in range(4):
            game = Game(seed)
            while not game.over:
                move(game, champion_bot if game.seat == seat else assignment_bot)
            won += (seat in game.winners) / len(game.winners)
    assert won / (4 * deals) > 0.27
