"""Copies of a running function's position and variables, safe from what it does next."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain
from numbers import Real
from types import FrameType, ModuleType
from typing import Any, cast

from ..board import unchecked_board
from ..notation import read_position
from ..position import CHANCE, Grid
from ..solver import position_of
from ..tree import Tree

UNCHANGING = {int, float, str, bool, type(None)}


def follows_protocol(thing: Any) -> bool:
    if isinstance(thing, Grid | Tree):
        return True
    with suppress(Exception):  # the object may be half built, and looking must disturb nothing
        return (
            hasattr(type(thing), "play")
            and thing.turn in ("X", "O", CHANCE)
            and not callable(thing.moves)
        )
    return False


def as_position(thing: Any) -> Any:
    """`thing` if it is a position, a `Board` copied from it if it holds nine cells, else None."""
    if follows_protocol(thing):
        return thing
    if type(thing) is list and len(thing) == 10:
        thing = thing[1:]  # some tutorials number the squares from 1, and leave place 0 unused
    is_array = type(thing).__name__ == "ndarray"
    if is_array or (isinstance(thing, list | tuple | str | dict) and len(thing) in (3, 9)):
        with suppress(ValueError):
            return unchecked_board(read_position(thing, None, 3, 3, 3)[0])
    return None


def find_position(frame: FrameType) -> tuple[Any, Any]:
    """The position that a call works on, and the object that it was read from.

    That may be an argument, something inside one (`self.game.board`), or a global.
    """
    variables, code = frame.f_locals, frame.f_code
    own = [variables[name] for name in code.co_varnames + code.co_freevars if name in variables]
    named = (frame.f_globals.get(name) for name in code.co_names)
    for thing in chain(map(position_of, own), _parts(own), _parts(_parts(own)), named):
        if (position := as_position(thing)) is not None:
            return position, thing
    return None, None


def _parts(things: Iterable[Any]) -> Iterator[Any]:
    for thing in things:
        if not isinstance(thing, ModuleType | type):
            yield from thing if type(thing) is tuple else getattr(thing, "__dict__", {}).values()


def fields_of(thing: object) -> dict[str, Any]:
    """What an object holds, by name, in slots or in its `__dict__`. Caches are left out."""
    slots = [name for kind in type(thing).__mro__ for name in vars(kind).get("__slots__", ())]
    held = {name: getattr(thing, name) for name in slots if hasattr(thing, name)}
    held |= getattr(thing, "__dict__", {})
    cached = [name for name in held if type(getattr(type(thing), name, None)) is cached_property]
    return {name: value for name, value in held.items() if name not in cached}


def state_of(thing: Any, levels: int = 6) -> Hashable:
    """A copy to compare by, also for a class that defines no equality or that holds an array."""
    if type(thing) in UNCHANGING or isinstance(thing, Grid | Tree):
        return cast(Hashable, thing)
    if not levels:
        return id(thing)
    if hasattr(thing, "tolist"):
        return state_of(thing.tolist(), levels)
    if isinstance(thing, set | frozenset):
        return frozenset(thing)
    if isinstance(thing, dict):
        return frozenset((key, state_of(item, levels - 1)) for key, item in thing.items())
    if isinstance(thing, list | tuple | deque):
        return tuple(state_of(item, levels - 1) for item in thing)
    return state_of(fields_of(thing), levels - 1) or repr(thing)


def same_position(one: Any, other: Any) -> bool:
    return type(one) is type(other) and state_of(one) == state_of(other)


class Summary(str):
    """Stands in for a value that is too large to copy."""

    def __repr__(self) -> str:
        return str(self)


def freeze(value: Any, levels: int = 2) -> Any:
    """A small copy of `value`."""
    if type(value) in UNCHANGING or isinstance(value, Grid | Tree):
        return value
    if isinstance(value, list | tuple | dict | set):
        if not levels or len(value) > 16 or isinstance(value, set):
            return Summary(f"{type(value).__name__} of {len(value):,}")
        if isinstance(value, dict):
            return {key: freeze(item, levels - 1) for key, item in value.items()}
        items = [freeze(item, levels - 1) for item in value]
        return items if isinstance(value, list) else tuple(items)
    if type(value).__module__ == "numpy" and getattr(value, "size", 17) in range(17):
        return value.tolist()
    if isinstance(value, Real) or follows_protocol(value):
        return value
    return Summary(type(value).__name__)
