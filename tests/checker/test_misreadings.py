"""Verdicts that say what an answer does in place of the task."""

import ast

import pytest

from cardkit.catalogue.own_exercises import OWN_FILE
from cardkit.checker import Case, Exercise, examine
from cardkit.checker.kinds.declaration import verified
from cardkit.checker.why.task_text import clause_for, rules_in
from tests.checker.test_ordinary_answers import verdict_on
from tests.marking.marked import cells, marked
from tests.students import define


@pytest.mark.parametrize(
    ("name", "number", "said"),
    [
        ("best_picnic_spot", 3, "picks the wrong one when two are equally good"),
        ("count_absences", 2, "has a test the wrong way round"),
        ("odd_digits_only", 1, "gives no weight to the place"),
        ("lap_leaders", 1, "keeps only the latest amount"),
        ("restock_boxes", 1, "does not work its way into the inner lists"),
        ("echo_value", 1, "deals with the first match only"),
        ("express_route", 2, "never moves on along the list"),
        ("shelve_book", 7, "puts a whole list inside the result"),
        ("Batters", 2, "follows only one of two rules"),
        ("Batters", 1, "did not say “They also change places after every sixth ball …”"),
        ("is_flight_code", 1, "did not say “The first digit must not be 0.”"),
        ("overdue_fines", 1, "did not say “… but never more than 100 pence a book.”"),
        ("emptiest_cinema_row", 1, "The task asks for positions in `seats`"),
        ("range_per_column", 1, "takes the rows of `grid` for its columns"),
        ("repeat_by_position", 1, "does at the start of `text` what the task wants at its end"),
    ],
)
def test_what_the_answer_does_instead_is_told(name, number, said):
    verdict = verdict_on(name, number)
    assert said in verdict.message and not verdict.faults, verdict.message


@pytest.mark.parametrize(
    ("name", "number", "unsaid"),
    [
        ("QuizScoreKeeper", 8, "only the latest amount"),
        ("fastest_lap_times", 2, "candidate"),
        ("fastest_lap_times", 2, "equally good"),
        ("range_per_column", 5, "wrong end"),
        ("reverse_chain", 2, "only once"),
        ("overtake", 10, "did not say"),
        ("echo_value", 5, "did not say"),
    ],
)
def test_another_fault_with_the_same_results_is_not_taken_for_it(name, number, unsaid):
    verdict = verdict_on(name, number)
    assert verdict.status == "failed" and unsaid not in verdict.message, verdict.message


TASK = "Return the fee: 3 gives 60. A day costs 20, but never more than 100. [] gives 0."


def test_examples_are_no_rules():
    assert rules_in(TASK) == ["Return the fee", "A day costs 20, but never more than 100."]


@pytest.mark.parametrize(
    ("code", "clause"),
    [("min(100)", "… but never more than 100."), ("x * 20", "A day costs 20 …"), ("fee", "")],
)
def test_code_is_matched_with_its_clause(code, clause):
    assert clause_for([ast.parse(code, mode="eval").body], rules_in(TASK)) == clause


DECLARATION = '''
from cardkit.authoring import Case, Exercise, Lesson

def fee(days):
    """Return the fee. A day costs 20, but never more than 100 in all."""
    return min(100, 20 * days)

FEE = Exercise(reference=fee, cases=lambda rng: map(Case, range(14)), hints=["?"])
LESSON = Lesson("11_fees", "11 Fees", [FEE])
'''
RULE = "never more than 100 in all"


@pytest.mark.parametrize("docstring", ["", f"A day costs 20, but {RULE}."])
def test_marking_quotes_only_what_the_student_has_been_given(docstring, tmp_path):
    (own := tmp_path / OWN_FILE).write_text(DECLARATION, encoding="utf-8")
    answer = cells(f"def fee(days):\n {docstring!r}\n return 20 * days")
    assert (RULE in str(marked("fee", answer, own=own))) == bool(docstring)


def test_an_edit_of_the_reference_leaves_nothing_in_its_memory():
    reference = define(
        "known = {}\n"
        "def fee(days):\n"
        " 'Return the fee. A day costs 20, but never more than 100.'\n"
        " known[days] = min(100, 20 * days)\n"
        " return known[days]",
        "fee",
    )
    cases = [Case(days) for days in range(14)]
    exercise = verified(Exercise(reference=reference, cases=lambda _: cases, hints=["?"]))
    verdict = examine(exercise, define("def fee(days):\n return 20 * days", "fee"), {})
    assert "did not say" in verdict.message
    assert max(reference.__globals__["known"].values(), default=0) <= 100
