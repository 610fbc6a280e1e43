"""Stand-ins for the streams, and for functions that wait or exit. They act only in guarded calls.

Everywhere else they pass through, since other threads share them.
"""

import builtins
import getpass
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from .blame import owner_of
from .limits import Refused
from .progress import ipython
from .shield import shielded
from .stopping import calls, here, must_end

ABSENT = object()  # IPython takes `exit` and `quit` out of the builtins
_users: set[object] = set()
_lock = threading.Lock()


class StandIn:
    def __init__(self, original: Any, name: str) -> None:
        self._original, self._name = original, name

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("_original"), name)

    def __call__(self, *args: Any, **options: Any) -> Any:
        for call in calls():
            exits = self._name == "sys.exit"
            call.end(SystemExit(*args) if exits else Refused(f"called {self._name}()"))
        return self._original(*args, **options)


class Sleep(StandIn):
    def __call__(self, seconds: float) -> None:
        """Take short naps, because nothing can wake a thread from a long one."""
        end = time.monotonic() + seconds
        while calls() and seconds > 0.05:
            self._original(0.05)
            seconds = max(0, end - time.monotonic())
        self._original(seconds)


class Input(StandIn):
    def __getattr__(self, name: str) -> Any:
        for call in calls() if name in ("read", "readline", "readlines", "buffer") else ():
            call.end(Refused("read from sys.stdin"))
        return super().__getattr__(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self.readline, "")

    def __next__(self) -> str:
        return next(iter(self))


class Output(StandIn):
    def write(self, text: str) -> int:
        shown = text
        for call in calls():
            shown = call.censor(shown)
        if shown:
            self._original.write(shown)
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        self.write("".join(lines))


class Unraisable(StandIn):
    @shielded
    def __call__(self, report: object) -> None:
        """A stop that lands in a finalizer is lost. It will be raised again, so say nothing."""
        if not must_end(here.scopes):
            self._original(report)


PLACES = [
    *((builtins, name, StandIn) for name in ("input", "exit", "quit", "breakpoint")),
    *((sys, name, Output) for name in ("stdout", "stderr")),
    (sys, "stdin", Input),
    (sys, "exit", StandIn),
    (sys, "unraisablehook", Unraisable),
    (getpass, "getpass", StandIn),
    (time, "sleep", Sleep),
]


@lru_cache(maxsize=64)  # keeps it alive: `print` in another thread holds no reference of its own
def _stand_in(kind: type[StandIn], original: object, name: str) -> StandIn:
    return kind(original, name)


def _learners_globals() -> list[dict[str, Any]]:
    spaces = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
    files = [(space, space.get("__file__")) for space in spaces]
    own = [space for space, file in files if isinstance(file, str) and owner_of(file) == "learner"]
    return [vars(sys.modules["__main__"]), *own]


def install(user: object) -> None:
    """Every user does it all again, because a kernel puts its own `input` back for each cell."""
    with _lock:
        _users.add(user)
        swaps = {}
        for module, name, kind in PLACES:
            found = getattr(module, name, ABSENT)
            if (original := found._original if isinstance(found, StandIn) else found) is not None:
                label = f"sys.{name}" if module is sys else name
                vars(module)[name] = swaps[original] = _stand_in(kind, original, label)
        if shell := ipython():
            swaps[shell.exiter] = _stand_in(StandIn, shell.exiter, "exit")
        kinds = set(map(type, swaps))
        for space in _learners_globals():  # for `from time import sleep` and the like
            for name, value in list(space.items()):
                if type(value) in kinds and value in swaps:
                    space[name] = swaps[value]


def remove(user: object) -> None:
    with _lock:
        _users.discard(user)
        modules = {module for module, _, _ in PLACES}
        for space in [] if _users else [*map(vars, modules), *_learners_globals()]:
            for name, value in list(space.items()):
                if issubclass(type(value), StandIn):
                    space[name] = value._original
                    if value._original is ABSENT:
                        del space[name]
