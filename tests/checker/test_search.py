"""The search for a line: what it finds, what it says, and that it leaves nothing behind."""

import ast
from random import Random

import pytest

from cardkit import check, hint
from cardkit.catalogue.courses import KIT
from cardkit.checker import examine
from cardkit.checker.search import laboratory
from cardkit.runner.experiments import is_sealed
from tests.checker.test_causes import EXERCISES
from tests.slips import planted
from tests.students import define

RIGHT = """def count_below(limit, numbers):
    count = 0
    index = 0
    while index < len(numbers):
        if numbers[index] < limit:
            count += 1
        index += 1
    return count"""
WRONG = RIGHT.replace("] < limit", "] <= limit")
LENGTH = """
    def length(head):
        if head is None:
            return 0
        return 2 + length(head.next)
"""


def verdict(source, variables=None):
    answer = (variables or define(source))["count_below"]
    return examine(EXERCISES["count_below"], answer, {})


def test_most_planted_slips_are_found():
    slips = [(verdict(source), line) for source, line in planted(RIGHT, Random(0), 25)]
    named = [line in found.lines for found, line in slips if not found]
    assert len(named) > 15 and sum(named) >= 0.9 * len(named)


def test_a_helper_and_a_recursive_function_are_searched():
    source = "def low(n, limit):\n return n > limit\n" + RIGHT.replace(
        "numbers[index] < limit", "low(numbers[index], limit)"
    )
    assert "low, line 2:" in verdict(source).message
    assert examine(KIT["length"], define(LENGTH, "length"), {}).lines[0] == 4


def test_of_two_slips_one_is_explained_and_the_other_announced():
    found = verdict(WRONG.replace("count = 0", "count = 0 if numbers else 1"))
    assert found.lines == [5] and "more to mend" in found.message


def test_without_a_repair_a_line_is_only_said_to_give_the_result():
    found = verdict(
        "def count_below(limit, numbers):\n total = len(numbers) * limit\n return total % 7"
    )
    assert found.lines == [3] and "`total % 7` on line 3 gives `3`" in found.message
    assert "`total` comes from `len(numbers) * limit` on line 2" in found.message
    assert "cause" not in found.message and "could be changed" not in found.message


def test_the_verdict_does_not_depend_on_the_clock(monkeypatch):
    usual, ticks = verdict(WRONG).message, iter(range(10**9))
    monkeypatch.setattr(laboratory, "seconds_used", lambda: next(ticks) * 0.002)
    assert verdict(WRONG).message == usual


def test_the_students_function_and_variables_are_left_as_they_were():
    variables = define("seen = []\n" + WRONG.replace("count = 0", "count = 0; seen.append(1)"))
    before, code = dict(variables), variables["count_below"].__code__
    assert verdict("", variables).lines == [6]
    assert variables == before and variables["seen"] == []
    assert variables["count_below"].__code__ is code


@pytest.mark.parametrize(
    ("set_up", "effect"),
    [
        ("", "file = open({path!r}, 'a'); file.write('x'); file.close()"),
        ("import os", "os.close(d := os.open({path!r}, os.O_CREAT));"
         " os.truncate({path!r}, os.stat({path!r}).st_size + 1)"),
        ("from pathlib import Path; log = Path({path!r}); log.touch()",
         "log.write_bytes(log.read_bytes() + b'x')"),
    ],
)  # fmt: skip
def test_a_side_effect_is_not_repeated_by_the_search(tmp_path, set_up, effect):
    path = tmp_path / "log"
    source = f"{set_up}\n" + WRONG.replace("count = 0", f"count = 0; {effect}")
    found = verdict(source.format(path=str(path)))
    assert found.mistake == "fails-when-present" and found.lines == []
    assert path.stat().st_size < 3 * len(EXERCISES["count_below"].cases(None))


@pytest.mark.parametrize(
    ("source", "sealed"),
    [
        ("import math, random\ndef f(): return math.pi * random.random()", True),
        ("from collections import Counter\ndef f(): return Counter()", True),
        ("from cardkit import card\ndef f(): return card('AS')", True),
        ("class A:\n def go(self): return 1\na = A()\ndef f(): return a.go()", True),
        ("class A:\n def go(self): open('x')\na = A()\ndef f(): return a.go()", False),
        ("def f():\n import shutil", False),
        ("from os import remove\ndef f(): remove('x')", False),
        ("save = open\ndef f(): save('x')", False),
        ("import sys\nout = [sys.__stdout__]\ndef f(): out[0].write('x')", False),
        ("numbers = iter([1])\ndef f(): return next(numbers)", False),
        ("import cardkit\ndef f(): cardkit.progress()", False),
    ],
)
def test_what_counts_as_sealed(source, sealed):
    assert is_sealed([define(source, "f")]) is sealed


def test_hints_narrow_the_line_down_and_never_give_the_answer(new_student):
    answer = define(LENGTH, "length")
    check(answer)
    first, second, third = (hint(answer).message for _ in range(3))
    assert "before line 4, `head` is `♠A → None`" in first and "look at" not in first
    assert "On line 4 of `length`, look at `2`." in second and "fixed value" not in second
    assert "This fixed value is not the one" in third
    assert "1 + length" not in first + second + third
    assert "In your code" not in hint(define(LENGTH.replace("2 +", "3 +"), "length")).message


def test_a_syntax_tree_is_as_it_was_after_every_edit():
    from cardkit.checker.search.edits import Vocabulary, expression_edits, statement_edits
    from cardkit.checker.search.program import Source

    source = Source.of(define(RIGHT, "count_below"))
    before, words, versions = ast.dump(source.tree), Vocabulary(["count"], [], [], [7]), set()
    for part in list(source.parts()):
        is_statement = isinstance(part.node, ast.stmt)
        for edit in statement_edits(part) if is_statement else expression_edits(part, words):
            with edit.applied():
                versions.add(ast.dump(source.tree))
            assert ast.dump(source.tree) == before
    assert len(versions) > 100
