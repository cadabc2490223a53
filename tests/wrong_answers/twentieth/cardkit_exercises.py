from cardkit.authoring import Lesson
from tests.wrong_answers.tasks import chain, class_task, task


def abbreviate_words(text):
    """text holds words with single spaces between them, or is empty. Return it with each word of more than 4 letters replaced by its
    first letter, the number of letters in between, and its last letter: 'the station' gives 'the s5n'. Keep the other words."""
    words = []
    for word in text.split():
        if len(word) > 4:
            word = word[0] + str(len(word) - 2) + word[-1]
        words.append(word)
    return " ".join(words)


def duration_minutes(text):
    """text gives whole hours, whole minutes or both, as in '2h', '45m' or '1h 30m'. If it has both, the hours come first and one space
    separates them. The letters may be capitals. Return the total number of minutes as an int, or 0 if text is empty."""
    total = 0
    for part in text.lower().split():
        if part[-1] == "h":
            total += 60 * int(part[:-1])
        else:
            total += int(part[:-1])
    return total


def books_by_author(catalogue):
    """catalogue maps each title to its author, or to None if the author is not known. Return a new dictionary from each author to a list
    of that author's titles in alphabetical order. List the titles with no known author under 'Anon'."""
    shelves = {}
    for title in sorted(catalogue):
        author = catalogue[title]
        if author is None:
            author = "Anon"
        shelves.setdefault(author, []).append(title)
    return shelves


def goal_difference(matches):
    """matches is a list of (home team, away team, home goals, away goals). Return a dictionary from every team that played to the goals
    it scored minus the goals it let in, over all its matches."""
    table = {}
    for home, away, home_goals, away_goals in matches:
        table[home] = table.get(home, 0) + home_goals - away_goals
        table[away] = table.get(away, 0) + away_goals - home_goals
    return table


def digits_increase(n):
    """Return True if every digit of the whole number n >= 0 is greater than the digit on its left, as in 1479, and False otherwise.
    A number with one digit gives True. Use recursion."""
    if n < 10:
        return True
    if n % 10 <= n // 10 % 10:
        return False
    return digits_increase(n // 10)


def largest_nested(items):
    """items is a list of integers and other such lists, to any depth. Return the largest integer anywhere in it, or None if it holds
    no integers. Use recursion."""
    best = None
    for item in items:
        value = largest_nested(item) if isinstance(item, list) else item
        if value is not None and (best is None or value > best):
            best = value
    return best


def gift_pairs(prices, budget):
    """Return a list of all the pairs of positions (i, j), with i < j, whose two prices add up to no more than budget. Each pair is a
    tuple. Order the pairs by i and then by j. Positions start at 0."""
    pairs = []
    for i in range(len(prices)):
        for j in range(i + 1, len(prices)):
            if prices[i] + prices[j] <= budget:
                pairs.append((i, j))
    return pairs


def drop_lowest_marks(table):
    """table has one list of marks from 0 to 100 for each student. Return a new table in which each row has lost its lowest mark, with
    the others in the same order. If the lowest mark repeats, drop only the first. Keep a row of fewer than 2 marks whole.
    Leave table as it is."""
    result = []
    for row in table:
        marks = list(row)
        if len(marks) >= 2:
            marks.remove(min(marks))
        result.append(marks)
    return result


class GameHero:
    """GameHero(maximum) starts with maximum health and 2 potions. hit(damage) lowers the health, but not below 0. drink() uses one potion
    to add 30 health, but not above maximum, and returns True, even at full health. If there are no potions or the health is 0, it
    changes nothing and returns False. status() returns the tuple (health, potions)."""

    def __init__(self, maximum):
        self.maximum = maximum
        self.health = maximum
        self.potions = 2

    def hit(self, damage):
        self.health = max(0, self.health - damage)

    def drink(self):
        if self.potions == 0 or self.health == 0:
            return False
        self.potions -= 1
        self.health = min(self.maximum, self.health + 30)
        return True

    def status(self):
        return (self.health, self.potions)


def delete_at(head, index):
    """Remove the node at position index >= 0 from a linked list, and return the head. The first node is at position 0. Change nothing
    if there is no such position. An empty list is None. A node has .value and .next."""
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
    "24_twentieth",
    "24 Twentieth",
    [
        task(
            abbreviate_words,
            lambda: [
                ("",),
                ("cat",),
                ("apple",),
                ("the station",),
                ("we like long holidays",),
                ("Internationalisation is hard",),
                ("seven green bottles",),
                ("paint the painter",),
            ],
            "Split the text into words, deal with one word at a time, and join them again.",
        ),
        task(
            duration_minutes,
            lambda: [
                ("",),
                ("45m",),
                ("2h",),
                ("1h 30m",),
                ("5m",),
                ("12h 5m",),
                ("3H 20M",),
                ("100m",),
                ("0h 15m",),
            ],
            "In each part, the last character is the unit and everything before it is the number.",
        ),
        task(
            books_by_author,
            lambda: [
                ({},),
                ({"Emma": "Austen"},),
                ({"Dracula": "Stoker", "Kim": "Kipling"},),
                ({"Emma": "Austen", "Persuasion": "Austen"},),
                (
                    {
                        "Romola": "Eliot",
                        "Ivanhoe": "Scott",
                        "Adam Bede": "Eliot",
                        "Middlemarch": "Eliot",
                    },
                ),
                ({"Beowulf": None},),
                ({"Pearl": None, "Ulysses": "Joyce", "Everyman": None},),
            ],
            "Start an empty list the first time you meet an author.",
        ),
        task(
            goal_difference,
            lambda: [
                ([],),
                ([("Hull", "York", 3, 1)],),
                ([("Hull", "York", 0, 2)],),
                ([("Bury", "Luton", 1, 1)],),
                ([("Hull", "York", 2, 0), ("Hull", "Bury", 4, 1)],),
                ([("Hull", "York", 1, 0), ("York", "Hull", 3, 2)],),
                ([("Derby", "Stoke", 2, 5), ("Luton", "Stoke", 1, 0), ("Derby", "Luton", 0, 0)],),
            ],
            "Each match changes two entries, by the same amount in opposite directions.",
        ),
        task(
            digits_increase,
            lambda: [(0,), (7,), (10,), (38,), (1479,), (1224,), (5236,), (1354,), (258,)],
            "Compare the last two digits. Then ask the same question about n // 10.",
        ),
        task(
            largest_nested,
            lambda: [
                ([],),
                ([4],),
                ([3, 9, 2],),
                ([1, [8, 5], 6],),
                ([[2, 3], 10],),
                ([2, [4, [1, [12]]], [7]],),
                ([-5, [-2, -9]],),
                ([[], 6, [[]]],),
                ([-3, [0], -1],),
            ],
            "A recursive call may return None. Check for that before you compare.",
        ),
        task(
            gift_pairs,
            lambda: [
                ([], 10),
                ([4], 10),
                ([3, 5], 10),
                ([6, 4], 10),
                ([8, 9, 7], 12),
                ([9, 2, 12, 4], 14),
                ([5, 5, 5], 11),
                ([1, 2, 3, 4], 20),
            ],
            "Start the inner loop just after the position of the outer loop.",
        ),
        task(
            drop_lowest_marks,
            lambda: [
                ([],),
                ([[40, 65, 80]],),
                ([[90, 55, 70]],),
                ([[30, 60], [85, 75, 50]],),
                ([[45, 88, 45, 62]],),
                ([[72], [], [58, 20]],),
                ([[100, 100], [67, 0, 34]],),
                ([[25, 93, 81, 96]],),
            ],
            "Copy each row before you take anything out of it.",
        ),
        class_task(
            GameHero,
            [
                "h = GameHero(100); h.status()",
                "h = GameHero(100); h.hit(25); h.hit(10); h.status()",
                "h = GameHero(100); h.hit(50); h.drink(); h.status()",
                "h = GameHero(60); h.hit(10); h.drink(); h.status()",
                "h = GameHero(40); h.hit(55); h.status(); h.drink(); h.status()",
                "h = GameHero(150); h.hit(120); h.drink(); h.drink(); h.drink(); h.status()",
                "h = GameHero(80); h.drink(); h.status()",
                "a = GameHero(90); b = GameHero(50); a.hit(45); a.drink(); a.status(); b.status()",
            ],
            "Keep the maximum and the current health in separate attributes.",
        ),
        task(
            delete_at,
            lambda: [
                (chain([]), 0),
                (chain([5]), 0),
                (chain([4, 8, 6]), 0),
                (chain([4, 8, 6]), 1),
                (chain([4, 8, 6]), 2),
                (chain([4, 8, 6]), 3),
                (chain([7, 9]), 5),
                (chain([3, 1, 9, 1, 2]), 3),
            ],
            "Position 0 is a special case. Otherwise, stop at the node just before the one to remove.",
        ),
    ],
)
