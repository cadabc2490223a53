"""Run an answer on an exercise's cases and give a verdict. Nothing here knows any game."""

from cardkit.checker.attempt import Attempt
from cardkit.checker.case import Case
from cardkit.checker.examiner import Examiner, examine
from cardkit.checker.exercise import Exercise
from cardkit.checker.faults import CheckError
from cardkit.checker.judges import DIFFERENT, matches_expected
from cardkit.checker.mistake import Mistake, Objection
from cardkit.checker.stage import Stage
from cardkit.checker.trial import Symptom, Trial
from cardkit.checker.verdict import Verdict

__all__ = [
    "DIFFERENT",
    "Attempt",
    "Case",
    "CheckError",
    "Examiner",
    "Exercise",
    "Mistake",
    "Objection",
    "Stage",
    "Symptom",
    "Trial",
    "Verdict",
    "examine",
    "matches_expected",
]
