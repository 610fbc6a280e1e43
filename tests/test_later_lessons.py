"""The exercises of lessons 09 and later, and the figures that only their prose gives."""

import pytest
from test_lessons import LATER, definitions_in, work_exercises

from ttt import Board

# As in test_lessons.py: text of the solution, what replaces it, and words of the feedback.
SLIPS = {
    "evaluation": [("return total", "return -total", "")],
    "nim-variant": [(", takes=(1, 3, 4)", "", "")],
    "random-players": [("mean(", "max(", "")],
    "which-child": [('"C"', '"A"', "")],
}


@pytest.mark.parametrize("path", LATER, ids=lambda path: path.stem)
def test_exercises(path):
    work_exercises(path, SLIPS)


def test_figures_that_only_the_prose_gives():
    assert definitions_in(10)["by_counting"](Board()) == pytest.approx(737 / 1260)
