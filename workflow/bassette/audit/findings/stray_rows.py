"""Find whole rows that the formula doesn't give, in a table that it otherwise fits."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from statistics import mode

from bassette.errors import quoted
from bassette.table.cells import Cell, CellGrid, Misfit
from bassette.table.findings import Finding, first_few
from bassette.table.notation.labels import numbers_in
from bassette.table.terms import FindingKind, Status

_FEWEST_IN_A_HEADING, _FEWEST_IN_A_ROW = 4, 12  # errors; fewer are as well named one by one
_NEARLY_ALL = 0.85  # of a row's numbers
_MOST = 0.8  # of the steps along a line of a heading, and of the other rows' numbers
_ROWS_NAMED = 8
_RIGHT = (Status.EXACT, Status.ROUNDED, Status.LAST_DIGIT, Status.NOISE)


@dataclass(frozen=True)
class StrayRows(Finding):
    rows: dict[int, str]  # each one's label, by its index
    is_heading: bool

    @property
    def kind(self) -> FindingKind:
        return FindingKind.LABELS if self.is_heading else FindingKind.FORMULA_MISFIT

    @property
    def fault(self) -> bool:
        return not self.is_heading

    @property
    def labels(self) -> list[str]:
        return [*self.rows.values()][:_ROWS_NAMED]

    @property
    def text(self) -> str:
        named = first_few([*map(quoted, self.rows.values())], _ROWS_NAMED)
        named = f"{'rows' if len(self.rows) > 1 else 'row'} {named}"
        if self.is_heading:
            return f"The heading's numbers count on through {named}: taken as heading, unchecked."
        return (
            f"Next to nothing in {named} fits the formula, though the other rows do. The numbers "
            "there are left unchecked: see whether they belong to the table, and to their label."
        )

    def set_aside(self, witness: CellGrid) -> list[Cell]:
        """Returns the cells that stand for the finding: the first of each row."""
        why = "it is part of the heading" if self.is_heading else "the formula does not fit its row"
        for cell in (cell for i in self.rows for cell in witness.grid[i]):
            cell.obstacle = Misfit(why)
        return [witness.grid[i][0] for i in self.rows]


def _errors(cells: Sequence[Cell]) -> int:
    return [cell.status for cell in cells].count(Status.ERROR)


def _right(cells: Sequence[Cell]) -> int:
    return sum(cell.status in _RIGHT for cell in cells)


def _is_astray(cells: Sequence[Cell], fewest: int) -> bool:
    errors = _errors(cells)
    return errors >= fewest and errors >= _NEARLY_ALL * (errors + _right(cells))


def _lines_counting_on(witness: CellGrid) -> range:
    """The first rows, while they go on from the heading's last number as 19, 20, 21 do from 18."""
    table = witness.transcription
    last: Fraction | None = max(numbers_in(table.columns[-1], table.decimal), default=None)
    for i, row in enumerate(witness.grid):
        numbers = numbers_in(table.rows[i], table.decimal)[:1]
        numbers += [cell.number.value for cell in row if cell.number]
        steps = [b - a for a, b in pairwise(numbers)]
        if last is None or not steps:
            return range(i)
        step = mode(steps)
        if steps.count(step) < _MOST * len(steps) or not step or numbers[0] - last not in (0, step):
            return range(i)
        last = numbers[-1]
    return range(0)


def find_stray_rows(witness: CellGrid) -> StrayRows | None:
    """Among cells that have their statuses."""
    grid = witness.grid
    heading = _lines_counting_on(witness)
    is_heading = _is_astray([cell for i in heading for cell in grid[i]], _FEWEST_IN_A_HEADING)
    wide = (i for i, row in enumerate(grid) if len(row) >= _FEWEST_IN_A_ROW)
    stray = {*heading} if is_heading else {i for i in wide if _is_astray(grid[i], _FEWEST_IN_A_ROW)}
    if not stray:
        return None
    rest = [cell for i, row in enumerate(grid) if i not in stray for cell in row]
    if _right(rest) <= _MOST * (_right(rest) + _errors(rest)):
        return None
    return StrayRows({i: witness.transcription.rows[i] for i in sorted(stray)}, is_heading)
