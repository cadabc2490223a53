"""The further cases that are made from an exercise's own."""

import pytest

from cardkit.blackjack import link
from cardkit.checker import Attempt, Case, Exercise
from cardkit.checker.kinds.declaration import verified
from cardkit.checker.search.variations import Variations
from tests.checker.test_why import CASES, Tank, bill, count, peaks, place, total


def further(reference, cases):
    exercise = verified(Exercise(reference=reference, cases=lambda _: cases, hints=["?"]))
    exercise = (exercise.parts or [exercise])[-1]
    with Attempt(exercise, reference) as attempt:
        made = Variations(attempt).further_cases
    return [case.steps or exercise.kind.stage(reference, case).arguments for case in made]


@pytest.mark.parametrize("reference", [bill, count, peaks, total, Tank])
def test_every_kind_of_argument_gets_many_different_ones(reference):
    made = further(reference, CASES[reference])
    assert len(set(map(repr, made))) == len(made) >= 10


def test_they_keep_what_the_declared_cases_have_in_common():
    made = further(place, CASES[place])
    assert made and all(xs == sorted(set(xs)) and 0 <= x <= 9 for x, xs in made)
    grids = [[], [[1]], [[1, 2], [3, 4]], [[5, 6, 7]], [[1], [8], [2]]]
    made = further(peaks, [Case(grid) for grid in grids])
    assert made and all(len({len(row) for row in grid}) <= 1 for (grid,) in made)


def test_a_linked_list_is_made_of_real_nodes_and_leaves_the_declared_one_alone():
    heads = [link(items) for items in ([], [5], [1, 2], [4, 7, 4])]
    assert max(len(items) for (items,) in further(total, [Case(head) for head in heads])) > 3
    assert [total(head) for head in heads] == [0, 5, 3, 15]


def test_a_case_with_a_note_is_not_varied():
    assert further(place, [case.but(note="Special.") for case in CASES[place]]) == []
