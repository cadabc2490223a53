"""The exercises, and the four functions that a student calls, which are in `student.py`.

Each game has a folder, where a module named after each lesson lists its `EXERCISES`. A larger
exercise has modules of its own beside it. `catalogue.py` puts the lessons in order.
"""
