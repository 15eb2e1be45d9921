"""Audit a table whose cells are choices rather than numbers."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from unicodedata import name as character_name

from bassette.audit.result import Audit
from bassette.table.cells import Cell, Choice
from bassette.table.findings import Finding
from bassette.table.terms import Diagnosis, FindingKind, Status
from bassette.table.transcription import Transcription

# Cyrillic, then Greek.
_LOOK_ALIKES = str.maketrans("АВЕКМНОРСТХУЅѕ" + "ΑΒΕΗΚΜΝΟΡΤΧΥ", "ABEKMHOPCTXYSs" + "ABEHKMNOPTXY")
_NEGLIGIBLE = 1e-12


def in_latin(text: str) -> str:
    return text.translate(_LOOK_ALIKES)


@dataclass(frozen=True)
class LookAlikes(Finding):
    counts: Counter[str]  # by letter

    kind = FindingKind.LOOK_ALIKES

    @property
    def text(self) -> str:
        listed = ", ".join(
            f"{count} × {character_name(c).title()} (U+{ord(c):04X}) for {in_latin(c)}"
            for c, count in self.counts.items()
        )
        return f"Look-alike letters are read as the Latin ones that they stand for: {listed}."


def audit_choices(table: Transcription, weigh: Callable[[int, int], Choice]) -> Audit:
    """`weigh` takes a cell's row and column, by position, and prices its choice against the best."""
    grid = [
        [Cell(i, j, text or "", None, attested=text is not None) for j, text in enumerate(row)]
        for i, row in enumerate(table.cells)
    ]
    result = Audit(table, grid)
    for cell in result.cells:
        choice = cell.choice = weigh(cell.row_index, cell.column_index)
        if not cell.printed:
            cell.status = Status.MISSING
        elif choice.cost is None:
            cell.status, cell.note = Status.ILLEGIBLE, "not a play that this chart can hold"
        elif choice.cost > _NEGLIGIBLE:
            cell.status, cell.diagnosis = Status.ERROR, Diagnosis.UNEXPLAINED
            cell.note = f"costs {choice.cost:.2%} of a bet each time it is met"
        else:
            cell.status, cell.choice = Status.EXACT, replace(choice, best=in_latin(cell.printed))
        if in_latin(cell.printed) != cell.printed:
            cell.add_note(f"a look-alike, read as {in_latin(cell.printed)}")
    texts = [*table.rows, *table.columns, *(cell.printed for cell in result.cells)]
    if found := Counter(letter for text in texts for letter in text if in_latin(letter) != letter):
        result.findings.append(LookAlikes(found))
    return result
