"""Check a function on linked lists: give it real nodes, and photograph them before and after."""

import copy
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from cardkit.checker import Case, CheckError, Exercise, Mistake, Objection, Stage, Trial
from cardkit.checker.exercise import Kind
from cardkit.checker.kinds.gathering import GatheringWatch
from cardkit.checker.replay import DISPLAY
from cardkit.common.nodes import Node, link
from cardkit.playing_cards import Card, cards
from cardkit.report import Block, Panel, prose, side_by_side
from cardkit.runner import QUICK, Renew, Run, run
from cardkit.runner.chains import Camera, Photo, as_card, fields
from cardkit.runner.contents import MAX_ITEMS, TOO_MUCH
from cardkit.runner.source import is_homemade
from cardkit.runner.tracing import paused
from cardkit.runner.values import MAX_NESTING, Opaque, describe, flatten, plain, same
from cardkit.runner.variables import functions_of

_LOOP = "a chain that loops"
_BROKEN_LINK = Opaque("a chain with a link that is no node")
_PYTHON_LIST = Opaque("a Python list")
_PROBE = cards("AS 2H")
# A photo must have room for the chains that are given, and for a copy of them.
_MAX_NODES = 100
# A longer chain shows nothing more about how an answer works, and is slower to watch.
_MAX_NODES_WATCHED = 15
_SAID_IN_FULL = (Card, int, float, str, bool, type(None))


@dataclass(frozen=True)
class Shape:
    """`heads` names the arguments that are chains, by index. The rest describes the reference."""

    heads: Mapping[int, str]
    returns_chain: bool = False
    finds_node: bool = False
    returns_nothing: bool = False
    relinks: bool = False
    copies: bool = False
    links_only: bool = False


@dataclass(frozen=True, kw_only=True)
class LinkedListKind(Kind):
    """A function that takes or returns a linked list."""

    shape: Shape


def place(index: int | None) -> Opaque:
    """Stand for one of the nodes that an answer was given."""
    return Opaque(f"the node at index {index}")


def loops(value: Any) -> bool:
    """Whether a trial's value stands for a chain that loops. Its digest says what that holds."""
    return type(value) is Opaque and value.description == _LOOP


def panel(title: str, photo: Photo, scale: float = 1) -> Panel:
    """Return a photo as one of the panels of `side_by_side`."""
    picture = DISPLAY.chains(photo, scale)
    return title, picture.text, picture.html


class ChainStage(Stage):
    """To a trial a chain is the list of its cards. An empty one comes back as None."""

    def __init__(self, shape: Shape, answer: Callable[..., Any], case: Case) -> None:
        super().__init__(answer, case)
        self.shape, self.camera, self.before = shape, Camera(), Photo({}, {})
        self._heads = {i: name for i, name in shape.heads.items() if i < len(case.arguments)}
        given = Camera().photo({name: case.arguments[i] for i, name in self._heads.items()})
        if len(given.boxes) > _MAX_NODES:
            raise CheckError(f"A case may have {_MAX_NODES} nodes at most.")
        self.effort = 300 + 40 * len(given.boxes)
        chains = {i: given.cards(given.pointers.get(name)) for i, name in self._heads.items()}
        self.arguments = [chains.get(i, given) for i, given in enumerate(case.arguments)]
        # Plain chains of the kit's nodes can be made of the student's own instead.
        is_plain = sum(map(len, chains.values())) == len(given.boxes) and not given.closers
        kinds = {type(case.arguments[i]) for i in chains} - {type(None), Node}
        self._node = _node_class(answer, self.camera) if is_plain and not kinds else None
        self._is_plain = is_plain
        self._variables: dict[str, Any] = {}
        self._watch: GatheringWatch | None = None
        self.result: Any = None

    def _real(self, arguments: list[Any]) -> list[Any]:
        if self._node:
            heads = {i: _chain(self._node, arguments[i]) for i in self._heads}
        else:
            heads = copy.deepcopy({i: self.case.arguments[i] for i in self._heads})
        return [heads.get(index, argument) for index, argument in enumerate(arguments)]

    def arguments_from(self, values: Sequence[Any]) -> Sequence[Any] | None:
        if not (node := self._maker):
            return None
        return [
            _chain(node, value) if i in self._heads else value for i, value in enumerate(values)
        ]

    @cached_property
    def _maker(self) -> Callable[[Any, Any], Any] | None:
        """What makes a node like those of the case, of a card and the rest of a chain."""
        heads = [head for i in self._heads if (head := self.case.arguments[i]) is not None]
        names = [*(fields(heads[0]) or ())] if heads else []
        if len(names) != 2 or not self._is_plain:
            return None
        held, linked = names if _is_a_link(heads[0], names[1]) else names[::-1]

        def node(card: Any, rest: Any) -> Any:
            new = object.__new__(type(heads[0]))
            object.__setattr__(new, held, card)
            object.__setattr__(new, linked, rest)
            return new

        return node

    def perform(self, function: Callable[..., Any], arguments: list[Any], renew: Renew) -> Any:
        arguments = self._real(arguments)
        self._variables |= {name: arguments[index] for index, name in self._heads.items()}
        with paused():  # Looking at nodes runs none of the student's code, and is slow if traced.
            self.before = self.camera.photo(self._variables)
        if self.shape.links_only and len(self.before.boxes) <= _MAX_NODES_WATCHED:
            self._watch = GatheringWatch(self.camera.nodes[node] for node in self.before.boxes)
        with self._watch.watching() if self._watch else nullcontext():
            self.result = result = function(*arguments)
        if not self.shape.returns_nothing:
            self._variables["result"] = result
        with paused():
            return self.read(result)

    @property
    def has_a_sketch(self) -> bool:
        return self._is_plain and not (self.shape.finds_node or self.shape.copies)

    def sketch(self) -> tuple[Any, Any]:
        arguments = self._copy_of_the_arguments()
        for index in self._heads:
            arguments[index] = _chain(self._node or self._maker or Node, arguments[index])
        result = self.answer(*arguments)
        left = [] if self.shape.returns_chain and self.shape.relinks else arguments
        return self._sketch_of(result), [*map(self._sketch_of, left)]

    def _sketch_of(self, value: Any) -> Any:
        is_a_node = is_homemade(type(value)) and self.camera.is_node(value)
        return {"chain": _held_in(value, self.camera)} if is_a_node else value

    @cached_property
    def after(self) -> Photo:
        """The chains and the result, once the call has ended or been stopped."""
        return self.camera.photo(self._variables)

    def read(self, result: Any) -> Any:
        """Return a result as plain data."""
        if self.shape.finds_node and result is not None and self.camera.is_node(result):
            number = self.camera.number(result)
            return place(number) if number in self.before.boxes else Opaque("a new node")
        if not self.shape.returns_chain:
            return with_chains_in_words(result)
        if isinstance(result, list | tuple) and not self.camera.is_node(result):
            return _PYTHON_LIST
        return result if self.after.pointers.get("result") is None else self._follow("result")

    def _follow(self, name: str) -> Any:
        chain = self.after.chain(start := self.after.pointers.get(name))
        if chain and self.after.boxes[chain[-1]].next is not None:
            return _held_in(self.camera.nodes[chain[0]], self.camera)
        broken = chain and self.after.boxes[chain[-1]].stray
        return _BROKEN_LINK if broken else self.after.cards(start)

    def arguments_after(self, run: Run) -> list[Any]:
        left = {index: self._follow(name) for index, name in self._heads.items()}
        return (
            run.arguments if self.untouched else [*(dict(enumerate(run.arguments)) | left).values()]
        )

    @property
    def untouched(self) -> bool:
        """Whether every node that the answer was given still has its card and its link."""
        return all(self.after.boxes[node] == box for node, box in self.before.boxes.items())

    @property
    def reuses_nodes(self) -> bool:
        """Whether the result leads to a node that the answer was given."""
        return bool({*self.after.chain(self.after.pointers.get("result"))} & {*self.before.boxes})

    @property
    def returns_a_copy(self) -> bool:
        """Whether the result is a chain that the answer was given, made again of new nodes."""
        return not self.reuses_nodes and self._follow("result") in self.arguments

    @property
    def gathers(self) -> bool:
        """Whether the answer has put the chain's cards or nodes into a Python collection."""
        return bool(self._watch and self._watch.found)

    @property
    def works_on_a_list(self) -> bool:
        """Whether a Python collection has done the work. One that only helps to relink has not."""
        if not self.gathers or not (self.shape.returns_chain or self.shape.relinks):
            return self.gathers
        before, after = self.before.boxes, self.after.boxes
        in_use = {node for head in self.after.pointers.values() for node in self.after.chain(head)}
        refilled = [n for n in in_use if n not in before or before[n].card != after[n].card]
        return len(refilled) > 1

    def objection(self, trial: Trial) -> Objection:
        if not self.untouched and not self.shape.relinks:
            return Mistake(
                "changes-the-chain",
                "This function should only look, but it changed the caller's chain. `cursor = ...` "
                "moves a variable, which is harmless. `cursor.next = ...` moves an arrow inside "
                "the list.",
            )
        if trial.value == _BROKEN_LINK:
            return Mistake(
                "card-as-link",
                "A link holds something that is not a node. A card has no `.next`, so it cannot be "
                "part of a chain by itself. It goes inside a node, and the card comes first: "
                "`Node(card, ...)`.",
            )
        if self.shape.returns_chain and (
            trial.value == _PYTHON_LIST or isinstance(trial.value, Card)
        ):
            return Mistake(
                "returns-no-node",
                "The result must be the head of the list: a node, or `None` for the empty list. It "
                "is not a card, and not a Python list.",
            )
        if loops(trial.value) and not same(trial.value, trial.expected):
            chain = f"The chain that you {'return' if self.shape.returns_chain else 'leave'}"
            if not loops(trial.expected):
                return f"{chain} never ends: one of its links leads back into it."
            return f"{chain} holds {trial.value.digest}. It should hold {trial.expected.digest}."
        if self.shape.copies and self.reuses_nodes:
            return "A copy needs new nodes, and your result has one of those that it was given."
        if self.works_on_a_list:
            return Mistake(
                "works-on-a-list",
                "Your function copies the chain into a Python list, and lets the list do the work. "
                "This exercise is practice in following and changing links, so do without the "
                "list. Walk from node to node with `.next`.",
            )
        return None

    def harm(self, trial: Trial, variables: Mapping[str, Any]) -> str:
        now = self.camera.photo({**self._variables, **variables})
        if now.closers - self.before.closers and (trial.stage.after.closers or trial.run.endless):
            return "makes the link that closes the loop"
        if any(box.stray not in ("", "nothing yet") for box in now.boxes.values()):
            return "makes a link to something that is not a node"
        changed = any(now.boxes[node] != box for node, box in self.before.boxes.items())
        return "changes the caller's chain" if changed and not self.shape.relinks else ""

    def call(self, trial: Trial) -> str:
        shown = [
            self._heads.get(index) or describe(given) for index, given in enumerate(trial.given)
        ]
        return f"`{trial.exercise.name}({', '.join(shown)})`"

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterator[Block]:
        ending = "After your call" if trial.run.finished else "When your code stopped"
        panels = [panel("Before", self.before)] if self._heads else []
        panels.append(panel(ending, self.after))
        changes_a_chain = bool({*trial.exercise.kind.result_in} & {*self._heads.values()})
        if self.shape.returns_chain and not loops(trial.expected):
            panels.append(panel("Expected", Camera().photo({"result": link(trial.expected or [])})))
        elif changes_a_chain:
            panels.append(panel("Expected", trial.reference.stage.after))
        yield side_by_side(*panels)
        if not (changes_a_chain or self.shape.returns_chain) or trial.changed_argument:
            yield from comparison
        elif (
            self.shape.returns_chain and trial.run.finished and "result" not in self.after.pointers
        ):
            yield prose(f"Your function returned `{describe(trial.value, 80)}`.")


def _is_a_link(node: Any, name: str) -> bool:
    return isinstance(getattr(node, name), type(node) | None)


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


def is_chain(thing: Any, at_least: int = 2) -> bool:
    """Only a real link proves that an object of another class than the kit's is a node.

    A node has one value and one link. An object that has more, as in a tree, is no chain.
    """
    if isinstance(thing, Node) or not is_homemade(type(thing)):
        return isinstance(thing, Node)
    camera = Camera()
    photo = camera.photo({"it": thing})
    chain = photo.chain(photo.pointers.get("it"))
    return len(chain) >= at_least and all(len(fields(camera.nodes[n]) or ()) == 2 for n in chain)


def _held_in(head: Any, camera: Camera) -> Any:
    """Return what a chain holds, however long it is. A photo has room only for its start."""
    held: list[Any] = []
    indexes: dict[int, int] = {}
    node = head
    while node is not None:
        if id(node) in indexes:
            whole = describe(plain(held), sys.maxsize)
            return Opaque(_LOOP, f"`{whole}` with a last link back to index {indexes[id(node)]}")
        if len(held) > MAX_ITEMS:
            return TOO_MUCH
        indexes[id(node)] = len(held)
        inside = dict(fields(node) or {})
        link_name = camera._link(node, inside)
        if link_name not in inside:
            return _BROKEN_LINK
        following = inside.pop(link_name)
        value = inside.get("card", next(iter(inside.values()), None))
        held.append(as_card(node) or value)
        node = following
    return plain(held)


def with_chains_in_words(value: Any, depth: int = 0) -> Any:
    """Return a value with each chain in it described, so that its nodes' names do not matter."""
    if type(value) in (list, tuple) and depth < MAX_NESTING and len(value) <= _MAX_NODES:
        return [with_chains_in_words(item, depth + 1) for item in value]
    if not is_chain(value, at_least=1):
        return value
    camera = Camera()
    camera.learn([value])
    held = _held_in(value, camera)
    if not isinstance(held, list):
        return value
    is_said_in_full = all(type(item) in _SAID_IN_FULL for item in flatten(held))
    return in_words("a chain of", held) if is_said_in_full else value


def in_words(opening: str, value: Any) -> Opaque:
    """Stand for a value by its text. All of that is compared, though only its start is shown."""
    shown, whole = describe(value, 2000), describe(value, sys.maxsize)
    return Opaque(f"{opening} {shown}", "" if shown == whole else whole)


def on_linked_lists(exercise: Exercise, cases: list[Case]) -> Exercise:
    """If the reference takes or returns a chain, return the exercise with a stage to suit."""
    names = list(exercise.signature)
    heads = {
        index: names[index]
        for case in cases
        for index, argument in enumerate(case.arguments[: len(names)])
        if is_chain(argument)
    }
    rehearsals = []
    for case in cases:
        stage = ChainStage(Shape(heads, links_only=True), exercise.reference, case)
        with stage.setting():
            run(exercise.reference, stage.arguments, typist=stage.typist(), through=stage.perform)
        rehearsals.append(stage)
        may_be_a_chain = isinstance(stage.result, list | tuple | None) or is_chain(stage.result, 1)
        if not heads and not may_be_a_chain:
            return exercise
    if not heads and not any(_holds_a_chain(stage.result) for stage in rehearsals):
        return exercise
    return with_shape(exercise, _shape_of(exercise, heads, rehearsals))


def _holds_a_chain(result: Any) -> bool:
    return is_chain(result) or (isinstance(result, list | tuple) and any(map(is_chain, result)))


def _shape_of(exercise: Exercise, heads: dict[int, str], rehearsals: list[ChainStage]) -> Shape:
    """Describe the reference, given the stages on which it has done each case."""
    results = [stage.result for stage in rehearsals]
    returns_chain = any(map(is_chain, results)) and not exercise.same_node
    relinks = exercise.in_place or not all(stage.untouched for stage in rehearsals)
    links_only = exercise.links_only
    if links_only is None:  # A function that only looks may well be meant to fill a list.
        links_only = (returns_chain or relinks) and not any(stage.gathers for stage in rehearsals)
    return Shape(
        heads,
        returns_chain=returns_chain,
        finds_node=exercise.same_node,
        returns_nothing=all(result is None for result in results),
        relinks=relinks,
        copies=bool(heads) and returns_chain and all(stage.returns_a_copy for stage in rehearsals),
        links_only=links_only,
    )


def with_shape(exercise: Exercise, shape: Shape) -> Exercise:
    """Return the exercise with the stage and the usual mistakes of one on linked lists."""
    mistakes = [*exercise.mistakes, *(MISTAKES if shape.heads else ())]
    kind = LinkedListKind(
        stage=partial(ChainStage, shape),
        shape=shape,
        result_in=exercise.kind.result_in,
        prints=exercise.kind.prints,
    )
    return replace(exercise, kind=kind, mistakes=mistakes)


_LIST_ERROR = re.compile(
    r"Node.*(not (iterable|subscriptable|reversible)|no len|concatenate list"
    r"|attribute '(append|insert|remove|reverse|index|pop)')"
)
MISTAKES = [
    Mistake(
        "treats-it-as-a-list",
        "`head` is one node, and not a Python list. It has no `len`, no `[...]` and no list "
        "methods, and `for` cannot go through it. It has one value, and a link to the next.",
        in_every_trial=lambda t: _LIST_ERROR.search(t.error),
        among=lambda t: len(t.stage.before.boxes) >= 2,
        show=lambda t: True,
    ),
    Mistake(
        "cursor-never-advances",
        "The chain has an end, but your loop never gets there. Does it move on in every turn?",
        in_every_trial=lambda t: True,
        among=lambda t: t.endless and t.stage.untouched and not t.stage.before.closers,
    ),
    Mistake(
        "leaves-argument-unchanged",
        "The caller finds the chain as it was. To move a variable, or to return something new, "
        "does not change it. Which node's link or value must your code change?",
        in_every_trial=lambda t: t.exercise.kind.result_in and t.finished and t.before == t.after,
    ),
]
