import copy
import pickle

import pytest

from cardkit import Card, card, cards
from cardkit.playing_cards import full_deck


@pytest.mark.parametrize(
    "text",
    ["10H", "h10", "TH", "♥10", "♡10", "10♥\ufe0f", "ten of hearts", " Ten Of Hearts ", "10 h"],
)
def test_spellings(text):
    assert (card(text).rank, card(text).suit) == ("10", "H")


def test_every_card_reads_back_from_its_forms():
    deck = full_deck()
    assert len(set(deck)) == 52
    for form in (str, lambda c: c.name, lambda c: c.rank + c.suit, lambda c: c.suit + c.rank):
        assert cards(" ".join(map(form, deck))) == deck


def test_cards_takes_commas_spaces_and_lists():
    assert (
        cards("AS 2d, 3♥")
        == cards(["AS", card("2D"), "3H"])
        == [card("AS"), card("2D"), card("3H")]
    )
    assert cards("") == []


@pytest.mark.parametrize("text", ["", "1H", "11S", "AX", "H", "AS 2D"])
def test_a_bad_name_is_quoted_in_the_error(text):
    with pytest.raises(ValueError, match=f"'{text}' is not a card"):
        card(text)


def test_other_bad_input():
    with pytest.raises(TypeError, match="needs text"):
        card(10)
    with pytest.raises(ValueError, match="not a rank"):
        Card(10, "H")


def test_a_card_is_an_immutable_value():
    ace = card("AS")
    with pytest.raises(AttributeError):
        ace.rank = "2"
    with pytest.raises(AttributeError):
        del ace.rank
    assert ace == copy.deepcopy(ace) == pickle.loads(pickle.dumps(ace)) == Card("A", "S")
    assert f"{ace:>4}" == "  ♠A"
    assert sorted(cards("KS 10H AS 2C")) == cards("AS 2C 10H KS")
