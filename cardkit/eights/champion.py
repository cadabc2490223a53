"""The strongest opponent. It counts cards, remembers who drew on what, and looks a round ahead.

Each possible move is described by a few numbers, its features. The move's score is the sum of
each feature times its weight, and the move with the best score is played.
"""

from cardkit.eights.rules import PLAYERS, WILD
from cardkit.eights.view import View
from cardkit.playing_cards import SUITS, Card, full_deck

Play = tuple[Card, str]  # A card, and the suit that is in force after it.
Numbers = dict[str, float]  # One number for each suit, or for each feature.

# `python -m benchmarks.tune_champion` prints these. `features` says what each name means.
WEIGHTS = {
    "eight": -0.56,
    "eight_late": -3.44,
    "cover": 1.91,
    "rank_links": 0.5,
    "suit_pairs": 0.52,
    "follow": 0.46,
    "follow_last": 1.39,
    "last_lacks": 1.05,
    "leaders_draw": 1.81,
    "next_draws": 0.53,
    "all_draws": -0.84,
    "survive": 3.43,
    "stock_win": 1.61,
    "stock_loss": -0.66,
}
DECK = full_deck()


def suit_beliefs(view: View) -> list[Numbers]:
    """For each seat, say how likely each suit seems: 1 is ordinary, and 0 means "has none"."""
    seats = [dict.fromkeys(SUITS, 1.0) for _ in range(PLAYERS)]
    in_force, last_action = view.pile[0].suit, ""
    for seat, action, card, suit in view.moves:
        belief = seats[seat]
        if action == "name":
            belief[suit] += 3  # Players name a suit that they hold.
        elif action == "play" and card and card.rank != WILD:
            belief[in_force] /= 2  # They used up a card of the suit, or they had none.
        else:
            if action == last_action == "draw":  # They kept a card, and it is of another suit.
                for other in SUITS:
                    belief[other] += 0.25
            belief[in_force] = 0  # A draw or an eight shows that they had none of the suit.
        in_force, last_action = suit, action
    return seats


class Clues:
    """What we can tell about the cards that we have not seen."""

    def __init__(self, view: View) -> None:
        seen = {*view.hand, *view.pile}
        unseen = [card for card in DECK if card not in seen]
        self.plain = [card for card in unseen if card.rank != WILD]
        self.eights = len(unseen) - len(self.plain)
        self.total = len(unseen)
        self.ranks = [card.rank for card in self.plain]
        suits = [card.suit for card in self.plain]
        self.suits = {suit: suits.count(suit) for suit in SUITS}
        # For the three others, in their order of play: hand size, and chance to lack each suit.
        others = [(view.seat + step) % PLAYERS for step in range(1, PLAYERS)]
        self.sizes = [view.hand_sizes[seat] for seat in others]
        self.lacks: list[Numbers] = []
        seats = suit_beliefs(view)
        for seat, size in zip(others, self.sizes, strict=True):
            odds = {suit: seats[seat][suit] * self.suits[suit] for suit in SUITS}
            total = sum(odds.values()) or 1
            self.lacks.append({suit: (1 - odds[suit] / total) ** size for suit in SUITS})


def forecast(clues: Clues, card: Card, suit: str) -> tuple[list[float], Numbers]:
    """Return the chance that each of the others must draw, and that each suit comes back to us."""
    in_force = dict.fromkeys(SUITS, 0.0) | {suit: 1.0}
    same_rank = clues.ranks.count(card.rank)
    draws = []
    for size, lacks in zip(clues.sizes, clues.lacks, strict=True):
        no_rank_or_eight = max(0, 1 - (same_rank + clues.eights) / clues.total) ** size
        draw = changed = 0.0
        for name, count in clues.suits.items():
            stuck = lacks[name] * no_rank_or_eight
            # A player who holds the suit, or draws, may follow it or may match the rank.
            stays = (1 - lacks[name] + stuck) * count / (count + same_rank or 1)
            draw += in_force[name] * stuck
            changed += in_force[name] * (1 - stays)
            in_force[name] *= stays
        for name, count in clues.suits.items():
            in_force[name] += changed * count / (len(clues.plain) or 1)
        draws.append(draw)
        same_rank = 2  # We cannot know the later top cards, so we take a typical number.
    return draws, in_force


def features(view: View, clues: Clues, card: Card, suit: str) -> Numbers:
    """Describe one move. Whatever is divided by `left` counts for more as our hand shrinks."""
    left, plain = len(view.hand) - 1, len(clues.plain) or 1
    kept = [held for held in view.hand if held != card and held.rank != WILD]
    suits, ranks = [held.suit for held in kept], {held.rank for held in kept}
    covered = [other.suit for other in clues.plain if other.suit in suits or other.rank in ranks]
    has_eight = any(held.rank == WILD for held in view.hand)
    draws, in_force = forecast(clues, card, suit)
    follow = _chance_to_follow(clues, in_force, suits, covered)

    fits = clues.suits[suit] + clues.ranks.count(card.rank) + clues.eights
    takes_the_stock = (1 - fits / clues.total) ** max(0, view.stock_size - 1)
    leaders_draw, survive = _hold_on_the_leaders(clues, draws)
    stock_win = _win_on_an_empty_stock(view, clues, draws, takes_the_stock)

    return {
        "eight": card.rank == WILD,  # We spend an eight.
        "eight_late": (card.rank == WILD) / left,  # We spend it when we are nearly out.
        "cover": len(covered) / plain,  # The share of unseen cards that we could play on.
        "rank_links": sum(map(clues.ranks.count, ranks)) / plain,  # The same, by rank alone.
        "suit_pairs": sum(suits.count(name) > 1 for name in SUITS) / left,  # Suits held twice.
        "follow": follow,  # The chance that we can play next turn without an eight.
        "follow_last": follow if left == 1 else 0,  # The same, when that would win the game.
        # The player just before us lacks the suit, and we have no eight.
        "last_lacks": 0 if has_eight else clues.lacks[-1][suit] / left,
        "leaders_draw": leaders_draw,  # The others draw, above all those with few cards.
        "next_draws": draws[0] / left,  # The next player draws.
        "all_draws": sum(draws) / left,  # Anyone draws, however many cards they hold.
        "survive": survive / left,  # Nobody goes out before our next turn.
        "stock_win": stock_win,  # The stock runs out this round, and we have the fewest cards.
        "stock_loss": sum(draws) * takes_the_stock - stock_win,  # It runs out, and we do not.
    }


def _chance_to_follow(
    clues: Clues, in_force: Numbers, suits: list[str], covered: list[str]
) -> float:
    """Return the chance that we hold the suit that comes back to us, or else match its card."""
    follow = 0.0
    for name, chance in in_force.items():
        follow += chance * (1 if name in suits else covered.count(name) / (clues.suits[name] or 1))
    return follow


def _hold_on_the_leaders(clues: Clues, draws: list[float]) -> tuple[float, float]:
    """Return the others' draws for each card that they hold, and the chance that none goes out."""
    leaders_draw, survive = 0.0, 1.0
    for turn, size in enumerate(clues.sizes):
        leaders_draw += draws[turn] / size
        if size == 1:
            survive *= draws[turn]
    return leaders_draw, survive


def _win_on_an_empty_stock(
    view: View, clues: Clues, draws: list[float], takes_the_stock: float
) -> float:
    """Return the chance that another player draws the last card, and we then hold the fewest."""
    left, chance = len(view.hand) - 1, 0.0
    for turn, size in enumerate(clues.sizes):
        # If this player takes the whole stock, those before have each played one card.
        played = [earlier - 1 for earlier in clues.sizes[:turn]]
        fewest = min(*played, size + view.stock_size - 1, *clues.sizes[turn + 1 :])
        if left <= fewest:
            chance += draws[turn] * takes_the_stock * (1 if left < fewest else 0.5)
    return chance


def score(described: Numbers, weights: Numbers) -> float:
    """Add up the weighted features. Rounding makes equal moves tie in every version of Python."""
    return round(sum(weights[name] * value for name, value in described.items()), 9)


def options(view: View) -> list[Play]:
    """List our moves. One eight is as good as another, but it can name any suit."""
    plays = [(card, card.suit) for card in view.playable if card.rank != WILD]
    eights = [card for card in view.playable if card.rank == WILD]
    return plays + [(card, suit) for card in eights[:1] for suit in SUITS]


def champion_bot(view: View) -> Play:
    """Play the move with the best score."""
    plays = options(view)
    if len(plays) == 1 or len(view.hand) == 1:
        return plays[0]
    clues = Clues(view)
    return max(plays, key=lambda play: score(features(view, clues, *play), WEIGHTS))
