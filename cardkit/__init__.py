"""cardkit teaches first-year programming through card games."""

from cardkit.course.student import check, hint, progress, solution
from cardkit.playing_cards import Card, card, cards

__all__ = ["Card", "card", "cards", "check", "hint", "progress", "solution"]
