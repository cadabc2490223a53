"""`blackjack_program`: the dealer's 100,000 hands, in a file of the student's own design.

The `harness` runs the program. `deck_judge` tries its class alone, once `deck_layout` has found
where that keeps its cards. `full_run` then logs a whole run for `run_judge`, which leaves the
rules to `dealer`, and the table and the chart to `table_reader` and `results`.
"""

from cardkit.checker.project import (
    Finding,
    Findings,
    Inspection,
    Milestone,
    ProjectKind,
    State,
    project,
)
from cardkit.course.blackjack.blackjack_program.deck_judge import DeckJudge
from cardkit.course.blackjack.blackjack_program.harness import MOST_SECONDS, Harness
from cardkit.course.blackjack.blackjack_program.run_judge import RunJudge

_MILESTONES = [
    Milestone(
        "deck",
        "Builds 52 cards in a linked list",
        "Write a class `CardDeck`, whose method `constructDeck` links 52 cards into a chain.",
        hint="Construct a deck, walk along it from its first node, and print each card. Count "
        "them.",
    ),
    Milestone(
        "shuffle",
        "Shuffles fairly",
        "Give `CardDeck` a method `shuffle`, which makes every order equally likely.",
        hint="Print a deck after a shuffle, and count its cards. Then ask whether every card can "
        "end in every place, its own too.",
    ),
    Milestone(
        "deal",
        "Deals cards, and shuffles them back in",
        "Give `CardDeck` a method, such as `deal`, that gives out the next card. Make sure that "
        "`shuffle` brings the dealt cards back.",
        hint="Deal five cards, shuffle, and count the cards that you can deal now. All 52 must be "
        "back.",
    ),
    Milestone(
        "hands",
        "Constructs once, and shuffles before each of 100,000 hands",
        "Write a function that plays one hand of the dealer's. Then construct a deck, and play "
        "100,000 hands, with a shuffle before each.",
        hint="`constructDeck` belongs before the loop over the hands. `shuffle` is the first thing "
        "inside it.",
    ),
    Milestone(
        "dealer",
        "Plays by the dealer's rules",
        "Let the dealer take cards from the deck until her score is 17 or more.",
        hint="Test your scoring with `assert` on A and 6, on A, 6 and 10, and on two aces. They "
        "score 17, 17 and 12.",
    ),
    Milestone(
        "table",
        "Prints the counts and percentages (B level)",
        "Count the hands that end on each score from 17 to 26. Print each score, with its count "
        "and its percentage.",
        hint="Add up your ten counts, and your ten percentages. Are they 100,000 and 100?",
    ),
    Milestone(
        "chart",
        "Draws a chart (A level)",
        "For the A level, also draw the ten results as a bar chart, with matplotlib.",
        hint="Print the two lists that you give to matplotlib. They should be the table's scores "
        "and numbers.",
        is_optional=True,
    ),
]
_RUN_SIDE_BY_SIDE = {"threading", "multiprocessing", "concurrent"}


def _inspect(inspection: Inspection) -> Findings:
    harness = Harness(inspection)
    if words := _beyond_the_check(harness):
        return {"deck": Finding(State.UNREAD, words)}
    _try_in_order(harness)
    findings = {name: f for name, f in harness.findings.items() if f.state is not State.WAITS}
    if "hands" in findings and findings["hands"].state is State.UNWRITTEN:
        findings.setdefault("deal", Finding(State.UNWRITTEN))
    unread = [finding for finding in findings.values() if finding.state is State.UNREAD]
    if harness.is_out_of_time:
        words = (
            f"Your program had played {harness.hands_played:,} hands, and would need more than the "
            f"{MOST_SECONDS // 60} minutes that the check allows. It may well be right. Does "
            "`shuffle` walk along the chain again for each card that it moves?"
        )
        unread = [Finding(State.UNREAD, words)]
    elif any(finding.state is State.FAILS for finding in findings.values()):
        return findings
    # A milestone can wait for a later one, as the dealer's does for the table.
    return {milestone.id: unread[0] for milestone in _MILESTONES if unread} | findings


def _beyond_the_check(harness: Harness) -> str:
    """Say why the check cannot follow this program, if it cannot."""
    folder = harness.program.folder
    for name in sorted(harness.libraries):
        if name in _RUN_SIDE_BY_SIDE:
            return f"The check cannot follow a program that uses `{name}`."
        if folder and (folder / f"{name}.py").is_file():
            return f"Your program imports `{name}.py`. The check needs it all in one file."
    return ""


def _try_in_order(harness: Harness) -> None:
    findings, deck_judge = harness.findings, DeckJudge(harness)
    findings["deck"] = deck_judge.building()
    if harness.should_stop or not deck_judge.layout:
        return
    findings["shuffle"] = shuffling = deck_judge.shuffling()
    if harness.should_stop or shuffling.run or shuffling.state not in (State.REACHED, State.FAILS):
        return
    if deck_judge.keeps_its_cards and (dealing := deck_judge.dealing()):
        findings["deal"] = dealing
    if not harness.should_stop:
        RunJudge(harness, deck_judge, deck_judge.layout).judge()


EXERCISE = project(
    "blackjack_program",
    ProjectKind(file="blackjack.py", milestones=_MILESTONES, inspect=_inspect),
    hints=[
        "Write one milestone at a time. While you work, play 10 hands and print each one. Go up "
        "to 100,000 once those look right.",
        "The deck should know nothing of blackjack, and the dealer nothing of nodes. What are the "
        "few things that she must be able to ask of it?",
        "A dealt card need not leave the chain. A second pointer can mark the next card to deal. "
        "Then bringing the cards back is only a matter of moving that pointer.",
        "Outline of `main`: construct a deck. 100,000 times: shuffle, play a hand, and add 1 to "
        "the count for its score. Then print the table, and draw the chart.",
    ],
    praise="Your dealer played 100,000 hands from a fair deck, and the results are right.",
)
