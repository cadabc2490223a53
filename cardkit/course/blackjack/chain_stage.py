"""Give an answer a real linked list, and photograph it before and after."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any

from cardkit.blackjack import Node, link
from cardkit.chains import Camera, Photo
from cardkit.checker import Stage, Trial
from cardkit.playing_cards import cards
from cardkit.report import Block, Panel, side_by_side
from cardkit.runner import QUICK, Renew, run
from cardkit.runner.outside import functions_of
from cardkit.runner.values import Opaque, describe
from cardkit.views import Stepper
from cardkit.views.common import chain_art

LOOP = Opaque("a chain that loops")
BROKEN_LINK = Opaque("a chain with a link that is no node")
PYTHON_LIST = Opaque("a Python list")
_PROBE = cards("AS 2H")


def panel(title: str, photo: Photo, scale: float = 1) -> Panel:
    """Return a photo as one of the panels of `side_by_side`."""
    picture = chain_art.still(photo, scale=scale)
    return title, picture.text, picture.html


class ChainStage(Stage):
    """The first argument lists the cards of the chain. A chain comes back as such a list too."""

    def __init__(self, answer: Callable[..., Any]) -> None:
        super().__init__(answer)
        self.camera = Camera()
        self.before = Photo({}, {})
        self._variables: dict[str, Any] = {}
        self._node = _node_class(answer, self.camera)

    def perform(self, function: Callable[..., Any], arguments: list[Any], renew: Renew) -> Any:
        self._variables["head"] = head = _chain(self._node, arguments[0])
        self.before = self.camera.photo(self._variables)
        self._variables["result"] = result = function(head, *arguments[1:])
        return self.read(result)

    @cached_property
    def after(self) -> Photo:
        """The chain and the result, once the call has ended or been stopped."""
        return self.camera.photo(self._variables)

    def read(self, result: Any) -> Any:
        """Return a result as plain data."""
        if isinstance(result, list | tuple) and not self.camera.is_node(result):
            return PYTHON_LIST
        start = self.after.pointers.get("result")
        if start is None:
            return result
        if self.after.loops(start):
            return LOOP
        last = self.after.boxes[self.after.chain(start)[-1]]
        return BROKEN_LINK if last.stray else self.after.cards(start)

    @property
    def untouched(self) -> bool:
        """Whether every node that the answer was given still has its card and its link."""
        return all(self.after.boxes[node] == box for node, box in self.before.boxes.items())

    @property
    def from_head(self) -> list[Any]:
        """The cards that the caller's own variable leads to afterwards."""
        return self.after.cards(self.after.pointers["head"])

    def call(self, trial: Trial) -> str:
        return f"`{trial.exercise.name}({', '.join(['head', *map(describe, trial.given[1:])])})`"

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterator[Block]:
        ending = "After your call" if trial.run.finished else "When your code stopped"
        panels = [panel("Before", self.before), panel(ending, self.after)]
        gives_a_chain = trial.expected is None or isinstance(trial.expected, list)
        if gives_a_chain:
            panels.append(panel("Expected", Camera().photo({"result": link(trial.expected or [])})))
        yield side_by_side(*panels)
        if not gives_a_chain or (trial.run.finished and "result" not in self.after.pointers):
            yield from comparison

    def stepper(self, trial: Trial) -> Callable[[], object]:
        return partial(self._open_stepper, *trial.given)

    def _open_stepper(self, held: list[Any], *others: Any) -> Stepper:
        return Stepper(self.answer, _chain(self._node, held), *others)


class PlaceStage(ChainStage):
    """For an answer that returns one of the nodes that it was given."""

    def read(self, result: Any) -> Any:
        if result is None or not self.camera.is_node(result):
            return result
        number = self.camera.number(result)
        return place(number) if number in self.before.boxes else Opaque("a new node")


def place(index: int | None) -> Opaque:
    """Stand for one of the nodes that an answer was given."""
    return Opaque(f"the node at index {index}")


def _chain(node: Callable[..., Any], held: list[Any]) -> Any:
    head = None
    for card in reversed(held):
        head = node(card, head)
    return head


def _node_class(answer: Callable[..., Any], camera: Camera) -> Callable[..., Any]:
    """Return the student's `Node` if it makes chains that the answer can follow, else the kit's."""
    functions = functions_of(answer)
    theirs = functions[0].__globals__.get("Node") if functions else None
    if not isinstance(theirs, type) or theirs is Node:
        return Node
    made: list[Any] = []
    run(theirs, budget=QUICK, through=lambda *_: made.append(_chain(theirs, _PROBE)))
    photo = Camera().photo({"head": made[0] if made else None})
    if photo.cards(photo.pointers.get("head")) != _PROBE or photo.loops(0):
        return Node
    camera.learn(made)
    own = [function for function in functions if function not in functions_of(theirs)]
    mentioned = {name for function in own for name in function.__code__.co_names}
    follows = all(hasattr(made[0], name) for name in mentioned & {"card", "next"})
    return theirs if follows else Node
