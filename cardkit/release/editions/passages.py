"""The passages of the kit's notebooks that are true of some editions only, and their removal.

They are found by their words, so they go from an instructor's copy of a notebook too.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from nbformat import NotebookNode

from cardkit.catalogue.courses import GAMES
from cardkit.release.editions.plan import Plan

Condition = Callable[[Plan], bool]


@dataclass(frozen=True)
class Passage:
    """Unless it `holds`, what matches the regular expression `text` gives way to `instead`."""

    text: str
    holds: Condition
    instead: str = ""


def never(plan: Plan) -> bool:
    """For what every edition gets anew, from `add_signposts`."""
    return False


def in_order(*numbers: str) -> Condition:
    """Return the condition that an edition has these lessons, in this order."""
    return lambda plan: [number for number in plan.numbers if number in numbers] == list(numbers)


def in_a_row(*numbers: str) -> Condition:
    """Return the condition that it has them with no other between."""
    return lambda plan: " ".join(numbers) in " ".join(plan.numbers)


def plays(game: str) -> Condition:
    """Return the condition that it has some lesson of a game."""
    return lambda plan: any(lesson.number in plan.numbers for lesson in GAMES[game].lessons)


def _opens_solution(plan: Plan) -> bool:
    return plan.solution


def _opens_puzzle(plan: Plan) -> bool:
    return plan.puzzle


def _has_every_game(plan: Plan) -> bool:
    return {"03", "07", "10"} <= set(plan.numbers)


_TO_A_LESSON = r"\[[Ll]esson \d\d\]\([^)]*\)"
PASSAGES = [
    # The welcome.
    Passage(r"^1\. \*\*The 21-card trick\.\*\* .*\n", in_order("03")),
    Passage(r"^2\. \*\*A blackjack dealer\.\*\* .*\n", in_order("07")),
    Passage(r"^3\. \*\*Crazy Eights\.\*\* .*\n", in_order("10")),
    Passage(
        r"^\d\.(?= \*\*(The 21-card trick|A blackjack dealer|Crazy Eights))", _has_every_game, "-"
    ),
    Passage(r"by building three card games\.", _has_every_game, "with playing cards."),
    Passage(r"play all three games,", _has_every_game, "meet the cards,"),
    Passage(r"(?<=views import )DealerPanel, (?=.*TrickTable, show)", plays("blackjack")),
    Passage(r"EightsTable, (?=TrickTable, show)", plays("eights")),
    Passage(r"TrickTable, (?=show$)", plays("trick")),
    Passage(rf"^Go on to {_TO_A_LESSON}\.$", never),
    # The two kinds of help.
    Passage(r" `solution\([\w\".]+\)` is the last resort\.", _opens_solution),
    Passage(
        r"^Between the hints and the solution there is `puzzle.* put in order\.", _opens_puzzle
    ),
    Passage(r"Between the hints and the solution there", _opens_solution, "After the hints there"),
    # The ends of the workbooks.
    Passage(r"^## Hand it in\n\nWorkbooks \d\d to \d\d make up .* for you to upload\.", never),
    Passage(r"The form can give only 60 of the 100 marks, .* for design, code and style\.", never),
    Passage(rf"Save your work, and go on to (\w+ in )?{_TO_A_LESSON}\.", never),
    Passage(rf"Save your work\. (In )?{_TO_A_LESSON} [^.]*\.", never),
    Passage(rf"(?<=\.) Go on to [\w ]+ in {_TO_A_LESSON}\.", never),
    Passage(rf"The last game starts in {_TO_A_LESSON}\.", never),
    Passage(r"That (is the end of the course|was the last workbook)\. You have [^.]*\.", never),
    Passage(r"^If your course has projects, .*", never),
    # The lessons.
    Passage(r", and again in lesson 06(?=\.)", in_order("03", "06")),
    Passage(r"The next game is blackjack,", in_order("01", "05"), "This game is blackjack,"),
    Passage(r" Lesson 07 explains the charts\.", in_order("05", "07")),
    Passage(r" In three lessons, all of this will run on your code\.", in_a_row("05", "06", "07")),
    Passage(r"The trick and the dealer made no choices\. ", in_order("03", "07", "08")),
    Passage(r" In three lessons you will build the game, [^.]*\.", in_a_row("08", "09", "10")),
    # The projects.
    Passage(
        r"Now plan and write a whole program of your own, in \[project P1\].*", in_order("P0", "P1")
    ),
    Passage(r" ?\[Lesson P0\]\([^)]*\) shows [^.]*\.", in_order("P0")),
    Passage(r"^Do this after workbook \d\d\. ?", never),
    # The demos.
    Passage(r"(?<=^Projector\()trick, ", plays("trick")),
    Passage(r"linked_list, (?=shuffles, dealer, eights\))", in_order("05")),
    Passage(r"shuffles, (?=dealer, eights\))", in_order("06")),
    Passage(r"(?<=[( ])dealer, (?=eights\))", in_order("07")),
    Passage(r"(?<=[( ])eights(?=\)$)", plays("eights")),
]
# Whole cells, by their ids.
CELLS: list[tuple[list[str], Condition]] = [
    (["00-006", "00-007", "00-008", "de-003", "de-004", "de-005"], plays("trick")),
    (["00-games-1", "00-games-2"], plays("blackjack")),
    (["00-games-3", "00-games-4", "de-015", "de-016", "de-017"], plays("eights")),
    (["00-024", "24e77546"], _opens_puzzle),
    (["4e69d589", "00-025"], _opens_solution),
    (["de-006", "de-007", "de-008"], in_order("05")),
    (["de-009", "de-010", "de-011"], in_order("06")),
    (["de-012", "de-013", "de-014"], in_order("07")),
]
_KITS_FORM = re.compile(rf'(from .* import HandInForm\s+)?HandInForm\("({"|".join(GAMES)})"\)')


def without_untrue_passages(notebook: NotebookNode, plan: Plan) -> None:
    """Take out of one of the kit's notebooks, or of a copy, what does not hold for an edition."""
    untrue = [passage for passage in PASSAGES if not passage.holds(plan)]
    gone = {cell for cells, holds in CELLS if not holds(plan) for cell in cells}
    kept = []
    for cell in notebook.cells:
        text = cell.source
        for passage in untrue:
            text = re.sub(passage.text, passage.instead, text, flags=re.MULTILINE)
        if text != cell.source:
            cell.source = text = re.sub(r"\n{3,}", "\n\n", text).strip()
        if text and cell.get("id") not in gone and not _KITS_FORM.fullmatch(text):
            kept.append(cell)
    notebook.cells = kept
