from cardkit.authoring import Lesson
from tests.wrong_answers.tasks import chain, class_task, task


def camel_case(name):
    """name is words of small letters and digits with single underscores between them. Return it without the underscores, and with a capital
    at the start of every word but the first: 'max_line_length' gives 'maxLineLength'. An empty name stays empty."""
    words = name.split("_")
    result = words[0]
    for word in words[1:]:
        result += word[0].upper() + word[1:]
    return result


def taxi_fare(metres, night):
    """Return a taxi fare in pence. It is 300 for anything up to 1000 metres, plus 40 for each further 250 metres or part of 250 metres.
    If night is True, the whole fare is doubled."""
    fare = 300
    if metres > 1000:
        fare += (metres - 1000 + 249) // 250 * 40
    if night:
        fare *= 2
    return fare


def missing_tickets(handed_in, n):
    """Tickets are numbered from 1 to n. handed_in lists the ones that came back, in any order and perhaps more than once.
    Return a list of the numbers that did not come back, smallest first."""
    missing = []
    for number in range(1, n + 1):
        if number not in handed_in:
            missing.append(number)
    return missing


def group_by_length(words):
    """Return a dictionary from each word length to the list of the words of that length, in the order in which they first appear.
    A word that appears again is listed only once: ['to', 'be', 'not', 'to'] gives {2: ['to', 'be'], 3: ['not']}."""
    groups = {}
    for word in words:
        if len(word) not in groups:
            groups[len(word)] = []
        if word not in groups[len(word)]:
            groups[len(word)].append(word)
    return groups


class SnackMachine:
    """SnackMachine(price, stock) sells one kind of snack, and starts with no credit. insert(coin) adds to the credit and returns nothing.
    buy() returns True, and takes one snack from the stock and the price from the credit, if there is enough of both. Otherwise it
    returns False and changes nothing. refund() returns the credit and sets it to 0. left() returns the number of snacks in stock."""

    def __init__(self, price, stock):
        self.price = price
        self.stock = stock
        self.credit = 0

    def insert(self, coin):
        self.credit += coin

    def buy(self):
        if self.stock == 0 or self.credit < self.price:
            return False
        self.stock -= 1
        self.credit -= self.price
        return True

    def refund(self):
        amount = self.credit
        self.credit = 0
        return amount

    def left(self):
        return self.stock


def expand_pages(text):
    """text lists page numbers and ranges with commas between them and no spaces. Return a list of all the pages, as numbers, in the order
    written: '7,2-4' gives [7, 2, 3, 4]. A range includes both its ends. An empty text gives an empty list."""
    pages = []
    if text == "":
        return pages
    for part in text.split(","):
        if "-" in part:
            start, end = part.split("-")
            for page in range(int(start), int(end) + 1):
                pages.append(page)
        else:
            pages.append(int(part))
    return pages


def lowest_terms(top, bottom):
    """top is a whole number of at least 0, and bottom is one of at least 1. Return the fraction top/bottom in its lowest terms, as a tuple
    of two whole numbers: 6 and 8 give (3, 4). A top of 0 gives (0, 1)."""
    a = top
    b = bottom
    while b != 0:
        a, b = b, a % b
    return (top // a, bottom // a)


def zeros_to_end(numbers):
    """Move every 0 to the end of the list, and keep the other numbers in their order. Change the list itself, and return nothing."""
    place = 0
    for i in range(len(numbers)):
        if numbers[i] != 0:
            numbers[place], numbers[i] = numbers[i], numbers[place]
            place += 1


def star_doubles(text):
    """Return text with a '*' between every two neighbouring characters that are the same: 'hello' gives 'hel*lo', and 'aaa' gives 'a*a*a'.
    A capital is not the same as its small letter. Use recursion."""
    if len(text) < 2:
        return text
    if text[0] == text[1]:
        return text[0] + "*" + star_doubles(text[1:])
    return text[0] + star_doubles(text[1:])


class Notepad:
    """Notepad() starts with no text. write(piece) adds a string to the end of the text, and returns nothing. text() returns the whole text.
    undo() takes back the latest write that has not been taken back yet, and returns True. If there is none, it returns False."""

    def __init__(self):
        self.pieces = []

    def write(self, piece):
        self.pieces.append(piece)

    def undo(self):
        if not self.pieces:
            return False
        self.pieces.pop()
        return True

    def text(self):
        return "".join(self.pieces)


def fold_pairs(head):
    """Fold each pair of nodes of a linked list into one: add the second value to the first, and unlink the second node. A last node without
    a partner stays as it is, so 1, 2, 3, 4, 5 becomes 3, 7, 5. Change the list itself, and return nothing.
    An empty list is None. A node has .value and .next."""
    node = head
    while node is not None and node.next is not None:
        node.value += node.next.value
        node.next = node.next.next
        node = node.next


def dial_area(number, codes):
    """number is a phone number as a string, and codes is a dictionary from dialling codes to areas. Return the area of the longest code
    that the number starts with, or 'unknown' if it starts with none of them."""
    best = ""
    for code in codes:
        if number.startswith(code) and len(code) > len(best):
            best = code
    if best == "":
        return "unknown"
    return codes[best]


def fence_length(grid):
    """In a non-empty grid, 1 is a square of garden and 0 is a square of path. Each side of a garden square needs one piece of fence
    if it touches a path or the edge of the grid. Return the number of pieces: [[1, 1]] gives 6."""
    pieces = 0
    for r in range(len(grid)):
        for c in range(len(grid[r])):
            if grid[r][c] == 1:
                pieces += 4
                if r > 0 and grid[r - 1][c] == 1:
                    pieces -= 2
                if c > 0 and grid[r][c - 1] == 1:
                    pieces -= 2
    return pieces


class PingPong:
    """PingPong(target) scores a game between 'A' and 'B'. point(player) gives that player a point and returns nothing. It does nothing
    once the game is won. score() returns the tuple (A's points, B's points). winner() returns the player who has at least target
    points and leads by at least 2, or None if there is no such player."""

    def __init__(self, target):
        self.target = target
        self.a = 0
        self.b = 0

    def point(self, player):
        if self.winner() is not None:
            return
        if player == "A":
            self.a += 1
        else:
            self.b += 1

    def score(self):
        return (self.a, self.b)

    def winner(self):
        if self.a >= self.target and self.a - self.b >= 2:
            return "A"
        if self.b >= self.target and self.b - self.a >= 2:
            return "B"
        return None


def hanoi_moves(n, start, goal, spare):
    """Return the list of moves that take n discs from peg start to peg goal in the Towers of Hanoi: move n - 1 discs to the spare peg, move
    one disc to the goal, then move the n - 1 discs onto it. A move is two peg letters, such as 'AC'. 0 discs need no moves. Use recursion."""
    if n == 0:
        return []
    return (
        hanoi_moves(n - 1, start, spare, goal)
        + [start + goal]
        + hanoi_moves(n - 1, spare, goal, start)
    )


def snail_days(depth, up, down):
    """A snail is at the bottom of a well. Each day it climbs up metres, and each night it slips back down metres, unless it has reached
    the top. Return the number of the day on which it reaches the top, or -1 if it never does. depth and up are at least 1."""
    if up < depth and up <= down:
        return -1
    day = 1
    height = up
    while height < depth:
        height += up - down
        day += 1
    return day


def stops_between(head, first, second):
    """A linked list holds the stops of a one-way bus route, all different. Return how many steps it takes to ride from stop first to stop
    second, which is 0 if they are the same stop. Return -1 if either is not on the route, or if second comes before first.
    An empty list is None. A node has .value and .next."""
    node = head
    while node is not None and node.value != first:
        node = node.next
    steps = 0
    while node is not None:
        if node.value == second:
            return steps
        steps += 1
        node = node.next
    return -1


class Battery:
    """Battery(capacity) starts full. use(amount) takes amount from the charge and returns True if there is enough. Otherwise it returns False
    and changes nothing. charge(amount) adds amount, but never goes over the capacity, and returns nothing. level() returns the charge."""

    def __init__(self, capacity):
        self.capacity = capacity
        self.current = capacity

    def use(self, amount):
        if amount > self.current:
            return False
        self.current -= amount
        return True

    def charge(self, amount):
        self.current = min(self.capacity, self.current + amount)

    def level(self):
        return self.current


def print_pyramid(height):
    """Print a centred pyramid of height lines. The top line has one '*', and each line has two more than the one above.
    The bottom line has no spaces in front: height 2 prints ' *' and then '***'. height is at least 1."""
    for row in range(1, height + 1):
        print(" " * (height - row) + "*" * (2 * row - 1))


def reverse_text(text):
    """Return text backwards: 'stop' gives 'pots'. Use recursion."""
    if text == "":
        return ""
    return reverse_text(text[1:]) + text[0]


def spending_totals(purchases):
    """purchases is a list of (category, amount) pairs. Return a dictionary from each category to the total spent on it:
    [('food', 3), ('bus', 2), ('food', 4)] gives {'food': 7, 'bus': 2}."""
    totals = {}
    for category, amount in purchases:
        if category not in totals:
            totals[category] = 0
        totals[category] += amount
    return totals


def column_totals(grid):
    """grid is a non-empty list of rows of numbers, all of the same length. Return a list of the totals of its columns:
    [[1, 2], [3, 4]] gives [4, 6]."""
    totals = []
    for c in range(len(grid[0])):
        total = 0
        for r in range(len(grid)):
            total += grid[r][c]
        totals.append(total)
    return totals


def count_leap_years(first, last):
    """Return how many leap years there are from first to last, including both. A year is a leap year if it is divisible by 4,
    except that a year divisible by 100 must also be divisible by 400."""
    count = 0
    for year in range(first, last + 1):
        if year % 4 == 0 and (year % 100 != 0 or year % 400 == 0):
            count += 1
    return count


def print_number_steps(n):
    """Print n lines. Line k has the numbers from 1 to k, with a space between them: 3 prints '1', then '1 2', then '1 2 3'. n is at least 1."""
    for k in range(1, n + 1):
        numbers = []
        for i in range(1, k + 1):
            numbers.append(str(i))
        print(" ".join(numbers))


class WaitingLine:
    """WaitingLine() starts empty. join(name) puts a name at the back, unless it is already waiting, and returns nothing.
    serve() removes and returns the name at the front, or returns None if nobody is waiting. size() returns how many are waiting."""

    def __init__(self):
        self.names = []

    def join(self, name):
        if name not in self.names:
            self.names.append(name)

    def serve(self):
        if len(self.names) == 0:
            return None
        return self.names.pop(0)

    def size(self):
        return len(self.names)


class TrafficLight:
    """TrafficLight() starts at 'red'. change() moves it on, from 'red' to 'green' to 'amber' and back to 'red', and returns the new colour.
    can_go() returns True at 'green' and False otherwise. cycles() returns how many times it has gone from 'amber' back to 'red' by
    change(). emergency() turns it to 'red' at once, leaves the count of cycles as it is, and returns nothing."""

    def __init__(self):
        self.colour = "red"
        self.count = 0

    def change(self):
        if self.colour == "red":
            self.colour = "green"
        elif self.colour == "green":
            self.colour = "amber"
        else:
            self.colour = "red"
            self.count += 1
        return self.colour

    def can_go(self):
        return self.colour == "green"

    def cycles(self):
        return self.count

    def emergency(self):
        self.colour = "red"


def count_overlapping(text, piece):
    """Return how many times piece, which is not empty, appears in text. Appearances may overlap, and capitals do not matter:
    'ana' appears twice in 'Banana'."""
    text = text.lower()
    piece = piece.lower()
    count = 0
    for start in range(len(text) - len(piece) + 1):
        if text[start : start + len(piece)] == piece:
            count += 1
    return count


def make_usernames(names):
    """Return a list with a username for each name, in the same order. A username is the name in small letters. The second person with
    that username gets 2 on the end, the third gets 3, and so on: ['Sam', 'Jo', 'sam'] gives ['sam', 'jo', 'sam2']."""
    seen = {}
    usernames = []
    for name in names:
        name = name.lower()
        seen[name] = seen.get(name, 0) + 1
        if seen[name] == 1:
            usernames.append(name)
        else:
            usernames.append(name + str(seen[name]))
    return usernames


def trim_silence(samples):
    """Return a list of the samples without the zeros at the start and at the end. Zeros in the middle stay:
    [0, 4, 0, -2, 0, 0] gives [4, 0, -2]."""
    start = 0
    end = len(samples)
    while start < end and samples[start] == 0:
        start += 1
    while start < end and samples[end - 1] == 0:
        end -= 1
    return samples[start:end]


def diagonal_sums(grid):
    """Return a list of the sums of the diagonals of a non-empty grid that run from lower left to upper right, starting in the top left
    corner. Cells are on the same diagonal when row + column is the same: [[1, 2], [3, 4]] gives [1, 5, 4]."""
    sums = [0] * (len(grid) + len(grid[0]) - 1)
    for r in range(len(grid)):
        for c in range(len(grid[0])):
            sums[r + c] += grid[r][c]
    return sums


def join_chains(first, second):
    """Link the linked list second on to the end of the linked list first, and return the head of the joined list. Make no new nodes.
    An empty list is None. A node has .value and .next."""
    if first is None:
        return second
    node = first
    while node.next is not None:
        node = node.next
    node.next = second
    return first


def newer_version(a, b):
    """a and b are versions such as '1.10.2', with the same number of parts. Return the newer one. Compare the parts as numbers, from the
    left: '1.10' is newer than '1.9'. If they are equal, return 'same'."""
    for x, y in zip(a.split("."), b.split("."), strict=False):
        if int(x) > int(y):
            return a
        if int(x) < int(y):
            return b
    return "same"


LESSON = Lesson(
    "20_tenth",
    "Ordinary tasks",
    [
        task(
            camel_case,
            lambda: [
                ("",),
                ("total",),
                ("first_name",),
                ("point_x",),
                ("max_line_length",),
                ("step_by_step",),
                ("draw_3d_test_pattern",),
            ],
            "Split the name at the underscores, and leave the first word as it is.",
        ),
        task(
            taxi_fare,
            lambda: [
                (400, False),
                (1000, False),
                (600, True),
                (1001, False),
                (1250, False),
                (1700, False),
                (2000, True),
                (5310, True),
            ],
            "Work out the metres beyond the first 1000, and round the number of steps up.",
        ),
        task(
            missing_tickets,
            lambda: [
                ([], 0),
                ([], 2),
                ([1, 2, 3], 3),
                ([1, 3], 3),
                ([2, 3], 5),
                ([4, 1, 4, 6], 6),
                ([9, 2, 11, 5, 1, 2, 7, 4], 12),
            ],
            "Go through the numbers from 1 to n, and look for each in the list.",
        ),
        task(
            group_by_length,
            lambda: [
                ([],),
                (["sun"],),
                (["a", "big", "house"],),
                (["dog", "cat"],),
                (["go", "go"],),
                (["to", "be", "or", "not", "to", "be"],),
                (["pear", "fig", "lime", "banana", "kiwi", "fig", "date", "yam"],),
            ],
            "Start an empty list the first time that you meet a length.",
        ),
        class_task(
            SnackMachine,
            [
                "m = SnackMachine(50, 3); m.left(); m.refund()",
                "m = SnackMachine(50, 3); m.insert(20); m.insert(10); m.refund(); m.refund()",
                "m = SnackMachine(50, 3); m.insert(50); m.buy(); m.left()",
                "m = SnackMachine(60, 2); m.insert(20); m.buy(); m.left(); m.refund()",
                "m = SnackMachine(30, 4); m.insert(100); m.buy(); m.buy(); m.refund(); m.left()",
                "m = SnackMachine(40, 1); m.insert(100); m.buy(); m.buy(); m.left(); m.refund()",
                "m = SnackMachine(10, 2); k = SnackMachine(25, 5); m.insert(50); k.buy(); m.buy(); k.left(); m.refund()",
            ],
            "In buy, check both the stock and the credit before you change either.",
        ),
        task(
            expand_pages,
            lambda: [
                ("",),
                ("5",),
                ("1,3",),
                ("2-4",),
                ("12",),
                ("7,2-4",),
                ("6-6,8",),
                ("1-3,9-11,20,2",),
            ],
            "Split at the commas first. Then look for a dash in each part.",
        ),
        task(
            lowest_terms,
            lambda: [
                (1, 2),
                (6, 8),
                (0, 5),
                (7, 7),
                (3, 9),
                (8, 24),
                (20, 5),
                (9, 10),
                (84, 36),
                (26, 39),
            ],
            "Divide both numbers by the largest number that goes into both.",
        ),
        task(
            zeros_to_end,
            lambda: [
                ([],),
                ([0],),
                ([3, 1],),
                ([0, 5],),
                ([0, 0, 7],),
                ([4, 0, 9, 2],),
                ([0, -3, 6, 0, 6],),
                ([8, 0, 0, 1, -2, 0, 5, 3],),
            ],
            "Keep track of the place where the next number that is not 0 belongs.",
            in_place=True,
        ),
        task(
            star_doubles,
            lambda: [
                ("",),
                ("x",),
                ("oo",),
                ("dad",),
                ("hello",),
                ("aaa",),
                ("Aaron",),
                ("bookkeeper",),
                ("coffee",),
            ],
            "Compare the first two characters, and leave everything but the first to the recursive call.",
        ),
        class_task(
            Notepad,
            [
                "n = Notepad(); n.text(); n.undo()",
                "n = Notepad(); n.write('Hi'); n.write('!'); n.text()",
                "n = Notepad(); n.write('cat'); n.undo(); n.text(); n.undo()",
                "n = Notepad(); n.write('a'); n.write('bcd'); n.write('ef'); n.undo(); n.text(); n.undo(); n.text()",
                "n = Notepad(); n.write('ha'); n.write('-'); n.write('ha'); n.undo(); n.text()",
                "n = Notepad(); n.write('to be'); n.write(' or'); n.undo(); n.write(' sure'); n.text(); n.text()",
                "n = Notepad(); m = Notepad(); n.write('one'); m.text(); m.undo(); n.text()",
            ],
            "Keep a list of the pieces that were written.",
        ),
        task(
            fold_pairs,
            lambda: [
                (chain([]),),
                (chain([4]),),
                (chain([2, 5]),),
                (chain([1, 6, 3]),),
                (chain([10, 20, 30, 40]),),
                (chain([1, 2, 3, 4, 5]),),
                (chain([7, 0, -2, 9, 4, 4, 11, 1]),),
            ],
            "Add before you unlink. After that, the next pair starts at the very next node.",
            in_place=True,
        ),
        task(
            dial_area,
            lambda: [
                ("0113555", {}),
                ("0113555", {"0113": "Leeds"}),
                ("0161555", {"020": "London", "0161": "Manchester"}),
                ("0131020", {"020": "London", "0113": "Leeds"}),
                ("01524255", {"01524": "Lancaster", "015242": "Hornby"}),
                ("01524255", {"015242": "Hornby", "01524": "Lancaster"}),
                ("0207946", {"015242": "Hornby", "020": "London", "029": "Cardiff"}),
                ("029", {"020": "London", "029": "Cardiff"}),
            ],
            "Remember the longest matching code so far, and look its area up at the end.",
        ),
        task(
            fence_length,
            lambda: [
                ([[0]],),
                ([[1]],),
                ([[1, 1]],),
                ([[1], [0], [1]],),
                ([[1, 1], [1, 1]],),
                ([[0, 0, 0], [0, 1, 0], [0, 0, 0]],),
                ([[1, 1, 1], [1, 0, 1], [1, 1, 1]],),
                ([[0, 1, 0, 1], [1, 1, 0, 0], [0, 1, 1, 0]],),
            ],
            "Look at the four sides of each garden square, and take care at the edges.",
        ),
        class_task(
            PingPong,
            [
                "g = PingPong(3); g.score(); g.winner()",
                "g = PingPong(5); g.point('A'); g.point('A'); g.score(); g.winner()",
                "g = PingPong(2); g.point('B'); g.point('B'); g.winner(); g.score()",
                "g = PingPong(2); g.point('A'); g.point('B'); g.point('A'); g.winner(); g.point('A'); g.winner(); g.score()",
                "g = PingPong(2); g.point('A'); g.point('A'); g.point('B'); g.score(); g.winner()",
                "g = PingPong(3); g.point('B'); g.point('A'); g.point('B'); g.point('B'); g.winner(); g.score()",
                "g = PingPong(4); h = PingPong(4); g.point('A'); h.point('B'); g.score(); h.score()",
            ],
            "Write winner first, and let point call it.",
        ),
        task(
            hanoi_moves,
            lambda: [
                (0, "A", "C", "B"),
                (1, "A", "C", "B"),
                (1, "B", "A", "C"),
                (2, "A", "C", "B"),
                (2, "X", "Y", "Z"),
                (3, "A", "C", "B"),
                (4, "C", "B", "A"),
            ],
            "In each recursive call, work out which peg is the start, the goal and the spare.",
        ),
        task(
            snail_days,
            lambda: [
                (3, 5, 1),
                (4, 4, 4),
                (6, 2, 0),
                (5, 3, 1),
                (10, 3, 2),
                (10, 5, 2),
                (8, 2, 2),
                (9, 1, 3),
                (31, 7, 3),
            ],
            "Check for the top after the climb and before the slip.",
        ),
        task(
            stops_between,
            lambda: [
                (chain([]), "Mill", "Zoo"),
                (chain(["Mill"]), "Mill", "Mill"),
                (chain(["Mill", "Zoo"]), "Mill", "Zoo"),
                (chain(["Mill", "Zoo", "Bank"]), "Bank", "Mill"),
                (chain(["Mill", "Zoo", "Bank"]), "Zoo", "Pier"),
                (chain(["Mill", "Zoo", "Bank"]), "Pier", "Zoo"),
                (chain(["Mill", "Zoo", "Bank", "Park"]), "Mill", "Bank"),
                (chain(["Dock", "Mill", "Zoo", "Bank", "Park", "Pier"]), "Mill", "Park"),
            ],
            "Walk to the first stop, and only then start counting.",
        ),
        class_task(
            Battery,
            [
                "b = Battery(100); b.level()",
                "b = Battery(100); b.use(30); b.use(20); b.level()",
                "b = Battery(50); b.use(50); b.level()",
                "b = Battery(40); b.use(60); b.level()",
                "b = Battery(100); b.use(70); b.charge(20); b.level()",
                "b = Battery(60); b.use(10); b.charge(25); b.level()",
                "b = Battery(80); b.use(50); b.use(50); b.charge(30); b.use(50); b.level()",
                "a = Battery(20); b = Battery(200); a.use(5); b.charge(10); b.level(); a.level()",
            ],
            "Keep the capacity and the present charge in two separate attributes.",
        ),
        task(
            print_pyramid,
            lambda: [(1,), (2,), (3,), (4,), (6,)],
            "For each line, work out the number of spaces and the number of stars.",
        ),
        task(
            reverse_text,
            lambda: [
                ("",),
                ("a",),
                ("on",),
                ("cat",),
                ("stop",),
                ("level",),
                ("banana",),
                ("Hello world",),
            ],
            "Reverse everything after the first character, and put that character at the end.",
        ),
        task(
            spending_totals,
            lambda: [
                ([],),
                ([("food", 5)],),
                ([("food", 3), ("bus", 2)],),
                ([("books", 10), ("books", 15)],),
                ([("food", 3), ("bus", 2), ("food", 4)],),
                ([("bus", 2), ("bus", 2), ("bus", 2)],),
                (
                    [
                        ("rent", 400),
                        ("food", 25),
                        ("fun", 12),
                        ("food", 30),
                        ("fun", 8),
                        ("food", 6),
                    ],
                ),
            ],
            "Start a category at 0 the first time that you meet it, and then add the amount.",
        ),
        task(
            column_totals,
            lambda: [
                ([[5]],),
                ([[1, 2], [3, 4]],),
                ([[4, 7, 1]],),
                ([[2], [3], [6]],),
                ([[1, 2, 3], [10, 20, 30]],),
                ([[3, -1], [0, 5], [8, 2]],),
                ([[2, 0, 1], [4, 4, 9], [7, 3, 5]],),
            ],
            "Let the outer loop choose the column, and start each total at 0.",
        ),
        task(
            count_leap_years,
            lambda: [
                (2021, 2023),
                (2024, 2024),
                (2011, 2013),
                (2004, 2016),
                (1900, 1900),
                (1999, 2001),
                (1896, 1910),
                (1801, 2101),
            ],
            "Test each year in turn, and remember that range stops before its end.",
        ),
        task(
            print_number_steps,
            lambda: [(1,), (2,), (3,), (5,), (7,)],
            "Use one loop for the lines, and another inside it for the numbers on a line.",
        ),
        class_task(
            WaitingLine,
            [
                "w = WaitingLine(); w.size(); w.serve(); w.size()",
                "w = WaitingLine(); w.join('Amy'); w.size(); w.serve(); w.size()",
                "w = WaitingLine(); w.join('Tom'); w.join('Ben'); w.serve(); w.serve(); w.serve()",
                "w = WaitingLine(); w.join('Amy'); w.join('Raj'); w.join('Amy'); w.size(); w.serve()",
                "w = WaitingLine(); w.join('Li'); w.serve(); w.join('Li'); w.size()",
                "w = WaitingLine(); w.join('Zoe'); w.join('Max'); w.join('Eve'); w.serve(); w.size(); w.serve()",
                "a = WaitingLine(); b = WaitingLine(); a.join('Sam'); b.size(); a.size()",
            ],
            "Keep the names in a list: add at the end, and remove from the start.",
        ),
        class_task(
            TrafficLight,
            [
                "t = TrafficLight(); t.can_go(); t.cycles()",
                "t = TrafficLight(); t.change(); t.can_go()",
                "t = TrafficLight(); t.change(); t.change(); t.can_go(); t.cycles()",
                "t = TrafficLight(); t.change(); t.change(); t.change(); t.cycles(); t.change()",
                "t = TrafficLight(); t.change(); t.emergency(); t.can_go(); t.cycles(); t.change()",
                "t = TrafficLight(); t.change(); t.change(); t.change(); t.emergency(); t.cycles()",
                "t = TrafficLight(); t.change(); t.change(); t.change(); t.change(); t.change(); t.change(); t.cycles()",
                "t = TrafficLight(); u = TrafficLight(); t.change(); u.can_go(); u.change()",
            ],
            "Store the colour and the count, and make only one move in each call of change.",
        ),
        task(
            count_overlapping,
            lambda: [
                ("", "a"),
                ("cat", "dog"),
                ("cat", "cat"),
                ("hello", "l"),
                ("Banana", "ana"),
                ("aaaa", "aa"),
                ("The cat and the hat", "the"),
                ("mississippi", "ISSI"),
            ],
            "Try every starting position, and compare a slice as long as the piece.",
        ),
        task(
            make_usernames,
            lambda: [
                ([],),
                (["Ada"],),
                (["tom", "bea"],),
                (["li", "li"],),
                (["Sam", "Jo", "sam"],),
                (["Max", "Max", "Max"],),
                (["Eve", "Raj", "Eve", "Ann", "Raj", "EVE", "Eve"],),
            ],
            "Keep a dictionary of how many times you have met each name so far.",
        ),
        task(
            trim_silence,
            lambda: [
                ([],),
                ([5],),
                ([0, 0, 0],),
                ([0, 3, 8],),
                ([6, 1, 0],),
                ([2, 0, 7],),
                ([0, 4, 0, -2, 0, 0],),
                ([0, 0, -1, 9, 0, 0, 3, 9, 0],),
            ],
            "Find the first and the last sample that are not 0, and take the slice that they span.",
        ),
        task(
            diagonal_sums,
            lambda: [
                ([[6]],),
                ([[1, 2], [3, 4]],),
                ([[5, 1, 8]],),
                ([[2], [7], [4]],),
                ([[1, 2, 3], [4, 5, 6], [7, 8, 9]],),
                ([[3, -1, 4], [1, 5, 2]],),
                ([[2, 9], [0, 6], [8, 1], [5, 3]],),
            ],
            "Start with a 0 for each diagonal, and add each cell at index row + column.",
        ),
        task(
            join_chains,
            lambda: [
                (chain([]), chain([])),
                (chain([]), chain([4, 6])),
                (chain([3, 8]), chain([])),
                (chain([1]), chain([2])),
                (chain([5, 9]), chain([7])),
                (chain([6]), chain([2, 0, 4])),
                (chain([10, 30, 50, 70]), chain([20, 40, 60])),
            ],
            "Walk to the last node of first with a second variable, so that you still have the head.",
        ),
        task(
            newer_version,
            lambda: [
                ("2", "3"),
                ("1.4", "1.4"),
                ("1.5", "1.2"),
                ("1.9", "1.10"),
                ("2.0", "1.15"),
                ("3.1.4", "3.1.7"),
                ("0.8.9", "1.0.0"),
                ("10.2.1", "9.2.6"),
            ],
            "Split at the dots, and let the first pair of numbers that differ decide.",
        ),
    ],
)
