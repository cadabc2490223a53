import copy
import dataclasses
import gc
import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardkit import card, cards
from cardkit.common.usage import UsageError
from cardkit.eights import Game, IllegalMoveError, Move, assignment_bot, play_bots, random_bot
from cardkit.eights.bots import move, play_choice
from cardkit.playing_cards import SUITS, Card, full_deck

seeds = st.integers(0, 2**40)
rules = st.sampled_from(["reshuffle", "name"])


def stacked(first, rest, **options):
    """Seat 0 holds `first`, the others hold spare cards, and `rest` is what the deal leaves."""
    spare = [one for one in full_deck() if one not in cards(f"{first} {rest}") and one.rank != "8"]
    hands = [cards(first), spare[:6], spare[6:12], spare[12:18]]
    return Game(1, deck=[hand[n] for n in range(6) for hand in hands] + cards(rest), **options)


def state(game):
    return copy.deepcopy({k: v for k, v in vars(game).items() if k != "_random"})


def positions(seed, first_eight="reshuffle"):
    game = Game(seed, first_eight=first_eight)
    random.seed(seed)
    yield game
    while not game.over:
        move(game, random_bot)
        yield game


@given(seeds, rules)
def test_every_card_is_in_one_place_and_the_right_seats_win(seed, first_eight):
    for steps, game in enumerate(positions(seed, first_eight)):
        assert sorted([*sum(game.hands, []), *game.stock, *game.pile]) == sorted(full_deck())
        assert steps <= 52 + 27 and game.top is game.pile[-1]
        assert game.over or all(game.hands)
    sizes = list(map(len, game.hands))
    assert 0 in sizes or not game.stock
    assert game.winners == [seat for seat in range(4) if sizes[seat] == min(sizes)]


@given(seeds, rules)
def test_a_game_replays_from_its_seed_and_moves(seed, first_eight):
    *_, game = positions(seed, first_eight)
    assert state(Game.replay(game.seed, game.moves, first_eight=first_eight)) == state(game)


@given(st.integers(0, 20))
def test_whatever_is_not_due_is_refused_and_changes_nothing(seed):
    for game in positions(seed):
        before, due = state(game), game.due
        tries = [("play", one) for one in full_deck() if due != "play" or one not in game.playable]
        tries += [("draw", None)] * (due != "draw") + [("name", "H")] * (due != "name")
        tries += [("play", "5H"), ("play", None), ("name", "hearts"), ("name", []), ("pass", None)]
        for action, what in tries:
            with pytest.raises(IllegalMoveError):
                game.make(action, what)
        assert state(game) == before


def test_a_seed_deals_the_same_on_every_python():
    game = play_bots(14)
    assert Game(14).hands[0] == cards("8C AC 4S QH 2C 10D")
    assert (game.winners, game.turns, game.pile[0]) == ([0], 21, card("KS"))
    assert Game().seed != Game().seed


def test_moves_of_another_deal_do_not_replay():
    with pytest.raises(IllegalMoveError):
        Game.replay(2, play_bots(1).moves)
    with pytest.raises(IllegalMoveError, match="Move 1 does not belong"):
        Game.replay(1, [Move(2, "play", card("3C"), "C")])


def test_an_eight_as_the_first_card_goes_back_or_is_named():
    hand = "2S 3S 4S 5S 6S 7S"
    game = stacked(hand, "8H 8D 8C KH")
    assert (game.top, sorted(game.stock), game.due) == (card("KH"), cards("8C 8D 8H"), "draw")
    game = stacked(hand, "8H 8D 8C KH", first_eight="name")
    assert (game.top, game.stock, game.due) == (card("8H"), cards("8D 8C KH"), "name")
    game.name_suit("S")
    assert (game.seat, game.turns, game.playable) == (0, 0, cards(hand))


def test_the_last_card_of_the_stock_is_played_and_named_before_the_end():
    game = stacked("2S 3S 4S 5S 6S 7S", "KH 9S 8D")
    assert [game.draw(), game.draw(), game.due] == [card("9S"), card("8D"), "play"]
    game.play(card("8D"))
    game.name_suit("C")
    assert game.winners == [1, 2, 3]
    assert [one.action for one in game.moves] == ["draw", "draw", "play", "name"]


def test_a_last_eight_ends_the_game_at_once():
    game = next(game for game in map(play_bots, range(99)) if game.top.rank == "8" and game.stock)
    assert game.moves[-1].action == "play" and game.hands[game.winners[0]] == []


@pytest.mark.parametrize("choice", [(card("8C"), "clubs"), card("AC"), [card("8C")], 0, None])
def test_a_bots_illegal_answer_changes_nothing(choice):
    game = Game(14)
    before = state(game)
    with pytest.raises(IllegalMoveError):
        play_choice(game, choice)
    assert state(game) == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seed": "1"}, "whole number"),
        ({"first_eight": "keep"}, '"reshuffle" or "name"'),
        ({"deck": "AS 2S"}, "26 cards or more"),
        ({"deck": [*full_deck(), "AS"]}, "♠A more than once"),
        ({"deck": ["AS", "1X"]}, "'1X' is not a card"),
        ({"deck": 52}, "list of cards"),
        ({"deck": sorted(full_deck())[4:30]}, "only eights"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(UsageError, match=cause):
        Game(**options)


@given(seeds)
def test_a_view_leads_to_no_hidden_card_and_cannot_be_changed(seed):
    for game in positions(seed):
        view, found, waiting = game.view(), set(), [game.view()]
        while waiting:
            item = waiting.pop()
            assert not isinstance(item, list | dict | set | Game)
            if isinstance(item, Card):
                found.add(item)
            elif not isinstance(item, type):
                waiting += gc.get_referents(item)
        assert found == {*game.hands[game.seat], *game.pile}
        assert [one[:2] for one in view.moves] == [one[:2] for one in game.moves]
    with pytest.raises(dataclasses.FrozenInstanceError):
        view.suit = SUITS[0]


def test_play_bots_is_the_engine_with_four_assignment_bots():
    for seed in range(3000):
        game = Game(seed)
        while not game.over:
            move(game, assignment_bot)
        assert vars(game) | {"_random": None} == vars(play_bots(seed)) | {"_random": None}


def test_a_sample_agrees_with_the_figures_from_a_million_games():
    """Each figure may be out by four standard errors, and by its own rounding."""
    games = [play_bots(seed) for seed in range(30_000)]
    figures = [
        (0.3625, 0.00005, lambda game: all(game.hands)),
        (0.0797, 0.00005, lambda game: len(game.winners) > 1),
        (27.25, 0.005, lambda game: game.turns),
        *(
            (share, 0.0005, lambda game, seat=seat: (seat in game.winners) / len(game.winners))
            for seat, share in enumerate((0.277, 0.257, 0.240, 0.226))
        ),
    ]
    for figure, rounding, measure in figures:
        values = list(map(measure, games))
        mean = sum(values) / len(values)
        error = math.sqrt(sum((value - mean) ** 2 for value in values)) / len(values)
        assert abs(mean - figure) < 4 * error + rounding
