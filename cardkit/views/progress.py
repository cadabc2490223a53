"""Long work: a progress bar for a cell or a script, and widgets that work a slice at a time."""

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from time import monotonic
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from cardkit.runner import LONG, Renew, Run, run
from cardkit.runner.kernel import PAGE, current_cell, is_attended, notebook_shell
from cardkit.runner.snapshot import Snapshot, undone
from cardkit.views.live import LiveView, set_idle, view_of

_SLOW = 1.0  # Seconds.
_SECONDS_BETWEEN_UPDATES = 0.2
_IN_A_TERMINAL = {"delay": 0.5, "leave": False}

_A_SLICE, _A_PAUSE = 0.15, 0.01  # Seconds.
_SECONDS_BETWEEN_PICTURES = 2


def meter(done: int, total: int, unit: str) -> str:
    """Return a bar and its figures, as HTML."""
    return (
        f'<progress value="{done}" max="{total}" aria-label="{unit.capitalize()}" '
        f'style="width:140px;vertical-align:middle"></progress> {done:,} of {total:,} {unit}.'
    )


@contextmanager
def progress_bar(
    total: int, unit: str, rounded: bool = False, if_slow: bool = False
) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with the amount done. The bar is gone afterwards.

    With `rounded`, a terminal shows 2,500,000 as 2.50M. With `if_slow`, a notebook gets the bar
    only after a second, and only if a person is waiting.
    """
    if not notebook_shell():
        from tqdm import tqdm

        with tqdm(total=total, unit=f" {unit}", unit_scale=rounded, **_IN_A_TERMINAL) as terminal:
            yield lambda done: terminal.update(done - terminal.n)
        return
    bar: Any = None
    due = 0.0 if not if_slow else time.monotonic() + (_SLOW if is_attended() else math.inf)

    def reached(done: int) -> None:
        nonlocal bar, due
        if time.monotonic() < due:
            return
        due = time.monotonic() + _SECONDS_BETWEEN_UPDATES
        if bar is None:
            bar = widgets.HTML()
            # What a notebook stores must not depend on how far the bar had got.
            text = f"Progress through {total:,} {unit}"
            stills = {"text/plain": text, "text/html": "<span></span>"}
            display(view_of(bar) | stills, raw=True, display_id=True)
        bar.value = f"{meter(done, total, unit)} To stop early, {PAGE.how_to_interrupt}."

    try:
        reached(0)
        yield reached
    finally:
        if bar:
            bar.value, bar.layout.display = "", "none"


# ------------------------------------------------------------ long work in a widget


@dataclass
class _SlicedWork:
    slices: Iterator[int]
    total: int
    unit: str
    done: int = 0


class WorkingView(LiveView):
    """A widget whose buttons start work that may take long. It does one job at a time.

    Running its cell again, or removing it from the page, stops the job.
    """

    def __init__(self, *classes: str, code: Sequence[object]) -> None:
        super().__init__(*classes, code=code)
        self._job: _SlicedWork | None = None
        self._cell: str | None = None
        self._drawn = 0.0
        self._stop_button = self._button("Stop", self._stop).add_class("ck-stop")
        self._stop_row: Any = None
        self._view_count = 0  # Once it is a number, the page keeps it up to date.
        self.observe(self._views_counted, "_view_count")

    def _show_work(self, progress: str, draw: bool) -> None:
        """Show the progress, or the outcome if that is empty. `draw` tells that a chart is due."""
        raise NotImplementedError

    def _work(self, slices: Iterator[int], total: int, unit: str, row: Any) -> None:
        """Begin a job, which yields how much it has done. Stop moves to the `row` that began it."""
        if row is not self._stop_row:
            if self._stop_row:
                self._stop_row.children = self._stop_row.children[:-1]
            self._stop_row, row.children = row, [*row.children, self._stop_button]
        self._job, self._drawn = _SlicedWork(slices, total, unit), monotonic()
        if self.children and self._loop():  # Until it is laid out, it has no Stop to press.
            self._report()
            self._go_on()
            return
        with progress_bar(total, unit, if_slow=True) as reached:
            while self._do_a_slice():
                reached(self._job.done)

    def _go_on(self) -> None:
        if self._do_a_slice():
            self._report()
            self._later(_A_PAUSE, self._go_on)

    def _do_a_slice(self) -> bool:
        """Return whether there is more to do."""
        done = None
        try:
            if self._job and (done := next(self._job.slices, None)) is not None:
                self._job.done = done
        finally:
            if done is None:
                self._stop()
        return done is not None

    def _stop(self) -> None:
        if self._job:
            self._job = None
            self._cancel_later()
            self._report()

    def _report(self) -> None:
        job = self._job
        set_idle(self._stop_button, not job)
        draw = not job or monotonic() > self._drawn + _SECONDS_BETWEEN_PICTURES
        self._show_work(meter(job.done, job.total, job.unit) if job else "", draw)
        if draw:
            self._drawn = monotonic()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        self._cell = current_cell()
        return super()._repr_mimebundle_(**options)

    def _views_counted(self, change: Any) -> None:
        if not change.new and self._job:
            self._on_event(self._stop)

    def _cell_begins(self, cell: str | None) -> None:
        if cell and cell == self._cell:
            self._stop()


@dataclass(eq=False)
class UnfinishedError(Exception):
    """The student's code crashed, or had to be stopped."""

    run: Run


def repeated(
    once: Callable[[], object], count: int, seeds: Mapping[Callable[..., Any], int]
) -> Iterator[int]:
    """Call `once` so many times under guard, and yield the number made after each slice of time.

    `seeds` has the student's code that it uses. What that changes outside itself is undone between
    slices, and put back for the next. UnfinishedError is raised for a call that fails.
    """
    done, carried = 0, list[Snapshot]()

    def perform(_: object, __: object, renew: Renew) -> None:
        nonlocal done
        deadline, first = monotonic() + _A_SLICE, done
        while done < count and (done == first or monotonic() < deadline):
            renew()
            once()
            done += 1

    while done < count:
        with ExitStack() as stack:
            for code, seed in seeds.items():
                stack.enter_context(undone(code, seed))
            for state in carried:
                state.restore()
            result = run([*seeds][-1], budget=LONG, through=perform)
            carried = [Snapshot(code) for code in seeds]
        if not result.finished:
            raise UnfinishedError(result)
        yield done
