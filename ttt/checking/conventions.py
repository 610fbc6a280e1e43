"""Noticing a program that is right in its own terms. Each guess is tried on all of its answers."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from ..position import SIGN, is_grid
from ..running.guard import Guard
from ..running.limits import Stalled
from ..watching.snapshots import fields_of
from .cases import Case
from .exam import Exam, Marks
from .recordings import spread

ENOUGH = 50  # answers needed before a pattern in them counts as evidence
TRIAL_SECONDS, TRIED = 0.3, 150
BLANKS = ("-", "_", ".", "", " ", None, 0, "*", -1, 2)
MARKS = ("XO", "xo", (1, -1), (-1, 1), (1, 2), (2, 1), (1, 0), (0, 1))


class Translation(NamedTuple):
    kind: str
    meaning: str  # what its answers would have to be
    code: str  # `{}` stands for the learner's answer, and `b` for the board
    apply: Callable[[Any, Any], Any]
    wants_move: bool


class Advice(NamedTuple):
    kind: str
    fact: str
    code: str = "{}"
    wants_move: bool | None = None  # set if it belongs to the other check
    plays: str = ""
    board: str = ""  # how to hand it the board, if it has no adapter yet

    @property
    def is_only_a_side(self) -> bool:
        return self.code == "{}" and bool(self.plays) and not self.board


def _as_is(answer: Any, board: Any) -> Any:
    return answer


def _from_one(answer: Any, board: Any) -> Any:
    return [n - 1 for n in answer]


MOVES = [
    ("", "", "{}", _as_is),
    ("numbering", "squares numbered from 1", "{} - 1", lambda a, b: a - 1),
    ("numbering", "(column, row)", "{}[::-1]", lambda a, b: a[::-1]),
    ("numbering", "(row, column) counted from 1", "[n - 1 for n in {}]", _from_one),
    (
        "numbering",
        "(column, row) counted from 1",
        "[n - 1 for n in {}[::-1]]",
        lambda a, b: _from_one(a[::-1], b),
    ),
]
VALUES = [
    ("", "", "{}", _as_is),
    ("side or sign", "values from O's side", "-{}", lambda a, b: -a),
    (
        "mover's side",
        "values from the side to move",
        '{} * (1 if b.turn == "X" else -1)',
        lambda a, b: a * SIGN[b.turn],
    ),
]


def _translations(sample: Any, wants_move: bool) -> Iterator[Translation]:
    parts: dict[str, Callable[[Any], Any]] = {"": lambda answer: answer}
    if isinstance(sample, dict | list | tuple):
        keys = list(sample if isinstance(sample, dict) else range(len(sample)))[:5]
        parts |= {f"[{key!r}]": partial(lambda key, answer: answer[key], key) for key in keys}
        parts |= {"[:2]": lambda answer: answer[:2], "[1:]": lambda answer: answer[1:]}
    else:
        parts |= {
            f".{n}": partial(lambda n, answer: getattr(answer, n), n) for n in fields_of(sample)
        }
    for (where, pick), (kind, meaning, code, apply) in product(
        parts.items(), MOVES if wants_move else VALUES
    ):
        if where:
            kind, thing = "move for score", meaning or ("moves" if wants_move else "values")
            meaning = f"holding {thing} at {where}"
        both = partial(lambda pick, apply, a, b: apply(pick(a), b), pick, apply)
        yield Translation(kind, meaning, code.replace("{}", "{}" + where), both, wants_move)


def other_terms(exam: Exam) -> Advice | None:
    """A way to read its answers, or a side to keep to, under which every one is right."""
    asked = exam.asked
    sample = next((exam.raw[case] for case in asked if exam.raw.get(case) is not None), None)
    own = list(_translations(sample, exam.wants_move))
    other = next(_translations(sample, not exam.wants_move))
    other = other._replace(kind="move for score", meaning="values" if exam.wants_move else "moves")
    turns = {case.board.turn for case in asked}
    for plays in ("", "X", "O") if exam.wants_move and len(turns) > 1 else ("",):
        cases = [case for case in asked if case.board.turn == (plays or case.board.turn)]
        rest = [case for case in asked if case.board.turn != plays]
        if len(cases) < ENOUGH or (plays and 10 * sum(map(exam.is_right, rest)) > 9 * len(rest)):
            continue
        for way in [*own, other]:
            if (way.kind or plays) and _suits(exam, way, cases, Marks.is_right):
                read = f"Read as {way.meaning}, its" if way.kind else "Its"
                where = f" where {plays} is to move" * bool(plays)
                fact = f"{read} answers are right on all {len(cases):,} positions{where}."
                wants_move = way.wants_move if way is other else None
                return Advice(way.kind or "one side", fact, way.code, wants_move, plays)
    for way in [*own[1:], other][: None if other.wants_move else -1]:
        are_moves = way is other or any(case in exam.faults for case in asked)
        if are_moves and len(asked) >= ENOUGH and _suits(exam, way, asked, _is_usable):
            fact = f"Read as {way.meaning}, all {len(asked):,} of its answers could be marked."
            return Advice(way.kind, fact, way.code, way.wants_move if way is other else None)
    return None


def _is_usable(marks: Marks, case: Case) -> bool:
    return case in marks.answers


def _suits(
    exam: Exam, way: Translation, cases: list[Case], test: Callable[[Marks, Case], bool]
) -> bool:
    for some in (spread(cases, 30), cases):  # most guesses fail at once
        marks = Marks(exam.game, way.wants_move)
        with suppress(TypeError, LookupError, AttributeError):
            for case in some:
                marks.enter(case, way.apply(exam.raw[case], case.board))
        marks.find_scale()
        if not all(test(marks, case) for case in some):
            return False
    return True


def other_board(exam: Exam) -> Advice | None:
    """Another way to write the board, under which it is right on every position that is tried."""
    small = [case for case in exam.game.cases if case.left <= 4 and case.children]
    for plays in dict.fromkeys(case.board.turn for case in exam.wrong()) if small else ():
        cases = spread([case for case in small if case.board.turn == plays], TRIED)
        if not (is_grid(cases[0].board) and hasattr(cases[0].board, "with_cells")):
            return None
        with Guard() as guard:
            stalls = 0
            for method, empty, marks, is_direct in product(
                ("to_list", "to_rows"), BLANKS, MARKS, (False, True)
            ):
                if empty in list(marks) or stalls > 1:
                    continue
                written = partial(_written, method, empty, marks, is_direct)
                right, error = _try(exam, cases, written, guard)
                stalls += isinstance(error, Stalled)
                if right:
                    code = f"b.{method}({empty!r}" + f", marks={marks}" * (marks != "XO") + ")"
                    return Advice(
                        "adapter",
                        f"Given the board as {code}, it is right on all {len(cases)} positions "
                        f"that were tried with {plays} to move."
                        + " Write that in the line that hands it the board."
                        * (not is_direct),
                        code="",
                        board=code * is_direct,
                    )
    return None


def _try(
    exam: Exam, cases: list[Case], written: Callable[[Any], Any], guard: Guard
) -> tuple[bool, BaseException | None]:
    marks = Marks(exam.game, exam.wants_move)
    exam.memory.forget()
    for case in sorted(cases, key=exam.is_right):
        answer, error = guard.call(partial(exam.function, written(case.board)), TRIAL_SECONDS)
        marks.enter(case, answer)
        if not marks.is_right(case):
            return False, error
    return not all(map(exam.is_right, cases)), None


def _written(method: str, empty: object, marks: Any, is_direct: bool, board: Any) -> Any:
    """The board as a list; or a stand-in that gives that list, however an adapter asks for it."""
    if is_direct:
        return getattr(board, method)(empty, marks)
    return _StandIn(board, partial(getattr(board, method), empty, marks))


class _StandIn:
    def __init__(self, board: object, write: Callable[[], object]) -> None:
        self._board = board
        self.to_list = self.to_rows = lambda *args, **named: write()

    def __getattr__(self, name: str) -> object:
        return getattr(self._board, name)
