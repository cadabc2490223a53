"""The nodes that linked lists are made of, in the lessons and in the cases of an exercise."""

from collections.abc import Iterable
from typing import Any

from cardkit.playing_cards import cards


class Node:
    """One card, and a link to the node after it."""

    def __init__(self, card: Any, next: "Node | None" = None) -> None:
        self.card = card
        self.next = next

    def __repr__(self) -> str:
        return f"<the node that holds {self.card!r}>"


def link(items: str | Iterable[Any]) -> Node | None:
    """Return the head of a new list. Text names cards, as in `link("AS 7H KD")`."""
    head = None
    for item in reversed(cards(items) if isinstance(items, str) else list(items)):
        head = Node(item, head)
    return head
