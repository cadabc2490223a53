"""A singly linked list of cards. A list is known by its first node, and the empty one is None."""

from typing import Any

from cardkit.common.nodes import Node as Node
from cardkit.common.nodes import link as link


def push(head: Node | None, card: Any) -> Node:
    """Put the card at the front, and return the new head."""
    return Node(card, head)


def length(head: Node | None) -> int:
    """Return the number of nodes."""
    count = 0
    cursor = head
    while cursor is not None:
        count += 1
        cursor = cursor.next
    return count


def node_at(head: Node | None, index: int) -> Node:
    """Return the node at an index, counting from 0."""
    cursor = head
    steps = 0
    while cursor is not None:
        if steps == index:
            return cursor
        steps += 1
        cursor = cursor.next
    raise IndexError(f"This list has {steps} nodes, and none at index {index!r}.")


def append(head: Node | None, card: Any) -> Node:
    """Put the card at the end, and return the head."""
    if head is None:
        return Node(card)
    last = head
    while last.next is not None:
        last = last.next
    last.next = Node(card)
    return head


def remove(head: Node | None, card: Any) -> Node | None:
    """Unlink the first node that holds the card, if there is one, and return the head."""
    if head is None:
        return None
    if head.card == card:
        return head.next
    before = head
    while before.next is not None:
        if before.next.card == card:
            before.next = before.next.next
            break
        before = before.next
    return head


def reverse(head: Node | None) -> Node | None:
    """Turn every link round, and return the new head."""
    done = None
    cursor = head
    while cursor is not None:
        rest = cursor.next
        cursor.next = done
        done = cursor
        cursor = rest
    return done
