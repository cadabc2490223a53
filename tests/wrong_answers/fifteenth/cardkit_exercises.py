from cardkit.authoring import Lesson
from tests.wrong_answers.tasks import chain, class_task, task


def sentence_capitals(text):
    """Return text with a capital for its first letter, and for the first letter that comes after each '.', '!' or '?'.
    Leave every other character as it is: 'hi. see Tom' gives 'Hi. See Tom'."""
    result = ""
    start = True
    for ch in text:
        if start and ch.isalpha():
            result += ch.upper()
            start = False
        else:
            result += ch
        if ch in ".!?":
            start = True
    return result


def tidy_postcode(code):
    """Remove all the spaces from code. If 5 to 7 characters are left, return them in capitals with one space before the last three:
    'ls 29jt' gives 'LS2 9JT'. Otherwise return 'invalid'."""
    code = code.replace(" ", "").upper()
    if len(code) < 5 or len(code) > 7:
        return "invalid"
    return code[:-3] + " " + code[-3:]


def hours_on_site(swipes):
    """swipes is a list of (name, hour) in time order. A person's first swipe is going in, the next is going out, and so on. Return a
    dictionary from each name to the total hours of that person's finished visits. Leave out anyone who has not finished a visit."""
    inside = {}
    totals = {}
    for name, hour in swipes:
        if name in inside:
            totals[name] = totals.get(name, 0) + hour - inside.pop(name)
        else:
            inside[name] = hour
    return totals


def seats_won(results):
    """results maps each town to a dictionary from one or more parties to their votes. The party with the most votes wins the town's
    seat. If the most votes are tied, nobody wins it. Return a dictionary from each party that won a seat to its number of seats."""
    seats = {}
    for votes in results.values():
        most = max(votes.values())
        top = [party for party in votes if votes[party] == most]
        if len(top) == 1:
            seats[top[0]] = seats.get(top[0], 0) + 1
    return seats


def odd_digits_only(n):
    """Return the number made of the odd digits of n >= 0, in the same order: 52381 gives 531. Return 0 if it has no odd digits.
    Use recursion."""
    if n == 0:
        return 0
    if n % 2 == 1:
        return odd_digits_only(n // 10) * 10 + n % 10
    return odd_digits_only(n // 10)


def restock_boxes(box, old, new):
    """box is a list of strings and other boxes, to any depth. Return a new box of the same shape in which every string equal to old
    is replaced by new. Leave box as it is. Use recursion."""
    result = []
    for item in box:
        if isinstance(item, list):
            result.append(restock_boxes(item, old, new))
        elif item == old:
            result.append(new)
        else:
            result.append(item)
    return result


def best_picnic_spot(field):
    """field is a grid of whole numbers with at least 2 rows and 2 columns. A cell scores the sum of the cells directly above, below,
    left and right of it that are in the grid. Return (row, column) of the cell with the highest score. In a tie, choose the first
    in reading order."""
    best = None
    spot = None
    for r in range(len(field)):
        for c in range(len(field[0])):
            score = 0
            for y, x in [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]:
                if 0 <= y < len(field) and 0 <= x < len(field[0]):
                    score += field[y][x]
            if best is None or score > best:
                best = score
                spot = (r, c)
    return spot


def bingo_turn(card, calls):
    """card is a list of one or more rows, each with one or more numbers. calls lists the numbers called, which may repeat. Return how
    many calls have been made when a whole row has first been called, or -1 if that never happens. Leave both lists as they are."""
    for turn in range(1, len(calls) + 1):
        for row in card:
            if all(number in calls[:turn] for number in row):
                return turn
    return -1


class BusPass:
    """BusPass(credit) starts with that much credit. ride(fare) charges the fare, but never more than 500 in all in one day, so a ride
    may be cheaper or free. It returns True, or returns False and changes nothing if the credit does not cover the charge.
    new_day() starts a new day. left() returns the credit."""

    def __init__(self, credit):
        self.credit = credit
        self.today = 0

    def ride(self, fare):
        charge = min(fare, 500 - self.today)
        if charge > self.credit:
            return False
        self.credit -= charge
        self.today += charge
        return True

    def new_day(self):
        self.today = 0

    def left(self):
        return self.credit


def overtake(head, name):
    """A linked list holds the runners in a race, all different, with the leader first. Make name change places with the runner just in
    front, and return the head. Change nothing if name leads or is not there. An empty list is None. A node has .value and .next."""
    node = head
    while node is not None and node.next is not None:
        if node.next.value == name:
            node.value, node.next.value = node.next.value, node.value
            break
        node = node.next
    return head


LESSON = Lesson(
    "20_fifteenth",
    "20 Fifteenth",
    [
        task(
            sentence_capitals,
            lambda: [
                ("",),
                ("hello",),
                ("we left. it rained.",),
                ("ask Tom. he knows",),
                ("why? stop! go on",),
                ("yes.no.  maybe",),
                ("Fine. Thanks a lot",),
                (" (so it goes)",),
            ],
            "Keep a flag that says whether the next letter starts a sentence.",
        ),
        task(
            tidy_postcode,
            lambda: [
                ("LS29JT",),
                ("m11ae",),
                ("sw1a1aa",),
                ("ls 29jt",),
                (" b3 3  8th ",),
                ("",),
                ("e1 6a",),
                ("AB123CDE",),
                ("n11n11",),
            ],
            "Remove the spaces before you check the length. Count the last three from the end.",
        ),
        task(
            hours_on_site,
            lambda: [
                ([],),
                ([("Ana", 9), ("Ana", 17)],),
                ([("Bo", 8)],),
                ([("Ana", 8), ("Bo", 10), ("Ana", 12), ("Bo", 15)],),
                ([("Cy", 7), ("Cy", 11), ("Cy", 13), ("Cy", 18)],),
                ([("Di", 0), ("Di", 6)],),
                ([("Ed", 6), ("Flo", 9), ("Ed", 14), ("Ed", 20)],),
            ],
            "Use one dictionary for who is inside and since when, and another for the totals.",
        ),
        task(
            seats_won,
            lambda: [
                ({},),
                ({"Ayr": {"Red": 40}},),
                ({"Ayr": {"Red": 30, "Blue": 55}},),
                ({"Rye": {"Red": 20, "Blue": 20}},),
                ({"Ayr": {"Red": 90, "Blue": 10}, "Rye": {"Red": 15, "Blue": 25}},),
                ({"Ayr": {"Gold": 50, "Red": 20}, "Rye": {"Red": 5, "Gold": 60}},),
                ({"Diss": {"Red": 10, "Blue": 10, "Gold": 35}},),
                ({"Rye": {"Red": 8, "Blue": 8}, "Looe": {"Blue": 70, "Red": 12, "Gold": 31}},),
            ],
            "For one town, find the most votes, and then the parties that have that many.",
        ),
        task(
            odd_digits_only,
            lambda: [(0,), (7,), (4,), (13,), (286,), (52381,), (9070,), (1001,), (23,)],
            "Solve the problem for n // 10. Then decide whether the last digit goes on the end.",
        ),
        task(
            restock_boxes,
            lambda: [
                ([], "pen", "ink"),
                (["pen", "cup"], "pen", "ink"),
                (["cup", "hat"], "pen", "ink"),
                (["nut", "key", "nut"], "nut", "bolt"),
                (["cup", ["pen", "hat"], "map"], "pen", "ink"),
                ([[["tea"], "jam"], [], "tea"], "tea", "rice"),
                (["pencil", ["pen"]], "pen", "ink"),
            ],
            "Each item is a box, the old string or another string. Only a box needs a recursive call.",
        ),
        task(
            best_picnic_spot,
            lambda: [
                ([[1, 1], [1, 1]],),
                ([[5, 1], [2, 7]],),
                ([[0, 4, 0], [3, 1, 6], [0, 2, 0]],),
                ([[1, 0, 9], [0, 2, 1]],),
                ([[0, 1], [0, 5], [6, 0]],),
                ([[-4, -6], [-7, -1]],),
                ([[0, 1, 0], [2, 0, 0], [0, 0, 8]],),
                ([[1, 0, 7, 0], [2, 1, 0, 8], [3, 0, 1, 2]],),
            ],
            "Score one cell at a time. Check each neighbour against both edges before you add it.",
        ),
        task(
            bingo_turn,
            lambda: [
                ([[4, 9]], []),
                ([[7]], [7]),
                ([[4, 9]], [9, 2, 4, 6]),
                ([[1, 2], [3, 4]], [1, 3, 8]),
                ([[1, 2], [3, 4]], [3, 4, 1, 2]),
                ([[5, 8]], [5, 5, 8, 5]),
                ([[10, 20, 30], [11, 21, 31]], [30, 11, 10, 21, 44, 31]),
                ([[6, 12], [15, 18]], [12, 6, 18, 15]),
            ],
            "After each call, check every row against the numbers called so far.",
        ),
        class_task(
            BusPass,
            [
                "p = BusPass(800); p.left()",
                "p = BusPass(800); p.ride(150); p.left()",
                "p = BusPass(200); p.ride(200); p.left()",
                "p = BusPass(100); p.ride(450); p.left(); p.ride(80); p.left()",
                "p = BusPass(1000); p.ride(200); p.ride(200); p.ride(200); p.left(); p.ride(200); p.left()",
                "p = BusPass(520); p.ride(400); p.ride(300); p.left()",
                "p = BusPass(1200); p.ride(450); p.new_day(); p.ride(300); p.left()",
                "a = BusPass(900); a.ride(400); b = BusPass(700); b.ride(300); b.left(); a.left()",
            ],
            "Work out the charge first. Then check the credit, and only then change anything.",
        ),
        task(
            overtake,
            lambda: [
                (chain([]), "Al"),
                (chain(["Al"]), "Al"),
                (chain(["Al", "Bea"]), "Bea"),
                (chain(["Al", "Bea", "Cal"]), "Al"),
                (chain(["Al", "Bea", "Cal"]), "Cal"),
                (chain(["Al", "Bea", "Cal"]), "Zed"),
                (chain(["Jo", "Kim", "Lee", "Max", "Ned"]), "Max"),
            ],
            "Stop at the node just in front of the runner.",
        ),
    ],
)
