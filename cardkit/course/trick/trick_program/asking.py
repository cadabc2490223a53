"""The first milestone: a welcome, three questions, and patience with typing mistakes."""

import re
from collections.abc import Iterator
from dataclasses import replace

from cardkit.checker.project import REACHED, Finding, State
from cardkit.common.wording import counted
from cardkit.course.trick.trick_program.spectator import Audience, Show, fault
from cardkit.runner.console import Moment
from cardkit.trick.game import ROUNDS

# By round, counted from 0. The simplest come first, so that a verdict shows one slip if it can.
_SLIPS = [
    *({0: [slip]} for slip in ("4", "abc", "0", "", "-1", "12", "1.5")),
    {1: ["4"]},
    {2: ["4"]},
    {0: ["7", "5"]},
    {0: ["abc", "9", "", "abc"], 1: ["23", "abc"], 2: ["", "0", "abc"]},
]
_WORDS_IN_A_HEADING = 4


def asking(audience: Audience, is_unread: bool) -> Finding | None:
    """Judge the questions. Return None if an error in a later part keeps them from being tried."""
    show = audience.longest
    if not show.rounds:
        return _without_a_question(show)
    if show.broke_off and len(show.rounds) < ROUNDS:
        return None if audience.sees_cards else fault(None, "", show)
    if finding := _count_of_rounds(audience, show, is_unread):
        return finding
    if show.broke_off and not audience.sees_cards:
        return fault(None, "", show)
    return next(_trouble_with_slips(audience, show), None) or _welcome(show) or REACHED


def _without_a_question(show: Show) -> Finding:
    if show.broke_off:
        return fault(None, "", show)
    if show.run.dialogue.replies:
        words = (
            "The spectator could not find the question about the column. Does your program ask "
            "it with `input`, and take 1, 2 or 3?"
        )
        return Finding(State.UNREAD, words, run=show.run)
    if show.run.dialogue.shown.strip():
        return Finding(State.UNWRITTEN)
    words = "Your program prints nothing so far. A function runs only when a line calls it."
    return Finding(State.UNWRITTEN, words)


def _count_of_rounds(audience: Audience, show: Show, is_unread: bool) -> Finding | None:
    """After a card has been named, a fourth question belongs to a new game."""
    dialogue, last = show.run.dialogue, Moment(show.rounds[-1].screen)
    if len(show.rounds) < ROUNDS:
        words = (
            f"Your program ends after {counted(len(show.rounds), 'answer')}, and the trick needs "
            "three. How many turns does your loop make?"
        )
        return replace(fault("too-few-rounds", words, show, last), lines=dialogue.origin(last))
    if not show.spectator.was_asked_for_more or _names_cards(audience):
        return None
    if is_unread or show.is_stuck:
        words = "The spectator did not understand this question, and could get no further."
        return Finding(State.UNREAD, words, run=show.run, moment=Moment(-1))
    words = (
        "The spectator has given three good answers, and your program asks again. Does it accept "
        "those answers, and what is meant to end the loop?"
    )
    finding = fault("too-many-rounds", words, show, Moment(-1))
    return replace(finding, lines=dialogue.origin(Moment(-1)))


def _names_cards(audience: Audience) -> bool:
    """An ending may repeat the last answer, so that gives up to three numbers."""
    return len({mention.card for show in audience.shows for mention in audience.named(show)}) > 3


def _trouble_with_slips(audience: Audience, usual: Show) -> Iterator[Finding]:
    for slips in _SLIPS:
        show = audience.watch(usual.spectator.position, slips)
        if show.spectator.mistyped and (trouble := _trouble(audience, show, usual)):
            mistake, words, screen = trouble
            finding = fault(mistake, words, show, Moment(screen))
            note = "The spectator makes a typing mistake."
            yield replace(finding, note=note, lines=show.run.dialogue.origin(Moment(screen)))


def _trouble(audience: Audience, show: Show, usual: Show) -> tuple[str, str, int] | None:
    """Return what went wrong after a slip, and the screen at which that was typed."""
    dialogue, screen = show.run.dialogue, show.spectator.mistyped[-1]
    slip = f"`{dialogue.replies[screen]}`" if dialogue.replies[screen] else "An empty reply"
    if show.broke_off and (not usual.broke_off or len(show.rounds) < ROUNDS):
        if screen + 1 == len(dialogue.screens) - 1:
            words = f"{slip} is no column. Your program should complain, and ask again."
            return "breaks-on-bad-input", words, screen
        words = "This happens only after a typing mistake. Which reply does your program keep?"
        return "upset-by-bad-input", words, screen
    if len(show.rounds) < ROUNDS:
        words = (
            f"{slip} is no column, but your program went on without three good answers. It should "
            "ask again until it gets 1, 2 or 3, and only then count the round."
        )
        return "accepts-bad-input", words, screen
    if audience.finds_the_card(usual) and not audience.finds_the_card(show):
        words = (
            "Your program finds this card, but not after a typing mistake. Which reply does it go "
            "on with, and do the cards stay where they were until it has a good one?"
        )
        return "upset-by-bad-input", words, screen
    before, after = (dialogue.screens[at].strip() for at in (screen, screen + 1))
    if before.endswith(after) and after.count("\n") <= dialogue.prompts[screen].count("\n"):
        words = "Your program asks again, but does not say why. What should the spectator be told?"
        is_first = screen - 1 not in show.spectator.mistyped
        return ("no-complaint", words, screen) if is_first else None
    return None


def _welcome(show: Show) -> Finding | None:
    """Object if no words come before the first question, other than each round's heading."""
    screens, (first, second, _) = show.run.dialogue.screens, show.rounds
    opening = "\n".join(screens[: first.screen + 1]).rstrip().split("\n")
    repeated = set(
        map(_words, "\n".join(screens[first.screen + 1 : second.screen + 1]).split("\n"))
    )
    said = [*map(_words, opening)]
    if first.table and first.table_screen == 0:
        said = [words for row, words in enumerate(said) if row not in first.table.rows]
    is_long = len(said[-1]) > 3 * _WORDS_IN_A_HEADING
    if is_long or any(len(w) > _WORDS_IN_A_HEADING or w not in repeated for w in said[:-1] if w):
        return None
    words = "Your program starts without a word to the spectator. What do they need to be told?"
    return fault("no-welcome", words, show, Moment(0, 0))


def _words(line: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W\d_]{2,}", line))
