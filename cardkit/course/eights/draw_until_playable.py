"""`draw_until_playable`, which has a result, a hand and a stock to get right."""

from collections.abc import Iterator
from random import Random

from cardkit import eights
from cardkit.authoring import Case, Exercise, Mistake, Objection, Symptom, Trial
from cardkit.checker import DIFFERENT
from cardkit.checker.exercise import CustomKind
from cardkit.course.common.hands import same_items
from cardkit.course.common.mistakes import (
    CARDS_SLIDE_UP,
    EACH_POP_TAKES_A_CARD,
    POP_TAKES_THE_LAST,
    REBINDS_HAND,
    REBINDS_STOCK,
    fails_only,
    is_wrong,
)
from cardkit.course.eights.pile_rules import CARD_ERRORS, Rule, on_pile, some_piles, wrong_rules
from cardkit.course.eights.stock_stage import WRONG_STOCK, StockStage, change, result
from cardkit.playing_cards import Card, cards
from cardkit.report import Panel


def _draws(rng: Random) -> Iterator[Case]:
    stocks = ["3H 9D", "2C 3H", "3H", "2C", "", "2C 9D", "2C 3H 9D", "5C 3H 9D", "8S 3H 9D"]
    stocks += ["2C 9D 3H JH", "2C 9D JS", "2C 9D JS 4D 3H 7C"]
    yield from (on_pile(cards("KS"), cards(stock), top="5H") for stock in stocks)
    stocks = ["2S 3H 9D", "2C 3H 9D", "8D 3H 9D", "2C 8H 9D"]
    yield from (on_pile(cards("KC"), cards(stock), top="8S", suit="H") for stock in stocks)
    for top, suit, deck in some_piles(18, rng):
        useless = [card for card in deck if not eights.is_playable(card, top, suit)]
        hand = useless[: rng.randint(1, 4)]
        stock = [card for card in deck if card not in hand][: rng.randint(2, 9)]
        yield on_pile(hand, stock, top=top, suit=suit)
    useless = [Card(rank, suit) for rank in "A234679J" for suit in "CDS"]
    yield on_pile(cards("KS"), useless + cards("3H QD 8C"), top="5H")


def _up_to_playable(trial: Trial, order: list[Card], rule: Rule = eights.is_playable) -> list[Card]:
    """The cards that are drawn, if they come in this order and are judged by this rule."""
    stops = (
        index + 1
        for index, card in enumerate(order)
        if rule(card, trial.before.top, trial.before.suit)
    )
    return order[: next(stops, len(order))]


def _due(trial: Trial) -> list[Card]:
    return _up_to_playable(trial, trial.before.stock)


def _gained(trial: Trial, drawn: list[Card]) -> bool:
    return same_items(trial.after.hand, trial.before.hand + drawn)


def _right_result(trial: Trial) -> bool:
    return trial.finished and trial.value == trial.expected


def _right_hand(trial: Trial) -> bool:
    return _gained(trial, _due(trial))


def _right_stock(trial: Trial) -> bool:
    return bool(trial.after.stock == trial.before.stock[len(_due(trial)) :])


def _judge(trial: Trial) -> Objection:
    if not _right_result(trial):
        return DIFFERENT
    if not _right_hand(trial):
        return Mistake(
            "wrong-hand",
            "Your function returns the right result, but it leaves the hand wrong. The hand keeps "
            "its old cards, and each card that is drawn goes into it once.",
        )
    return None if _right_stock(trial) else WRONG_STOCK


class _DrawStage(StockStage):
    def rows(self, trial: Trial) -> Iterator[list[Panel]]:
        hand, stock, due = trial.before.hand, trial.before.stock, _due(trial)
        yield change("Hand", hand, trial.after.hand, hand + due, _right_hand(trial))
        yield change("Stock", stock, trial.after.stock, stock[len(due) :], _right_stock(trial))
        yield result(trial, _right_result(trial))


def _draws_by(rule: Rule) -> Symptom:
    """Only the cards that arrive count, so a crash at the end of the stock hides nothing."""
    return lambda t: _gained(t, _up_to_playable(t, t.before.stock, rule))


def _finds_a_card(trial: Trial) -> bool:
    return trial.expected is not None


def _finds_none(trial: Trial) -> bool:
    return trial.expected is None


def _needs_the_last_card(trial: Trial) -> bool:
    return bool(trial.before.stock) and _due(trial) == trial.before.stock


def _playable(trial: Trial, some_cards: list[Card]) -> list[Card]:
    top, suit = trial.before.top, trial.before.suit
    return [card for card in some_cards if eights.is_playable(card, top, suit)]


def _skips_cards(trial: Trial) -> bool:
    """Whether only every second card is tested, while one card leaves the stock for each test."""
    tested = _up_to_playable(trial, trial.before.stock[::2])
    playable = _playable(trial, tested)
    taken = len(trial.before.stock) - len(trial.after.stock)
    takes_one_each_time = taken in (len(tested), len(tested) - len(playable))
    return takes_one_each_time and trial.value == next(iter(playable), None)


def _starts_with_two_playable(trial: Trial) -> bool:
    return len(_playable(trial, trial.before.stock[:2])) == 2


EXERCISE = Exercise(
    reference=eights.draw_until_playable,
    cases=_draws,
    judge=_judge,
    kind=CustomKind(stage=_DrawStage),
    in_place=True,
    hints=[
        "Draw one card first: it leaves the top of the stock, and it joins the hand.",
        "There are two reasons to stop: the new card is playable, or the stock is empty. "
        "`is_playable` can test the first.",
        "Keep the card from `stock.pop(0)` in a variable. Then you can append it, test it and "
        "return it.",
        "Outline: while the stock has cards, move its top card into the hand, and return that "
        "card if it is playable. After the loop, return `None`.",
    ],
    mistakes=[
        Mistake(
            "wrong-end",
            "Your cards come from the bottom of the stock. The top is index 0.",
            in_every_trial=lambda t: _gained(t, _up_to_playable(t, t.before.stock[::-1])),
            advice=POP_TAKES_THE_LAST,
        ),
        Mistake(
            "draws-only-once",
            "Your code draws one card and then stops, even if that card cannot be played. What "
            "should make it draw again?",
            in_every_trial=lambda t: (
                t.finished and t.after.stock in (t.before.stock[1:], t.before.stock[:-1])
            ),
            among=lambda t: t.before.stock,
        ),
        Mistake(
            "never-stops-drawing",
            "Your code draws the whole stock. It should stop at the first card that can be "
            "played. What should make it stop there?",
            in_every_trial=lambda t: t.after.stock == [] and _gained(t, t.before.stock),
        ),
        *wrong_rules(_draws_by),
        Mistake(
            "removes-while-looping",
            "Your code skips every second card. When the top card has been drawn, where is the "
            "next one?",
            in_every_trial=_skips_cards,
            advice=CARDS_SLIDE_UP,
        ),
        Mistake(
            "takes-two-at-a-time",
            "Two cards leave the stock for each one that is drawn.",
            in_every_trial=lambda t: (
                t.after.stock == t.before.stock[2:] and not _gained(t, t.before.stock[:2])
            ),
            among=_starts_with_two_playable,
            advice=EACH_POP_TAKES_A_CARD,
        ),
        Mistake(
            "tests-an-old-card",
            "If the first card cannot be played, your code draws all the others. Does it test "
            "each new card?",
            in_every_trial=lambda t: t.after.stock == [] and _gained(t, t.before.stock),
            among=lambda t: len(_due(t)) > 1 or _finds_none(t),
            when=fails_only(lambda t: len(_due(t)) > 1 or _finds_none(t)),
            show=lambda t: not _right_stock(t),
        ),
        Mistake(
            "only-looks",
            "Your code finds the right card, but no card moves. Each card that is drawn must "
            "leave the stock and join the hand.",
            in_every_trial=lambda t: _right_result(t) and t.after == t.before,
            among=_finds_a_card,
            advice={**REBINDS_STOCK, **REBINDS_HAND},
        ),
        Mistake(
            "stock-not-changed",
            "The cards join the hand, but they are still in the stock too. Which line should take "
            "them out of the list itself?",
            in_every_trial=lambda t: _right_hand(t) and t.after.stock == t.before.stock,
            among=_finds_a_card,
            advice=REBINDS_STOCK,
        ),
        Mistake(
            "playable-card-not-kept",
            "The playable card is not in the hand. It is drawn like the others, and it stays in "
            "the hand until it is played. Does your function end before that card is added?",
            in_every_trial=lambda t: _right_result(t) and _gained(t, _due(t)[:-1]),
            among=_finds_a_card,
        ),
        Mistake(
            "not-the-card",
            "The right cards move, but your function returns something else. It should return "
            "the one card that can be played.",
            in_every_trial=lambda t: (
                _right_hand(t) and _right_stock(t) and t.value not in (None, t.expected)
            ),
            among=_finds_a_card,
        ),
        Mistake(
            "draws-from-empty-stock",
            "Your code tries to draw when the stock is empty. Before each draw, make sure that "
            "there is a card. If there is none, the result is `None`.",
            in_every_trial=lambda t: (
                _finds_none(t) and t.after.stock == [] and t.error.startswith("IndexError")
            ),
            among=is_wrong,
        ),
        Mistake(
            "forgets-the-last-card",
            "Your code gives up one card too soon. The last card of the stock must be drawn and "
            "tested like the others. How does your code decide that the stock has run out?",
            in_every_trial=lambda t: t.finished and t.value is None,
            among=lambda t: _needs_the_last_card(t) or not t.before.stock,
            when=fails_only(lambda t: _needs_the_last_card(t) or not t.before.stock),
        ),
        Mistake(
            "returns-unplayable-card",
            "The stock ran out, and your function returns the last card although it cannot be "
            "played. The result is `None` then.",
            in_every_trial=lambda t: not t.before.stock or t.value == t.before.stock[-1],
            among=_finds_none,
            when=fails_only(_finds_none),
            show=lambda t: t.before.stock,
        ),
        Mistake(
            "adds-card-as-list",
            "Your code uses a card as if it were a list of cards.",
            error=r"^TypeError: ('Card' object is not iterable|can only .*Card)",
            in_first_failure=lambda t: _gained(t, []),
            advice={
                r"\+|\.extend\(": (
                    "`+` and `extend` join two lists, while `append` adds a single card."
                )
            },
        ),
        *CARD_ERRORS,
    ],
)
