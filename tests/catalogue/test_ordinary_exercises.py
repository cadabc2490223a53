"""Exercises with errors, files, rules, objects and chance: open, withheld and in marking."""

import builtins
import io
from functools import cache
from pathlib import Path

import pytest

from cardkit import check, quiz
from cardkit.catalogue.edition import Edition
from cardkit.catalogue.own_exercises import OWN_FILE, load_course
from cardkit.catalogue.withheld.hand_out import hand_out
from cardkit.checker import CheckError, examine
from cardkit.marking.marking_job import Terms, mark_documents
from tests.classes import write
from tests.course import ordinary
from tests.marking.marked import cells
from tests.students import define

FILE = Path(ordinary.__file__)
GIVEN = """
from dataclasses import dataclass
from enum import Enum
class OverdrawnError(Exception): pass
@dataclass(frozen=True)
class Point:
    x: int
    y: int
class Way(Enum):
    UP = 1
    DOWN = -1
"""
TANK = """class Tank:
    def __init__(self, size): self.left = size
    def fill(self, litres):
        if litres > self.left: raise OverdrawnError()
        self.left -= litres
    def room(self): return self.left"""
BUTT = """class Butt(Tank):
    def __init__(self, size, leak):
        super().__init__(size)
        self.leak = leak
    def wait(self): self.fill(-self.leak)"""
RIGHT = {
    "mean": "def mean(xs):\n if not xs: raise ValueError\n return sum(xs) / len(xs)",
    "withdraw": "def withdraw(b, n, a):\n if a > b[n]: raise OverdrawnError()\n b[n] = b[n] - a",
    "longest_line": "from pathlib import Path\n"
    "def longest_line(p):\n return max(Path(p).read_text().split('\\n'), key=len)",
    "log_score": "def log_score(p, s):\n f = open(p, 'a')\n print(s, file=f)",
    "in_order": "def in_order(xs):\n rest, sorted = list(xs), []\n while rest:\n"
    "  sorted.append(rest.pop(rest.index(min(rest))))\n return sorted",
    "digit_sum": "def digit_sum(n):\n return n and n % 10 + digit_sum(n // 10)",
    "any_odd": "def any_odd(xs):\n return [x for x in xs if x % 2][-1]",
    "roll": "from random import choices\ndef roll(n):\n return choices(range(1, 7), k=n)",
    "halves": "def halves(n):\n return [n + 50, -50]",
    "moved": "def moved(p, m):\n assert isinstance(p, Point)\n"
    " return Point(p.x, p.y + m.steps * (1 if m.way is Way.UP else -1))",
    "twice": "def twice(f, x):\n return f(f(x))",
    "Tank": TANK,
    "Butt": f"{TANK}\n{BUTT}",
    "most_room": "def most_room(ts):\n return sorted(t.room() for t in ts)[-1]",
    "top_up": "def top_up(t):\n t.fill(t.size - t.level)",
    "summed": "def summed(xs):\n return sum(xs)",
}
# A release can tell no more of these right answers than that they pass so far.
PROVISIONAL = {"roll", "halves", "top_up", "summed"}
WRONG = [
    ("mean", "def mean(xs):\n return sum(xs) / len(xs)", "wrong-error", "before your code has"),
    ("mean", "def mean(xs):\n return xs and sum(xs) / len(xs)", "does-not-raise", "must raise"),
    ("mean", RIGHT["mean"].replace("raise", "return"), "does-not-raise", "hands the error back"),
    ("mean", RIGHT["mean"].replace("raise ValueError", "return print('no')"), "does-not-raise",
     "printed message"),
    ("mean", RIGHT["mean"].replace("ValueE", "TypeE"), "wrong-error", "asks for `ValueError`"),
    ("mean", RIGHT["mean"].replace("not xs", "len(xs) < 2"), "raises-needlessly", "mean([4])"),
    ("mean", RIGHT["mean"].replace("return sum(xs) / len(xs)", "print(sum(xs) / len(xs))"),
     "prints-instead-of-returning", "Expected"),
    ("withdraw", "def withdraw(b, n, a):\n b[n] -= a\n if b[n] < 0: raise OverdrawnError()",
     "changes-argument", "test first and change afterwards"),
    ("longest_line", "def longest_line(p):\n return open('a.txt').read().split()[1]",
     "opens-another-file", "only `data/b.txt`"),
    ("longest_line", "def longest_line(p):\n return max(open(p), key=len)", ..., "one\n    three"),
    ("log_score", RIGHT["log_score"].replace("'a'", "'w'"), ..., "before is lost"),
    ("log_score", "def log_score(p, s):\n print(s)", ..., "there should be a file `log.txt`"),
    ("in_order", "def in_order(xs):\n return sorted(xs)", "uses-what-is-forbidden", "Line 13"),
    ("digit_sum", "def digit_sum(n):\n return n % 10 + n // 10 % 10", "lacks-what-is-required",
     "recursion"),
    ("any_odd", "def any_odd(xs):\n return xs[0]", ..., "One right answer"),
    ("roll", "def roll(n):\n return [4] * n", "lacks-what-is-required", "`random`"),
    ("roll", "import random\ndef roll(n):\n return random.randint(1, 6)", ..., "roll(1)"),
    ("halves", "def halves(n):\n return n", "no-pair", "Give a list of two numbers."),
    ("moved", "def moved(p, m):\n return Point(p.x, p.y + m.steps)", ..., "Way.DOWN"),
    ("twice", "def twice(f, x):\n return f(x)", ..., "18"),
    ("Tank", TANK.replace("raise OverdrawnError()", "return"), ..., "raise OverdrawnError"),
    ("most_room", "def most_room(ts):\n return ts[0].room()", ..., "Tank(size=2"),
]  # fmt: skip
ONLY_MARKING_CAN_TELL = {
    "any_odd": "def any_odd(xs):\n return 101",
    "roll": "import random\ndef roll(n):\n return [random.randint(1, 60) + 20 for _ in range(n)]",
    "halves": "def halves(n):\n return [n, 77]",
    "top_up": "def top_up(t):\n t.fill(1)",
    "summed": "def summed(xs):\n return 3",
}
ours = cache(lambda: load_course(FILE))
handed_out = cache(lambda: hand_out(FILE, ["11_functions", "12_till"], []))


@pytest.fixture(params=["open", "withheld"])
def course(request, new_student):
    source = handed_out().source if request.param == "withheld" else FILE.read_text("utf-8")
    return load_course(write(new_student, {OWN_FILE: source}) / OWN_FILE)


@pytest.fixture(scope="module")
def edition(tmp_path_factory):
    line = Edition("Ordinary", 1, "2027-01-01", ["11_functions", "12_till"]).line()
    folder = write(tmp_path_factory.mktemp("edition"), {OWN_FILE: FILE.read_text("utf-8") + line})
    return folder / OWN_FILE


def answer(code, name):
    return define(GIVEN + "\n" + code, name)


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_answer_passes_and_leaves_no_file(name, course, new_student):
    before = sorted(Path.cwd().iterdir())
    verdict = examine(course[name], answer(RIGHT[name], name), course)
    assert verdict and not verdict.faults, verdict.message
    is_provisional = course[name].is_withheld and name in PROVISIONAL
    assert ("marking will try more" in verdict.message) == is_provisional
    assert sorted(Path.cwd().iterdir()) == before


@pytest.mark.parametrize(("name", "code", "mistake", "words"), WRONG)
def test_a_wrong_answer_is_told_why(name, code, mistake, words, course):
    verdict = examine(course[name], answer(code, name), course)
    assert verdict.status == "failed" and not verdict.faults, verdict.message
    assert mistake in (..., verdict.mistake) and words in verdict.message, verdict.message


def test_a_release_holds_no_reference_and_no_test():
    source, notes = handed_out().source, "\n".join(handed_out().notes)
    for secret in ("def mean", "class Tank", "7717", "is_a_roll", "% 2", "31337", "def moved"):
        assert secret not in source
    assert "Students can read `Move`, `Point` and `Way`, which the cases of moved need." in notes
    assert "cannot try all of summed, since a case has a list_iterator" in notes
    assert "cannot try all of mean" not in notes


def test_marking_passes_every_right_answer_in_final_words(edition):
    results = mark_documents([cells(GIVEN, *RIGHT.values())], Terms(tuple(RIGHT), 5, edition))
    assert {name: result.text for name, result in results.items() if not result.worth} == {}
    assert not any("so far" in result.text for result in results.values())


def test_marking_fails_what_a_release_lets_through(edition, new_student):
    course = load_course(write(new_student, {OWN_FILE: handed_out().source}) / OWN_FILE)
    for name, code in ONLY_MARKING_CAN_TELL.items():
        assert examine(course[name], answer(code, name), course).is_provisional
    documents = [cells(GIVEN, *ONLY_MARKING_CAN_TELL.values())]
    results = mark_documents(documents, Terms(tuple(ONLY_MARKING_CAN_TELL), 5, edition))
    assert [result.status for result in results.values()] == ["failed"] * len(results)


@pytest.mark.parametrize("choice", [0, -1])
def test_marking_fails_wrong_answers_and_leaves_none_blank(choice, edition):
    chosen = {name: code for name, code, *_ in (WRONG if choice else WRONG[::-1])}
    results = mark_documents([cells(GIVEN, *chosen.values())], Terms(tuple(chosen), 5, edition))
    assert {name: result.status for name, result in results.items()} == dict.fromkeys(
        chosen, "failed"
    )


def test_a_class_that_breaks_a_rule_earns_nothing_by_method(edition):
    breaking = TANK.replace("self.left -= litres", "global last\n        self.left -= litres")
    result = mark_documents([cells(GIVEN, breaking)], Terms(("Tank",), 5, edition))["Tank"]
    assert (result.mistake, result.worth) == ("uses-what-is-forbidden", 0)


def test_a_bug_in_a_withheld_class_costs_once(edition):
    wrong = TANK.replace("return self.left", "return self.left + 1")
    result = mark_documents([cells(GIVEN, wrong, BUTT)], Terms(("Butt",), 5, edition))["Butt"]
    assert (result.status, result.stand_ins, result.retried) == ("failed", ["Tank"], 1)
    assert not result.remark


def test_a_withheld_class_earns_for_the_methods_that_work_beside_right_ones(edition):
    lost = BUTT.replace("super().__init__(size)", "pass").replace("fill(-", "fill(0 - ")
    tank = TANK.replace("self.left = size", "self.left = self.size = size")
    result = mark_documents([cells(GIVEN, tank, lost)], Terms(("Butt",), 5, edition))["Butt"]
    assert (result.status, result.share) == ("failed", 3 / 4), result.text


def test_inheritance_can_be_required(course):
    copied = (
        TANK.replace("Tank", "Butt").replace("size):", "size, leak):") + "\n    def wait(self): 1"
    )
    assert examine(course["Butt"], answer(copied, "Butt"), course).status == "failed"


def test_a_whole_number_will_do_for_a_decimal_unless_the_type_is_the_point(course, tmp_path):
    code = "from statistics import mean as m\ndef mean(xs):\n return m(xs)"
    assert examine(course["mean"], define(code, "mean"), course)
    course = declared(tmp_path, "", result="float(len(xs))")
    assert not examine(course["f"], define("def f(xs):\n return len(xs)", "f"), course)


def test_code_that_prints_is_not_told_to_return(tmp_path):
    course = declared(tmp_path, "", result="print(*xs, sep='\\n')")
    verdict = examine(course["f"], define("def f(xs):\n for x in xs:\n  print(x, x)", "f"), course)
    assert verdict.status == "failed" and "return" not in verdict.message


def test_files_are_read_as_utf_8_whatever_the_systems_encoding(monkeypatch):
    real = io.open

    def on_windows(file, mode="r", buffering=-1, encoding=None, *rest, **more):
        usual = encoding if "b" in mode or encoding not in (None, "locale") else "cp1252"
        return real(file, mode, buffering, usual, *rest, **more)

    monkeypatch.setattr(io, "open", on_windows)
    monkeypatch.setattr(builtins, "open", on_windows)
    code = "def longest_line(p):\n return max(open(p).read().split(), key=len)"
    assert examine(ours()["longest_line"], define(code, "longest_line"), ours())


def test_a_slip_in_code_that_reads_a_file_is_found_and_can_be_stepped(course):
    code = """
        def longest_line(path):
            best = ""
            with open(path) as file:
                for line in file:
                    if len(line.strip()) < len(best):
                        best = line.strip()
            return best
    """
    verdict = check(define(code, "longest_line"))
    assert 5 in verdict.lines and "line" in repr(verdict.step_through())
    asked = repr(quiz(define(code.replace("<", ">"), "longest_line")))
    assert "holds" in asked and "gone.txt" not in asked


BREACHES = [
    ("put = sorted\ndef in_order(xs):\n return put(xs)", 3),
    ("from builtins import sorted as s\ndef in_order(xs):\n return s(xs)", 3),
    ("import builtins\ndef in_order(xs):\n return builtins.sorted(xs)", 3),
    ("def tidy(xs):\n return sorted(xs)\ndef in_order(xs):\n return tidy(xs)", 2),
    ("def in_order(xs, how=sorted):\n return how(xs)", 2),
    ("def in_order(xs):\n how = sorted\n return how(xs)", 2),
    ("def in_order(xs):\n return next(map(sorted, [xs]))", 2),
    ("def in_order(xs):\n ys = xs[:]\n list.sort(ys)\n return ys", 3),
    ("def in_order(xs):\n ys = xs[:]\n getattr(ys, 'so' + 'rt')()\n return ys", 3),
    ("def in_order(xs):\n return eval('sorted(xs)')", 2),
    ("T = {'a': lambda xs: sorted(xs)}\ndef in_order(xs):\n return T['a'](xs)", 1),
    ("import functools\ns = functools.partial(sorted)\ndef in_order(xs):\n return s(xs)", 4),
    ("class A:\n def go(self, xs):\n  return sorted(xs)\na = A()\n"
     "def in_order(xs):\n return a.go(xs)", 3),
    (f"{RIGHT['in_order']} if len(xs) < 999 else xs.sort()", 5),
]  # fmt: skip


@pytest.mark.parametrize(("code", "line"), BREACHES)
def test_a_ban_holds_through_helpers_and_other_names(code, line):
    verdict = examine(ours()["in_order"], define(code, "in_order"), ours())
    assert (verdict.mistake, verdict.lines) == ("uses-what-is-forbidden", [line]), verdict.message


@pytest.mark.parametrize(
    "code",
    [
        RIGHT["in_order"].replace("in_order", "sort") + "\ndef in_order(xs):\n return sort(xs)",
        RIGHT["in_order"].replace("(xs):", '(xs):\n "Not sorted(xs)."  # xs.sort()'),
        RIGHT["in_order"] + "\ndef test():\n assert in_order([2, 1]) == sorted([2, 1])",
        "import heapq\ndef in_order(xs):\n return heapq.nsmallest(len(xs), xs)",
        RIGHT["in_order"].replace("in_order", "sorted").replace("sorted = l", "out = l")
        .replace("  sorted.", "  out.").replace("return sorted", "return out")
        + "\ndef in_order(xs):\n return sorted(xs)",
    ],
)  # fmt: skip
def test_what_only_looks_like_the_banned_function_is_allowed(code):
    assert examine(ours()["in_order"], define(code, "in_order"), ours())


UNROLLED = "sum(map(lambda k: n // 10**k % 10, range(9)))"
CACHED = "from functools import cache\n@cache\n" + RIGHT["digit_sum"]
KEPT = "memo = {0: 0}\ndef digit_sum(n):\n if n not in memo:\n"
KEPT += "  memo[n] = n % 10 + digit_sum(n // 10)\n return memo[n]\n"


@pytest.mark.parametrize(
    ("code", "passes"),
    [
        ("def digit_sum(n):\n def f(k):\n  return k and k % 10 + f(k // 10)\n return f(n)", True),
        ("def a(n):\n return n and n % 10 + digit_sum(n // 10)\ndef digit_sum(n):\n return a(n)",
         True),
        (f"def digit_sum(n: str):\n if isinstance(n, str): return 0\n{RIGHT['digit_sum'][17:]}",
         True),
        (CACHED, True),
        (KEPT, True),
        (f"def digit_sum(n):\n if n < 0:\n  return digit_sum(-n)\n return {UNROLLED}", False),
        (f"def unused(n):\n return unused(n)\ndef digit_sum(n):\n return {UNROLLED}", False),
        (f"def a(n):\n return {UNROLLED}\ndef digit_sum(n):\n return a(n) + a(0)", False),
    ],
)  # fmt: skip
def test_required_recursion_must_really_happen(code, passes):
    function = define(code, "digit_sum")
    for _ in range(2):  # The second check finds whatever the first has cached.
        verdict = examine(ours()["digit_sum"], function, ours())
        assert verdict.mistake == (None if passes else "lacks-what-is-required"), verdict.message


def declared(folder, options, cases="Case([2, 1])", result="sorted(xs)"):
    code = f"""
from cardkit.authoring import Case, Exercise, Lesson
def f(xs): return {result}
F = Exercise(reference=f, cases=lambda rng: [{cases}], hints=["."], {options})
L = Lesson("11_a", "A", [F])
"""
    return load_course(write(folder, {"own.py": code}) / "own.py")


@pytest.mark.parametrize(
    ("rule", "body"),
    [
        ("while", "while False: pass"),
        ("for", "[x for x in xs]"),
        ("slice", "xs[::-1]"),
        ("set", "{*xs}"),
        ("dict", "import collections; collections.Counter(xs); {}"),
        ("**", "len(xs) ** 2"),
        ("in", "1 not in xs"),
        ("try", "try: pass\n finally: pass"),
        ("math", "root(4)"),
        ("math.sqrt", "root(4)"),
        ("sqrt", "from math import sqrt as r; r(4)"),
        ("str.join", "''.join([])"),
        ("input", "xs or input()"),
    ],
)
def test_each_kind_of_rule_is_seen_both_ways(rule, body, tmp_path):
    start = "from math import sqrt as root\ndef f(xs):\n "
    using, plain = (f"{start}{line}\n return sorted(xs)" for line in (body, "pass"))
    for option, right, wrong in (("must_use", using, plain), ("must_not_use", plain, using)):
        course = declared(tmp_path, f"{option}=[{rule!r}]")
        assert examine(course["f"], define(right, "f"), course)
        assert examine(course["f"], define(wrong, "f"), course).status == "failed"


@pytest.mark.parametrize(
    ("options", "cases", "words"),
    [
        ("must_use=['recursoin']", "Case([1])", "Did you mean 'recursion'"),
        ("must_not_use='sorted'", "Case([1])", "must list names"),
        ("must_not_use=['math.squrt']", "Case([1])", "no function, method or module"),
        ("must_use=['for'], must_not_use=['for loop']", "Case([1])", "and in `must_not_use`"),
        ("", "Case([1], raises='ValueError')", "no quotes and no brackets"),
        ("", "Case([1], raises=ValueError)", "must raise `ValueError`"),
        ("", "Case(5)", "give the case raises=TypeError"),
        ("", "Case([1], files=['a.txt'])", "must give each file's text"),
        ("", "Case([1], files={'../a.txt': ''})", "must be a plain name"),
        ("", "Case([1], files={'/a.txt': ''})", "must be a plain name"),
    ],
)
def test_a_slip_in_a_declaration_is_named(options, cases, words, tmp_path):
    with pytest.raises(CheckError, match=words):
        declared(tmp_path, options, cases)
