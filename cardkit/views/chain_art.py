"""Boxes and arrows in SVG."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

from cardkit.playing_cards import Card
from cardkit.report import Block
from cardkit.runner.chains import Box, Photo
from cardkit.runner.values import describe
from cardkit.views import card_art as art

PER_ROW = 7
MAX_DRAWN = 63
# Variables that hold None point at a place of their own, laid out like a node.
NOWHERE = -1

_CARD, _LINK, _HEIGHT, _PITCH, _LEFT = 38, 13, 32, 70, 20
_TAG, _GUTTER = 19, 26
_LOOP, _FADED = "#ffab66", "#a9c9ba"
_SECONDS = 0.45
_MAX_NAME = 17

Point = tuple[float, float]
Slots = dict[int, int]


def tidy_slots(photo: Photo) -> Slots:
    """Give each node a place in the order of the links, with a row for each stretch if few."""
    slots: Slots = {}
    free = 0
    for run in photo.runs:
        if len(photo.runs) <= 4 and free % PER_ROW + len(run) > PER_ROW and free % PER_ROW:
            free += -free % PER_ROW
        slots |= {node: slot for slot, node in enumerate(run, start=free)}
        free += len(run)
    slots = {node: slot for node, slot in slots.items() if slot < MAX_DRAWN}
    return slots | ({NOWHERE: max(slots.values(), default=-1) + 1} if photo.names(None) else {})


def fixed_slots(photos: Sequence[Photo]) -> Slots:
    """Give each node one place for a whole call. A new one goes before the node it will link to."""
    order = [node for run in photos[0].runs for node in run]
    for run in photos[-1].runs:
        for node in reversed(run):
            following = photos[-1].boxes[node].next
            if node not in order:
                order.insert(order.index(following) if following in order else len(order), node)
    nowhere = [NOWHERE] if any(photo.names(None) for photo in photos) else []
    return {node: slot for slot, node in enumerate(order[:MAX_DRAWN] + nowhere)}


@dataclass(frozen=True)
class Scene:
    """A photo laid out. `levels` says how many tags there is room for above each row."""

    photo: Photo
    slots: Slots
    levels: Sequence[int]

    @classmethod
    def of(cls, photo: Photo) -> "Scene":
        """Lay one photo out by itself."""
        return scenes([photo], tidy=True)[0]

    @property
    def size(self) -> Point:
        """The width and the height."""
        columns = min(max(self.slots.values(), default=0) + 1, PER_ROW)
        width = _LEFT + max(columns, 2) * _PITCH
        return width, self.corner(PER_ROW * (len(self.levels) - 1))[1] + _HEIGHT + _GUTTER + 4

    def corner(self, slot: int) -> Point:
        """Return the top left corner of a place."""
        row, column = divmod(slot, PER_ROW)
        tags = sum(level * _TAG + 9 for level in self.levels[: row + 1] if level)
        return _LEFT + column * _PITCH, 10 + tags + row * (_HEIGHT + _GUTTER)

    def place(self, node: int | None) -> Point | None:
        """Return the top left corner of a node, if it is drawn."""
        slot = self.slots.get(NOWHERE if node is None else node)
        drawn = slot is not None and (node is None or node in self.photo.boxes)
        return self.corner(slot or 0) if drawn else None


def scenes(photos: Sequence[Photo], tidy: bool) -> list[Scene]:
    """Lay out the photos of one call, so that the rows stay where they are from step to step."""
    fixed = {} if tidy else fixed_slots(photos)
    every = [tidy_slots(photo) if tidy else fixed for photo in photos]
    levels = [0] * (max(max(slots.values(), default=0) for slots in every) // PER_ROW + 1)
    for photo, slots in zip(photos, every, strict=True):
        for _, slot, level in _tags(photo, slots):
            levels[slot // PER_ROW] = max(levels[slot // PER_ROW], level + 1)
    return [Scene(photo, slots, levels) for photo, slots in zip(photos, every, strict=True)]


def _tag_span(name: str, slot: int) -> Point:
    """The tag's left and right edges. It is centred on its card, as far as the margins allow."""
    width = 7.3 * len(art.shorten(name, _MAX_NAME)) + 10
    right_edge = _LEFT + max(slot % PER_ROW + 1, 2) * _PITCH - 3
    left = _LEFT + slot % PER_ROW * _PITCH + _CARD / 2 - width / 2
    left = max(3, min(left, right_edge - width))
    return left, left + width


def _tags(photo: Photo, slots: Slots) -> Iterator[tuple[str, int, int]]:
    """Yield each variable's name and place, and the lowest level at which its tag fits."""
    taken: list[tuple[int, int, float, float]] = []
    for name, node in photo.pointers.items():
        slot = slots.get(NOWHERE if node is None else node)
        if slot is not None:
            left, right = _tag_span(name, slot)
            row = slot // PER_ROW
            busy = {n for r, n, a, b in taken if r == row and a < right + 2 and left < b + 2}
            level = min(set(range(len(busy) + 1)) - busy)
            taken.append((row, level, left, right))
            yield name, slot, level


def svg(scene: Scene, before: Scene | None = None, attributes: str = "") -> str:
    """Draw a scene. What differs from the scene `before` is picked out, and moves into place."""
    photo = scene.photo
    drawn = [node for node in photo.boxes if node in scene.slots]
    parts = [
        _moved(_box(scene, node), scene.place(node), before.place(node) if before else None)
        for node in drawn
    ]
    parts += [_arrow(scene, node, before) for node in drawn]
    if not scene.slots:
        parts.append(art.label(scene.size[0] / 2, scene.size[1] / 2 + 5, "No nodes"))
    if photo.names(None) and (place := scene.place(None)):
        parts.append(art.label(place[0] + _CARD / 2, place[1] + 18, "None"))
    old = {}
    if before:
        old = {tag[0]: _tag(before, *tag)[1] for tag in _tags(before.photo, before.slots)}
    for tag in sorted(_tags(photo, scene.slots), key=lambda tag: -tag[2]):
        parts.append(_moved(*_tag(scene, *tag), old.get(tag[0])))
    return art.svg(*scene.size, "".join(parts), attributes)


def spoken(photo: Photo) -> str:
    """Describe a photo for a screen reader."""
    return ". ".join(photo.lines(art.spoken, ", then ")) or "No nodes"


def still(photo: Photo, in_place: bool = False, scale: float = 1) -> Block:
    """Return a photo as text and as a picture that needs no kernel.

    `in_place` lays the nodes out by their numbers, and not by their links.
    """
    numbered = Photo({node: Box(None, None) for node in photo.boxes}, {})
    scene = scenes([numbered, photo], tidy=False)[1] if in_place else Scene.of(photo)
    html = art.image(svg(scene), scale * scene.size[0], spoken(photo))
    if len(photo.boxes) > MAX_DRAWN:
        html += f"<div>Only the first {MAX_DRAWN} nodes are drawn.</div>"
    return Block("\n".join(line[:600] for line in photo.lines()) or "No nodes", html)


def _moved(drawing: str, place: Point | None, origin: Point | None) -> str:
    x, y = place or (0, 0)
    if origin and origin != place:
        drawing = art.moving(drawing, art.Motion(origin[0] - x, origin[1] - y, seconds=_SECONDS))
    return art.at(x, y, drawing)


def _box(scene: Scene, node: int) -> str:
    box, lost = scene.photo.boxes[node], node not in scene.photo.reachable
    text = describe(box.card, 200).strip('"') if isinstance(box.card, str) else describe(box.card)
    text = art.shorten(text, 6)
    dashes = ' stroke-dasharray="4 3" stroke-width="2"' if lost else ""
    drawing = (
        f'<rect width="{_CARD + _LINK}" height="{_HEIGHT}" rx="4" '
        f'fill="{"#c5d3cc" if lost else "#fff"}" stroke="#16181d"{dashes}/>'
        f'<path d="M{_CARD} 0v{_HEIGHT}" stroke="#16181d"/>'
    )
    if isinstance(box.card, Card):
        drawing += art.at(_CARD / 2, _HEIGHT / 2, art.index(box.card))
    else:
        size = 15 if len(text) <= 3 else 10.5
        drawing += f'<text x="{_CARD / 2}" y="21" font-size="{size}">{escape(text)}</text>'
    if box.stray:
        drawing += f'<text x="{_CARD + _LINK / 2}" y="21" font-size="14">?</text>'
    elif box.next is None:
        drawing += f'<path d="M{_CARD} {_HEIGHT}l{_LINK - 1} {2 - _HEIGHT}" stroke="#16181d"/>'
        drawing += "" if lost else art.label(_CARD + 7, _HEIGHT + 13, "None", 11)
    passes_under = box.next is not None and scene.slots.get(box.next) == scene.slots[node] - 1
    y = -3 if lost and passes_under else _HEIGHT + 12
    note = "cut off" if lost else "not a link" if box.stray else ""
    return drawing + (art.label(24, y, note, 11) if note else "")


def _route(scene: Scene, node: int) -> tuple[str, Point, str] | None:
    """Return a link's path, its tip and its arrowhead. Every path has the same commands."""
    target = scene.photo.boxes[node].next if node in scene.photo.boxes else None
    source, end = scene.place(node), None if target is None else scene.place(target)
    if not source or not end:
        return None
    x, y = source[0] + _CARD + _LINK / 2, source[1] + _HEIGHT / 2
    low = source[1] + _HEIGHT + 17 + 5 * (scene.slots[node] % 2)
    across = end[0] - source[0] if end[1] == source[1] else None
    if across == _PITCH:
        tip, head = (end[0], y), "M0 0l-8-5v10z"
        bends = [(x, y)] * 3 + [(tip[0] - 6, y)]
    elif across == -_PITCH:  # Under its own box, and in from the right.
        tip, head = (end[0] + _CARD + _LINK, y + 9), "M0 0l8-5v10z"
        low, gap = source[1] + _HEIGHT + 8, tip[0] + 14
        bends = [(x, low), (gap, low), (gap, tip[1]), (tip[0] + 6, tip[1])]
    elif end[1] > source[1]:  # Along the gutter, and in from the left.
        tip, head = (end[0], end[1] + _HEIGHT / 2), "M0 0l-8-5v10z"
        bends = [(x, low), (tip[0] - 14, low), (tip[0] - 14, tip[1]), (tip[0] - 6, tip[1])]
    else:  # In from underneath. The way to a higher row is between the boxes.
        tip, head = (end[0] + _CARD / 2, end[1] + _HEIGHT), "M0 0l-5 8h10z"
        under = low if across is not None else tip[1] + 12
        bends = [(x, y), (x, low)] if across is not None else [(x + 15, y), (x + 15, under)]
        bends += [(tip[0], under), (tip[0], tip[1] + 6)]
    return _rounded([(x, y), *bends]), tip, head


def _rounded(points: Sequence[Point]) -> str:
    def towards(corner: Point, other: Point) -> str:
        share = min(0.5, 8 / (math.dist(corner, other) or 1))
        return " ".join(f"{a + (b - a) * share:.0f}" for a, b in zip(corner, other, strict=True))

    path = f"M{towards(points[0], points[0])}"
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        path += f"L{towards(corner, before)}Q{towards(corner, corner)} {towards(corner, after)}"
    return f"{path}L{towards(points[-1], points[-1])}"


def _arrow_style(photo: Photo, node: int, before: Scene | None) -> tuple[str, float]:
    """Return a link's colour and width. One that closes a loop, or has just moved, stands out."""
    if node in photo.closers:
        return _LOOP, 3.5
    if before is not None:
        was = before.photo.boxes.get(node)
        if was is None or was.next != photo.boxes[node].next:
            return art.GOLD, 3.5
    return art.WHITE if node in photo.reachable else _FADED, 2


def _arrow(scene: Scene, node: int, before: Scene | None) -> str:
    photo, route = scene.photo, _route(scene, node)
    if route is None:
        return ""
    path, tip, head = route
    colour, width = _arrow_style(photo, node, before)
    old = _route(before, node) if before else None
    motion = ""
    if old and old[0] != path:
        motion = f""" class="ck-bend" style="--from:path('{old[0]}');--for:{_SECONDS}s\""""
    drawing = (
        f'<path d="{path}" fill="none" stroke="#0c3524" stroke-width="{width + 2}"{motion}/>'
        f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"{motion}/>'
    )
    drawing += _moved(f'<path d="{head}" fill="{colour}"/>', tip, old and old[1])
    x, y = scene.place(node) or (0, 0)
    if node in photo.closers:
        label_y = y + _HEIGHT + 12 if tip[1] < y else y - 3
        drawing += art.label(x + _CARD + _LINK - 1, label_y, "loop", 11)
    dot = f'<circle cx="{_CARD + _LINK / 2}" cy="{_HEIGHT / 2}" r="3.5"/>'
    return drawing + _moved(dot, (x, y), before.place(node) if before else None)


def _tag(scene: Scene, name: str, slot: int, level: int) -> tuple[str, Point]:
    """Return a variable's tag, drawn about the tip of its arrow, and where that tip is."""
    x, y = scene.corner(slot)
    left, right = (edge - x - _CARD / 2 for edge in _tag_span(name, slot))
    top = -9 - (level + 1) * _TAG
    return (
        f'<path d="M0 {top + 9}V-6" stroke="{art.GOLD}" stroke-width="2"/>'
        f'<path d="M0 0l-5-8h10z" fill="{art.GOLD}"/>'
        f'<rect x="{left:.0f}" y="{top}" width="{right - left:.0f}" height="{_TAG - 2}" rx="8" '
        f'fill="{art.GOLD}"/><text x="{(left + right) / 2:.0f}" y="{top + 12.5}" font-size="12" '
        f'font-family="monospace">{escape(art.shorten(name, _MAX_NAME))}</text>'
    ), (x + _CARD / 2, y)
