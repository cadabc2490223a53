import pytest

from cardkit.common.questions import Option, Question, agrees, shown_by


@pytest.mark.parametrize(
    ("given", "key"),
    [
        ("0, 1 and 2", "0\n1\n2"),
        (" 0 1 2. ", "[0, 1, 2]"),
        ("(2, 1)", "2 1"),
        ("4", "[4]"),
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
        (".5", "0.5"),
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
        ("[4]", "4"),
        (".5", "5"),
        ("2 = 3", "3"),
        ('"4" None', "4 None"),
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


LINES, VALUE = "How many lines does this print?", "What is in `total` just after line 3 has run?"
CHIPS = "How many chips has each player? Type the number for north, and then for south."


@pytest.mark.parametrize(
    ("text", "key", "answers"),
    [
        (LINES, "2", "2 lines|Two lines.|2lines|it's 2!|I think it is two|twice|2 times|2?|2.0"),
        (LINES, "0", "none|no lines|never|zero"),
        (VALUE, "28", "28 cards|twenty-eight|Twenty eight|total = 28|total is 28|28 cards left"),
        (VALUE, "-2", "minus two|negative 2|−2"),
        (VALUE, "125", "a hundred and twenty-five|one hundred twenty five"),
        (VALUE, "6000", "6,000"),
        (VALUE, "False\nTrue", "F T|false; true"),
        ("What does `hand[0]` give?", "3", "hand[0] is 3|hand[0] = 3|3 of them"),
        (VALUE, "2.5", "2,5|2.50"),
        (VALUE, "[1, 2]", "[1,2]|1 and 2|the list [1, 2]|one, two|total=[1,2]"),
        (VALUE, "[]", "[ ]|empty|an empty list"),
        (VALUE, "♣2", "two of clubs|the node with 2c|the card 2♣"),
        (VALUE, "[♠A, 10]", "AS, ten|ace of spades and 10"),
        (VALUE, "None", "none|It is None."),
        (VALUE, '"two cards"', "two cards|'two cards'|“two cards”"),
        ("At which position does it end?", "14", "position 14|the 14th|at fourteen"),
        (
            CHIPS,
            "25 15",
            "north 25, south 15|north=25 south=15|North: 25 South: 15|25 and 15 chips",
        ),
        (CHIPS, "25 15", "twenty-five, fifteen"),
    ],
)
def test_an_answer_is_judged_by_what_it_means(text, key, answers):
    question = Question(text, key)
    assert [given for given in answers.split("|") if not question.accepts(given)] == []
    assert not any(map(question.is_unclear, answers.split("|")))


@pytest.mark.parametrize(
    ("text", "key", "wrong", "unclear"),
    [
        (LINES, "2", "2.5|-2|22|2 3|twenty-two|two hundred|3 lines|an error|'2'|'two'|[2]", ""),
        (LINES, "2", "", "not 2|2 or 3|more than 2|at least 2|2+|2 and a half|x != 2|isn't 2|<2"),
        (LINES, "2", "", "2 thousand|2 dozen|no 2|1+1|not 7"),
        (VALUE, "3", "none", "after 3|index 3"),
        (VALUE, "0", "none|None", "total is not 0"),
        (VALUE, "True", "False|1", "not True|not False"),
        (VALUE, '"2"', "two|2 cards", ""),
        (CHIPS, "25 15", "15 25|north 15, south 25", "south 25, north 15|south=25 north=15"),
    ],
)
def test_an_answer_that_means_something_else_never_passes(text, key, wrong, unclear):
    question = Question(text, key)
    wrong, unclear = (list(filter(None, answers.split("|"))) for answers in (wrong, unclear))
    assert [given for given in wrong + unclear if question.accepts(given)] == []
    assert list(filter(question.is_unclear, wrong + unclear)) == unclear


def test_a_wrong_answer_in_words_gets_its_reply():
    assert Question(LINES, "2", replies={"3": "One less."}).reply_to("three lines") == "One less."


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
