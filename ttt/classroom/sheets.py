"""Practice trees on paper: a sheet, and its answer key."""

from collections.abc import Iterable
from io import BytesIO
from itertools import islice
from pathlib import Path

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from ..pictures.drawing import paint, scene_of
from .worksheet import Problem

PER_PAGE = 3
MOST_PROBLEMS = 100


def save_practice(
    path: str | Path, seeds: Iterable[int], branching: int = 3, depth: int = 2, cut: str = ">="
) -> tuple[Path, Path]:
    """Write a PDF of problems to `path`, and the answers beside it. Neither replaces a file.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     [file.name for file in save_practice(f"{folder}/quiz.pdf", seeds=[1, 2])]
    ['quiz.pdf', 'quiz-key.pdf']
    """
    sheet = Path(path).expanduser()
    sheet = sheet if sheet.suffix.lower() == ".pdf" else sheet.with_name(sheet.name + ".pdf")
    key = sheet.with_stem(sheet.stem + "-key")
    chosen = list(islice(seeds, MOST_PROBLEMS + 1)) if isinstance(seeds, Iterable) else []
    if not 0 < len(chosen) <= MOST_PROBLEMS:
        raise ValueError(f"give from 1 to {MOST_PROBLEMS} seeds, like range(1, 7)")
    for file in (sheet, key):
        if file.exists():
            raise FileExistsError(f"{file} is already there: choose another name, or delete it")
    problems = [(seed, Problem.seeded(seed, branching, depth, cut)) for seed in chosen]
    for file, content in {sheet: _pdf(problems, False), key: _pdf(problems, True)}.items():
        file.write_bytes(content)
    return sheet, key


def _pdf(problems: list[tuple[int, Problem]], answers: bool) -> bytes:
    content = BytesIO()
    task = (
        f"Search from left to right, and cut when {problems[0][1].rule}. Cross out each branch "
        "that is cut.\nBeside each triangle that you visit, write the best value among the "
        "children that it saw."
    )
    with PdfPages(content) as pdf:
        for start in range(0, len(problems), PER_PAGE):
            page = Figure((8.27, 11))  # as narrow as A4 and as short as US Letter
            page.text(0.07, 0.95, "Alpha-beta practice" + ": answers" * answers, size=16)
            page.text(0.07, 0.935, task, size=10, va="top")
            for place, (seed, problem) in enumerate(problems[start : start + PER_PAGE]):
                top = 0.87 - place * 0.28
                page.text(0.07, top, f"{start + place + 1}.  (seed {seed})", size=11)
                ax = page.add_axes((0.07, top - 0.25, 0.86, 0.24))
                paint(scene_of(problem.solution if answers else problem.tree, width=930), ax)
            pdf.savefig(page)
    return content.getvalue()
