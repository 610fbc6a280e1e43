"""A thread that tells an endless loop from a slow search, and breaks into the loop."""

import ctypes
import signal
import sys
import threading
from time import monotonic
from types import FrameType

from .blame import is_standard
from .limits import Stalled
from .stopping import WAKE, Call, Stop, frames_in_call, here, located, must_end

TICK = 0.02  # seconds between looks
MOST_CALLEES = 120  # more than any position has moves
MOST_FRAMES = 300  # deeper than any game is long
ROOM = 40  # frames that stopping needs, in code that has used up the recursion limit


class Watchdog(threading.Thread):
    """Watches the thread that made it, and times the calls made directly in its current block."""

    def __init__(self) -> None:
        super().__init__(name="ttt watchdog", daemon=True)
        self.scopes, self.depth = here.scopes, len(here.scopes)
        self.watched, self.done = threading.get_ident(), threading.Event()

    def run(self) -> None:
        while not self.done.wait(TICK):
            for call in self.scopes[self.depth : self.depth + 1]:
                if isinstance(call, Call):
                    self._time(call)
            if must_end(self.scopes):
                sys.setrecursionlimit(sys.getrecursionlimit() + ROOM)
                self._break_in()
                self.done.wait(TICK)
                sys.setrecursionlimit(sys.getrecursionlimit() - ROOM)

    def _time(self, call: Call) -> None:
        """Set `call.error` if it stalls. Return when it has ended, or has to."""
        born: dict[FrameType, float] = {}
        callees: dict[FrameType, int] = {}  # how many calls each frame was seen to make
        seen, since = None, monotonic()
        while call in self.scopes and not must_end(self.scopes):
            now, frames = monotonic(), frames_in_call(sys._current_frames().get(self.watched))
            old = [frame for frame in frames if frame in born]
            born = {frame: born.get(frame, now) for frame in frames}
            callees = {frame: callees.get(frame, 0) for frame in frames}
            if old and old != frames:
                callees[old[-1]] += 1
            if call.progress:
                seen, before = call.progress(), seen
                since = since if seen == before else now
            elif loops := [frame for frame in old if callees[frame] > MOST_CALLEES]:
                since = min(since, born[loops[0]])  # what looked like a search was its helper
            elif _opens_recursion(frames, len(old)):
                since = now
            if now - since > call.seconds:
                # The fault is in a frame that has lasted, not in a helper that it has just called.
                stuck = [frame for frame in frames if born[frame] < (since + now) / 2]
                error = Stalled(call.seconds) if len(frames) < MOST_FRAMES else RecursionError()
                call.error = call.error or located(error, stuck)
            else:
                self.done.wait(TICK)

    def _break_in(self) -> None:
        if WAKE and self.watched == threading.main_thread().ident:
            signal.pthread_kill(self.watched, WAKE)  # unlike an exception, this ends a wait
            return
        arguments = ctypes.c_ulong(self.watched), ctypes.py_object(Stop)
        raise_in_thread = ctypes.pythonapi.PyThreadState_SetAsyncExc
        scopes = self.scopes.copy()
        # Nothing is called between the last test and the raise, so the thread cannot move on.
        if must_end(scopes) and isinstance(scopes[-1], Call) and self.scopes == scopes:
            raise_in_thread(*arguments)


def _opens_recursion(frames: list[FrameType], known: int) -> bool:
    """Is one of the frames after the first `known` a function that has called itself?"""
    codes = [frame.f_code for frame in frames]
    return len(codes) < MOST_FRAMES and any(
        code in codes[:depth] and not is_standard(code)
        for depth, code in enumerate(codes[known:], known)
    )
