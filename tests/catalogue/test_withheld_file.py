"""What goes into the students' file, and what is refused."""

import ast
import math
from collections import Counter, OrderedDict, deque
from datetime import date
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from textwrap import dedent

import pytest

from cardkit import card, cards
from cardkit.blackjack import link
from cardkit.catalogue.edition import Edition
from cardkit.catalogue.own_exercises import OWN_FILE, load_course, open_course
from cardkit.catalogue.withheld.hand_out import hand_out
from cardkit.catalogue.withheld.literals import decoded, encoded
from cardkit.checker import examine
from cardkit.common.usage import UsageError
from cardkit.marking.hand_ins.documents import as_document
from cardkit.marking.marking_job import Terms, mark_documents
from tests.classes import write
from tests.course import lecturer
from tests.course.releases import released
from tests.students import define

LECTURER = Path(lecturer.__file__)
TOP = """
import random
from cardkit.authoring import Case, Exercise, Lesson, Mistake
def one(reference, *cases, **more):
    return Exercise(reference=reference, cases=lambda rng: cases, hints=["Think."], **more)
"""


def own_file(folder, code):
    return write(folder, {"own/mine.py": TOP + dedent(code)}) / "own/mine.py"


@pytest.fixture(scope="module")
def first_week():
    return hand_out(LECTURER, ["01_any_of_ours", "11_first"], [])


def test_the_file_is_data_and_has_only_the_lessons_so_far(first_week):
    _, assignment = ast.parse(first_week.source).body
    assert [one["stem"] for one in ast.literal_eval(assignment.value)["lessons"]] == ["11_first"]
    assert not any(name in first_week.source for name in [*lecturer.SECOND.names, "is_red"])
    assert first_week.source.isascii()


def test_it_is_the_same_each_time(first_week):
    assert hand_out(LECTURER, ["11_first"], []) == first_week


def test_without_lessons_it_is_a_docstring():
    assert len(ast.parse(hand_out(LECTURER, [], []).source).body) == 1


def test_the_secrets_are_references_helpers_and_telling_wrong_answers(first_week):
    starts = [text.splitlines()[0] for text in first_week.secrets]
    wanted = ["def count_red(hand):", "def is_red(card):", "def counts_hearts(hand):", "@dataclass"]
    assert {*wanted, "def pairs(hand):"} <= {*starts}
    assert not {"lambda hand: len(hand)", "def hands(rng):"} & {*starts}
    assert all(text in LECTURER.read_text(encoding="utf-8") for text in first_week.secrets)


def test_the_notes_count_the_cases_and_warn_of_too_few(first_week):
    assert "count_red is withheld. Students get 13 cases, and marking adds 8." in first_week.notes
    assert "shift is withheld. Students get 4 cases, and marking adds 1." in first_week.notes
    assert not any("Warning" in note for note in first_week.notes)
    notes = hand_out(LECTURER, ["12_second"], []).notes
    assert any("full marks for transpose" in note for note in notes)
    assert not any("full marks for pairs" in note for note in notes)


def test_questions_go_along_and_a_newer_format_is_refused(first_week, tmp_path):
    path = write(tmp_path, {OWN_FILE: first_week.source}) / OWN_FILE
    assert load_course(path).own[0].questions == lecturer.FIRST.questions
    path.write_text(first_week.source.replace("'format': 3", "'format': 4"), encoding="utf-8")
    assert "newer cardkit" in open_course(path).fault
    with pytest.raises(UsageError, match="written by a release"):
        hand_out(write(tmp_path, {OWN_FILE: first_week.source}) / OWN_FILE, ["11_first"], [])


@pytest.mark.parametrize(
    "value",
    [
        [None, True, -(2**70), 0.1, -math.inf, "é\n'", b"x", 2j, (), [[]], ("same", 0)],
        {(card("10H"), 1): {frozenset("a")}, "hand": cards("AS 10D"), 3: range(1, 9, 2)},
        [Fraction(1, 3), Decimal("1.10"), date(2026, 2, 3), deque([1]), math, math.sqrt, KeyError],
        [Counter("aab"), OrderedDict(b=1, a=2)],
    ],
)
def test_a_value_comes_back_as_it_was(value):
    assert repr(decoded(ast.literal_eval(ascii(encoded(value))))) == repr(value)


def test_what_was_one_object_stays_one():
    hand, tail = cards("AS"), link(range(99))
    first, second = link([hand]), link([2])
    first.next = second.next = tail
    literal = ast.literal_eval(ascii(encoded([first, second, hand, {1: hand}, cards("AS")])))
    first, second, hand, holder, twin = decoded(literal)
    assert first.next is second.next and first.card is hand is holder[1] is not twin


def test_an_object_that_is_in_a_set_and_beside_it_stays_that_object(tmp_path):
    code = """
    from dataclasses import dataclass
    @dataclass(frozen=True)
    class Town:
        number: int
    def others(towns, home): return sorted(town.number for town in towns if town != home)
    def cases(rng):
        towns = [Town(number) for number in range(6)]
        return [Case(set(towns), home) for home in towns]
    L = Lesson("11_a", "A", [Exercise(reference=others, cases=cases, hints=["Think."])])
    """
    cases = released(own_file(tmp_path, code), tmp_path, [])["others"].cases(None)
    assert [case.arguments[1].number for case in cases] == [0, 1, 2, 3, 4, 5]


SPANS = """
from collections import namedtuple
Span = namedtuple("Span", "low high")
def span(xs): return Span(min(xs), max(xs))
def pair(xs): return min(xs), max(xs)
def nested(xs): return {"all": [span(xs)]}
def add(xs): xs.append(span(xs))
class Box:
    def get(self): return Span(1, 2)
exercises = [one(f, Case([1, 2]), Case([9, 4])) for f in (span, pair, nested, add)]
L = Lesson("11_a", "A", [*exercises, one(Box, Case(steps=["Box().get()"]))])
"""


def test_a_tuple_is_shown_and_judged_as_it_is_beside_the_reference(tmp_path):
    path = own_file(tmp_path, SPANS)
    courses = load_course(path), released(path, tmp_path, [])
    other_fields = "import collections\nSpan = collections.namedtuple('Span', 'high low')\n"
    for name, code, expected in [
        ("span", "def span(xs): return 7, 8", "Span(low=1, high=2)"),
        ("span", f"{other_fields}def span(xs): return Span(*sorted(xs))", "Span(low=1, high=2)"),
        ("pair", "def pair(xs): return 7, 8", "(1, 2)"),
        ("pair", "def pair(xs): return [7, 8]", "[1, 2]"),
        ("nested", "def nested(xs): return {}", "{'all': [Span(low=1, high=2)]}"),
        ("add", "def add(xs): xs.append(0)", "[1, 2, Span(low=1, high=2)]"),
        ("Box", "class Box:\n def get(self): return 7, 8", "Span(low=1, high=2)"),
    ]:
        for course in courses:
            verdict = examine(course[name], define(code, name), course)
            assert verdict.status == "failed" and f": {expected}\n" in verdict.message, code
    assert all(
        examine(c["span"], define("span = lambda xs: sorted(xs)", "span"), c) for c in courses
    )


def test_marking_gives_a_test_the_fields_of_a_named_tuple(tmp_path):
    accept = "lambda trial: trial.value.low == min(trial.before.xs)"
    lesson = f"L = Lesson('11_a', 'A', [one(span, Case([9, 4]), accept={accept})])"
    code = SPANS.partition("def pair")[0]
    path = own_file(tmp_path, f"{code}{lesson}\n{Edition('A', 1, '2027-01-01', ['11_a']).line()}")
    result = mark_documents([as_document("a.py", code)], Terms(("span",), 1, path))["span"]
    assert result.status == "passed", result.text


STEPS = (
    "class Box:\n def get(self, x): return 1\ndef make(): return 2\nE = one(Box, Case(steps={}))"
)
REFUSED = {
    "is the most": "def f(x): return len(x)\nE = one(f, Case('x' * 400_000))",
    "order of a set": "def f(x): return list(set(x))\nE = one(f, Case('abcdefgh'))",
    "its cases differ": "def f(x): return x\nE = one(f, Case(random.random()))",
    "reads the date": (
        "from datetime import date\ndef f(x): return date.today().year - x\nE = one(f, Case(1990))"
    ),
}
# Each with what the instructor is told about it.
WITHHELD_ALL_THE_SAME = {
    "a case has `repeat`": "def f(x): return x\nE = one(f, Case(1, repeat=5))",
    "a function as `typed`": "def f(): return input()\nE = one(f, Case(typed=lambda: str))",
    "get 1 case": "def f(r): return r.random()\nE = one(f, Case(random.Random(1)))",
    "can read `Thing`": "class Thing: pass\ndef f(x): return 1\nE = one(f, Case(Thing()))",
    "can read `make`": STEPS.format(["Box().get(make())"]),
    "a case has a function called f": "def f(g): return 1\nE = one(f, Case(1), Case(f))",
}


@pytest.mark.parametrize("note", WITHHELD_ALL_THE_SAME)
def test_what_is_not_plain_data_is_withheld_and_the_instructor_is_told(note, tmp_path):
    path = own_file(tmp_path, f"{WITHHELD_ALL_THE_SAME[note]}\nL = Lesson('11_a', 'A', [E])")
    handed = hand_out(path, ["11_a"], [])
    assert note in "\n".join(handed.notes)
    assert "def f" not in handed.source and "class Box" not in handed.source


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_withheld_is_refused_and_can_be_public(cause, tmp_path):
    path = own_file(tmp_path, f"{REFUSED[cause]}\nL = Lesson('11_a', 'A', [E])")
    with pytest.raises(UsageError, match=r"^(f|Box) cannot be checked .*`public`") as refusal:
        hand_out(path, ["11_a"], [])
    assert cause in str(refusal.value)
    assert "def " in hand_out(path, ["11_a"], ["f", "Box"]).source


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def f(): return random.random()\nE = one(f, Case())", "Its result varies"),
        ("def f(x): return x\nE = one(f, Case(1, secret=True))", "Every case of f is secret"),
        ("def f(x): return 1 // x\nE = one(f, Case(1), Case(0, secret=True))", r"`f\(0\)`"),
    ],
)
def test_an_exercise_at_fault_is_refused(code, cause, tmp_path):
    with pytest.raises(UsageError, match=cause):
        hand_out(own_file(tmp_path, f"{code}\nL = Lesson('11_a', 'A', [E])"), ["11_a"], [])


MIXED = """
from math import floor, gcd
print("Loading é")
def halve(n):
    return n // 2
def small(rng):
    return [Case(rng.randrange(99)) for n in range(5)]
def hidden(n):
    return gcd(halve(n), 12)
def shown(n):
    # Rounds down.
    return floor(halve(n)) + BONUS[n > 5]
def later(n):
    return -n
BONUS = {}
for n in (False, True):
    BONUS[n] = 1
LATER_CASES = [Case(n) for n in (4242,)]
for n in (4343,):
    LATER_CASES.append(Case(n))
SHOWN = Exercise(reference=shown, cases=small, hints=["Halve it."])
A = Lesson("11_a", "A", [SHOWN, Exercise(reference=hidden, cases=small, hints=["Think."])])
B = Lesson("12_b", "B", [one(later, *LATER_CASES)])
if __name__ == "__main__":
    BONUS.update(hidden(1))
"""


def test_a_public_exercise_takes_only_what_it_needs(tmp_path):
    handed = hand_out(own_file(tmp_path, MIXED), ["11_a"], ["shown", "later"])
    assert "# Rounds down." in handed.source
    for word in ("gcd", "later", "4242", "4343", "Loading", "def hidden", "import random"):
        assert word not in handed.source
    assert handed.secrets == ["def hidden(n):\n    return gcd(halve(n), 12)"]
    warnings = "\n".join(note for note in handed.notes if note.startswith("Warning"))
    assert "`def halve(n)`" in warnings and "the inputs that mark hidden" in warnings
    course = released(tmp_path / "own/mine.py", tmp_path, ["shown", "later"])
    assert [course[name].is_withheld for name in course.declared] == [False, True, False]
    assert examine(course["shown"], define("shown = lambda n: n // 2 + 1", "shown"), course)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("floor(halve(n))", "hidden(n)", "bring hidden along"),
        ("floor(halve(n))", "later(n)", "bring later along"),
        ('it."]', 'it."], mistakes=[Mistake("m", "", like=[hidden])]', "bring hidden along"),
        ("range(5)]", "range(5)] + [Case(7, secret=True)]", "some of those are secret"),
        ("LATER_CASES = ", "def small(rng): return [Case(4)]\nLATER_CASES = ", "Rename one"),
        ("math import floor, gcd", "own_library import floor, gcd", "imports own_library"),
        ("SHOWN = ", "def fill(): BONUS[True] = 9\nfill()\nSHOWN = ", "your reference fails there"),
    ],
)
def test_a_public_exercise_brings_nothing_else_along(old, new, cause, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(write(tmp_path, {"own_library.py": "from math import floor, gcd"}))
    path = own_file(tmp_path, MIXED.replace(old, new))
    with pytest.raises(UsageError, match=f"^shown cannot be handed out.*{cause}"):
        hand_out(path, ["11_a"], ["shown"])
