"""Crazy Eights by any rules, right or wrong, to compare a student's game with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

from cardkit.course.common.hands import commonest_suits, is_eight
from cardkit.course.eights.play_eights.stacked_decks import Stacked
from cardkit.eights import choose_suit, winners
from cardkit.eights.rules import PLAYERS, is_playable
from cardkit.playing_cards import SUITS, Card, card, cards

_MOST_TURNS = 121


@dataclass(frozen=True)
class Outcome:
    """What can be seen of a game in any wording. `end` is the winners, "asks" or "loops"."""

    end: object
    typed: int


class _NoMoreRepliesError(Exception):
    pass


def with_its_suit(top: Card) -> tuple[Card, str]:
    """Return a card that starts the pile, and the suit that is then in force."""
    return top, top.suit


@dataclass(frozen=True)
class Rules:
    """The right rules, unless one is replaced. Each function is given the game as it stands."""

    seats: Sequence[int] = range(PLAYERS)
    start: Callable[["ModelGame"], tuple[Card, str]] = lambda game: with_its_suit(game.turn_up())
    draws_at: int = 0
    most_draws: int = 52
    plays_a_drawn_card: bool = True
    bots_pick: Callable[[list[Card]], Card] = lambda playable: min(playable, key=is_eight)
    new_top: Callable[["ModelGame"], Card] = lambda game: game.played
    new_suit: Callable[["ModelGame"], str] = lambda game: game.right_suit()
    is_over: Callable[["ModelGame"], bool] = lambda game: game.someone_out or not game.stock


RIGHT = Rules()


class ModelGame:
    """A game by the given rules, which is played as it is made. `outcome` tells how it ends.

    `shown` maps each card that a bot plays to the number of replies that came before it.
    Once a bot has had a choice, the game is no longer `forced`, and `shown` stops there.
    `confirms` tells that the person is asked for the card that they have just drawn.
    """

    played: Card
    stock: list[Card]

    def __init__(
        self, stacked: Stacked, replies: Sequence[str], rules: Rules = RIGHT, confirms: bool = False
    ) -> None:
        self.shown: dict[Card, int] = {}
        self.forced = True
        self.hands, self.stock = stacked.dealt(), cards(stacked.stock)
        self._replies, self._typed = replies, 0
        self._rules, self._confirms = rules, confirms
        self.seat, self.drew, self.passed, self.has_named = 0, False, False, False
        self.top = self.played = self.starter()
        self.top, self.suit = rules.start(self)
        try:
            end = self._play()
        except _NoMoreRepliesError:
            end = "asks"
        self.outcome = Outcome(end, self._typed)

    def starter(self) -> Card:
        """Return the first card of the stock that is no eight, or else the one already up."""
        return next((top for top in self.stock if not is_eight(top)), None) or self.top

    def turn_up(self) -> Card:
        """Take that card out of the stock."""
        top = self.starter()
        self.stock = [other for other in self.stock if other != top]
        return top

    @property
    def someone_out(self) -> bool:
        """Whether a hand is empty."""
        return not all(self.hands)

    @property
    def round_over(self) -> bool:
        """Whether the last seat has just had its turn."""
        return self.seat == PLAYERS - 1

    @property
    def names_a_suit(self) -> bool:
        """Whether the card just played is an eight, and not its player's last."""
        return is_eight(self.played) and bool(self.hands[self.seat])

    def right_suit(self) -> str:
        """Return the suit in force after the card just played. The person may be asked for it."""
        if not self.names_a_suit:
            return self.played.suit
        hand, self.has_named = self.hands[self.seat], True
        self.forced &= not self.seat or len(commonest_suits(hand)) == 1
        return choose_suit(hand) if self.seat else self._ask_suit()

    def _play(self) -> object:
        for seat in islice(cycle(self._rules.seats), _MOST_TURNS):
            self.seat = seat
            self._turn(self.hands[seat])
            if self._rules.is_over(self):
                return winners(self.hands)
        return "loops"

    def _turn(self, hand: list[Card]) -> None:
        rules = self._rules
        self.drew = not self._playable(hand)
        for _ in range(min(rules.most_draws, len(self.stock))):
            if not self._playable(hand):
                hand.append(self.stock.pop(rules.draws_at))
        playable = self._playable(hand)
        self.passed = not playable or (self.drew and not rules.plays_a_drawn_card)
        if self.passed:
            return
        asks = self.seat == 0 and (self._confirms or not self.drew)
        self.played = self._ask_card(hand) if asks else rules.bots_pick(playable)
        if self.seat:
            self.forced &= sum(is_eight(held) == is_eight(self.played) for held in playable) == 1
            if self.forced:
                self.shown[self.played] = self._typed
        hand.remove(self.played)
        self.top, self.suit = rules.new_top(self), rules.new_suit(self)

    def _playable(self, hand: list[Card]) -> list[Card]:
        return [held for held in hand if is_playable(held, self.top, self.suit)]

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
            if picked in self._playable(hand):
                return picked
