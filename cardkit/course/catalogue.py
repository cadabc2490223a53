"""The lessons in order, and where their notebooks are."""

from dataclasses import dataclass
from pathlib import Path

from cardkit.checker import Exercise
from cardkit.course import welcome
from cardkit.course.blackjack import card_deck, dealer_simulation, linked_lists
from cardkit.course.eights import bot_tournament, eights_game, eights_rules
from cardkit.course.trick import collecting, dealing, input_loop, why_it_works

_PACKAGED = Path(__file__).parent / "material"
# Holds notebooks/, exercises/ and solutions/: inside an installed package, or beside a checkout's.
MATERIAL = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2]
WELCOME_NOTEBOOK = "notebooks/00_welcome.ipynb"


@dataclass(frozen=True)
class Lesson:
    """A lesson that has a workbook."""

    stem: str
    title: str
    exercises: tuple[Exercise, ...]

    @property
    def workbook(self) -> str:
        """The workbook's path inside the course."""
        return f"exercises/{self.stem}_workbook.ipynb"

    @property
    def solution(self) -> str:
        """The worked workbook's path inside the course."""
        return f"solutions/{self.stem}_solution.ipynb"


LESSONS = (
    Lesson("01_input_loop", "01 Asking until the answer makes sense", input_loop.EXERCISES),
    Lesson("02_dealing", "02 Dealing", dealing.EXERCISES),
    Lesson("03_collecting", "03 Collecting", collecting.EXERCISES),
    Lesson("04_why_it_works", "04 Why it works", why_it_works.EXERCISES),
    Lesson("05_linked_lists", "05 Linked lists", linked_lists.EXERCISES),
    Lesson("06_card_deck", "06 A deck of your own", card_deck.EXERCISES),
    Lesson("07_dealer_simulation", "07 The dealer", dealer_simulation.EXERCISES),
    Lesson("08_eights_rules", "08 The rules of Crazy Eights", eights_rules.EXERCISES),
    Lesson("09_eights_game", "09 The whole game", eights_game.EXERCISES),
    Lesson("10_bot_tournament", "10 Skill or luck?", bot_tournament.EXERCISES),
)
LESSON_OF = {exercise.name: lesson for lesson in LESSONS for exercise in lesson.exercises}
EXERCISES = {
    exercise.name: exercise
    for exercises in (welcome.EXERCISES, *(lesson.exercises for lesson in LESSONS))
    for exercise in exercises
}
