"""Marking one hand-in. This runs as a process of its own, which `workers` starts and watches.

The key and the hand-in each run in their own namespace. Only the answers cross from one to the
other, so a hand-in's helpers work, and its checks, targets and judges count for nothing.
"""

import ast
import json
import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from html import escape
from pathlib import Path
from threading import Thread
from types import ModuleType
from typing import Any, NamedTuple

from ..checking.answers import is_stub
from ..checking.report import UNATTEMPTED, WRONG, Report
from ..pictures.glyphs import boards_scene
from ..running.blame import blame
from ..running.guard import Guard, Outcome
from .borrowing import borrowed
from .exercises import Exercise, Key
from .statements import SHOWS, Cell, Statement, needed_for, statements_in

JOB, JOURNAL = "job.pickle", "journal.jsonl"
UNJUDGED, BORROWED = "not judged", "uses the course's search"
Space = dict[str, Any]


class Mark(NamedTuple):
    points: int
    finding: str  # what the summary counts
    html: str = ""
    problem: str = ""  # for the teacher to look at


class Job(NamedTuple):
    key: list[Cell]
    cells: list[Cell]
    helpers: Path | None  # a folder whose modules it may import
    marks: dict[str, Mark]  # those that an earlier process gave
    fatal: dict[str, str]  # the steps that ended an earlier process, and how
    seconds: tuple[float, float]  # for a learner's statement, and for a check or an import


class Marker:
    def __init__(self, job: Job, note: Callable[[object], None]) -> None:
        self.job, self.note, self.key = job, note, Key("", job.key)
        self.statements = statements_in(job.cells)
        self.answers = {name for exercise in self.key.exercises for name in exercise.answers}
        self.keys, self.theirs = _namespace("key"), _namespace("hand_in")
        self.classes: dict[str, Space] = {}
        self.after: dict[Statement, Space] = {}  # the namespace, once each statement has run
        self.failures: dict[Statement, str] = {}

    def run(self) -> None:
        self._run_key()
        self._run_hand_in()
        self.note({"failures": [s.place + " " + why for s, why in self.failures.items()]})
        for exercise in self.key.exercises:
            if exercise.name not in self.job.marks:
                self.note({"exercise": exercise.name, "mark": self._mark(exercise)})

    def _step(self, step: str, work: Callable[[], object], seconds: float) -> Outcome:
        self.note({"step": step, "seconds": seconds})
        with Guard() as guard:
            return guard.call(work, seconds, progress=lambda: None)
        return Outcome(None, guard.interrupted)

    def _run_key(self) -> None:
        checks = [exercise.check for exercise in self.key.exercises]
        needed = needed_for({name for check in checks for name in check.reads}, self.key.statements)
        for statement in self.key.statements:
            if statement in needed and statement not in checks:
                self._step("key", partial(exec, statement.code, self.keys), self.job.seconds[1])
                if isinstance(statement.node, ast.ClassDef) and not statement.sets & self.answers:
                    self.classes[statement.text] = {n: self.keys.get(n) for n in statement.sets}
            self.after[statement] = self.keys.copy()

    def _run_hand_in(self) -> None:
        """All that the learner wrote, and as much of the lesson as that needs."""
        # A script, or a notebook with cells deleted, may lean on names that the lesson gave it.
        defined = self.answers.union(*(statement.sets for statement in self.statements))
        self.program = [s for s in self.key.statements if s.sets - defined] + self.statements
        self.program = [
            s for s in self.program if s in self.statements or not s.sets & self.answers
        ]
        own = [s for s in self.statements if self._is_own(s) and not self._only_shows(s)]
        needed = {*own, *needed_for(self.answers.union(*(s.reads for s in own)), self.program)}
        queue = self.program.copy()
        for turn, statement in enumerate(queue):
            error = self._execute(statement) if statement in needed else None
            if isinstance(error, NameError) and turn < len(self.program):
                queue.append(statement)  # its cell may have been moved above what it needs
            if statement in self.statements:
                self.after[statement] = self.theirs.copy()

    def _is_own(self, statement: Statement) -> bool:
        return statement.text not in self.key.texts

    def _only_shows(self, statement: Statement) -> bool:
        """A trial of an answer could fill its table, and leave the check no search to watch."""
        callee = statement.text.partition("(")[0]
        return bool(SHOWS.match(statement.text)) or callee in self.answers

    def _execute(self, statement: Statement) -> BaseException | None:
        work: Callable[[], object] = partial(exec, statement.code, self.theirs)
        if shared := self.classes.get(statement.text):  # so that `isinstance` and `==` work
            work = partial(self.theirs.update, shared)
        why, error = self.job.fatal.get(statement.place), None
        if not why:
            is_import = isinstance(statement.node, ast.Import | ast.ImportFrom)
            short, long = self.job.seconds
            seconds = short if self._is_own(statement) and not is_import else long
            error = self._step(statement.place, work, seconds).error
            why = blame(error.with_traceback(None)) if error else ""
        self.failures.pop(statement, None)
        if why and statement in self.statements:
            self.failures[statement] = why
        return error

    def _attempts(self, exercise: Exercise) -> list[Statement]:
        """Where to read the answer: beside the learner's check, and where they last set it."""
        rivals = [other for other in self.key.exercises if other.answers & exercise.answers]
        others = {other.id for other in rivals} - {exercise.id, ""}
        mine = [s for s in self.statements if self.job.cells[s.cell - 1].id not in others]
        setters = [s for s in mine if s.sets & exercise.answers and self._is_own(s)]
        written = [s for s in setters if not isinstance(s.node, ast.For)]
        beside = [s for s in mine if s.text == exercise.check.text] or [
            s for s in mine if exercise.id and self.job.cells[s.cell - 1].id == exercise.id
        ]
        lasts = [written[-1], setters[-1]] if written else []  # a loop may only borrow the name
        ends = [[s for s in mine if s.cell == last.cell][-1] for last in lasts]
        return beside[-1:] + ends or mine[-1:]

    def _mark(self, exercise: Exercise) -> Mark:
        if why := self.job.fatal.get(exercise.name):
            return _refusal(WRONG, f"the check of this answer {why}")
        final, marks, tried = self.theirs.copy(), [], []
        for moment in self._attempts(exercise):
            self.theirs.update(final | self.after[moment])
            identities = [id(self.theirs.get(name)) for name in exercise.answers]
            if exercise.answers <= self.theirs.keys() and identities not in tried:
                tried.append(identities)
                marks.append(self._check(exercise, moment))
        self.theirs.update(final)
        best = max(marks, key=lambda m: (m.points, m.finding != UNATTEMPTED), default=None)
        broken = [
            f"{s.place} {why}" for s, why in self.failures.items() if s.sets & exercise.answers
        ]
        if broken and (not best or best.finding == UNATTEMPTED):
            return _refusal("did not run", broken[-1])
        missing = " or ".join(sorted(exercise.answers - self.theirs.keys()))
        return best or _refusal("missing", f"nothing is named {missing}.")

    def _check(self, exercise: Exercise, moment: Statement) -> Mark:
        answers = {name: self.theirs[name] for name in exercise.answers}
        self.keys.update(self.after[exercise.check] | answers)

        def check() -> Mark:
            depends = set(answers)
            for statement in exercise.setup:
                if statement.reads & depends and not statement.sets & exercise.answers:
                    depends |= statement.sets
                    exec(statement.code, self.keys)
            source = exercise.check.code.co_filename
            return _marked(eval(compile(exercise.check.text, source, "eval"), self.keys))

        if not all(map(is_stub, answers.values())) and (uses := self._borrowed(exercise, moment)):
            return _refusal(BORROWED, f"the answer uses the course's own {' and '.join(uses)}.")
        outcome = self._step(exercise.name, check, self.job.seconds[1])
        if outcome.error:
            return _refusal(UNJUDGED, f"not judged: the check {blame(outcome.error)}")
        mark: Mark = outcome.value
        is_doubtful = not mark.points and not mark.problem and mark.finding != UNATTEMPTED
        if is_doubtful and self._question_differs(exercise):
            return mark._replace(problem="the question is not the key's: edited, or older.")
        return mark

    def _borrowed(self, exercise: Exercise, moment: Statement) -> list[str]:
        """Nothing, if the key's own answer uses a search too."""
        solution = statements_in([Cell(exercise.solution)], "solution")
        earlier = [s for s in self.key.statements if s.cell <= exercise.check.cell]
        given = {s.text for s in earlier if solution and s.cell < exercise.check.cell}
        space = vars(sys.modules["ttt"]) | self.after[exercise.check]
        if borrowed(exercise.answers, (earlier + solution)[::-1], space, given):
            return []
        end = self.program.index(moment) + 1
        order = self.program[:end][::-1] + self.program[end:]
        return sorted(borrowed(exercise.answers, order, self.theirs, given))

    def _question_differs(self, exercise: Exercise) -> bool:
        inputs = needed_for(exercise.check.reads - exercise.answers, self.key.statements)
        data = [
            s for s in inputs if isinstance(s.node, ast.Assign) and s.cell <= exercise.check.cell
        ]
        asked = {s.text for s in [*data, exercise.check] if not s.sets & self.answers}
        return len(self.job.cells) > 1 and not asked <= {s.text for s in self.statements}


def _namespace(name: str) -> Space:
    sys.modules[name] = ModuleType(name)  # `dataclass` looks its module up
    return vars(sys.modules[name])


def _refusal(finding: str, problem: str) -> Mark:
    return Mark(0, finding, f"<p>{escape(problem[0].upper() + problem[1:])}</p>", problem)


def _marked(report: Report) -> Mark:
    html = report._repr_html_()
    if not report.ok and (pictures := report.evidence or report.pictures):
        boards, captions, parents = map(list, zip(*pictures, strict=True))
        html += boards_scene(boards, captions, parents).svg()
    if not report.ok:
        return Mark(0, report.mistake or report.verdict, html)
    problem = f"not judged: {' and '.join(report.unjudged)}." if report.unjudged else ""
    if "pruning" in report.unjudged:  # a search that cannot be followed may not prune at all
        return Mark(0, UNJUDGED, html, problem)
    return Mark(1, report.verdict, html, problem)


def _end_with_the_parent() -> None:
    with suppress(OSError):
        os.read(0, 1)  # nothing is ever sent
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


if __name__ == "__main__":
    Thread(target=_end_with_the_parent, daemon=True).start()
    job = pickle.loads(Path("..", JOB).read_bytes())
    sys.path += [str(job.helpers)] if job.helpers else []
    sys.dont_write_bytecode = True
    with Path("..", JOURNAL).open("a", buffering=1) as journal:
        Marker(job, lambda entry: print(json.dumps(entry), file=journal)).run()
    os._exit(0)  # whatever threads the hand-in has started
