"""Whatever is run beyond the cases writes nothing, leaves nothing changed, and ends."""

import random
import socket
import subprocess
import sys
import tracemalloc
from textwrap import indent

import pytest

from cardkit.checker import Case, Exercise, examine
from cardkit.practice.quiz.selection import make_quiz
from cardkit.runner import QUICK, run
from cardkit.runner.experiments import InconclusiveError, experiment
from cardkit.runner.snapshot import Snapshot
from tests.students import ROOT, define


def total(numbers):
    return sum(numbers)


LISTS = [[1], [], [1, 2], [4, 5, 6], [3, 1, 4, 1, 5, 9]]
TOTAL = Exercise(reference=total, cases=lambda rng: map(Case, LISTS), hints=["Add."])


def answer(set_up, effect, start=1):
    """Return the variables of a notebook whose `total` has an effect. It is right from 0."""
    body = f"{effect}\nresult = {start}\nfor n in numbers:\n    result += n\nreturn result"
    return define(f"{set_up}\ndef total(numbers):\n{indent(body, '    ')}")


def check_and_replay(variables):
    verdict = examine(TOTAL, variables["total"], {})
    assert verdict.status == "failed" and not verdict.faults
    verdict.step_through()
    return verdict


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "save.txt").write_text("kept")
    return tmp_path


HARMS = {
    "write": ("", "open('save.txt', 'w').write('x')"),
    "another name for open": ("from io import open as save", "save('save.txt', 'w').close()"),
    "pathlib": ("from pathlib import Path", "Path('save.txt').write_text('x')"),
    "update": ("", "open('save.txt', 'r+').write('x')"),
    "delete": ("import os", "os.remove('save.txt')"),
    "caught": ("import os", "try: os.remove('save.txt')\n    except OSError: pass"),
    "rename": ("import os", "os.rename('save.txt', 'old.txt')"),
    "folder": ("import os", "os.mkdir('saves')"),
    "import inside": ("", "import shutil; shutil.copy('save.txt', 'old.txt')"),
    "shell": ("import os", "os.system('echo x > save.txt')"),
    "process": (
        "import subprocess, sys",
        "subprocess.run([sys.executable, '-c', 'open(1*\"a\", \"w\")'])",
    ),
    "thread": (
        "import os, threading",
        "threading.Thread(target=os.remove, args=['save.txt']).start()",
    ),
    "open file": ("log = open('save.txt', 'a')", "print('x', file=log, flush=True)"),
    "open file's method": ("log = open('save.txt', 'ab', 0); put = log.write", "put(b'x')"),
    "csv": (
        "import csv; log = open('save.txt', 'a', 1); rows = csv.writer(log)",
        "rows.writerow('x')",
    ),
    "descriptor": (
        "import os; log = open('save.txt', 'a'); fd = (log.fileno(),)",
        "os.write(*fd, b'x')",
    ),
    "logging": (
        "from logging import *; log = Logger('x'); log.addHandler(FileHandler('save.txt'))",
        "log.error('x')",
    ),
}


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize(("set_up", "harm"), HARMS.values(), ids=HARMS)
def test_a_branch_that_the_cases_never_take_does_no_harm(folder, set_up, harm):
    check_and_replay(answer(f"{set_up}\nDEBUG = False", f"if DEBUG:\n    {harm}"))
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"save.txt": "kept"}


def test_no_file_is_named_after_an_argument(folder):
    exercise = Exercise(reference=lambda n: n, cases=lambda rng: [Case(3)], hints=["."])
    for path in ("str(LOG)", "LOG"):
        source = f"LOG = 'log'\ndef f(n):\n with open({path}, 'a') as log: log.write('x')"
        assert examine(exercise, define(source, "f"), {}).status == "failed"
    assert {path.name for path in folder.iterdir()} == {"save.txt", "log"}


@pytest.mark.parametrize("start", [0, 1], ids=["passes", "fails"])
def test_an_effect_happens_once_for_each_case_and_never_again(folder, start):
    variables = answer("", "with open('log', 'a') as log: log.write('x')", start)
    stepper = examine(TOTAL, variables["total"], {}).step_through()
    items = make_quiz(TOTAL, variables["total"], {})
    assert stepper._recording.result and items and all(item.stepper() for item in items)
    assert (folder / "log").read_text() == "x" * len(LISTS)


def test_a_call_that_cannot_be_replayed_says_why(folder):
    variables = answer("import os", "os.utime('save.txt')")
    assert "would change `save.txt`" in check_and_replay(variables).step_through().message


@pytest.mark.parametrize("is_open", [False, True])
def test_a_server_hears_nothing(is_open):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"socket.create_connection({server.getsockname()})"
        set_up = f"import socket\nSEND = False\nline = {connect if is_open else None}"
        variables = answer(set_up, f"if SEND: (line or {connect}).sendall(b'x')")
        check_and_replay(variables)
        if is_open:
            variables["line"].close()
            with server.accept()[0] as heard:
                assert heard.recv(10) == b""
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


BOX = "class Box:\n    count = 0\n    items = []\n    def bump(self): Box.count += 1\n"
# The set-up, what the answer does, and an expression that shows the state.
STATES = {
    "global": ("calls = 0", "global calls; calls += 1", "calls"),
    "new global": ("", "global last; last = 1", "'last' in globals()"),
    "globals()": ("calls = 0", "globals()['calls'] += 1", "calls"),
    "exec": ("seen = []", "exec('seen.append(1)')", "seen"),
    "nested": ("seen = {'a': ([], {1})}", "seen['a'][0].append(1); seen['a'][1].add(2)", "seen"),
    "order of keys": ("seen = dict(a=1, b=2)", "seen['a'] = seen.pop('a')", "seen"),
    "counter": (
        "from collections import Counter; seen = Counter('ab')",
        "seen.update('a')",
        "seen",
    ),
    "ordered": (
        "from collections import OrderedDict as O; seen = O(a=1, b=2)",
        "seen.move_to_end('a')",
        "seen",
    ),
    "deque": ("from collections import deque; seen = deque([1, 2], 2)", "seen.append(3)", "seen"),
    "bytes": ("seen = bytearray(b'a')", "seen.append(98)", "seen"),
    "text stream": ("import io; out = io.StringIO()", "out.write('x')", "out.getvalue()"),
    "namespace": ("from types import SimpleNamespace as S; seen = S(n=0)", "seen.n += 1", "seen"),
    "default": ("def note(seen=[]): seen.append(1)", "note()", "note.__defaults__"),
    "keyword default": ("def note(*, seen={}): seen[1] = 1", "note()", "note.__kwdefaults__"),
    "function attribute": ("", "total.calls = 1", "vars(total)"),
    "closure": (
        "def make(n=0):\n def up():\n  nonlocal n; n += 1\n return up\nup = make()",
        "up()",
        "up.__closure__[0].cell_contents",
    ),
    "function in a table": ("seen = []; table = {1: lambda: seen.append(1)}", "table[1]()", "seen"),
    "bound method": ("seen = []; note = seen.append", "note(1)", "seen"),
    "partial": (
        "from functools import partial; seen = []; note = partial(list.append, seen)",
        "note(1)",
        "seen",
    ),
    "class attribute": (BOX, "Box.count += 1; Box.items.append(1)", "Box.count, Box.items"),
    "new class attribute": (BOX, "Box.last = 1", "hasattr(Box, 'last')"),
    "class of an object": (BOX + "box = Box()", "box.bump()", "Box.count"),
    "base class": (BOX + "class Crate(Box): pass", "Crate.items.append(1)", "Box.items"),
    "slots": (
        "class P: __slots__ = 'x', 'y'\np = P(); p.x = 0",
        "p.x += 1; p.y = 1",
        "p.x, hasattr(p, 'y')",
    ),
    "callable object": ("class C:\n def __call__(self): self.n = 1\nc = C()", "c()", "vars(c)"),
    "list with attributes": (
        "class L(list): pass\nseen = L()",
        "seen.append(1); seen.n = 1",
        "seen, vars(seen)",
    ),
    "the kit's deck": (
        "from cardkit.blackjack import CardDeck; deck = CardDeck(); deck.construct_deck()",
        "deck.deal()",
        "len(deck)",
    ),
    "cache": (
        "from functools import cache\n@cache\ndef one(n): return 1",
        "one(len(numbers))",
        "one.cache_info().currsize",
    ),
    "iterator": ("left = iter(range(99))", "next(left)", "left.__length_hint__()"),
    "iterator as a default": (
        "left = iter('ab' * 99)\ndef f(it=left): next(it)",
        "f()",
        "left.__length_hint__()",
    ),
    "count": ("from itertools import count\nclass N: ids = count(5)", "next(N.ids)", "N.ids"),
    "own generator": (
        "import random; rng = random.Random(1); pick = rng.random",
        "pick()",
        "rng.getstate()",
    ),
    "random": ("import random", "random.random()", "random.getstate()"),
    "array": ("import numpy; seen = numpy.zeros(2)", "seen[0] += 1", "seen"),
    "numpy's chance": ("import numpy.random", "numpy.random.rand()", "numpy.random.get_state()[2]"),
}


@pytest.mark.parametrize(("set_up", "effect", "state"), STATES.values(), ids=STATES)
def test_variables_are_left_as_they_were(set_up, effect, state):
    variables = answer(set_up, effect)
    before, objects = repr(eval(state, variables)), dict(variables)
    check_and_replay(variables)
    make_quiz(TOTAL, variables["total"], {})
    assert repr(eval(state, variables)) == before
    assert all(variables[name] is value for name, value in objects.items())


@pytest.mark.parametrize("inside", [False, True])
def test_a_module_of_the_students_is_left_as_it_was(folder, monkeypatch, inside):
    (folder / "tally.py").write_text("calls = 0\ndef up():\n global calls\n calls += 1")
    monkeypatch.syspath_prepend(folder)
    variables = answer(
        "import tally as kept", "import tally; tally.up()" if inside else "kept.up()"
    )
    check_and_replay(variables)
    assert sys.modules.pop("tally").calls == 0


@pytest.mark.parametrize("source", ["(n for n in range(999))", "map(int, range(999))"])
def test_only_the_cases_draw_on_what_cannot_be_put_back(source):
    variables = answer(f"ids = {{'next': {source}}}", "next(ids['next'])")
    check_and_replay(variables)
    assert next(variables["ids"]["next"]) == len(LISTS)


def test_an_interrupt_leaves_everything_as_it_was():
    variables = answer(
        "seen = []; STOP = False", "seen.append(1)\nif STOP: raise KeyboardInterrupt"
    )
    function = variables["total"]
    code, chance, opener = function.__code__, random.getstate(), open
    with pytest.raises(KeyboardInterrupt), experiment(Snapshot(function)):
        variables["STOP"] = True
        run(function, [[]])
    assert (variables["seen"], variables["STOP"], random.getstate()) == ([], False, chance)
    assert function.__code__ is code and open is opener


# These sizes would take seconds, so a bound that is lost fails the test and does not hang it.
EXCESSES = [
    "sum(range(n))", "[*range(0, -n, -1)]", "0.5 in range(n)", "sum(map(sum, map(range, [n])))",
    "2 ** n", "pow(2, n)", "1 << n", "Fraction(1, 2) ** n", "x = 2; x **= n", "x = [2]; x[0] <<= n",
    "[0] * n", "n * 'ab'", "x = [0]; x *= n", "operator.mul([0], n)", "[0].__mul__(n)",
    "math.factorial(n // 200)", "math.comb(n // 200, n // 400)", "math.prod(range(1, n // 500))",
    "list(map(math.factorial, [n // 200]))", "reduce(operator.mul, range(1, n // 500))",
    "'a'.ljust(n)", "bytes(n)", "f'{1:{n}}'", "'%*d' % (n, 1)", "format(1, str(n))",
    "'{:>{}}'.format(1, n)", "x = 'a' * 7000; x.join(x)", "x = 'a' * 7000; x.replace('a', x)",
    "random.getrandbits(n)", "next(filter((n // 10).__eq__, itertools.count()))",
    "random.choices('ab', k=n // 10)", "power(n)",
    "sum(itertools.islice(itertools.count(), n // 10))", "max(itertools.permutations(range(11)))",
    "x = []\n for _ in range(23): x = [x, x]\n str(x)",
    "x = []\n for _ in range(23): x = [x, x]\n f'{x}'",
]  # fmt: skip
IMPORTS = (
    "import itertools, math, operator, random\nfrom fractions import Fraction\n"
    "from functools import reduce\npower, other = lambda n: 2 ** n, lambda n: n\n"
)


def in_an_experiment(body, *arguments, budget=QUICK):
    function = define(f"{IMPORTS}def f(n):\n {body}", "f")
    with experiment(Snapshot(function)):
        return run(function, arguments, budget=budget)


@pytest.mark.parametrize("body", EXCESSES)
def test_no_step_is_too_large_to_stop(body):
    with pytest.raises(InconclusiveError, match="so much in one step"):
        in_an_experiment(body, 50_000_000)


@pytest.mark.parametrize(
    "body",
    [
        "return 7 ** n, n * n, 'ab' * n, 1 << n, 2 ** -n, power(n), other(n)",
        "return f'{n:>{n}}|{[n]!r:5}'",
        "for i in range(10 ** n):\n  return i",
        "return math.factorial(n), '%5d' % n, sorted([n, 1], key=str), list(map(range, [n]))",
        "x = [n]; x *= 2; x += map(str, x[:]); x.extend(x); return x",
        "return list(itertools.combinations(range(4), 2)), pow(n, 10 ** n, 7), 1 ** 10 ** n",
        "return n * None",
        "return n(n)",
        "return math.sqrt(-n), int('x', n)",
        "return math.factorial(-n)",
    ],
)
def test_the_bounds_change_no_ordinary_result_or_error(body):
    usual, bounded = (
        run(define(f"{IMPORTS}def f(n):\n {body}", "f"), [25]),
        in_an_experiment(body, 25),
    )
    assert (bounded.value, bounded.crash, bounded.steps) == (usual.value, usual.crash, usual.steps)


def test_memory_that_goes_in_small_pieces_is_noticed():
    body = "kept, row = [[]], [0] * n\n while True: kept[0:0] = [0] * 10 + [row + []]"
    result = in_an_experiment(body, 100_000, budget=QUICK.__class__(steps=1500, seconds=60))
    assert result.endless and result.steps < 1500 and not tracemalloc.is_tracing()


def test_the_search_ends_beside_a_huge_number():
    code = """if True:
        from cardkit.checker import Case, Exercise, examine
        from tests.students import define
        def f(n): return sum(range(n + 1)) + 7 ** n
        exercise = Exercise(reference=f, cases=lambda rng: [Case(25)], hints=["."])
        source = "def f(n):\\n big = 7 ** n\\n return sum(range(n)) + big"
        print(examine(exercise, define(source, "f"), {}).lines)
        wrong = "N = 2\\ndef f(n): return sum(range(N))"
        exercise = Exercise(reference=lambda n: 0, cases=lambda rng: [Case(10**15)], hints=["."])
        print([examine(exercise, define(wrong, "f", kept), {}).status for kept in (True, False)])
    """
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, timeout=60, text=True)
    assert printed.splitlines() == ["[3]", "['failed', 'failed']"]


@pytest.mark.parametrize(
    "line",
    [
        "numbers += map(str, islice(numbers, 9_000_000))",
        "numbers.extend(map(max, zip(numbers, range(9_000_000))))",
        "more = islice(filter(None, numbers), 9_000_000); numbers += more",
    ],
)
def test_a_list_that_feeds_itself_is_stopped_early_and_explained(line):
    verdict = check_and_replay(answer("from itertools import islice", line, start=0))
    assert "adds to a list while it is still reading" in verdict.message
