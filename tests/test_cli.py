import io
import sys

import pytest

from cardkit.blackjack import CardDeck, exact_odds, format_results, simulate, simulate_fast
from cardkit.cli import games, main
from tests.commands import play_on_a_console, run


def play(typed, encoding="utf-8"):
    return play_on_a_console("trick", 1, typed, encoding)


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


def dealer(capsys, *options):
    return run("dealer", *options), *capsys.readouterr()


def test_the_dealer_prints_what_simulate_counts(capsys):
    table = format_results(simulate(CardDeck(4), 2500), exact_odds())
    assert dealer(capsys, "--hands", "2,500", "--seed", 4)[:2] == (0, table + "\n")
    table = format_results(simulate_fast(100_000, 4), exact_odds())
    assert dealer(capsys, "--fast", "--seed", 4)[:2] == (0, table + "\n")


@pytest.mark.parametrize(
    ("name", "mark"), [("é 图.PNG", b"PNG"), ("a.svg", b"<svg"), ("a.pdf", b"PDF")]
)
def test_the_chart_is_saved_and_never_overwritten(capsys, tmp_path, name, mark):
    assert dealer(capsys, "--hands", 50, "--chart", tmp_path / name)[0] == 0
    assert mark in (saved := (tmp_path / name).read_bytes())
    status, table, complaint = dealer(capsys, "--hands", 60, "--chart", tmp_path / name)
    assert (status, table) == (2, "") and "already there" in complaint
    assert (tmp_path / name).read_bytes() == saved


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--hands", 0], "at least 1"),
        (["--hands", -5], "at least 1"),
        (["--hands", "many"], "whole number"),
        (["--hands", "1,5"], "whole number"),
        (["--hands", "100.000"], "whole number"),
        (["--chart", "chart.txt"], "must end in .png"),
        (["--chart", "nowhere/chart.png"], "no folder nowhere"),
    ],
)
def test_the_dealer_refuses_before_she_starts(capsys, new_student, options, cause):
    status, table, complaint = dealer(capsys, *options)
    assert (status, table) == (2, "") and cause in complaint


def test_ctrl_c_keeps_the_hands_so_far_after_showing_progress(capsys, monkeypatch):
    def interrupted(hands, seed):
        yield from ({17: 600, 26: 400}, {20: 1000})
        raise KeyboardInterrupt

    monkeypatch.setattr(games, "_linked", interrupted)
    monkeypatch.setattr("cardkit.views.progress._IN_A_TERMINAL", {"mininterval": 0})
    status, table, progress = dealer(capsys)
    assert status == 130 and "Stopped after 2,000 of 100,000 hands." in table
    assert "   20  1,000   50.000" in table and "2.00k/100k" in progress
