"""`eights_program`: the whole of Crazy Eights in a file of the student's own design.

`games` has a `player` take seat 0. What the program prints is read as `statements`, which the
`interpreter` passes to the `referee`, who keeps a `game_record`. The referee judges each move, and
`game_checks` the game as a whole. Each milestone is then judged by its `fouls`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import mode
from typing import Any, NamedTuple

from cardkit.checker.project import (
    Finding,
    Findings,
    Inspection,
    Milestone,
    ProjectKind,
    State,
    project,
)
from cardkit.common.wording import counted, listed
from cardkit.course.eights.eights_program import fouls as fouls
from cardkit.course.eights.eights_program.fouls import Effect, Foul, Seen
from cardkit.course.eights.eights_program.game_record import TopOfPile
from cardkit.course.eights.eights_program.games import GameSeries, PlayedGame
from cardkit.playing_cards import Card

_MILESTONES = [
    Milestone(
        "deal",
        "Deals, and shows the hand and the top card",
        "Shuffle a deck, give six cards to each player, and turn one up. Print that card and the "
        "hand of player 0.",
        hint="Straight after the deal, print the length of each hand and of the stock. With the "
        "top card, they must add up to 52.",
    ),
    Milestone(
        "picking",
        "Plays the card that the person picks",
        "Ask the person for a card, move it from their hand to the pile, and print the play.",
        hint="Print the hand before and after a pick. Just one card should go, and it should be "
        "the new top card.",
    ),
    Milestone(
        "turns",
        "Takes turns, with playable cards only",
        "Go round the four players in a loop. Let each bot play a card that matches, and print it.",
        hint="Test your function for a playable card with `assert`: on the same rank, the same "
        "suit, an eight, and a card that is none of those.",
    ),
    Milestone(
        "bad_input",
        "Refuses bad replies",
        "Complain and ask again until the reply is a playable card of the person's hand.",
        hint="Make a list of all the good replies before you ask. Anything else then needs only "
        "one complaint.",
    ),
    Milestone(
        "peek",
        "Shows the bots' hands after ?",
        "When the person types `?`, print the three other hands, and ask again.",
        hint="`?` belongs in the loop that asks for a card. It prints, changes nothing, and goes "
        "round again.",
    ),
    Milestone(
        "drawing",
        "Draws until a card is playable",
        "Have a player who cannot play draw until they can, or until the stock is empty. Print "
        "each draw.",
        hint="Drawing needs a `while` with two conditions: nothing is playable, and the stock has "
        "cards.",
    ),
    Milestone(
        "eights",
        "Eights name the suit",
        "After an eight, have its player name a suit, and make the next card follow that suit. "
        "See to an eight that would start the pile, too.",
        hint="Keep the suit in force in a variable of its own. Every play sets it, and only an "
        "eight's player chooses it.",
    ),
    Milestone(
        "bots",
        "The bots save their eights, and name their commonest suit",
        "Let a bot play an eight only when nothing else fits, and name the suit it has most of.",
        hint="Test a bot's choice with `assert`, on a hand that has both an eight and another "
        "playable card. Count its suits after the eight has left the hand.",
    ),
    Milestone(
        "endings",
        "Ends when a hand or the stock is empty",
        "After every turn, end the game if that hand or the stock is empty.",
        hint="Look for the end after each player's turn, and not only after a whole round.",
    ),
    Milestone(
        "result",
        "Shows the hands and the winners",
        "At the end, print each player's cards, and every player who has the fewest.",
        hint="First find the smallest size of a hand. Then list every player who has that many "
        "cards.",
    ),
]
# What must have been seen to go right before a milestone counts as reached.
_EVIDENCE = (
    *(
        Seen.DEAL,
        Seen.PICK,
        Seen.BOT_PLAYS,
        Seen.ROUND,
        Seen.SLIP,
        Seen.PEEK,
        Seen.PERSON_DRAWS,
        Seen.BOT_DRAWS,
    ),
    *(Seen.PERSON_NAMES, Seen.BOT_NAMES, Seen.EIGHT_SAVED, Seen.COMMONEST_SUIT),
    *(Seen.HAND_EMPTY, Seen.STOCK_EMPTY, Seen.TIE),
)
_ORDER = [milestone.id for milestone in _MILESTONES]
_MOST_CARDS_LISTED = 6


class Call(NamedTuple):
    """A foul, and the game in which it was called."""

    foul: Foul
    game: PlayedGame


def _inspect(inspection: Inspection) -> Findings:
    series = GameSeries(inspection)
    for share in series.play():
        inspection.report_progress(_findings(series), share)
    return _findings(series)


def _findings(series: GameSeries) -> Findings:
    calls = _charged([Call(foul, game) for game in series.games for foul in game.record.fouls])
    findings = {}
    for milestone in _ORDER:
        evidence = [seen in series.seen for seen in _EVIDENCE if seen.milestone == milestone]
        if own := [call for call in calls if call.foul.rule.milestone == milestone]:
            findings[milestone] = _finding(_clearest(own), any(evidence))
        elif all(evidence):
            findings[milestone] = Finding(State.REACHED, run=series.plainest_run)
    if not calls and len(findings) < len(_ORDER):
        words = "The games did not get far enough to try this. Does each question follow the task?"
        first = next(milestone for milestone in _ORDER if milestone not in findings)
        findings[first] = Finding(State.UNREAD, words, run=series.games[-1].run)
    return findings


def _charged(calls: list[Call]) -> list[Call]:
    """Charge each cause to one milestone, though it may show up in several.

    For an error at one line, that is the commonest. For a rule, it is the earliest, and so it is
    for all that comes of overlooking one kind of playable card.
    """

    def earliest(milestones: list[str]) -> str:
        return min(milestones, key=_ORDER.index)

    for cause, culprit in (
        (_line_of_error, mode),
        (_rule, earliest),
        (_overlooked_match, earliest),
    ):
        suspects = defaultdict(list)
        for call in calls:
            suspects[cause(call)].append(call.foul.rule.milestone)
        culprits = {key: culprit(milestones) for key, milestones in suspects.items()}
        calls = [
            call
            for call in calls
            if not cause(call) or culprits[cause(call)] == call.foul.rule.milestone
        ]
    return calls


def _line_of_error(call: Call) -> str | None:
    run, is_last = call.game.run, call.foul is call.game.record.fouls[-1]
    return str(run.lines[-1]) if run.lines and is_last else None


def _rule(call: Call) -> str | None:
    return None if _line_of_error(call) else call.foul.rule.id


def _overlooked_match(call: Call) -> str | None:
    table, card = map(call.foul.details.get, ("table", "card"))
    if isinstance(table, TopOfPile) and isinstance(card, Card) and table.playable([card]):
        return table.reason_for(card)
    return None


def _clearest(calls: list[Call]) -> Call:
    """Return the earliest foul of the commonest kind. Any fault comes before a misreading."""
    counts = Counter(call.foul.rule for call in calls)

    def order(call: Call) -> tuple[bool, int, int]:
        rule, moment = call.foul.rule, call.foul.moment
        screen = moment.screen if moment else len(call.game.run.dialogue.screens)
        return Effect.UNREAD in rule.effect, -counts[rule], screen

    return min(calls, key=order)


def _finding(call: Call, is_partly_seen: bool) -> Finding:
    (rule, moment), run = (call.foul.rule, call.foul.moment), call.game.run
    state = State.FAILS
    if Effect.UNREAD in rule.effect:
        state = State.UNREAD
    elif Effect.MAY_BE_UNWRITTEN in rule.effect and not is_partly_seen:
        state = State.UNWRITTEN
    return Finding(
        state,
        rule.words.format_map(dict(_worded(call.foul))),
        mistake=rule.id if state is State.FAILS else None,
        run=run,
        moment=moment,
        lines=run.dialogue.origin(moment) if moment else (),
    )


def _worded(foul: Foul) -> Iterator[tuple[str, str]]:
    """Yield the words for each detail of a foul."""
    detail: Any
    for name, detail in foul.details.items():
        if name == "who":
            yield from (("who", f"player {detail}"), ("Who", f"Player {detail}"))
        elif name == "reply":
            yield name, f"`{detail}`" if detail else "An empty reply"
        elif name == "named":
            yield name, listed((f"player {seat}" for seat in detail), "and")
        elif name == "sizes":
            yield name, listed(detail, "and")
        elif name == "size":
            yield name, counted(detail, "card")
        elif name == "missing" and len(detail) > _MOST_CARDS_LISTED:
            yield name, counted(len(detail), "card")
        elif isinstance(detail, list):
            yield name, f"`{' '.join(map(str, detail))}`"
        else:
            yield name, f"`{detail}`" if isinstance(detail, Card) else str(detail)


EXERCISE = project(
    "eights_program",
    ProjectKind(file="eights.py", milestones=_MILESTONES, inspect=_inspect),
    hints=[
        "Write one milestone at a time. Play the game yourself after each, and then check it.",
        "Five things change during a game: the hands, the stock, the top card, the suit in force "
        "and whose turn it is. Decide how you keep each before you write a function.",
        "Write the test for a playable card once, and use it for the person, for the bots and for "
        "drawing. It needs the suit in force as well as the top card.",
        "Outline of a turn: draw while nothing is playable and the stock has cards. If something "
        "is playable, the person or the bot picks it, it goes on the pile, and the suit changes. "
        "After each turn, stop if that hand or the stock is empty.",
    ],
    praise="Your program kept to the rules in every game, and typing mistakes did not put it off.",
)
