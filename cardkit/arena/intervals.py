"""The confidence interval for a bot's share of the wins."""

import math
from collections.abc import Sequence
from statistics import fmean

PAR = 0.25
_Z = 1.96
# The variance of a deal's share if its four games were unrelated and won at par.
_USUAL_VARIANCE = PAR * (1 - PAR) / 4
_PRIOR_DEALS = 2


def interval(shares: Sequence[float]) -> tuple[float, float, float]:
    """Return the mean of the deals' shares, and the ends of its 95% interval.

    The four games of a deal are related, so the deal is the unit. Two made-up deals of the usual
    spread keep a few deals that happen to agree from looking certain.
    """
    mean = fmean(shares)
    squares = sum((share - mean) ** 2 for share in shares) + _PRIOR_DEALS * _USUAL_VARIANCE
    freedom = len(shares) - 1 + _PRIOR_DEALS
    t = _Z + (_Z**3 + _Z) / (4 * freedom)  # Student's t, to the first order.
    margin = t * math.sqrt(squares / freedom / len(shares))
    return mean, max(0.0, mean - margin), min(1.0, mean + margin)
