"""Watch a program perform for each of the 21 cards, knowing nothing but what it prints."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import filterfalse, groupby
from operator import and_
from typing import NamedTuple

from cardkit.checker.project import Finding, Inspection, State
from cardkit.course.common.prompts import question_on, small_talk
from cardkit.course.trick.printed_table import (
    ANY_TEXT,
    SIZE,
    SPELLINGS,
    Label,
    Spelling,
    Table,
    last_table,
    named_on,
    numbers,
)
from cardkit.runner import Budget, Halt, Run
from cardkit.runner.console import Moment
from cardkit.runner.program import Program
from cardkit.trick.game import ROUNDS

_BUDGET = Budget(steps=300_000, seconds=1.0)
_PATIENCE = 40
_A_COLUMN = r"\b(?:col|column|pile|stack|row|group)s?\b"
_CHOICES = re.compile(
    rf"\b1\W{{1,4}}(?:2\W{{1,4}}(?:\w{{1,4}}\W{{1,3}})?|to )?3\b|"
    rf"^\W*(?:\w+\W+){{0,3}}(?:which|what|type|enter|input)\W+(?:(?:the|your|a|in) )*{_A_COLUMN}",
    re.IGNORECASE,
)

_SCOUTED_QUESTIONS = 12
# An ending may repeat the three answers, and tease with a wrong card before the right one.
_MOST_CARDS_NAMED = 5


def is_about_columns(question: str) -> bool:
    """Whether a question plainly asks for a column."""
    return bool(_CHOICES.search(question) or re.search(_A_COLUMN, question, re.IGNORECASE))


@dataclass(frozen=True)
class Round:
    """An answer, the screen that asked for it, and the latest table with the screen that had it."""

    answer: int
    screen: int
    table: Table | None
    table_screen: int

    @property
    def table_moment(self) -> Moment:
        """The table's last row."""
        return Moment(self.table_screen, self.table.rows[-1] if self.table else -1)


@dataclass(frozen=True)
class Ways:
    """What has been learnt of a program by trying it."""

    spelling: Spelling | None = None
    # Prompts that read like small talk and want a column, and prompts at which any reply will do.
    questions: Collection[str] = ()
    pauses: Collection[str] = ()


@dataclass
class Spectator:
    """A typist who thinks of the card at one `position` of the first table.

    Without a table, they answer as if the cards lay in the order of a first deal. They type the
    `slips` of a round before its answer, and leave after so many rounds.
    """

    ways: Ways
    position: int = 0
    slips: Mapping[int, Sequence[str]] = field(default_factory=dict)
    most_rounds: int = ROUNDS

    def __post_init__(self) -> None:
        self.card: Label | None = None
        self.rounds: list[Round] = []
        # The screens at which they have mistyped.
        self.mistyped: list[int] = []
        self.table: Table | None = None
        self.table_screen = 0
        self.was_asked_for_more = False
        self._screen = -1
        self._slips = {number: list(slips) for number, slips in self.slips.items()}

    def __call__(self, screen: str) -> str | None:
        """Reply to what has appeared since the last reply."""
        self.look_at(screen)
        if self._screen >= _PATIENCE:
            return None
        question = question_on(screen)
        if not _CHOICES.search(question) and question not in self.ways.questions:
            if (reply := small_talk(question, len(self.rounds) >= ROUNDS)) is not None:
                return reply
            is_a_menu = self.ways.spelling and not self.table and not is_about_columns(question)
            if is_a_menu or question in self.ways.pauses:
                return "1"
        return self._about_the_column()

    def look_at(self, screen: str) -> None:
        """Take in the next screen."""
        self._screen += 1
        if self.ways.spelling and (table := last_table(screen, self.ways.spelling)):
            self.table, self.table_screen = table, self._screen
            if self.card is None:
                self.card = table.hand[self.position % len(table.hand)]

    def _about_the_column(self) -> str | None:
        if len(self.rounds) == self.most_rounds:
            self.was_asked_for_more = True
            return None
        if slips := self._slips.get(len(self.rounds)):
            self.mistyped.append(self._screen)
            return slips.pop(0)
        answer = (self.table and self.table.column_of(self.card)) or self.position % 3 + 1
        self.rounds.append(Round(answer, self._screen, self.table, self.table_screen))
        return str(answer)


@dataclass(frozen=True, eq=False)
class Show:
    """One run of the program, and the spectator who watched it."""

    run: Run
    spectator: Spectator

    @classmethod
    def of(cls, program: Program, spectator: Spectator, seed: int) -> "Show":
        """Have the program perform."""
        run = program.run(spectator, seed=seed, budget=_BUDGET)
        if run.halt is not Halt.INPUT:
            spectator.look_at(run.dialogue.screens[-1])
        return cls(run, spectator)

    @property
    def rounds(self) -> list[Round]:
        """The answers that the spectator has given."""
        return self.spectator.rounds

    @property
    def broke_off(self) -> bool:
        """Whether the program ran into an error, or had to be stopped."""
        return not self.run.finished and self.run.halt is not Halt.INPUT

    @property
    def is_stuck(self) -> bool:
        """Whether the spectator has given up at a question that does not speak of columns."""
        question = question_on(self.run.dialogue.screens[-1])
        return self.run.halt is Halt.INPUT and not is_about_columns(question)

    @property
    def note(self) -> str:
        """A sentence that says which card was in mind."""
        card = self.spectator.card
        return "" if card is None else f"The spectator thinks of `{card}`."

    @property
    def ending(self) -> range:
        """The screens after the last answer."""
        return range(
            self.rounds[-1].screen + 1 if self.rounds else 0, len(self.run.dialogue.screens)
        )

    def mentions(self) -> list[tuple[Moment, Label]]:
        """Return the cards that are named after the last answer."""
        spelling, table = self.spectator.ways.spelling, self.rounds and self.rounds[-1].table
        if not spelling or not table:
            return []
        return [
            (Moment(screen, row), label)
            for screen in self.ending
            for row, label in named_on(self.run.dialogue.screens[screen], spelling, table.hand)
        ]


def spelling_on(screens: Sequence[str]) -> Spelling | None:
    """Return the way of writing cards in which these screens show the soundest tables."""
    best, most = None, (0, 0)
    for spelling in SPELLINGS:
        if (score := _soundness(screens, spelling)) > most:
            best, most = spelling, score
        if most[0] >= ROUNDS:
            break
    return best


def _soundness(screens: Sequence[str], spelling: Spelling) -> tuple[int, int]:
    """Count the whole tables that have the same cards, and then all that look like tables."""
    shown = {screen: table for screen in screens if (table := last_table(screen, spelling))}
    whole = [table for table in shown.values() if table.is_whole]
    alike = [table.columns for table in whole if {*table.hand} == {*whole[0].hand}]
    if spelling in ANY_TEXT and len(set(alike)) < 2:
        return 0, 0
    if spelling is numbers and not whole:
        return 0, sum(_is_bare(screen, table) for screen, table in shown.items())
    return len(alike), len(shown)


def _is_bare(screen: str, table: Table) -> bool:
    """Whether a table has nothing but numbers. Otherwise those may be ranks, with unknown suits."""
    rows = screen.split("\n")[table.rows.start : table.rows.stop]
    return not any(
        re.search(r"[^\W\d_]|[^\x00-\x7f\u2500-\u257f]", row.split(":")[-1]) for row in rows
    )


class Mention(NamedTuple):
    """A card that a program names, and where."""

    moment: Moment
    card: Label


class Audience:
    """Learns a program's ways from a first show, and then watches as many as are asked for."""

    def __init__(self, inspection: Inspection) -> None:
        self.program, self.seed = inspection.program, inspection.seed
        self.ways = Ways()
        scout = self.watch(most_rounds=_SCOUTED_QUESTIONS)
        if questions := _refused_small_talk(scout):
            self.ways = Ways(questions=questions)
            scout = self.watch(most_rounds=_SCOUTED_QUESTIONS)
        self.ways = replace(self.ways, spelling=spelling_on(scout.run.dialogue.screens))
        if len(scout.rounds) > ROUNDS:
            self.ways = replace(self.ways, pauses=self._unusual_pauses())

    @property
    def sees_cards(self) -> bool:
        """Whether the program shows a table that can be read."""
        return self.ways.spelling is not None

    def watch(
        self,
        position: int = 0,
        slips: Mapping[int, Sequence[str]] | None = None,
        most_rounds: int = ROUNDS,
        seed: int = 0,
    ) -> Show:
        """Watch one more show."""
        spectator = Spectator(self.ways, position, slips or {}, most_rounds)
        return Show.of(self.program, spectator, self.seed * 10_000 + seed)

    def _unusual_pauses(self) -> set[str]:
        """Return the questions at which the spectator would answer, though any reply will do."""
        show = self.watch(most_rounds=_SCOUTED_QUESTIONS)
        questions = [question_on(show.run.dialogue.screens[turn.screen]) for turn in show.rounds]
        pauses = set()
        for question in filterfalse(is_about_columns, set(questions)):
            number = questions.index(question)
            other = self.watch(slips={number: ["abc"]}, most_rounds=_SCOUTED_QUESTIONS)
            if not other.broke_off and self._go_on_alike(show, other, show.rounds[number].screen):
                pauses.add(question)
        return pauses if len([q for q in questions if q not in pauses]) >= ROUNDS else set()

    def _go_on_alike(self, one: Show, other: Show, screen: int) -> bool:
        """Whether the same follows a screen in two shows. Cards count only if they began alike."""
        ours, theirs = (show.run.dialogue.screens[screen : screen + 2] for show in (one, other))
        if len(ours) < 2 or len(theirs) < 2 or question_on(ours[1]) != question_on(theirs[1]):
            return False
        if not (spelling := self.ways.spelling) or one.spectator.card != other.spectator.card:
            return question_on(ours[1]) != question_on(ours[0])
        return last_table(ours[1], spelling) == last_table(theirs[1], spelling)

    @cached_property
    def shows(self) -> list[Show]:
        """A show for each card, or for each column if no cards are seen. Endless ones are slow."""
        shows = []
        for position in range(SIZE if self.sees_cards else ROUNDS):
            shows.append(self.watch(position))
            if shows[-1].run.endless and position >= ROUNDS - 1:
                break
        return shows

    @cached_property
    def longest(self) -> Show:
        """The first of the shows that got furthest."""
        return max(self.shows, key=lambda show: (len(show.rounds), not show.broke_off))

    def named(self, show: Show) -> list[Mention]:
        """Return the cards that a show ends with, but for those that every show ends with.

        Such a one is only part of the wording, as in "the 21 card trick".
        """
        wording, named = self._wording.copy(), []
        for mention in map(Mention._make, show.mentions()):
            if wording[mention.card] > 0:
                wording[mention.card] -= 1
            else:
                named.append(mention)
        return named

    @cached_property
    def _wording(self) -> Counter[Label]:
        ended = [show for show in self.shows if len(show.rounds) == ROUNDS and not show.broke_off]
        counts = [Counter(card for _, card in show.mentions()) for show in ended]
        return reduce(and_, counts) if len(counts) > 1 else Counter()

    def finds_the_card(self, show: Show) -> bool:
        """Whether a show ends by naming the spectator's card. It may count up to that card."""
        cards = [mention.card for mention in self.named(show)]
        return show.spectator.card in (cards if len(cards) <= _MOST_CARDS_NAMED else cards[-1:])


def _refused_small_talk(show: Show) -> set[str]:
    """Return the prompts that came over and over, because they were taken for small talk."""
    dialogue = show.run.dialogue
    chat = [
        question_on(screen) if reply not in (None, "1") else None
        for screen, reply in dialogue.turns()
    ]
    return {question for question, run in groupby(chat) if question and len(list(run)) > 20}


def fault(mistake: str | None, words: str, show: Show, moment: Moment | None = None) -> Finding:
    """Return the finding that something is wrong in a show."""
    return Finding(State.FAILS, words, mistake=mistake, run=show.run, note=show.note, moment=moment)
