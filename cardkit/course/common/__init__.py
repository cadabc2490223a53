"""What the exercises of several games, and an instructor's, have in common."""
