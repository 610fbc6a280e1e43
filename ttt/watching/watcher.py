"""Logging the calls that a search makes, through `sys.settrace`."""

from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from inspect import CO_GENERATOR
from math import inf
from types import CodeType, FrameType
from typing import Any, NamedTuple

from ..running.blame import is_learners
from ..running.guard import Guard
from ..running.limits import Clock, Stalled, TooBig
from .snapshots import as_position, find_position, freeze, same_position

DEEPEST = 300  # calls waiting on each other
MOST_EVENTS = 500_000
HELPER_CALLS = 1000  # a function called this often without recursing is left alone from then on
SAMPLED_CALLS = 20  # counting looks at the position in only this many calls of each function
LOOP = "Look for an endless loop."
SEARCH_MODULES = ("ttt.search", "ttt.solver.exact", "ttt.players", "ttt.classroom.worksheet")


@dataclass(eq=False, slots=True)
class Function:
    code: CodeType
    ignored: bool
    is_ours: bool
    calls: int = 0
    running: int = 0
    # The functions that it recurses through, itself included; empty until it has recursed.
    family: set["Function"] = field(default_factory=set)
    # For each caller: does it pass on its own position, as a dispatcher or a decorator does?
    handed_over_by: dict["Function", bool] = field(default_factory=dict)

    @property
    def anonymous(self) -> bool:
        return self.code.co_name == "<lambda>"


class Event(NamedTuple):
    kind: str  # "call", "line" or "return"
    call: int
    line: int
    variables: dict[str, Any]
    returned: Any = None


class Watcher:
    """Calls are numbered as they begin. With `detailed`, every line is logged as well."""

    def __init__(self, max_nodes: int, detailed: bool) -> None:
        self.max_nodes, self.detailed = max_nodes, detailed
        self.functions: dict[int, Function] = {}
        self.called: list[Function] = []
        self.callers = array("l")
        self.positions: dict[int, Any] = {}
        self.copied: dict[int, Any] = {}  # the mutable board behind each position that is a copy
        self.left_behind: dict[int, Any] = {}  # what such a board held when the call returned
        self.events: list[Event] = []
        self.value: Any = None
        self.error: BaseException | None = None
        self._guard, self._clock = Guard(quiet=False), Clock(inf, "watching")
        self._stack, self._nodes, self._unwinding = [-1], 0, False
        self._follow = self._on_event if detailed else self._on_return

    def run(self, search: Callable[[], Any]) -> None:
        with self._clock, self._guard as guard:
            self.value, self.error = guard.call(
                search, progress=lambda: len(self.called) + len(self.events), tracer=self._on_call
            )
        if guard.interrupted:
            raise guard.interrupted
        if isinstance(self.error, Stalled):
            limit = f"{self.error.seconds} seconds without a new node. {LOOP}"
            self.error = TooBig(f"stopped at the limit of {limit}")

    def _stop_at(self, limit: str) -> None:
        self._guard.stop(TooBig(f"stopped at the limit of {limit}"))

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        function = self.functions.get(id(frame.f_code)) or self._meet(frame)
        if function.ignored:
            return None
        call, above = len(self.called), self._stack[-1]
        caller = self.called[above] if above >= 0 else None
        if function.running and caller not in function.family:
            self._join_family(function)
        elif function.calls >= HELPER_CALLS and not function.family:
            function.ignored = True
            return None
        position = original = None
        if self.detailed or function.calls < SAMPLED_CALLS:
            position, original = find_position(frame)
        if caller and caller not in function.handed_over_by:
            same = position is not None and same_position(position, self.positions.get(above))
            function.handed_over_by[caller] = caller is not function and (
                same or function.anonymous
            )
        if function.family and not (caller in function.family and function.handed_over_by[caller]):
            self._count_node()
        self.called.append(function)
        self.callers.append(above)
        self._stack.append(call)
        function.calls += 1
        function.running += 1
        if position is not None:
            self.positions[call] = position
        if original is not position:
            self.copied[call] = original
        if self.detailed:
            self._log("call", frame)
        else:
            frame.f_trace_lines = False
        return self._follow

    def _on_return(self, frame: FrameType, event: str, arg: Any) -> Any:
        if event == "return":
            self.called[self._stack.pop()].running -= 1
        return self._follow

    def _on_event(self, frame: FrameType, event: str, arg: Any) -> Any:
        if event == "exception":
            self._unwinding = arg[0] is not StopIteration
        elif event == "line":
            self._unwinding = False
            self._log("line", frame)
        elif not self._unwinding:
            self._log("return", frame, freeze(arg))
            if self._stack[-1] in self.copied:
                self.left_behind[self._stack[-1]] = as_position(self.copied[self._stack[-1]])
        return self._on_return(frame, event, arg)

    def _log(self, kind: str, frame: FrameType, returned: Any = None) -> None:
        if len(self.events) >= MOST_EVENTS:
            self._stop_at(f"{MOST_EVENTS:,} steps. {LOOP}")
        variables = {name: freeze(value) for name, value in frame.f_locals.items()}
        self.events.append(Event(kind, self._stack[-1], frame.f_lineno, variables, returned))

    def _meet(self, frame: FrameType) -> Function:
        code = frame.f_code
        inline = bool(code.co_flags & CO_GENERATOR) or code.co_name.endswith("comp>")
        is_ours = frame.f_globals.get("__name__") in SEARCH_MODULES
        ignored = inline or not (is_learners(code) or is_ours)
        self.functions[id(code)] = Function(code, ignored, is_ours)
        return self.functions[id(code)]

    def _join_family(self, function: Function) -> None:
        """`function` is called while it runs, so everything between the two calls recurses."""
        family: set[Function] = set()
        for call in reversed(self._stack):
            member = self.called[call]
            self._nodes += 0 if member.family or member in family else member.calls
            family |= member.family | {member}
            if member is function:
                break
        for member in family:
            member.family = family

    def _count_node(self) -> None:
        self._nodes += 1
        if not self._nodes % 1000:
            self._clock.show(f"{self._nodes:,} nodes of at most {self.max_nodes:,}")
        if self._nodes > self.max_nodes:
            self._stop_at(
                f"{self.max_nodes:,} nodes. Try a position with fewer "
                "empty squares, or pass a larger max_nodes."
            )
        if len(self._stack) > DEEPEST:
            self._stop_at(
                f"{DEEPEST} calls deep. Check that each call plays a "
                "move, and that the search returns when the game is over."
            )
