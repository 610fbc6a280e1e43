"""The stepper's right-hand side: the source with its current line, and the call stack."""

import inspect
import re
from functools import lru_cache
from html import escape
from types import CodeType

from ..watching.steps import Step
from ..watching.wording import is_number, show

SOURCE_LINES = 17
STACK_CALLS = 6
DOCSTRING = re.compile(r'(?<=:\n) *""".*?"""\n', re.DOTALL)


@lru_cache(maxsize=32)
def _listing(code: CodeType, filename: str) -> dict[int, str]:
    """The lines by number. `filename` is part of the key because equal code can be typed twice."""
    try:
        lines, first = inspect.getsourcelines(code)
    except OSError:
        return {}
    text = DOCSTRING.sub(lambda found: "\n" * found[0].count("\n"), "".join(lines), count=1)
    margin = len(lines[0]) - len(lines[0].lstrip())
    numbered = enumerate(text.split("\n"), first)
    return {number: line[margin:] for number, line in numbered if line.strip()}


def source_html(step: Step) -> str:
    listing = _listing(step.code, step.code.co_filename)
    if not listing:
        return f'<div class="ttt-quiet">Line {step.line}; Python has not kept the source.</div>'
    numbers = list(listing)
    before = sum(number < step.line for number in numbers)
    start = max(0, min(before - SOURCE_LINES // 2, len(numbers) - SOURCE_LINES))
    lines = (
        f'<div class="ttt-now">▶ {escape(listing[number])}</div>'
        if number == step.line
        else f"<div>  {escape(listing[number])}</div>"
        for number in numbers[start : start + SOURCE_LINES]
    )
    return f'<div class="ttt-code">{"".join(lines)}</div>'


def stack_html(step: Step) -> str:
    """The running call with all its variables, then the waiting calls with their numbers."""
    calls = [step]
    while calls[-1].caller:
        calls.append(calls[-1].caller)
    lines = ["<b>Call stack, newest first</b>"]
    for call in calls[:STACK_CALLS]:
        shown = (
            f"<span>{escape(name)}={escape(show(value))}</span>"
            for name, value in call.variables.items()
            if call is step or name in ("move", "values") or (is_number(value) and name != "value")
        )
        kind = "" if call is step else ' class="ttt-quiet"'
        lines.append(f"<div{kind}>{escape(call.code.co_name)}: {' '.join(shown)}</div>")
    if len(calls) > STACK_CALLS:
        lines.append(f'<div class="ttt-quiet">and {len(calls) - STACK_CALLS} more</div>')
    return f'<div class="ttt-stack">{"".join(lines)}</div>'
