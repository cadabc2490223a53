"""Judge a game as a whole: when the person is asked for a card, and when the program ends."""

from cardkit.course.common.hands import is_eight
from cardkit.course.eights.eights_program import fouls
from cardkit.course.eights.eights_program.fouls import Seen
from cardkit.course.eights.eights_program.game_record import GameRecord, LostError, Turn
from cardkit.course.eights.eights_program.referee import Referee
from cardkit.course.eights.eights_program.statements import Statement, Topic
from cardkit.eights.rules import HAND_SIZE, PLAYERS
from cardkit.playing_cards import SUIT_NAMES
from cardkit.runner.console import Moment


def before_a_pick(referee: Referee) -> None:
    """Check that it is the person's turn, and that what they have been shown is true."""
    record = referee.record
    _check_the_deal(referee)
    turn = referee.turn_of(0)
    if turn.could_play and not turn.drew and record.hands[0].turns != [turn]:
        record.call(fouls.NO_HAND)
    _check_the_stock(record)
    _check_the_display(record)


def after_a_peek(referee: Referee, asked: Moment) -> None:
    """Check that the bots' hands have been shown since that question, and judge by them."""
    record = referee.record
    news = [told for told in record.news if told.moment.screen > asked.screen]
    unshown = [seat for seat in range(1, PLAYERS) if record.hands[seat].showing not in news]
    if len(unshown) == 1 and record.may_be_out(unshown[0]) and Seen.PEEK in record.seen:
        record.call(fouls.PLAYS_ON_AFTER_A_WIN, asked, who=unshown[0])
    cards = {card for told in news for card in told.cards}
    if unshown and len(cards.difference(record.pile, *(hand.cards for hand in record.hands))) > 2:
        record.call(fouls.PEEK_UNREAD, asked)
    if unshown:
        is_partial = len(unshown) < PLAYERS - 1
        record.call(
            fouls.PEEK_SHOWS_A_PART if is_partial else fouls.PEEK_SHOWS_NOTHING,
            asked,
            who=unshown[0],
        )
    record.note(Seen.PEEK, not unshown)
    before_a_pick(referee)


def at_the_end(referee: Referee) -> None:
    """Check that the game has ended when it should, and that its result is told."""
    record = referee.record
    _check_the_deal(referee)
    if referee.picked or not record.is_on_show(0):
        referee.play_for_the_person()
    last = record.turn
    if not last or not (record.moves or last.played):
        record.call(fouls.NO_QUESTION)
    elif (
        len(record.turns) <= PLAYERS + 1
        and not record.said(Topic.WIN)
        and not _may_have_drawn_all(record)
    ):
        record.call(fouls.STOPS_EARLY)
    else:
        unshown = [seat for seat in range(PLAYERS) if not record.is_on_show(seat)]
        if len(unshown) == 1:  # An empty hand is shown as nothing.
            record.hands[unshown[0]].is_whole |= record.may_be_out(unshown[0])
        referee.end_turn(ends_the_game=True)
        _check_the_ending(record, last)
        for seat in unshown:
            if not record.hands[seat].is_empty:
                _miss_a_final_hand(record, seat)
        _check_the_winners(record)


def _may_have_drawn_all(record: GameRecord) -> bool:
    return record.stock == [] or (
        record.stock is None and len(record.turns) > 1 and record.turns[-1].drew
    )


def _miss_a_final_hand(record: GameRecord, seat: int) -> None:
    shown, showings = record.said(Topic.HAND), [hand.showing for hand in record.hands]
    if any(told not in showings and told.seat is None for told in shown):
        record.call(fouls.FINAL_HANDS_UNREAD)
    record.call(fouls.FINAL_HAND_MISSING if shown else fouls.NO_FINAL_HANDS, who=seat)


def _check_the_deal(referee: Referee) -> None:
    record = referee.record
    held = record.hands[0].cards
    if not held and not record.turns:
        record.call(fouls.NO_HAND if record.pile else fouls.HAND_UNREAD)
    if not record.pile:
        record.call(fouls.NO_TOP if len(held) != HAND_SIZE + 1 else fouls.HAND_UNREAD)
    has_drawn = len(held) > HAND_SIZE and len(record.playable(0)) <= 1 and referee.next_may_draw
    if has_drawn and not record.turns:  # The hand that was dealt has not been seen.
        raise LostError
    referee.begin()
    _check_the_first_hands(record)


def _check_the_first_hands(record: GameRecord) -> None:
    turns = [turn for turn in record.turns if not turn.was_skipped]
    moved = {turn.seat for turn in turns if turn.played or turn.may_have_drawn or turn.is_over}
    for seat, hand in enumerate(record.hands):
        if hand.showing and seat not in moved:
            _check_a_first_hand(record, seat, hand.showing)


def _check_a_first_hand(record: GameRecord, seat: int, showing: Statement) -> None:
    size, written = len(record.hands[seat].cards), [token.card for token in showing.written]
    if size < len(written) == HAND_SIZE:
        twice = max(written, key=written.count)
        record.call(fouls.CARD_TWICE, showing.moment, card=twice, where="here a second time")
    if size != HAND_SIZE:
        record.call(fouls.HAND_SIZE, showing.moment, who=seat, size=size)
    record.note(Seen.DEAL)


def _check_the_display(record: GameRecord) -> None:
    """What has been said of the top card and of the suit since the last move must be true."""
    table, plays = record.table, [turn.moment for turn in record.turns[-2:]]
    news = [told for told in record.news if told.moment not in plays]
    tops = [told for told in news if told.topic is Topic.TOP]
    if tops and not any(table.top in told.cards for told in news):
        record.call(fouls.WRONG_TOP, tops[-1].moment, card=tops[-1].cards[0], top=table.top)
    suits = [told for told in news if told.topic is Topic.SUIT and not told.is_guess]
    if suits and not any(table.suit in told.suits for told in suits):
        shown, suit = SUIT_NAMES[suits[-1].suits[-1]], SUIT_NAMES[table.suit]
        rule = record.in_view_of_eights(fouls.WRONG_SUIT_SHOWN)
        record.call(rule, suits[-1].moment, shown=shown, suit=suit)


def _check_the_stock(record: GameRecord) -> None:
    """No turn may follow the one that empties the stock."""
    stock, turns = record.stock, record.turns
    drawing = [turn for turn in turns if turn.gained]
    if stock == [] and drawing and drawing[-1] is not turns[-1]:
        later = turns[turns.index(drawing[-1]) + 1 :]
        if any(turn.played or not turn.is_over for turn in later):
            record.call(fouls.PLAYS_ON_WITHOUT_A_STOCK, drawing[-1].moment)
    _check_the_empty_turns(record)


def _check_the_empty_turns(record: GameRecord) -> None:
    """The stock had cards in a turn if it has some now, or if the person has drawn since."""
    stock, turns = record.stock, record.turns
    persons = [number for number, turn in enumerate(turns) if turn.gained and not turn.seat]
    for turn in turns[: -1 if stock else max(persons, default=0)]:
        if not turn.played and not turn.was_skipped:
            record.call(fouls.GIVES_UP, turn.moment, who=turn.seat)


def _check_the_ending(record: GameRecord, last: Turn) -> None:
    _check_the_stock(record)
    for seat, hand in enumerate(record.hands):
        if hand.is_empty and seat != last.seat:
            record.call(fouls.PLAYS_ON_AFTER_A_WIN, last.moment, who=seat)
    if record.hands[last.seat].is_empty:
        record.note(Seen.HAND_EMPTY)
        on_an_eight = Seen.BOT_ENDS_ON_AN_EIGHT if last.seat else Seen.PERSON_ENDS_ON_AN_EIGHT
        record.note(on_an_eight, is_eight(last.played))
    elif record.stock:
        record.call(fouls.ENDS_EARLY, last.moment, missing=record.stock)
    elif record.stock == []:
        record.note(Seen.STOCK_EMPTY)
        in_vain = Seen.BOT_DRAWS_IN_VAIN if last.seat else Seen.PERSON_DRAWS_IN_VAIN
        record.note(Seen.LAST_OF_THE_STOCK_PLAYED if last.played else in_vain)
    elif record.hands[last.seat].is_whole and not last.drew and not last.may_have_drawn:
        record.call(fouls.ENDS_UNEXPLAINED, last.moment)
    else:  # Without the final hands, the stock cannot be counted.
        record.note(Seen.STOCK_EMPTY, last.drew and len(record.turns) > PLAYERS)


def _check_the_winners(record: GameRecord) -> None:
    """Words that are not known will do, if they single out the right players."""
    right = record.winners
    claims = record.said(Topic.WIN)
    named = sorted({seat for told in claims or record.said(Topic.VAGUE) for seat in told.players})
    if not claims and (not named or named != right):
        record.call(fouls.WINNER_UNREAD if {*named} > {*right} else fouls.NO_WINNER)
    elif right and named != right:
        sizes = [len(hand.cards) for hand in record.hands]
        rule = fouls.OTHER_WINNERS if record.stock is not None else fouls.OUT_AND_NO_WINNER
        record.call(rule, claims[-1].moment, named=named, sizes=sizes, who=right[0])
    if len(right) > 1:
        record.note(Seen.TIE)
        record.note(Seen.PERSON_TIES if 0 in right else Seen.BOTS_TIE)
