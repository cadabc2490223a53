"""The dealer's hands a second beside three peers, and the fast path's memory.

Needs `pip install ".[benchmark]"`. Run from the checkout: python -m benchmarks.dealer
"""

import random
import statistics
import sys
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable, Mapping

import pydealer
import pyspiel

from cardkit.blackjack import CardDeck, hand_value, simulate, simulate_fast
from cardkit.playing_cards import Card, card, full_deck

ROUNDS = 5
MOST_AGAINST_A_LIST, LEAST_AGAINST_OPENSPIEL, MOST_GROWTH = 1.25, 300, 1.1
_STAND = 1


def plain_list(hands: int) -> Mapping[int, int]:
    """One list and `random.shuffle`, with the kit's `hand_value`. Dealing is moving an index."""
    deck, counts = full_deck(), Counter[int]()
    for _ in range(hands):
        random.shuffle(deck)
        hand: list[Card] = []
        while hand_value(hand) < 17:
            hand.append(deck[len(hand)])
        counts[hand_value(hand)] += 1
    return counts


def with_pydealer(hands: int) -> Mapping[int, int]:
    """Its deck shuffles and deals. It has no blackjack, so the kit's `hand_value` scores."""
    deck, counts = pydealer.Deck(), Counter[int]()
    ours = {theirs.name: card(theirs.name) for theirs in deck}
    for _ in range(hands):
        deck.shuffle()
        dealt, hand = [], list[Card]()
        while hand_value(hand) < 17:
            dealt.append(deck.deal(1)[0])
            hand.append(ours[dealt[-1].name])
        counts[hand_value(hand)] += 1
        deck.add(dealt)
    return counts


def with_openspiel(hands: int) -> Mapping[int, int]:
    """A whole game, with a player who stands at once. Each card is picked from Python."""
    game, counts = pyspiel.load_game("blackjack"), Counter[int]()
    for _ in range(hands):
        state = game.new_initial_state()
        while not state.is_terminal():
            chance = state.is_chance_node()
            state.apply_action(random.choice(state.legal_actions()) if chance else _STAND)
        counts[state.get_best_player_total(state.dealer_id())] += 1
    return counts


CONTENDERS: dict[str, tuple[Callable[[int], Mapping[int, int]], int]] = {
    "plain list": (plain_list, 100_000),
    "linked deck": (lambda hands: simulate(CardDeck(), hands), 100_000),
    "pydealer": (with_pydealer, 20_000),
    "OpenSpiel": (with_openspiel, 50_000),
    "simulate_fast": (simulate_fast, 20_000_000),
}


def peak_bytes(hands: int) -> int:
    """NumPy reports its arrays to tracemalloc."""
    tracemalloc.start()
    simulate_fast(hands)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> int:
    """Let the contenders take turns, and print the median of each ratio over the rounds."""
    rates: dict[str, list[float]] = {name: [] for name in CONTENDERS}
    busts = {}
    simulate_fast(1)  # Loads NumPy and builds the table.
    for _ in range(ROUNDS):
        for name, (play, hands) in CONTENDERS.items():
            start = time.perf_counter()
            counts = play(hands)
            rates[name].append(hands / (time.perf_counter() - start))
            busts[name] = sum(count for score, count in counts.items() if score > 21) / hands

    def ratio(one: str, other: str) -> float:
        return statistics.median(a / b for a, b in zip(rates[one], rates[other], strict=True))

    print(f"{'':14}{'hands a second':>16}{'time, list = 1':>16}{'bust':>8}")
    for name in CONTENDERS:
        rate = statistics.median(rates[name])
        print(f"{name:14}{rate:16,.0f}{ratio('plain list', name):16.4f}{busts[name]:8.1%}")
    linked, fast = ratio("plain list", "linked deck"), ratio("simulate_fast", "OpenSpiel")
    small, large = peak_bytes(10**6), peak_bytes(10**8)
    print(f"Linked time against the list: {linked:.2f} (target: at most {MOST_AGAINST_A_LIST})")
    print(f"Fast path against OpenSpiel: {fast:.0f} (target: at least {LEAST_AGAINST_OPENSPIEL})")
    print(f"Peak memory: {small:,} bytes for 10^6 hands, {large / small:.2f} times that for 10^8")
    met = linked <= MOST_AGAINST_A_LIST and fast >= LEAST_AGAINST_OPENSPIEL
    return int(not (met and large / small <= MOST_GROWTH))


if __name__ == "__main__":
    sys.exit(main())
