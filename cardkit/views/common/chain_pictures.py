"""A still picture of a linked list, with the variables that point into it."""

import sys
from types import FrameType
from typing import Any

from IPython.display import display

from cardkit.common.wording import counted
from cardkit.report import Report, prose, stack
from cardkit.runner.chains import Camera, Photo
from cardkit.runner.console import Console
from cardkit.runner.values import describe, plain
from cardkit.views.common import chain_art

# The nodes of the last picture. Those that nothing leads to any more are drawn once, cut off.
_last_drawn: list[Any] = []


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

    own = [name for name, thing in variables.items() if thing is start]
    if start is None:  # Any variable may hold None, so only one that the call names will do.
        own = [name for name in own if name in caller.f_code.co_names + caller.f_code.co_varnames]
        own = own if len(own) == 1 else []
    shown = dict.fromkeys(own[: None if "start" in asked.pointers else 1] or ["start"], start)
    shown |= {name: thing for name, thing in variables.items() if points_in(thing)} | names
    camera = Camera()
    camera.learn(shown.values())
    camera.photo({f"{index}": node for index, node in enumerate(earlier[: chain_art.MAX_DRAWN])})
    photo = camera.photo(shown)
    drawn = [node for run in photo.runs for node in run if node in photo.reachable]
    _last_drawn[:] = [camera.nodes[node] for node in drawn]
    return photo, len(earlier) == len(photo.boxes)


def values_in_words(photo: Photo) -> str:
    """List the variables that the picture has no arrow for."""
    said = [f"`{name} = {describe(value, 40)}`" for name, value in photo.values.items()]
    said += [
        f"`{name}` holds {counted(len(nodes), 'node')}"
        for name, nodes in photo.groups.items()
        if name.isidentifier() or "." in name
    ]
    return ", ".join(said)
