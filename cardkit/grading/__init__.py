"""From hand-in to gradebook: pack a student's work, mark a class, and export the marks."""
