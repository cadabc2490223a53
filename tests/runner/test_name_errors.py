import pytest

from cardkit.runner import run
from tests.students import define


@pytest.mark.parametrize(
    ("body", "cause", "words"),
    [
        ("return hnad", "unknown-name", "does not know the name `hnad`. Did you mean `hand`?"),
        ("append(hand)", "unknown-name", "There is a method `append`"),
        ("return zebra", "unknown-name", "`f` has these names of its own: `hand`."),
        ("return true", None, "capital letter"),
        ("for n in hand: pass\n return n", "no-value-yet", "which had no turn"),
        ("if hand: n = 1\n return n", "no-value-yet", "no line that gives it one has run"),
        ("n += 1", "no-value-yet", "`n` is used before"),
        ("len = len(hand)", "no-value-yet", "hides the function `len(...)`"),
        ("len = 0\n return len(hand)", "hidden-name", "now holds `0`"),
        ("raise NameError(\"no 'such' card\")", None, "Your own `raise`"),
    ],
)
def test_an_error_about_a_name_is_explained(body, cause, words):
    crash = run(define(f"def f(hand):\n {body}", "f"), [[]]).crash
    assert crash.cause == cause and words in crash.meaning
