"""Counts by score, as percentages, as a table and as a chart."""

from collections.abc import Mapping
from fractions import Fraction

from cardkit.blackjack.dealer import BEST, SCORES
from cardkit.common.usage import UsageError


def percentages(counts: Mapping[int, int]) -> dict[int, float]:
    """Return each score's share of the hands, out of 100."""
    if not isinstance(counts, Mapping):
        raise UsageError(f"The counts must be a dictionary, as simulate gives, not {counts!r}.")
    total = sum(counts.values())
    if total <= 0:
        raise UsageError("These counts hold no hands, so there is nothing to share out.")
    return {score: 100 * count / total for score, count in counts.items()}


def format_results(counts: Mapping[int, int], odds: Mapping[int, Fraction] | None = None) -> str:
    """Return the table of counts and percentages, with a column for `odds` if they are given."""
    shares, total = percentages(counts), sum(counts.values())
    every = sorted({*SCORES, *counts})  # A dealer with a bug may reach other scores.
    groups = {str(score): [score] for score in every}
    groups |= {"Bust": [score for score in every if score > BEST], "All": every}
    width = max(len(f"{total:,}"), len("Hands"))
    lines = [f"Score  {'Hands':>{width}}  Percent" + ("    Exact" if odds else "")]
    for title, scores in groups.items():
        count = sum(counts.get(score, 0) for score in scores)
        share = sum(shares.get(score, 0) for score in scores)
        exact = f"  {float(100 * sum(odds.get(s, 0) for s in scores)):7.3f}" if odds else ""
        lines.append(f"{title:>5}  {count:{width},}  {share:7.3f}{exact}")
    rule = "-" * len(lines[0])
    return "\n".join([lines[0], rule, *lines[1:-2], rule, *lines[-2:]])


def plot_results(counts: Mapping[int, int]) -> None:
    """Draw a bar for each score, as high as its percentage of the hands."""
    import matplotlib.pyplot as plt  # Loading it takes a second, so only on first use.

    shares = percentages(counts)
    scores = sorted(shares)
    plt.bar(scores, [shares[score] for score in scores])
    plt.xticks(scores)
    plt.xlabel("The dealer's final score")
    plt.ylabel("Percent of hands")
    plt.title("How the dealer's hands end")
    plt.show()
