"""The blackjack dealer: a reference version of every exercise in lessons 05 to 07."""

from cardkit.blackjack.dealer import hand_value, play_dealer, simulate
from cardkit.blackjack.deck import CardDeck
from cardkit.blackjack.fast import simulate_fast
from cardkit.blackjack.linked import Node, append, length, link, node_at, push, remove, reverse
from cardkit.blackjack.odds import exact_odds
from cardkit.blackjack.results import format_results, percentages, plot_results

__all__ = [
    "CardDeck",
    "Node",
    "append",
    "exact_odds",
    "format_results",
    "hand_value",
    "length",
    "link",
    "node_at",
    "percentages",
    "play_dealer",
    "plot_results",
    "push",
    "remove",
    "reverse",
    "simulate",
    "simulate_fast",
]
