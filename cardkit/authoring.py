"""What exercises are declared with: ours in `course/`, and an instructor's own."""

from cardkit.catalogue.lesson import Lesson
from cardkit.checker import (
    Attempt,
    Case,
    Exercise,
    Mistake,
    Objection,
    Symptom,
    Trial,
    matches_expected,
)
from cardkit.runner.values import flatten

__all__ = [
    "Attempt",
    "Case",
    "Exercise",
    "Lesson",
    "Mistake",
    "Objection",
    "Symptom",
    "Trial",
    "flatten",
    "matches_expected",
]
