"""Read a date and time as a download, a worksheet or a spreadsheet writes it."""

import re
from contextlib import suppress
from datetime import datetime

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(MONTHS)})[a-z]*\.?"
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


def times_in(text: str) -> dict[int, str]:
    """Return each time that the text could mean, in ISO form, under the number of its form."""
    if re.match(r"\d{4}-\d\d-\d\d", text.strip()):
        with suppress(ValueError):
            return {0: datetime.fromisoformat(text.strip()).isoformat(timespec="seconds")}
    times = {}
    for number, form in enumerate(_FORMS):
        if found := form.fullmatch(" ".join(text.lower().split())):
            with suppress(ValueError):
                times[number] = _time(found).isoformat()
    return times


def time_in(text: str) -> str:
    """Return the time in ISO form, or "" unless the text means exactly one."""
    times = set(times_in(text).values())
    return times.pop() if len(times) == 1 else ""


def _time(found: re.Match[str]) -> datetime:
    year, day, hour, minute, second = (
        int(found[part] or 0) for part in ("year", "day", "hour", "minute", "second")
    )
    month = int(found["month"]) if found["month"].isdigit() else MONTHS.index(found["month"]) + 1
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    return datetime(year if year > 99 else 2000 + year, month, day, hour, minute, second)
