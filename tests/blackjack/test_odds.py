"""The exact odds against published figures, and both simulations against the exact odds."""

import math
from fractions import Fraction

import pytest

from cardkit import card
from cardkit.blackjack import CardDeck, exact_odds, simulate, simulate_fast
from cardkit.common.usage import UsageError

# Percentages for 17 to 26, and for a bust, by (decks, hits soft 17).
TABLE = {
    (1, False): "14.5830 13.8063 13.4820 17.5806 12.1895 "
    "7.2401 6.5746 5.6904 4.9077 3.9458 28.3585",
    (1, True): "13.4441 13.9694 13.6757 17.7783 12.3840 7.3362 6.6558 5.7726 4.9769 4.0070 28.7485",
    (6, False): "14.5245 13.9258 13.3685 17.9527 12.0364 "
    "7.2591 6.4946 5.6672 4.8316 3.9397 28.1921",
}


def bust(odds):
    return sum(odds[score] for score in range(22, 27))


def deviations(counts, odds):
    """How many standard deviations the worst score is from its expected count."""
    hands = sum(counts.values())
    return max(
        abs(counts[score] - hands * p) / math.sqrt(hands * p * (1 - p)) for score, p in odds.items()
    )


@pytest.mark.parametrize("rules", TABLE)
def test_exact_odds(rules):
    odds = exact_odds(*rules)
    assert list(odds) == list(range(17, 27)) and sum(odds.values()) == 1
    assert {type(chance) for chance in odds.values()} == {Fraction}
    assert [f"{float(100 * p):.4f}" for p in [*odds.values(), bust(odds)]] == TABLE[rules].split()


def test_up_cards_against_wizard_of_odds_appendix_2b():
    assert round(float(bust(exact_odds(up_card="A"))), 5) == 0.11654
    assert round(float(bust(exact_odds(up_card=6))), 6) == 0.420823


def test_an_up_card_may_be_a_card_or_a_rank():
    assert exact_odds(up_card=card("KH")) == exact_odds(up_card="ten") == exact_odds(up_card="QS")


@pytest.mark.parametrize(
    "rules",
    [{}, {"hits_soft_17": True}, {"decks": 6}, {"up_card": "A"}, {"decks": 2, "up_card": 6}],
)
def test_the_fast_path_follows_the_rules(rules):
    counts = simulate_fast(3_000_001, seed=1, **rules)
    assert sum(counts.values()) == 3_000_001
    assert deviations(counts, exact_odds(**rules)) < 4.5


def test_the_fast_path_deals_without_replacement():
    """A hundred decks are as good as dealing with replacement, and one deck is far from that."""
    assert deviations(simulate_fast(3_000_000, seed=1), exact_odds(decks=100)) > 10


def test_the_linked_deck_follows_the_rules():
    assert deviations(simulate(CardDeck(seed=1), 30_000), exact_odds()) < 4.5


def test_a_seed_gives_these_hands_on_every_python():
    assert list(simulate(CardDeck(seed=1), 100).values()) == [22, 7, 15, 15, 9, 7, 8, 9, 4, 4]
    assert list(simulate_fast(100, seed=1).values()) == [13, 10, 14, 22, 10, 7, 9, 6, 6, 3]


@pytest.mark.parametrize("count", [0, -5, "100", 2.5, None, True])
def test_a_bad_count_is_explained(count):
    for call in (simulate_fast, lambda hands: simulate(CardDeck(), hands)):
        with pytest.raises(UsageError, match=f"number of hands must be .*{count}"):
            call(count)
    with pytest.raises(UsageError, match="number of decks"):
        exact_odds(count)


@pytest.mark.parametrize(
    ("options", "words"),
    [({"up_card": 11}, "up-card"), ({"hits_soft_17": "no"}, "True or"), ({"seed": "x"}, "seed")],
)
def test_a_bad_option_is_explained(options, words):
    with pytest.raises(UsageError, match=words):
        simulate_fast(1, **options)
