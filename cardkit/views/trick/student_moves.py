"""Call a student's deal and collect functions under guard, and validate their results."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from cardkit.report import Block, breakdown, prose, transcript
from cardkit.runner import Run, run
from cardkit.runner.values import describe, flatten

_MAX_NAMED = 4


@dataclass(eq=False)
class MoveError(Exception):
    """A move after which the trick cannot go on, with whatever cards it did lay down."""

    report: list[Block]
    hand: list[Any] = field(default_factory=list)
    columns: list[list[Any]] = field(default_factory=list)


def guarded_deal(function: Callable[..., Any], hand: list[Any]) -> list[list[Any]]:
    """Return three columns of the same cards from `function`, or raise MoveError."""
    result = _call(function, hand)
    columns: list[list[Any]] = result.value
    if not isinstance(columns, list) or any(item != flatten(item) for item in columns):
        raise MoveError(_wrong_shape(function, result, "a list of three lists of cards"))
    complaint = _miscount(hand, flatten(columns))
    if len(columns) != 3:
        complaint = f"made {len(columns)} columns, and the trick needs 3."
    if complaint:
        raise MoveError(_report(function, complaint, result), columns=columns)
    return columns


def guarded_collect(function: Callable[..., Any], columns: list[list[Any]], chosen: int) -> Any:
    """Return one hand of the same cards from `function`, or raise MoveError."""
    result = _call(function, columns, chosen)
    hand = result.value
    if hand != flatten(hand):
        raise MoveError(_wrong_shape(function, result, "one list of cards"))
    if complaint := _miscount(flatten(columns), hand):
        raise MoveError(_report(function, complaint, result), hand=hand)
    return hand


def _call(function: Callable[..., Any], *arguments: Any) -> Run:
    result = run(function, arguments)
    if not result.finished:
        raise MoveError(_report(function, result.ending, result))
    return result


def _wrong_shape(function: Callable[..., Any], result: Run, needed: str) -> list[Block]:
    advice = " Is it written yet, with a `return`?" if result.value is None else ""
    complaint = f"returned `{describe(result.value, 90)}`. The table needs {needed}.{advice}"
    return _report(function, complaint, result)


def _miscount(before: list[Any], after: list[Any]) -> str:
    faults = {
        "lost": [card for card in before if card not in after],
        "used more than one of": [card for card in before if after.count(card) > 1],
        "brought in": [item for item in after if item not in before],
    }
    said = []
    for verb, items in faults.items():
        more = f" and {len(items) - _MAX_NAMED} more" if len(items) > _MAX_NAMED else ""
        if items:
            named = ", ".join(describe(item, 20) for item in items[:_MAX_NAMED])
            said.append(f"{verb} `{named}`{more}")
    return ", and ".join(said) + "." if said else ""


def _report(function: Callable[..., Any], complaint: str, result: Run) -> list[Block]:
    blocks = [prose(f"Your `{getattr(function, '__name__', 'function')}` {complaint}")]
    if result.dialogue.shown.strip():
        blocks += [prose("It printed:"), transcript(result.dialogue, max_lines=5)]
    return [*blocks, *breakdown(result)]
