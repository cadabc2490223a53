"""Draw a moment of the trick in SVG, with the cards arriving from the moments before it."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise
from typing import Any

from cardkit.views import card_art as art
from cardkit.views.trick.performance import GAP, Moment

WIDTH = 520
_MARGIN = 12
_HAND_Y = _MARGIN + art.HEIGHT / 2
_LABELS_Y = _MARGIN + art.HEIGHT + 17
_COLUMNS_TOP = _LABELS_Y + 14
_LEAST_ROWS = 7
_REVEAL_SIZE = 2.1
# In seconds.
_FLIGHT, _PER_CARD, _PER_COLUMN, _PER_COUNT, _PAUSE = 0.35, 0.055, 0.3, 0.11, 0.2


@dataclass(frozen=True)
class _Spot:
    card: Any
    x: float
    y: float
    slot: int | None  # The index in the hand; None on the table.


def sections(moment: Moment, xray: bool, spoken: bool) -> dict[str, str]:
    """List the cards in the hand and in each column, as symbols or for a screen reader."""

    def name(card: Any) -> str:
        star = (" (possible)" if spoken else "*") if xray and card in moment.candidates else ""
        return (art.spoken(card) if spoken else str(card)) + star

    piles = {f"Column {number}": pile for number, pile in enumerate(moment.columns, start=1)}
    listed = {
        title: (", " if spoken else " ").join(name(card) for card in pile if card is not GAP)
        for title, pile in {"Hand": moment.hand, **piles}.items()
    }
    return {title: cards for title, cards in listed.items() if cards}


class TrickPicture:
    """The picture of the last moment of a path. `seconds` is how long its animation takes."""

    def __init__(self, path: Sequence[Moment], xray: bool) -> None:
        self._moment = moment = path[-1]
        self._xray = xray
        self._animated = len(path) > 1
        rows = max(_LEAST_ROWS, len(moment.order) // 3, *map(len, moment.columns))
        self._height = _COLUMNS_TOP + (rows - 1) * art.STRIP + art.HEIGHT + _MARGIN
        self.seconds = 0.0
        self._spots = _spots(moment)
        self._uncovered = [
            card
            for stage in path
            for pile in (stage.hand, *stage.columns)
            for card in [card for card in pile if card is not GAP][-1:]
        ]
        self._moves: dict[tuple[str, int], list[art.Motion]] = {key: [] for key in self._spots}
        for before, after in pairwise(path):
            self._add_moves(_spots(before), _spots(after))
        self._gathered = self.seconds
        if moment.revealed and self._animated:
            self.seconds += moment.revealed * _PER_COUNT + 2 * _FLIGHT + 3 * _PAUSE

    def svg(self) -> str:
        """Return the picture."""
        art_work = "".join([*self._background(), *self._cards()])
        drawing = f'{"".join(self._aria_labels())}<g aria-hidden="true">{art_work}</g>'
        return art.svg(WIDTH, self._height, drawing, 'role="group" aria-label="Card table"')

    def _add_moves(self, before: dict[Any, _Spot], after: dict[Any, _Spot]) -> None:
        """Cards leave the hand one by one, and return to it a column at a time."""
        moving = {
            key: (before[key], spot)
            for key, spot in after.items()
            if key in before and key in self._moves and before[key] != spot
        }
        if not moving:
            return
        height, waits = len(self._moment.order) // 3, {}
        for key, (start, end) in moving.items():
            if start.slot is not None and end.slot is None:
                waits[key] = start.slot * _PER_CARD
            else:
                waits[key] = (end.slot or 0) // height * _PER_COLUMN
        first = min(waits.values())
        for key, (start, end) in moving.items():
            begins = self.seconds + waits[key] - first
            self._moves[key].append(art.Motion(start.x - end.x, start.y - end.y, begins, _FLIGHT))
        self.seconds += max(waits.values()) - first + _FLIGHT + _PAUSE

    def _timed(self, effect: str, begins: float, drawing: str, attributes: str = "") -> str:
        timing = f'class="ck-{effect}" style="--at:{begins:.2f}s"' if self._animated else ""
        return f"<g {timing} {attributes}>{drawing}</g>"

    def _aria_labels(self) -> Iterator[str]:
        """Yield an invisible rectangle over each pile, which lists it for a screen reader."""
        count = max(len(self._moment.columns), 1)
        for title, cards in sections(self._moment, self._xray, spoken=True).items():
            box = f'width="{WIDTH}" height="{_LABELS_Y}"'
            if title != "Hand":
                left = (int(title.split()[1]) - 1) * WIDTH / count
                box = (
                    f'x="{left:.0f}" y="{_COLUMNS_TOP}" width="{WIDTH / count:.0f}" '
                    f'height="{self._height - _COLUMNS_TOP}"'
                )
            yield f'<rect {box} fill="none" role="img" aria-label="{title}: {escape(cards)}"/>'

    def _background(self) -> Iterator[str]:
        moment = self._moment
        outline = f'rx="6" height="{art.HEIGHT}" fill="none" stroke="#fff" stroke-opacity=".3"'
        yield f'<rect x="{_MARGIN}" y="{_MARGIN}" width="{WIDTH - 2 * _MARGIN}" {outline}/>'
        for index in range(0 if moment.revealed else len(moment.columns)):
            left = _column_x(index, len(moment.columns)) - art.WIDTH / 2
            yield f'<rect x="{left:.1f}" y="{_COLUMNS_TOP}" width="{art.WIDTH}" {outline}/>'
        size = len(moment.order)
        for slot, card in enumerate(moment.order):
            x = _hand_x(slot, size) - art.WIDTH / 2 + 10
            label = art.label(x, _LABELS_Y, slot + 1, 12 if size <= 21 else 10)
            if self._xray:
                yield label
            elif moment.revealed and slot < moment.revealed:
                yield self._timed("appear", self._gathered + slot * _PER_COUNT, label)
            if self._xray and moment.asking and card in moment.candidates:
                yield art.at(x, _LABELS_Y - 32, f'<path d="{art.STAR}" fill="{art.GOLD}"/>')
        if moment.asking:
            caption = "Where your card could be in the hand" if self._xray else moment.title
            y, size = (_HAND_Y - 4, 17) if self._xray else (_HAND_Y + 9, 26)
            label = art.label(WIDTH / 2, y, caption, size)
            yield self._timed("appear", self.seconds - _FLIGHT, label)

    def _cards(self) -> Iterator[str]:
        moment, revealed = self._moment, ""
        for key, spot in self._spots.items():
            if moment.revealed and spot.slot == moment.revealed - 1:
                revealed = self._reveal(spot, self._moves[key])
                continue
            drawing = art.face(spot.card, covered=spot.card not in self._uncovered)
            if self._xray:
                possible = spot.card in moment.candidates
                drawing += art.badge("star", spot.slot is not None) if possible else art.shade()
            elif moment.revealed:
                drawing += self._timed("appear", self._gathered - _PAUSE, art.back())
            yield art.at(spot.x, spot.y, art.moving(drawing, *self._moves[key]))
        yield revealed

    def _reveal(self, spot: _Spot, moves: list[art.Motion]) -> str:
        """The card slides out of the hand face down, grows, and turns over in a ring of stars."""
        x, y = WIDTH / 2, (_COLUMNS_TOP + self._height - _MARGIN) / 2
        turns = self.seconds - 2 * _PAUSE
        face = art.face(spot.card)
        hidden = face + self._timed("appear", self._gathered - _PAUSE, art.back())
        card = self._timed("turn-away", turns, hidden, 'opacity="0"')
        card += self._timed("turn-up", turns + 0.25, face)
        if self._animated:
            leaves = turns - 2 * _FLIGHT
            grows = art.Motion(spot.x - x, spot.y - y, leaves, 2 * _FLIGHT, 1 / _REVEAL_SIZE)
            moves = [*moves, grows]
        stars = "".join(
            art.at(
                (150 + 55 * (index % 2)) * math.cos(index * math.tau / 18),
                (92 + 16 * (index % 2)) * math.sin(index * math.tau / 18),
                f'<path d="{art.STAR}" transform="scale({1.7 - 0.7 * (index % 2):.1f})"/>',
            )
            for index in range(18)
            if abs(math.cos(index * math.tau / 18)) > 0.6  # The rest would be behind the card.
        )
        burst = self._timed("burst", turns + 0.3, stars, f'fill="{art.GOLD}"')
        card = art.moving(f'<g transform="scale({_REVEAL_SIZE})">{card}</g>', *moves)
        return art.at(x, y, burst + card)


def _hand_x(slot: int, size: int) -> float:
    room = WIDTH - 2 * _MARGIN - art.WIDTH
    return _MARGIN + art.WIDTH / 2 + slot * room / max(size - 1, 1)


def _column_x(index: int, count: int) -> float:
    return (index + 0.5) * WIDTH / count


def _spots(moment: Moment) -> dict[tuple[str, int], _Spot]:
    """Each card's place, in the order of drawing. The key tells repeated cards apart."""
    spots = [
        _Spot(card, _column_x(index, len(moment.columns)), y, None)
        for index, column in enumerate(moment.columns)
        for row, card in enumerate(column)
        for y in [_COLUMNS_TOP + art.HEIGHT / 2 + row * art.STRIP]
    ]
    # The order of the hand, so that the fan overlaps the right way while the cards pass through.
    spots.sort(key=lambda spot: spot.y)
    spots += [
        _Spot(card, _hand_x(slot, len(moment.hand)), _HAND_Y, slot)
        for slot, card in enumerate(moment.hand)
    ]
    seen: Counter[str] = Counter()
    keyed = {}
    for spot in spots:
        if spot.card is not GAP:
            seen[name := repr(spot.card)] += 1
            keyed[name, seen[name]] = spot
    return keyed
