"""Every sample answer in answers/ gets the verdict that it is filed under."""

import pytest

from cardkit.checker import Attempt, examine
from cardkit.course.catalogue import EXERCISES
from tests.students import define, samples

SAMPLES = list(samples())


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda s: f"{s.exercise}-{s.verdict}")
@pytest.mark.sampled(2, by=lambda sample: (sample.exercise, sample.verdict == "right"))
def test_verdict(sample):
    exercise = EXERCISES[sample.exercise]
    expected = {"right": ("passed", None), "wrong": ("failed", None)}.get(
        sample.verdict, ("failed", sample.verdict)
    )
    verdict = examine(exercise, sample.answer(), EXERCISES)
    assert (verdict.status, verdict.mistake) == expected, verdict.message
    assert "Traceback" not in verdict.message and "cardkit" not in verdict.message
    # A marker will use other seeds, and Python does not always have the source.
    again = examine(exercise, sample.answer(keep_source=False), EXERCISES, seed=7)
    assert (again.status, again.mistake) == expected, again.message


@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
def test_every_declared_mistake_has_a_sample_and_its_own_words(exercise):
    filed = {sample.verdict for sample in SAMPLES if sample.exercise == exercise.name}
    for part in (exercise, *exercise.parts):
        assert {"right", *(mistake.id for mistake in part.mistakes)} <= filed
        assert len({mistake.explanation for mistake in part.mistakes}) == len(part.mistakes)
        assert len(set(part.hints)) >= 3


@pytest.mark.parametrize("name", sorted(EXERCISES.keys() - {"shuffle_hand"}))
def test_the_reference_is_right_but_earns_nothing(name):
    exercise = EXERCISES[name]
    for part in exercise.parts or [exercise]:
        with Attempt(part, exercise.reference) as attempt:
            assert attempt.passed
    assert examine(exercise, exercise.reference, EXERCISES).mistake == "uses-reference"


@pytest.mark.parametrize(
    ("keep_source", "mistake"), [(True, "return-in-loop"), (False, "draws-once-at-most")]
)
def test_a_while_that_returns_at_once_differs_from_an_if_only_in_its_source(keep_source, mistake):
    source = """
        from cardkit.blackjack import hand_value
        def play_dealer(deck):
            hand = []
            while hand_value(hand) < 17:
                hand.append(deck.deal())
                return hand_value(hand)
    """
    verdict = examine(EXERCISES["play_dealer"], define(source, "play_dealer", keep_source), {})
    assert verdict.mistake == mistake and "`return` inside it" in verdict.message
