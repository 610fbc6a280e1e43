"""Describing an exception by the learner's own line, not by a traceback through the package."""

import ast
import linecache
import sys
from contextlib import suppress
from traceback import walk_tb
from types import CodeType, FrameType
from typing import Any

from .limits import STALL_SECONDS, Stop

LIBRARIES = {*sys.stdlib_module_names, "ttt", "numpy", "IPython", "ipykernel", "networkx", "tqdm"}


def is_library(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] in LIBRARIES


def quote_line(code: CodeType, line: int) -> str:
    text = linecache.getline(code.co_filename, line).strip()
    return f"line {line}, in {code.co_name}" + (f": {text}" if text else "")


def name_of(function: Any) -> str:
    """What the learner would type to mean this function."""
    if getattr(function, "__name__", "").isidentifier():
        return str(function.__name__)
    for name, thing in vars(sys.modules["__main__"]).items():
        if thing is function and not name.startswith("_"):
            return name
    with suppress(AttributeError, SyntaxError):
        code = function.__code__
        for node in ast.walk(ast.parse("".join(linecache.getlines(code.co_filename)))):
            if isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno:
                return ast.unparse(node)
    return "your_function"


def blame(error: BaseException) -> str:
    """The rest of a sentence that begins "Your function"."""
    own = [(frame, line) for frame, line in walk_tb(error.__traceback__) if not is_library(frame)]
    place = (own[-1][0].f_code, own[-1][1]) if own else None
    if isinstance(error, RecursionError):
        what = "kept calling itself and never reached the end of a game"
        # The last line is wherever room ran out. The line that repeats is the cause.
        places = [(frame.f_code, line) for frame, line in own[-50:]]
        place = max(places, key=places.count, default=None)
    elif isinstance(error, Stop):
        what = f"had not returned after {STALL_SECONDS} seconds"
    else:
        what = f"raised {type(error).__name__}" + (f" ({error!s:.200})" if str(error) else "")
    return f"{what}, at {quote_line(*place)}" if place else f"{what}."
