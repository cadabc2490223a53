"""The tests of an exercise, as an exercise of their own."""

from functools import partial

from cardkit.checker.exercise import Exercise, only_a_name
from cardkit.checker.suites.examination import examine_suite
from cardkit.checker.suites.kind import PREFIX, SuiteKind


def exercise_on_testing(subject: Exercise) -> Exercise:
    """Return the exercise of writing tests for another."""
    name = subject.name
    return Exercise(
        reference=only_a_name(PREFIX + name),
        kind=SuiteKind(subject=subject, examine=partial(examine_suite, subject)),
        optional="optional",
        puzzle=False,
        hints=[
            f"Begin with an ordinary example. Work out by hand what `{name}` should give, and "
            "write that after `==` in an `assert`.",
            "Read the task one sentence at a time. Each rule in it needs an example that would "
            "come out differently without that rule.",
            "Bugs hide at the edges. Try the smallest input, the first and the last item, a value "
            "exactly at each limit, and one just beyond it.",
            "Where two rules could decide an example, a bug in one hides behind the other. Give "
            "each rule an example that it decides alone.",
        ],
    )
