"""`predict`, in a real kernel."""

import pytest

from cardkit import predict
from cardkit.common.usage import UsageError

LATEST = (
    "import ipywidgets\n"
    "asked = [w for w in ipywidgets.widgets.widget._instances.values() if hasattr(w, "
    "'question')][-1]\n"
)
HAND = "hand = cards('AS 7H KD')\n"


@pytest.fixture(scope="module", autouse=True)
def imported(kernel):
    kernel.run(
        "from cardkit import predict\nfrom cardkit.views import *\nfrom cardkit.blackjack import *"
    )


def answer(kernel, given):
    shown = "[getattr(one, 'value', one) for one in asked._then.children], asked._why.value"
    return kernel.run(f"{LATEST}asked.answer({given!r})\nprint(asked, {shown})").text


def test_the_output_waits_for_an_answer_and_a_wrong_one_gets_its_own_reply(kernel):
    cell = "predict('How many?', wrong={4: 'You counted cards.'}, why='Two lists.')\n"
    (output,) = kernel.run(f"{cell}print(len([[1, 2], [3, 4]]) * 1000 // 1000)")
    assert output["data"]["text/plain"] == "Predict. How many?"
    seen, folded = output["data"]["text/html"].split("<details>")
    assert (
        "2" not in seen.replace("2px", "")
        and "The answer is <code" in folded
        and "Two lists." in folded
    )
    assert "Type your answer" in answer(kernel, " ") and "Two lists" not in answer(kernel, "")
    said = answer(kernel, "4")
    assert "Not quite. You said `4`. You counted cards." in said and ">2</pre>" in said
    assert "Two lists." in said and "✓ Right." in answer(kernel, "2")


def test_once_answered_and_changed_it_is_an_ordinary_cell(kernel):
    assert "Predict." in kernel.run("predict('What is it?')\n6 * 7").text
    assert "Predict." in kernel.run("predict('What is it?')\n6 * 8").text
    assert "✓ Right." in answer(kernel, "48")
    assert "Predict." in kernel.run("predict('What is it?')\n6 * 8").text
    assert kernel.run("predict('What is it?')\n6 * 9").text == "54\n"


@pytest.mark.parametrize(
    ("cell", "right", "wrong"),
    [
        (f"{HAND}predict('Card?', click=hand)\nhand[1]", "seven of hearts", "ace of spades"),
        (
            f"{HAND}predict('Top?', click=hand, of='hand[0]')\nhand.pop(0)",
            "seven of hearts",
            "ace of spades",
        ),
        (
            "predict('Pile?', click=[[1], [2, 3]])\nshow([2, 3])",
            "the pile with 2, 3",
            "the pile with 1",
        ),
        (
            "head = link('AS 7H')\npredict('Node?', click=head)\nhead.next",
            "seven of hearts",
            "None",
        ),
        (
            "predict('End?', click='head', of='head.next.next')\nshow_chain(head)",
            "None",
            "ace of spades",
        ),
        ("predict('So?', {'Yes': True, 'No': False})\n1 > 2", "No", "Yes"),
        ("predict('Error?', [IndexError, None])\n[][0]", "IndexError", "None"),
    ],
)
def test_the_right_option_comes_from_running_the_cell(kernel, cell, right, wrong):
    (output,) = kernel.run(cell)
    assert right in output["data"]["text/plain"] and wrong in output["data"]["text/plain"]
    assert "Not quite." in answer(kernel, wrong) and "✓ Right." in answer(kernel, right)


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ("predict('A?')\nprint('so far')\nunknown", ["so far", "NameError"]),
        ("predict('B?', [1, 2])\nprint(3)", ["3", "Was the cell changed?"]),
        ("predict('C?', of='gone')\nprint(3)", ["3", "`gone` gives"]),
        ("print(3)\npredict('D?')", ["3", "show nothing"]),
        ("predict('E?')\nprint(3)\npredict('F?')", ["3", "only one predict"]),
        ("predict('G?')\nfor n in range(9000): print(n)", ["0\n1\n", "8999"]),
        ("predict('H?')\nprint('first')\nprint(input('Name? '))", ["first", "Bo"]),
    ],
)
def test_a_cell_that_no_longer_fits_its_question_loses_no_output(kernel, cell, shown):
    text = kernel.run(cell, replies=["Bo"]).text
    assert "Predict." not in text and all(words in text for words in shown)
    assert kernel.run("print(5)\n6").text == "5\n6\n"


def test_an_endless_loop_can_be_interrupted(kernel):
    text = kernel.run("predict('I?')\nwhile True: print('again')", interrupt_at="again").text
    assert "KeyboardInterrupt" in text and kernel.run("print(5)").text == "5\n"


def test_replies_about_other_code_are_dropped(kernel):
    kernel.run("predict('J?', wrong={4: 'Not four.', 5: 'Not five.'}, why='It is three.')\n4")
    said = answer(kernel, "5")
    assert "The answer is `4`" in said and "Not five" not in said and "three" not in said


def test_a_cell_that_does_something_else_when_run_again_loses_its_explanation(kernel):
    kernel.run("stock = [1, 2, 3]")
    cell = "predict('L?', of='len(stock) > 0', wrong={False: 'No.'}, why='The 1 is gone.')\n"
    for first_run, words in ((True, "The 1 is gone."), (False, "explanation is left out")):
        kernel.run(f"{cell}stock.pop(0)")
        said = answer(kernel, "False")
        assert words in said and ("No." in said) == ("is gone" in said) == first_run
    kernel.run("stock = [1, 2, 3]")
    kernel.run(f"{cell}stock.pop(0)")
    assert "The 1 is gone." in answer(kernel, "False")


def test_an_unclear_answer_is_asked_for_again_and_shows_nothing(kernel):
    kernel.run("predict('How many?')\n6 * 7")
    said = answer(kernel, "41 or 43")
    assert "Type one answer" in said and "42" not in said
    assert "✓ Right." in answer(kernel, "forty-two cards")


def test_capitals_count_where_the_cell_is_about_them(kernel):
    kernel.run("predict('M?')\nprint('qh'.upper() + '!')")
    assert "Not quite." in answer(kernel, "qh!") and "✓ Right." in answer(kernel, "QH!")
    kernel.run("predict('N?')\nprint('Done')")
    assert "✓ Right." in answer(kernel, "done")


def test_what_a_cell_prints_and_a_student_types_stays_text(kernel):
    kernel.run("predict('<i>K?')\nprint('<b>bold')")
    answer(kernel, "<u>x")
    html = kernel.run(
        "print(asked._picture.value, asked._said.value, asked._then.children[0].value)"
    ).text
    assert "&lt;u&gt;x" in html and not any(tag in html for tag in ("<i>", "<b>", "<u>"))


def test_an_instructor_can_keep_the_replies_out_of_the_cell(work, fresh):
    (work / "cardkit_exercises.py").write_text(
        "from cardkit.authoring import Lesson\n"
        "L = Lesson('11_war', 'War', [], {'Sum?': {'choices': [3, 12], 'wrong': {12: 'Text.'}}})",
        encoding="utf-8",
    )
    fresh.run("from cardkit import predict\npredict('Sum?')\n1 + 2")
    assert "Not quite. Text." in answer(fresh, "12")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"question": 3}, "in quotes"),
        ({"choices": "abc"}, "list of 2 to 12"),
        ({"choices": [1]}, "list of 2 to 12"),
        ({"choices": [1, 2], "click": [1, 2]}, "not both"),
        ({"choices": [2, 3], "wrong": {4: "No."}}, "not one of the `choices`"),
        ({"of": 3}, "text in quotes"),
        ({"wrong": [1]}, "a reply for each"),
    ],
)
def test_a_slip_in_a_question_is_named(arguments, words):
    with pytest.raises(UsageError, match=words):
        predict(**{"question": "So?"} | arguments)


def test_in_a_script_the_code_just_runs(capsys):
    predict("So?", [1, 2])
    print(1)
    assert capsys.readouterr().out == "1\n"
