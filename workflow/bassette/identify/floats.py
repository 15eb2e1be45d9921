"""A formula in floating point, over whole arrays. It is for searching, and judges nothing."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from bassette.errors import InputError
from bassette.support.expressions import Expression, Operation

# From the values of its names, which broadcast. It is NaN or infinite where there is no value.
InFloats = Callable[[Mapping[str, Any]], Any]

_CONSTANTS = {"pi": math.pi, "e": math.e}
_LARGEST, _LARGEST_FACTORIAL = 10**300, 10**6


def _log_factorial(x: float) -> float:
    return math.lgamma(x + 1) if 0 <= x < _LARGEST_FACTORIAL and x % 1 == 0 else math.nan


_log_factorials = np.vectorize(_log_factorial, otypes=[float])
_AS_IN_NUMPY = "sqrt cbrt exp log10 log2 sin cos tan asin acos atan sinh cosh tanh radians degrees"
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in (*_AS_IN_NUMPY.split(), "abs", "floor", "ceil")},
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "**": np.power,
    "%": np.mod,
    "neg": np.negative,
    "ln": np.log,
    "log": lambda x, base: np.log(x) / np.log(base),
    "root": lambda x, n: np.power(x, np.divide(1, n)),
    "cot": lambda x: 1 / np.tan(x),
    "sec": lambda x: 1 / np.cos(x),
    "csc": lambda x: 1 / np.sin(x),
    "erf": np.vectorize(math.erf, otypes=[float]),
    "erfc": np.vectorize(math.erfc, otypes=[float]),
    "factorial": lambda n: np.exp(_log_factorials(n)),
    "binomial": lambda n, k: np.exp(
        _log_factorials(n) - _log_factorials(k) - _log_factorials(n - k)
    ),
}


def in_floats(tree: Expression) -> InFloats:
    if isinstance(tree, Fraction):
        number = float(tree) if tree < _LARGEST else math.inf
        return lambda names: number
    if isinstance(tree, str) and tree in _CONSTANTS:
        return lambda names: _CONSTANTS[tree]
    if isinstance(tree, str):
        return lambda names: names[tree]
    if tree.name not in _FUNCTIONS:
        raise InputError(f"{tree.name}() can't be used in a catalogue.")
    if tree.name == "log" and len(tree.operands) == 1:
        return in_floats(Operation("ln", tree.operands))
    function, operands = _FUNCTIONS[tree.name], [*map(in_floats, tree.operands)]
    if len(operands) == 1:
        (only,) = operands
        return lambda names: function(only(names))
    left, right = operands
    return lambda names: function(left(names), right(names))
