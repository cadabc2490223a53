"""A question, and whether an answer to it is right, however a person has spelled that."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from unicodedata import normalize

from cardkit.playing_cards import RANK_PATTERN, SUIT_PATTERN, card

MAX_ANSWER = 2_000
_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_COUNTS = {"never": 0, "once": 1, "twice": 2} | {word: n for n, word in enumerate(_NUMBERS)}
_SUIT_SIGNS = "♣♧♢♦♡♥♠♤"
_TIDY = str.maketrans("“”„‘’−()", '"""\'\'-[]', "\ufe0e\ufe0f`")
# It is compiled when first used, which keeps the kit's import quick.
_TOKEN = rf"""(?xi) (?P<quoted>(?<!\w)(?:"[^"\n]*"|'[^'\n]*'))
    | (?P<card>(?<!\w){RANK_PATTERN}\ of\ {SUIT_PATTERN}(?!\w)
        | [{_SUIT_SIGNS}](?:10|[2-9ajqk])(?!\w) | (?<!\w)(?:10|[2-9ajqk])[cdhs{_SUIT_SIGNS}](?!\w))
    | (?P<number>-?\d+(?:\.\d+)?(?!\w))
    | \w+ | [^\s,.]"""


@dataclass(frozen=True)
class Option:
    """An answer to pick. `means` is the result that it stands for, and `picture` is SVG."""

    label: str
    means: str
    picture: str = ""


@dataclass(frozen=True)
class Question:
    """`key` is the right answer. If there are `options`, it is what one of them `means`.

    `replies` say, for likely wrong answers, which belief leads there.
    """

    text: str
    key: str
    options: Sequence[Option] = ()
    replies: Mapping[str, str] = field(default_factory=dict)
    why: str = ""

    @property
    def answer(self) -> str:
        """The right answer, as it is offered."""
        return next((one.label for one in self.options if one.means == self.key), self.key)

    def accepts(self, given: str) -> bool:
        """Whether an option's label, or a typed text, is right."""
        if self.options:
            return any(one.label == given and one.means == self.key for one in self.options)
        return agrees(given, self.key)

    def reply_to(self, given: str) -> str:
        """Return the reply to a wrong answer, if it was foreseen."""
        spellings = [given, *(one.means for one in self.options if one.label == given)]
        for fits in (_is_exactly, agrees):
            for wrong, reply in self.replies.items():
                if any(fits(spelling, wrong) for spelling in spellings):
                    return reply
            if self.options:
                break
        return ""


def shown_by(result: str, options: Sequence[Option]) -> Option | None:
    """Return the option that a result is, or else the longest that stands in it, if one does."""
    whole = _tokens(result)
    found = {
        tuple(part): option
        for option in options
        if (part := _tokens(option.means))
        and any(whole[start : start + len(part)] == part for start in range(len(whole)))
    }
    longest = [part for part in found if len(part) == max(map(len, found))]
    return found[longest[0]] if len(longest) == 1 else None


def agrees(given: str, key: str) -> bool:
    """Whether a typed text says the key. Quotes, and brackets round it all, may be left out.

    Spaces, commas, capitals and the spelling of a card count only inside the key's quotes.
    """
    given = re.sub(r"^\s*\w+\s*=(?!=)", "", given[:MAX_ANSWER]) if "=" not in key else given
    if key.isdecimal():
        word = re.sub(r"\s*times?\W*$", "", given.strip().casefold())
        given = str(_COUNTS.get(word, word))
    if key.startswith("{") and "[" not in key:  # A dictionary's order is of no account.
        entries = [sorted(map(_tokens, one.strip().strip("{}").split(","))) for one in (given, key)]
        return entries[0] == entries[1]
    ours, theirs = _tokens(key), _tokens(given)
    if _has_quotes(ours) and not _has_quotes(theirs):
        if len(ours) == 1:
            return ours[0][1:-1] == given.strip()
        words = re.findall(r"[\[\]]|[^\s,\[\]]+", given.translate(_TIDY))
        theirs = [
            t for one in words for t in ([f'"{one}"'] if f'"{one}"' in ours else _tokens(one))
        ]
    elif not _has_quotes(ours) and not re.fullmatch(r"[-\d.\s,\[\]]*|True|False|None", key):
        theirs = _unquoted(theirs)
    if "[" not in theirs and ours.count("[") == 1 and (ours[0], ours[-1]) == ("[", "]"):
        ours = ours[1:-1] or ours
    elif "[" not in ours and theirs.count("[") == 1 and (theirs[0], theirs[-1]) == ("[", "]"):
        theirs = theirs[1:-1]
    return ours == theirs


def _is_exactly(given: str, key: str) -> bool:
    return _tokens(given) == _tokens(key)


def _tokens(text: str) -> list[str]:
    found = re.finditer(_TOKEN, normalize("NFKC", text).translate(_TIDY))
    return [_spelling(one) for one in found if one[0].casefold() not in ("and", "the", "then")]


def _spelling(found: re.Match[str]) -> str:
    if found["quoted"]:
        return f'"{found[0][1:-1]}"'
    if found["number"]:
        return found[0].rstrip("0").rstrip(".") if "." in found[0] else found[0]
    with suppress(ValueError):
        return repr(card(found[0])) if found["card"] else found[0].casefold()
    return found[0]


def _has_quotes(tokens: list[str]) -> bool:
    return any(len(token) > 1 and token[0] == '"' for token in tokens)


def _unquoted(tokens: list[str]) -> list[str]:
    opened = (_tokens(token[1:-1]) if _has_quotes([token]) else [token] for token in tokens)
    return [token for inside in opened for token in inside]
