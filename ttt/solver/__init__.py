"""Exact and timed search."""

from .exact import Table, bounded_negamax, solve, with_hints

__all__ = ["Table", "bounded_negamax", "solve", "with_hints"]
