from cardkit.runner import run
from cardkit.runner.recording import Recorder
from tests.students import define


def recorded(source, argument, *limits, capture=None, **options):
    recorder = Recorder(lambda code: code.co_name == "f", *limits, **options)
    run(define(source, "f"), [argument], observer=recorder.observer(capture))
    return recorder


def test_each_line_is_noted_with_the_variables_before_it():
    source = "def f(numbers):\n total = 0\n for n in numbers:\n  total += n\n return total"
    recorder = recorded(source, [5, 3], 100, capture=lambda frame: frame.f_locals.get("total"))
    assert [line for _, line in recorder.path] == [2, 3, 4, 3, 4, 3, 5]
    assert recorder.captures == [None, 0, 0, 5, 5, 8, 8] and not recorder.is_cut


def test_a_line_that_calls_itself_is_one_move_unless_calls_are_told_apart():
    source = "def f(n):\n return n and f(n - 1)"
    assert len(recorded(source, 2, 100).path) == 1
    assert len(recorded(source, 2, 100, per_call=True).path) == 3


def test_either_limit_stops_the_call():
    moving = recorded("def f(n):\n while True:\n  n += 1\n  n -= 1", 0, 10)
    assert moving.is_cut and len(moving.path) == 10
    stuck = recorded("def f(n):\n while True: n += 1", 0, 10, 50)
    assert stuck.is_cut and len(stuck.path) == 1
