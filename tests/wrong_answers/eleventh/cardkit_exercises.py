from cardkit.authoring import Lesson
from tests.wrong_answers.tasks import chain, class_task, task


def hide_email(address):
    """address has exactly one '@', with at least one character before it. Return it with '*' for each character before the '@',
    except the first and the last of them: 'maria@uni.edu' gives 'm***a@uni.edu'."""
    at = address.index("@")
    if at <= 2:
        return address
    return address[0] + "*" * (at - 2) + address[at - 1 :]


def vowel_groups(word):
    """Return how many groups of vowels (a, e, i, o, u) word has. Vowels next to each other make one group, so 'boat' gives 1
    and 'banana' gives 3. Capitals are vowels too."""
    groups = 0
    inside = False
    for letter in word.lower():
        if letter in "aeiou":
            if not inside:
                groups += 1
            inside = True
        else:
            inside = False
    return groups


def league_points(matches):
    """Each match is (home, away, home_goals, away_goals). Return a dictionary from every team that played to its points.
    A win gives 3 points, a draw gives 1 and a loss gives 0."""
    points = {}
    for home, away, home_goals, away_goals in matches:
        points.setdefault(home, 0)
        points.setdefault(away, 0)
        if home_goals > away_goals:
            points[home] += 3
        elif home_goals < away_goals:
            points[away] += 3
        else:
            points[home] += 1
            points[away] += 1
    return points


def room_clashes(bookings):
    """bookings maps each club to a room number. Return a dictionary from each room that two or more clubs booked to a list of
    those clubs, in alphabetical order. Leave bookings as it is."""
    by_room = {}
    for club, room in bookings.items():
        by_room.setdefault(room, []).append(club)
    clashes = {}
    for room, clubs in by_room.items():
        if len(clubs) > 1:
            clashes[room] = sorted(clubs)
    return clashes


def hop_ways(steps):
    """A frog goes up stairs in hops of 1, 2 or 3 steps. Return in how many ways it can go up exactly steps >= 0 steps. Order counts,
    so 3 gives 4 (1+1+1, 1+2, 2+1 and 3). 0 gives 1. Use recursion."""
    if steps < 0:
        return 0
    if steps == 0:
        return 1
    return hop_ways(steps - 1) + hop_ways(steps - 2) + hop_ways(steps - 3)


def split_into(items, size):
    """Return items cut into a list of lists of size >= 1 items each. The last may be shorter: [1, 2, 3] and 2 give [[1, 2], [3]].
    An empty list gives []. Leave items as it is. Use recursion."""
    if not items:
        return []
    return [items[:size]] + split_into(items[size:], size)


def close_pairs(numbers, gap):
    """Return how many pairs of positions in numbers hold values that differ by at most gap >= 0. Count each pair once:
    [1, 5, 2] and 1 give 1."""
    count = 0
    for i in range(len(numbers)):
        for j in range(i + 1, len(numbers)):
            if abs(numbers[i] - numbers[j]) <= gap:
                count += 1
    return count


def seats_together(hall, party):
    """hall is a list of rows, where 0 is a free seat and 1 is a taken seat. Rows may differ in length. Find the first place with
    party >= 1 free seats side by side in one row. Return the tuple (row, seat) of indexes where it starts, or None if there is none."""
    for row in range(len(hall)):
        free = 0
        for seat in range(len(hall[row])):
            if hall[row][seat] == 0:
                free += 1
            else:
                free = 0
            if free == party:
                return (row, seat - party + 1)
    return None


class Auction:
    """Auction(start) begins with no bids. bid(name, amount) accepts a bid and returns True, or changes nothing and returns False.
    The first accepted bid must be at least start, and each later one must be above the best so far.
    price() returns the best bid, or start if there is none. leader() returns the name of the best bidder, or None."""

    def __init__(self, start):
        self.best = start
        self.name = None

    def bid(self, name, amount):
        if amount < self.best or (amount == self.best and self.name is not None):
            return False
        self.best = amount
        self.name = name
        return True

    def price(self):
        return self.best

    def leader(self):
        return self.name


def keep_first(head, n):
    """Cut a linked list after its first n >= 0 nodes, and return the head. A list of n nodes or fewer stays as it is.
    An empty list is None, so n = 0 gives None. A node has .value and .next."""
    if n == 0:
        return None
    node = head
    position = 1
    while node is not None and position < n:
        node = node.next
        position += 1
    if node is not None:
        node.next = None
    return head


LESSON = Lesson(
    "19_practice",
    "19 Practice",
    [
        task(
            hide_email,
            lambda: [
                ("maria@uni.edu",),
                ("tom@mail.org",),
                ("jo@uni.edu",),
                ("x@lab.net",),
                ("hannah@home.net",),
                ("li.wei42@cs.uni.edu",),
                ("info@info.org",),
            ],
            "Find the '@' first. Then work out how many stars you need.",
        ),
        task(
            vowel_groups,
            lambda: [
                ("",),
                ("cat",),
                ("rhythm",),
                ("boat",),
                ("banana",),
                ("Idea",),
                ("queue",),
                ("Beautiful",),
            ],
            "A group starts at a vowel that has no vowel just before it.",
        ),
        task(
            league_points,
            lambda: [
                ([],),
                ([("Hull", "York", 2, 0)],),
                ([("Hull", "York", 1, 3)],),
                ([("Bath", "Ely", 0, 0)],),
                ([("Hull", "York", 1, 0), ("York", "Hull", 2, 4)],),
                (
                    [
                        ("Bath", "Ely", 3, 1),
                        ("Ely", "Hull", 2, 2),
                        ("Hull", "Bath", 1, 0),
                        ("York", "Bath", 1, 1),
                    ],
                ),
            ],
            "Make sure that both teams are in the dictionary before you give any points.",
        ),
        task(
            room_clashes,
            lambda: [
                ({},),
                ({"chess": 4},),
                ({"art": 1, "judo": 2},),
                ({"chess": 4, "drama": 4},),
                ({"yoga": 7, "film": 2, "choir": 7},),
                ({"judo": 3, "art": 3, "maths": 3},),
                ({"quiz": 12, "band": 5, "dance": 12, "film": 9, "poetry": 5, "chess": 12},),
            ],
            "First collect the clubs for every room. Then keep the rooms with more than one.",
        ),
        task(
            hop_ways,
            lambda: [(0,), (1,), (2,), (3,), (4,), (6,), (10,)],
            "Think about the first hop. How many steps are left after each choice?",
        ),
        task(
            split_into,
            lambda: [
                ([], 3),
                ([7], 1),
                ([4, 9], 5),
                ([1, 2, 3], 2),
                ([5, 6, 7, 8], 2),
                (["a", "b", "c"], 1),
                ([3, 1, 4, 1, 5, 9, 2, 6], 3),
            ],
            "Take the first piece, and let the recursive call cut up the rest.",
        ),
        task(
            close_pairs,
            lambda: [
                ([], 2),
                ([5], 3),
                ([1, 5, 2], 1),
                ([10, 20, 30], 4),
                ([9, 7], 2),
                ([4, 4, 4, 4], 0),
                ([-2, 6, 1, 15, 3, 8, 0], 3),
            ],
            "Start the inner loop just after the position of the outer loop.",
        ),
        task(
            seats_together,
            lambda: [
                ([], 1),
                ([[1, 0, 1]], 1),
                ([[0, 0, 0]], 2),
                ([[0, 1, 0]], 2),
                ([[1, 1, 0], [0, 1, 1]], 2),
                ([[1, 0, 1, 0], [1, 1, 0, 0]], 2),
                ([[0, 0], [0, 1, 0, 0, 0, 1], [0, 0, 0, 0]], 3),
            ],
            "Count the free seats in a row. Start again at a taken seat and at each new row.",
        ),
        class_task(
            Auction,
            [
                "a = Auction(10); a.price(); a.leader()",
                "a = Auction(10); a.bid('Al', 15); a.price(); a.leader()",
                "a = Auction(20); a.bid('Al', 5); a.price(); a.leader()",
                "a = Auction(20); a.bid('Bo', 20); a.leader()",
                "a = Auction(5); a.bid('Al', 8); a.bid('Bo', 8); a.leader()",
                "a = Auction(5); a.bid('Cy', 9); a.bid('Al', 14); a.bid('Bo', 11); a.price(); a.leader(); a.bid('Cy', 30); a.leader()",
                "a = Auction(10); b = Auction(3); a.bid('Di', 12); b.price(); b.leader()",
            ],
            "Keep the best bid and its bidder. Change them only when you accept a bid.",
        ),
        task(
            keep_first,
            lambda: [
                (chain([]), 2),
                (chain([7]), 1),
                (chain([4, 9]), 0),
                (chain([4, 9]), 1),
                (chain([5, 8, 2]), 3),
                (chain([5, 8]), 6),
                (chain([6, 1, 6, 13, 8, 11]), 4),
            ],
            "Walk to the last node that you keep, and set its next to None.",
        ),
    ],
)
