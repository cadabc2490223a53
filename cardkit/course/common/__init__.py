"""What the exercises of several games have in common."""
