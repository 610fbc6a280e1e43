"""Checks for the smaller exercises: a prediction, or a function with a known target."""

import dis
from collections.abc import Callable, Iterable
from math import isclose
from typing import Any

from ..position import Grid
from ..running.blame import blame
from ..watching.wording import is_number
from .report import RIGHT, UNATTEMPTED, WRONG, Report

IDLE_OPERATIONS = ("RESUME", "NOP", "RETURN_VALUE")


def is_stub(answer: Any) -> bool:
    """Whether `answer` is `...`, or a function whose body is only `...` or `pass`."""
    code = getattr(answer, "__code__", answer)
    if not hasattr(code, "co_code"):
        return answer is ...
    steps = [(step.opname, step.argval) for step in dis.get_instructions(code)]
    return all(
        name in IDLE_OPERATIONS or (name.endswith("_CONST") and value in (None, ...))
        for name, value in steps
    )


def check_answer(answer: Any, target: Any, hint: str = "") -> Report:
    """Compare an answer with a target, without giving the target away.

    `target` may instead be a function that takes the answer and returns (passed, a sentence).

    >>> check_answer(8, 2 + 2 + 4)
    Right.
    >>> check_answer(..., 8)
    Not attempted yet. Replace the ... with your answer, and run the cell again.
    """
    if is_stub(answer):
        return unattempted()
    if callable(target):
        try:
            passed, sentence = target(answer)
        except Exception as error:
            return Report(WRONG, f"Checking your answer {blame(error)}")
        return Report(RIGHT if passed else WRONG, sentence)
    if isinstance(answer, str) and isinstance(target, str):
        answer, target = answer.strip().upper(), target.upper()
    if _same(answer, target):
        return Report(RIGHT)
    return Report(WRONG, f"It is not {answer!r:.80}. {hint}".strip())


def check_function(
    function: Callable[[Any], Any], target: Callable[[Any], Any], examples: Iterable[Any]
) -> Report:
    """Compare two functions on each example in turn, and show the first difference.

    >>> from ttt import all_boards
    >>> check_function(lambda b: b.cells.count("."), lambda b: b.empties, all_boards())
    Right. It agrees on all 5,478 examples.
    """
    if is_stub(function):
        return unattempted()
    checked = 0
    for checked, example in enumerate(examples, 1):
        wanted = target(example)
        try:
            answer = function(example)
            if _same(answer, wanted):
                continue
            fault = f"yours gives {answer!r:.80}; the target is {wanted!r:.80}."
        except NotImplementedError:
            return unattempted()
        except Exception as error:
            fault = f"your function {blame(error)}"
        name = getattr(example, "__name__", f"{example!r:.80}")
        report = Report(WRONG, f"For {name}, {fault}", wrong=[example], checked=checked)
        if isinstance(example, Grid):
            caption = "game over" if example.is_over else f"{example.turn} to move"
            report.pictures = [(example, caption, None)]
        return report
    if not checked:
        raise ValueError("there are no examples to check")
    return Report(RIGHT, f"It agrees on all {checked:,} examples.", checked=checked)


def unattempted() -> Report:
    return Report(UNATTEMPTED, "Replace the ... with your answer, and run the cell again.")


def _same(answer: Any, target: Any) -> bool:
    if is_number(answer) and is_number(target):
        return isclose(answer, target, abs_tol=1e-9)
    if isinstance(answer, list | tuple) and isinstance(target, list | tuple):
        return len(answer) == len(target) and all(map(_same, answer, target))
    if isinstance(target, set) and isinstance(answer, list | tuple):
        return all(item in answer for item in target) and len(answer) == len(target)
    return (answer == target) is True
