"""Each file in transcripts/ is a command, and then its dialogue with the typing in «»."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from cardkit.cli import main

TRANSCRIPTS = sorted(Path(__file__).with_name("transcripts").glob("*.txt"))


def dialogue(command, replies, monkeypatch, capsys):
    replies = iter(replies)

    def typing(prompt):
        print(f"{prompt}«{(reply := next(replies))}»")
        return reply

    monkeypatch.setattr("builtins.input", typing)
    assert main(shlex.split(command)[1:]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("name", ["mistyped", "house_rule", "tie"])
def test_the_format_is_pinned(name, monkeypatch, capsys):
    (path,) = (path for path in TRANSCRIPTS if path.stem == name)
    command, _, stored = path.read_text(encoding="utf-8").partition("\n")
    assert dialogue(command, re.findall("«(.*)»", stored), monkeypatch, capsys) == stored


def test_a_console_without_suits_gets_letters_and_odd_bytes_do_no_harm():
    done = subprocess.run(
        [sys.executable, "-m", "cardkit", "play", "eights", "--seed", "14"],
        input=b"\xff\xfe\r\n" + b"9" * 5000 + b"\r\nS4\r\n",
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    printed = done.stdout.decode("cp1252")
    assert (done.returncode, done.stderr, printed.count("Please type an index")) == (0, b"", 2)
    assert "You played S4." in printed and printed.rstrip().endswith("Goodbye!")


def test_the_trick_has_no_first_eight(capsys):
    assert main(["play", "trick", "--first-eight", "name"]) == 2
    assert "rule of Crazy Eights" in capsys.readouterr().err
