"""The part of the play board that is clicked: a grid of squares, or a button for each move."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

import ipywidgets as w

from ..board import Board
from ..pictures.drawing import scene_of
from ..position import SIGN, Grid
from ..tree import Tree
from ..watching.wording import move_name
from .match import Match
from .panel import Panel, row


class GridFace:
    """Squares stay enabled, because disabling one would drop the keyboard's focus."""

    def __init__(self, panel: Panel, grid: Grid, choose: Callable[[Any], None]) -> None:
        self.falls, cell = not isinstance(grid, Board), 80 if max(grid.rows, grid.cols) < 5 else 48
        self.squares = [
            panel.button("", partial(choose, s % grid.cols if self.falls else s))
            for s in range(grid.rows * grid.cols)
        ]
        for button in self.squares[grid.cols :] if self.falls else ():
            button.tabbable = False  # one stop for each column is enough
        layout = {
            "grid_template_columns": f"repeat({grid.cols}, {cell}px)",
            "grid_auto_rows": f"{cell}px",
            "flex": "none",
            "margin": "2px 16px 2px 2px",
        }
        self.view = w.GridBox(self.squares, layout=layout)
        self.view.add_class("ttt-large" if cell == 80 else "ttt-small")

    def show(self, match: Match, hints: dict[Any, str], blunder: int | None) -> None:
        board, cells = match.board, match.board.cells
        last = _square_of(match, len(match.played) - 1) if match.played else None
        losing = None if blunder is None else _square_of(match, blunder)
        line = board.winning_squares
        for square, button in enumerate(self.squares):
            (down, across), mark = divmod(square, board.cols), cells[square]
            move = across if self.falls else square
            lands = not self.falls or cells[square + board.cols :][:1] != "."
            note = hints.get(move, str(move)) if lands and mark == "." and not board.is_over else ""
            states = {
                "square": True,
                mark: mark != ".",
                "last": square == last,
                "line": square in line,
                "blunder": square == losing,
                "note": bool(note),
            }
            name = f"row {down + 1} column {across + 1}, {'empty' if mark == '.' else mark}"
            if square in line and board.score:
                name += f", in the {'winning' if SIGN[mark] * board.score > 0 else 'losing'} line"
            with button.hold_sync():
                button.description = name
                button.tooltip = note or None
                button._dom_classes = tuple(f"ttt-{state}" for state, on in states.items() if on)


def _square_of(match: Match, number: int) -> int:
    before, after = (board.cells for board in match.history[number : number + 2])
    return next(square for square, mark in enumerate(after) if before[square] != mark)


class ListFace:
    """For any other game: the position, and its moves by name."""

    def __init__(self, panel: Panel, choose: Callable[[Any], None]) -> None:
        self.panel, self.choose = panel, choose
        self.position, self.buttons = w.HTML(), row()
        self.squares: list[Any] = []
        self.moves: list[Any] = []
        self.view = w.VBox([self.position, self.buttons], layout={"width": "340px"})

    def show(self, match: Match, hints: dict[Any, str], blunder: int | None) -> None:
        board, self.moves = match.board, list(match.board.moves)
        if isinstance(board, Tree):
            self.position.value = scene_of(board, width=340).svg()
        else:
            self.position.value = f'<pre style="font-size:16px">{escape(str(board))}</pre>'
        while len(self.squares) < len(self.moves):  # buttons are reused, to keep the focus
            self.squares.append(self.panel.button("", partial(self._press, len(self.squares))))
        for button, move in zip(self.squares, self.moves, strict=False):
            button.description = move_name(board, move) + (
                f": {hints[move]}" if move in hints else ""
            )
        self.buttons.children = self.squares[: len(self.moves)]

    def _press(self, place: int) -> None:
        if place < len(self.moves):
            self.choose(self.moves[place])
