"""A progress bar for work that keeps a cell, or a script, busy."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import ipywidgets as widgets
from IPython import get_ipython
from IPython.display import display

_SECONDS_BETWEEN_UPDATES = 0.2
_IN_A_TERMINAL = {"delay": 0.5, "leave": False}


@contextmanager
def progress_bar(total: int, unit: str, rounded: bool = False) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with the amount done. The bar is gone afterwards.

    With `rounded`, a terminal shows 2,500,000 as 2.50M.
    """
    if not hasattr(get_ipython(), "kernel"):
        from tqdm import tqdm

        with tqdm(total=total, unit=f" {unit}", unit_scale=rounded, **_IN_A_TERMINAL) as meter:
            yield lambda done: meter.update(done - meter.n)
        return
    bar, due = widgets.HTML(), 0.0
    # What a notebook stores must not depend on how far the bar had got.
    stills = {"text/plain": f"Progress through {total:,} {unit}", "text/html": "<span></span>"}
    display(bar._repr_mimebundle_() | stills, raw=True)

    def reached(done: int) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + _SECONDS_BETWEEN_UPDATES
            bar.value = (
                f'<progress value="{done}" max="{total}" aria-label="{unit.capitalize()}" '
                f'style="width:200px"></progress> {done:,} of {total:,} {unit}. '
                "To stop early, choose Kernel ▸ Interrupt Kernel."
            )

    try:
        yield reached
    finally:
        bar.value, bar.layout.display = "", "none"
