"""Work out what each statement means at this point of the game, and pass that on to the referee.

Words that could mean two things are never taken in the sense that would be a foul.
"""

from enum import IntEnum, auto

from cardkit.course.common.hands import is_eight
from cardkit.course.eights.eights_program import fouls
from cardkit.course.eights.eights_program.fouls import Seen
from cardkit.course.eights.eights_program.game_record import LostError, Turn
from cardkit.course.eights.eights_program.referee import Referee
from cardkit.course.eights.eights_program.statements import Statement, Topic
from cardkit.eights.rules import PLAYERS
from cardkit.playing_cards import Card

_MOVES = (Topic.PLAY, Topic.DRAW, Topic.PASS)


class _Naming(IntEnum):
    """Where a suit may be read that a bot has named, from the least sure place to the surest."""

    ANOTHERS = auto()  # In a line about another player.
    EARLY = auto()  # In the bot's own line, before its eight.
    IN_FORCE = auto()  # In a line about nobody.
    OWN = auto()


class Interpreter:
    """Hears the statements of one game."""

    def __init__(self, referee: Referee) -> None:
        self._referee, self._record = referee, referee.record
        self._naming = _Naming.OWN

    def hear(self, told: Statement) -> None:
        """Take in the next statement."""
        record = self._record
        record.moment = told.moment
        if (told.seat or 0) >= PLAYERS and told.topic in (*_MOVES, Topic.HAND):
            record.call(fouls.NO_SUCH_PLAYER)
        if self._tells_the_first_card(told):
            record.pile, record.first_shown = told.cards[-1:], told.moment
            return
        record.news.append(told)
        if told.topic is Topic.HAND or self._is_a_hand_of_one(told):
            self._hear_of_a_hand(told)
        elif record.pile:
            self._hear_of_a_move(told)
        elif told.topic in _MOVES:
            self._hear_of_an_early_move(told)

    def _hear_of_an_early_move(self, told: Statement) -> None:
        """The person may have to draw before any top card is shown. That game cannot be judged."""
        self._referee.next_may_draw |= told.topic is Topic.DRAW
        if told.cards and told.seat:
            self._record.note(Seen.BOT_PLAYS)
            self._record.call(fouls.NO_MOVE, who=0)
        if told.cards and not told.is_guess:
            raise LostError

    def _tells_the_first_card(self, told: Statement) -> bool:
        if self._referee.has_begun or not told.cards:
            return False
        is_needed = all(map(is_eight, self._record.pile)) and told.seat is None
        return told.topic is Topic.TOP or (is_needed and told.topic is Topic.PLAY)

    def _is_a_hand_of_one(self, told: Statement) -> bool:
        """Whether a lone card with no verb is the person's last, or comes after the game's end."""
        if told.topic is not Topic.PLAY or not told.is_guess:
            return False
        hands = self._record.hands
        is_the_persons = not told.seat and not self._referee.picked and told.cards == hands[0].cards
        return is_the_persons or any(hand.is_empty for hand in hands)

    def _hear_of_a_move(self, told: Statement) -> None:
        record, turn = self._record, self._record.turn
        if told.topic is Topic.PLAY:
            self._hear_of_a_play(told)
        elif told.topic is Topic.DRAW:
            self._hear_of_a_draw(told)
        elif told.topic is Topic.PASS and told.seat == record.due and told.seat:
            self._referee.turn_of(told.seat)
        elif told.topic is Topic.VAGUE and told.seat and told.seat == self._next_mover(told):
            self._hear_of_a_possible_draw(told, told.seat)
        elif told.topic is Topic.SUIT and turn and turn.seat and is_eight(turn.played):
            sure = {turn.seat: _Naming.OWN, None: _Naming.IN_FORCE}.get(told.seat, _Naming.ANOTHERS)
            self._hear_of_a_naming(turn, told, sure)

    def _hear_of_a_naming(self, turn: Turn, told: Statement, sure: _Naming) -> None:
        if not turn.named or sure > self._naming or sure is _Naming.OWN:
            self._record.named = turn.named = told.suits[-1]
            self._naming = sure

    def _next_mover(self, told: Statement) -> int:
        """The player who is due moves next, unless the person's own play has gone untold."""
        return 1 if told.heading == 1 and self._referee.untold_play else self._record.due

    def _hear_of_a_play(self, told: Statement) -> None:
        record, turn = self._record, self._record.turn
        seat = self._next_mover(told) if told.seat is None else told.seat
        drawn = record.table.playable(turn.drawn if turn and not turn.played else ())
        for card in (told.cards or drawn)[:1]:
            if card in (record.pile if told.is_guess else record.pile[-1:]):
                return
            if told.is_guess:
                self._guess_at(told, seat, card)
            elif seat or not self._is_only_advice(told, card):
                self._play(seat, card)

    def _is_only_advice(self, told: Statement, card: Card) -> bool:
        """Whether the person's card is named in a complaint, or as one that they might play."""
        is_on_offer = not self._referee.untold_play and card in self._record.hands[0].cards
        return bool(self._referee.if_moved) or (told.seat is None and is_on_offer)

    def _guess_at(self, told: Statement, seat: int, card: Card) -> None:
        """A card with an unknown verb is drawn if a draw is due, and is otherwise played."""
        record = self._record
        if seat:
            self._referee.play_for_the_person()
        is_new = not any(card in hand.cards for hand in record.hands)
        must_draw = is_new and told.seat == record.due and not record.playable(seat)
        if seat and record.table.playable([card]):
            self._referee.next_may_draw |= is_new
            self._play(seat, card)
        elif must_draw:
            self._draw(seat, [card])
        elif seat:
            record.call(fouls.MOVE_UNREAD)

    def _play(self, seat: int, card: Card) -> None:
        turn = self._referee.play(seat, card)
        for told in reversed(self._record.said(Topic.SUIT)):
            if seat and told.seat == seat and is_eight(card):
                self._hear_of_a_naming(turn, told, _Naming.EARLY)
        self._record.count_a_move()

    def _draw(self, seat: int, cards: list[Card]) -> None:
        self._referee.expect_a_move()
        self._referee.draw(self._referee.turn_of(seat), cards)
        self._record.count_a_move()

    def _hear_of_a_draw(self, told: Statement) -> None:
        record, turn = self._record, self._record.turn
        seat = self._next_mover(told) if told.seat is None else told.seat
        known = [*record.hands[seat].cards, record.pile[-1]]
        if told.cards:
            if new := [card for card in told.cards if card not in known]:
                self._draw(seat, new)
        elif not told.seat:
            self._hear_of_a_possible_draw(told, seat)
        elif not turn or turn.seat != seat or turn.is_over:
            self._draw(seat, [])
        elif not record.is_on_show(seat):  # More of the same turn, perhaps after its play.
            self._referee.draw(turn, [])

    def _hear_of_a_possible_draw(self, told: Statement, seat: int) -> None:
        """The words may as well be a prompt, or a remark about the stock."""
        referee, record = self._referee, self._record
        if seat and not referee.if_moved:
            referee.play_for_the_person()
        turn = record.turn
        referee.next_may_draw |= seat == record.due and (not turn or turn.seat != seat)
        if turn and told.heading in (None, turn.seat) and not record.is_on_show(1):
            referee.allow_a_draw(turn)

    def _hear_of_a_hand(self, told: Statement) -> None:
        record, cards = self._record, told.cards
        if told.is_guess and not told.seat:
            cards = [card for card in cards if [card] != record.pile[-1:]]
        seat = self._owner(told, cards) if told.seat is None else told.seat
        if seat is None or (seat == 0 and self._is_only_a_part(cards, told.is_guess)):
            return
        if seat == 0 and self._referee.has_begun:
            cards = self._catch_up_with_the_person(cards)
        self._referee.see_a_hand(seat, cards)
        record.hands[seat].showing, record.hands[seat].shown_after = told, record.moves

    def _owner(self, told: Statement, cards: list[Card]) -> int | None:
        """A hand with no name is the one that it looks like, or that its heading names."""
        record, referee = self._record, self._referee
        for seat, hand in enumerate(record.hands):
            if 2 * len({*cards} & {*hand.cards}) > len(hand.cards):
                return seat
        if told.is_revealed and told.heading in range(PLAYERS):
            return told.heading
        is_the_persons = not record.hands[0].is_whole or not referee.has_begun
        is_new = not {*cards} <= {*record.pile} and not told.is_revealed
        return 0 if (is_the_persons and is_new) or {*cards} < {*record.hands[0].cards} else None

    def _is_only_a_part(self, cards: list[Card], is_guess: bool) -> bool:
        """Whether these are only some of the person's cards, as in advice or in a complaint."""
        record, referee = self._record, self._referee
        held = {*record.hands[0].cards}
        if is_guess and (referee.if_moved or cards == [referee.picked] or not cards):
            return True
        if {*cards} < held and {*cards} == {*record.playable(0)} and not referee.picked:
            return True
        if referee.if_moved or (referee.picked and {*cards} < held):
            return len({*cards} & held) < max(len(held) - 1, 1)
        return {*cards} < held and record.is_on_show(0)

    def _catch_up_with_the_person(self, cards: list[Card]) -> list[Card]:
        """Their hand may be shown between a pick and its play, with the card or without it."""
        referee, held = self._referee, self._record.hands[0].cards
        gone, card = [card for card in held if card not in cards], referee.untold_play
        if {*cards} != {*held}:
            referee.expect_a_move()
        if card and (card in gone or (gone and referee.picked)):
            referee.play(0, card if card in gone else gone[0])
        elif referee.awaits_a_suit:
            return [card for card in cards if card != self._record.pile[-1]]
        return cards
