"""`simulate`: one construct, one shuffle a hand, and an honest tally."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

from cardkit import blackjack
from cardkit.authoring import Case, Exercise, Mistake, Objection, Symptom, Trial, matches_expected
from cardkit.blackjack import hand_value
from cardkit.blackjack.dealer import BEST, STANDS_ON, play_hands
from cardkit.checker import Stage
from cardkit.checker.exercise import CustomKind
from cardkit.checker.verdict import USES_REFERENCE
from cardkit.course.blackjack.spy_deck import SPARE_HANDS, Enough, SpyDeck
from cardkit.course.common.mistakes import tested_on
from cardkit.playing_cards import Card
from cardkit.report import Block, side_by_side
from cardkit.runner import Renew
from cardkit.runner.values import plain

_WRITTEN = {"construct": "construct_deck()", "shuffle": "shuffle()"}


class _SimulationStage(Stage):
    """The arguments are the seed of a new, empty deck, and the number of hands."""

    effort = 420

    def perform(self, function: Callable[..., Any], arguments: list[Any], renew: Renew) -> Any:
        seed, hands = arguments
        self.deck = SpyDeck(seed, most_shuffles=2 * hands + SPARE_HANDS)
        self.cut_short = True
        with suppress(Enough):
            counts = function(self.deck, hands)
            self.cut_short = False
            return _without_zeros(plain(counts))

    def call(self, trial: Trial) -> str:
        return f"`simulate(deck, {trial.before.hands})`, on a new, empty deck"

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterator[Block]:
        lines = []
        for dealing, calls in groupby(self.deck.calls, lambda call: isinstance(call, Card)):
            if dealing:
                lines.append(f"deal(): {' '.join(map(repr, calls))}")
            else:
                lines += [_WRITTEN[str(call)] for call in calls]
        text = "\n".join(lines if len(lines) <= 10 else [*lines[:10], "… and so on"])
        yield side_by_side(("What your code asked of the deck", text or "nothing", None))
        if self.deck.calls.count("shuffle") == trial.before.hands:
            yield from comparison


def _without_zeros(counts: Any) -> Any:
    """A score that never came may be listed or not."""
    if not isinstance(counts, dict):
        return counts
    kept = {score: count for score, count in counts.items() if count != 0}
    return dict(sorted(kept.items(), key=lambda item: str(item[0])))


_WRONG_NUMBER = Mistake(
    "wrong-number-of-hands",
    "Your function does not play the number of hands that it was asked for.",
    advice={r"\brange\(": "`range(hands)` gives exactly that many turns."},
)


def _hands_dealt(trial: Trial) -> list[list[Card]]:
    """The cards that were dealt after each shuffle."""
    hands: list[list[Card]] = []
    for call in trial.stage.deck.calls:
        if call == "shuffle":
            hands.append([])
        elif isinstance(call, Card) and hands:
            hands[-1].append(call)
    return hands


def _misuse(trial: Trial) -> Objection:
    deck, wanted, hands = trial.stage.deck, trial.before.hands, _hands_dealt(trial)
    calls = deck.calls
    if not calls:
        if trial.value:
            return Mistake(
                "ignores-the-deck",
                "The deck that your function was given is never used. Work with the parameter, so "
                "that the caller can choose the deck.",
            )
        return "Your function does nothing with the deck."
    if calls.count("construct") > 1:
        return Mistake(
            "constructs-for-each-hand",
            "The deck is constructed more than once. Once is enough, before the loop, because "
            "`shuffle` takes the dealt cards back.",
        )
    if not deck.dealt:
        return "Your function deals no cards from the deck." if hands else _WRONG_NUMBER
    if not hands:
        return Mistake(
            "never-shuffles",
            "The deck is never shuffled. Each hand needs a call of `deck.shuffle()` before it.",
        )
    if calls[calls.index(deck.dealt[0]) - 1] != "shuffle":
        return Mistake(
            "shuffles-too-late",
            "The first hand is dealt from a deck that is still in order. Shuffle before each hand.",
        )
    if trial.stage.cut_short:
        return _WRONG_NUMBER
    if not all(hands):
        return Mistake(
            "shuffles-too-often",
            "One fair shuffle before each hand is enough. A second only costs time.",
        )
    if any(_is_more_than_a_hand(hand) for hand in hands):
        if len(hands) == 1 < wanted:
            return Mistake(
                "shuffles-only-once",
                "The deck is shuffled only once, so it gets thinner with each hand and will soon "
                "run out. Every hand starts from all 52 cards. Which line belongs inside the loop?",
            )
        return Mistake(
            "plays-twice",
            "More than one hand is dealt after a shuffle. Each needs a shuffle of its own.",
            advice={
                r"(?s)play_dealer\(.*play_dealer\(": (
                    "Each call of `play_dealer` deals a new hand, so call it once and keep the "
                    "score."
                )
            },
        )
    return _WRONG_NUMBER if len(hands) != wanted else None


def _is_more_than_a_hand(cards: list[Card]) -> bool:
    """Whether a whole second hand follows the first. A dealer's own slip adds less."""
    ends = (n for n in range(len(cards) + 1) if hand_value(cards[:n]) >= STANDS_ON)
    rest = cards[next(ends, len(cards)) :]
    return any(hand_value(rest[:n]) >= STANDS_ON for n in range(len(rest) + 1))


def _judge(trial: Trial) -> Objection:
    if misuse := _misuse(trial):
        return misuse
    if trial.value is not None and not isinstance(trial.value, dict):
        return Mistake(
            "not-a-dictionary", "The result must be a dictionary, with a score for each key."
        )
    return matches_expected(trial)


def _tallies(tally: Callable[[Counter[int]], dict[Any, Any]]) -> Symptom:
    """The deck is used rightly, and the result is `tally` of the true counts."""
    return lambda t: not _misuse(t) and t.value == tally(Counter(map(hand_value, _hands_dealt(t))))


_MISTAKES = [
    Mistake(
        "never-constructs",
        "The deck that your function is given is still empty. Construct it first.",
        error="^IndexError",
        in_first_failure=lambda t: "construct" not in t.stage.deck.calls,
    ),
    Mistake(
        "keeps-the-none",
        "Your code has `None` where it needs the deck.",
        error=r"^AttributeError: 'NoneType' object has no attribute '(deal|shuffle)'",
        advice={
            r"= \w+\.(shuffle|construct_deck)\(|\)\.shuffle\(": (
                "`construct_deck` and `shuffle` change the deck itself, and return nothing."
            )
        },
    ),
    Mistake(
        "missing-key",
        "A score has no count yet when your code looks it up. What should each count from 17 to "
        "26 start as?",
        error=r"^KeyError: \d\d$",
        advice={r"\brange\(17, 26\)": "`range` leaves out its upper limit."},
    ),
    Mistake(
        "count-stuck-at-one",
        "No count ever gets past 1. Each hand must add 1 to the old count.",
        in_every_trial=_tallies(lambda counts: dict.fromkeys(counts, 1)),
        advice={r"= \+1\b": "`=+ 1` replaces it, and `+= 1` adds to it."},
    ),
    Mistake(
        "first-count-is-zero",
        "Every count is 1 too small. When a score comes for the first time, that hand counts.",
        in_every_trial=_tallies(lambda counts: {s: n - 1 for s, n in counts.items() if n > 1}),
    ),
    Mistake(
        "leaves-out-busts",
        "The hands that went over 21 are not counted. Each of 22 to 26 has its own count.",
        in_every_trial=_tallies(lambda counts: {s: n for s, n in counts.items() if s <= BEST}),
    ),
    Mistake(
        "text-keys",
        'Your keys are text, such as `"17"`. Use the score itself, which is a number.',
        in_every_trial=_tallies(lambda counts: {str(s): n for s, n in counts.items()}),
    ),
]

EXERCISE = Exercise(
    reference=blackjack.simulate,
    kind=CustomKind(stage=_SimulationStage),
    cases=lambda rng: [
        *(Case(1, hands) for hands in (1, 2, 3, 12)),
        *(Case(rng.getrandbits(32), hands) for hands in (rng.randint(20, 40), 200)),
    ],
    judge=_judge,
    off_limits={blackjack.simulate_fast: USES_REFERENCE, play_hands: USES_REFERENCE},
    praise="One construct, one shuffle before each hand, and every hand counted.",
    hints=[
        "Sort the jobs into two groups: those done once, and those done for every hand.",
        "The lesson's tally of dice has the same shape. Here one turn is a shuffle and a hand.",
        "Outline: construct the deck, and make a count of 0 for each score from 17 to 26. For "
        "each hand: shuffle, play, and add 1 to that score's count. Return the counts.",
    ],
    mistakes=tested_on(lambda t: t.finished, _MISTAKES),
)
