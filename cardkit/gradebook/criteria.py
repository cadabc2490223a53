"""The levels and items of a column that is marked by hand, as a rubric's file gives them."""

import difflib
import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

from cardkit.common.text import one_line
from cardkit.common.wording import listed
from cardkit.review.kinds import Kind

MAX_TEXT = 2000
_COLUMN_KEYS = ("out_of", "levels", "items", "advice")
_LEVEL = 'Clear = { points = 5, says = "Each function has one job." }'
_ITEM = '"Dead code" = { off = 1, says = "Some lines are never used." }'


@dataclass(frozen=True)
class Criterion:
    """A level, whose `points` a column starts from, or an item, whose `points` come off.

    `says` is for the student. `advice` are the kinds of note that suggest an item.
    """

    column: str
    name: str
    is_level: bool
    points: float
    says: str
    advice: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        """What decisions know it by. Unlike a comment's id, it is never a number."""
        return f"{self.column}/{self.name.casefold()}"


@dataclass(frozen=True)
class Scheme:
    """How one column is marked. `advice` are the kinds of note that go here and cost nothing."""

    out_of: float
    criteria: tuple[Criterion, ...] = ()
    advice: tuple[str, ...] = ()

    @classmethod
    def parse(cls, column: str, table: dict[str, Any]) -> Self:
        """Read the table `[by_hand.COLUMN]`, or raise ValueError."""
        where = f"[by_hand.{toml_key(column)}]"
        _require_keys(table, _COLUMN_KEYS, where)
        if "out_of" not in table:
            raise ValueError(f"{where} needs the most that it can be, as in out_of = 10.")
        out_of = require_points(table["out_of"], f"out_of in {where}")
        levels, items = (list(_criteria(column, table, kind)) for kind in ("levels", "items"))
        if items and not levels:  # Without it, nothing could say that no item applies.
            levels = [Criterion(column, "Full marks", True, out_of, "Less any points below.")]
        _require_sense([*levels, *items], out_of)
        return cls(out_of, (*levels, *items), _advice(table.get("advice", []), where))

    def toml(self, column: str) -> Iterator[str]:
        """Yield the lines that `parse` reads."""
        table = f"by_hand.{toml_key(column)}"
        yield from ["", f"[{table}]", f"out_of = {self.out_of}"]
        if self.advice:
            yield f"advice = {json.dumps(self.advice)}"
        for kind, points, is_level in (("levels", "points", True), ("items", "off", False)):
            if criteria := [entry for entry in self.criteria if entry.is_level == is_level]:
                yield from ["", f"[{table}.{kind}]"]
            for entry in criteria:
                says = json.dumps(entry.says, ensure_ascii=False)
                fields = f"{points} = {entry.points}, says = {says}"
                fields += f", advice = {json.dumps(entry.advice)}" if entry.advice else ""
                yield f"{toml_key(entry.name)} = {{ {fields} }}"


def is_a_scheme(value: object) -> bool:
    """Whether an entry of `[by_hand]` is a scheme. Other tables are columns with dots in them."""
    return isinstance(value, dict) and (
        not value
        or "out_of" in value
        or any(type(inner) not in (int, float) for inner in value.values())
    )


def require_advice_once(schemes: Iterable[Scheme]) -> None:
    """Refuse a kind of note that two items or columns lay claim to."""
    kinds: list[str] = []
    for scheme in schemes:
        kinds += [*scheme.advice, *(kind for item in scheme.criteria for kind in item.advice)]
    if twice := [kind for kind in kinds if kinds.count(kind) > 1]:
        raise ValueError(f"the advice {twice[0]} is listed twice. A note can go to one place only.")


def toml_key(name: str) -> str:
    """Return a name as a key, in quotes if it needs them."""
    return name if name.isascii() and name.isidentifier() else json.dumps(name, ensure_ascii=False)


def _criteria(column: str, table: dict[str, Any], kind: str) -> Iterator[Criterion]:
    entries, is_level = table.get(kind, {}), kind == "levels"
    example, points = (_LEVEL, "points") if is_level else (_ITEM, "off")
    if not isinstance(entries, dict):
        raise ValueError(
            f"the {kind} of {column} go under the line [by_hand.{toml_key(column)}.{kind}], "
            f"one a line, as in: {example}"
        )
    for name, fields in entries.items():
        where = f"the {kind[:-1]} {name!r} of {column}"
        if not isinstance(fields, dict) or not {points, "says"} <= fields.keys():
            raise ValueError(f"{where} needs `{points}` and `says`, as in: {example}")
        _require_keys(fields, (points, "says") if is_level else (points, "says", "advice"), where)
        worth = fields[points]
        if not is_level and type(worth) in (int, float):
            worth = abs(worth)  # As at the desk, 2 and -2 both take two points off.
        yield Criterion(
            column,
            _text(name, f"the name of {where}"),
            is_level,
            require_points(worth, f"`{points}` in {where}"),
            _text(fields["says"], f"`says` in {where}"),
            _advice(fields.get("advice", []), where),
        )


def _require_sense(criteria: list[Criterion], out_of: float) -> None:
    ids = [criterion.id for criterion in criteria]
    for criterion in criteria:
        column, name = criterion.column, criterion.name
        if ids.count(criterion.id) > 1:
            raise ValueError(f"{column} has two levels or items called {name!r}.")
        if criterion.points > out_of:
            raise ValueError(
                f"{name!r} has {criterion.points:g} points, but {column} is out of {out_of:g}."
            )
    best = max((criterion.points for criterion in criteria if criterion.is_level), default=out_of)
    if best < out_of:
        raise ValueError(
            f"{criteria[0].column} is out of {out_of:g}, but its best level gives {best:g}, "
            "so nobody could get full marks."
        )


def _require_keys(table: dict[str, Any], known: Collection[str], where: str) -> None:
    if strays := [key for key in table if key not in known]:
        raise ValueError(f"{strays[0]} is not part of {where}, which has {listed(known, 'and')}.")


def require_points(value: Any, what: str) -> float:
    """Return a rubric's number of points, or raise ValueError about `what` it is for."""
    if type(value) not in (int, float) or not 0 <= value < 1e9:
        raise ValueError(f"{what} must be a number from 0 up, without quotes. It is {value!r}.")
    return value  # type: ignore[no-any-return]


def _text(value: object, what: str) -> str:
    if not isinstance(value, str) or not 0 < len(text := one_line(value)) <= MAX_TEXT:
        raise ValueError(f"{what} must be some words in quotes, {MAX_TEXT:,} characters at most.")
    return text


def _advice(value: Any, where: str) -> tuple[str, ...]:
    kinds, known = value if isinstance(value, list) else [value], [kind.id for kind in Kind]
    for kind in kinds:
        if kind not in known:
            close = difflib.get_close_matches(str(kind), known, n=1)
            offer = f"Did you mean {close[0]}?" if close else f"There are {listed(known, 'and')}."
            raise ValueError(f"{where} lists the advice {kind!r}, which does not exist. {offer}")
    return tuple(kinds)
