"""Read a date and time as a download, a worksheet or a spreadsheet writes it."""

import re
from contextlib import suppress
from datetime import datetime
from functools import cache

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# Any other ending could be another language's: marraskuu is November.
_ENDINGS = "uary|ruary|ch|il|e|y|ust|t|tember|ober|ember"
_MONTH = rf"(?P<month>{'|'.join(MONTHS)})(?:{_ENDINGS})?\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
# A file's name cannot hold a colon, so there it is left out or replaced.
_CLOCK = (
    r"(?:,? (?:at )?(?P<hour>\d\d?)[:._]?(?P<minute>\d\d)(?::(?P<second>\d\d))?"
    r" ?(?:(?P<half>[ap])\.?m\.?)?)?"
)
_FORMS = [
    re.compile(_WEEKDAY + date + _CLOCK)
    for date in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        rf"(?P<day>\d\d?)\.?[ -]{_MONTH},?[ -]{_YEAR}",
        rf"{_MONTH} (?P<day>\d\d?),? {_YEAR}",
        rf"(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.]{_YEAR}",
        rf"(?P<month>\d\d?)[-/](?P<day>\d\d?)[-/]{_YEAR}",
    )
]
_LANGUAGES = (
    *("bg", "ca", "cs", "cy", "da", "de", "de_AT", "el", "es", "et", "fi", "fr", "fr_CA", "gl"),
    *("hr", "id", "is", "it", "ja", "ko", "lt", "nb", "nl", "pl", "pt", "ro", "ru", "sk", "sl"),
    *("sr", "sr_Latn", "sv", "tr", "uk", "zh"),
)
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?\.?")
# A name such as CST or IST stands for several zones, so only UTC and offsets from it are read.
_ZONE = re.compile(
    r"(?<=[\dm.]) (?:utc|gmt|(?=[+-]))"
    r"(?:(?P<sign>[+-])(?P<hours>1[0-4]|0?\d):?(?P<minutes>[0-5]\d)?)?$"
)
_EAST_ASIAN_DATE = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]")


def times_in(text: str) -> dict[int, str]:
    """Return each time that the text could mean, in ISO form, under the number of its form."""
    if re.match(r"\d{4}-\d\d-\d\d", text.strip()):
        with suppress(ValueError):
            return {0: datetime.fromisoformat(text.strip()).isoformat(timespec="seconds")}
    text = " ".join(text.lower().split())
    offset = ""
    if zone := _ZONE.search(text):
        text = text[: zone.start()]
        offset = f"{zone['sign'] or '+'}{int(zone['hours'] or 0):02}:{zone['minutes'] or '00'}"
    times = _english_times(text) or _translated_times(text)
    return {form: time + offset for form, time in times.items()}


def time_in(text: str) -> str:
    """Return the time in ISO form, or "" unless the text means exactly one."""
    times = set(times_in(text).values())
    return times.pop() if len(times) == 1 else ""


def _english_times(text: str) -> dict[int, str]:
    times = {}
    for number, form in enumerate(_FORMS):
        if found := form.fullmatch(text):
            with suppress(ValueError):
                times[number] = _time(found).isoformat()
    return times


def _translated_times(text: str) -> dict[int, str]:
    """Read the text in each language that has all of its words.

    No unknown word is passed over, since it could name a zone or the afternoon.
    """
    if not re.search(r"\d{4}", text):
        return {}
    text = _EAST_ASIAN_DATE.sub(r"\1-\2-\3 ", text)
    text = re.sub(r"(?<=\d) ?h ?(?=\d\d)", ":", text)  # French writes 23 h 59.
    text = re.sub(r"\b([ap])\. ?m\.", r"\1m", text)
    times: set[str] = set()
    for language in _LANGUAGES:
        english = _in_english(text, _vocabulary(language))
        times.update(_english_times(english).values())
    return dict(enumerate(sorted(times), start=len(_FORMS)))


def _in_english(text: str, vocabulary: dict[str, str]) -> str:
    text = _WORD.sub(lambda word: vocabulary.get(word[0].rstrip("."), word[0]), text)
    return " ".join(re.sub(r"[,()（）'’]", " ", text).split())


@cache
def _vocabulary(language: str) -> dict[str, str]:
    """Return each month's name with its English. A weekday, or a word such as "at", has none."""
    from babel import Locale  # It is slow to load, and most classes never need it.

    locale = Locale.parse(language)
    patterns = f"{locale.date_formats['full']} {locale.datetime_formats['full']}"
    fillers = [*re.findall(r"'([^']+)'", patterns), "uhr um om à às a las alle ore kl klo o в г"]
    words = dict.fromkeys(_WORD.findall(" ".join(fillers)), "")
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            words |= dict.fromkeys(locale.days[context][width].values(), "")
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for number, name in locale.months[context][width].items():
                # Catalan has a small word before the name.
                *before, last = _WORD.findall(name) or [""]
                words |= dict.fromkeys(before, "") | {last: MONTHS[number - 1]}
    return {word.lower().rstrip("."): english for word, english in words.items()}


def _time(found: re.Match[str]) -> datetime:
    year, day, hour, minute, second = (
        int(found[part] or 0) for part in ("year", "day", "hour", "minute", "second")
    )
    month = int(found["month"]) if found["month"].isdigit() else MONTHS.index(found["month"]) + 1
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    return datetime(year if year > 99 else 2000 + year, month, day, hour, minute, second)
