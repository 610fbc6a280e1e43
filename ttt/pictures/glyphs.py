"""How one position is drawn: a grid of marks, a textbook triangle, or a box of text."""

from collections.abc import Mapping
from typing import Any

from ..board import Board
from ..position import Grid
from ..tree import Tree
from ..watching.wording import number, shorten
from .scene import Label, Outline, Ring, Scene, box


def glyph_size(position: Any, cell: float) -> tuple[float, float]:
    """Width and height in a tree, where a 3x3 board has squares `cell` wide."""
    if isinstance(position, Grid):
        side = max(8, cell * 3.2 / max(position.rows, position.cols, 3.2))
        return side * position.cols, side * position.rows
    if isinstance(position, Tree) or position is None:
        return 26, 26
    return max(30, 7 * len(_caption(position)) + 10), 24


def add_glyph(
    scene: Scene, position: Any, x: float, top: float, size: tuple[float, float], **style: Any
) -> None:
    """Draw `position` centred on x. `ghost` marks it as pruned; `parent` shades its move."""
    (width, height), ghost = size, style.get("ghost", False)
    left, middle, ink = x - width / 2, top + height / 2, "faint" if ghost else "ink"
    if isinstance(position, Grid):
        add_grid(scene, position, left, top, width / position.cols, **style)
    elif isinstance(position, Tree) and not position.is_over:
        tip, base = (top, top + height) if position.turn == "X" else (top + height, top)
        corners = [(x, tip), (left - 3, base), (left + width + 3, base), (x, tip)]
        scene.add(Outline(corners, ink if ghost else position.turn, 1.6, dashed=ghost))
        scene.add(Label((x, base + (tip - base) * 0.33), position.name, 11, ink))
    else:
        leaf = isinstance(position, Tree)
        text = number(position.score) if leaf else _caption(position)
        scene.add(Outline(box(left, top, width, height), "faint", dashed=ghost))
        size_of_text = 12 if not leaf or len(text) < 3 else 34 / len(text)
        scene.add(Label((x, middle), text, size_of_text, ink, bold=leaf and not ghost))


def add_grid(
    scene: Scene,
    grid: Grid,
    left: float,
    top: float,
    cell: float,
    parent: Any = None,
    ghost: bool = False,
    notes: Mapping[int, str] | None = None,
) -> None:
    width, height, cells = cell * grid.cols, cell * grid.rows, grid.cells
    before = parent.cells if isinstance(parent, type(grid)) else cells

    def centre(square: int) -> tuple[float, float]:
        return left + (square % grid.cols + 0.5) * cell, top + (square // grid.cols + 0.5) * cell

    for square, mark in enumerate(cells):
        (x, y), reach = centre(square), cell * 0.27
        ink, weight = "faint" if ghost else mark, max(1.3, cell / 11)
        if before[square : square + 1] != mark and not ghost:
            scene.add(Outline(box(x - cell / 2, y - cell / 2, cell, cell), "none", 0, "wash"))
        if mark == "O":
            scene.add(Ring((x, y), reach * 1.1, ink, weight))
        elif mark == "X":
            for flip in (reach, -reach):
                scene.add(Outline([(x - reach, y - flip), (x + reach, y + flip)], ink, weight))
        elif notes and square in notes:
            scene.add(Label((x, y), notes[square], min(13, cell * 0.36), "faint"))
    for col in range(1, grid.cols):
        scene.add(
            Outline([(left + col * cell, top), (left + col * cell, top + height)], "faint", 0.5)
        )
    for row in range(1, grid.rows):
        scene.add(
            Outline([(left, top + row * cell), (left + width, top + row * cell)], "faint", 0.5)
        )
    scene.add(Outline(box(left, top, width, height), "faint", dashed=ghost))
    for line in grid.lines if grid.winner and not ghost else ():
        if all(cells[square] == grid.winner for square in line):
            scene.add(Outline([centre(line[0]), centre(line[-1])], "ink", max(1.2, cell / 16)))


def status(position: Any) -> str:
    if not position.is_over:
        return f"{position.turn} to move"
    return "X wins" if position.score > 0 else "O wins" if position.score < 0 else "draw"


def boards_scene(
    boards: list[Any],
    captions: list[str] | None = None,
    parents: list[Any] | None = None,
    hints: Mapping[int, str] | None = None,
) -> Scene:
    """Positions side by side, each with a caption; `parents` shade what each one added."""
    captions = captions or [status(board) for board in boards]
    grids = [board for board in boards if isinstance(board, Grid)]
    cell = min(
        [
            62 if hints else 38 if len(boards) <= 6 else 27,
            *(190 / max(g.rows, g.cols) for g in grids),
        ]
    )
    sizes = [
        (b.cols * cell, b.rows * cell) if isinstance(b, Grid) else glyph_size(b, 0) for b in boards
    ]
    longest = max(len(line) for caption in captions for line in caption.split("\n"))
    slot = max(max(width for width, _ in sizes) + 16, 7 * longest + 10)
    numbered = 14 * any(not isinstance(grid, Board) for grid in grids)  # room for column numbers
    tallest = max(height for _, height in sizes) + numbered
    row = tallest + 18 + 16 * max(caption.count("\n") + 1 for caption in captions)
    across = max(1, min(len(boards), int(900 // slot)))
    description = ", ".join(shorten(repr(board), 60) for board in boards)
    scene = Scene(across * slot, row * -(-len(boards) // across), description)
    for place, (board, size) in enumerate(zip(boards, sizes, strict=True)):
        x, foot = (place % across + 0.5) * slot, place // across * row + 5 + tallest
        top = foot - size[1] - numbered
        style: dict[str, Any] = {"parent": parents[place] if parents else None}
        if isinstance(board, Board):
            style["notes"] = hints or {square: str(square) for square in board.moves}
        add_glyph(scene, board, x, top, size, **style)
        for col in board.moves if isinstance(board, Grid) and "notes" not in style else ():
            at = (x - size[0] / 2 + (col + 0.5) * cell, top + size[1] + 9)
            scene.add(Label(at, str(col), 11, "faint"))
        for down, line in enumerate(captions[place].split("\n")):
            scene.add(Label((x, foot + 14 + 16 * down), line))
    return scene


def _caption(position: Any) -> str:
    if position is None:
        return "?"
    text = str(position)
    if text.startswith(type(position).__name__ + "(") or " object at 0x" in text:
        fields = (
            position if isinstance(position, tuple) else getattr(position, "__dict__", {}).values()
        )
        text = " ".join(map(str, fields)) or text  # Python's own wording is too long for a node
    return shorten(" ".join(text.split()), 18)
