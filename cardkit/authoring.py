"""What an instructor's own `cardkit_exercises.py` is written with."""

from cardkit.catalogue.lesson import Lesson
from cardkit.checker import Case, Exercise, Mistake

__all__ = ["Case", "Exercise", "Lesson", "Mistake"]
