"""The tables on which a student's `take_turn` is tried, and what should become of each."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from cardkit import eights
from cardkit.authoring import Case, Trial
from cardkit.checker import Stage
from cardkit.course.common.hands import commonest_suits, short_name, some_cards
from cardkit.course.eights.person import Rehearsal
from cardkit.eights.rules import PLAYERS, WILD
from cardkit.playing_cards import SUIT_NAMES, SUITS, Card, card, cards
from cardkit.report import Block, side_by_side
from cardkit.runner import Run, Typist
from cardkit.runner.values import describe

_BYSTANDERS = ("JC AH", "QD 7H", "KC 10H", "JD 6H")


@dataclass(frozen=True)
class Table:
    """The arguments of a call, or what became of them."""

    seat: int
    hands: list[list[Card]]
    stock: list[Card]
    pile: list[Card]
    suit: Any

    @property
    def hand(self) -> list[Card]:
        return self.hands[self.seat]

    def text(self, suit: str) -> str:
        rows = {f"hands[{self.seat}]": self.hand, "stock": self.stock, "pile": self.pile}
        lines = [f"{name:9}{describe(value, 60)}" for name, value in rows.items()]
        return "\n".join([*lines, f"{suit:9}{describe(self.suit, 40)}"])


class Turn(Case):
    """`twin` differs only in what the player must be told. `pick` and `names` are the person's."""

    def __init__(
        self, table: Table, pick: str = "", names: str = "", twin: Table | None = None
    ) -> None:
        self.table, self.twin, self.names = table, twin, names
        self.hand, self.stock, top = list(table.hand), list(table.stock), table.pile[-1]
        self.plays = [one for one in self.hand if eights.is_playable(one, top, table.suit)]
        self.draws = not self.plays
        if self.draws:
            drawn = eights.draw_until_playable(self.hand, self.stock, top, table.suit)
            self.plays = [drawn] if drawn else []
        elif table.seat == 0:
            self.plays = cards(pick)
        else:
            self.plays = [one for one in self.plays if one.rank != WILD] or self.plays
        # After a draw there is no choice, but a program may still ask for the card.
        typed = [*map(short_name, self.plays), names] if table.seat == 0 else []
        typed = [names, *typed] if self.draws and names else typed
        wishes = [f"to play `{card(pick)}`"] if pick else []
        wishes += [f"to name {SUIT_NAMES[names]}"] if names else []
        note = f"The person wants {', and '.join(wishes)}." if wishes else ""
        super().__init__(*vars(table).values(), typed=[text for text in typed if text], note=note)

    def suits_after(self, played: Card | None) -> list[str]:
        """The suits that may be in force afterwards."""
        if played is None or played.rank != WILD:
            return [played.suit if played else self.table.suit]
        left = [one for one in self.hand if one is not played]
        return [self.names] if self.names and left else commonest_suits(left)

    def after(self, played: Card | None) -> Table:
        """The table as it should be once this card has been played."""
        hands = [list(hand) for hand in self.table.hands]
        hands[self.table.seat] = [one for one in self.hand if one is not played]
        pile = self.table.pile + ([played] if played else [])
        return Table(self.table.seat, hands, self.stock, pile, self.suits_after(played)[0])


def _table(seat: int, hand: str, pile: str = "5H", stock: str = "9C 9H", suit: str = "") -> Table:
    hands = [cards(hand if number == seat else other) for number, other in enumerate(_BYSTANDERS)]
    return Table(seat, hands, cards(stock), cards(pile), suit or pile[-1])


def cases(rng: Random) -> Iterator[Case]:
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
        yield Turn(Table(rng.randint(1, 3), hands, deck[19:], pile, suit))


def turn_of(trial: Trial) -> Turn:
    """Return the trial's case."""
    assert isinstance(trial.case, Turn)
    return trial.case


def table_left(trial: Trial) -> Table | None:
    """The table as the answer left it, unless it has been damaged past reading."""
    seat, hands, stock, pile, _ = trial.run.arguments
    table = Table(seat, hands, stock, pile, trial.value)
    whole = isinstance(table.hands, list) and len(table.hands) == PLAYERS
    lists = [table.stock, table.pile, *table.hands] if whole else [None]
    return table if all(isinstance(one, list) for one in lists) else None


def card_played(trial: Trial) -> Card | None:
    """The right card that the answer comes closest to having played."""
    plays, left = turn_of(trial).plays, table_left(trial)
    moved = [one for one in plays if left and (one in left.pile or one not in left.hand)]
    return next(iter(moved or plays), None)


class TurnStage(Stage):
    """Types for the person, and shows the table before the turn and after it."""

    effort = 620

    def __init__(self, answer: Callable[..., Any], case: Case) -> None:
        super().__init__(answer, case)
        self._rehearsal = Rehearsal(answer)

    def typist(self) -> Typist:
        return self._rehearsal.person(self.arguments, self.case.replies)

    def bots_turn(self, table: Table) -> Run:
        """Play a bot's turn on the side."""
        return self._rehearsal.play(list(vars(table).values()), [])[0]

    def call(self, trial: Trial) -> str:
        table = turn_of(trial).table
        return f'`take_turn({table.seat}, hands, stock, pile, "{table.suit}")`'

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterable[Block]:
        turn, left = turn_of(trial), table_left(trial) if trial.finished else None
        panels = {"Before": turn.table.text("suit")}
        panels["Expected after"] = turn.after(card_played(trial)).text("returns")
        if left:
            panels["Yours after"] = left.text("returns")
        yield side_by_side(*((title, text, None) for title, text in panels.items()))
