"""What the audit asks of whatever recomputes a table."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Protocol

from bassette.table.cells import Uncomputable, Value


class Model(Protocol):
    @property
    def description(self) -> str: ...

    @property
    def parameters(self) -> Mapping[str, Fraction | None]:
        """The named constants, and their values where known."""

    def value(self, row: Fraction | None, col: Fraction | None, grid: int) -> Value | None:
        """The cell's value, or None where none exists.

        A label that holds no number comes as None. Every rounding boundary of the table is a
        multiple of 1/grid, which tells an inexact model how closely it must work.
        """

    def with_parameter(self, name: str, value: Fraction) -> "Model": ...


def require(argument: Fraction | None, axis: str) -> Fraction:
    if argument is None:
        raise Uncomputable(f"the {axis} label holds no number")
    return argument
