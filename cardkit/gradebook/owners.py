"""Decide whose mark each hand-in earns, and say so when that is in doubt."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Self

from cardkit.common.text import original_name
from cardkit.common.wording import listed
from cardkit.gradebook.people import Directory, Person, is_called, letters, words
from cardkit.marking.hand_ins.contents import Readme
from cardkit.marking.hand_ins.downloads import claims as claims_in
from cardkit.marking.hand_ins.downloads import readings

_AND = re.compile(r"[;&+/]|\band\b")
_BRACKETED = re.compile(r"(.+?)\s*[(<](.+)[)>]")
_NAMED = 3

_Meanings = list[tuple[str, str, str]]
"""The system, the id and the name that a hand-in's file names may stand for."""


@dataclass(frozen=True)
class Claim:
    """One hand-in, or a row typed by hand.

    `decided` are the names, logins or ids that the instructor gave. They replace all other
    evidence. With `accepted`, the file's own name or id stands whatever the readme says.
    """

    key: str
    label: str
    name: str
    system: str = ""
    id: str = ""
    sure: bool = False
    sources: tuple[str, ...] = ()
    readme: Readme = Readme()
    decided: tuple[str, ...] | None = None
    accepted: bool = False


@dataclass
class Ownership:
    """Who gets the mark, the author first. With any doubt, nobody gets it yet."""

    people: list[Person] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    # The partners in its readme who match no one person.
    strangers: Sequence[str] = ()


class _Tie(IntEnum):
    """What ties a person to a hand-in. The stronger wins."""

    PARTNER = 1
    GROUP = 2
    OWN = 3


@dataclass
class _Attribution:
    ties: dict[Person, _Tie] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    strangers: Sequence[str] = ()


@dataclass
class _OwnerMatch:
    """Whom a hand-in's own name or id points at. Several who are no group are candidates."""

    people: list[Person] = field(default_factory=list)
    tie: _Tie = _Tie.OWN
    from_download: bool = False
    doubt: str = ""
    remark: str = ""


@dataclass(frozen=True)
class _Signature:
    """Whom a readme names. It `is_at_odds` if its name and its username are different people's.

    `strangers` are the partners that match no one person.
    """

    authors: list[Person]
    partners: list[Person]
    strangers: list[str]
    is_at_odds: bool

    @classmethod
    def of(cls, readme: Readme, directory: Directory, system: str) -> Self:
        """Look a readme's lines up in the class."""
        by_username, _ = _people_in(readme.username, directory, system)
        by_name, _ = _people_in(readme.name, directory, system)
        partners, strangers = _people_in(readme.partner, directory, system)
        is_at_odds = bool(by_username and by_name) and set(by_username).isdisjoint(by_name)
        return cls(list(dict.fromkeys(by_username + by_name)), partners, strangers, is_at_odds)


def assign(
    claims: Sequence[Claim], people: Sequence[Person] | None, system: str = ""
) -> dict[str, Ownership]:
    """Return each claim's owners, by its key. `system` is that of the people's gradebook."""
    if people is None:
        by_key = {claim.key: _without_a_list(claim) for claim in claims}
    else:
        directory = Directory(people)
        by_key = {claim.key: _find(claim, directory, system) for claim in claims}
        _settle(by_key, {claim.key: claim.label for claim in claims})
    return {
        key: Ownership(
            list(evidence.ties),
            _phrases(evidence.doubts),
            _phrases(evidence.remarks),
            evidence.strangers,
        )
        for key, evidence in by_key.items()
    }


def _phrases(phrases: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(phrase.replace(";", ",") for phrase in phrases))


def _without_a_list(claim: Claim) -> _Attribution:
    """Only a username can be compared with a file's name, or with Blackboard's."""
    readme = claim.readme
    if claim.decided is not None or claim.accepted or not readme.username:
        return _Attribution()
    names = [original_name(claim.name), claim.id, *(name for *_, name in claims_in(claim.sources))]
    said = (readme.username.partition("@")[0], readme.name, readme.partner)
    if claim.system not in ("", "blackboard") or any(_alike(a, b) for a in names for b in said):
        return _Attribution()
    phrase = [f"its readme says {readme.username}"]
    return _Attribution(remarks=phrase) if claim.system else _Attribution(doubts=phrase)


def _alike(name: str, other: str) -> bool:
    ours, theirs = set(words(name)), set(words(other))
    return bool(ours and theirs) and (
        ours <= theirs or theirs <= ours or is_called(Person(other), name)
    )


def _find(claim: Claim, directory: Directory, system: str) -> _Attribution:
    if claim.decided is not None:
        return _as_decided(claim.decided, directory)
    match = _match(claim, directory, system)
    if match.doubt:
        return _Attribution(doubts=[match.doubt])
    signature = _Signature.of(claim.readme, directory, system)
    evidence = _Attribution(remarks=[match.remark] if match.remark else [])
    if match.tie == _Tie.OWN and len(match.people) != 1:
        if doubt := _narrow_down(match, signature, claim):
            return _Attribution(doubts=[doubt])
        evidence.remarks.append(f"matched to {match.people[0].name} by its readme")
    evidence.ties = dict.fromkeys(match.people, match.tie)
    _add_the_readmes_people(evidence, signature, claim, match.from_download)
    return evidence


def _narrow_down(match: _OwnerMatch, signature: _Signature, claim: Claim) -> str:
    """Let the readme choose the author, where the name fits none or several. Return any doubt."""
    if signature.is_at_odds:
        return f"its readme names both {_names(signature.authors)}"
    fitting = [author for author in signature.authors if not match.people or author in match.people]
    if not fitting or (match.people and len(fitting) > 1):
        return _no_one(claim.name, match.people)
    match.people = fitting[:1]
    return ""


def _add_the_readmes_people(
    evidence: _Attribution, signature: _Signature, claim: Claim, from_download: bool
) -> None:
    """Add the partners, unless the readme is someone else's and leaves the owner out."""
    others = [author for author in signature.authors if author not in evidence.ties]
    named = signature.partners + ([] if signature.is_at_odds else signature.authors)
    if others and evidence.ties.keys().isdisjoint(named):
        if not claim.accepted:
            phrases = evidence.remarks if from_download else evidence.doubts
            phrases.append(f"its readme says {_names(others)}")
        return
    username = claim.readme.username
    if username and not signature.authors and not _alike(claim.name, username):
        evidence.remarks.append(f"its readme says {username}, who matches nobody")
    for partner in others + signature.partners:
        evidence.ties.setdefault(partner, _Tie.PARTNER)
    evidence.strangers = signature.strangers
    evidence.remarks += [f"partner {name} matches no one person" for name in signature.strangers]


def doubts_about_names(texts: Iterable[str], people: Sequence[Person]) -> list[str]:
    """Say which of the names that a marker has typed are not those of one person, or of a group."""
    return _as_decided(texts, Directory(people)).doubts


def _as_decided(texts: Iterable[str], directory: Directory) -> _Attribution:
    evidence = _Attribution()
    for text in texts:
        people = directory.matching(text)
        if len(people) == 1:
            evidence.ties[people[0]] = _Tie.OWN
        elif not people and (members := directory.members(text)):
            evidence.ties = dict.fromkeys(members, _Tie.GROUP) | evidence.ties
        else:
            evidence.doubts.append(_no_one(text, people))
    return evidence


def _match(claim: Claim, directory: Directory, system: str) -> _OwnerMatch:
    """Go by what the hand-in is called, and leave its readme aside."""
    meanings = [(claim.system, claim.id, claim.name)] if claim.system else []
    meanings += claims_in(claim.sources)
    if agreeing := _by_id_and_name(meanings, directory, system):
        return _OwnerMatch(agreeing, from_download=True)
    if claim.system == "blackboard":
        return _by_username(claim, [id for _, id, _ in meanings], directory, system)
    if numbered := _by_student_number(claim, directory):
        return numbered
    if claim.system:
        return _by_download(claim, directory, system)
    return _by_file_name(claim, meanings, directory, system)


def _by_id_and_name(meanings: _Meanings, directory: Directory, system: str) -> list[Person]:
    """Return those whom both the id and the name in a Canvas or Moodle download point at."""
    people = [
        person
        for source, id, name in meanings
        if source in ("canvas", "moodle") and system in (source, "")
        for person in directory.with_id(id)
        if is_called(person, name)
        or (source == "moodle" and letters(name + id) in map(letters, person.logins))
    ]
    return list(dict.fromkeys(people))


def _by_file_name(
    claim: Claim, meanings: _Meanings, directory: Directory, system: str
) -> _OwnerMatch:
    """Match a hand-in that is from no download."""
    for name in (claim.name, original_name(claim.name)):
        # A Moodle id belongs to one assignment, and no student knows theirs.
        if people := directory.matching(name, ids=system != "moodle"):
            return _OwnerMatch(people)
        if members := directory.members(name):
            return _OwnerMatch(members, _Tie.GROUP)
    names = [name for source, _, name in meanings if source != system]
    return _OwnerMatch(
        list(dict.fromkeys(person for name in names for person in directory.named(name)))
    )


def _by_student_number(claim: Claim, directory: Directory) -> _OwnerMatch | None:
    """Match a hand-in whose download has the school's number for the student, if anyone has it."""
    numbers = {reading.number for source in claim.sources for reading in readings(source)}
    people = [person for number in sorted(numbers) for person in directory.with_login(number)]
    if not people or directory.members(claim.name):
        return None
    named = directory.named(claim.name)
    if named and not set(named) & set(people):
        return _OwnerMatch(
            doubt=f"has the number of {_names(people)} but the name of {_names(named)}"
        )
    return _OwnerMatch(people, from_download=True)


def _by_download(claim: Claim, directory: Directory, system: str) -> _OwnerMatch:
    """Match a hand-in from a download whose id and name do not lead to one person together."""
    by_id = directory.with_id(claim.id) if claim.sure and claim.system == system == "canvas" else []
    if members := directory.members(claim.name):
        if outsiders := [person for person in by_id if person not in members]:
            return _OwnerMatch(
                doubt=f"handed in by {_names(outsiders)}, who is not in {claim.name}"
            )
        return _OwnerMatch(members, _Tie.GROUP, from_download=True)
    if by_id:
        if others := [
            person for person in directory.matching(claim.name, False) if person not in by_id
        ]:
            return _OwnerMatch(
                doubt=f"has the id of {_names(by_id)} but the name of {_names(others)}"
            )
        remark = f"matched to {_names(by_id)} by id alone (a group needs a class list)"
        return _OwnerMatch(by_id, from_download=True, remark=remark)
    named = directory.named(claim.name)
    comparable = claim.system == system != "brightspace" and claim.id.isdigit()
    if comparable and (claim.sure or named):
        return _OwnerMatch(doubt=f"nobody has both the name {claim.name} and the id {claim.id}")
    return _OwnerMatch(named, from_download=bool(named))


def _by_username(
    claim: Claim, usernames: list[str], directory: Directory, system: str
) -> _OwnerMatch:
    """Without a receipt, the start of a username may have been taken for part of the title."""
    if claim.sure:
        longer = [name for name in usernames if name.endswith(claim.id)]
        usernames = longer if claim.name == claim.id else [claim.id]
    find = directory.with_id if system == "blackboard" else directory.with_login
    if people := list(dict.fromkeys(person for username in usernames for person in find(username))):
        return _OwnerMatch(people, from_download=True)
    if members := next(filter(None, map(directory.members, usernames)), None):
        return _OwnerMatch(members, _Tie.GROUP, from_download=True)
    if system == "blackboard":
        return _OwnerMatch(doubt=_no_one(claim.id, []))
    named = directory.named(claim.name)
    return _OwnerMatch(named, from_download=bool(named))


def _people_in(text: str, directory: Directory, system: str) -> tuple[list[Person], list[str]]:
    """Return the people that a line of a readme names, and the parts that name no one person."""

    if text.isdigit() and len(text) < 4:  # A count of partners, more likely than an id.
        return [], [text]

    def only_person(part: str) -> list[Person]:
        forms = both.groups() if (both := _BRACKETED.fullmatch(part)) else (part,)
        fits = [found for form in forms if (found := directory.matching(form, system != "moodle"))]
        agreed = [person for person in fits[0] if person in fits[-1]] if fits else []
        return agreed if len(agreed) == 1 else []

    people, strangers = [], []
    for whole in [text] if only_person(text) else _AND.split(text):
        for part in map(str.strip, [whole] if only_person(whole.strip()) else whole.split(",")):
            logins = [directory.with_login(word) for word in part.split()]
            if found := only_person(part):
                people += found
            elif all(len(found) == 1 for found in logins) and not directory.named(part):
                people += [found[0] for found in logins]
            else:
                strangers.append(part)
    return people, strangers


def _settle(by_key: dict[str, _Attribution], labels: dict[str, str]) -> None:
    """Leave each person with one hand-in, or else put those that tie for them in doubt."""
    rivals: dict[Person, dict[str, _Tie]] = defaultdict(dict)
    for key, evidence in by_key.items():
        for person, tie in evidence.ties.items():
            rivals[person][key] = tie
    for person, ties in rivals.items():
        strongest = max(ties.values())
        best = [key for key, tie in ties.items() if tie == strongest]
        for key, tie in ties.items():
            evidence = by_key[key]
            others = _few([labels[rival] for rival in best[: _NAMED + 2] if rival != key])
            if not others:
                if tie == _Tie.PARTNER:
                    evidence.remarks.append(f"also counts for partner {person.name}")
            elif tie < strongest:
                del evidence.ties[person]
                evidence.remarks.append(f"does not count for {person.name}, who has {others}")
            elif tie == _Tie.PARTNER:
                del evidence.ties[person]
                evidence.remarks.append(
                    f"does not count for {person.name}, whom {others} names too"
                )
            else:
                evidence.doubts.append(f"shares {person.name} with {others}")


def _no_one(text: str, people: Sequence[Person]) -> str:
    if not people:
        return f"nobody in the class matches {text}"
    return f"several people match {text}: {_few([_told_apart(person) for person in people])}"


def _told_apart(person: Person) -> str:
    tag = person.id or max(sorted(person.logins), key=len, default="")
    return f"{person.name} ({tag})" if tag else person.name


def _names(people: Sequence[Person]) -> str:
    return _few([person.name for person in people])


def _few(names: list[str]) -> str:
    shown = names if len(names) <= _NAMED else [*names[:_NAMED], "more"]
    return listed(shown, "and") if shown else ""
