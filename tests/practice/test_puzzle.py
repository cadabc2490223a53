import re

import pytest

from cardkit import check, hint, progress, puzzle
from cardkit.catalogue.courses import KIT
from cardkit.catalogue.own_exercises import OWN_FILE, load_course
from cardkit.common.usage import UsageError
from cardkit.practice.outline import outlines
from tests.students import ROOT, define

pytestmark = pytest.mark.usefixtures("new_student")
DEAL = [
    "columns = [[], [], []]",
    "for index in range(len(hand)):",
    "    columns[index % 3].append(hand[index])",
    "return columns",
]


def checked(name, *lines):
    widget = puzzle(name)
    widget.arrange(*lines)
    widget.press("Check")
    return widget


def assert_sound(widget):
    """Its own order passes, and a wrong line fails in the place of whichever line it replaces."""
    for board in widget._boards:
        body = list(board.outline.body)
        assert board.judge(body).status == "passed"
        assert sorted(board.lines) == sorted([*(text for text, _ in body), *board.wrong_lines])
        assert len(body) == 1 or board.lines[: len(body)] != [text for text, _ in body]
        assert len(board.wrong_lines) <= 2 and not {*board.wrong_lines} & {text for text, _ in body}


@pytest.mark.parametrize("name", [name for name in KIT if name not in ("CardDeck", *KIT.projects)])
def test_every_exercise_has_a_puzzle_that_can_be_solved(name):
    assert_sound(widget := puzzle(name))
    assert widget._board.wrong_lines or name == "print_welcome"
    assert repr(widget) == repr(puzzle(name))


def test_a_class_goes_a_method_at_a_time():
    assert_sound(widget := puzzle("CardDeck"))
    assert "`CardDeck.__init__`. It is method 1 of 6" in repr(widget)
    widget.press("Next method", "Next method")
    assert "`CardDeck.deal`" in repr(widget)
    wrong = checked("CardDeck.deal", "dealt = self.top.card", "return dealt")
    assert "So the cause is in `deal`" in repr(wrong) and len(wrong._boards) == 1
    wrong = checked("CardDeck.__init__", "self.head = None")
    assert "Not yet." in repr(wrong) and "works" not in repr(wrong)
    assert not re.search(r"(?<!__init__), line", repr(wrong)) and wrong._verdict.lines in ([], [3])


def test_solving_it_is_not_passing_the_exercise():
    assert "✓ Solved. A puzzle does not count" in repr(checked("deal_columns", *DEAL))
    assert progress().message.startswith("0 of")


def test_any_right_order_passes():
    lines = ["cursor = head", "count = 0", "while cursor is not None:"]
    lines += ["    cursor = cursor.next", "    count += 1", "return count"]
    assert "✓ Solved." in repr(checked("length", *lines))


def test_a_wrong_order_gets_a_real_verdict_and_the_stepper():
    widget = checked("deal_columns", *DEAL[:3], "    return columns")
    assert "Not yet. `deal_columns([1, 2, 3])`" in repr(widget) and widget._verdict.lines == [5]
    assert "new cell" not in repr(widget)
    widget.press("Step through")
    assert "Line 5 of `deal_columns` runs next" in repr(widget._stage.children[0])
    widget.arrange(*DEAL)
    assert "Not yet." not in repr(widget) and not widget._stage.children


def test_the_wrong_line_fails():
    (wrong,) = puzzle("deal_columns")._board.wrong_lines
    assert "Not yet." in repr(checked("deal_columns", *DEAL[:2], f"    {wrong}", DEAL[3]))


def test_a_wrong_line_that_does_no_harm_is_still_no_solution():
    never_runs = checked("cards_left", "return 52 - dealt", "return dealt")
    lines = ["count = 1", "count = 0", "cursor = head", "while cursor is not None:"]
    overwritten = checked(
        "length", *lines, "    count += 1", "    cursor = cursor.next", "return count"
    )
    for widget, number in ((never_runs, 3), (overwritten, 2)):
        assert "does not belong" in repr(widget) and widget._verdict.lines == [number]
        widget.press("Step through")
        assert "runs next" in repr(widget._stage.children[0])


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ([], "Move some lines"),
        ([DEAL[0], DEAL[1], DEAL[3]], "line 3:\n        for index.*needs a line under it"),
        ([DEAL[0], f"    {DEAL[3]}"], "line 3:.*further to the right than the one above"),
        ([DEAL[1], f"    {DEAL[2]}", f"    {DEAL[3]}"], "stands under no line"),
    ],
)
def test_lines_that_python_cannot_read_are_explained(lines, words):
    assert re.search(f"(?s){words}", repr(checked("deal_columns", *lines)))


def test_an_endless_arrangement_is_stopped():
    lines = ["cursor = head", "count = 0", "while cursor is not None:", "    count += 1"]
    assert "Not yet." in repr(checked("length", *lines, "return count"))


def test_only_the_last_hint_offers_it():
    hints = [hint("CardDeck.deal").message for _ in KIT["CardDeck"].parts[2].hints]
    assert 'puzzle("CardDeck.deal")' in hints[-1] and "puzzle" not in "".join(hints[:-1])


def test_an_instructors_exercises_need_nothing_more(new_student):
    source = (ROOT / "tests/course/instructor.py").read_text(encoding="utf-8")
    source = source.replace('["Think."], **more', '["Think."], public=True, **more')
    (new_student / OWN_FILE).write_text(source, encoding="utf-8")
    names = load_course(new_student / OWN_FILE).declared
    for name in names:
        assert_sound(puzzle(name))
    assert len(names) > 10


PURSE = """
from dataclasses import dataclass
from cardkit.authoring import *
class Base:
    def size(self):
        return self.coins
@dataclass
class Purse(Base):
    coins: int = 0
    def add(self, n: int) -> None:
        self.coins += n
    @property
    def full(self):
        return super().size() >= 3
steps = ["p = Purse()", "p.add(2)", "p.full", "p.add(1)", "p.full", "repr(p)"]
PURSE = Exercise(reference=Purse, public=True, cases=lambda _: [Case(steps=steps)], hints=["Add."])
L = Lesson("11_p", "P", [PURSE])
"""


def test_a_dataclass_can_be_checked_and_puzzled(new_student):
    (new_student / OWN_FILE).write_text(PURSE, encoding="utf-8")
    assert check(define(PURSE, "Purse"))
    assert_sound(widget := puzzle("Purse"))
    assert [board.outline.name for board in widget._boards] == ["add", "full"]


@pytest.mark.parametrize("settings", ["", "public=True, puzzle=False"])
def test_an_instructors_reference_is_no_puzzle_unless_it_is_public(new_student, settings):
    (new_student / OWN_FILE).write_text(
        "from cardkit.authoring import *\ndef half(n):\n    return n // 2\n"
        "L = Lesson('11_h', 'H', [Exercise(reference=half, cases=lambda _: [Case(4)], "
        f"hints=['Halve.'], {settings})])",
        encoding="utf-8",
    )
    assert "not handed out" in puzzle("half").message and "puzzle" not in hint("half").message


def test_comments_annotations_and_line_breaks_are_dropped():
    source = (
        'def f(a: int, b=2) -> int:\n\t"""Add.\n\n\tMore."""\n'
        "\t# Note.\n\tfor n in [\n\t\t1,  # One.\n"
        "\t\t2,\n\t]:\n\n\t\ta += n \\\n\t\t\t+ b\n\treturn f'{a:>3} {{é}}'  # Text."
    )
    (outline,) = outlines(source, "f")
    assert (outline.heading, outline.task) == (["def f(a, b=2):"], "Add.")
    assert outline.body == [
        ("for n in [1, 2]:", 0),
        ("a += n + b", 1),
        ("return f'{a:>3} {{é}}'", 0),
    ]


def test_an_unknown_name_is_refused():
    with pytest.raises(UsageError, match="Did you mean deal_columns"):
        puzzle("deal_colums")
