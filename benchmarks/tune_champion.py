"""Tune the champion's weights by policy iteration, and print them for cardkit/eights/champion.py.

The champion plays three assignment bots. At each choice, its move and every close rival are
played out on the same hidden cards. A logistic regression then finds the weights that best tell
the better move of each pair from the worse, and the next round plays with those weights.

It takes about eight minutes. Run from the checkout: python -m benchmarks.tune_champion
"""

import copy
import time
from collections.abc import Iterator

import numpy as np

from cardkit.eights import Game, choose_card
from cardkit.eights.bots import play_choice
from cardkit.eights.champion import WEIGHTS, Clues, Numbers, Play, features, options, score
from cardkit.eights.rules import PLAYERS, WILD

# The features of one move less those of another, and how much more of the win the first brought.
Pair = tuple[list[float], float]

NAMES = list(WEIGHTS)
DEALS = (4_000, 10_000, 36_000, 50_000)  # By round. The seeds count up from 0.
CLOSE = 0.8  # A move that scores this much below the best is not worth playing out.


def advance(game: Game, seat: int) -> bool:
    """Make the assignment bots' moves and the forced ones. Return whether `seat` must choose."""
    while not game.winners:
        hand = game.hands[game.seat]
        card = choose_card(hand, game.top, game.suit)
        if card is None:
            game.draw()
        elif game.seat == seat and len(hand) > 1 and (card.rank == WILD or game.playable != [card]):
            return True
        elif card.rank == WILD:
            play_choice(game, card)
        else:
            game.play(card)
    return False


def share(game: Game, seat: int) -> float:
    """Return the seat's part of the win."""
    return (seat in game.winners) / len(game.winners)


def describe(game: Game) -> dict[Play, Numbers]:
    """Return the features of each move that is open to the player."""
    view = game.view()
    clues = Clues(view)
    return {play: features(view, clues, *play) for play in options(view)}


def best(moves: dict[Play, Numbers], weights: Numbers) -> Play:
    """Choose as the champion would with these weights."""
    return max(moves, key=lambda play: score(moves[play], weights))


def play_out(game: Game, play: Play, weights: Numbers) -> float:
    """Make this move in a copy of the game, finish the copy, and return the mover's share."""
    twin = copy.copy(game)
    twin.hands = [hand.copy() for hand in game.hands]
    twin.stock, twin.pile, twin.moves = game.stock.copy(), game.pile.copy(), game.moves.copy()
    play_choice(twin, play)
    while advance(twin, game.seat):
        play_choice(twin, best(describe(twin), weights))
    return share(twin, game.seat)


def pairs(game: Game, seat: int, weights: Numbers) -> Iterator[Pair]:
    """Play the game to its end, and yield each rival move that would have changed the result."""
    rivals = []
    while advance(game, seat):
        moves = describe(game)
        chosen = best(moves, weights)
        for play, described in moves.items():
            difference = {name: described[name] - moves[chosen][name] for name in NAMES}
            if play != chosen and score(difference, weights) > -CLOSE:
                rivals.append((difference, play_out(game, play, weights)))
        play_choice(game, chosen)
    for difference, result in rivals:
        if gain := result - share(game, seat):
            yield list(difference.values()), gain


def fit(found: list[Pair]) -> Numbers:
    """Fit a logistic regression by Newton's method, with a slight pull towards zero."""
    gains = np.array([gain for _, gain in found])
    better = np.array([difference for difference, _ in found]) * np.sign(gains)[:, None]
    vector, pull = np.zeros(len(NAMES)), 0.1 * np.eye(len(NAMES))
    for _ in range(10):
        wrong = 1 / (1 + np.exp(better @ vector))
        slope = (abs(gains) * wrong) @ better - pull @ vector
        curve = (better.T * abs(gains) * wrong * (1 - wrong)) @ better + pull
        vector += np.linalg.solve(curve, slope)
    return {name: round(float(weight), 2) for name, weight in zip(NAMES, vector, strict=True)}


def main() -> None:
    """Start from all zeros. Each round has new deals, and the fit keeps the last round's too."""
    weights, first, start = dict.fromkeys(NAMES, 0.0), 0, time.perf_counter()
    earlier: list[Pair] = []
    for deals in DEALS:
        found: list[Pair] = []
        won = 0.0
        for seed in range(first, first + deals):
            game, seat = Game(seed), seed % PLAYERS
            found += pairs(game, seat, weights)
            won += share(game, seat)
        weights, earlier, first = fit(earlier + found), found, first + deals
        seconds = time.perf_counter() - start
        print(f"# {deals:,} deals: won {won / deals:.1%}, {len(found):,} pairs, {seconds:.0f} s")
    print("WEIGHTS = {")
    for name, weight in weights.items():
        print(f'    "{name}": {weight},')
    print("}")


if __name__ == "__main__":
    main()
