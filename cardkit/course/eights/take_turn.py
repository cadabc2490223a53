"""`take_turn`, which is judged by comparing the table before the call and after it."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from random import Random
from typing import Any

from cardkit import eights
from cardkit.authoring import Case, Exercise, Mistake, Objection, Trial
from cardkit.checker import Stage
from cardkit.checker.exercise import CustomKind
from cardkit.checker.kinds.dialogue import still_asks
from cardkit.course.common.hands import commonest_suits, short_name, some_cards, stand_ins, swapped
from cardkit.course.common.printed_cards import cards_in
from cardkit.course.eights.person import PauseFinder
from cardkit.eights.rules import PLAYERS, WILD
from cardkit.playing_cards import SUIT_NAMES, SUITS, Card, card, cards
from cardkit.report import Block, side_by_side
from cardkit.runner import Run, Typist
from cardkit.runner.values import describe

_BYSTANDERS = ("JC AH", "QD 7H", "KC 10H", "JD 6H")


@dataclass(frozen=True)
class CardTable:
    """The arguments of a call, or what became of them."""

    seat: int
    hands: list[list[Card]]
    stock: list[Card]
    pile: list[Card]
    suit: Any

    @property
    def hand(self) -> list[Card]:
        return self.hands[self.seat]

    @property
    def top(self) -> Card:
        return self.pile[-1]

    def text(self, suit: str) -> str:
        rows = {f"hands[{self.seat}]": self.hand, "stock": self.stock, "pile": self.pile}
        lines = [f"{name:9}{describe(value, 60)}" for name, value in rows.items()]
        return "\n".join([*lines, f"{suit:9}{describe(self.suit, 40)}"])


class Turn(Case):
    """A case of one turn. The person wants to play the card `pick`, and `names` that suit.

    `twin` is a table that differs only in what the person must be told.
    """

    def __init__(
        self, table: CardTable, pick: str = "", names: str = "", twin: CardTable | None = None
    ) -> None:
        self.table, self.twin, self.names = table, twin, names
        # The hand and the stock once the player has drawn, and the cards that they may then play.
        self.hand, self.stock = list(table.hand), list(table.stock)
        playable = [held for held in self.hand if eights.is_playable(held, table.top, table.suit)]
        self.draws = not playable
        if self.draws:
            drawn = eights.draw_until_playable(self.hand, self.stock, table.top, table.suit)
            self.plays = [drawn] if drawn else []
        elif table.seat == 0:
            self.plays = cards(pick)
        else:
            self.plays = [held for held in playable if held.rank != WILD] or playable
        super().__init__(*vars(table).values(), typed=self._replies(), note=_wishes(pick, names))

    def _replies(self) -> list[str]:
        """What the person types. After a draw there is no choice, but a program may still ask."""
        if self.table.seat != 0:
            return []
        picks, suits = [short_name(play) for play in self.plays], [self.names] if self.names else []
        return [*suits, *picks, *suits] if self.draws else [*picks, *suits]

    def suits_after(self, played: Card | None) -> list[str]:
        """The suits that may be in force afterwards."""
        if played is None or played.rank != WILD:
            return [played.suit if played else self.table.suit]
        left = [held for held in self.hand if held is not played]
        return [self.names] if self.names and left else commonest_suits(left)

    def after(self, played: Card | None) -> CardTable:
        """The table as it should be once this card has been played."""
        hands = [list(hand) for hand in self.table.hands]
        hands[self.table.seat] = [held for held in self.hand if held is not played]
        pile = self.table.pile + ([played] if played else [])
        return CardTable(self.table.seat, hands, self.stock, pile, self.suits_after(played)[0])


def _wishes(pick: str, names: str) -> str:
    wishes = [f"to play `{card(pick)}`"] if pick else []
    wishes += [f"to name {SUIT_NAMES[names]}"] if names else []
    return f"The person wants {', and '.join(wishes)}." if wishes else ""


def _table(
    seat: int, hand: str, pile: str = "5H", stock: str = "9C 9H", suit: str = ""
) -> CardTable:
    hands = [cards(hand if number == seat else other) for number, other in enumerate(_BYSTANDERS)]
    return CardTable(seat, hands, cards(stock), cards(pile), suit or pile[-1])


def _turns(rng: Random) -> Iterator[Case]:
    """Yield the turns, the plainest first."""
    for seat in (1, 2, 3):
        yield Turn(_table(seat, "2C 3H"))
    yield Turn(_table(1, "2C 5S"))
    yield Turn(_table(2, "2S 4D 3C", pile="2D 5H 3H"))
    yield Turn(_table(2, "2S 3H 4C 6C", pile="5S 8S", suit="H"))
    yield Turn(_table(3, "2C 3S", pile="8D 3H"))
    yield Turn(_table(1, "3H"))
    yield Turn(_table(0, "3H 2C 4H"), pick="4H")
    yield Turn(_table(0, "3H 5S"), pick="5S")
    yield Turn(_table(1, "8S 2C 3C"), twin=_table(1, "8S 2D 3D"))
    yield Turn(_table(3, "2S 8D 3S 4C"))
    yield Turn(_table(2, "8C 3D"))
    yield Turn(_table(2, "8S 2C 3H"))
    yield Turn(_table(0, "8S 2C 3H"), pick="8S", names="D")
    yield Turn(_table(1, "2C", stock="3H 4S"), twin=_table(1, "2C 3H", stock="4S"))
    yield Turn(_table(2, "2C", stock="3C 4S 5D 9H"))
    yield Turn(_table(3, "2S", pile="8S", suit="H", stock="3S 4H 9C"))
    yield Turn(_table(0, "2C", stock="3C 5S 9H"))
    yield Turn(_table(1, "2C 3C", stock="8S 9H"))
    yield Turn(_table(0, "2C 3C", stock="8S 9H"), names="D")
    yield Turn(_table(1, "2C", stock="3C 4H"))
    for seat in (1, 0):
        yield Turn(_table(seat, "2C", stock="3C 4S"))
    yield Turn(_table(2, "2C", pile="8S", suit="H", stock="3S"))
    yield Turn(_table(3, "8S"))
    yield Turn(_table(0, "8S"), pick="8S", names="D")
    for _ in range(20):
        deck = some_cards(26, rng)
        hands, pile = [deck[seat:16:PLAYERS] for seat in range(PLAYERS)], deck[16:19]
        suit = rng.choice(SUITS) if pile[-1].rank == WILD else pile[-1].suit
        yield Turn(CardTable(rng.randint(1, 3), hands, deck[19:], pile, suit))


def _turn_of(trial: Trial) -> Turn:
    """Return the trial's case."""
    assert isinstance(trial.case, Turn)
    return trial.case


def _table_left(trial: Trial) -> CardTable | None:
    """The table as the answer left it, unless it has been damaged past reading."""
    seat, hands, stock, pile, _ = trial.run.arguments
    table = CardTable(seat, hands, stock, pile, trial.value)
    whole = isinstance(table.hands, list) and len(table.hands) == PLAYERS
    lists = [table.stock, table.pile, *table.hands] if whole else [None]
    return table if all(isinstance(value, list) for value in lists) else None


def _card_played(trial: Trial) -> Card | None:
    """The right card that the answer comes closest to having played."""
    plays, left = _turn_of(trial).plays, _table_left(trial)
    moved = [play for play in plays if left and (play in left.pile or play not in left.hand)]
    return next(iter(moved or plays), None)


class _TurnStage(Stage):
    """Types for the person, and shows the table before the turn and after it."""

    effort = 620

    def __init__(self, answer: Callable[..., Any], case: Case) -> None:
        super().__init__(answer, case)
        self._pause_finder = PauseFinder(answer)

    def typist(self) -> Typist:
        return self._pause_finder.person(self.arguments, self.case.replies)

    def bots_turn(self, table: CardTable) -> Run:
        """Play a bot's turn on the side."""
        return self._pause_finder.play(list(vars(table).values()), [])[0]

    def call(self, trial: Trial) -> str:
        table = _turn_of(trial).table
        return f'`take_turn({table.seat}, hands, stock, pile, "{table.suit}")`'

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterable[Block]:
        turn, left = _turn_of(trial), _table_left(trial) if trial.finished else None
        panels = {"Before": turn.table.text("suit")}
        panels["Expected after"] = turn.after(_card_played(trial)).text("returns")
        if left:
            panels["Yours after"] = left.text("returns")
        yield side_by_side(*((title, text, None) for title, text in panels.items()))


_ELSEWHERE = "The cards do not end up where they should."


class _Flaw(StrEnum):
    """The judge's objection that a mistake goes on to explain."""

    RESULT = "The cards are right, but your function must return the suit in force afterwards."


def _judge(trial: Trial) -> Objection:
    """Return the first thing that is wrong: with the cards, the suit or the words."""
    turn, left = _turn_of(trial), _table_left(trial)
    if left is None:
        return "Your function has changed `hands`, so that it no longer holds four lists."
    played = _card_played(trial)
    objection = _about_cards(trial, turn, left, played) or _about_suit(trial, turn, played)
    return objection or _about_words(trial, turn, played)


def _about_cards(trial: Trial, turn: Turn, left: CardTable, played: Card | None) -> Objection:
    before, right = turn.table, turn.after(played)
    others = [seat for seat in range(PLAYERS) if seat != before.seat]
    if any(left.hands[seat] != before.hands[seat] for seat in others):
        return Mistake(
            "wrong-hand",
            "Your function changes another player's hand. The player to move holds `hands[seat]`.",
        )
    added = next((item for item in left.pile if item not in before.pile), None)
    if added is not None and added in turn.hand and added not in turn.plays:
        return _about_a_wrong_card(trial, before, added)
    if left.stock != right.stock:
        return _about_the_draw(turn, left)
    if played and (objection := _about_the_move(turn, left, played)):
        return objection
    has_right_hand = sorted(map(str, left.hand)) == sorted(map(str, right.hand))
    return None if has_right_hand and left.pile == right.pile else _ELSEWHERE


def _about_the_draw(turn: Turn, left: CardTable) -> Mistake:
    """Say why the stock is wrong."""
    if not turn.draws:
        return Mistake(
            "draws-though-it-can-play",
            "This player draws although a card in the hand is playable. Draw only when none is. "
            "Does your test use the last card of the pile, and `suit`?",
        )
    if left.stock == turn.table.stock:
        return Mistake(
            "never-draws",
            "This player has no playable card, and your function takes none from the stock. "
            "`draw_until_playable` does that.",
        )
    if left.stock == turn.table.stock[1:]:
        return Mistake(
            "draws-once",
            "This player draws one card and stops. They must draw until one is playable.",
        )
    return Mistake(
        "draws-wrongly",
        "The wrong cards have left the stock. A player draws until one card fits the last card of "
        "the pile, or `suit`. One call of `draw_until_playable` does that.",
    )


def _about_the_move(turn: Turn, left: CardTable, played: Card) -> Mistake | None:
    """Object unless the card has gone from the hand to the top of the pile."""
    in_hand, on_pile = played in left.hand, played in left.pile
    if in_hand and on_pile:
        return Mistake(
            "stays-in-the-hand",
            "The card is on the pile, but it is still in the hand too. Which line should take it "
            "out?",
            advice={
                r"(?s)draw_until_playable\(.*\bhand\w*(\[\w+\])?\.append\(": (
                    "`draw_until_playable` has put a drawn card into the hand already."
                )
            },
        )
    if in_hand and turn.draws:
        return Mistake(
            "drawn-card-not-played",
            "The player drew a playable card, and kept it. They must play it in the same turn, "
            "just as if it had been in the hand.",
        )
    if in_hand:
        return Mistake(
            "moves-nothing",
            "No card has moved. The card must leave the hand with `remove`, and go on the pile "
            "with `append`. Those change the caller's lists.",
        )
    if not on_pile:
        return Mistake(
            "not-on-the-pile",
            "The card has left the hand, but it is not on the pile. `pile.append` changes the "
            "caller's list.",
            advice={r"\bpile = ": "`pile = ...` only moves the name to another list."},
        )
    if left.pile == [played, *turn.table.pile]:
        return Mistake(
            "under-the-pile",
            "The card has gone to the front of the list. The top of the pile is its last item, "
            "`pile[-1]`.",
        )
    return None


def _about_a_wrong_card(trial: Trial, before: CardTable, card: Card) -> Objection:
    top = before.top
    if eights.is_playable(card, top, before.suit):
        if before.seat == 0:
            if trial.typist.typed:
                return _ELSEWHERE
            return Mistake(
                "plays-for-the-person",
                "Seat 0 is the person, and your function plays for them. When they "
                "have a playable card, let `ask_card` choose it.",
            )
        return Mistake(
            "spends-an-eight",
            "This bot plays an eight although another card matches. `choose_card` saves the eight.",
        )
    if card.suit == top.suit:
        return Mistake(
            "ignores-the-named-suit",
            "Your code goes by the suit printed on the eight. The suit in force "
            "is the one that was named, and it arrives in the parameter `suit`.",
        )
    if card.rank == before.pile[0].rank:
        return Mistake(
            "top-is-the-first-card",
            "The card that was played fits `pile[0]`, which is the bottom of the "
            "pile. The top is its last item, `pile[-1]`.",
        )
    return f"Your function plays `{card}`, which is not playable here."


def _about_suit(trial: Trial, turn: Turn, played: Card | None) -> Objection:
    returned, before = trial.value, turn.table
    if returned in turn.suits_after(played):
        return None
    if played is None:
        return Mistake(
            "suit-after-no-play",
            "The stock ran out and nothing was played, so the suit in force stays "
            "as it was. Return `suit`.",
        )
    if returned not in SUITS:
        return _Flaw.RESULT
    if played.rank != WILD:
        if returned == before.suit:
            return Mistake(
                "old-suit-stays",
                "Your function returns the old suit. After any card but an eight, that card's own "
                "suit is in force. Otherwise a suit, even a named one, would outlive its card.",
            )
        if returned in commonest_suits(turn.after(played).hand) and before.top.rank == WILD:
            return Mistake(
                "suit-named-without-an-eight",
                "The card that was played is not an eight, so its own suit is "
                "in force. Does your test for an eight look at that card?",
            )
        return _Flaw.RESULT
    if turn.draws and returned in (played.suit, before.suit):
        return Mistake(
            "drawn-eight-names-no-suit",
            "An eight from the hand names a suit, but a drawn one does not. "
            "Let both kinds of card go through the same lines once the card is known.",
        )
    if before.seat == 0:
        return Mistake(
            "names-for-the-person",
            "The person has played an eight, and your function does not use "
            "their choice of suit. For seat 0 the suit comes from `ask_suit`.",
        )
    if len(before.hand) == 2 and returned == played.suit:
        return Mistake(
            "counts-the-eight",
            "The bot counts the eight that it is playing when it picks a suit. Take "
            "the eight out of the hand before you call `choose_suit`.",
        )
    return Mistake(
        "eight-names-no-suit",
        "An eight was played, and the suit that you return is not the one "
        "that its player should name. For a bot that is `choose_suit` of what is left in the hand.",
    )


def _about_words(trial: Trial, turn: Turn, played: Card | None) -> Objection:
    """Any wording will do, so what cannot be read counts as told if the words depend on it."""
    play = trial.stage.bots_turn
    # The person knows a card that they have picked, or one for which they are asked a suit.
    is_news = played and (turn.table.seat or (turn.draws and played.rank != WILD))
    if played and is_news and played not in cards_in(trial.printed):
        twin = _with_a_stand_in(turn.table, played)
        if twin and play(twin).dialogue == play(turn.table).dialogue:
            return Mistake(
                "silent-play",
                "The cards move as they should, but the card that was played is never "
                "printed. The person must be able to follow the game.",
            )
    if turn.twin:
        ours, twins = play(turn.table), play(turn.twin)
        if ours.dialogue == twins.dialogue and (turn.draws or ours.value != twins.value):
            if turn.draws:
                return Mistake(
                    "silent-draw",
                    "The cards move as they should, but your function prints the same whether "
                    "the player draws or not. Say that they drew.",
                )
            return Mistake(
                "silent-naming",
                "The cards move as they should, but your function prints the same whichever "
                "suit is named. Say which it is.",
            )
    return None


def _with_a_stand_in(table: CardTable, played: Card) -> CardTable | None:
    """Return the table with a card that is just as good in the place of the one to be played."""
    in_use, top = {*table.stock, *table.pile}.union(*table.hands), table.top
    for other in stand_ins(played, in_use):
        alike = (other.rank == WILD) == (played.rank == WILD)
        if alike and eights.is_playable(other, top, table.suit):
            hands = [swapped(hand, played, other) for hand in table.hands]
            return replace(table, hands=hands, stock=swapped(table.stock, played, other))
    return None


def _asks_too_much(trial: Trial, person: bool, draws: bool | None = None) -> bool:
    turn = _turn_of(trial)
    return still_asks(trial) and (turn.table.seat == 0) == person and draws in (None, turn.draws)


def _returns(failure: Trial) -> Any:
    """What a failure returned, if its cards are all in place."""
    return failure.value if failure.objection is _Flaw.RESULT else False


EXERCISE = Exercise(
    reference=eights.take_turn,
    cases=_turns,
    judge=_judge,
    expect=lambda trial: _turn_of(trial).after(_card_played(trial)).suit,
    kind=CustomKind(stage=_TurnStage),
    in_place=True,
    praise="Your `take_turn` played, drew and named suits rightly, for the bots and the person.",
    hints=[
        "A turn has three steps: find the card, move it, and work out the suit. Write them one "
        "after another, and not inside each other.",
        "`choose_card` returns `None` when nothing is playable, so it can tell you for any seat "
        "whether to draw. If it finds a card and the seat is 0, ask the person instead.",
        "`draw_until_playable` leaves the card in the hand, so from there on a drawn card is like "
        "any other. It may also return `None`, and then the turn is over.",
        "Outline: find the card by drawing, asking or choosing. If there is none, return `suit`. "
        "Remove it from the hand, append it to the pile, and print it. For an eight get a suit, "
        "print it and return it. Otherwise return the card's own suit.",
    ],
    mistakes=[
        Mistake(
            "asks-for-a-bot",
            "This seat is a bot's, and your function asks the person. Only seat 0 is asked, both "
            "for a card and for a suit.",
            in_first_failure=lambda t: _asks_too_much(t, person=False),
        ),
        Mistake(
            "asks-with-nothing-to-play",
            "The person has no playable card, and your function asks for one. No answer can be "
            "right. Find out first whether they must draw.",
            in_first_failure=lambda t: _asks_too_much(t, person=True, draws=True),
        ),
        Mistake(
            "asks-twice",
            "Your function asks again after a good answer. It should ask once for a card, and for "
            "a suit only after an eight.",
            in_first_failure=lambda t: _asks_too_much(t, person=True, draws=False),
        ),
        Mistake(
            "hand-or-hands",
            "Is one hand given where all four are needed, or the other way round? `ask_card` takes "
            "`hands`. `choose_card`, `choose_suit` and `draw_until_playable` take one hand.",
            error=r"'list' object has no attribute '(suit|rank)'|'Card' has no len"
            r"|'Card' object is not iterable",
        ),
        Mistake(
            "plays-none",
            "The stock ran out with no playable card, and your code goes on as if it had one. "
            "What should happen to the turn then?",
            in_first_failure=lambda t: (
                not _turn_of(t).plays
                and (None in t.after.pile or re.search("None|not in list", t.error))
            ),
            advice={
                r"\bdraw_until_playable\(": "`draw_until_playable` returns `None` in that case."
            },
        ),
        Mistake(
            "returns-the-card",
            "Your function returns the card. The next turn needs the suit in force, as a letter.",
            in_first_failure=lambda t: isinstance(_returns(t), Card),
        ),
        Mistake(
            "returns-the-name",
            'Your function returns the suit\'s name. The game needs its letter, such as "H".',
            in_first_failure=lambda t: str(_returns(t)).lower() in SUIT_NAMES.values(),
        ),
    ],
)
