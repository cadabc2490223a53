from cardkit.authoring import Lesson
from tests.wrong_answers.tasks import chain, class_task, task


def is_flight_code(code):
    """Return True if code is two capital letters followed by one to four digits, such as 'BA249', and False otherwise.
    The first digit must not be 0."""
    if len(code) < 3 or len(code) > 6:
        return False
    for letter in code[:2]:
        if not "A" <= letter <= "Z":
            return False
    return code[2:].isdigit() and code[2] != "0"


def mark_mistakes(tune, played):
    """tune and played have one letter for each note. Return a string as long as tune. It has the note where played has the same
    note in that place, 'x' where played has another note, and '-' where played has already ended: 'CDEF' and 'CGE' give 'CxE-'."""
    marks = ""
    for i in range(len(tune)):
        if i >= len(played):
            marks += "-"
        elif played[i] == tune[i]:
            marks += tune[i]
        else:
            marks += "x"
    return marks


def overdue_fines(loans, today):
    """loans maps each book to a tuple (member, due_day). A book costs 20 pence for each day that today is after its due day,
    but never more than 100 pence a book. Return a dictionary from each member who owes something to the total owed."""
    fines = {}
    for member, due_day in loans.values():
        if today > due_day:
            fine = min((today - due_day) * 20, 100)
            fines[member] = fines.get(member, 0) + fine
    return fines


def swap_ingredients(recipe, swaps):
    """recipe maps ingredients to grams, and swaps maps some ingredients to what to use instead. Return a new recipe with the swaps
    made. Swap each ingredient at most once. Add up amounts that end up under the same name. Leave both dictionaries as they are."""
    result = {}
    for name, grams in recipe.items():
        used = swaps.get(name, name)
        result[used] = result.get(used, 0) + grams
    return result


def jars_of_jam(full, trade):
    """You have full >= 0 jars of jam. A shop gives one full jar for every trade >= 2 empty jars, and you keep any empty jars left over.
    Return how many jars you can eat in all: 9 and 3 give 13 (9, then 3, then 1). Use recursion."""
    if full < trade:
        return full
    return trade + jars_of_jam(full - trade + 1, trade)


def shelve_book(shelf, number):
    """shelf is a list of book numbers from low to high. Return a new list that also has number, in its right place. If the number is
    there already, add another copy. Leave shelf as it is. Use recursion, and do not sort."""
    if not shelf or number <= shelf[0]:
        return [number] + shelf
    return [shelf[0]] + shelve_book(shelf[1:], number)


def lap_leaders(times):
    """times has a row for each of one or more runners, with the seconds that each lap took. All rows have the same length. Return a list
    with the index of the runner who has the lowest total time so far after each lap. In a tie, choose the lower index."""
    totals = [0] * len(times)
    leaders = []
    for lap in range(len(times[0])):
        best = 0
        for runner in range(len(times)):
            totals[runner] += times[runner][lap]
            if totals[runner] < totals[best]:
                best = runner
        leaders.append(best)
    return leaders


def round_trip_cost(out, back):
    """out and back are lists of the same length, with the price of the flight out and of the flight back on each day. You must fly
    back on a later day than you fly out. Return the lowest total price, or None if no trip is possible."""
    best = None
    for i in range(len(out)):
        for j in range(i + 1, len(back)):
            if best is None or out[i] + back[j] < best:
                best = out[i] + back[j]
    return best


class Batters:
    """Batters(first, second) is a pair of cricket batters on 0 runs each, with first facing the ball. ball(runs) gives the runs to the one
    who is facing. After an odd number of runs, the two change places. They also change places after every sixth ball, so both changes
    can happen on one ball. facing() returns the name of the one who faces next. score(name) returns that batter's runs."""

    def __init__(self, first, second):
        self.striker = first
        self.other = second
        self.runs = {first: 0, second: 0}
        self.balls = 0

    def ball(self, runs):
        self.runs[self.striker] += runs
        self.balls += 1
        if runs % 2 == 1:
            self.striker, self.other = self.other, self.striker
        if self.balls % 6 == 0:
            self.striker, self.other = self.other, self.striker

    def facing(self):
        return self.striker

    def score(self, name):
        return self.runs[name]


def express_route(head):
    """A linked list holds the stops of a train. Unlink the 2nd, 4th, 6th stop and so on, but always keep the last stop. Return the head:
    1, 2, 3, 4 becomes 1, 3, 4. An empty list is None. A node has .value and .next."""
    node = head
    while node is not None and node.next is not None and node.next.next is not None:
        node.next = node.next.next
        node = node.next
    return head


LESSON = Lesson(
    "20_twelfth",
    "20 Twelfth",
    [
        task(
            is_flight_code,
            lambda: [
                ("BA249",),
                ("KL7",),
                ("LH4050",),
                ("",),
                ("AF",),
                ("ba249",),
                ("A3456",),
                ("QF012",),
                ("EK12345",),
                ("SK4B1",),
            ],
            "Check the length first. Then check the letters and the digits separately.",
        ),
        task(
            mark_mistakes,
            lambda: [
                ("", ""),
                ("CDE", "CDE"),
                ("CDEF", "CGE"),
                ("GAB", ""),
                ("EG", "EGBD"),
                ("CEG", "GEC"),
                ("CCGGAAG", "CDGGAB"),
            ],
            "Go through the positions of tune. Check that played is long enough before you look in it.",
        ),
        task(
            overdue_fines,
            lambda: [
                ({}, 10),
                ({"Emma": ("Raj", 8)}, 10),
                ({"Dune": ("Mia", 15)}, 10),
                ({"Holes": ("Mia", 10)}, 10),
                ({"Heidi": ("Tom", 3)}, 30),
                ({"Emma": ("Raj", 11), "Dune": ("Raj", 9)}, 12),
                (
                    {
                        "Kim": ("Ola", 2),
                        "Holes": ("Tom", 19),
                        "Heidi": ("Ola", 16),
                        "Emma": ("Tom", 25),
                    },
                    20,
                ),
            ],
            "Work out the fine for one book, limit it, and then add it to the member's total.",
        ),
        task(
            swap_ingredients,
            lambda: [
                ({}, {}),
                ({"rice": 200, "peas": 80}, {}),
                ({"butter": 50, "flour": 250}, {"butter": "oil"}),
                ({"oats": 90}, {"milk": "water"}),
                ({"honey": 30, "sugar": 100}, {"honey": "sugar"}),
                ({"ham": 60, "pasta": 300, "beef": 120}, {"ham": "tofu", "beef": "tofu"}),
                ({"cream": 150, "milk": 400}, {"cream": "milk", "milk": "water"}),
            ],
            "Start with an empty dictionary. For each ingredient, decide on its name first.",
        ),
        task(
            jars_of_jam,
            lambda: [(0, 3), (2, 5), (4, 4), (9, 3), (5, 3), (15, 4), (10, 2)],
            "Eat just enough jars for one trade. How many full jars do you have then?",
        ),
        task(
            shelve_book,
            lambda: [
                ([], 510),
                ([300], 120),
                ([300], 820),
                ([100, 400], 250),
                ([150, 620, 940], 620),
                ([200, 330, 510], 900),
                ([110, 230, 230, 570, 780, 910], 640),
            ],
            "Either the new book goes first, or the first book stays and the rest is a smaller problem.",
        ),
        task(
            lap_leaders,
            lambda: [
                ([[], []],),
                ([[61, 64, 60]],),
                ([[70], [66]],),
                ([[60, 65], [60, 65]],),
                ([[58, 66], [65, 63]],),
                ([[60, 70, 61], [62, 63, 69], [64, 65, 59]],),
                ([[72, 68, 70, 60], [69, 75, 62, 71], [71, 70, 70, 70]],),
            ],
            "Keep a total for each runner. Let the outer loop go over the laps.",
        ),
        task(
            round_trip_cost,
            lambda: [
                ([], []),
                ([80], [60]),
                ([50, 70], [90, 40]),
                ([90, 30, 80], [70, 20, 60]),
                ([40, 95, 85, 99], [75, 90, 80, 35]),
                ([60, 75, 55, 20], [15, 50, 70, 85]),
                ([640, 700, 580, 610, 900], [500, 720, 690, 810, 750]),
            ],
            "For each day out, try only the days after it for the flight back.",
        ),
        class_task(
            Batters,
            [
                "b = Batters('Asha', 'Ben'); b.facing(); b.score('Asha'); b.score('Ben')",
                "b = Batters('Asha', 'Ben'); b.ball(4); b.ball(2); b.facing(); b.score('Asha')",
                "b = Batters('Kit', 'Jo'); b.ball(1); b.facing(); b.score('Kit'); b.score('Jo')",
                "b = Batters('Kit', 'Jo'); b.ball(3); b.ball(2); b.facing(); b.ball(1); b.facing(); b.ball(4); b.facing(); b.score('Jo')",
                "b = Batters('Mo', 'Eve'); b.ball(0); b.ball(2); b.ball(0); b.ball(0); b.ball(4); b.facing(); b.ball(0); b.facing()",
                "b = Batters('Mo', 'Eve'); b.ball(2); b.ball(2); b.ball(4); b.ball(6); b.ball(2); b.ball(1); b.facing(); b.score('Mo')",
                "b = Batters('Mo', 'Eve'); b.ball(2); b.ball(0); b.ball(4); b.ball(0); b.ball(0); b.ball(2); b.ball(6); b.ball(0); b.ball(0); b.ball(2); b.ball(4); b.ball(0); b.facing(); b.score('Mo'); b.score('Eve')",
                "a = Batters('Mo', 'Eve'); a.ball(6); b = Batters('Mo', 'Kit'); b.score('Mo'); a.score('Mo')",
            ],
            "Give the runs first. Then test the two reasons to change places, one after the other.",
        ),
        task(
            express_route,
            lambda: [
                (chain([]),),
                (chain(["Ely"]),),
                (chain(["Ely", "York"]),),
                (chain(["Bath", "Derby", "Hull"]),),
                (chain([1, 2, 3, 4]),),
                (chain([12, 7, 30, 18, 5]),),
                (chain([3, 8, 6, 11, 9, 4, 15, 2]),),
            ],
            "Skip the next node only when there is another node after it.",
        ),
    ],
)
