"""`check` and `cardkit check` on a whole file, whatever its project."""

import sys
from pathlib import Path

import pytest

from cardkit import check, hint
from cardkit.common.usage import UsageError
from cardkit.course.blackjack.blackjack_program import deck_judge, harness
from cardkit.runner import script
from cardkit.runner.program import MAX_BYTES, Program
from tests.commands import run
from tests.course.test_blackjack_program import PLAIN as DEALER
from tests.kernel import running_kernel

pytestmark = pytest.mark.usefixtures("new_student")
WORKED = (Path(__file__).parents[2] / "solutions" / "trick.py").read_text(encoding="utf-8")


def save(text, name="trick.py", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_program_passes_as_windows_saves_it(encoding):
    save(WORKED.replace("\n", "\r\n"), encoding=encoding)
    assert check("trick.py", "trick_program").status == "passed"


def test_a_missing_or_empty_file_is_not_started():
    assert "no file `trick.py`" in check("trick.py").message
    save("", "trick.py.txt")
    assert "If `trick.py.txt` is your program, rename it." in check("trick.py").message
    save("# My program\n")
    verdict = check("trick.py")
    assert verdict.status == "not started" and "save the file" in verdict.message


def test_a_file_in_the_folder_next_door_is_found_unless_it_is_the_worked_answer(monkeypatch):
    for folder in ("exercises", "notebooks", "solutions"):
        Path(folder).mkdir(exist_ok=True)
    monkeypatch.chdir("exercises")
    save(WORKED, "../solutions/trick.py")
    assert "There is one" not in check("trick.py").message
    save("print()\n", "../notebooks/trick.py")
    assert "There is one in `notebooks`" in check("trick.py").message


def test_a_hint_is_about_the_milestone_that_fails():
    save(WORKED.replace("// 2]", "// 2 + 1]"))
    check("trick.py")
    assert "Try your collecting" in hint("trick_program").message
    save(WORKED)
    check("trick.py")
    assert "Try your collecting" not in hint("trick_program").message


def test_what_is_no_program_is_refused():
    save("#" * (MAX_BYTES + 1))
    with pytest.raises(UsageError, match="too large"):
        check("trick.py")
    with pytest.raises(UsageError, match="A project is a whole file"):
        check(len, "trick_program")


def test_a_check_sees_the_latest_version_of_a_module_beside_the_program():
    save(WORKED.replace("ROUNDS = 3", "from settings import ROUNDS"))
    save("ROUNDS = 2\n", "settings.py")
    assert check("trick.py").mistake == "too-few-rounds"
    save("ROUNDS = 3\n", "settings.py")
    assert check("trick.py").status == "passed"
    assert "settings" not in sys.modules


def test_a_program_runs_as_it_would_under_python():
    text = (
        "import argparse, io, sys\n"
        "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')\n"
        "argparse.ArgumentParser().parse_args()\n"
        "print(__name__, '♠')\n"
        "input()\n"
        "sys.exit('Bye')\n"
    )
    result = Program("a.py", text).run(script("x"))
    assert result.finished and result.dialogue.screens == ("__main__ ♠\n", "Bye\n")


@pytest.mark.parametrize(
    ("text", "name", "status", "words"),
    [
        (WORKED, "trick_program", 0, "Passed"),
        (WORKED.replace("// 2]", "// 2 + 1]"), "trick_program", 1, "the 12th card"),
        ("while input('Password: ') != 'x':\n    print('No')\n", "trick_program", 3, "Not checked"),
        (
            "def deal_columns(h):\n    return [h[::3], h[1::3], h[2::3]]\n",
            "deal_columns",
            0,
            "Passed",
        ),
        ("def deal_columns(h):\n    return h\n", "deal_columns", 1, "Not yet"),
        ("", "deal_colums", 2, "Did you mean deal_columns?"),
    ],
    ids=range(6),
)
def test_the_command_exits_by_the_verdict(text, name, status, words, capsys):
    save(text, "mine.py")
    assert run("check", "mine.py", name) == status
    assert words in "".join(capsys.readouterr())


def test_an_interrupt_leaves_the_verdict_so_far_and_saves_no_pass(monkeypatch, capsys):
    """The program's own `except` must not swallow the interrupt."""
    monkeypatch.setattr(harness, "_FIRST_REPORT", 0)
    monkeypatch.setattr(harness, "_BETWEEN_REPORTS", 0)
    monkeypatch.setattr(deck_judge, "SHUFFLES", 50)
    playing = "    try:\n        assert hand < 500\n    except AssertionError:\n"
    playing += "        try: raise KeyboardInterrupt\n        except: pass\n    score = play"
    Path("blackjack.py").write_text(DEALER.replace("    score = play", playing), encoding="utf-8")
    verdict = check("blackjack.py")
    assert verdict.status == "not checked" and "You stopped the check" in verdict.message
    assert "✓ Shuffles fairly" in verdict.message and "? Prints the counts" in verdict.message
    assert "So far: ✓ Shuffles fairly" in capsys.readouterr().err
    assert "blackjack_program" not in "".join(map(Path.read_text, Path().glob(".cardkit*.json")))


def test_a_notebook_shows_the_verdict_so_far_and_keeps_none_of_it():
    save(DEALER.replace("1200", "10 ** 9"), "blackjack.py")
    with running_kernel(Path.cwd()) as kernel:
        cell = "from cardkit import check\ncheck('blackjack.py')"
        text = kernel.run(cell, interrupt_at="✓ Shuffles fairly").text
    assert "You stopped the check" in text and "✓ Shuffles fairly" in text
    assert "Still checking" not in text


INTERRUPTED_ONCE_SHOWN = """
from cardkit import check
publisher = get_ipython().display_pub
publish = publisher.publish

def interrupted(data, *more, **options):
    publish(data, *more, **options)
    if "Still checking" in data.get("text/plain", ""):
        raise KeyboardInterrupt

publisher.publish = interrupted
check("blackjack.py")
"""


def test_an_interrupt_just_as_the_verdict_so_far_appears_leaves_none_of_it():
    save(DEALER.replace("1200", "10 ** 9"), "blackjack.py")
    with running_kernel(Path.cwd()) as kernel:
        text = kernel.run(INTERRUPTED_ONCE_SHOWN).text
    assert "You stopped the check" in text and "Still checking" not in text
