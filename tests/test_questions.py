import pytest

from cardkit.common.questions import Option, Question, agrees, shown_by


@pytest.mark.parametrize(
    ("given", "key"),
    [
        ("0, 1 and 2", "0\n1\n2"),
        (" 0 1 2. ", "[0, 1, 2]"),
        ("(2, 1)", "2 1"),
        ("[4]", "4"),
        ("qc 10h", "[♣Q, ♡10]"),
        ("Queen of Clubs", "♣Q"),
        ("the ace of spades", "♠A"),
        ("Q♣️", "♣Q"),
        ("♥7", "♡7"),
        ("true false", "True False"),
        ("‘33’", '"33"'),
        ("33", '"33"'),
        ('"Done"', "Done"),
        ("2", "2.0"),
        ("−2", "-2"),
        ("[[AS],[ ]]", "[[♠A], []]"),
        ("４", "4"),
        ("Twice", "2"),
        ("3 times", "3"),
        ("t = [4, 2]", "[4, 2]"),
        ("b B", '["b", "B"]'),
        ("{'b': 1, 'a': 2}", """{"a": 2, "b": 1}"""),
    ],
)
def test_a_right_answer_may_be_typed_in_many_ways(given, key):
    assert agrees(given, key)


@pytest.mark.parametrize(
    ("given", "key"),
    [
        ("012", "0 1 2"),
        ("2", "-2"),
        ("1", "10"),
        ("10", "1.0"),
        ("1 5 3", "[[1, 5], [3]]"),
        ('"3"', "3"),
        ('"h"', '"H"'),
        ("0 1", "0 1 2"),
        (",", "[]"),
        ("QS", "♣Q"),
        ("aB", '"Ab"'),
        ("**", '" **"'),
        ("B b", '["b", "B"]'),
        ("{'b': 2, 'a': 1}", """{"a": 2, "b": 1}"""),
    ],
)
def test_a_wrong_one_is_not_taken_for_it(given, key):
    assert not agrees(given, key)


def test_the_right_option_is_the_longest_that_the_result_shows():
    options = [Option(text, text) for text in ("6", '"6"', "a b", "a b c", "x", "y")]
    assert shown_by('It returned `"6"`.', options).label == '"6"'
    assert shown_by("a\nb\nc", options).label == "a b c"
    assert shown_by("66", options) is None and shown_by("x y", options) is None


def test_each_option_has_only_its_own_reply():
    options = [Option("The number", "6"), Option("The text", '"6"'), Option("Twice", '"33"')]
    question = Question("?", '"33"', options, {"6": "A number."})
    assert [question.reply_to(one.label) for one in options] == ["A number.", "", ""]
    assert [question.accepts(one.label) for one in options] == [False, False, True]
