"""Each kind of exercise that an instructor can declare, and what a fault in one does."""

import inspect
import re
import shutil
from pathlib import Path

import pytest

from cardkit import check, hint, progress
from cardkit.catalogue import courses as catalogue
from cardkit.catalogue.lesson import Lesson
from cardkit.catalogue.own_exercises import OWN_FILE, load_course
from cardkit.common.usage import UsageError
from cardkit.release.self_test import faults_of, summary_of
from cardkit.views import Stepper
from tests.classes import DEAL
from tests.course import instructor
from tests.students import ROOT, define

DECLARED = Path(instructor.__file__).read_text(encoding="utf-8")
LESSON_LINE = DECLARED.splitlines().index("LESSON = Lesson(") + 1
PILE = inspect.getsource(instructor.Pile)
COUNTS = "n = 0\n while head: n += {}; head = head.next\n return n"
ASKS = "while not (t := input({})).isdecimal() or int(t) > most: {}\n return int(t)"


@pytest.fixture(autouse=True)
def own(new_student):
    return Path(shutil.copy(instructor.__file__, new_student / OWN_FILE))


def answer(name, body):
    parameters = inspect.signature(getattr(instructor, name))
    return define(f"from cardkit.blackjack import Node\ndef {name}{parameters}:\n {body}", name)


@pytest.mark.parametrize(
    ("name", "body", "verdict", "words"),
    [
        ("drop_first", "return head.next", "right", "Passed"),
        ("drop_first", "return head", "returns-it-unchanged", "Expected:        [result] None"),
        ("drop_first", "return head.next and head.next.card", "returns-no-node", "♡7"),
        ("drop_first", "return head[1:]", "treats-it-as-a-list", "TypeError"),
        ("count_red", COUNTS.format("head.card.suit in 'DH'"), "right", ""),
        ("count_red", COUNTS.format(1), None, "[head] ♠A → None"),
        ("count_red", "while head: pass\n return 0", "cursor-never-advances", ""),
        ("count_red", "if head: head.card = 0\n return 0", "changes-the-chain", ""),
        ("drop_second", "head.next = head.next.next\n return head", "right", ""),
        ("drop_second", "head.next = None", "some-missing", "[head] ♢2 → ♢K → None"),
        ("drop_second", "head = head.next", "leaves-argument-unchanged", "link or value"),
        ("duplicate", "return head and Node(head.card, duplicate(head.next))", "right", ""),
        ("duplicate", "return head", None, "needs new nodes"),
        ("last_node", "while head.next: head = head.next\n return head", "right", ""),
        ("last_node", "while head.next: head = head.next\n return Node(head.card)", None, "new"),
        ("average", "return sum(n / len(numbers) for n in numbers[::-1])", "right", ""),
        ("average", "return sum(numbers) / len(numbers) + 1e-6", None, ""),
        ("sort_hand", "hand[:] = sorted(hand)", "right", ""),
        ("sort_hand", "hand.sorted(1)", "no-such-method", ""),
        ("sort_hand", "hand.clear()", "loses-cards", "Yours, in hand afterwards:    []"),
        ("sort_hand", "hand[:] = sorted(hand)[::-1]", "backwards", ""),
        ("sort_hand", "hand.order()", "no-such-method", ""),
        ("sort_hand", "return sorted(hand)", "leaves-argument-unchanged", "not enough"),
        ("take_top", "top = stock[0]\n del stock[0]\n return top", "right", ""),
        ("take_top", "return stock[0]", None, "leaves `stock` wrong"),
        ("show_hand", "print(*(f'- {card} ' for card in hand), sep='\\n')", "right", ""),
        ("show_hand", "x = 1", "prints-nothing", "(nothing)"),
        ("show_hand", "return str(hand)", "returns-instead-of-printing", ""),
        ("show_hand", "for card in hand: print(card)", None, "- ♡2"),
        ("ask_bet", ASKS.format("'How much? '", "print('No.')"), "right", ""),
        ("ask_bet", ASKS.format("", "print('No.')"), "no-prompt", ""),
        ("ask_bet", ASKS.format("'How much? '", "pass"), "no-complaint", ""),
        ("ask_bet", "return 3", "never-asks", ""),
        ("greet", "name = input('Who are you? ')\n print('Hello, ' + name + '!')", "right", ""),
        ("greet", "print('Who?')\n print(f'Hello, {input()}!')", "right", ""),
        ("greet", "input('Name? ')\n print('Hello, Ann!')", "hard-coded", "Hello, Bo!"),
        ("any_red", "return [c for c in hand if c.suit in 'DH'][-1]", "right", ""),
        ("any_red", "return hand[0]", None, "One right answer"),
        ("any_red", "return 'red'", "always-the-same", ""),
    ],
)  # fmt: skip
def test_a_function_of_each_kind(name, body, verdict, words):
    found = check(answer(name, body))
    expected = ("passed", None) if verdict == "right" else ("failed", verdict)
    assert (found.status, found.mistake) == expected, found.message
    assert words in found.message and "at fault" not in found.message


@pytest.mark.parametrize("name", ["drop_first", "count_red", "drop_second"])
def test_a_function_on_nodes_has_pictures_and_the_stepper(name):
    verdict = check(answer(name, "return 99"))
    assert verdict._repr_html_().count("<img ") >= 2
    assert isinstance(verdict.step_through(), Stepper)


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("self.cards", "self.held", ["Passed", "✓ `add` works", "✓ `take` works"]),
        ("pop()", "pop(0)", ["5 of 6", "✗ `take`", "Expected: ♡7\nYours:    ♠A"]),
        ("pop()", "pop() if self.cards else None", ["✗ `take`", "raise IndexError"]),
        ("return self.cards.pop()", "pass", ["✓ `__len__`", "○ `take` is still to write"]),
        ("take(self)", "take()", ["✗ `take`", "def take(self):"]),
        (".append(card)", " = [card]", ["✗ `add`", 'hint("Pile.add")']),
        (".append(card)", ".append", ["✗ `add`", "✓ `__len__` works so far"]),
        ("return self.cards.pop()", "self.cards.pop()", ["✗ `take`", "✓ `__len__`", "taken ="]),
        ("[-1]", "[0]", ["✗ `top`", "✓ `take`", 'hint("Pile.top")']),
        ("@property", "", ["✗ `top`", "✓ `__str__`", "Put `@property` on"]),
        ('" ".join', '",".join', ["✓ `top`", "? `__str__` gives a wrong", 'prints "♠A ♡7"']),
        ("__str__", "__repr__", ["Passed"]),
        ("return self.cards[-1]", "pass", ["○ `top` is still to write", "✓ `add`"]),
        ("def top", "def upper", ["○ `top` is still to write", "✓ `add`"]),
    ],
)
def test_a_class_is_checked_method_by_method(old, new, lines):
    message = check(define(PILE.replace(old, new), "Pile")).message
    assert [line for line in lines if line not in message] == [], message
    assert "Think." in hint("Pile.take").message


def test_an_edit_that_recurses_through_c_calls_leaves_the_guard_on(monkeypatch):
    """The search makes `__str__` call itself. Python's own limit comes before the watchdog's."""
    monkeypatch.setattr("sys.unraisablehook", (lost := []).append)
    pile = define(PILE.replace('" ".join', '",".join'), "Pile")

    def below_c_calls(count):
        return max(map(below_c_calls, [count - 1])) if count else check(pile).status

    assert {below_c_calls(count) for count in range(4)} == {"failed"}
    assert lost == []


def test_a_plain_attribute_may_stand_for_a_property():
    source = PILE.replace("def top", "def upper").replace("(card)", "(card); self.top = card")
    assert check(define(source, "Pile")).status == "passed"


def test_a_wrong_answer_with_a_typo_is_not_like_every_other_typo(own):
    own.write_text(DECLARED.replace("error=\"AttributeError: 'list'\",", ""), encoding="utf-8")
    mistakes = [
        check(answer("sort_hand", f"hand.{name}()")).mistake for name in ("sorted", "order")
    ]
    assert mistakes == ["no-such-method", "no-such-attribute"]


def test_the_kind_that_was_inferred_is_told(own):
    told = [summary_of(name, load_course(own)) for name in ("sort_hand", "show_hand", "any_red")]
    assert [text.partition(" on ")[2].partition(".")[0] for text in told] == [
        "`hand` afterwards",
        "what it prints",
        "what it returns",
    ]
    assert "There is no solutions/11_mine_solution.ipynb" in told[0]


def test_a_sound_file_passes_its_own_tests(own):
    course = load_course(own)
    assert [fault for name in course.declared for fault in faults_of(name, course)] == []


def test_the_manuals_examples_pass_them_too(own):
    manual = (ROOT / "docs/own-exercises.md").read_text(encoding="utf-8")
    first, _, *others = re.findall(r"```python\n(.*?)```", manual, flags=re.S)
    own.write_text("\n".join([first, *others]), encoding="utf-8")
    course = load_course(own)
    assert [[*faults_of(name, course)] for name in course.declared] == [[]] * 8


@pytest.mark.parametrize(
    ("old", "new", "name", "cause"),
    [
        ("    hand.sort()", "    sorted(hand)", "sort_hand", "does nothing passes"),
        ("sort(reverse=True)", "sort()", "sort_hand", "passes every case. Add a case"),
        ("hand.pop() and None", "hand.sort(reverse=True)", "sort_hand", "taken for backwards"),
        ("like=[lambda hand: hand.sorted()],", "", "sort_hand", "needs a wrong answer"),
        ("lambda hand: hand.sorted()", "lambda: 1", "sort_hand", "called with one value"),
        ("AttributeError: 'list'", "KeyError", "sort_hand", "Its test does not hold"),
        ("trial.after.hand", "trial.after.hnad", "sort_hand", "'hnad'. There is: hand"),
        ("len(trial.after.hand) <", "trial.after.hand[0] and 0 <", "sort_hand", "IndexError"),
    ],
)
def test_a_declaration_that_proves_too_little_is_named(own, old, new, name, cause):
    own.write_text(DECLARED.replace(old, new), encoding="utf-8")
    assert cause in "".join(faults_of(name, load_course(own)))


@pytest.mark.parametrize(
    ("old", "new", "name", "cause"),
    [
        (
            "return head.next\n",
            "return head.nxet\n",
            "drop_first",
            "reference for drop_first fails",
        ),
        ("t.before.hand", "t.before.hnad", "any_red", f"{OWN_FILE}, line"),
        (", compare_arguments=True", "", "take_top", "Add compare_arguments=True"),
        ('refused=["9", "x"]', 'refused="9"', "ask_bet", "must list some of `typed`"),
        ('("pile.take()", IndexError)', '"pile.take()"', "Pile", "fails at `pile.take()`"),
        ('"pile.top", ', "", "Pile", "No case shows whether Pile.top works"),
        ('"taken = pile.take()"', '"pile.take"', "Pile", "A call needs brackets"),
        ("cases=lambda rng: cases", "cases=cases", "greet", "must be a function of one value"),
        ("error=\"AttributeError: 'list'\"", "error=AttributeError", "sort_hand", "in quotes"),
        ("error=\"AttributeError: 'list'\"", "advice={'pop(': 'No.'}", "sort_hand", "`advice`"),
        ('t.value.suit in "DH"', "None", "any_red", "`accept` refuses its result"),
        ("LESSON = ", "LESSON = = ", "greet", f"error in line {LESSON_LINE}: SyntaxError"),
        ("CHAINS[2:]", "CHIANS[2:]", "greet", "NameError"),
    ],
)
def test_a_faulty_check_says_so_and_the_others_go_on_working(own, old, new, name, cause):
    own.write_text(DECLARED.replace(old, new), encoding="utf-8")
    verdict = check(lambda *given: 1, name)
    assert (verdict.status, verdict.mistake, bool(verdict)) == ("not checked", None, False)
    assert "The check is at fault" in verdict.message and cause in verdict.message
    assert check(define(DEAL, "deal_columns")).status == "passed"
    assert "✓ deal_columns" in progress().message and "✗" not in progress().message
    with pytest.raises(UsageError) as refusal:
        load_course(own)
    assert cause in str(refusal.value)


def test_a_typo_in_a_symptom_is_owned_up_to_and_the_verdict_stands(own):
    own.write_text(DECLARED.replace("trial.after.hand", "trial.after.hnad"), encoding="utf-8")
    verdict = check(answer("sort_hand", "hand.clear()"))
    assert verdict.status == "failed" and "The check is at fault" in verdict.message
    assert f"{OWN_FILE}, line" in verdict.message and "hnad" in verdict.message
    assert check(answer("sort_hand", "hand.sort()")).status == "passed"


def test_an_instructor_keeps_a_number_and_a_name_that_the_kit_takes_later(own, monkeypatch):
    later = Lesson("11_poker", "11 Poker", ["sort_hand", "cards_left"])
    monkeypatch.setattr(catalogue, "LESSONS", [*catalogue.LESSONS, later])
    own.write_text(f"{DECLARED}\n", encoding="utf-8")
    course = load_course(own)
    assert [lesson.stem for lesson in course.part("11")] == ["11_mine"]
    assert course.lesson_of["sort_hand"].stem == "11_mine"
    assert [lesson.number for lesson in course.part("eights")] == ["08", "09", "10"]
    assert check(answer("sort_hand", "hand.sort()")) and check(define(DEAL, "deal_columns"))
