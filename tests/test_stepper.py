import pytest
import solvers
from games import Nim

import ttt
from ttt import Board, ConnectFour, Tree, alphabeta, minimax, step


def test_stepping():
    stepper = step(alphabeta, Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
    start, click = stepper.tree.value, lambda name: stepper.buttons[name].click()
    assert not stepper.player.playing
    click("Back")
    click("Next")
    assert stepper.current.node == (0,) and stepper.tree.value != start
    click("Back")
    assert stepper.tree.value == start
    click("Next")
    click("Skip subtree")
    assert stepper.sentence == "O picks the smallest of 3, 12, 8 and returns 3."
    click("Next cut-off")
    assert "two moves are skipped" in stepper.message.value
    for words in ("▶             break", "Nodes visited: 7", "alpha=3", "beta=2", "best=2"):
        assert words in stepper.code.value
    here = stepper.current
    stepper.every_line.value = True
    assert stepper.current is here and stepper.slider.max == len(stepper.steps) - 1
    stepper.every_line.value = False
    assert stepper.current is here
    click("Next cut-off")
    assert "no cut-off after" in stepper.message.value


@pytest.mark.parametrize(
    "arguments",
    [
        (alphabeta, Board("XO.OX....")),
        (solvers.faulty(undo=False), list("XO  X    "), "O"),
        (solvers.ties_at_root, Board("...XXOOXO")),
        (ttt.solve, ConnectFour("55434576443452453326")),
        (alphabeta, Board("XO.OX.XO.X.O..OX", rows=4, cols=4, k=4)),
        (minimax, Nim(5)),
        (ttt.greedy_player, Board()),
        (lambda board: (lambda f: f(f))(lambda f: f(f)), Board()),
    ],
)
def test_every_step_can_be_shown(arguments):
    stepper = step(*arguments)
    stepper.every_line.value = True
    for stop in [*range(0, stepper.slider.max, stepper.slider.max // 60 + 1), stepper.slider.max]:
        stepper.slider.value = stop
        stepper.refresh()  # called directly, so that an error is raised
        assert stepper.current.node in stepper.picture.places and "▶" in stepper.code.value


def test_a_search_that_is_too_big_can_still_be_stepped():
    stepper = step(minimax, Board(), max_nodes=200)
    assert "limit of 200 nodes" in stepper.message.value
    stepper.buttons["Skip subtree"].click()
    assert stepper.current.kind == "error" and "Nodes visited: 200" in stepper.code.value
