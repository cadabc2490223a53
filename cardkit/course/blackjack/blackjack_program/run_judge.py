"""Judge a run of the whole program: its hands, its dealer, and then its results."""

from dataclasses import replace

from cardkit.checker.project import REACHED, Finding, State
from cardkit.common.wording import counted
from cardkit.course.blackjack.blackjack_program.dealer import (
    SPARE_SHUFFLES,
    Play,
    play_inferred,
    play_seen,
)
from cardkit.course.blackjack.blackjack_program.deck_judge import (
    DeckJudge,
    Layout,
    bias_in,
    changed_cards,
    numbered,
)
from cardkit.course.blackjack.blackjack_program.full_run import OPENING, DeckLog, FullRun
from cardkit.course.blackjack.blackjack_program.harness import HANDS, Harness, breakage, fault
from cardkit.course.blackjack.blackjack_program.results import (
    TableJudge,
    chart,
    is_made_up,
    printout,
)
from cardkit.course.blackjack.blackjack_program.table_reader import read_results
from cardkit.runner import Halt

# A program that shuffles less than this, and prints no table, is only trying its deck out.
_A_TRY_OUT = 100
# Hands that are printed one by one can look like a table, whose counts are the cards' ranks.
_MOST_BY_ACCIDENT = 500


class RunJudge:
    """The judge of a full run, once the deck is judged. It adds its findings to the harness's."""

    def __init__(self, harness: Harness, deck_judge: DeckJudge, layout: Layout) -> None:
        self._harness, self._deck_judge, self._layout = harness, deck_judge, layout
        self._findings = harness.findings
        self._readings = layout.notation.readings if layout.notation else ()
        self._play: Play | None = None
        self._judged: DeckLog | None = None

    def judge(self) -> None:
        """Run the program, and settle all that can be settled."""
        harness, findings = self._harness, self._findings
        full_run = FullRun(harness, self._layout, self._judge_opening)
        self._judge_run(full_run)
        for name, finding in findings.items():
            if finding.state is State.REACHED:  # A hand-in's printout shows this run.
                findings[name] = replace(finding, run=full_run.run)

    def _judge_run(self, full_run: FullRun) -> None:
        harness, findings = self._harness, self._findings
        log, run = full_run.log, full_run.run
        if harness.is_out_of_time:
            return
        if log is not self._judged:
            self._judge_opening(log)
        elif harness.should_stop:
            return
        # A table may count all 100,000 hands, or as many as there were shuffles.
        totals = [HANDS, full_run.shuffles or HANDS, log.shuffles or HANDS]
        results = read_results(run.dialogue, totals)
        total = sum(results.counts.values())
        total = total if total in totals or total > _MOST_BY_ACCIDENT else 0
        hands = _number_of_hands(totals, total)
        if not self._judge_hands(full_run, hands, total):
            return
        self._infer_the_dealer(log, results.counts, hands)
        is_one_each = abs(log.shuffles - hands) <= SPARE_SHUFFLES
        tally = self._play.tally(log) if self._play and is_one_each else None
        table = TableJudge(harness, full_run, results, hands, self._play, tally).finding()
        truths = [counts for counts in (results.counts, tally) if counts]
        findings["table"], findings["chart"] = table, chart(harness, run.dialogue, truths)
        self._blame_a_late_error(full_run)
        if run.dialogue.shown.strip() and not findings["table"].run:
            findings["table"] = replace(findings["table"], exhibits=[printout(run.dialogue)])

    def _judge_opening(self, log: DeckLog) -> None:
        """Settle what the first hands show, so that a fault needs no long run."""
        findings, notation = self._findings, self._layout.notation
        self._judged = log
        is_in_doubt = self._deck_judge.keeps_its_cards and findings.get("deal", REACHED) == REACHED
        if is_in_doubt and (finding := self._dealt_cards(log)):
            findings["deal"] = finding
        self._play = play_seen(log, self._readings, bool(notation and notation.suit is not None))
        if self._play:
            findings["dealer"] = self._play.finding
        if log.constructions > 1 and log.shuffles > OPENING:
            findings["hands"] = _constructions(log)

    def _dealt_cards(self, log: DeckLog) -> Finding | None:
        """Judge the shuffles that came after a hand."""
        orders = [hand.order for hand in log.opening]
        for order in orders[1:]:
            if finding := changed_cards(
                orders[0], order, self._layout.pile, "a hand and a shuffle"
            ):
                return replace(finding, lines=log.shuffled_at)
        if len(orders) < _A_TRY_OUT or not orders[0].nodes:
            return None
        if self._findings["shuffle"] == REACHED and (bias := bias_in(numbered(orders))[1]):
            words = (
                "Your shuffle is fair when no cards have been dealt, but not in your program. Are "
                "the dealt cards taken back first, so that all 52 are mixed? Is a seed set again?"
            )
            note = f"The check watched your program's first {len(orders):,} shuffles. {bias}"
            return fault("dealt-not-mixed-in", words, note=note, lines=log.shuffled_at)
        return REACHED

    def _judge_hands(self, full_run: FullRun, hands: int, total: int) -> bool:
        """Settle how the hands were played. Return whether the program got as far as results."""
        log, run, findings = full_run.log, full_run.run, self._findings
        is_over = log.shuffles >= HANDS or total > 0
        if full_run.shuffles == full_run.most_shuffles or (
            log.constructions > full_run.most_shuffles
        ):
            findings["hands"] = self._too_many(full_run)
            return False
        if not is_over and (finding := self._cut_short(full_run)):
            findings["hands"] = finding
            is_explained = any(findings.get(n, REACHED) != REACHED for n in ("deal", "dealer"))
            is_explained |= not (self._deck_judge.is_whole and self._deck_judge.keeps_its_cards)
            if run.crash and is_explained and finding.state is State.FAILS:
                findings["hands"] = Finding(State.WAITS)
            return False
        findings["hands"] = _wrong_calls(full_run, hands) or REACHED
        return True

    def _too_many(self, full_run: FullRun) -> Finding:
        if full_run.log.constructions > full_run.most_shuffles:
            return _constructions(full_run.log)
        words = (
            f"Your program was stopped after {full_run.shuffles:,} shuffles. It needs {HANDS:,}. "
            "Is there just one for each hand, and does the loop over the hands come to an end?"
        )
        return fault("too-many-shuffles", words, lines=self._harness.runner.stopped_in)

    def _cut_short(self, full_run: FullRun) -> Finding | None:
        run, shuffles = full_run.run, full_run.shuffles
        if self._harness.has_drawn and not (shuffles and run.finished):
            words = (
                "Your program uses a window before it has played its hands, and the check opens "
                "none. Play the hands and print the table first."
            )
            return Finding(State.UNREAD, words)
        if run.halt is Halt.INPUT:
            return Finding(State.UNREAD, "The check did not know what to type here.", run=run)
        if not run.finished:
            return breakage(run, f"Your program broke off after {counted(shuffles, 'shuffle')}.")
        return Finding(State.UNWRITTEN) if shuffles < _A_TRY_OUT else None

    def _infer_the_dealer(self, log: DeckLog, counts: dict[int, int], hands: int) -> None:
        """If her cards could not be seen, her results tell, so long as all else is sound."""
        findings = self._findings
        if self._play or hands < HANDS / 2 or len(counts) < 8 or not log.shuffles:
            return
        if sum(counts.values()) > hands or is_made_up(counts, self._harness.program.tree):
            return
        play = play_inferred(log, self._readings, counts, hands)
        is_sound = self._deck_judge.is_whole and abs(log.shuffles - hands) <= SPARE_SHUFFLES
        is_sound &= findings["shuffle"] == findings.get("deal") == REACHED
        is_complete = sum(counts.values()) == hands
        if play.finding == REACHED or play.reading or (is_sound and (play.rules or is_complete)):
            self._play, findings["dealer"] = play, play.finding

    def _blame_a_late_error(self, full_run: FullRun) -> None:
        """An error after the last hand belongs to the table until that is printed."""
        run, findings = full_run.run, self._findings
        if run.finished or run.halt is Halt.INPUT:
            return
        has_table = findings["table"].state is State.REACHED
        if self._harness.has_drawn:  # The stand-in for a window may be the cause.
            if findings["table"].state is State.UNWRITTEN:
                findings["table"] = Finding(State.UNREAD, findings["chart"].words)
            return
        name = "chart" if has_table and self._harness.uses_matplotlib else "table"
        findings[name] = breakage(run, "Your program broke off after its last hand.")


def _number_of_hands(possible: list[int], total: int) -> int:
    """Return how many hands a program has played, given the `total` of its table."""
    hands = min(possible, key=lambda number: abs(number - total))
    if HANDS < hands <= HANDS + SPARE_SHUFFLES and hands != total:
        return HANDS
    plays_several_to_a_shuffle = hands < HANDS and total > 1.5 * hands
    return total if plays_several_to_a_shuffle else hands


def _constructions(log: DeckLog) -> Finding:
    if not log.constructions:
        words = "Your program never calls `constructDeck`. Where do the deck's cards come from?"
        return fault("never-constructs", words)
    often = "twice" if log.constructions == 2 else "again and again"
    words = (
        f"The deck is constructed {often}. Once is enough, since `shuffle` brings the dealt cards "
        "back. Which call can go?"
    )
    return fault("constructs-again", words, lines=list(dict.fromkeys(log.constructed_at)))


def _wrong_calls(full_run: FullRun, hands: int) -> Finding | None:
    log = full_run.log
    if log.constructions != 1:
        return _constructions(log)
    if full_run.shuffles >= 2 * HANDS:
        mistake, question = "too-many-shuffles", "Is there just one for each hand?"
    elif hands != HANDS:
        words = (
            f"Your program plays {counted(hands, 'hand')}, and should play {HANDS:,}. How many "
            "turns does its loop make?"
        )
        return fault("wrong-number-of-hands", words, lines=log.shuffled_at)
    elif not HANDS <= log.shuffles <= HANDS + SPARE_SHUFFLES:
        mistake, question = "wrong-number-of-shuffles", "Is there one before each hand?"
    elif log.shuffles == HANDS and log.has_dealt_unshuffled and not log.has_dealt_last:
        words = (
            "The first hand is dealt from a deck that is still in order. Which should come first, "
            "the hand or the shuffle?"
        )
        return fault("shuffles-too-late", words, lines=log.shuffled_at)
    else:
        return None
    shuffles = full_run.shuffles if mistake == "too-many-shuffles" else log.shuffles
    words = f"Your program makes {counted(shuffles, 'shuffle')}, and should make {HANDS:,}."
    return fault(mistake, f"{words} {question}", lines=log.shuffled_at)
