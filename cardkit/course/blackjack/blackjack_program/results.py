"""Judge the printed table and the chart."""

import ast
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product, starmap

from cardkit.authoring import Mistake
from cardkit.blackjack.dealer import SCORES
from cardkit.checker.project import REACHED, Finding, State
from cardkit.common.fairness import fits_too_well
from cardkit.common.wording import listed
from cardkit.course.blackjack.blackjack_program.dealer import RIGHT, SPARE_SHUFFLES, Play, is_near
from cardkit.course.blackjack.blackjack_program.full_run import FullRun
from cardkit.course.blackjack.blackjack_program.harness import HANDS, Harness, fault
from cardkit.course.blackjack.blackjack_program.table_reader import PrintedNumber, PrintedResults
from cardkit.course.blackjack.plot_results import wrong_data
from cardkit.course.blackjack.plot_results.charts import charts_on, unit_of, ways_to_read
from cardkit.report import Block, transcript
from cardkit.runner.console import Dialogue
from cardkit.views.charts import ChartReading

_ROWS_SHOWN = 60
_BAR_OF_TEXT = re.compile(r"([^\w\s.=_─-]|[xXo=])\1{2,}")
_SEVERAL = re.compile(r"[+>]|\d\W+(?:to |or more|\d)|over", re.I)
_PICTURE_FILE = re.compile(r"\.(?:svg|html?|png|p[pg]m)\b", re.I)


def printout(dialogue: Dialogue) -> Block:
    """Return the end of what a program has printed."""
    turns = (
        screen if reply is None else f"{screen}{reply}\n" for screen, reply in dialogue.turns()
    )
    rows = "".join(turns).strip("\n").split("\n")
    return transcript(Dialogue(("\n".join(rows[-_ROWS_SHOWN:]),)), _ROWS_SHOWN)


def is_made_up(counts: Mapping[int, int], tree: ast.Module) -> bool:
    """Whether counts are written in the program, or are rounder or truer than chance allows."""
    constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    written = re.findall(r"\d+", " ".join(map(str, constants)).replace(",", ""))
    large = [count for count in counts.values() if count > 1_000]
    if len(large) < len(SCORES):
        return False
    return (
        sum(str(count) in written for count in large) > len(large) / 2
        or all(count % 10 == 0 for count in large)
        or fits_too_well(Counter(counts), RIGHT.odds)
    )


@dataclass(frozen=True)
class TableJudge:
    """Judges a table, given the number of `hands` that it should count and how they were played."""

    harness: Harness
    full_run: FullRun
    results: PrintedResults
    hands: int
    play: Play | None
    tally: Counter[int] | None

    def finding(self) -> Finding:
        """Return the first thing that is wrong with the table, if anything is."""
        if not self.results.counts:
            return self._without_counts()
        return self._missing_rows() or self._wrong_counts() or self._wrong_shares() or REACHED

    def _fault(self, mistake: str, words: str, number: PrintedNumber | None = None) -> Finding:
        if number is None:
            return fault(mistake, words)
        run = self.full_run.run
        lines = [] if self.full_run.has_printed_much else run.dialogue.origin(number.moment)
        shown = replace(run, crash=None, halt=None, lines=())
        return fault(mistake, words, run=shown, moment=number.moment, lines=lines)

    def _without_counts(self) -> Finding:
        results = self.results
        if len(results.numbers) < len(SCORES):
            return Finding(State.UNWRITTEN)
        are_large = [number for number in results.numbers if number.value > 100]
        if len(are_large) < len(SCORES) / 2 and any(len(c) == len(SCORES) for c in results.columns):
            words = "Your table has no counts. How many hands ended on each score?"
            return self._fault("no-counts", words)
        words = (
            "The check could not find a count for each score in what your program prints. It looks "
            "for each score from 17 to 26, in digits, with its count and percentage beside it or "
            "under it."
        )
        return Finding(State.UNREAD, words)

    @property
    def _is_dealer_wrong(self) -> bool:
        return bool(self.play and self.play.finding.state is State.FAILS)

    def _missing_rows(self) -> Finding | None:
        possible = self.tally or (self.play and self.play.rules or RIGHT).odds
        missing = [s for s in SCORES if s not in self.results.counts and possible.get(s)]
        if not missing:
            return None
        if self._is_dealer_wrong and not (self.play and self.play.rules):
            return Finding(State.WAITS)
        scores = listed(missing, "and")
        if all(self._is_printed_somewhere(score, possible[score]) for score in missing):
            return Finding(State.UNREAD, f"The check could not find the row for {scores}.")
        words = (
            f"Your table has no count for {scores}. Each score from 17 to 26 needs its own. Which "
            "scores does your loop go through?"
        )
        return self._fault("missing-scores", words)

    def _is_printed_somewhere(self, score: int, chance: float) -> bool:
        """Whether a score's count is among the numbers, or one that may be its count."""
        count = self.tally[score] if self.tally else self.hands * chance
        slack = 0 if self.tally else count / 10
        return any(abs(number.value - count) <= slack for number in self.results.numbers)

    def _wrong_counts(self) -> Finding | None:
        counts, tally, log = self.results.counts, self.tally, self.full_run.log
        total, spare = sum(counts.values()), abs(log.shuffles - self.hands)
        is_true = tally and is_near(counts, tally, spare + 2 * log.has_dealt_unshuffled)
        if not is_true and is_made_up(counts, self.harness.program.tree):
            words = (
                "These counts do not come from the hands that your program plays. Is each hand's "
                "score counted, and are those counts the ones that are printed?"
            )
            return self._fault("made-up-table", words)
        if tally and not is_true:
            score = max(counts, key=lambda score: abs(counts[score] - tally[score]))
            words = (
                f"By the cards that were dealt, {tally[score]:,} hands ended on {score}. Your "
                f"table says {counts[score]:,}. Does each count start at 0, and does each hand "
                "add 1 to the count for its own score?"
            )
            return self._fault("miscounts", words, self.results.count_column[score])
        if total != self.hands and not (self._is_dealer_wrong and total < self.hands):
            words = (
                f"The counts add up to {total:,}, and should add up to {self.hands:,}. Does each "
                "count start at 0, and is each hand counted once?"
            )
            return self._fault("wrong-total", words)
        return None

    def _wrong_shares(self) -> Finding | None:
        results, counts = self.results, self.results.counts
        totals = [self.hands, sum(counts.values()) or self.hands]
        totals += [HANDS] if abs(self.hands - HANDS) <= SPARE_SHUFFLES else []
        if results.has_shares(100, totals):
            return None
        if results.has_shares(1, totals):
            words = "Your table has fractions of 1. What is 0.25 as a percentage?"
            return self._fault("fractions", words)
        marked = [column for column in results.others if all(map(_is_a_share, column.values()))]
        if marked:
            shares = {score: 100 * count / self.hands for score, count in counts.items()}
            column = min(marked, key=lambda c: sum(abs(c[s].value - shares[s]) for s in shares))
            score = max(shares, key=lambda score: abs(column[score].value - shares[score]))
            words = (
                f"{counts[score]:,} of {self.hands:,} hands is {shares[score]:.2f}%. For {score}, "
                f"your table says {column[score].value:g}. How does your code work that out?"
            )
            return self._fault("wrong-percentages", words, column[score])
        loose = list(filter(_is_a_share, results.numbers))
        if len(loose) >= len(counts):
            return Finding(
                State.UNREAD, "The check could not pair the percentages with the scores."
            )
        words = "Your table has counts, but no percentages. What share of the hands is each?"
        return self._fault("no-percentages", words)


def _is_a_share(number: PrintedNumber) -> bool:
    return number.is_percent or number.decimals > 0


def chart(harness: Harness, dialogue: Dialogue, truths: Sequence[Mapping[int, int]]) -> Finding:
    """Judge the chart, which should show the table's counts or else the true ones."""
    charts = [chart for chart in charts_on(harness.capture) if any(ways_to_read(chart))]
    pictures = harness.capture.pictures()
    if harness.lacks_matplotlib:
        return Finding(State.UNREAD, "matplotlib could not be loaded here. Check your connection.")
    if not charts:
        has_one = pictures or harness.has_drawn or _draws_by_hand(harness, dialogue)
        return _for_a_marker(pictures) if has_one else Finding(State.UNWRITTEN)
    wanted = [dict(counts) for counts in truths if sum(counts.values())]
    if not wanted:
        return Finding(State.WAITS, exhibits=pictures)
    ways = [*charts, *map(_without_sums, charts)]
    if not any(starmap(unit_of, product(ways, wanted))):
        return _wrong_chart(charts, wanted[0], pictures)
    if harness.capture.has_shown or harness.has_drawn:
        return Finding(State.REACHED, exhibits=pictures)
    words = "Your program draws a chart, but nobody gets to see it. Which call shows a chart?"
    return fault("chart-not-shown", words, exhibits=pictures)


def _wrong_chart(
    charts: Sequence[ChartReading], counts: dict[int, int], pictures: list[Block]
) -> Finding:
    bars = [drawn for drawn in charts if any(series.kind == "bars" for series in drawn.series)]
    if not bars:
        return _for_a_marker(pictures)
    objection = wrong_data(bars[0], counts)
    if isinstance(objection, Mistake):
        return fault(objection.id, objection.explanation, exhibits=pictures)
    words = (
        "The bars show neither the counts in your table nor their percentages. Are both made from "
        f"the same {HANDS:,} hands, and does each bar stand over its own score?"
    )
    return fault("wrong-heights", words, exhibits=pictures)


def _without_sums(drawn: ChartReading) -> ChartReading:
    """A further bar may be called "22+" or "22-26". Without a number, it belongs to no score."""
    ticks = {place: "sum" if _SEVERAL.search(name) else name for place, name in drawn.ticks.items()}
    return replace(drawn, ticks=ticks)


def _draws_by_hand(harness: Harness, dialogue: Dialogue) -> bool:
    """Whether a program prints bars of text, or may write a picture to a file."""
    bars = [found[0] for found in _BAR_OF_TEXT.finditer(dialogue.shown)]
    has_bars = len(bars) >= len(SCORES) - 2 and len(set(map(len, bars))) > 4
    constants = (n.value for n in ast.walk(harness.program.tree) if isinstance(n, ast.Constant))
    return has_bars or any(_PICTURE_FILE.search(str(constant)) for constant in constants)


def _for_a_marker(pictures: list[Block]) -> Finding:
    words = (
        "The check can read only bars or lines that are drawn with matplotlib, and it opens no "
        "window. Run your program to see its chart. A marker will look at it too."
    )
    return Finding(State.UNREAD, words, exhibits=pictures)
