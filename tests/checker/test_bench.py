"""The bench runs edits with no tracer. It must stop them all the same, and agree with the judge."""

from contextlib import contextmanager

import pytest

from cardkit.blackjack import link
from cardkit.checker import Attempt, Case, Exercise, examine
from cardkit.checker.kinds.declaration import verified
from cardkit.checker.search.inquiry import Inquiry
from tests.checker.test_why import CASES, Tank, backwards, total
from tests.students import define


@contextmanager
def laboratory(reference, source, cases=None, **options):
    cases = cases or CASES[reference]
    exercise = verified(
        Exercise(reference=reference, cases=lambda _: cases, hints=["?"], **options)
    )
    exercise = (exercise.parts or [exercise])[-1]
    with Attempt(exercise, define(source, reference.__name__)) as attempt:
        inquiry = Inquiry(attempt, {})
        with inquiry.experimenting():
            yield inquiry.lab


@pytest.mark.parametrize(
    ("reference", "source"),
    [
        (backwards, "def backwards(xs):\n return tuple(sorted(xs))"),
        (backwards, "def backwards(xs):\n xs.reverse()\n return xs"),
        (backwards, "def backwards(xs):\n return [float(x) for x in xs[::-1]]"),
        (total, "def total(head):\n return head.card if head else 0"),
        (total, "def total(head):\n if not head: return 0\n head.next = None\n return head.card"),
        (
            Tank,
            "class Tank:\n def __init__(self, size): self.water = 0\n"
            " def fill(self, n): self.water += n\n def level(self): return self.water",
        ),
    ],
)
def test_it_agrees_with_the_judge_on_further_cases(reference, source):
    with laboratory(reference, source) as lab:
        assert lab.bench and len(lab.further_outcomes) >= 5
        assert lab.further_outcomes == {case: lab.passes(case) for case in lab.further_outcomes}


@pytest.mark.parametrize(
    "line",
    [
        "while True: pass",
        "while True:\n   try: [0 for _ in iter(int, 1)]\n   except: pass",
        "return backwards(xs)",
        "while True: xs = xs + xs + [0]",
        "while True: print('x' * 1000)",
        "return sum(range(10**15))",
        "input()",
        "raise SystemExit",
    ],
)
def test_a_run_without_end_is_stopped_and_costs_no_other_case(line):
    source = f"def backwards(xs):\n if len(xs) == 5:\n  {line}\n return xs[::-1] or None"
    with laboratory(backwards, source) as lab:
        outcomes = lab.further_outcomes
        sizes = {case: len(case.arguments[0]) for case in outcomes}
        assert lab.bench and 5 in sizes.values()
        assert outcomes == {case: size not in (0, 5) for case, size in sizes.items()}


def test_an_exercise_with_several_right_answers_is_left_to_its_judge():
    def accept(trial):
        return sorted(trial.value) == sorted(trial.expected)

    with laboratory(backwards, "def backwards(xs):\n return xs[1:]", accept=accept) as lab:
        assert lab.bench is None


def test_a_loop_in_a_class_of_the_instructors_is_stopped():
    class Link:
        def __init__(self, value, rest=None):
            self.value, self.next = value, rest

        def __len__(self):
            size, node = 0, self
            while node is not None:
                size, node = size + 1, node.next
            return size

    def last(head):
        return last(head.next) if head.next is not None else head.value

    source = """
        def last(head):
            node = head
            while node.next is not None:
                node = node.next
            node.next = None
            return len(head)
    """
    cases = [Case(Link(4)), Case(Link(1, Link(7))), Case(Link(3, Link(2, Link(9))))]
    exercise = verified(Exercise(reference=last, cases=lambda _: cases, hints=["?"]))
    verdict = examine(exercise, define(source, "last"), {})  # One edit closes the chain to a ring.
    assert verdict.status == "failed" and not verdict.faults


def test_the_students_variables_are_as_they_were():
    source = "seen = []\ndef total(head):\n seen.append(1)\n return head.card if head else 0"
    variables, cases = define(source), [Case(link(items)) for items in ([], [5], [1, 2])]
    exercise = verified(Exercise(reference=total, cases=lambda _: cases, hints=["?"]))
    code = variables["total"].__code__
    assert examine(exercise, variables["total"], {}).status == "failed"
    assert variables["seen"] == [] and variables["total"].__code__ is code


@pytest.mark.parametrize("ending", ["found[1:]", "found[x] if xs else []"])
def test_a_comprehension_whose_variable_a_closure_shares_does_not_crash_python(ending):
    """Python 3.13.0 to 3.13.2 die if that variable is read from outside."""
    source = f"""
        def backwards(xs):
            for x in xs:
                any(x == other for other in xs)
            found = [x + sum(range(9_000)) * 0 for x in xs[::-1] for _ in range(20)][::20]
            return {ending}
    """
    cases = CASES[backwards]
    exercise = verified(Exercise(reference=backwards, cases=lambda _: cases, hints=["?"]))
    verdict = examine(exercise, define(source, "backwards"), {})
    assert verdict.status == "failed" and not verdict.faults
    assert verdict.step_through()
