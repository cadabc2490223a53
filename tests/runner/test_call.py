import builtins
import gc
import sys
import time

import pytest

from cardkit import cards
from cardkit.runner import Budget, Halt, run, script
from tests.students import define

# The clock is out of reach here, so only counting can stop these.
STEPS_ONLY = Budget(steps=50_000, seconds=600)

LOOPS = {
    "one line": "def f():\n while True: pass",
    "one line with a test": "def f(x=1):\n while x: pass",
    "bare except": "def f():\n while True:\n  try: 1 / 0\n  except: pass",
    "loop inside the try": "def f():\n while True:\n  try:\n   while True: pass\n  except: pass",
    "helper inside the try": (
        "def g():\n while True:\n  try:\n   while 1: int('x')\n  except: pass\n"
        "def f():\n while True:\n  try: g()\n  except BaseException: pass"
    ),
    "swallowed and then returns": "def f():\n try:\n  while True: pass\n except: return 1",
    "suppress": (
        "from contextlib import suppress\n"
        "def f():\n while True:\n  with suppress(BaseException):\n   while True: pass"
    ),
    "growing list": "def f():\n hand = [1]\n for card in hand: hand.append(card)",
    "generator": "from itertools import count\ndef f(): return sum(n for n in count())",
    "sleeping": "from time import sleep\ndef f():\n while True: sleep(5)",
    "doubling list": "def f():\n piles = [[1]]\n while True: piles[0] += piles[0]",
    "doubling text": "text = 'a'\ndef f():\n global text\n while True: text += text",
    "squaring": "def f():\n n = 3\n while True: n *= n",
}


@pytest.mark.parametrize("source", LOOPS.values(), ids=LOOPS)
def test_endless_loops_are_stopped_without_their_source(source):
    result = run(define(source, "f", keep_source=False), budget=STEPS_ONLY)
    assert (result.halt, result.value) == (Halt.LOOP, None)
    assert sys.exception() is None


def test_a_list_that_fills_up_with_long_numbers_is_stopped_by_its_weight():
    source = "def f(xs):\n n = 0\n for x in xs:\n  xs.append(n)\n  n += x"
    result = run(define(source, "f"), [[5]], budget=Budget(steps=10**7, seconds=600, bytes=10**6))
    assert result.halt is Halt.LOOP and result.steps < 10**5


CYCLES = {
    "nothing changes": "def f(n=42):\n while n >= 10:\n  rest = n // 10",
    "a ring of nodes": (
        "from cardkit.blackjack import Node\n"
        "def f():\n a = Node(1)\n a.next = Node(2, Node(3, a))\n while a:\n  a = a.next"
    ),
    "an inner for": "def f(xs=[1, 2]):\n while xs:\n  for x in xs:\n   y = abs(x)",
}
# The variables of each of these hold the same objects in every turn, and yet it ends.
LOOKALIKES = {
    "a for loop": "def f():\n for x in [0] * 9000:\n  y = x",
    "inside a for loop": "def f():\n for x in [0] * 9000:\n  y = 2\n  while y:\n   y -= 1",
    "a list": "def f():\n xs = [[0] * 9000]\n while xs[0]:\n  xs[0].pop()",
    "a global": "n = 9000\ndef g():\n global n\n n -= 1\ndef f():\n while n:\n  g()",
    "an iterator": "def f():\n xs = iter([1] * 9000)\n while next(xs, 0):\n  pass",
    "a generator": (
        "from itertools import islice\n"
        "def g():\n while True:\n  yield 1\ndef f(): return sum(islice(g(), 9000))"
    ),
    "chance": (
        "import random\ndef g():\n while random.random() > 0.00001:\n  pass\n"
        "def f():\n random.seed(2)\n g()"
    ),
    "input": "def f():\n while input():\n  pass",
    "the clock": (
        "from time import process_time as now\n"
        "def f():\n end = now() + 0.1\n while now() < end:\n  pass"
    ),
}


@pytest.mark.parametrize("source", CYCLES.values(), ids=CYCLES)
def test_a_loop_whose_state_comes_round_is_stopped_early(source):
    result = run(define(source, "f"), budget=STEPS_ONLY)
    assert result.halt is Halt.LOOP and result.lines[0].text.startswith("while")
    assert result.steps < 7_000


@pytest.mark.parametrize("source", LOOKALIKES.values(), ids=LOOKALIKES)
def test_a_loop_that_only_seems_to_stand_still_may_finish(source):
    typist = script(*"y" * 9000, "")
    result = run(define(source, "f"), typist=typist, budget=Budget(10**9, seconds=600))
    assert result.finished and result.steps > 7_000


def test_heavy_steps_are_stopped_by_the_clock():
    f = define("def f():\n while True: sum(range(100_000))", "f")
    assert run(f, budget=Budget(steps=10**12, seconds=0.05)).halt is Halt.LOOP


@pytest.mark.parametrize(
    ("source", "halt"),
    [
        ("def f():\n while True: print('again')", Halt.PRINTING),
        ("def f(): return f()", Halt.RECURSION),
        ("def f():\n try: f()\n except: f()", Halt.RECURSION),
        ("def f():\n while True:\n  try: return int(input())\n  except: print('no')", Halt.INPUT),
    ],
)
def test_other_runaways(source, halt):
    assert run(define(source, "f"), budget=STEPS_ONLY).halt is halt


def test_deep_recursion_that_ends_is_allowed():
    assert run(define("def f(n): return n and 1 + f(n - 1)", "f"), [500]).value == 500


def test_the_loop_to_blame_is_the_endless_one():
    source = "def f(i=0):\n for _ in 'ab': pass\n while i < 3:\n  for _ in 'ab':\n   pass"
    assert run(define(source, "f"), budget=STEPS_ONLY).lines[0].text == "while i < 3:"


def test_a_crash_points_at_the_students_line_and_not_a_librarys():
    result = run(define("import random\ndef f():\n    return random.choice([])", "f"))
    assert result.evidence.startswith("f, line 3:\n    return random.choice([])\nIndexError")


def test_a_crash_in_a_helper_shows_the_call_too():
    result = run(define("def g(text): return text.strip()\ndef f(): return g(1)", "f"))
    assert [line.function for line in result.lines] == ["f", "g"]


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("[][0]", "past the end"),
        ("[].pop()", "already empty"),
        ("colums", "name `colums`"),
        ("'a' + 1", "str(...)"),
        ("list()[1 / 1]", "`//`"),
        ("[].append(1)[0]", "is `None`"),
        ("'1' < 3", "mixes text"),
        ("len[0]", "A call needs round brackets"),
        ("list()(0)", "square brackets"),
        ("range([1])", "range(len("),
        ("[].push(1)", "`.push`"),
        ("__import__('sys').exit()", "use `return`"),
    ],
)
def test_errors_are_explained(expression, words):
    assert words in run(define(f"def f():\n x = {expression}", "f")).trouble


def test_no_garbage_is_collected_on_the_students_time():
    assert run(gc.isenabled).value is False
    assert gc.isenabled()


def test_the_time_starts_with_the_call():
    """Until then, a collection may come at any moment. A slow copy stands in for one."""

    class SlowToCopy:
        def __deepcopy__(self, _):
            enough = time.process_time() + 0.3
            while time.process_time() < enough:
                pass

    f = define("def f(thing): return 1", "f")
    assert run(f, [SlowToCopy()], budget=Budget(steps=100, seconds=0.25)).finished


def test_everything_is_put_back():
    def state():
        streams = sys.stdin, sys.stdout, sys.stderr
        return streams, builtins.input, time.sleep, sys.gettrace(), sys.getrecursionlimit()

    before, hand = state(), [1, 2]
    result = run(
        define("def f(hand):\n hand.pop()\n while 1: pass", "f"), [hand], budget=STEPS_ONLY
    )
    assert state() == before
    assert (hand, result.arguments) == ([1, 2], [[1]])


def test_the_users_interrupt_gets_out():
    with pytest.raises(KeyboardInterrupt):
        run(define("def f(): raise KeyboardInterrupt", "f"))


def test_the_dialogue_is_recorded_and_not_shown(capsys):
    result = run(define("def f(): print(input('A? '), '\\ud800')", "f"), typist=script("1"))
    assert result.dialogue.screens == ("A? ", "1 \\ud800\n")
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("source", LOOPS.values(), ids=LOOPS)
def test_a_stride_misses_no_endless_loop(source):
    budget = Budget(STEPS_ONLY.steps, STEPS_ONLY.seconds, stride=32)
    assert run(define(source, "f"), budget=budget).halt is Halt.LOOP


def test_renewing_grants_the_whole_budget_again():
    f = define("def f():\n for n in range(10_000):\n  pass", "f")

    def ten_times(renewing):
        return lambda call, _, renew: [(renewing and renew(), call()) for _ in range(10)]

    assert run(f, budget=STEPS_ONLY, through=ten_times(True)).finished
    assert run(f, budget=STEPS_ONLY, through=ten_times(False)).halt is Halt.LOOP


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("card = card('AS')", "Give your variable another name."),
        ("card = cards('AS')[0]; card(card)", "write `card` alone"),
        ("card('AS').next = None", "A card has no link."),
        ("raise IndexError('empty')", "Your own `raise`"),
        ("done = true", "begin with a capital"),
        ("hands = 5\n    for hand in hands:\n        pass", "use `range(...)`"),
        ("len(card('AS'))", "has a single card"),
        ("counts = []; counts[17] = 1", "start it as `{}`"),
    ],
)
def test_the_students_line_sharpens_an_errors_meaning(body, words):
    f = define(f"from cardkit import card, cards\ndef f():\n    {body}", "f")
    assert words in run(f).trouble


def test_a_loop_of_the_kits_that_an_answer_keeps_going_is_stopped():
    source = """
        from cardkit import card, cards
        from cardkit.eights import draw_until_playable
        def draw(hand):
            draw_until_playable(hand, hand, card("5H"), "H")
    """
    result = run(define(source, "draw"), [cards("2C")])
    assert result.endless and "draw_until_playable(hand, hand" in result.evidence


def test_repeats_run_unwatched_and_an_endless_one_is_still_stopped():
    source = "calls = []\ndef f():\n calls.append(1)\n while len(calls) > LIMIT:\n  pass"
    quick = run(define("LIMIT = 999\n" + source, "f"), repeat=500)
    assert quick.finished and len(quick.repeats) == 500 and quick.steps < 200
    stuck = run(define("LIMIT = 99\n" + source, "f"), repeat=500)
    assert stuck.endless and stuck.lines[0].number == 5


def test_one_long_item_does_not_make_a_list_huge():
    def total_length():
        lines, total = [*map(str, range(20_000)), "x" * 60_000], 0
        for line in lines:
            total += len(line)
        return total

    assert run(total_length).value == total_length()
