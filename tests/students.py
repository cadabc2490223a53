"""Run code as a student's notebook would, and read the sample answers."""

import linecache
import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).parents[1]
_cells = count()


def define(source, name=None, keep_source=True):
    """Run a cell. Return the function called `name`, or else all of the cell's variables."""
    source, filename = dedent(source).lstrip("\n"), f"<cell {next(_cells)}>"
    if keep_source:
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    variables = {"__name__": "__main__"}
    exec(compile(source, filename, "exec"), variables)
    return variables[name] if name else variables


@dataclass
class Sample:
    """`verdict` is "right", "wrong" (failed, with no mistake named) or the id of a mistake."""

    exercise: str
    verdict: str
    source: str

    def answer(self, keep_source=True):
        return define(self.source, self.exercise, keep_source)


def samples(folder=ROOT / "tests/course/answers"):
    """Each file is named after its exercise: shared set-up, then answers under `--- verdict`."""
    for path in sorted(folder.glob("*.txt")):
        set_up, *parts = re.split(r"^--- (.+)\n", path.read_text(encoding="utf-8"), flags=re.M)
        for verdict, source in zip(parts[::2], parts[1::2], strict=True):
            yield Sample(path.stem, verdict, set_up + source)


def sample_answer(exercise, verdict):
    """The first answer that is filed under a verdict."""
    return next(s for s in samples() if (s.exercise, s.verdict) == (exercise, verdict)).answer()
