"""Whose mark a hand-in earns."""

import time
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardkit.gradebook.owners import Claim, assign
from cardkit.gradebook.people import Person
from cardkit.marking.hand_ins.contents import Readme

PEOPLE = [
    Person("Aa, Ñu", "1", {"aa1"}, {"Team A"}),
    Person("Bb, Bo", "12", {"bb2"}, {"Team B"}),
    Person("Cc, Zoë Jo", "103", {"cc3", "cc_3"}, {"Team A"}),
    Person("Ed Ee", "104", {"ed"}),
    Person("Ff Ff", "105", {"ff9"}),
    Person("Ff Ff", "106", {"3"}),
]


def claim(name, system="", id="", sure=True, username="", partner="", signed="", **more):
    sources = more.pop("sources", () if system else (f"{name}.py",))
    key, readme = more.pop("key", name), Readme(signed, username, partner)
    return Claim(key, key, name, system, id, sure and bool(system), sources, readme, **more)


def outcome(found):
    """The ids of those who get the mark, or "?" if it is held."""
    return "?" if found.doubts else " ".join(person.id for person in found.people)


@pytest.mark.parametrize(
    ("one", "system", "owners"),
    [
        (claim("AA1"), "", "1"),
        (claim("nu_aa"), "", "1"),
        (claim("ed (1)"), "", "104"),
        (claim("104"), "canvas", "104"),
        (claim("104"), "moodle", "?"),
        (claim("Ff Ff"), "", "?"),
        (claim("Ff Ff", username="ff9"), "", "105"),
        (claim("Ff Ff", username="ed"), "", "?"),
        (claim("stranger"), "", "?"),
        (claim("lab", username="bb2"), "", "12"),
        (claim("lab", signed="Bo Bb"), "", "12"),
        (claim("lab", username="bb2", signed="Ed Ee"), "", "?"),
        (claim("team-a"), "", "1 103"),
        # Names that look like Canvas's, and records of the earlier release.
        (claim("hw_1_2_ann"), "canvas", "?"),
        (claim("aanu_1_5001_x"), "canvas", "1"),
        (claim("cczoejo_LATE_103_5001_x"), "", "103"),
        (claim("aanu_999_5001_x"), "canvas", "?"),
        (claim("hw", "canvas", "1", sure=False), "canvas", "?"),
        (claim("hw", "canvas", "1", sure=False, accepted=True), "canvas", "?"),
        (claim("aanu", "canvas", "1", sure=False), "canvas", "1"),
        # Canvas.
        (claim("renamed", "canvas", "1"), "canvas", "1"),
        (claim("renamed", "canvas", "1"), "", "?"),
        (claim("renamed", "canvas", "1"), "moodle", "?"),
        (claim("ffff", "canvas", "106"), "", "106"),
        (claim("aanu", "canvas", "999"), "canvas", "?"),
        (claim("aanu", "canvas", "999"), "", "1"),
        (claim("ed", "canvas", "1"), "canvas", "?"),
        (claim("teama", "canvas", "103"), "canvas", "1 103"),
        (claim("teama", "canvas", "104"), "canvas", "?"),
        (claim("anon_a1B2c", "canvas", "anon_a1B2c"), "canvas", "?"),
        (claim("anon_a1B2c", "canvas", "anon_a1B2c", username="ed"), "canvas", "104"),
        # Moodle.
        (claim("Team A", "moodle", "12"), "moodle", "1 103"),
        (claim("Team C", "moodle", "12"), "moodle", "?"),
        (claim("Team B-Bo Bb", "moodle", "12"), "moodle", "12"),
        (claim("Ff Ff", "moodle", "106"), "moodle", "106"),
        (claim("Bo Bb", "moodle", "77"), "moodle", "?"),
        (claim("Participant", "moodle", "12"), "moodle", "?"),
        # Blackboard and Brightspace.
        (claim("Any Name", "blackboard", "bb2"), "", "12"),
        (claim("Team A", "blackboard", "Team A"), "blackboard", "1 103"),
        (claim("Bo Bb", "blackboard", "other"), "blackboard", "?"),
        (claim("Bo Bb", "brightspace", "1"), "brightspace", "12"),
        (claim("Ff Ff", "brightspace", "105"), "brightspace", "?"),
        # The readme against the name.
        (claim("ed", username="ff9"), "", "?"),
        (claim("ed", username="ff9", signed="Ed Ee"), "", "?"),
        (claim("ed", username="ff9", partner="bb2", accepted=True), "", "104"),
        (claim("ed", username="ff9", partner="ed"), "", "104 105"),
        (claim("ed", username="ed, ff9"), "", "104 105"),
        (claim("edee", "canvas", "104", username="ff9", partner="bb2"), "canvas", "104"),
        # Partners.
        (claim("ed", partner="Bb, Bo"), "", "104 12"),
        (claim("ed", partner="Bb, Bo and aa1"), "", "104 12 1"),
        (claim("ed", partner="bb2, aa1"), "", "104 12 1"),
        (claim("ed", partner="bb2 aa1"), "", "104 12 1"),
        (claim("ed", partner="Ff Ff (ff9)"), "", "104 105"),
        (claim("ed", partner="Bo Bb (ff9)"), "", "104"),
        (claim("ed", partner="Ff Ff"), "", "104"),
        (claim("ed", partner="ed"), "", "104"),
        (claim("ed", partner="1"), "", "104"),
        # The instructor's word.
        (claim("ed", username="ed", partner="bb2", decided=("ff9", "Ñu Aa")), "", "105 1"),
        (claim("x", decided=("Team A",)), "", "1 103"),
        (claim("ed", decided=()), "", ""),
        (claim("ed", decided=("ed", "nobody")), "", "?"),
    ],
)
def test_one_hand_in(one, system, owners):
    assert outcome(assign([one], PEOPLE, system)[one.key]) == owners


def test_anonymous_moodle_goes_by_id():
    people = [Person(f"Teilnehmer/in{n}", n, {f"teilnehmer/in{n}"}) for n in ("1", "12")]
    found = assign([claim("Teilnehmerin", "moodle", "12")], people, "moodle")
    assert outcome(found["Teilnehmerin"]) == "12"


def test_a_blackboard_username_that_could_begin_in_two_places_is_held():
    sources = ("Lab_cc_3_attempt_2026-10-01-09-30-00_x.py",)
    one = claim("Lab_cc_3", "blackboard", "Lab_cc_3", sure=False, sources=sources)
    assert outcome(assign([one], PEOPLE)[one.key]) == "?"
    assert outcome(assign([one], PEOPLE[:5])[one.key]) == "103"


@pytest.mark.parametrize(
    ("claims", "owners"),
    [
        ([claim("ed"), claim("ed (1)")], ["?", "?"]),
        ([claim("ed"), claim("x", decided=("ed",))], ["?", "?"]),
        ([claim("Team A"), claim("aa1")], ["103", "1"]),
        ([claim("Team A"), claim("team_a")], ["?", "?"]),
        ([claim("Team A"), claim("ed", partner="aa1")], ["1 103", "104"]),
        ([claim("ed", partner="bb2"), claim("bb2", partner="ed")], ["104", "12"]),
        ([claim("ed", partner="bb2"), claim("aa1", partner="bb2")], ["104", "1"]),
    ],
)
def test_own_beats_group_beats_partner(claims, owners):
    assert list(map(outcome, assign(claims, PEOPLE).values())) == owners


@pytest.mark.parametrize(
    ("one", "words"),
    [
        (claim("ed", partner="zz; yy"), "partner zz matches no one person"),
        (claim("ed", username="zz9"), "its readme says zz9"),
        (claim("edee", "canvas", "104", username="ff9"), "its readme says Ff Ff"),
        (claim("team_9", "canvas", "104"), "by id alone"),
    ],
)
def test_what_does_not_hold_a_mark_is_still_said(one, words):
    found = assign([one], PEOPLE, "canvas")[one.key]
    assert outcome(found) == "104" and words in found.remarks[0]


@pytest.mark.parametrize(
    ("one", "doubts"),
    [
        (claim("ed", username="ff9"), ["its readme says ff9"]),
        (claim("ed", username="ff9", accepted=True), []),
        (claim("ed", username="ff9", decided=("ff9",)), []),
        (claim("ed", username="ff9", partner="ed"), []),
        (claim("ed", username="ee4", signed="Ed Ee"), []),
        (claim("ed (1)", username="Ed@x.example"), []),
        (claim("hw_1_2_ed", username="ed"), []),
        (claim("eeed_104_5001_x", username="ee4", signed="Ed Ee"), []),
        (claim("ee4", signed="Ed Ee"), []),
        (claim("eeed", "canvas", "104", username="ff9"), []),
    ],
)
def test_without_a_class_list(one, doubts):
    found = assign([one], None)[one.key]
    assert (found.people, found.doubts) == ([], doubts)


TEXTS = st.sampled_from(["", "aa1", "ed", "ff9", "Ff Ff", "Team A", "Bo Bb", "ed; bb2", "x; y"])
FACTS = st.tuples(
    TEXTS,
    st.sampled_from(["", "canvas", "moodle", "blackboard", "brightspace"]),
    st.sampled_from(["1", "12", "104", "ed"]),
    st.booleans(),
    *[TEXTS] * 3,
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(FACTS, max_size=6), st.sampled_from(["", "canvas", "moodle", "blackboard"]))
def test_nobody_gets_two_marks_and_the_order_does_not_matter(facts, system):
    claims = [claim(*one, key=str(n)) for n, one in enumerate(facts)]
    found, backwards = assign(claims, PEOPLE, system), assign(claims[::-1], PEOPLE, system)
    owned = Counter(person for one in found.values() for person in one.people)
    for key, one in found.items():
        assert one.doubts or all(owned[person] == 1 for person in one.people)
        assert outcome(one) == outcome(backwards[key])
        assert not any("; " in phrase for phrase in one.doubts + one.remarks)


def test_a_thousand_by_a_thousand():
    people = [Person(f"Given{n} Family{n}", str(n), {f"u{n}"}, {f"g{n // 4}"}) for n in range(1000)]
    claims = [claim(f"u{n}", username=f"u{n}", partner=f"u{n ^ 1}") for n in range(1000)]
    start = time.process_time()
    found = assign(claims, people)
    assert time.process_time() - start < 2
    assert [one.people for one in found.values()] == [[person] for person in people]
