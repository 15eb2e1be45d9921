"""Find what a table tabulates from its numbers. Many parts propose formulas, and one judges."""

from pathlib import Path

# In the project's folder. It is named here since the catalogue itself is slow to import.
OWN_CATALOGUE = Path("data/catalogue.yaml")
