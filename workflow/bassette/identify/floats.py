"""A formula in floating point, over whole arrays. It is for searching, and judges nothing."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from bassette.errors import InputError
from bassette.support.expressions import Expression, Operation

# From the values of its names, which broadcast. It is NaN or infinite where there is no value.
InFloats = Callable[[Mapping[str, Any]], Any]

_CONSTANTS = {"pi": math.pi, "e": math.e}
_LARGEST, _LARGEST_FACTORIAL = 10**300, 10**6


def _of_each(function: Callable[[float], float], values: Any) -> Any:
    """Several times quicker than NumPy's `vectorize`."""
    found = np.fromiter(map(function, np.ravel(values).tolist()), float)
    return found.reshape(np.shape(values))


def _log_factorials(x: Any) -> Any:
    x = np.asarray(x)
    has_one = (x >= 0) & (x < _LARGEST_FACTORIAL) & (x == np.floor(x))
    found = np.full(x.shape, np.nan)
    found[has_one] = _of_each(math.lgamma, x[has_one] + 1)
    return found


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
    "erf": partial(_of_each, math.erf),
    "erfc": partial(_of_each, math.erfc),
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
