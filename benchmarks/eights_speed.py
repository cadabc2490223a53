"""Games of Crazy Eights a second: `play_bots` beside OpenSpiel driven from Python.

The tasks differ a little. OpenSpiel deals five cards, not six, and would play on after the stock
runs out, so its driver stops after 27 draws. That driver has no strategy: it takes the first
legal action, while our bots save their eights and name their commonest suit.

Needs `pip install ".[benchmark]"`. Run from the checkout: python -m benchmarks.eights_speed
"""

import random
import statistics
import sys
import time
from collections.abc import Callable

from benchmarks.eights_oracle import DRAW, LAST_SEAT_DEALS, NUMBERS, load_openspiel
from cardkit.eights import play_bots
from cardkit.eights.rules import WILD

ROUNDS, GAMES = 9, 5_000
LEAST_AGAINST_OPENSPIEL = 1
_DEALT, _STOCK = 20, 27


def with_cardkit(games: int) -> int:
    """Play seeded games of four assignment bots, and return the number of turns."""
    return sum(play_bots(seed).turns for seed in range(games))


def with_openspiel(games: int) -> int:
    """Deal from a list, which is quicker than asking for chance outcomes. Return the turns."""
    game, deck, turns = load_openspiel(), list(NUMBERS.values()), 0
    eights = {number for card, number in NUMBERS.items() if card.rank == WILD}
    for _ in range(games):
        random.shuffle(deck)
        while deck[_DEALT] in eights:
            random.shuffle(deck)
        state = game.new_initial_state()
        apply, legal = state.apply_action, state.legal_actions
        apply(LAST_SEAT_DEALS)
        for number in deck[: _DEALT + 1]:
            apply(number)
        stock = deck[-_STOCK:]
        while stock and (actions := legal()):
            action = actions[0]
            apply(action)
            if action == DRAW:
                apply(stock.pop())
            elif action < DRAW:
                turns += 1
    return turns


CONTENDERS: dict[str, Callable[[int], int]] = {
    "play_bots": with_cardkit,
    "OpenSpiel": with_openspiel,
}


def main() -> int:
    """Let the contenders take turns, and print the median of the ratio over the rounds."""
    random.seed(0)
    rates: dict[str, list[float]] = {name: [] for name in CONTENDERS}
    turns = {}
    for _ in range(ROUNDS):
        for name, play in CONTENDERS.items():
            start = time.perf_counter()
            turns[name] = play(GAMES) / GAMES
            rates[name].append(GAMES / (time.perf_counter() - start))

    print(f"{'':12}{'games a second':>16}{'turns a game':>14}")
    for name in CONTENDERS:
        print(f"{name:12}{statistics.median(rates[name]):16,.0f}{turns[name]:14.1f}")
    ratios = [ours / theirs for ours, theirs in zip(*rates.values(), strict=True)]
    ratio = statistics.median(ratios)
    print(f"play_bots against OpenSpiel: {ratio:.2f} (target: at least {LEAST_AGAINST_OPENSPIEL})")
    print(f"The {ROUNDS} rounds gave {min(ratios):.2f} to {max(ratios):.2f}.")
    return int(ratio < LEAST_AGAINST_OPENSPIEL)


if __name__ == "__main__":
    sys.exit(main())
