"""Work that is too alike: what is found, what is passed over, and who gets to see it."""

import csv
import re
import textwrap
from functools import partial

import pytest

from benchmarks.similarity import pairs_in
from cardkit.gradebook.similarity.fingerprints import statements_of
from cardkit.gradebook.similarity.pairs import groups_of
from cardkit.gradebook.similarity.parsing import parse_leniently
from tests.classes import DEAL, notebook, sheet, write, zipped
from tests.commands import run
from tests.disguises import USUAL, disguised, new_names
from tests.marks import Tab
from tests.students import ROOT, samples

PROJECT = "trick_program"
WORKED = (ROOT / "solutions/trick.py").read_text(encoding="utf-8")
OWN = """\
def pile_of(reply):
    while len(reply) != 1 or reply not in "123":
        reply = input("That is no column. Which one is it? ").strip()
    return ord(reply) - ord("1")

print("Welcome to the trick")
pack = [chr(65 + n) for n in range(21)]
asked = 0
while asked < 3:
    piles = {0: [], 1: [], 2: []}
    for place, letter in enumerate(pack):
        piles[place % 3] = piles[place % 3] + [letter]
        if place % 3 == 2:
            print(letter)
        else:
            print(letter, end="   ")
    middle = piles.pop(pile_of(input("Which column is it in? ")))
    pack = piles.pop(min(piles)) + middle + piles.pop(max(piles))
    asked = asked + 1
print("Your card is " + pack[len(pack) // 2])
"""
OTHER = """\
def show(cards):
    for start in range(0, len(cards), 3):
        print(*cards[start : start + 3], sep="\\t")

def gather(cards, column):
    order = sorted(range(3), key=lambda n: (n - column + 2) % 3)
    return sum((cards[n::3] for n in order), [])

def main(cards, rounds):
    if rounds == 0:
        return cards[10]
    show(cards)
    typed = input("Which column? ")
    if typed.isdigit() and 0 < int(typed) < 4:
        return main(gather(cards, int(typed)), rounds - 1)
    return main(cards, rounds)

print("Hello")
print("It is", main(list(range(11, 32)), 3))
"""
COPY = disguised(OWN, 0, USUAL)


def fingerprints(source):
    return {n for line in statements_of(parse_leniently(source)) for n in line.fingerprints}


def ends(sources, *names):
    return {(pair.first, pair.second) for pair in pairs_in(sources, *names or [PROJECT])}


def similar(out):
    with (out / "similar.csv").open(encoding="utf-8-sig", newline="") as file:
        heading, *rows = csv.reader(file)
    assert heading == ["student", "alike with", "percent shared", "in", "group"]
    return [(row[0], row[1]) for row in rows]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("n = 0\nn += 1", "count: int = 0\ncount = 1 + count"),
        ("if a < b: x = 1\nelse: f(a)", "if a >= b: f(a)\nelse: x = 1"),
        ("print('It is ' + str(n))", "print(f'Your card: {n}!')"),
        ("s = '%d of %s' % (a, b)", "s = '{} in {}'.format(a, b)"),
        ("for n in range(0, 3): pass", "for turn in range(3):\n    'A turn.'"),
        ("if a:\n  f(1,\n    2)\nelse:\n  g(a)", "%time\nif a\n\tf(1,\n2)  # (\nelse\n\tg(a)"),
    ],
)
def test_two_spellings_have_the_same_fingerprints(first, second):
    assert fingerprints(first) == fingerprints(second) != fingerprints("x = y")


@pytest.mark.parametrize(
    "source",
    ["", "\0", "(" * 500, "x = " + "1 + " * 900 + "1", "x = 0x" + "f" * 9000, "'''\nelse:"],
)
def test_odd_code_is_no_error_and_no_pair(source):
    assert not ends([source, source])


@pytest.mark.parametrize("seed", range(5))
def test_a_copy_is_found_in_a_class_of_three(seed):
    assert ends([OWN, OTHER, disguised(OWN, seed, USUAL)]) == {("0", "2")}


def test_a_copy_with_a_syntax_error_is_found():
    assert ends([OWN, COPY.replace(":\n", "\n", 2) + "print('the end"]) == {("0", "1")}


@pytest.mark.parametrize("size", [5, 10, 40])
def test_a_ring_does_not_pass_for_what_many_would_write(size):
    pairs = pairs_in([OTHER, *(disguised(OWN, seed, USUAL) for seed in range(size))], PROJECT)
    assert groups_of(pairs) == {str(n + 1): 1 for n in range(size)}
    assert min(size * (size - 1) / 2, 9 * (size - 5)) <= len(pairs) <= 10 * size


def test_copies_of_the_worked_answer_are_not_paired_with_each_other():
    copies = [disguised(WORKED, seed, USUAL) for seed in range(12)]
    assert ends([*copies, OWN]) == {(str(n), "") for n in range(12)}


def test_short_answers_are_passed_over_but_a_long_one_or_a_whole_workbook_is_not():
    right = [sample for sample in samples() if sample.verdict == "right"]
    longest = {s.exercise: s.source for s in sorted(right, key=lambda s: len(s.source))}
    assert not ends([DEAL] * 3, "deal_columns", "format_board")
    names = ["CardDeck", "hand_value"]
    copy = disguised(longest["CardDeck"], 0, [partial(new_names, keep=names)])
    (pair,) = pairs_in([longest["CardDeck"], longest["hand_value"], copy], *names)
    assert (pair.first, pair.second, pair.names) == ("0", "2", ["CardDeck"])
    names = ["deal_hands", "first_card", "draw_until_playable", "winners", "choose_suit"]
    assert ends(["\n".join(map(longest.get, names))] * 2, *names) == {("0", "1")}
    assert not any(ends([longest[name]] * 2, name) for name in names)


def test_workbooks_that_are_the_worked_answer_or_untouched(tmp_path):
    files = {"ann.ipynb": (ROOT / "solutions/02_dealing_solution.ipynb").read_bytes()}
    for name in ("bob", "cy"):
        files[f"{name}.ipynb"] = (ROOT / "exercises/02_dealing_workbook.ipynb").read_bytes()
    files |= {"di.ipynb": notebook(DEAL, OWN), "ed.ipynb": notebook(DEAL)}
    assert run("grade", write(tmp_path / "in", files), "--out", tmp_path / "out", "--part", 2) == 0
    assert similar(tmp_path / "out") == [("ann", "(the worked answer)")]
    shown = Tab(tmp_path / "out").look(view="similar")
    assert "<h2>The worked answer</h2>" in shown and "--out quiz --exercise deal_columns" in shown


def test_a_cell_whose_lines_end_in_a_carriage_return_is_shown(tmp_path):
    worked = (ROOT / "solutions/02_dealing_solution.ipynb").read_text(encoding="utf-8")
    write(tmp_path / "in", {"ann.ipynb": worked.replace('\\n"', '\\r"')})
    assert run("grade", tmp_path / "in", "--out", tmp_path / "out", "--part", 2) == 0
    assert similar(tmp_path / "out") == [("ann", "(the worked answer)")]
    assert "<mark>" in Tab(tmp_path / "out").look(view="similar")


def test_partners_a_resubmission_and_a_later_copy(tmp_path, capsys):
    readme = "Name: Ann Lee\nUsername: ann\nPartner: Bob Ray\n"
    files = {
        "ann.zip": zipped({"trick.py": OTHER, "readme.txt": readme}),
        "bob.zip": zipped({"trick.py": OTHER, "readme.txt": "Name: Ray, Bob\nUsername: bob\n"}),
        "cy.py": OWN,
        "cy (1).py": OWN + "print('Bye')",
    }
    out, options = tmp_path / "out", ["--part", "P1", "--each", "class"]
    assert run("grade", write(tmp_path / "in", files), "--out", out, *options) == 0
    assert similar(out) == [] and "alike" not in capsys.readouterr().out
    before = sheet(out)

    (out / "similar.csv").write_text("My notes", encoding="utf-8")
    late = write(tmp_path / "late", {"=1+2.py": COPY.replace("\n", "\r\n").encode("utf-16")})
    assert run("grade", late, "--out", out, *options) == 0
    assert sorted(similar(out)) == [("'=1+2", "cy"), ("'=1+2", "cy (1)")]
    assert "2 pairs of hand-ins" in capsys.readouterr().out
    assert (out / "earlier/similar-1.csv").read_text(encoding="utf-8") == "My notes"
    assert all(sheet(out)[student] == row for student, row in before.items())
    for path in [*out.glob("feedback/*"), out / "report.html", out / "grades.csv"]:
        assert "alike" not in path.read_text(encoding="utf-8")


def test_a_starter_file_is_ignored_from_then_on(tmp_path, capsys):
    files = {f"in/s{n}.py": OWN + f"print({n})" for n in range(5)}
    write(tmp_path, files | {"start.py": OWN})
    command = ["grade", tmp_path / "in", "--out", out := tmp_path / "out", "--part", "P1"]
    assert run(*command, "--starter", tmp_path / "none.py") == 2 and not out.exists()
    assert run(*command) == 0 and len(similar(out)) == 10
    assert "add --starter FILE" in capsys.readouterr().out
    for options in (["--starter", tmp_path / "start.py"], []):
        assert run(*command, *options) == 0 and similar(out) == []


def test_the_desk_marks_the_shared_lines_and_hides_both_names(tmp_path):
    original = "# By Annabel\n" + OWN.replace("Welcome", "<b>Welcome")
    files = {
        "annabel.py": original,
        "bertrand.py": original + "extra = {1: abs(-2)}",
        "c.py": OTHER,
    }
    options = ["--out", tmp_path / "out", "--part", "P1", "--each", "class"]
    assert run("grade", write(tmp_path / "in", files), *options) == 0
    shown = (tab := Tab(tmp_path / "out")).look(view="similar")
    marked = [re.sub("<.*?>", "", line) for line in re.findall("<mark>(.*)</mark>", shown)]
    assert sum("piles.pop(min(piles))" in line for line in marked) == 2
    assert "extra" in shown and not any("extra" in line for line in marked)
    assert "annabel and bertrand share" in shown and "<b>Welcome" not in shown
    assert not re.search("(?i)annabel|bertrand", tab.look(view="similar", hide="1"))


def test_an_editions_starter_file_is_ignored(new_student):
    assert run("new", ".") == run("copy", "P1") == 0
    plan = 'title = "CS 1"\nweeks = [["11"], ["trick"], ["P0", "P1"]]\n'
    files = {"course.toml": plan, "exercises/trick.py": OWN}
    files |= {"in/ann.py": OWN, "in/bob.py": COPY, "in/cy.py": OWN + OTHER, "in/di.py": OTHER}
    write(new_student, files)
    assert run("grade", "in", "--out", "out", "--part", "P1", "--each", "class") == 0
    assert similar(new_student / "out") == [("cy", "di")]


def test_a_copy_of_an_instructors_reference_is_shown(new_student):
    body = textwrap.indent(OWN + OTHER, "        ")
    reference = f"def count_red(hand):\n    if hand is None:\n{body}    return sum("
    assert run("new", ".") == 0
    own = (new_student / "cardkit_exercises.py").read_text(encoding="utf-8")
    own = own.replace("def count_red(hand):\n    return sum(", reference)
    answer = own[own.index("def count_red") : own.index("def hands")]
    copy = disguised(answer, 0, [partial(new_names, keep=["count_red"])])
    write(new_student, {"cardkit_exercises.py": own, "in/ann.py": copy, "in/bob.py": DEAL})
    assert run("grade", "in", "--out", "out", "--part", "colours", "--each", "class") == 0
    assert similar(new_student / "out") == [("ann", "(the worked answer)")]


def test_reordered_functions_stand_side_by_side(tmp_path):
    program = (ROOT / "solutions/trick.py").read_text("utf-8")
    top, *functions = re.split(r"(?m)^(?=def )", program.partition("if __name__")[0])
    write(tmp_path / "in", {"ann.py": top + "".join(functions[::-1]) + "main()\n"})
    assert run("grade", tmp_path / "in", "--out", tmp_path / "out", "--part", "P1") == 0
    rows = Tab(tmp_path / "out").look(view="similar").split('class="sides facing"')[1:]
    names = [re.findall(r"def (\w+)", re.sub(r"<[^>]*>", "", row)) for row in rows]
    assert sum(len(pair) == 2 for pair in names) >= 4
    assert all(len(set(pair)) <= 1 for pair in names)
