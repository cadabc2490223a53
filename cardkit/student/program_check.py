"""Check a whole program for someone who is waiting: show the verdict so far, and let them stop."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from cardkit.catalogue.courses import Course
from cardkit.checker import Examiner, Exercise, Verdict
from cardkit.checker.project import State
from cardkit.report import Block, Report, checklist, prose
from cardkit.runner.kernel import PAGE, is_attended, notebook_shell
from cardkit.runner.program import Program

Showing = Callable[[Verdict, float], None]
"""Is given the verdict so far, and the share of the check that is done."""

_STOPPED = "You stopped the check. To pass, a program needs the whole of it."


def examine_program(exercise: Exercise, program: Program, course: Course, seed: int = 0) -> Verdict:
    """Return the verdict. After an interrupt that is the verdict so far, which is never a pass."""
    so_far = Verdict("not checked", "Nothing had been tried yet.")
    with _in_a_notebook() if notebook_shell() else _in_a_terminal() as show:

        def note(verdict: Verdict, share: float) -> None:
            nonlocal so_far
            so_far = so_far if verdict else verdict
            show(verdict, share)

        try:
            examiner = Examiner(course, seed, progress=note, stops_early=True)
            return examiner.examine(exercise, program)
        except KeyboardInterrupt:
            return so_far.with_notes(_STOPPED)


def _lines(verdict: Verdict) -> list[str]:
    """Return a line for each milestone. One that is not checked yet has its turn to come."""
    return [
        ("… {title}" if finding.state is State.UNREAD else finding.state.value).format(
            title=milestone.title
        )
        for milestone, finding in verdict.milestones
    ]


@contextmanager
def _in_a_notebook() -> Iterator[Showing]:
    """One output is drawn again and again, and is left empty. A build or a test gets none."""
    from IPython.display import DisplayHandle

    output, is_shown = DisplayHandle(), False

    def show(verdict: Verdict, share: float) -> None:
        nonlocal is_shown
        bar = (
            f'<progress value="{share:.3f}" aria-label="The check" style="width:240px"></progress>'
        )
        words = f"{share:.0%} is done. To stop early, {PAGE.how_to_interrupt}."
        heading = prose(words, "Still checking.")
        report = Report([heading, Block("", bar), checklist(_lines(verdict))])
        if is_shown:
            output.update(report)
        elif is_attended() or sys.platform == "emscripten":
            is_shown = True  # An interrupt may come once the page has it, before the call returns.
            output.display(report)

    try:
        yield show
    finally:
        if is_shown:
            output.update({"text/html": "<span></span>"}, raw=True)


@contextmanager
def _in_a_terminal() -> Iterator[Showing]:
    """Each milestone is told once it is settled, above a bar. A file or a pipe gets no bar."""
    bar: Any = None
    told: set[str] = set()

    def show(verdict: Verdict, share: float) -> None:
        nonlocal bar
        if bar is None:
            from tqdm import tqdm

            layout = "Still checking: {percentage:3.0f}% |{bar}| Ctrl-C stops"
            bar = tqdm(total=1, bar_format=layout, leave=False, disable=None)
        for line, (milestone, finding) in zip(_lines(verdict), verdict.milestones, strict=True):
            if finding.state is not State.UNREAD and milestone.id not in told:
                told.add(milestone.id)
                bar.write(f"So far: {line}", file=sys.stderr)
        bar.n = share
        bar.refresh()

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()
