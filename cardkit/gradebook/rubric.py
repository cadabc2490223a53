"""What each exercise is worth, and what is left to a marker."""

import difflib
import json
import math
import re
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from cardkit.catalogue.courses import PARTS, Course
from cardkit.checker.project import exercise_of, is_a_milestone
from cardkit.checker.suites.examination import obstacle_in_the_task
from cardkit.checker.suites.kind import MISSES_BUGS
from cardkit.common.text import decode
from cardkit.common.usage import UsageError
from cardkit.common.wording import listed
from cardkit.gradebook.criteria import (
    Criterion,
    Scheme,
    is_a_scheme,
    require_advice_once,
    require_points,
    toml_key,
)
from cardkit.gradebook.lateness import LatePolicy
from cardkit.marking.result import Result

STUDENT, TOTAL, REMARKS = "student", "total", "remarks"
DAYS_LATE, ANSWER, ROW_KEY = "days late", "your decision", "row key"
_TABLES = ("points", "extra_credit", "by_hand")
_SWITCHES = ("credit_by_method", "one_bug_costs_once")
_SLIPS = {
    r"(^|= *)[“”„‘’]": 'Use straight quotes, as in "Dead code".',
    r"^\w[^\"'=]* \w[^\"'=]*=": 'A name with a space needs quotes, as in "Dead code".',
    r"= *\d+,\d": "Write a number with a decimal point, as in 1.5.",
    r"\{[^}]*$": "All that is between { and } must be on one line.",
    r"\b(says|advice) *= *\[? *\w": "Words need quotes around them.",
    r"[\d\"] +(says|advice|off|points) *=": "A comma is missing.",
}


@dataclass(frozen=True)
class Rubric:
    """The points for each column of the sheet, and the rules for part marks and lateness.

    Extra credit counts towards a total, but not towards what the total is out of.

    `schemes` are those of the `by_hand` columns that have one.
    """

    title: str
    points: dict[str, float]
    extra_credit: dict[str, float]
    by_hand: dict[str, float]
    credit_by_method: bool = False
    one_bug_costs_once: bool = False
    late: LatePolicy | None = None
    schemes: dict[str, Scheme] = field(default_factory=dict)

    @cached_property
    def criteria(self) -> dict[str, Criterion]:
        """The levels and items of every column, by id."""
        return {entry.id: entry for scheme in self.schemes.values() for entry in scheme.criteria}

    @property
    def exercises(self) -> dict[str, float]:
        """Every exercise that is checked, and every milestone of a project, with its worth."""
        return self.points | self.extra_credit

    @property
    def columns(self) -> dict[str, float]:
        """Everything that gets a mark, with the most that it can be."""
        return self.exercises | self.by_hand

    @property
    def out_of(self) -> float:
        """Full marks."""
        return math.fsum([*self.points.values(), *self.by_hand.values()])

    def earned(self, name: str, result: Result) -> float:
        """Return what the checker gives for an answer."""
        if result.status == "passed":
            return self.exercises[name]
        share = max(self._own_share(result), self._retried_share(result))
        return self.exercises[name] if share == 1 else round(self.exercises[name] * share, 2)

    def explain(self, name: str, result: Result) -> str:
        """Say why an answer that did not pass earns something, if it does."""
        own, retried = self._own_share(result), self._retried_share(result)
        if result.status == "passed" or not (own or retried):
            return ""
        if result.mistake == MISSES_BUGS:
            return f"The bugs that were caught earn {own:.0%} of the marks for `{name}`."
        if retried <= own:
            return f"The methods that work earn {own:.0%} of the marks for `{name}`."
        earlier = " and ".join(f"`{name}`" for name in result.stand_ins)
        outcome = "passes" if retried == 1 else f"earns {retried:.0%} of its marks"
        return (
            f"One bug costs once. With a right {earlier} in place of yours, `{name}` {outcome}, "
            "and that is what counts."
        )

    def _own_share(self, result: Result) -> float:
        return result.share if self.credit_by_method or result.mistake == MISSES_BUGS else 0

    def _retried_share(self, result: Result) -> float:
        counts = self.one_bug_costs_once and (self.credit_by_method or result.retried == 1)
        return result.retried if counts else 0

    def label(self, name: str) -> str:
        """Return an exercise's name as a list of marks shows it."""
        return f"{name} (extra credit)" if name in self.extra_credit else name

    def only(self, names: Collection[str]) -> Self:
        """Return the rubric for some of its exercises."""

        def kept(table: dict[str, float]) -> dict[str, float]:
            return {name: worth for name, worth in table.items() if exercise_of(name) in names}

        return replace(self, points=kept(self.points), extra_credit=kept(self.extra_credit))

    def toml(self) -> str:
        """Return the text of a rubric file."""
        lines = [f"title = {json.dumps(self.title, ensure_ascii=False)}"]
        lines += [f"{switch} = {json.dumps(getattr(self, switch))}" for switch in _SWITCHES]
        tables = {table: getattr(self, table) for table in _TABLES}
        if self.schemes:
            del tables["by_hand"]
        for table, entries in (tables | (self.late.tables() if self.late else {})).items():
            lines += ["", f"[{table}]"]
            for name, value in entries.items():
                text = json.dumps(value) if isinstance(value, str) else value
                lines.append(f"{toml_key(name)} = {text}")
        if self.schemes:
            for name, most in self.by_hand.items():
                lines += self.schemes.get(name, Scheme(most)).toml(name)
        return "\n".join(lines) + "\n"


def choose_rubric(course: Course, part: str | None, path: Path | None) -> Rubric:
    """Return the instructor's rubric, or a game's own, or else a point for each exercise."""
    lessons = course.part(part) if part else course.lessons
    names = [name for lesson in lessons for name in lesson.names if name not in course.tested]
    if path:
        return _rubric_at(path, course, names, part)
    wanted = course.part_called(part) if part else ""
    if course.edition and (text := course.edition.rubrics.get(wanted)):
        return parse_rubric(text, f"the rubric {wanted}", course)
    if shipped := PARTS.get(wanted):
        return parse_rubric(shipped.rubric_text, shipped.rubric, course).only(names)
    if part:
        return _a_point_each(lessons[0].title, names, course)
    whole = course.edition.title if course.edition else "The whole course"
    return _a_point_each(whole, course.in_workbooks or names, course)  # Projects have their own.


def _rubric_at(path: Path, course: Course, names: Collection[str], part: str | None) -> Rubric:
    """Return as much of an instructor's rubric as is about these exercises, or their tests."""
    if not path.is_file():
        raise UsageError(f"There is no rubric {path}.")
    tests = [name for name, subject in course.tested.items() if subject in names]
    rubric = parse_rubric(decode(path.read_bytes()), path.name, course).only([*names, *tests])
    if not rubric.exercises:
        raise UsageError(f"{path.name} has no exercise{f' of part {part}' if part else ''}.")
    return rubric


def _a_point_each(title: str, names: Collection[str], course: Course) -> Rubric:
    extra = {name: 1.0 for name in names if course.optional(name)}
    points = {name: 1.0 for name in names if name not in extra}
    rubric = Rubric(title, points, extra, {}, credit_by_method=True, one_bug_costs_once=True)
    return _by_milestone(rubric, course)


def _by_milestone(rubric: Rubric, course: Course) -> Rubric:
    """Share what a whole project is worth evenly among its milestones, to a hundredth."""

    def shared(table: dict[str, float], is_extra: bool) -> Iterator[tuple[str, float]]:
        for name, worth in table.items():
            if name not in course.projects:
                yield name, worth
                continue
            columns = course.columns_of(name, is_extra) or course.columns_of(name, extra=False)
            if twice := sorted(rubric.exercises.keys() & set(columns)):
                raise ValueError(
                    f"{twice[0]} gets points twice, since {name} gets some as a whole."
                )
            share = round(worth / len(columns), 2)
            yield from ((column, share) for column in columns[:-1])
            yield columns[-1], round(worth - share * (len(columns) - 1), 2)

    points, extra = dict(shared(rubric.points, False)), dict(shared(rubric.extra_credit, True))
    return replace(rubric, points=points, extra_credit=extra)


def column_key(title: str) -> str:
    """Return what stays of a column's title when it is tidied up, as `Format Board`."""
    return re.sub(r"[\s_-]+", " ", title.casefold()).strip()


def parse_rubric(text: str, name: str, course: Course) -> Rubric:
    """Read a rubric, or say what is wrong in the file of this name."""
    text = text.replace("\xa0", " ")  # Text that is copied from a web page has these for spaces.
    # TOML before 1.1 insists on the seconds, which nobody types in a deadline.
    text = re.sub(r"(?m)(= *\d{4}-\d\d-\d\d[T ]\d\d:\d\d)(?![:\d])", r"\1:00", text)
    try:
        rubric = _by_milestone(_rubric_from(tomllib.loads(text), Path(name).stem), course)
        _require_known_exercises(rubric, course)
        _require_distinct_columns(rubric)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"In {name}: {error}{_about_the_line(error, text)}") from None
    except ValueError as error:
        raise UsageError(f"In {name}: {error}") from None
    return rubric


def _about_the_line(error: tomllib.TOMLDecodeError, text: str) -> str:
    """Quote the line that TOML could not read, and name the slip if it is a usual one."""
    if not (place := re.search(r"at line (\d+)", str(error))):
        return ""
    line = text.split("\n")[int(place[1]) - 1].strip()
    causes = (cause for pattern, cause in _SLIPS.items() if re.search(pattern, line))
    return f"\n  {line}\n{next(causes, '')}".rstrip()


def _rubric_from(stored: dict[str, Any], usual_title: str) -> Rubric:
    tables = (*_TABLES, "late", "extensions")
    if strays := sorted(stored.keys() - {"title", *_SWITCHES, *tables}):
        known = ", ".join([*_SWITCHES, *(f"[{table}]" for table in tables)])
        raise ValueError(f"{strays[0]} is not part of a rubric, which has a title, {known}.")
    switches = {switch: stored.get(switch, False) for switch in _SWITCHES}
    for switch, value in switches.items():
        if not isinstance(value, bool):
            raise ValueError(f"{switch} must be true or false, without quotes.")
    late = None
    if stored.keys() & {"late", "extensions"}:
        late = LatePolicy.parse(stored.get("late"), stored.get("extensions", {}))
    by_hand, schemes = _schemes(stored.get("by_hand", {}))
    points, extra = (_table(stored.get(table, {}), table) for table in ("points", "extra_credit"))
    title = str(stored.get("title", usual_title))
    return Rubric(title, points, extra, by_hand, **switches, late=late, schemes=schemes)


def _schemes(table: Any) -> tuple[dict[str, float], dict[str, Scheme]]:
    """Return the most that each column of `[by_hand]` can be, and the schemes among them."""
    entries = table if isinstance(table, dict) else {}
    schemes = {name: Scheme.parse(name, v) for name, v in entries.items() if is_a_scheme(v)}
    require_advice_once(schemes.values())
    maxima = {name: scheme.out_of for name, scheme in schemes.items()}
    by_hand = _table(table | maxima if maxima else table, "by_hand")
    return by_hand, {name: s for name, s in schemes.items() if s.criteria or s.advice}


def _require_known_exercises(rubric: Rubric, course: Course) -> None:
    for column in rubric.exercises:
        if (exercise := exercise_of(column)) in course.projects:
            columns = [*course.columns_of(exercise, False), *course.columns_of(exercise, True)]
            if column not in columns:
                raise ValueError(
                    f"there is no milestone {column}. There are {listed(columns, 'and')}."
                )
        elif is_a_milestone(column) and exercise in course:
            raise ValueError(f"{exercise} is no project, so it has no milestone {column}.")
        if not course.lesson_for(exercise):
            close = difflib.get_close_matches(exercise, course.lesson_of, n=1)
            advice = f"Did you mean {close[0]}?" if close else "Does it belong in [by_hand]?"
            raise ValueError(f"no exercise is called {exercise}. {advice}")
        subject = course.tested.get(exercise)
        if subject and (obstacle := obstacle_in_the_task(course[subject])):
            raise ValueError(f"{exercise} cannot be marked. {subject} {obstacle.value}")


def _require_distinct_columns(rubric: Rubric) -> None:
    fixed = [STUDENT, TOTAL, REMARKS, ANSWER, ROW_KEY, *([DAYS_LATE] if rubric.late else [])]
    titles = (*fixed, *rubric.points, *rubric.extra_credit, *rubric.by_hand)
    columns = [title.strip().lower() for title in titles]
    if twice := [column for column in columns if columns.count(column) > 1 or not column]:
        raise ValueError(f"two columns would be called {twice[-1]!r}.")


def _table(table: Any, name: str) -> dict[str, float]:
    if not isinstance(table, dict):
        raise ValueError(f"{name} must be a table, which starts with the line [{name}].")
    table = dict(_with_dots(table))
    for key, worth in table.items():
        if key in _SWITCHES:
            raise ValueError(f"{key} belongs at the top, above the first table.")
        require_points(worth, key)
    return dict(table)


def _with_dots(table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yield a table's entries with their dots restored. TOML reads `a.b = 1` as an inner table."""
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from ((f"{key}.{inner}", worth) for inner, worth in value.items())
        else:
            yield key, value
