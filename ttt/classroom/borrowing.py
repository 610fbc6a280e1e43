"""Finding the course's own searches in an answer, by reading it."""

import ast
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from ..checking.memory import Memory
from ..players import best_move, move_values, think
from ..search import alphabeta, depth_minimax, expectimax, minimax
from ..solver import bounded_negamax, deepen, solve
from .statements import Statement

_SEARCHES = [minimax, depth_minimax, alphabeta, expectimax, solve, bounded_negamax, deepen]
SEARCHES = {f.__code__: f.__name__ for f in [*_SEARCHES, best_move, move_values, think]}


def borrowed(
    answers: set[str], latest_first: list[Statement], space: dict[str, Any], given: set[str]
) -> set[str]:
    """The package's searches that `answers` lead to, and the recursive functions among `given`."""
    found, names = set(), list(answers)
    for name in names:
        found |= _searches_in(space.get(name), space)
        if statement := next((s for s in latest_first if name in s.sets), None):
            names += statement.reads - set(names)
            is_search = isinstance(statement.node, ast.FunctionDef) and name in statement.reads
            if is_search and statement.text in given and name not in answers:
                found.add(name)
            elif not isinstance(statement.node, ast.ImportFrom):
                for thing in _taken_from_modules(statement, space):
                    found |= _searches_in(thing, space)
    return found


def _searches_in(thing: object, space: dict[str, Any]) -> set[str]:
    if getattr(thing, "__module__", None) == space["__name__"]:  # its statement tells more
        return set()
    return {SEARCHES[code] for code in Memory(thing).codes if code in SEARCHES}


def _taken_from_modules(statement: Statement, space: dict[str, Any]) -> Iterator[object]:
    for node in ast.walk(statement.node):
        match node:
            case ast.Attribute(value, attribute):
                owner, names = ast.unparse(value), [attribute]
            case ast.ImportFrom(str(owner), aliases):
                names = [alias.name for alias in aliases]
            case _:
                continue
        if isinstance(module := space.get(owner, sys.modules.get(owner)), ModuleType):
            yield from map(vars(module).get, names)
