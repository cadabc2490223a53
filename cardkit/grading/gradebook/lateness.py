"""A rubric's deadline, what a late day costs, and who has an extension."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import Any, Self

_KEYS = ("deadline", "percent_a_day", "most_percent")
_EXAMPLE = "such as 2026-10-01 or 2026-10-01 17:00"
_A_DAY = timedelta(days=1)
MOST_DAYS = 1000


@dataclass(frozen=True)
class Lateness:
    """Each day that has begun costs a share of the marks earned."""

    deadline: datetime
    percent_a_day: float = 0
    most_percent: float = 100
    extensions: dict[str, datetime] = field(default_factory=dict)

    @classmethod
    def parse(cls, late: Any, extensions: Any) -> Self:
        """Read a rubric's two tables, or raise ValueError."""
        if not isinstance(late, dict) or "deadline" not in late:
            raise ValueError(f"there must be a table [late] with a deadline, {_EXAMPLE}.")
        if not isinstance(extensions, dict):
            raise ValueError("extensions must be a table, which starts with the line [extensions].")
        if strays := sorted(late.keys() - set(_KEYS)):
            raise ValueError(f"{strays[0]} is not part of [late], which has {', '.join(_KEYS)}.")
        percents = {key: late[key] for key in _KEYS[1:] if key in late}
        for key, value in percents.items():
            if type(value) not in (int, float) or not 0 <= value <= 100:
                raise ValueError(f"{key} must be a number from 0 to 100. It is {value!r}.")
        deadline = _moment("deadline", late["deadline"])
        later = {name: _extended(name, value, deadline) for name, value in extensions.items()}
        return cls(deadline, **percents, extensions=later)

    def tables(self) -> dict[str, dict[str, Any]]:
        """Return the two tables of a rubric file."""
        return {"late": {key: getattr(self, key) for key in _KEYS}, "extensions": self.extensions}

    def due(self, names: Iterable[str]) -> datetime:
        """Return the deadline of a hand-in that has the extensions under these names."""
        return max((self.extensions[name] for name in names), default=self.deadline, key=_on_a_wall)

    def percent(self, days: float) -> float:
        """Return how much so many days cost."""
        return min(self.percent_a_day * days, self.most_percent)


def days_late(submitted: str, due: datetime) -> int:
    """Count the days begun. Unless both times have a zone, they are taken to be in the same."""
    came = datetime.fromisoformat(submitted)
    over = came - due if came.tzinfo and due.tzinfo else _on_a_wall(came) - _on_a_wall(due)
    return max(0, math.ceil(over / _A_DAY))


def _on_a_wall(moment: datetime) -> datetime:
    return moment.replace(tzinfo=None)


def _extended(name: str, value: Any, deadline: datetime) -> datetime:
    if isinstance(value, dict):
        raise ValueError(f"a name with a full stop needs quotes round it: see {name}.")
    if type(value) in (int, float) and 0 <= value <= MOST_DAYS:
        return deadline + timedelta(days=value)
    if _on_a_wall(due := _moment(f"the extension of {name}", value)) < _on_a_wall(deadline):
        raise ValueError(f"the extension of {name} ends before the deadline.")
    return due


def _moment(what: str, value: Any) -> datetime:
    """A date alone lasts until its midnight."""
    if isinstance(value, datetime):
        return value
    if isinstance(value, date):
        return datetime.combine(value, time(23, 59, 59))
    raise ValueError(f"{what} must be a date without quotes, {_EXAMPLE}. It is {value!r}.")
