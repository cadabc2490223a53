"""The list of general causes: their ids, their order, and how one is added."""

import pytest

from cardkit.checker import Case, Exercise, examine
from cardkit.checker.causes.order import DETECTORS, Phase, detector
from cardkit.checker.diagnosis import GENERAL_CAUSES, Cause, general_cause
from tests.students import ROOT, define


def test_the_manual_names_every_general_cause():
    manual = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    assert [id for id in GENERAL_CAUSES if f"`{id}`" not in manual] == []


def test_an_id_cannot_be_declared_twice():
    with pytest.raises(ValueError, match="no-return"):
        general_cause("no-return")


@pytest.mark.parametrize("phase", Phase)
def test_a_phase_has_one_file_so_that_its_order_does_not_depend_on_imports(phase):
    assert len({entry.detect.__module__ for entry in DETECTORS[phase]}) <= 1


def test_a_detector_is_all_that_a_new_cause_needs(monkeypatch):
    monkeypatch.setitem(DETECTORS, Phase.RESULTS, list(DETECTORS[Phase.RESULTS]))

    @detector(Phase.RESULTS)
    def doubled(inquiry):
        failure = inquiry.failure
        cause = Cause("doubled", "{got} is twice the result.").about(got=failure.value)
        return cause.shown_by(failure) if failure.value == 2 * failure.expected else None

    exercise = Exercise(reference=lambda n: n, cases=lambda _: [Case(3), Case(5)], hints=["."])
    verdict = examine(exercise, define("def f(n): return n + n", "f"), {})
    assert verdict.mistake == "doubled" and "6 is twice the result." in verdict.message
