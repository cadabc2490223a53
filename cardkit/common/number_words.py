"""Read the numbers that a person has written in English words."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: number for number, word in enumerate(_SMALL.split())}
_VALUES |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), start=2)}
_TIMES = {"never": "0", "once": "1", "twice": "2"}

_UNIT = "|".join(_SMALL.split()[1:10])
_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -](?:{_UNIT}))?|{_SMALL.replace(' ', '|')})\b"
_NUMBER = rf"(?i)\b(?:(?:a|{_UNIT}) hundred\b(?:(?: and)? {_BELOW_100})?|{_BELOW_100})"


def with_digits(text: str) -> str:
    """Return a text with each whole number below 1,000 in digits: "minus two" becomes "-2"."""
    if times := _TIMES.get(text.strip(" .!").casefold()):
        return times
    text = re.sub(_NUMBER, _digits, text)
    return re.sub(r"(?i)\b(?:minus|negative) (?=\d)", "-", text)


def _digits(match: re.Match[str]) -> str:
    total = 0
    for word in re.findall(r"\w+", match[0].casefold()):
        total = 100 * max(total, 1) if word == "hundred" else total + _VALUES.get(word, 0)
    return str(total)
