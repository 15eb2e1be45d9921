"""Say that a formula was found from the table's own numbers, or that none was."""

from dataclasses import dataclass

from bassette.table.findings import Finding
from bassette.table.terms import FindingKind


@dataclass(frozen=True)
class FormulaFound(Finding):
    name: str
    formula: str

    kind = FindingKind.IDENTIFIED

    @property
    def text(self) -> str:
        return (
            f"Identified from its numbers as {self.name}: {self.formula}. "
            "A cell that departs from this formula may be a slip, or may follow another rule."
        )


@dataclass(frozen=True)
class NoFormulaFound(Finding):
    kind = FindingKind.UNCHECKED
    fault = True  # as nothing vouches for the table

    @property
    def text(self) -> str:
        return "No formula was found that accounts for these numbers, so no cell was recomputed."
