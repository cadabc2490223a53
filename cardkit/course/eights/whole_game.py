"""Workbook 09's `play_eights`: a whole game in any wording, on decks that leave no choice."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from random import Random
from typing import Any

from cardkit import eights
from cardkit.checker import Attempt, Case, Exercise, Mistake, Stage, Trial
from cardkit.checker.exercise import Objection
from cardkit.course.eights import stacked_decks as decks
from cardkit.course.eights.eights_typist import Player
from cardkit.course.eights.faulty_games import FaultyGame, Outcome
from cardkit.course.eights.stacked_decks import Stacked
from cardkit.course.hands import short_name
from cardkit.course.reading import cards_in
from cardkit.eights import words
from cardkit.eights.game import Game
from cardkit.eights.rules import PLAYERS, WILD
from cardkit.playing_cards import Card, cards, full_deck
from cardkit.report import Block, folded, prose, verbatim
from cardkit.runner import QUICK, Halt, Renew, Typist, run
from cardkit.runner.outside import undone

_SEATS = [f"Player {seat}" for seat in range(PLAYERS)]
_SLIPS = {
    "peek": "The person first types `?`.",
    "unfit": "The person first picks a card that is not playable.",
    "foreign": "The person first names a card that they do not hold.",
    "nonsense": "The person first types nonsense.",
    "small": "The person types in small letters.",
    "index": "The person picks their last card by its index.",
}
# The person must draw at once. The card is playable, and nobody can follow it.
_DRAWS_AT_ONCE = Stacked(
    "", "2C 3C 4C 5C 6C 7C | 2D 3D 4D 5D 6D 7D | 2S 3S 4S 5S 6S 7S | 9C 9D 9S JC JD JS", "KH QH", ""
)


class _Deal(Case):
    """A stacked deck, and perhaps one way in which the person types oddly."""

    def __init__(self, stacked: Stacked, slip: str = "", showcase: bool = False) -> None:
        note = f"The deck is stacked so that {stacked.point}."
        super().__init__(
            stacked.deck(), typed=["…"], note=_SLIPS.get(slip, note), showcase=showcase
        )
        self.stacked, self.slip = stacked, slip
        self.game = stacked.played()[0]

    def replies(self, confirms: bool) -> list[str]:
        typed, game = self.stacked.played(confirms)[1], self.game
        start, hand = game.pile[0], self.stacked.dealt()[0]
        fits = {one: eights.is_playable(one, start, start.suit) for one in full_deck()}
        slips = {
            "peek": "?",
            "nonsense": "hello",
            "unfit": next((short_name(one) for one in hand if not fits[one]), ""),
            "foreign": next(short_name(one) for one in fits if fits[one] and one not in hand),
        }
        if self.slip in slips:
            return [slips[self.slip], *typed]
        if self.slip == "index":
            return [*typed[:-1], "0"]
        return [reply.lower() for reply in typed] if self.slip == "small" else typed


def _cases(dice: Random) -> Iterator[Case]:
    def case(stacked: Stacked, slip: str = "") -> Case:
        return _Deal(stacked.disguised(dice), slip, showcase=stacked is decks.SUIT_MOVES_ON)

    yield from map(case, (decks.STOCK_ENDS, decks.TIE, decks.PERSON_DRAWS, decks.BOTS_EIGHT))
    yield from map(case, (decks.SUIT_MOVES_ON, decks.PERSONS_EIGHT))
    yield from map(case, (decks.BOT_DRAWS_AN_EIGHT, decks.PERSON_DRAWS_AN_EIGHT))
    yield from map(case, (decks.PERSON_WINS, decks.BOT_WINS, decks.PERSON_WINS_BY_AN_EIGHT))
    yield case(decks.LONG_DRAW)
    yield from (case(decks.STOCK_ENDS, slip) for slip in ("peek", "unfit", "foreign", "nonsense"))
    yield case(decks.PERSONS_EIGHT, "small")
    yield case(decks.PERSON_WINS, "index")
    # One shuffle leaves the eight on top only half of the time.
    yield from (case(decks.EIGHT_FIRST) for _ in range(10))


class _GameStage(Stage):
    """Two short tries first show how the program deals, and whether it asks after a draw."""

    def __init__(self, answer: Callable[..., Any]) -> None:
        super().__init__(answer)
        deck = decks.PERSON_WINS.deck()
        opening = self._try(deck, []).screens[0]
        packet = decks.packet_of(deck, cards_in(opening))
        self.packet, self.hides_the_hand = packet or 1, bool(opening) and not packet
        self.confirms = bool(self._try(_DRAWS_AT_ONCE.deck(self.packet), ["QH"]).typed)
        self.replies: list[str] = []

    def _try(self, deck: list[Card], replies: list[str]) -> Player:
        player = Player(replies, waits_for_cards=True)
        with undone(self.answer):
            run(self.answer, [deck], typist=player, budget=QUICK)
        return player

    def typist(self, case: Case) -> Typist:
        assert isinstance(case, _Deal)
        self.deck, self.replies = case.stacked.deck(self.packet), case.replies(self.confirms)
        # A program may ask for a suit after the eight that ends the game, or it may not.
        ends_on_an_eight = case.game.top.rank == WILD and not case.game.hands[0]
        return Player([*self.replies, *["H"] * ends_on_an_eight], waits_for_cards=True)

    def perform(self, function: Callable[..., Any], arguments: list[Any], renew: Renew) -> Any:
        arguments[0][:] = self.deck
        before = random.getstate()
        try:
            return function(arguments[0])
        finally:
            self.used_chance = random.getstate() != before

    def call(self, trial: Trial) -> str:
        return f"`play_eights(stock)`, with {len(self.deck)} cards in the stock."

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterable[Block]:
        if trial.run.halt is Halt.INPUT:
            yield prose("The person typed every move of the right game, and is still being asked.")
        elif trial.run.finished and _seats(trial.value) != trial.expected:
            yield from comparison

    def exhibits(self, trial: Trial) -> Iterable[Block]:
        deal = _deal(trial)
        game, everyone = deal.game, range(PLAYERS)
        story = [
            *map(words.holding, _SEATS, deal.stacked.dealt()),
            f"The first card is {game.pile[0]}.",
            *words.tell(game.moves, _SEATS, everyone),
            words.result(game.hands, game.winners, _SEATS),
        ]
        again = f'play_eights(cards("{" ".join(map(short_name, self.deck))}"))'
        blocks = [verbatim("\n".join(story)), prose("To play this deck yourself:"), verbatim(again)]
        yield folded("See how this game should go", blocks)


def _deal(trial: Trial) -> _Deal:
    assert isinstance(trial.case, _Deal)
    return trial.case


def _seats(value: Any) -> list[int] | None:
    """Winners may come in any order."""
    is_seats = isinstance(value, list | set) and all(type(seat) is int for seat in value)
    return sorted(value) if is_seats else None


def _outcome(trial: Trial) -> Outcome:
    ends = {Halt.INPUT: "asks", Halt.LOOP: "loops", Halt.PRINTING: "loops"}
    end = ends.get(trial.run.halt, "") if trial.run.halt else _seats(trial.value)
    return Outcome(end, min(trial.typist.typed, len(trial.stage.replies)))


def _in_order(wanted: Iterable[Card], trial: Trial) -> bool:
    shown = (one for screen in trial.run.dialogue.screens for one in cards_in(screen))
    return all(one in shown for one in wanted)


def _bots_cards(game: Game) -> list[Card]:
    return [move.card for move in game.moves if move.seat and move.action == "play" and move.card]


def _plays_it_out(trial: Trial) -> bool:
    """Whether the right game was played to its end, whatever was returned."""
    all_typed = trial.typist.typed >= len(trial.stage.replies)
    return trial.run.finished and all_typed and _in_order(_bots_cards(_deal(trial).game), trial)


SILENT_PLAYS = Mistake(
    "silent-play",
    "The right players win, but your program does not print every card that the bots play. "
    "The person must be able to follow the game.",
)
NO_FINAL_HANDS = Mistake(
    "no-final-hands",
    "The game goes as it should, but your program does not print all four hands at the end.",
)
NO_PEEK = Mistake(
    "question-mark-shows-nothing",
    "After `?` the person must see every card of the other three hands.",
)
HAND_NOT_SHOWN = Mistake(
    "hand-not-shown",
    "The person is asked for a card before they have seen the hand that this stock deals to "
    "player 0. Is the hand printed? And does `deal_hands(stock)` come before the first card?",
    when=lambda attempt: attempt.failure.stage.hides_the_hand and not attempt.failure.run.crash,
)
_GOES_ASTRAY = "Your game goes another way than it should. Find the first move that differs."


def _judge(trial: Trial) -> Objection:
    deal, player = _deal(trial), trial.typist
    game, replies = deal.game, trial.stage.replies
    if _outcome(trial) != Outcome(game.winners, len(replies)):
        return _GOES_ASTRAY if not _plays_it_out(trial) else "The winners are not right."
    if trial.stage.hides_the_hand:
        return HAND_NOT_SHOWN
    screens = [*player.screens[:-1], player.screens[-1] + trial.run.dialogue.screens[-1]]
    others = {one for hand in deal.stacked.dealt()[1:] for one in hand}
    if deal.slip == "peek" and not others <= set(cards_in(screens[1])):
        return NO_PEEK
    if not _in_order(_bots_cards(game), trial):
        return SILENT_PLAYS
    ending = cards_in("".join(screens[len(replies) :]))
    return None if all(one in ending for hand in game.hands for one in hand) else NO_FINAL_HANDS


_FAULTS = {
    "stock-never-ends-it": (
        "The stock ran out, and your game went on. It ends after the turn in which the last card "
        "of the stock is drawn. Test for that after every turn. Either ending is enough alone.",
        ["stock unchecked", "both needed"],
    ),
    "plays-on-after-a-win": (
        "A player had no cards left, and your game went on. It ends at once when any hand is "
        "empty. Test for that after every turn, and not only after every round.",
        ["hands unchecked", "only the person wins", "win late"],
    ),
    "finishes-the-round": (
        "Your game ends only when a whole round is over. It must end straight after the turn that "
        "empties a hand or the stock. A `break` leaves only the innermost loop, so one loop that "
        "plays one turn is easier than two.",
        ["by rounds", "dry late"],
    ),
    "one-round-only": (
        "Your game ends after one round. Go on until a hand or the stock is empty.",
        ["one round"],
    ),
    "seat-never-changes": (
        "Player 0 has every turn. Move on to the next seat inside the loop.",
        ["one seat"],
    ),
    "wrong-order-of-play": (
        "The turns do not go 0, 1, 2, 3 and then 0 again. Start at 0. `% 4` turns 4 back into 0.",
        ["three seats", "backwards", "seat 1 starts", "no seat 0"],
    ),
    "suit-never-changes": (
        "The suit in force stays as it was, although a card of another suit has been played. "
        "`take_turn` returns the new suit. Do you keep it for the next turn?",
        ["suit dropped", "only eights change it"],
    ),
    "top-never-changes": (
        "Every player is matched against the first card. The card that was played last is the "
        "one to match.",
        ["top stays"],
    ),
    "ignores-the-named-suit": (
        "A suit is named, and the next player follows the suit printed on the eight. Take the "
        "suit from the top card only once, before the loop. After that, `take_turn` returns it.",
        ["naming ignored"],
    ),
    "named-suit-outlives-its-eight": (
        "A named suit stays in force after other cards have covered its eight. It lasts for one "
        "card only. After any card but an eight, that card's own suit is in force.",
        ["named for good"],
    ),
    "drawn-eight-names-no-suit": (
        "An eight from the hand names a suit, but a drawn one does not. Let both kinds of card go "
        "through the same lines once the card is known.",
        [
            "drawn eight plain",
            "drawn eight idle",
            "bot's drawn eight plain",
            "person's drawn eight plain",
        ],
    ),
    "draws-once": (
        "A player who cannot play draws only one card. They must draw until one is playable.",
        ["one draw"],
    ),
    "drawn-card-not-played": (
        "A player draws a playable card, and keeps it. They must play it in the same turn.",
        ["drawn card kept"],
    ),
    "first-card-stays-in-the-stock": (
        "The card that starts the pile is still in the stock, and someone draws it. "
        "`first_card(stock)` takes it off.",
        ["first card stays"],
    ),
    "eight-starts-the-pile": (
        "An eight has started the pile, or has been thrown away. It must go back into the stock, "
        "as often as it comes up. `first_card(stock)` sees to that.",
        ["eight starts", "eight lost"],
    ),
}


def _model(trial: Trial, fault: str) -> FaultyGame:
    stacked, stage = _deal(trial).stacked, trial.stage
    return FaultyGame(stacked.dealt(), cards(stacked.stock), stage.replies, fault, stage.confirms)


def _goes_like(trial: Trial, fault: str) -> bool:
    """Whether the game matches a faulty one, for as long as that one's bots have no choice."""
    model, seen, dialogue = _model(trial, fault), _outcome(trial), trial.run.dialogue
    if not _in_order(model.shown, trial):
        return False
    if not model.forced:
        return True
    hidden = {one for hand in _deal(trial).stacked.dealt()[1:] for one in hand}
    told = {one for screen in dialogue.screens for one in cards_in(screen)} & hidden
    # Unless the hands were put on show, a bot's card that was printed was played.
    return seen == model.outcome and (told == hidden or told <= set(model.shown))


@lru_cache(maxsize=1)
def _likeliest_fault(attempt: Attempt) -> str | None:
    """Of the faults that explain every game up to the failure, the one that fits the most others.

    The fault must be sure to cause that very failure, and a tie names nothing.
    """
    failure = attempt.failure
    if failure.stage.hides_the_hand or _goes_like(failure, ""):
        return None
    scores = {
        id: max(
            (
                sum(_goes_like(trial, fault) for trial in attempt.trials)
                for fault in faults
                if _model(failure, fault).forced
                and all(_goes_like(trial, fault) or _by_luck(trial) for trial in attempt.opening)
            ),
            default=0,
        )
        for id, (_, faults) in _FAULTS.items()
    }
    best = [id for id in scores if scores[id] == max(scores.values()) > 0]
    return best[0] if len(best) == 1 else None


def _by_luck(trial: Trial) -> bool:
    return trial.passed and _deal(trial).stacked.point == decks.EIGHT_FIRST.point


def _fault(id: str) -> Mistake:
    return Mistake(id, _FAULTS[id][0], when=lambda a: (_likeliest_fault(a) or _overruns(a)) == id)


def _overruns(attempt: Attempt) -> str | None:
    """The right game is played to its last card, and then goes on in a way that cannot be told."""
    trial = attempt.failure
    game, went_on = _deal(trial).game, trial.run.halt or trial.run.finished
    all_typed = trial.typist.typed >= len(trial.stage.replies)
    if not (went_on and all_typed and _in_order(_bots_cards(game), trial)):
        return None
    if all(game.hands):
        emptied = trial.run.halt and trial.run.arguments == [[]] and trial is attempt.opening[0]
        return "stock-never-ends-it" if emptied else None
    return None if _goes_like(trial, "") else "plays-on-after-a-win"


def _slip(id: str, explanation: str, *slips: str) -> Mistake:
    """A mistake that shows when the person types oddly, on a deck that has already passed."""
    return Mistake(
        id,
        explanation,
        when=lambda a: _deal(a.failure).slip in slips and not _goes_like(a.failure, ""),
    )


def _returned(id: str, explanation: str, symptom: Callable[[Any, list[int]], object]) -> Mistake:
    """A mistake in what is returned, after games that all go as they should."""
    return Mistake(
        id,
        explanation,
        when=lambda attempt: attempt.always(
            lambda trial: _plays_it_out(trial) and symptom(trial.value, trial.expected),
            among=lambda trial: not _deal(trial).slip,
        ),
    )


def _other_cards(attempt: Attempt) -> bool:
    """Whether the person gets other cards when only the luck is different."""
    if not (attempt.failure.stage.hides_the_hand and attempt.failure.stage.used_chance):
        return False
    first, second = (attempt.try_case(attempt.cases[0], luck=luck) for luck in (1, 2))
    return cards_in(first.run.dialogue.screens[0]) != cards_in(second.run.dialogue.screens[0])


def _crashed(attempt: Attempt, words: str) -> bool:
    return words in str(attempt.failure.run.crash or "")


USES_THE_ENGINE = Mistake(
    "uses-reference", "This hands the work to the kit's own game. Write your own."
)

PLAY_EIGHTS = Exercise(
    reference=eights.play_eights,
    cases=_cases,
    judge=_judge,
    expect=lambda trial: _deal(trial).game.winners,
    stage=_GameStage,
    in_place=True,
    off_limits={Game.play: USES_THE_ENGINE},
    praise="Your game kept to the rules on every stacked deck, whatever the person typed.",
    hints=[
        "The game has three parts: set up, a loop that plays one turn each time round, and the "
        "report at the end.",
        "Five things change during a game: the hands, the stock, the pile, the suit and the seat. "
        "`take_turn` changes the three lists. The other two are yours to keep up to date.",
        "Go on while the stock has cards and no hand is empty. `(seat + 1) % 4` is the next seat.",
        "Outline: deal, start the pile with `first_card`, and take its suit. Loop: store what "
        "`take_turn` returns in `suit`, leave if that hand or the stock is empty, and move to the "
        "next seat. Afterwards print the hands and the winners, and return the winners.",
    ],
    mistakes=[
        Mistake(
            "shuffles-the-stock",
            "Your program shuffles the stock, or makes a deck of its own. Deal from the list that "
            "arrives in the parameter, as it is. Whoever calls your function has shuffled it.",
            when=_other_cards,
        ),
        HAND_NOT_SHOWN,
        Mistake(
            "plays-for-the-person",
            "Your program plays the whole game without a question. Seat 0 is the person.",
            when=lambda attempt: (
                attempt.always(
                    lambda trial: not trial.typist.typed and len(_seats(trial.value) or ()) > 0
                )
                and _in_order(_bots_cards(_deal(attempt.failure).game)[:1], attempt.failure)
            ),
        ),
        Mistake(
            "pile-is-not-a-list",
            "The pile must be a list, so that cards can go on it. Put the first card in square "
            "brackets.",
            when=lambda attempt: _crashed(attempt, "'Card' object is not subscriptable"),
        ),
        Mistake(
            "seat-past-the-end",
            "After player 3 your program goes on to a seat 4. `% 4` turns 4 back into 0.",
            when=lambda attempt: (
                _crashed(attempt, "index out of range")
                and attempt.failure is attempt.opening[0]
                and attempt.failure.typist.typed == 1
                and _in_order(_bots_cards(_deal(attempt.failure).game)[:3], attempt.failure)
            ),
        ),
        Mistake(
            "draws-from-an-empty-stock",
            "A player tries to draw, and the stock is empty. Drawing stops there, and the game "
            "ends after that turn.",
            when=lambda attempt: (
                _crashed(attempt, "IndexError")
                and (attempt.failure.run.arguments == [[]] or _crashed(attempt, "pop from empty"))
                and not _deal(attempt.failure).game.stock
                and not _deal(attempt.failure).slip
            ),
        ),
        _returned(
            "returns-no-winners",
            "The game goes as it should, but your function returns nothing. Return the list of "
            "the winners' seats, as well as printing it.",
            lambda value, right: value is None,
        ),
        _returned(
            "not-a-list-of-seats",
            "The game goes as it should, but your function must return a list of the winners' "
            "seats, even when there is only one. `winners(hands)` gives that.",
            lambda value, right: value is not None and _seats(value) is None,
        ),
        _returned(
            "seats-from-1",
            "Your winners are counted from 1. Print them as you like, but return seats from 0.",
            lambda value, right: _seats(value) == [seat + 1 for seat in right],
        ),
        _returned(
            "misses-ties",
            "Two players have the fewest cards, and your function returns only one of them. "
            "`winners(hands)` finds them all.",
            lambda value, right: len(value) == 1 and set(value) <= set(right),
        ),
        _slip(
            "question-mark-costs-the-turn",
            "Your game works until the person types `?`. That must show the other hands, and then "
            "bring the same question again. `ask_card` does that.",
            "peek",
        ),
        _slip(
            "legality-not-checked",
            "Your game works until the person picks a card that does not fit the pile. That must "
            "bring the same question again. `ask_card` does that.",
            "unfit",
        ),
        _slip(
            "ownership-not-checked",
            "Your game works until the person names a card that they do not hold. That must bring "
            "the same question again. `ask_card` does that.",
            "foreign",
        ),
        _slip(
            "put-off-by-typing",
            "Your game works only while the person types names in capitals. Nonsense must bring "
            "the question again, and small letters and indexes are good answers. `ask_card` and "
            "`ask_suit` see to that.",
            "nonsense",
            "small",
            "index",
        ),
        *map(_fault, _FAULTS),
        SILENT_PLAYS,
        NO_FINAL_HANDS,
        NO_PEEK,
    ],
)
