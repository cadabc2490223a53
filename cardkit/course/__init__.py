"""The exercises, and `check`, `hint` and `solution`, which are in `student.py`.

Each game has a folder. Its `__init__.py` lists the lessons, and each exercise is the `EXERCISE` of
a module or a folder with that exercise's name.
"""
