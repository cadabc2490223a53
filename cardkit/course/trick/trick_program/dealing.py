"""The second and third milestones: how the cards are dealt, and how they are picked up."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from cardkit.checker.project import REACHED, Finding, State
from cardkit.course.trick.printed_table import HEIGHT, SIZE, Label, Table
from cardkit.course.trick.trick_program.spectator import Audience, Mention, Show, fault
from cardkit.runner.console import Moment
from cardkit.trick.game import ROUNDS

_OTHER_DEALS = 6


class _Step(NamedTuple):
    """An answer, the tables before and after it, and where the later one stands."""

    show: Show
    answer: int
    before: Table
    after: Table
    moment: Moment


def dealing(audience: Audience) -> Finding | None:
    """Judge the first table. Return None if the show never got that far."""
    show = audience.longest
    if not audience.sees_cards:
        never_began = show.run.dialogue.replies and not show.rounds
        return None if show.broke_off or show.is_stuck or never_began else _without_a_table(show)
    # Cards that are drawn at random may come twice in one deal, and not in the next.
    openings = (audience.watch(most_rounds=0, seed=seed) for seed in range(_OTHER_DEALS))
    for finding in (*map(_unsound_table, openings), _table_out_of_turn(show), _cut(audience)):
        if finding:
            return finding
    return REACHED


def _without_a_table(show: Show) -> Finding:
    screens = show.run.dialogue.screens
    starts = [0, *(turn.screen + 1 for turn in show.rounds)]
    rounds = ["\n".join(screens[start:stop]) for start, stop in pairwise(starts)] or screens
    if _is_plain_talk(rounds[-1]):
        return Finding(State.UNWRITTEN)
    words = (
        "The spectator could not find three columns of seven cards in what your program prints. "
        "Give each row a line of its own, or each column, with a gap between the cards."
    )
    return Finding(State.UNREAD, words, run=show.run)


def _is_plain_talk(text: str) -> bool:
    """Whether a text has too few numbers, symbols and capitals in it to be 21 cards."""
    return len(re.findall(r"\d+|[^\sa-z\u2500-\u257f\W]|[\u2600-\U0001ffff]", text)) < SIZE - 3


def _unsound_table(show: Show) -> Finding | None:
    table, screen = show.spectator.table, show.spectator.table_screen
    if not table or table.is_whole:
        return None
    words = f"{_flaw(table)} The trick needs 21 different cards, seven in each column."
    return _at_table("not-21-cards", words, show, Moment(screen, table.rows[-1]))


def _flaw(table: Table) -> str:
    if len(table.hand) != SIZE:
        return f"This table has {len(table.hand)} cards."
    twice = next(card for card in table.hand if table.hand.count(card) > 1)
    return f"`{twice}` is in this table more than once."


def _at_table(mistake: str, words: str, show: Show, moment: Moment) -> Finding:
    return replace(fault(mistake, words, show, moment), lines=show.run.dialogue.origin(moment))


def _table_out_of_turn(show: Show) -> Finding | None:
    """A fourth question is no round, and a program that asks twice in a round has one of those."""
    last_answer = -1
    for turn in show.rounds:
        if not turn.table:
            words = "Your program asks before it has shown the cards. What can the spectator say?"
            return _at_table("asks-before-showing", words, show, Moment(turn.screen))
        if turn.table_screen <= last_answer and not show.spectator.was_asked_for_more:
            words = (
                "Your program asks again without showing the cards again. The spectator needs a "
                "table in every round. Is the line that prints it inside your loop?"
            )
            return _at_table("shows-one-table", words, show, Moment(turn.screen))
        last_answer = turn.screen
    return None


def _steps(audience: Audience) -> Iterator[_Step]:
    for show in audience.shows:
        for turn, following in pairwise(show.rounds):
            if turn.table and following.table and following.table_screen > turn.screen:
                yield _Step(show, turn.answer, turn.table, following.table, following.table_moment)


def _piles(table: Table) -> set[frozenset[Label]]:
    return set(map(frozenset, table.columns))


def _cut(audience: Audience) -> Finding | None:
    """Object to a deal that fills one column after another. Only numbers can show that."""
    show = audience.longest
    turn = show.rounds[0] if show.rounds else None
    table = turn.table if turn else show.spectator.table
    if not table or table.columns[0] != tuple(range(1, HEIGHT + 1)):
        return None
    if any(_piles(before) != _piles(after) for _, _, before, after, _ in _steps(audience)):
        return None
    words = (
        "Your program fills column 1 before it starts column 2. A dealer gives one card to each "
        "column in turn. Which column should the second card go to?"
    )
    moment = turn.table_moment if turn else Moment(show.spectator.table_screen, table.rows[-1])
    return _at_table("cuts-into-thirds", words, show, moment)


def collecting(audience: Audience) -> Finding | None:
    """Judge how the columns are picked up, and which card is named.

    The card must be found every time. Only if it is not are the tables searched for a cause.
    """
    shows = audience.shows
    if broken := next((show for show in shows if show.broke_off), None):
        return fault(None, "", broken)
    lost = [show for show in shows if not audience.finds_the_card(show)]
    steps = list(_steps(audience))
    for show, _, before, after, moment in steps:
        if trouble := _other_cards(before, after):
            return fault(*trouble, show, moment)
    if not lost and len(audience.longest.rounds) == ROUNDS:
        return REACHED
    return _why_lost(audience, lost, steps)


def _why_lost(audience: Audience, lost: list[Show], steps: list[_Step]) -> Finding | None:
    if not steps:
        return None if audience.longest.rounds[1:] else Finding(State.UNWRITTEN)
    if all(before.columns == after.columns for _, _, before, after, _ in steps):
        return _never_collects(audience)
    for show, answer, before, after, moment in steps:
        if show in lost and (trouble := _wrong_pick_up(answer, before, after)):
            return fault(*trouble, show, moment)
    if len(audience.longest.rounds) < ROUNDS:
        return None
    return _wrong_ending(audience, lost)


def _never_collects(audience: Audience) -> Finding:
    show = audience.longest
    if not any(each.mentions() for each in audience.shows):
        return Finding(State.UNWRITTEN, "So far, every round shows the same table.")
    words = (
        "Every round shows the same table, whatever the answer. Is the hand that you pick up the "
        "one that you deal next?"
    )
    return fault("same-table-again", words, show, show.rounds[1].table_moment)


def _other_cards(before: Table, after: Table) -> tuple[str, str] | None:
    if not after.is_whole:
        return "loses-cards", f"{_flaw(after)} Is each column picked up exactly once?"
    if {*after.hand} != {*before.hand}:
        return "new-cards", "This table has other cards than the last. Where do they come from?"
    return None


def _wrong_pick_up(answer: int, before: Table, after: Table) -> tuple[str, str] | None:
    """Read row by row, a table is the hand that was picked up."""
    middle = {*after.hand[HEIGHT : 2 * HEIGHT]}
    if middle == {*before.columns[answer - 1]}:
        return None
    for number, column in enumerate(before.columns, 1):
        if middle == {*column}:
            words = (
                f"The spectator chose column {answer}. Read this table row by row: the middle "
                f"seven cards are those of column {number}. In which order are the columns picked "
                f"up when the answer is {answer}?"
            )
            return "wrong-column-in-the-middle", words
    if before.columns == after.columns:
        words = f"After the answer {answer}, the same table comes again. What happens to the hand?"
        return "same-table-again", words
    if _piles(before) == _piles(after):
        words = (
            "The cards that shared a column still share one, so the next answer tells nothing new. "
            "Does your program pick up a whole column at a time, and deal one row at a time?"
        )
        return "columns-stay-together", words
    words = (
        f"The spectator chose column {answer}. Read this table row by row: the middle seven cards "
        "should be that column's, and are not. Does your program pick up a whole column at a "
        "time, and then deal that hand as it is?"
    )
    return "mixes-the-columns", words


def _wrong_ending(audience: Audience, lost: list[Show]) -> Finding | None:
    for show in lost:
        if wrong := [m for m in audience.named(show) if m.card != show.rounds[-1].answer]:
            return _wrong_card(show, wrong[-1])
    show, end = lost[0], Moment(-1)
    if show.spectator.was_asked_for_more:
        return None
    endings = [each.run.dialogue.screens[each.ending.start :] for each in audience.shows]
    if len(set(endings)) == len(endings):
        words = (
            "The spectator could not find their card in your program's last words. Write it there "
            "as the table does."
        )
        return Finding(State.UNREAD, words, run=show.run, note=show.note, moment=end)
    if len(set(endings)) == 1 and (mentions := show.mentions()):
        words = "Your program ends in the same way, whichever card is in mind. Which card is 11th?"
        return _at_table("same-card-always", words, show, mentions[-1][0])
    words = "The cards are picked up rightly, but the spectator's card is not named at the end."
    return fault("does-not-name-the-card", words, show, end)


def _wrong_card(show: Show, mention: Mention) -> Finding:
    last, words = show.rounds[-1], f"Your program names `{mention.card}`."
    assert last.table
    column = last.table.columns[last.answer - 1]
    if column[HEIGHT // 2] != show.spectator.card:
        words += " The spectator's card is not in the middle of its column in the third table. Do"
        words += " the cards of a column keep their order when you pick it up?"
    elif mention.card in column:
        place = HEIGHT + column.index(mention.card) + 1
        words += f" After the last pick-up, that is the {place}th card of the hand. The"
        words += " spectator's is the 11th. Which index is that?"
    else:
        words += f" That is not in column {last.answer}, which the spectator has just chosen. Are"
        words += " the cards picked up after the third answer too, before you take the 11th?"
    return _at_table("names-another-card", words, show, mention.moment)
