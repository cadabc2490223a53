"""The decks for `play_eights` leave the bots no choice, and bring every known fault to light."""

from random import Random

import pytest

from cardkit.course.eights.play_eights import stacked_decks
from cardkit.course.eights.play_eights.model_game import RIGHT, ModelGame, Outcome
from cardkit.course.eights.play_eights.rule_mistakes import RULE_MISTAKES

DECKS = [deck for deck in vars(stacked_decks).values() if isinstance(deck, stacked_decks.Stacked)]


def play(deck, rules=RIGHT, confirms=False):
    return ModelGame(deck, deck.played(confirms)[1], rules, confirms)


@pytest.mark.parametrize("deck", DECKS, ids=lambda deck: deck.point)
@pytest.mark.parametrize("confirms", [False, True])
def test_the_game_is_forced_in_any_disguise_and_the_model_agrees_with_the_engine(deck, confirms):
    for seed in range(5):
        disguised = deck.disguised(Random(seed))
        (game, typed), model = disguised.played(confirms), play(disguised, confirms=confirms)
        assert model.forced and model.outcome == Outcome(game.winners, len(typed))


@pytest.mark.parametrize("mistake", RULE_MISTAKES, ids=lambda mistake: mistake.id)
def test_wrong_rules_change_the_winners_or_the_questions_on_some_deck(mistake):
    for rules in mistake.when.variants:
        assert any(play(deck, rules).outcome != play(deck).outcome for deck in DECKS)


@pytest.mark.parametrize(("deck", "twin"), stacked_decks.TWINS.items(), ids=lambda deck: deck.point)
def test_twins_have_the_same_plays_and_replies(deck, twin):
    (game, typed), (twins_game, twins_typed) = deck.played(), twin.played()
    assert (game.pile, typed) == (twins_game.pile, twins_typed)
    assert game.moves != twins_game.moves
