"""`trick_program`: the whole trick in a file of the student's own design."""

from cardkit.checker.project import (
    REACHED,
    Findings,
    Inspection,
    Milestone,
    ProjectKind,
    State,
    project,
)
from cardkit.course.trick.trick_program.asking import asking
from cardkit.course.trick.trick_program.dealing import collecting, dealing
from cardkit.course.trick.trick_program.shuffling import shuffling
from cardkit.course.trick.trick_program.spectator import Audience

_MILESTONES = [
    Milestone(
        "asking",
        "Asks for a column three times, and refuses bad input",
        "Print a welcome. Then ask for a column three times, and take only 1, 2 or 3.",
        hint="Call your asking function by itself, and type the reply that is marked. Compare a "
        "reply as text first, and turn it into a number only once it is a good one.",
    ),
    Milestone(
        "dealing",
        "Deals and shows three columns",
        "Make a hand of 21 cards, deal it into three columns, and print them before each question.",
        hint="Deal the numbers 1 to 21, and print the three lists. The first should be 1, 4, 7 and "
        "so on. If they are right, the fault is in the printing.",
    ),
    Milestone(
        "collecting",
        "Picks the columns up, and names the card",
        "After each answer, pick the columns up with the chosen one in the middle. After the "
        "third, print the 11th card.",
        hint="Try your collecting on `[[1, 4], [2, 5], [3, 6]]`, once for each answer. The chosen "
        "column must be the third and fourth card every time. Is the next deal made from that "
        "result?",
    ),
    Milestone(
        "shuffling",
        "Shuffles first, with Fisher-Yates",
        "Before the first deal, shuffle the cards with a Fisher-Yates shuffle of your own.",
        is_extra=True,
    ),
]


def _inspect(inspection: Inspection) -> Findings:
    audience = Audience(inspection)
    deal = dealing(audience)
    is_unread = bool(deal and deal.state is State.UNREAD)
    findings = {"asking": asking(audience, is_unread), "dealing": deal}
    if deal == REACHED:
        findings |= {"collecting": collecting(audience), "shuffling": shuffling(audience)}
    return {name: finding for name, finding in findings.items() if finding}


EXERCISE = project(
    "trick_program",
    ProjectKind(file="trick.py", milestones=_MILESTONES, inspect=_inspect),
    hints=[
        "Write one milestone at a time. Run the program yourself after each, and then check it.",
        "Say the trick aloud, and note its verbs: welcome, deal, show, ask, collect. Each makes "
        "a good function.",
        "Let the functions that work on cards return their results, and print nothing. Then you "
        "can test them with `assert`.",
        "Outline of `main`: welcome, and make a hand. Three times: deal the hand, show the "
        "columns, ask, and collect them into the new hand. Then name the 11th card.",
    ],
    praise="Your program found all 21 cards, and typing mistakes did not put it off.",
)
