"""The exact chance of each score, worked out and not simulated."""

from collections import defaultdict
from fractions import Fraction

from cardkit.blackjack.dealer import SCORES
from cardkit.blackjack.shoe import Hand, Shoe, UpCard


def exact_odds(
    decks: int = 1, hits_soft_17: bool = False, *, up_card: UpCard = None
) -> dict[int, Fraction]:
    """Return the chance of each score from 17 to 26. `up_card` fixes the dealer's first card."""
    shoe = Shoe.of(decks, hits_soft_17, up_card)
    odds = dict.fromkeys(SCORES, Fraction(0))
    unfinished = {shoe.start: Fraction(1)}
    while unfinished:
        longer: defaultdict[Hand, Fraction] = defaultdict(Fraction)
        for hand, chance in unfinished.items():
            draws = shoe.draws(hand)
            for drawn, ways in draws.items():
                longer[drawn] += chance * Fraction(ways, sum(draws.values()))
        unfinished = {}
        for hand, chance in longer.items():
            if score := shoe.final_score(hand):
                odds[score] += chance
            else:
                unfinished[hand] = chance
    return odds
