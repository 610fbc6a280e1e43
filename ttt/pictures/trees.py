"""A graph of positions as a scene: the whole of it, or as it stands at one step of a search."""

from dataclasses import dataclass
from typing import Any

from ..position import SIGN
from ..tree import Tree
from ..watching.snapshots import follows_protocol
from ..watching.wording import number, shorten
from .glyphs import add_glyph, glyph_size
from .layout import Layout, Spot, by_level
from .scene import Label, Outline, Point, Scene, box

MARGIN = 44  # on the left, for MAX and MIN


@dataclass(frozen=True)
class Moment:
    """How far a search has got: `visited` nodes, and a step of this `kind` at `node`."""

    visited: int
    node: Any
    kind: str


class TreePicture:
    """With `height`, the picture never grows taller. `gap` is the room for edges between levels."""

    def __init__(
        self, graph: Any, width: float = 900, height: float | None = None, gap: float = 30
    ) -> None:
        self.graph, self.layout = graph, Layout(graph)
        self.order = {node: place for place, node in enumerate(graph)}
        self.rejoins = graph.number_of_edges() >= len(graph)
        self.textbook = isinstance(self.board(self.layout.root), Tree)
        sizes = [glyph_size(self.board(n), 13 if height else 15) for n in list(graph)[:200]]
        self.size = max(w for w, _ in sizes), max(h for _, h in sizes)
        self.slot = self.size[0] + (5 if self.textbook else 9)
        self.room = max(3, int((width - MARGIN) // self.slot))
        if self.textbook:  # values stand beside the triangles, so spread out where there is room
            self.slot = max(self.slot, min(62, (width - MARGIN - 30) / self.layout.ends))
        self.body = self.size[1] + (0 if self.textbook else 16)  # the glyph and its value
        self.pitch = self.body + (gap + 16 if self.textbook else gap)
        self.levels = max(2, int((height - 6) // self.pitch)) if height else 10
        self.places: dict[Any, Point] = {}  # the top centre of each node in the last scene

    def board(self, node: Any) -> Any:
        return self.graph.nodes[node].get("board", node if follows_protocol(node) else None)

    def best_line(self) -> list[Any]:
        """From the root, keep to the first child whose value was passed up."""

        def from_x(node: Any) -> Any:
            data = self.graph.nodes[node]
            return None if data.get("value") is None else data["value"] * data.get("sign", 1)

        line = [self.layout.root]
        if "choice" in self.graph.nodes[line[0]]:
            line.append((self.graph.nodes[line[0]]["choice"],))
        while (value := from_x(line[-1])) is not None and (
            same := [child for child in self.layout.children[line[-1]] if from_x(child) == value]
        ):
            line.append(same[0])
        return line

    def scene(self, moment: Moment | None = None, key: bool = True) -> Scene:
        if moment is None or (moment.kind == "return" and moment.node == self.layout.root):
            moment, path = None, self.best_line()
        else:
            path = [moment.node]
            while path[0] != self.layout.root:
                path.insert(0, self.layout.parent[path[0]])
        skipped = max(0, len(path) + bool(self.layout.below[path[-1]]) - self.levels) * bool(moment)
        painting = _Painting(self, moment, path)
        top = self.layout.arrange(self.room, self.levels, path[skipped:], painting.is_showing)
        levels = by_level(top)
        if self.rejoins:
            self._centre(levels)
        slots = 1 + max(spot.x for spot in top.walk())
        painting.scene.width = MARGIN + self.slot * slots + 30 * self.textbook
        painting.scene.height = (len(levels) - 1) * self.pitch + self.body + 24
        painting.add_tree(levels)
        if skipped:
            painting.scene.add(Label((18, 5), f"↑ {skipped} up", 10, "faint"))
        if key:
            painting.add_key()
        return painting.scene

    def _centre(self, levels: list[list[Spot]]) -> None:
        """Where paths rejoin, no node has one parent to sit under, so each level is centred."""
        widest, placed = max(map(len, levels)), dict[Any, float]()

        def under(spot: Spot) -> float:
            above = [placed[parent] for parent in self.graph.pred[spot.node] if parent in placed]
            return sum(above) / max(1, len(above))

        for level in levels:
            span = min(self.room, 1.6 * widest, 3 * len(level))
            for place, spot in enumerate(sorted(level, key=under)):
                offset = (place - (len(level) - 1) / 2) * span / len(level)
                placed[spot.node] = spot.x = (min(self.room, 1.6 * widest) - 1) / 2 + offset


class _Painting:
    """One scene of a `TreePicture`, while it is being filled."""

    def __init__(self, picture: TreePicture, moment: Moment | None, path: list[Any]) -> None:
        self.picture, self.moment, self.path = picture, moment, set(path)
        self.scene = Scene(0, 0, f"A tree of {len(picture.graph):,} nodes")
        self.data, self.layout = picture.graph.nodes, picture.layout
        self.used: dict[str, str] = {}  # what the key has to explain, and in which ink

    def add_tree(self, levels: list[list[Spot]]) -> None:
        spots = [spot for level in levels for spot in level if self.is_showing(spot)]
        self.picture.places = places = {s.node: self._top(s) for s in spots if s.is_node}
        for level in levels:
            self._add_level_name([s.node for s in level if s in spots and s.is_node], level[0])
        for spot in spots:
            if not spot.is_node:
                self._add_stand_in(spot)
                continue
            for parent in self.picture.graph.pred[spot.node]:
                if parent in places:
                    self._add_edge(parent, spot.node)
            self._add_node(spot)

    def add_key(self) -> None:
        x = 4.0
        for text, ink in sorted(self.used.items()):
            self.scene.add(Label((x, self.scene.height + 6), text, 11, ink, anchor="start"))
            x += 6.2 * len(text) + 22
        self.scene.width = max(self.scene.width, x - 10)
        self.scene.height += 18 * bool(self.used)

    def _top(self, spot: Spot) -> Point:
        return MARGIN + (spot.x + 0.5) * self.picture.slot, 6 + spot.level * self.picture.pitch

    def _foot(self, node: Any) -> Point:
        """Where a node's branches leave it: under its value, if it has one."""
        (x, top), picture = self.picture.places[node], self.picture
        return x, top + 1 + (picture.body if self._has_value(node) else picture.size[1])

    def _has_value(self, node: Any) -> bool:
        return self.data[node].get("value") is not None and self._is_finished(node)

    def _is_visited(self, node: Any) -> bool:
        return not self.moment or self.picture.order[node] < self.moment.visited

    def _is_finished(self, node: Any, *kinds: str) -> bool:
        if not self.moment or node not in self.path:
            return self._is_visited(node)
        return node == self.moment.node and self.moment.kind in ("return", *kinds)

    def is_showing(self, spot: Spot) -> bool:
        if spot.pruned:
            return self._is_finished(spot.node, "cut")
        return self._is_visited(spot.hidden[0] if spot.hidden else spot.node)

    def _add_level_name(self, nodes: list[Any], spot: Spot) -> None:
        roles = {
            (board.turn, self.data[node].get("maximises", SIGN[board.turn] > 0))
            for node in nodes
            if (board := self.picture.board(node)) is not None and not board.is_over
        }
        if len(roles) == 1:
            (turn, maximises), y = roles.pop(), self._top(spot)[1] + self.picture.size[1] / 2
            self.scene.add(Label((18, y - 7), turn, 13, turn, bold=True))
            self.scene.add(Label((18, y + 7), "MAX" if maximises else "MIN", 10, turn))

    def _add_edge(self, parent: Any, child: Any) -> None:
        x, top = self.picture.places[child]
        ends = [self._foot(parent), (x, top - 2)]
        if parent in self.path and child in self.path:
            self.scene.add(Outline(ends, "ink" if self.moment else "best", 3))
            chosen = "choice" in self.data[self.layout.root]
            self.used[f"thick line: {'the move chosen' if chosen else 'best play'}"] = "best"
        else:
            self.scene.add(Outline(ends, "faint"))

    def _add_node(self, spot: Spot) -> None:
        picture, node, (x, top) = self.picture, spot.node, self._top(spot)
        board, data, (width, height) = picture.board(node), self.data[node], picture.size
        if self.moment and node == self.moment.node:
            self.scene.add(
                Outline(box(x - width / 2 - 4, top - 3, width + 8, height + 6), "ink", 2)
            )
        parents = list(picture.graph.pred[node])
        parent = picture.board(parents[0]) if len(parents) == 1 else None
        add_glyph(self.scene, board, x, top, picture.size, parent=parent)
        if self._has_value(node):
            text = (data.get("bound") or "") + shorten(number(data["value"]), 7)
            if not picture.textbook:
                self.scene.add(Label((x, top + height + 9), text, 12, bold=True))
            elif not board.is_over:
                self.scene.add(Label((x + 19, top + 13), text, 13, bold=True, anchor="start"))
        if not spot.children and (folded := self._folded(node)):
            self.scene.add(Label((x, self._foot(node)[1] + 8), f"+{_brief(folded)}", 10, "faint"))
            self.used["+n: nodes folded away"] = "faint"

    def _folded(self, node: Any) -> int:
        if not self.moment:
            return self.layout.below[node]
        return min(self.layout.below[node], self.moment.visited - self.picture.order[node] - 1)

    def _add_stand_in(self, spot: Spot) -> None:
        (x, top), (width, height) = self._top(spot), self.picture.size
        start, ink = self._foot(spot.node), "cut" if spot.pruned else "faint"
        self.scene.add(Outline([start, (x, top - 2)], ink, dashed=True))
        if spot.pruned:
            cx, cy = x + (start[0] - x) * 0.35, top + (start[1] - top) * 0.35
            self.scene.add(
                *(Outline([(cx - 4, cy - d), (cx + 4, cy + d)], ink, 2) for d in (4, -4))
            )
            has_window = self.data[spot.node].get("alpha") is not None
            self.used[f"dashed and crossed: {'pruned' if has_window else 'never visited'}"] = "cut"
        if len(spot.pruned) == 1:
            unseen = self.picture.board(spot.node).play(spot.pruned[0])
            add_glyph(self.scene, unseen, x, top, self.picture.size, ghost=True)
            return
        hidden = sum(1 + self._folded(node) for node in spot.hidden if self._is_visited(node))
        lines = (str(len(spot.pruned)), "cut") if spot.pruned else (f"+{_brief(hidden)}", "more")
        self.scene.add(Outline(box(x - width / 2, top, width, height), "faint", dashed=True))
        for down, line in zip((-5.5, 5.5), lines, strict=True):
            self.scene.add(Label((x, top + height / 2 + down), line, 10, ink))


def _brief(total: int) -> str:
    return f"{total:,}" if total < 10_000 else f"{round(total / 1000)}k"
