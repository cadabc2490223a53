"""The games in a terminal."""

import codecs
import io
import sys

from cardkit.eights.game import FirstEight, Game
from cardkit.eights.program import play_in_text
from cardkit.playing_cards import SUIT_NAMES, SUIT_SYMBOLS
from cardkit.trick import new_hand, play_trick

_LETTERS = {symbol: suit for suit, symbol in SUIT_SYMBOLS.items()}


def _spell_suits(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    unprintable = error.object[error.start : error.end]
    return "".join(_LETTERS.get(character, "?") for character in unprintable), error.end


def prepare_console() -> None:
    """Print a letter for a suit that the console lacks, and survive bytes it cannot read."""
    codecs.register_error("cardkit-suits", _spell_suits)
    for stream, errors in ((sys.stdout, "cardkit-suits"), (sys.stdin, "replace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)


def _explain_letters() -> None:
    """Print a key to the suits' letters, if the console cannot show their symbols."""
    try:
        "".join(_LETTERS).encode(sys.stdout.encoding or "utf-8")
    except UnicodeEncodeError:
        print("Suits:", ", ".join(f"{suit} is {name}" for suit, name in SUIT_NAMES.items()))


def perform_eights(seed: int | None = None, first_eight: FirstEight = "reshuffle") -> None:
    """Play one game of Crazy Eights."""
    _explain_letters()
    print("To give up, press Ctrl-C.")
    play_in_text(Game(seed, first_eight=first_eight))


def perform_trick(seed: int | None = None) -> None:
    """Play the trick. When no card fits the answers, offer another go."""
    _explain_letters()
    hand = new_hand(seed=seed)
    while play_trick(hand) is None and _confirm("Another go? (y/n) "):
        print()


def _confirm(question: str) -> bool:
    while (reply := input(question).strip().lower()) not in ("y", "yes", "n", "no"):
        print("Please type y or n.")
    return reply.startswith("y")
