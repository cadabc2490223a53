from collections.abc import Callable, Iterator
from typing import Any

from cardkit import blackjack
from cardkit.authoring import Case, Exercise, Mistake, Objection, Trial, matches_expected
from cardkit.checker import Stage
from cardkit.checker.exercise import CustomKind
from cardkit.checker.faults import as_student
from cardkit.playing_cards import card
from cardkit.report import Block, side_by_side
from cardkit.runner import Renew
from cardkit.runner.values import Opaque, describe

_MISSING, _OTHER, _ITSELF = Opaque("not there"), Opaque("the node other"), Opaque("node itself")


class _NodeStage(Stage):
    """Makes a node, with another after it if there are two cards, and reads it back."""

    def perform(self, function: Callable[..., Any], arguments: list[Any], renew: Renew) -> Any:
        others = [function(held) for held in arguments[1:]]
        node = function(arguments[0], *others)
        later = function(card("KC"))
        self.attributes = list(getattr(node, "__dict__", ()))
        known = {id(node): _ITSELF} | {id(other): _OTHER for other in others}
        found = [getattr(node, name, _MISSING) for name in ("card", "next")]
        if _MISSING not in found:
            as_student(setattr, node, "next", later)  # Every later exercise moves links.
        return [known.get(id(value), value) for value in found]

    def call(self, trial: Trial) -> str:
        first, *others = map(describe, trial.given)
        if others:
            return f"`other = Node({others[0]})`, and then `node = Node({first}, other)`"
        return f"`node = Node({first})`"

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterator[Block]:
        if trial.finished:
            sides = {"Expected": trial.expected, "Yours": trial.value}
            words = "node.card: {}\nnode.next: {}"
            texts = {title: words.format(*map(describe, pair)) for title, pair in sides.items()}
            yield side_by_side(*((title, text, None) for title, text in texts.items()))


def has_misspelt_init(answer: object) -> bool:
    """Whether a class has no `__init__`, but has a method whose name comes close."""
    names = vars(answer)
    near = {name.strip("_").lower() for name in names} & {"init", "int", "innit"}
    return "__init__" not in names and bool(near)


MISSPELT_INIT = Mistake(
    "misspelt-init",
    "Python sets up a new object with the method `__init__`, and your class has none of exactly "
    "that name. It has two underscores on each side.",
    when=lambda attempt: has_misspelt_init(attempt.answer),
)


def _judge(trial: Trial) -> Objection:
    if matches_expected(trial) is None:
        return None
    held, following = trial.value
    if _MISSING in trial.value and len(trial.stage.attributes) >= 2:
        return Mistake(
            "other-names",
            "Your node keeps its values under other names. That can work, but the rest of this "
            "workbook looks for `.card` and `.next`.",
        )
    if _MISSING in trial.value:
        return Mistake(
            "forgets-self",
            "The new node does not keep a value that it was given. A plain variable is forgotten "
            "when `__init__` ends. To store a value in the node, put `self.` before the name on "
            "the left of the `=`.",
        )
    if held == card("KC") != trial.before.card:
        return Mistake(
            "stored-in-the-class",
            "Making another node changed this one. `Node.card` is one variable that all the nodes "
            "share. `self.card` belongs to one node.",
        )
    if following == trial.before.card != held:
        return Mistake("swaps-card-and-next", "The card is in `.next`, where the link should be.")
    if [held, following] == [trial.before.card, None]:
        return Mistake(
            "ignores-next",
            "Your node's link is `None` even when it is given a node to link to. The `def` line "
            "already makes `next` be `None` when it is left out. Store whatever `next` holds.",
        )
    return matches_expected(trial)


EXERCISE = Exercise(
    reference=blackjack.Node,
    kind=CustomKind(stage=_NodeStage),
    cases=lambda rng: [
        Case(card("AS")),
        Case(card("7H"), card("AS")),
        Case(rng.randint(2, 99), rng.randint(100, 999)),
        Case(card("10D"), card("10D")),
    ],
    judge=_judge,
    praise="Each node keeps its own card and its own link.",
    hints=[
        "`__init__` is given three things: the new node, called `self`, a card and a link.",
        "An attribute is made by giving it a value, as in `self.name = name`.",
        "Outline: two lines. One stores `card` in `self`, and the other stores `next`.",
    ],
    mistakes=[
        MISSPELT_INIT,
        Mistake(
            "reads-before-storing",
            "This line reads an attribute that the new node does not have yet. Are the two sides "
            "of the `=` the wrong way round? What receives the value goes on the left.",
            error=r"^AttributeError: 'Node' object has no attribute '(card|next)'",
        ),
    ],
)
