"""A person against a player, for the play board and the terminal game alike."""

from collections import Counter
from typing import Any

from ..players import best_move, greedy_player, random_player, read_move, think
from ..position import SIGN, Player, Position, require_hashable_moves, require_position
from ..running.blame import blame
from ..running.limits import Clock, TooBig
from ..solver import has_usual_rules, solve

OPPONENTS: dict[str, Player] = {
    "perfect": best_move,
    "greedy": greedy_player,
    "random": random_player,
}
ENDINGS = {"won": "You win.", "drawn": "It is a draw.", "lost": "You lose."}
ANALYSIS_SECONDS = 0.5  # for hints, and for finding the move that lost


class Match:
    """A run of games. `history` holds this game's positions, and `played` the moves between."""

    def __init__(self, start: Position, side: str, opponent: Player, seconds: float = 1) -> None:
        require_position(start)
        require_hashable_moves(start)
        if side not in ("X", "O"):
            raise ValueError(f'side must be "X" or "O", not {side!r:.40}')
        if not callable(opponent):
            raise TypeError(f"an opponent is a function from board to move, not {opponent!r:.40}")
        self.side, self.opponent = side, opponent
        self.seconds = Clock(seconds, "thinking").seconds
        self.earlier: Counter[str] = Counter()
        self.history: list[Any] = [start]
        self.played: list[Any] = []
        self.method = ""  # how the perfect opponent found its last move
        self.fault = ""  # what the opponent did wrong
        self.reply()

    @property
    def board(self) -> Any:
        return self.history[-1]

    @property
    def result(self) -> str | None:
        """How the game ended for the person: "won", "drawn" or "lost"."""
        if not self.board.is_over:
            return None
        score = SIGN[self.side] * self.board.score
        return "won" if score > 0 else "lost" if score < 0 else "drawn"

    @property
    def tally(self) -> Counter[str]:
        return self.earlier + Counter([self.result] if self.result else [])

    def move(self, move: Any) -> None:
        """Play the person's move, or raise `ValueError`."""
        self.history.append(self.board.play(move))
        self.played.append(move)
        self.method = ""

    def reply(self) -> None:
        """Let the opponent move while it is its turn. If it fails, `fault` says how."""
        self.fault = ""
        while not self.board.is_over and self.board.turn != self.side:
            thought = None
            try:
                if self.opponent is best_move:
                    thought = think(self.board, self.seconds)
                answer = thought.move if thought else self.opponent(self.board)
            except (Exception, SystemExit) as error:
                self.fault = f"The opponent {blame(error)}"
                return
            try:
                self.move(read_move(self.board, answer))
            except ValueError as error:
                self.fault = f"The opponent answered {answer!r:.60}, which is illegal: {error}."
                return
            self.method = str(thought or "")

    def undo(self) -> None:
        """Go back to just before the person's last move."""
        mine = [n for n, board in enumerate(self.history[:-1]) if board.turn == self.side]
        if mine:
            del self.history[mine[-1] + 1 :], self.played[mine[-1] :]
            self.method = self.fault = ""

    def new_game(self, start: Position, side: str) -> None:
        self.earlier = self.tally
        self.history, self.played, self.side, self.method = [start], [], side, ""
        self.reply()

    def hints(self) -> dict[Any, str]:
        """What each of the person's moves leads to, for the moves that can be solved in time."""
        hints: dict[Any, str] = {}
        board, clock = self.board, Clock(ANALYSIS_SECONDS, "hints")
        for move in board.moves if board.turn == self.side else ():
            try:
                value = SIGN[self.side] * solve(board.play(move), clock.left)
            except TooBig:
                continue
            hints[move] = "win" if value > 0 else "loss" if value < 0 else "draw"
            if value and has_usual_rules(board):
                plies = board.empties - (abs(int(value)) - 1)
                hints[move] += f" in {(plies + 1) // 2}"  # the winner's own moves
        return hints

    def losing_move(self) -> tuple[int, Any] | None:
        """The index in `played` of the move that lost, and a better one.

        None if the game was lost from the start. Raises `TooBig` if that is out of reach.
        """
        clock = Clock(ANALYSIS_SECONDS, "looking back")
        for number, board in reversed(list(enumerate(self.history[:-1]))):
            if board.turn == self.side and SIGN[self.side] * solve(board, clock.left) >= 0:
                return number, best_move(board, lambda child: solve(child, clock.left))
        return None
