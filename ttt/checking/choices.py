"""What can be said of a wrong answer when no call of the search is wrong."""

from typing import NamedTuple, cast

from ..position import SIGN
from ..watching.node import Node
from ..watching.steps import Walk
from ..watching.wording import move_name, number
from .cases import Case
from .conventions import ENOUGH
from .exam import Exam
from .findings import Finding, Usual
from .recordings import Recording
from .wording import values_of


class Pattern(NamedTuple):
    kind: str
    fact: str
    usual: str


def wrong_choice(exam: Exam, failures: list[Recording]) -> Finding | None:
    """The root's children have the right values, and yet the answer is wrong."""
    clear = [recording for recording in failures if _chosen(exam, recording)]
    if not clear:
        return None
    recording = clear[0]
    root, chosen = recording.search.nodes[0], cast(Node, _chosen(exam, recording))
    name, side = move_name(root.board, chosen.move), recording.case.board.turn
    fact = f"{values_of(root)} It plays {name}"
    if chosen.bound and _for_mover(chosen) == max(map(_for_mover, root.children)):
        fact += (
            f", whose {chosen.bound}{number(chosen.value)} is only a bound that ties with the best."
        )
        return Finding("bound for value", recording, root, fact, Usual.TIE)
    if _for_mover(chosen) == max(map(_for_mover, root.children)):
        return None
    fact += f", which by those values is not the best for {side}."
    if variable := _set_deeper(recording):
        fact += f" A deeper call was the last to set {variable}."
        return Finding("shared choice", recording, root, fact, Usual.SHARED)
    picks = [cast(Node, _chosen(exam, other)) for other in clear]
    is_common = len(picks) > 2 and len(exam.wrong()) >= ENOUGH
    if is_common and all(
        _for_mover(pick) == min(map(_for_mover, _siblings(pick))) for pick in picks
    ):
        wrong = [case for case in exam.asked if case.board.turn == side and case in exam.answers]
        if all(_is_worst(case, exam.answers[case]) for case in wrong):
            return Finding("side or sign", recording, root, fact, Usual.ROLE)
    return Finding(None, recording, root, fact)


def _chosen(exam: Exam, recording: Recording) -> Node | None:
    """The child for the move that was played, if all the root's children could be read."""
    children = recording.search.nodes[0].children if recording.convention else []
    if not exam.wants_move or any(c.value is None or not c.sign for c in children):
        return None
    choice = recording.search.nodes[0].choice if children else None
    is_wrong = choice is not None and choice not in recording.case.right_moves()
    return next((c for c in reversed(children) if is_wrong and c.move == choice), None)


def _siblings(node: Node) -> list[Node]:
    return cast(Node, node.parent).children


def _for_mover(child: Node) -> float:
    above = cast(Node, child.parent).board
    return (child.value or 0) * (child.sign or 0) * SIGN[above.turn if above else "X"]


def _is_worst(case: Case, move: object) -> bool:
    sign = SIGN[case.board.turn]
    return sign * case.children[move].value == min(sign * c.value for c in case.children.values())


def _set_deeper(recording: Recording) -> str:
    """A variable outside the search that holds the move played, and was last set below the root."""
    steps = Walk(recording.search.nodes).steps
    last = {
        name: step for step in steps for name in step.changed if name not in step.code.co_varnames
    }
    for name, step in last.items():
        # The line that waits for a call is credited with whatever that call changes.
        deeper = [s for s in steps if s.at.parent and name in s.changed]
        if deeper and deeper[-1].variables[name] == step.variables[name] == recording.log.value:
            return name
    return ""


def pattern_in(exam: Exam, failures: list[Recording], others: list[Recording]) -> Pattern | None:
    """What all of its failures have in common, where there is no call to show."""
    wrong = exam.wrong()
    if len(wrong) < ENOUGH / 2 or not exam.wants_move:
        return None
    if all(exam.raw.get(case, 0) in (None, -1) and _is_lost(case) for case in wrong):
        return Pattern(
            "starting value",
            f"In each of the {len(wrong):,} positions where it fails, every move loses.",
            Usual.LOST_START,
        )
    if any(recording.recursed for recording in failures + others) or exam.faults:
        return None
    if any(_wins_now(case) for case in wrong):
        return None
    seen = "It was not seen to search. It never fails where it can win at once"
    if any(_wins_now(case.children[exam.answers[case]]) for case in wrong):
        return Pattern("short sight", f"{seen}, but it lets its opponent do so.", Usual.ONE_MOVE)
    return Pattern("short sight", f"{seen} or must block, only on longer plans.", Usual.THUMB)


def _is_lost(case: Case) -> bool:
    return SIGN[case.board.turn] * case.value < 0


def _wins_now(case: Case) -> bool:
    sign = SIGN.get(case.board.turn, 0)
    return any(not child.children and sign * child.value > 0 for child in case.children.values())
