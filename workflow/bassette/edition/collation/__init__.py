"""Lay the witnesses on one grid, so that their readings of a cell meet."""
