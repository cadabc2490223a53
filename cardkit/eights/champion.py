"""The strongest opponent. It counts cards, remembers who drew on what, and looks a round ahead.

Each possible move is described by a few numbers, its features. The move's score is the sum of
each feature times its weight, and the best score is played.
"""

from cardkit.eights.rules import PLAYERS, WILD
from cardkit.eights.view import View
from cardkit.playing_cards import SUITS, Card, full_deck

Play = tuple[Card, str]  # A card, and the suit that is in force after it.
BySuit = dict[str, float]

# Printed by benchmarks/tune_champion.py. `features` says what each name means.
WEIGHTS = {
    "eight": -0.65,
    "eight_late": -3.12,
    "cover": 2.39,
    "suit_pairs": 0.74,
    "follow": 0.4,
    "follow_last": 1.22,
    "hurt": 1.73,
    "delay": -0.56,
    "survive": 3.04,
    "stock_win": 1.28,
}
DECK = full_deck()


def hunches(view: View) -> list[BySuit]:
    """For each seat, how likely each suit seems: 1 is ordinary, and 0 is "has none"."""
    seats = [dict.fromkeys(SUITS, 1.0) for _ in range(PLAYERS)]
    in_force, last_action = view.pile[0].suit, ""
    for seat, action, card, suit in view.moves:
        hunch = seats[seat]
        if action == "name":
            hunch[suit] += 3  # People name a suit that they hold.
        elif action == "draw" and last_action == "draw":
            for other in SUITS:
                hunch[other] += 0.25 * (other != suit)  # The card drawn before did not fit.
        elif card is None or action == "draw" or card.rank == WILD:
            hunch[in_force] = 0  # Who draws, or spends an eight, had nothing in the suit.
        else:
            hunch[in_force] /= 2  # They have used up a card of the suit, or had none.
        in_force, last_action = suit, action
    return seats


class Reading:
    """What counting the cards and watching the others tells us before we move."""

    def __init__(self, view: View) -> None:
        seen = {*view.hand, *view.pile}
        unseen = [card for card in DECK if card not in seen]
        self.total = len(unseen) + 1  # One more, so that we never divide by zero.
        self.plain = [card for card in unseen if card.rank != WILD]
        self.eights = len(unseen) - len(self.plain)
        self.ranks = [card.rank for card in self.plain]
        suits = [card.suit for card in self.plain]
        self.suits = {suit: suits.count(suit) for suit in SUITS}
        # For the three others, in their order of play: hand size, and chance to lack each suit.
        self.sizes: list[int] = []
        self.lacks: list[BySuit] = []
        seats = hunches(view)
        for step in range(1, PLAYERS):
            seat = (view.seat + step) % PLAYERS
            size = view.hand_sizes[seat]
            odds = {suit: seats[seat][suit] * self.suits[suit] for suit in SUITS}
            total = sum(odds.values()) or 1
            self.sizes.append(size)
            self.lacks.append({suit: (1 - odds[suit] / total) ** size for suit in SUITS})


def forecast(reading: Reading, card: Card, suit: str) -> tuple[list[float], BySuit]:
    """Return each other player's chance to have to draw, and each suit's to come round to us."""
    in_force = dict.fromkeys(SUITS, 0.0) | {suit: 1.0}
    same_rank = reading.ranks.count(card.rank)
    draws = []
    for size, lacks in zip(reading.sizes, reading.lacks, strict=True):
        no_way_out = (1 - min(1, (same_rank + reading.eights) / reading.total)) ** size
        stuck = changed = 0.0
        for name, count in reading.suits.items():
            stuck += in_force[name] * lacks[name] * no_way_out
            stays = (1 - lacks[name] * (1 - no_way_out)) * count / (count + same_rank or 1)
            changed += in_force[name] * (1 - stays)
            in_force[name] *= stays
        for name, count in reading.suits.items():
            in_force[name] += changed * count / (len(reading.plain) or 1)
        draws.append(stuck)
        same_rank = 2  # We cannot know the later top cards, so this is a typical number.
    return draws, in_force


def features(view: View, reading: Reading, card: Card, suit: str) -> dict[str, float]:
    """Describe one move, which must not be our last card."""
    left = len(view.hand) - 1
    kept = [held for held in view.hand if held != card and held.rank != WILD]
    suits, ranks = [held.suit for held in kept], {held.rank for held in kept}
    covered = [other.suit for other in reading.plain if other.suit in suits or other.rank in ranks]
    draws, in_force = forecast(reading, card, suit)
    follow = sum(
        chance * (name in suits or covered.count(name) / (reading.suits[name] or 1))
        for name, chance in in_force.items()
    )
    fits = reading.suits[suit] + reading.ranks.count(card.rank) + reading.eights
    stock_ends = (1 - fits / reading.total) ** max(0, view.stock_size - 1)
    hurt, survive, stock_win, sizes = 0.0, 1.0, 0.0, reading.sizes
    for turn, (size, draw) in enumerate(zip(sizes, draws, strict=True)):
        hurt += draw / size
        if size == 1:
            survive *= draw
        ending = [before - 1 for before in sizes[:turn]] + sizes[turn:]
        ending[turn] += view.stock_size - 1
        stock_win += draw * stock_ends * ((left < min(ending)) + (left <= min(ending))) / 2
    return {
        "eight": card.rank == WILD,
        "eight_late": (card.rank == WILD) / left,
        "cover": len(covered) / (len(reading.plain) or 1),
        "suit_pairs": sum(suits.count(name) > 1 for name in SUITS) / left,
        "follow": follow,
        "follow_last": follow * (left == 1),
        "hurt": hurt,
        "delay": sum(draws) / left,
        "survive": survive / left,
        "stock_win": stock_win,
    }


def options(view: View) -> list[Play]:
    """List our moves. One eight is as good as another, but it can name any suit."""
    plays = [(card, card.suit) for card in view.playable if card.rank != WILD]
    eights = [card for card in view.playable if card.rank == WILD]
    return plays + [(card, suit) for card in eights[:1] for suit in SUITS]


def champion_bot(view: View, weights: dict[str, float] = WEIGHTS) -> Play:
    """Play the move with the best score."""
    plays = options(view)
    if len(plays) == 1 or len(view.hand) == 1:
        return plays[0]
    reading = Reading(view)

    def score(play: Play) -> float:
        return sum(weights[name] * value for name, value in features(view, reading, *play).items())

    return max(plays, key=score)
