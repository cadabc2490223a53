"""Workbook 07's last exercise: `plot_results`, judged on what it draws."""

import math
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from random import Random
from typing import Any

from cardkit import blackjack
from cardkit.blackjack.dealer import SCORES
from cardkit.checker import Case, Exercise, Mistake, Stage, Trial
from cardkit.checker.attempt import crashes
from cardkit.checker.exercise import Objection
from cardkit.report import Block, side_by_side
from cardkit.runner import FULL, Budget, Renew
from cardkit.runner.outside import Variable, variables_of
from cardkit.views.common import chart_reading
from cardkit.views.common.chart_reading import Reading, Series

Drawn = dict[int, float]

# matplotlib's own work is charged to the student's clock.
_PATIENT = Budget(FULL.steps, seconds=3)
_ROUNDING = 0.051
_PERCENT = re.compile(r"%|per ?cent", re.IGNORECASE)
_AMOUNT = re.compile(
    r"count|number of (hands|games|times)|frequency|how (many|often)", re.IGNORECASE
)
_SCORE = re.compile(r"score", re.IGNORECASE)


class _PlotStage(Stage):
    """Keeps a reading of each figure, and lets none reach the screen or the disk."""

    def __init__(self, answer: Callable[..., Any]) -> None:
        super().__init__(answer)
        self.readings: list[Reading] = []
        self.overwrote = False
        self._figures: list[Any] = []

    @contextmanager
    def setting(self) -> Iterator[None]:
        import matplotlib.pyplot as plt  # Loading it takes a second, so only on first use.
        from matplotlib.figure import Figure

        start, earlier = Figure.__init__, set(plt.get_fignums())
        current = plt.gcf().number if earlier else None

        def note(figure: Any, *arguments: Any, **options: Any) -> None:
            start(figure, *arguments, **options)
            self._figures.append(figure)

        def show(*_: object, **__: object) -> None:
            """As in a notebook, what is drawn after this goes into a new figure."""
            self._read()
            self._figures.clear()
            plt.figure()

        swaps = [
            (Variable("__init__", Figure), note),
            (Variable("savefig", Figure), lambda *_, **__: self._read()),
            (Variable("show", Figure), lambda *_, **__: self._read()),
            (Variable("show", vars(plt)), show),
            *((name, show) for name in variables_of(self.answer) if name.get() is plt.show),
        ]
        # `plt.xlabel = "Score"` would otherwise spoil every later chart.
        labellers = [Variable(name, vars(plt)) for name in ("xlabel", "ylabel", "title")]
        swaps += [(variable, variable.get()) for variable in labellers]
        plt.close(plt.figure())  # This loads the backend, which alters the real `show`.
        with ExitStack() as stack:
            stack.enter_context(plt.rc_context({"interactive": False}))
            stack.enter_context(warnings.catch_warnings(action="ignore"))
            for variable, stand_in in swaps:
                stack.enter_context(variable.holding(stand_in))
            try:
                plt.figure()
                yield
            finally:
                self.overwrote = any(isinstance(variable.get(), str) for variable in labellers)
                for number in set(plt.get_fignums()) - earlier:
                    plt.close(number)
                if current in plt.get_fignums():
                    plt.figure(current)

    def perform(self, function: Callable[..., Any], arguments: list[Any], renew: Renew) -> Any:
        function(*arguments)
        self._read()
        return [drawn for reading in self.readings for drawn in _ways_to_read(reading)][:1] or None

    def _read(self) -> None:
        for figure in self._figures:
            panels = chart_reading.read(figure)
            self.readings[:0] = [*_joined(panels), *panels]  # The latest goes first.

    def remark(self) -> str:
        kinds = {series.kind for reading in self.readings for series in reading.series}
        return "" if "bars" in kinds else "The assignment asks for bars. `plt.bar` draws those."

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterator[Block]:
        if drawn := [reading for reading in self.readings if any(_ways_to_read(reading))]:
            yield side_by_side(("Your chart", _in_words(_right_one(trial) or drawn[0]), None))


def _in_words(reading: Reading) -> str:
    drawn = next(_ways_to_read(reading))
    heights = ", ".join(f"{place}: {value:.4g}" for place, value in list(drawn.items())[:12])
    along, across = (f'"{label}"' if label else "none" for label in (reading.along, reading.across))
    return f"Heights: {heights}\nLabel under the bars: {along}\nLabel for the heights: {across}"


def _ways_to_read(reading: Reading) -> Iterator[Drawn]:
    """Yield all the bars together, and then each series alone."""
    bars = [point for series in reading.series if series.kind == "bars" for point in series.points]
    for points in filter(None, [bars, *(series.points for series in reading.series)]):
        drawn: defaultdict[int, float] = defaultdict(float)
        for place, value in points:
            # A bar may start at its score, or stand a little to one side of it.
            nearest = math.floor(place + 0.45)
            name = reading.ticks.get(place) or reading.ticks.get(nearest) or str(nearest)
            if named := re.search(r"\d+", name):  # A bar for "all busts" has no number.
                drawn[int(named[0])] += value
        yield dict(drawn)


def _shows(reading: Reading, wanted: Drawn, slack: float) -> bool:
    return any(
        all(abs(drawn.get(key, 0) - wanted.get(key, 0)) <= slack for key in {*drawn, *wanted})
        for drawn in _ways_to_read(reading)
    )


def _rounded(shares: Drawn) -> Drawn:
    return {score: round(share) for score, share in shares.items()}


def _joined(readings: list[Reading]) -> list[Reading]:
    """Return the bars of several panels as one chart, if there are several."""
    panels = [reading for reading in readings if any(_ways_to_read(reading))]
    if len(panels) < 2:
        return []
    bars = [Series("bars", "", [*next(_ways_to_read(panel)).items()]) for panel in panels]
    along, across = max(p.along for p in panels), max(p.across for p in panels)
    return [replace(panels[0], along=along, across=across, series=bars, ticks={})]


def _unit(reading: Reading, counts: dict[int, int]) -> str | None:
    shares = blackjack.percentages(counts)
    if _shows(reading, dict(counts), 1e-6):
        return "counts"
    if _shows(reading, shares, _ROUNDING) or _shows(reading, _rounded(shares), 0):
        return "percent"
    return "shares" if _shows(reading, {k: v / 100 for k, v in shares.items()}, 1e-4) else None


def _right_one(trial: Trial) -> Reading | None:
    right = [reading for reading in trial.stage.readings if _unit(reading, trial.given[0])]
    return max(right, key=lambda found: bool(found.along and found.across), default=None)


_NOTHING = Mistake(
    "draws-nothing", "No bars were drawn. `plt.bar` takes the scores, and then their heights."
)
_AXES_SWAPPED = Mistake(
    "axes-swapped",
    "The scores are the heights of your bars. `plt.bar` takes the places first, which are the "
    "scores, and the heights second.",
)
_NO_SCORES = Mistake(
    "scores-not-shown",
    "The heights are right, but the numbers under the bars are not the scores. Give `plt.bar` "
    "the scores themselves, and not their indexes.",
)
_OUT_OF_STEP = Mistake(
    "heights-out-of-step",
    "The heights are all there, but some stand over the wrong score. A dictionary's keys may "
    "come in any order. Look up each height by its score.",
)
_LEAVES_OUT = Mistake(
    "leaves-out-scores", "Some scores have no bar. Each one from 17 to 26 needs its own."
)
_HISTOGRAM = Mistake(
    "counts-the-counts",
    "Your chart counts how many scores there are, as `plt.hist` does. The counting has been done "
    "already. `plt.bar` draws heights that you give it.",
)
_NO_LABEL = Mistake(
    "axis-not-labelled",
    "A reader cannot tell what the numbers mean. Label both axes. `plt.xlabel` and `plt.ylabel` "
    "are functions, so the text goes in brackets after them.",
)
_TOO_LATE = Mistake(
    "labels-after-show",
    "The labels went into another, empty chart. `plt.figure()` starts a new chart, and "
    "`plt.show()` finishes one. The labels must not come before the one, or after the other.",
)
_IN_PIECES = Mistake(
    "shows-too-soon",
    "The bars are spread over several charts. `plt.show()` finishes a chart, so call it once, "
    "after the last bar.",
)
_LABELS_SWAPPED = Mistake(
    "labels-swapped", "The labels are on the wrong axes. `plt.xlabel` is the one along the bottom."
)
_WRONG_UNIT = Mistake(
    "label-and-heights-differ",
    "The label names one thing, and the heights show another. Draw counts or percentages, and "
    "say which.",
)


def _judge(trial: Trial) -> Objection:
    counts, readings = trial.given[0], trial.stage.readings
    if (reading := _right_one(trial)) is None:
        if any(_unit(whole, counts) for whole in _joined(readings)):
            return _IN_PIECES
        drawn = [found for found in readings if any(_ways_to_read(found))]
        return _wrong_data(drawn[0], counts) if drawn else _NOTHING
    if not (reading.along.strip() and reading.across.strip()):
        late = any(found.along or found.across for found in readings if not found.series)
        return _TOO_LATE if late else _NO_LABEL
    along, across, unit = reading.along, reading.across, _unit(reading, counts)
    says_amount = [bool(_PERCENT.search(text) or _AMOUNT.search(text)) for text in (along, across)]
    if says_amount == [True, False] and _SCORE.search(across):
        return _LABELS_SWAPPED
    if _PERCENT.search(across):
        in_percent = unit == "percent" or (unit == "shares" and reading.in_percent)
        return None if in_percent else _WRONG_UNIT
    plain_count = re.fullmatch(r"counts?|(number of )?hands", across.strip().lower())
    return (
        _WRONG_UNIT
        if plain_count and unit != "counts" and not _PERCENT.search(reading.title)
        else None
    )


def _wrong_data(reading: Reading, counts: dict[int, int]) -> Objection:
    drawn = next(_ways_to_read(reading))
    heights = [value for series in reading.series for _, value in series.points]
    if sorted(heights) == sorted(counts):
        return _AXES_SWAPPED
    if len(heights) >= len(counts) == sum(heights):
        return _HISTOGRAM
    for wanted in (counts, blackjack.percentages(counts)):
        pairs = zip(sorted(drawn.values()), sorted(wanted.values()), strict=False)
        if len(drawn) == len(wanted) and all(abs(a - b) <= _ROUNDING for a, b in pairs):
            return _OUT_OF_STEP if drawn.keys() == wanted.keys() else _NO_SCORES
        if all(
            abs(value - wanted.get(score, math.inf)) <= _ROUNDING for score, value in drawn.items()
        ):
            return _LEAVES_OUT
    return "The heights are neither these counts nor their percentages."


def _cases(rng: Random) -> Iterator[Case]:
    yield Case(dict(zip(SCORES, (29, 27, 26, 35, 24, 16, 14, 11, 10, 8), strict=True)))
    scores = rng.sample(SCORES, len(SCORES))
    yield Case(dict(zip(scores, rng.sample(range(200, 9000), len(scores)), strict=True)))


PLOT_RESULTS = Exercise(
    reference=blackjack.plot_results,
    stage=_PlotStage,
    budget=_PATIENT,
    small_budget=_PATIENT,
    cases=_cases,
    judge=_judge,
    expect=lambda trial: None,
    praise="Your chart shows the right heights over the right scores, and both axes are labelled.",
    hints=[
        "`plt.bar` needs two lists of the same length. What goes into each?",
        "`sorted(counts)` lists the scores in order. Build the heights from that list, in a loop.",
        "Outline: make the two lists, and draw the bars. Label both axes, add a title, and end "
        "with `plt.show()`.",
    ],
    mistakes=[
        Mistake(
            "overwrites-a-function",
            "`plt.xlabel`, `plt.ylabel` and `plt.title` are functions. An `=` after one replaces "
            "it, and labels nothing. Put the text in brackets instead. If you have already run "
            "that line, choose Kernel ▸ Restart Kernel to get the function back.",
            when=lambda attempt: attempt.failure.stage.overwrote,
        ),
        _NOTHING,
        _AXES_SWAPPED,
        _NO_SCORES,
        _OUT_OF_STEP,
        _LEAVES_OUT,
        _HISTOGRAM,
        _NO_LABEL,
        _TOO_LATE,
        _IN_PIECES,
        Mistake(
            "label-on-axes",
            "`plt` has `xlabel`, `ylabel` and `title`. On a pair of axes they are called "
            "`set_xlabel`, `set_ylabel` and `set_title`.",
            when=crashes(r"no attribute '[xy]label'|'Text' object is not callable"),
        ),
        _LABELS_SWAPPED,
        _WRONG_UNIT,
    ],
)
