"""The table in SVG: three opponents, the stock, the pile and the suit in force."""

import math
from collections.abc import Collection, Sequence
from functools import cache
from html import escape
from urllib.parse import quote

from cardkit.eights import words
from cardkit.eights.game import Game
from cardkit.playing_cards import RANKS, SUIT_NAMES, Card
from cardkit.views import card_art as art

WIDTH = 540
# The colours alternate, so that two suits side by side do not run together.
IN_ORDER = [Card(rank, suit) for suit in "CDSH" for rank in RANKS]
_ZONE, _SMALL = WIDTH / 3, 0.68
_FAN, _IN_A_ROW, _ROW = 116, 8, 32
_FAN_Y, _MIDDLE_Y, _HEIGHT = 68, 166, 244
_STOCK_X, _PILE_X, _SUIT_X = 160, 270, 380
_MAX_NAME = 18


def sort(hand: Collection[Card]) -> list[Card]:
    """Put a hand in the order in which the table shows it."""
    return [card for card in IN_ORDER if card in hand]


@cache
def card_styles() -> str:
    """Return a style sheet that paints each card on the button of its class."""
    box = f"{-art.WIDTH / 2 - 1} {-art.HEIGHT / 2 - 1} {art.WIDTH + 2} {art.HEIGHT + 2}"
    rules = []
    for card in IN_ORDER:
        svg = f'<svg viewBox="{box}" {art.SVG_ATTRIBUTES}>{art.face(card)}</svg>'
        address = quote(svg.replace('"', "'"), safe=" '=/:,.-()")
        rules.append(f'.ck-{card.rank}{card.suit}{{--face:url("data:image/svg+xml,{address}")}}')
    return f"<style>{''.join(rules)}</style>"


class Drawing:
    """The hands of `open_seats` lie face up. With `moving`, the last move's card flies."""

    def __init__(
        self, game: Game, names: Sequence[str], open_seats: Collection[int], moving: bool = False
    ) -> None:
        self._game, self._names, self._open = game, names, open_seats
        self._last = game.moves[-1] if moving and game.moves else None
        most = max((len(game.hands[seat]) for seat in open_seats if seat), default=0)
        self._extra = _ROW * max(0, math.ceil(most / _IN_A_ROW) - 1)
        self._middle = _MIDDLE_Y + self._extra

    def live(self, description: str) -> str:
        """Return the picture without seat 0's hand, which is made of buttons."""
        label = f'role="img" aria-label="{escape(description)}"'
        return art.on_felt(WIDTH, _HEIGHT + self._extra, self._table(), label)

    def still(self, description: str) -> str:
        """Return the whole table as an image."""
        hand, top = sort(self._game.hands[0]), _HEIGHT + self._extra
        pitch = min(art.WIDTH + 6, (WIDTH - art.WIDTH - 24) / max(len(hand) - 1, 1))
        left = (WIDTH - pitch * (len(hand) - 1)) / 2
        cards = [art.at(left + pitch * i, top + 54, art.face(card)) for i, card in enumerate(hand)]
        svg = art.on_felt(WIDTH, top + 116, self._table() + "".join(cards))
        return art.image(svg, WIDTH, description)

    def _table(self) -> str:
        return "".join([*map(self._opponent, (1, 2, 3)), self._stock(), self._suit(), self._pile()])

    def _opponent(self, seat: int) -> str:
        game, x = self._game, _ZONE * (seat - 0.5)
        hand, name = sort(game.hands[seat]), self._names[seat]
        name = name if len(name) <= _MAX_NAME else f"{name[: _MAX_NAME - 3]}…{name[-2:]}"
        roomy = len(name) < 11
        label = f"{name} · {words.count(len(hand)) if roomy else len(hand)}"
        parts = [art.chalk(x, 24, label, 15 if roomy else 13)]
        if seat in game.winners or (seat == game.seat and not game.over):
            parts.append(
                f'<rect x="{x - 87}" y="5" width="174" height="{103 + self._extra}" rx="9" '
                f'fill="#0e442b" stroke="{art.GOLD}" stroke-width="2.5"/>'
            )
            parts.reverse()
        size = _IN_A_ROW if seat in self._open else len(hand) or 1
        for start in range(0, len(hand), size):
            row = hand[start : start + size]
            pitch = min(23, _FAN / max(min(len(hand), size) - 1, 1))
            left = x - pitch * (min(len(hand), size) - 1) / 2
            for index, card in enumerate(row):
                picture = art.face(card) if seat in self._open else art.back()
                small = f'<g transform="scale({_SMALL})">{picture}</g>'
                parts.append(art.at(left + pitch * index, _FAN_Y + start // size * _ROW, small))
        if seat in game.winners and not hand:
            parts.append(art.at(x, _FAN_Y, _star()))
        return "".join(parts)

    def _stock(self) -> str:
        left, y = len(self._game.stock), self._middle
        layers = min(left, 1 + left // 9)
        parts = [art.at(_STOCK_X - 2 * layer, y - layer, art.back()) for layer in range(layers)]
        parts = parts or [art.at(_STOCK_X, y, art.space())]
        parts.append(art.chalk(_STOCK_X, y + 68, f"Stock · {left}"))
        if self._last and self._last.action == "draw":
            flight = self._flying(art.back(), self._place(self._last.seat), (_STOCK_X, y), 1.5)
            parts.append(f'<g class="ck-passing">{flight}</g>')
        return "".join(parts)

    def _pile(self) -> str:
        y, pile = self._middle, self._game.pile
        parts = [art.chalk(_PILE_X, y + 68, "Pile")]
        for depth, card in enumerate(pile[-3:-1], start=len(pile[:-3])):
            tilted = f'<g transform="rotate({7 if depth % 2 else -7})">{art.face(card)}</g>'
            parts.append(art.at(_PILE_X, y, tilted))
        if self._last and self._last.action == "play":
            parts.append(
                self._flying(art.face(pile[-1]), (_PILE_X, y), self._place(self._last.seat))
            )
        else:
            parts.append(art.at(_PILE_X, y, art.face(pile[-1])))
        return "".join(parts)

    def _suit(self) -> str:
        game, y = self._game, self._middle
        if game.due == "name":
            sign, label = '<text y="14" font-size="40">?</text>', "Which suit?"
        else:
            sign, label = art.suit_sign(game.suit, 2.3), f"Suit · {SUIT_NAMES[game.suit]}"
        disc = f'<circle r="36" fill="#fff" stroke="{art.GOLD}" stroke-width="3"/>{sign}'
        if self._last and self._last.action == "name":
            disc = f'<g class="ck-burst" style="--at:0s">{disc}</g>'
        return art.at(_SUIT_X, y, disc) + art.chalk(_SUIT_X, y + 68, label)

    def _place(self, seat: int) -> tuple[float, float]:
        return (_ZONE * (seat - 0.5), _FAN_Y) if seat else (WIDTH / 2, self._middle + 130)

    @staticmethod
    def _flying(
        card: str, end: tuple[float, float], start: tuple[float, float], shrink: float = 1
    ) -> str:
        size = _SMALL if shrink == 1 else shrink
        style = f"--x:{start[0] - end[0]:.0f}px;--y:{start[1] - end[1]:.0f}px;--size:{size}"
        card = f'<g transform="scale({1 / shrink:.2f})">{card}</g>'
        return art.at(*end, f'<g class="ck-move" style="{style};--for:.35s;--at:0s">{card}</g>')


def _star() -> str:
    return f'<path d="{art.STAR}" fill="{art.GOLD}" transform="scale(3.4)"/>'


def describe(game: Game, names: Sequence[str], open_seats: Collection[int]) -> list[str]:
    """Return what the picture shows, a line for each part."""
    suit = "still to be named" if game.due == "name" else SUIT_NAMES[game.suit]
    hands = [
        words.holding(name, sort(hand))
        if seat in open_seats
        else f"{name}: {words.count(len(hand))}"
        for seat, (name, hand) in enumerate(zip(names, game.hands, strict=True))
    ]
    return [f"Top card: {game.top}", f"Suit: {suit}", f"Stock: {len(game.stock)}", *hands]
