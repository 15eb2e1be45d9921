"""Verdicts on the statements recorded under data/, with one module of checks for each source."""
