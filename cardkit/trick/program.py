"""The assignment itself: the trick as a program on input() and print()."""

from collections.abc import Sequence

from cardkit.trick.game import NO_CARD_FITS, ROUNDS, Trick
from cardkit.trick.moves import T


def print_welcome() -> None:
    """Greet the spectator and explain what to do."""
    print("Welcome to the 21-card trick!")
    print("Think of one card, and keep it secret.")
    print("Tell me three times which column it is in, and I will name it.")


def parse_column(text: str) -> int | None:
    """Return the column that the text names, or None if it names no column."""
    text = text.strip()
    if text in ("1", "2", "3"):
        return int(text)
    return None


def ask_column() -> int:
    """Ask until the spectator names a column, and return its number."""
    while True:
        column = parse_column(input("Which column is your card in? "))
        if column is not None:
            return column
        print("Please type 1, 2 or 3.")


def ask_three_times() -> list[int]:
    """Return three valid answers."""
    return [ask_column() for _ in range(ROUNDS)]


def format_board(columns: Sequence[Sequence[object]]) -> str:
    """Return the columns as text: a heading, a rule, and then a line for each row."""
    width = max((len(str(card)) for column in columns for card in column), default=1)

    def line(row: Sequence[object]) -> str:
        return " | ".join(str(card).rjust(width) for card in row)

    heading = line([1, 2, 3])
    rows = [line(row) + " |" for row in zip(*columns, strict=True)]
    return "\n".join([heading, "-" * (len(heading) + 2), *rows])


def play_trick(hand: Sequence[T]) -> T | None:
    """Perform the trick and return the card, or None if no card fits the answers."""
    trick = Trick(hand)
    print_welcome()
    while not trick.finished:
        print()
        print(format_board(trick.deal()))
        trick.choose(ask_column())
    print()
    print(NO_CARD_FITS if trick.card is None else f"Your card is {trick.card}.")
    return trick.card
