"""What a verdict says of the student's own run, on exercises that declare no mistakes."""

import re

import pytest

from cardkit.blackjack import link
from cardkit.checker import Case, Exercise, examine
from cardkit.checker.kinds.declaration import verified
from cardkit.checker.verdict import MethodState
from tests.students import define


def is_rising(xs):
    return all(a < b for a, b in zip(xs, xs[1:], strict=False))


def power(b, n):
    return b**n


def product(xs):
    return xs[0] * product(xs[1:]) if xs else 1


def longest_run(s):
    return max(len(run[0]) for run in re.finditer(r"(.)\1*", s))


def digits(n):
    return len(str(n))


def middle(a, b):
    return (a + b) // 2


def triangle(n):
    return n * (n + 1) // 2


def drop_least(xs):
    return [x for x in xs if x != min(xs)]


def prices(rows):
    return {row.split(",")[0]: int(row.split(",")[1]) for row in rows}


def backwards(xs):
    return xs[::-1]


def vowels(text):
    return sum(letter in "aeiou" for letter in text.lower())


def place(x, xs):
    return sum(item < x for item in xs)


def total(head):
    return head.card + total(head.next) if head else 0


def peaks(grid):
    return [max(row) for row in grid]


def has_twins(xs):
    for i in range(len(xs)):
        for j in range(i):
            if xs[i] == xs[j]:
                return True
    return False


def bill(order, costs):
    return sum(order[item] * costs[item] for item in order)


def by_length(words):
    return {len(word): sorted(w for w in words if len(w) == len(word)) for word in words}


def count(text, letter):
    return text.count(letter)


class Tank:
    def __init__(self, size):
        self.size, self.water = size, 0

    def fill(self, litres):
        self.water = min(self.size, self.water + litres)

    def level(self):
        return self.water


class Tally:
    def __init__(self):
        self.count = 0

    def add(self, amount):
        self.count += amount

    def read(self):
        return self.count


CALLS = {
    is_rising: [[[1]], [[1, 2]], [[2, 1]], [[1, 5, 3]], [[1, 2, 3, 3]], [[4, 1, 6, 9]]],
    power: [[2, 0], [2, 3], [5, 1], [3, 2]],
    product: [[[]], [[2]], [[2, 3]], [[2, 3, 4]], [[5, 1, 2, 2]]],
    longest_run: [["aab"], ["abb"], ["aabbb"], ["abc"], ["a"], ["aaabcc"]],
    digits: [[5], [42], [100], [12345]],
    middle: [[0, 0], [2, 6], [1, 9], [10, 20]],
    triangle: [[1], [2], [3], [10]],
    drop_least: [[[7, 9]], [[5, 3, 8]], [[4]]],
    prices: [[[]], [["tea,12"]], [["a,1", "b,2"]]],
    backwards: [[[]], [[1]], [[1, 2]], [[1, 2, 3]], [[4, 5, 6, 7]]],
    vowels: [["b"], ["cat"], ["Ox"], ["queue"], ["AEon"]],
    place: [[3, [1, 5]], [9, [2, 3]], [4, []], [0, [1, 2]]],
    peaks: [[[]], [[[4]]], [[[1, 5, 2]]], [[[9, 1], [2, 3]]], [[[-4, -2], [-1]]], [[[8, 1, 3]]]],
    has_twins: [[[]], [[1]], [[1, 1]], [[1, 2, 1]], [[3, 1, 2]]],
    bill: [[{}, {}], [{"a": 4}, {"a": 3}], [{"a": 2, "b": 1}, {"b": 5, "a": 4}]],
    by_length: [[[]], [["a"]], [["to", "be"]], [["a", "to", "i"]]],
    count: [["", "a"], ["a", "a"], ["cat", "a"], ["banana", "a"], ["apple", "p"], ["sun", "s"]],
    total: [[link(items)] for items in ([], [5], [1, 2], [4, 4, 7])],
}
CASES = {reference: [Case(*call) for call in calls] for reference, calls in CALLS.items()}
CASES[Tally] = [
    Case(steps=["t = Tally()", "t.add(2)", "t.add(3)", "t.read()"]),
    Case(steps=["t = Tally()", "t.read()"]),
]

CASES[Tank] = [
    Case(steps=["t = Tank(10)", *(f"t.fill({n})" for n in litres), "t.level()"])
    for litres in ([], [4], [15], [4, 3], [7, 7])
]


def verdict(source):
    """The lines are parted by `|`."""
    name = re.match(r"\w+ (\w+)", source)[1]
    reference = globals()[name]
    exercise = verified(
        Exercise(reference=reference, cases=lambda _: CASES[reference], hints=["?"])
    )
    found = examine(exercise, define(source.replace("|", "\n"), name), {})
    assert found.status == "failed" and not found.faults, found.message
    return found


RISING = (
    "def is_rising(xs):| before = xs[0]| for x in xs[1:]:"
    "|  if x <= before: return False| return True"
)
RUNS = (
    "def longest_run(s):| best, run = 0, 1| for i in range(1, len(s)):|  if s[i] == s[i - 1]:"
    "|   run += 1|  else:|   best = max(best, run)|   run = 1| return best"
)
PEAKS = (
    "def peaks(grid):| found = []| for row in grid:|  top = {}|  for i in range({}):"
    "|   if {}:|    top = row[i]|  found.append(top)| return found"
)
TANK = (
    "class Tank:| def __init__(self, size):|  self.size, self.water = size, 0| def fill(self, n):"
    "|  {}| def level(self):|  return self.water"
)
TALLY = (
    "class Tally:| def __init__(self):|  self.count = 0| def add(self, amount):"
    "|  {}| def read(self):|  return {}"
)


@pytest.mark.parametrize(
    ("source", "line", "facts"),
    [
        (RISING, 4, ["`before` is `1` in every turn", "`x` is `3` and `before` is `1`"]),
        (RUNS, 3, ["`run` is `2`, and nothing uses it again"]),
        ("def backwards(xs):| ys = []| for x in ys: ys.insert(0, x)| return ys", 3,
         ["no turn at all", "`xs` is never read"]),
        ("def power(b, n):| if n == 0: return 1| return b * power(b, n + 1)", 3,
         ["`power(2, 3)`, `power(2, 4)`, `power(2, 5)`", "`n == 0` on line 2 is false in every"]),
        ("def product(xs):| if not xs:|  return 0| return xs[0] + product(xs[2:])", 3,
         ["Line 3 returns `0`", "more to mend"]),
        ("def product(xs):| p = 1| if xs:|  p = xs[0]|  product(xs[1:])| return p", 5,
         ["`product([3])`, which gives `3`", "Nothing stores that result"]),
        ("def digits(n):| count = 1| while n >= 10:|  rest = n // 10|  count += 1| return count", 3,
         ["In every turn, `n` is `42`", "changes only `rest` and `count`"]),
        ("def middle(a, b):| return a + b // 2", 2, ["6 // 2  gives  3", "2 + 3  gives  5"]),
        ("def drop_least(xs):| ys = list(xs)| ys.pop(min(ys))| return ys", 3,
         ["`min(ys)` is `7`, which is an item of `ys`"]),
        ("def prices(rows):| d = {}| for r in rows:|  k, p = r.split(',')|  d[k] = p| return d", 5,
         ['is the text `"12"`', "`r.split(',')` on line 4"]),
        ("def backwards(xs):| if len(xs) == 1: return xs| return xs[-1] + backwards(xs[:-1])", 3,
         ["`backwards([1, 2])`", "`xs[-1]` on line 3 is the number `2`", "more to mend"]),
        ("def vowels(text):| return sum(map(text.count, 'aeiou'))", 2, ["capital"]),
        ("def place(x, xs):| for i, y in enumerate(xs):|  if x <= y: return i"
         "|  if y == xs[-1]: return i + 1",
         2, ["has no turn", "none follows it"]),
        ("def place(x, xs):| for i, x in enumerate(xs):|  if x <= xs[i]: return i"
         "| return len(xs)", 2,
         ["also a parameter"]),
        ("def total(head):| t = 0| while head and head.next:|  t += head.card"
         "|  head = head.next| return t",
         3, ["`head.next` is `None`", "the loop ends there, which is wrong here"]),
        (TALLY.format("count = self.count + amount", "self.count"), 5, ["`self.count` is another"]),
        (TALLY.format("self.count = amount", "self.count"), 5, ["from `2` to `3`", "replaces"]),
        (TALLY.format("self.count += amount", "count"), 7, ["The object does hold a `count`"]),
        ("class Tally:| seen = []| def add(self, n): self.seen.append(n)"
         "| def read(self): return sum(self.seen)",
         3, ["all its objects share"]),
        (TALLY.format("count = self.count + amount|  if count < 0: count = 0", "self.count"), 5,
         ["`self.count` is another"]),
        ("def total(head):| while head and head.next and head.card > 99: head = head.next"
         "| return head or 0", 3, ["a whole node"]),
        (TALLY.format("self.count += read() + amount", "self.count"), 5, ["belongs to the class"]),
        (TALLY.replace("self.count = 0", "count = 0").format("self.count += amount", "self.count"),
         3, ["Nothing has been stored in `self.count`"]),
        ("def is_rising(xs):| ok = True| for a, b in zip(xs, xs[1:]):|  if a < b: ok = True"
         "|  else: ok = False| return ok", 4, ["an earlier turn has found is forgotten"]),
        ("def digits(n):| found = [d for d in str(n) if d]| return found * 2", 3,
         ["and not the number"]),
        ("def longest_run(s):| best = 0| for x in s:|  best = s.count(x)| return len(x) * 9",
         4, ["no line ever reads `best`", "Line 5 returns"]),
        (PEAKS.format(0, "len(row)", "row[i] > top"), 4, ["starts `top` at `0`", "No item beats"]),
        (PEAKS.format("row[0]", "len(grid)", "row[i] % 3 == top % 7"), 5,
         ["never looks at the `5` at `grid[0][1]`", "`range(len(grid))`, which is `[0]`"]),
        (PEAKS.format("row[0]", "1, len(row)", "row[i] > row[i - 1]"), 6,
         ["on line 6 is true, since `row[i]` is `3`", "two neighbours, and never looks at `top`"]),
        ("def has_twins(xs):| for a in xs:|  for b in xs:|   if a == b: return True| return False",
         4, ["`a` and `b` are one and the same item"]),
        ("def has_twins(xs):| for i in range(1, len(xs)):|  if xs[i] == xs[i - 1]: return True"
         "| return False", 3, ["items further apart never meet"]),
        ("def bill(order, costs):| t = 0| for k in order:|  t += costs[k]| return t", 4,
         ["gives `3`, where `12` is needed", "`costs[k]` takes no account of `order[k]`"]),
        ("def bill(order, costs):| return sum(n * costs.get(n) for n in order.values())", 2,
         ["`get` gives `None` for a key that is missing"]),
        ("def by_length(words):| d = {}| for w in words:|  d.setdefault(len(w), [])"
         "|  d[len(w)].append(w)| return d", 5, ["no line sorts them"]),
        ("def by_length(words):| d, group = {}, []| for w in sorted(words):|  group.append(w)"
         "|  d[len(w)] = group| return d", 5, ["stores the same list again"]),
        ("def count(text, letter):| if not text: return 0| if text[0] == letter: return 1"
         "| return count(text[1:], letter)", 3, ["never gets to the rest of `text`"]),
        ("def count(text, letter):| if not text: return 0"
         "| return 1 + (text[0] == letter) + count(text[1:], letter)", 3, ["The part `1 + (…)`"]),
        (TANK.format("if n > self.size: self.water = self.size|  else: self.water += n"), 5,
         ["`n > self.size` on line 5 is false", "takes no account of `self.water`"]),
        (TANK.format("self.water += n"), 5, ["past `self.size`, which is `10`"]),
        ("def prices(rows):| d = {}| for r in rows:|  k, p = r.split(',')|  d = {k: int(p)}"
         "| return d", 5, ["from `{'a': 1}` to `{'b': 2}`", "only what the last turn has stored"]),
        (TANK.format("self.water = self.size // 3"), 5, ["`n` is `4` in the call `fill(4)`"]),
    ],
)  # fmt: skip
def test_the_facts_of_the_run(source, line, facts):
    found = verdict(source)
    message = found.for_a_page().message
    assert line in found.lines and all(fact in message for fact in facts), message
    assert message.split("Not yet.")[1].count("?") == 1, message


def test_an_edit_that_fits_only_the_declared_cases_is_not_offered():
    source = "def count(s, letter):| if letter in s: return 1 + count(s[1:], letter)| return 0"
    message = verdict(source).message
    assert "is the cause" not in message and 'changes to the `"c"`' in message


def test_a_list_that_is_stored_in_a_node_is_told_whole():
    def doubled(head):
        if head:
            head.card = int(str(head.card) * 2)
        return head

    cases = [Case(link(items)) for items in ([], [5], [1, 2])]
    exercise = verified(
        Exercise(reference=doubled, cases=lambda _: cases, hints=["?"], in_place=True)
    )
    source = "def doubled(head):\n if head:\n  head.card = [7, 8]\n return head"
    found = examine(exercise, define(source, "doubled"), {})
    assert "sets `head.card` to `[7, 8]`" in found.message


def test_a_method_gets_a_cross_only_if_the_fault_is_known_to_be_in_it():
    def states(body):
        methods = verdict(TANK.format(body)).methods
        return [methods[name].state for name in ("fill", "level")]

    assert states("self.water == self.water + n") == [MethodState.FAILS, MethodState.WAITS]
    assert states("self.water += n") == [MethodState.SUSPECTED, MethodState.IN_DOUBT]


def test_a_count_that_never_grows_is_not_blamed_on_the_last_line():
    source = (
        "def vowels(text):| n = 0| for c in text:|  if c.isdigit() and c in '19': n += 3"
        "| return n // 2"
    )
    message = verdict(source).message
    assert "That test is never true" in message and "fraction" not in message


def test_a_method_with_work_of_its_own_is_looked_into_before_an_earlier_one():
    source = TALLY.format("self.count += amount", "0").replace(
        "return 0", "if self.count < 2: return self.count|  return 0"
    )
    found = verdict(source.replace("< 2", "in (0, -1, -2)"))
    assert 5 not in found.lines and "`self.count` is `5`" in found.message


def test_advice_that_would_not_help_is_not_given():
    message = verdict("def triangle(n):| return n * (n + 2) / 2").message
    assert "//" not in message and "gives `1.5`" in message


def test_a_long_loop_before_an_endless_one_is_not_called_endless():
    found = verdict(
        "def digits(n):| for i in range(200):|  count = 1| while n >= 10:|  count += 1"
        "| return count"
    )
    assert found.lines == [4] and "never runs out" not in found.message


def test_a_loop_is_a_table_in_text_and_in_html():
    found = verdict(RISING)
    assert re.search(
        r"Turn +x +before +x <= before\n1 +5 +1 +False\n2 +3 +1 +False +←", found.message
    )
    assert "<table" in found._repr_html_() and "x &lt;= before</th>" in found._repr_html_()


def test_a_recursion_is_explained_at_its_smallest_wrong_call():
    found = verdict(
        "def triangle(n):| if n == 1: return 1| return n + n % 3 // 2 + triangle(n - 1)"
    )
    assert "Not yet. `triangle(2)`" in found.message and "triangle(1)  gives  1" in found.message


def test_hints_go_from_the_variables_to_the_place_and_stop_short_of_the_answer():
    hints = verdict(RISING).hints
    assert "`before` is `1`" in hints[0] and "look at `before`" in hints[1] and len(hints) == 3
    assert "before = x" not in " ".join(hints)


def test_the_stepper_opens_at_the_moment_in_question():
    assert verdict(RISING).step_through()._step.photo.values["x"] == 3


def test_recording_leaves_the_students_code_as_it_was():
    answer = define(RISING.replace("|", "\n"), "is_rising")
    code, cases = answer.__code__, CASES[is_rising]
    examine(verified(Exercise(reference=is_rising, cases=lambda _: cases, hints=["?"])), answer, {})
    assert answer.__code__ is code
