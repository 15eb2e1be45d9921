"""A Python function of (row, col) as a model."""

import inspect
import math
import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from bassette.errors import InputError
from bassette.table.cells import Uncomputable, Undefined, Value

_FLOAT_ERROR = Fraction(1, 10**14)


@dataclass(frozen=True)
class Function:
    """It is called with Fractions, then its parameters by name, and returns a number or None."""

    function: Callable[..., Any]
    parameters: Mapping[str, Fraction | None] = field(default_factory=dict)

    @property
    def description(self) -> str:
        return f"the function {getattr(self.function, '__name__', 'given')}"

    def with_parameter(self, name: str, value: Fraction) -> "Function":
        return replace(self, parameters={**self.parameters, name: value})

    def _check_signature(self) -> None:
        try:
            inspect.signature(self.function).bind(None, None, **self.parameters)
        except TypeError:
            names = ", ".join(["row", "col", *self.parameters])
            raise InputError(f"A function given as a formula must take ({names}).") from None
        except ValueError:  # a built-in, which has none to show
            return

    def value(self, row: Fraction | None, col: Fraction | None, grid: int) -> Value | None:
        try:
            result = self.function(row, col, **self.parameters)
        except (ArithmeticError, ValueError) as error:
            raise Undefined(f"the function raised {type(error).__name__}") from None
        except TypeError:
            self._check_signature()
            if row is None or col is None:
                raise Uncomputable("a label holds no number") from None
            raise
        if result is None:
            return None
        if isinstance(result, numbers.Rational):
            return Value(Fraction(int(result.numerator), int(result.denominator)))
        if isinstance(result, complex) or not math.isfinite(result):
            raise Undefined("the function has no finite real value here")
        number = Fraction(str(result))
        # A float that misses a boundary by its own rounding error must not accuse the printer.
        boundary = Fraction(round(number * grid), grid)
        on_boundary = isinstance(result, float) and abs(number - boundary) <= _FLOAT_ERROR * abs(
            number
        )
        return Value(boundary) if on_boundary else Value(number, exact=False)
