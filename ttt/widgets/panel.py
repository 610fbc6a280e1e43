"""What the widgets share: a style sheet, a still picture, and errors shown in place."""

from collections.abc import Callable
from html import escape
from importlib.resources import files
from typing import Any

import ipywidgets as w

from ..pictures.scene import Label, Scene
from ..running.blame import blame

STYLE = f"<style>{files(__package__).joinpath('style.css').read_text(encoding='utf-8')}</style>"


class Panel(w.VBox):  # type: ignore[misc]
    """`message` is the one line that tells the learner what just happened."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.title = title
        self.add_class("ttt")
        self.message = w.HTML(layout={"width": "99%"})

    def fill(self, *parts: Any) -> None:
        self.children = [w.HTML(STYLE, layout={"display": "none"}), *parts]

    def say(self, text: str, fault: bool = False) -> None:
        kind = "ttt-say ttt-fault" if fault else "ttt-say"
        self.message.value = f'<div class="{kind}" role="status">{escape(text)}</div>'

    def guarded(self, action: Callable[[], object]) -> Callable[[Any], None]:
        """A callback whose errors show in the widget; otherwise only the log console has them."""

        def callback(event: Any) -> None:
            try:
                action()
            except KeyboardInterrupt:
                self.say("Interrupted.", fault=True)
            except Exception as error:
                self.say(f"That {blame(error)}", fault=True)

        return callback

    def button(self, text: str, action: Callable[[], object], **traits: Any) -> Any:
        button = w.Button(description=text, **traits)
        button.on_click(self.guarded(action))
        return button

    def watch(self, control: Any, action: Callable[[], object]) -> Any:
        control.observe(self.guarded(action), "value")
        return control

    def still(self) -> Scene:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"<{self.title}>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """The live widget, and a picture for wherever it cannot run."""
        from ..pictures.drawing import paint, png_bundle

        scene, note = self.still(), f"A still picture. Run this cell for the {self.title}."
        scene.add(Label((4, scene.height + 10), note, 12, bold=True, anchor="start"))
        scene.width, scene.height = max(scene.width, 7.4 * len(note)), scene.height + 24
        data, metadata = png_bundle(paint(scene), repr(self))
        return super()._repr_mimebundle_(**options) | data, metadata


def row(*parts: Any) -> Any:
    return w.HBox(parts).add_class("ttt-row")


def checkbox(text: str, value: bool = False) -> Any:
    return w.Checkbox(bool(value), description=text, indent=False)
