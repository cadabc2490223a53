"""`plot_results`, judged on what it draws."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random
from typing import Any

from cardkit import blackjack
from cardkit.authoring import Attempt, Case, Exercise, Mistake, Objection, Trial
from cardkit.blackjack.dealer import SCORES
from cardkit.checker.exercise import CustomKind
from cardkit.course.blackjack.plot_results.charts import (
    ROUNDING,
    FigureCapture,
    PlotStage,
    joined,
    right_one,
    unit_of,
    ways_to_read,
)
from cardkit.report import Block
from cardkit.runner import FULL, Budget
from cardkit.views.charts import ChartReading

# matplotlib's own work is charged to the student's clock.
_PATIENT = Budget(FULL.steps, seconds=3)
_WITH_DRAWING = Budget(FULL.steps, seconds=8)
_PERCENT = re.compile(r"%|per ?cent", re.IGNORECASE)
_AMOUNT = re.compile(
    r"count|number of (hands|games|times)|frequency|how (many|often)", re.IGNORECASE
)
_SCORE = re.compile(r"score", re.IGNORECASE)


def _judge(trial: Trial) -> Objection:
    counts, readings = trial.before.counts, trial.stage.readings
    if (reading := right_one(trial)) is None:
        return _why_no_chart_is_right(readings, counts)
    if not any(series.kind == "bars" for chart in readings for series in chart.series):
        return Mistake(
            "no-bars",
            "Your chart has the right numbers, but as a line or as dots. The task asks for a bar "
            "for each score. `plt.bar` draws those.",
        )
    if not (reading.along.strip() and reading.across.strip()):
        return _why_a_label_is_missing(readings)
    return _wrong_labels(reading, counts)


def _why_no_chart_is_right(readings: list[ChartReading], counts: dict[int, int]) -> Objection:
    if any(unit_of(whole, counts) for whole in joined(readings)):
        return Mistake(
            "shows-too-soon",
            "The bars are spread over several charts, and belong in one.",
            advice={
                r"\.show\(": "`plt.show()` finishes a chart, so call it once, after the last bar.",
                r"\.(figure|subplots)\(": "Start a new chart only once, before the first bar.",
            },
        )
    drawn = [chart for chart in readings if any(ways_to_read(chart))]
    if drawn:
        return wrong_data(drawn[0], counts)
    return Mistake(
        "draws-nothing",
        "No bars were drawn. `plt.bar` takes the scores, and then their heights.",
    )


def _why_a_label_is_missing(readings: list[ChartReading]) -> Mistake:
    late = any(chart.along or chart.across for chart in readings if not chart.series)
    if late:
        return Mistake(
            "labels-after-show",
            "The labels went into another, empty chart.",
            advice={
                r"\.(figure|subplots)\(": (
                    "Starting a new chart leaves the labels on the old one, so do that first, and "
                    "show it last."
                ),
                r"\.show\(": "`plt.show()` finishes a chart, so the labels must come before it.",
            },
        )
    return Mistake(
        "axis-not-labelled",
        "A reader cannot tell what the numbers mean. Label both axes. `plt.xlabel` and "
        "`plt.ylabel` are functions, so the text goes in brackets after them.",
    )


def _wrong_labels(reading: ChartReading, counts: dict[int, int]) -> Mistake | None:
    along, across, unit = reading.along, reading.across, unit_of(reading, counts)
    says_amount = [bool(_PERCENT.search(text) or _AMOUNT.search(text)) for text in (along, across)]
    if says_amount == [True, False] and _SCORE.search(across):
        return Mistake(
            "labels-swapped",
            "The labels are on the wrong axes. `plt.xlabel` is the one along the bottom.",
        )
    if _PERCENT.search(across):
        agree = unit == "percent" or (unit == "shares" and reading.in_percent)
    else:
        plain_count = re.fullmatch(r"counts?|(number of )?hands", across.strip().lower())
        agree = not plain_count or unit == "counts" or bool(_PERCENT.search(reading.title))
    if not agree:
        return Mistake(
            "label-and-heights-differ",
            "The label names one thing, and the heights show another. Draw counts or percentages, "
            "and say which.",
        )
    return None


def wrong_data(reading: ChartReading, counts: dict[int, int]) -> Objection:
    """Say how a chart differs from the counts, which it does not show."""
    drawn = next(ways_to_read(reading))
    heights = [value for series in reading.series for _, value in series.points]
    if sorted(heights) == sorted(counts):
        return Mistake(
            "axes-swapped",
            "The scores are the heights of your bars. `plt.bar` takes the places first, which are "
            "the scores, and the heights second.",
        )
    if len(heights) >= len(counts) == sum(heights):
        return Mistake(
            "counts-the-counts",
            "Your chart counts how many scores there are. The counting has been done already, and "
            "`plt.bar` draws the heights that you give it.",
        )
    for wanted in (counts, blackjack.percentages(counts)):
        pairs = zip(sorted(drawn.values()), sorted(wanted.values()), strict=False)
        if len(drawn) == len(wanted) and all(abs(a - b) <= ROUNDING for a, b in pairs):
            if drawn.keys() == wanted.keys():
                return Mistake(
                    "heights-out-of-step",
                    "The heights are all there, but some stand over the wrong score. A "
                    "dictionary's keys may come in any order. Look up each height by its score.",
                )
            return Mistake(
                "scores-not-shown",
                "The heights are right, but the numbers under the bars are not the scores. What "
                "do you give `plt.bar` as the places?",
            )
        if all(
            abs(value - wanted.get(score, math.inf)) <= ROUNDING for score, value in drawn.items()
        ):
            return Mistake(
                "leaves-out-scores",
                "Some scores have no bar. Each one from 17 to 26 needs its own.",
            )
    return "The heights are neither these counts nor their percentages."


def _cases(rng: Random) -> Iterator[Case]:
    yield Case(dict(zip(SCORES, (29, 27, 26, 35, 24, 16, 14, 11, 10, 8), strict=True)))
    scores = rng.sample(SCORES, len(SCORES))
    yield Case(dict(zip(scores, rng.sample(range(200, 9000), len(scores)), strict=True)))


class _PortraitStage(PlotStage):
    takes_pictures = True


def portrait(exercise: Exercise, answer: Callable[..., Any], case: Case) -> list[Block]:
    """Return a picture of each chart for a marker, even if the answer then breaks off."""
    with Attempt(
        replace(exercise, kind=replace(exercise.kind, stage=_PortraitStage)), answer
    ) as attempt:
        capture: FigureCapture = attempt.try_case(case, _WITH_DRAWING).stage.capture
    return capture.pictures()


EXERCISE = Exercise(
    reference=blackjack.plot_results,
    kind=CustomKind(stage=PlotStage, budget=_PATIENT, small_budget=_PATIENT, portrait=portrait),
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
            in_first_failure=lambda t: t.stage.capture.overwrote,
        ),
        Mistake(
            "label-on-axes",
            "`plt` has `xlabel`, `ylabel` and `title`. On a pair of axes they are called "
            "`set_xlabel`, `set_ylabel` and `set_title`.",
            error=r"no attribute '[xy]label'|'Text' object is not callable",
        ),
    ],
)
