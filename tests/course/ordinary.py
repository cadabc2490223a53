"""An instructor's exercises with errors, files, rules, objects, chance and a whole program."""

import pathlib
import random
from collections import namedtuple
from dataclasses import dataclass
from enum import Enum

from cardkit.authoring import Case, Exercise, Lesson, Mistake


def one(reference, cases, **more):
    return Exercise(reference=reference, cases=cases, hints=["Think."], **more)


def mean(numbers):
    if not numbers:
        raise ValueError("no numbers")
    return sum(numbers) / len(numbers)


def some_lists(rng):
    lists = [[4], [3, 1], [5, 9, 1, 5], *(rng.sample(range(99), 6) for _ in range(3))]
    return [Case(numbers) for numbers in lists]


class OverdrawnError(Exception):
    pass


def withdraw(balances, name, amount):
    if amount > balances[name]:
        raise OverdrawnError(name)
    balances[name] -= amount


def withdrawals(rng):
    yield Case({"a": 5}, "a", 2)
    yield Case({"a": 5}, "a", 6, raises=OverdrawnError)
    yield Case({"a": 5}, "b", 1, raises=(KeyError, ValueError))
    yield Case({"a": rng.randint(10, 9999)}, "a", 3)


def longest_line(path):
    with pathlib.Path(path).open(encoding="utf-8") as file:
        return max(file.read().splitlines(), key=len, default="")


def texts(rng):
    yield Case("a.txt", files={"a.txt": "one\nthree\n"})
    yield Case("data/b.txt", files={"data/b.txt": "José\nAl"})
    yield Case("gone.txt", raises=FileNotFoundError)
    yield Case("c.txt", files={"c.txt": "x" * rng.randint(2, 60) + "\ny\n"})


def log_score(path, score):
    with pathlib.Path(path).open("a", encoding="utf-8") as file:
        file.write(f"{score}\n")


def logs(rng):
    return [Case("log.txt", 3), Case("log.txt", rng.randint(4, 9999), files={"log.txt": "1\n2\n"})]


def in_order(numbers):
    return sorted(numbers)


def digit_sum(number):
    return sum(map(int, str(number)))


def numbers(rng):
    return [Case(number) for number in (0, 7, 48, rng.randint(100, 10**6))]


def any_odd(numbers):
    return next(number for number in numbers if number % 2)


def with_odd_ones(rng):
    return [Case([3]), Case([2, 5, 7]), Case([rng.randrange(2, 999, 2), 1, 4, 9])]


def roll(count):
    return [random.randint(1, 6) for _ in range(count)]


def is_a_roll(trial):
    return len(trial.value) == trial.before.count and all(1 <= n <= 6 for n in trial.value)


def halves(number):
    return [number // 2, number - number // 2]


def adds_up(trial):
    if not isinstance(trial.value, list) or len(trial.value) != 2:
        return Mistake("no-pair", "Give a list of two numbers.")
    return None if trial.value[0] + trial.value[1] == trial.before.number else "The sum is wrong."


@dataclass(frozen=True)
class Point:
    x: int
    y: int


class Way(Enum):
    UP = 1
    DOWN = -1


Move = namedtuple("Move", "way steps")


def moved(point, move):
    return Point(point.x, point.y + (move.steps if move.way == Way.UP else -move.steps))


def moves(rng):
    return [Case(Point(1, rng.randint(1, 999)), Move(way, 2)) for way in Way]


def twice(function, value):
    return function(function(value))


def triple(number):
    return 3 * number


def functions(rng):
    step = rng.randint(2, 999)
    return [
        Case(triple, 2),
        Case(lambda x: x + step, 1),
        Case(abs, -4),
        Case(lambda x: triple(x), 1),
    ]


class Tank:
    def __init__(self, size):
        self.size, self.level = size, 0

    def fill(self, litres):
        if self.level + litres > self.size:
            raise OverdrawnError
        self.level += litres

    def room(self):
        return self.size - self.level + 7717 - 7717


def tank_steps(rng):
    size = rng.randint(5, 999)
    steps = [f"t = Tank({size})", "t.fill(3)", "t.room()", (f"t.fill({size})", OverdrawnError)]
    return [Case(steps=steps)]


class Butt(Tank):
    def __init__(self, size, leak):
        super().__init__(size)
        self.leak = leak

    def wait(self):
        self.level -= self.leak


def butt_steps(rng):
    steps = [f"b = Butt({rng.randint(9, 99)}, 2)", "isinstance(b, Tank)", "b.fill(5)", "b.room()"]
    return [Case(steps=[*steps, "b.wait()", "b.room()"])]


def most_room(tanks):
    return max(tank.room() for tank in tanks)


def top_up(tank):
    tank.fill(tank.room())


def summed(items):
    return sum(items)


def till(rng):
    price = rng.randint(2, 999)
    yield Case(
        milestone="Adds up",
        dialogue="""
            Price? <<3>>
            Price? <<4.5>>
            Price? <<>>
            The total is [[7.50]]
        """,
    )
    yield Case(milestone="Adds up", dialogue=f"<<{price}>>\n<<>>\n[[{price}.00]]")
    yield Case(milestone="Adds up", dialogue="<<-31337>>\n<<>>\n[[-31337.00]]", secret=True)
    yield Case(
        milestone="Refuses words", dialogue="<<ten>>\n[[not a price]]\n<<1>>\n<<>>\n[[1.00]]"
    )


FUNCTIONS = Lesson(
    "11_functions",
    "11 Functions",
    [
        one(mean, lambda rng: [*some_lists(rng), Case([], raises=ValueError)]),
        one(withdraw, withdrawals),
        one(longest_line, texts),
        one(log_score, logs),
        one(in_order, some_lists, must_not_use=["sorted", ".sort()"]),
        one(digit_sum, numbers, must_use=["recursion"], must_not_use=["str", "loop"]),
        one(any_odd, with_odd_ones, accept=lambda t: t.value in t.before.numbers and t.value % 2),
        one(roll, lambda rng: [Case(1), Case(40)], accept=is_a_roll, must_use=["random"]),
        one(halves, numbers, judge=adds_up),
        one(moved, moves),
        one(twice, functions),
        one(Tank, tank_steps, must_not_use=["global"]),
        one(Butt, butt_steps, must_use=["Tank"]),
        one(most_room, lambda rng: [Case([Tank(2), Tank(rng.randint(3, 999))])]),
        one(top_up, lambda rng: [Case(Tank(rng.randint(3, 999)))]),
        one(summed, lambda rng: [Case([1, 2]), Case(iter([rng.randint(3, 999), 1]))]),
    ],
)
TILL = Lesson("12_till", "12 A till", [Exercise(program="till.py", cases=till, hints=["Loop."])])
