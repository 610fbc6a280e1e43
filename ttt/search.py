"""The searches of lessons 03 to 05. Lessons print this source, so it has to read well."""

from math import inf

from .position import Position


def minimax(board: Position) -> float:
    """The score the game ends with if both sides play their best.

    >>> from ttt import Board
    >>> minimax(Board("XOX.O...."))
    0
    """
    if board.is_over:
        return board.score
    values = []
    for move in board.moves:
        values.append(minimax(board.play(move)))
    return max(values) if board.turn == "X" else min(values)


def depth_minimax(board: Position, depth: int = 0) -> float:
    """Minimax in which a win is worth less the more moves it takes.

    >>> from ttt import Board
    >>> depth_minimax(Board("XX.OO...."))
    9
    """
    if board.is_over:
        return board.score * (10 - depth)
    values = []
    for move in board.moves:
        values.append(depth_minimax(board.play(move), depth + 1))
    return max(values) if board.turn == "X" else min(values)


def alphabeta(board: Position, alpha: float = -inf, beta: float = inf) -> float:
    """The minimax value, found without the moves that cannot matter.

    >>> from ttt import Board
    >>> alphabeta(Board())
    0
    """
    if board.is_over:
        return board.score
    best = -inf if board.turn == "X" else inf
    for move in board.moves:
        value = alphabeta(board.play(move), alpha, beta)
        if board.turn == "X" and value > best:
            best = value
            alpha = max(alpha, best)
        elif board.turn == "O" and value < best:
            best = value
            beta = min(beta, best)
        if alpha >= beta:
            break
    return best
