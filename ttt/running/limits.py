"""Stopping work that is too big, and showing progress on work that is long."""

import ctypes
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any

QUIET_SECONDS = 2  # shorter work shows no progress bar
STALL_SECONDS = 5


class TooBig(Exception):
    """Raised past a stated limit. `partial` holds what was found by then, if anything.

    >>> from ttt import Board, game_tree
    >>> try:
    ...     game_tree(Board(), max_nodes=50)
    ... except TooBig as stop:
    ...     len(stop.partial)
    50
    """

    def __init__(self, message: str, partial: Any = None) -> None:
        super().__init__(message)
        self.partial = partial


class Clock:
    """A time limit that shows progress. Use it in a `with` block, and ask `is_up` now and then."""

    def __init__(self, seconds: float, task: str) -> None:
        if not isinstance(seconds, int | float) or not seconds >= 0:
            raise ValueError(f"seconds must be a number, 0 or more, not {seconds!r:.40}")
        self.seconds, self.task, self.start = seconds, task, perf_counter()
        self.bar: Any = None

    @property
    def left(self) -> float:
        return max(0.0, self.start + self.seconds - perf_counter())

    def is_up(self) -> bool:
        spent = perf_counter() - self.start
        if spent > QUIET_SECONDS:
            self.show(f"{spent:.0f} s of at most {self.seconds:g}")
        return spent >= self.seconds

    def show(self, progress: str) -> None:
        if self.bar is None and perf_counter() - self.start > QUIET_SECONDS:
            from tqdm import tqdm  # made late, because a bar costs more than a small search

            self.bar = tqdm(bar_format=self.task + ": {desc}", leave=False, position=0, miniters=0)
        if self.bar is not None:
            self.bar.desc = progress
            self.bar.update(0)

    def __enter__(self) -> "Clock":
        return self

    def __exit__(self, *error: object) -> None:
        if self.bar is not None:
            self.bar.close()


class Stop(BaseException):
    """Ends a learner's function. It is no `Exception`, so `except Exception` lets it pass."""


@contextmanager
def stall_guard(progress: Callable[[], object]) -> Iterator[None]:
    """Raise `Stop` inside the block once `progress()` has not changed for `STALL_SECONDS`."""
    done, thread = threading.Event(), ctypes.c_ulong(threading.get_ident())

    def watch() -> None:
        seen, since = progress(), perf_counter()
        while not done.wait(0.05):
            if (now := progress()) != seen:
                seen, since = now, perf_counter()
            elif perf_counter() - since > STALL_SECONDS:  # repeated, in case it is swallowed
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Stop))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()
