from cardkit.authoring import Case, Exercise, Lesson
from tests.wrong_answers.tasks import chain


def caesar(text, shift):
    """Return text with each lower-case letter moved shift >= 0 places on in the alphabet, going round from z to a. Other characters stay as they are."""
    result = ""
    for char in text:
        if "a" <= char <= "z":
            char = chr((ord(char) - ord("a") + shift) % 26 + ord("a"))
        result += char
    return result


def squeeze(text):
    """Return text with each run of equal characters cut down to one: 'balloon' gives 'balon'."""
    result = ""
    for char in text:
        if result == "" or result[-1] != char:
            result += char
    return result


def top_scorer(scores):
    """scores maps names to whole numbers. Return the name with the highest score, the alphabetically first in a tie, or None if scores is empty."""
    best = None
    for name in sorted(scores):
        if best is None or scores[name] > scores[best]:
            best = name
    return best


def averages(marks):
    """marks maps names to lists of marks. Return a new dictionary from each name to the mean of its marks, leaving out names with no marks."""
    result = {}
    for name in marks:
        if marks[name]:
            result[name] = sum(marks[name]) / len(marks[name])
    return result


def to_binary(n):
    """Return the binary digits of n >= 0 as a string: 6 gives '110' and 0 gives '0'. Use recursion."""
    if n < 2:
        return str(n)
    return to_binary(n // 2) + str(n % 2)


def times_table(rows, cols):
    """Return a multiplication table as a list of rows: times_table(2, 3) gives [[1, 2, 3], [2, 4, 6]]."""
    table = []
    for r in range(1, rows + 1):
        row = []
        for c in range(1, cols + 1):
            row.append(r * c)
        table.append(row)
    return table


def border_sum(grid):
    """Return the sum of the numbers on the outer edge of a rectangular grid, counting each cell once. The grid has at least one cell."""
    total = 0
    for r in range(len(grid)):
        for c in range(len(grid[r])):
            if r in (0, len(grid) - 1) or c in (0, len(grid[r]) - 1):
                total += grid[r][c]
    return total


def running_totals(numbers):
    """Return a new list of the totals so far: [3, 1, 4] gives [3, 4, 8]."""
    result = []
    total = 0
    for number in numbers:
        total += number
        result.append(total)
    return result


class Playlist:
    """Playlist() starts empty. add(song) puts a song at the end. current() returns the current song, at first the first one, or None if there are no songs.
    skip() moves to the next song, going round from the last to the first, and does nothing if there are no songs. add and skip return nothing."""

    def __init__(self):
        self.songs = []
        self.index = 0

    def add(self, song):
        self.songs.append(song)

    def current(self):
        if not self.songs:
            return None
        return self.songs[self.index]

    def skip(self):
        if self.songs:
            self.index = (self.index + 1) % len(self.songs)


def in_order(head):
    """Return True if no value in a linked list is smaller than the one before it, and otherwise False. An empty list (None) is in order. A node has .value and .next."""
    while head is not None and head.next is not None:
        if head.next.value < head.value:
            return False
        head = head.next
    return True


def each(*values):
    return lambda rng: [Case(value) for value in values]


def calls(*rows):
    return lambda rng: [Case(*row) for row in rows]


def scripts(*texts):
    return lambda rng: [Case(steps=text.split("; ")) for text in texts]


def chains(*lists):
    return lambda rng: [Case(chain(values)) for values in lists]


def task(reference, cases, hint):
    return Exercise(reference=reference, cases=cases, hints=[hint])


LESSON = Lesson(
    "14_practice",
    "14 Practice",
    [
        task(
            caesar,
            calls(
                ("", 1),
                ("a", 1),
                ("z", 1),
                ("y", 1),
                ("ab", 1),
                ("cat", 0),
                ("dog", 3),
                ("xyz", 3),
                ("a b", 2),
                ("Hi!", 4),
                ("zoo", 30),
                ("hello, world", 13),
            ),
            "Number the letters from 0 to 25.",
        ),
        task(
            squeeze,
            each(
                "",
                "a",
                "aa",
                "ab",
                "aab",
                "abb",
                "aba",
                "aaa",
                "noon",
                "balloon",
                "sooooo  good",
                "mississippi",
            ),
            "Compare each character with the one before.",
        ),
        task(
            top_scorer,
            each(
                {},
                {"Ann": 5},
                {"Ann": 0},
                {"Ann": 3, "Bob": 8},
                {"Ann": 9, "Bob": 2},
                {"Ann": 4, "Bob": 4},
                {"Bob": 4, "Ann": 4},
                {"Cy": -5, "Di": -2},
                {"Cy": 7, "Ann": 1, "Di": 4},
                {"Ed": 2, "Di": 10, "Bob": 10, "Ann": 9},
            ),
            "Remember the best name so far.",
        ),
        task(
            averages,
            each(
                {},
                {"Ann": []},
                {"Ann": [6]},
                {"Ann": [0]},
                {"Ann": [4, 8]},
                {"Ann": [3, 4]},
                {"Ann": [2], "Bob": [8]},
                {"Ann": [], "Bob": [5, 7]},
                {"Cy": [1, 2, 9], "Di": [5, 5]},
                {"Cy": [7, 0, 8, 6], "Ed": [], "Flo": [9, 4]},
            ),
            "Work out one name's mean at a time.",
        ),
        task(to_binary, each(0, 1, 2, 3, 4, 5, 6, 8, 11, 13, 37, 100), "n % 2 is the last digit."),
        task(
            times_table,
            calls((0, 0), (1, 1), (1, 2), (2, 1), (2, 2), (1, 4), (2, 3), (3, 2), (3, 3), (4, 5)),
            "Start a new list for each row.",
        ),
        task(
            border_sum,
            each(
                [[5]],
                [[1, 2]],
                [[3], [4]],
                [[2, 7, 1]],
                [[1], [6], [2]],
                [[1, 2], [3, 4]],
                [[1, 2, 3], [4, 5, 6]],
                [[1, 2, 3], [4, 5, 6], [7, 8, 9]],
                [[1, 1, 1], [1, 1, 1], [1, 1, 1]],
                [[2, 0, 1, 3], [4, 9, 8, -1], [5, 2, 2, 6]],
                [[1, 4, 2], [3, 9, 5], [6, 7, 1], [2, 0, 8]],
            ),
            "Which row and column numbers are on the edge?",
        ),
        task(
            running_totals,
            each(
                [],
                [5],
                [0],
                [1, 2],
                [2, 2],
                [3, 1, 4],
                [5, -2, -6],
                [0, 0, 7],
                [1, 2, 1, 2],
                [10, 20, 5, 0, 15],
            ),
            "Keep a total, and record it at each step.",
        ),
        task(
            Playlist,
            scripts(
                "p = Playlist(); p.current()",
                "p = Playlist(); p.skip(); p.current()",
                "p = Playlist(); p.add('Help'); p.current()",
                "p = Playlist(); p.add('Help'); p.skip(); p.current()",
                "p = Playlist(); p.skip(); p.add('Help'); p.add('Rain'); p.current()",
                "p = Playlist(); p.add('Help'); p.add('Rain'); p.current(); p.current()",
                "p = Playlist(); p.add('Help'); p.add('Rain'); p.skip(); p.current()",
                "p = Playlist(); q = Playlist(); p.add('Help'); q.current()",
                "p = Playlist(); p.add('Help'); p.add('Rain'); p.skip(); p.skip(); p.current()",
                "p = Playlist(); p.add('Help'); p.add('Rain'); p.skip(); p.add('Girl'); p.current(); p.skip(); p.current()",
            ),
            "Keep the songs and a position.",
        ),
        task(
            in_order,
            chains(
                [],
                [4],
                [1, 2],
                [2, 1],
                [3, 3],
                [1, 2, 3],
                [1, 5, 3],
                [4, 2, 6],
                [-5, -2, 0],
                [1, 4, 2, 6],
                [2, 2, 9, 10],
                [1, 3, 5, 7, 6],
            ),
            "Compare each node with the next.",
        ),
    ],
)
