import io
import os
import subprocess
import sys

import pytest

from cardkit.cli import main


def play(typed, encoding="utf-8"):
    done = subprocess.run(
        [sys.executable, "-m", "cardkit", "play", "trick", "--seed", "1"],
        input=typed,
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": encoding},
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode(encoding)


def test_bad_answers_are_asked_again():
    printed = play(b"0\n\n\xff\xfe\n 2 \r\n3\n1\n")
    assert printed.count("Please type 1, 2 or 3.") == 3
    assert printed.splitlines()[-1] == "Your card is ♣3."


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_a_console_without_suits_gets_letters(encoding):
    printed = play(b"2\n3\n1\n", encoding)
    assert "S is spades" in printed and " SJ | C10 |  HQ |" in printed
    assert printed.splitlines()[-1] == "Your card is C3."


def test_impossible_answers_bring_another_go():
    printed = play(b"1\n1\n1\nwhat\nY\n2\n3\n1\n")
    assert "No card was in all three" in printed and "Please type y or n." in printed
    assert printed.count("Your card is") == 1


def test_the_end_of_input_ends_the_game():
    assert play(b"2\n").rstrip().endswith("the game ends here. Goodbye!")


def test_ctrl_c_ends_the_game(monkeypatch, capsys):
    class Interrupted(io.StringIO):
        def readline(self):
            raise KeyboardInterrupt

    monkeypatch.setattr(sys, "stdin", Interrupted())
    assert main(["play", "trick"]) == 130
    assert capsys.readouterr().out.endswith("Stopped. Goodbye!\n")
