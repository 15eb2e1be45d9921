"""Say that a formula was found from the table's own numbers, or that none was."""

from dataclasses import dataclass

from bassette.table.findings import Finding
from bassette.table.terms import FindingKind

_MOST_SHOWN = 6  # of the names or formulas of a table's columns


def in_brief(name: str, formula: str) -> str:
    """Each may be a list, with semicolons between."""
    lists = (text.split("; ") for text in (name, formula))
    names, formulas = (
        "; ".join(items[:_MOST_SHOWN] + ["…"] * (len(items) > _MOST_SHOWN)) for items in lists
    )
    return f"{names} [{formulas}]"


@dataclass(frozen=True)
class FormulaFound(Finding):
    name: str
    formula: str

    kind = FindingKind.IDENTIFIED

    @property
    def text(self) -> str:
        return (
            f"Identified from its numbers as {in_brief(self.name, self.formula)}. "
            "A cell that departs from a formula so found may be a slip, or may follow another rule."
        )


@dataclass(frozen=True)
class NoFormulaFound(Finding):
    kind = FindingKind.UNCHECKED
    fault = True  # as nothing vouches for the table

    @property
    def text(self) -> str:
        return "No formula was found that accounts for these numbers, so no cell was recomputed."
