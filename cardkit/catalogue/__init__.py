"""Find a course's lessons and exercises: the kit's own, and an instructor's."""
