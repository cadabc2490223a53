import json
import re
import subprocess
import sys
from functools import reduce

import pytest

CUT = "its output is cut here"


@pytest.mark.parametrize(
    "flood",
    [
        "print('Please type 1, 2 or 3.')",
        "print('x', end='', flush=True)",
        "print('x' * 100_000)",
        "print('oops', file=sys.stderr)",
        "display(card('AS'))",
        "display(HTML('<b>x</b>' * 1000))",
    ],
)
def test_an_endless_flood_is_cut_and_can_be_interrupted(kernel, flood):
    cell = f"import sys\nfrom IPython.display import HTML\nwhile True:\n    {flood}"
    outputs = kernel.run(cell, interrupt_at="Interrupt Kernel")
    assert CUT in outputs.text and outputs.text.endswith("KeyboardInterrupt\n")
    assert len(json.dumps(outputs, default=str)) < 1_200_000 and outputs.messages < 3_000


def test_a_long_job_ends_and_keeps_its_first_and_last_output(kernel):
    text = kernel.run("for n in range(300_000):\n    print('line', n)\nn + 1").text
    assert text.startswith("line 0\nline 1\n") and text.endswith("line 299999\n300000\n")
    shown = text.count("line ")
    assert f"Left out: {300_000 - shown:,} lines." in text and shown < 6_000


def test_ordinary_output_is_whole_and_each_cell_gets_its_room_anew(kernel):
    for _ in range(3):
        text = kernel.run("for n in range(2000):\n    print(n)").text
        assert text.split() == list(map(str, range(2000)))


TABLE = "for n in range(2000):\n    print(n)"
NOISE = "base64.b64encode(os.urandom({})).decode()"


@pytest.mark.parametrize(
    ("count", "shown"),
    [
        (30, "plt.plot(numpy.random.rand(200)); plt.show()"),
        (12, "plt.imshow(numpy.random.rand(300, 300)); plt.show()"),
        (12, "plt.figure(); plt.imshow(numpy.random.rand(300, 300))"),
        (3, f"display(HTML('<img src=data:image/png;base64,' + {NOISE.format(10**6)} + '>'))"),
    ],
)
def test_many_charts_are_all_shown_with_a_table_beside_them(kernel, count, shown):
    kernel.run("import base64, numpy, os, matplotlib.pyplot as plt; from IPython.display import *")
    outputs = kernel.run(f"for _ in range({count}):\n    {shown}\n{TABLE}")
    assert sum("data" in output for output in outputs) == count and CUT not in outputs.text
    assert re.findall(r"(?m)^\d+$", outputs.text) == list(map(str, range(2000)))


def test_a_flood_of_images_is_cut(kernel):
    image = f"display({{'image/png': {NOISE.format(10**6)}}}, raw=True)"
    outputs = kernel.run(f"import base64, os\nfor _ in range(40):\n    {image}")
    assert CUT in outputs.text and len(json.dumps(outputs, default=str)) < 24_000_000


def on_the_page(text):
    """The lines, after each carriage return has let the rest write over them."""
    lines = (line.split("\r") for line in text.split("\n"))
    return [reduce(lambda old, new: new + old[len(new) :], pieces) for pieces in lines]


@pytest.mark.parametrize(
    ("step", "line"),
    [
        ("print(f'\\rHand {n}', end='')", "Hand 99999"),
        ("print('Hand', n, end='\\r', flush=True)", "Hand 99999"),
        ("print('\\r', 99_999 - n, sep='', end='', flush=True)", "00000"),
        ("print(f'\\r{n}', end='', file=sys.stderr, flush=True)", "99999"),
        ("n % 20 or print(end='.', flush=True)", "." * 5_000),
        ("n % 20 or (clear_output(wait=True), print(n, end=''))", "99980"),
    ],
    ids=["before", "after", "shrinking", "stderr", "dots", "cleared"],
)
def test_a_progress_counter_leaves_room_for_the_table_after_it(kernel, step, line):
    kernel.run("import sys; from IPython.display import clear_output")
    cell = f"for n in range(100_000):\n    {step}\nsys.stderr.flush(); display(1)\n{TABLE}"
    outputs = kernel.run(cell)
    shown = "".join(output.get("text", "\n") for output in outputs)
    assert on_the_page(shown) == [line, *map(str, range(2000)), ""]
    assert outputs.messages < 4_000


def test_a_counter_is_shown_while_it_runs_and_an_endless_one_can_be_interrupted(kernel):
    cell = "n = 0\nwhile True: print(f'\\r{(n := n + 1) // 100_000}00,000', end='', flush=True)"
    outputs = kernel.run(cell, interrupt_at="200,000")
    assert CUT not in outputs.text and outputs.text.endswith("KeyboardInterrupt\n")
    assert outputs.messages < 3_000


def test_a_question_after_a_flood_comes_with_what_was_printed_last(kernel):
    cell = "for n in range(9000):\n    print(n)\nprint('Menu')\nprint(input('Which? '))"
    assert kernel.run(cell, replies=["two"]).text.endswith("8999\nMenu\ntwo\n")


def test_a_huge_value_is_shortened(kernel):
    assert len(kernel.run("'x' * 5_000_000").text) < 20_000


def test_one_line_turns_it_all_off_and_another_on_again(fresh):
    flood = "for n in range(9000):\n    print(n)"
    fresh.run("from cardkit import card")
    fresh.run("%unload_ext cardkit")
    assert len(fresh.run(flood).text.split()) == 9000
    assert "playing_cards.py" in fresh.run("card('11H')").text
    fresh.run("%load_ext cardkit")
    assert CUT in fresh.run(flood).text


def test_a_script_is_left_as_it_is():
    state = "(sys.excepthook, sys.stdout, sys.stdout.write, builtins.input, builtins.print)"
    script = (
        f"import builtins, sys; before = {state}; import cardkit, cardkit.views\n"
        f"assert before == {state}\nprint('x\\n' * 20000); cardkit.card('11H')"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.count("x") == 20000 and "playing_cards.py" in done.stderr
