"""How numbers, moves and values are written, the same way in every picture and message."""

from math import inf
from numbers import Real
from typing import Any

from ..board import Board
from ..connect_four import ConnectFour
from ..tree import Tree


def number(value: Any) -> str:
    if not isinstance(value, Real) or isinstance(value, bool):
        return shorten(repr(value), 12)
    amount = abs(float(value))
    text = "∞" if amount == inf else f"{amount:.0f}" if 100 <= amount < 1e7 else f"{amount:.3g}"
    return "−" + text if value < 0 else text


def show(value: Any) -> str:
    """A variable's value, short enough for one line."""
    if isinstance(value, Board):
        return value.cells
    if isinstance(value, Tree):
        return value.name or f"leaf {number(value.score)}"
    if isinstance(value, list) and value and all(isinstance(item, str) for item in value):
        return shorten("[" + "".join(item.strip() or "." for item in value) + "]", 40)
    if isinstance(value, list):
        return shorten("[" + ", ".join(map(show, value)) + "]", 40)
    return number(value) if isinstance(value, Real) else shorten(repr(value), 40)


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def move_name(board: Any, move: Any) -> str:
    if isinstance(board, Tree):
        child = board.play(move)
        return f"the branch to {child.name or number(child.score)}"
    if isinstance(board, Board | ConnectFour):
        return f"{'square' if isinstance(board, Board) else 'column'} {move}"
    return f"move {shorten(str(move), 30)}"
