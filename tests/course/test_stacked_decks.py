"""The decks for `play_eights` leave the bots no choice, and bring every known fault to light."""

from random import Random

import pytest

from cardkit import cards
from cardkit.course.eights import stacked_decks
from cardkit.course.eights.faulty_games import FaultyGame, Outcome
from cardkit.course.eights.game_diagnosis import FAULTS

DECKS = [deck for deck in vars(stacked_decks).values() if isinstance(deck, stacked_decks.Stacked)]


def play(deck, fault="", confirms=False):
    return FaultyGame(deck.dealt(), cards(deck.stock), deck.played(confirms)[1], fault, confirms)


@pytest.mark.parametrize("deck", DECKS, ids=lambda deck: deck.point)
@pytest.mark.parametrize("confirms", [False, True])
def test_the_game_is_forced_in_any_disguise_and_the_model_agrees_with_the_engine(deck, confirms):
    for seed in range(5):
        disguised = deck.disguised(Random(seed))
        (game, typed), model = disguised.played(confirms), play(disguised, confirms=confirms)
        assert model.forced and model.outcome == Outcome(game.winners, len(typed))


@pytest.mark.parametrize("fault", [fault for _, faults in FAULTS.values() for fault in faults])
def test_a_fault_changes_the_winners_or_the_questions_on_some_deck(fault):
    assert any(play(deck, fault).outcome != play(deck).outcome for deck in DECKS)


@pytest.mark.parametrize(("deck", "twin"), stacked_decks.TWINS.items(), ids=lambda deck: deck.point)
def test_twins_have_the_same_plays_and_replies(deck, twin):
    (game, typed), (twins_game, twins_typed) = deck.played(), twin.played()
    assert (game.pile, typed) == (twins_game.pile, twins_typed)
    assert game.moves != twins_game.moves
