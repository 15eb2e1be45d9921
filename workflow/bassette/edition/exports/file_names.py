"""The names of an edition's files, apart so that the rules need not import their writers."""

EDITION_FILES = ("edition.csv", "apparatus.csv", "edition.xlsx", "edition.tex", "edition.xml")
