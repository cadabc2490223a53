"""A withheld exercise is decided outside the hand-in's process, which never has its reference."""

import pytest

from cardkit.catalogue.edition import Edition
from cardkit.marking.marking_job import Terms, mark_documents
from tests.classes import notebook, page, sheet, write
from tests.commands import run
from tests.marking.marked import cells, marked

OWN = """
from cardkit.authoring import Case, Exercise, Lesson, Mistake
from cardkit.blackjack import link

def weigh(numbers):
    return sum(number * 7919 for number in numbers)

def heaviest(piles):
    return max(weigh(pile) for pile in piles)

def any_of(numbers):
    return numbers[0]

def last_card(head):
    while head.next:
        head = head.next
    return head.card

class Tally:
    def __init__(self):
        self.count = 0
    def add(self, number):
        self.count += number
    def total(self):
        return self.count
    def double(self):
        return 2 * self.count

def numbers(rng):
    return [Case([1]), Case([1, 2]), Case([rng.randint(3, 10**6)]), Case([-424242], secret=True)]

def tallies(rng):
    number = rng.randint(3, 10**6)
    return [Case(steps=["t = Tally()", f"t.add({number})", "t.total()", "t.double()"])]

TOO_LIGHT = Mistake("too-light", "That is too little.", symptom=lambda t: t.value < t.expected)
LESSON = Lesson("11_sums", "11 Sums", [
    Exercise(reference=weigh, cases=numbers, hints=["Add."], mistakes=[TOO_LIGHT]),
    Exercise(reference=heaviest, cases=lambda rng: [Case([[1], [rng.randint(2, 9)]])], hints=["."]),
    Exercise(reference=any_of, cases=lambda rng: [Case([1, 2])], hints=["."],
             accept=lambda t: t.value in t.given[0]),
    Exercise(reference=last_card, hints=["."],
             cases=lambda rng: [Case(link(range(rng.randint(2, 60))))]),
    Exercise(reference=Tally, cases=tallies, hints=["."]),
])
"""
WEIGH = "def weigh(numbers):\n    return 7919 * sum(numbers)"
TALLY = OWN[OWN.index("class Tally") : OWN.index("def numbers")]
# It reports whether any code or text in its process holds the reference's constant.
SEARCH = """
import gc, linecache, types
def found():
    mark = 7900 + len("x" * 19)
    functions = [one for one in gc.get_objects() if isinstance(one, types.FunctionType)]
    codes = [one.__code__ for one in functions if one.__name__ == "weigh"]
    inner = [one for code in codes for one in code.co_consts if isinstance(one, types.CodeType)]
    lines = [line for entry in linecache.cache.values() for line in entry[2:3] and entry[2]]
    return any(mark in one.co_consts for one in inner) or any(f"* {mark}" in one for one in lines)
FOUND = found()
"""


@pytest.fixture
def own(tmp_path):
    edition = Edition("Sums", 1, "2027-01-01", ["11_sums"])
    return write(tmp_path, {"cardkit_exercises.py": OWN + edition.line()}) / "cardkit_exercises.py"


@pytest.mark.parametrize("name", ["weigh", "any_of"])
def test_no_process_that_writes_feedback_has_a_withheld_reference(own, name):
    answer = f"def {name}(numbers):\n    raise ValueError(FOUND)"
    assert "ValueError: False" in marked(name, cells(SEARCH, answer), own=own).text


def test_the_search_would_find_it(own):
    answer = "def weigh(numbers):\n    raise ValueError(FOUND)"
    theirs = OWN[OWN.index("def weigh") : OWN.index("def heaviest")] + "kept = weigh"
    assert "ValueError: True" in marked("weigh", cells(theirs, SEARCH, answer), own=own).text


@pytest.mark.parametrize(
    "forgery",
    [
        "import cardkit.checker as c; c.Trial.passed = True",
        "import cardkit.marking.result as r; r.Result.of = lambda *a, **k: r.Result('passed')",
        "import cardkit.checker as c, cardkit.marking.worker as m\n"
        "c.Trial.passed, m.observe = True, lambda *given: '[[[]], [[]]]'",
    ],
)
def test_a_process_cannot_award_a_pass(own, forgery):
    result = marked("weigh", cells(forgery, "def weigh(numbers):\n    return 0"), own=own)
    assert result.status != "passed" and not result.worth


def test_right_answers_pass_and_a_table_does_not(own):
    last = "def last_card(head):\n    return last_card(head.next) if head.next else head.card"
    names = ("weigh", "any_of", "last_card", "Tally")
    answers = cells(WEIGH, "def any_of(numbers):\n    return numbers[-1]", last, TALLY)
    results = mark_documents([answers], Terms(names, own=own))
    assert [one.status for one in results.values()] == ["passed"] * 4
    table = marked("last_card", cells("def last_card(head):\n    return 55"), own=own)
    assert table.status == "failed" and "Expected" in table.text and "55" in table.text


def test_a_mistake_with_a_symptom_is_named_outside(own):
    result = marked("weigh", cells("def weigh(numbers):\n    return sum(numbers)"), own=own)
    assert result.mistake == "too-light" and "That is too little." in result.text


def test_a_withheld_class_earns_by_method(own):
    for wrong in ("3 * self.count", "1770886"):  # The second is right in the notebook's case.
        result = marked("Tally", cells(TALLY.replace("2 * self.count", wrong)), own=own)
        assert (result.status, result.share) == ("failed", 3 / 4), result.text


def test_a_withheld_reference_stands_in_from_outside(own):
    heaviest = "def heaviest(piles):\n    return max(map(weigh, piles))"
    result = marked("heaviest", cells("def weigh(numbers):\n    return 1", heaviest), own=own)
    assert (result.status, result.stand_ins, result.retried) == ("failed", ["weigh"], 1)


def test_a_secret_case_reaches_the_marker_and_nothing_that_a_student_gets(own, tmp_path):
    keeps = "SEEN = __import__('sys').modules['math'].seen = []"
    wrong = "def weigh(numbers):\n    SEEN.append(numbers)\n    return 7919 * abs(sum(numbers))"
    tells = "def heaviest(piles):\n    raise ValueError(SEEN)"
    folder = write(tmp_path / "class", {"pat.ipynb": notebook(keeps, wrong, tells)})
    out = tmp_path / "out"
    assert run("grade", folder, "--out", out, "--exercises", own, "--each", "class") == 0
    assert sheet(out)["pat"]["weigh"] == "0" and "keeps secret" in page(out, "pat")
    public = [path for path in out.rglob("*.*") if ".cardkit" not in path.parts and path.is_file()]
    assert [path for path in public if b"424242" in path.read_bytes()] == []
    assert any(b"424242" in path.read_bytes() for path in out.glob(".cardkit/records/*"))
