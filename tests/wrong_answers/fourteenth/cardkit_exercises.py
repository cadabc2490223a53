from cardkit.authoring import Lesson
from tests.wrong_answers.tasks import chain, class_task, task


class Reviews:
    """Reviews() begins empty. add(stars) keeps a whole number from 1 to 5 and returns True. For any other number it changes
    nothing and returns False. count() returns how many were kept. average() returns their mean, not rounded, or None if there are none."""

    def __init__(self):
        self.stars = []

    def add(self, stars):
        if stars < 1 or stars > 5:
            return False
        self.stars.append(stars)
        return True

    def count(self):
        return len(self.stars)

    def average(self):
        if not self.stars:
            return None
        return sum(self.stars) / len(self.stars)


def beginnings(word):
    """Return a list of all the beginnings of word, shortest first: 'cat' gives ['c', 'ca', 'cat']. '' gives []. Use recursion."""
    if word == "":
        return []
    return beginnings(word[:-1]) + [word]


def find_tune(notes, tune):
    """notes and tune are lists of numbers, and tune is not empty. Return the first index in notes where all of tune appears,
    in order and without gaps, or -1 if there is none: [5, 1, 2, 3] and [1, 2] give 1."""
    for start in range(len(notes) - len(tune) + 1):
        same = True
        for offset in range(len(tune)):
            if notes[start + offset] != tune[offset]:
                same = False
        if same:
            return start
    return -1


def library_fines(loans):
    """Each loan is (name, days). The first 14 days of a loan are free, and each day after that costs 20 pence.
    Return a dictionary from each name to the total pence owed. Leave out people who owe nothing."""
    fines = {}
    for name, days in loans:
        if days > 14:
            fines[name] = fines.get(name, 0) + (days - 14) * 20
    return fines


def tile_score(word, values):
    """values maps some lower-case letters to points. Any other letter is worth 1. Return the total for the letters of word,
    which is in lower case. A word of 7 letters or more gets 50 extra points. Leave values as it is."""
    total = 0
    for letter in word:
        total += values.get(letter, 1)
    if len(word) >= 7:
        total += 50
    return total


def ink_box(picture):
    """picture is a list of rows of equal length, where 1 is ink and 0 is blank. Return the tuple (height, width) of the smallest
    rectangle that holds all the ink. No ink gives (0, 0)."""
    rows = []
    columns = []
    for r in range(len(picture)):
        for c in range(len(picture[r])):
            if picture[r][c] == 1:
                rows.append(r)
                columns.append(c)
    if not rows:
        return (0, 0)
    return (max(rows) - min(rows) + 1, max(columns) - min(columns) + 1)


def mark_quiz(key, answers):
    """Both dictionaries map question numbers to letters. A right answer scores 2, a wrong one scores -1, and a question that is
    not in answers scores 0. Ignore answers to questions that are not in key. Return the total, or 0 if the total is negative."""
    total = 0
    for question, letter in key.items():
        if question in answers:
            if answers[question] == letter:
                total += 2
            else:
                total -= 1
    return max(total, 0)


def total_climb(head):
    """A linked list holds the heights along a walk. Return the sum of all the rises from one node to the next, ignoring falls:
    3, 8, 6, 7 gives 6. An empty list is None and gives 0. A node has .value and .next."""
    climb = 0
    node = head
    while node is not None and node.next is not None:
        if node.next.value > node.value:
            climb += node.next.value - node.value
        node = node.next
    return climb


def wettest_week(weeks):
    """weeks is a list of lists of daily rainfall >= 0. The lists may differ in length or be empty. Return the index of the week
    with the largest total, the earliest if there is a tie. No weeks gives None."""
    best = None
    best_total = -1
    for index in range(len(weeks)):
        total = 0
        for rain in weeks[index]:
            total += rain
        if total > best_total:
            best = index
            best_total = total
    return best


class RainGauge:
    """RainGauge(size) starts empty and holds up to size mm. rain(mm) adds water, and what does not fit spills.
    level() returns the water inside. empty() pours that water out and returns how much it was.
    spilled() returns all the water that has ever spilled, which empty() does not change."""

    def __init__(self, size):
        self.size = size
        self.water = 0
        self.lost = 0

    def rain(self, mm):
        self.water += mm
        if self.water > self.size:
            self.lost += self.water - self.size
            self.water = self.size

    def level(self):
        return self.water

    def empty(self):
        amount = self.water
        self.water = 0
        return amount

    def spilled(self):
        return self.lost


def drop_counter(board, column, player):
    """board is a list of rows, with the top row first, and '.' is an empty place. Put player in the lowest empty place
    of the column with that index. If the column is full, do nothing. Change board and return nothing."""
    for row in range(len(board) - 1, -1, -1):
        if board[row][column] == ".":
            board[row][column] = player
            return


def plus_minus(numbers):
    """Return the first number, minus the second, plus the third, minus the fourth, and so on: [9, 4, 2] gives 7.
    An empty list gives 0. Leave numbers as it is. Use recursion."""
    if not numbers:
        return 0
    return numbers[0] - plus_minus(numbers[1:])


def price_in_pence(label):
    """label is a price in pounds, as text, with no point or with one or two digits after the point.
    Return the price in pence, as an int: '4' gives 400, '4.5' gives 450 and '4.05' gives 405."""
    if "." not in label:
        return int(label) * 100
    pounds, pence = label.split(".")
    if len(pence) == 1:
        pence += "0"
    return int(pounds) * 100 + int(pence)


def swap_word(sentence, old, new):
    """sentence has words with one space between them and no punctuation. Return it with new in place of every word
    that is exactly old. Parts of longer words stay as they are, and so do all capitals."""
    words = []
    for word in sentence.split():
        if word == old:
            words.append(new)
        else:
            words.append(word)
    return " ".join(words)


def add_bonus(marks, bonus, top):
    """marks is a list of rows of marks, and rows may differ in length. Add bonus to every mark, but let no mark go above top.
    A mark of 0 means absent and stays 0. Change marks and return nothing."""
    for row in marks:
        for i in range(len(row)):
            if row[i] != 0:
                row[i] = min(row[i] + bonus, top)


def biggest_fall(head):
    """Each node of a linked list holds the temperature of one hour. Return the biggest fall from one node to the next:
    9 -> 7 -> 12 -> 8 gives 4. If the temperature never falls, return 0. An empty list is None. A node has .value and .next."""
    biggest = 0
    while head is not None and head.next is not None:
        fall = head.value - head.next.value
        if fall > biggest:
            biggest = fall
        head = head.next
    return biggest


def opposite_wind(direction):
    """direction is a wind direction of one to three letters out of N, E, S and W, in capitals or small letters.
    Return the opposite direction, in capitals: 'NNE' gives 'SSW' and 'w' gives 'E'."""
    opposites = {"N": "S", "S": "N", "E": "W", "W": "E"}
    result = ""
    for letter in direction.upper():
        result += opposites[letter]
    return result


def spot_differences(left, right):
    """left and right are pictures of the same size, each a list of rows of numbers. Return a list of the tuples (row, column)
    of indexes where they differ, row by row from the top left. Equal pictures give []."""
    places = []
    for row in range(len(left)):
        for column in range(len(left[row])):
            if left[row][column] != right[row][column]:
                places.append((row, column))
    return places


def binary_search(items, target, low, high):
    """items is sorted and has no repeats. Return the index of target if it is between the indexes low and high, both included.
    Otherwise return -1. Use recursion, and halve the range each time."""
    if low > high:
        return -1
    middle = (low + high) // 2
    if items[middle] == target:
        return middle
    if items[middle] < target:
        return binary_search(items, target, middle + 1, high)
    return binary_search(items, target, low, middle - 1)


def next_words(text):
    """Return a dictionary from each word of text to a list of the words that come straight after it, in order and with repeats.
    Put all words in small letters. A word that nothing ever follows is not a key: 'a b a c' gives {'a': ['b', 'c'], 'b': ['a']}."""
    words = text.lower().split()
    after = {}
    for i in range(len(words) - 1):
        if words[i] not in after:
            after[words[i]] = []
        after[words[i]].append(words[i + 1])
    return after


def noughts_winner(board):
    """board is 3 lists of 3 squares, each 'X', 'O' or '.' for empty. Return 'X' or 'O' if that player fills a row, a column
    or a diagonal. Return None if nobody does. At most one player has won."""
    for player in "XO":
        for i in range(3):
            in_row = 0
            in_column = 0
            for j in range(3):
                if board[i][j] == player:
                    in_row += 1
                if board[j][i] == player:
                    in_column += 1
            if in_row == 3 or in_column == 3:
                return player
        if board[0][0] == board[1][1] == board[2][2] == player:
            return player
        if board[0][2] == board[1][1] == board[2][0] == player:
            return player
    return None


class Stack:
    """Stack(limit) starts empty and holds at most limit items. push(item) puts item on top and returns True, or returns False
    if the stack is full. pop() removes and returns the top item, and peek() returns it without removing it.
    Both return None if the stack is empty. size() returns the number of items."""

    def __init__(self, limit):
        self.limit = limit
        self.items = []

    def push(self, item):
        if len(self.items) >= self.limit:
            return False
        self.items.append(item)
        return True

    def pop(self):
        if not self.items:
            return None
        return self.items.pop()

    def peek(self):
        if not self.items:
            return None
        return self.items[-1]

    def size(self):
        return len(self.items)


def same_pattern(first, second):
    """Return True if the letters of first can be replaced to give second, and False if not. A letter must always get the same
    replacement, and no two letters may share one: 'egg' and 'add' give True, 'ab' and 'cc' give False. Use a dictionary."""
    if len(first) != len(second):
        return False
    becomes = {}
    for old, new in zip(first, second, strict=True):
        if old in becomes:
            if becomes[old] != new:
                return False
        elif new in becomes.values():
            return False
        else:
            becomes[old] = new
    return True


def rows(*lines):
    return [list(line) for line in lines]


def grid(text):
    return [list(row) for row in text.split()]


LESSON = Lesson(
    "20_fourteenth",
    "Ordinary tasks",
    [
        class_task(
            Reviews,
            [
                "r = Reviews(); r.count(); r.average()",
                "r = Reviews(); r.add(3); r.count(); r.average()",
                "r = Reviews(); r.add(1); r.add(5); r.count()",
                "r = Reviews(); r.add(0); r.add(6); r.count()",
                "r = Reviews(); r.add(4); r.add(3); r.average()",
                "r = Reviews(); r.add(2); r.add(2); r.add(9); r.add(4); r.add(3); r.average(); r.count(); r.average()",
                "r = Reviews(); s = Reviews(); r.add(4); s.count()",
            ],
            "Check the number before you change anything. Work out the mean only when it is asked for.",
        ),
        task(
            beginnings,
            lambda: [("",), ("a",), ("go",), ("cat",), ("noon",), ("hello",), ("planet",)],
            "The beginnings of a word are those of the word without its last letter, and then the word itself.",
        ),
        task(
            find_tune,
            lambda: [
                ([], [1]),
                ([4], [4]),
                ([5, 1, 2, 3], [1, 2]),
                ([3, 6, 7], [6, 7]),
                ([1, 9, 2], [1, 2]),
                ([8, 2, 5], [5, 2]),
                ([1, 1, 1, 2, 4], [1, 1, 2]),
                ([7, 3, 0, 7, 3, 0], [7, 3]),
                ([12, 3, 4], [2, 3]),
            ],
            "For each possible start, compare every note of the tune before you decide.",
        ),
        task(
            library_fines,
            lambda: [
                ([],),
                ([("Ann", 15)],),
                ([("Raj", 3)],),
                ([("Mei", 14)],),
                ([("Ann", 20), ("Ann", 16)],),
                ([("Tom", 10), ("Tom", 10)],),
                ([("Raj", 17), ("Mei", 30), ("Raj", 5), ("Tom", 1), ("Mei", 15)],),
            ],
            "Work out the fine for each loan by itself, and add it to what that person owes already.",
        ),
        task(
            tile_score,
            lambda: [
                ("", {"q": 10}),
                ("ox", {"o": 2, "x": 8}),
                ("tea", {}),
                ("cat", {"c": 3, "z": 10}),
                ("jazz", {"j": 8, "z": 10}),
                ("garden", {"g": 2, "d": 2}),
                ("kitchen", {"k": 5, "c": 3, "h": 4}),
                ("bubblegum", {"b": 3, "g": 2, "m": 3}),
            ],
            "Look up each letter with a default. Add the extra points once, after the loop.",
        ),
        task(
            ink_box,
            lambda: [
                ([],),
                ([[0, 0], [0, 0]],),
                ([[1]],),
                ([[0, 1, 1, 1]],),
                ([[0, 0, 0], [0, 1, 0], [0, 0, 0]],),
                ([[1, 0, 0, 1], [0, 0, 0, 0], [0, 1, 0, 0]],),
                ([[0, 0, 0], [0, 0, 1], [0, 1, 0], [1, 0, 0], [0, 1, 0]],),
            ],
            "Find the first and last row with ink, and the first and last column with ink.",
        ),
        task(
            mark_quiz,
            lambda: [
                ({}, {}),
                ({1: "a"}, {1: "a"}),
                ({1: "a"}, {1: "c"}),
                ({1: "b", 2: "d"}, {2: "d"}),
                ({1: "c"}, {1: "c", 9: "a"}),
                ({1: "a", 2: "b", 3: "c"}, {1: "b", 2: "b", 3: "c"}),
                ({2: "d", 5: "a", 7: "b", 8: "a"}, {8: "a", 7: "c", 5: "a", 2: "d"}),
            ],
            "Loop over the key, and check that a question was answered before you look it up.",
        ),
        task(
            total_climb,
            lambda: [
                (chain([]),),
                (chain([7]),),
                (chain([2, 9]),),
                (chain([9, 4, 1]),),
                (chain([3, 8, 6, 7]),),
                (chain([5, 5, 6, 10]),),
                (chain([4, 0, 3, -2, 12, 11]),),
            ],
            "Compare each node with the next one, and stop at the last node.",
        ),
        task(
            wettest_week,
            lambda: [
                ([],),
                ([[3, 1]],),
                ([[0, 0], [0]],),
                ([[1, 2], [4, 5]],),
                ([[9, 0, 0], [4, 4, 4], [2, 1, 3]],),
                ([[1], [2, 5], [6, 1]],),
                ([[], [2, 2, 2, 2], [7]],),
                ([[8, 6], [1, 1], [3, 4], [0, 5]],),
            ],
            "Start the total again for each week. Remember both the best total and its index.",
        ),
        class_task(
            RainGauge,
            [
                "g = RainGauge(10); g.level(); g.spilled()",
                "g = RainGauge(10); g.rain(3); g.rain(4); g.level(); g.spilled()",
                "g = RainGauge(10); g.rain(14); g.level(); g.spilled()",
                "g = RainGauge(8); g.rain(5); g.empty(); g.level()",
                "g = RainGauge(5); g.rain(4); g.rain(3); g.rain(6); g.level(); g.spilled()",
                "g = RainGauge(6); g.rain(9); g.empty(); g.rain(2); g.level(); g.spilled()",
                "g = RainGauge(4); h = RainGauge(20); g.rain(4); h.level(); g.level(); g.spilled()",
            ],
            "Keep two amounts: the water inside and the water that has spilled.",
        ),
        task(
            drop_counter,
            lambda: [
                (rows("."), 0, "X"),
                (rows("..", ".."), 0, "X"),
                (rows("...", "...", ".X."), 1, "O"),
                (rows("..O", "X.X"), 2, "O"),
                (rows("....", "XO.O"), 3, "X"),
                (rows("..", "..", "O.", "XO"), 0, "O"),
            ],
            "Go up from the bottom row, and stop as soon as you have placed the counter.",
            in_place=True,
        ),
        task(
            plus_minus,
            lambda: [
                ([],),
                ([6],),
                ([8, 3],),
                ([9, 4, 2],),
                ([1, 5, 2, 7],),
                ([3, 3, 3, 3, 3],),
                ([-2, 10, 0, -4, 7, 1],),
            ],
            "What happens to the signs in the rest of the list when you subtract its result?",
        ),
        task(
            price_in_pence,
            lambda: [
                ("4",),
                ("2.75",),
                ("4.5",),
                ("4.05",),
                ("0.29",),
                ("19.99",),
                ("120",),
                ("10.00",),
            ],
            "Split the text at the point. One digit after the point means tens of pence.",
        ),
        task(
            swap_word,
            lambda: [
                ("", "rain", "snow"),
                ("rain", "rain", "snow"),
                ("more rain today", "rain", "snow"),
                ("a dry day", "wet", "cold"),
                ("the train left in the rain", "rain", "fog"),
                ("sun sun and more sun", "sun", "wind"),
                ("Hail in Leeds and hail here", "hail", "sleet"),
            ],
            "Split the sentence into words, and join them again at the end.",
        ),
        task(
            add_bonus,
            lambda: [
                ([], 5, 100),
                ([[40]], 5, 100),
                ([[10, 12], [7, 15]], 2, 20),
                ([[19, 20, 18]], 2, 20),
                ([[0, 30], [45, 0]], 10, 50),
                ([[6, 3, 3], [9], [0, 1, 4, 8]], 3, 10),
            ],
            "Use an index to put each new mark back in its row.",
            in_place=True,
        ),
        task(
            biggest_fall,
            lambda: [
                (chain([]),),
                (chain([14]),),
                (chain([10, 4]),),
                (chain([1, 3, 8]),),
                (chain([9, 7, 12, 8]),),
                (chain([20, 17, 12, 11]),),
                (chain([2, 0, -7, -3, -4, 6]),),
            ],
            "Compare each node with the next one, and stop when there is no next one.",
        ),
        task(
            opposite_wind,
            lambda: [("N",), ("S",), ("w",), ("NE",), ("SW",), ("NNE",), ("ese",), ("WNW",)],
            "Build a new string, with the opposite of each letter in turn.",
        ),
        task(
            spot_differences,
            lambda: [
                ([], []),
                ([[1, 2], [3, 4]], [[1, 2], [3, 4]]),
                ([[5]], [[6]]),
                ([[1, 1], [1, 1]], [[1, 0], [1, 1]]),
                ([[1, 2, 3], [4, 5, 6]], [[1, 3, 2], [0, 5, 6]]),
                ([[0, 7], [0, 7], [2, 2]], [[0, 7], [1, 7], [2, 9]]),
            ],
            "Loop over indexes, so that you can look at the same place in both pictures.",
        ),
        task(
            binary_search,
            lambda: [
                ([], 3, 0, -1),
                ([5], 5, 0, 0),
                ([2, 4, 6], 4, 0, 2),
                ([2, 4, 6], 2, 0, 2),
                ([2, 4, 6, 8], 8, 0, 3),
                ([2, 4, 6, 8], 5, 0, 3),
                ([10, 20, 30], 99, 0, 2),
                ([1, 3, 7, 12, 18, 25, 31], 18, 0, 6),
                ([1, 3, 7, 12, 18], 1, 2, 4),
            ],
            "Look at the middle item. If it is not the target, leave it out of the next range.",
        ),
        task(
            next_words,
            lambda: [
                ("",),
                ("hello",),
                ("good morning",),
                ("a b a c",),
                ("The cat saw the bird",),
                ("go go go",),
                ("I think so and I know so and I think not",),
            ],
            "Loop over the positions, and stop one before the last word.",
        ),
        task(
            noughts_winner,
            lambda: [
                (grid("... ... ..."),),
                (grid("XXX OO. ..."),),
                (grid("... XX. OOO"),),
                (grid("X.O XXO ..O"),),
                (grid("XO. OX. ..X"),),
                (grid("XXO .OX O.."),),
                (grid("XOX XOO OXX"),),
                (grid(".XO .XO .X."),),
                (grid("XX. .O. ..."),),
            ],
            "There are eight lines to check. Three empty squares are not a win.",
        ),
        class_task(
            Stack,
            [
                "s = Stack(3); s.size(); s.peek(); s.pop(); s.size()",
                "s = Stack(3); s.push(7); s.peek(); s.size()",
                "s = Stack(5); s.push(4); s.push(9); s.push(2); s.peek(); s.pop(); s.pop(); s.size()",
                "s = Stack(2); s.push('a'); s.push('b'); s.push('c'); s.size(); s.peek()",
                "s = Stack(1); s.push(5); s.pop(); s.push(6); s.pop(); s.peek()",
                "s = Stack(4); s.push(1); s.push(2); s.push(1); s.pop(); s.pop()",
                "s = Stack(2); t = Stack(2); s.push(8); t.size(); t.peek()",
            ],
            "Keep the items in a list, and treat its end as the top.",
        ),
        task(
            same_pattern,
            lambda: [
                ("", ""),
                ("egg", "add"),
                ("foo", "bar"),
                ("ab", "cc"),
                ("ab", "ba"),
                ("paper", "title"),
                ("abab", "xxyy"),
                ("abca", "wxyz"),
                ("to", "ten"),
                ("moon", "see"),
            ],
            "Remember what each letter became, and check that a new replacement is not already taken.",
        ),
    ],
)
