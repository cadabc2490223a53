from cardkit.authoring import Lesson
from tests.wrong_answers.tasks import chain, class_task, task


def is_palindrome(text):
    """Return True if text reads the same backwards, ignoring capitals and spaces, and otherwise False."""
    letters = text.lower().replace(" ", "")
    return letters == letters[::-1]


def clock_time(seconds):
    """Return a whole number of seconds >= 0 as 'H:MM:SS': 3725 gives '1:02:05'. The hours may pass 24."""
    return f"{seconds // 3600}:{seconds % 3600 // 60:02d}:{seconds % 60:02d}"


def word_counts(text):
    """Return a dictionary from each word of text, in lower case, to how often it occurs. One or more spaces separate words."""
    counts = {}
    for word in text.lower().split():
        counts[word] = counts.get(word, 0) + 1
    return counts


def merge_stock(shop, depot):
    """Both map items to amounts. Return a new dictionary with every item and its total amount. Change neither argument."""
    result = dict(shop)
    for item, amount in depot.items():
        result[item] = result.get(item, 0) + amount
    return result


def flatten(items):
    """items holds whole numbers and lists, nested to any depth. Return one flat list of the numbers, in order. Use recursion."""
    result = []
    for item in items:
        if isinstance(item, list):
            result.extend(flatten(item))
        else:
            result.append(item)
    return result


def transpose(grid):
    """Return a new grid whose rows are the columns of a rectangular grid. The grid has at least one cell."""
    result = []
    for c in range(len(grid[0])):
        row = []
        for r in range(len(grid)):
            row.append(grid[r][c])
        result.append(row)
    return result


def primes_up_to(limit):
    """Return a list of the prime numbers from 2 up to and including limit, smallest first."""
    primes = []
    for n in range(2, limit + 1):
        for d in range(2, n):
            if n % d == 0:
                break
        else:
            primes.append(n)
    return primes


def second_largest(numbers):
    """Return the second largest different value in numbers, or None if there is none. Leave the list as it is."""
    different = sorted(set(numbers))
    if len(different) < 2:
        return None
    return different[-2]


class BankAccount:
    """BankAccount(opening) starts with that balance. deposit(amount) adds to it and returns nothing. get_balance() returns it.
    withdraw(amount) takes the amount out and returns True, or changes nothing and returns False if the balance is too small."""

    def __init__(self, opening):
        self.balance = opening

    def deposit(self, amount):
        self.balance += amount

    def withdraw(self, amount):
        if amount > self.balance:
            return False
        self.balance -= amount
        return True

    def get_balance(self):
        return self.balance


def sum_above(head, limit):
    """Return the sum of the values in a linked list that are greater than limit. An empty list is None. A node has .value and .next."""
    total = 0
    while head is not None:
        if head.value > limit:
            total += head.value
        head = head.next
    return total


LESSON = Lesson(
    "15_practice",
    "15 Practice",
    [
        task(
            is_palindrome,
            lambda: [
                ("",),
                ("ab",),
                ("noon",),
                ("Level",),
                ("test",),
                ("banana",),
                ("never odd or even",),
            ],
            "Tidy the text first, and then compare it with its reverse.",
        ),
        task(
            clock_time,
            lambda: [(0,), (45,), (60,), (610,), (3600,), (3725,), (93599,)],
            "Use // and % to split off the hours, and then the minutes.",
        ),
        task(
            word_counts,
            lambda: [
                ("",),
                ("hi",),
                ("red fish blue fish",),
                ("The cat saw the dog",),
                ("go  go go",),
                ("a cat and a hat",),
            ],
            "A word that is new starts at 1.",
        ),
        task(
            merge_stock,
            lambda: [
                ({}, {}),
                ({"pen": 3}, {}),
                ({}, {"ink": 2}),
                ({"pen": 3}, {"pen": 4}),
                ({"pen": 1, "pad": 5}, {"ink": 2, "pad": 6}),
                ({"cup": 2, "mug": 0, "jug": 7}, {"jug": 1, "cup": 2}),
            ],
            "Start from a copy of one dictionary.",
        ),
        task(
            flatten,
            lambda: [
                ([],),
                ([1, 2, 3],),
                ([[4, 5]],),
                ([1, [2, 3], 4],),
                ([[], 7],),
                ([5, [0, [9, [2]]], [5, 1]],),
            ],
            "If an item is a list, flatten that too.",
        ),
        task(
            transpose,
            lambda: [
                ([[7]],),
                ([[1, 2, 3]],),
                ([[4], [5]],),
                ([[1, 2], [3, 4]],),
                ([[1, 2, 3], [4, 5, 6]],),
                ([[2, 0, 2], [8, 1, 5], [3, 3, 9]],),
            ],
            "The outer loop goes over the columns.",
        ),
        task(
            primes_up_to,
            lambda: [(1,), (2,), (4,), (7,), (10,), (30,), (50,)],
            "For each number, look for a smaller one that divides it.",
        ),
        task(
            second_largest,
            lambda: [
                ([],),
                ([4, 4],),
                ([1, 2],),
                ([9, 3, 5],),
                ([2, 8, 8, 6],),
                ([-7, -1, -3],),
                ([10, 40, 20, 50, 30],),
            ],
            "What should happen when the largest value is there twice?",
        ),
        class_task(
            BankAccount,
            [
                "a = BankAccount(50); a.get_balance()",
                "a = BankAccount(10); a.deposit(5); a.deposit(20); a.get_balance()",
                "a = BankAccount(100); a.withdraw(30); a.get_balance()",
                "a = BankAccount(20); a.withdraw(25); a.get_balance()",
                "a = BankAccount(40); a.withdraw(40); a.get_balance()",
                "a = BankAccount(5); b = BankAccount(70); a.deposit(10); a.get_balance(); b.get_balance()",
                "a = BankAccount(0); a.deposit(50); a.withdraw(30); a.withdraw(30); a.get_balance()",
            ],
            "Keep the balance in an attribute, and test it before you take money out.",
        ),
        task(
            sum_above,
            lambda: [
                (chain([]), 0),
                (chain([7]), 3),
                (chain([2]), 3),
                (chain([4, 6]), 4),
                (chain([8, 1, 9]), 5),
                (chain([3, 12, 10, 15, 2]), 9),
                (chain([-4, -1, 5]), -2),
            ],
            "Move to the next node whether or not you add this one.",
        ),
    ],
)
