"""A constant that is shorter than the formula's, such as 3.1416, or longer, or wrong."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from statistics import median

from bassette.audit.formulas.arithmetic import CONSTANTS, SERIES
from bassette.audit.formulas.formula import Formula, free_names
from bassette.audit.formulas.program import LOOKUPS, parts_of
from bassette.audit.method.candidate import Candidate, ColumnGroup, Hints, Result
from bassette.audit.method.rounding import round_to, spread, steps_above
from bassette.support.expressions import Expression, Operation, replaced, write, write_number
from bassette.table.cells import Cell, Uncomputable
from bassette.table.notation.plain import Style, precision_of
from bassette.table.terms import MethodKind, Rounding

_MOST_CONSTANTS = 8
_MOST_FIGURES, _MOST_SOLVED_FIGURES = 12, 24
_ROUND_FIGURES = 2  # a constant with no more is meant exactly
_FINE_GRID = 10**40
_SCOUTS, _JUDGES = 15, 150  # cells that place the constant roughly, and closely
_NUDGE = Fraction(1, 10**12)  # relative, to see how a cell answers to the constant
_ROUGH_ROUNDS = 2
_PROMISING_STEPS = 1.0  # that half the scouts must come within
# A constant that changes most values by more than this share makes it another formula.
_LARGEST_EFFECT = 0.02
_BITS_FOR_A_WRONG_ONE = 5  # for its length, and for being wrong rather than short
_OLD_VALUES_OF_PI = (Fraction(22, 7), Fraction(355, 113), Fraction(377, 120), Fraction(25, 8))
_HALF_TURN = Fraction(180)
_BEYOND_DOUBT = (1, 2, 100, _HALF_TURN)


def _with_pi_shown(part: Expression) -> Expression | None:
    match part:
        case Operation("radians" | "degrees" as name, (angle,)):
            times, over = ("pi", _HALF_TURN) if name == "radians" else (_HALF_TURN, "pi")
            product = Operation("*", (replaced(angle, _with_pi_shown), times))
            return Operation("/", (product, over))
    return None


def _constants(tree: Expression, fixed: set[str]) -> Iterator[Expression]:
    """Exponents, limits and rows are counted rather than measured, and so can't be a little off."""
    operations = (part for part in parts_of(tree) if isinstance(part, Operation))
    match tree:
        case Operation("printed", (_, Fraction())):  # such as the first of a table of multiples
            yield tree
    if not free_names(tree) - fixed and not any(part.name in LOOKUPS for part in operations):
        yield tree
    if isinstance(tree, Operation) and tree.name not in LOOKUPS:
        counted = tree.name in (*SERIES, "round", "trunc", "%") or (
            tree.name == "**" and isinstance(tree.operands[1], Fraction)
        )
        for operand in tree.operands[:1] if counted else tree.operands:
            yield from _constants(operand, fixed)


def _stretch_most_covered(spans: list[tuple[float, float]]) -> tuple[float, float]:
    events = sorted([(low, 1) for low, _ in spans] + [(high, -1) for _, high in spans])
    depth, best = 0, (0, 0.0, 0.0)
    for (here, change), (following, _) in pairwise(events):
        depth += change
        if depth > best[0]:
            best = depth, here, following
    return best[1:]


@dataclass
class _Constant:
    group: ColumnGroup
    tree: Expression  # the whole formula
    part: Expression
    true: Fraction

    def at(self, value: Fraction) -> Result:
        return self.group.by_tree(replaced(self.tree, {self.part: value}.get))

    def _responses(self, cells: list[Cell], value: Fraction) -> list[tuple[float, float]]:
        """Each cell's miss in steps, and the steps by which it moves as the constant doubles."""
        here, beside = self.at(value), self.at(value * (1 + _NUDGE))
        responses = []
        for cell in cells:
            assert cell.number and cell.step
            result, nudged = here(cell), beside(cell)
            if result is not None and nudged is not None and nudged != result:
                slope = steps_above(nudged, result, cell.step * _NUDGE)
                responses.append((steps_above(cell.number.value, result, cell.step), slope))
        return [(miss, slope) for miss, slope in responses if slope]

    def _rough(self) -> Fraction | None:
        scouts, value = spread(self.group.cells, _SCOUTS), self.true
        for _ in range(_ROUGH_ROUNDS):
            responses = self._responses(scouts, value)
            if not responses:
                return None
            # The cells that answer most to the constant say most about it.
            keen = sorted(responses, key=lambda pair: abs(pair[1]))[len(responses) // 2 :]
            change = median(miss / slope for miss, slope in keen)
            if not abs(change) < 1:
                return None
            value = value * (1 + Fraction(change))
        left = median(abs(miss - change * slope) for miss, slope in responses)
        return value if left <= _PROMISING_STEPS and self.is_slight(scouts, value) else None

    def is_slight(self, cells: list[Cell], value: Fraction) -> bool:
        result, effects = self.at(value), []
        for cell in cells:
            if cell.value and cell.value.number and (changed := result(cell)) is not None:
                effects.append(abs(steps_above(changed, cell.value.number, abs(cell.value.number))))
        return bool(effects) and median(effects) <= _LARGEST_EFFECT

    def _last_place(self, base: int, figures: int) -> Fraction:
        size = math.log(abs(self.true.numerator), base) - math.log(self.true.denominator, base)
        return Fraction(base) ** (math.floor(size) + 1 - figures)

    def short_values(self) -> Iterator[Fraction]:
        for base in dict.fromkeys((10, self.group.base)):
            for figures in range(1, _MOST_FIGURES):
                for rule in (Rounding.NEAREST, Rounding.TRUNCATE):
                    yield round_to(self.true, self._last_place(base, figures), rule)
        if self.part == "pi":
            yield from _OLD_VALUES_OF_PI

    def solved_values(self, by_one_cell: bool) -> Iterator[tuple[Fraction, float]]:
        """The shortest numbers that suit the most cells, each with the bits that it takes to give.

        Some number would mend any one cell, so that can only lengthen a constant that looks rounded.
        """
        rough = self._rough()
        if rough is None:
            return
        responses = self._responses(spread(self.group.cells, _JUDGES), rough)
        for offset in (0.0, 0.5, -0.5):  # to nearest, and rounded down or up
            spans = [
                ((miss + offset - 0.5) / slope, (miss + offset + 0.5) / slope)
                for miss, slope in responses
            ]
            changes = _stretch_most_covered([(min(span), max(span)) for span in spans])
            low, high = sorted(rough * (1 + Fraction(change)) for change in changes)
            for base in dict.fromkeys((10, self.group.base)):
                places = [self._last_place(base, n) for n in range(1, _MOST_SOLVED_FIGURES + 1)]
                # The last place of the constant as it is given, unless that is a whole number.
                given = next((one for one in places if not self.true % one), Fraction(0))
                for place in places:
                    value = round_to((low + high) / 2, place, Rounding.NEAREST)
                    if low < value < high:
                        change = abs(value - self.true)
                        bits = math.log2(2 + change / max(place, high - low))
                        is_longer = change < given < 1
                        if not by_one_cell or (is_longer and given in places[_ROUND_FIGURES:]):
                            yield value, bits + (0 if is_longer else _BITS_FOR_A_WRONG_ONE)
                        break

    def candidate(self, value: Fraction, bits: float) -> Candidate:
        text = write_number(value)
        if "/" in text and value not in _OLD_VALUES_OF_PI[:2]:
            places = next((p for p in range(_MOST_FIGURES) if 60**p % value.denominator == 0), 0)
            text = precision_of(Style.SEXAGESIMAL, places).write(value) if places else text
        name = "π" if self.part == "pi" else write(self.part)
        return Candidate(
            MethodKind.CONSTANT, f"Computing with {text} for {name}", bits, self.at(value), value
        )


def other_constants(group: ColumnGroup, hints: Hints) -> Iterator[Candidate]:
    """A setting is a value that the user says the author took, for whichever constant it suits."""
    formula = group.formula
    if formula is None:
        return
    known = {name: value for name, value in formula.parameters.items() if value is not None}
    tree = replaced(formula.tree, _with_pi_shown)
    parts = list(dict.fromkeys(_constants(tree, {*CONSTANTS, *known})))
    # Whole numbers are the least likely to be wrong, so they come last.
    parts.sort(key=lambda part: isinstance(part, Fraction) and part.denominator == 1)
    parts = [part for part in parts if part not in _BEYOND_DOUBT][:_MOST_CONSTANTS]
    for rank, part in enumerate(parts):
        own = {name: value for name, value in known.items() if name in free_names(part)}
        try:
            if isinstance(part, Operation) and part.name in LOOKUPS:
                true = group.by_tree(part)(group.cells[0])
            else:
                true = Formula(write(part), own).value(None, None, _FINE_GRID).number
        except Uncomputable:
            continue
        if not true:
            continue
        constant, bits = _Constant(group, tree, part, true), 1 + math.log2(1 + rank)
        if hints.setting is not None:
            yield constant.candidate(hints.setting, bits)
            continue
        is_typed = isinstance(part, Fraction) or part in known
        short = [
            value for value in dict.fromkeys(constant.short_values()) if value and value != true
        ]
        scouts = spread(group.cells, _SCOUTS)
        for value in short:
            # 3 for π is an old value, but 1 for 1.05 is another formula.
            if not is_typed or constant.is_slight(scouts, value):
                yield constant.candidate(value, bits + math.log2(len(short)))
        for value, value_bits in dict(constant.solved_values(len(hints.telling) < 2)).items():
            if value != true and value not in short:
                yield constant.candidate(value, bits + value_bits)
