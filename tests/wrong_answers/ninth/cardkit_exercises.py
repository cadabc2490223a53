from cardkit.authoring import Lesson
from tests.wrong_answers.tasks import chain, class_task, task


def surname_first(name):
    """name is one or more words with single spaces between them. Return the last word, a comma, and the initials of the other words:
    'Ada King Lovelace' gives 'Lovelace, A. K.'. A name of one word is returned as it is."""
    words = name.split()
    if len(words) == 1:
        return name
    initials = []
    for word in words[:-1]:
        initials.append(word[0] + ".")
    return words[-1] + ", " + " ".join(initials)


def hangman_view(phrase, guesses):
    """Return phrase with '_' for every letter that has not been guessed. guesses is a string of small letters, and a guess also shows
    the matching capital, as a capital. Anything that is not a letter is always shown."""
    shown = ""
    for char in phrase:
        if char.isalpha() and char.lower() not in guesses:
            shown += "_"
        else:
            shown += char
    return shown


def age_bands(ages):
    """ages maps names to ages. Return a dictionary from the start of each decade (0, 10, 20, ...) to the number of people in it:
    {'Al': 23, 'Bo': 29} gives {20: 2}. Leave out decades with nobody in them."""
    bands = {}
    for age in ages.values():
        start = age // 10 * 10
        bands[start] = bands.get(start, 0) + 1
    return bands


def drop_expired(fridge, today):
    """fridge maps each food to the last day (a number) on which it can be eaten. Delete from fridge every food whose last day is
    before today. Change the dictionary itself, and return nothing."""
    for food in list(fridge):
        if fridge[food] < today:
            del fridge[food]


def nesting_depth(items):
    """items is a list of numbers and further such lists. Return how deep the lists go: [] and [1, 2] give 1, and [1, [2, [3]]] gives 3. Use recursion."""
    deepest = 0
    for item in items:
        if isinstance(item, list):
            deepest = max(deepest, nesting_depth(item))
    return deepest + 1


def best_block(grid):
    """grid is a rectangular grid of whole numbers with at least 2 rows and 2 columns. Return the largest sum of any 2 by 2 block of neighbouring cells."""
    best = None
    for r in range(len(grid) - 1):
        for c in range(len(grid[0]) - 1):
            total = grid[r][c] + grid[r][c + 1] + grid[r + 1][c] + grid[r + 1][c + 1]
            if best is None or total > best:
                best = total
    return best


def sign_changes(numbers):
    """Return how often the list changes from positive to negative or back. Zeros are skipped, so [3, 0, -1] has one change and [3, 0, 2] has none."""
    changes = 0
    last = 0
    for number in numbers:
        if number != 0:
            if number * last < 0:
                changes += 1
            last = number
    return changes


def swap_extremes(numbers):
    """Swap the smallest and the largest number of a list in which all the numbers differ. Change the list itself, and return nothing. An empty list stays empty."""
    if not numbers:
        return
    low = 0
    high = 0
    for i in range(len(numbers)):
        if numbers[i] < numbers[low]:
            low = i
        if numbers[i] > numbers[high]:
            high = i
    numbers[low], numbers[high] = numbers[high], numbers[low]


class Pedometer:
    """Pedometer(goal) starts a day with no steps. walk(steps) adds to today's steps. end_day() finishes the day and starts a new one with no steps.
    Neither returns anything. remaining() returns the steps still needed to reach the goal today, never below 0.
    streak() returns how many of the latest finished days in a row reached the goal."""

    def __init__(self, goal):
        self.goal = goal
        self.today = 0
        self.run = 0

    def walk(self, steps):
        self.today += steps

    def end_day(self):
        if self.today >= self.goal:
            self.run += 1
        else:
            self.run = 0
        self.today = 0

    def remaining(self):
        return max(0, self.goal - self.today)

    def streak(self):
        return self.run


def value_from_end(head, n):
    """Return the value that is n places from the end of a linked list, where n is at least 1 and 1 means the last value.
    Return None if the list is too short. An empty list is None. A node has .value and .next."""
    length = 0
    node = head
    while node is not None:
        length += 1
        node = node.next
    if n > length:
        return None
    node = head
    for _ in range(length - n):
        node = node.next
    return node.value


LESSON = Lesson(
    "19_practice",
    "19 Practice",
    [
        task(
            surname_first,
            lambda: [
                ("Cher",),
                ("Alan Turing",),
                ("Ian McKellen",),
                ("Ada King Lovelace",),
                ("Ford Madox Ford",),
                ("John Ronald Reuel Tolkien",),
            ],
            "Split the name into words, and treat the last one apart from the others.",
        ),
        task(
            hangman_view,
            lambda: [
                ("a", "a"),
                ("cat", ""),
                ("dog", "gd"),
                ("banana", "ax"),
                ("Oslo", "ol"),
                ("ice cream", "cem"),
                ("Don't Stop Me Now!", "otnz"),
            ],
            "Go through the phrase, and decide for each character whether to show it.",
        ),
        task(
            age_bands,
            lambda: [
                ({},),
                ({"Al": 23},),
                ({"Mia": 7},),
                ({"Al": 23, "Bo": 29},),
                ({"Cy": 19, "Di": 20, "Ed": 41},),
                ({"Flo": 34, "Gus": 12, "Hal": 34, "Ivy": 30},),
                ({"Jo": 68, "Kit": 4, "Lou": 102, "Max": 61, "Ned": 15, "Oz": 0},),
            ],
            "Whole-number division by 10 tells you the decade.",
        ),
        task(
            drop_expired,
            lambda: [
                ({}, 3),
                ({"milk": 9}, 5),
                ({"milk": 2}, 5),
                ({"ham": 5, "jam": 30}, 5),
                ({"fish": 1, "rice": 3, "eggs": 12}, 4),
                ({"tofu": 14, "soup": 6, "kale": 6, "brie": 10, "cream": 9, "pie": 21}, 10),
            ],
            "A dictionary cannot lose keys while you loop over it, so loop over a list of its keys.",
            in_place=True,
        ),
        task(
            nesting_depth,
            lambda: [
                ([],),
                ([4, 7],),
                ([[]],),
                ([1, [2]],),
                ([[1], [2], [3]],),
                ([1, [2, [3]], 4],),
                ([[5], [[6, [7]], 8], 9, [0]],),
            ],
            "A list is one level deeper than the deepest list inside it.",
        ),
        task(
            best_block,
            lambda: [
                ([[1, 2], [3, 4]],),
                ([[-1, -2], [-3, -5]],),
                ([[1, 0, 5], [2, 1, 6]],),
                ([[4, 4], [1, 0], [7, 3]],),
                ([[9, 8, 1], [7, 6, 0], [1, 2, 3]],),
                ([[9, 0, 1, 8], [0, 1, 2, 0], [1, 5, 6, 2], [7, 4, 3, -2]],),
            ],
            "Try every cell that can be the top left corner of a block.",
        ),
        task(
            sign_changes,
            lambda: [
                ([],),
                ([-4],),
                ([2, -5],),
                ([3, 0, 2],),
                ([3, 0, -1],),
                ([0, -2, -6, 7],),
                ([1, -1, 4, -3, 5],),
                ([5, 8, -2, 0, 0, -7, 0, 3, 3, -9],),
            ],
            "Remember the last number that was not zero.",
        ),
        task(
            swap_extremes,
            lambda: [
                ([],),
                ([6],),
                ([1, 9],),
                ([8, 5, 2],),
                ([4, 1, 7, 3],),
                ([-3, -8, -1, -5],),
                ([12, 40, 7, 25, 3, 18, 9],),
            ],
            "Find both positions before you change anything.",
            in_place=True,
        ),
        class_task(
            Pedometer,
            [
                "p = Pedometer(100); p.remaining(); p.streak()",
                "p = Pedometer(100); p.walk(30); p.walk(25); p.remaining()",
                "p = Pedometer(50); p.walk(80); p.remaining(); p.streak()",
                "p = Pedometer(60); p.walk(60); p.end_day(); p.streak(); p.remaining()",
                "p = Pedometer(40); p.walk(30); p.end_day(); p.walk(15); p.remaining(); p.end_day(); p.streak()",
                "p = Pedometer(10); q = Pedometer(20); p.walk(12); p.end_day(); q.streak(); q.remaining(); p.streak()",
                "p = Pedometer(10); p.walk(11); p.end_day(); p.walk(14); p.end_day(); p.streak(); p.end_day(); p.walk(19); p.end_day(); p.streak()",
            ],
            "Keep the goal, today's steps and the streak. Only end_day changes the streak.",
        ),
        task(
            value_from_end,
            lambda: [
                (chain([]), 1),
                (chain([7]), 1),
                (chain([4, 9]), 1),
                (chain([4, 9]), 3),
                (chain([5, 8, 2]), 3),
                (chain([10, 20, 30, 40]), 2),
                (chain([6, 1, 0, 13, 8, 11, 3]), 5),
            ],
            "Count the nodes first. Then work out how many steps to take from the head.",
        ),
    ],
)
