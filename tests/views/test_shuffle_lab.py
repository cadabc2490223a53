import random

import pytest

from cardkit.blackjack import CardDeck
from cardkit.common.usage import UsageError
from cardkit.views import ShuffleLab
from tests.students import define, sample_answer

CODE = """
    import random
    from cardkit.blackjack import length, node_at

    def any_position(hand):
        for i in range(len(hand)):
            j = random.randrange(len(hand))
            hand[i], hand[j] = hand[j], hand[i]

    def new_list(hand):
        return random.sample(hand, len(hand))

    def on_a_chain(head):
        for i in range(length(head)):
            a, b = node_at(head, i), node_at(head, random.randint(0, i))
            a.card, b.card = b.card, a.card

    def loses_one(hand):
        hand.pop()

    def endless(hand):
        while hand: pass
"""
UNWRITTEN = "class Deck:\n def construct_deck(self): self.head = None\n def __iter__(self): pass"


@pytest.mark.parametrize(
    ("shuffle", "words"),
    [
        (define(CODE, "any_position"), "✗ Biased."),
        (define(CODE, "new_list"), "✓ No bias found."),
        (define(CODE, "on_a_chain"), "✓ No bias found."),
        (random.shuffle, "✓ No bias found."),
        (CardDeck().shuffle, "✓ No bias found."),
        (sample_answer("CardDeck", "swaps-with-any-position"), "✗ Biased."),
        (
            sample_answer("CardDeck", "last-link-set"),
            "The cards have changed. One shuffle turned 52 cards into more than",
        ),
        (define(UNWRITTEN, "Deck"), "No verdict yet. `__iter__` is still to write."),
        (define(CODE, "loses_one"), "The cards have changed."),
        (define(CODE, "endless"), "No verdict yet."),
    ],
)
def test_the_verdict(shuffle, words):
    state = random.getstate()
    assert repr(ShuffleLab(shuffle, seed=1)).startswith(words)
    assert random.getstate() == state


def test_more_shuffles_bring_out_the_27_ways_and_a_seed_repeats_them():
    lab = ShuffleLab(define(CODE, "any_position"), shuffles=100, seed=1)
    assert (first := repr(lab)).startswith("Too soon to say.")
    lab.press("10,000 more")
    ways = {order: round(27 * count / 10_100) for order, count in lab._tally().items()}
    assert ways == {"ABC": 4, "ACB": 5, "BAC": 5, "BCA": 5, "CAB": 4, "CBA": 4}
    lab.press("Start again")
    assert repr(lab) == first


def test_a_result_in_place_of_a_function_is_explained():
    with pytest.raises(UsageError, match="no brackets"):
        ShuffleLab(None)
