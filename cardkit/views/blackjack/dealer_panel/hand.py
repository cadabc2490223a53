"""One hand, turned over a card at a time."""

from dataclasses import dataclass, field
from html import escape

from cardkit.blackjack import hand_value
from cardkit.blackjack.dealer import BEST, is_soft
from cardkit.playing_cards import Card
from cardkit.report import Block, prose
from cardkit.views.common import card_art as art

_WIDTH, _HEIGHT = 520, 140
_DECK_X, _FIRST_X, _Y = 50, 150, 60


@dataclass
class Hand:
    """The cards that the dealer took and the score that she gave. `shown` are face up so far."""

    cards: list[Card] = field(default_factory=list)
    score: int = 0
    shown: int = 0
    trouble: list[Block] = field(default_factory=list)

    @property
    def over(self) -> bool:
        """Whether no card is left to turn."""
        return self.shown >= len(self.cards)

    def status(self) -> list[Block]:
        """Describe the hand so far."""
        held = self.cards[: self.shown]
        if not held:
            return self.trouble or [prose("The dealer draws until she has 17 or more.")]
        value = hand_value(held)
        ace = ""
        if any(card.rank == "A" for card in held):
            ace = f", with an ace as {11 if is_soft(held) else 1}"
        words = f"The {held[-1].name} makes {value}{ace}."
        if not self.over:
            return [prose(f"{words} She draws again.")]
        if self.score != value:
            return [prose(f"{words} She stops, but your function returns {self.score}.")]
        return [prose(words, f"Bust with {value}." if value > BEST else f"She stands on {value}.")]

    def svg(self, moving: bool) -> str:
        """Draw the deck, and the cards so far with the value after each."""
        held = self.cards[: self.shown]
        pitch = min(art.WIDTH + 8, (_WIDTH - _FIRST_X - art.WIDTH / 2 - 10) / max(len(held) - 1, 1))
        drawing = [art.at(_DECK_X + offset, _Y + offset, art.back()) for offset in (2, 0)]
        for index, card in enumerate(held):
            x, last = _FIRST_X + index * pitch, index == len(held) - 1
            face = art.face(card, covered=pitch < art.WIDTH and not last)
            if moving and last:
                face = art.moving(face, art.Motion(_DECK_X - x, 0))
            drawing += [art.at(x, _Y, face), art.label(x, 130, hand_value(held[: index + 1]), 16)]
        label = escape("The dealer holds " + (", ".join(map(art.spoken, held)) or "no cards"))
        return art.svg(_WIDTH, _HEIGHT, "".join(drawing), f'role="img" aria-label="{label}"')
