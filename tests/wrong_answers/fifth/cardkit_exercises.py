from cardkit.authoring import Lesson
from tests.wrong_answers.tasks import chain, class_task, task


def pig_latin(word):
    """word is in lower case and has a vowel (a, e, i, o or u). If it starts with a vowel, return it with 'way' added.
    Otherwise move all the letters before the first vowel to the end, and add 'ay'."""
    i = 0
    while word[i] not in "aeiou":
        i += 1
    if i == 0:
        return word + "way"
    return word[i:] + word[:i] + "ay"


def numbers_in(text):
    """Return a list of the whole numbers written in text, in order: 'a12b3' gives [12, 3]. A number is a run of digits."""
    found = []
    digits = ""
    for char in text + " ":
        if char.isdigit():
            digits += char
        elif digits:
            found.append(int(digits))
            digits = ""
    return found


def net_gains(payments):
    """Each payment is (payer, receiver, amount). Return a dictionary from everyone named to what they received less what they paid."""
    gains = {}
    for payer, receiver, amount in payments:
        gains[payer] = gains.get(payer, 0) - amount
        gains[receiver] = gains.get(receiver, 0) + amount
    return gains


def batches(recipe, pantry):
    """Both map ingredients to amounts. Return how many whole batches of the recipe the pantry allows.
    The recipe has at least one ingredient, which the pantry may lack. Change neither argument."""
    return min(pantry.get(item, 0) // amount for item, amount in recipe.items())


def collatz_steps(n):
    """Halve an even number, and turn an odd one into 3 * n + 1. Return how many steps take n >= 1 to 1. Use recursion."""
    if n == 1:
        return 0
    if n % 2 == 0:
        return 1 + collatz_steps(n // 2)
    return 1 + collatz_steps(3 * n + 1)


def coin_flips(n):
    """Return a list of all strings of n letters that are each 'H' or 'T', in alphabetical order. 0 gives ['']. Use recursion."""
    if n == 0:
        return [""]
    rest = coin_flips(n - 1)
    return ["H" + flips for flips in rest] + ["T" + flips for flips in rest]


def enlarge(grid, factor):
    """Return a new grid in which each cell of grid has become a square of factor by factor cells. factor is at least 1."""
    result = []
    for row in grid:
        for _ in range(factor):
            wide = []
            for cell in row:
                wide.extend([cell] * factor)
            result.append(wide)
    return result


def find_peaks(heights):
    """Return a list of the indexes of the values that are greater than both neighbours. The first and last values are never peaks."""
    peaks = []
    for i in range(1, len(heights) - 1):
        if heights[i - 1] < heights[i] > heights[i + 1]:
            peaks.append(i)
    return peaks


class RecentFiles:
    """RecentFiles(limit) remembers up to limit different names, and forgets the oldest when there are too many.
    visit(name) makes name the newest and returns nothing. names() returns a list of them, newest first. count() returns how many there are."""

    def __init__(self, limit):
        self.limit = limit
        self.files = []

    def visit(self, name):
        if name in self.files:
            self.files.remove(name)
        self.files.insert(0, name)
        if len(self.files) > self.limit:
            self.files.pop()

    def names(self):
        return list(self.files)

    def count(self):
        return len(self.files)


def drop_repeats(head):
    """Unlink each node whose value equals that of the node before it, and return the head. An empty list is None. A node has .value and .next."""
    node = head
    while node is not None and node.next is not None:
        if node.next.value == node.value:
            node.next = node.next.next
        else:
            node = node.next
    return head


LESSON = Lesson(
    "18_practice",
    "18 Practice",
    [
        task(
            pig_latin,
            lambda: [
                ("egg",),
                ("pig",),
                ("sun",),
                ("chair",),
                ("under",),
                ("street",),
                ("banana",),
            ],
            "Find the index of the first vowel, and slice there.",
        ),
        task(
            numbers_in,
            lambda: [
                ("",),
                ("7",),
                ("no digits",),
                ("2 cats",),
                ("a12b3",),
                ("bus 40 at gate 0.",),
                ("5 by 5 by 108 cm",),
            ],
            "Collect digits until something else comes. What if the text ends first?",
        ),
        task(
            net_gains,
            lambda: [
                ([],),
                ([("Ann", "Bo", 5)],),
                ([("Ann", "Bo", 5), ("Ann", "Cy", 3)],),
                ([("Ann", "Bo", 4), ("Bo", "Ann", 4)],),
                ([("Di", "Ed", 10), ("Cy", "Ed", 2), ("Ed", "Bo", 7)],),
            ],
            "Each payment changes two entries, and either may be new.",
        ),
        task(
            batches,
            lambda: [
                ({"egg": 2}, {"egg": 6}),
                ({"egg": 2}, {"egg": 7}),
                ({"rice": 5}, {"rice": 4}),
                ({"egg": 1, "milk": 2}, {"egg": 4}),
                ({"egg": 2, "flour": 100}, {"flour": 250, "egg": 12}),
                ({"tea": 1}, {"salt": 3, "tea": 5}),
                ({"oats": 30, "jam": 5, "nuts": 2}, {"oats": 200, "jam": 15, "nuts": 9}),
            ],
            "Which ingredient runs out first?",
        ),
        task(
            collatz_steps,
            lambda: [(1,), (2,), (8,), (5,), (3,), (6,), (7,)],
            "The answer is one more than the answer for the next number.",
        ),
        task(
            coin_flips,
            lambda: [(0,), (1,), (2,), (3,), (4,)],
            "Put H, and then T, in front of each string that is one letter shorter.",
        ),
        task(
            enlarge,
            lambda: [
                ([], 2),
                ([[5]], 1),
                ([[5]], 2),
                ([[1, 2]], 2),
                ([[3], [4]], 3),
                ([[1, 0], [0, 7]], 2),
                ([[1, 2, 3], [4, 5, 6]], 1),
            ],
            "Repeat each cell within its row, and then repeat the row.",
        ),
        task(
            find_peaks,
            lambda: [
                ([],),
                ([1, 3, 2],),
                ([1, 2, 3],),
                ([9, 4, 6],),
                ([2, 5, 5, 1],),
                ([0, 4, 1, 4, 2],),
                ([3, 1, 6, 2, 5, 8, 7, 4],),
            ],
            "Loop over the indexes that have a neighbour on each side.",
        ),
        class_task(
            RecentFiles,
            [
                "r = RecentFiles(3); r.names(); r.count()",
                "r = RecentFiles(3); r.visit('a'); r.visit('b'); r.names(); r.count()",
                "r = RecentFiles(2); r.visit('a'); r.visit('b'); r.visit('c'); r.names(); r.count()",
                "r = RecentFiles(3); r.visit('a'); r.visit('b'); r.visit('a'); r.names(); r.count()",
                "r = RecentFiles(2); r.visit('x'); r.visit('y'); r.visit('y'); r.names(); r.names()",
                "r = RecentFiles(2); s = RecentFiles(4); r.visit('a'); s.names(); r.names()",
            ],
            "Take the name out if it is there, put it at the front, and then check the length.",
        ),
        task(
            drop_repeats,
            lambda: [
                (chain(values),)
                for values in [
                    [],
                    [4],
                    [2, 2],
                    [1, 2, 3],
                    [5, 5, 5],
                    [1, 3, 3, 1],
                    [6, 6, 2, 9, 9, 9, 4],
                ]
            ],
            "Move on only when the next node has a different value.",
        ),
    ],
)
