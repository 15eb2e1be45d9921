"""Recompute historical tables exactly and audit them cell by cell."""

__version__ = "0.1.0"
