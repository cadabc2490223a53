"""The withheld exercises of a release that was made with b63d858 are judged as they were."""

import shutil
from pathlib import Path

import pytest

from cardkit.catalogue.own_exercises import OWN_FILE, load_course
from cardkit.checker import Attempt
from tests.course import instructor, lecturer


@pytest.mark.parametrize("author", [instructor, lecturer])
def test_the_right_answers_pass_and_the_wrong_ones_fail(author, tmp_path):
    name = Path(author.__file__).stem
    shutil.copy(Path(__file__).parent / f"b63d858/released_by_{name}.txt", tmp_path / OWN_FILE)
    released, own = load_course(tmp_path / OWN_FILE), load_course(Path(author.__file__))
    assert len(released.declared) > 10
    for name in released.declared:
        wrong = [one for mistake in own.declared[name].mistakes for one in mistake.like]
        for answer in (own[name].reference, *wrong, lambda *arguments: None):
            with Attempt(released[name], answer) as attempt:
                assert attempt.passed == (answer is own[name].reference), name
