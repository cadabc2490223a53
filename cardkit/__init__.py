"""cardkit teaches first-year programming through card games."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from cardkit.course.student import check, hint, progress, solution
from cardkit.playing_cards import Card, card, cards

__all__ = ["Card", "card", "cards", "check", "hint", "progress", "solution"]


def __getattr__(name: str) -> ModuleType:
    """Load `cardkit.trick` and its like when they are first used."""
    if not name.isidentifier() or not find_spec(f"cardkit.{name}"):
        raise AttributeError(f"module 'cardkit' has no attribute {name!r}")
    return import_module(f"cardkit.{name}")
