"""Decks on which no bot ever has a choice, so that every right program plays the same game."""

from dataclasses import dataclass, replace
from random import Random
from typing import Self

from cardkit.course.common.hands import short_name, swapped
from cardkit.eights import assignment_bot
from cardkit.eights.bots import move
from cardkit.eights.game import Game
from cardkit.eights.rules import HAND_SIZE, PLAYERS, WILD
from cardkit.playing_cards import RANKS, SUITS, Card, card, cards

PACKETS = (1, 2, 3, 6)
"""How many cards at a time a program may deal."""


@dataclass(frozen=True)
class Stacked:
    """A stacked deck, and the `point` that its game makes.

    `stock` is what the deal leaves, and `choices` are the person's cards and suits.
    """

    point: str
    hands: str
    stock: str
    choices: str

    def dealt(self) -> list[list[Card]]:
        """Return the four hands."""
        return [cards(hand) for hand in self.hands.split("|")]

    def deck(self, packet: int = 1) -> list[Card]:
        """Return the cards in the order that suits a deal of so many at a time."""
        starts = range(0, HAND_SIZE, packet)
        packets = [hand[start : start + packet] for start in starts for hand in self.dealt()]
        return [held for dealt in packets for held in dealt] + cards(self.stock)

    def disguised(self, rng: Random) -> Self:
        """Return the same game with the suits swapped about, and all ranks but the eight."""
        plain = [rank for rank in RANKS if rank != WILD]
        swaps = {WILD: WILD}
        for names in (plain, SUITS):
            swaps |= zip(names, rng.sample(names, len(names)), strict=True)

        def swap(text: str) -> str:
            return " ".join(
                swaps.get(word) or (swaps[word[:-1]] + swaps[word[-1]] if word != "|" else word)
                for word in text.split()
            )

        return replace(
            self, hands=swap(self.hands), stock=swap(self.stock), choices=swap(self.choices)
        )

    def swapping(self, first: Card, second: Card) -> Self:
        """Return the deck with two cards in each other's places. It need not hold both."""

        def swap(text: str) -> str:
            return " ".join(map(short_name, swapped(cards(text), first, second)))

        hands = " | ".join(map(swap, self.hands.split("|")))
        return replace(self, hands=hands, stock=swap(self.stock))

    def played(self, confirms: bool = False) -> tuple[Game, list[str]]:
        """Return the finished game, and what the person types in it.

        With `confirms`, the person is asked for a card that they have just drawn as well.
        """
        game, choices, typed = Game(0, deck=self.deck()), iter(self.choices.split()), []
        while not game.over:
            drew = game.moves[-1:] and game.moves[-1][:2] == (0, "draw")
            if game.seat != 0 or game.due == "draw":
                move(game, assignment_bot)
            elif drew:
                game.play(game.playable[0])
                typed += [short_name(game.top)] if confirms else []
            else:
                typed.append(choice := next(choices))
                game.make(*(("name", choice) if choice in SUITS else ("play", card(choice))))
        return game, typed


def first_hand(deck: list[Card], packet: int) -> list[Card]:
    """Return what the person gets in a deal of so many cards at a time."""
    dealt = deck[: PLAYERS * HAND_SIZE]
    return [held for index, held in enumerate(dealt) if index // packet % PLAYERS == 0]


def packet_of(deck: list[Card], shown: list[Card]) -> int | None:
    """Tell how many cards a program deals at a time, from the cards that it first shows."""
    runs = [set(shown[start : start + HAND_SIZE]) for start in range(len(shown))]
    hands = {packet: set(first_hand(deck, packet)) for packet in PACKETS}
    fitting = [packet for packet in PACKETS if hands[packet] in runs]
    fitting += [packet for packet in PACKETS if hands[packet] <= set(shown)]
    return next(iter(fitting), None)


STOCK_ENDS = Stacked(
    "the stock runs out, and its last card is not playable",
    "6H JC 2D 5D 5S 8H | 10H 10C AH 9H 6S 7H | JS AS QH 8C 3S QC | 3D 6D KD 7D 9S QD",
    "2C 3C",
    "JC 2D",
)
TIE = Stacked(
    "a bot draws several cards, the last card of the stock is played, and two players tie",
    "JC QD 6S 4H 10S 10H | 5C 8D JS 7H QS 3C | 9D 7C 7D 6D 3H 10C | KD 4S JH AC 8H 2H",
    "2D 7S AD KH 3S",
    "QD 6S",
)
BOTS_EIGHT = Stacked(
    "a bot plays an eight and names another suit",
    "JC QD QS 8D 2H 4H | 5S 8C 7D 7S 6S 9S | 7C 10D AH 6D 10H 2S | QH JH 5C 3H 4D JD",
    "7H 10S",
    "2H",
)
SUIT_MOVES_ON = Stacked(
    "a bot names a suit, and a later card changes the suit again",
    "2D 3C 7C 9D 7S AH | 8D 5H 6H JS JH 5S | 6S JD KH QD 8H AC | 8C 2S 4D 5D KC 9S",
    "10D 10S",
    "2D 3C",
)
PERSONS_EIGHT = Stacked(
    "the person plays an eight and names another suit",
    "8C 7D 5D QS 9S 5S | 5H QH QC KS 3H 2S | KH 10D 6S KD JD JS | 3S 5C QD KC AD 9C",
    "JH AH",
    "8C D",
)
BOT_DRAWS_AN_EIGHT = Stacked(
    "a bot draws an eight and names another suit",
    "QS QD 6H 9D 3S 5D | 10H 7C 2D 9H AH 5H | 6D QH JS 3C QC AC | 4C AS AD 3D KD 5C",
    "KS 8S 2H",
    "QS",
)
PERSON_DRAWS = Stacked(
    "the person has to draw",
    "QH 5S 2H 2C 6C 5C | AS 10S KS AH 7S 6D | 10C KD 3S AD QS 8D | 4D 7C 7H 9H 3H 3C",
    "JH 9S 4H KH",
    "QH",
)
PERSON_DRAWS_AN_EIGHT = Stacked(
    "the person draws an eight and names another suit",
    "AC 2D 7C JD AH JC | 5C JH 3C 9C QC 2S | 10C 6C KH QD 5S 3S | QS 3D 7D 10S AD 3H",
    "9H 8D QH",
    "AH H",
)
EIGHT_FIRST = Stacked(
    "the first card after the deal is an eight",
    "3D 6D 9C 4D 10S 6H | KS KH QD 2D 6C KD | 3H 4C 3C AC 10D 2H | AD 4S 5S AH 3S 5H",
    "8D 7S",
    "10S",
)
PERSON_WINS = Stacked(
    "the person plays their last card",
    "6C 7H 10S JC QS JH | 3H 2D AD 2C 5D 10C | 4D 4S 6S 9C 8S 2S | JD 10H KH AC 9S QH",
    "AH KC 8D 7D QD 3D 6H AS 5H 3S 4C JS 8H 3C QC 10D 5C 2H 9H KD 8C KS 7S 7C 5S 6D 9D 4H",
    "7H 10S 6C JH QS JC",
)
BOT_WINS = Stacked(
    "player 2 plays their last card, which is an eight",
    "5S 5D 7D 2C 6D 3S | AH AC KH 10H 9D 8D | 8C KS 9C 10S 4C 6H | 4S 10D 2S QH 3C 8H",
    "JD AD 6S JC 4D QD KD JS 10C 3H 2D 7C 4H 5H JH 9H 9S 8S 7S 5C AS KC 6C 7H QC 3D 2H QS",
    "5D 2C 5S 3S 7D",
)
PERSON_WINS_BY_AN_EIGHT = Stacked(
    "the person plays their last card, which is an eight",
    "5D AD 8S 10S 6C AC | 7H 9H JH 4H JC KH | 2D QH AS 7D 8C 9C | KC QC 10D 2S 6S 8H",
    "9D 8D KD 10H 3H 7C 5S 4S 2C QD 4D 9S KS 2H JS 5H 5C 7S 6H 4C QS 3D 10C AH 6D JD 3C 3S",
    "5D 6C AC AD 10S 8S",
)
LONG_DRAW = Stacked(
    "all 27 cards of the stock are drawn",
    "8H 2D 7H 10D 2C 5D | 9D JD 5H 6D 8D KH | AH 9C 3S QD 7C JS | 10S 5C AS KS 8C 9S",
    "6S 3D 7D 6H 4H 5S 6C AC 8S 7S QC 2H JC 3H QS QH 10C 10H 4S KC 2S 3C 4C KD JH 4D AD 9H",
    "8H C",
)
EXTRA_DRAW = Stacked(
    "player 1 has to draw, and does not win",
    "5C 9S 10S JS QS AS | KD 6C 9D 10D QD AD | 7C 2D 5D 2S 5S 4S | 5H 3D 3S 6D 6S KS",
    "KH 2H 7S 3H 4H JD",
    "5C",
)
NO_EXTRA_DRAW = replace(
    EXTRA_DRAW,
    point="player 1 need not draw, and wins",
    hands=EXTRA_DRAW.hands.replace("KD", "3H"),
    stock="KH 2H 4H JD",
)
NAMES_CLUBS = Stacked(
    "player 1 names clubs, and player 2 covers that eight with another",
    "2H 4S 9H 10H JH QH | 8S 5C 6C 7C 9C 10C | 8H 5S 6S 7S 9S 10S | 3S 3H 4H 5H 6H 7H",
    "KH AH",
    "2H 4S",
)
NAMES_DIAMONDS = replace(
    NAMES_CLUBS, point="player 1 names diamonds", hands=NAMES_CLUBS.hands.replace("C", "D")
)
TWINS = {EXTRA_DRAW: NO_EXTRA_DRAW, NAMES_CLUBS: NAMES_DIAMONDS}
"""The same cards are played in both games, so only the other news can tell them apart."""
