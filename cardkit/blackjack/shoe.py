"""Every hand that the dealer can hold under a set of house rules.

Suits and order do not matter to her, so a hand is the sorted points of its cards.
"""

from dataclasses import dataclass

from cardkit.blackjack.dealer import POINTS, STANDS_ON, hand_value, is_soft
from cardkit.common.usage import UsageError, require_count
from cardkit.playing_cards import RANK_SPELLINGS, RANKS, Card, card

Hand = tuple[int, ...]
UpCard = Card | str | int | None

MAX_DECKS = 100


@dataclass(frozen=True)
class Shoe:
    """Some decks shuffled together, the rule on soft 17, and the hand that she starts with."""

    decks: int
    hits_soft_17: bool
    start: Hand

    @classmethod
    def of(cls, decks: int, hits_soft_17: bool, up_card: UpCard) -> "Shoe":
        """Make a shoe from what a caller gave, or say what is wrong with it."""
        require_count(decks, "decks", most=MAX_DECKS)
        if hits_soft_17 not in (True, False):
            raise UsageError(f"hits_soft_17 must be True or False, not {hits_soft_17!r}.")
        return cls(int(decks), bool(hits_soft_17), () if up_card is None else (_points(up_card),))

    def final_score(self, hand: Hand) -> int | None:
        """Return the score if she stops at this hand, and None if she draws."""
        cards = [Card(RANKS[points - 1], "S") for points in hand]
        value = hand_value(cards)
        if value < STANDS_ON or (value == STANDS_ON and self.hits_soft_17 and is_soft(cards)):
            return None
        return value

    def draws(self, hand: Hand) -> dict[Hand, int]:
        """Return each hand that one more card can make, and how many cards would make it."""
        left = {n: self.decks * (16 if n == 10 else 4) - hand.count(n) for n in range(1, 11)}
        return {tuple(sorted((*hand, points))): count for points, count in left.items() if count}


def _points(up_card: Card | str | int) -> int:
    try:
        return POINTS[RANK_SPELLINGS.get(str(up_card).strip().lower()) or card(str(up_card)).rank]
    except ValueError:
        raise UsageError(
            f'The up-card must be a card or a rank, such as "AS", "A" or "6", not {up_card!r}.'
        ) from None
