from cardkit.report import breakdown
from cardkit.runner import run
from tests.students import define


def texts(body):
    return [block.text for block in breakdown(run(define(f"def f():\n    {body}", "f")))]


def test_a_breakdown_has_only_the_parts_that_there_are():
    where, meaning = texts("return 1 / 0")
    assert "return 1 / 0" in where and meaning == "This line divides by zero."
    (meaning,) = texts("return f()")
    assert "keeps calling itself" in meaning
    assert texts("return 1") == []
