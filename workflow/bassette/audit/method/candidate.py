"""What the search asks of a way of computing, and what it gives each way to work from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache

from bassette.audit.formulas.formula import Formula
from bassette.audit.formulas.lookups import InTable
from bassette.audit.formulas.model import Model
from bassette.audit.formulas.work import Budget
from bassette.audit.method.trial import Trial, model_at
from bassette.audit.notation.rivals import AsPrinted
from bassette.support.expressions import Expression
from bassette.table.cells import Cell, Uncomputable
from bassette.table.terms import MethodKind, Origin

_NUMBER_WORDS = "no one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_PENNY = Fraction(1, 240)

# A cell's value as the author had it before the last rounding, or None if it was found directly.
Result = Callable[[Cell], Fraction | None]


@dataclass(frozen=True)
class Attribution:
    """What the cells after a wrong one say of it."""

    origin: Origin
    note: str


@dataclass(frozen=True)
class Candidate:
    kind: MethodKind
    manner: str  # in words, to begin a sentence
    bits: float  # that it takes to pick it out from all of its kind: the price of its freedom
    result: Result
    setting: Fraction | int | None = None  # by which a user may state it, such as its places
    # Known once `result` has been asked about the cells.
    slips: dict[Cell, Attribution] = field(default_factory=dict)


DIRECT = Candidate(MethodKind.DIRECT, "Computing directly", 0.0, lambda cell: None)


@dataclass(frozen=True)
class Hints:
    """What a way of computing may go by, to propose fewer candidates."""

    setting: Fraction | None = None  # that the user states
    telling: Sequence[Cell] = ()  # that a candidate has to mend
    is_idle: Callable[[Result], bool] = lambda result: False  # whether it leaves those as they are
    upwards: bool = False  # for a way that makes each entry from its neighbour


def counted(count: int, noun: str) -> str:
    number = _NUMBER_WORDS[count] if count < len(_NUMBER_WORDS) else str(count)
    return f"{number} {noun}" if count == 1 else f"{number} {noun}s"


def formula_of(model: Model) -> Formula | None:
    if isinstance(model, AsPrinted):
        return formula_of(model.model)
    own = model.formulas.by_column[model.column_index] if isinstance(model, InTable) else model
    return own if isinstance(own, Formula) else None


def _with_formula(model: Model, formula: Formula) -> Model:
    if isinstance(model, AsPrinted):
        return AsPrinted(_with_formula(model.model, formula), model.notation)
    if isinstance(model, InTable):
        return InTable(model.formulas, model.column_index, instead=formula)
    return formula


@dataclass
class ColumnGroup:
    """Some `columns` that share a model, with their values recomputed and their steps settled."""

    columns: list[list[Cell]]
    trial: Trial
    budget: Budget

    def __post_init__(self) -> None:
        self.cells = [cell for column in self.columns for cell in column if cell.comparable]
        self.model = self.trial.models[self.cells[0].column_index]
        self.formula = formula_of(self.model)
        precision = self.cells[0].precision
        assert precision
        # A last place that no power of ten reaches is a sixtieth, or a penny.
        self.base = 60 if precision.unit.denominator % 3 == 0 else 10
        self.is_in_pence = precision.unit == _PENNY

    def by_tree(self, tree: Expression) -> Result:
        """The results of computing `tree` in place of the formula."""
        assert self.formula
        model = _with_formula(self.model, self.formula.rewritten(tree, self.budget))

        @cache
        def result(cell: Cell) -> Fraction | None:
            try:
                value = model_at(model, cell).value(
                    cell.row_argument, cell.column_argument, self.trial.grid
                )
            except Uncomputable:
                return None
            return value.number if value else None

        return result
