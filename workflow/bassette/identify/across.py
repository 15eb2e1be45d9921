"""Propose one formula for several columns, with the number in each one's heading as `col`."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from bassette.audit.formulas.formula import free_names, read_formula
from bassette.identify.catalogue import Function, catalogue
from bassette.identify.matching import matches
from bassette.identify.points import Points
from bassette.identify.result import ROW, Proposal
from bassette.identify.series import Series
from bassette.support.expressions import Expression, replaced, write

_FEWEST_CELLS, _CELLS_POOLED, _COLUMNS_POOLED = 12, 72, 6
_COMMON_BITS = 6.5  # a function that costs more is not tried in every pattern
# The columns carry the row's number on by a further figure, or by minutes.
_ARGUMENTS = (
    *("row + col", "row + col/10", "10*row + col", "row + col/100", "row + col/1000"),
    *("row + col/60", "col + row/60", "col + row/10", "row + col/12"),
    *("row*col", "row/col", "col/row"),
)
# With `x` for the function of one label.
_PATTERNS = (("col*x", "row"), ("x/col", "row"), ("row*x", "col"), ("x/row", "col"))
_BITS_FOR_A_PATTERN = math.log2(len(_ARGUMENTS) + len(_PATTERNS))
_BITS_FOR_THE_CONSTANT = 1.0
_WORDS = {"row": ROW, "col": "the column's number"}
_parsed = cache(read_formula)


def _with(tree: Expression, **names: Expression) -> Expression:
    return replaced(tree, lambda part: names.get(part) if isinstance(part, str) else None)


def _with_a_label_for_its_constant(function: Function) -> Iterator[Function]:
    (constant,) = function.ranges
    for label, other in (("col", "row"), ("row", "col")):
        name = function.name.replace(f"at {{{constant}}} per cent", "at several rates")
        name = name.replace(f"{{{constant}}}°", f"{{{constant}}}")
        yield Function(
            name.replace(f"{{{constant}}}", _WORDS[label]),
            _with(function.tree, **{constant: label, "row": other}),
            function.bits + _BITS_FOR_THE_CONSTANT,
        )


def _in_both_labels(function: Function) -> Iterator[Function]:
    own = replace(function, bits=function.bits + _BITS_FOR_A_PATTERN)
    for argument in _ARGUMENTS:
        name = argument if function.tree == "row" else f"{function.name}, of {argument}"
        yield replace(own, name=name, tree=_with(function.tree, row=_parsed(argument)))
    for pattern, label in _PATTERNS if function.tree != "row" else ():
        tree = _with(_parsed(pattern), x=_with(function.tree, row=label))
        how = "times" if "*" in pattern else "over"
        other = _WORDS["col" if label == "row" else "row"]
        yield replace(own, name=f"{function.name}, {how} {other}", tree=tree)


@lru_cache(maxsize=1)
def _variants(functions: tuple[Function, ...]) -> tuple[list[Function], list[Function]]:
    """Those in which a label is the constant or both are plainly combined, and then the many others."""
    first, rest = list[Function](), list[Function]()
    for function in functions:
        if "col" in free_names(function.tree):
            first.append(function)
        elif len(function.ranges) == 1:
            first += _with_a_label_for_its_constant(function)
        elif function.tree == "row":  # or a product would pass for some function of small angles
            first += _in_both_labels(function)
        elif not function.ranges and (function.bits <= _COMMON_BITS or _is_logarithmic(function)):
            rest += _in_both_labels(function)
    return first, rest


def _is_logarithmic(function: Function) -> bool:
    text = write(function.tree)
    return text.startswith("log10") and ("(row)" in text)


def _pooled(columns: Sequence[Series]) -> Points:
    some = columns[:: math.ceil(len(columns) / _COLUMNS_POOLED)]
    parts = [series.points.thinned(_CELLS_POOLED // len(some)) for series in some]
    arrays = zip(*((one.rows, one.cols, one.values, one.steps) for one in parts), strict=True)
    rows, cols, values, steps = map(np.concatenate, arrays)
    # In order of size, so that cells far apart fix the scale.
    return Points(rows, cols, values, steps, parts[0].in_sixties).at(values.argsort(kind="stable"))


def _numbered(columns: Sequence[Series]) -> list[Series]:
    return [one for one in columns if len(one.points) and np.isfinite(one.points.cols[0])]


def with_col_for_its_heading(
    proposal: Proposal, own: Series, columns: Sequence[Series]
) -> Iterator[Proposal]:
    """A formula that was found for one column, and holds that column's number, may serve them all."""
    if (col := own.cells[0].column_argument) is None:
        return
    tree = read_formula(proposal.formula)
    general = replaced(tree, lambda part: "col" if part == col else None)
    if general != tree and "col" not in free_names(tree):
        indices = tuple(series.column for series in _numbered(columns))
        yield Proposal(indices, write(general), proposal.name, proposal.bits)


def across_columns(columns: Sequence[Series]) -> Iterator[Proposal]:
    numbered = _numbered(columns)
    if len({series.points.cols[0] for series in numbered}) < 2:
        return
    points, indices = _pooled(numbered), tuple(series.column for series in numbered)
    for functions in _variants(catalogue()) if len(points) >= _FEWEST_CELLS else ():
        for match in matches(functions, points):
            yield Proposal(indices, write(match.formula), match.name, match.own_bits)
