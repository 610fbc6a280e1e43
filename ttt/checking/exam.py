"""Asking a learner's function about every position, and marking its answers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache, partial
from math import inf, isclose
from os import devnull
from pathlib import Path
from typing import Any

from ..board import Board
from ..players import read_move
from ..position import SIGN
from ..running.blame import blame, place_of
from ..running.guard import Guard
from ..running.limits import Clock, Stalled
from ..watching.values import sign_of
from ..watching.wording import is_number

# Easy positions come first, except that 6 empty squares come before 4 and 5. In strict order, a
# table kept between calls would fill with exact values from the bottom up and never show a fault.
ORDER = (1, 2, 3, 6, 5, 4, 7, 8, 9)
MOST_ERRORS = 25  # after this many exceptions, the rest would tell nothing new


@contextmanager
def silence() -> Iterator[None]:
    """A print left in a search would run millions of times."""
    with Path(devnull).open("w", encoding="utf-8") as sink, redirect_stdout(sink):
        yield


@cache
def truth(board: Board) -> int:
    """The value that `solve` gives. Remembering every position is quicker than solving each."""
    if board.is_over:
        return board.score * (board.empties + 1)
    return (max if board.turn == "X" else min)(truth(board.play(move)) for move in board.moves)


def best_moves(board: Board) -> list[int]:
    """The moves that win soonest, or failing that draw, or failing that lose latest."""
    return [move for move in board.moves if truth(board.play(move)) == truth(board)]


def right_moves(board: Board) -> list[int]:
    return [m for m in board.moves if sign_of(truth(board.play(m))) == sign_of(truth(board))]


class Exam:
    """`answers` holds each usable answer: a value, or a square. `faults` describes the rest."""

    def __init__(self, function: Callable[[Board], Any], wants_move: bool) -> None:
        if not callable(function):
            raise TypeError(f"give the function itself, without calling it; not {function!r:.40}")
        self.function, self.wants_move = function, wants_move
        self.raw: dict[Board, Any] = {}
        self.answers: dict[Board, Any] = {}
        self.faults: dict[Board, str] = {}
        self.errors: dict[Board, BaseException] = {}
        self.interruption = ""
        self.zero: float = 0  # what this search calls a draw

    def run(self, boards: list[Board]) -> None:
        queue = sorted((b for b in boards if not b.is_over), key=lambda b: ORDER.index(b.empties))
        queue += [board for board in boards if board.is_over]  # only to judge what is slow
        with Clock(inf, "checking") as clock, Guard() as guard:
            for done, board in enumerate(queue):
                clock.show(f"{done:,} of {len(queue):,} positions")
                self._mark(board, *guard.call(partial(self.function, board)))
                if len(self.errors) >= MOST_ERRORS or isinstance(self.errors.get(board), Stalled):
                    break
        if guard.interrupted:
            self.interruption = place_of(guard.interrupted) or "the checker"
        if not self.wants_move:
            self._find_zero()

    def _mark(self, board: Board, answer: Any, error: BaseException | None) -> None:
        if error:
            if not board.is_over:
                self.errors[board], self.faults[board] = error, blame(error)
            return
        self.raw[board] = answer
        try:
            if answer is None:
                raise ValueError
            if self.wants_move:
                self.answers[board] = int(read_move(board, answer))
            elif is_number(answer) and answer == answer:
                self.answers[board] = answer
            else:
                raise ValueError("a search must return one number")
        except ValueError as error:
            if not board.is_over:
                self.faults[board] = f"returned {answer!r:.60}" + (
                    f", but {error}" if str(error) else ""
                )

    def _find_zero(self) -> None:
        """Accept a scale like 1, 0.5, 0, where a draw lies midway between the two wins."""
        used = [{v for b, v in self.answers.items() if sign_of(truth(b)) == s} for s in (1, 0, -1)]
        if all(len(values) == 1 for values in used):
            win, draw, loss = (values.pop() for values in used)
            self.zero = draw if isclose(win - draw, draw - loss) else 0

    def outcome(self, board: Board) -> int:
        """Who the answer says will win: +1 for X, -1 for O, 0 for neither."""
        answer = self.answers[board]
        return sign_of(truth(board.play(answer)) if self.wants_move else answer - self.zero)

    def move(self, board: Board) -> int:
        """The move that the function makes, or that `best_move` would make with it."""
        if self.wants_move:
            return int(self.answers[board])

        def value(move: int) -> Any:
            child = board.play(move)
            if child.is_over and not (child in self.answers and self.outcome(child) == child.score):
                return child.score * inf if child.score else self.zero  # it need not handle these
            return self.answers[child]

        return max(board.moves, key=lambda move: SIGN[board.turn] * value(move))

    @property
    def asked(self) -> list[Board]:
        boards = [board for board in self.answers | self.faults if not board.is_over]
        return sorted(boards, key=lambda board: board.empties)

    def wrong(self) -> list[Board]:
        return [b for b in self.asked if b in self.faults or self.outcome(b) != sign_of(truth(b))]

    def slow(self) -> list[Board]:
        def is_slow(board: Board) -> bool:
            children = [] if self.wants_move else map(board.play, board.moves)
            if board in self.faults or any(
                not c.is_over and c not in self.answers for c in children
            ):
                return False
            move = self.move(board)
            return move not in best_moves(board) and move in right_moves(board)

        return [board for board in self.asked if truth(board) and is_slow(board)]
