"""An answer that fails only because of an earlier one is tried with the reference in its place."""

from dataclasses import replace

import pytest

from cardkit.catalogue.courses import KIT
from cardkit.marking.hand_ins.documents import document_at
from cardkit.marking.jobs import Limits
from cardkit.marking.marking_job import Terms, mark_documents
from tests.marking.marked import cells, marked, script
from tests.marking.test_credit import DECK, WRONG_ERROR, changed
from tests.students import ROOT

PARSE = """
def parse_column(text):
    return int(text) if text.strip() in ("1", "2", "3") else None
"""
WRONG_PARSE = PARSE.replace(', "3"', "")
ASK = """
def ask_column():
    while (column := parse_column(input("Which column? "))) is None:
        print("That is no column.")
    return column
"""
THRICE = "def ask_three_times():\n    return [ask_column() for _ in range(3)]"


def outcome(result):
    return result.status, result.stand_ins, result.retried


@pytest.mark.parametrize(
    "documents",
    [
        [cells(WRONG_PARSE, ASK)],
        [cells(ASK, WRONG_PARSE)],
        [cells("def parse_column(text):\n    pass", ASK)],
        [cells(PARSE.replace("):", ")"), ASK)],
        [cells(ASK)],
        [cells("import os\ndef parse_column(text):\n    os._exit(0)", ASK)],
        [cells(WRONG_PARSE, "read = parse_column", ASK.replace("parse_column", "read"))],
        [script("mine.py", WRONG_PARSE), cells("from mine import parse_column", ASK)],
        [script("mine.py", WRONG_PARSE), cells("import mine", ASK.replace("parse", "mine.parse"))],
        [script("mine.py", PARSE.replace("):", ")")), cells("from mine import *", ASK)],
        [cells(WRONG_PARSE, name="first.ipynb"), cells("%run first.ipynb", ASK)],
    ],
)
def test_an_answer_is_not_charged_for_an_earlier_one(documents):
    assert outcome(marked("ask_column", *documents)) == ("failed", ["parse_column"], 1)


def test_the_verdict_stays_and_an_indirect_use_counts():
    terms = Terms(("ask_three_times", "ask_column", "parse_column"))
    results = mark_documents([cells(WRONG_PARSE, ASK, THRICE)], terms)
    assert outcome(results["ask_three_times"]) == ("failed", ["parse_column", "ask_column"], 1)
    assert results["ask_column"].mistake == "earlier-answer"
    assert outcome(results["parse_column"]) == ("failed", [], 0)


@pytest.mark.parametrize(
    "documents",
    [
        [cells(WRONG_PARSE, ASK.replace("return column", "return column - 1"))],
        [cells(PARSE, ASK.replace("while", "if"))],
        [cells(WRONG_PARSE, name="other.ipynb"), cells(ASK)],  # It is never imported.
        [
            cells(
                WRONG_PARSE,
                "from cardkit import trick\n"
                "def ask_column():\n    parse_column('1')\n    return trick.ask_column()",
            )
        ],
        [cells(WRONG_PARSE, ASK.replace("    return", "    sum(range(10**13))\n    return"))],
    ],
)
def test_a_bug_of_its_own_gains_nothing(documents):
    result = marked("ask_column", *documents, limits=Limits(seconds=2))
    assert outcome(result) == ("failed", [], 0)


OWN = """
from cardkit.authoring import Case, Exercise, Lesson

def add_up(numbers):
    return sum(numbers)

def score(numbers):
    return sum(numbers) + 0

def cases(rng):
    return [Case([1, 2]), Case([rng.randint(3, 10**6)])]

EXERCISES = [Exercise(reference=one, cases=cases, hints=["Add."]) for one in (add_up, score)]
LESSON = Lesson("11_sums", "11 Sums", EXERCISES)
"""


@pytest.mark.parametrize(
    ("source", "retried"),
    [
        ("def score(numbers):\n    return numbers[0] + add_up(numbers[1:])", 1),
        (
            "def score(numbers):\n    return add_up(numbers) * (numbers[0] in (1, 885443))",
            0,
        ),
        ("def score(numbers):\n    'Mine.'\n    return add_up(numbers)", 0),
        ("def score(numbers):\n    found = add_up(numbers)\n    return found", 0),
        ("score = add_up", 0),
        ("score = lambda *given: add_up(*given)", 0),
    ],
)
def test_it_must_do_some_work_and_pass_the_seeds_cases(tmp_path, source, retried):
    (own := tmp_path / "cardkit_exercises.py").write_text(OWN, encoding="utf-8")
    result = marked("score", cells("def add_up(numbers):\n    return 7", source), own=own)
    assert (result.status, result.retried) == ("failed", retried)


def test_a_class_gets_its_share_with_the_stand_in():
    node = "class Node:\n    def __init__(self, card, next=None):\n        self.card = card"
    deck = changed(DECK, WRONG_ERROR, (".after", ".next"), ("= Link(", "= Node("))
    result = marked("CardDeck", cells(node, deck.replace("link.value", "link.card")))
    assert outcome(result) == ("failed", ["Node"], 5 / 6) and result.share < 5 / 6


@pytest.mark.parametrize("lesson", KIT.lessons, ids=lambda lesson: lesson.stem)
def test_in_a_worked_workbook_one_broken_answer_costs_no_other(lesson):
    worked = document_at(ROOT / lesson.solution)
    for index, name in enumerate(lesson.names[:-1]):
        later = [text for _, text in worked.cells if f"{name}(" in text and "def " in text]
        if len(later) > 1:
            broken = ("code", f"def {name}(*given):\n    return 1 / 0")
            document = replace(worked, cells=[*worked.cells, broken])
            results = mark_documents([document], Terms(tuple(lesson.names[index + 1 :])))
            lost = [n for n, one in results.items() if one.status != "passed" and not one.retried]
            assert lost == [], name
