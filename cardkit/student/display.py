"""Supply the checker with its views. They are slow to load, so each waits until it is needed."""

from cardkit.checker.replay import DISPLAY, Replay
from cardkit.report import Block
from cardkit.runner.chains import Photo


def connect_views() -> None:
    """Let verdicts open the stepper and draw cards and linked lists."""
    DISPLAY.stepper = _stepper
    DISPLAY.chains = _chains
    DISPLAY.cards = _cards


def _stepper(replay: Replay) -> object:
    from cardkit.views.stepper import open_replay

    return open_replay(replay)


def _chains(photo: Photo, scale: float) -> Block:
    from cardkit.views import chain_art

    return chain_art.still(photo, scale=scale)


def _cards(value: object, expected: object, in_any_order: bool) -> str | None:
    from cardkit.views.pictures import comparison

    return comparison(value, expected, in_any_order)
