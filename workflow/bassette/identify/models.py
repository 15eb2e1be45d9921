"""Try the registered models, such as the games, on a table whose two labels are numbers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from bassette.audit import stages
from bassette.audit.formulas.model import Model
from bassette.audit.method.rounding import spread, steps_above
from bassette.audit.method.savings import MARGIN
from bassette.audit.notation import entries
from bassette.audit.notation.signs import written_out
from bassette.identify.result import Candidate
from bassette.support.exact import Rational
from bassette.table.cells import Cell, Uncomputable
from bassette.table.transcription import Transcription

_CELLS_TRIED = 24  # before the whole table is
_LEAST_SHARE = 0.6  # of the numbers, that a model must reproduce
_BITS_FOR_THE_LAST_PLACE = 1.0  # rounded up or down


@dataclass(frozen=True)
class _Trial:
    cells: list[Cell]
    reproduced: list[Cell]

    @classmethod
    def of(cls, model: Model, cells: list[Cell]) -> "_Trial":
        return cls(cells, [cell for cell in cells if _reproduces(model, cell)])

    @property
    def fits(self) -> bool:
        return len(self.reproduced) > _LEAST_SHARE * len(self.cells)

    @property
    def saved(self) -> float:
        """In bits. A number that repeats counts once, as it could be had from its first."""
        texts = {cell.printed for cell in self.reproduced}
        which = math.log2(math.comb(len(self.cells), len(self.reproduced)))
        return written_out(texts) - _BITS_FOR_THE_LAST_PLACE * len(texts) - which


def _reproduces(model: Model, cell: Cell) -> bool:
    assert cell.number and cell.precision
    unit = cell.precision.unit
    try:
        value = model.value(cell.row_argument, cell.column_argument, 2 * unit.denominator)
    except Uncomputable:
        return False
    return value is not None and abs(steps_above(cell.number.value, value.number, unit)) < 1


def best_model(
    table: Transcription, labels: Mapping[str, Rational] | None, models: Mapping[str, Model]
) -> tuple[str, Candidate] | None:
    """The one that reproduces most cells, and its name, if it earns its bits."""
    if not all(map(any, entries.read_labels(table, labels or {}))):
        return None
    witness = stages.read_cells(table, labels).witness
    cells = [cell for cell in witness.cells if cell.number and cell.precision]
    sample = spread(cells, _CELLS_TRIED)
    trials = {
        name: _Trial.of(model, cells)
        for name, model in models.items()
        if _Trial.of(model, sample).fits
    }
    earning = [
        name
        for name, trial in trials.items()
        if trial.fits and trial.saved > MARGIN + math.log2(len(models))
    ]
    if not earning:
        return None
    name = max(earning, key=lambda name: len(trials[name].reproduced))
    formula, count = models[name].description, len(trials[name].reproduced)
    return name, Candidate(tuple(table.columns), formula, f"the model {name}", count, len(cells))
