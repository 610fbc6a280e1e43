"""`count` and `trace`: run any recursive search, and report what it did."""

from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..position import Search, require_hashable_moves, whole_number
from ..running.blame import blame
from ..running.limits import TooBig
from .nodes import Nodes, find_nodes
from .snapshots import as_position
from .steps import Step, make_steps
from .watcher import Watcher

NOT_FOLLOWED = (
    "no function was seen to call itself, so there are no nodes to count. "
    "(Loops, generators and hits in functools.cache are not followed.)"
)


@dataclass(repr=False, eq=False)
class Count:
    """What a search returned and how much it visited. The counts are None if it never recursed."""

    value: Any
    nodes: int | None
    leaves: int | None

    def __repr__(self) -> str:
        if self.nodes is None:
            return f"value {self.value!r}, but {NOT_FOLLOWED}"
        leaves = "1 leaf" if self.leaves == 1 else f"{self.leaves:,} leaves"
        return f"value {self.value!r}, {self.nodes:,} node{'s' * (self.nodes != 1)}, {leaves}"


@dataclass(repr=False, eq=False)
class Trace(Count):
    """A `Count` with the whole recording."""

    steps: list[Step]
    graph: Any
    error: BaseException | None

    @property
    def problem(self) -> str:
        """A sentence on why the recording is incomplete, or "" if it is complete."""
        if isinstance(self.error, TooBig):
            return f"The search {str(self.error).removeprefix('solve ')}"
        if self.error:
            return f"The search {blame(self.error)}"
        return f"Here {NOT_FOLLOWED}" if self.nodes is None else ""

    def __repr__(self) -> str:
        if self.error:
            return f"{self.problem}\nNodes recorded until then: {len(self.graph):,}"
        return super().__repr__()


def count(
    search: Search, board: Any, *args: Any, max_nodes: int = 1_000_000, **named: Any
) -> Count:
    """Run `search(board, *args)` and count its nodes: the calls of the function that recurses.

    >>> from ttt import Board, alphabeta
    >>> count(alphabeta, Board("XOX.O...."))
    value 0, 101 nodes, 39 leaves
    """
    log, nodes, _ = _watch(search, board, args, named, max_nodes, detailed=False)
    result = Count(log.value, *_totals(nodes))
    if isinstance(log.error, TooBig):
        log.error.partial = result
    if log.error:
        raise log.error
    return result


def trace(search: Search, board: Any, *args: Any, max_nodes: int = 25_000, **named: Any) -> Trace:
    """Run `search(board, *args)` and record every step. If it fails, the record so far is kept.

    >>> from ttt import Tree, alphabeta
    >>> recording = trace(alphabeta, Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
    >>> recording.graph.nodes[(1,)]["pruned"]
    (1, 2)
    """
    from .graphs import search_tree  # imported late, so that counting loads without networkx

    log, nodes, start = _watch(search, board, args, named, max_nodes, detailed=True)
    graph = search_tree(log, nodes, start)
    return Trace(log.value, *_totals(nodes), make_steps(log, nodes, graph), graph, log.error)


def _watch(
    search: Search, board: Any, args: Any, named: Any, max_nodes: int, detailed: bool
) -> tuple[Watcher, Nodes, Any]:
    if not callable(search):
        raise TypeError(f"give the search itself, as in count(minimax, board), not {search!r:.40}")
    log = Watcher(whole_number("max_nodes", max_nodes, 1, 10**9), detailed)
    start = as_position(board)
    saved = deepcopy(board) if start is not None and isinstance(board, list) else None
    if detailed and start is not None:
        require_hashable_moves(start)
    stopped = True
    try:
        log.run(partial(search, board, *args, **named))
        stopped = isinstance(log.error, TooBig)
    finally:
        if saved and stopped:  # the search had no chance to undo its moves
            board[:] = saved
    return log, find_nodes(log, start), start


def _totals(nodes: Nodes) -> tuple[int | None, int | None]:
    return (nodes.total, nodes.leaves) if nodes.family else (None, None)
