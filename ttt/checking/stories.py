"""The games that lead to a failure and follow from it, in words and pictures."""

from collections import deque

from ..position import CHANCE, Move
from .cases import Case
from .exam import Exam
from .report import Picture

LONGEST_LINE = 9


def routes_to(exam: Exam, plays: str) -> dict[Case, list[tuple[Case, Move]]]:
    """The shortest game to each position, where a side in `plays` keeps to the player's moves."""
    routes: dict[Case, list[tuple[Case, Move]]] = {}
    for side in plays or [""]:
        found: dict[Case, list[tuple[Case, Move]]] = {start: [] for start in exam.game.starts}
        waiting = deque(found)
        while waiting:
            case = waiting.popleft()
            for move, child in case.children.items():
                is_played = case.board.turn != side or exam.answers.get(case, case) == move
                if is_played and child not in found:
                    found[child] = [*found[case], (case, move)]
                    waiting.append(child)
        routes |= {case: route for case, route in found.items() if side in ("", case.board.turn)}
    return routes


def best_play(case: Case, opening: Move = None) -> list[tuple[Case, Move]]:
    """The rest of the game, as far as the first move by chance."""
    line: list[tuple[Case, Move]] = []
    while case.children and case.board.turn != CHANCE and len(line) < LONGEST_LINE:
        move = case.best_moves()[0] if line or opening is None else opening
        line.append((case, move))
        case = case.children[move]
    return line


def _caption(case: Case, move: Move) -> str:
    return (
        f"chance gives {move}" if case.board.turn == CHANCE else f"{case.board.turn} plays {move}"
    )


def spell(line: list[tuple[Case, Move]]) -> str:
    return ", ".join(_caption(case, move) for case, move in line)


def pictures_of(line: list[tuple[Case, Move]]) -> list[Picture]:
    return [Picture(case.children[m].board, _caption(case, m), case.board) for case, m in line]
