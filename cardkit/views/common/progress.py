"""A progress bar for work that keeps a cell, or a script, busy."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from cardkit.runner.kernel import is_attended, notebook_shell

_SLOW = 1.0  # Seconds.
_SECONDS_BETWEEN_UPDATES = 0.2
_IN_A_TERMINAL = {"delay": 0.5, "leave": False}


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
            display(bar._repr_mimebundle_() | stills, raw=True, display_id=True)
        bar.value = f"{meter(done, total, unit)} To stop early, choose Kernel ▸ Interrupt Kernel."

    try:
        reached(0)
        yield reached
    finally:
        if bar:
            bar.value, bar.layout.display = "", "none"
