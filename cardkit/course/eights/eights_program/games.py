"""Learn a program's ways, and then play it until every situation of the rules has come up."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from cardkit.checker.project import Inspection
from cardkit.course.common.hands import is_eight
from cardkit.course.common.prompts import question_on, small_talk
from cardkit.course.eights.eights_program import fouls
from cardkit.course.eights.eights_program.fouls import Foul, Seen
from cardkit.course.eights.eights_program.game_record import GameRecord
from cardkit.course.eights.eights_program.habits import BY_NAME, BY_NUMBER, Habits, PickMethod
from cardkit.course.eights.eights_program.player import BAD_SUITS, GamePlan, Player, SlipChooser
from cardkit.course.eights.eights_program.referee import Referee
from cardkit.course.eights.eights_program.vocabulary import Spelling, gist_of, tokens_of
from cardkit.eights.rules import HAND_SIZE, PLAYERS
from cardkit.playing_cards import Card
from cardkit.runner import Budget, Halt, Run, Typist
from cardkit.runner.variables import Variable

_BUDGET = Budget(steps=150_000, seconds=1.5, stride=16)
_DECK = 52
_LONGEST_OPENING = 10_000
_OPENINGS, _QUESTIONS_IN_AN_OPENING = 6, 3
_TRIES_OF_A_WAY, _TRIES_OF_A_LABEL = 3, 16
_FEWEST_GAMES, _MOST_GAMES = 24, 160
# Without steering, an eight starts one game in 13.
_FEWEST_UNSTEERED_GAMES = 100
# So many games in a row that bring nothing new are enough for a program that has a fault.
_IDLE_GAMES = 40
_MOST_ENDLESS_GAMES, _MOST_FAILED_PEEKS = 4, 3
# The first card of the pile is the first or the last of the deck, before the deal or after it.
_FIRST_CARDS = (0, PLAYERS * HAND_SIZE, -1, -1 - PLAYERS * HAND_SIZE)


@dataclass(frozen=True)
class PlayedGame:
    """One run of the program, and what the referee made of it."""

    run: Run
    record: GameRecord


class GameSeries:
    """All the `games` that are played with one program."""

    def __init__(self, inspection: Inspection) -> None:
        self._program, self._rng = inspection.program, random.Random(inspection.seed)
        self.games: list[PlayedGame] = []
        self.seen: Counter[Seen] = Counter()
        self._failing: set[str] = set()
        self._endless = self._steered = self._failed_peeks = 0
        self.openings = [self._opening() for _ in range(_OPENINGS) if self._endless < 2]
        self._habits = _habits_in(self.openings)

    @property
    def plainest_run(self) -> Run:
        """A short game that was played to its end, for a hand-in's printout."""
        runs = [game.run for game in self.games if Seen.HAND_EMPTY in game.record.seen]
        return min(runs, key=lambda run: len(run.dialogue.shown), default=self.games[-1].run)

    def play(self) -> Iterator[float]:
        """Play as many games as it takes. Now and then, yield the share that is done."""
        first, deals = self.openings[0], set(map(self._cards_in, self.openings))
        is_fixed = all(run.finished and run.dialogue == first.dialogue for run in self.openings)
        if is_fixed and len(*deals) < HAND_SIZE:
            self._keep(PlayedGame(first, GameRecord(fouls=[Foul(fouls.NO_CARDS, None)])))
            return
        if len(self.openings) > 2 and len(deals) == 1 and len(*deals) > HAND_SIZE:
            self._keep(PlayedGame(first, GameRecord(fouls=[Foul(fouls.SAME_DEAL, None)])))
            self._habits.stock_phrases = ()
        if ways := self._ways():
            yield from self._play_whole_games(ways)

    def _run(self, typist: Typist) -> Run:
        run = self._program.run(typist, seed=self._rng.getrandbits(32), budget=_BUDGET)
        self._endless += run.endless
        return run

    def _opening(self) -> Run:
        questions = iter(range(_QUESTIONS_IN_AN_OPENING))

        def typist(screen: str) -> str | None:
            is_done = next(questions, None) is None
            return None if is_done else small_talk(question_on(screen), is_over=True) or ""

        return self._run(typist)

    def _cards_in(self, run: Run) -> frozenset[Card]:
        tokens = tokens_of(run.dialogue.shown[:_LONGEST_OPENING], self._habits.spelling)
        return frozenset(token.card for token in tokens if token.card)

    def _game(self, plan: GamePlan) -> PlayedGame:
        player = Player(self._habits, plan)
        run = self._run(player)
        if run.halt is not Halt.INPUT:
            player.see_the_last_screen(run.dialogue.screens[-1], run.finished)
        if not run.finished and not player.is_done:
            rule = fouls.BREAKS_OFF._replace(milestone=_milestone_in_play(player.referee))
            player.record.fouls.append(player.if_broken or Foul(rule, None))
        for question in player.card_questions if Seen.PICK in player.record.seen else ():
            self._habits.learn_card_question(question)
        return PlayedGame(run, player.record)

    def _keep(self, game: PlayedGame) -> bool:
        """Count a game, and tell whether it has brought anything new."""
        if _broke(game, fouls.SILENT_DRAW):
            self._allow_for_silent_draws(game)
        failing = {foul.rule.milestone for foul in game.record.fouls}
        is_new = bool(failing - self._failing or game.record.seen - self.seen.keys())
        self.games.append(game)
        self.seen.update(game.record.seen)
        self._failing |= failing
        self._failed_peeks += "peek" in failing and not _broke(game, fouls.HANDS_ON_SHOW)
        return is_new

    def _allow_for_silent_draws(self, game: PlayedGame) -> None:
        """The other fouls so far may only have come of cards that the referee did not know of."""
        for record in (earlier.record for earlier in (*self.games, game)):
            kept = (fouls.SILENT_DRAW, fouls.SAME_DEAL, fouls.OTHER_CARD)
            record.fouls = [foul for foul in record.fouls if foul.rule in kept]
        self._failing, self._failed_peeks = set(), 0
        self._habits.hides_draws = True

    def _ways(self) -> list[PickMethod]:
        """Return one way to pick by number and one by name, as far as the program has them."""
        tries: list[PlayedGame] = []
        ways = [
            way for family in (BY_NUMBER, BY_NAME) if (way := self._first_that_works(family, tries))
        ]
        if game := _partly_read(tries):
            self.games = [PlayedGame(game.run, GameRecord(fouls=[Foul(fouls.HAND_UNREAD, None)]))]
            return []
        for game in tries[:_TRIES_OF_A_LABEL] if not ways else ():
            self._keep(game)
        return ways

    def _first_that_works(
        self, ways: Sequence[PickMethod], tries: list[PlayedGame]
    ) -> PickMethod | None:
        """A number that is shown beside a card may be refused, but must never pick another."""
        for way in ways:
            tries += (games := self._try(way))
            wrong = [game for game in games if _broke(game, fouls.OTHER_CARD)]
            if wrong and way is PickMethod.LABEL:
                self._keep(wrong[0])
                return None
            if not wrong and 2 * sum(Seen.PICK in game.record.seen for game in games) > len(games):
                return way
        return None

    def _try(self, way: PickMethod) -> list[PlayedGame]:
        """Pick a first card in one way, a few times. A wrong label shows only now and then."""
        games: list[PlayedGame] = []
        for _ in range(_TRIES_OF_A_LABEL if way is PickMethod.LABEL else _TRIES_OF_A_WAY + 2):
            if self._endless < _MOST_ENDLESS_GAMES or not games:
                games.append(self._game(GamePlan(self._rng, [way], turns=1)))
            if sum(Seen.PICK in game.record.seen for game in games) == _TRIES_OF_A_WAY:
                break
        return games

    def _play_whole_games(self, ways: Sequence[PickMethod]) -> Iterator[float]:
        """Every other game has bad replies, until they have shown a fault."""
        slips, bad_suits, idle = SlipChooser(), cycle(BAD_SUITS), 0
        self._endless = 0
        for number in range(_MOST_GAMES):
            plan = GamePlan(self._rng, ways, peeks=self._failed_peeks < _MOST_FAILED_PEEKS)
            if number % 2 and "bad_input" not in self._failing:
                plan.suit_slips = bad_suits
                plan.slips = slips if number < _FEWEST_GAMES else None
            with self._eights_first() if number % 3 == 2 else nullcontext():
                idle = 0 if self._keep(self._game(plan)) else idle + 1
            is_hopeless = self._endless >= _MOST_ENDLESS_GAMES
            if is_hopeless or self._has_seen_all(number) or (self._failing and idle >= _IDLE_GAMES):
                return
            if number and number % _FEWEST_GAMES == 0:
                yield number / _MOST_GAMES

    def _has_seen_all(self, games: int) -> bool:
        fewest = _FEWEST_GAMES if self._steered else _FEWEST_UNSTEERED_GAMES
        has_tried_suits = self.seen[Seen.SUIT_SLIP] > len(BAD_SUITS)
        return games >= fewest and has_tried_suits and self.seen.keys() == set(Seen)

    @contextmanager
    def _eights_first(self) -> Iterator[None]:
        """Have the first shuffle leave the eights where the pile's first card may be taken from.

        Any fair shuffle could give that order, so no right program is put out by it.
        """
        variable = Variable("shuffle", vars(random))
        shuffle, is_first = variable.get(), iter([True])

        def steered(x: Any) -> None:
            shuffle(x)
            if next(is_first, False) and len(x) == _DECK:
                eights = [card for card in x if _looks_like_an_eight(card)]
                self._steered += len(eights) == len(_FIRST_CARDS)
                for place, eight in zip(_FIRST_CARDS, eights, strict=False):
                    at = next(at for at, card in enumerate(x) if card is eight)
                    x[place], x[at] = x[at], x[place]

        with variable.holding(steered):
            yield


def _looks_like_an_eight(card: object) -> bool:
    """Whether a program's own kind of card has an 8 in it."""
    if isinstance(card, dict | tuple | list):
        parts = card.values() if isinstance(card, dict) else card
    else:
        names = getattr(card, "__dict__", None) or getattr(type(card), "__slots__", ())
        parts = [getattr(card, name, None) for name in names] or [card]
    values = (getattr(part, "_value_", part) for part in parts)
    texts = (str(value) for value in values if type(value) in (str, int))
    return any(re.search(r"(?<!\d)8(?!\d)|eight", text, re.IGNORECASE) for text in texts)


def _habits_in(openings: Sequence[Run]) -> Habits:
    shown = ["\n".join(run.dialogue.screens)[:_LONGEST_OPENING] for run in openings]
    spelling = Spelling.of("\n".join(shown))
    gists = Counter(
        gist for text in shown for gist in {gist_of(line, spelling) for line in text.split("\n")}
    )
    enough = max(len(openings) - 1, 2)
    return Habits(spelling, {gist for gist, count in gists.items() if gist and count >= enough})


def _partly_read(games: Sequence[PlayedGame]) -> PlayedGame | None:
    """Return a game with a short first hand, if such hands vary. Some ranks are then not read."""
    short = {
        foul.details["size"]: game
        for game in games
        for foul in game.record.fouls
        if foul.rule is fouls.HAND_SIZE and foul.details["who"] == 0
    }
    return next(iter(short.values())) if len(short) > 1 else None


def _broke(game: PlayedGame, *rules: fouls.Rule) -> bool:
    return any(foul.rule in rules for foul in game.record.fouls)


def _milestone_in_play(referee: Referee) -> str:
    """Return the milestone that a game had come to when it broke off."""
    record, turn = referee.record, referee.record.turn
    if not record.pile or not (record.hands[0].cards or turn):
        return "deal"
    if any(hand.is_empty for hand in record.hands) or record.stock == []:
        return "result" if record.news else "endings"
    if referee.awaits_a_suit or (is_eight(record.pile[-1]) and not record.named):
        return "eights"
    if referee.picked or (not turn and record.playable(0)):
        return "picking"
    return _milestone_of_the_next_move(record)


def _milestone_of_the_next_move(record: GameRecord) -> str:
    if playable := record.playable(record.due):
        return "eights" if is_eight(playable[0]) else "turns"
    return "drawing" if record.hands[record.due].showing else "turns"
