"""What an instructor's own `cardkit_exercises.py` is written with."""

from cardkit.checker import Case, Exercise, Mistake
from cardkit.course.lesson import Lesson

__all__ = ["Case", "Exercise", "Lesson", "Mistake"]
