"""Find the pairs of a class that are too alike, and leave out those with an innocent reason."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from cardkit.gradebook.identity import namesakes
from cardkit.gradebook.people import Person, is_called, words
from cardkit.gradebook.rows import Row
from cardkit.gradebook.similarity.excerpts import MarkedExercises, Work, lines_in
from cardkit.gradebook.similarity.fingerprints import code_of
from cardkit.gradebook.similarity.matching import (
    ANSWER,
    PROGRAM,
    WORKBOOKS,
    Fingerprints,
    matches_among,
)

# So many lines of worked answers, with the very same names, are no accident: as the whole of a
# hand-in, or as one answer among others.
_PASTED_IN_ALL, _PASTED_IN_ONE = 8, 15


@dataclass(frozen=True)
class Pair:
    """The keys of two hand-ins, of which `second` is empty for the worked answer.

    `names` are the exercises or projects in which they are alike, the most shared first.
    """

    first: str
    second: str
    share: float
    names: list[str]


def pairs_among(works: Iterable[tuple[str, Work]], marked_exercises: MarkedExercises) -> list[Pair]:
    """Return the pairs, the most alike first. Only fingerprints are kept in memory."""
    keys, sets = [], defaultdict[str, list[Sequence[int]]](list)
    pairs: dict[tuple[str, str], Pair] = {}
    worked = {name: lines_in(excerpts) for name, excerpts in marked_exercises.worked.items()}
    for key, work in works:
        keys.append(key)
        if pasted := _pasted(work, worked):
            pairs[key, ""] = Pair(key, "", 1, pasted)
        for name in work:
            sets[name].append(array("q", marked_exercises.evidence(work, name)))
    for first, second, share, names in _matches(sets, marked_exercises) if keys else ():
        ends = keys[first], "" if second is None else keys[second]
        known = pairs.setdefault(ends, Pair(*ends, round(share, 3), []))
        known.names.extend([name for name in names if name not in known.names])
    return sorted(pairs.values(), key=lambda pair: (not pair.second, -pair.share))


def _pasted(work: Work, worked: Mapping[str, set[str]]) -> list[str]:
    """Name the worked answers that are there word for word, unless chance could explain it."""
    names = [name for name, lines in worked.items() if lines and lines <= lines_in(work[name])]
    are_all_there = len(names) == sum(map(bool, worked.values()))
    if are_all_there and sum(len(worked[name]) for name in names) >= _PASTED_IN_ALL:
        return names
    return [name for name in names if len(worked[name]) >= _PASTED_IN_ONE]


def _matches(
    sets: Mapping[str, Sequence[Sequence[int]]], marked_exercises: MarkedExercises
) -> Iterator[tuple[int, int | None, float, list[str]]]:
    """Compare all the answers together, since short ones may add up, and then each by itself."""
    models = {name: marked_exercises.evidence(marked_exercises.worked, name) for name in sets}
    if len(names := marked_exercises.exercises) > 1:
        answers = [{name: sets[name][n] for name in names} for n in range(len(sets[names[0]]))]
        model = {name: models[name] for name in names}
        for match in matches_among(list(map(_together, answers)), _together(model), WORKBOOKS):
            other = model if match.second is None else answers[match.second]
            yield *match, _alike_in(answers[match.first], other)
    for name in sets:
        threshold = PROGRAM if name in marked_exercises.projects else ANSWER
        for match in matches_among(sets[name], models[name], threshold):
            yield *match, [name]


def _together(answers: Mapping[str, Iterable[int]]) -> Sequence[int]:
    """Return the fingerprints of all the answers, salted so that only one exercise's can match."""
    salted = [(code_of(name), found) for name, found in answers.items()]
    return array("q", [fingerprint ^ salt for salt, found in salted for fingerprint in found])


def _alike_in(first: Mapping[str, Fingerprints], second: Mapping[str, Fingerprints]) -> list[str]:
    """Name the answers of which over half is shared, the most shared first."""
    shared = {name: len(set(first[name]).intersection(second[name])) for name in first}
    alike = [name for name in first if 2 * shared[name] > min(len(first[name]), len(second[name]))]
    return sorted(alike, key=lambda name: -shared[name])


def worth_a_look(pairs: Iterable[Pair], rows: Mapping[str, Row]) -> list[Pair]:
    """Leave out partners, and two hand-ins that are or may be one student's."""
    rivals = namesakes(row.entry for row in rows.values())

    def is_explained(first: Row, second: Row) -> bool:
        are_namesakes = any(other is second.entry for other in rivals.get(first.entry.key, ()))
        return (
            bool(are_namesakes and first.doubts and second.doubts)
            or not set(first.people).isdisjoint(second.people)
            or _names_as_partner(first, second)
            or _names_as_partner(second, first)
        )

    current = (pair for pair in pairs if pair.first in rows and (pair.second or pair.first) in rows)
    return [p for p in current if not (p.second and is_explained(rows[p.first], rows[p.second]))]


def _names_as_partner(row: Row, other: Row) -> bool:
    """Whether a readme names the owner of another hand-in, by a full name or by a login."""
    if not (said := row.entry.readme.partner):
        return False
    readme, record = other.entry.readme, other.entry.record
    names = [other.student, record.name, readme.name, *other.given_to]
    names += [person.name for person in other.people]
    logins = [record.name, record.id, readme.username.partition("@")[0]]
    logins += [login for person in other.people for login in person.logins]
    spaced = f" {' '.join(words(said))} "
    return any(name and is_called(Person(name), said) for name in names) or any(
        len(login) > 2 and f" {' '.join(words(login))} " in spaced for login in logins
    )


def groups_of(pairs: Iterable[Pair]) -> dict[str, int]:
    """Number the groups of hand-ins that pairs link together, and return each member's number."""
    links = defaultdict(list)
    for pair in (pair for pair in pairs if pair.second):
        links[pair.first].append(pair.second)
        links[pair.second].append(pair.first)
    groups, count = dict[str, int](), 0
    for start in (key for key in links if key not in groups):
        count, waiting = count + 1, [start]
        while waiting:
            if (key := waiting.pop()) not in groups:
                groups[key] = count
                waiting += links[key]
    return groups
