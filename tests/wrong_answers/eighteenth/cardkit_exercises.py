from cardkit.authoring import Lesson
from tests.wrong_answers.tasks import chain, class_task, task


def get_hashtags(post):
    """A hashtag is a word that starts with '#' and has at least one more character. Words are separated by spaces. Return a list of the
    hashtags in post, in lower case and without the '#', each once, in order of first use: 'go #Team #win #team' gives ['team', 'win']."""
    tags = []
    for word in post.lower().split():
        if word.startswith("#") and len(word) > 1 and word[1:] not in tags:
            tags.append(word[1:])
    return tags


def build_book_title(text):
    """text has zero or more words of letters, with single spaces between them. Return it with each word starting with a capital and the
    rest in lower case. The words 'a', 'of' and 'the' are all in lower case unless they come first: 'the lord OF the flies' gives
    'The Lord of the Flies'."""
    words = []
    for word in text.lower().split():
        if words and word in ("a", "of", "the"):
            words.append(word)
        else:
            words.append(word.capitalize())
    return " ".join(words)


def compute_goal_difference(matches):
    """matches is a list of (home team, away team, home goals, away goals). Return a dictionary from every team that played to the goals
    it scored minus the goals scored against it, over all its matches."""
    table = {}
    for home, away, home_goals, away_goals in matches:
        table[home] = table.get(home, 0) + home_goals - away_goals
        table[away] = table.get(away, 0) + away_goals - home_goals
    return table


def build_grade_groups(marks):
    """marks maps each student to a mark. A mark of 70 or more is a 'merit', 40 to 69 is a 'pass', and less than 40 is a 'fail'. Return a
    dictionary from each grade to a list of its students in alphabetical order. Leave out any grade that nobody got."""
    groups = {}
    for name in sorted(marks):
        if marks[name] >= 70:
            grade = "merit"
        elif marks[name] >= 40:
            grade = "pass"
        else:
            grade = "fail"
        groups.setdefault(grade, []).append(name)
    return groups


def get_smallest_digit(n):
    """Return the smallest digit of the whole number n >= 0, as an int: 7382 gives 2. Use recursion."""
    if n < 10:
        return n
    return min(n % 10, get_smallest_digit(n // 10))


def get_all_positions(items, target):
    """Return a list of every index at which target appears in the list items, smallest first: [4, 7, 4] and 4 give [0, 2].
    Return [] if it does not appear. Use recursion."""
    if not items:
        return []
    found = get_all_positions(items[:-1], target)
    if items[-1] == target:
        found.append(len(items) - 1)
    return found


def build_counting_triangle(n):
    """Return a list of n >= 0 rows. The first row is a list of one number, the second of two, and so on. The numbers count up from 1
    and carry on from row to row: 3 gives [[1], [2, 3], [4, 5, 6]]."""
    rows = []
    number = 1
    for size in range(1, n + 1):
        row = []
        for _ in range(size):
            row.append(number)
            number += 1
        rows.append(row)
    return rows


def get_unshared_picks(picks):
    """picks has one list of numbers for each player. No player picks a number twice. Return a list with one list for each player,
    holding that player's numbers that nobody else picked, in their original order: [[1, 2], [2, 3]] gives [[1], [3]]."""
    result = []
    for mine in picks:
        kept = []
        for number in mine:
            if sum(number in other for other in picks) == 1:
                kept.append(number)
        result.append(kept)
    return result


class BudgetTracker:
    """BudgetTracker(limit) starts with nothing spent. spend(category, amount) records the spending and returns True, or returns False and
    changes nothing if the total for all categories would go over the limit. spent_on(category) returns the total for that category,
    or 0 if there is none. remaining() returns how much can still be spent."""

    def __init__(self, limit):
        self.limit = limit
        self.totals = {}

    def spend(self, category, amount):
        if amount > self.remaining():
            return False
        self.totals[category] = self.spent_on(category) + amount
        return True

    def spent_on(self, category):
        return self.totals.get(category, 0)

    def remaining(self):
        return self.limit - sum(self.totals.values())


def get_values_between(head, low, high):
    """Return a Python list of the values in the linked list that are from low to high, both included, in the order of the nodes.
    The linked list need not be sorted. An empty linked list is None. A node has .value and .next."""
    values = []
    while head is not None:
        if low <= head.value <= high:
            values.append(head.value)
        head = head.next
    return values


LESSON = Lesson(
    "22_eighteenth",
    "22 Eighteenth",
    [
        task(
            get_hashtags,
            lambda: [
                ("",),
                ("no tags here",),
                ("#monday",),
                ("lovely #sun and #sea today",),
                ("#Python is fun",),
                ("#win #go #win",),
                ("go #team #TEAM",),
                ("room # 4 is #free",),
                ("learning c#sharp #code",),
            ],
            "Split the post into words. Tidy each tag before you check whether you already have it.",
        ),
        task(
            build_book_title,
            lambda: [
                ("",),
                ("emma",),
                ("animal farm",),
                ("life of pi",),
                ("the hobbit",),
                ("the lord of the flies",),
                ("DEATH OF A SALESMAN",),
                ("he left the office",),
                ("what he knew",),
            ],
            "Put the text in lower case first. Use a word's position to tell whether it is the first.",
        ),
        task(
            compute_goal_difference,
            lambda: [
                ([],),
                ([("Hull", "York", 3, 1)],),
                ([("Hull", "York", 0, 2)],),
                ([("Bath", "Ely", 1, 1)],),
                ([("Hull", "York", 2, 0), ("Hull", "Ely", 4, 1)],),
                ([("Hull", "York", 1, 0), ("York", "Hull", 5, 2)],),
                ([("Bath", "Ely", 2, 1), ("York", "Ely", 3, 0), ("Bath", "York", 0, 0)],),
            ],
            "Each match changes two entries, and either team may be new.",
        ),
        task(
            build_grade_groups,
            lambda: [
                ({},),
                ({"Ava": 55},),
                ({"Ava": 82, "Ben": 51, "Cara": 23},),
                ({"Ava": 70, "Ben": 40, "Cara": 39},),
                ({"Dev": 69, "Eli": 100, "Fay": 0},),
                ({"Ava": 45, "Ben": 60},),
                ({"Zoe": 75, "Max": 90, "Ian": 12, "Amy": 81, "Lou": 48},),
            ],
            "Work out one student's grade. Make that grade's list only when you first need it.",
        ),
        task(
            get_smallest_digit,
            lambda: [(0,), (7,), (10,), (38,), (94,), (555,), (7382,), (1869,), (64059,)],
            "Compare the last digit with the smallest digit of n // 10.",
        ),
        task(
            get_all_positions,
            lambda: [
                ([], 3),
                ([3], 3),
                ([1, 2], 9),
                ([5, 6, 8], 8),
                ([4, 7, 4], 4),
                ([2, 2, 2], 2),
                ([9, 0, 1, 0, 6], 0),
                (["a", "b", "c"], "b"),
            ],
            "If you take off the last item, the other items keep their indexes.",
        ),
        task(
            build_counting_triangle,
            lambda: [(0,), (1,), (2,), (3,), (4,), (6,)],
            "Keep one counter for the whole triangle, and start a new list for each row.",
        ),
        task(
            get_unshared_picks,
            lambda: [
                ([],),
                ([[4, 8]],),
                ([[1, 2], [2, 3]],),
                ([[9, 3], [7, 5]],),
                ([[5, 6], [5, 6]],),
                ([[1, 7], [2], [7, 3]],),
                ([[4, 5, 6, 1], [], [5, 4, 2]],),
                ([[3, 10], [3, 20], [30, 3]],),
            ],
            "For each number, count how many players picked it.",
        ),
        class_task(
            BudgetTracker,
            [
                "b = BudgetTracker(100); b.remaining()",
                "b = BudgetTracker(100); b.spend('food', 30); b.spent_on('food'); b.remaining()",
                "b = BudgetTracker(50); b.spent_on('bus')",
                "b = BudgetTracker(100); b.spend('food', 20); b.spend('food', 15); b.spent_on('food'); b.remaining()",
                "b = BudgetTracker(60); b.spend('rent', 60); b.remaining()",
                "b = BudgetTracker(40); b.spend('shoes', 55); b.spent_on('shoes'); b.remaining()",
                "b = BudgetTracker(80); b.spend('food', 50); b.spend('bus', 45); b.spend('bus', 10); b.spent_on('bus'); b.remaining()",
                "a = BudgetTracker(90); a.spend('gym', 25); b = BudgetTracker(70); b.spent_on('gym'); b.remaining(); a.remaining()",
            ],
            "Keep a total for each category. Check the limit before you change anything.",
        ),
        task(
            get_values_between,
            lambda: [
                (chain([]), 1, 5),
                (chain([3]), 1, 5),
                (chain([2, 3, 4]), 1, 5),
                (chain([7, 9]), 1, 5),
                (chain([10, 15, 20]), 10, 20),
                (chain([6, 30, 4, 1, 5, 12]), 3, 8),
                (chain([4, 4, 9]), 2, 6),
                (chain([-2, 0, 2, -8]), -3, 3),
            ],
            "Visit every node, and move on whether or not you keep its value.",
        ),
    ],
)
