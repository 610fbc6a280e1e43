"""Taking off what surrounds a typed position."""

import re
import unicodedata
from typing import Any

LONGEST_TEXT = 5000
BARS = "│┃║¦"
CALL = re.compile(r"""(?:ttt\.)?Board\(\s*(['"])(.*?)\1((?:,\s*\w+\s*=\s*['"]?\w+['"]?)*)\s*\)""")
SIZE_CAPTION = re.compile(r"\n\s*(?P<rows>\d+) by (?P<cols>\d+), (?P<k>\d+) in a row\s*$")
TURN_CAPTION = re.compile(r"[\n,] *(?P<turn>[XO]) to (?:move|play)\s*$", re.IGNORECASE)


def tidy(text: str) -> str:
    """Undo what editors, chat programs and the clipboard do to text."""
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"the text has {len(text):,} characters; the limit is {LONGEST_TEXT:,}")
    text = unicodedata.normalize("NFKC", text).replace("\\n", "\n")
    text = re.sub("[\ufeff\u200b-\u200f\u2060\ufe0f]", "", re.sub(r"\r\n?", "\n", text))
    text = text.translate(str.maketrans(BARS + "‘’“”−", "|" * len(BARS) + "''\"\"-"))
    return re.sub(r"(?m)^ *```\w* *$\n?", "", text)


def unwrap(text: str) -> tuple[str, dict[str, Any]]:
    """Take off quotes, `Board(...)` and captions, and return what they state."""
    stated: dict[str, str] = {}
    if call := CALL.fullmatch(text.strip()):
        text, stated = call[2], dict(re.findall(r"""(\w+)\s*=\s*['"]?(\w+)""", call[3]))
        if unknown := stated.keys() - {"turn", "rows", "cols", "k"}:
            raise ValueError(f"Board has no argument called {unknown.pop()}")
    elif quoted := re.fullmatch(r"""\s*("{3}|'{3}|["'`])([^"'`]*)\1\s*""", text):
        text = quoted[2]
    for caption in (TURN_CAPTION, SIZE_CAPTION):
        if found := caption.search(text):
            text, stated = text[: found.start()], stated | found.groupdict()
    return text, {name: int(word) if word.isdecimal() else word for name, word in stated.items()}
