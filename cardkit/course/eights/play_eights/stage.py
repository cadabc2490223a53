"""Play a student's `play_eights` on stacked decks, however it deals and whatever it asks."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from random import Random
from typing import Any

from cardkit import eights
from cardkit.authoring import Case, Trial
from cardkit.checker import Stage
from cardkit.course.common.hands import seats_in, short_name, swapped
from cardkit.course.common.printed_cards import cards_in
from cardkit.course.eights.person import PauseFinder
from cardkit.course.eights.play_eights import stacked_decks as decks
from cardkit.course.eights.play_eights.model_game import RIGHT, ModelGame, Outcome, Rules
from cardkit.course.eights.play_eights.stacked_decks import Stacked
from cardkit.eights import words
from cardkit.eights.game import Game
from cardkit.eights.rules import HAND_SIZE, PLAYERS, WILD
from cardkit.playing_cards import Card, full_deck
from cardkit.report import Block, folded, prose, verbatim
from cardkit.runner import Halt, Renew, Typist
from cardkit.runner.variables import functions_of

# The person must draw at once. The card is playable, and nobody can follow it.
_DRAWS_AT_ONCE = Stacked(
    "", "2C 3C 4C 5C 6C 7C | 2D 3D 4D 5D 6D 7D | 2S 3S 4S 5S 6S 7S | 9C 9D 9S JC JD JS", "KH QH", ""
)

# Each card of the deal has a spade of its rank in the stock. The first fits the pile by its rank.
_IN_ORDER = [card for card in full_deck() if card.rank != WILD]


class Conventions:
    """How a student's program deals, asks and writes its cards, as short tries have shown.

    `packet` is how many cards it deals at a time. It `confirms` if it asks after a draw.
    A program is `legible` if its way of writing a hand is one that `cards_in` reads.
    It `deals_twice` if the person's first card starts the pile too.
    """

    def __init__(self, answer: Callable[..., Any]) -> None:
        self.pause_finder = PauseFinder(answer, waits_for_cards=True)
        opening = self._opening(_IN_ORDER)
        shown = cards_in(opening)
        packet = decks.packet_of(_IN_ORDER, shown)
        self.deals_twice = len(set(shown)) == HAND_SIZE and shown.count(_IN_ORDER[0]) > 1
        self.legible = bool(packet or not opening)
        if not self.legible:
            packet = next((n for n in decks.PACKETS if self._shows_a_deal(n, opening)), None)
        self.packet, self.hides_the_hand = packet or 1, bool(opening) and not packet
        screens = self.pause_finder.play([_DRAWS_AT_ONCE.deck(self.packet)], ["QH"])[1]
        self.confirms = len(screens) > 1

    def _opening(self, deck: list[Card], seed_offset: int = 0) -> str:
        """All that comes before the person's first card, if they are asked for one."""
        screens = self.pause_finder.play([deck], [short_name(deck[0])], seed_offset)[1]
        return screens[0] if len(screens) > 1 else ""

    def _shows_a_deal(self, packet: int, opening: str) -> bool:
        """Whether the opening changes with each card that such a deal gives to the person."""
        return all(
            self._opening(swapped(_IN_ORDER, card, Card(card.rank, "S"))) != opening
            for card in decks.first_hand(_IN_ORDER, packet)
        )

    @cached_property
    def deals_at_random(self) -> bool:
        """Whether the person gets other cards when only the random numbers are different."""
        first, second = (self._opening(_IN_ORDER, seed_offset) for seed_offset in (1, 2))
        return (cards_in(first) or first) != (cards_in(second) or second)

    @cached_property
    def legible_throughout(self) -> bool:
        """Whether the cards that are played, and the hands at the end, can be read as well."""
        game, typed = decks.STOCK_ENDS.played(self.confirms)
        screens = self.pause_finder.play([decks.STOCK_ENDS.deck(self.packet)], typed)[1]
        plays = {move.card for move in game.moves if move.seat and move.action == "play"}
        held = {card for hand in game.hands for card in hand}
        return plays <= {*cards_in("".join(screens))} and held <= {*cards_in(screens[-1])}


_SEATS = [f"Player {seat}" for seat in range(PLAYERS)]
_SLIPS = {
    "peek": "The person first types `?`.",
    "unfit": "The person first picks a card that is not playable.",
    "foreign": "The person first names a card that they do not hold.",
    "nonsense": "The person first types nonsense.",
    "no suit": "The person first names a suit that does not exist.",
    "small": "The person types in small letters.",
    "index": "The person picks their last card by its index.",
}


class StackedDeal(Case):
    """A stacked deck, and perhaps one way in which the person types oddly.

    The deals of one check share `known`, so that a program's conventions are found out only once.
    """

    def __init__(self, stacked: Stacked, slip: str, known: dict[object, Conventions]) -> None:
        note = f"The deck is stacked so that {stacked.point}."
        showcase = stacked.point == decks.SUIT_MOVES_ON.point
        super().__init__(
            stacked.deck(), typed=["…"], note=_SLIPS.get(slip, note), showcase=showcase
        )
        self.stacked, self.slip, self.known = stacked, slip, known
        self.game = stacked.played()[0]
        self._typings: dict[bool, list[str]] = {}

    def typing(self, confirms: bool) -> list[str]:
        """Return all that the person types."""
        if confirms not in self._typings:
            self._typings[confirms] = self._replies(confirms)
        return [*self._typings[confirms]]

    def _replies(self, confirms: bool) -> list[str]:
        typed, game = self.stacked.played(confirms)[1], self.game
        start, hand = game.pile[0], self.stacked.dealt()[0]
        fits = {card: eights.is_playable(card, start, start.suit) for card in full_deck()}
        slips = {
            "peek": "?",
            "nonsense": "hello",
            "unfit": next((short_name(card) for card in hand if not fits[card]), ""),
            "foreign": next(short_name(card) for card in fits if fits[card] and card not in hand),
        }
        if self.slip in slips:
            return [slips[self.slip], *typed]
        if self.slip == "no suit":
            return [*typed[:-1], "X", typed[-1]]
        if self.slip == "index":
            return [*typed[:-1], "0"]
        return [reply.lower() for reply in typed] if self.slip == "small" else typed


def cases(rng: Random) -> Iterator[Case]:
    """Yield the deals, the shortest first."""
    known: dict[object, Conventions] = {}

    def case(stacked: Stacked, slip: str = "") -> Case:
        return StackedDeal(stacked.disguised(rng), slip, known)

    yield from map(case, (decks.STOCK_ENDS, decks.TIE, decks.PERSON_DRAWS, decks.BOTS_EIGHT))
    yield from map(case, (decks.SUIT_MOVES_ON, decks.PERSONS_EIGHT))
    yield from map(case, (decks.BOT_DRAWS_AN_EIGHT, decks.PERSON_DRAWS_AN_EIGHT))
    yield from map(case, (decks.PERSON_WINS, decks.BOT_WINS, decks.PERSON_WINS_BY_AN_EIGHT))
    yield case(decks.LONG_DRAW)
    yield from (StackedDeal(stacked, "", known) for stacked in decks.TWINS)
    yield from (case(decks.STOCK_ENDS, slip) for slip in ("peek", "unfit", "foreign", "nonsense"))
    yield from (case(decks.PERSONS_EIGHT, slip) for slip in ("no suit", "small"))
    yield case(decks.PERSON_WINS, "index")
    # One shuffle leaves the eight on top only half of the time.
    yield from (case(decks.EIGHT_FIRST) for _ in range(10))


class GameStage(Stage):
    """Orders each deck, and types each game, to suit the program's conventions."""

    effort = 1000

    def _typing(self, deal: StackedDeal) -> list[str]:
        # A program may ask for a suit after the eight that ends the game, or it may not.
        ends_on_an_eight = deal.game.top.rank == WILD and not deal.game.hands[0]
        return deal.typing(self.conventions.confirms) + (["H"] if ends_on_an_eight else [])

    def screens(self, stacked: Stacked, deal: StackedDeal) -> list[str]:
        """What the program prints around the replies of a deal, when it is given another deck."""
        self.effort += GameStage.effort
        return self.conventions.pause_finder.play(
            [stacked.deck(self.conventions.packet)], self._typing(deal)
        )[1]

    def typist(self) -> Typist:
        case = self.case
        assert isinstance(case, StackedDeal)
        # A diagnosis may swap one of the program's helpers, and with it the conventions.
        program = (self.answer, *functions_of(self.answer))
        if program not in case.known:
            case.known[program] = Conventions(self.answer)
        self.conventions = case.known[program]
        self.deck = case.stacked.deck(self.conventions.packet)
        self.replies = case.typing(self.conventions.confirms)
        return self.conventions.pause_finder.person([self.deck], self._typing(case))

    def perform(self, function: Callable[..., Any], arguments: list[Any], renew: Renew) -> Any:
        arguments[0][:] = self.deck
        return function(arguments[0])

    def call(self, trial: Trial) -> str:
        return f"`play_eights(stock)`, with {len(self.deck)} cards in the stock."

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterable[Block]:
        if trial.run.halt is Halt.INPUT:
            yield prose("The person typed every move of the right game, and is still being asked.")
        elif trial.finished and seats_in(trial.value) != trial.expected:
            yield from comparison
        if self.conventions.legible and not trial.run.crash and not ends_rightly(trial):
            yield from islice(_plays_not_seen(trial), 1)

    def exhibits(self, trial: Trial) -> Iterable[Block]:
        deal = deal_of(trial)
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


def deal_of(trial: Trial) -> StackedDeal:
    """Return the trial's case."""
    assert isinstance(trial.case, StackedDeal)
    return trial.case


def outcome_of(trial: Trial) -> Outcome:
    """Return how the program's game ended."""
    ends = {Halt.INPUT: "asks", Halt.LOOP: "loops", Halt.PRINTING: "loops"}
    end = ends.get(trial.run.halt, "") if trial.run.halt else seats_in(trial.value)
    return Outcome(end, min(trial.typist.typed, len(trial.stage.replies)))


def ends_rightly(trial: Trial) -> bool:
    """Whether the right winners were returned, after the right number of replies."""
    return outcome_of(trial) == Outcome(deal_of(trial).game.winners, len(trial.stage.replies))


def bots_plays(game: Game) -> dict[Card, int]:
    """Return the cards that the bots play, in order, each with its seat."""
    plays = [move for move in game.moves if move.seat and move.action == "play"]
    return {move.card: move.seat for move in plays if move.card}


def model_of(trial: Trial, rules: Rules = RIGHT) -> ModelGame:
    """Return the game that a program with these rules plays, given the same replies."""
    stage = trial.stage
    return ModelGame(deal_of(trial).stacked, stage.replies, rules, stage.conventions.confirms)


def _plays_not_seen(trial: Trial) -> Iterator[Block]:
    screens, seats = trial.typist.screens(trial.run), bots_plays(deal_of(trial).game)
    for card, replies in model_of(trial).shown.items():
        if replies < len(screens) and card not in cards_in(screens[replies]):
            yield prose(f"Player {seats[card]} should play `{card}`. What happens in that turn?")


def shown_in_order(wanted: Iterable[Card], trial: Trial) -> bool:
    """Whether these cards were printed in this order, as far as the program can be read."""
    shown = (card for screen in trial.run.dialogue.screens for card in cards_in(screen))
    return not trial.stage.conventions.legible or all(card in shown for card in wanted)


def reaches_the_end(trial: Trial) -> bool:
    """Whether the right game was played to its last card, whatever came next."""
    all_typed = trial.typist.typed >= len(trial.stage.replies)
    return all_typed and shown_in_order(bots_plays(deal_of(trial).game), trial)
