from cardkit.authoring import Lesson
from tests.wrong_answers.tasks import chain, class_task, task


def count_whole_word(text, word):
    """text is made of words with spaces between them, and a word may have one of . , ! ? on its end. Return how many of its words are
    the same as word, ignoring that mark and the difference between capital and small letters: 'Cat, catch a cat' has 'cat' 2 times."""
    count = 0
    for piece in text.lower().split():
        if piece.rstrip(".,!?") == word.lower():
            count += 1
    return count


def make_snake_case(name):
    """name is made of letters and digits. Return it in small letters, with '_' before each letter that was a capital, unless that
    letter is the first character: 'totalCost' and 'TotalCost' both give 'total_cost'. An empty name gives an empty string."""
    result = ""
    for i, ch in enumerate(name):
        if ch.isupper() and i > 0:
            result += "_"
        result += ch.lower()
    return result


def fastest_lap_times(laps):
    """laps is a list of (driver, seconds). A time of 0 means that the lap was not finished, so ignore it. Return a dictionary from each
    driver to that driver's lowest time. Leave out a driver who finished no lap."""
    best = {}
    for driver, seconds in laps:
        if seconds > 0 and (driver not in best or seconds < best[driver]):
            best[driver] = seconds
    return best


def most_borrowed_book(loans):
    """loans maps each reader to a list of the titles they borrowed, in which a title may repeat. Return the title that was borrowed
    the most times in all. In a tie, return the first in alphabetical order. Return None if nothing was borrowed."""
    counts = {}
    for titles in loans.values():
        for title in titles:
            counts[title] = counts.get(title, 0) + 1
    best = None
    for title in sorted(counts):
        if best is None or counts[title] > counts[best]:
            best = title
    return best


def multiply_nonzero_digits(n):
    """Return the product of the digits of the whole number n >= 0, leaving out any zeros: 2053 gives 30. For n = 0 return 1.
    Use recursion."""
    if n == 0:
        return 1
    if n % 10 == 0:
        return multiply_nonzero_digits(n // 10)
    return n % 10 * multiply_nonzero_digits(n // 10)


def repeat_by_position(text):
    """Return a string with the first character of text once, the second twice, the third three times, and so on: 'abc' gives
    'abbccc'. An empty text gives an empty string. Use recursion."""
    if text == "":
        return ""
    return repeat_by_position(text[:-1]) + text[-1] * len(text)


def range_per_column(grid):
    """grid is a list of one or more rows of whole numbers, all of the same length, which is at least 1. Return a list that has, for
    each column from left to right, its largest number minus its smallest: [[1, 9], [4, 2]] gives [3, 7]."""
    result = []
    for c in range(len(grid[0])):
        column = [row[c] for row in grid]
        result.append(max(column) - min(column))
    return result


def attended_every_class(registers):
    """registers has one list of names for each class. A name may be written twice in a list. Return a list of the names that are in
    every list, once each and in alphabetical order. Return an empty list if there are no classes."""
    if not registers:
        return []
    result = []
    for name in registers[0]:
        if name not in result and all(name in register for register in registers):
            result.append(name)
    return sorted(result)


class CourseSignupSheet:
    """CourseSignupSheet(places) starts with nobody signed up. join(name) gives name a place and returns True. It returns False and
    changes nothing if the course is full or name already has a place. leave(name) frees name's place, and does nothing if name has
    none. It returns nothing. spaces() returns the number of free places. names() returns a list of the names in order of joining."""

    def __init__(self, places):
        self.places = places
        self.people = []

    def join(self, name):
        if name in self.people or len(self.people) >= self.places:
            return False
        self.people.append(name)
        return True

    def leave(self, name):
        if name in self.people:
            self.people.remove(name)

    def spaces(self):
        return self.places - len(self.people)

    def names(self):
        return list(self.people)


def longest_equal_stretch(head):
    """Return the greatest number of nodes in a row that hold the same value in a linked list: 4, 4, 7, 7, 7, 4 gives 3. An empty
    list is None and gives 0. A node has .value and .next."""
    best = 0
    run = 0
    previous = None
    node = head
    while node is not None:
        if previous is not None and previous.value == node.value:
            run += 1
        else:
            run = 1
        best = max(best, run)
        previous = node
        node = node.next
    return best


LESSON = Lesson(
    "21_seventeenth",
    "21 Seventeenth",
    [
        task(
            count_whole_word,
            lambda: [
                ("", "cat"),
                ("cat", "cat"),
                ("a dog and a bird", "cat"),
                ("one fish two fish red fish", "fish"),
                ("catch the bobcat", "cat"),
                ("The end of the day", "the"),
                ("go, go! why not go? just go.", "go"),
                ("we met Sam and sam", "Sam"),
            ],
            "Split the text into words, and tidy each one before you compare it.",
        ),
        task(
            make_snake_case,
            lambda: [
                ("",),
                ("total",),
                ("totalCost",),
                ("TotalCost",),
                ("maxRowCount",),
                ("line2Start",),
                ("posX",),
                ("TopTen",),
                ("userID",),
            ],
            "Build a new string one character at a time, and keep track of the position.",
        ),
        task(
            fastest_lap_times,
            lambda: [
                ([],),
                ([("Ana", 62)],),
                ([("Ana", 65), ("Ana", 61)],),
                ([("Bo", 58), ("Bo", 70), ("Bo", 64)],),
                ([("Ana", 60), ("Bo", 72), ("Ana", 63), ("Bo", 69)],),
                ([("Cy", 0)],),
                ([("Di", 0), ("Di", 75), ("Ed", 80), ("Ed", 0)],),
                ([("Flo", 104), ("Flo", 98), ("Gus", 120)],),
            ],
            "Store a time if the driver is new or if it beats the driver's stored time.",
        ),
        task(
            most_borrowed_book,
            lambda: [
                ({},),
                ({"Ana": []},),
                ({"Ana": ["Emma"]},),
                ({"Ana": ["Dune", "Emma"], "Bo": ["Emma"]},),
                ({"Ana": ["Kim", "Kim", "Kim", "Holes"], "Bo": ["Holes"]},),
                ({"Cy": ["Matilda"], "Di": ["Dune"], "Ed": ["Ulysses"]},),
                ({"Ana": ["Heidi", "Rebecca"], "Bo": ["Heidi", "Beloved"], "Cy": ["Ulysses"]},),
                ({"Ed": ["Kim", "Kim", "Dune"], "Flo": ["Dune"], "Gus": ["Dune", "Emma"]},),
            ],
            "Count every title in a dictionary first. Then look for the best count.",
        ),
        task(
            multiply_nonzero_digits,
            lambda: [(0,), (7,), (23,), (10,), (40,), (345,), (2053,), (9009,), (1181,)],
            "n % 10 is the last digit and n // 10 is the rest. A zero must leave the product as it is.",
        ),
        task(
            repeat_by_position,
            lambda: [("",), ("a",), ("hi",), ("abc",), ("noon",), ("Go!",), ("a b",), ("zz",)],
            "The last character is repeated len(text) times.",
        ),
        task(
            range_per_column,
            lambda: [
                ([[5]],),
                ([[3, 8, 1]],),
                ([[2], [9], [4]],),
                ([[1, 9], [4, 2]],),
                ([[7, 1, 5], [3, 2, 5]],),
                ([[4, 10], [12, 6], [8, 3]],),
                ([[-5, 3], [-2, -4]],),
                ([[1, 20, 6], [9, 25, 2], [3, 22, 4]],),
            ],
            "Collect one column into a list, and then use max and min on it.",
        ),
        task(
            attended_every_class,
            lambda: [
                ([],),
                ([["Ana"]],),
                ([["Ana", "Bo"], ["Bo", "Cy"]],),
                ([["Zed", "Ana", "Kim"], ["Kim", "Zed", "Ana"]],),
                ([["Ana", "Bo", "Cy"], ["Ana", "Cy"], ["Ana", "Bo"]],),
                ([["Di", "Di", "Ed"], ["Ed", "Di"]],),
                ([["Bo", "Bo"], ["Cy"]],),
                ([["Ana", "Bo", "Cy", "Di"], ["Di"]],),
                ([["Ed"], [], ["Ed"]],),
            ],
            "Only a name in the first list can be in them all. Check it against every list before you keep it.",
        ),
        class_task(
            CourseSignupSheet,
            [
                "c = CourseSignupSheet(3); c.spaces(); c.names()",
                "c = CourseSignupSheet(3); c.join('Zoe'); c.join('Al'); c.spaces(); c.names()",
                "c = CourseSignupSheet(1); c.join('Al'); c.join('Bea'); c.spaces(); c.names()",
                "c = CourseSignupSheet(3); c.join('Al'); c.join('Al'); c.spaces()",
                "c = CourseSignupSheet(2); c.join('Al'); c.join('Bea'); c.leave('Al'); c.join('Cal'); c.names()",
                "c = CourseSignupSheet(2); c.join('Al'); c.leave('Max'); c.spaces(); c.names()",
                "c = CourseSignupSheet(2); c.join('Al'); c.leave('Al'); c.spaces(); c.join('Al')",
                "a = CourseSignupSheet(2); a.join('Al'); b = CourseSignupSheet(4); b.names(); a.spaces()",
            ],
            "Keep the number of places and a list of names. Work out the free places from them.",
        ),
        task(
            longest_equal_stretch,
            lambda: [
                (chain([]),),
                (chain([5]),),
                (chain([1, 2, 3]),),
                (chain([6, 6]),),
                (chain([4, 4, 7, 7, 7, 4]),),
                (chain([2, 2, 2, 9, 8, 8]),),
                (chain([3, 1, 3, 1, 3]),),
                (chain([5, 0, 0, 0, 0]),),
                (chain([0, 0, 1]),),
            ],
            "Keep the length of the current stretch and the longest so far.",
        ),
    ],
)
