"""Run an answer on an exercise's cases and give a verdict. Nothing here knows any game."""

from cardkit.checker.attempt import Attempt
from cardkit.checker.examiner import examine
from cardkit.checker.exercise import Case, Exercise, Mistake, Trial
from cardkit.checker.stage import Stage
from cardkit.checker.verdict import Verdict

__all__ = ["Attempt", "Case", "Exercise", "Mistake", "Stage", "Trial", "Verdict", "examine"]
