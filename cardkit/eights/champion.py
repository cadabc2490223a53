"""The strongest opponent."""

from cardkit.eights.bots import longest_suit_bot as champion_bot

__all__ = ["champion_bot"]
