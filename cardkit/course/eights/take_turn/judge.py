"""Judge one call of `take_turn`, by comparing the table before the call and after it."""

from dataclasses import replace

from cardkit import eights
from cardkit.authoring import Mistake, Objection, Trial
from cardkit.course.common.hands import commonest_suits, stand_ins, swapped
from cardkit.course.common.reading import cards_in
from cardkit.course.eights.take_turn.stage import Table, Turn, card_played, table_left, turn_of
from cardkit.eights.rules import PLAYERS, WILD
from cardkit.playing_cards import SUITS, Card

WRONG_RESULT = "The cards are right, but your function must return the suit in force afterwards."
_ELSEWHERE = "The cards do not end up where they should."


def judge(trial: Trial) -> Objection:
    """Return the first thing that is wrong: with the cards, the suit or the words."""
    turn, left = turn_of(trial), table_left(trial)
    if left is None:
        return "Your function has changed `hands`, so that it no longer holds four lists."
    played = card_played(trial)
    finding = _about_cards(trial, turn, left, played) or _about_suit(trial, turn, played)
    return finding or _about_words(trial, turn, played)


def _about_cards(trial: Trial, turn: Turn, left: Table, played: Card | None) -> Objection:
    before, right = turn.table, turn.after(played)
    if any(left.hands[n] != before.hands[n] for n in range(PLAYERS) if n != before.seat):
        return Mistake(
            "wrong-hand",
            "Your function changes another player's hand. The player to move holds `hands[seat]`.",
        )
    new = [one for one in left.pile if one not in before.pile]
    if new and isinstance(new[0], Card) and new[0] not in turn.plays and new[0] in turn.hand:
        return _about_a_wrong_card(trial, before, new[0])
    if left.stock != right.stock:
        if not turn.draws:
            return Mistake(
                "draws-though-it-can-play",
                "This player draws although a card in the hand is playable. Draw "
                "only when none is. Does your test use the last card of the pile, and `suit`?",
            )
        if left.stock == before.stock:
            return Mistake(
                "never-draws",
                "This player has no playable card, and your function takes none from the "
                "stock. `draw_until_playable` does that.",
            )
        if left.stock == before.stock[1:]:
            return Mistake(
                "draws-once",
                "This player draws one card and stops. They must draw until one is playable.",
            )
        return Mistake(
            "draws-wrongly",
            "The wrong cards have left the stock. Call `draw_until_playable` once, with "
            "the last card of the pile and with `suit`, and keep what it returns.",
        )
    if played and played in left.hand:
        if played in left.pile:
            return Mistake(
                "stays-in-the-hand",
                "The card is on the pile, but it is still in the hand too. `remove` takes "
                "it out. `draw_until_playable` has put a drawn card into the hand already.",
            )
        if turn.draws:
            return Mistake(
                "drawn-card-not-played",
                "The player drew a playable card, and kept it. They must play it in "
                "the same turn, just as if it had been in the hand.",
            )
        return Mistake(
            "moves-nothing",
            "No card has moved. The card must leave the hand with `remove`, and go on the pile "
            "with `append`. Those change the caller's lists. `hand = ...` only moves a name.",
        )
    if played and played not in left.pile:
        return Mistake(
            "not-on-the-pile",
            "The card has left the hand, but it is not on the pile. `pile.append` "
            "changes the caller's list. `pile = ...` only moves a name.",
        )
    if left.pile != right.pile:
        if left.pile == [played, *before.pile]:
            return Mistake(
                "under-the-pile",
                "The card has gone to the front of the list. The top of the pile is its "
                "last item, `pile[-1]`.",
            )
        return _ELSEWHERE
    return None if sorted(map(str, left.hand)) == sorted(map(str, right.hand)) else _ELSEWHERE


def _about_a_wrong_card(trial: Trial, before: Table, card: Card) -> Objection:
    top = before.pile[-1]
    if eights.is_playable(card, top, before.suit):
        if before.seat == 0:
            if trial.typist.typed:
                return _ELSEWHERE
            return Mistake(
                "plays-for-the-person",
                "Seat 0 is the person, and your function plays for them. When they "
                "have a playable card, let `ask_card` choose it.",
            )
        return Mistake(
            "spends-an-eight",
            "This bot plays an eight although another card matches. `choose_card` saves the eight.",
        )
    if card.suit == top.suit:
        return Mistake(
            "ignores-the-named-suit",
            "Your code goes by the suit printed on the eight. The suit in force "
            "is the one that was named, and it arrives in the parameter `suit`.",
        )
    if card.rank == before.pile[0].rank:
        return Mistake(
            "top-is-the-first-card",
            "The card that was played fits `pile[0]`, which is the bottom of the "
            "pile. The top is its last item, `pile[-1]`.",
        )
    return f"Your function plays `{card}`, which is not playable here."


def _about_suit(trial: Trial, turn: Turn, played: Card | None) -> Objection:
    got, before = trial.value, turn.table
    if got in turn.suits_after(played):
        return None
    if played is None:
        return Mistake(
            "suit-after-no-play",
            "The stock ran out and nothing was played, so the suit in force stays "
            "as it was. Return `suit`.",
        )
    if got not in SUITS:
        return WRONG_RESULT
    if played.rank != WILD:
        if got == before.suit:
            return Mistake(
                "old-suit-stays",
                "Your function returns the old suit. After any card but an eight, that card's own "
                "suit is in force. Otherwise a suit, even a named one, would outlive its card.",
            )
        if got in commonest_suits(turn.after(played).hand) and before.pile[-1].rank == WILD:
            return Mistake(
                "suit-named-without-an-eight",
                "The card that was played is not an eight, so its own suit is "
                "in force. Does your test for an eight look at that card?",
            )
        return WRONG_RESULT
    if turn.draws and got in (played.suit, before.suit):
        return Mistake(
            "drawn-eight-names-no-suit",
            "An eight from the hand names a suit, but a drawn one does not. "
            "Let both kinds of card go through the same lines once the card is known.",
        )
    if before.seat == 0:
        return Mistake(
            "names-for-the-person",
            "The person has played an eight, and your function does not use "
            "their choice of suit. For seat 0 the suit comes from `ask_suit`.",
        )
    if len(before.hand) == 2 and got == played.suit:
        return Mistake(
            "counts-the-eight",
            "The bot counts the eight that it is playing when it picks a suit. Take "
            "the eight out of the hand before you call `choose_suit`.",
        )
    return Mistake(
        "eight-names-no-suit",
        "An eight was played, and the suit that you return is not the one "
        "that its player should name. For a bot that is `choose_suit` of what is left in the hand.",
    )


def _about_words(trial: Trial, turn: Turn, played: Card | None) -> Objection:
    """Any wording will do, so what cannot be read counts as told if the words depend on it."""
    play = trial.stage.bots_turn
    # The person knows a card that they have picked, or one for which they are asked a suit.
    is_news = played and (turn.table.seat or (turn.draws and played.rank != WILD))
    if played and is_news and played not in cards_in(trial.printed):
        twin = _with_a_stand_in(turn.table, played)
        if twin and play(twin).dialogue == play(turn.table).dialogue:
            return Mistake(
                "silent-play",
                "The cards move as they should, but the card that was played is never "
                "printed. The person must be able to follow the game.",
            )
    if turn.twin:
        ours, twins = play(turn.table), play(turn.twin)
        if ours.dialogue == twins.dialogue and (turn.draws or ours.value != twins.value):
            if turn.draws:
                return Mistake(
                    "silent-draw",
                    "The cards move as they should, but your function prints the same whether "
                    "the player draws or not. Say that they drew.",
                )
            return Mistake(
                "silent-naming",
                "The cards move as they should, but your function prints the same whichever "
                "suit is named. Say which it is.",
            )
    return None


def _with_a_stand_in(table: Table, played: Card) -> Table | None:
    """Return the table with a card that is just as good in the place of the one to be played."""
    in_use, top = {*table.stock, *table.pile}.union(*table.hands), table.pile[-1]
    for other in stand_ins(played, in_use):
        alike = (other.rank == WILD) == (played.rank == WILD)
        if alike and eights.is_playable(other, top, table.suit):
            hands = [swapped(hand, played, other) for hand in table.hands]
            return replace(table, hands=hands, stock=swapped(table.stock, played, other))
    return None
