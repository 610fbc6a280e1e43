"""Finding what an answer takes from the course, by reading it."""

import ast
import sys
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from ..checking.memory import reachable
from ..players import best_move, move_values, think
from ..search import alphabeta, depth_minimax, expectimax, minimax
from ..solver import bounded_negamax, deepen, solve
from ..watching.nodes import names_in
from .statements import Statement

_SEARCHES = [minimax, depth_minimax, alphabeta, expectimax, solve, bounded_negamax, deepen]
SEARCHES = {f.__code__: f.__name__ for f in [*_SEARCHES, best_move, move_values, think]}
Space = dict[str, Any]


class Borrowed(NamedTuple):
    searches: set[str]  # the package's, and those of the lesson that recurse, however far down
    functions: Space  # all of theirs that the answer's own code names, and that can be called


def borrowed(
    answers: set[str], latest_first: list[Statement], space: Space, given: set[str]
) -> Borrowed:
    """What `answers` lead to. `given` holds the text of the statements that the lesson supplied."""
    found, setters = Borrowed(set(), {}), _setters(answers, latest_first)
    near = _setters(answers, [s for s in latest_first if s.text not in given])
    for name, statement in setters.items():
        things = [space.get(name)]
        if statement and statement.text in given:
            if name in near and callable(space.get(name)):
                found.functions[name] = space[name]
            is_function = isinstance(statement.node, ast.FunctionDef)
            if is_function and name in _setters(statement.reads, latest_first):
                found.searches.add(name)
        if statement and not isinstance(statement.node, ast.ImportFrom):
            things += _taken_from_modules(statement, space)
        for function in (it for thing in things for it in _functions_in(thing, space)):
            if name in near:
                found.functions[function.__name__] = function
            if function.__code__ in SEARCHES:
                found.searches.add(function.__name__)
    return found


def _setters(names: set[str], latest_first: list[Statement]) -> dict[str, Statement | None]:
    """The statement that sets each of `names`, and each name that those read, and so on."""
    found: dict[str, Statement | None] = {}
    waiting = set(names)
    while waiting:
        name = waiting.pop()
        found[name] = setter = next((s for s in latest_first if name in s.sets), None)
        waiting |= setter.reads - found.keys() if setter else set()
    return found


def _functions_in(thing: object, space: Space) -> Iterator[FunctionType]:
    """The package's functions that `thing` is, wraps or names, if it comes from another file."""
    if getattr(thing, "__module__", None) == space["__name__"]:  # its statement tells more
        return
    for function in (it for it in reachable(thing) if isinstance(it, FunctionType)):
        if _is_ours(function):
            yield function
        else:
            names = names_in(function.__code__)
            modules = [function.__globals__.get(name, sys.modules.get(name)) for name in names]
            members = (vars(m).get(n) for m in modules if isinstance(m, ModuleType) for n in names)
            yield from (it for it in members if isinstance(it, FunctionType) and _is_ours(it))


def _is_ours(function: FunctionType) -> bool:
    return str(function.__module__).partition(".")[0] == "ttt"


def _taken_from_modules(statement: Statement, space: Space) -> list[object]:
    """What it imports for itself, and what it takes from a module with a dot or with `getattr`."""
    own: Space = {}
    for node in ast.walk(statement.node):
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            if isinstance(node, ast.ImportFrom):
                own[alias.asname or alias.name] = _member(
                    sys.modules.get(node.module or ""), alias.name
                )
            else:
                name = alias.asname or alias.name.partition(".")[0]
                own[name] = sys.modules.get(alias.name if alias.asname else name)

    def meaning(node: ast.AST) -> object:
        match node:
            case ast.Name(name):
                return own.get(name, space.get(name))
            case ast.Attribute(owner, name):
                return _member(meaning(owner), name)
            case ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name))]):
                return _member(meaning(owner), name)
        return None

    uses = (node for node in ast.walk(statement.node) if not isinstance(node, ast.Name))
    return [*own.values(), *map(meaning, uses)]


def _member(module: object, name: str) -> object:
    return vars(module).get(name) if isinstance(module, ModuleType) else None
