"""Each bot of the ladder against three assignment bots, on deals that nothing was tuned on.

Run from the checkout: python -m benchmarks.champion
"""

import sys

from cardkit.arena.tournament import Tournament
from cardkit.eights import champion_bot, longest_suit_bot, my_bot, random_bot
from cardkit.eights.rules import PLAYERS

GAMES, SEED, LEAST = 100_000, 2026, 0.28
TUNED_BELOW = 10**9


def main() -> int:
    """Print each share with its 95% interval."""
    for bot in (random_bot, longest_suit_bot, my_bot, champion_bot):
        contest = Tournament([bot], SEED)
        for _ in range(GAMES // PLAYERS):
            contest.play_deal()
        if min(record.seed for record in contest.records) < TUNED_BELOW:
            sys.exit("This tournament has a deal that the champion may have been tuned on.")
        (row,) = (row for row in contest.standings() if row.name == bot.__name__)
        print(f"{row.name:18}{row.share:.2%}, from {row.low:.2%} to {row.high:.2%}", flush=True)
    print(f"{GAMES:,} games each. The champion's target is at least {LEAST:.0%}.")
    return int(row.share < LEAST)


if __name__ == "__main__":
    sys.exit(main())
