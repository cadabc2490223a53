"""What is learned of a program's ways: how it writes cards, and how it takes a pick or a draw."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from cardkit.course.common.hands import short_name
from cardkit.course.eights.eights_program.game_record import GameRecord
from cardkit.course.eights.eights_program.statements import Topic
from cardkit.course.eights.eights_program.vocabulary import Spelling, tokens_of
from cardkit.playing_cards import Card


class PickMethod(Enum):
    """A way to pick a card."""

    LABEL = auto()  # The number that is shown beside it.
    FROM_0 = auto()
    FROM_1 = auto()
    RANK_FIRST = auto()
    SUIT_FIRST = auto()
    AS_SHOWN = auto()


BY_NUMBER = (PickMethod.LABEL, PickMethod.FROM_0, PickMethod.FROM_1)
BY_NAME = (PickMethod.RANK_FIRST, PickMethod.SUIT_FIRST, PickMethod.AS_SHOWN)


@dataclass
class Habits:
    """A program's ways. `stock_phrases` are the lines that it prints whatever the deal."""

    spelling: Spelling
    stock_phrases: Collection[str]
    card_questions: set[str] = field(default_factory=set)
    draw_reply: str | None = None
    hides_draws: bool = False

    def learn_card_question(self, question: str) -> None:
        """Note a question at which a card was taken."""
        self.card_questions.add(self._gist(question))

    def is_card_question(self, question: str, others: Sequence[str]) -> bool:
        """Whether a card has been taken at this question, but for its cards, suits and numbers."""
        return self._gist(question) in {*self.card_questions, *map(self._gist, others)}

    def _gist(self, question: str) -> str:
        tokens = tokens_of(question, self.spelling)
        return " ".join(t.text for t in tokens if not (t.card or t.suit or t.text.isdecimal()))

    def reply_for(self, card: Card, way: PickMethod, record: GameRecord) -> str | None:
        """Return what to type for a card, unless it cannot be picked in this way."""
        hand = record.hands[0]
        if way is PickMethod.LABEL:
            return labels_in(record).get(card)
        if way in BY_NUMBER:
            is_on_show = record.is_on_show(0) and card in hand.cards
            return str(hand.cards.index(card) + (way is PickMethod.FROM_1)) if is_on_show else None
        if way is PickMethod.AS_SHOWN:
            shown = [
                token for told in [hand.showing, *record.news] if told for token in told.written
            ]
            return next((token.text for token in shown if token.card == card), None)
        return short_name(card) if way is PickMethod.RANK_FIRST else card.suit + card.rank

    def replies_for(self, card: Card, ways: Sequence[PickMethod], record: GameRecord) -> list[str]:
        """Return what to type for a card, in each of the ways that are open."""
        return [reply for way in ways if (reply := self.reply_for(card, way, record))]

    def other_replies_for(
        self, card: Card, ways: Sequence[PickMethod], record: GameRecord
    ) -> list[str]:
        """Return what else may be meant: `T` for a ten, or the place of a card just drawn."""
        names = self.replies_for(card, [way for way in ways if way in BY_NAME], record)
        tens = [name.replace("10", "T") for name in names]
        if record.is_on_show(0) or not any(way in BY_NUMBER for way in ways):
            return tens
        return [*tens, str(record.hands[0].cards.index(card) + counts_from(ways, record))]

    def draw_replies(self, question: str) -> list[str]:
        """Return the replies that may draw a card, the likeliest first."""
        offered = re.findall(r"""(?:['"(\[]|type |or )(d|draw)\b|\b(d)\b""", question.lower())
        replies = [self.draw_reply, *map("".join, offered), "", "d", "draw", "D", "pass"]
        return [reply for reply in dict.fromkeys(replies) if reply is not None]


def labels_in(record: GameRecord) -> dict[Card, str]:
    """Return the numbers that the person's cards have now, in their hand or else in a menu."""
    showing = record.hands[0].showing
    in_hand = showing.labels if showing and record.is_on_show(0) else {}
    menus = [told.labels for told in record.news if told.topic in (Topic.OPTIONS, Topic.HAND)]
    menus = [menu for menu in menus if menu and menu.keys() <= {*record.hands[0].cards}]
    return in_hand if len(in_hand) > 1 or not menus else menus[-1]


def counts_from(ways: Sequence[PickMethod], record: GameRecord) -> int:
    """Return the number of the first card in the hand."""
    showing = record.hands[0].showing
    labels = (labels_in(record) or (showing.labels if showing else {})).values()
    return int(PickMethod.FROM_1 in ways or (PickMethod.LABEL in ways and "0" not in labels))
