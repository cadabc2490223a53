"""Find out, by short tries, how a student's `play_eights` deals, asks and writes its cards."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from cardkit.course.common.hands import short_name, swapped
from cardkit.course.common.reading import cards_in
from cardkit.course.eights.person import Rehearsal
from cardkit.course.eights.play_eights import stacked_decks as decks
from cardkit.course.eights.play_eights.stacked_decks import Stacked
from cardkit.eights.rules import HAND_SIZE, WILD
from cardkit.playing_cards import Card, full_deck

# The person must draw at once. The card is playable, and nobody can follow it.
_DRAWS_AT_ONCE = Stacked(
    "", "2C 3C 4C 5C 6C 7C | 2D 3D 4D 5D 6D 7D | 2S 3S 4S 5S 6S 7S | 9C 9D 9S JC JD JS", "KH QH", ""
)

# Each card of the deal has a spade of its rank in the stock. The first fits the pile by its rank.
_IN_ORDER = [one for one in full_deck() if one.rank != WILD]


class Conventions:
    """`packet` is how many cards it deals at a time. It `confirms` if it asks after a draw.

    A program is `legible` if its way of writing a hand is one that `cards_in` reads.
    It `deals_twice` if the person's first card starts the pile too.
    """

    def __init__(self, answer: Callable[..., Any]) -> None:
        self.rehearsal = Rehearsal(answer, waits_for_cards=True)
        opening = self._opening(_IN_ORDER)
        shown = cards_in(opening)
        packet = decks.packet_of(_IN_ORDER, shown)
        self.deals_twice = len(set(shown)) == HAND_SIZE and shown.count(_IN_ORDER[0]) > 1
        self.legible = bool(packet or not opening)
        if not self.legible:
            packet = next((n for n in decks.PACKETS if self._shows_a_deal(n, opening)), None)
        self.packet, self.hides_the_hand = packet or 1, bool(opening) and not packet
        screens = self.rehearsal.play([_DRAWS_AT_ONCE.deck(self.packet)], ["QH"])[1]
        self.confirms = len(screens) > 1

    def _opening(self, deck: list[Card], seed_offset: int = 0) -> str:
        """All that comes before the person's first card, if they are asked for one."""
        screens = self.rehearsal.play([deck], [short_name(deck[0])], seed_offset)[1]
        return screens[0] if len(screens) > 1 else ""

    def _shows_a_deal(self, packet: int, opening: str) -> bool:
        """Whether the opening changes with each card that such a deal gives to the person."""
        return all(
            self._opening(swapped(_IN_ORDER, one, Card(one.rank, "S"))) != opening
            for one in decks.first_hand(_IN_ORDER, packet)
        )

    @cached_property
    def deals_at_random(self) -> bool:
        """Whether the person gets other cards when only the random numbers are different."""
        first, second = (self._opening(_IN_ORDER, seed_offset) for seed_offset in (1, 2))
        return (cards_in(first) or first) != (cards_in(second) or second)

    @cached_property
    def legible_throughout(self) -> bool:
        """Whether the cards that are played, and the hands at the end, can be read as well."""
        game, typed = decks.STOCK_ENDS.played(self.confirms)
        screens = self.rehearsal.play([decks.STOCK_ENDS.deck(self.packet)], typed)[1]
        plays = {move.card for move in game.moves if move.seat and move.action == "play"}
        held = {one for hand in game.hands for one in hand}
        return plays <= {*cards_in("".join(screens))} and held <= {*cards_in(screens[-1])}
