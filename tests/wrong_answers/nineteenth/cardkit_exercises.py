from cardkit.authoring import Lesson
from tests.wrong_answers.tasks import chain, class_task, task


def compute_film_minutes(length):
    """length is a film's length as hours, minutes or both, such as '2h', '45m' or '1h 30m'. The hours come first, with one space before
    any minutes. Each number has one or more digits. Return the whole length in minutes, as an int."""
    total = 0
    for part in length.split():
        if part[-1] == "h":
            total += int(part[:-1]) * 60
        else:
            total += int(part[:-1])
    return total


def build_censored_text(text, banned):
    """text has zero or more words with single spaces between them. banned is a list of lower-case words. Return text with each banned
    word, in whatever case, replaced by one '*' for each letter. Only whole words count. Leave the other words as they are:
    'Oh Darn it' and ['darn'] give 'Oh **** it'."""
    words = []
    for word in text.split():
        words.append("*" * len(word) if word.lower() in banned else word)
    return " ".join(words)


def compute_order_cost(order, prices):
    """order maps each item to how many are wanted. prices maps items to the price of one, in pence. Skip any item that has no price.
    If 10 or more of an item are wanted, each one of that item costs 5 pence less. Return the total cost in pence."""
    total = 0
    for item, count in order.items():
        if item in prices:
            total += count * (prices[item] - 5 if count >= 10 else prices[item])
    return total


def get_best_subjects(reports):
    """reports maps each student to a dictionary from subjects to marks of 0 to 100. Return a dictionary from each student to the subject
    with that student's highest mark. In a tie, choose the subject that is first in the alphabet. Leave out a student with no marks."""
    best = {}
    for student, marks in reports.items():
        if marks:
            best[student] = max(sorted(marks), key=marks.get)
    return best


def compute_stack_of_cans(rows):
    """Cans are stacked in square layers. The top layer is 1 by 1, the next is 3 by 3, the next is 5 by 5, and so on. Return the number
    of cans in a stack with rows >= 0 layers: 3 gives 35. Use recursion."""
    if rows == 0:
        return 0
    return (2 * rows - 1) ** 2 + compute_stack_of_cans(rows - 1)


def build_down_and_up(n):
    """Return a list that counts down from n >= 0 to 1 and back up to n, with 1 only once: 3 gives [3, 2, 1, 2, 3]. Return [] for 0.
    Use recursion."""
    if n == 0:
        return []
    if n == 1:
        return [1]
    return [n] + build_down_and_up(n - 1) + [n]


def build_turned_grid(grid):
    """grid is a list of one or more rows, all with the same length of one or more. Return a new list of lists that is the grid turned
    a quarter turn clockwise: [[1, 2], [3, 4]] gives [[3, 1], [4, 2]]."""
    turned = []
    for c in range(len(grid[0])):
        row = []
        for r in range(len(grid) - 1, -1, -1):
            row.append(grid[r][c])
        turned.append(row)
    return turned


def compute_shorter_behind(heights):
    """heights lists the heights of the people in a queue, front first. Return a list that gives, for each person, how many people
    anywhere behind them are strictly shorter: [5, 2, 6, 1] gives [2, 1, 1, 0]."""
    counts = []
    for i in range(len(heights)):
        count = 0
        for j in range(i + 1, len(heights)):
            if heights[j] < heights[i]:
                count += 1
        counts.append(count)
    return counts


class DeskManager:
    """DeskManager(size) has free desks numbered 1 to size. book(name) gives name the free desk with the lowest number and returns that
    number, or returns None if no desk is free. If name already has a desk, it returns that desk's number and changes nothing.
    leave(name) frees name's desk, or does nothing if name has none, and returns nothing. free_count() returns how many desks are free."""

    def __init__(self, size):
        self.size = size
        self.desks = {}

    def book(self, name):
        if name in self.desks:
            return self.desks[name]
        for number in range(1, self.size + 1):
            if number not in self.desks.values():
                self.desks[name] = number
                return number
        return None

    def leave(self, name):
        self.desks.pop(name, None)

    def free_count(self):
        return self.size - len(self.desks)


def get_chain_without_last(head, k):
    """Remove the last k >= 0 nodes from the linked list and return its head. Return None if it has k nodes or fewer.
    An empty list is None. A node has .value and .next."""
    size = 0
    node = head
    while node is not None:
        size += 1
        node = node.next
    if size <= k:
        return None
    node = head
    for _ in range(size - k - 1):
        node = node.next
    node.next = None
    return head


LESSON = Lesson(
    "23_nineteenth",
    "23 Nineteenth",
    [
        task(
            compute_film_minutes,
            lambda: [
                ("2h",),
                ("45m",),
                ("5m",),
                ("1h 30m",),
                ("3h 5m",),
                ("10h",),
                ("12h 15m",),
                ("0h 20m",),
                ("135m",),
            ],
            "Split at the space. The last character of each part tells you what its number means.",
        ),
        task(
            build_censored_text,
            lambda: [
                ("", ["darn"]),
                ("all is well", ["darn"]),
                ("oh darn it", ["darn"]),
                ("Oh Darn it", ["darn"]),
                ("rats and more rats", ["rats"]),
                ("bother this silly rain", ["silly", "bother"]),
                ("the cat can scatter", ["cat"]),
                ("Good day", []),
                ("a rat ran", ["rats"]),
            ],
            "Compare a lower-case copy of each word, but keep the original for the answer.",
        ),
        task(
            compute_order_cost,
            lambda: [
                ({}, {"pen": 30}),
                ({"pen": 1}, {"pen": 30}),
                ({"pen": 3, "pad": 2}, {"pad": 120, "pen": 30}),
                ({"pen": 2}, {"ink": 200, "pen": 30}),
                ({"pen": 10}, {"pen": 30}),
                ({"clip": 20, "pad": 1}, {"clip": 8, "pad": 120}),
                ({"pen": 4, "glue": 2, "pad": 1}, {"pen": 30, "pad": 120}),
                ({"pen": 6, "clip": 7}, {"pen": 30, "clip": 8}),
            ],
            "Go through the order. Work out the price of one before you multiply.",
        ),
        task(
            get_best_subjects,
            lambda: [
                ({},),
                ({"Ali": {"maths": 64}},),
                ({"Ali": {"art": 50, "maths": 81, "music": 62}},),
                ({"Ali": {"art": 90, "maths": 70}, "Bev": {"french": 40, "physics": 55}},),
                ({"Cam": {"music": 75, "biology": 75}},),
                ({"Cam": {"art": 68, "drama": 68, "latin": 30}},),
                ({"Dee": {"art": 45}, "Eve": {}},),
                ({"Fin": {"latin": 0}},),
            ],
            "Start the search again for each student. Look at the subjects in alphabetical order.",
        ),
        task(
            compute_stack_of_cans,
            lambda: [(0,), (1,), (2,), (3,), (4,), (7,), (10,)],
            "Work out the side of the bottom layer. The rest is a stack with one layer fewer.",
        ),
        task(
            build_down_and_up,
            lambda: [(0,), (1,), (2,), (3,), (4,), (7,)],
            "The answer for n is the answer for n - 1 with n on each end. Think about 0 and 1 separately.",
        ),
        task(
            build_turned_grid,
            lambda: [
                ([[7]],),
                ([[1, 2], [3, 4]],),
                ([[1, 2, 3]],),
                ([[4], [5], [6]],),
                ([[1, 2, 3], [4, 5, 6]],),
                ([[9, 2, 7], [4, 8, 1], [3, 6, 5]],),
                ([[0, 0], [1, 0], [1, 1]],),
            ],
            "Each new row is an old column, read from the bottom up.",
        ),
        task(
            compute_shorter_behind,
            lambda: [
                ([],),
                ([170],),
                ([150, 160, 170],),
                ([180, 170, 160],),
                ([5, 2, 6, 1],),
                ([165, 165, 165],),
                ([170, 150, 170, 160],),
                ([175, 190, 160, 160, 180],),
            ],
            "For each position, start a new count and look only at the later positions.",
        ),
        class_task(
            DeskManager,
            [
                "d = DeskManager(3); d.free_count()",
                "d = DeskManager(3); d.book('Ann'); d.book('Bob'); d.free_count()",
                "d = DeskManager(1); d.book('Ann'); d.book('Bob'); d.free_count()",
                "d = DeskManager(4); d.book('Ann'); d.book('Ann'); d.free_count()",
                "d = DeskManager(4); d.book('Ann'); d.book('Bob'); d.leave('Ann'); d.free_count(); d.book('Cy'); d.book('Bob')",
                "d = DeskManager(2); d.book('Ann'); d.leave('Zed'); d.free_count()",
                "d = DeskManager(2); d.book('Ann'); d.book('Bob'); d.book('Bob')",
                "d = DeskManager(3); d.book('Ann'); d.leave('Ann'); d.book('Bob'); d.book('Ann'); d.free_count()",
                "a = DeskManager(2); a.book('Ann'); b = DeskManager(5); b.book('Bob'); a.free_count()",
            ],
            "Remember who has which desk. Check for an existing desk before you look for a free one.",
        ),
        task(
            get_chain_without_last,
            lambda: [
                (chain([]), 1),
                (chain([5]), 1),
                (chain([1, 2, 3]), 0),
                (chain([1, 2, 3]), 1),
                (chain([4, 8, 6, 2]), 2),
                (chain([9, 7, 5, 3, 1]), 4),
                (chain([6, 7]), 5),
                (chain([3, 3, 8, 3, 9]), 1),
            ],
            "Count the nodes first. Then walk to the last node that stays, and cut the link after it.",
        ),
    ],
)
