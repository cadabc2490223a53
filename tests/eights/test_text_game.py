"""Each file in transcripts/ is a command, and then its dialogue with the typing in «»."""

import re
import shlex
from pathlib import Path

import pytest

from cardkit.cli import main
from tests.commands import play_on_a_console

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
    typed = b"\xff\xfe\r\n" + b"9" * 5000 + b"\r\nS4\r\n"
    printed = play_on_a_console("eights", 14, typed, "cp1252")
    assert printed.count("Please type an index") == 2
    assert "You played S4." in printed and printed.rstrip().endswith("Goodbye!")


def test_the_trick_has_no_first_eight(capsys):
    assert main(["play", "trick", "--first-eight", "name"]) == 2
    assert "rule of Crazy Eights" in capsys.readouterr().err
