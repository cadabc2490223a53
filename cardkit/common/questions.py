"""A question, and whether an answer to it is right, however a person has spelled that."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from unicodedata import normalize

from cardkit.playing_cards import RANK_PATTERN, SUIT_PATTERN, card

MAX_ANSWER = 2_000
# These may stand beside a value and leave its meaning alone, as may most of a question's own words.
_FILLERS = (
    "i think guess it its there is are be will would has have holds with gives prints returns "
    "answer a in at on all total left exactly just only "
    "card element item line list node number point round turn value"
)
_QUALIFIERS = (
    "not no never nor or but except without if than more less fewer least most over under above "
    "below about almost between to from half twice double times plus hundred thousand million "
    "third quarter each both"
)
_JOINERS = ("and", "the", "then")
_SUIT_SIGNS = "♣♧♢♦♡♥♠♤"
_TIDY = str.maketrans("“”„‘’−()", '"""\'\'-[]', "\ufe0e\ufe0f`")
# For these keys, quotes make an answer wrong.
_NEVER_A_TEXT = r"([-\d.\s,\[\]]|True|False|None)*"
_VALUE = rf"-?\d+(\.\d+)?|[{_SUIT_SIGNS}]\w+|true|false|none|[\[\]]"  # As a token spells it.
# It is compiled when first used, which keeps the kit's import quick.
_TOKEN = rf"""(?xi) (?P<quoted>(?<!\w)(?:"[^"\n]*"|'[^'\n]*'))
    | (?P<card>(?<!\w){RANK_PATTERN}\ of\ {SUIT_PATTERN}(?!\w)
        | [{_SUIT_SIGNS}](?:10|[2-9ajqk])(?!\w) | (?<!\w)(?:10|[2-9ajqk])[cdhs{_SUIT_SIGNS}](?!\w))
    | (?P<number>-?(?:\d+(?:\.\d+)?|(?<![\w.])\.\d+)(?!\w))
    | \w+ | [^\s,.]"""

# Numbers in English words.
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORD_VALUES = {word: number for number, word in enumerate(_SMALL.split())}
_WORD_VALUES |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), start=2)}
_TIMES = {"never": "0", "once": "1", "twice": "2"}

_UNIT = "|".join(_SMALL.split()[1:10])
_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -](?:{_UNIT}))?|{_SMALL.replace(' ', '|')})\b"
_NUMBER_IN_WORDS = rf"(?i)\b(?:(?:a|{_UNIT}) hundred\b(?:(?: and)? {_BELOW_100})?|{_BELOW_100})"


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
    # Whether the question is about capitals, so that "a" does not pass for "A".
    capitals_count: bool = False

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
        capitals_count = self.capitals_count and not self._asks_for_values
        if capitals_count and _letters(given) != _letters(self.key):
            return False
        return agrees(self._bare(given), self.key)

    def is_unclear(self, given: str) -> bool:
        """Whether a typed value stands among words that may change its meaning, as in "not 2".

        That does not depend on whether the value is right, so saying it gives nothing away.
        """
        if self.options or not self._asks_for_values:
            return False
        tokens = [token for token in _tokens(self._bare(given)) if not _has_quotes([token])]
        return any(map(_is_a_value, tokens)) and not all(map(_is_a_value, tokens))

    @property
    def _asks_for_values(self) -> bool:
        """Whether the key has only numbers, cards, `True`, `False`, `None` and lists of those."""
        tokens = _tokens(self.key)
        return bool(tokens) and all(map(_is_a_value, tokens))

    def _bare(self, given: str) -> str:
        """Return the values in a typed text, in digits, if its other words add nothing to them."""
        if self.options or not self._asks_for_values:
            return given
        given = given[:MAX_ANSWER]
        for code in re.findall(r"`([^`]+)`", self.text):  # As in "hand[0] is 3".
            given = re.sub(rf"^\s*{re.escape(code)}\s*(=(?![^=]*=)|is\b|gives\b)", "", given)
        tokens = _tokens(_as_figures(given, self.key))
        says_no = tokens[:1] in (["no"], ["none"]) and not any(map(_is_a_value, tokens[1:]))
        if says_no and re.match(r"(?i)how many\b", self.text):
            tokens[0] = "0"
        is_one_value = len(_tokens(self.key)) == 1
        spare = _spare_words(tokens, self.text, is_one_value)
        kept = (
            token
            for before, token in zip(["", *tokens], tokens, strict=False)
            if token not in spare and not (token in (":", "=") and before in spare)
        )
        return " ".join(kept)

    def reply_to(self, given: str) -> str:
        """Return the reply to a wrong answer, if it was foreseen."""
        meanings = [option.means for option in self.options if option.label == given]
        spellings = [self._bare(given), *meanings]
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
    given = given[:MAX_ANSWER] if "=" in key else _without_its_name(given[:MAX_ANSWER])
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


def _without_its_name(given: str) -> str:
    """Return the right side of `total = 3`."""
    return re.sub(r"^\s*[^\W\d]\w*\s*=(?![^=]*=)", "", given)


def _as_figures(given: str, key: str) -> str:
    """Write the numbers in a text as Python does, and drop what only rounds off a sentence."""
    text = _without_its_name(normalize("NFKC", given).translate(_TIDY))
    if not re.search("(?<!\\w)[\"']", text):  # In quotes, "two" is a word.
        text = _with_digits(text)
    if key.removeprefix("-").isdecimal():
        text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    elif re.fullmatch(r"-?\d+\.\d+", key):
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    elif re.fullmatch(r"(True|False|\s)+", key):
        text = re.sub(r"(?i)\bf\b", "False", re.sub(r"(?i)\bt\b", "True", text))
    text = re.sub(r"(?i);| of them\b", " ", text)
    text = re.sub(r"(?i)\b(an )?empty( list)?\b", "[]", text)
    text = re.sub(r"(?i)(?<=\d)(st|nd|rd|th)\b|(?<=[a-z])'s\b|( ?times?)?[\s.!?]*$", "", text)
    return re.sub(r"(?i)(?<=\d)(?=[a-z]{3})", " ", text)


def _spare_words(tokens: Sequence[str], question: str, is_one_value: bool) -> set[str]:
    """Return the words that can go. Labels of several values must come in the question's order."""
    qualifiers = _QUALIFIERS.split() + ["before", "after"] * is_one_value
    asked = [_stem(word) for word in re.findall(r"\w+", question.casefold())]
    words = [token for token in tokens if token.isidentifier() and not _is_a_value(token)]
    fillers = {word for word in words if _stem(word) in map(_stem, _FILLERS.split())}
    labels = [
        word for word in words if word not in (*fillers, *qualifiers) and _stem(word) in asked
    ]
    places = [asked.index(_stem(label)) for label in labels]
    return fillers | set(labels if is_one_value or places == sorted(places) else ())


def _stem(word: str) -> str:
    return word.removesuffix("s") if len(word) > 3 else word


def _is_a_value(token: str) -> bool:
    return bool(re.fullmatch(_VALUE, token))


def _letters(text: str) -> list[str]:
    return [character for character in text if character.isalpha()]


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
    if "[" not in wanted and len(wanted) > 1 and _is_a_flat_list(typed):
        return typed[1:-1] == wanted
    return typed == wanted


def _is_a_flat_list(tokens: list[str]) -> bool:
    return tokens.count("[") == 1 and (tokens[0], tokens[-1]) == ("[", "]")


def _is_exactly(given: str, key: str) -> bool:
    return _tokens(given) == _tokens(key)


def _tokens(text: str) -> list[str]:
    matches = re.finditer(_TOKEN, normalize("NFKC", text).translate(_TIDY))
    return [_spelling(match) for match in matches if match[0].casefold() not in _JOINERS]


def _spelling(match: re.Match[str]) -> str:
    if match["quoted"]:
        return f'"{match[0][1:-1]}"'
    if match["number"]:
        number = re.sub(r"(?<!\d)\.", "0.", match[0])
        return number.rstrip("0").rstrip(".") if "." in number else number
    with suppress(ValueError):
        return repr(card(match[0])) if match["card"] else match[0].casefold()
    return match[0]


def _has_quotes(tokens: list[str]) -> bool:
    return any(len(token) > 1 and token[0] == '"' for token in tokens)


def _unquoted(tokens: list[str]) -> list[str]:
    opened = (_tokens(token[1:-1]) if _has_quotes([token]) else [token] for token in tokens)
    return [token for inside in opened for token in inside]


def _with_digits(text: str) -> str:
    """Return a text with each whole number below 1,000 in digits: "minus two" becomes "-2"."""
    if times := _TIMES.get(text.strip(" .!").casefold()):
        return times
    text = re.sub(_NUMBER_IN_WORDS, _digits, text)
    return re.sub(r"(?i)\b(?:minus|negative) (?=\d)", "-", text)


def _digits(match: re.Match[str]) -> str:
    total = 0
    for word in re.findall(r"\w+", match[0].casefold()):
        total = 100 * max(total, 1) if word == "hundred" else total + _WORD_VALUES.get(word, 0)
    return str(total)
