from cardkit.authoring import Lesson
from tests.wrong_answers.tasks import chain, class_task, task


def add_commas(number):
    """Return a whole number >= 0 as text, with commas between groups of three digits: 1234567 gives '1,234,567'."""
    digits = str(number)
    result = ""
    while len(digits) > 3:
        result = "," + digits[-3:] + result
        digits = digits[:-3]
    return digits + result


def is_anagram(first, second):
    """Return True if the two texts use the same letters equally often, ignoring capitals and spaces, and otherwise False."""
    a = first.lower().replace(" ", "")
    b = second.lower().replace(" ", "")
    return sorted(a) == sorted(b)


def cheapest_prices(offers):
    """offers is a list of (item, price) pairs. Return a dictionary from each item to its lowest price."""
    best = {}
    for item, price in offers:
        if item not in best or price < best[item]:
            best[item] = price
    return best


def changed_settings(old, new):
    """Both map names to values. Return a sorted list of the names that were added, removed or given another value. Change neither argument."""
    names = []
    for name in old:
        if name not in new or old[name] != new[name]:
            names.append(name)
    for name in new:
        if name not in old:
            names.append(name)
    return sorted(names)


def count_digit(number, digit):
    """Return how often digit (0 to 9) occurs in a whole number >= 0. Use recursion."""
    here = 1 if number % 10 == digit else 0
    if number < 10:
        return here
    return here + count_digit(number // 10, digit)


def full_columns(seats):
    """seats is a rectangular grid with at least one cell, where 1 is taken and 0 is free. Return the indexes of the columns with every seat taken, in order."""
    result = []
    for c in range(len(seats[0])):
        full = True
        for r in range(len(seats)):
            if seats[r][c] == 0:
                full = False
        if full:
            result.append(c)
    return result


def draw_frame(width, height):
    """Print height lines of width characters, with '#' on the edge and '.' inside. Both sizes are at least 1."""
    for r in range(height):
        line = ""
        for c in range(width):
            if r == 0 or r == height - 1 or c == 0 or c == width - 1:
                line += "#"
            else:
                line += "."
        print(line)


def window_sums(numbers, size):
    """Return a list of the sums of every size neighbouring numbers: [1, 2, 3, 4] and 2 give [3, 5, 7]. size is at least 1. A list that is too short gives []."""
    sums = []
    for start in range(len(numbers) - size + 1):
        sums.append(sum(numbers[start : start + size]))
    return sums


class StampCard:
    """StampCard(needed) starts with no stamps. buy(cups) adds one stamp for each cup and returns nothing. stamps_held() returns the number of stamps.
    claim() takes off needed stamps and returns True, or changes nothing and returns False if there are too few."""

    def __init__(self, needed):
        self.needed = needed
        self.stamps = 0

    def buy(self, cups):
        self.stamps += cups

    def claim(self):
        if self.stamps < self.needed:
            return False
        self.stamps -= self.needed
        return True

    def stamps_held(self):
        return self.stamps


def unlink_negatives(head):
    """Take every node with a value below 0 out of a linked list, and return the head. An empty list is None. A node has .value and .next."""
    while head is not None and head.value < 0:
        head = head.next
    node = head
    while node is not None and node.next is not None:
        if node.next.value < 0:
            node.next = node.next.next
        else:
            node = node.next
    return head


LESSON = Lesson(
    "19_practice",
    "19 Practice",
    [
        task(
            add_commas,
            lambda: [(0,), (42,), (999,), (1000,), (25048,), (123456,), (1234567,)],
            "The groups are counted from the right.",
        ),
        task(
            is_anagram,
            lambda: [
                ("cat", "act"),
                ("cat", "cot"),
                ("tea", "team"),
                ("aab", "abb"),
                ("Listen", "Silent"),
                ("dirty room", "dormitory"),
                ("a gentleman", "Elegant Man"),
            ],
            "Tidy both texts, and then compare how often each letter occurs.",
        ),
        task(
            cheapest_prices,
            lambda: [
                ([],),
                ([("tea", 3)],),
                ([("tea", 5), ("tea", 2)],),
                ([("jam", 4), ("jam", 6)],),
                ([("egg", 2), ("ham", 9), ("egg", 3), ("ham", 7)],),
                ([("pen", 8), ("pen", 0), ("bag", 120), ("pen", 5)],),
            ],
            "Store a price if the item is new, or if the price beats the stored one.",
        ),
        task(
            changed_settings,
            lambda: [
                ({}, {}),
                ({"size": 12}, {"size": 12}),
                ({"size": 12}, {"size": 14}),
                ({}, {"zoom": 2}),
                ({"font": 1, "size": 9}, {"size": 9}),
                ({"width": 3, "height": 5}, {"width": 5, "height": 3}),
                ({"volume": 7, "bass": 0, "mode": 1}, {"mode": 1, "volume": 4, "echo": 2}),
            ],
            "Look through both dictionaries, since a name may be in only one.",
        ),
        task(
            count_digit,
            lambda: [(7, 7), (4, 7), (0, 0), (52, 5), (333, 3), (1020, 0), (918171, 1)],
            "Look at the last digit, and leave the rest to a recursive call.",
        ),
        task(
            full_columns,
            lambda: [
                ([[1]],),
                ([[0]],),
                ([[1, 0, 1]],),
                ([[1, 1], [0, 1]],),
                ([[0, 1], [1, 1], [1, 0]],),
                ([[1, 0, 1, 1], [1, 1, 0, 1]],),
                ([[1, 1, 1], [1, 0, 1], [1, 1, 1]],),
            ],
            "For each column, look for a free seat in any row.",
        ),
        task(
            draw_frame,
            lambda: [(1, 1), (2, 2), (3, 3), (4, 1), (1, 3), (5, 3), (4, 5)],
            "A place is on the edge if its row or its column is the first or the last.",
        ),
        task(
            window_sums,
            lambda: [
                ([], 1),
                ([5], 2),
                ([4, 7], 1),
                ([3, 6], 2),
                ([1, 2, 3, 4], 2),
                ([2, 5, 2, 8, 1], 3),
                ([6, -1, 0, 9, -4, 3], 4),
            ],
            "Where does the last window start?",
        ),
        class_task(
            StampCard,
            [
                "c = StampCard(5); c.stamps_held()",
                "c = StampCard(5); c.buy(1); c.buy(2); c.stamps_held()",
                "c = StampCard(4); c.buy(3); c.claim(); c.stamps_held()",
                "c = StampCard(3); c.buy(3); c.claim(); c.stamps_held()",
                "c = StampCard(4); c.buy(6); c.claim(); c.stamps_held(); c.claim()",
                "c = StampCard(2); c.buy(5); c.claim(); c.stamps_held(); c.claim(); c.stamps_held()",
                "c = StampCard(2); d = StampCard(6); c.buy(2); d.stamps_held(); c.claim()",
            ],
            "Keep two attributes: the stamps needed, and the stamps held.",
        ),
        task(
            unlink_negatives,
            lambda: [
                (chain([]),),
                (chain([4]),),
                (chain([-3]),),
                (chain([1, -2, 3]),),
                (chain([5, 0, -1]),),
                (chain([-6, -2, 8]),),
                (chain([2, -4, -7, 0, 9, -1, 6]),),
            ],
            "Deal with the front first. After you unlink a node, look at the one that takes its place.",
        ),
    ],
)
