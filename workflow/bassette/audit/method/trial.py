"""Try a cell against other arguments than its labels give."""

from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from fractions import Fraction

from bassette.audit.formulas.formula import Formula
from bassette.audit.formulas.lookups import Handover, InTable
from bassette.audit.formulas.model import Model
from bassette.audit.method.rounding import apparent_step, mostly, steps_above
from bassette.audit.notation.precision import boundary_grid
from bassette.audit.notation.rivals import AsPrinted
from bassette.table.cells import Cell, Uncomputable, Value

Argument = Fraction | None

NEAR_STEPS = 2
_SECANT_ROUNDS, _SECANT_OPENING = 25, Fraction(1, 100)
_LARGEST_ARGUMENT, _FINEST_ARGUMENT = 10**9, 10**12


def model_at(model: Model, cell: Cell) -> Model:
    """A column's model, as it serves one of its cells."""
    if isinstance(model, AsPrinted) and isinstance(model.model, InTable):
        return AsPrinted(model.model.at(cell), model.notation)
    return model.at(cell) if isinstance(model, InTable) else model


class Trial:
    def __init__(self, columns: list[list[Cell]], models: Sequence[Model]) -> None:
        """`models` has one for each column."""
        self.models = models
        self.leeways: dict[int, float] = {}  # in steps, for the columns that are known to scatter
        self.set_aside: set[Cell] = set()  # never recomputed, as it is not known what they are
        self.grid = boundary_grid([cell for column in columns for cell in column])
        self._steps = [apparent_step(column) for column in columns]
        # Columns with one model share the values that are tried, under the first of them.
        firsts: dict[int, int] = {}
        self._first_alike = [firsts.setdefault(id(one), j) for j, one in enumerate(models)]
        self._values: dict[tuple[Cell | int, Argument, Argument], Value | None] = {}

    def with_leeways(self, leeways: dict[int, float]) -> "Trial":
        trial = copy(self)
        trial.leeways = leeways
        return trial

    def afresh(self) -> "Trial":
        """The same trial, with none of the values that it has tried."""
        trial = copy(self)
        trial._values = {}
        return trial

    def handed_over(self, handover: Handover) -> "Trial":
        """The same trial, of the copies of its cells."""
        trial = copy(self)
        trial.models = [
            replace(model, model=handover.model(model.model))
            if isinstance(model, AsPrinted)
            else handover.model(model)
            for model in self.models
        ]
        trial.leeways = dict(self.leeways)
        trial.set_aside = set(map(handover.cell, self.set_aside))
        trial._values = {
            (handover.cell(owner) if isinstance(owner, Cell) else owner, row, column): value
            for (owner, row, column), value in self._values.items()
        }
        return trial

    def step(self, cell: Cell) -> Fraction:
        """The widest step that the cell's column may have been rounded to."""
        return self._steps[cell.column_index].of(cell)

    def place(self, cell: Cell, row: Argument, column: Argument) -> None:
        """Recompute the cell at these arguments, for good."""
        if cell in self.set_aside:
            return
        cell.row_argument, cell.column_argument = row, column
        model = self.models[cell.column_index]
        served = model if type(model) is Formula else model_at(model, cell)
        try:
            cell.value, cell.obstacle = served.value(row, column, self.grid), None
        except Uncomputable as obstacle:
            # Its traceback would keep the whole evaluation alive.
            cell.value, cell.obstacle = None, type(obstacle)(str(obstacle))

    def value_at(self, cell: Cell, row: Argument, column: Argument) -> Value | None:
        """What the cell's model gives at other arguments."""
        model = self.models[cell.column_index]
        served = model_at(model, cell)
        key = self._first_alike[cell.column_index] if served is model else cell, row, column
        if key not in self._values:
            self._values[key] = None
            with suppress(Uncomputable):
                self._values[key] = served.value(row, column, self.grid)
        return self._values[key]

    def solve(self, cell: Cell, for_row: bool) -> Fraction | None:
        """About where one of its arguments would make the cell right, by the secant rule."""

        def miss(x: Fraction) -> float | None:
            arguments = (x, cell.column_argument) if for_row else (cell.row_argument, x)
            return self.miss(cell, self.value_at(cell, *arguments))

        last = cell.row_argument if for_row else cell.column_argument
        if last is None or abs(last) > _LARGEST_ARGUMENT:
            return None
        last_miss, x = miss(last), last + _SECANT_OPENING
        for _ in range(_SECANT_ROUNDS):
            here = miss(x)
            if here is not None and abs(here) < 1:
                return x
            if here is None or last_miss is None or here == last_miss:
                break
            better = float(x) - here * float(x - last) / (here - last_miss)
            if not abs(better) < _LARGEST_ARGUMENT:
                break
            last, last_miss, x = x, here, Fraction(better).limit_denominator(_FINEST_ARGUMENT)
        return None

    def fits(self, cell: Cell, row: Argument, column: Argument) -> bool:
        return self.is_near(cell, self.value_at(cell, row, column))

    def fit_their_labels(self, cells: list[Cell]) -> bool:
        """Whether most of these numbers are right at the arguments that they have."""
        return mostly([self.fits(c, c.row_argument, c.column_argument) for c in cells if c.number])

    def miss(self, cell: Cell, value: Value | None) -> float | None:
        """How many steps the printed number lies above `value`."""
        if value is None or cell.number is None:
            return None
        return steps_above(cell.number.value, value.number, self.step(cell))

    def misses(self, column: list[Cell]) -> list[float | None]:
        """The `miss` of each cell of one column from its own value."""
        step_of = self._steps[column[0].column_index].of if column else self.step
        return [
            steps_above(cell.number.value, cell.value.number, step_of(cell))
            if cell.number and cell.value
            else None
            for cell in column
        ]

    def is_near(self, cell: Cell, value: Value | None) -> bool:
        """Within what any rounding rule and the column's last-place noise would allow."""
        miss = self.miss(cell, value)
        return miss is not None and abs(miss) < self.leeways.get(cell.column_index, NEAR_STEPS)

    def is_off(self, cell: Cell) -> bool:
        return cell.number is not None and not self.is_near(cell, cell.value)
