"""Still pictures of a hand, of columns of cards and of a linked list."""

import sys
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any

from IPython.display import display

from cardkit.common.wording import counted
from cardkit.report import Block, Report, prose, stack
from cardkit.runner.chains import Camera, Photo
from cardkit.runner.console import Console
from cardkit.runner.values import describe, flatten, plain
from cardkit.views import card_art as art
from cardkit.views import chain_art

MAX_CARDS = 70
_MAX_COLUMNS = 12
_MARGIN, _LABEL = 10, 20

Marker = Callable[[tuple[int, ...], Any], art.Mark | None]
"""Given a card's index (in columns: two indexes) and the card, returns its mark."""

# The nodes of the last picture. Those that nothing leads to any more are drawn once, cut off.
_last_drawn: list[Any] = []


def picture(value: Any, marker: Marker, count_from: int = 1) -> str | None:
    """Return HTML for a list of cards or a list of such lists; None for any other shape."""
    if not isinstance(value, list) or not 0 < len(flatten(value)) <= MAX_CARDS:
        return None
    if not any(isinstance(item, list) for item in value):
        return _hand(value, marker, count_from)
    if len(value) <= _MAX_COLUMNS and all(column == flatten(column) for column in value):
        return _columns(value, marker, count_from)
    return None


def comparison(value: Any, other: Any, in_any_order: bool) -> str | None:
    """Draw `value`, with a cross on each card that `other` lacks in the same spot, or anywhere."""
    if in_any_order:
        return picture(value, lambda _, card: None if card in flatten(other) else "cross")

    def marker(indexes: tuple[int, ...], item: Any) -> art.Mark | None:
        twin = other
        for index in indexes:
            twin = twin[index] if isinstance(twin, list) and index < len(twin) else None
        return None if twin == item else "cross"

    return picture(value, marker)


def show(cards: object, *, mark: object = (), count_from: int = 0) -> None:
    """Draw a list of cards or numbers, or a list of such lists, with the indexes.

    `mark` is a card, or a list of cards, to put a star on. `count_from=1` shows positions.
    """
    if isinstance(sys.stdout, Console):  # Inside a check, where only text is kept.
        print(cards)
        return
    value, starred = plain(cards), plain(mark)
    starred = flatten(list(starred) if isinstance(starred, set) else starred)
    if value is not None and not isinstance(value, list | str):
        value = [value]
    html = picture(value, lambda _, item: "star" if item in starred else None, count_from)
    text = describe(value, limit=2000)
    if html is None:
        why = " `None` comes from a function that has no `return` yet." if value is None else ""
        display(Report([prose(f"There are no cards to show in `{text}`.{why}")]))
        return
    if stars := [item for item in flatten(value) if item in starred]:
        text += f" with a star on {describe(stars)}"
    display(Block(text, html))


def _label(index: int, count_from: int) -> str:
    return f"[{index}]" if count_from == 0 else str(index + count_from)


def _card(item: Any, mark: art.Mark | None, covered: bool, fanned: bool) -> str:
    shown = describe(item) if isinstance(item, str) else item
    return art.face(shown, covered) + (art.badge(mark, fanned) if mark else "")


def _alt_text(item: Any, mark: art.Mark | None) -> str:
    return art.spoken(item) + {"star": " (starred)", "cross": " (misplaced)", None: ""}[mark]


def _hand(hand: Sequence[Any], marker: Marker, count_from: int) -> str:
    pitch = art.WIDTH + 6 if len(hand) <= 3 else 46 if len(hand) <= 9 else 28
    drawing, words = [], []
    for index, item in enumerate(hand):
        mark, left = marker((index,), item), _MARGIN + index * pitch
        covered = pitch < art.WIDTH and index < len(hand) - 1
        card = _card(item, mark, covered, fanned=True)
        drawing.append(art.at(left + art.WIDTH / 2, _MARGIN + art.HEIGHT / 2, card))
        centre = left + min(pitch, art.WIDTH) / 2
        drawing.append(art.label(centre, art.HEIGHT + 27, _label(index, count_from), 13))
        words.append(_alt_text(item, mark))
    width = 2 * _MARGIN + (len(hand) - 1) * pitch + art.WIDTH
    svg = art.svg(width, art.HEIGHT + 2 * _MARGIN + _LABEL, "".join(drawing))
    return art.image(svg, width, "Cards: " + ", ".join(words))


def _columns(columns: Sequence[Sequence[Any]], marker: Marker, count_from: int) -> str:
    pitch = art.WIDTH + _MARGIN
    drawing, words = [], []
    for index, column in enumerate(columns):
        x, said = _MARGIN + index * pitch + art.WIDTH / 2, []
        drawing.append(art.label(x, _LABEL, _label(index, count_from)))
        for row, item in enumerate(column):
            mark = marker((index, row), item)
            card = _card(item, mark, covered=row < len(column) - 1, fanned=False)
            drawing.append(art.at(x, _MARGIN + _LABEL + row * art.STRIP + art.HEIGHT / 2, card))
            said.append(_alt_text(item, mark))
        words.append(f"Column {index + 1}: {', '.join(said) or 'empty'}.")
    width = _MARGIN + len(columns) * pitch
    height = 2 * _MARGIN + _LABEL + (max(map(len, columns)) - 1) * art.STRIP + art.HEIGHT
    return art.image(art.svg(width, height, "".join(drawing)), width, " ".join(words))


# ------------------------------------------------------------ linked lists


def show_chain(start: object, **names: object) -> None:
    """Draw the chain from a node, or the chains inside an object such as a deck.

    Your variables that point into it are found and drawn too. `names` adds others.
    """
    if isinstance(sys.stdout, Console):  # Inside a check or the stepper, where only text is kept.
        print(*Camera().photo({"start": start}).lines(), sep="\n")
        return
    photo, same_nodes = _photo(start, names, sys._getframe(1))
    if not photo.pointers:
        words = f"There is no chain of nodes in `{describe(plain(start), 60)}`."
        if photo.values and plain(start) not in photo.values.values():
            words += " It holds " + ", ".join(f"`{name}`" for name in photo.values) + "."
        display(Report([prose(words)]))
        return
    # An arrow can be seen to jump over a node only if the boxes stay where they were.
    jumps = same_nodes and len(photo.reachable) < len(photo.boxes) <= chain_art.PER_ROW
    picture, words = chain_art.still(photo, in_place=jumps), values_in_words(photo)
    display(stack([picture, prose(words)]) if words else picture)


def _photo(start: object, names: dict[str, object], caller: FrameType) -> tuple[Photo, bool]:
    """Return the photo, and whether it has just the nodes of the last picture."""
    variables = {name: thing for name, thing in caller.f_locals.items() if name[:1] != "_"}
    finder = Camera()
    asked = finder.photo({"start": start} | names)
    node_ids = {id(node) for node in finder.nodes}
    earlier = list(_last_drawn) if node_ids & set(map(id, _last_drawn)) else []
    node_ids.update(map(id, earlier))

    def points_in(thing: object) -> bool:
        if not finder.is_node(thing):
            return False
        (probe := Camera()).photo({"it": thing})
        return any(id(node) in node_ids for node in probe.nodes)

    shown = dict.fromkeys(_names_of(start, "start" in asked.pointers, variables, caller), start)
    shown |= {name: thing for name, thing in variables.items() if points_in(thing)} | names
    camera = Camera()
    camera.learn(shown.values())
    camera.photo({f"{index}": node for index, node in enumerate(earlier[: chain_art.MAX_DRAWN])})
    photo = camera.photo(shown)
    drawn = [node for run in photo.runs for node in run if node in photo.reachable]
    _last_drawn[:] = [camera.nodes[node] for node in drawn]
    return photo, len(earlier) == len(photo.boxes)


def _names_of(
    start: object, is_a_pointer: bool, variables: dict[str, Any], caller: FrameType
) -> list[str]:
    """Return what the caller calls the start. An object such as a deck is drawn under one name."""
    names = [name for name, thing in variables.items() if thing is start]
    if start is None:  # Any variable may hold None, so only one that the call names will do.
        mentioned = caller.f_code.co_names + caller.f_code.co_varnames
        names = [name for name in names if name in mentioned]
        names = names if len(names) == 1 else []
    return (names if is_a_pointer else names[:1]) or ["start"]


def values_in_words(photo: Photo) -> str:
    """List the variables that the picture has no arrow for."""
    said = [f"`{name} = {describe(value, 40)}`" for name, value in photo.values.items()]
    said += [
        f"`{name}` holds {counted(len(nodes), 'node')}"
        for name, nodes in photo.groups.items()
        if name.isidentifier() or "." in name
    ]
    return ", ".join(said)
