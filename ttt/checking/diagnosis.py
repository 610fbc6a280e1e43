"""Naming the likely mistake. Each rule needs evidence; with none, the checker says nothing."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from typing import Any

from ..board import Board, lines_of
from ..position import OTHER, SIGN
from ..watching.tracing import Trace, trace
from ..watching.values import sign_of
from ..watching.wording import is_number
from .exam import Exam, silence, truth

Finding = tuple[str, str]  # the kind of mistake, and a sentence on it
LINES = lines_of(3, 3, 3)
SIGN_WORDS = {1: "positive", 0: "zero", -1: "negative"}
ENOUGH = 50  # answers needed before a pattern in them counts as evidence


def diagnose(exam: Exam, wrong: list[Board]) -> Finding | None:
    # The simplest failures may be too small to show the cause, so look at some larger ones too.
    small = [board for board in wrong if board.empties <= 6 and board in exam.answers]
    recordings = [record(exam, board) for board in small[:2] + small[2 :: len(small) // 6 + 1]]
    graphs = [
        recording.graph for recording in recordings if recording.nodes and not recording.error
    ]
    findings = chain(
        _from_state(recordings),
        _from_kind_of_answer(exam),
        _from_imitation(exam, wrong),
        *(_from_inner_calls(graph) for graph in graphs),
        *(_from_root_choice(exam, graph) for graph in graphs),
    )
    return next(findings, None)


def record(exam: Exam, board: Board) -> Trace:
    with silence():
        return trace(exam.function, board, max_nodes=3000)


def _from_state(recordings: list[Trace]) -> Iterator[Finding]:
    for recording in recordings:
        for data in recording.graph.nodes.values():
            if data["left_behind"]:
                before, after = data["board"].cells, data["left_behind"].cells
                evidence = f"One call is given {before!r} and leaves {after!r}."
                yield "not undone", f"A move is not undone, or one board is shared. {evidence}"


def _from_kind_of_answer(exam: Exam) -> Iterator[Finding]:
    raw = {board: answer for board, answer in exam.raw.items() if not board.is_over}
    if len(raw) < ENOUGH:
        return
    if all(isinstance(answer, dict | tuple | list) for answer in raw.values()):
        cells = {b: [(m // 3 + 1, m % 3 + 1) for m in b.moves] for b in raw}
        if exam.wants_move and all(tuple(answer) in cells[b] for b, answer in raw.items()):
            yield "numbering", "It counts rows and columns from 1. Here they count from 0."
        holds_move = all(any(m in _items(a) for m in b.moves) for b, a in raw.items())
        if not exam.wants_move or holds_move:
            part = "move" if exam.wants_move else "score"
            yield "move for score", f"It returns several things. Pick out the {part} with a lambda."
    elif not all(map(is_number, raw.values())):
        return
    elif not exam.wants_move and all(answer in board.moves for board, answer in raw.items()):
        yield "move for score", "Every answer is an empty square: it returns a move, not a score."
    elif exam.wants_move and all(sign_of(a) == sign_of(truth(b)) for b, a in raw.items()):
        yield "move for score", "It returns the position's score, where a move is needed."
    elif exam.wants_move and all(answer - 1 in board.moves for board, answer in raw.items()):
        yield "numbering", "It numbers the squares from 1. Here they run from 0 to 8."


def _items(answer: Any) -> list[Any]:
    return list(filter(is_number, answer.values() if isinstance(answer, dict) else answer))


def _imitator(
    lines: tuple[tuple[int, ...], ...] = LINES,
    scores: tuple[int, int, int] = (1, 0, -1),
    full_first: bool = False,
    pick: tuple[Callable[..., int], Callable[..., int]] = (max, min),
    alternate: bool = True,
) -> Callable[[str, str, int], int]:
    """Minimax on a string of cells, with a chosen fault built in."""

    @cache
    def value(cells: str, turn: str, depth: int) -> int:
        if "." in cells or not full_first:
            for a, b, c in lines:
                if cells[a] == cells[b] == cells[c] != ".":
                    return scores[1 - SIGN[cells[a]]]
        if "." not in cells or depth == 0:
            return scores[1]
        after = OTHER[turn] if alternate else turn
        options = (_marked(cells, s, turn) for s in range(9) if cells[s] == ".")
        return pick[turn == "O"](value(option, after, max(-1, depth - 1)) for option in options)

    return value


def _marked(cells: str, square: int, mark: str) -> str:
    return cells[:square] + mark + cells[square + 1 :]


def _from_imitation(exam: Exam, wrong: list[Board]) -> Iterator[Finding]:
    """Build each classic mistake, and see whether it explains every one of the answers."""
    boards = [board for board in dict.fromkeys(wrong + exam.asked) if board in exam.answers]
    sound = _imitator()

    def explains(
        value: Any = sound, sign: Any = None, root: Any = SIGN, turn: Any = None, depth: int = -1
    ) -> bool:
        """`sign` flips values, `root` says who maximises first, `turn` who is said to move."""

        def fits(board: Board) -> bool:
            cells, side, answer = board.cells, board.turn, exam.answers[board]
            if not exam.wants_move:
                flip = sign[side] if sign else 1
                return sign_of(answer) == flip * sign_of(
                    value(cells, turn[side] if turn else side, depth)
                )
            replier = OTHER[turn[side] if turn else side]
            options = {m: value(_marked(cells, m, side), replier, depth - 1) for m in board.moves}
            return bool(
                root[side] * options[answer] == max(root[side] * v for v in options.values())
            )

        return len(boards) >= ENOUGH and wrong[0] in exam.answers and all(map(fits, boards))

    backwards, up, down = {"X": -1, "O": 1}, {"X": 1, "O": 1}, {"X": -1, "O": -1}
    if not exam.wants_move and explains(sign=SIGN):
        yield "mover's side", "Its values are from the side of whoever moves. Negate them for O."
    if not exam.wants_move and explains(sign=down):
        yield "side or sign", "Its values are from O's side. Here, X's wins are the positive ones."
    if exam.wants_move and any(explains(root=root) for root in (backwards, up, down)):
        yield "side or sign", "At the root, X must take the highest value and O the lowest."
    if any(
        explains(turn=turn) for turn in (OTHER, dict.fromkeys("XO", "X"), dict.fromkeys("XO", "O"))
    ):
        yield (
            "side or sign",
            "The search starts with the wrong side to move, so one side goes twice.",
        )
    if explains(_imitator(full_first=True)):
        yield "end test", "A full board is called a draw before anyone looks for a winning line."
    for missing in [*((line,) for line in LINES), LINES[:3], LINES[3:6], LINES[6:]]:
        if explains(_imitator(lines=tuple(line for line in LINES if line not in missing))):
            names = ", ".join("-".join(map(str, line)) for line in missing)
            yield "end test", f"The test for a win misses {names}."
    for pick in ((max, max), (min, min), (min, max)):
        if any(explains(_imitator(pick=pick), root=root) for root in (SIGN, backwards, up, down)):
            how = f"takes the {pick[0].__name__} for X and the {pick[1].__name__} for O"
            yield "side or sign", f"It {how}. X needs the max, and O the min."
    if explains(_imitator(alternate=False)):
        yield "side or sign", "The turn never passes: the same side makes every move."
    for scores in (
        (-1, 0, 1),
        (1, 0, 1),
        (-1, 0, -1),
        (1, 0, 0),
        (0, 0, -1),
        (1, 1, -1),
        (1, -1, -1),
    ):
        if explains(_imitator(scores=scores)):
            how = "an X win {}, a draw {} and an O win {}".format(*(SIGN_WORDS[s] for s in scores))
            yield "scores", f"It makes {how}. They should be positive, zero and negative."
    depth = next((depth for depth in range(5, 0, -1) if explains(depth=depth)), 0)
    if depth and _sees_nothing_deeper(exam, wrong[0]):
        if depth == 2 and exam.wants_move:
            yield "short sight", "It wins and blocks, but misses forks: two threats from one move."
        how = "one move" if depth == 1 else f"{depth} moves"
        yield "short sight", f"It looks only {how} ahead, not to the end of the game."


def _sees_nothing_deeper(exam: Exam, board: Board) -> bool:
    """Whether it has no search at all, or one that stops short at a fixed depth."""
    recording = record(exam, board)
    nodes, deepest = recording.graph.nodes, max(map(len, recording.graph), default=0)
    ends = [data for path, data in nodes.items() if len(path) == deepest]
    return recording.nodes is None or any(
        data["limited"] and data["board"] and not data["board"].is_over for data in ends
    )


def _from_inner_calls(graph: Any) -> Iterator[Finding]:
    bounds: dict[Any, Any] = {}
    for path, data in graph.nodes.items():
        board, value = data["board"], data["value"]
        if not isinstance(board, Board) or value is None or board.is_over:
            continue
        below = {graph.nodes[child]["value"] for child in graph.succ[path]}
        plain = data["alpha"] is None and not data["limited"]
        if path and below and plain and value in board.moves and not {value, -value} & below:
            yield "move for score", "Inner calls return a move, which is then used as a score."
        untrue = sign_of(value * data["sign"]) != sign_of(truth(board))
        recalled = bounds.get(board.canonical()) == value or not (path and data["limited"])
        if untrue and not below and data["alpha"] is not None and recalled:
            evidence = f"It answers {board!r} without searching, and wrongly."
            yield "bound for value", f"{evidence} A table must not reuse a bound as an exact value."
        if data["bound"] and below:
            bounds[board.canonical()] = value


def _from_root_choice(exam: Exam, graph: Any) -> Iterator[Finding]:
    square = exam.answers.get(graph.nodes[()]["board"]) if exam.wants_move else None
    chosen = graph.nodes.get((square,), {})
    exact = [
        graph.nodes[path]["value"] for path in graph.succ[()] if not graph.nodes[path]["bound"]
    ]
    if chosen.get("bound") and chosen["value"] in exact:
        evidence = "It prefers a move whose value is only a bound that ties with the best so far."
        yield "bound for value", f"{evidence} At the root, a tie is no reason to switch."
