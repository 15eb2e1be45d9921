"""Formulas in `row` and `col`, one for a table or one for each heading.

Each is evaluated closely enough that its rounding is certain.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from fractions import Fraction
from functools import lru_cache

from bassette.audit.formulas import arithmetic
from bassette.audit.formulas.arithmetic import CONSTANTS, SERIES, Real
from bassette.audit.formulas.model import require
from bassette.audit.formulas.program import (
    ARITIES,
    BY_LABEL,
    LOOKUPS,
    RUNS,
    USUAL_BITS,
    BallProgram,
    OtherCells,
    Program,
    Scope,
    ball_program,
    compile_tree,
    operations_in,
    parts_of,
)
from bassette.audit.formulas.work import Budget, Meter
from bassette.errors import InputError, quoted
from bassette.support.exact import Rational, from_lowest_terms
from bassette.support.expressions import Expression, Operation, Text, parse
from bassette.table.cells import NO_FORMULA, NoFormula, Uncomputable, Undefined, Value
from bassette.table.notation.numbers import read_quantity, with_plain_numbers

# Where a row has several labels, `row` is the first and these are the others.
FURTHER_LABELS = ("row2", "row3")
_PRECISIONS = (USUAL_BITS, 768, 3400)  # bits
_LARGEST_RESULT = 10**1000
_LARGEST_BALL = arithmetic.enclose(Fraction(_LARGEST_RESULT))
_QUICK_BITS = 128
_QUICK_EXPONENTS = 3000  # binary places, past which the general way takes over
_SETTLED_BITS = 108  # of a value, that must be known
_INSEPARABLE = 10**400  # a ball narrower than one over this lies on its boundary
_AXES = {"row": "row", "col": "column"}

# One for all; or `HEADING: EXPR` several times and perhaps a bare one; or a set by heading.
Written = str | Iterable[str] | Mapping[str, str]
Parameters = Mapping[str, Rational | None]

OTHER_COLUMNS = "*"
_QUOTED = re.compile('"[^"]*"|“[^”]*”')


def free_names(tree: Expression) -> set[str]:
    if not isinstance(tree, Operation):
        return {tree} if isinstance(tree, str) else set()
    if tree.name not in SERIES:
        return set().union(*map(free_names, tree.operands))
    term, index, first, last = tree.operands
    if not isinstance(index, str) or index in _AXES:
        raise InputError(
            f"Write a {tree.name} as {tree.name}(term, k, first, last), with a new name for k."
        )
    return free_names(term) - {index} | free_names(first) | free_names(last)


def _lookups_in(tree: Expression) -> list[Operation]:
    return [p for p in parts_of(tree) if isinstance(p, Operation) and p.name in LOOKUPS]


def _constant_parts(tree: Expression) -> Iterator[Expression]:
    if not free_names(tree) - set(CONSTANTS) and not _lookups_in(tree):
        yield tree
    elif isinstance(tree, Operation):
        for operand in tree.operands:
            yield from _constant_parts(operand)


def read_formula(text: str) -> Expression:
    return parse(with_plain_numbers(text), ARITIES, taking_text=LOOKUPS)


@lru_cache(maxsize=256)
def _compiled(text: str) -> Program:
    """Kept apart from the Formula, which can then be pickled."""
    return compile_tree(read_formula(text))


@lru_cache(maxsize=256)
def _quick_way(text: str) -> BallProgram | None:
    return ball_program(read_formula(text))


def _is_a_count(tree: Expression) -> bool:
    return isinstance(tree, Fraction) and tree.denominator == 1 and tree > 0


def _table_named(lookup: Operation) -> str | Fraction | None:
    """The other table that a lookup names, once its arguments are seen to be in their places."""
    if lookup.name in RUNS and not all(map(_is_a_count, lookup.operands)):
        raise InputError(f"Write {lookup.name}(), or {lookup.name}(3) for the last 3 entries.")
    if lookup.name not in BY_LABEL:
        return None
    takes_row = lookup.name != "total"
    if takes_row and len(lookup.operands) > 1 and isinstance(lookup.operands[1], Text):
        raise InputError(
            f'Write {lookup.name}("HEADING", row), or {lookup.name}("HEADING", row, "TABLE").'
        )
    if len(lookup.operands) < LOOKUPS[lookup.name][-1]:
        return None
    table = lookup.operands[-1]
    if isinstance(table, Text):
        return table.text
    if isinstance(table, Fraction) and _is_a_count(table):
        return table
    raise InputError(
        f"In {lookup.name}(), give another table by its name in quotes, or by its number in the file."
    )


class Formula:
    """`parameters` are the other names that it may use. None marks one that is yet to be fitted.

    >>> Formula("(1 + col/100)**-row").value(Fraction(2), Fraction(5), grid=20000).number
    Fraction(400, 441)
    """

    def __init__(self, text: str, parameters: Mapping[str, Rational | None] | None = None) -> None:
        self.text, self.tree = text, read_formula(text)
        self.parameters = {
            name: None if value is None else read_quantity(value, f"The parameter {name}")
            for name, value in (parameters or {}).items()
        }
        names = free_names(self.tree)
        self.further_labels = [n for n in FURTHER_LABELS if n in names - set(self.parameters)]
        self.lookups = _lookups_in(self.tree)
        self.other_tables = [table for table in map(_table_named, self.lookups) if table]
        self.axes = [name for name in _AXES if name in names]
        self._operations = operations_in(self.tree)
        self._budget: Budget | None = None
        self._rewritten: Program | None = None
        self._is_plain = None not in self.parameters.values()  # and as its text says
        if unknown := sorted(names - {*_AXES, *FURTHER_LABELS, *CONSTANTS, *self.parameters}):
            raise InputError(
                f"The formula uses {quoted(unknown[0])}, but its variables are row and col: "
                "set another name with --set, or recover it with --fit."
            )
        if unused := sorted(set(self.parameters) - (names - set(_AXES))):
            raise InputError(f"The formula has no parameter {quoted(unused[0])}.")
        self._refuse_absurd_constants()

    def _refuse_absurd_constants(self) -> None:
        callers_bits, arithmetic.intervals.prec = arithmetic.intervals.prec, USUAL_BITS
        try:
            for part in _constant_parts(self.tree):
                try:
                    compile_tree(part)(Scope({}, Meter(None)))
                except (Undefined, arithmetic.Imprecise):
                    continue
        except arithmetic.TooLarge:
            raise InputError(
                f"The formula {quoted(self.text, 60)} makes a number too large to compute."
            ) from None
        finally:
            arithmetic.intervals.prec = callers_bits

    @property
    def description(self) -> str:
        known = (
            f"{name} = {value}" for name, value in self.parameters.items() if value is not None
        )
        return ", ".join([self.text, *known])

    def with_parameter(self, name: str, value: Fraction) -> "Formula":
        changed = copy(self)
        changed.parameters = self.parameters | {name: value}
        changed._is_plain = not self._rewritten and None not in changed.parameters.values()
        return changed

    def charged_to(self, budget: Budget) -> "Formula":
        """The same formula, with its work counted towards one audit's limit."""
        charged = copy(self)
        charged._budget = budget
        return charged

    def rewritten(self, tree: Expression, budget: Budget) -> "Formula":
        """Another way to compute it, in the same names, whose work is charged to `budget`."""
        changed = self.charged_to(budget)
        changed.tree, changed._rewritten, changed._is_plain = tree, compile_tree(tree), False
        return changed

    def names_at(self, row: Fraction | None, col: Fraction | None) -> dict[str, Fraction | None]:
        names = dict(self.parameters)
        for name in self.axes:
            names[name] = require(row if name == "row" else col, _AXES[name])
        for name in self.further_labels:
            if name not in names:
                raise Uncomputable(f"the row has no label with a number for {name}")
        return names

    def evaluate(self, scope: Scope) -> Real:
        """At the working precision, as a part of another cell's evaluation."""
        scope.meter.work += self._operations
        return (self._rewritten or _compiled(self.text))(scope)

    def value(
        self,
        row: Fraction | None,
        col: Fraction | None,
        grid: int,
        cells: OtherCells | None = None,
    ) -> Value:
        """As a Model's. `cells` answers the formula's lookups."""
        names, context = self.names_at(row, col), arithmetic.intervals
        if (
            self._is_plain
            and (quick := _quick_way(self.text))
            and (found := _quickly(quick, names, grid))
        ):
            return found
        meter = Meter(self._budget)
        scope, callers_bits = Scope(names, meter, cells), context.prec
        try:
            for bits in _PRECISIONS:
                context.prec, meter.terms = bits, 0
                try:
                    settled = _settle(self.evaluate(scope), grid, bits == _PRECISIONS[-1])
                except arithmetic.Imprecise:
                    continue
                if settled:
                    return settled
        except arithmetic.TooLarge:
            raise Uncomputable(
                "the formula makes a number too large or too small to compute"
            ) from None
        finally:
            context.prec = callers_bits
            meter.close()
        raise Undefined("the formula has no finite value here, or 1,000 digits don't settle it")


def _quickly(program: BallProgram, names: Mapping[str, Fraction | None], grid: int) -> Value | None:
    context = arithmetic.intervals
    callers_bits, context.prec = context.prec, _QUICK_BITS
    try:
        ball = program(names)
        if ball.rel_accuracy_bits() < _SETTLED_BITS or (ball * grid).contains_integer():
            return None
        mantissa, exponent = map(int, ball.mid().man_exp())
        if not -_QUICK_EXPONENTS < exponent < 0:
            return None
        return Value(from_lowest_terms(mantissa, 1 << -exponent), False)  # the mantissa is odd
    finally:
        context.prec = callers_bits


def _settle(result: Real, grid: int, last_try: bool) -> Value | None:
    """A ball's middle, if it is narrow and holds no rounding boundary."""
    if type(result) is Fraction:
        above, below = result.as_integer_ratio()
        if abs(above) > _LARGEST_RESULT and abs(above) > _LARGEST_RESULT * below:
            raise arithmetic.TooLarge
        return Value(result)
    if abs(result) > _LARGEST_BALL:
        raise arithmetic.TooLarge
    if result.rel_accuracy_bits() >= _SETTLED_BITS and not (result * grid).contains_integer():
        return Value(arithmetic.exactly(result.mid()), False)
    low, high = arithmetic.ends(result)
    boundary = Fraction(math.ceil(low * grid), grid)
    if boundary > high:
        return Value((low + high) / 2, exact=False) if last_try else None
    # No number of digits separates sin 30° from 1/2. After hundreds, they are taken as equal.
    if low == high or (last_try and (high - low) * _INSEPARABLE < 1):
        return Value(boundary)
    return None


def _split(text: str) -> tuple[str, str]:
    """At the last colon outside quotes, since a heading may hold one and a formula can't."""
    colon = _QUOTED.sub(lambda found: " " * len(found[0]), text).rfind(":")
    if colon < 0:
        return OTHER_COLUMNS, text
    heading = text[:colon].strip()
    if _QUOTED.fullmatch(heading):
        heading = heading[1:-1]
    return heading or OTHER_COLUMNS, text[colon + 1 :].strip()


def texts_by_heading(written: Written, noun: str = "formula") -> dict[str, str]:
    if isinstance(written, Mapping):
        return {str(heading) or OTHER_COLUMNS: text for heading, text in written.items()}
    texts: dict[str, str] = {}
    for heading, text in map(_split, [written] if isinstance(written, str) else written):
        if heading in texts and heading == OTHER_COLUMNS:
            raise InputError(f"Two {noun}s have no heading: put 'HEADING:' before one.")
        if heading in texts:
            raise InputError(f"There are two {noun}s for {quoted(heading)}.")
        texts[heading] = text
    return texts


class FormulaSet:
    """`texts` are by heading, and the one under OTHER_COLUMNS serves the rest.

    They share the `parameters`, of which each must be used by some formula.
    """

    def __init__(self, texts: Mapping[str, str], parameters: Parameters) -> None:
        self.by_heading: dict[str, Formula] = {}
        for heading, text in texts.items():
            names = free_names(read_formula(text))
            own = {name: value for name, value in parameters.items() if name in names}
            self.by_heading[heading] = Formula(text, own)
        if unused := sorted(set(parameters) - set(self.parameters)):
            raise InputError(f"No formula has the parameter {quoted(unused[0])}.")

    @property
    def parameters(self) -> dict[str, Fraction | None]:
        return {
            name: value
            for formula in self.by_heading.values()
            for name, value in formula.parameters.items()
        }

    @property
    def description(self) -> str:
        return "; ".join(
            f"{'the rest' if heading == OTHER_COLUMNS else heading}: {formula.description}"
            for heading, formula in self.by_heading.items()
        )

    def with_parameter(self, name: str, value: Fraction) -> "FormulaSet":
        changed = copy(self)
        changed.by_heading = {
            heading: formula.with_parameter(name, value) if name in formula.parameters else formula
            for heading, formula in self.by_heading.items()
        }
        return changed

    def value(self, row: Fraction | None, col: Fraction | None, grid: int) -> Value:
        """For a cell under none of the headings."""
        if OTHER_COLUMNS not in self.by_heading:
            raise NoFormula(NO_FORMULA)
        return self.by_heading[OTHER_COLUMNS].value(row, col, grid)


def formulas_from(written: Written, parameters: Parameters) -> Formula | FormulaSet:
    texts = texts_by_heading(written)
    if not texts:
        raise InputError("The list of formulas is empty.")
    if list(texts) == [OTHER_COLUMNS]:
        return Formula(texts[OTHER_COLUMNS], parameters)
    return FormulaSet(texts, parameters)
