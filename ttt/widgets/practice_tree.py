"""`practice`: alpha-beta by hand, on as many trees as you like."""

from typing import Any

import ipywidgets as w

from ..classroom.worksheet import Problem
from ..pictures.scene import Scene
from ..pictures.trees import TreePicture
from ..watching.graphs import game_tree
from ..watching.wording import show
from .panel import Panel, row


def practice(seed: int = 1, branching: int = 3, depth: int = 2, cut: str = ">=") -> "PracticeTree":
    """A tree to fill in: a value at each triangle, and a mark on each branch that is cut.

    >>> tree = practice(seed=1)
    >>> tree.check()
    >>> "B has no value yet" in tree.message.value
    True
    """
    return PracticeTree(seed, branching, depth, cut)


class PracticeTree(Panel):
    """`values` and `cuts` hold the text boxes and the branch buttons, by path."""

    def __init__(self, seed: int, branching: int, depth: int, cut: str) -> None:
        super().__init__("practice tree")
        self.problem, self.shape = Problem.seeded(seed, branching, depth, cut), (branching, depth)
        self.seed = w.BoundedIntText(seed, max=10**9, description="Seed", layout={"width": "150px"})
        rules = [("alpha ≥ beta", ">="), ("alpha > beta", ">")]
        self.cut = w.Dropdown(options=rules, value=cut, description="Cut when")
        self.cut.layout.width = "210px"
        self.watch(self.seed, self.restart)
        self.watch(self.cut, self._pose)
        self.on_key("Enter", self.check)
        actions = {"Check": self.check, "Show answer": self.reveal, "New tree": self._next_seed}
        self.buttons = {text: self.button(text, action) for text, action in actions.items()}
        self.drawing = w.HTML(layout={"width": "100%"})
        self.values: dict[Any, Any] = {}
        self.cuts: dict[Any, Any] = {}
        canvas = w.Box([self._make_canvas()], layout={"overflow": "auto"})
        self.fill(row(*self.buttons.values(), self.seed, self.cut), self.message, canvas)
        self.restart()

    def restart(self) -> None:
        self._enter({}, set())
        self._pose()

    def check(self) -> None:
        typed = {path: box.value for path, box in self.values.items()}
        marked = {path for path, button in self.cuts.items() if button.value}
        mistake = self.problem.first_mistake(typed, marked)
        if mistake is None:
            self._point_at(None)
            self.say(f"All right. Alpha-beta looks at {self._leaves()}.")
        else:
            path, is_cut, reason = mistake
            self._point_at((self.cuts if is_cut else self.values)[path])
            self.say(reason, fault=True)

    def reveal(self) -> None:
        nodes = self.problem.solution.graph.nodes
        values = {path: f"{data['bound'] or ''}{data['value']}" for path, data in nodes.items()}
        self._enter(values, {(*path, move) for path in nodes for move in nodes[path]["pruned"]})
        self._point_at(None)
        self.say(f"This is the answer. Alpha-beta looks at {self._leaves()}.")

    def still(self) -> Scene:
        return self._picture().scene(key=False)

    def _pose(self) -> None:
        self.problem = Problem.seeded(self.seed.value, *self.shape, self.cut.value)
        self.drawing.value = self.still().svg()
        self._instruct()

    def _instruct(self) -> None:
        self._point_at(None)
        self.say(
            f"Search from left to right, and cut when {self.problem.rule}. Press the circle on "
            "each branch that is cut. Beside each triangle you visit, type the best value it saw."
        )

    def _picture(self) -> TreePicture:
        return TreePicture(game_tree(self.problem.tree), width=930, gap=44)

    def _leaves(self) -> str:
        return f"{self.problem.solution.leaves} of the {self.shape[0] ** self.shape[1]} leaves"

    def _next_seed(self) -> None:
        self.seed.value += 1

    def _enter(self, values: dict[Any, str], cuts: set[Any]) -> None:
        for path, box in self.values.items():
            box.value = values.get(path, "")
        for path, button in self.cuts.items():
            button.value = path in cuts

    def _point_at(self, wrong: Any) -> None:
        for control in (*self.values.values(), *self.cuts.values()):
            (control.add_class if control is wrong else control.remove_class)("ttt-wrong")

    def _make_canvas(self) -> Any:
        """Every seed gives the same shape, so the controls are placed once, in search order."""
        picture, controls = self._picture(), [self.drawing]
        scene = picture.scene(key=False)

        def at(x: float, y: float, width: float) -> dict[str, str]:
            """In percent, so that the controls keep their places when the picture shrinks."""
            parts = {"left": x / scene.width, "top": y / scene.height, "width": width / scene.width}
            return {name: f"{part:.2%}" for name, part in parts.items()}

        for path in sorted(picture.places):
            (x, y), node = picture.places[path], picture.board(path)
            if path:
                parent, above = picture.board(path[:-1]), picture.places[path[:-1]]
                name = f"cut branch {path[-1] + 1} of {parent.name}"
                layout = at(x + (above[0] - x) * 0.25, y + (above[1] + 26 - y) * 0.25 - 2, 20)
                self.cuts[path] = w.ToggleButton(description=name, tooltip=name, layout=layout)
                controls.append(self.cuts[path].add_class("ttt-branch"))
            if not node.is_over:
                layout = at(x + 19, y + 13, 36)
                self.values[path] = w.Text(description=f"value of {show(node)}", layout=layout)
                controls.append(self.values[path])
        for control in controls[1:]:
            self.watch(control, self._instruct)  # a verdict is about the answers as they were
        narrowest = 80 + 25 * self.shape[0] ** self.shape[1]  # any less, and the circles collide
        size = {"width": "100%", "max_width": f"{scene.width:.0f}px", "min_width": f"{narrowest}px"}
        return w.Box(controls, layout=size).add_class("ttt-canvas")
