"""Numbers and lists, as a sentence has them."""

from collections.abc import Iterable


def counted(number: int, noun: str) -> str:
    """Such as "1 hand" or "2,500 hands"."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(items: Iterable[object], last_link: str) -> str:
    """Such as "a", "a or b" or "a, b or c". There must be at least one item."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {last_link} {last}" if others else last
