import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from ttt.commands import course, main


def terminal(typed, *flags):
    command = [sys.executable, "-m", "ttt", *flags]
    return subprocess.run(command, input=typed, capture_output=True, text=True, check=True).stdout


def test_a_whole_game_with_bad_typing():
    output = terminal("\nfive\n0\n²\n 2 \n2\n8\n3\n")
    assert " 1 | 2 | 3" in output and output.count("Type one number") == 4
    assert "Square 2 is taken" in output and output.endswith("You lose.\n")


def test_flags_and_the_end_of_input():
    output = terminal("", "play", "--side", "o", "--opponent", "greedy")
    assert "greedy opponent plays 1" in output and output.endswith("Goodbye.\n")


def test_ctrl_c_leaves_cleanly(monkeypatch, capsys):
    class Interrupting(io.StringIO):
        def readline(self):
            raise KeyboardInterrupt

    monkeypatch.setattr(sys, "stdin", Interrupting())
    assert main(["play"]) == 0 and "Goodbye" in capsys.readouterr().out


def test_a_learners_files_are_never_overwritten(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["course", "--no-launch"]) == 0
    lessons = sorted(Path("ttt-course").glob("*.ipynb"))
    assert len(lessons) == 11
    lessons[3].write_text("my work")
    lessons[4].unlink()
    capsys.readouterr()
    main(["course", "--no-launch", "ttt-course"])
    output = capsys.readouterr().out
    assert lessons[3].read_text() == "my work" and lessons[4].exists()
    assert f"Kept your {lessons[3].name}" in output and "Copied 1 file " in output


def test_a_bad_folder_is_explained(tmp_path, capsys):
    (tmp_path / "taken").write_text("mine")
    assert main(["course", str(tmp_path / "taken")]) == 1
    assert "it is a file" in capsys.readouterr().err


@pytest.mark.skipif(os.name != "posix", reason="Windows starts JupyterLab another way")
@pytest.mark.parametrize("user", [0, 1000])
@pytest.mark.parametrize(
    "words, folder",
    [
        (["--port", "9000"], "ttt-course"),
        (["mine", "--port", "9000"], "mine"),
        (["--port", "9000", "mine"], "mine"),
    ],
)
def test_options_pass_to_jupyterlab(tmp_path, monkeypatch, user, words, folder):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setattr(os, "execv", lambda program, command: sys.exit(command))
    with pytest.raises(SystemExit) as launched:
        main(["course", *words])
    assert Path.cwd() == tmp_path / folder
    lesson = f"--LabApp.default_url=/lab/tree/{course.FIRST_LESSON}"
    root = ["--allow-root"] * (user == 0)
    assert launched.value.code[1:] == ["-m", "jupyterlab", lesson, *root, "--port", "9000"]
