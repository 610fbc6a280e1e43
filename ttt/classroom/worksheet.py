"""Practice problems: run alpha-beta on a tree by hand, and learn the first thing that is wrong."""

from collections.abc import Iterator, Mapping, Set
from math import inf
from typing import Any

from ..checking.cuts import Window, require_cut
from ..position import whole_number
from ..tree import Tree
from ..watching.tracing import Trace, trace
from ..watching.wording import number, show

MOST_LEAVES = 27
Mistake = tuple[Any, bool, str]  # the path, whether it is about a cut or a value, and the reason


def _by_hand(node: Tree, cut: str, alpha: float = -inf, beta: float = inf) -> float:
    """`alphabeta`, with a choice of what happens when alpha equals beta."""
    if node.is_over:
        return node.score
    seen, window = [], Window(alpha, beta)
    for move in node.moves:
        seen.append(_by_hand(node.play(move), cut, *window))
        window = window.after(node.turn, seen[-1])
        if window.is_closed(cut):
            break
    return max(seen) if node.turn == "X" else min(seen)


class Problem:
    """A tree, a cut-off convention, and the worked answer in `solution`."""

    def __init__(self, tree: Tree, cut: str = ">=") -> None:
        self.tree, self.cut = tree, require_cut(cut)
        self.solution: Trace = trace(_by_hand, tree, cut)
        self.rule = f"alpha {'≥' if cut == '>=' else '>'} beta"

    @classmethod
    def seeded(cls, seed: int, branching: int = 3, depth: int = 2, cut: str = ">=") -> "Problem":
        """Leaves run from 1 to 9 and repeat, so that the convention matters."""
        seed = whole_number("seed", seed, 0, 10**9)
        branching = whole_number("branching", branching, 2, 5)
        if branching ** whole_number("depth", depth, 2, 4) > MOST_LEAVES:
            raise ValueError(f"at most {MOST_LEAVES} leaves fit: lower the branching or the depth")

        def digits(item: Any) -> Any:
            return list(map(digits, item)) if isinstance(item, list) else item % 9 + 1

        for attempt in range(100):  # pass over trees with nothing to cut under either convention
            tree = Tree(digits(Tree.random(branching, depth, seed * 100 + attempt).to_list()))
            if any(moves for _, moves in cls(tree, ">").solution.graph.nodes(data="pruned")):
                break
        return cls(tree, cut)

    def first_mistake(self, values: Mapping[Any, str], cuts: Set[Any]) -> Mistake | None:
        """The first mistake in the order of the search; None if all is right.

        `values` holds what was typed at each path, and `cuts` the paths whose branch is marked.
        """
        return next(self._mistakes((), values, cuts), None)

    def _mistakes(
        self, path: tuple[int, ...], values: Mapping[Any, str], cuts: Set[Any]
    ) -> Iterator[Mistake]:
        nodes = self.solution.graph.nodes
        node, alpha, beta = (nodes[path][name] for name in ("board", "alpha", "beta"))
        seen = []
        for move in node.moves:
            child = (*path, move)
            state = f"At {node.name}, alpha = {number(alpha)} and beta = {number(beta)}"
            branch = f"the branch to {show(node.play(move))}"
            if child in nodes:
                if child in cuts:
                    yield child, True, f"{state}, so {self.rule} is false and {branch} is searched."
                yield from self._mistakes(child, values, cuts)
                seen.append(nodes[child]["value"])
                alpha, beta = Window(alpha, beta).after(node.turn, seen[-1])
            elif child not in cuts:
                yield child, True, f"{state}, so {self.rule} and {branch} is cut. Mark it."
            else:
                for below, text in values.items():
                    if below[: len(child)] == child and text.strip():
                        yield (
                            below,
                            False,
                            f"{state}, so {branch} is cut. Nodes under a cut get no value.",
                        )
        if not node.is_over and (fault := _misread(values.get(path, ""), nodes[path])):
            role, pick = ("MAX", "largest") if node.turn == "X" else ("MIN", "smallest")
            state = f"alpha = {number(alpha)} and beta = {number(beta)}"
            rule = f"It is a {role} node, so it returns the {pick} value that it saw"
            saw = ", ".join(map(number, seen))
            yield path, False, f"{node.name} {fault}. {rule}: it saw {saw}, ending with {state}."


def _misread(text: str, data: Mapping[str, Any]) -> str:
    """What is wrong with a typed value, or "". A ≤ or ≥ in front is welcome but not needed."""
    text = "".join(text.split()).replace("<=", "≤").replace(">=", "≥").replace("−", "-")
    if not text:
        return "has no value yet"
    try:
        value = float(text.lstrip("≤≥="))
    except ValueError:
        return f"needs a number, not {text[:12]!r}"
    if value != data["value"]:
        return f"does not return {number(value)}"
    if text[0] in "≤≥" and text[0] != data["bound"]:
        return f"has the right number, but {text[0]} does not belong in front of it"
    return ""
