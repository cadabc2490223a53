"""Find the sets of fingerprints that have too much in common, in time linear in their number.

A fingerprint weighs 1 if only the two sets have it, and less the more others do. Copies would make
their own fingerprints look common, so a *family* of near copies can be counted as one.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

Fingerprints = Collection[int]

# A set is compared with so many earlier ones. In a larger ring, not every pair is listed.
_MOST_COMPARED = 10
# A set that shares this much with the model says nothing of what others would write.
_FROM_THE_MODEL = 0.5
# A small class is weighed as if it had so many further students, who share nothing.
_IMAGINED_OTHERS = 20


@dataclass(frozen=True)
class Threshold:
    """What two sets must share: so much weight, which is such a part of the lighter set.

    The higher the `steepness`, the sooner a fingerprint loses its weight as others have it too.
    Two sets that share `family` of the larger are counted once. With None, every set counts.
    """

    weight: float
    share: float
    steepness: int
    family: float | None


PROGRAM = Threshold(weight=28, share=0.55, steepness=1, family=0.5)
# The tasks of a workbook say much of what to write, so independent answers are more alike.
WORKBOOKS = Threshold(weight=35, share=0.85, steepness=3, family=0.8)
ANSWER = Threshold(weight=50, share=0.7, steepness=3, family=None)


class Match(NamedTuple):
    """The places of two sets in their list, and their share. `second` is None for the model."""

    first: int
    second: int | None
    share: float


def matches_among(
    sets: Sequence[Fingerprints], model: Fingerprints, threshold: Threshold
) -> Iterator[Match]:
    """Yield the sets that are too like the `model`, and the pairs that are too alike besides.

    The model is a worked answer. Anyone can read that, so it is no evidence about a pair.
    """
    model = frozenset(model)
    candidates = _candidates(sets, model, threshold.weight)
    voters = _one_of_each_family(sets, candidates, threshold.family) if threshold.family else sets
    voters = [found for found in voters if _overlap(set(found), model) < _FROM_THE_MODEL]
    weights = _weights(voters, threshold.steepness)

    def weigh(found: Fingerprints) -> float:
        return math.fsum([weights.get(fingerprint, 1) for fingerprint in found])

    def is_enough(shared: float, whole: float) -> bool:
        return shared >= max(threshold.weight, threshold.share * whole)

    own_weights, models_weight = [], weigh(model)
    for place, found in enumerate(sets):
        own = set(found) - model
        own_weights.append(weigh(own))
        shared = weigh(model.intersection(found))
        if is_enough(shared, lighter := min(models_weight, shared + own_weights[place])):
            yield Match(place, None, shared / lighter)
        for other in candidates[place]:
            shared = weigh(own.intersection(sets[other]))
            if is_enough(shared, lighter := min(own_weights[place], own_weights[other])):
                yield Match(other, place, shared / lighter)


def _candidates(
    sets: Sequence[Fingerprints], model: frozenset[int], least: float
) -> list[list[int]]:
    """Return, for each set, the earlier ones that have the most of its fingerprints.

    A fingerprint remembers only its latest holders, so a rare one remembers them all.
    """
    holders: dict[int, tuple[int, ...]] = defaultdict(tuple)
    candidates = []
    for place, found in enumerate(sets):
        votes: list[int] = []
        if len(own := set(found) - model) >= least:
            for fingerprint in own:
                votes += (earlier := holders[fingerprint])
                holders[fingerprint] = (place, *earlier[: _MOST_COMPARED - 1])
        candidates.append([other for other, _ in Counter(votes).most_common(_MOST_COMPARED)])
    return candidates


def _one_of_each_family(
    sets: Sequence[Fingerprints], candidates: Sequence[Sequence[int]], least: float
) -> list[Fingerprints]:
    """Return one set from each family of near copies.

    A set must be like a family's first member, or a chain of likenesses would join everyone.
    """
    heads: list[int] = []
    for place, found in enumerate(sets):
        own, theirs = set(found), dict.fromkeys(heads[other] for other in candidates[place])
        heads.append(next((head for head in theirs if _overlap(own, sets[head]) >= least), place))
    return [sets[head] for head in set(heads)]


def _overlap(first: set[int], second: Fingerprints) -> float:
    """Return how much of the larger set is in the other."""
    return len(first.intersection(second)) / max(len(first), len(second), 1)


def _weights(sets: Sequence[Fingerprints], steepness: int) -> Mapping[int, float]:
    """Return the inverse frequency, from 0 to 1, of each fingerprint that over two sets have."""
    counts = Counter(fingerprint for found in sets for fingerprint in found)
    size = len(sets) + _IMAGINED_OTHERS
    common = ((found, count) for found, count in counts.items() if count > 2)
    return {found: (1 - math.log(count - 1, size)) ** steepness for found, count in common}
