"""Judge the moves of a game, as they are told.

The referee knows only what has been shown. A bot's hand is known after a `?`, and until that bot
draws. So a turn is judged when it ends, and again when its player's hand is next shown.
"""

from cardkit.course.common.hands import commonest_suits, is_eight
from cardkit.course.eights.eights_program import fouls
from cardkit.course.eights.eights_program.fouls import Foul, Seen
from cardkit.course.eights.eights_program.game_record import GameRecord, Turn
from cardkit.eights.rules import PLAYERS
from cardkit.playing_cards import SUIT_NAMES, Card


class Referee:
    """Keeps the `record` of one game, and calls each move that breaks a rule.

    Once a program is known to leave draws untold, any turn may have had one.
    """

    def __init__(self, hides_draws: bool = False) -> None:
        self._hides_draws = hides_draws
        self.record = GameRecord()
        self.has_begun = False
        # The person's card, from when it is typed until it is seen to be played.
        self.picked: Card | None = None
        # The foul that any move would be, after the person has typed something that is no move.
        self.if_moved: Foul | None = None
        # Whether some words may mean that the next player draws.
        self.next_may_draw = self._hides_draws
        # A suit that the person has named before their eight was shown.
        self._early_suit: str | None = None

    @property
    def awaits_a_suit(self) -> bool:
        """Whether the person's card is an eight, or the first card is, and has no suit yet."""
        record, turn = self.record, self.record.turn
        if self.picked:
            return is_eight(self.picked) and not self._early_suit
        is_theirs = not turn or (turn.seat == 0 and bool(turn.played))
        return is_theirs and any(map(is_eight, record.pile[-1:])) and not record.named

    @property
    def untold_play(self) -> Card | None:
        """A program need not repeat the person's pick, nor say that they play a drawn card."""
        record, turn = self.record, self.record.turn
        if self.picked or not turn or turn.seat or record.due:
            return self.picked
        return next(iter(record.table.playable(turn.drawn)), None)

    def begin(self) -> None:
        """Check the first card, once the person is asked for a card or somebody moves."""
        record, first = self.record, self.record.pile[0]
        if self.has_begun:
            return
        self.has_begun = True
        record.named = record.named if is_eight(first) else None
        record.expect_no_copy_of(first, None)
        if is_eight(first) and not record.named:
            record.call(fouls.EIGHT_FIRST, record.first_shown, card=first)

    def expect_a_move(self) -> None:
        """Object if the person has typed something that must leave the game as it is."""
        if foul := self.if_moved:
            self.record.call(foul.rule, foul.moment, **foul.details)

    def name(self, suit: str) -> None:
        """Have the person name a suit."""
        record, turn = self.record, self.record.turn
        if turn and turn.seat == 0 and is_eight(turn.played):
            record.named = turn.named = suit
        elif not self.has_begun and all(map(is_eight, record.pile)):
            record.named = suit
        else:
            self._early_suit = suit

    def play_for_the_person(self) -> None:
        """Make the person's play, if there is one that has not been told."""
        self.expect_a_move()
        if card := self.untold_play:
            self.play(0, card)

    def play(self, seat: int, card: Card) -> Turn:
        """Have a player put a card on the pile."""
        record, hand, picked = self.record, self.record.hands[seat], self.picked
        if seat == 0:
            self.picked = None
            if picked and picked != card:
                record.call(fouls.OTHER_CARD, picked=picked, card=card)
        record.note(Seen.PICK, picked and not seat)
        record.note(Seen.BOT_PLAYS, seat)
        turn = self.turn_of(seat)
        turn.moment = record.moment
        if not seat and not picked and len(turn.could_play) > 1:
            record.call(fouls.PLAYS_FOR_THE_PERSON)
        if card in hand.cards:
            hand.cards.remove(card)
        else:
            self._play_an_unseen_card(turn, card)
        if not turn.table.playable([card]):
            rule = record.in_view_of_eights(fouls.UNPLAYABLE)
            record.call(rule, who=seat, card=card, table=turn.table)
        turn.played, record.named = card, None
        record.pile.append(card)
        if seat == 0 and is_eight(card):
            record.named = turn.named = self._early_suit
            self._early_suit = None
        return turn

    def _play_an_unseen_card(self, turn: Turn, card: Card) -> None:
        record, hand = self.record, self.record.hands[turn.seat]
        is_elsewhere = any(card in other.cards for other in record.hands)
        if hand.is_whole and not turn.may_have_drawn and (turn.could_play or is_elsewhere):
            record.call(fouls.NOT_HELD, who=turn.seat, card=card, hand=[*hand.cards])
        record.expect_no_copy_of(card, turn.seat)
        if hand.is_whole or turn.drew or (hand.showing and hand.turns == [turn]):
            self._gain(turn, [card])
        turn.gained |= turn.may_have_drawn

    def draw(self, turn: Turn, cards: list[Card]) -> None:
        """Have a player draw these cards, and perhaps others that are not shown."""
        record, hand = self.record, self.record.hands[turn.seat]
        for card in cards:
            record.expect_no_copy_of(card, turn.seat)
        turn.moment = turn.moment if turn.played else record.moment
        turn.drawn += cards
        hand.cards += cards
        hand.is_whole, turn.may_have_drawn = False, True
        self._gain(turn, cards)

    def allow_a_draw(self, turn: Turn) -> None:
        """Take it that a player has drawn, if new cards turn up in their hand."""
        turn.may_have_drawn = True
        self.record.hands[turn.seat].is_whole &= bool(turn.could_play)

    def _gain(self, turn: Turn, cards: list[Card]) -> None:
        """Judge that a player drew in this turn, and got at least these cards."""
        record = self.record
        if not turn.may_have_drawn:
            record.hands[turn.seat].is_whole = False
            record.call(fouls.SILENT_DRAW, turn.moment, who=turn.seat, card=cards[0])
        else:
            record.note(Seen.BOT_DRAWS if turn.seat else Seen.PERSON_DRAWS, cards)
        if turn.could_play and not turn.drew:
            card = turn.could_play[0]
            rule = record.in_view_of_eights(fouls.NEEDLESS_DRAW, card)
            record.call(rule, turn.moment, who=turn.seat, card=card, table=turn.table)
        turn.drew, turn.gained = True, turn.gained or bool(cards)

    def turn_of(self, seat: int) -> Turn:
        """Return the turn in which a player is to move, after ending those that come before it."""
        record = self.record
        self.begin()
        if seat:
            self.play_for_the_person()
        while not (turn := record.turn) or turn.played or turn.is_over or turn.seat != seat:
            self.end_turn()
            self._begin_turn()
        return turn

    def _begin_turn(self) -> None:
        record, seat = self.record, self.record.due
        for other, hand in enumerate(record.hands):
            if hand.is_empty:
                record.call(fouls.PLAYS_ON_AFTER_A_WIN, who=other)
        turn = Turn(seat, record.moment, record.table, record.playable(seat))
        record.turns.append(turn)
        record.hands[seat].turns.append(turn)
        record.note(Seen.ROUND, len(record.turns) > PLAYERS)
        if self.next_may_draw:
            self.allow_a_draw(turn)
        self.next_may_draw = self._hides_draws

    def end_turn(self, ends_the_game: bool = False) -> None:
        """Judge the latest turn. An eight that ends the game needs no suit."""
        record, turn = self.record, self.record.turn
        if not turn or turn.is_over:
            return
        turn.is_over = True
        if not turn.played and not turn.drew:
            self._judge_an_empty_turn(turn)
        if is_eight(turn.played) and not turn.named:
            is_out = record.hands[turn.seat].showing and record.may_be_out(turn.seat)
            if not (ends_the_game or is_out):
                record.call(fouls.NO_NAMING, turn.moment, who=turn.seat, card=turn.played)
        self._review(turn)

    def _judge_an_empty_turn(self, turn: Turn) -> None:
        """Where the player may have had nothing to play, that is left until the stock is known."""
        record = self.record
        is_early = len(record.turns) <= PLAYERS and not record.hands[turn.seat].showing
        if turn.could_play or (is_early and not turn.may_have_drawn):
            turn.was_skipped = True
            record.call(fouls.NO_MOVE if turn.seat else fouls.PERSON_SKIPPED, who=turn.seat)

    def _review(self, turn: Turn) -> None:
        """Judge a turn by the cards that its player is known to have been left with."""
        record, table = self.record, turn.table
        if kept := table.playable(record.hands[turn.seat].cards):
            details = {"who": turn.seat, "card": kept[0], "table": table}
            if turn.drew and not turn.could_play:
                rule = fouls.KEEPS_A_DRAWN_CARD
                if table.reason_for(kept[0]) == "eight":
                    rule = rule._replace(milestone="eights")
                record.call(rule, turn.moment, **details)
            if turn.seat and is_eight(turn.played) and not is_eight(kept[0]):
                record.call(fouls.SPENDS_AN_EIGHT, turn.moment, **details)
            record.note(Seen.EIGHT_SAVED, turn.seat and turn.played and is_eight(kept[-1]))
        if turn.named:
            self._review_the_naming(turn, turn.named)

    def _review_the_naming(self, turn: Turn, suit: str) -> None:
        record, hand = self.record, self.record.hands[turn.seat]
        is_a_change = turn.played and suit != turn.played.suit
        record.note(Seen.BOT_NAMES if turn.seat else Seen.PERSON_NAMES, is_a_change)
        record.note(Seen.BOT_DRAWS_AN_EIGHT if turn.seat else Seen.PERSON_DRAWS_AN_EIGHT, turn.drew)
        if turn.seat and hand.is_whole and hand.cards:
            if suit not in commonest_suits(hand.cards):
                details = {"who": turn.seat, "suit": SUIT_NAMES[suit], "hand": [*hand.cards]}
                record.call(fouls.RARER_SUIT, turn.moment, **details)
            record.note(Seen.COMMONEST_SUIT)

    def see_a_hand(self, seat: int, cards: list[Card]) -> None:
        """Account for each card that has come to a hand since it was last shown, or has left it."""
        record, hand = self.record, self.record.hands[seat]
        new = [card for card in cards if card not in hand.cards]
        for card in new:
            if self.has_begun or card not in record.pile:
                record.expect_no_copy_of(card, seat)
        if self.has_begun:
            self._account_for_losses(seat, [card for card in hand.cards if card not in cards])
            self._account_for_gains(seat, new)
        last = hand.turns[-1:]
        hand.cards, hand.is_whole = cards, True
        hand.turns = [turn for turn in last if not turn.is_over]
        if last and last[0].is_over:
            self._review(last[0])

    def _account_for_losses(self, seat: int, lost: list[Card]) -> None:
        for card in lost:
            was_drawn = any(card in turn.drawn for turn in self.record.hands[seat].turns)
            rule = fouls.DRAWN_CARD_LOST if was_drawn else fouls.CARD_LOST
            self.record.call(rule, who=seat, card=card)

    def _account_for_gains(self, seat: int, new: list[Card]) -> None:
        """Give new cards to the last turn that may have drawn. Only a sure turn is judged."""
        record, hand = self.record, self.record.hands[seat]
        if not new:
            return
        # If the game may have ended before this turn, the cards may be from an earlier one.
        may_be_older = not hand.is_whole and record.may_be_out((seat - 1) % PLAYERS)
        is_drawing = self.next_may_draw and not record.playable(seat) and not may_be_older
        if hand.showing and seat == record.due and (is_drawing or not hand.turns):
            self.turn_of(seat)
        turn = max(reversed(hand.turns), key=lambda turn: turn.may_have_drawn, default=None)
        if turn and hand.showing:
            self._give(turn, new)
        elif turn:
            turn.gained |= turn.may_have_drawn
        elif hand.showing:
            record.call(fouls.CARD_APPEARS, who=seat, card=new[0])

    def _give(self, turn: Turn, cards: list[Card]) -> None:
        turns = self.record.hands[turn.seat].turns
        suspects = [other for other in turns if other.may_have_drawn] or turns
        turn.drawn += [] if turn.played else cards
        if turn.drew or suspects == [turn]:
            self._gain(turn, cards)
        elif not turn.may_have_drawn:
            self.record.call(fouls.SILENT_DRAW, who=turn.seat, card=cards[0])
        turn.gained = True
