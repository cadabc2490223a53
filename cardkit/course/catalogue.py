"""The lessons in order, and where their notebooks are."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cardkit.checker import Exercise
from cardkit.course import welcome
from cardkit.course.blackjack import card_deck, dealer_simulation, linked_lists
from cardkit.course.eights import bot_tournament, eights_game, eights_rules
from cardkit.course.trick import collecting, dealing, input_loop, why_it_works
from cardkit.usage import UsageError

_PACKAGED = Path(__file__).parent / "material"
# Holds notebooks/, exercises/ and solutions/: inside an installed package, or beside a checkout's.
MATERIAL = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2]
WELCOME_NOTEBOOK = "notebooks/00_welcome.ipynb"
DEMOS_NOTEBOOK = "notebooks/demos.ipynb"


@dataclass(frozen=True, eq=False)
class Lesson:
    """A lesson that has a workbook. Its notebooks' names begin with `stem`, such as "11_war"."""

    stem: str
    title: str
    exercises: Sequence[Exercise]

    @property
    def number(self) -> str:
        """The stem up to its first underscore."""
        return self.stem.partition("_")[0].lower()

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
GAMES = {"trick": LESSONS[:4], "blackjack": LESSONS[4:7], "eights": LESSONS[7:]}


class Course:
    """The kit's lessons, and any of an instructor's own, whose notebooks are under `home`."""

    def __init__(self, own: Sequence[Lesson] = (), home: Path = MATERIAL) -> None:
        self.own, self._home = tuple(own), home
        self.lessons = (*LESSONS, *own)
        self.lesson_of = {one.name: lesson for lesson in self.lessons for one in lesson.exercises}
        groups = (welcome.EXERCISES, *(lesson.exercises for lesson in self.lessons))
        self.exercises = {exercise.name: exercise for group in groups for exercise in group}

    def home_of(self, name: str) -> Path:
        """Return the folder that holds the notebooks of this exercise's lesson."""
        return MATERIAL if self.lesson_of[name] in LESSONS else self._home

    def part(self, name: str) -> tuple[Lesson, ...]:
        """Return the lessons of a game, or the one lesson with this number or name."""
        wanted = name.strip().lower()
        if wanted in GAMES:
            return GAMES[wanted]
        for lesson in self.lessons:
            if wanted.zfill(2) in (lesson.stem.lower(), lesson.number):
                return (lesson,)
        numbers = ", ".join(lesson.number for lesson in self.lessons)
        raise UsageError(
            f"There is no part {name!r}. The games are {', '.join(GAMES)}, and the lessons are "
            f"{numbers}."
        )


KIT = Course()
LESSON_OF, EXERCISES = KIT.lesson_of, KIT.exercises
