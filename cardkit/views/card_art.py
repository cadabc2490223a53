"""Playing cards in SVG. Each drawing is centred on the origin."""

import base64
from html import escape
from typing import Literal

from cardkit.playing_cards import Card

WIDTH, HEIGHT = 70, 98
# How much of a card stays in sight when the next one in its column lies on it.
STRIP = 25
FELT, CHALK, GOLD = "#17603f", "#ffffff", "#ffd447"
_INK, _RED, _BLUE, _ALARM = "#16181d", "#c3172b", "#27488f", "#b34700"

Mark = Literal["star", "cross"]

_SUITS = {
    "C": "M-1.2 4A4.6 4.6 0 1 1-3.4-2.2A4.6 4.6 0 1 1 3.4-2.2A4.6 4.6 0 1 1 1.2 4Q1.5 8 4 10"
    "H-4Q-1.5 8-1.2 4Z",
    "D": "M0-10Q3-4 8 0Q3 4 0 10Q-3 4-8 0Q-3-4 0-10Z",
    "H": "M0 9.5C-4 4-9.6 0-9.6-4.5A4.8 4.8 0 0 1 0-5A4.8 4.8 0 0 1 9.6-4.5C9.6 0 4 4 0 9.5Z",
    "S": "M0-10C4-5 9.5-2 9.5 2.5A4.4 4.4 0 0 1 1.2 4.5Q1.5 8 4 10H-4Q-1.5 8-1.2 4.5"
    "A4.4 4.4 0 0 1-9.5 2.5C-9.5-2-4-5 0-10Z",
}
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


def spoken(item: object) -> str:
    """Name a card, or a number that stands for one, for a screen reader."""
    return item.name if isinstance(item, Card) else str(item)


def face(item: object, covered: bool = False) -> str:
    """Draw a card, or anything else as a card with writing on it. Covered ones need no middle."""
    blank = f'<rect {_OUTLINE} fill="#fff" stroke="#6b7280"/>'
    if not isinstance(item, Card):
        text = str(item) if len(str(item)) <= 7 else str(item)[:6] + "…"
        corner = f'<text x="-32" y="-31" text-anchor="start" font-size="{17 - len(text)}">'
        middle = (
            "" if covered or len(text) > 2 else f'<text y="18" font-size="24">{escape(text)}</text>'
        )
        return f'{blank}<g fill="{_INK}">{corner}{escape(text)}</text>{middle}</g>'
    squeeze = ' textLength="18" lengthAdjust="spacingAndGlyphs"' if item.rank == "10" else ""
    corner = f'<text x="-24" y="-30" font-size="18"{squeeze}>{item.rank}</text>'
    corner += _pip(item, -24, -15, 0.6) + _pip(item, 22, -36, 0.8)
    middle = "" if covered else _middle(item)
    return f'{blank}<g fill="{_RED if item.suit in "DH" else _INK}">{corner}{middle}</g>'


def _pip(card: Card, x: float, y: float, scale: float) -> str:
    place = f"translate({x:.3g} {y:.3g})scale({scale})"
    return f'<use href="#ck-{card.suit}" transform="{place}"/>'


def _middle(card: Card) -> str:
    """The pips or the portrait, in a panel that sets them apart from the corner marks."""
    panel = '<rect x="-20" y="-32" width="42" height="64" rx="3" fill="#fdf6df" stroke="#cdb878"/>'
    if card.rank == "A":
        inside = _pip(card, 1, 0, 1.6)
    elif card.rank in _HEADWEAR:
        inside = (
            '<g transform="translate(1 -7)"><path d="M-17 38V19Q-15 9 0 8Q15 9 17 19V38Z"/>'
            '<circle r="7.5" fill="#e9bd92"/>'
            f'<path d="M-4-2h2v2h-2zM2-2h2v2H2z" fill="{_INK}"/>{_HEADWEAR[card.rank]}'
            f'<g fill="#fff">{_pip(card, 0, 25, 0.8)}</g></g>'
        )
    else:
        outer, centre = _PIPS[card.rank]
        spots = [(x, y) for y in outer for x in (-11, 13)] + [(1, y) for y in centre]
        inside = "".join(_pip(card, x, 23 * y, 0.62) for x, y in spots)
    return at(7, 10, panel + inside)


def back() -> str:
    """Draw the back of a card."""
    return (
        f'<rect {_OUTLINE} fill="#fff" stroke="#6b7280"/>'
        f'<rect x="-31" y="-45" width="62" height="90" rx="4" fill="{_BLUE}"/>'
        '<path d="M0-38L25 0 0 38-25 0ZM0-20L13 0 0 20-13 0ZM-26-40H26V40H-26Z" fill="none" '
        'stroke="#c9d6f5"/>'
    )


def shade() -> str:
    """Dim a card that is out of the running."""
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
    """Put a drawing in its place."""
    return f'<g transform="translate({x:.1f} {y:.1f})">{drawing}</g>'


def chalk(x: float, y: float, text: object, size: int = 14, extra: str = "") -> str:
    """Write on the felt."""
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size}" fill="{CHALK}" {extra}>'
        f"{escape(str(text))}</text>"
    )


def on_felt(width: float, height: float, drawing: str, attributes: str = "") -> str:
    """Return a whole SVG picture, which shrinks to fit its pane."""
    suits = "".join(f'<path id="ck-{suit}" d="{path}"/>' for suit, path in _SUITS.items())
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}" '
        f'font-family="Arial,Helvetica,sans-serif" font-weight="bold" text-anchor="middle" '
        f"{attributes}><defs>{suits}</defs>"
        f'<rect width="100%" height="100%" rx="10" fill="{FELT}"/>{drawing}</svg>'
    )


def image(svg: str, width: float, description: str) -> str:
    """Wrap a picture as <img>: the one form of SVG that an untrusted notebook keeps."""
    data = base64.b64encode(svg.encode("utf-8")).decode("ascii")
    return (
        f'<img src="data:image/svg+xml;base64,{data}" alt="{escape(description)}" '
        f'width="{width:.0f}" style="max-width:100%;height:auto;margin:4px 0">'
    )
