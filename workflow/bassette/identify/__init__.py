"""Find what a table tabulates from its numbers. Many parts propose formulas, and one judges."""
