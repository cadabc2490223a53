"""A check of `plot_results` leaves the student's own figures, and their disk, alone."""

import matplotlib.pyplot as plt

from cardkit import check
from tests.students import samples


def test_no_figure_file_or_change_to_pyplot_is_left_behind(new_student):
    plt.switch_backend("agg")
    mine, before = plt.figure(), (plt.show, plt.xlabel)
    for sample in samples():
        saves = "savefig" in sample.source or sample.verdict == "overwrites-a-function"
        if sample.exercise == "plot_results" and saves:
            check(sample.answer())
    assert plt.get_fignums() == [mine.number] and mine.axes == []
    assert (plt.show, plt.xlabel) == before and list(new_student.iterdir()) == []
    plt.close(mine)
