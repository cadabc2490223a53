import os
import re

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
        ("if True\n    pass", "if True", "needs a “:”", "SyntaxError"),
        ("x = (1,\ny = 2", "x = (1,", "never closed", "SyntaxError"),
        ("def f():\npass", "pass", "four spaces", "IndentationError"),
        ("total = 1\ntotl", "totl", "Did you mean total?", "NameError"),
        ("reply = input('Which? ')", "input('Which? ')", "You stopped", "KeyboardInterrupt"),
    ],
)
def test_an_error_has_the_students_line_a_sentence_and_its_name(kernel, cell, line, sentence, name):
    (error,) = outputs = kernel.run(cell)
    lines = outputs.text.splitlines()
    assert error["ename"] == name and lines[-1].startswith(name) and len(lines) < 14
    assert line in outputs.text and sentence in outputs.text and ".py" not in outputs.text
    assert "`" not in outputs.text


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
    assert f"hides the function {name}" in kernel.run(call).text
    kernel.run(f"del {name}\nfrom cardkit import card, cards")


def test_a_cell_that_was_not_run_or_that_failed_is_named(work):
    write(work, {"a.ipynb": notebook("import cardkit", "# My hand\nhand = [1]", "hand")})
    with running_kernel(work, env=os.environ | {"JPY_SESSION_NAME": "a.ipynb"}) as kernel:
        kernel.run("import cardkit")
        assert "begins # My hand, which has not been run" in kernel.run("hand").text
        kernel.run("pile = [][0]")
        assert "did not get that far" in kernel.run("pile").text


def test_the_real_exception_stays_for_except_and_for_the_debugger(kernel):
    kernel.run("[][0]")
    assert kernel.run("import sys\ntype(sys.last_value).__name__").text == "'IndexError'\n"


HANDLING = "try:\n    int('two')\nexcept ValueError as error:\n    "


@pytest.mark.parametrize(
    ("cell", "parts"),
    [
        (f"{HANDLING}raise KeyError(2) from error", ["int('two')", "ValueError", "cause", "Key"]),
        (f"{HANDLING}print(eror)", ["int('two')", "ValueError", "being handled", "NameError"]),
        ("raise KeyError(2) from OSError('gone')", ["OSError: gone", "cause", "KeyError: 2"]),
        (f"{HANDLING}error.add_note('Row ' + '7'); raise", ["ValueError: invalid", "Row 7"]),
        (
            f"{HANDLING}raise ExceptionGroup('all', [error, OSError(7)]) from None",
            ["ExceptionGroup: all", "int('two')", "OSError: 7"],
        ),
    ],
)
def test_causes_notes_and_groups_are_shown_in_order(kernel, cell, parts):
    assert re.search(".*".join(map(re.escape, parts)), kernel.run(cell).text, re.DOTALL)


@pytest.mark.parametrize(
    "cell",
    [f"{HANDLING}raise KeyError(2) from None", "import json\njson.loads('')"],
)
def test_an_error_that_was_hidden_or_stayed_in_a_library_is_left_out(kernel, cell):
    assert not re.search("hat error|StopIteration|ValueError", kernel.run(cell).text)


def test_a_long_chain_keeps_its_first_error_and_its_last(kernel):
    cell = "def f(n):\n try: n and f(n - 1)\n finally: raise KeyError(n)\nf(200)"
    assert re.findall(r"KeyError: (\d+)", kernel.run(cell).text) == ["0", "198", "199", "200"]


def test_xmode_brings_the_traceback_that_it_names(kernel):
    cell = "def f(rank): return 1 / 0\nf(6 * 7)"
    kernel.run("%xmode Verbose")
    verbose = kernel.run(cell).text
    kernel.run("%xmode Context")
    assert "rank=42" in verbose and "Traceback" not in kernel.run(cell).text
