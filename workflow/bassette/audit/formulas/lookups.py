"""A witness as its formulas see it: which one serves each cell, and what the other cells hold."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from bassette.audit.formulas import arithmetic
from bassette.audit.formulas.arithmetic import Real
from bassette.audit.formulas.formula import FURTHER_LABELS, OTHER_COLUMNS, Formula, FormulaSet
from bassette.audit.formulas.model import Model
from bassette.audit.formulas.program import (
    NEIGHBOURS,
    RUNS,
    Reference,
    Scope,
    parts_of,
    term_counters,
)
from bassette.audit.formulas.work import Budget, Forecast, Meter
from bassette.errors import InputError, quoted
from bassette.support.exact import Rational
from bassette.support.expressions import Operation
from bassette.table.cells import (
    NO_FORMULA,
    Cell,
    CellGrid,
    NoFormula,
    Uncomputable,
    Undefined,
    Value,
)
from bassette.table.headings import HeadingsAsRead, columns_headed, positions_in
from bassette.table.notation.labels import numbers_in
from bassette.table.notation.plain import is_blank, is_dash
from bassette.table.transcription import Transcription

_TOTAL_LABEL = re.compile(r"\b(totals?|sum|summa|somme)\b", re.IGNORECASE)
_MEAN_LABEL = re.compile(r"\b(means?|averages?)\b", re.IGNORECASE)
_CARRIED = re.compile(r"\W*(carried|brought) (forward|over|up|down)\b", re.IGNORECASE)
_SUMS = {Operation(name, ()) for name in ("total", *RUNS)}
# A row by its place from the top, and perhaps only some of its cells: `row @12 under @2, @4`.
_ROW_AT = re.compile(r"row @(\d{1,9})(?: under (@.+))?")
_CELLS_NAMED_IN_A_CYCLE = 6

# From the name or number that a formula gives it, another table.
OtherTables = Callable[[str | Fraction, "Ledger"], "FormulaTable"]


class Relative(NamedTuple):
    """Another table, which a formula uses."""

    key: Hashable  # the same whenever the table is
    name: str
    read: Callable[[], Transcription]
    model: Model | None
    labels: Mapping[str, Rational]
    relatives: "Relatives"  # the tables that it uses in turn


# From the name or number that a formula gives it, that table.
Relatives = Callable[[str | Fraction], Relative]


class CellName(NamedTuple):
    """A cell by its labels, and by its table's name if that is not the one being audited."""

    row: str
    column: str
    table: str

    def __str__(self) -> str:
        where = f" of {self.table}" if self.table else ""
        return f"row {quoted(self.row)} under {quoted(self.column)}{where}"


class OffTheTable(Undefined):
    """The formula needs a row or a column that the table doesn't have."""


class _Place(NamedTuple):
    formulas: "FormulaTable"
    cell: Cell


class _Needed(Exception):
    """Compute this cell first. A long column would be too deep for recursion."""

    def __init__(self, place: _Place) -> None:
        self.place = place


@dataclass
class Ledger:
    """What one audit's formulas have asked of the cells, across all the tables that they use."""

    budget: Budget = field(default_factory=Budget)
    other_tables: dict[object, "FormulaTable"] = field(
        default_factory=dict
    )  # the other tables, once opened
    # The cells whose formulas use a cell's printed number, and those that use its computed one.
    readers: dict[Cell, set[Cell]] = field(default_factory=lambda: defaultdict(set))
    users: dict[Cell, set[Cell]] = field(default_factory=lambda: defaultdict(set))
    homes: dict[Cell, "FormulaTable"] = field(default_factory=dict)  # of the cells that are read
    mended: dict[Cell, Fraction] = field(default_factory=dict)  # what to read in their place
    computed: dict[tuple[_Place, int], Real | Uncomputable] = field(default_factory=dict)
    on_a_dash: dict[Cell, Uncomputable] = field(default_factory=dict)  # taken for nought
    resolving: bool = False

    def mend(self, cell: Cell, number: Fraction | None) -> None:
        """From now on formulas read `number` there, or with None the printed one again."""
        self.mended.pop(cell, None)
        if number is not None:
            self.mended[cell] = number
        self.computed.clear()

    def dependents(self, cell: Cell) -> set[Cell]:
        """Every cell whose value follows from this one's printed number."""
        found, waiting = set(), list(self.readers.get(cell, ()))
        while waiting:
            if (dependent := waiting.pop()) not in found:
                found.add(dependent)
                waiting += self.users.get(dependent, ())
        return found


class FormulaTable:
    """`grid` has the `table`'s cells, with their arguments. `name` is the table's in messages."""

    def __init__(
        self,
        table: Transcription,
        grid: list[list[Cell]],
        model: Model | None,
        ledger: Ledger,
        other_tables: OtherTables | None = None,
        name: str = "",
    ) -> None:
        self.table, self.grid, self.ledger, self.name = table, grid, ledger, name
        self._other_tables = other_tables
        self._columns_by_heading: dict[str | Fraction, int] = {}
        self._labels_by_heading: dict[str | Fraction, int | None] = {}
        # What to read in place of a further label that is wrong, by its row and its part.
        self.mended_labels: dict[tuple[int, int], Fraction] = {}
        self.as_read = HeadingsAsRead(table)
        self._assign(model)

    def _assign(self, model: Model | None) -> None:
        def charged(one: Model | None) -> Model | None:
            return one.charged_to(self.ledger.budget) if isinstance(one, Formula) else one

        self.model = model
        named = dict(model.by_heading) if isinstance(model, FormulaSet) else {}
        rest = named.pop(OTHER_COLUMNS, None) if isinstance(model, FormulaSet) else model
        self.by_column = [charged(rest)] * len(self.table.columns)
        self.by_row: dict[int, dict[int, Model | None]] = {}  # and then by column
        every_column = range(len(self.table.columns))
        taken: dict[int, str] = {}
        as_named = self.table.as_named
        for heading, formula in named.items():
            if place := _ROW_AT.fullmatch(heading):
                i, names = int(place[1]) - 1, place[2].split(",") if place[2] else ()
                if not 0 <= i < len(self.table.rows):
                    count = len(self.table.rows)
                    raise InputError(f"There is no row @{i + 1}: the rows are @1 to @{count}.")
                columns = [j for name in names for j in self.as_read(name.strip())] or every_column
                self.by_row.setdefault(i, {}).update(dict.fromkeys(columns, charged(formula)))
                continue
            is_a_column = positions_in(heading) or columns_headed(heading, as_named.columns)
            # A table may have its totals both at the foot and at the side.
            adds_up = positions_in(heading) is None and not _SUMS.isdisjoint(formula.lookups)
            rows = columns_headed(heading, as_named.rows) if adds_up or not is_a_column else []
            for i in rows:
                self.by_row[i] = dict.fromkeys(every_column, charged(formula))
            for j in self.as_read(heading) if is_a_column or not rows else ():
                if named[taken.setdefault(j, heading)].tree != formula.tree:
                    raise InputError(
                        f"The column {quoted(self.table.columns[j])} has two formulas, "
                        f"for {quoted(taken[j])} and for {quoted(heading)}."
                    )
                self.by_column[j] = charged(formula)

    def with_parameter(self, name: str, value: Fraction) -> "FormulaTable":
        # Computed values are kept by formulas, so the copy can share the ledger.
        changed = copy(self)
        changed._assign(self.model.with_parameter(name, value) if self.model else None)
        return changed

    def on(self, grid: list[list[Cell]], ledger: Ledger) -> "FormulaTable":
        """The same formulas, reading the cells of `grid` and writing in another `ledger`."""
        changed = copy(self)
        changed.grid, changed.ledger = grid, ledger
        vars(changed).pop("_cells", None)
        changed._assign(self.model)
        return changed

    def model_of(self, cell: Cell) -> Model | None:
        j = cell.column_index
        return self.by_row[cell.row_index][j] if self.is_by_row(cell) else self.by_column[j]

    def is_by_row(self, cell: Cell) -> bool:
        """Whether its formula was given for its row, and not for its column."""
        return cell.column_index in self.by_row.get(cell.row_index, ())

    def refuse_too_many_terms(self) -> None:
        """Before any is computed, which could take minutes."""
        models = (*self.by_column, *(m for row in self.by_row.values() for m in row.values()))
        formulas = {id(model): model for model in models if isinstance(model, Formula)}
        counters = {key: term_counters(formula.tree) for key, formula in formulas.items()}
        totals = {key: _totals_in(formula) for key, formula in formulas.items()}
        if not any(counters.values()) and not any(totals.values()):
            return
        forecast = Forecast()
        for cell in self._cells.values():
            if (key := id(self.model_of(cell))) not in formulas:
                continue
            forecast.terms_in_cell = 0
            forecast.add(totals[key] * cell.row_index, 1)
            formula = self.with_further_labels(formulas[key], cell.row_index)
            try:
                names = formula.names_at(cell.row_argument, cell.column_argument)
            except Uncomputable:
                continue
            for counter in counters[key]:
                counter(
                    Scope(names, Meter(None), _AsPrinted(_View(_Place(self, cell), 1))), forecast
                )

    def column_models(self) -> list[Model]:
        """A model that needs only a cell's two arguments is given as it is."""
        return [
            model if model and not self.by_row and not _needs_its_place(model) else InTable(self, j)
            for j, model in enumerate(self.by_column)
        ]

    @cached_property
    def _cells(self) -> dict[tuple[int, int], Cell]:
        return {(c.row_index, c.column_index): c for row in self.grid for c in row if c.attested}

    @cached_property
    def _rows_by_argument(self) -> dict[Fraction | None, list[int]]:
        rows = defaultdict(list)
        for row in filter(None, self.grid):
            rows[row[0].row_argument].append(row[0].row_index)
        return rows

    @cached_property
    def _column_arguments(self) -> dict[int, Fraction | None]:
        return {cell.column_index: cell.column_argument for row in self.grid for cell in row}

    def other(self, name: str | Fraction) -> "FormulaTable":
        if self._other_tables is None:
            raise InputError("A formula can use another table only when files are audited.")
        return self._other_tables(name, self.ledger)

    def column(self, heading: str | Fraction) -> int:
        if heading not in self._columns_by_heading:
            if isinstance(heading, str):
                found = [self.as_read.only(heading)]
            else:
                found = [j for j, number in self._column_arguments.items() if number == heading]
            if len(found) != 1:
                raise OffTheTable(f"the formula needs one column headed {heading}")
            self._columns_by_heading[heading] = found[0]
        return self._columns_by_heading[heading]

    def label_headed(self, heading: str | Fraction) -> int | None:
        """Which of a row's labels stands under a heading that no column of entries has."""
        if heading == "":
            return None
        if heading not in self._labels_by_heading:
            table, found = self.table.as_named, []
            if isinstance(heading, str) and (span := positions_in(heading)):
                found = [k for k, place in enumerate(table.label_positions) if place == span[0]]
            elif isinstance(heading, str) and not columns_headed(heading, table.columns):
                found = columns_headed(heading, table.label_headings or [table.corner])
            self._labels_by_heading[heading] = found[0] if len(found) == 1 else None
        return self._labels_by_heading[heading]

    def label(self, cell: Cell, k: int, reference: Reference) -> Fraction:
        if reference.function != "printed":
            raise InputError(f"{quoted(str(reference.heading))} heads labels: use printed() there.")
        if reference.row is not None:
            cell = self.grid[self.row(reference.row)][0]
        number = cell.row_argument
        if k:
            numbers = self.further_label(cell.row_index, k)
            number = numbers[0] if len(numbers) == 1 else None
        if number is None:
            raise Uncomputable(f"the row has no one number under {quoted(str(reference.heading))}")
        return number

    def row(self, argument: Fraction | None) -> int:
        found = self._rows_by_argument.get(argument, []) if argument is not None else []
        if len(found) > 1:
            raise Uncomputable(f"the formula needs row {argument}, and several are labelled so")
        if not found:
            raise OffTheTable(f"the formula needs row {argument}, which isn't there")
        return found[0]

    def cell(self, row_index: int, column_index: int) -> Cell:
        if (row_index, column_index) not in self._cells:
            raise OffTheTable("the formula needs a cell that isn't listed")
        return self._cells[row_index, column_index]

    def is_total_row(self, i: int) -> bool:
        label = self.table.rows[i]  # a sum that is brought forward to the first row is a term
        return i in self.by_row or bool(_TOTAL_LABEL.search(label) or (i and _CARRIED.match(label)))

    def is_total_column(self, j: int) -> bool:
        return bool(_TOTAL_LABEL.search(self.table.columns[j]))

    def is_summary_row(self, i: int) -> bool:
        return self.is_total_row(i) or bool(_MEAN_LABEL.search(self.table.rows[i]))

    def is_summary_column(self, j: int) -> bool:
        return self.is_total_column(j) or bool(_MEAN_LABEL.search(self.table.columns[j]))

    def name_of(self, cell: Cell) -> CellName:
        row, column = self.table.rows[cell.row_index], self.table.columns[cell.column_index]
        return CellName(row, column, self.name)

    def further_label(self, i: int, k: int) -> list[Fraction]:
        """The numbers that part `k` of the row's label may stand for."""
        if (i, k) in self.mended_labels:
            return [self.mended_labels[i, k]]
        return numbers_in(self.table.label_parts[i][k], self.table.decimal)

    def with_further_labels(self, formula: Formula, row_index: int) -> Formula:
        parts = self.table.label_parts[row_index] if self.table.label_parts else ()
        for name, k in zip(FURTHER_LABELS, range(1, len(parts)), strict=False):
            if name in formula.further_labels and (numbers := self.further_label(row_index, k)):
                formula = formula.with_parameter(name, max(numbers))
        return formula


def _totals_in(formula: Formula) -> int:
    """How often it adds up the rows above a cell, in the cell's own table."""
    return sum(
        isinstance(part, Operation) and part.name == "total" and len(part.operands) <= 1
        for part in parts_of(formula.tree)
    )


def _needs_its_place(model: Model) -> bool:
    return isinstance(model, Formula) and bool(model.lookups or model.further_labels)


@dataclass(frozen=True)
class InTable:
    """One column's model, where that depends on the row's position as well as on its argument."""

    formulas: FormulaTable
    column_index: int
    cell: Cell | None = None
    instead: Formula | None = None  # of the column's own formula

    def at(self, cell: Cell) -> "InTable":
        return InTable(self.formulas, cell.column_index, cell, self.instead)

    @property
    def description(self) -> str:
        model = self.formulas.by_column[self.column_index]
        return model.description if model else NO_FORMULA

    @property
    def parameters(self) -> dict[str, Fraction | None]:
        return dict(self.formulas.model.parameters) if self.formulas.model else {}

    def with_parameter(self, name: str, value: Fraction) -> "InTable":
        return replace(self, formulas=self.formulas.with_parameter(name, value))

    def value(self, row: Fraction | None, col: Fraction | None, grid: int) -> Value | None:
        assert self.cell
        model = self.formulas.model_of(self.cell)
        if self.instead and not self.formulas.is_by_row(self.cell):
            model = self.instead
        if model is None:
            raise NoFormula(NO_FORMULA)
        if not isinstance(model, Formula):
            return model.value(row, col, grid)
        formula = self.formulas.with_further_labels(model, self.cell.row_index)
        return formula.value(row, col, grid, _View(_Place(self.formulas, self.cell), grid))


class Handover:
    """Copies of a witness's cells, and of all that its `formulas` have noted about them.

    A stage of the audit works on these, and so leaves the stage before it as it was.
    """

    def __init__(self, witness: CellGrid, formulas: FormulaTable) -> None:
        self._original, self.witness = witness, witness.copy()
        self._tables: dict[FormulaTable, FormulaTable] = {}
        old, new = formulas.ledger, Ledger(copy(formulas.ledger.budget))
        self._ledger = new
        self.formulas = self._table(formulas)
        new.other_tables = {key: self._table(table) for key, table in old.other_tables.items()}
        for found, kept in ((old.readers, new.readers), (old.users, new.users)):
            kept.update((self.cell(one), set(map(self.cell, by))) for one, by in found.items())
        new.homes = {self.cell(cell): self._table(home) for cell, home in old.homes.items()}
        new.mended = {self.cell(cell): number for cell, number in old.mended.items()}
        new.computed = {
            (_Place(self._table(table), self.cell(cell)), bits): outcome
            for ((table, cell), bits), outcome in old.computed.items()
        }

    def cell(self, cell: Cell) -> Cell:
        """Its copy. The cells of other tables are only read, and so are shared."""
        return self._copies.get(cell, cell)

    @cached_property
    def _copies(self) -> dict[Cell, Cell]:
        originals, copies = (chain(*one.grid) for one in (self._original, self.witness))
        return dict(zip(originals, copies, strict=True))

    def model(self, model: Model) -> Model:
        if isinstance(model, InTable):
            return replace(model, formulas=self._table(model.formulas))
        return model.charged_to(self._ledger.budget) if isinstance(model, Formula) else model

    def _table(self, table: FormulaTable) -> FormulaTable:
        if table not in self._tables:
            grid = self.witness.grid if table.grid is self._original.grid else table.grid
            self._tables[table] = table.on(grid, self._ledger)
        return self._tables[table]


@dataclass(frozen=True)
class _View:
    """The other cells, as seen from one."""

    own: _Place
    grid: int

    def look_up(self, reference: Reference, scope: Scope) -> Real:
        home, cell = self.own
        if reference.function in RUNS:
            return self._run(reference, scope)
        if reference.function in NEIGHBOURS:
            return self._neighbour(reference)
        formulas = home if reference.table is None else home.other(reference.table)
        if (k := formulas.label_headed(reference.heading)) is not None and formulas is home:
            return formulas.label(cell, k, reference)
        if reference.heading != "":
            j = formulas.column(reference.heading)
        elif formulas is home:
            j = cell.column_index
        else:
            j = formulas.column(home.table.columns[cell.column_index])
        if reference.function == "total":
            return self._total(
                formulas, j, scope, is_own=formulas is home and reference.heading == ""
            )
        row = cell.row_argument if reference.row is None else reference.row
        model = formulas.by_column[j]
        if reference.function == "computed" and model and not _needs_its_place(model):
            return self._anywhere(model, row, formulas._column_arguments.get(j), scope)
        own_row = formulas is home and row == cell.row_argument
        place = _Place(formulas, formulas.cell(cell.row_index if own_row else formulas.row(row), j))
        return self._printed(place) if reference.function == "printed" else self._computed(place)

    def _printed(self, place: _Place) -> Fraction:
        formulas, cell = place
        ledger = self.own.formulas.ledger
        if cell.number is None or (cell.row_index, cell.column_index) in formulas.table.unsure:
            kind = OffTheTable if is_blank(cell.printed) else Uncomputable
            obstacle = kind(f"the formula needs a number in {formulas.name_of(cell)}")
            if not is_dash(cell.printed) or cell.row_index != self.own.cell.row_index:
                raise obstacle
            ledger.on_a_dash[self.own.cell] = obstacle
            return Fraction(0)
        ledger.readers[cell].add(self.own.cell)
        ledger.homes[cell] = formulas
        return ledger.mended.get(cell, cell.number.value)

    def _total(self, formulas: FormulaTable, j: int, scope: Scope, is_own: bool) -> Fraction:
        """Down a column. But in a column of totals, a cell's own is that of the entries beside it."""
        i = self.own.cell.row_index
        if is_own and formulas.is_total_column(j) and not formulas.is_total_row(i):
            places = [(i, k) for k in range(j) if not formulas.is_total_column(k)]
        else:
            stop = i if formulas is self.own.formulas else len(formulas.table.rows)
            places = [(k, j) for k in range(stop) if not formulas.is_total_row(k)]
        return sum(self._entries(formulas, places, scope), Fraction(0))

    def _run(self, reference: Reference, scope: Scope) -> Fraction:
        """Up from a row's formula and left from a column's, so far or else to the last total."""
        formulas, cell = self.own
        i, j = cell.row_index, cell.column_index
        is_down = formulas.is_by_row(cell)
        stop, is_summary = (
            (i, formulas.is_summary_row) if is_down else (j, formulas.is_summary_column)
        )
        if reference.heading:
            start = stop - int(reference.heading)
        else:
            start = next(filter(is_summary, reversed(range(stop))), -1) + 1
        places = [(k, j) if is_down else (i, k) for k in range(max(start, 0), stop)]
        if start < 0 or not (terms := self._entries(formulas, places, scope)):
            raise OffTheTable("the formula needs entries that aren't there")
        return sum(terms, Fraction(0)) / (len(terms) if reference.function == "mean" else 1)

    def _neighbour(self, reference: Reference) -> Fraction:
        formulas, cell = self.own
        i, rows = cell.row_index + NEIGHBOURS[reference.function], formulas.table.rows
        if not 0 <= i < len(rows) or formulas.is_summary_row(i):
            raise OffTheTable(f"the formula needs a row of entries {reference.function}")
        if (k := formulas.label_headed(reference.heading)) is not None:
            beside = next(iter(formulas.grid[i]), None) or formulas.cell(i, cell.column_index)
            return formulas.label(beside, k, replace(reference, function="printed"))
        j = cell.column_index if reference.heading == "" else formulas.column(reference.heading)
        return self._printed(_Place(formulas, formulas.cell(i, j)))

    def _entries(
        self, formulas: FormulaTable, places: list[tuple[int, int]], scope: Scope
    ) -> list[Fraction]:
        scope.meter.count_terms(len(places))
        scope.meter.work += len(places)
        cells = map(formulas._cells.get, places)
        entries = (cell for cell in cells if cell and not is_blank(cell.printed))
        return [self._printed(_Place(formulas, cell)) for cell in entries]

    def _anywhere(
        self, model: Model, row: Fraction | None, col: Fraction | None, scope: Scope
    ) -> Real:
        """A model that uses no other cell has a value beyond the table's rows too."""
        if isinstance(model, Formula):
            return model.evaluate(Scope(model.names_at(row, col), scope.meter))
        value = model.value(row, col, self.grid)
        if value is None:
            raise Undefined("the formula needs a value that doesn't exist")
        return value.number if value.exact else arithmetic.enclose(value.number)

    def _computed(self, place: _Place) -> Real:
        ledger = self.own.formulas.ledger
        if place.formulas.model_of(place.cell) is None:
            raise InputError(
                f"computed() asks for {place.formulas.name_of(place.cell)}, which has no formula: "
                "give it one, or use printed()."
            )
        ledger.users[place.cell].add(self.own.cell)
        key = place, arithmetic.intervals.prec
        if key not in ledger.computed:
            if ledger.resolving:
                raise _Needed(place)
            self._resolve(place)
        found = ledger.computed[key]
        if isinstance(found, Uncomputable):
            raise type(found)(str(found))
        return found

    def _resolve(self, wanted: _Place) -> None:
        ledger, waiting = self.own.formulas.ledger, {wanted: None}
        ledger.resolving = True
        try:
            while waiting:
                place = next(reversed(waiting))
                try:
                    ledger.computed[place, arithmetic.intervals.prec] = self._outcome(place)
                    del waiting[place]
                except _Needed as needed:
                    if needed.place in waiting:
                        raise _cycle(list(waiting), needed.place) from None
                    waiting[needed.place] = None
        finally:
            ledger.resolving = False

    def _outcome(self, place: _Place) -> Real | Uncomputable:
        formulas, cell = place
        model, view = formulas.model_of(cell), _View(place, self.grid)
        assert isinstance(model, Formula)
        formula, meter = (
            formulas.with_further_labels(model, cell.row_index),
            Meter(formulas.ledger.budget),
        )
        try:
            try:
                names = formula.names_at(cell.row_argument, cell.column_argument)
                return formula.evaluate(Scope(names, meter, view))
            except OffTheTable:
                # A column that is made from itself starts from its first printed entry.
                return view._printed(place)
        except Uncomputable as obstacle:
            return type(obstacle)(str(obstacle))
        finally:
            meter.close()


@dataclass(frozen=True)
class _AsPrinted:
    """A view of printed numbers alone, for which nothing has to be computed."""

    view: _View

    def look_up(self, reference: Reference, scope: Scope) -> Real:
        if reference.function != "printed":
            raise Uncomputable("it is not computed yet")
        return self.view.look_up(reference, scope)


def _cycle(waiting: list[_Place], start: _Place) -> InputError:
    names = [str(formulas.name_of(cell)) for formulas, cell in waiting[waiting.index(start) :]]
    shown = names[:_CELLS_NAMED_IN_A_CYCLE]
    if len(names) > len(shown):
        shown.append("…")
    return InputError(
        f"The formulas form a cycle: {' needs '.join([*shown, names[0]])}. "
        "Use printed() at one of its steps."
    )
