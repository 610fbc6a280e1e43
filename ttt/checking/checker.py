"""`check_search` and `check_player`: every position, and the simplest failure explained."""

from contextlib import suppress
from functools import partial
from typing import Any

from ..board import Board, all_boards
from ..position import Player, Search
from ..running.blame import name_of, quote_line
from ..watching.values import sign_of
from ..watching.watcher import Watcher
from ..watching.wording import number
from .answers import is_stub, unattempted
from .diagnosis import diagnose, record
from .exam import Exam, best_moves, right_moves, silence, truth
from .pruning import judge_pruning
from .report import INTERRUPTED, RIGHT, SLOW, WASTEFUL, WRONG, Report

OUTCOMES = {1: "X wins", 0: "a draw", -1: "O wins"}


def check_search(search: Search, pruning: bool = False, first: str = "X") -> Report:
    """Judge a function from board to value, from X's side at any scale, on every position.

    >>> from ttt import alphabeta, depth_minimax
    >>> check_search(depth_minimax)
    Right. Its value is right on all 4,520 positions.
    >>> check_search(alphabeta, pruning=True).verdict
    'right but slow'
    """
    return _check(Exam(search, wants_move=False), _boards(first), pruning)


def check_player(
    player: Player, plays: str = "XO", pruning: bool = False, first: str = "X"
) -> Report:
    """Judge a function from board to move, a square or (row, column), wherever `plays` moves.

    >>> from ttt import greedy_player
    >>> check_player(greedy_player).mistake
    'short sight'
    """
    sides = _sides("plays", plays)
    boards = [board for board in _boards(first) if board.turn in sides and not board.is_over]
    return _check(Exam(player, wants_move=True), boards, pruning)


def _sides(name: str, sides: str) -> str:
    if not isinstance(sides, str) or sides.upper() not in ("X", "O", "XO", "OX"):
        raise ValueError(f'{name} must be "X", "O" or "XO", not {sides!r:.40}')
    return sides.upper()


def _boards(first: str) -> list[Board]:
    return [board for side in _sides("first", first) for board in all_boards(side)]


def _check(exam: Exam, boards: list[Board], pruning: bool) -> Report:
    if is_stub(exam.function):
        return unattempted()
    exam.run(boards)
    total, thing = sum(not b.is_over for b in boards), "move" if exam.wants_move else "value"
    report = Report(RIGHT, wrong=exam.wrong(), slow=exam.slow(), checked=len(exam.asked))
    scope = f"{report.checked:,} positions" + (
        f" tried, out of {total:,}" * (report.checked < total)
    )
    report.summary = f"Its {thing} is right on all {scope}."
    if report.wrong:
        report.verdict, report.summary = WRONG, f"It fails on {len(report.wrong):,} of {scope}."
        with suppress(KeyboardInterrupt):
            if not exam.answers and not exam.interruption and _wraps_a_stub(exam):
                return unattempted()
            _explain_wrong(exam, report)
    elif exam.interruption:
        report.verdict = INTERRUPTED
    else:
        if pruning:
            _explain_pruning(exam, report)
        if report.slow and report.verdict == RIGHT:
            _explain_slow(exam, report)
    if exam.interruption:
        report.details.append(f"The check was interrupted in {exam.interruption}")
    return report


def _wraps_a_stub(exam: Exam) -> bool:
    if any(isinstance(error, NotImplementedError) for error in exam.errors.values()):
        return True
    return not exam.errors and any(
        is_stub(step.code) for step in record(exam, exam.asked[0]).steps[:1]
    )


def _explain_wrong(exam: Exam, report: Report) -> None:
    board = next((board for board in report.wrong if board in exam.faults), report.wrong[0])
    _point_at(exam, report, board)
    if board in exam.faults:
        place = "" if board in exam.errors or exam.interruption else _returning_line(exam, board)
        report.details = [f"On {board!r}, your function {exam.faults[board]}{place}"]
    elif exam.wants_move:
        _compare_moves(exam, report, board, right_moves(board))
    else:
        yours, target = OUTCOMES[exam.outcome(board)], OUTCOMES[sign_of(truth(board))]
        yours = f"{number(exam.answers[board])} ({yours})"
        line = _best_play(board)
        report.details = [
            f"The simplest is {board!r}, with {board.turn} to move. "
            f"Yours: {yours}. Target: {target}.",
            f"Best play from there: {_spell(line)}.",
        ]
        report.pictures = [(board, f"yours: {yours}\ntarget: {target}", None), *line]
    if not exam.interruption and (finding := diagnose(exam, report.wrong)):
        report.mistake = finding[0]
        report.details.append(f"Likely cause: {finding[1]}")


def _returning_line(exam: Exam, board: Board) -> str:
    """Where the learner's outermost function returned; a lambda round it only passes that on."""
    log = Watcher(max_nodes=3000, detailed=True)
    with silence():
        log.run(partial(exam.function, board))
    exits = {event.call: event for event in log.events if event.kind == "return"}
    if 0 not in exits or log.called[0].is_ours:
        return "."
    inner = [c for c in exits if log.callers[c] == 0 and exits[c].returned == exits[0].returned]
    call = inner[0] if inner and log.called[0].anonymous and not log.called[inner[0]].is_ours else 0
    return f", after {quote_line(log.called[call].code, exits[call].line)}"


def _explain_slow(exam: Exam, report: Report) -> None:
    board = report.slow[0]
    report.verdict, report.mistake = SLOW, "slow"
    report.summary += f" On {len(report.slow):,} it wins later, or loses sooner, than it could."
    _point_at(exam, report, board)
    _compare_moves(exam, report, board, best_moves(board))
    if not exam.wants_move and len({exam.answers[board] for board in exam.asked}) <= 3:
        report.details.append(
            "Cause: it scores all wins alike. Lesson 04 makes quick ones count more."
        )


def _explain_pruning(exam: Exam, report: Report) -> None:
    judgement = judge_pruning(exam)
    if judgement is None:
        report.summary += (
            " Its pruning could not be judged, because its moves could not be followed."
        )
    elif judgement[0]:
        report.wasteful, report.details = judgement
        report.verdict, report.mistake = WASTEFUL, "prunes too little"
        _point_at(exam, report, report.wasteful[0])
    else:
        report.summary += " It misses no cut-off."


def _compare_moves(exam: Exam, report: Report, board: Board, targets: list[int]) -> None:
    move, good = exam.move(board), best_moves(board)[0]
    yours, target = _best_play(board, move), " or ".join(map(str, targets))
    report.details = [
        f"The simplest is {board!r}, with {board.turn} to move. "
        f"Yours {'plays' if exam.wants_move else 'leads to'} {move}. Target: {target}.",
        f"After yours: {_spell(yours)}. After the target: {_spell(_best_play(board, good))}.",
    ]
    report.pictures += [(board.play(good), f"target: {good}", board)]
    report.pictures += [(yours[0][0], f"yours: {move}", board), *yours[1:]]


def _point_at(exam: Exam, report: Report, board: Board) -> None:
    report.call = f"step({name_of(exam.function)}, {board!r})"
    report.pictures = [(board, f"{board.turn} to move", None)]


def _best_play(board: Board, opening: int | None = None) -> list[tuple[Any, str, Any]]:
    """The rest of the game, as pictures: each board, its caption, and the board before."""
    line: list[tuple[Any, str, Any]] = []
    while not board.is_over:
        move = best_moves(board)[0] if line or opening is None else opening
        line.append((board.play(move), f"{board.turn} plays {move}", board))
        board = board.play(move)
    return line


def _spell(line: list[tuple[Any, str, Any]]) -> str:
    ending = OUTCOMES[line[-1][0].score].replace("a draw", "it is a draw")
    return f"{', '.join(caption for _, caption, _ in line)}, and {ending}"
