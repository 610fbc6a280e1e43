"""The lessons and widgets in real JupyterLab."""

import re

import nbformat
import pytest
from browser import button, expect
from refresh import LESSONS


def square(lab, number, holding=""):
    return button(lab, f"row {number // 3 + 1} column {number % 3 + 1}, {holding}")


def test_the_course_opens_on_a_readable_first_lesson(lab):
    lab.page.goto(f"{lab.address}/?token={lab.token}")
    expect(lab.page.get_by_role("heading", name="00 · Start here")).to_be_visible()
    expect(lab.page.locator(".jp-OutputArea-output img")).to_have_count(4)
    assert "model not found" not in lab.page.content()


def test_a_game_by_mouse_and_a_game_by_keyboard(lab):
    lab.run_code("from ttt import play\nplay()")
    status = lab.page.locator(".ttt-say")
    for mine, theirs in [(1, 0), (7, 4), (2, 8)]:
        square(lab, mine).click()
        expect(square(lab, theirs, "O")).to_be_visible()
    expect(status).to_contain_text("You lose. The move that lost was square 7")
    button(lab, "New game").click()
    expect(button(lab, "empty")).to_have_count(9)

    square(lab, 0).focus()
    here = 0
    for mine, theirs in [(0, 4), (1, 2), (6, 3), (5, 7), (8, 7)]:
        for _ in range(abs(mine - here)):
            lab.page.keyboard.press("Tab" if mine > here else "Shift+Tab")
        lab.page.keyboard.press("Enter" if mine % 2 else "Space")
        expect(square(lab, mine, "X")).to_be_focused()
        expect(square(lab, theirs, "O")).to_be_visible()
        here = mine
    expect(status).to_contain_text("It is a draw")
    expect(lab.page.locator(".ttt")).to_contain_text("Won 0, drawn 1, lost 1")


def test_filling_in_a_practice_tree(lab):
    lab.run_code("from ttt import practice\npractice()")
    button(lab, "Show answer").click()
    expect(lab.page.get_by_label("value of A")).not_to_be_empty()
    button(lab, "cut branch 2 of B").click()
    button(lab, "Check").click()
    expect(lab.page.locator(".ttt-say")).to_contain_text("At B")
    button(lab, "cut branch 2 of B").click()
    button(lab, "Check").click()
    expect(lab.page.locator(".ttt-say")).to_contain_text("All right")


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_every_lesson_runs_and_every_widget_appears(lab, path):
    code = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    widgets = len(re.findall(r"^(play|step|practice)\(", "\n".join(code), re.MULTILINE))
    lab.open(path.name)
    lab.command("notebook:clear-all-cell-outputs")
    lab.run_all()
    expect(lab.page.locator(".jp-CodeCell .jp-InputPrompt").last).to_have_text(f"[{len(code)}]:")
    expect(lab.page.locator(".ttt .ttt-say")).to_have_count(widgets)
    expect(lab.page.locator("[data-mime-type$='stderr'], .ttt-fault")).to_have_count(0)
