from cardkit.authoring import Lesson
from tests.wrong_answers.tasks import chain, class_task, task


def common_prefix(first, second):
    """Return the longest text that both strings start with. Capitals count."""
    length = 0
    while length < len(first) and length < len(second) and first[length] == second[length]:
        length += 1
    return first[:length]


def balanced(text):
    """Return True if each '(' in text is closed by a later ')' and each ')' closes one, and otherwise False. Ignore other characters."""
    depth = 0
    for character in text:
        if character == "(":
            depth += 1
        elif character == ")":
            depth -= 1
            if depth < 0:
                return False
    return depth == 0


def who_passed(marks, pass_mark):
    """marks maps names to marks. Return a list of the names with at least pass_mark, in alphabetical order. Leave marks as it is."""
    return sorted(name for name, mark in marks.items() if mark >= pass_mark)


def make_change(pence):
    """Pay pence with the fewest coins of 50, 20, 10, 5, 2 and 1. Return a dictionary from each coin that is used to how many are used."""
    change = {}
    for coin in [50, 20, 10, 5, 2, 1]:
        if pence >= coin:
            change[coin] = pence // coin
            pence %= coin
    return change


def digital_root(number):
    """Add up the digits of a whole number >= 0, again and again, and return the one digit that is left: 75 gives 12, then 3. Use recursion."""
    if number < 10:
        return number
    return digital_root(number // 10 + number % 10)


def pascal(height):
    """Return the first height rows of Pascal's triangle as a list of lists: 3 gives [[1], [1, 1], [1, 2, 1]]."""
    rows = []
    for r in range(height):
        row = []
        for c in range(r + 1):
            if c == 0 or c == r:
                row.append(1)
            else:
                row.append(rows[r - 1][c - 1] + rows[r - 1][c])
        rows.append(row)
    return rows


def dry_spell(rain):
    """rain lists the rainfall of each day. Return the greatest number of days in a row with a rainfall of 0."""
    best = run = 0
    for amount in rain:
        run = run + 1 if amount == 0 else 0
        best = max(best, run)
    return best


def interleave(left, right):
    """Return a new list with items from left and right in turn, starting with left. What remains of the longer goes at the end. Change neither list."""
    result = []
    for i in range(max(len(left), len(right))):
        if i < len(left):
            result.append(left[i])
        if i < len(right):
            result.append(right[i])
    return result


class Lift:
    """Lift(top) serves floors 0 to top, and starts at 0. go_to(floor) moves there and returns True, or stays and returns False if there is no such floor.
    where() returns its floor. travelled() returns how many floors it has moved in all, up or down."""

    def __init__(self, top):
        self.top = top
        self.floor = 0
        self.distance = 0

    def go_to(self, floor):
        if floor < 0 or floor > self.top:
            return False
        self.distance += abs(floor - self.floor)
        self.floor = floor
        return True

    def where(self):
        return self.floor

    def travelled(self):
        return self.distance


def reverse_chain(head):
    """Reverse a linked list by changing its links, and return the new first node. An empty list is None. A node has .value and .next."""
    previous = None
    while head is not None:
        following = head.next
        head.next = previous
        previous = head
        head = following
    return previous


LESSON = Lesson(
    "17_practice",
    "17 Practice",
    [
        task(
            common_prefix,
            lambda: [
                ("", "a"),
                ("cat", "dog"),
                ("sun", "sun"),
                ("car", "carpet"),
                ("teapot", "tea"),
                ("bake", "bike"),
                ("flower", "flight"),
            ],
            "Stop at the first difference, or when either string ends.",
        ),
        task(
            balanced,
            lambda: [("",), ("()",), (")(",), ("(()",), ("(a))",), ("(a)(b)",), ("2*(3+(4-1))",)],
            "Keep count of how many brackets are open.",
        ),
        task(
            who_passed,
            lambda: [
                ({}, 40),
                ({"Ann": 70}, 40),
                ({"Bo": 12}, 40),
                ({"Cy": 50, "Di": 49}, 50),
                ({"Zoe": 81, "Max": 35, "Eve": 64}, 40),
                ({"Raj": 72, "Ida": 90, "Tom": 55, "Lee": 72}, 60),
            ],
            "Collect the names first, and sort them at the end.",
        ),
        task(
            make_change,
            lambda: [(0,), (1,), (7,), (20,), (44,), (88,), (163,)],
            "Start with the largest coin, and use // and %.",
        ),
        task(
            digital_root,
            lambda: [(0,), (9,), (10,), (42,), (75,), (999,), (86421,)],
            "A number with one digit is its own answer.",
        ),
        task(
            pascal,
            lambda: [(0,), (1,), (2,), (3,), (4,), (6,)],
            "Each inner number is the sum of two numbers in the row above.",
        ),
        task(
            dry_spell,
            lambda: [
                ([],),
                ([0],),
                ([3, 1],),
                ([0, 0, 4],),
                ([2, 0, 0, 0],),
                ([0, 0, 0, 5, 0, 1],),
                ([0, 2, 2, 2, 0, 0, 7, 0],),
            ],
            "Keep two counts: the present run, and the best so far.",
        ),
        task(
            interleave,
            lambda: [
                ([], []),
                ([1], [2]),
                ([], [4, 5]),
                ([1, 2, 3], [7, 8, 9]),
                ([6, 4, 2, 0], [5]),
                ([3, 3], [8, 1, 8, 6]),
            ],
            "Go through the positions, and check that each list is long enough.",
        ),
        class_task(
            Lift,
            [
                "a = Lift(5); a.where(); a.travelled()",
                "a = Lift(5); a.go_to(3); a.where(); a.travelled()",
                "a = Lift(4); a.go_to(4); a.where()",
                "a = Lift(4); a.go_to(7); a.where(); a.travelled()",
                "a = Lift(6); a.go_to(2); a.go_to(-1); a.where()",
                "a = Lift(9); a.go_to(6); a.go_to(2); a.travelled(); a.go_to(0); a.where(); a.travelled()",
                "a = Lift(8); b = Lift(3); a.go_to(5); b.where(); b.travelled(); a.where()",
            ],
            "Work out the distance before you change the floor.",
        ),
        task(
            reverse_chain,
            lambda: [
                (chain([]),),
                (chain([5]),),
                (chain([1, 2]),),
                (chain([4, 9, 6]),),
                (chain([3, 3, 8, 1]),),
                (chain([10, 20, 30, 40, 50]),),
            ],
            "Remember the next node before you change a link.",
        ),
    ],
)
