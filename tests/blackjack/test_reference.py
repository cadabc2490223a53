from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardkit import blackjack, cards
from cardkit.blackjack import CardDeck, format_results, hand_value, link, simulate
from cardkit.playing_cards import full_deck


def items(head):
    return [] if head is None else [head.card, *items(head.next)]


@given(st.lists(st.integers(0, 4), max_size=8), st.integers(0, 4))
def test_a_chain_behaves_as_a_list_does(values, value):
    assert items(blackjack.push(link(values), value)) == [value, *values]
    assert items(blackjack.append(link(values), value)) == [*values, value]
    assert items(blackjack.reverse(link(values))) == values[::-1]
    assert blackjack.length(link(values)) == len(values)
    assert [blackjack.node_at(link(values), i).card for i in range(len(values))] == values
    left = list(values)
    if value in left:
        left.remove(value)
    assert items(blackjack.remove(link(values), value)) == left


@pytest.mark.parametrize("index", [-1, 2])
def test_there_is_no_node_beyond_the_ends(index):
    with pytest.raises(IndexError, match="has 2 nodes"):
        blackjack.node_at(link("AS 2S"), index)


def test_a_deck_deals_every_card_once_and_takes_them_back():
    deck = CardDeck(seed=2)
    deck.shuffle()
    assert len(deck) == 0
    deck.constructDeck()
    deck.construct_deck()
    for _ in range(2):
        deck.shuffle()
        order = list(deck)
        assert [deck.deal() for _ in range(52)] == order and sorted(order) == sorted(full_deck())
        with pytest.raises(IndexError, match="no cards left"):
            deck.deal()


@pytest.mark.parametrize(
    ("hand", "value"),
    [("", 0), ("AS AH", 12), ("AS KH", 21), ("AS 5H 10D", 16), ("AS AH 10D", 12), ("KS 5H", 15)],
)
def test_hand_value(hand, value):
    assert hand_value(cards(hand)) == value


def test_a_simulation_constructs_once_and_shuffles_for_each_hand():
    calls = Counter()

    class Counting(CardDeck):
        def construct_deck(self):
            calls["construct"] += 1
            super().construct_deck()

        def shuffle(self):
            calls["shuffle"] += 1
            super().shuffle()

    assert sum(simulate(Counting(), 50).values()) == 50
    assert calls == {"construct": 1, "shuffle": 50}


def test_the_table_has_a_row_for_each_score():
    lines = format_results({17: 1000, 26: 7000}).splitlines()
    assert lines[:4] == [
        "Score  Hands  Percent",
        "---------------------",
        "   17  1,000   12.500",
        "   18      0    0.000",
    ]
    assert len(lines) == 15 and lines[-2:] == [" Bust  7,000   87.500", "  All  8,000  100.000"]
