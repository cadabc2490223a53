"""Read what a program prints as statements: who plays, draws or holds which cards, and who wins."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from cardkit.course.eights.eights_program.vocabulary import (
    MARKS,
    WINNERS_FOLLOW,
    Spelling,
    Token,
    Word,
    gist_of,
    tokens_of,
    winners_in,
)
from cardkit.playing_cards import Card
from cardkit.runner.console import Moment

_MAX_LINES, _MAX_LINE = 1_500, 1_000


class Topic(Enum):
    """What a statement is about."""

    PLAY = auto()
    DRAW = auto()
    PASS = auto()
    TOP = auto()
    HAND = auto()
    # Some of the person's cards, such as those that they can play.
    OPTIONS = auto()
    SUIT = auto()
    WIN = auto()
    # Something about a player, in words that are not known.
    VAGUE = auto()
    # Cards in an example or a complaint.
    ASIDE = auto()
    # Cards with no known word before them. The reader settles what they are.
    BARE = auto()


_TOPICS = {
    Word.PLAY: Topic.PLAY,
    Word.DRAW: Topic.DRAW,
    Word.PASS: Topic.PASS,
    Word.TOP: Topic.TOP,
    Word.HAND: Topic.HAND,
    Word.OPTION: Topic.OPTIONS,
    Word.EXAMPLE: Topic.ASIDE,
    Word.DENIAL: Topic.ASIDE,
}
_LISTS = (Topic.HAND, Topic.OPTIONS, Topic.BARE)
_VERBS = (Word.PLAY, Word.DRAW, Word.TOP)


@dataclass(eq=False)
class Statement:
    """One thing that a program says. It `is_guess` if no known word gave its topic."""

    topic: Topic
    moment: Moment
    seat: int | None = None
    # The player who was named last, and not with any cards.
    heading: int | None = None
    written: list[Token] = field(default_factory=list)
    is_guess: bool = False
    # Whether a hand is shown where all are expected, so that its `heading` is its owner.
    is_revealed: bool = False
    # Whether a play is of "it", the card that has just been drawn.
    is_of_the_drawn_card: bool = False
    suits: Sequence[str] = ()
    # The winners, or those of whom something vague is said.
    players: Collection[int] = ()

    @property
    def cards(self) -> list[Card]:
        """The cards, in the order in which they are written."""
        return list(dict.fromkeys(token.card for token in self.written if token.card))

    @property
    def labels(self) -> dict[Card, str]:
        """The number beside each card, if each has one of its own."""
        tokens = self.written[: len(self.cards)]
        for numbers in ([token.after for token in tokens], [token.before for token in tokens]):
            if all(numbers) and len(set(numbers)) == len(numbers):
                return dict(zip(self.cards, numbers, strict=True))
        return {}


class StatementReader:
    """Reads the screens of one game. `stock_phrases` are gists of lines that tell no news."""

    def __init__(self, spelling: Spelling, stock_phrases: Collection[str] = ()) -> None:
        self._spelling, self._stock_phrases = spelling, stock_phrases
        self._statements: list[Statement] = []
        # The statement to which the next card belongs.
        self._open: Statement | None = None
        # The player of this line, and the one who was named last and has no cards yet.
        self._seat: int | None = None
        self._heading: int | None = None
        self._shows_hands = self._lists_winners = False
        self._moment = Moment(0, 0)
        self._plays: set[tuple[int | None, Card]] = set()

    def read(self, screen: str, number: int, typed: str) -> list[Statement]:
        """Return what a screen states. It is expected to show hands if `?` has been `typed`."""
        self._statements, self._open = [], None
        self._shows_hands = typed == "?" or (self._shows_hands and not typed)
        for row, line in enumerate(screen.split("\n")[:_MAX_LINES]):
            self._moment = Moment(number, row)
            self._read_line(line[:_MAX_LINE])
        statements = [told for told in self._statements if _says_something(told)]
        _settle([told for told in statements if told.written])
        for told in statements:
            if told.moment == self._moment and told.topic is Topic.PLAY and not told.seat:
                told.topic = Topic.OPTIONS  # A prompt only offers a card.
        return self._without_repeats(statements)

    def _without_repeats(self, statements: list[Statement]) -> list[Statement]:
        """Leave out the plays that are told again, as in a log, and the draws before them."""
        fresh: list[Statement] = []
        for told in statements:
            is_a_play = told.topic is Topic.PLAY and told.seat is not None and not told.is_guess
            plays = {(told.seat, card) for card in told.cards if is_a_play}
            if not plays & self._plays:
                fresh.append(told)
            else:
                while fresh and (fresh[-1].topic, fresh[-1].seat) == (Topic.DRAW, told.seat):
                    fresh.pop()
            self._plays |= plays
        return fresh

    def _read_line(self, line: str) -> None:
        tokens = tokens_of(line, self._spelling)
        is_stock_phrase = gist_of(line, self._spelling) in self._stock_phrases
        if is_stock_phrase:
            tokens = tuple(token for token in tokens if token.word not in (Word.CARD, Word.ENDING))
        words = [token.word for token in tokens]
        if self._open and _goes_on(words):
            self._carry_on(self._open, tokens)
        elif tokens:
            self._close_unless(all(word in MARKS for word in words))
            self._seat = None
            for previous, token in zip([None, *words], tokens, strict=False):
                self._read_token(token, previous)
            self._end_line(line)
            self._note_suits(line, tokens)
            self._note_players("" if is_stock_phrase else line, tokens)

    def _carry_on(self, told: Statement, tokens: Sequence[Token]) -> None:
        for token in tokens:
            if token.card:
                self._read_card(token)
        self._close_unless(told.topic not in (Topic.PLAY, Topic.TOP))

    def _end_line(self, line: str) -> None:
        """Keep a statement open if the cards on the next line may belong to it."""
        told, has_colon = self._open, line.rstrip().endswith(":")
        if not told:
            self._open = self._add(Topic.BARE) if has_colon and self._seat is not None else None
        elif told.written:
            self._close_unless(told.topic in _LISTS)
        else:
            is_a_heading = told.topic in (Topic.HAND, Topic.OPTIONS, Topic.TOP)
            self._close_unless(has_colon or (is_a_heading and not told.is_guess))

    def _close_unless(self, may_go_on: bool) -> None:
        self._open = self._open if may_go_on else None

    def _read_token(self, token: Token, previous: Word | None) -> None:
        told = self._open
        if token.seat is not None:
            self._read_player(token.seat, is_agent=previous is Word.BY)
        elif token.card:
            self._read_card(token)
        elif token.word in _TOPICS:
            self._read_keyword(token.word)
        elif token.word is Word.ENDING:
            self._shows_hands = True
        elif token.word is Word.HAS and not told:
            self._begin(Topic.HAND).is_guess = True
        elif token.word is Word.IT and told and previous is Word.PLAY:
            told.is_of_the_drawn_card = True

    def _read_player(self, seat: int, is_agent: bool) -> None:
        told, self._seat, self._heading = self._open, seat, seat
        if told and told.seat is None and (is_agent or not told.written):
            told.seat = seat
        elif told and (told.seat != seat or told.written):
            self._open = None

    def _read_card(self, token: Token) -> None:
        told = self._open
        if not told or (told.topic in (Topic.PLAY, Topic.TOP) and told.written):
            told = self._begin(Topic.ASIDE if told and told.topic is Topic.PLAY else Topic.BARE)
        if not told.written and told.topic in (Topic.HAND, Topic.BARE) and self._shows_hands:
            told.topic, told.is_guess, told.is_revealed = Topic.HAND, False, True
        self._shows_hands &= told.topic not in (Topic.PLAY, Topic.TOP)
        self._heading = None
        told.written.append(token)

    def _read_keyword(self, word: Word) -> None:
        told, topic = self._open, _TOPICS[word]
        if not told:
            self._begin(topic)
        elif told.topic is Topic.BARE and len(told.written) == 1 and word in _VERBS:
            told.topic = topic  # As in "♡5 is on top".
        elif not _is_a_remark(word, told):
            self._begin(topic)

    def _begin(self, topic: Topic) -> Statement:
        self._open = self._add(topic)
        return self._open

    def _add(self, topic: Topic) -> Statement:
        self._statements.append(Statement(topic, self._moment, self._seat, self._heading))
        return self._statements[-1]

    def _note_suits(self, line: str, tokens: Sequence[Token]) -> None:
        """A line with three suits or more offers a choice of them."""
        suits = [token.suit for token in tokens if token.suit]
        if 0 < len(set(suits)) < 3:
            told = self._add(Topic.SUIT)
            told.suits, told.is_guess = suits, "suit" not in line.lower()
            if any(token.word is Word.WAITING for token in tokens):  # It only heads a turn.
                told.seat = None

    def _note_players(self, line: str, tokens: Sequence[Token]) -> None:
        seats = {token.seat for token in tokens if token.seat is not None}
        words = {token.word for token in tokens}
        if len(seats) > 1:
            self._heading = None
        winners = winners_in(line) or (seats if self._lists_winners else ())
        self._lists_winners = bool(WINNERS_FOLLOW.search(line) or (self._lists_winners and seats))
        is_vague = Word.OTHER in words and not words & {
            *_TOPICS,
            Word.CARD,
            Word.SUIT,
            Word.WAITING,
        }
        if winners:
            self._add(Topic.WIN).players = winners
        elif seats and is_vague and not line.rstrip().endswith(":"):
            self._add(Topic.VAGUE).players = seats


def _goes_on(words: Sequence[Word]) -> bool:
    """Whether a line only carries on a list of cards, as `2: ♡5 (playable)` does."""
    if Word.CARD not in words or Word.PLAYER in words or any(word in _VERBS for word in words):
        return False
    return all(word in MARKS for word in words[: words.index(Word.CARD)])


def _is_a_remark(word: Word, told: Statement) -> bool:
    """Whether a word leaves the topic as it is, like "playable" in the middle of a hand."""
    if told.topic in (Topic.PLAY, Topic.DRAW) and not told.written:
        is_complete = told.is_of_the_drawn_card or told.seat is None
        return word in (Word.TOP, Word.OPTION) and not is_complete
    if told.topic is Topic.TOP and not told.written:
        return word in (Word.TOP, Word.OPTION, Word.PLAY, Word.DRAW) and told.seat is None
    is_sure = told.topic in _LISTS and (bool(told.written) or not told.is_guess)
    return is_sure and word in (Word.OPTION, Word.DENIAL)


def _says_something(told: Statement) -> bool:
    needs_cards = told.topic in (Topic.PLAY, Topic.TOP, *_LISTS)
    has_cards = bool(told.written) or told.is_of_the_drawn_card
    return told.topic is not Topic.ASIDE and (has_cards or not needs_cards)


def _settle(statements: Sequence[Statement]) -> None:
    """Decide what bare cards are. A single one is a play, unless it stands among hands."""
    runs: list[list[Statement]] = []
    for told in statements:
        last = runs[-1][-1] if runs else None
        is_next = last and last.topic in _LISTS and (last.seat or 0) < (told.seat or 0)
        if is_next and told.topic in _LISTS:
            runs[-1].append(told)
        else:
            runs.append([told])
    for run in runs:
        are_hands = any(len(told.written) > 1 for told in run)
        for told in run:
            if told.topic is Topic.BARE:
                told.topic, told.is_guess = Topic.HAND if are_hands else Topic.PLAY, True
