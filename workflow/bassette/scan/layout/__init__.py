"""Find the tables on a page, and give each cell its own ink. No cell is read here."""
