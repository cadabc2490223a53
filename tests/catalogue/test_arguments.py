"""The arguments that our own exercises lean on do the same for an instructor's."""

import random

import pytest

from cardkit import cards
from cardkit.authoring import Case, Exercise, Mistake, matches_expected
from cardkit.blackjack import link
from cardkit.catalogue.withheld.loading import exercise_from
from cardkit.catalogue.withheld.recording import record_of
from cardkit.checker import examine
from cardkit.checker.kinds.declaration import verified
from tests.students import define

NOISY = Mistake("noisy", "It prints.")


def top_two(hand):
    return hand[:2]


def first_card(head):
    return head.card


def declared(**arguments):
    hands = [Case(cards(text)) for text in ["AS", "AS 7H", "AS 7H KD", "4C AS 7H KD"]]
    return Exercise(reference=top_two, cases=lambda rng: hands, hints=["Slice."], **arguments)


def verdict_on(body, exercise):
    source = f"def {exercise.name}({', '.join(exercise.parameters)}):\n    {body}"
    return examine(verified(exercise), define(source, exercise.name), {})


def quiet_and_right(trial):
    return matches_expected(trial) or (NOISY if trial.printed else None)


def test_a_judge_can_add_to_the_comparison():
    exercise = declared(judge=quiet_and_right, praise="Two cards, and no noise.")
    assert "Two cards, and no noise." in verdict_on("return hand[:2]", exercise).message
    assert verdict_on("print(1); return hand[:2]", exercise).mistake == "noisy"
    assert not verdict_on("return hand[:1]", exercise)


def test_a_judge_sees_a_linked_list_as_its_cards():
    exercise = Exercise(
        reference=first_card,
        cases=lambda rng: [Case(link("AS 7H"))],
        hints=["Look at the head."],
        judge=lambda trial: None if trial.value == trial.before.head[0] else "That is not first.",
    )
    assert verdict_on("return head.card", exercise)
    assert "That is not first." in verdict_on("return head.next.card", exercise).message


def test_expect_gives_the_nearest_of_several_right_results():
    def nearest(trial):
        pair = trial.before.hand[:2]
        return pair[::-1] if trial.value == pair[::-1] else pair

    assert verdict_on("return hand[:2][::-1]", declared(expect=nearest))
    assert "One right answer" in verdict_on("return []", declared(expect=nearest)).message
    assert verdict_on("return hand[:2]", declared(expect=lambda trial: (*trial.given[0][:2],)))


def test_a_function_that_is_off_limits_is_refused():
    exercise = declared(off_limits={random.Random.shuffle: Mistake("shuffles", "Do not.")})
    body = "import random; random.shuffle([1, 2]); return hand[:2]"
    assert verdict_on(body, exercise).mistake == "shuffles"


@pytest.mark.parametrize("picture", [False, True])
def test_results_are_drawn_only_if_a_picture_is_asked_for(picture):
    blocks = verdict_on("return hand[-2:]", declared(picture=picture)).values
    assert any("svg" in block.html for block in blocks) == picture


def test_among_picks_the_trials_that_are_tested_and_show_the_one_that_is_shown():
    def shown(**picks):
        mistake = Mistake(
            "from-the-end",
            "Those are the last two.",
            in_every_trial=lambda trial: trial.value == trial.before.hand[-2:],
            among=lambda trial: len(trial.before.hand) == 4,
            **picks,
        )
        verdict = verdict_on("return hand[-2:]", declared(mistakes=[mistake]))
        assert verdict.mistake == "from-the-end"
        return len(verdict.trial.before.hand)

    assert (shown(), shown(show=lambda trial: True)) == (4, 3)


@pytest.mark.parametrize(
    "code", [{"judge": quiet_and_right}, {"expect": lambda t: []}, {"off_limits": {top_two: NOISY}}]
)
def test_an_exercise_with_code_in_its_arguments_is_withheld_and_leaves_some_to_marking(code):
    exercise = declared(**code)
    theirs = exercise_from(record_of(exercise, exercise, lambda name: False), {})
    assert theirs.is_withheld and (theirs.is_lenient or theirs.lacks_tests)
    assert verdict_on("return None", theirs).status == "failed"
