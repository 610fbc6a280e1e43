"""The lessons in real JupyterLab."""

import re

import nbformat
import pytest
from browser import expect
from refresh import LESSONS


def test_the_course_opens_on_a_readable_first_lesson(lab):
    lab.page.goto(f"{lab.address}/?token={lab.token}")
    expect(lab.page.get_by_role("heading", name="00 · Start here")).to_be_visible()
    expect(lab.page.locator(".jp-OutputArea-output img")).to_have_count(0)  # no answers yet
    assert "model not found" not in lab.page.content()


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_every_lesson_runs_and_every_widget_appears(lab, path):
    code = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    widgets = len(re.findall(r"^(play|step|practice|explore)\(", "\n".join(code), re.MULTILINE))
    lab.open(path.name)
    lab.command("notebook:clear-all-cell-outputs")
    lab.run_all()
    expect(lab.page.locator(".jp-CodeCell .jp-InputPrompt").last).to_have_text(f"[{len(code)}]:")
    expect(lab.page.locator(".ttt .ttt-say")).to_have_count(widgets)
    expect(lab.page.locator("[data-mime-type$='stderr'], .ttt-fault")).to_have_count(0)
