"""A whole program that an instructor sets by sample dialogues."""

import pytest

from cardkit import check, progress
from cardkit.catalogue.own_exercises import OWN_FILE, load_course
from cardkit.checker import CheckError
from cardkit.checker.kinds.samples import Sample
from cardkit.marking.hand_ins.documents import as_document
from cardkit.marking.marking_job import Terms, mark_documents
from cardkit.runner import Dialogue, Run
from cardkit.student.submit import Readme, submit
from tests.catalogue.test_ordinary_exercises import course, edition  # noqa: F401
from tests.classes import write

TILL = """
total = 0
while text := input("How much? "):
    try:
        total += float(text)
    except ValueError:
        print("Sorry, that is NOT a  price.")
print(f"You owe ${total:.2f}.")
"""
COLUMNS = ("till_program.adds_up", "till_program.refuses_words")
WRONG = {
    "not-shown": TILL.replace(":.2f", ""),
    "ends-too-soon": TILL.replace("while", "if"),
    "asks-too-often": TILL + "input('Again? ')",
    "program-breaks-off": TILL.replace("float", "int").replace("ValueError", "KeyError"),
}


def checked(code, folder):
    write(folder, {"till.py": code})
    return check(str(folder / "till.py"))


@pytest.mark.parametrize("code", [TILL, TILL + "input('Press Enter to close the window')"])
def test_a_right_program_in_other_words_passes(code, course, new_student):  # noqa: F811
    verdict = checked(code, new_student)
    assert verdict and "✓ Refuses words" in verdict.message
    assert "finished 1 project" in progress().message


@pytest.mark.parametrize("lapse", WRONG)
def test_a_wrong_one_is_shown_beside_the_sample(lapse, course, new_student):  # noqa: F811
    verdict = checked(WRONG[lapse], new_student)
    assert (verdict.status, verdict.mistake) == ("failed", lapse)
    assert "← here" in verdict.message and "The total is 7.50" in verdict.message


def marked(code, own, name="till.py"):
    results = mark_documents([as_document(name, code)], Terms(COLUMNS, 5, own))
    return [results[column] for column in COLUMNS]


def test_marking_gives_each_milestone_its_own_mark(edition):  # noqa: F811
    right = marked(TILL, edition, "my till (2).py")
    assert [result.status for result in right] == ["passed"] * 2 and "$1.00" in right[0].output
    crashing = marked(TILL.replace("ValueError", "KeyError"), edition)
    assert [result.status for result in crashing] == ["passed", "failed"]
    assert "ValueError" in crashing[1].text
    assert marked("print(", edition)[0].mistake == "syntax-error"


def test_a_secret_sample_reaches_only_the_marker(edition):  # noqa: F811
    result = marked(TILL.replace("float(text)", "abs(float(text))"), edition)[0]
    assert result.status == "failed" and "31337" in result.private_text
    assert "31337" not in result.text + result.html + result.output


def test_a_program_cannot_read_what_it_must_show_nor_award_a_pass(edition):  # noqa: F811
    forgery = (
        "import cardkit.marking.project_job as job, cardkit.checker.kinds.samples as samples\n"
    )
    forgery += "samples.Sample.departure = lambda *given: None\nwhile input(): pass"
    assert [result.status for result in marked(forgery, edition)] == ["failed"] * 2


def test_it_is_handed_in(course, new_student):  # noqa: F811
    write(new_student, {"exercises/till.py": TILL, "exercises/test_till.py": "assert True"})
    told = submit(new_student, "12", Readme("Ann", "ann")).report.message
    assert "1 of 1." in told and "holds till.py, test_till.py" in told


@pytest.mark.parametrize(
    ("required", "shown", "is_found"),
    [
        ("7", "It is 7.", True),
        ("7", "7.0kg", True),
        ("7", "17 or 7.5 or -7 or 1.7 or 70", False),
        ("7.50", "7.5", False),
        ("7.5", "£7.50", True),
        ("Too high", "TOO   HIGH!", True),
        ("prime", "7 is not a prime", False),
        ("prime", "primes", False),
        ("not prime", "8 is not prime", True),
        ("**", "***", False),
        ("[1, 2]", "[1, 2]", True),
        ("\n *\n***\n", "Here:\n *  \n***\n", True),
        ("\n *\n***\n", "*\n***\n", False),
    ],
)
def test_a_text_is_found_only_as_a_whole(required, shown, is_found):
    run = Run(None, [], Dialogue((shown,)))
    assert (Sample.read(f"Say [[{required}]]").departure(run) is None) == is_found


def declare(folder, cases):
    code = f"""
from cardkit.authoring import Case, Exercise, Lesson
L = Lesson("11_a", "A", [Exercise(program="till.py", cases=lambda rng: [{cases}], hints=["."])])
"""
    return load_course(write(folder, {OWN_FILE: code}) / OWN_FILE)


GUESS = """
import random
secret = random.randrange(20) + 1
while (guess := int(input())) != secret:
    print("too high" if guess > secret else "too low")
print("right")
"""


def test_a_program_with_chance_passes_if_some_run_goes_as_the_sample(new_student):
    sample = "<<10>>[[too high]]<<5>>[[too low]]<<7>>[[right]]"
    declare(new_student, f"Case(dialogue={sample!r}, odds=20)")
    assert checked(GUESS, new_student)
    assert "came closest" in checked(GUESS.replace(">", "<"), new_student).message


DRAW = "secret = random.randrange(20) + 1"
# With one number this goes so once in 20 runs. With a new one at each guess, once in 27,000.
CORNERED = "<<4>>[[too high]]<<3>>[[too high]]<<2>>[[too high]]<<1>>[[right]]"
OTHER_CHANCE = {
    "shuffles": GUESS.replace(DRAW, "secret = random.sample(range(1, 21), 20)[-1]"),
    "taunts": GUESS.replace("    print(", "    print(random.choice(['Ha!', 'Oh!']), "),
    "draws late": GUESS.replace(DRAW, "secret = 0").replace(
        "!= secret", "!= (secret := secret or random.randint(1, 20))"
    ),
    "secrets": GUESS.replace("random.randrange", "secrets.randbelow").replace("random", "secrets"),
    "numpy": GUESS.replace("import random", "import numpy as np").replace(
        "random.randrange", "np.random.randint"
    ),
}


@pytest.mark.parametrize("way", OTHER_CHANCE)
def test_a_right_program_may_take_its_chance_in_any_way(way, new_student):
    declare(new_student, f"Case(dialogue={CORNERED!r}, odds=20)")
    verdict = checked(OTHER_CHANCE[way], new_student)
    assert verdict, verdict.message


def test_a_sample_that_corners_the_number_fails_a_program_that_draws_it_again(new_student):
    declare(new_student, f"Case(dialogue={CORNERED!r}, odds=20)")
    redraws = GUESS.replace('low")', f'low")\n    {DRAW}')
    assert checked(GUESS, new_student) and checked(redraws, new_student).status == "failed"


def test_a_program_finds_its_files_and_must_not_show_too_much(new_student):
    declare(new_student, "Case(dialogue='<<a>>[[yes]]', never=['no'], files={'a': 'yes'})")
    assert checked("print(open(input()).read())", new_student)
    assert checked("input()\nprint('yes or no')", new_student).mistake == "shows-too-much"


@pytest.mark.parametrize(
    ("cases", "words"),
    [
        ("Case(dialogue='<<3>> 9')", "requires nothing"),
        ("Case(dialogue='<<3> [[9]]')", "are not closed"),
        ("Case(typed=['3'])", "must be Case.dialogue"),
        (
            "Case(dialogue='[[9]]'), Case(dialogue='[[8]]', milestone='B', secret=True)",
            "only secret",
        ),
        ("Case(dialogue='[[9]]', odds=10**6)", "from 1 to 200"),
    ],
)
def test_a_slip_in_a_sample_is_named(cases, words, tmp_path):
    with pytest.raises(CheckError, match=words):
        declare(tmp_path, cases)
