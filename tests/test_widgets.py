import random
from itertools import count as numbers

import oracle
import pytest
import solvers
from games import ShoutingNim

from ttt import Board, ConnectFour, Tree, play, practice
from ttt.classroom.worksheet import Problem


def press(game, *squares):
    for square in squares:
        game.squares[square].click()
    return game


def marked(game, state):
    return [s for s, button in enumerate(game.squares) if f"ttt-{state}" in button._dom_classes]


@pytest.mark.parametrize("side, first", ["XX", "XO", "OX", "OO"])
def test_the_perfect_opponent_is_never_beaten(side, first):
    game, dice = play(), random.Random(1)
    game.side.value, game.first.value = side, first
    assert game.match.history[0].turn == first and game.board.turn == side
    for _ in range(8):
        while not game.board.is_over:
            press(game, dice.randrange(9))
        game.new_game_button.click()
    assert game.match.tally.total() == 8 and game.score.value.startswith("Won 0")


def test_a_lost_game():
    game = press(play(), 1, 1, 0, 7)  # the second and third clicks are on taken squares
    assert game.board == Board("OX..O..X.")
    press(game, 2)
    assert marked(game, "line") == [0, 4, 8] and marked(game, "blunder") == [7]
    assert "You lose. The move that lost was square 7; square 3 was safe." in game.message.value
    assert game.squares[4].description == "row 2 column 2, O, in the winning line"
    assert press(game, 3).board == Board("OXX.O..XO") and game.score.value.endswith("lost 1")
    game.undo_button.click()
    assert game.board == Board("OX..O..X.") and game.score.value.endswith("lost 0")


def test_undo_keeps_the_opponents_opening():
    game = press(play(side="O"), 4)
    for _ in range(3):
        game.undo_button.click()
    assert game.board == Board("X........")


def test_hints():
    game = play(board=Board("XOX.O.X.."), hints=True)
    hints = {s: game.squares[s].tooltip for s in game.board.moves}
    assert hints == {3: "win in 2", 5: "loss in 1", 7: "win in 1", 8: "loss in 1"}
    game.hints.value = False
    assert game.squares[7].tooltip == "7"


def test_node_counts_follow_the_reply():
    game = press(play(board=Board("X.O......"), counts=True), 8)
    game.counting.result()
    assert "minimax 941, alpha-beta 238" in game.effort.value


@pytest.mark.parametrize(
    "opponent, words",
    [
        (lambda b: 1 / 0, "ZeroDivisionError"),
        (lambda b: 0, "already taken"),
        (lambda b: "<i>", "&lt;i&gt;"),
    ],
)
def test_a_faulty_opponent_is_reported_and_the_game_survives(opponent, words):
    game = press(play(opponent), 0, 1)
    assert words in game.message.value and game.board == Board("X........")
    game.opponent.label = "perfect"
    assert game.board == Board("X...O....")


def test_another_tutorials_player():
    game = press(play(lambda b: solvers.rows_player(b.to_rows())), 0)
    assert game.board == Board("X...O....")


def test_larger_games_say_how_the_move_was_found():
    game = press(play(board=ConnectFour(), seconds=0.05), 3)
    assert game.board.cells[38] == "X" and "ahead and estimated" in game.message.value
    game = press(play(board=ConnectFour("55434576443452453326"), seconds=60), 2)
    assert "solved the position exactly" in game.message.value


def test_a_learners_game():
    game = press(play(board=ShoutingNim(6), hints=True), 0)
    assert game.board.stones == 4 and game.squares[0].description == "move 1: loss"
    assert "&lt;b&gt;" in game.face.position.value


def leaves_needed(item, strict, maximise=True, above=()):
    """Alpha-beta from its definition: skip the rest once an opposing ancestor has better."""
    if not isinstance(item, list):
        return 1
    total, best = 0, None
    for part in item:
        total += leaves_needed(part, strict, not maximise, (*above, (maximise, best)))
        value = oracle.nested_value(part, not maximise)
        best = value if best is None else (max if maximise else min)(best, value)
        for side, theirs in above:
            if side != maximise and theirs is not None:
                gap = (best - theirs) * (1 if maximise else -1)
                if gap > 0 or (gap == 0 and not strict):
                    return total
    return total


@pytest.mark.parametrize("cut", [">=", ">"])
def test_practice_answers(cut):
    for seed, shape in zip(numbers(), [(3, 2), (2, 3), (3, 3), (2, 4)] * 6, strict=False):
        problem = Problem.seeded(seed, *shape, cut)
        nested = problem.tree.to_list()
        assert problem.solution.value == oracle.nested_value(nested)
        assert problem.solution.leaves == leaves_needed(nested, cut == ">") < shape[0] ** shape[1]


def test_practice_names_the_first_mistake():
    tree = practice()
    tree.problem = Problem(Tree([[3, 12, 8], [3, 4, 6], [14, 5, 2]]))

    def verdict(values, cuts):
        tree._enter(dict(zip([(0,), (1,), (2,), ()], values, strict=False)), cuts)
        tree.buttons["Check"].click()
        return tree.message.value

    assert "B does not return 12" in verdict(["12"], set())
    assert "B needs a number" in verdict(["three"], set())
    assert "alpha = −∞ and beta = 3, so alpha ≥ beta is false" in verdict([], {(0, 1)})
    assert "At C, alpha = 3 and beta = 3" in verdict(["3"], set())
    assert "ttt-wrong" in tree.cuts[(1, 1)]._dom_classes
    assert "≥ does not belong" in verdict(["3", ">=3"], {(1, 1), (1, 2)})
    assert "All right" in verdict([" 3", "<= 3", "2.0", "3"], {(1, 1), (1, 2)})
    tree.problem = Problem(tree.problem.tree, ">")
    assert "is searched" in verdict(["3", "3", "2", "3"], {(1, 1), (1, 2)})


def test_practice_controls():
    tree = practice(seed=5, branching=2, depth=4)
    first = tree.problem.tree
    for name in ("Show answer", "Check"):
        tree.buttons[name].click()
    assert "All right" in tree.message.value
    tree.buttons["New tree"].click()
    assert tree.problem.tree == Problem.seeded(6, 2, 4).tree != first
    assert not any(box.value for box in tree.values.values())
