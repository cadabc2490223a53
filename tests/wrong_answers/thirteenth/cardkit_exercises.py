from cardkit.authoring import Lesson
from tests.wrong_answers.tasks import chain, class_task, task


def stretch_word(word):
    """Write the first letter of word once, the second twice, and so on, with '-' between the groups. Each group has a capital
    first and small letters after it: 'cat' gives 'C-Aa-Ttt'. An empty word gives ''."""
    groups = []
    for i in range(len(word)):
        groups.append(word[i].upper() + word[i].lower() * i)
    return "-".join(groups)


def first_quote(text):
    """Return the text between the first two double quote marks in text, without the marks. It may be empty.
    Return None if text has fewer than two double quote marks."""
    start = text.find('"')
    if start == -1:
        return None
    end = text.find('"', start + 1)
    if end == -1:
        return None
    return text[start + 1 : end]


def count_absences(pupils, registers):
    """pupils is a list of names. registers has one list for each day, with the names of those who came. Return a dictionary
    from every pupil to the number of days they missed. Ignore visitors, whose names are not in pupils."""
    missed = {}
    for pupil in pupils:
        missed[pupil] = 0
        for day in registers:
            if pupil not in day:
                missed[pupil] += 1
    return missed


def safe_dishes(menu, allergies):
    """menu maps each dish to a list of its ingredients. Return a list of the dishes that have no ingredient from the list
    allergies, in alphabetical order. Leave menu as it is."""
    safe = []
    for dish, ingredients in menu.items():
        allowed = True
        for ingredient in ingredients:
            if ingredient in allergies:
                allowed = False
        if allowed:
            safe.append(dish)
    return sorted(safe)


def squares_cut(width, height):
    """You cut the largest possible square from one end of a sheet of paper, again and again, until nothing is left. Return how
    many squares you get: 5 by 3 gives 4 (sides 3, 2, 1 and 1). The sides are whole numbers >= 0, and a side of 0 gives 0.
    Use recursion."""
    if width == 0 or height == 0:
        return 0
    if width >= height:
        return 1 + squares_cut(width - height, height)
    return 1 + squares_cut(width, height - width)


def last_position(items, target):
    """Return the index of the last item that equals target, or -1 if there is none. Leave items as it is. Use recursion."""
    if not items:
        return -1
    if items[-1] == target:
        return len(items) - 1
    return last_position(items[:-1], target)


def blocked_views(heights):
    """heights is a list of equally long rows of people's heights. Row 0 is nearest the stage. A person cannot see if anyone
    in the same column, in any row in front, is as tall or taller. Return how many people cannot see. No rows gives 0."""
    count = 0
    for row in range(len(heights)):
        for col in range(len(heights[row])):
            for front in range(row):
                if heights[front][col] >= heights[row][col]:
                    count += 1
                    break
    return count


def pad_rows(table, filler):
    """table is a list of lists, and may be empty. Add filler to the end of each short row until it is as long as the longest row.
    Change table itself and return nothing."""
    longest = 0
    for row in table:
        if len(row) > longest:
            longest = len(row)
    for row in table:
        while len(row) < longest:
            row.append(filler)


class Jug:
    """Jug(capacity) starts empty. fill() fills it to the top. amount() returns how many litres it holds.
    pour_into(other) pours into another jug until this one is empty or the other is full, and returns the litres poured."""

    def __init__(self, capacity):
        self.capacity = capacity
        self.litres = 0

    def fill(self):
        self.litres = self.capacity

    def amount(self):
        return self.litres

    def pour_into(self, other):
        poured = min(self.litres, other.capacity - other.litres)
        self.litres -= poured
        other.litres += poured
        return poured


def echo_value(head, target):
    """After each node of a linked list that holds target, put one new node that also holds target. Return the head.
    1 -> 2 -> 3 and 2 give 1 -> 2 -> 2 -> 3. An empty list is None. A node has .value and .next.
    Make a new node with type(head)(value, next), or with a class of your own that has the same attributes."""
    node = head
    while node is not None:
        if node.value == target:
            node.next = type(head)(target, node.next)
            node = node.next
        node = node.next
    return head


LESSON = Lesson(
    "20_thirteenth",
    "20 Thirteenth",
    [
        task(
            stretch_word,
            lambda: [
                ("",),
                ("a",),
                ("go",),
                ("cat",),
                ("Rome",),
                ("level",),
                ("USB",),
                ("balloon",),
            ],
            "Make a list of the groups first, then join them.",
        ),
        task(
            first_quote,
            lambda: [
                ("",),
                ("no marks here",),
                ('She said "hello" and left.',),
                ('"Stop" he cried',),
                ('We read "Animal Farm"',),
                ('Pick "red" or "blue" now',),
                ('a 12" pizza',),
                ('name = "" at first',),
            ],
            "Find the first mark. Then look for the second, starting just after it.",
        ),
        task(
            count_absences,
            lambda: [
                ([], []),
                (["Ann"], []),
                (["Ann", "Raj"], [["Ann"]]),
                (["Ann", "Raj"], [["Raj", "Ann"], ["Ann", "Raj"]]),
                (["Kit"], [[], [], ["Kit"]]),
                (["Mo", "Zoe"], [["Mo", "Guest"], ["Zoe", "Mo"]]),
                (["Eve", "Ian", "Lu"], [["Eve"], ["Lu", "Eve"], ["Lu"], ["Eve"]]),
            ],
            "Start every pupil at 0. Then check each pupil against each day.",
        ),
        task(
            safe_dishes,
            lambda: [
                ({}, ["egg"]),
                ({"toast": ["bread", "butter"]}, []),
                ({"omelette": ["egg", "cheese"]}, ["egg"]),
                ({"cake": ["flour", "sugar", "egg"], "salad": ["lettuce", "tomato"]}, ["egg"]),
                ({"soup": ["leek"], "chips": ["potato", "oil"], "risotto": ["rice"]}, ["fish"]),
                ({"curry": ["coconut", "rice"], "pesto": ["basil", "nut"]}, ["nut"]),
                (
                    {
                        "pie": ["fish", "milk"],
                        "sushi": ["rice", "fish"],
                        "stew": ["beans", "carrot"],
                        "custard": ["milk", "egg"],
                        "dal": ["lentils"],
                    },
                    ["milk", "fish"],
                ),
            ],
            "You only know that a dish is safe after you have checked all its ingredients.",
        ),
        task(
            squares_cut,
            lambda: [(0, 4), (3, 0), (1, 1), (4, 4), (6, 2), (5, 3), (3, 5), (1, 7), (21, 8)],
            "The square's side is the shorter side. What size is the sheet that is left?",
        ),
        task(
            last_position,
            lambda: [
                ([], 3),
                ([7], 7),
                ([4, 9], 5),
                ([8, 2, 6], 8),
                ([8, 2, 6], 6),
                ([5, 3, 5, 1], 5),
                (["a", "b", "b", "c", "b", "d", "e"], "b"),
            ],
            "Look at the last item. If it is not the target, search the list without it.",
        ),
        task(
            blocked_views,
            lambda: [
                ([],),
                ([[170, 150, 160]],),
                ([[150, 160], [170, 180]],),
                ([[180, 150], [160, 170]],),
                ([[165], [165]],),
                ([[190], [150], [170]],),
                ([[180], [170], [160]],),
                ([[150, 172, 160, 155], [175, 168, 161, 180], [170, 190, 161, 158]],),
            ],
            "For each column, keep the tallest height so far as you go back from the stage.",
        ),
        task(
            pad_rows,
            lambda: [
                ([], 0),
                ([[1, 2]], 0),
                ([[1, 2], [3]], 0),
                ([[9], [4, 5, 6]], 0),
                ([[1, 2], [3, 4]], -1),
                ([[], ["a", "b"], ["c"]], "?"),
                ([[7, 7], [2, 0, 1, 8, 3], [5], [6, 4, 2]], -1),
            ],
            "Find the longest length in one loop. Pad the rows in a second loop.",
            in_place=True,
        ),
        class_task(
            Jug,
            [
                "a = Jug(5); a.amount()",
                "a = Jug(5); a.fill(); a.amount(); a.fill(); a.amount()",
                "a = Jug(3); b = Jug(5); a.fill(); a.pour_into(b); a.amount(); b.amount()",
                "a = Jug(5); b = Jug(3); a.fill(); a.pour_into(b); a.amount(); b.amount()",
                "a = Jug(4); b = Jug(2); a.pour_into(b); b.amount()",
                "a = Jug(4); b = Jug(6); a.fill(); b.fill(); a.pour_into(b); a.amount(); b.amount()",
                "a = Jug(3); b = Jug(5); a.fill(); a.pour_into(b); a.fill(); a.pour_into(b); a.amount(); b.amount()",
            ],
            "Work out how much will move before you change either jug.",
        ),
        task(
            echo_value,
            lambda: [
                (chain([]), 1),
                (chain([7]), 7),
                (chain([4, 9]), 5),
                (chain([1, 2, 3]), 2),
                (chain([6, 8]), 6),
                (chain([3, 5, 5, 1]), 5),
                (chain([4, 0, 4, 9, 2, 4]), 4),
            ],
            "After you add a node, step past it before you carry on.",
        ),
    ],
)
