"""The kit's own exercises, questions and rubrics.

Each game has a folder. Its `__init__.py` lists the lessons, and each exercise is the `EXERCISE` of
a module or a folder with that exercise's name.
"""
