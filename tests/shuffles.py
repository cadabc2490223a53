"""Shuffles of a list, as beginners write them. Each takes the list and a source of chance."""


def fair(hand, rng):
    return rng.sample(hand, len(hand))


def swapping(pairs):
    def shuffle(hand, rng):
        for i, j in pairs(len(hand), rng):
            hand[i], hand[j] = hand[j], hand[i]
        return hand

    return shuffle


def downwards(pick, stop=0):
    return swapping(lambda n, rng: ((i, pick(i, n, rng)) for i in range(n - 1, stop, -1)))


def random_swaps(count):
    return swapping(lambda n, rng: (rng.choices(range(n), k=2) for _ in range(count)))


def cut(hand, rng):
    at = rng.randrange(len(hand))
    return hand[at:] + hand[:at]


def riffles(hand, rng):
    for _ in range(7):
        sides = rng.choices((0, 1), k=len(hand))
        halves = iter(hand[: sides.count(0)]), iter(hand[sides.count(0) :])
        hand = [next(halves[side]) for side in sides]
    return hand


def moves_to_the_top(hand, rng):
    for _ in range(150):
        hand.insert(0, hand.pop(rng.randrange(len(hand))))
    return hand


def never_inserts_at_the_end(hand, rng):
    pile = hand[:1]
    for card in hand[1:]:
        pile.insert(rng.randrange(len(pile)), card)
    return pile


BIASED = {
    "any position": swapping(lambda n, rng: ((i, rng.randrange(n)) for i in range(n))),
    "any position, downwards": downwards(lambda i, n, rng: rng.randrange(n)),
    "never stays": downwards(lambda i, n, rng: rng.randrange(i)),
    "stops a turn early": downwards(lambda i, n, rng: rng.randint(0, i), stop=1),
    "never picks the top": downwards(lambda i, n, rng: rng.randint(1, i)),
    "rounds the pick": downwards(lambda i, n, rng: round(rng.random() * i)),
    "takes a remainder": downwards(lambda i, n, rng: rng.randrange(n) % (i + 1)),
    "52 random swaps": random_swaps(52),
    "130 random swaps": random_swaps(130),
    "200 real swaps": swapping(lambda n, rng: (rng.sample(range(n), 2) for _ in range(200))),
    "swaps with the top": swapping(lambda n, rng: ((0, rng.randrange(n)) for _ in range(200))),
    "cut": cut,
    "seven riffles": riffles,
    "moves to the top": moves_to_the_top,
    "never inserts at the end": never_inserts_at_the_end,
    "sorts by keys that tie": lambda hand, rng: sorted(hand, key=lambda _: rng.randint(1, 200)),
}
