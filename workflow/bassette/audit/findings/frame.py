"""Which cells are out by more than their column's scatter, and what it takes to move some."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from statistics import median

from bassette.audit.findings.misfit import roughness
from bassette.audit.method.rounding import mostly, spread
from bassette.audit.method.trial import NEAR_STEPS, Argument, Trial
from bassette.table.cells import Cell, Undefined

LEAST_CELLS = 3  # fewer could be separate slips
_SCATTERS, _WIDEST_LEEWAY = 4, 200.0  # the second in steps
_LEAST_FOR_A_SCATTER = 8
# Smooth errors reach so many times the size that this share of a sample keeps within.
_DRIFTS, _DRIFT_QUANTILE, _DRIFT_SAMPLE = 10, 0.5, 500
_MEDIAN_TO_SCATTER = 1.4826
# A move must shorten the description of its cells by so many bits, as a method must.
_LEAST_BITS = 10.0
_MOST_BITS_OF_A_CELL = 20.0
_ROUNDING = 0.5
_SECANT_ROUNDS, _SECANT_OPENING = 25, Fraction(1, 100)
_LARGEST_ARGUMENT, _FINEST_ARGUMENT = 10**9, 10**12

Move = tuple[Cell, Argument, Argument]


def is_evidence(cell: Cell) -> bool:
    return bool(cell.number) and (cell.obstacle is None or isinstance(cell.obstacle, Undefined))


class Frame:
    def __init__(self, columns: list[list[Cell]], trial: Trial) -> None:
        self.trial = trial
        self.off: set[Cell] = set()
        for j, column in enumerate(columns):
            cells = list(filter(is_evidence, column))
            misses = trial.misses(cells)
            if all(miss is not None and abs(miss) < NEAR_STEPS for miss in misses):
                continue
            leeway = trial.leeways[j] = _leeway([miss for miss in misses if miss is not None])
            self.off.update(
                cell
                for cell, miss in zip(cells, misses, strict=True)
                if miss is None or abs(miss) >= leeway
            )

    @contextmanager
    def allowing_for_drift(self, columns: list[list[Cell]]) -> Iterator[bool]:
        """A method's errors may be smooth and large. Says whether any column has such."""
        narrow = dict(self.trial.leeways)
        for j, leeway in narrow.items():
            cells = list(filter(is_evidence, columns[j]))
            misses = [self.trial.miss(cell, cell.value) for cell in spread(cells, _DRIFT_SAMPLE)]
            sizes = sorted(abs(miss) for miss in misses if miss is not None) or [0.0]
            wide = _DRIFTS * sizes[int(_DRIFT_QUANTILE * len(sizes))]
            if wide > leeway:
                self.trial.leeways[j] = wide
                self.off -= {c for c in cells if c in self.off and not self.trial.is_off(c)}
        yield self.trial.leeways != narrow and len(self.off) >= LEAST_CELLS
        self.trial.leeways = narrow

    def place(self, cell: Cell, row: Argument, column: Argument) -> None:
        self.trial.place(cell, row, column)
        self.off.discard(cell)
        if is_evidence(cell) and self.trial.is_off(cell):
            self.off.add(cell)

    def miss_at(self, cell: Cell, row: Argument, column: Argument) -> float | None:
        return self.trial.miss(cell, self.trial.value_at(cell, row, column))

    def solve(self, cell: Cell, for_row: bool) -> Fraction | None:
        """About where one of its arguments would make the cell right, by the secant rule."""

        def miss(x: Fraction) -> float | None:
            arguments = (x, cell.column_argument) if for_row else (cell.row_argument, x)
            return self.miss_at(cell, *arguments)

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

    def bits_saved(self, moves: Iterable[Move]) -> float:
        saved = 0.0
        for cell, row, column in moves:
            before, after = self.trial.miss(cell, cell.value), self.miss_at(cell, row, column)
            if after is not None:
                size = math.inf if before is None else max(abs(before), _ROUNDING)
                bits = math.log2(size / max(abs(after), _ROUNDING))
                saved += max(min(bits, _MOST_BITS_OF_A_CELL), -_LEAST_BITS / LEAST_CELLS)
        return saved

    def leaves_only_scatter(self, moves: list[Move]) -> bool:
        """A column that is wholly out gets a wide leeway, which what remains must not need."""
        misses = [miss for move in moves if (miss := self.miss_at(*move)) is not None]
        leeway = _leeway(misses)
        return 2 * sum(abs(miss) < leeway for miss in misses) > len(misses)

    def fits_closely(self, moves: Iterable[Move]) -> bool:
        """Most of them by rounding alone, with no need of their columns' leeway."""
        misses = (self.miss_at(*move) for move in moves)
        return mostly([miss is not None and abs(miss) < NEAR_STEPS for miss in misses])

    def is_borne_out(self, moves: Iterable[Move]) -> bool:
        return self.bits_saved(moves) >= _LEAST_BITS


def _leeway(misses: list[float]) -> float:
    """A misplaced stretch leaves the errors smooth, so their roughness shows the author's own."""
    if len(misses) < _LEAST_FOR_A_SCATTER:
        return NEAR_STEPS
    scatter = min(roughness(misses), _MEDIAN_TO_SCATTER * median(map(abs, misses)))
    return min(max(NEAR_STEPS, _SCATTERS * scatter), _WIDEST_LEEWAY)
