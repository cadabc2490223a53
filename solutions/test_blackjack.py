"""Tests of blackjack.py. Run them with `pytest`."""

from blackjack import SCORES, Card, CardDeck, as_table, percentages, score, simulate


def hand_of(ranks):
    """Return a hand of spades, given its ranks with spaces between."""
    return [Card(rank, "♠") for rank in ranks.split()]


def new_deck():
    """Return a deck that has its 52 cards."""
    deck = CardDeck()
    deck.construct_deck()
    return deck


def deal_all(deck):
    """Return the 52 cards, in the order in which they are dealt."""
    return [deck.deal() for _ in range(52)]


def test_a_face_card_counts_10():
    assert score(hand_of("J Q K")) == 30


def test_an_ace_counts_11_while_there_is_room():
    assert score(hand_of("A K")) == 21
    assert score(hand_of("A A")) == 12
    assert score(hand_of("A 5 K")) == 16


def test_a_new_deck_has_52_different_cards():
    assert len(set(deal_all(new_deck()))) == 52


def test_a_shuffle_brings_back_the_dealt_cards_in_another_order():
    deck = new_deck()
    before = deal_all(deck)
    deck.shuffle()
    after = deal_all(deck)
    assert after != before
    assert sorted(after) == sorted(before)


def test_two_shuffled_decks_have_different_orders():
    first, second = new_deck(), new_deck()
    first.shuffle()
    second.shuffle()
    assert deal_all(first) != deal_all(second)


def test_every_hand_is_counted_once():
    counts = simulate(new_deck(), 500)
    assert list(counts) == list(SCORES)
    assert sum(counts.values()) == 500


def test_percentages_are_out_of_100():
    assert percentages({17: 1, 18: 3}) == {17: 25, 18: 75}


def test_a_row_has_a_score_its_count_and_its_percentage():
    assert as_table({17: 1, 18: 3}).splitlines()[1].split() == ["17", "1", "25.00%"]
