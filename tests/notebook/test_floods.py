import json
import subprocess
import sys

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
