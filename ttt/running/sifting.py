"""Telling a file's set-up from its game, by reading it."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from types import ModuleType

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
WAITS = {"input", "getpass", "stdin", "sleep", "mainloop"}
WRITES = {"write", "write_text", "write_bytes", "dump", "save", "mkdir", "makedirs", "system"}
WINDOWS = {"tkinter", "customtkinter", "turtle", "pygame", "pyglet", "kivy", "wx", "curses"}
WINDOWS |= {"PyQt5", "PyQt6", "PySide2", "PySide6", "ipywidgets", "matplotlib"}


class Sieve:
    """It follows calls by name alone, so it may see one that is never made."""

    def __init__(self, statements: list[ast.stmt]) -> None:
        nodes = [node for statement in statements for node in ast.walk(statement)]
        self.definitions = [node for node in nodes if isinstance(node, DEFINITIONS)]
        self.functions = {d.name for d in self.definitions if not isinstance(d, ast.ClassDef)}
        self.needed = {name for node in self.definitions for name in _globals_in(node)}
        for statement in reversed(statements):
            if self._is_needed(statement):
                self.needed |= _globals_in(statement)

    def objection(self, statement: ast.stmt, namespace: Mapping[str, object]) -> str:
        """Why `statement` should not run, as the end of a sentence about it; or ""."""
        if isinstance(statement, DEFINITIONS + IMPORTS):
            return ""
        if isinstance(statement, ast.If) and "__name__" in _names(ast.walk(statement.test)):
            return "runs only when the file is the main program"
        nodes = self._reached_from(statement)
        names = _names(nodes)
        windows = {name for name in names if _library_of(namespace.get(name)) in WINDOWS}
        if used := names & (WAITS | WRITES) | windows:
            return f"uses {min(used)}"
        if any(map(_opens_to_write, nodes)):
            return "writes a file"
        plays = bool(_names(_run_by(statement)) & self.functions)
        if isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
            wanted = not plays or self._is_needed(statement)
        elif plays and ("print" in names or isinstance(statement, ast.While)):
            return "plays the game"
        else:
            defines = any(isinstance(node, DEFINITIONS + IMPORTS) for node in ast.walk(statement))
            wanted = defines or self._is_needed(statement)
        return "" if wanted else "sets up nothing that the functions need"

    def _is_needed(self, statement: ast.stmt) -> bool:
        changed = names_set_by(statement)
        if not isinstance(statement, DEFINITIONS):
            changed |= _changed_in(statement)
            called = [d for d in self._reached_from(statement) if isinstance(d, ast.FunctionDef)]
            if called and not any(
                isinstance(n, ast.Return) and n.value for n in ast.walk(called[0])
            ):
                changed |= _names(ast.walk(statement))  # it may fill a table that it is given
                changed.update(*(_changed_in(d) & _globals_in(d) for d in called))
        return bool(changed & self.needed - self.functions)

    def _reached_from(self, statement: ast.stmt) -> list[ast.AST]:
        """The code that running `statement` may run."""
        nodes, waiting = list(_run_by(statement)), list(self.definitions)
        while found := [d for d in waiting if d.name in _names(nodes)]:
            waiting = [d for d in waiting if d not in found]
            for definition in found:
                parts: list[ast.AST] = [definition]
                if isinstance(definition, ast.ClassDef):
                    makers = [n for n in definition.body if getattr(n, "name", "") == "__init__"]
                    parts = [*definition.bases, *makers]
                nodes += [node for part in parts for node in ast.walk(part)]
        return nodes


def names_set_by(statement: ast.stmt) -> set[str]:
    names = set()
    for node in _run_by(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, DEFINITIONS):
            names.add(node.name)
    return names


def modules_imported_by(statement: ast.stmt) -> Iterator[str]:
    for node in _run_by(statement):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module


def _run_by(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, but it does not go into definitions."""
    yield node
    for child in () if isinstance(node, (*DEFINITIONS, ast.Lambda)) else ast.iter_child_nodes(node):
        yield from _run_by(child)


def _names(nodes: Iterable[ast.AST]) -> set[str]:
    return {getattr(node, "id", None) or getattr(node, "attr", "") for node in nodes}


def _globals_in(tree: ast.AST) -> set[str]:
    nodes = list(ast.walk(tree))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    return _names(names) - own | declared


def _changed_in(tree: ast.AST) -> set[str]:
    """The names that it stores to, stores into, or calls a method of."""
    nodes = list(ast.walk(tree))
    targets = [n for n in nodes if isinstance(getattr(n, "ctx", None), ast.Store)]
    calls = [n.value for n in nodes if isinstance(n, ast.Expr) and isinstance(n.value, ast.Call)]
    targets += [call.func for call in calls if isinstance(call.func, ast.Attribute)]
    return _names(node for target in targets for node in ast.walk(target))


def _library_of(thing: object) -> str:
    name = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", "")
    return str(name).partition(".")[0]


def _opens_to_write(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call) or "open" not in _names([node.func]):
        return False
    texts = [part.value for part in ast.walk(node) if isinstance(part, ast.Constant)]
    return any(str(text).strip("bt+") in ("w", "a", "x") for text in texts)
