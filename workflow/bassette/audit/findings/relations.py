"""One slip upsets every relation that uses its cell. Report it once, where it lies."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from bassette.audit.findings.diagnose import diagnose
from bassette.audit.formulas.lookups import CellName, FormulaTable, Handover, Ledger
from bassette.audit.method.trial import Trial
from bassette.table.cells import Cell, CellGrid
from bassette.table.findings import Finding
from bassette.table.terms import REPRODUCED, Diagnosis, FindingKind, Origin, Status

_LEAST_MENDED = 2  # relations, since one can't say which of its cells is wrong
# A column's scatter is judged by its lower quartile, as one slip may upset most of its cells.
# Of normal errors that is a third of a standard deviation.
_QUARTILES_ALLOWED = 12
_ROUNDED_SHARE = Fraction(3, 4)  # of a column within one step, for it to be taken as just rounded
_MOST_EVALUATIONS = 50_000
_MOST_OPERANDS_READ = 20_000  # in measuring what their rounding could do
_SOLVING_ROUNDS, _FIRST_PROBE = 6, 10  # the probe is in units of the last place
_CELLS_PROBED = 4  # the most upset, before a reading is tried on all
_CELLS_NAMED = 4
_MOST_FIGURES_SPARED = 3
MAY_LIE_IN_A_TERM = "the slip may instead be in a cell that its formula uses"


@dataclass(frozen=True)
class Slip:
    """If `cell` read `number`, the `mended` cells would be right as printed."""

    cell: Cell
    number: Fraction
    mended: frozenset[Cell]
    rivals: tuple[Cell, ...] = ()  # that would explain the same cells as well


def _in_order(cells: set[Cell] | frozenset[Cell]) -> list[Cell]:
    return sorted(cells, key=lambda cell: (cell.row_index, cell.column_index))


@dataclass(frozen=True)
class Traced:
    slips: list[Slip]
    carried: dict[Cell, list[Cell]]  # a wrong cell, and those that were computed from it

    def handed_over(self, handover: Handover) -> "Traced":
        cell = handover.cell
        slips = [
            Slip(
                cell(slip.cell),
                slip.number,
                frozenset(map(cell, slip.mended)),
                tuple(map(cell, slip.rivals)),
            )
            for slip in self.slips
        ]
        return Traced(slips, {cell(one): [*map(cell, into)] for one, into in self.carried.items()})


def _listed(names: Sequence[CellName]) -> str:
    texts = [str(name) for name in names[:_CELLS_NAMED]]
    if len(names) > _CELLS_NAMED:
        texts.append(f"{len(names) - _CELLS_NAMED} more")
    return texts[0] if len(texts) == 1 else f"{', '.join(texts[:-1])} and {texts[-1]}"


@dataclass(frozen=True)
class _OneSlip(Finding):
    upset: list[CellName]
    sources: list[CellName]  # where it may lie

    kind = FindingKind.RELATIONS
    fault = True

    @property
    def labels(self) -> list[str]:
        named = self.upset[:_CELLS_NAMED] + self.sources[:_CELLS_NAMED]
        return [label for name in named for label in (name.row, name.column)]


@dataclass(frozen=True)
class UnplacedSlip(_OneSlip):
    @property
    def text(self) -> str:
        return (
            f"One slip would explain {_listed(self.upset)}. It could be in any of "
            f"{_listed(self.sources)}, so no cell is accused."
        )


@dataclass(frozen=True)
class SlipInAnotherTable(_OneSlip):
    printed: str
    reading: str

    @property
    def text(self) -> str:
        return (
            f"One slip explains {_listed(self.upset)}: {self.printed} for {self.reading} in "
            f"{_listed(self.sources)}. They are audited with {self.reading}."
        )


def trace_slips(witness: CellGrid, trial: Trial, ledger: Ledger) -> Traced:
    """Recompute the cells that depend on a slip from what its cell should read."""
    tracer = _Tracer(witness, trial, ledger)
    if ledger.readers:
        tracer.trace()
        tracer.measure_play()
    return Traced(tracer.slips, tracer.carried)


def mending_readings(
    witness: CellGrid, trial: Trial, ledger: Ledger, cell: Cell, sources: Sequence[Cell]
) -> dict[Cell, Fraction]:
    """What each of these operands alone would have to read for `cell` to be right.

    None may change its sign, or upset another relation that now holds.
    """
    tracer, readings = _Tracer(witness, trial, ledger), {}
    for source in (one for one in sources if one not in ledger.mended):
        assert source.number
        holding = [one for one in ledger.readers[source] if one.status in REPRODUCED]
        before = [(one, one.value) for one in (cell, *holding)]
        number = tracer._solve(source, cell)
        if number is not None and number * source.number.value >= 0:
            number = tracer._least_altered(source, number, cell)
            tracer._read_as(source, number, [cell, *holding])
            misses = (tracer._miss(one) for one, _ in before)
            if all(miss is not None and abs(miss) < 1 for miss in misses):
                readings[source] = number
        ledger.mend(source, None)
        for one, value in before:
            one.value, one.obstacle = value, None
    return readings


class _Tracer:
    def __init__(self, witness: CellGrid, trial: Trial, ledger: Ledger) -> None:
        self.witness, self.trial, self.ledger = witness, trial, ledger
        self.slips: list[Slip] = []
        self.carried: dict[Cell, list[Cell]] = {}
        self._evaluations = 0
        self._tolerances: dict[int, Fraction] = {}

    def _miss(self, cell: Cell) -> Fraction | None:
        """In steps, how far the cell stands above its formula."""
        if not cell.comparable:
            return None
        assert cell.number and cell.value
        number = self.ledger.mended.get(cell, cell.number.value)
        return (number - cell.value.number) / self.trial.step(cell)

    def _is_upset(self, cell: Cell) -> bool:
        miss = self._miss(cell)
        return miss is not None and abs(miss) >= self._tolerances[cell.column_index]

    def _tolerance(self, column: list[Cell]) -> Fraction:
        misses = sorted(abs(miss) for miss in map(self._miss, column) if miss is not None)
        if sum(miss < 1 for miss in misses) >= _ROUNDED_SHARE * len(misses):
            return Fraction(1)
        return max(Fraction(1), _QUARTILES_ALLOWED * misses[len(misses) // 4])

    def _read_as(self, source: Cell, number: Fraction | None, cells: list[Cell]) -> None:
        self.ledger.mend(source, number)
        self._evaluations += len(cells)
        for cell in cells:
            self.trial.place(cell, cell.row_argument, cell.column_argument)

    def _solve(self, source: Cell, witness: Cell) -> Fraction | None:
        """What `source` must read for `witness` to be just as printed, by the secant rule."""
        assert source.number and source.precision
        unit, last, last_miss = source.precision.unit, source.number.value, self._miss(witness)
        number = last + _FIRST_PROBE * unit
        for _ in range(_SOLVING_ROUNDS):
            self._read_as(source, number, [witness])
            miss = self._miss(witness)
            if miss is None or last_miss is None or miss == last_miss:
                break
            better = round((number - miss * (number - last) / (miss - last_miss)) / unit) * unit
            if better in (number, last):
                return better
            last, last_miss, number = number, miss, better
        return None

    def _least_altered(self, source: Cell, number: Fraction, witness: Cell) -> Fraction:
        """A rounded `witness` allows readings near `number` too, and one may spare the last figures."""
        assert source.number and source.precision
        printed = source.number.value
        for places in range(_MOST_FIGURES_SPARED, 0, -1):
            grain = source.precision.unit * 10**places
            nearby = printed + round((number - printed) / grain) * grain
            if nearby not in (printed, number):
                self._read_as(source, nearby, [witness])
                if (miss := self._miss(witness)) is not None and 2 * abs(miss) <= 1:
                    return nearby
        return number

    def _readings(self, source: Cell, upset: list[Cell]) -> Iterator[Fraction]:
        assert source.precision
        unit = source.precision.unit
        if source in upset and source.value:
            yield round(source.value.number / unit) * unit
        # The cell that is most upset is the one that pins the number down best.
        witness = max(
            (c for c in upset if c is not source), key=lambda c: abs(self._miss(c) or Fraction(0))
        )
        solved = self._solve(source, witness)
        if solved is not None:
            yield from (solved, solved - unit, solved + unit)

    def _try(self, source: Cell) -> Slip | None:
        """The best reading of `source`, if it mends enough relations and upsets none."""
        assert source.number and source.precision
        dependents = _in_order(self.ledger.dependents(source))
        checked = [cell for cell in dict.fromkeys([*dependents, source]) if cell.comparable]
        upset = [cell for cell in checked if self._is_upset(cell)]
        if len(upset) < _LEAST_MENDED or source.precision.is_exact:
            return None
        # Where relations hold only to the last place, a change of one unit is no slip.
        exact = all((self._miss(cell) or 0).denominator == 1 for cell in checked)
        least_change = source.precision.unit * (1 if exact else 2)
        before = [(cell, cell.value, cell.obstacle) for cell in dependents]
        worst = sorted(upset, key=lambda cell: -abs(self._miss(cell) or Fraction(0)))[
            :_CELLS_PROBED
        ]
        attempts = []
        for number in list(self._readings(source, upset)):
            if abs(number - source.number.value) < least_change:
                continue
            self._read_as(source, number, [cell for cell in worst if cell in dependents])
            if sum(not self._is_upset(cell) for cell in worst) < _LEAST_MENDED:
                continue
            self._read_as(source, number, dependents)
            still = {cell for cell in checked if not cell.comparable or self._is_upset(cell)}
            if still <= set(upset) and len(upset) - len(still) >= _LEAST_MENDED:
                spread = sum((self._miss(cell) or 0) ** 2 for cell in checked if cell not in still)
                attempts.append((len(still), spread, number, frozenset(upset) - still))
        self.ledger.mend(source, None)
        for cell, value, obstacle in before:
            cell.value, cell.obstacle = value, obstacle
        if not attempts:
            return None
        _, _, number, mended = min(attempts, key=lambda attempt: attempt[:3])
        return Slip(source, number, mended)

    def _is_a_simple_slip(self, slip: Slip) -> bool:
        assert slip.cell.number and slip.cell.precision
        return (
            diagnose(slip.cell.number, slip.number, slip.cell.precision, ())
            != Diagnosis.UNEXPLAINED
        )

    def trace(self) -> None:
        columns = [column for column in self.witness.columns if column]
        self._tolerances = {column[0].column_index: self._tolerance(column) for column in columns}
        self._trace_at_these_tolerances()
        self._note_carried_slips()
        # A slip near the end of a sum upsets the whole column, which then seems to scatter.
        for column in columns:
            if self._is_mostly_off(column):
                self._tolerances[column[0].column_index] = Fraction(1)
        self._trace_at_these_tolerances(least=Fraction(1, 2))

    def measure_play(self) -> None:
        """In the columns that miss, move each printed operand by half its last place."""
        missing = {c.column_index for c in self.witness.cells if round(self._miss(c) or 0)}
        own = {c for c in self.witness.cells if c.comparable and c.column_index in missing}
        uses = [(source, cell) for source, by in self.ledger.readers.items() for cell in by & own]
        if sum(n * n for n in Counter(cell for _, cell in uses).values()) > _MOST_OPERANDS_READ:
            return
        for source, cell in uses:
            assert source.number and source.precision and cell.value
            value, mended = cell.value, self.ledger.mended.get(source)
            if not source.precision.is_exact:
                number = source.number.value if mended is None else mended
                self._read_as(source, number + source.precision.unit / 2, [cell])
                move = (cell.value or value).number - value.number
                cell.play += (abs(move),)
                if source.value and not source.obstacle:
                    halves = (source.value.number - number) / (source.precision.unit / 2)
                    so_far = value.number if cell.unrounded is None else cell.unrounded
                    cell.unrounded = so_far + halves * move
                self.ledger.mend(source, mended)
                cell.value, cell.obstacle = value, None

    def _is_mostly_off(self, column: list[Cell]) -> bool:
        misses = [abs(miss) for miss in map(self._miss, column) if miss is not None]
        return sum(miss >= 1 for miss in misses) > _ROUNDED_SHARE * len(misses)

    def _trace_at_these_tolerances(self, least: Fraction = Fraction(0)) -> None:
        """`least` is the share of all upset cells that a slip must mend."""
        upset = {cell for cell in self.witness.cells if self._is_upset(cell)}
        if len(upset) < _LEAST_MENDED:
            return
        needed = max(Fraction(_LEAST_MENDED), least * len(upset))
        candidates = []
        for source in [cell for cell in self.ledger.readers if cell not in self.ledger.mended]:
            if self._evaluations > _MOST_EVALUATIONS:
                break
            if len(upset & {source, *self.ledger.dependents(source)}) >= needed:
                slip = self._try(source)
                if slip and len(slip.mended) >= needed:
                    candidates.append(slip)
        candidates.sort(key=lambda slip: (-len(slip.mended), not self._is_a_simple_slip(slip)))
        explained: set[Cell] = set()
        for slip in candidates:
            if slip.mended & explained:
                continue
            explained |= slip.mended
            rivals = tuple(
                other.cell
                for other in candidates
                if other is not slip
                and other.mended == slip.mended
                and self._is_a_simple_slip(other) == self._is_a_simple_slip(slip)
            )
            self.slips.append(Slip(slip.cell, slip.number, slip.mended, rivals))
            self._read_as(slip.cell, slip.number, _in_order(self.ledger.dependents(slip.cell)))

    def _note_carried_slips(self) -> None:
        """A wrong cell whose dependents agree with it was wrong before they were computed."""
        for source in list(self.ledger.readers):
            if source in self.ledger.mended or self._evaluations > _MOST_EVALUATIONS:
                continue
            if not source.comparable or not self._is_upset(source):
                continue
            assert source.value
            dependents = _in_order(self.ledger.dependents(source) - {source})
            agreeing = [c for c in dependents if c.comparable and not self._is_upset(c)]
            self._read_as(source, source.value.number, dependents)
            if carrying := [cell for cell in agreeing if self._is_upset(cell)]:
                self.carried[source] = carrying
            self._read_as(source, None, dependents)


def record_slips(traced: Traced, formulas: FormulaTable) -> list[Finding]:
    """Once the cells have their statuses, say where each slip lies and whose it is."""
    ledger = formulas.ledger
    for cell, carrying in traced.carried.items():
        if cell.status == Status.ERROR:
            cell.origin = Origin.AUTHOR
            into = _listed(_names(carrying, formulas))
            cell.add_note(f"carried into {into}, so it is the author's slip")
    findings = [found for slip in traced.slips if (found := _record_slip(slip, formulas))]
    for cell in {reader for readers in ledger.readers.values() for reader in readers}:
        is_placed = cell in ledger.mended or (cell.number and cell.number.glyph)
        if cell.status == Status.ERROR and cell.origin == Origin.UNKNOWN and not is_placed:
            cell.add_note(MAY_LIE_IN_A_TERM)
    return findings


def _names(cells: list[Cell], formulas: FormulaTable) -> list[CellName]:
    return [formulas.ledger.homes.get(cell, formulas).name_of(cell) for cell in cells]


def _record_slip(slip: Slip, formulas: FormulaTable) -> Finding | None:
    """A slip that lies in one cell of this table is that cell's verdict, and no finding."""
    source, dependents = slip.cell, _in_order(slip.mended - {slip.cell})
    assert source.number and source.precision
    homes, reading = formulas.ledger.homes, source.precision.write(slip.number)
    upset, sources = _names(dependents, formulas), _names([source, *slip.rivals], formulas)

    def own(cells: list[Cell]) -> list[Cell]:
        return [cell for cell in cells if homes.get(cell, formulas) is formulas]

    for cell in dependents:
        cell.add_note(f"checked with {reading} for {source.printed} in {sources[0]}")
    if slip.rivals:
        return UnplacedSlip(upset, sources, cells=own([source, *slip.rivals, *dependents]))
    if homes[source] is not formulas:
        return SlipInAnotherTable(upset, sources, source.printed, reading, cells=own(dependents))
    if source.status != Status.ERROR:
        source.status, source.expected, source.note = Status.ERROR, slip.number, ""
        source.diagnosis = diagnose(source.number, slip.number, source.precision, ())
        source.obstacle, source.suspect = None, False
    source.origin = Origin.COPYIST
    source.add_note(f"{_listed(upset)} went by {reading}, so the slip came afterwards")
    return None
