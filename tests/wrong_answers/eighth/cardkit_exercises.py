from cardkit.authoring import Lesson
from tests.wrong_answers.tasks import ListNode, chain, class_task, task


def alternate_case(text):
    """Return text with its letters in turn capital and small, starting with a capital. Other characters stay and do not use up a turn: 'hi you' gives 'Hi YoU'."""
    result = ""
    capital = True
    for char in text:
        if char.isalpha():
            result += char.upper() if capital else char.lower()
            capital = not capital
        else:
            result += char
    return result


def wrap_words(text, width):
    """Return a list of lines of at most width characters, each with as many of the next words of text as fit, one space apart. No word is longer than width. No words gives []."""
    lines = []
    line = ""
    for word in text.split():
        if line == "":
            line = word
        elif len(line) + 1 + len(word) <= width:
            line += " " + word
        else:
            lines.append(line)
            line = word
    if line != "":
        lines.append(line)
    return lines


def page_index(pages):
    """pages is a list of texts, and the first is page 1. Return a dictionary from each word, in small letters, to the list of the pages it is on, in order and without repeats."""
    index = {}
    for number, page in enumerate(pages, 1):
        for word in page.lower().split():
            if word not in index:
                index[word] = []
            if number not in index[word]:
                index[word].append(number)
    return index


def bosses_of(reports_to, name):
    """reports_to maps a person to their boss, with no circles. Return the list of name's boss, that person's boss, and so on to the top. Someone with no boss gives []. Do not change the dictionary."""
    bosses = []
    while name in reports_to:
        name = reports_to[name]
        bosses.append(name)
    return bosses


def hidden_in(word, text):
    """Return True if the letters of word occur in text in the same order, perhaps with others between them, and otherwise False. The empty word is in every text. Use recursion."""
    if word == "":
        return True
    if text == "":
        return False
    if word[0] == text[0]:
        return hidden_in(word[1:], text[1:])
    return hidden_in(word, text[1:])


def is_magic(square):
    """square is an n by n grid of numbers, with n >= 1. Return True if all rows, all columns and both diagonals have the same sum, and otherwise False."""
    n = len(square)
    target = sum(square[0])
    down = 0
    up = 0
    for i in range(n):
        row = 0
        column = 0
        for j in range(n):
            row += square[i][j]
            column += square[j][i]
        if row != target or column != target:
            return False
        down += square[i][i]
        up += square[i][n - 1 - i]
    return down == target and up == target


def days_until_warmer(temps):
    """Return a list that says for each day how many days later the first warmer day comes, or 0 if none comes: [5, 3, 8] gives [2, 1, 0]."""
    waits = []
    for today in range(len(temps)):
        wait = 0
        for later in range(today + 1, len(temps)):
            if temps[later] > temps[today]:
                wait = later - today
                break
        waits.append(wait)
    return waits


def judges_score(marks):
    """Leave out one highest and one lowest mark, and return the average of the rest, not rounded. Fewer than three marks give None. Do not change the list."""
    if len(marks) < 3:
        return None
    total = 0
    lowest = marks[0]
    highest = marks[0]
    for mark in marks:
        total += mark
        if mark < lowest:
            lowest = mark
        if mark > highest:
            highest = mark
    return (total - lowest - highest) / (len(marks) - 2)


class Till:
    """Till() starts with no items. scan(price) adds an item and returns nothing. total() returns the sum of the prices.
    undo() takes off the newest item that is left and returns its price, or returns None if there are no items."""

    def __init__(self):
        self.prices = []

    def scan(self, price):
        self.prices.append(price)

    def undo(self):
        if len(self.prices) == 0:
            return None
        return self.prices.pop()

    def total(self):
        return sum(self.prices)


def insert_at(head, index, node):
    """Link the single node into a linked list so that it is at position index (0 is the front), and return the head. An index past the end puts it last. An empty list is None. A node has .value and .next."""
    if head is None or index == 0:
        node.next = head
        return node
    before = head
    position = 1
    while position < index and before.next is not None:
        before = before.next
        position += 1
    node.next = before.next
    before.next = node
    return head


LESSON = Lesson(
    "19_practice",
    "19 Practice",
    [
        task(
            alternate_case,
            lambda: [
                ("",),
                ("a",),
                ("cat",),
                ("DOG",),
                ("noon",),
                ("hi you",),
                ("r2d2, go!",),
                ("Good Morning to ALL",),
            ],
            "Remember whose turn it is, and change that only after a letter.",
        ),
        task(
            wrap_words,
            lambda: [
                ("", 5),
                ("hi", 5),
                ("to be", 5),
                ("red fox", 6),
                ("apple pie", 5),
                ("we go up a big hill", 8),
                ("the cat and the dog sat on the old mat", 11),
            ],
            "A word fits if the line, one space and the word are together no longer than width.",
        ),
        task(
            page_index,
            lambda: [
                ([],),
                (["owl"],),
                (["ant bee"],),
                (["fox", "fox"],),
                (["ha ha"],),
                (["Sun up", "", "sun down"],),
                (["the cat saw the rat", "A rat ran", "the cat saw the rat", "The end"],),
            ],
            "Give each new word its own list, and add a page only if it is not there yet.",
        ),
        task(
            bosses_of,
            lambda: [
                ({}, "Ann"),
                ({"Ann": "Bo"}, "Ann"),
                ({"Ann": "Bo"}, "Bo"),
                ({"Cy": "Di", "Di": "Ed"}, "Cy"),
                ({"Max": "Kim", "Zoe": "Max"}, "Zoe"),
                ({"Al": "Jo", "Sam": "Jo", "Jo": "Eve", "Tim": "Uma"}, "Sam"),
                ({"Pat": "Lee", "Ian": "Ros", "Lee": "Gus", "Ros": "Pat", "Mo": "Lee"}, "Ian"),
            ],
            "Keep looking up the person you have just found, for as long as they are a key.",
        ),
        task(
            hidden_in,
            lambda: [
                ("", ""),
                ("a", ""),
                ("", "sun"),
                ("at", "at"),
                ("on", "no"),
                ("cat", "coast"),
                ("too", "stop"),
                ("pin", "napkins"),
            ],
            "The text gets shorter in every call, and the word only when the first letters match.",
        ),
        task(
            is_magic,
            lambda: [
                ([[5]],),
                ([[1, 2], [2, 1]],),
                ([[2, 7, 6], [9, 5, 1], [4, 3, 8]],),
                ([[1, 2, 3], [1, 2, 3], [1, 2, 3]],),
                ([[2, 2, 2], [2, 2, 1], [2, 2, 2]],),
                ([[4, 5, 6], [5, 6, 4], [6, 4, 5]],),
                ([[2, 1, 3], [0, 2, 2], [1, 3, 2]],),
                ([[16, 3, 2, 13], [5, 10, 11, 8], [9, 6, 7, 12], [4, 15, 14, 1]],),
            ],
            "Take the first row's sum as the target, and answer True only when every line has been checked.",
        ),
        task(
            days_until_warmer,
            lambda: [
                ([],),
                ([9],),
                ([4, 7],),
                ([5, 3, 8],),
                ([6, 6, 9],),
                ([1, 2, 5, 3],),
                ([12, 10, 11, 15, 10, 9, 14, 13],),
            ],
            "For each day, look only at the later days, and stop at the first warmer one.",
        ),
        task(
            judges_score,
            lambda: [
                ([],),
                ([4, 8],),
                ([1, 5, 9],),
                ([7, 7, 7],),
                ([8, 3, 10, 5],),
                ([9, 2, 9, 4, 2, 6],),
                ([14, 19, 11, 12, 18, 15, 13],),
            ],
            "Take the highest and the lowest off the total. How many marks are left?",
        ),
        class_task(
            Till,
            [
                "t = Till(); t.total()",
                "t = Till(); t.scan(4); t.scan(3); t.total()",
                "t = Till(); t.undo(); t.total()",
                "t = Till(); t.scan(5); t.scan(2); t.undo(); t.total()",
                "t = Till(); t.scan(6); t.total(); t.scan(1); t.total()",
                "t = Till(); u = Till(); t.scan(8); u.total(); t.total()",
                "t = Till(); t.scan(3); t.scan(9); t.scan(3); t.undo(); t.undo(); t.total(); t.undo(); t.undo()",
            ],
            "Keep every price in a list, so that undo can go back more than once.",
        ),
        task(
            insert_at,
            lambda: [
                (chain([]), 0, ListNode(7)),
                (chain([1]), 0, ListNode(7)),
                (chain([1]), 1, ListNode(7)),
                (chain([]), 2, ListNode(5)),
                (chain([2, 4]), 1, ListNode(3)),
                (chain([6, 8]), 5, ListNode(9)),
                (chain([10, 20, 30, 40, 50]), 3, ListNode(0)),
            ],
            "Stop at the node before the place. Link the new node to the rest before you link to it.",
            in_place=True,
        ),
    ],
)
