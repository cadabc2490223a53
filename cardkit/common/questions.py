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
_NEVER_A_TEXT = r"[-\d.\s,\[\]]*|True|False|None"  # For these keys, quotes make an answer wrong.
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
    """A question and its right answer, the `key`. With `options`, it is what one of them `means`.

    `replies` say, for likely wrong answers, which belief leads there.
    """

    text: str
    key: str
    options: Sequence[Option] = ()
    replies: Mapping[str, str] = field(default_factory=dict)
    why: str = ""
    # Whether the answer may be a node, which is typed as the card that it holds.
    may_be_a_node: bool = False

    @property
    def answer(self) -> str:
        """The right answer, as it is offered."""
        return next((option.label for option in self.options if option.means == self.key), self.key)

    def accepts(self, given: str) -> bool:
        """Whether an option's label, or a typed text, is right."""
        if self.options:
            return any(
                option.label == given and option.means == self.key for option in self.options
            )
        return agrees(given, self.key)

    def reply_to(self, given: str) -> str:
        """Return the reply to a wrong answer, if it was foreseen."""
        spellings = [given, *(option.means for option in self.options if option.label == given)]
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
    contained = {
        tuple(part): option
        for option in options
        if (part := _tokens(option.means))
        and any(whole[start : start + len(part)] == part for start in range(len(whole)))
    }
    longest = [part for part in contained if len(part) == max(map(len, contained))]
    return contained[longest[0]] if len(longest) == 1 else None


def agrees(given: str, key: str) -> bool:
    """Whether a typed text says the key. Quotes, and brackets round it all, may be left out.

    Spaces, commas, capitals and the spelling of a card count only inside the key's quotes.
    """
    given = re.sub(r"^\s*\w+\s*=(?!=)", "", given[:MAX_ANSWER]) if "=" not in key else given
    if key.isdecimal():
        word = re.sub(r"\s*times?\W*$", "", given.strip().casefold())
        given = str(_COUNTS.get(word, word))
    if key.startswith("{") and "[" not in key:  # A dictionary's order is of no account.
        return _entries(given) == _entries(key)
    wanted, typed = _tokens(key), _tokens(given)
    if _has_quotes(wanted) and not _has_quotes(typed):
        if len(wanted) == 1:
            return wanted[0][1:-1] == given.strip()
        typed = _with_quotes_supplied(given, wanted)
    elif not _has_quotes(wanted) and not re.fullmatch(_NEVER_A_TEXT, key):
        typed = _unquoted(typed)
    return _same_but_for_brackets(typed, wanted)


def _entries(dictionary: str) -> list[list[str]]:
    return sorted(map(_tokens, dictionary.strip().strip("{}").split(",")))


def _with_quotes_supplied(given: str, wanted: list[str]) -> list[str]:
    """Return the tokens of a text, with quotes round each word that the key has in quotes."""
    tokens = []
    for word in re.findall(r"[\[\]]|[^\s,\[\]]+", given.translate(_TIDY)):
        tokens += [f'"{word}"'] if f'"{word}"' in wanted else _tokens(word)
    return tokens


def _same_but_for_brackets(typed: list[str], wanted: list[str]) -> bool:
    if "[" not in typed and _is_a_flat_list(wanted):
        return typed == (wanted[1:-1] or wanted)
    if "[" not in wanted and _is_a_flat_list(typed):
        return typed[1:-1] == wanted
    return typed == wanted


def _is_a_flat_list(tokens: list[str]) -> bool:
    return tokens.count("[") == 1 and (tokens[0], tokens[-1]) == ("[", "]")


def _is_exactly(given: str, key: str) -> bool:
    return _tokens(given) == _tokens(key)


def _tokens(text: str) -> list[str]:
    matches = re.finditer(_TOKEN, normalize("NFKC", text).translate(_TIDY))
    return [
        _spelling(match) for match in matches if match[0].casefold() not in ("and", "the", "then")
    ]


def _spelling(match: re.Match[str]) -> str:
    if match["quoted"]:
        return f'"{match[0][1:-1]}"'
    if match["number"]:
        return match[0].rstrip("0").rstrip(".") if "." in match[0] else match[0]
    with suppress(ValueError):
        return repr(card(match[0])) if match["card"] else match[0].casefold()
    return match[0]


def _has_quotes(tokens: list[str]) -> bool:
    return any(len(token) > 1 and token[0] == '"' for token in tokens)


def _unquoted(tokens: list[str]) -> list[str]:
    opened = (_tokens(token[1:-1]) if _has_quotes([token]) else [token] for token in tokens)
    return [token for inside in opened for token in inside]
