from cardkit.authoring import Lesson
from tests.wrong_answers.tasks import chain, class_task, task


def remove_asides(text):
    """Return text without the parts in round brackets, and without the brackets: 'a(bc)d' gives 'ad'. Keep everything else, spaces too. Brackets are always closed and never nested."""
    result = ""
    inside = False
    for char in text:
        if char == "(":
            inside = True
        elif char == ")":
            inside = False
        elif not inside:
            result += char
    return result


def file_extension(name):
    """Return the part of a file name after its last dot, in small letters: 'Cat.PNG' gives 'png'. Return '' if there is no dot."""
    if "." not in name:
        return ""
    return name[name.rfind(".") + 1 :].lower()


def portions(recipe, pantry):
    """recipe maps at least one ingredient to the amount (above 0) for one portion. pantry maps ingredients to the amounts in stock, and may lack some.
    Return how many whole portions can be made. Change neither argument."""
    fewest = None
    for ingredient, amount in recipe.items():
        possible = pantry.get(ingredient, 0) // amount
        if fewest is None or possible < fewest:
            fewest = possible
    return fewest


def mutual_friends(follows):
    """follows maps a person to the one other person they follow, who need not be a key. Return a sorted list of the people who are followed back by the person they follow."""
    people = []
    for person, other in follows.items():
        if other in follows and follows[other] == person:
            people.append(person)
    return sorted(people)


def split_doubles(word):
    """Return word with a '-' between every two equal neighbouring letters: 'hello' gives 'hel-lo', and 'aaa' gives 'a-a-a'. Use recursion."""
    if len(word) < 2:
        return word
    if word[0] == word[1]:
        return word[0] + "-" + split_doubles(word[1:])
    return word[0] + split_doubles(word[1:])


def draw_towers(heights):
    """heights holds at least one whole number >= 0. Print them as upright towers, side by side on the ground, with '#' for a block and '.' for air.
    Print as many lines as the tallest tower is high: [1, 2] prints '.#' and then '##'."""
    for level in range(max(heights), 0, -1):
        line = ""
        for height in heights:
            if height >= level:
                line += "#"
            else:
                line += "."
        print(line)


def fill_gaps(readings):
    """Return a new list in which each None is replaced by the latest number before it, or by 0 if there is none. Do not change readings."""
    filled = []
    latest = 0
    for reading in readings:
        if reading is not None:
            latest = reading
        filled.append(latest)
    return filled


def closest_guess(guesses, target):
    """Return the guess that is closest to target. If two are equally close, return the smaller one. There is at least one guess."""
    best = guesses[0]
    for guess in guesses:
        gap = abs(guess - target)
        best_gap = abs(best - target)
        if gap < best_gap or (gap == best_gap and guess < best):
            best = guess
    return best


class PinLock:
    """PinLock(pin) starts with 3 tries. enter(guess) returns True for the right pin and puts the tries back to 3. A wrong guess uses up a try and returns False.
    With no tries left, enter always returns False and changes nothing. tries_left() returns the number of tries."""

    def __init__(self, pin):
        self.pin = pin
        self.tries = 3

    def enter(self, guess):
        if self.tries == 0:
            return False
        if guess == self.pin:
            self.tries = 3
            return True
        self.tries -= 1
        return False

    def tries_left(self):
        return self.tries


def last_to_front(head):
    """Move the last node of a linked list to the front, and return the new head: 1, 2, 3 becomes 3, 1, 2. An empty list is None. A node has .value and .next."""
    if head is None or head.next is None:
        return head
    before = head
    while before.next.next is not None:
        before = before.next
    last = before.next
    before.next = None
    last.next = head
    return last


LESSON = Lesson(
    "19_practice",
    "19 Practice",
    [
        task(
            remove_asides,
            lambda: [
                ("",),
                ("tea",),
                ("(hi)",),
                ("a(bc)d",),
                ("go (now) home",),
                ("x(1)y(2)z",),
                ("Ann (aged 9) and Bo (aged 7) ran",),
            ],
            "Remember whether you are inside brackets as you go along.",
        ),
        task(
            file_extension,
            lambda: [
                ("a.txt",),
                ("README",),
                ("game.py",),
                ("Cat.PNG",),
                ("draft.",),
                (".config",),
                ("backup.tar.gz",),
                ("My.Trip.2024.Jpeg",),
            ],
            "Find the last dot, and think about what happens when there is none.",
        ),
        task(
            portions,
            lambda: [
                ({"egg": 2}, {"egg": 6}),
                ({"egg": 2}, {}),
                ({"rice": 4}, {"rice": 7}),
                ({"egg": 1, "milk": 3}, {"egg": 5, "milk": 6}),
                ({"bun": 1, "ham": 2}, {"bun": 4, "jam": 9}),
                ({"oats": 5, "milk": 2}, {"milk": 8, "salt": 1, "oats": 15}),
                ({"flour": 100, "egg": 2, "sugar": 30}, {"sugar": 500, "flour": 950, "egg": 9}),
            ],
            "The ingredient that runs out first decides.",
        ),
        task(
            mutual_friends,
            lambda: [
                ({},),
                ({"ann": "bo"},),
                ({"ann": "bo", "bo": "ann"},),
                ({"zoe": "max", "max": "zoe"},),
                ({"ann": "bo", "bo": "cy", "cy": "ann"},),
                ({"dev": "eve", "eve": "fay", "fay": "eve"},),
                ({"tom": "ida", "lee": "sam", "ida": "tom", "raj": "kim", "sam": "lee"},),
            ],
            "Look up who the followed person follows, if they follow anyone.",
        ),
        task(
            split_doubles,
            lambda: [
                ("",),
                ("a",),
                ("ab",),
                ("oo",),
                ("aaa",),
                ("hello",),
                ("level",),
                ("committee",),
            ],
            "Deal with the first letter only, and leave the rest to a recursive call.",
        ),
        task(
            draw_towers,
            lambda: [
                ([1],),
                ([0],),
                ([3],),
                ([1, 2],),
                ([2, 0, 1],),
                ([2, 2, 2],),
                ([1, 4, 2, 0, 3],),
            ],
            "Go through the levels from the top down, and ask which towers reach each one.",
        ),
        task(
            fill_gaps,
            lambda: [
                ([],),
                ([4, 7],),
                ([None],),
                ([5, None],),
                ([None, 3, 8],),
                ([6, None, None, 2],),
                ([9, 0, None, -4, None, 1],),
            ],
            "Keep the latest number that you have seen in a variable.",
        ),
        task(
            closest_guess,
            lambda: [
                ([7], 3),
                ([2, 9], 8),
                ([4, 6], 5),
                ([12, 8], 10),
                ([1, 20, 14, 30], 15),
                ([-8, 3, -2, 5], 0),
                ([900, 150, 640, 275, 700], 500),
            ],
            "Compare distances, but remember the guess.",
        ),
        class_task(
            PinLock,
            [
                "p = PinLock(12); p.tries_left()",
                "p = PinLock(12); p.enter(12); p.tries_left()",
                "p = PinLock(12); p.enter(99); p.tries_left()",
                "p = PinLock(47); p.enter(1); p.enter(2); p.enter(47); p.tries_left()",
                "p = PinLock(47); p.enter(1); p.enter(2); p.enter(3); p.enter(47); p.tries_left()",
                "p = PinLock(80); p.enter(5); p.enter(5); p.enter(6); p.enter(7); p.tries_left(); p.enter(80)",
                "p = PinLock(11); q = PinLock(22); p.enter(22); q.tries_left(); p.enter(11); q.enter(22)",
            ],
            "Check for no tries left before you look at the guess.",
        ),
        task(
            last_to_front,
            lambda: [
                (chain([]),),
                (chain([4]),),
                (chain([1, 2]),),
                (chain([1, 2, 3]),),
                (chain([5, 8, 5, 8]),),
                (chain([7, 0, 3, 9, 2, 6]),),
            ],
            "Stop at the node before the last. Two links have to change.",
        ),
    ],
)
