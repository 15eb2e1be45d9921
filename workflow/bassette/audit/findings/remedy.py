"""Where a formula doesn't fit, find the small change that would: an offset, a factor, another unit."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from statistics import median_low

from bassette.audit.formulas.arithmetic import length_in_bits
from bassette.audit.formulas.formula import Formula, free_names, read_formula
from bassette.audit.formulas.program import Reference, Scope
from bassette.audit.formulas.work import Budget
from bassette.audit.method.candidate import DIRECT, formula_of
from bassette.audit.method.contest import MARGIN_BITS
from bassette.audit.method.evidence import Score, score
from bassette.audit.method.rounding import mostly, spread, steps_above
from bassette.audit.method.trial import NEAR_STEPS, Trial
from bassette.errors import InputError
from bassette.support.expressions import Expression, Operation, Text, replaced, write
from bassette.table.cells import Cell, CellGrid, Uncomputable, Value
from bassette.table.headings import name_for

_SAMPLE, _KEENEST, _COLUMNS_TRIED = 24, 5, 12
_TERMS, _WORK = 100_000, 1_000_000
_BITS_FOR_A_FORM, _BITS_FOR_A_NUMBER = 6.0, 3.0  # the second beside those of its figures
_MOST_FIGURES = 20
_LONGEST_BITS = 4000  # of a value: scaling longer ones is slow
# What an argument x may have stood for, and what may have been printed of the result x.
_ARGUMENTS = "x/60 x*60 x/100 x*100 x/10 x*10 x/1000 x/2 2*x x/12 radians(x) degrees(x) 90-x -x"
_IN_DEGREES = "radians(x) radians(x/60)"
_RESULTS = "degrees(x) 60*degrees(x) radians(x) -x 1/x"
_CONFUSED = {"log": "log10", "ln": "log10", "log10": "ln", "sin": "cos", "cos": "sin"}
_OF_ANGLES = ("sin", "cos", "tan", "cot", "sec", "csc")

Apply = Callable[[Fraction, Fraction], Fraction]


@dataclass(frozen=True)
class Remedy:
    formula: str
    score: Score  # of a sample
    is_a_shift: bool  # so that the labels may be at fault instead


def _with_names(tree: Expression, changes: dict[Expression, Expression]) -> Expression:
    return replaced(tree, changes.get)


def _applied(pattern: str, part: Expression) -> Expression:
    return _with_names(read_formula(pattern), {"x": part})


def _plus(tree: Expression, number: Fraction) -> Expression:
    return Operation("+" if number > 0 else "-", (tree, abs(number)))


def _shifts(
    tree: Expression, cells: list[Cell], trial: Trial
) -> Iterator[tuple[Expression, float]]:
    """Each with the bits of its size, or a far shift that is nearly right would beat an offset."""
    for name in sorted(free_names(tree) & {"row", "col"}):
        shifts = [Fraction(1), Fraction(-1)]
        for cell in spread(cells, _KEENEST):
            own = cell.row_argument if name == "row" else cell.column_argument
            if own is not None and (solved := trial.solve(cell, name == "row")) is not None:
                shifts.append(Fraction(round(2 * (solved - own)), 2))
        for by in filter(None, shifts):
            yield _with_names(tree, {name: _plus(name, by)}), math.log2(math.ceil(abs(by)))


def _with_call(tree: Expression, names: Sequence[str], pattern: str) -> Expression:
    """`pattern` says what becomes of the operand x of each such function, whose own name is {}."""

    def change(part: Expression) -> Expression | None:
        if not isinstance(part, Operation) or part.name not in names:
            return None
        return _applied(pattern.format(part.name), replaced(part.operands[0], change))

    return replaced(tree, change)


def _other_forms(tree: Expression, headings: list[str]) -> Iterator[Expression]:
    yield from (_applied(pattern, tree) for pattern in _RESULTS.split())
    yield from (_with_call(tree, _OF_ANGLES, f"{{}}({one})") for one in _IN_DEGREES.split())
    yield _with_call(tree, ["radians", "degrees"], "x")
    yield from (_with_call(tree, [name], f"{other}(x)") for name, other in _CONFUSED.items())
    for name in ("row", "col"):
        yield from (_with_names(tree, {name: _applied(one, name)}) for one in _ARGUMENTS.split())
    if free_names(tree) >= {"row", "col"}:
        yield _with_names(tree, {"row": "col", "col": "row"})
    # A column of differences, and one that is made from another column.
    after, before = (_with_names(tree, {"row": _plus("row", Fraction(by))}) for by in (1, -1))
    yield from (Operation("-", pair) for pair in ((after, tree), (tree, before)))
    for heading in headings:
        yield _with_names(tree, {"row": Operation("printed", (Text("text", (), heading),))})


def _with_a_number(
    tree: Expression, cells: list[Cell]
) -> Iterator[tuple[Expression, list[Cell], float]]:
    """As it is, and with an offset or a factor of each length. Each with its cells, and its price."""
    yield tree, cells, 0.0
    pairs = [(c.number.value, c.value.number) for c in cells if c.number and c.value]
    keen = sorted((pair for pair in pairs if all(pair)), key=lambda pair: -abs(pair[1]))[:_KEENEST]
    factor = median_low([printed / value for printed, value in keen] or [Fraction(1)])
    offset, whole = (median_low([p - sign * v for p, v in pairs]) for sign in (1, -1))
    for exact, apply, written in (
        (offset, lambda v, n: v + n, lambda n: _plus(tree, n)),
        (whole, lambda v, n: n - v, lambda n: Operation("-", (n, tree))),
        (factor, lambda v, n: v * n, lambda n: Operation("*", (n, tree))),
        (1 / factor, lambda v, n: v / n, lambda n: Operation("/", (tree, n))),
    ):

        def at(number: Fraction, apply: Apply = apply) -> list[Cell]:
            return [
                replace(c, value=Value(apply(c.value.number, number))) for c in cells if c.value
            ]

        if exact and _come_near(at(exact)):
            power = math.floor(math.log10(abs(exact.numerator)) - math.log10(exact.denominator))
            lengths = {round(exact, n - power - 1): n for n in range(_MOST_FIGURES, 0, -1)}
            for number, figures in reversed(lengths.items()):
                yield written(number), at(number), _BITS_FOR_A_NUMBER + figures * math.log2(10)


def _steps_from(numbers: list[Fraction], cells: list[Cell]) -> list[float]:
    pairs = zip(cells, numbers, strict=True)
    return [abs(steps_above(c.number.value, x, c.step)) for c, x in pairs if c.number and c.step]


def _come_near(cells: list[Cell]) -> bool:
    misses = _steps_from([cell.value.number for cell in cells if cell.value], cells)
    return mostly([miss < NEAR_STEPS for miss in misses])


def find_remedy(witness: CellGrid, indices: Sequence[int], trial: Trial) -> Remedy | None:
    """The shortest account of these columns, which share a formula, by one like it."""
    formula = formula_of(trial.models[indices[0]])
    numbered = [c for j in indices for c in witness.columns[j] if c.number and c.precision]
    sample = spread([cell for cell in numbered if cell not in trial.set_aside], _SAMPLE)
    if formula is None or not sample:
        return None
    cells = [replace(cell, step=trial.step(cell), authors=None) for cell in sample]
    best, least = None, -MARGIN_BITS
    for tree, valued, price, is_a_shift in _forms(formula, witness, cells, trial):
        valued = [c for c in valued if c.value and length_in_bits(c.value.number) < _LONGEST_BITS]
        if 2 * len(valued) <= len(cells):
            continue
        # A level column would fit any formula, once that is scaled down to nothing.
        middle = median_low(cell.number.value for cell in valued if cell.number)
        plainly = sum(math.log2(1 + 2 * x) for x in _steps_from([middle] * len(valued), valued))
        for whole, tried, more in _with_a_number(tree, valued):
            if price + more - plainly < least and _come_near(tried):
                fit = score(DIRECT.result, tried)
                if (bits := price + more + fit.bits() - plainly) < least:
                    best, least = Remedy(write(whole), fit, is_a_shift and not more), bits
    return best if best and best.formula != write(formula.tree) else None


def _forms(
    formula: Formula, witness: CellGrid, cells: list[Cell], trial: Trial
) -> Iterator[tuple[Expression, list[Cell], float, bool]]:
    """Each with those of the `cells` that it gives a value, its price, and whether it is a shift."""
    yield formula.tree, [cell for cell in cells if cell.value], 0.0, False
    if formula.lookups or formula.further_labels:
        return
    table, own = witness.transcription, {cell.column_index for cell in cells}
    others = [j for j in range(len(table.columns))[:_COLUMNS_TRIED] if j not in own]
    beside = {name_for(j, table): j for j in others if not witness.is_sparse}
    shifts, budget = dict(_shifts(formula.tree, cells, trial)), Budget(_TERMS, _WORK)
    for tree in dict.fromkeys([*shifts, *_other_forms(formula.tree, [*beside])]):
        valued, changed = [], formula.rewritten(tree, budget)
        for cell in cells if tree != formula.tree else ():
            row = _Row(witness.grid[cell.row_index], beside)
            with suppress(Uncomputable, InputError):
                value = changed.value(cell.row_argument, cell.column_argument, trial.grid, row)
                valued.append(replace(cell, value=value))
        yield tree, valued, _BITS_FOR_A_FORM + shifts.get(tree, 0.0), tree in shifts


@dataclass(frozen=True)
class _Row:
    """Answers `printed()` on trial, and keeps no note of it."""

    cells: list[Cell]
    columns: dict[str, int]

    def look_up(self, reference: Reference, scope: Scope) -> Fraction:
        number = self.cells[self.columns[str(reference.heading)]].number
        if number is None:
            raise Uncomputable("there is no number beside it")
        return number.value
