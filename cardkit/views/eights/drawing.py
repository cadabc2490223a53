"""What the Crazy Eights table shows: its picture in SVG, its status text and its log."""

import math
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from html import escape
from itertools import pairwise
from urllib.parse import quote

from cardkit.common.wording import listed
from cardkit.eights import words
from cardkit.eights.game import Game, wanted
from cardkit.eights.rules import PLAYERS
from cardkit.playing_cards import RANKS, SUIT_NAMES, Card
from cardkit.report import Block, prose
from cardkit.views import card_art as art
from cardkit.views.eights.session import GameSession, foul_report

WIDTH = 540
# The colours alternate, so that two suits side by side do not run together.
IN_ORDER = [Card(rank, suit) for suit in "CDSH" for rank in RANKS]
_ZONE, _SMALL = WIDTH / 3, 0.68
_FAN, _IN_A_FAN = 116, 8
_FAN_Y, _MIDDLE_Y, _HEIGHT = 68, 166, 244
_STOCK_X, _PILE_X, _SUIT_X = 160, 270, 380
_MAX_NAME = 18
_STAR = f'<path d="{art.STAR}" fill="{art.GOLD}" transform="scale(3.4)"/>'


def sort(hand: Collection[Card]) -> list[Card]:
    """Put a hand in the order in which the table shows it."""
    return [card for card in IN_ORDER if card in hand]


@cache
def card_styles() -> str:
    """Return CSS rules that paint each card on the button of its class."""
    box = f"{-art.WIDTH / 2 - 1} {-art.HEIGHT / 2 - 1} {art.WIDTH + 2} {art.HEIGHT + 2}"
    rules = []
    for card in IN_ORDER:
        svg = f'<svg viewBox="{box}" {art.SVG_ATTRIBUTES}>{art.face(card)}</svg>'
        address = quote(svg.replace('"', "'"), safe=" '=/:,.-()")
        rules.append(f'.ck-{card.rank}{card.suit}{{--face:url("data:image/svg+xml,{address}")}}')
    return "".join(rules)


class EightsPicture:
    """The hands of `open_seats` lie face up. With `moving`, the last move's card flies."""

    def __init__(
        self, session: GameSession, open_seats: Collection[int], moving: bool = False
    ) -> None:
        self._session, self._game, self._open = session, session.game, open_seats
        self._last = self._game.moves[-1] if moving and self._game.moves else None

    def live(self, description: str) -> str:
        """Return the picture without the nearest hand, which is made of buttons."""
        label = f'role="img" aria-label="{escape(description)}"'
        return art.svg(WIDTH, _HEIGHT, self._table(), label)

    def still(self, description: str) -> str:
        """Return the whole table as an image."""
        hand, y = sort(self._game.hands[self._session.near]), _HEIGHT + 54
        pitch = min(art.WIDTH + 6, (WIDTH - art.WIDTH - 24) / max(len(hand) - 1, 1))
        left = (WIDTH - pitch * (len(hand) - 1)) / 2
        cards = [art.at(left + pitch * i, y, art.face(card)) for i, card in enumerate(hand)]
        svg = art.svg(WIDTH, _HEIGHT + 116, self._table() + "".join(cards))
        return art.image(svg, WIDTH, description)

    def _table(self) -> str:
        others = [seat for seat in range(PLAYERS) if seat != self._session.near]
        middle = [self._stock(), self._suit(), self._pile(), self._banner()]
        return "".join([*map(self._opponent, others), *middle])

    def _opponent(self, seat: int) -> str:
        game, (x, y) = self._game, self._place(seat)
        hand, name = sort(game.hands[seat]), self._session.names[seat]
        name = name if len(name) <= _MAX_NAME else f"{name[: _MAX_NAME - 3]}…{name[-2:]}"
        parts, size = [], len(hand)
        if seat in self._session.won or (seat == game.seat and not game.over):
            parts.append(
                f'<rect x="{x - 87}" y="5" width="174" height="103" rx="9" fill="#0e442b" '
                f'stroke="{art.GOLD}" stroke-width="2.5"/>'
            )
        parts.append(art.label(x, 24, name, 16))
        if seat not in self._open:
            count = f'<circle r="14" fill="{art.GOLD}"/><text y="6" font-size="17">{size}</text>'
            parts += [art.at(x, y, _fan([art.back()] * size)), art.at(x, y, count)]
        elif size > _IN_A_FAN:
            parts.append(art.at(x, y, _grid(hand)))
        else:
            parts.append(art.at(x, y, _fan(list(map(art.face, hand))) or _STAR))
        return "".join(parts)

    def _banner(self) -> str:
        if not self._game.over:
            return ""
        won = [self._session.names[seat][:_MAX_NAME] for seat in self._session.won]
        alone = f"{won[0]} won!" if won else "Nobody won"
        ribbon = f'<rect x="-150" y="-21" width="300" height="42" rx="21" fill="{art.GOLD}"/>'
        words = f'<text y="7" font-size="20">{escape("A tie!" if len(won) > 1 else alone)}</text>'
        arrives = ' class="ck-appear" style="--at:.4s"' if self._last else ""
        return art.at(_PILE_X, _MIDDLE_Y + 54, f"<g{arrives}>{ribbon}{words}</g>")

    def _stock(self) -> str:
        left, y = len(self._game.stock), _MIDDLE_Y
        layers = min(left, 1 + left // 9)
        parts = [art.at(_STOCK_X - 2 * layer, y - layer, art.back()) for layer in range(layers)]
        parts = parts or [art.at(_STOCK_X, y, art.empty_place())]
        parts.append(self._label(_STOCK_X, f"Stock · {left}"))
        if self._last and self._last.action == "draw":
            small = f'<g transform="scale(0.67)">{art.back()}</g>'
            flight = _flying(small, (_STOCK_X, y), self._place(self._last.seat), 1.5)
            parts.append(f'<g class="ck-passing">{flight}</g>')
        return "".join(parts)

    def _pile(self) -> str:
        y, pile = _MIDDLE_Y, self._game.pile
        parts = [self._label(_PILE_X, "Pile")]
        for depth, card in enumerate(pile[-3:-1], start=len(pile[:-3])):
            tilted = f'<g transform="rotate({7 if depth % 2 else -7})">{art.face(card)}</g>'
            parts.append(art.at(_PILE_X, y, tilted))
        if self._last and self._last.action == "play":
            start = self._place(self._last.seat)
            parts.append(_flying(art.face(pile[-1]), start, (_PILE_X, y), _SMALL))
        else:
            parts.append(art.at(_PILE_X, y, art.face(pile[-1])))
        return "".join(parts)

    def _suit(self) -> str:
        game, y = self._game, _MIDDLE_Y
        if game.due == "name":
            corners = ((-13, -13), (13, -13), (-13, 13), (13, 13))
            pips = (art.suit_sign(suit, 1) for suit in "CDHS")
            sign = "".join(art.at(*corner, pip) for corner, pip in zip(corners, pips, strict=True))
            label = "Which suit?"
        else:
            sign, label = art.suit_sign(game.suit, 2.3), f"Suit · {SUIT_NAMES[game.suit]}"
        disc = f'<circle r="36" fill="#fff" stroke="{art.GOLD}" stroke-width="3"/>{sign}'
        if self._last and self._last.action == "name":
            disc = f'<g class="ck-burst" style="--at:0s">{disc}</g>'
        return art.at(_SUIT_X, y, disc) + self._label(_SUIT_X, label)

    def _label(self, x: float, text: str) -> str:
        return "" if self._game.over else art.label(x, _MIDDLE_Y + 68, text)

    def _place(self, seat: int) -> tuple[float, float]:
        along = (seat - self._session.near) % PLAYERS
        return (_ZONE * (along - 0.5), _FAN_Y) if along else (WIDTH / 2, _MIDDLE_Y + 130)


def _flying(card: str, start: tuple[float, float], end: tuple[float, float], scale: float) -> str:
    motion = art.Motion(start[0] - end[0], start[1] - end[1], scale=scale)
    return art.at(*end, art.moving(card, motion))


def _fan(cards: Sequence[str]) -> str:
    pitch = min(23, _FAN / max(len(cards) - 1, 1))
    return "".join(
        art.at(pitch * (n - (len(cards) - 1) / 2), 0, f'<g transform="scale({_SMALL})">{card}</g>')
        for n, card in enumerate(cards)
    )


def _grid(hand: Sequence[Card]) -> str:
    """Only the corners of the cards, so that a large hand needs no more room than a small one."""
    across = next(count for count in (5, 6, 7) if len(hand) <= count * (count - 2))
    rows, blank = math.ceil(len(hand) / across), '<rect x="-19" y="-12" width="38" height="24"'
    corners = [
        art.at(
            40 * (n % across - (across - 1) / 2),
            26 * (n // across - (rows - 1) / 2),
            f'{blank} rx="4" fill="#fff"/>{art.index(card)}',
        )
        for n, card in enumerate(hand)
    ]
    return f'<g transform="scale({4.2 / across:.2f})">{"".join(corners)}</g>'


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


# ------------------------------------------------------------ the status and the log


def status(
    session: GameSession, open_seats: Collection[int], playable: Sequence[Card], doubtful: bool
) -> list[Block]:
    """Return the lines above the table. `doubtful` tells that `playable` is not right."""
    game, name = session.game, session.names[session.game.seat]
    latest = _latest_move(session, open_seats)
    if game.over:
        won = not session.watched and 0 in game.winners
        return [prose(session.result(), "Well played!" if won else "Game over."), prose(latest)]
    if foul := session.foul:
        lead = f"The code of {name} went wrong." if session.winners is None else f"{name} forfeits."
        return [*foul_report(foul, lead), prose("Press Next, and the kit's bot steps in.")]
    if not session.yours:
        return [prose("", f"{name} is to move."), prose(latest)]
    if game.due == "name":
        return [prose("Which suit must the next card have?", "Name a suit."), prose(latest)]
    if doubtful:
        task = f"You need {wanted(game.top, game.suit)}."
    elif playable:
        task = f"You can play {listed(sort(playable), 'or')}."
    else:
        task = f"You need {wanted(game.top, game.suit)}. Press Draw."
    return [prose(task, "Your turn."), prose(latest)]


def _latest_move(session: GameSession, open_seats: Collection[int]) -> str:
    """Tell the last move. The naming of a suit comes with the eight that led to it."""
    moves = session.game.moves
    if not moves:
        return f"The first card is {session.game.top}."
    just_moved = session.yours and moves[-1].seat == 0
    told = list(words.tell(moves[-1:] if just_moved else moves, session.names, open_seats))
    return " ".join(told[-2:] if moves[-1].action == "name" else told[-1:])


def log(session: GameSession, open_seats: Collection[int]) -> Iterator[str]:
    """Yield the whole game so far, with what the bots' code printed in its place."""
    game = session.game
    yield f"The first card is {game.pile[0]}."
    shown = len(game.moves) + bool(session.foul)
    cuts = sorted({0, shown, *(place for place in session.printed if place < shown)})
    for start, end in pairwise(cuts):
        if start in session.printed:
            yield f"Printed: {session.printed[start]}"
        yield from words.tell(game.moves[start:end], session.names, open_seats)
    if game.over:
        yield session.result()
