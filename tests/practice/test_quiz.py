from dataclasses import replace

import pytest

from cardkit import quiz
from cardkit.catalogue.courses import KIT
from cardkit.catalogue.worked import worked_answer
from cardkit.checker import Case, Exercise
from cardkit.common.usage import UsageError
from cardkit.practice.quiz.selection import make_quiz
from tests.classes import WRONG_DEAL
from tests.quiz_keys import fault_in
from tests.students import ROOT, define

pytestmark = pytest.mark.usefixtures("new_student")
IMPORTS = (
    "import random\nfrom cardkit import card\nfrom cardkit.blackjack import *\n"
    "from cardkit.trick import *\n"
)
IMPORTS += (
    "from cardkit.eights import *\nRANKS, SUITS = 'A 2 3 4 5 6 7 8 9 10 J Q K'.split(), 'CDHS'\n"
)
TOO_PLAIN = {"print_welcome", "Node"}
LISTS = [[3, 1, 2], [], [5], [2, 2, 7, 1], [4, 9], [8, 8]]


def worked(name):
    imports = f"import matplotlib.pyplot as plt\n{IMPORTS}" if name == "plot_results" else IMPORTS
    return imports + worked_answer(ROOT / KIT.lesson_of[name].solution, name)[0]


def items_of(source, seeds=range(6), inputs=LISTS):
    """The questions for `f`, each checked."""
    answer = define(source, "f")
    exercise = Exercise(
        reference=answer, cases=lambda _: list(map(Case, inputs)), hints=[], in_place=True
    )
    found = [(item, seed) for seed in seeds for item in make_quiz(exercise, answer, {}, seed)]
    assert [
        fault for item, seed in found if (fault := fault_in(item, source, exercise, seed))
    ] == []
    return [item for item, _ in found]


@pytest.mark.parametrize("name", sorted(set(KIT.in_workbooks) - TOO_PLAIN))
def test_a_worked_answer_gets_sound_questions_and_each_opens_the_stepper(name):
    answer = define(worked(name), name)
    items = make_quiz(KIT[name], answer, KIT, seed=1)
    assert len(items) >= 3 and len({(*one.setting, one.question.text) for one in items}) == len(
        items
    )
    for item in items:
        assert fault_in(item, worked(name), KIT[name], 1) == ""
        assert "runs next" in repr(stepper := item.stepper()) or "Finished." in repr(stepper)


def test_an_answer_that_was_only_typed_is_judged_before_the_quiz_moves_on():
    widget = quiz(define(worked("length"), "length"))
    asked = widget._asked[-1]
    asked._typed.value = asked.question.key
    widget.press("Next question")
    assert asked.was_right and "Question 1 of" in repr(widget)
    widget.press("Next question")
    assert "Question 2 of" in repr(widget)


def test_the_second_opinion_notices_a_wrong_key_and_a_constant_one():
    name = "length"
    items = make_quiz(KIT[name], define(worked(name), name), KIT, seed=1)
    item = next(one for one in items if one.kind == "count")
    wrong = replace(item, question=replace(item.question, key="99"))
    assert "running it gives" in fault_in(wrong, worked(name), KIT[name], 1)
    line = worked(name).splitlines().index("    count = 0") + 1
    text = f"What is in `count` just after line {line} has run?"
    constant = replace(item, question=replace(item.question, text=text, key="0"))
    assert fault_in(constant, worked(name), KIT[name], 1) == "every input gives the same"


TOTAL = """
def f(numbers):
    if not numbers:
        return -1
    total = 0
    for number in numbers:
        if number == 7:
            break
        total += number
    return total
"""


def test_there_are_all_the_kinds_and_the_stepper_opens_at_their_moment():
    items = items_of(TOTAL, range(12))
    assert {one.kind for one in items} >= {"round", "count", "exit", "deletion", "after", "value"}
    for item in (one for one in items if one.kind in ("round", "after")):
        name = item.question.text.split("`")[1]
        assert f"`{name} = {item.question.key}`" in repr(item.stepper())


@pytest.mark.parametrize(
    "source",
    [
        "def f(xs):\n    return [x * 2 for x in xs if x > 1]",
        "def f(xs):\n    return 0 if not xs else xs[0] + f(xs[1:])",
        "def f(xs):\n    t = 0\n    for x in xs: t += x; t *= 2\n    return t + len(xs)",
        "def g(x):\n    y = x + 1\n    return y\ndef f(xs):\n    return sum(\n        g(x)\n"
        "        for x in xs\n    )",
        "def f(xs):\n    n = 0\n    for x in xs:\n        try:\n            n = 6 // (x - 2)\n"
        "        except Exception:\n            continue\n    return n",
        "def f(xs):\n    def big(x):\n        return x > 2\n    kept = list(filter(big, xs))\n"
        "    return sorted(kept, key=lambda x: -x)",
        "def f(xs):\n    match xs:\n        case [a, *rest]:\n            return a + len(rest)\n"
        "    return (n := len(xs)) + n",
        "import random\ndef f(xs):\n    random.shuffle(xs)\n    top = xs[:1]\n"
        "    return top * random.randint(1, 2)",
        "def f(xs):\n    t = 0\n    for x in xs:\n        for y in xs:\n            t += x * y\n"
        "    return t",
    ],
)  # fmt: skip
def test_any_shape_of_function_gets_sound_questions(source):
    assert len(items_of(source, range(4))) >= 12


@pytest.mark.parametrize(
    ("source", "quoted"),
    [
        (
            "def f(xs):\n    t = 0\n    for x in xs:\n        if x > 2: t += x * 2\n    return t",
            "x * 2",
        ),
        (
            "def f(xs):\n    for x in xs:\n        if (1 >\n            x * 2):\n            break",
            "x * 2",
        ),
        ("def f(xs):\n    for x in xs:\n        for y in range(x * 2):\n            pass", "x * 2"),
    ],
)
def test_the_stepper_opens_where_the_expression_has_the_keys_value(source, quoted):
    items = [one for one in items_of(source, range(15)) if f"`{quoted}`" in one.question.text]
    assert items and all(f"`x = {int(i.question.key) // 2}`" in repr(i.stepper()) for i in items)


def test_inputs_are_unpacked_although_a_parameter_has_a_default():
    power = define("def f(base, times=2):\n    return base**times + 1", "f")
    assert "`f(2, 3)`" in repr(quiz(power, inputs=[(2, 3), (3, 2), 5]))


def test_nothing_is_asked_that_hangs_on_the_order_of_a_set_or_on_the_clock():
    source = (
        "def f(xs):\n    n = len(xs)\n    order = list({str(x) for x in xs} | {'a', 'b'})\n"
        "    return order[0]"
    )
    timed = (
        "import time\ndef f(xs):\n    n = len(xs)\n    order = int(time.time()) % 7\n"
        "    return order + n"
    )
    for items in (items_of(source), items_of(timed)):
        assert items and not [one for one in items if "order" in one.question.text]


def test_what_comes_from_outside_is_stated():
    items = make_quiz(KIT["play_dealer"], define(worked("play_dealer"), "play_dealer"), KIT, 1)
    assert all("`deck.deal()` gives" in " ".join(one.setting) for one in items)
    count = next(one for one in items if one.kind == "count")
    assert count.setting[-2].count(", then") >= int(count.question.key)


def test_it_is_seeded_and_leaves_no_trace():
    variables = define("calls = []\ndef f(xs):\n    calls.append(1)\n    return sum(xs) + len(xs)")
    function, code = variables["f"], variables["f"].__code__
    first, again, other = (repr(quiz(function, inputs=LISTS, seed=seed)) for seed in (1, 1, 2))
    assert first == again != other and function.__code__ is code and variables["calls"] == []


def test_a_wrong_reply_opens_the_stepper_and_a_right_one_does_not():
    widget = quiz(define(TOTAL, "f"), inputs=LISTS)
    for number in range(4):
        view = widget._asked[-1]
        view.answer(view.question.answer if number else "no idea")
        assert bool(view._then.children) == (not number)
        widget.press("Next question")
    assert "3 of 4 were right" in repr(widget)


def test_code_that_does_not_pass_or_does_nothing_gets_no_quiz():
    assert "`check(deal_columns)`" in quiz(define(WRONG_DEAL, "deal_columns")).message
    assert (
        "ZeroDivisionError"
        in quiz(define("def f(n):\n    return 1 // n", "f"), inputs=[1, 0]).message
    )
    assert "nothing to ask" in quiz(define(worked("print_welcome"), "print_welcome")).message
    assert "nothing to ask" in quiz(define(worked("length"), "length", keep_source=False)).message


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda f: quiz("length"), "no quotes"),
        (lambda f: quiz(f), "inputs="),
        (lambda f: quiz(f, inputs=[1]), "2 to 100"),
        (lambda f: quiz(f, inputs=[1, 2]), "round brackets"),
        (lambda f: quiz(f, inputs=[(1, 2), (3, 4)], seed="x"), "whole number"),
    ],
)
def test_a_slip_in_the_call_is_named(call, words):
    with pytest.raises(UsageError, match=words):
        call(define("def f(a, b):\n    return a + b", "f"))
