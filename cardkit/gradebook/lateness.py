"""A rubric's deadline, what a late day costs, and who has an extension.

Days are counted on the course's own clock. A deadline at 17:00 brings a further day at each 17:00
after it, also when the clocks have changed in between.
"""

import difflib
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cache
from typing import Any, Self
from zoneinfo import ZoneInfo, available_timezones

_PERCENTS = ("percent_a_day", "most_percent")
_KEYS = ("deadline", "timezone", *_PERCENTS)
_EXAMPLE = "such as 2026-10-01 or 2026-10-01 17:00"
_A_DAY = timedelta(days=1)
MOST_DAYS = 1000
NAME_THE_ZONE = 'add the course\'s zone to [late], as in timezone = "Europe/Berlin"'
# Stands for an extension that a gradebook shows, but whose end cannot be read.
UNKNOWN_END = "?"


@dataclass(frozen=True)
class Timing:
    """When one hand-in came, and which extensions it has. Times are in ISO form.

    `extensions` are names in the rubric's table. `granted` are the ends of those that the
    gradebook itself gives.
    """

    submitted: str = ""
    extensions: Sequence[str] = ()
    granted: Sequence[str] = ()

    @property
    def is_extended(self) -> bool:
        """Whether it has an extension of either kind."""
        return bool(self.extensions or self.granted)


@dataclass(frozen=True)
class LatePolicy:
    """A deadline, its penalty and its extensions.

    Each day that has begun costs a share of the marks earned.

    An extension is a new deadline, or a number of days. `timezone` is a name such as Europe/Berlin.
    """

    deadline: datetime
    percent_a_day: float = 0
    most_percent: float = 100
    extensions: dict[str, datetime | float] = field(default_factory=dict)
    timezone: str = ""

    @classmethod
    def parse(cls, late: Any, extensions: Any) -> Self:
        """Read a rubric's two tables, or raise ValueError."""
        if not isinstance(late, dict) or "deadline" not in late:
            raise ValueError(f"there must be a table [late] with a deadline, {_EXAMPLE}.")
        if not isinstance(extensions, dict):
            raise ValueError("extensions must be a table, which starts with the line [extensions].")
        if strays := sorted(late.keys() - set(_KEYS)):
            raise ValueError(f"{strays[0]} is not part of [late], which has {', '.join(_KEYS)}.")
        percents = {key: late[key] for key in _PERCENTS if key in late}
        for key, value in percents.items():
            if type(value) not in (int, float) or not 0 <= value <= 100:
                raise ValueError(f"{key} must be a number from 0 to 100. It is {value!r}.")
        deadline = _moment("deadline", late["deadline"])
        later = {name: _extension(name, value, deadline) for name, value in extensions.items()}
        zone = _zone_name(late["timezone"]) if "timezone" in late else ""
        return cls(deadline, **percents, extensions=later, timezone=zone)

    @property
    def has_a_penalty(self) -> bool:
        """Whether being late costs anything."""
        return self.percent(1) > 0

    def tables(self) -> dict[str, dict[str, Any]]:
        """Return the two tables of a rubric file."""
        late = {key: getattr(self, key) for key in _KEYS if key != "timezone" or self.timezone}
        return {"late": late, "extensions": self.extensions}

    def extensions_of(self, names: Iterable[str]) -> list[str]:
        """Return the entries of the table of extensions that are for any of these names."""
        folded = {name.casefold() for name in names if name}
        return [name for name in self.extensions if name.strip().casefold() in folded]

    def later_than_the_deadline(self, ends: Iterable[str]) -> list[str]:
        """Return those of a gradebook's due dates that are extensions, or that may be."""

        def is_later(end: str) -> bool:
            own, usual = self.local(datetime.fromisoformat(end)), self.local(self.deadline)
            return _without_zone(own) > _without_zone(usual)

        return [end for end in ends if end == UNKNOWN_END or is_later(end)]

    def due(self, timing: Timing) -> datetime:
        """Return a hand-in's own deadline."""
        ends = [self.local(end) + timedelta(days=more) for end, more in self._deadlines(timing)]
        return max(ends, key=_without_zone)

    def days_late(self, timing: Timing) -> int | None:
        """Count the days begun since a hand-in's own deadline. None means that it is not known."""
        if not timing.submitted:
            return None
        counts = [
            _days_late(timing.submitted, end.isoformat(), more, self.timezone)
            for end, more in self._deadlines(timing)
        ]
        if 0 in counts:
            return 0
        if None in counts or UNKNOWN_END in timing.granted:
            return None
        return min(filter(None, counts))

    def local(self, moment: datetime) -> datetime:
        """Return a time as the course's clock shows it, if the rubric says where that is."""
        return _on_the_clock(moment, ZoneInfo(self.timezone)) if self.timezone else moment

    def percent(self, days: float) -> float:
        """Return how much so many days cost."""
        return min(self.percent_a_day * days, self.most_percent)

    def _deadlines(self, timing: Timing) -> list[tuple[datetime, float]]:
        """Return each deadline that a hand-in may go by, as a time and the days to add to it."""
        extensions = [self.extensions[name] for name in timing.extensions]
        extensions += [datetime.fromisoformat(end) for end in timing.granted if end != UNKNOWN_END]
        return [
            (extension, 0) if isinstance(extension, datetime) else (self.deadline, extension)
            for extension in (0, *extensions)
        ]


@cache
def _days_late(submitted: str, deadline: str, more_days: float, timezone: str) -> int | None:
    """Count the days late. If no zone is named, the count must be the same in every likely zone."""
    came, due = datetime.fromisoformat(submitted), datetime.fromisoformat(deadline)
    counts = set()
    for zone in [ZoneInfo(timezone)] if timezone else _possible_zones(came, due):
        over = _on_the_clock(came, zone) - _on_the_clock(due, zone) - timedelta(days=more_days)
        counts.add(max(0, math.ceil(over / _A_DAY)))
    return counts.pop() if len(counts) == 1 else None


def _possible_zones(came: datetime, due: datetime) -> Sequence[tzinfo]:
    """Return the zones that the course could be in, to judge by the offsets in two times."""
    if not (came.tzinfo or due.tzinfo):
        return [UTC]  # Both are on the course's clock already, so any zone will do.
    if not (due.tzinfo and due.utcoffset()):
        return list(_zones().values())  # UTC is written anywhere in the world.

    def fits(moment: datetime, zone: tzinfo) -> bool:
        return moment.tzinfo is None or moment.astimezone(zone).utcoffset() == moment.utcoffset()

    zones = [zone for zone in _zones().values() if fits(due, zone)]
    return [zone for zone in zones if fits(came, zone)] or zones or [due.tzinfo]


@cache
def _zones() -> dict[str, ZoneInfo]:
    """Return the time zones by name, without Antarctica, where a station shifts by two hours."""
    names = (name for name in available_timezones() if not name.startswith("Antarctica/"))
    return {name: ZoneInfo(name) for name in names}


def _on_the_clock(moment: datetime, zone: tzinfo) -> datetime:
    """Return a time as a zone's clock shows it. One without a zone is taken to be so already."""
    return _without_zone(moment.astimezone(zone) if moment.tzinfo else moment)


def _without_zone(moment: datetime) -> datetime:
    return moment.replace(tzinfo=None)


def _zone_name(value: Any) -> str:
    names = {name.casefold(): name for name in available_timezones()}
    typed = str(value).strip().replace(" ", "_").casefold()
    if typed in names:
        return names[typed]
    close = difflib.get_close_matches(typed, names, n=1, cutoff=0.55)
    advice = f" Did you mean {names[close[0]]}?" if close else ""
    raise ValueError(f'timezone must be a name such as "Europe/Berlin". It is {value!r}.{advice}')


def _extension(name: str, value: Any, deadline: datetime) -> datetime | float:
    if isinstance(value, dict):
        raise ValueError(f"a name with a full stop needs quotes round it: see {name}.")
    if type(value) in (int, float) and 0 <= value <= MOST_DAYS:
        return float(value) if value % 1 else int(value)
    due = _moment(f"the extension of {name}", value)
    if _without_zone(due) < _without_zone(deadline):
        raise ValueError(f"the extension of {name} ends before the deadline.")
    return due


def _moment(what: str, value: Any) -> datetime:
    """Read a rubric's date or time. A date alone lasts until its midnight."""
    if isinstance(value, datetime):
        return value
    if isinstance(value, date):
        return datetime.combine(value, time(23, 59, 59))
    raise ValueError(f"{what} must be a date without quotes, {_EXAMPLE}. It is {value!r}.")
