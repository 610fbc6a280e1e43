"""Reading a position from the ways people type, paste or program one.

Every form is first cut into one token for each cell. `marks.py` then decides what they mean.
"""

import re
from typing import Any

from ..position import whole_number
from .marks import BLANKS, read_marks
from .wrapping import tidy, unwrap

LARGEST_SIDE = 10
RULE = re.compile(r"[-–—_=+:|\s\u2500-\u257f]+")


def read_position(
    position: Any, turn: Any, rows: Any, cols: Any, k: Any
) -> tuple[str, str | None, int, int, int]:
    """The cells, the turn if one is stated, and the size. `Board` checks that they are possible."""
    stated: dict[str, Any] = {}
    if isinstance(position, str):
        position, stated = unwrap(tidy(position))
    turn = stated.get("turn") if turn is None else turn
    if turn is not None and (not isinstance(turn, str) or turn.upper() not in ("X", "O")):
        raise ValueError(f'turn must be "X" or "O", not {turn!r:.40}')
    rows = whole_number("rows", stated.get("rows", 3) if rows is None else rows, 1, LARGEST_SIDE)
    cols = whole_number("cols", stated.get("cols", 3) if cols is None else cols, 1, LARGEST_SIDE)
    name = f"on a board of {rows} by {cols}, k"
    k = whole_number(name, stated.get("k", 3) if k is None else k, 1, max(rows, cols))
    if position is None:
        cells = "." * (rows * cols)
    else:
        cut = _cut_text if isinstance(position, str) else _cut_collection
        cells = read_marks(cut(position, rows, cols), cols)
    return cells, turn and turn.upper(), rows, cols, k


def _cut_collection(items: Any, rows: int, cols: int) -> list[Any]:
    if getattr(items, "size", 0) > LARGEST_SIDE**2:
        raise ValueError(f"the array has {items.size:,} cells, not {rows * cols}")
    items = items.tolist() if hasattr(items, "tolist") else items
    if isinstance(items, dict):
        if len(items) == rows * cols:
            items = {int(k) if str(k).isdecimal() else k: item for k, item in items.items()}
            pairs = [(row, col) for row in range(rows) for col in range(cols)]
            keypad = [7, 8, 9, 4, 5, 6, 1, 2, 3]  # only if it is written in this order
            for keys in (range(rows * cols), range(1, rows * cols + 1), pairs):
                if all(key in items for key in keys):
                    return [items[key] for key in (keypad if list(items) == keypad else keys)]
        raise ValueError("a dict needs every square as a key: a number, or (row, column) from 0")
    if not isinstance(items, list | tuple):
        raise ValueError(f"a position is text, a list or an array, not {type(items).__name__}")
    if len(items) > LARGEST_SIDE**2:
        raise ValueError(f"found {len(items):,} cells, not {rows * cols}")
    items = [item.tolist() if getattr(item, "size", 101) <= 100 else item for item in items]
    if items and all(isinstance(item, list | tuple) for item in items):
        return _join_rows(items, rows, cols)
    if len(items) != rows * cols and all(isinstance(item, str) for item in items):
        if len(items) == rows:
            return _cut_rows([tidy(row).strip("\n") for row in items], rows, cols)
        if len(items) == 1:
            return _cut_text(tidy(items[0]), rows, cols)
    return _counted(items, rows, cols)


def _cut_text(text: str, rows: int, cols: int) -> list[Any]:
    if re.search(r"[\[({]", text):
        return _cut_printed_list(text, rows, cols)
    lines = _row_lines(_without_headings(text, rows, cols), rows, cols)
    if len(lines) > 1:
        return _cut_rows(lines, rows, cols)
    line = lines[0] if lines else text.strip("\n")
    for separator in "/;|,":
        pieces = line.split(separator)
        if len(pieces) == rows != 1 != cols or (separator == "/" and len(pieces) > 1 != cols):
            return _cut_rows(pieces, rows, cols)
    if len(line.split()) == rows > 1 and all(len(word) >= cols > 1 for word in line.split()):
        return _cut_rows(line.split(), rows, cols)
    return _counted(_cut_line(line, rows * cols, _has_blank_symbol(line)), rows, cols)


def _cut_printed_list(text: str, rows: int, cols: int) -> list[Any]:
    """A list as Python, JSON or NumPy prints it, or a grid drawn like [X][O][ ]."""
    text = re.sub(r"np\.\w+[\d_]\(([^()]*)\)", r"\1", re.sub(r",\s*dtype=[^)]*", "", text))
    if ":" in text:
        entries = re.findall(r"""(\d+)['"]?\s*:\s*['"]?([^'",}]*)""", text)
        return _cut_collection(dict(entries), rows, cols)
    text = re.sub(r"(?<=[\[,]) *(?=,)|(?<=,) +(?=\])", "''", text)  # empty fields
    group = r"[\[({]([^\[\](){}]*)[\])}]"
    if stray := re.sub(r"(?:np\.|numpy\.)?array|[\[\](){},;\s]", "", re.sub(group, "", text)):
        raise ValueError(f"found {stray[:20]!r} outside the brackets that hold the cells")
    token = r"""'([^']*)'|"([^"]*)"|([^\s,'"]+)"""
    groups = [["".join(t) for t in re.findall(token, g)] for g in re.findall(group, text)]
    if len(groups) == rows * cols and all(len(found) <= 1 for found in groups):
        return ["".join(found) for found in groups]
    if groups and all(len(found) == 1 for found in groups):
        return _cut_collection([found[0] for found in groups], rows, cols)
    return _cut_collection(groups[0] if len(groups) == 1 else groups, rows, cols)


def _without_headings(text: str, rows: int, cols: int) -> str:
    """Take off column labels above a grid and row labels beside it, if it has both."""
    top, _, rest = text.strip().partition("\n")
    body, labelled = re.subn(r"(?mi)^ *[0-9a-j](?:[ :]|(?=\|))", "", rest)
    counting = [labels[:cols] for labels in ("0123456789", "123456789", "abcdefghij")]
    return body if re.sub(r"[\s|]", "", top).lower() in counting and labelled == rows > 1 else text


def _row_lines(text: str, rows: int, cols: int) -> list[str]:
    """The lines that hold cells, without margins and the rules of a drawn grid."""
    lines = [line for line in text.split("\n") if line]
    if len(lines) != rows or _has_blank_symbol(text):
        lines = [line for line in lines if line.strip() or line == "\t" * (cols - 1)]
    if len(lines) in (1, rows) and not any("+" in line for line in lines):
        return lines
    for height in (3, 4):  # a tall grid, whose marks have a line of space above and below
        spacers = [line for place, line in enumerate(lines) if place % height != 1]
        if len(lines) == height * rows - (height == 4) and all(map(RULE.fullmatch, spacers)):
            return lines[1::height]
    strokes = [len(re.sub(r"[|\s]", "", line)) if RULE.fullmatch(line) else 0 for line in lines]
    for first in (1, 0):  # a rule between each pair of rows, without a frame or with one
        rules = strokes[first::2]  # a row of blanks is never longer than these
        if len(lines) == 2 * (rows - first) + 1 and all(rules) and max(strokes) in rules:
            return lines[1 - first :: 2]
    # A run of dashes may be a row of blanks, so only what cannot be one is dropped.
    sure = re.compile(rf"[+=\u2500-\u257f]|-{{{cols + 1}}}|--:? ?\||\| ?:?--")
    kept = zip(lines, strokes, strict=True)
    return [line for line, rule in kept if not (rule and sure.search(line))]


def _cut_rows(lines: list[str], rows: int, cols: int) -> list[Any]:
    lines = _without_side_bars(lines, cols)
    spaces_are_padding = _has_blank_symbol(" ".join(lines))
    indented = all(re.fullmatch(r"  \S?( \S| )*|  \S+", line) for line in lines)
    unclear = any(len(line) != cols and 0 < len("".join(line.split())) < cols for line in lines)
    if indented and unclear and not spaces_are_padding and not re.search("[|,;]", lines[0]):
        raise ValueError("the spaces could be a margin or empty cells: type . for each blank")
    return _join_rows([_cut_line(line, cols, spaces_are_padding) for line in lines], rows, cols)


def _without_side_bars(lines: list[str], cols: int) -> list[str]:
    """Take off bars that stand beside the cells and not between them."""
    pieces = [line.split("|") for line in lines]
    if any(piece[-1].strip() for piece in pieces) or cols < 3:
        return lines
    insides = [piece[1] for piece in pieces if len(piece) == 3 and not piece[0].strip()]
    if len(insides) == len(lines) and any(len("".join(inside.split())) > 1 for inside in insides):
        return [inside[1:-1] if len(inside) == 2 * cols + 1 else inside for inside in insides]
    if all(len(piece) == cols + 1 for piece in pieces) and any(p[0].strip() for p in pieces):
        return ["|".join(piece[:-1]) for piece in pieces]
    return lines


def _cut_line(line: str, size: int, spaces_are_padding: bool) -> list[str]:
    """The cells on one line, which should number `size`."""
    if separator := next((s for s in "|,;" if s in line), None):
        cells = [cell.strip().strip("'\"") for cell in line.split(separator)]
        if len(cells) == size + 2 and not cells[0] and not cells[-1]:
            return cells[1:-1]  # a frame
        closing = separator != "|" and len(cells) == size + 1 and not cells[-1]
        return cells[:-1] if closing else cells
    words, packed = line.split(), list("".join(line.split()))
    if len(words) == size or len(packed) == size:
        return words if len(words) == size else packed
    if line.count("\t") == size - 1:
        return line.split("\t")
    if not spaces_are_padding and len(line) == size:
        return list(line)
    if not spaces_are_padding and len(line) == 2 * size - 1 and not line[1::2].strip():
        return list(line[::2])
    if " " in line and not spaces_are_padding and 0 < len(packed) < size:
        raise ValueError(
            f"{line!r:.40} does not make {size} cells, with spaces as blanks or without: "
            "type . for each blank"
        )
    return words if re.search(r"-\d", line) else packed


def _has_blank_symbol(text: str) -> bool:
    """Whether the writer marks empty cells with something other than a space."""
    return any(character.lower() in BLANKS or character in "123456789" for character in text)


def _join_rows(grid: list[Any], rows: int, cols: int) -> list[Any]:
    if len(grid) != rows:
        raise ValueError(
            f"found {len(grid)} rows, not {rows}. For another size, give rows and cols"
        )
    for number, row in enumerate(grid):
        if len(row) != cols:
            which = ("the first row", "the second row", "the third row", f"row {number + 1}")
            raise ValueError(f"{which[min(number, 3)]} has {len(row)} cells, not {cols}")
    return [cell for row in grid for cell in row]


def _counted(cells: list[Any], rows: int, cols: int) -> list[Any]:
    if len(cells) != rows * cols:
        extra = len(cells) - rows * cols
        advice = ". For another size, give rows and cols" * (extra > 2)
        advice += ". If the first is unused, leave it out" * (extra == 1)
        raise ValueError(f"found {len(cells)} cells, not {rows * cols}{advice}")
    return cells
