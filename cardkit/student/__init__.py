"""What a student calls: check, hint, solution, predict, puzzle, quiz, progress and submit."""
