"""What an audit knows of one witness."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice

from bassette.audit.formulas.model import Model
from bassette.table.cells import Account, Cell, Finding, Recovered, RuleScore, cells_to_mark
from bassette.table.terms import FAULTS, Status
from bassette.table.transcription import Transcription


@dataclass
class Audit:
    transcription: Transcription
    model: Model | None
    grid: list[list[Cell]]
    findings: list[Finding] = field(default_factory=list)
    scores: list[RuleScore] = field(default_factory=list)
    recovered: list[Recovered] = field(default_factory=list)
    basis: str = ""  # what a table of choices was judged by
    totals: dict[str, float] = field(default_factory=dict)  # and what it is worth as a whole
    methods: list[Account] = field(default_factory=list)
    # The row and column arguments that their labels gave to the cells that were found out of place.
    labelled: dict[Cell, tuple[Fraction | None, Fraction | None]] = field(default_factory=dict)

    @property
    def cells(self) -> Iterator[Cell]:
        return (cell for row in self.grid for cell in row if cell.attested)

    @property
    def columns(self) -> list[list[Cell]]:
        if self.grid and not self.is_sparse:
            return list(map(list, zip(*self.grid, strict=True)))
        columns: list[list[Cell]] = [[] for _ in self.transcription.columns]
        for row in self.grid:
            for cell in row:
                columns[cell.column_index].append(cell)
        return columns

    @property
    def is_sparse(self) -> bool:
        """Whether the grid's rows leave out their gaps, as those of a thin list of cells do."""
        return min(map(len, self.grid), default=math.inf) < len(self.transcription.columns)

    def counts(self) -> dict[Status, int]:
        found = Counter([cell.status for row in self.grid for cell in row if cell.attested])
        return {status: found[status] for status in Status}

    def faults(self) -> list[Cell]:
        """The real faults, largest first, and then the probable misreadings. Noise isn't among them."""
        faulty = [c for row in self.grid for c in row if c.status in FAULTS and c.attested]
        return sorted(faulty, key=lambda cell: (cell.opinion == "misread", -cell.gravity))

    def queries(self) -> dict[Cell, list[str]]:
        """What an editor must be told at each cell, beyond its status.

        That is every finding that is a fault, and every doubt that the reading of the file left.
        """
        table, found = self.transcription, dict[Cell, list[str]]()
        for finding in self.findings:
            if finding.fault:
                named = [cell for cell in finding.cells if cell.attested]
                for cell in cells_to_mark(named or [*islice(self.cells, 1)]):
                    found.setdefault(cell, []).append(finding.text)
        for cell in self.cells if table.unsure or table.left_over else ():
            own = cell.row_index, cell.column_index
            if reason := table.unsure.get(own):
                found.setdefault(cell, []).append(f"Left unchecked: {reason}.")
            if fields := table.left_over_beside(*own):
                text = f"Its line also has {' | '.join(fields)}, for which the table has no place."
                found.setdefault(cell, []).append(text)
        return found

    @property
    def has_fault(self) -> bool:
        """A queried cell counts, like an illegible one: nothing vouches for it."""
        return any(one.fault for one in self.findings) or bool(self.faults() or self.queries())
