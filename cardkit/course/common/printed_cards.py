"""Find the cards in text that a student's code has laid out its own way."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from cardkit.playing_cards import RANK_PATTERN, RANK_SPELLINGS, SUIT_PATTERN, SUIT_SPELLINGS, Card

# "Eights" is not the eight of spades.
_NO_PLURAL = r"(?!(?-i:[A-Za-z][a-z]{2,4}s|[A-Z]{3,5}S)\b)"


def notation(first: str, gap: str, second: str) -> re.Pattern[str]:
    """Return the pattern of a rank and a suit, in either order, outside any longer word."""
    whole = rf"(?:(?<![a-z0-9])|(?=\W)){_NO_PLURAL}{first}{gap}{second}(?:(?![a-z0-9])|(?<=\W))"
    return re.compile(whole, re.IGNORECASE)


_GAP = r"(?:[^\w|\n]{1,4}| of )"
_NOTATIONS = [
    notation(first, gap, second)
    for gap in ("", _GAP)
    for first, second in ((SUIT_PATTERN, RANK_PATTERN), (RANK_PATTERN, SUIT_PATTERN))
]
_MAX_TEXT, _MAX_LINES = 20_000, 2_000


def cards_by_line(text: str, hand: Sequence[Any]) -> list[list[Any]]:
    """Return the hand's cards on each line, in the notation that finds the most of them."""
    lines, wanted = text[-_MAX_TEXT:].splitlines(), set(hand)
    best: list[list[Any]] = [[] for _ in lines]
    most = 0
    for reading in _readings(lines, isinstance(hand[0], Card)):
        kept = [[card for card in line if card in wanted] for line in reading]
        if (count := len({card for line in kept for card in line})) > most:
            best, most = kept, count
        if most == len(wanted):
            break
    return best


def _readings(lines: list[str], as_cards: bool) -> Iterator[Sequence[Sequence[Any]]]:
    if not as_cards:
        yield [[int(digits) for digits in re.findall(r"[0-9]{1,9}", line)] for line in lines]
        return
    for pattern in _NOTATIONS:
        yield [_written_in(pattern, line) for line in lines]


@lru_cache(maxsize=2_000)
def _written_in(pattern: re.Pattern[str], line: str) -> tuple[Card, ...]:
    return tuple(map(_card, pattern.finditer(line)))


def _card(match: re.Match[str]) -> Card:
    return Card(RANK_SPELLINGS[match["rank"].casefold()], SUIT_SPELLINGS[match["suit"].casefold()])


def cards_in(text: str) -> list[Card]:
    """Return every card that the text names, in order, in any mixture of notations."""
    return [card for line in text.splitlines()[:_MAX_LINES] for card in _cards_in_line(line)]


@lru_cache(maxsize=2_000)
def _cards_in_line(line: str) -> tuple[Card, ...]:
    matches = [match for pattern in _NOTATIONS for match in pattern.finditer(line[:_MAX_TEXT])]
    # In "♠5 ♡3" a loose reading would find a "5 ♡" too.
    tight = [match for match in matches if not re.search(r"[\s,]", match[0].replace(" of ", ""))]
    return tuple(map(_card, sorted(tight or matches, key=re.Match.start)))


def mentions(text: str, card: Any, hand: Sequence[Any]) -> bool:
    """Whether some line singles this card out, in any notation."""
    return any(
        card in line and len(set(line) & set(hand)) < 3
        for reading in _readings(text[-_MAX_TEXT:].splitlines(), isinstance(card, Card))
        for line in reading
    )
