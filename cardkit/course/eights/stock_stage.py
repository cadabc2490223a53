"""Show what an answer did to the stock and the hand: before, after, and as they should be."""

from collections.abc import Iterable, Iterator
from typing import Any

from cardkit.authoring import Mistake, Trial
from cardkit.checker import Stage
from cardkit.course.common.hands import are_cards
from cardkit.playing_cards import Card
from cardkit.report import Block, Panel, side_by_side
from cardkit.runner.values import describe
from cardkit.views.pictures import picture

_MOST_WRITTEN = 13
_MOST_DRAWN = 6

WRONG_STOCK = Mistake(
    "wrong-stock",
    "Your function returns the right result, but it leaves the stock wrong. The cards that are "
    "taken must leave the stock. All the others must stay in it.",
)


def shortened(value: Any, most: int = _MOST_WRITTEN) -> str:
    """Write a value. A list of more than `most` cards gets its two ends and its length."""
    if not are_cards(value) or len(value) <= most:
        return describe(value, 100)
    return f"{describe(value[:4])[:-1]}, …, {describe(value[-2:])[1:]} ({len(value)} cards)"


def change(
    name: str, before: list[Card], after: Any, wanted: list[Card], right: bool
) -> list[Panel]:
    """Return the panels for one list. Cards that should not be in it get a cross."""
    lists = {f"{name} before": before, f"{name} after{' (right)' if right else ''}": after}
    if not right:
        lists[f"{name} should be"] = wanted
    small = all(are_cards(held) and len(held) <= _MOST_DRAWN for held in lists.values())

    def drawn(held: Any) -> str | None:
        strays = [] if held is before else [item for item in held if item not in wanted]
        return picture(held, lambda _, item: "cross" if item in strays else None, count_from=0)

    return [
        (title, shortened(held), drawn(held) if small else None) for title, held in lists.items()
    ]


def result(trial: Trial, right: bool, wanted: str = "") -> list[Panel]:
    """Return the panels for what the call gave back. `wanted` replaces the expected value."""
    if right:
        return [("Result (right)", shortened(trial.value), None)]
    stopped = "an error" if trial.run.crash else "no result"
    return [
        ("Your result", shortened(trial.value) if trial.finished else stopped, None),
        ("Result should be", wanted or shortened(trial.expected), None),
    ]


class StockStage(Stage):
    """A stage for an answer that changes its lists. The call names them, and panels show them."""

    effort = 230

    def rows(self, trial: Trial) -> Iterable[list[Panel]]:
        """Return a row of panels for each list, and one for the result."""
        raise NotImplementedError

    def call(self, trial: Trial) -> str:
        pairs = zip(trial.exercise.parameters, trial.given, strict=True)
        shown = [name if isinstance(value, list) else describe(value) for name, value in pairs]
        return f"`{trial.exercise.name}({', '.join(shown)})`"

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterator[Block]:
        rows = list(self.rows(trial))
        aligned = side_by_side(*(panel for row in rows for panel in row)).text
        yield Block(aligned, "".join(side_by_side(*row).html for row in rows))
