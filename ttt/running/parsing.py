"""A learner's file as text, and their code as plain Python, with IPython's magics seen through."""

import ast
import json
import linecache
import re
from contextlib import suppress
from importlib.util import decode_source

OTHER_LANGUAGE = re.compile(r"\s*%%(?!time|capture|prun|writefile)")
RUN_THEIR_CODE = ("time", "capture", "prun", "writefile")


def text_of(data: bytes) -> str:
    """As Python reads it, or else as Windows may have saved it."""
    if (encoding := json.detect_encoding(data)) != "utf-8":
        return data.decode(encoding, errors="replace")
    try:
        return decode_source(data)
    except (SyntaxError, UnicodeError):
        return data.decode("cp1252", errors="replace")


def parse_code(text: str, source: str) -> ast.Module:
    lines = [line + "\n" for line in text.removesuffix("\n").split("\n")]
    linecache.cache[source] = (len(text), None, lines, source)
    tree = _parse(text, source)
    compile(tree, source, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)  # some errors show only now
    return tree


def _parse(text: str, source: str) -> ast.Module:
    try:
        tree = ast.parse(text, source)
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

        blank_lines = text[: len(text) - len(text.lstrip())].count("\n")  # IPython drops them
        text = "\n" * blank_lines + TransformerManager().transform_cell(text)
        try:
            tree = ast.parse(text, source)
        except SyntaxError as error:
            raise error.with_traceback(None) from None
    _Magics(source).visit(tree)
    return tree


class _Magics(ast.NodeTransformer):
    """IPython, and a notebook's export, write each magic as a call. Keep only the code in it."""

    def __init__(self, source: str) -> None:
        self.source = source

    def visit_Expr(self, node: ast.Expr | ast.Assign) -> ast.AST | list[ast.stmt]:
        match node.value:
            case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython"))), arguments):
                words = [str(it.value) for it in arguments if isinstance(it, ast.Constant)]
                body = self._code_in(words, node.lineno)
            case _:
                return node
        match node, body:
            case ast.Assign(), [ast.Expr(value)]:
                node.value = value
                return node
        return body or ast.copy_location(ast.Pass(), node)

    visit_Assign = visit_Expr  # as in `value = %time search(board)`

    def _code_in(self, words: list[str], line: int) -> list[ast.stmt]:
        match words:
            case ["run", file] if module := re.fullmatch(r"(?:-i +)?(\w+)(?:\.py)?", file):
                code = f"from {module[1]} import *"
            case [magic, code] if magic in RUN_THEIR_CODE:
                pass
            case [magic, _, code] if magic in RUN_THEIR_CODE:
                return _parse("\n" * line + code, self.source).body
            case _:
                return []
        with suppress(SyntaxError):  # it may have options
            return _parse("\n" * (line - 1) + code, self.source).body
        return []
