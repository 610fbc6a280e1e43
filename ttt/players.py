"""Players: functions from a position to a move."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from operator import index
from typing import Any

from .board import Board
from .grid import Grid
from .position import SIGN, Position, Search, require_position
from .running.limits import Clock, TooBig
from .solver import solve, with_hints

PROVEN = 1e9  # a finished game outweighs any estimate


def move_values(board: Position, search: Search = solve) -> dict[Any, Any]:
    """What each move is worth, from X's side.

    >>> move_values(Board("XOX.O...."))
    {3: -4, 5: -4, 6: -4, 7: 0, 8: -4}
    """
    require_position(board)
    return {move: search(board.play(move)) for move in board.moves}


def best_move(board: Position, search: Search = solve) -> Any:
    """The best move for the side to move; on a tie, the first.

    >>> best_move(Board("XOX.O...."))
    7
    """
    _require_moves(board)
    choose = max if board.turn == "X" else min
    return choose(board.moves, key=lambda move: search(board.play(move)))


def random_player(board: Position) -> Any:
    """Any legal move. Call `random.seed` first to get the same games again.

    >>> random_player(Board("XOXXOOOX."))
    8
    """
    _require_moves(board)
    return random.choice(list(board.moves))


def greedy_player(board: Position) -> Any:
    """Win now if possible; otherwise block; otherwise take the first move.

    >>> greedy_player(Board("XX..O...."))
    2
    """
    _require_moves(board)

    def outlook(move: Any) -> list[float]:
        """The wins and losses within reach, worst first: fewer losses compare as better."""
        child, sign = board.play(move), SIGN[board.turn]
        after = [child] if child.is_over else [child.play(reply) for reply in child.moves]
        return [*sorted(sign * end.score for end in after if end.is_over and end.score), 0]

    return max(board.moves, key=outlook)


def open_lines(board: Position) -> float:
    """A guess at who is ahead: each line open to one side counts its marks, squared.

    >>> open_lines(Board("....X...."))
    4
    """
    if not isinstance(board, Grid):
        return 0
    total, cells = 0, board.cells
    for line in board.lines:
        marks = [cells[square] for square in line]
        x, o = marks.count("X"), marks.count("O")
        if not (x and o):
            total += x * x - o * o
    return total


@dataclass(frozen=True)
class Thought:
    """A move, and whether it is proved best or comes from looking `depth` moves ahead."""

    move: Any
    exact: bool
    depth: int | None = None

    def __str__(self) -> str:
        if self.exact:
            return "solved the position exactly"
        return f"looked {self.depth} move{'s' * (self.depth != 1)} ahead and estimated the rest"


def think(
    board: Position, seconds: float = 1, evaluate: Callable[[Any], float] = open_lines
) -> Thought:
    """Choose a move in time: solve if half the time is enough, otherwise deepen step by step.

    >>> think(Board("XOX.O...."))
    Thought(move=7, exact=True, depth=None)
    """
    _require_moves(board)
    with Clock(seconds, "thinking") as clock:
        try:
            value = solve(board, seconds / 2)
            for move in board.moves:
                if solve(board.play(move), max(0, clock.left - seconds / 2)) == value:
                    return Thought(move, exact=True)
        except (TooBig, RecursionError):
            pass
        return _deepen(board, evaluate, clock)


def _deepen(board: Position, evaluate: Callable[[Any], float], clock: Clock) -> Thought:
    def ahead(game: Any, depth: int, alpha: float, beta: float) -> float:
        """Alpha-beta from X's side that stops at `depth`."""
        low, high = game.bounds()
        if low == high:
            return float(SIGN[game.turn] * low * PROVEN)
        if depth == 0:
            return evaluate(getattr(game, "position", game))
        if clock.is_up():
            raise TooBig("out of time")
        for child in game.promising():
            value = ahead(child, depth - 1, alpha, beta)
            alpha, beta = (
                (max(alpha, value), beta) if game.turn == "X" else (alpha, min(beta, value))
            )
            if alpha >= beta:
                break
        return alpha if game.turn == "X" else beta

    moves, sign, depth = list(board.moves), SIGN[board.turn], 0
    try:
        while not (depth and clock.is_up()):  # the first round always finishes
            best, choice = -inf, moves[0]
            for move in moves:
                window = (best, inf) if sign > 0 else (-inf, -best)
                value = sign * ahead(with_hints(board.play(move)), depth, *window)
                if value > best:
                    best, choice = value, move
            moves.sort(key=lambda move: move != choice)  # the next round tries it first
            depth += 1
            if abs(best) >= PROVEN and isinstance(board, Grid):
                return Thought(choice, exact=True, depth=depth)
    except (TooBig, RecursionError):
        pass
    return Thought(moves[0], exact=False, depth=depth)


def read_move(board: Position, answer: Any) -> Any:
    """The legal move that a player's answer names. On a `Board` it may be (row, column)."""
    answer = answer.move if isinstance(answer, Thought) else answer
    answer = answer.tolist() if hasattr(answer, "tolist") else answer
    if isinstance(board, Board) and isinstance(answer, tuple | list) and len(answer) == 2:
        if not all(hasattr(part, "__index__") for part in answer):
            raise ValueError("a pair is read as (row, column), which must be whole numbers")
        row, col = map(index, answer)
        if not (0 <= row < board.rows and 0 <= col < board.cols):
            raise ValueError(f"there is no row {row}, column {col}; both count from 0")
        answer = row * board.cols + col
    if isinstance(board, Grid):
        board.play(answer)  # raises with the cause
    elif answer not in board.moves:
        raise ValueError(f"the legal moves are {list(board.moves)}")
    return answer


def _require_moves(board: Position) -> None:
    require_position(board)
    if board.is_over:
        raise ValueError("the game is over, so there is no move to choose")
