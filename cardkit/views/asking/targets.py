"""Cards, columns and nodes, as options to click."""

from collections.abc import Mapping, Sequence
from typing import Any

from cardkit.common.questions import Option
from cardkit.common.usage import UsageError
from cardkit.playing_cards import Card
from cardkit.runner.chains import Camera, Photo
from cardkit.runner.values import describe, flatten, plain
from cardkit.views.common import card_art as art

MAX_TARGETS = 27
_MAX_TAGS = 3
_TAG, _CELL = 21, 96


def targets(things: object, variables: Mapping[str, Any]) -> list[Option]:
    """Return an option for each item of a list, or each node, with the variables that hold it."""
    camera = Camera()
    if camera.is_node(things):
        start = camera.photo({"": things}).pointers[""]
        nodes = {name: one for name, one in variables.items() if camera.is_node(one)}
        options = _nodes(camera.photo({n: one for n, one in nodes.items() if n[0] != "_"}), start)
    elif isinstance(items := plain(things), list) and len(flatten(items)) <= 3 * MAX_TARGETS:
        options = [_column(one) if isinstance(one, list) else _card(one) for one in items]
    else:
        options = []
    if not 2 <= len(options) <= MAX_TARGETS:
        raise UsageError(
            f"`click` needs 2 to {MAX_TARGETS} cards, columns or nodes: a list, or a chain's head."
        )
    return options


def in_words(value: object) -> str:
    """Write a result as an option `means` it. A node stands for its card."""
    photo = Camera().photo({"": value})
    node = photo.pointers.get("")
    return describe(photo.boxes[node].card if node is not None else plain(value), 2000)


def _card(item: object) -> Option:
    drawing = art.at(art.WIDTH / 2 + 5, art.HEIGHT / 2 + 5, art.face(item))
    return Option(art.spoken(item), describe(item), _svg(art.WIDTH + 10, art.HEIGHT + 10, drawing))


def _column(column: Sequence[object]) -> Option:
    drawing = "".join(
        art.at(
            art.WIDTH / 2 + 5,
            art.HEIGHT / 2 + 5 + row * art.STRIP,
            art.face(item, covered=row < len(column) - 1),
        )
        for row, item in enumerate(column)
    ) or art.at(art.WIDTH / 2 + 5, art.HEIGHT / 2 + 5, art.empty_place())
    height = art.HEIGHT + 10 + max(len(column) - 1, 0) * art.STRIP
    label = ", ".join(map(art.spoken, column)) or "no cards"
    return Option(f"the pile with {label}", describe(column), _svg(art.WIDTH + 10, height, drawing))


def _nodes(photo: Photo, start: int | None) -> list[Option]:
    chain = photo.chain(start)
    top = 12 + _TAG * max((len(photo.names(node)[:_MAX_TAGS]) for node in chain), default=0)
    options = []
    for node in chain:
        held = photo.boxes[node].card
        sign = art.index(held) if isinstance(held, Card) else _text(art.shorten(str(held), 4), 5)
        drawing = (
            f'<path d="M8 {top}h58v36h-58zm44 0v36" fill="#fff" stroke="#16181d"/>'
            f'<path d="M59 {top + 18}h7" stroke="#16181d" stroke-width="2"/>'
            f'<path d="M66 {top + 17}h19v-4l9 5-9 5v-4h-19z" fill="#fff"/>'
            + art.at(30, top + 18, sign)
        )
        for level, name in enumerate(photo.names(node)[:_MAX_TAGS]):
            tag = f'<rect x="-36" y="-9" width="72" height="19" rx="8" fill="{art.GOLD}"/>'
            drawing += art.at(42, top - 14 - level * _TAG, tag + _text(art.shorten(name, 8), 5))
        options.append(Option(art.spoken(held), describe(held), _svg(_CELL, top + 46, drawing)))
    if photo.loops(start):
        return options
    return [*options, Option("None", "None", _svg(60, top + 46, art.label(30, top + 23, "None")))]


def _text(words: str, y: int) -> str:
    return art.label(0, y, words).replace(art.WHITE, "#16181d", 1)


def _svg(width: float, height: float, drawing: str) -> str:
    return art.svg(width, height, drawing, f'width="{width:.0f}" height="{height:.0f}"')
