"""Pictures, charts and widgets that belong to no one game."""
