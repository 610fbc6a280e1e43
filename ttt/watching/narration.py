"""One plain sentence for each step of a recorded search."""

from typing import Any

from ..position import OTHER, Grid
from .steps import Step
from .tracing import Trace
from .values import is_number
from .wording import move_name, number, show

SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")


def is_notable(step: Step) -> bool:
    """Whether the step is worth a stop when the learner is not following every line."""
    if step.kind != "line":
        return True
    return any(_is_running_value(name, step.variables[name]) for name in step.changed)


def narrate(recording: Trace, step: Step) -> str:
    if step.kind == "error":
        return recording.problem
    tell = {"call": _call, "line": _line, "cut": _cut, "return": _return}[step.kind]
    return tell(recording.graph, step, recording.graph.nodes[step.node])


def _is_running_value(name: str, value: Any) -> bool:
    if name in ("alpha", "beta", "α", "β"):
        return True
    return is_number(value) and abs(value) < 1e18 and "best" in name and "move" not in name


def _side(data: dict[str, Any]) -> str:
    if data["board"] is None:
        return "MAX" if data["maximises"] else "MIN"
    return str(data["board"].turn)


def _call(graph: Any, step: Step, data: dict[str, Any]) -> str:
    window = ""
    if data["alpha"] is not None:
        window = f", with alpha = {number(data['alpha'])} and beta = {number(data['beta'])}"
    if not step.caller:
        return f"The search starts here, where {_side(data)} is to move{window}."
    parent = graph.nodes[step.caller.node]
    if data["move"] is None:
        return f"{step.caller.code.co_name} calls {step.code.co_name}{window}."
    return f"{_side(parent)} tries {move_name(parent['board'], data['move'])}{window}."


def _line(graph: Any, step: Step, data: dict[str, Any]) -> str:
    values, side = step.variables, _side(data)
    for name in step.changed:
        if not _is_running_value(name, values[name]):
            continue
        value = number(values[name])
        if name in ("alpha", "α") and data["maximises"]:
            return f"{side} can now count on at least {value}, so alpha becomes {value}."
        if name in ("beta", "β") and not data["maximises"] and side in OTHER:
            return f"{side} can now hold {OTHER[side]} to {value}, so beta becomes {value}."
        if "best" in name:
            return f"The best that {side} has found here so far is {value}."
    if step.changed:
        return " and ".join(f"{name} is now {show(values[name])}" for name in step.changed) + "."
    return "The marked line runs, and changes no variable."


def _cut(graph: Any, step: Step, data: dict[str, Any]) -> str:
    total, side = len(data["pruned"]), _side(data)
    many = SMALL_NUMBERS[total] if total < len(SMALL_NUMBERS) else total
    rest = "the other move is" if total == 1 else f"the other {many} moves are"
    value, other = number(data["value"]), OTHER[side]
    if data["bound"] == "≥" and data["maximises"]:
        reason = f"{other} can already hold {side} to {number(data['beta'])} elsewhere"
        return f"{reason}, and here {side} gets at least {value}, so {rest} skipped."
    if data["bound"] == "≤" and not data["maximises"]:
        reason = f"{other} can already get {number(data['alpha'])} elsewhere"
        return f"{reason}, and here {side} holds {other} to {value}, so {rest} skipped."
    return f"This call ends, and {rest} never visited."


def _return(graph: Any, step: Step, data: dict[str, Any]) -> str:
    board, value, side = data["board"], data["value"], _side(data)
    result = show(data["returned"])
    if after := data["left_behind"]:
        return (
            f"This call returns {result}, but was given {board.cells!r} and leaves {after.cells!r}."
        )
    if "choice" in data:
        return f"{side} chooses {move_name(board, data['choice'])}."
    children = [graph.nodes[child] for child in graph.succ[step.node]]
    if not children and isinstance(board, Grid) and board.is_over:
        ending = f"{board.winner} has won" if board.winner else "The board is full with no winner"
        return f"{ending}, so this call returns {result}."
    if not children:
        if board is not None and board.is_over:
            return f"This is a leaf, so the call returns {result}."
        return f"This call returns {result} without trying a move."
    if data["bound"]:
        amount = "at most" if data["bound"] == "≤" else "at least"
        return f"This call returns {result}, a bound: the true value is {amount} {number(value)}."
    if any(isinstance(child[-1], str) and child[-1][:1] == "#" for child in graph.succ[step.node]):
        return f"This call returns {result}."  # its children are not one for each move
    seen = [c["value"] * c["sign"] * data["sign"] for c in children if c["value"] is not None]
    if len(seen) == len(children) == 1 and value == seen[0]:
        return f"{side} tried only one move, so this call passes on its value and returns {result}."
    if len(seen) == len(children) and value == (max if data["maximises"] else min)(seen):
        pick = "largest" if data["maximises"] else "smallest"
        return f"{side} picks the {pick} of {', '.join(map(number, seen))} and returns {result}."
    return f"This call returns {result}."
