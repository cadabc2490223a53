"""An instructor's exercises beside those that their students get, and wrong answers for both."""

import ast
from random import Random

from cardkit.catalogue.own_exercises import OWN_FILE, load_course
from cardkit.catalogue.withheld.hand_out import hand_out
from tests.slips import planted
from tests.students import define


def released(path, folder, public=()):
    """Write all of a file's lessons into a folder. Return the course that is read from there."""
    stems = [lesson.stem for lesson in load_course(path).own]
    (folder / OWN_FILE).write_text(hand_out(path, stems, public).source, encoding="utf-8")
    return load_course(folder / OWN_FILE)


def right_answer(path, name):
    """A cell with the file's imports and helper, and a copy of one reference."""
    source = path.read_text(encoding="utf-8")
    kept = [
        one
        for one in ast.parse(source).body
        if isinstance(one, ast.Import | ast.ImportFrom)
        or getattr(one, "name", "") in (name, "is_red")
    ]
    return "\n".join(map(ast.unparse, kept))


def slipped(path, name, count):
    """Yield that cell with one slip in it, in up to `count` ways."""
    for code, _ in planted(right_answer(path, name), Random(name), count, 0, name):
        try:
            define(code)
        except NameError:  # A line has slipped out of its function.
            continue
        yield code
