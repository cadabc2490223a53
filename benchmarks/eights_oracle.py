"""The legal cards of our Crazy Eights against OpenSpiel's, at every play and every draw.

Both engines get the same cards and the same random moves. OpenSpiel is an oracle for the legal
cards only: it lets a player draw at will, and it ends and scores a game in its own way.

Needs `pip install ".[benchmark]"`. Run from the checkout: python -m benchmarks.eights_oracle
"""

import random
import sys
from collections.abc import Iterator
from typing import Any

import pyspiel

from cardkit.eights import Game
from cardkit.eights.rules import PLAYERS
from cardkit.playing_cards import RANKS, SUITS, Card

GAMES, MOST_SHOWN = 10_000, 5

# OpenSpiel's actions. It numbers the cards from the two of clubs to the ace of spades.
_CARDS = [Card(rank, suit) for rank in (*RANKS[1:], "A") for suit in "CDHS"]
NUMBERS = {card: number for number, card in enumerate(_CARDS)}
DRAW, NAME_CLUBS, LAST_SEAT_DEALS = 52, 54, 55


def load_openspiel() -> Any:
    """Return OpenSpiel's game, set as near to our rules as it goes."""
    rules = {
        "players": PLAYERS,
        "max_draw_cards": 52,
        "max_turns": 1000,
        "reshuffle": False,
        "use_special_cards": False,
    }
    return pyspiel.load_game("crazy_eights", rules)


def positions(state: Any, game: Game, chance: random.Random) -> Iterator[tuple[Game, set[Card]]]:
    """Play one game in both engines. Before each play or draw, yield it and OpenSpiel's cards."""
    apply = state.apply_action_with_legality_check
    apply(LAST_SEAT_DEALS)
    # OpenSpiel deals five cards, so each seat draws its sixth on its first turn.
    *rounds, last_round = zip(*game.hands, strict=True)
    sixth = dict(enumerate(last_round))
    for card in [*(card for dealt in rounds for card in dealt), game.top]:
        apply(NUMBERS[card])

    def draw(card: Card) -> None:
        apply(DRAW)
        apply(NUMBERS[card])

    while not game.over:
        if game.seat in sixth:
            draw(sixth.pop(game.seat))
        if game.due == "name":
            game.name_suit(chance.choice(SUITS))
            apply(NAME_CLUBS + "CDHS".index(game.suit))
            continue
        yield game, {_CARDS[action] for action in state.legal_actions() if action < DRAW}
        if game.playable:
            game.play(chance.choice(game.playable))
            apply(NUMBERS[game.top])
        else:
            draw(game.draw())


def main() -> int:
    """Compare the positions. A game stops at a difference, as the engines then part ways."""
    openspiel, chance = load_openspiel(), random.Random(0)
    compared = differed = 0
    for seed in range(GAMES):
        for game, theirs in positions(openspiel.new_initial_state(), Game(seed), chance):
            compared += 1
            if set(game.playable) != theirs:
                differed += 1
                if differed <= MOST_SHOWN:
                    print(
                        f"Seed {seed}, on {game.top} with suit {game.suit}: "
                        f"we allow {sorted(game.playable)}, and OpenSpiel {sorted(theirs)}."
                    )
                break
    print(f"{GAMES:,} games: {compared:,} positions compared, {differed:,} differed (target: 0)")
    return int(differed > 0)


if __name__ == "__main__":
    sys.exit(main())
