"""Playing cards in SVG. Each drawing is centred on the origin."""

import base64
import re
from functools import cache
from html import escape
from typing import Literal, NamedTuple

from cardkit.playing_cards import Card

WIDTH, HEIGHT = 70, 98
# How much of a card stays in sight when the next one in its column lies on it.
STRIP = 25
FELT, WHITE, GOLD = "#17603f", "#ffffff", "#ffd447"
_INK, _RED, _BLUE, _ALARM = "#16181d", "#c3172b", "#27488f", "#b34700"

SVG_ATTRIBUTES = (
    'xmlns="http://www.w3.org/2000/svg" '
    'font-family="Arial,Helvetica,sans-serif" font-weight="bold" text-anchor="middle"'
)

Mark = Literal["star", "cross"]

# Each suit is about 20 across. Its outline starts this far below its centre, on the axis, and
# goes on in relative steps, so that it can be moved and scaled without an element of its own.
_SUITS = {
    "C": (10, "h-4q2.6-2 3-6.4c-2 4-9 3.4-9-1.8 0-4 4-5.6 6.6-4-2.6-3-.8-7.8 3.4-7.8s6 4.8 3.4 7.8"
          "c2.6-1.6 6.6 0 6.6 4 0 5.2-7 5.8-9 1.8q.4 4.4 3 6.4z"),
    "D": (10, "q-3-6-8-10 5-4 8-10 3 6 8 10-5 4-8 10z"),
    "H": (9.5, "c-4-5.5-9.6-9-9.6-14 0-6 8.2-7 9.6-.5 1.4-6.5 9.6-5.5 9.6.5 0 5-5.6 8.5-9.6 14z"),
    "S": (10, "h-4q2.6-2 3-5.6c-2 3.6-8.5 3-8.5-1.9 0-4.5 5.5-7.5 9.5-12.5 4 5 9.5 8 9.5 12.5"
          " 0 4.9-6.5 5.5-8.5 1.9q.4 3.6 3 5.6z"),
}  # fmt: skip
STAR = "M0-8L2.3-2.8 8-2.4 3.7 1.3 5 7 0 4-5 7-3.7 1.3-8-2.4-2.3-2.8Z"

# For each rank, the heights of the pips in the two outer files and in the middle one.
_PIPS: dict[str, tuple[tuple[float, ...], tuple[float, ...]]] = {
    "2": ((), (-1, 1)),
    "3": ((), (-1, 0, 1)),
    "4": ((-1, 1), ()),
    "5": ((-1, 1), (0,)),
    "6": ((-1, 0, 1), ()),
    "7": ((-1, 0, 1), (-0.5,)),
    "8": ((-1, 0, 1), (-0.5, 0.5)),
    "9": ((-1, -1 / 3, 1 / 3, 1), (0,)),
    "10": ((-1, -1 / 3, 1 / 3, 1), (-2 / 3, 2 / 3)),
}
_HEADWEAR = {
    "J": f'<path d="M-8-6Q-7-14 3-13L9-6Z" fill="{_BLUE}"/><path d="M2-12Q5-19 11-18Q9-12 2-12"/>',
    "Q": '<path d="M-6-6Q-11 2-8 9H-5ZM6-6Q11 2 8 9H5Z" fill="#8a5a1c"/>'
    '<path d="M-7-6L-6-12-3-9 0-15 3-9 6-12 7-6Z" fill="#d9a400"/>',
    "K": '<path d="M-6 2Q0 5 6 2Q5 11 0 12Q-5 11-6 2" fill="#8a8f98"/>'
    '<path d="M-7-6L-10-17-4-12 0-19 4-12 10-17 7-6Z" fill="#d9a400"/>',
}
_OUTLINE = f'x="{-WIDTH // 2}" y="{-HEIGHT // 2}" width="{WIDTH}" height="{HEIGHT}" rx="6"'
_FILLS = {suit: f'fill="{_RED if suit in "DH" else _INK}"' for suit in _SUITS}
_BLANK = f'<rect {_OUTLINE} fill="#fff" stroke="#6b7280"/>'


def spoken(item: object) -> str:
    """Name a card, or a number that stands for one, for a screen reader."""
    return item.name if isinstance(item, Card) else str(item)


def shorten(text: str, width: int) -> str:
    """Truncate a text to `width` characters, with an ellipsis."""
    return text if len(text) <= width else text[: width - 1] + "…"


def face(item: object, covered: bool = False) -> str:
    """Draw a card, or anything else as a card with writing on it. Covered ones are kept plain."""
    if isinstance(item, Card):
        return _card_face(item, covered)
    text = shorten(str(item), 7)
    writing = f'<text x="-32" y="-31" text-anchor="start" font-size="{17 - len(text)}">'
    writing += f"{escape(text)}</text>"
    if not covered and len(text) <= 2:
        writing += f'<text y="18" font-size="24">{escape(text)}</text>'
    return _BLANK + writing


@cache
def _card_face(card: Card, covered: bool) -> str:
    """The browser repaints 21 of these at each click, so all the pips share one element."""
    fill = _FILLS[card.suit]
    squeeze = ' textLength="18" lengthAdjust="spacingAndGlyphs"' if card.rank == "10" else ""
    drawing = f'{_BLANK}<text x="-24" y="-30" font-size="18" {fill}{squeeze}>{card.rank}</text>'
    pips = [(-24.0, -15.0, 0.6), (22, -36, 0.8)]
    if covered:  # Its middle is glimpsed only in flight.
        pips.append((8, 10, 1.6))
    else:  # A panel sets the middle apart from the marks in the corners.
        drawing += '<path d="M-13-22h42v64h-42z" fill="#fdf6df" stroke="#cdb878"/>'
        if card.rank in _HEADWEAR:
            drawing += _portrait(card, fill)
        elif card.rank == "A":
            pips.append((8, 10, 1.6))
        else:
            outer, centre = _PIPS[card.rank]
            spots = [(x, y) for y in outer for x in (-4, 20)] + [(8, y) for y in centre]
            pips += [(x, 10 + 23 * y, 0.6) for x, y in spots]
    return f'{drawing}<path d="{"".join(_pip(card.suit, *pip) for pip in pips)}" {fill}/>'


def index(card: Card) -> str:
    """Draw only a card's rank and suit, side by side, about 34 across."""
    fill = _FILLS[card.suit]
    squeeze = ' textLength="17" lengthAdjust="spacingAndGlyphs"' if card.rank == "10" else ""
    return (
        f'<text x="-8" y="6" font-size="17" {fill}{squeeze}>{card.rank}</text>'
        f'<path d="{_pip(card.suit, 9, 0, 0.72)}" {fill}/>'
    )


def suit_sign(suit: str, scale: float) -> str:
    """Draw one pip, about 20 across at a scale of 1."""
    return f'<path d="{_pip(suit, 0, 0, scale)}" {_FILLS[suit]}/>'


def _pip(suit: str, x: float, y: float, scale: float) -> str:
    foot, outline = _SUITS[suit]
    return f"M{x:.3g} {y + foot * scale:.3g}{_scaled(outline, scale)}"


@cache
def _scaled(outline: str, scale: float) -> str:
    steps = re.sub(r" ?(-?\d*\.?\d+)", lambda n: f" {round(float(n[1]) * scale, 1):g}", outline)
    return steps.replace(" -", "-")


def _portrait(card: Card, fill: str) -> str:
    return (
        f'<g transform="translate(8 3)" {fill}><path d="M-17 38V19Q-15 9 0 8Q15 9 17 19V38Z"/>'
        f'<circle r="7.5" fill="#e9bd92"/><path d="M-4-2h2v2h-2zM2-2h2v2H2z" fill="{_INK}"/>'
        f'{_HEADWEAR[card.rank]}<path d="{_pip(card.suit, 0, 25, 0.8)}" fill="#fff"/></g>'
    )


def back() -> str:
    """Draw the back of a card."""
    return (
        f'{_BLANK}<path d="M-30-44H30V44H-30ZM0-44L30 0 0 44-30 0ZM0-24L16 0 0 24-16 0Z" '
        f'fill="{_BLUE}" stroke="#c9d6f5"/>'
    )


def empty_place() -> str:
    """Draw the place where a card would lie."""
    return f'<rect {_OUTLINE} fill="none" stroke="{WHITE}" stroke-dasharray="5 4" opacity=".7"/>'


def shade() -> str:
    """Dim a card that has been ruled out."""
    return f'<rect {_OUTLINE} fill="#10261c" opacity=".42"/>'


def badge(mark: Mark, fanned: bool) -> str:
    """Mark a card with a shape, on the part that shows in a fan or in a column."""
    colour = GOLD if mark == "star" else _ALARM
    sign = (
        f'<path d="{STAR}" fill="{_INK}" transform="scale(.85)"/>'
        if mark == "star"
        else '<path d="M-4-4L4 4M4-4L-4 4" stroke="#fff" stroke-width="2.4"/>'
    )
    place = "-24 30" if fanned else "0 -36"
    return (
        f'<rect {_OUTLINE} fill="none" stroke="{colour}" stroke-width="3"/>'
        f'<g transform="translate({place})"><circle r="9" fill="{colour}"/>{sign}</g>'
    )


def at(x: float, y: float, drawing: str) -> str:
    """Translate a drawing to (x, y)."""
    return f'<g transform="translate({x:.1f} {y:.1f})">{drawing}</g>'


class Motion(NamedTuple):
    """An animation that starts at an offset and a scale, and ends where the drawing lies."""

    dx: float
    dy: float
    delay: float = 0
    seconds: float = 0.35
    scale: float = 1


def moving(drawing: str, *motions: Motion) -> str:
    """Animate a drawing. The offsets add up, and each shrinks to nothing in its turn."""
    for dx, dy, delay, seconds, scale in reversed(motions):
        start = f"--x:{dx:.1f}px;--y:{dy:.1f}px;--size:{scale:.3g}"
        timing = f"--at:{delay:.2f}s;--for:{seconds:.2f}s"
        drawing = f'<g class="ck-move" style="{start};{timing}">{drawing}</g>'
    return drawing


def label(x: float, y: float, text: object, size: int = 14) -> str:
    """Draw white text, centred on x."""
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size}" fill="{WHITE}" >'
        f"{escape(str(text))}</text>"
    )


def svg(width: float, height: float, drawing: str, attributes: str = "") -> str:
    """Return a whole SVG picture on a green background, which shrinks to fit its pane."""
    return (
        f'<svg viewBox="0 0 {width:.0f} {height:.0f}" {SVG_ATTRIBUTES} {attributes}>'
        f'<rect width="100%" height="100%" rx="10" fill="{FELT}"/>{drawing}</svg>'
    )


def image(picture: str, width: float, description: str) -> str:
    """Wrap a picture as <img>: the one form of SVG that an untrusted notebook keeps."""
    data = base64.b64encode(picture.encode("utf-8")).decode("ascii")
    return (
        f'<img src="data:image/svg+xml;base64,{data}" alt="{escape(description)}" '
        f'width="{width:.0f}" style="max-width:100%;height:auto;margin:4px 0">'
    )
