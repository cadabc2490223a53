from cardkit.authoring import Lesson
from tests.wrong_answers.tasks import chain, class_task, task


def strong_password(password):
    """Return True if password has at least 8 characters, a digit and a capital letter, and otherwise False."""
    has_digit = any(char.isdigit() for char in password)
    has_capital = any(char.isupper() for char in password)
    return len(password) >= 8 and has_digit and has_capital


def join_names(names):
    """Return the names as a phrase: ['Al', 'Bo', 'Cy'] gives 'Al, Bo and Cy'. One name gives itself, and none gives ''."""
    if len(names) < 2:
        return "".join(names)
    return ", ".join(names[:-1]) + " and " + names[-1]


def translate(sentence, words):
    """Return sentence with each word that is a key of the dictionary words replaced by its value. Other words stay. Single spaces separate words."""
    return " ".join(words.get(word, word) for word in sentence.split())


def price_rises(old, new):
    """Both map items to whole prices. Return a new dictionary from each item that is in both, and now costs more, to the size of its rise."""
    rises = {}
    for item in old:
        if item in new and new[item] > old[item]:
            rises[item] = new[item] - old[item]
    return rises


def power(base, exponent):
    """Return base to the power of a whole exponent >= 0. Use recursion."""
    if exponent == 0:
        return 1
    return base * power(base, exponent - 1)


def mines_around(grid, row, col):
    """grid holds 1 for a mine and 0 for none. Return how many of the up to eight cells that touch grid[row][col] hold mines."""
    count = 0
    for r in range(max(row - 1, 0), min(row + 2, len(grid))):
        for c in range(max(col - 1, 0), min(col + 2, len(grid[0]))):
            if (r, c) != (row, col):
                count += grid[r][c]
    return count


def rotate_right(items, steps):
    """Return a new list with each item moved steps >= 0 places to the right, going round: [1, 2, 3] and 1 give [3, 1, 2]."""
    if not items:
        return []
    cut = len(items) - steps % len(items)
    return items[cut:] + items[:cut]


def median(numbers):
    """Return the middle value of the numbers in order of size, or the mean of the middle two. The list is not empty. Leave it as it is."""
    ordered = sorted(numbers)
    middle = len(ordered) // 2
    if len(ordered) % 2 == 1:
        return ordered[middle]
    return (ordered[middle - 1] + ordered[middle]) / 2


class CarPark:
    """CarPark(spaces) starts empty. enter(plate) parks a car and returns True, or returns False if the park is full or that car is in it already.
    leave(plate) takes that car out if it is there, and returns nothing. free() returns the number of empty spaces."""

    def __init__(self, spaces):
        self.spaces = spaces
        self.cars = []

    def enter(self, plate):
        if len(self.cars) >= self.spaces or plate in self.cars:
            return False
        self.cars.append(plate)
        return True

    def leave(self, plate):
        if plate in self.cars:
            self.cars.remove(plate)

    def free(self):
        return self.spaces - len(self.cars)


def remove_first(head, target):
    """Unlink the first node of a linked list whose value is target, if there is one, and return the head. An empty list is None. A node has .value and .next."""
    if head is None:
        return None
    if head.value == target:
        return head.next
    node = head
    while node.next is not None:
        if node.next.value == target:
            node.next = node.next.next
            break
        node = node.next
    return head


LESSON = Lesson(
    "16_practice",
    "16 Practice",
    [
        task(
            strong_password,
            lambda: [
                ("",),
                ("Cat4",),
                ("Monkey12",),
                ("password1",),
                ("Password",),
                ("my2ndHouse",),
                ("12345678",),
            ],
            "Test the three rules one at a time.",
        ),
        task(
            join_names,
            lambda: [
                ([],),
                (["Al"],),
                (["Al", "Bo"],),
                (["Al", "Bo", "Cy"],),
                (["Zoe", "Max", "Ivy", "Ben"],),
                (["Sam", "Jo", "Sam"],),
            ],
            "Treat the last name apart from the others.",
        ),
        task(
            translate,
            lambda: [
                ("", {"cat": "chat"}),
                ("cat", {"cat": "chat"}),
                ("my dog", {"dog": "chien"}),
                ("good day", {}),
                ("black cat black dog", {"dog": "chien", "black": "noir", "cat": "chat"}),
                ("a cat can catch", {"cat": "chat"}),
                ("yes or no", {"yes": "no", "no": "yes"}),
            ],
            "Split the sentence, and look up each word once.",
        ),
        task(
            price_rises,
            lambda: [
                ({}, {}),
                ({"tea": 2}, {"tea": 5}),
                ({"tea": 4}, {"tea": 4}),
                ({"jam": 6}, {"jam": 5}),
                ({"tea": 2, "egg": 1}, {"tea": 3, "ham": 7}),
                ({"oil": 9, "rice": 3, "milk": 2}, {"milk": 6, "oil": 8, "rice": 5}),
            ],
            "Check that an item is in both before you compare its prices.",
        ),
        task(
            power,
            lambda: [(5, 0), (7, 1), (3, 2), (2, 5), (0, 3), (-2, 3), (10, 4)],
            "What is any number to the power of 0?",
        ),
        task(
            mines_around,
            lambda: [
                ([[1]], 0, 0),
                ([[0, 1], [1, 1]], 0, 0),
                ([[1, 0, 1], [0, 0, 1], [1, 1, 0]], 1, 1),
                ([[1, 1, 1], [1, 1, 1], [1, 1, 1]], 1, 1),
                ([[0, 0, 1], [0, 1, 0], [1, 0, 1]], 0, 0),
                ([[0, 0, 0], [0, 1, 1], [1, 0, 0]], 2, 2),
                ([[1, 0, 0, 1], [0, 1, 1, 1]], 0, 2),
            ],
            "Loop over the three rows and three columns, and skip what is off the grid.",
        ),
        task(
            rotate_right,
            lambda: [
                ([], 2),
                ([1, 2, 3], 0),
                ([1, 2, 3], 1),
                ([4, 8, 6, 2, 9], 2),
                ([5, 6], 2),
                ([1, 2, 3], 4),
                ([7, 0, 7, 3], 3),
            ],
            "Where does the list have to be cut?",
        ),
        task(
            median,
            lambda: [
                ([5],),
                ([1, 2, 9],),
                ([7, 1, 3],),
                ([2, 5],),
                ([8, 2, 10, 4],),
                ([4, 9, 4, 1, 4, 20, 30],),
                ([-3, 6, 0, 1, 12, 2],),
            ],
            "Sort a copy, and treat odd and even lengths apart.",
        ),
        class_task(
            CarPark,
            [
                "p = CarPark(3); p.free()",
                "p = CarPark(2); p.enter('AB1'); p.free()",
                "p = CarPark(1); p.enter('AB1'); p.enter('CD2'); p.free()",
                "p = CarPark(3); p.enter('AB1'); p.enter('AB1'); p.free()",
                "p = CarPark(2); p.enter('AB1'); p.leave('ZZ9'); p.free()",
                "p = CarPark(2); p.enter('AB1'); p.enter('CD2'); p.leave('AB1'); p.free(); p.enter('CD2'); p.enter('AB1')",
                "p = CarPark(2); q = CarPark(4); p.enter('AB1'); q.free()",
            ],
            "Keep the plates of the cars that are inside.",
        ),
        task(
            remove_first,
            lambda: [
                (chain([]), 1),
                (chain([4]), 4),
                (chain([1, 2, 3]), 1),
                (chain([1, 2, 3]), 2),
                (chain([5, 6, 7, 8]), 8),
                (chain([1, 2]), 9),
                (chain([3, 7, 4, 7, 5]), 7),
            ],
            "Stop at the node before the one that has to go.",
        ),
    ],
)
