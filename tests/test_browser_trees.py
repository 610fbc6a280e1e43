"""The stepper in real JupyterLab."""

import re

from browser import button, expect


def test_stepping_through_a_function_typed_into_a_cell(lab):
    lab.run_code(
        "from ttt import Board, step\n"
        "def size(board):\n"
        "    return 1 + sum(size(board.play(move)) for move in board.moves)\n"
        "step(size, Board('XO.OX....'))"
    )
    status, boards = lab.page.locator(".ttt-say"), lab.page.locator(".ttt svg[role=img] circle")
    expect(boards).to_have_count(2)
    button(lab, re.compile("^Next$")).click()
    expect(status).to_have_text("X tries square 2.")
    expect(boards).to_have_count(4)
    expect(lab.page.locator(".ttt-now")).to_contain_text("def size(board):")
    button(lab, "Back").click()
    expect(status).to_contain_text("The search starts here")
    assert lab.page.locator(".ttt").bounding_box()["height"] < 600
    lab.page.locator(".widget-play button").first.click()
    expect(status).to_contain_text("O tries")
