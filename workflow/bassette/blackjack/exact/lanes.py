"""A row of floats that a kernel holds in vector registers.

Numba vectorises only a loop's innermost level, and so sends a running sum of rows back to memory at
every step. Here the row is one value of LLVM's, which fits it to whatever registers there are. Lanes
take `+`, `-`, `*` and `/`, each rounded as usual, so every processor gives the same result.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

_FLOAT_BYTES = 8


class _Lanes(types.Type):
    def __init__(self, width: int) -> None:
        self.vector = ir.VectorType(ir.DoubleType(), width)
        super().__init__(name=f"Lanes({width})")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, lanes.vector)


def _address(context: Any, builder: Any, signature: Any, values: Any, lanes: _Lanes) -> Any:
    """Of a row, whose array and number are a call's first two arguments."""
    first_row = context.make_array(signature.args[0])(context, builder, values[0]).data
    row = context.cast(builder, values[1], signature.args[1], types.intp)
    start = builder.mul(row, row.type(lanes.vector.count))
    return builder.bitcast(builder.gep(first_row, [start]), lanes.vector.as_pointer())


def _in_every_lane(builder: Any, number: Any, lanes: _Lanes) -> Any:
    blank, zero = lanes.vector(ir.Undefined), ir.IntType(32)(0)
    all_from_first = ir.VectorType(zero.type, lanes.vector.count)(None)
    return builder.shuffle_vector(
        builder.insert_element(blank, number, zero), blank, all_from_first
    )


def row_reader(width: int) -> Any:
    """Makes `read(array, row)` for contiguous float arrays, taken as rows of `width`. Unchecked."""
    lanes = _Lanes(width)

    def read(typing: Any, array: Any, row: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            address = _address(context, builder, signature, values, lanes)
            return builder.load(address, align=_FLOAT_BYTES)

        return lanes(array, row), emit

    return intrinsic(read)


def _write_row(typing: Any, array: Any, row: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values, lanes)
        builder.store(values[2], address, align=_FLOAT_BYTES)
        return context.get_dummy_value()

    return types.none(array, row, lanes), emit


# write_row(array, row, lanes) is the reverse of a reader.
write_row: Any = intrinsic(_write_row)


def _at_least(typing: Any, row: Any, floor: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        floors = _in_every_lane(builder, values[1], row)
        return builder.select(builder.fcmp_ordered(">", values[0], floors), values[0], floors)

    return row(row, types.float64), emit


# at_least(lanes, floor) raises each lane that is under the float `floor`.
at_least: Any = intrinsic(_at_least)


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    """Between two rows, or a row and a float on its right."""

    def apply(typing: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            other = values[1] if right == left else _in_every_lane(builder, values[1], left)
            return getattr(builder, instruction)(values[0], other)

        return left(left, right), emit

    applied = intrinsic(apply)

    def choose(left, right):  # type: ignore[no-untyped-def]  # Numba compares the signatures
        if isinstance(left, _Lanes) and right in (left, types.float64):
            return lambda left, right: applied(left, right)
        return None

    overload(operation)(choose)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
