"""An instructor's own edition of the course: its course.toml, and the releases made from it."""
