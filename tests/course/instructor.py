"""An instructor's file with an exercise of every kind, written with `cardkit.authoring` alone."""

from cardkit import cards
from cardkit.authoring import Case, Exercise, Lesson, Mistake
from cardkit.blackjack import Node, link

CHAINS = ["", "AS", "AS 7H", "2D 7H KD"]


def drop_first(head):
    return head.next


def count_red(head):
    return 0 if head is None else (head.card.suit in "DH") + count_red(head.next)


def drop_second(head):
    head.next = head.next.next


def duplicate(head):
    return head and Node(head.card, duplicate(head.next))


def last_node(head):
    return last_node(head.next) if head.next else head


def average(numbers):
    return sum(numbers) / len(numbers)


def sort_hand(hand):
    hand.sort()


def take_top(stock):
    return stock.pop(0)


def show_hand(hand):
    for card in hand:
        print("-", card)


def ask_bet(most):
    while not (text := input("Your bet? ")).isdecimal() or int(text) > most:
        print("That is no bet.")
    return int(text)


def greet():
    print(f"Hello, {input('Name? ')}!")


def any_red(hand):
    return next(card for card in hand if card.suit in "DH")


class Pile:
    def __init__(self):
        self.cards = []

    def add(self, card):
        self.cards.append(card)

    @property
    def top(self):
        return self.cards[-1]

    def __str__(self):
        return " ".join(map(str, self.cards))

    def __len__(self):
        return len(self.cards)

    def take(self):
        return self.cards.pop()


def exercise(reference, *cases, **more):
    return Exercise(reference=reference, cases=lambda rng: cases, hints=["Think."], **more)


def chains(texts):
    return [Case(link(text)) for text in texts]


HANDS = [Case(cards(text)) for text in ("2H", "KD 2S 3H", "9S 4D 4C AH")]
ADDED = ["pile = Pile()", "pile.add(card('AS'))", "pile.add(card('7H'))"]
LESSON = Lesson(
    "11_mine",
    "11 Mine",
    [
        exercise(drop_first, *chains(CHAINS[1:])),
        exercise(count_red, *chains(CHAINS)),
        exercise(drop_second, *chains(CHAINS[2:])),
        exercise(last_node, *chains(CHAINS[1:]), same_node=True),
        exercise(average, Case([1.0]), Case([0.1, 0.2, 0.3])),
        exercise(duplicate, *chains(CHAINS)),
        exercise(
            sort_hand,
            *HANDS,
            in_place=True,
            mistakes=[
                Mistake(
                    "backwards",
                    "The lowest card goes first.",
                    like=[lambda hand: hand.sort(reverse=True)],
                ),
                Mistake(
                    "loses-cards",
                    "Some cards have gone.",
                    like=[lambda hand: hand.pop() and None],
                    symptom=lambda trial: len(trial.after.hand) < len(trial.before.hand),
                ),
                Mistake(
                    "no-such-method",
                    "Lists have no such method.",
                    like=[lambda hand: hand.sorted()],
                    error="AttributeError: 'list'",
                ),
            ],
        ),
        exercise(take_top, *HANDS, compare_arguments=True),
        exercise(show_hand, *HANDS),
        exercise(
            ask_bet,
            Case(5, typed=["3"]),
            Case(5, typed=["9", "x", "4"], refused=["9", "x"]),
            must_prompt=True,
        ),
        exercise(greet, Case(typed=["Ann"]), Case(typed=["Bo"])),
        exercise(
            any_red, *HANDS, accept=lambda t: t.value in t.before.hand and t.value.suit in "DH"
        ),
        exercise(
            Pile,
            Case(steps=["pile = Pile()", "len(pile)"]),
            Case(steps=[*ADDED, "len(pile)", "pile.top", "print(pile)"]),
            Case(steps=[*ADDED, "taken = pile.take()", "len(pile)"]),
            Case(steps=["pile = Pile()", ("pile.take()", IndexError)]),
        ),
    ],
)
