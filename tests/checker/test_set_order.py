"""An answer that depends on the order of a set fails, with the cause, in every process."""

import os
import subprocess
import sys

import pytest

from cardkit.catalogue.courses import KIT
from cardkit.catalogue.own_exercises import load_course
from cardkit.checker import Case, Exercise, examine
from cardkit.checker.kinds.declaration import verified
from cardkit.release.self_test import faults_of
from tests.classes import write
from tests.students import ROOT, define

OUTSIDE = """
from collections import Counter, defaultdict
LETTERS = {"a", "b", "c"}
NO_WORDS = defaultdict(set)
class Words:
    seen = {"a", "b", "c"}
def keep(found, word):
    found.add(word)
def distinct(words):
"""
DEPENDENT = [
    "return list(set(words))",
    "return [*{*words}]",
    "return [word for word in frozenset(words)]",
    "return list(dict.fromkeys({word for word in words}))",
    "return ' '.join(set(words)).split()",
    "return sorted(set(words), key=len)",
    "return [word for word in LETTERS if word in words]",
    "return [word for word in Words.seen if word in words]",
    "return [word for word in {'a', 'b', 'c'} if word in words]",
    "return list(Counter(words).keys() - ['z'])",
    "left = set(words)\n    return [left.pop() for _ in range(len(left))]",
    "found = []\n    found += set(words)\n    return found",
    "found = NO_WORDS.copy()\n    found[0].update(words)\n    *all, = found[0]\n    return all",
    "return eval(f'{set(words)}'.replace('{', '[').replace('}', ']'))",
]
HARMLESS = [
    "return sorted(set(words))",
    "return sorted(list(set(words)))",
    "return sorted([word for word in LETTERS if word in words], key=ord)",
    "return [word for word in 'abc' if word in {*words}][: len(set(words))]",
    "found = set()\n    for word in words:\n        keep(found, word)\n    return sorted(found)",
    "left = set(words)\n    return sorted(left.pop() for _ in range(len(left)))",
    "found = max(set(words), set(), key=len)\n    found.add(words[0])\n    return sorted(found)",
    "print(set(words), type(set(words)) is set)\n    return sorted(set(words))",
]


def distinct(words):
    return sorted(set(words))


def declared(reference, *cases):
    return verified(Exercise(reference=reference, cases=lambda rng: cases, hints=["Think."]))


def verdict_on(body):
    exercise = declared(distinct, Case(["a"]), Case(["b", "a"]), Case(["c", "a", "b", "a"]))
    return examine(exercise, define(f"{OUTSIDE}    {body}\n", "distinct"), {})


@pytest.mark.parametrize("body", DEPENDENT)
def test_a_result_that_depends_on_the_order_fails(body):
    verdict = verdict_on(body)
    assert verdict.mistake == "depends-on-set-order" and verdict.lines, verdict.message


@pytest.mark.parametrize("body", HARMLESS)
def test_a_harmless_set_passes(body):
    assert verdict_on(body)


def test_another_fault_is_not_blamed_on_the_order():
    verdict = verdict_on("return sorted(list(set(words)))[:1]")
    assert verdict.status == "failed" and verdict.mistake != "depends-on-set-order"


def test_every_hash_seed_gives_the_same_words():
    code = f"import {__name__} as t; print(ascii([t.verdict_on(b).message for b in t.DEPENDENT]))"
    messages = {
        subprocess.check_output(
            [sys.executable, "-c", code], cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "1234"
    }
    assert len(messages) == 1


def test_a_set_that_is_given_counts_too():
    exercise = declared(distinct, Case({"a", "b"}), Case({2, 1}))
    assert examine(exercise, define("def distinct(words): return sorted(words)", "distinct"), {})
    answer = define("def distinct(words): return list(words)", "distinct")
    assert examine(exercise, answer, {}).mistake == "depends-on-set-order"


BAG = """
class Bag:
    def __init__(self, items):
        self.items = set(items)
    def first(self):
        return min(self.items)
"""


def test_a_method_counts_too_and_gets_its_own_code_back():
    exercise = declared(define(BAG, "Bag"), Case(steps=["Bag('ab').first()"]))
    answer = define(BAG.replace("min(self.items)", "next(iter(self.items))"), "Bag")
    code = answer.first.__code__
    assert examine(exercise, answer, {}).mistake == "depends-on-set-order"
    assert answer.first.__code__ is code


def test_a_tie_may_go_either_way_where_the_task_says_so():
    source = """
        def choose_suit(hand):
            suits = [card.suit for card in hand] or ["S"]
            return max(set(suits), key=suits.count)
    """
    assert examine(KIT["choose_suit"], define(source, "choose_suit"), KIT)


def test_build_refuses_a_reference_that_depends_on_the_order(tmp_path):
    source = """
from cardkit.authoring import Case, Exercise, Lesson
def distinct(words): return list(set(words))
E = Exercise(reference=distinct, cases=lambda rng: [Case([1, 2])], hints=["Think."])
L = Lesson("11_a", "A", [E])
"""
    course = load_course(write(tmp_path, {"mine.py": source}) / "mine.py")
    assert "depends on the order of a set" in next(faults_of("distinct", course))
