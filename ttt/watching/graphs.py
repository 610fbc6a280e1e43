"""Trees as networkx graphs. A node's key is its path: the moves that lead to it from the root."""

from collections import deque
from typing import Any

import networkx as nx

from ..board import Board, unchecked_board
from ..position import OTHER, Position, require_hashable_moves, require_position, whole_number
from ..running.limits import TooBig
from .nodes import Nodes
from .snapshots import same_position
from .values import add_values, read_as_choice, window
from .watcher import DEEPEST, Watcher

Path = tuple[Any, ...]
SWAP = str.maketrans("XO", "OX")


def game_tree(board: Position, depth: int | None = None, max_nodes: int = 100_000) -> Any:
    """Every way the game can go on, for `depth` moves or to the end, as a `networkx.DiGraph`.

    >>> from ttt import Board
    >>> tree = game_tree(Board(), depth=2)
    >>> len(tree), tree.nodes[(4, 0)]["board"]
    (82, Board('O...X....'))
    """
    require_position(board)
    require_hashable_moves(board)
    depth = None if depth is None else whole_number("depth", depth, 0, DEEPEST)
    max_nodes = whole_number("max_nodes", max_nodes, 1, 10**9)
    graph: Any = nx.DiGraph()
    waiting: deque[tuple[Path, Any]] = deque([((), None)])
    while waiting:  # level by level, so that a tree cut short still has its top
        path, parent = waiting.popleft()
        if len(graph) == max_nodes or len(path) > DEEPEST:
            limit = f"{max_nodes:,} nodes" if len(graph) == max_nodes else f"{DEEPEST} moves deep"
            raise TooBig(
                f"game_tree stopped at its limit of {limit}. Pass a depth, or a larger max_nodes. "
                "What was built is in this error's .partial.",
                graph,
            )
        position = parent.play(path[-1]) if path else board
        value = position.score if position.is_over else None
        graph.add_node(path, board=position, move=path[-1] if path else None, value=value)
        if path:
            graph.add_edge(path[:-1], path, move=path[-1])
        if len(path) != depth and not position.is_over and len(graph) + len(waiting) <= max_nodes:
            waiting.extend(((*path, move), position) for move in position.moves)
    return graph


def search_tree(log: Watcher, nodes: Nodes, start: Any) -> Any:
    """The nodes that a search visited, in the order that it visited them."""
    graph: Any = nx.DiGraph()
    entries = {event.call: event for event in log.events if event.kind == "call"}
    exits = {event.call: event for event in log.events if event.kind == "return"}
    boards, paths = _boards(log, nodes, start), list[Path]()
    for number, (call, parent) in enumerate(zip(nodes.calls, nodes.parents, strict=True)):
        board, variables = boards[number], entries[call].variables if call in entries else {}
        move, path = None, Path()
        if parent >= 0:
            move = _move_between(boards[parent], board, by_cells=call in log.copied)
            path = (*paths[parent], move)
            if move is None or path in graph:  # unknown, or searched a second time
                path = (*paths[parent], f"#{len(graph.succ[paths[parent]]) + 1}")
        alpha, beta = window(variables)
        limited = any(word in name for name in variables for word in ("depth", "ply", "limit"))
        graph.add_node(path, board=board, move=move, alpha=alpha, beta=beta, limited=limited)
        after = log.left_behind.get(call)
        graph.nodes[path]["left_behind"] = after if after and after != log.positions[call] else None
        if call in exits:
            graph.nodes[path]["returned"] = exits[call].returned
        if parent >= 0:
            graph.add_edge(paths[parent], path, move=move)
        paths.append(path)
    if log.copied and any(
        data["move"] not in (None, *path[-1:]) for path, data in graph.nodes.items()
    ):
        # Siblings share a board: each call makes its own move, so the boards lag one behind.
        nx.set_node_attributes(graph, {path: {"move": None} for path in graph})
    add_values(graph)
    if graph and log.called[nodes.calls[0]] not in nodes.family:
        read_as_choice(graph)
    for path, data in graph.nodes.items():
        tried = [graph.nodes[child]["move"] for child in graph.succ[path]]
        known = tried and None not in tried and "returned" in data
        data["pruned"] = tuple(m for m in data["board"].moves if m not in tried) if known else ()
    return graph


def _boards(log: Watcher, nodes: Nodes, start: Any) -> list[Any]:
    """Each node's position. A copied list does not say whose turn it is, so that is inferred."""
    boards: list[Any] = [log.positions.get(call) for call in nodes.calls]
    turns: dict[int, str] = {}
    for number, parent in enumerate(nodes.parents):
        above = boards[parent] if parent >= 0 else start
        if nodes.calls[number] in log.copied and _is_swapped(above, boards[number]):
            boards[number] = unchecked_board(boards[number].cells.translate(SWAP))
        if parent >= 0 and nodes.calls[number] in log.copied:
            square = _move_between(boards[parent], boards[number], by_cells=True)
            if square is not None:
                mark = boards[number].cells[square]
                turns[number] = OTHER[mark]
                if number == parent + 1:  # the mark that the first child gained settles it
                    turns[parent] = mark
    for number, turn in turns.items():
        if nodes.calls[number] in log.copied:
            boards[number] = unchecked_board(boards[number].cells, turn)
    if boards and boards[0] is None:
        boards[0] = start
    return boards


def _is_swapped(parent: Any, child: Board) -> bool:
    """Whether X and O have changed places, as when 1 stands for the mover or the computer."""
    pairs = zip(parent.cells, child.cells, strict=False) if isinstance(parent, Board) else ()
    marks = [(old, new) for old, new in pairs if old != "."]
    return bool(marks) and all(new == OTHER[old] for old, new in marks)


def _move_between(parent: Any, child: Any, by_cells: bool) -> Any:
    if parent is None or child is None or type(parent) is not type(child):
        return None
    if by_cells:
        gained = [s for s, cell in enumerate(child.cells) if parent.cells[s] == "." != cell]
        return gained[0] if len(gained) == 1 else None
    options = [] if parent.is_over else [(move, parent.play(move)) for move in parent.moves]
    same = [move for move, option in options if option is child]
    same = same or [move for move, option in options if same_position(option, child)]
    return same[0] if same else None
