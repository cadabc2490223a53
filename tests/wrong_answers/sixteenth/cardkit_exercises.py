from cardkit.authoring import Lesson
from tests.wrong_answers.tasks import chain, class_task, task


def expand_letter_counts(code):
    """code is made of letters, each followed by a count of one or more digits. Return the string in which each letter is repeated
    that many times, in the same order: 'a3b1' gives 'aaab'. A count may be 0. An empty code gives an empty string."""
    result = ""
    i = 0
    while i < len(code):
        j = i + 1
        while j < len(code) and code[j].isdigit():
            j += 1
        result += code[i] * int(code[i + 1 : j])
        i = j
    return result


def mask_phone_digits(phone):
    """Return phone with every digit except the last three digits replaced by '*'. Leave all other characters as they are:
    '555-0142' gives '***-*142'. If phone has three digits or fewer, return it unchanged."""
    hide = sum(ch.isdigit() for ch in phone) - 3
    result = ""
    for ch in phone:
        if ch.isdigit() and hide > 0:
            result += "*"
            hide -= 1
        else:
            result += ch
    return result


def find_shared_birthdays(birthdays):
    """birthdays maps each name to a date such as '3 May'. Return a dictionary from each date that two or more people share to a list
    of their names in alphabetical order. Leave out the other dates."""
    groups = {}
    for name in sorted(birthdays):
        groups.setdefault(birthdays[name], []).append(name)
    return {date: names for date, names in groups.items() if len(names) > 1}


def bill_each_table(orders, menu):
    """orders is a list of (table, dish, quantity), and menu maps each dish to its price. Return a dictionary from each table to the
    total cost of its orders. Ignore any order for a dish that is not on the menu, and leave out a table that has only such orders."""
    bills = {}
    for table, dish, quantity in orders:
        if dish in menu:
            bills[table] = bills.get(table, 0) + menu[dish] * quantity
    return bills


def strip_matching_ends(word):
    """As long as word has two or more characters and its first and last are the same, remove them both. Return what is left:
    'revolver' gives 'ol', and 'level' gives 'v'. Use recursion."""
    if len(word) < 2 or word[0] != word[-1]:
        return word
    return strip_matching_ends(word[1:-1])


def sum_nested_positives(items):
    """items is a list of whole numbers and other such lists, to any depth. Return the sum of all the numbers in it that are greater
    than 0, or 0 if there are none: [1, [-2, [3]]] gives 4. Use recursion."""
    total = 0
    for item in items:
        if isinstance(item, list):
            total += sum_nested_positives(item)
        elif item > 0:
            total += item
    return total


def count_target_pairs(numbers, target):
    """Return how many pairs of different positions in numbers hold values that add up to target. Count each pair of positions once:
    [1, 4, 4] with target 5 gives 2."""
    count = 0
    for i in range(len(numbers)):
        for j in range(i + 1, len(numbers)):
            if numbers[i] + numbers[j] == target:
                count += 1
    return count


def emptiest_cinema_row(seats):
    """seats is a list of rows, which may differ in length. In a row, 0 is a free seat and 1 is a taken seat. Return the index of the
    row with the most free seats, counting from 0. In a tie, choose the first. Return -1 if there is no free seat at all."""
    best = -1
    most = 0
    for index, row in enumerate(seats):
        free = row.count(0)
        if free > most:
            best = index
            most = free
    return best


class QuizScoreKeeper:
    """QuizScoreKeeper() starts with a score of 0. correct() adds 1 point for the first correct answer in a row, 2 for the second, 3 for
    the third, and so on. wrong() ends the run and takes off 2 points, but the score never goes below 0. Neither returns anything.
    score() returns the score. best_run() returns the most correct answers there have been in a row."""

    def __init__(self):
        self.points = 0
        self.run = 0
        self.best = 0

    def correct(self):
        self.run += 1
        self.points += self.run
        self.best = max(self.best, self.run)

    def wrong(self):
        self.run = 0
        self.points = max(0, self.points - 2)

    def score(self):
        return self.points

    def best_run(self):
        return self.best


def delete_node_at(head, index):
    """Remove the node at position index >= 0 from a linked list, counting from 0, and return the head of the result. Change nothing
    if the list has no such position. An empty list is None. A node has .value and .next."""
    if head is None:
        return None
    if index == 0:
        return head.next
    node = head
    while index > 1 and node.next is not None:
        node = node.next
        index -= 1
    if node.next is not None:
        node.next = node.next.next
    return head


LESSON = Lesson(
    "20_sixteenth",
    "20 Sixteenth",
    [
        task(
            expand_letter_counts,
            lambda: [
                ("",),
                ("x1",),
                ("k4",),
                ("a3b1",),
                ("m2n0p3",),
                ("z12",),
                ("a2b3a1",),
                ("Q10r2",),
            ],
            "Collect all the digits after a letter before you turn them into a number.",
        ),
        task(
            mask_phone_digits,
            lambda: [
                ("",),
                ("999",),
                ("42",),
                ("1234",),
                ("555-0142",),
                ("(020) 7946 0958",),
                ("12 34 56 78",),
                ("7712127",),
                ("tel 83054.",),
            ],
            "Count the digits first, so that you know how many to hide.",
        ),
        task(
            find_shared_birthdays,
            lambda: [
                ({},),
                ({"Ana": "3 May"},),
                ({"Ana": "3 May", "Ben": "9 June"},),
                ({"Ana": "3 May", "Ben": "3 May"},),
                ({"Zoe": "1 April", "Raj": "8 July", "Eve": "1 April"},),
                ({"Cal": "5 March", "Dee": "5 March", "Fay": "5 March"},),
                (
                    {
                        "Tom": "2 June",
                        "Ida": "7 May",
                        "Lou": "2 June",
                        "Ned": "7 May",
                        "Oli": "4 July",
                    },
                ),
            ],
            "Group all the names by date first. Then keep the groups that are big enough.",
        ),
        task(
            bill_each_table,
            lambda: [
                ([], {"soup": 4}),
                ([(1, "soup", 1)], {"soup": 4}),
                ([(2, "pie", 3)], {"soup": 4, "pie": 7}),
                ([(1, "soup", 2), (1, "pie", 1)], {"soup": 4, "pie": 7}),
                ([(3, "tea", 2), (5, "cake", 1), (3, "cake", 2)], {"tea": 2, "cake": 5}),
                ([(4, "crab", 1)], {"soup": 4}),
                ([(1, "tea", 1), (1, "crab", 2), (2, "cake", 3)], {"tea": 2, "cake": 5}),
                ([(6, "pie", 1), (6, "pie", 2)], {"pie": 7}),
            ],
            "Check that the dish is on the menu before you touch the table's total.",
        ),
        task(
            strip_matching_ends,
            lambda: [
                ("",),
                ("a",),
                ("cat",),
                ("test",),
                ("noon",),
                ("level",),
                ("revolver",),
                ("eerie",),
                ("book",),
            ],
            "There are two reasons to stop: the word is too short, or its ends differ.",
        ),
        task(
            sum_nested_positives,
            lambda: [
                ([],),
                ([5],),
                ([2, -7, 4],),
                ([-3, -1],),
                ([1, [2, 3]],),
                ([[4, -6], 10],),
                ([1, [-2, [3, [8]]], 6],),
                ([[], [0, 9], [7]],),
            ],
            "For an inner list, add what the recursive call returns to your total.",
        ),
        task(
            count_target_pairs,
            lambda: [
                ([], 5),
                ([3], 6),
                ([2, 3], 5),
                ([1, 2, 6], 20),
                ([1, 4, 4], 5),
                ([1, 5, 3, 7, 9], 10),
                ([2, 2, 2, 2], 4),
                ([-2, 8, 0, 6, 1], 6),
            ],
            "Loop over positions, and start the inner loop just after the outer position.",
        ),
        task(
            emptiest_cinema_row,
            lambda: [
                ([],),
                ([[0, 1]],),
                ([[1, 1], [1, 1]],),
                ([[1, 1, 0], [0, 1, 0]],),
                ([[0, 0, 0], [1, 0, 1], [0, 0, 1]],),
                ([[1, 1, 1], [0, 1, 0], [1, 0, 0]],),
                ([[0, 0], [1, 1, 0, 0, 0], [1]],),
                ([[1, 0, 1, 1], [1, 1], [0, 0, 1]],),
            ],
            "Count the free seats of one row at a time. Remember the best count and its row.",
        ),
        class_task(
            QuizScoreKeeper,
            [
                "q = QuizScoreKeeper(); q.score(); q.best_run()",
                "q = QuizScoreKeeper(); q.correct(); q.score()",
                "q = QuizScoreKeeper(); q.correct(); q.correct(); q.correct(); q.score(); q.best_run()",
                "q = QuizScoreKeeper(); q.wrong(); q.score(); q.correct(); q.score()",
                "q = QuizScoreKeeper(); q.correct(); q.wrong(); q.score()",
                "q = QuizScoreKeeper(); q.correct(); q.correct(); q.wrong(); q.correct(); q.score(); q.best_run()",
                "a = QuizScoreKeeper(); a.correct(); a.correct(); b = QuizScoreKeeper(); b.correct(); b.score(); a.score()",
            ],
            "Keep three numbers: the score, the current run and the best run.",
        ),
        task(
            delete_node_at,
            lambda: [
                (chain([]), 0),
                (chain([7]), 0),
                (chain([4, 8, 6]), 0),
                (chain([4, 8, 6]), 1),
                (chain([4, 8, 6]), 2),
                (chain([4, 8, 6]), 3),
                (chain([5, 9]), 6),
                (chain([3, 1, 5, 1, 2]), 3),
            ],
            "Position 0 is a special case. For any other, stop at the node just before it.",
        ),
    ],
)
