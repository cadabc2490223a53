"""The assignment itself: Crazy Eights as a program on input() and print()."""

from collections.abc import Sequence

from cardkit.eights import words
from cardkit.eights.bots import assignment_bot, move
from cardkit.eights.choices import choose_card, choose_suit
from cardkit.eights.game import Game, objection
from cardkit.eights.rules import WILD, draw_until_playable
from cardkit.playing_cards import SUIT_NAMES, SUIT_SPELLINGS, Card, card

HUMAN = 0


def ask_suit(hands: Sequence[Sequence[Card]] = ()) -> str:
    """Ask until the player names a suit, and return its capital letter. `?` shows any `hands`."""
    while True:
        text = input("Which suit (C, D, H or S)? ").strip().lower()
        if text in SUIT_SPELLINGS:
            return SUIT_SPELLINGS[text]
        if text == "?" and hands:
            _show_others(hands)
        else:
            print("Please type C for clubs, D for diamonds, H for hearts or S for spades.")


def ask_card(hands: Sequence[Sequence[Card]], top: Card, suit: str) -> Card:
    """Ask until player 0 picks a playable card of their own, and return it."""
    hand = hands[HUMAN]
    print(f"The top card is {top}, and the suit is {SUIT_NAMES[suit]}.")
    _show_hand(hand)
    while True:
        text = input("Which card? ").strip()
        if text == "?":
            _show_others(hands)
        elif (picked := _pick(text, hand)) is None:
            indexes = f"an index from 0 to {len(hand) - 1}" if len(hand) > 1 else "the index 0"
            print(f"Please type {indexes}, a name such as {hand[0].rank}{hand[0].suit}, or ?.")
        elif reason := objection(picked, hand, top, suit):
            print(reason)
        else:
            return picked


def _show_hand(hand: Sequence[Card]) -> None:
    labelled = [f"[{index}] {held}" for index, held in enumerate(hand)]
    for start in range(0, len(hand), 7):
        print(" " * 10 if start else "Your hand:", "  ".join(labelled[start : start + 7]))


def _show_others(hands: Sequence[Sequence[Card]]) -> None:
    for name, hand in zip(words.NAMES[1:], hands[1:], strict=True):
        print(words.holding(name, hand))


def _pick(text: str, hand: Sequence[Card]) -> Card | None:
    try:
        return hand[int(text)] if text.isdecimal() else card(text)
    except (IndexError, ValueError):
        return None


def take_turn(
    seat: int, hands: Sequence[list[Card]], stock: list[Card], pile: list[Card], suit: str
) -> str:
    """Play one seat's whole turn, tell what happened, and return the suit that is now in force."""
    name, hand, top = words.NAMES[seat], hands[seat], pile[-1]
    played = choose_card(hand, top, suit)
    if played is None:
        before = len(hand)
        played = draw_until_playable(hand, stock, top, suit)
        print(f"{name} drew {words.count(len(hand) - before)}.")
    elif seat == HUMAN:
        played = ask_card(hands, top, suit)
    if played is None:
        return suit
    hand.remove(played)
    pile.append(played)
    print(f"{name} played {played}.")
    if played.rank != WILD or not hand:
        return played.suit
    suit = ask_suit() if seat == HUMAN else choose_suit(hand)
    print(f"{name} named {SUIT_NAMES[suit]}.")
    return suit


def play_eights(stock: Sequence[Card]) -> list[int]:
    """Play a whole game on these cards, top first, and return the winners' seats."""
    return play_in_text(Game(deck=stock))


def play_in_text(game: Game) -> list[int]:
    """Let a person play seat 0 against three assignment bots, and return the winners' seats."""
    print("Crazy Eights! Match the top card's rank or the suit, or play an eight.")
    print("Pick a card by its index or its name. Type ? to see the other hands.")
    print(f"The first card is {game.top}.")
    while not game.over:
        told = len(game.moves)
        if game.seat == HUMAN:
            _human_move(game)
        else:
            seat = game.seat
            while game.seat == seat and not game.over:
                move(game, assignment_bot)
        for sentence in words.tell(game.moves[told:]):
            print(sentence)
    print("\nThe final hands:")
    for name, hand in zip(words.NAMES, game.hands, strict=True):
        print(words.holding(name, hand))
    print(words.result(game.hands, game.winners))
    return game.winners


def _human_move(game: Game) -> None:
    hand = game.hands[HUMAN]
    if game.due == "name":
        _show_hand(hand)
        game.name_suit(ask_suit(game.hands))
        return
    sizes = ", ".join(str(len(other)) for other in game.hands[1:])
    print(f"\nYour turn. The others hold {sizes}, and the stock has {len(game.stock)}.")
    if game.due == "play":
        game.play(ask_card(game.hands, game.top, game.suit))
        return
    _show_hand(hand)
    print(f"Nothing fits on {game.top} with {SUIT_NAMES[game.suit]} in force, so you must draw.")
    while game.due == "draw" and game.seat == HUMAN:
        game.draw()
    if not game.over:
        game.play(hand[-1])
