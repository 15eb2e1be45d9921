"""The value of a statement's expression, from the audit's formulas and the losses that subjects add."""

import math
import time
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from bassette.audit.formulas.formula import Formula
from bassette.claims.parsing import CONSTANTS, LOSSES, OPERATORS, SERIES, pieces
from bassette.errors import InputError
from bassette.support.expressions import Expression, Operation
from bassette.table.cells import Undefined, Value

MAX_SECONDS = 60  # of processor time, for one statement
MAX_TERMS_WITH_LOSSES = 10_000
_LARGEST_WRITTEN = 1000  # other numbers go to a Formula as parameters, which keeps its text short
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "%": 2, "neg": 3, "**": 4}

Values = Mapping[str, Fraction]


def describe(values: Values) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


class _Writer:
    """Writes a tree for Formula, in names that can't be mistaken for its own `row` and `col`."""

    def __init__(self, values: Values) -> None:
        self.values = values
        self.parameters: dict[str, Fraction] = {}
        self._names: dict[str | Fraction, str] = {}

    def write(self, tree: Expression, least_binding: int = 0) -> str:
        if not isinstance(tree, Operation):
            return self._leaf(tree)
        if tree.name not in OPERATORS:
            return f"{tree.name}({','.join(map(self.write, tree.operands))})"
        binding = _BINDING[tree.name]
        left, right = tree.operands[0], tree.operands[-1]
        if tree.name == "neg":
            text = "-" + self.write(right, binding)
        else:
            left_binding = binding + 1 if tree.name == "**" else binding
            text = self.write(left, left_binding) + tree.name + self.write(right, binding + 1)
        return f"({text})" if binding < least_binding else text

    def _leaf(self, leaf: str | Fraction) -> str:
        if isinstance(leaf, str):
            if leaf in CONSTANTS and leaf not in self.values:
                return leaf
            value = self.values.get(leaf)  # the index of a series has none
        elif leaf.denominator == 1 and 0 <= leaf <= _LARGEST_WRITTEN:
            return str(leaf)
        else:
            value = leaf
        name = self._names.setdefault(leaf, f"v{len(self._names)}")
        if value is not None:
            self.parameters[name] = value
        return name


@lru_cache(maxsize=4096)
def _loss(name: str, n: Fraction, k: Fraction, face: Fraction | None = None) -> Fraction:
    if n.denominator != 1 or k.denominator != 1:
        raise Undefined("a stock and its copies must be whole numbers")
    try:
        return LOSSES[name](int(n), int(k), face)
    except InputError as error:
        raise Undefined(str(error).rstrip(".")) from None


def _has_a_loss(tree: Expression) -> bool:
    return any(isinstance(part, Operation) and part.name in LOSSES for part in pieces(tree))


class Evaluator:
    """For one statement, whose work it bounds. It raises Uncomputable where there is no value."""

    def __init__(self) -> None:
        self._deadline = time.process_time() + MAX_SECONDS

    def value(self, tree: Expression, values: Values, grid: int = 1) -> Value:
        """On the right side of every multiple of 1/grid, and so always of the right sign."""
        if time.process_time() > self._deadline:
            raise InputError(f"it is over the limit of {MAX_SECONDS} seconds for one statement.")
        tree = self._with_losses(tree, values)
        if isinstance(tree, Fraction):
            return Value(tree)
        if isinstance(tree, str) and tree in values:
            return Value(values[tree])
        writer = _Writer(values)
        text = writer.write(tree)
        return Formula(text, writer.parameters).value(None, None, grid)

    def gap(self, left: Expression, right: Expression, values: Values) -> Fraction:
        """A number with the sign of left − right."""
        return self.value(Operation("-", (left, right)), values).number

    def exactly(self, tree: Expression, values: Values) -> Fraction:
        value = self.value(tree, values)
        if not value.exact:
            raise InputError(
                "a range, the arguments of a game's loss, and the terms of a series that uses one "
                "must be rational numbers."
            )
        return value.number

    def _with_losses(self, tree: Expression, values: Values) -> Expression:
        """Formula knows no game, so each loss, and each series of them, becomes its number."""
        if not isinstance(tree, Operation) or not _has_a_loss(tree):
            return tree
        if tree.name in LOSSES:
            arguments = (self.exactly(operand, values) for operand in tree.operands)
            return _loss(tree.name, *arguments)
        if tree.name not in SERIES:
            return Operation(tree.name, tuple(self._with_losses(o, values) for o in tree.operands))
        term, index, *limits = tree.operands
        first, last = (self.exactly(limit, values) for limit in limits)
        if first.denominator != 1 or last.denominator != 1:
            raise Undefined(f"the limits of a {tree.name} must be whole numbers")
        if last - first >= MAX_TERMS_WITH_LOSSES:
            raise InputError(
                f"a series of losses may have {MAX_TERMS_WITH_LOSSES:,} terms at most."
            )
        terms = (
            self.exactly(term, {**values, str(index): Fraction(k)})
            for k in range(int(first), int(last) + 1)
        )
        return Fraction(sum(terms) if tree.name == "sum" else math.prod(terms))
