"""Widgets that ask something of the student: predictions, quizzes and puzzles."""
