"""`step`: walk through a recorded search."""

from bisect import bisect_right
from collections.abc import Callable
from typing import Any

import ipywidgets as w

from ..pictures.marks import moment_of
from ..pictures.scene import Scene
from ..pictures.trees import TreePicture
from ..position import Search
from ..watching.narration import is_notable, narrate
from ..watching.steps import Step
from ..watching.tracing import Trace, trace
from .code_view import source_html, stack_html
from .panel import Panel, checkbox, row

HEIGHT = 450  # with the controls, this fits JupyterLab on a 1366x768 screen


def step(search: Search, board: Any, *args: Any, **named: Any) -> "Stepper":
    """Record `search(board, *args)`, as `trace` does, and show it one step at a time.

    >>> from ttt import Board, minimax
    >>> stepper = step(minimax, Board("XOXOXO..."))
    >>> stepper.buttons["Next"].click()
    >>> stepper.sentence
    'X tries square 6.'
    """
    recording = trace(search, board, *args, **named)
    if not recording.steps:
        raise ValueError(f"there is nothing to step through. {recording.problem}")
    return Stepper(recording)


class Stepper(Panel):
    """`stops` holds the numbers of the steps that the slider visits."""

    def __init__(self, recording: Trace) -> None:
        super().__init__("stepper")
        self.recording, self.steps = recording, recording.steps
        self.picture = TreePicture(recording, width=550, height=HEIGHT, gap=19)
        self.stops = self._stops(every_line=False)
        self.slider = w.IntSlider(max=len(self.stops) - 1, readout=False, description="Step")
        self.slider.layout.flex, self.slider.style.description_width = "1 1 160px", "initial"
        self.player = w.Play(max=self.slider.max, interval=900, show_repeat=False)
        w.jslink((self.player, "value"), (self.slider, "value"))
        self.watch(self.slider, self.refresh)
        self.every_line = self.watch(checkbox("Every line"), self._change_detail)
        actions = {
            "Back": lambda: self._go(self.slider.value - 1),
            "Next": lambda: self._go(self.slider.value + 1),
            "Skip subtree": self._skip_subtree,
            "Next cut-off": self._next_cut,
        }
        self.buttons = {text: self.button(text, action) for text, action in actions.items()}
        self.tree = w.HTML(layout={"flex": "3 1 0", "min_width": "0"})
        self.code = w.HTML(layout={"flex": "2 1 0", "min_width": "0", "overflow": "auto"})
        controls = row(*self.buttons.values(), self.player, self.slider, self.every_line)
        if not any(step.kind == "cut" for step in self.steps):
            self.buttons["Next cut-off"].layout.display = "none"
        height = min(HEIGHT + 20, 260 + 50 * max(map(len, recording.graph)))
        panes = w.HBox([self.tree, self.code], layout={"height": f"{height}px"})
        self.fill(controls, self.message, panes)
        self.refresh()

    @property
    def current(self) -> Step:
        return self.steps[self.stops[int(self.slider.value)]]

    @property
    def sentence(self) -> str:
        return narrate(self.recording, self.current)

    def refresh(self) -> None:
        now, problem = self.current, self.recording.problem
        warning = f" {problem}" if problem and not self.slider.value else ""
        self.say(self.sentence + warning, fault=now.kind == "error" or bool(warning))
        self.tree.value = self.picture.scene(moment_of(self.recording, now), key=False).svg()
        tally = f"Nodes visited: {now.nodes:,}" if self.recording.nodes else "No nodes to count"
        self.code.value = (
            f'<div class="ttt-panel"><b>{tally}</b>{source_html(now)}{stack_html(now)}</div>'
        )

    def still(self) -> Scene:
        return TreePicture(self.recording).scene()

    def _stops(self, every_line: bool) -> list[int]:
        notable = [n for n, step in enumerate(self.steps) if every_line or is_notable(step)]
        return notable or list(range(len(self.steps)))

    def _go(self, stop: int) -> None:
        self.slider.value = max(0, min(stop, self.slider.max))

    def _go_to_next(self, wanted: Callable[[Step], bool], start: int) -> bool:
        stops = range(start, len(self.stops))
        found = next((stop for stop in stops if wanted(self.steps[self.stops[stop]])), None)
        if found is not None:
            self._go(found)
        return found is not None

    def _skip_subtree(self) -> None:
        """Go to where this node returns; from there, to where its parent does."""
        now = self.current
        node = now.node[:-1] if now.kind == "return" else now.node
        if not self._go_to_next(lambda s: s.kind == "return" and s.node == node, self.slider.value):
            self._go(self.slider.max)

    def _next_cut(self) -> None:
        if not self._go_to_next(lambda step: step.kind == "cut", self.slider.value + 1):
            self.say("There is no cut-off after this step.")

    def _change_detail(self) -> None:
        here = self.stops[self.slider.value]
        self.stops = self._stops(self.every_line.value)
        with self.slider.hold_trait_notifications():
            self.slider.max = self.player.max = len(self.stops) - 1
            self.slider.value = bisect_right(self.stops, here) - 1
        self.refresh()
