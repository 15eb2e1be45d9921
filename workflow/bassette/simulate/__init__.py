"""Simulations. They take a game's rules, and never the formulas that they check."""
