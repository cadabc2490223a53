"""The steps that the cases of `CardDeck` are made of."""

from cardkit.checker.kinds.steps import Step

NEW = Step("deck = CardDeck()", calls=("__init__",))
CONSTRUCT = Step("deck.construct_deck()", calls=("construct_deck",))
DEAL = Step("deck.deal()", raises=IndexError, calls=("deal",))
LEN = Step("len(deck)", calls=("__len__",))
LOOP = Step("loop_over(deck)", calls=("__iter__",))
SHUFFLE = Step("deck.shuffle()", calls=("shuffle",))
OTHER = Step("other = CardDeck(); other.construct_deck()", calls=("construct_deck",))
OTHER_DEALS = Step(f"{OTHER.source}; other.deal(); other.deal()", calls=("construct_deck",))
ON_ANOTHER_DECK = (OTHER, OTHER_DEALS)

# Repairs that the stage makes. If one cures a fault, it names that fault.
MEND_TAILS = Step("mend_tails()")
MEND_TOPS = Step("mend_tops()")
