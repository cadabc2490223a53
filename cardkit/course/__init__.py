"""The exercises, one file a lesson, and the four functions that a student calls."""
