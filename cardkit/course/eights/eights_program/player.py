"""Play seat 0 of a whole program from what it prints, and now and then type a bad reply."""

import re
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from cardkit.course.common.hands import is_eight, short_name
from cardkit.course.common.prompts import YES_OR_NO, question_on, small_talk
from cardkit.course.eights.eights_program import fouls, game_checks
from cardkit.course.eights.eights_program.fouls import Foul, Rule, Seen
from cardkit.course.eights.eights_program.game_record import LostError
from cardkit.course.eights.eights_program.habits import (
    BY_NAME,
    BY_NUMBER,
    Habits,
    PickMethod,
    counts_from,
)
from cardkit.course.eights.eights_program.interpreter import Interpreter
from cardkit.course.eights.eights_program.referee import Referee
from cardkit.course.eights.eights_program.statements import StatementReader, Topic
from cardkit.playing_cards import SUITS, Card, full_deck
from cardkit.runner.console import Moment

_PATIENCE = 600
_MOST_IDLE_QUESTIONS = 20
_LONG_HAND = 10
_ONLY_ABOUT_A_CARD = re.compile(
    r"\b(?:index|number|(?:which|what|your|an?) card\b(?<!draw a card))"
    r"|\?.*\b(?:hands|peek|see|show|look)",
    re.IGNORECASE,
)
_ABOUT_A_CARD = re.compile(
    rf"{_ONLY_ABOUT_A_CARD.pattern}|\b(?:choose|pick(?! up)|select|type)\b", re.IGNORECASE
)
_ABOUT_A_SUIT = re.compile(
    r"(?-i:(?:\b[CDHS]\b.{1,14}){3}\b[CDHS]\b)|^\W*suit\W*$|(?<!or )(?<!same )\bsuit ?[:?>] *>? *$"
    r"|\b(?:which|what|choose|name|pick|declare|select|call|enter)(?: \w+){0,2}(?<! or) suit\b"
    r"|\bnew suit\b(?! is|: \w)",
    re.IGNORECASE,
)
_A_NEW_GAME = re.compile(r"\b(?:again|replay|rematch|(?:new|another|more) (?:game|round))\b", re.I)

Script = Generator[str, None, None]
"""Yields a reply, and goes on at the next question that is no small talk, or at the end."""

BAD_SUITS = ("X", "", "7")
_NONSENSE = ("banana", "", "X", "1X", "1.5")


class Slip(NamedTuple):
    """A bad reply, why it is bad, and the rule that is broken if the program takes it."""

    reply: str
    why: str
    card: Card | None = None
    rule: Rule = fouls.TAKES_BAD_INPUT


@dataclass
class GamePlan:
    """How the person means to play one game. With `turns`, they leave after so many picks."""

    rng: Random
    ways: Sequence[PickMethod]
    peeks: bool = False
    # Gives the bad replies to type before a card, or before a suit.
    slips: Callable[["Player"], Sequence[Slip]] | None = None
    suit_slips: Iterator[str] = field(default_factory=lambda: iter(()))
    turns: int = _PATIENCE


class Player:
    """A typist who plays by the rules. Their `referee` hears all that they read."""

    def __init__(self, habits: Habits, plan: GamePlan) -> None:
        self.habits, self.plan = habits, plan
        self.referee = Referee(habits.hides_draws)
        self.record = self.referee.record
        self.screens: list[str] = []
        # The questions at which a card has been typed, and not refused.
        self.card_questions: list[str] = []
        # Whether the game has been followed to its end, or given up.
        self.is_done = False
        # The foul that it would be if the program broke off now.
        self.if_broken: Foul | None = None
        self._reader = StatementReader(habits.spelling, habits.stock_phrases)
        self._interpreter = Interpreter(self.referee)
        self._script = self._play()
        self._typed = self._question = ""
        self._has_ended = False
        self._peeks: set[int] = set()
        self._first_asked = 0
        # The number of moves, and of screens, when the game last moved on.
        self._last_move = (0, 0)

    def __call__(self, screen: str) -> str | None:
        """Reply to what has appeared since the last reply."""
        with suppress(LostError):
            self._look_at(screen)
            self._question = question_on(screen)
            if self._is_over():
                self._see_the_end()
            elif not self._is_out_of_patience():
                reply = self._small_talk()
                self._typed = next(self._script) if reply is None else reply
                return self._typed
        self.is_done = True
        return None

    def see_the_last_screen(self, screen: str, has_finished: bool) -> None:
        """Take in what a program has printed before it finished, or broke off."""
        with suppress(LostError):
            self._look_at(screen)
            if has_finished:
                self._see_the_end()
            return
        self.is_done = True

    @property
    def _here(self) -> Moment:
        return Moment(len(self.screens) - 1)

    def _look_at(self, screen: str) -> None:
        self.screens.append(screen)
        moves = self.record.moves
        slip = self.referee.if_moved
        for told in self._reader.read(screen, len(self.screens) - 1, self._typed):
            if told.seat or not slip or told.cards != [slip.details.get("card")]:  # No complaint.
                self._interpreter.hear(told)
        self.record.moment = self._here
        self.if_broken = self.if_broken if self.record.moves == moves else None

    def _see_the_end(self) -> None:
        self._has_ended = self.is_done = True
        self.record.moment = Moment(len(self.screens) - 1, self.screens[-1].rstrip().count("\n"))
        if self._typed or self.referee.picked:
            next(self._script, None)
        game_checks.at_the_end(self.referee)

    def _is_over(self) -> bool:
        if not self.record.turns or self._asks_as_for_a_card():
            return False
        is_told = self.record.said(Topic.WIN) and self._small_talk() is None
        return bool(is_told or (_A_NEW_GAME.search(self._question) and self._is_yes_or_no()))

    def _is_yes_or_no(self) -> bool:
        is_a_retry = re.search(r"\b(?:try|choose|pick) again", self._question, re.IGNORECASE)
        return not is_a_retry and bool(small_talk(self._question, is_over=True))

    def _is_out_of_patience(self) -> bool:
        if self._last_move[0] != self.record.moves:
            self._last_move = (self.record.moves, len(self.screens))
        idle = len(self.screens) - self._last_move[1]
        return len(self.screens) > _PATIENCE or idle > _MOST_IDLE_QUESTIONS

    def _asks_as_for_a_card(self) -> bool:
        return self.habits.is_card_question(self._question, self.card_questions[:1])

    def _asks_for_a_suit(self) -> bool:
        """Until the question for a card is known, one that speaks of suits may be just that."""
        if self._has_ended or self._asks_as_for_a_card():
            return False
        is_about_a_suit = bool(_ABOUT_A_SUIT.search(self._question))
        if self.referee.awaits_a_suit:
            return is_about_a_suit or not _ONLY_ABOUT_A_CARD.search(self._question)
        is_a_retry = self.referee.if_moved and _ABOUT_A_CARD.search(self._question)
        is_sure = self.habits.card_questions and not is_a_retry
        return is_about_a_suit and bool(is_sure or not self.record.playable(0))

    def _small_talk(self) -> str | None:
        question, record = self._question, self.record
        if self._asks_as_for_a_card() or _ABOUT_A_SUIT.search(question):
            return None
        reply = small_talk(question, is_over=False)
        if YES_OR_NO.search(question) or not record.hands[0].cards + record.pile:
            return reply
        may_play = record.due == 0 and record.playable(0) and not self.referee.picked
        return reply if reply == "" and not (may_play and _ABOUT_A_CARD.search(question)) else None

    def _play(self) -> Script:
        record, picks = self.record, 0
        for reply in ("", "1"):  # Such as at a menu before the deal.
            if not record.hands[0].cards + record.pile and not self._may_ask_for_a_card():
                yield reply
        while not self._has_ended:
            if self._asks_for_a_suit():
                yield from self._name_a_suit()
            elif picks == self.plan.turns:
                raise LostError
            elif record.due and not self._may_ask_for_a_card():
                yield ""
            else:
                picks += bool(record.playable(0))
                yield from self._take_a_turn()

    def _may_ask_for_a_card(self) -> bool:
        return self._asks_as_for_a_card() or bool(_ABOUT_A_CARD.search(self._question))

    def _take_a_turn(self) -> Script:
        record, self._first_asked = self.record, self._here.screen
        self._check_that_hands_are_hidden()
        game_checks.before_a_pick(self.referee)
        if not record.playable(0):
            yield from self._draw()
            return
        is_first_question = not any(turn.drew for turn in record.turns[-1:])
        if is_first_question and self.plan.peeks:
            yield from self._peek()
        for slip in self.plan.slips(self) if is_first_question and self.plan.slips else ():
            yield from self._mistype(slip, Seen.SLIP)
        yield from self._pick(is_first_question)

    def _check_that_hands_are_hidden(self) -> None:
        for seat, hand in enumerate(self.record.hands):
            if seat and hand.showing and hand.showing.moment.screen not in self._peeks:
                self.record.call(fouls.HANDS_ON_SHOW, hand.showing.moment, who=seat)

    def _type_no_move(self, reply: str, if_moved: Foul, if_broken: Foul) -> Script:
        """Type something that must leave the game as it is."""
        was_asked_for_a_suit = self._asks_for_a_suit()
        self.referee.if_moved, self.if_broken = if_moved, if_broken
        yield reply
        if self._has_ended or (self._asks_for_a_suit() and not was_asked_for_a_suit):
            self.record.call(if_moved.rule, if_moved.moment, **if_moved.details)
        self.referee.if_moved = self.if_broken = None

    def _peek(self) -> Script:
        here = self._here
        costs_the_turn, breaks = (
            Foul(fouls.PEEK_COSTS_THE_TURN, here),
            Foul(fouls.PEEK_BREAKS, here),
        )
        yield from self._type_no_move("?", costs_the_turn, breaks)
        screens = range(here.screen + 1, len(self.screens))
        self._peeks.update(screens)
        game_checks.after_a_peek(self.referee, here)
        self.if_broken = Foul(fouls.UPSET_BY_A_PEEK, here)

    def _mistype(self, slip: Slip, seen: Seen) -> Script:
        """A complaint is any line that did not come with the question when it was first asked."""
        here, details = self._here, {"reply": slip.reply, "why": slip.why, "card": slip.card}
        is_taken, breaks = (
            Foul(rule, here, details) for rule in (slip.rule, fouls.BREAKS_ON_BAD_INPUT)
        )
        yield from self._type_no_move(slip.reply, is_taken, breaks)
        usual = {"", *map(str.strip, self.screens[self._first_asked].split("\n"))}
        after = "\n".join(self.screens[here.screen + 1 :]).split("\n")
        if slip.reply and usual.issuperset(map(str.strip, after)):
            self.record.call(fouls.NO_COMPLAINT, here, **details)
        self.record.note(seen)
        self.if_broken = Foul(fouls.UPSET_BY_BAD_INPUT, here)

    def _pick(self, has_a_choice: bool) -> Script:
        """If a card is refused in every way, the others are tried, so that the game goes on."""
        record, table, card, here = self.record, self.record.table, self._choice(), self._here
        ways = self.plan.rng.sample(self.plan.ways, len(self.plan.ways))
        replies = self.habits.replies_for(card, ways, record)
        is_far = card in record.hands[0].cards[_LONG_HAND:]
        for reply in dict.fromkeys(replies + self.habits.other_replies_for(card, ways, record)):
            if (yield from self._is_taken(card, reply)):
                if has_a_choice and reply in replies[1:] and reply != replies[0]:
                    record.call(fouls.REFUSES_A_REPLY, here, reply=replies[0], card=card)
                record.note(Seen.PICK_OF_THE_ELEVENTH, is_far)
                return
        if self.plan.turns == 1:
            is_the_same = self.screens[here.screen].endswith(self.screens[-1].split("\n")[-1])
            record.call(fouls.NO_WAY_TO_PICK if is_the_same else fouls.PICK_UNREAD, here, card=card)
        rule = record.in_view_of_eights(fouls.REFUSES_A_CARD, card)
        record.call(rule, here, card=card, table=table)
        yield from self._get_on()

    def _choice(self) -> Card:
        """The person mostly saves their eights, and likes the far end of a long hand."""
        hand, playable = self.record.hands[0].cards, self.record.playable(0)
        plain = [card for card in playable if not is_eight(card)] or playable
        far = [card for card in playable if card in hand[_LONG_HAND:]]
        spends = self.plan.turns > 1 and self.plan.rng.random() < 0.1
        return self.plan.rng.choice(far or (playable if spends else plain))

    def _is_taken(self, card: Card, reply: str) -> Generator[str, None, bool]:
        self.referee.picked = card
        self.card_questions.append(self._question)
        yield reply
        self.if_broken = None
        if not self.referee.picked or (is_eight(card) and self._asks_for_a_suit()):
            return True
        if self._has_ended and self.plan.turns > 1:
            return True
        self.referee.picked = None
        self.card_questions.pop()
        if self._has_ended:
            self.record.call(fouls.NO_WAY_TO_PICK, card=card)
        return False

    def _get_on(self) -> Script:
        """Try every card, and then a draw, with a program that has rules of its own."""
        record = self.record
        for card in [*record.hands[0].cards]:
            reply = self.habits.reply_for(card, self.plan.ways[0], record) or short_name(card)
            if (yield from self._is_taken(card, reply)):
                return
        yield from self._draw()

    def _draw(self) -> Script:
        record, here, table = self.record, self._here, self.record.table
        for reply in self.habits.draw_replies(self._question):
            before = record.moves, len(record.hands[0].cards)
            yield reply
            if (
                (record.moves, len(record.hands[0].cards)) != before
                or self._has_ended
                or self._asks_for_a_suit()
            ):
                self.habits.draw_reply = reply
                return
        record.call(record.in_view_of_eights(fouls.CANNOT_DRAW), here, table=table)

    def _name_a_suit(self) -> Script:
        record, referee = self.record, self.referee
        self._first_asked = self._here.screen
        has_a_plain_card = record.due == 0 and not all(map(is_eight, record.playable(0)))
        if not referee.awaits_a_suit and (referee.picked or has_a_plain_card):
            record.call(fouls.NEEDLESS_NAMING)
        if record.turns and (slip := next(self.plan.suit_slips, None)) is not None:
            yield from self._mistype(Slip(slip, "is no suit"), Seen.SUIT_SLIP)
        suit, here, moves = self.plan.rng.choice(SUITS), self._here, record.moves
        question = self._question
        referee.name(suit)
        yield suit
        self.if_broken = None
        is_the_same = self._question == question and not self._has_ended
        if record.moves == moves and (is_the_same or self._asks_for_a_suit()):
            record.call(fouls.REFUSES_A_SUIT, here, reply=suit)


class SlipChooser:
    """Gives a player the two kinds of bad reply that have been typed least, of those that fit."""

    def __init__(self) -> None:
        self._typed: Counter[str] = Counter()

    def __call__(self, player: Player) -> list[Slip]:
        """Return what to type before the next card."""
        slips = dict([*_with_cards(player), *_with_numbers(player), *_with_words(player)])
        kinds = sorted(slips, key=self._typed.__getitem__)[:2]
        self._typed.update(kinds)
        return [slips[kind] for kind in kinds]


def _with_cards(player: Player) -> Iterator[tuple[str, Slip]]:
    record, plan = player.record, player.plan
    hand, table = record.hands[0].cards, record.table
    unfit = [card for card in hand if not table.playable([card])]
    rule = record.in_view_of_eights(fouls.TAKES_AN_UNPLAYABLE_CARD)
    # After an eight, the likeliest card to get through is one of the eight's own suit.
    for card in sorted(unfit, key=lambda card: card.suit != table.top.suit)[:1]:
        for way in plan.ways:
            if reply := player.habits.reply_for(card, way, record):
                why = f"picks `{card}`, which may not be played {table}"
                yield f"{way} {card.suit == table.top.suit}", Slip(reply, why, card, rule)
    way = next((way for way in plan.ways if way in BY_NAME), PickMethod.RANK_FIRST)
    others = [card for card in full_deck() if card not in hand + record.pile and not is_eight(card)]
    for card in table.playable(others)[:1]:
        reply = player.habits.reply_for(card, way, record) or short_name(card)
        yield "not held", Slip(reply, "is not in the person's hand", card)


def _with_numbers(player: Player) -> Iterator[tuple[str, Slip]]:
    """Python takes -1 for the last card, and that shows only if the last card is playable."""
    record, ways = player.record, player.plan.ways
    hand, first = record.hands[0].cards, counts_from(ways, record)
    numbers = {"far": 99}
    if any(way in BY_NUMBER for way in ways):
        numbers["past"] = first + len(hand)
        if hand[-1] in record.playable(0):
            numbers["before"] = first - 1
        if hand[-1 - first :][0] in record.playable(0):
            numbers["negative"] = -1
    for kind, number in numbers.items():
        if not re.search(rf"{number}\W+(?:to )?(?:quit|exit)", player.screens[-1], re.IGNORECASE):
            yield kind, Slip(str(number), "is the number of no card")


def _with_words(player: Player) -> Iterator[tuple[str, Slip]]:
    for reply in _NONSENSE:
        yield reply, Slip(reply, "is no card")
    if draw := player.habits.draw_reply:
        yield "draw", Slip(draw, "asks for a draw, while the person has a card to play")
