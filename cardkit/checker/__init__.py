"""Run an answer on an exercise's cases and give a verdict. Nothing here knows any game."""

from cardkit.checker.attempt import Attempt
from cardkit.checker.exercise import Case, Exercise, Mistake, Trial
from cardkit.checker.verdict import Verdict, examine

__all__ = ["Attempt", "Case", "Exercise", "Mistake", "Trial", "Verdict", "examine"]
