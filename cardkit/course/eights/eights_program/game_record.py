"""What is known of one game so far: its turns, its hands, its fouls and the situations met."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from cardkit.course.common.hands import is_eight
from cardkit.course.eights.eights_program import fouls
from cardkit.course.eights.eights_program.fouls import Effect, Foul, Rule, Seen
from cardkit.course.eights.eights_program.statements import Statement, Topic
from cardkit.eights.rules import PLAYERS, is_playable, winners
from cardkit.playing_cards import SUIT_NAMES, Card, full_deck
from cardkit.runner.console import Moment

# The milestones that cannot be judged once a game has gone wrong.
_ABOUT_MOVES = ("deal", "picking", "turns", "bad_input", "drawing", "eights", "bots")


class LostError(Exception):
    """The game cannot be followed any further."""


@dataclass(frozen=True)
class TopOfPile:
    """The top card, and the suit in force."""

    top: Card
    suit: str

    def playable(self, cards: Iterable[Card]) -> list[Card]:
        """Return the cards that may be played, with the eights last."""
        fitting = (card for card in cards if is_playable(card, self.top, self.suit))
        return sorted(fitting, key=is_eight)

    def reason_for(self, card: Card) -> str:
        """Tell why a card is playable: by its "rank", by its "suit", or because of an "eight"."""
        if is_eight(card) or is_eight(self.top):
            return "eight"
        return "suit" if card.suit == self.suit else "rank"

    def __str__(self) -> str:
        named = f", with {SUIT_NAMES[self.suit]} named" if is_eight(self.top) else ""
        return f"on `{self.top}`{named}"


@dataclass(eq=False)
class Turn:
    """What a player has done in one turn. `could_play` is what they were known to have for it."""

    seat: int
    moment: Moment
    table: TopOfPile
    could_play: list[Card]
    # Some words may have meant a draw; a draw is stated; a card is known to have left the stock.
    may_have_drawn: bool = False
    drew: bool = False
    gained: bool = False
    # The drawn cards that were shown.
    drawn: list[Card] = field(default_factory=list)
    played: Card | None = None
    named: str | None = None
    is_over: bool = False
    was_skipped: bool = False


@dataclass
class KnownHand:
    """The cards that a player is known to hold. That is all of them if it `is_whole`."""

    cards: list[Card] = field(default_factory=list)
    is_whole: bool = False
    # The statement that last showed it, and the number of moves that had been made by then.
    showing: Statement | None = None
    shown_after: int = -1
    # The player's turns since then.
    turns: list[Turn] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        """Whether the player is known to have no cards."""
        return self.is_whole and not self.cards


@dataclass
class GameRecord:
    """One game, as far as it has been shown."""

    hands: list[KnownHand] = field(default_factory=lambda: [KnownHand() for _ in range(PLAYERS)])
    pile: list[Card] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    # The number of plays and draws so far, and what has been said since the last of them.
    moves: int = 0
    news: list[Statement] = field(default_factory=list)
    first_shown: Moment | None = None
    # The suit that was named for the eight on top.
    named: str | None = None

    fouls: list[Foul] = field(default_factory=list)
    seen: set[Seen] = field(default_factory=set)
    moment: Moment = Moment(0, 0)
    is_misled: bool = False

    @property
    def table(self) -> TopOfPile:
        """What the next card must match."""
        return TopOfPile(self.pile[-1], self.named or self.pile[-1].suit)

    @property
    def turn(self) -> Turn | None:
        """The latest turn."""
        return self.turns[-1] if self.turns else None

    @property
    def due(self) -> int:
        """The seat that is to play the next card."""
        turn = self.turn
        return (turn.seat + bool(turn.played or turn.is_over)) % PLAYERS if turn else 0

    @property
    def stock(self) -> list[Card] | None:
        """The cards that are in no hand and not on the pile, if every hand is known."""
        if not all(hand.is_whole for hand in self.hands):
            return None
        in_use = set(self.pile).union(*(hand.cards for hand in self.hands))
        return [card for card in full_deck() if card not in in_use]

    @property
    def winners(self) -> list[int]:
        """The seats that win if the game is over, or none if too little is known."""
        if self.stock is None:
            return [seat for seat, hand in enumerate(self.hands) if hand.is_empty]
        return winners([hand.cards for hand in self.hands])

    def playable(self, seat: int) -> list[Card]:
        """Return the cards that a player is known to be able to play now."""
        return self.table.playable(self.hands[seat].cards) if self.pile else []

    def is_on_show(self, seat: int) -> bool:
        """Whether a hand has been shown since the last move."""
        return self.hands[seat].shown_after == self.moves

    def may_be_out(self, seat: int) -> bool:
        """Whether a player has played all the cards that they were known to hold."""
        turns = [turn for turn in self.turns if turn.seat == seat]
        has_played = bool(turns and turns[-1].played and not turns[-1].drew)
        return has_played and not self.hands[seat].cards

    def said(self, topic: Topic) -> list[Statement]:
        """Return the statements on a topic since the last move."""
        return [told for told in self.news if told.topic is topic]

    def count_a_move(self) -> None:
        """Note that a play or a draw has been told, so that earlier news is out of date."""
        self.moves += 1
        self.news = []

    def call(self, rule: Rule, moment: Moment | None = None, **details: object) -> None:
        """Note a foul, unless an earlier one may have caused it."""
        if not (self.is_misled and rule.milestone in _ABOUT_MOVES):
            self.fouls.append(Foul(rule, moment or self.moment, details))
        self.is_misled |= Effect.MISLEADS in rule.effect
        if Effect.STOPS in rule.effect:
            raise LostError

    def note(self, seen: Seen, is_met: object = True) -> None:
        """Note that a situation has been met."""
        if is_met and not (self.is_misled and seen.milestone in _ABOUT_MOVES):
            self.seen.add(seen)

    def in_view_of_eights(self, rule: Rule, card: Card | None = None) -> Rule:
        """Return the rule, but charged to the milestone on eights if an eight has come up.

        An eight may be the cause of a wrong idea of what is playable.
        """
        has_eight = is_eight(card) or any(map(is_eight, self.pile))
        return rule._replace(milestone="eights") if has_eight else rule

    def expect_no_copy_of(self, card: Card, seat: int | None) -> None:
        """Object if a card that has come to a player, or starts the pile, is somewhere else too."""
        for other, hand in enumerate(self.hands):
            if other != seat and card in hand.cards:
                self.call(fouls.CARD_TWICE, card=card, where=f"in the hand of player {other}")
        if seat is None or card not in self.pile:
            return
        turns = self.hands[seat].turns
        if any(turn.played == card for turn in turns):
            self.call(fouls.STILL_HELD, who=seat, card=card)
        in_use = len(self.pile) + sum(len(hand.cards) for hand in self.hands)
        if in_use > len(full_deck()) * 3 // 4:
            self.call(fouls.PILE_COMES_BACK, who=seat, card=card)
        self.call(fouls.CARD_TWICE, card=card, where="on the pile")
