from cardkit.authoring import Lesson
from tests.wrong_answers.tasks import chain, class_task, task


def unpack_runs(code):
    """code is a string of letters, and each letter may be followed by a count of one or more digits. Return the string in which each
    letter appears that many times. A letter with no count appears once: 'a3bc2' gives 'aaabcc'."""
    result = ""
    i = 0
    while i < len(code):
        letter = code[i]
        i += 1
        digits = ""
        while i < len(code) and code[i].isdigit():
            digits += code[i]
            i += 1
        result += letter * (int(digits) if digits else 1)
    return result


def reverse_letters(text):
    """Return text with its letters in reverse order. Every character that is not a letter stays in its position, and each letter
    keeps its own case: 'Ab-cd!' gives 'dc-bA!'."""
    letters = [ch for ch in text if ch.isalpha()]
    result = ""
    for ch in text:
        if ch.isalpha():
            result += letters.pop()
        else:
            result += ch
    return result


def visitors_per_page(log):
    """log is a list of (user, page) visits. Return a dictionary from each page in the log to the number of different users who
    visited it."""
    users = {}
    for user, page in log:
        if page not in users:
            users[page] = set()
        users[page].add(user)
    return {page: len(users[page]) for page in users}


def recipe_costs(recipes, prices):
    """recipes maps each dish to a dictionary from its ingredients to the number of units needed. prices maps ingredients to the price
    of one unit. Return a new dictionary from each dish to its total cost. Leave out a dish if any of its ingredients is not in
    prices. A dish with no ingredients costs 0."""
    costs = {}
    for dish, needs in recipes.items():
        if all(item in prices for item in needs):
            costs[dish] = sum(prices[item] * units for item, units in needs.items())
    return costs


def ways_to_pay(amount, coins):
    """Return the number of ways to pay exactly amount >= 0 with the coin values in the list coins. The values are positive, all
    different and in any order. Each may be used any number of times, and the order of paying does not matter: 4 with [1, 2] gives 3.
    There is one way to pay 0. Leave coins as it is. Use recursion."""
    if amount == 0:
        return 1
    if amount < 0 or not coins:
        return 0
    return ways_to_pay(amount - coins[0], coins) + ways_to_pay(amount, coins[1:])


def mirror_nested(items):
    """items is a list of whole numbers and other such lists, to any depth. Return a new list in which the order is reversed at every
    level: [1, [2, 3], 4] gives [4, [3, 2], 1]. Leave items as it is. Use recursion."""
    result = []
    for item in reversed(items):
        if isinstance(item, list):
            result.append(mirror_nested(item))
        else:
            result.append(item)
    return result


def rounds_won(scores):
    """scores has one row for each of one or more players, and one column for each round. Scores are whole numbers and may be negative.
    Every player with the highest score in a round wins that round. Return a list of how many rounds each player won, in the order
    of the rows."""
    wins = [0] * len(scores)
    for c in range(len(scores[0])):
        best = max(row[c] for row in scores)
        for r in range(len(scores)):
            if scores[r][c] == best:
                wins[r] += 1
    return wins


def pairs_for_voucher(prices, voucher):
    """Return a list of all the pairs of positions (i, j), with i < j, whose two prices add up to exactly voucher. Order the pairs by i
    and then by j: [3, 5, 7, 5] and 10 give [(0, 2), (1, 3)]. Leave prices as it is."""
    pairs = []
    for i in range(len(prices)):
        for j in range(i + 1, len(prices)):
            if prices[i] + prices[j] == voucher:
                pairs.append((i, j))
    return pairs


class WebHistory:
    """WebHistory(home) starts on the page home. visit(page) goes to page, forgets any pages ahead and returns nothing. back() and
    forward() move by one page, or stay put if there is no page that way, and return the page they end on. current() returns the
    page now shown."""

    def __init__(self, home):
        self.pages = [home]
        self.at = 0

    def visit(self, page):
        self.pages = self.pages[: self.at + 1] + [page]
        self.at += 1

    def back(self):
        if self.at > 0:
            self.at -= 1
        return self.current()

    def forward(self):
        if self.at < len(self.pages) - 1:
            self.at += 1
        return self.current()

    def current(self):
        return self.pages[self.at]


def remove_last_match(head, target):
    """Remove the last node whose value equals target from a linked list, and return the head. Change nothing if there is no such node.
    An empty list is None. A node has .value and .next."""
    match = None
    before_match = None
    previous = None
    node = head
    while node is not None:
        if node.value == target:
            match = node
            before_match = previous
        previous = node
        node = node.next
    if match is None:
        return head
    if before_match is None:
        return head.next
    before_match.next = match.next
    return head


LESSON = Lesson(
    "25_twenty_first",
    "25 Twenty-first",
    [
        task(
            unpack_runs,
            lambda: [
                ("",),
                ("k",),
                ("a3",),
                ("x2y4",),
                ("a3bc2",),
                ("m2no",),
                ("z12",),
                ("a2b1a3",),
                ("p0Q2",),
            ],
            "Read one letter, then read all the digits that follow it.",
        ),
        task(
            reverse_letters,
            lambda: [
                ("",),
                ("cat",),
                ("ab-cd",),
                ("Stop!",),
                ("go to bed",),
                ("r2d45x",),
                ("12:30",),
                ("(a, b) see",),
            ],
            "Collect the letters first. Then go through the text again and fill each letter's place from the end of that list.",
        ),
        task(
            visitors_per_page,
            lambda: [
                ([],),
                ([("amy", "home")],),
                ([("amy", "home"), ("ben", "home")],),
                ([("amy", "shop"), ("amy", "shop")],),
                ([("amy", "home"), ("amy", "help")],),
                ([("cal", "news"), ("dee", "news"), ("cal", "news")],),
                (
                    [
                        ("anna", "blog"),
                        ("ben", "shop"),
                        ("ann", "blog"),
                        ("ben", "blog"),
                        ("eve", "shop"),
                    ],
                ),
            ],
            "For each page, keep the users you have seen. Count them at the end.",
        ),
        task(
            recipe_costs,
            lambda: [
                ({}, {"egg": 20}),
                ({"toast": {"bread": 1}}, {"bread": 15}),
                ({"omelette": {"egg": 3, "cheese": 1}}, {"cheese": 50, "egg": 20, "ham": 70}),
                (
                    {"toast": {"bread": 2}, "salad": {"leaf": 4, "oil": 1}},
                    {"bread": 15, "leaf": 5, "oil": 12},
                ),
                ({"pie": {"flour": 2, "plum": 6}}, {"flour": 10}),
                (
                    {"curry": {"spice": 1, "rice": 2}, "pudding": {"rice": 1, "milk": 3}},
                    {"rice": 25, "milk": 8},
                ),
                ({"tea": {"water": 2, "bag": 1}}, {"water": 0, "bag": 4}),
                ({"air": {}}, {}),
            ],
            "Take one dish at a time. Check that all its ingredients have a price before you store its total.",
        ),
        task(
            ways_to_pay,
            lambda: [
                (0, [1, 2]),
                (0, []),
                (3, []),
                (5, [5]),
                (3, [2]),
                (4, [1, 2]),
                (6, [5, 2, 1]),
                (10, [2, 5]),
                (7, [10, 1, 5]),
            ],
            "Either you use the first coin at least once, or you never use it. Add the two counts.",
        ),
        task(
            mirror_nested,
            lambda: [
                ([],),
                ([7],),
                ([1, 2, 3],),
                ([1, [2, 3], 4],),
                ([[5, 6]],),
                ([[1, [2, 3]], [4, 5], 6],),
                ([0, [], 8],),
                ([3, 9, 3, [1, 4]],),
            ],
            "Go through the items from the end. An item that is a list must be mirrored too.",
        ),
        task(
            rounds_won,
            lambda: [
                ([[4]],),
                ([[5, 1], [2, 7]],),
                ([[9, 8, 2], [3, 4, 6]],),
                ([[1, 2], [6, 3], [4, 9]],),
                ([[5, 3], [5, 1]],),
                ([[-4, -1], [-2, -6]],),
                ([[], []],),
                ([[7, 0, 2], [8, 0, 1], [3, 0, 7]],),
            ],
            "For one column, find the highest score first, and then see who has it.",
        ),
        task(
            pairs_for_voucher,
            lambda: [
                ([], 10),
                ([5], 10),
                ([4, 6], 10),
                ([1, 2, 30], 10),
                ([3, 5, 7, 5], 10),
                ([9, 2, 3, 5, 6], 8),
                ([4, 4, 4], 8),
                ([15, 5, 20, 5, 0], 20),
            ],
            "Loop over positions, and start the inner loop just after the outer position.",
        ),
        class_task(
            WebHistory,
            [
                "h = WebHistory('home'); h.current()",
                "h = WebHistory('home'); h.visit('news'); h.current()",
                "h = WebHistory('home'); h.back(); h.forward(); h.current()",
                "h = WebHistory('home'); h.visit('news'); h.back(); h.back(); h.forward()",
                "h = WebHistory('a'); h.visit('b'); h.visit('c'); h.back(); h.back(); h.forward(); h.forward(); h.forward()",
                "h = WebHistory('a'); h.visit('b'); h.visit('c'); h.back(); h.back(); h.visit('d'); h.forward(); h.back()",
                "h = WebHistory('a'); h.visit('b'); h.visit('a'); h.back(); h.current()",
                "g = WebHistory('mail'); g.visit('maps'); h = WebHistory('shop'); h.back(); g.current()",
            ],
            "Keep a list of pages and the position of the current one. A visit cuts the list after that position.",
        ),
        task(
            remove_last_match,
            lambda: [
                (chain([]), 3),
                (chain([3]), 3),
                (chain([1, 2, 4]), 9),
                (chain([5, 6, 7]), 5),
                (chain([5, 6, 7]), 6),
                (chain([5, 6, 7]), 7),
                (chain([2, 8, 2, 9]), 2),
                (chain([1, 4, 6, 4, 0, 4]), 4),
            ],
            "Walk the whole list and remember the node before the latest match. Unlink only after the loop.",
        ),
    ],
)
