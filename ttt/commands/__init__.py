"""The command line and the terminal game."""

from .cli import main

__all__ = ["main"]
