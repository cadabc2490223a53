"""Puzzles and quizzes, made from any function by running it. No game is known here."""
