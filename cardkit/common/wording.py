"""Numbers and lists, as a sentence has them."""

from collections.abc import Iterable

_MAX_LISTED = 5


def counted(number: int, noun: str) -> str:
    """Such as "1 hand" or "2,500 hands"."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(items: Iterable[object], last_link: str) -> str:
    """Such as "a", "a or b" or "a, b or c". There must be at least one item."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {last_link} {last}" if others else last


def a_few(items: Iterable[object]) -> str:
    """Such as "a and b", or "a, b, c, d, e and 7 more"."""
    items = list(dict.fromkeys(items))
    if len(items) > _MAX_LISTED + 1:
        items[_MAX_LISTED:] = [f"{len(items) - _MAX_LISTED} more"]
    return listed(items, "and")


def on_lines(numbers: Iterable[int]) -> str:
    """Such as "line 4" or "lines 4, 9 and 12"."""
    numbers = sorted(set(numbers))
    return f"line {numbers[0]}" if len(numbers) == 1 else f"lines {a_few(numbers)}"


def line_range(lines: range) -> str:
    """Such as "line 4" or "lines 4 to 9"."""
    return f"line {lines[0]}" if len(lines) == 1 else f"lines {lines[0]} to {lines[-1]}"


def quoted_names(items: Iterable[str]) -> str:
    """Such as "`a` and `b`"."""
    return a_few(f"`{name}`" for name in items)
