"""An instructor's file that uses every argument which the release documents."""

from cardkit import cards
from cardkit.authoring import Case, Exercise, Lesson, Mistake
from cardkit.trick import new_hand


def count_red(hand):
    return sum(card.suit in "DH" for card in hand)


def take_top(stock):
    return stock.pop(0)


def ask_bet(most):
    while not (text := input("Your bet? ")).isdecimal() or int(text) > most:
        print("That is no bet.")
    return int(text)


def hands(dice):
    for text in ["2H", "2S", "2D", "", "2H 3D 4C"]:
        yield Case(cards(text))
    for size in range(4, 20):
        yield Case(new_hand(size, seed=dice.getrandbits(32)))


COUNT_RED = Exercise(
    reference=count_red,
    cases=hands,
    hints=["Which two suits are red?", "Keep a count."],
    mistakes=[
        Mistake(
            "hearts-only",
            "Which other suit is red?",
            like=[lambda hand: sum(card.suit == "H" for card in hand)],
        )
    ],
)
TAKE_TOP = Exercise(
    reference=take_top,
    cases=lambda dice: [Case(cards("AS")), Case(cards("2H 3D 4C"), note="The top is index 0.")],
    hints=["Think of pop."],
    in_place=True,
    optional="extra credit",
)
ASK_BET = Exercise(
    reference=ask_bet,
    cases=lambda dice: [Case(5, typed=["3"]), Case(5, typed=["9", "x", "4", "spare"])],
    hints=["Ask in a loop."],
)
LESSON = Lesson("11_colours", "11 Colours", [COUNT_RED, TAKE_TOP])
OTHERS = [Lesson("12_bets", "12 Bets", [ASK_BET])]
