"""Crazy Eights as students get it wrong: one game loop, with a switch for each fault."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from cardkit.course.hands import commonest_suits
from cardkit.eights import choose_card, choose_suit, is_playable, winners
from cardkit.eights.rules import PLAYERS, WILD
from cardkit.playing_cards import SUITS, Card, card

_TOO_LONG = 120


@dataclass(frozen=True)
class Outcome:
    """What can be seen of a game in any wording. `end` is the winners, "asks" or "loops"."""

    end: object
    typed: int


class _NoMoreRepliesError(Exception):
    pass


class FaultyGame:
    """Plays at once. `outcome` tells how it ends.

    `shown` maps each card that a bot plays to the number of replies that came before it.
    Once a bot has had a choice, the game is no longer `forced`, and `shown` stops there.
    `confirms` tells that the person is asked for the card that they have just drawn.
    """

    def __init__(
        self,
        hands: Sequence[Sequence[Card]],
        stock: Sequence[Card],
        replies: Sequence[str],
        fault: str,
        confirms: bool = False,
    ) -> None:
        self.shown: dict[Card, int] = {}
        self.forced = True
        self.hands, self._stock = [list(hand) for hand in hands], list(stock)
        self._replies, self._typed = replies, 0
        self._fault, self._confirms = fault, confirms
        self._named = False
        self._top = self._first_card()
        self._suit = "" if fault == "no suit at first" else self._top.suit
        if fault.startswith("second card") and any(one.rank != WILD for one in self._stock):
            second = self._first_card()
            if fault == "second card's suit":
                self._suit = second.suit
            else:
                self._top = second
        try:
            end = self._play()
        except _NoMoreRepliesError:
            end = "asks"
        self.outcome = Outcome(end, self._typed)

    def _first_card(self) -> Card:
        stock = self._stock
        top = next(one for one in stock if one.rank != WILD or self._fault == "eight starts")
        if self._fault == "eight lost":
            del stock[: stock.index(top)]
        if self._fault != "first card stays":
            stock.remove(top)
        return top

    def _play(self) -> object:
        fault = self._fault
        seats = {
            "one seat": [0],
            "two turns": [0, 0, 1, 1, 2, 2, 3, 3],
            "three seats": [0, 1, 2],
            "backwards": [0, 3, 2, 1],
            "seat 1 starts": [1, 2, 3, 0],
            "no seat 0": [1, 2, 3],
        }.get(fault, range(PLAYERS))
        for turn in count():
            if turn > _TOO_LONG:
                return "loops"
            played = self._turn(seat := seats[turn % len(seats)])
            out = min(map(len, self.hands)) <= (fault == "one card left")
            dry, late = len(self._stock) <= (fault == "one in the stock"), seat != PLAYERS - 1
            dry &= not (fault == "dry after a failed draw" and played)
            out &= not (fault == "hands unchecked" or (late and fault in ("by rounds", "win late")))
            out &= fault != "only the person wins" or not self.hands[0]
            dry &= not (fault == "stock unchecked" or (late and fault in ("by rounds", "dry late")))
            if (out and dry) if fault == "both needed" else (out or dry):
                break
            if fault == "one turn" or (fault == "one round" and not late):
                break
        return winners(self.hands)

    def _turn(self, seat: int) -> Card | None:
        hand, fault = self.hands[seat], self._fault
        played = choose_card(hand, self._top, self._suit)
        drew = played is None
        if drew:
            played = self._draw(hand)
        if played is None or (drew and fault == "drawn card kept"):
            return None
        if seat == 0 and (self._confirms or not drew):
            played = self._ask_card(hand)
        fitting = [one for one in hand if is_playable(one, self._top, self._suit)]
        if seat:
            if fault == "first that fits":
                played = fitting[0]
            elif fault == "eight first":
                played = max(fitting, key=lambda one: one.rank == WILD)
            self.forced &= sum((one.rank == WILD) == (played.rank == WILD) for one in fitting) == 1
            if self.forced:
                self.shown[played] = self._typed
        hand.remove(played)
        if fault != "top stays":
            self._top = played
        if fault == "suit dropped":
            if played.rank == WILD and seat == 0 and hand:
                self._ask_suit()
        elif played.rank == WILD:
            self._suit = self._after_an_eight(seat, played, drew)
        elif not (fault == "only eights change it" or (fault == "named for good" and self._named)):
            self._suit = played.suit
        return played

    def _after_an_eight(self, seat: int, eight: Card, drew: bool) -> str:
        hand, fault = self.hands[seat], self._fault
        who = "bot's" if seat else "person's"
        if not hand or (drew and fault in ("drawn eight plain", f"{who} drawn eight plain")):
            return eight.suit
        if drew and fault == "drawn eight idle":
            return self._suit
        self._named = True
        self.forced &= not seat or len(commonest_suits(hand)) == 1
        named = choose_suit(hand) if seat else self._ask_suit()
        return eight.suit if fault == "naming ignored" else named

    def _draw(self, hand: list[Card]) -> Card | None:
        while self._stock:
            hand.append(drawn := self._stock.pop(-1 if self._fault == "from the bottom" else 0))
            if is_playable(drawn, self._top, self._suit):
                return drawn
            if self._fault == "one draw":
                break
        return None

    def _reply(self) -> str:
        if self._typed == len(self._replies):
            raise _NoMoreRepliesError
        self._typed += 1
        return self._replies[self._typed - 1]

    def _ask_suit(self) -> str:
        while (text := self._reply().upper()) not in SUITS:
            pass
        return text

    def _ask_card(self, hand: list[Card]) -> Card:
        while True:
            text = self._reply()
            try:
                picked = hand[int(text)] if text.isdecimal() else card(text)
            except (IndexError, ValueError):
                continue
            if picked in hand and is_playable(picked, self._top, self._suit):
                return picked
