"""`play`: a board to play on."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from html import escape
from typing import Any

import ipywidgets as w

from ..board import Board
from ..pictures.drawing import scene_of
from ..pictures.glyphs import boards_scene
from ..pictures.scene import Scene
from ..players import best_move
from ..position import Grid, Player, Position
from ..running.limits import TooBig
from ..search import alphabeta, minimax
from ..watching.tracing import count
from ..watching.wording import move_name
from .faces import GridFace, ListFace
from .match import ENDINGS, OPPONENTS, Match
from .panel import Panel, checkbox, row

EMPTY = Board()
COUNTER = ThreadPoolExecutor(max_workers=1)  # counts nodes while the game goes on


def play(
    opponent: Player | str = best_move,
    board: Position = EMPTY,
    side: str | None = None,
    hints: bool = False,
    counts: bool = False,
    seconds: float = 1,
) -> "PlayBoard":
    """A board on which you play `side`; by default, whoever is to move.

    Where the game is too large to solve, the default opponent thinks for `seconds`.

    >>> game = play()
    >>> game.squares[0].click()
    >>> game.board
    Board('X...O....')
    """
    if isinstance(opponent, str):
        if opponent not in OPPONENTS:
            raise ValueError(f"an opponent is a function or one of {list(OPPONENTS)}")
        opponent = OPPONENTS[opponent]
    side = getattr(board, "turn", "X") if side is None else str(side).upper()
    return PlayBoard(Match(board, side, opponent, seconds), hints, counts)


class PlayBoard(Panel):
    def __init__(self, match: Match, hints: bool, counts: bool) -> None:
        super().__init__("play board")
        self.match, start = match, match.history[0]
        self.counting: Future[None] | None = None
        is_small = isinstance(start, Grid) and start.empties <= 9
        opponents = {
            ("perfect" if is_small else "search") if name == "perfect" else name: player
            for name, player in OPPONENTS.items()
        }
        if match.opponent not in opponents.values():
            opponents["your function"] = match.opponent
        self.side = self._menu("You play", ["X", "O"], match.side, self.new_game)
        self.first = self._menu("Who starts", ["X", "O"], start.turn, self.new_game)
        self.opponent = self._menu("Opponent", opponents, match.opponent, self._reply)
        self.hints = self.watch(checkbox("Hints", hints), self.refresh)
        self.counts = self.watch(checkbox("Node counts", counts), self.refresh)
        self.undo_button = self.button("Undo", self.undo)
        self.new_game_button = self.button("New game", self.new_game)
        self.score, self.effort = w.HTML(), w.HTML()
        is_grid = isinstance(start, Grid)
        self.face = GridFace(self, start, self.choose) if is_grid else ListFace(self, self.choose)
        self.squares = self.face.squares
        self._from_empty = isinstance(start, Board) and start.empties == len(start.cells)
        controls = [self.side, *[self.first] * self._from_empty, self.opponent]
        controls += [row(self.hints, self.counts), row(self.undo_button, self.new_game_button)]
        column = w.VBox([*controls, self.score, self.effort], layout={"width": "330px"})
        self.fill(w.HBox([self.face.view, column], layout={"flex_flow": "row wrap"}), self.message)
        self.refresh()

    @property
    def board(self) -> Any:
        return self.match.board

    def choose(self, move: Any) -> None:
        if self.board.turn != self.match.side and not self.board.is_over:
            self._reply()  # the opponent failed last time, so ask it again
        elif move in self.board.moves:
            self.match.move(move)
            if self.opponent.label not in ("perfect", "greedy", "random"):
                self.face.show(self.match, {}, None)
                self.say("Thinking…")
            self._reply()

    def undo(self) -> None:
        self.match.undo()
        self.refresh()

    def new_game(self) -> None:
        start = self.match.history[0]
        if self._from_empty:
            size = {"rows": start.rows, "cols": start.cols, "k": start.k}
            start = type(start)(turn=self.first.value, **size)
        self.match.new_game(start, self.side.value)
        self.refresh()

    def refresh(self) -> None:
        match, tally = self.match, self.match.tally
        blunder, lesson = self._post_mortem() if match.result == "lost" else (None, "")
        hints = match.hints() if self.hints.value else {}
        self.face.show(match, hints, blunder)
        if self.hints.value and not match.result and len(hints) < len(self.board.moves):
            lesson = "A move without a hint could not be solved in time."
        self.say(match.fault or f"{self._status()} {lesson}".strip(), bool(match.fault))
        self.score.value = f"Won {tally['won']}, drawn {tally['drawn']}, lost {tally['lost']}"
        self._start_counting()

    def still(self) -> Scene:
        if self.hints.value and isinstance(self.board, Board):
            return boards_scene([self.board], hints=self.match.hints())
        return scene_of(self.board)

    def _menu(self, name: str, options: Any, value: Any, action: Any) -> Any:
        options = list(options.items()) if isinstance(options, dict) else options
        menu = w.Dropdown(description=name, options=options, value=value, layout={"width": "220px"})
        return self.watch(menu, action)

    def _reply(self) -> None:
        self.match.opponent = self.opponent.value
        self.match.reply()
        self.refresh()

    def _status(self) -> str:
        match, news = self.match, ""
        if match.played and (before := match.history[-2]).turn != match.side:
            method = (
                f" It {match.method}." if match.method and self.opponent.label == "search" else ""
            )
            news = f"{before.turn} played {move_name(before, match.played[-1])}.{method} "
        return news + ENDINGS.get(match.result or "", f"Your move, as {match.side}.")

    def _post_mortem(self) -> tuple[int | None, str]:
        try:
            found = self.match.losing_move()
        except TooBig:
            return None, "The move that lost lies too far back to find in time."
        if found is None:
            return None, "The game was lost before your first move."
        number, better = found
        board = self.match.history[number]
        played = move_name(board, self.match.played[number])
        return number, f"The move that lost was {played}; {move_name(board, better)} was safe."

    def _start_counting(self) -> None:
        asked = [board for board in self.match.history[:-1] if board.turn != self.match.side]
        wanted = self._wanted = asked[-1] if asked and self.counts.value else None
        waiting = "Counting…" if asked else "Counts appear after the opponent's move."
        self.effort.value = waiting if self.counts.value else ""

        def work() -> None:
            if self._wanted is wanted:
                text = _effort(wanted) if isinstance(wanted, Grid) else _effort.__wrapped__(wanted)
                if self._wanted is wanted:  # the game may have moved on meanwhile
                    self.effort.value = text

        if wanted is not None:
            self.counting = COUNTER.submit(work)


@lru_cache(maxsize=256)
def _effort(board: Any) -> str:
    limit = 600_000 if isinstance(board, Grid) and board.empties <= 9 else 50_000
    lines = ["Nodes needed for the last reply:"]
    for name, search in (("minimax", minimax), ("alpha-beta", alphabeta)):
        try:
            lines.append(f"{name} {count(search, board, max_nodes=limit).nodes:,}")
        except TooBig:
            lines.append(f"{name} over {limit:,}")
        except Exception as error:  # a learner's game may be faulty, and this thread has no log
            lines.append(f"{name} raised {escape(type(error).__name__)}")
    return f"{lines[0]}<br>{', '.join(lines[1:])}"
