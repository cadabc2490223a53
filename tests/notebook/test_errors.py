import os

import pytest

from tests.classes import notebook, write
from tests.kernel import running_kernel


@pytest.mark.parametrize(
    ("cell", "line", "sentence", "name"),
    [
        ("hand = [card('11H')]", "card('11H')", "There is no such card.", "ValueError"),
        (
            "def last(hand):\n  return hand[3]\nlast([1])",
            "hand[3]",
            "last index is 0",
            "IndexError",
        ),
        ("import json\njson.loads('{')", "json.loads('{')", "", "JSONDecodeError"),
        ("def f(n):\n  return f(n)\nf(1)", "return f(n)", "calling itself", "RecursionError"),
        ("if True\n    pass", "if True", "needs a `:`", "SyntaxError"),
        ("x = (1,\ny = 2", "x = (1,", "never closed", "SyntaxError"),
        ("def f():\npass", "pass", "four spaces", "IndentationError"),
        ("total = 1\ntotl", "totl", "Did you mean `total`?", "NameError"),
        ("reply = input('Which? ')", "input('Which? ')", "You stopped", "KeyboardInterrupt"),
    ],
)
def test_an_error_has_the_students_line_a_sentence_and_its_name(kernel, cell, line, sentence, name):
    (error,) = outputs = kernel.run(cell)
    lines = outputs.text.splitlines()
    assert error["ename"] == name and lines[-1].startswith(name) and len(lines) < 14
    assert line in outputs.text and sentence in outputs.text and ".py" not in outputs.text


@pytest.mark.parametrize(
    ("slip", "call", "name"),
    [
        ("for card in cards('AS 2S'): pass", "card('AS')", "card"),
        ("cards = cards('AS 2S')", "cards('3S')", "cards"),
        ("sum = 0", "sum([1])", "sum"),
        ("def length(hand): return 1\nlength = length([])", "check(length)", "length"),
    ],
)
def test_a_name_that_hides_a_function_is_named(kernel, slip, call, name):
    kernel.run(slip)
    assert f"hides the function `{name}`" in kernel.run(call).text
    kernel.run(f"del {name}\nfrom cardkit import card, cards")


def test_a_cell_that_was_not_run_or_that_failed_is_named(work):
    write(work, {"a.ipynb": notebook("import cardkit", "# My hand\nhand = [1]", "hand")})
    with running_kernel(work, env=os.environ | {"JPY_SESSION_NAME": "a.ipynb"}) as kernel:
        kernel.run("import cardkit")
        assert "begins `# My hand`, which has not been run" in kernel.run("hand").text
        kernel.run("pile = [][0]")
        assert "did not get that far" in kernel.run("pile").text


def test_the_real_exception_stays_for_except_and_for_the_debugger(kernel):
    kernel.run("[][0]")
    assert kernel.run("import sys\ntype(sys.last_value).__name__").text == "'IndexError'\n"
