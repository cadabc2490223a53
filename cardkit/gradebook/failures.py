"""Sort a class's failed answers by their mistake. Each is in exactly one group."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from cardkit.gradebook.rows import Row
from cardkit.gradebook.rubric import Rubric

EARLIER = "earlier-answer"
_TITLES = {EARLIER: "fails because of an earlier answer", "": "no mistake named"}


class Failure(NamedTuple):
    """The students whose answers to one exercise have one mistake, which may have no name."""

    exercise: str
    mistake: str
    rows: list[Row]

    @property
    def title(self) -> str:
        """The mistake in words."""
        return _TITLES.get(self.mistake) or self.mistake.replace("-", " ")

    @property
    def is_named(self) -> bool:
        """Whether there is something particular to teach again."""
        return self.mistake not in _TITLES


def failures_in(rows: Iterable[Row], rubric: Rubric) -> list[Failure]:
    """Return the groups, the commonest first."""
    groups = defaultdict(list)
    for row in rows:
        for name, result in row.entry.record.results.items():
            if result.status == "failed" and name in rubric.exercises:
                groups[name, EARLIER if result.retried == 1 else result.mistake or ""].append(row)
    found = [Failure(*which, rows) for which, rows in groups.items()]
    return sorted(found, key=lambda one: (-len(one.rows), one.exercise, one.mistake))
