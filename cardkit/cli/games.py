"""The commands that play in a terminal: `play` and `dealer`."""

import argparse
import codecs
import io
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from cardkit.blackjack import CardDeck, exact_odds, format_results
from cardkit.blackjack.dealer import play_hands
from cardkit.blackjack.fast import deal_batches
from cardkit.blackjack.shoe import Shoe
from cardkit.cli.arguments import a_count, a_path
from cardkit.common.usage import UsageError, require_count
from cardkit.eights.game import FirstEight, Game
from cardkit.eights.program import play_in_text
from cardkit.playing_cards import SUIT_NAMES, SUIT_SYMBOLS
from cardkit.trick import new_hand, play_trick
from cardkit.views.blackjack.charts import draw_results
from cardkit.views.charts import Chart
from cardkit.views.progress import progress_bar

_LETTERS = {symbol: suit for suit, symbol in SUIT_SYMBOLS.items()}
INTERRUPTED = 130  # The exit status after Ctrl-C.

_TYPES = (".png", ".svg", ".pdf")
_BATCH_SIZE = 1_000


def add_commands(commands: Any) -> None:
    """Add `play` and `dealer` to the parser."""
    command = commands.add_parser("play", help="play a game in the terminal")
    command.add_argument("game", choices=["trick", "eights"])
    command.add_argument("--seed", type=int, help="the same seed deals the same cards")
    command.add_argument(
        "--first-eight",
        choices=["reshuffle", "name"],
        help="for eights: put back an eight that starts the pile (default), or name its suit",
    )
    command.set_defaults(command=_play)

    command = commands.add_parser("dealer", help="count how a blackjack dealer's hands end")
    command.add_argument(
        "--hands", metavar="N", type=a_count, default=100_000, help="how many (default: 100,000)"
    )
    command.add_argument("--seed", type=int, help="the same seed deals the same cards")
    command.add_argument("--chart", metavar="FILE", type=a_path, help="save a .png, .svg or .pdf")
    command.add_argument("--fast", action="store_true", help="deal with NumPy, for millions")
    command.set_defaults(command=_dealer)


def _play(options: argparse.Namespace) -> int:
    if options.first_eight and options.game != "eights":
        raise UsageError("--first-eight is a rule of Crazy Eights, and the trick has no such rule.")
    try:
        if options.game == "eights":
            perform_eights(options.seed, options.first_eight or "reshuffle")
        else:
            perform_trick(options.seed)
    except EOFError:
        print("\nNo more answers are coming, so the game ends here. Goodbye!")
    return 0


def _dealer(options: argparse.Namespace) -> int:
    finished = report_on_the_dealer(options.hands, options.seed, options.fast, options.chart)
    return 0 if finished else INTERRUPTED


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


# ------------------------------------------------------------ the dealer's scores


def report_on_the_dealer(hands: int, seed: int | None, fast: bool, chart: Path | None) -> bool:
    """Print the table. After Ctrl-C, print it for the hands so far and return False."""
    require_count(hands, "hands")
    if chart:
        _check_chart_path(chart)
    counts: Counter[int] = Counter()
    batches = deal_batches(hands, seed, Shoe.of(1, False, None)) if fast else _linked(hands, seed)
    try:
        with progress_bar(hands, "hands", rounded=True) as reached:
            for batch in batches:
                counts = counts + Counter(batch)  # One step, so that Ctrl-C cannot split a batch.
                reached(counts.total())
    except KeyboardInterrupt:
        if not counts:
            raise
        print(f"\nStopped after {counts.total():,} of {hands:,} hands.")
    print(format_results(counts, exact_odds()))
    if chart:
        picture = io.BytesIO()
        figure = Chart(partial(draw_results, counts), inches=(6.4, 4.2)).figure
        figure.savefig(picture, format=chart.suffix[1:].lower(), dpi=180)
        with chart.open("xb") as file:
            file.write(picture.getvalue())
        print(f"The chart is in {chart}")
    return counts.total() == hands


def _linked(hands: int, seed: int | None) -> Iterator[dict[int, int]]:
    deck = CardDeck(seed)
    deck.construct_deck()
    for done in range(0, hands, _BATCH_SIZE):
        yield play_hands(deck, min(_BATCH_SIZE, hands - done))


def _check_chart_path(chart: Path) -> None:
    """Refuse a path that the chart cannot be saved to, before the run and not after it."""
    if chart.suffix.lower() not in _TYPES:
        raise UsageError(f"The chart's name must end in {', '.join(_TYPES)}, and {chart} does not.")
    if chart.exists():
        raise UsageError(f"{chart} is already there. Choose another name, or delete it first.")
    if not chart.parent.is_dir():
        raise UsageError(f"There is no folder {chart.parent} to put the chart in.")
