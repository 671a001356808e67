"""Sixty-four floats as one value, which stays in the processor's registers. Plain loops were far slower.

No sum is reordered or fused, so every processor gets the same results.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

LANES = 64
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_ZEROS = ir.Constant(_FLOATS, None)


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Vector")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Any) -> None:
        super().__init__(manager, vector, _FLOATS)


_VECTOR = _Vector()


def _address(context: Any, builder: Any, row_type: Any, row: Any) -> Any:
    return builder.bitcast(context.make_array(row_type)(context, builder, row).data, _FLOATS.as_pointer())


@intrinsic
def zeros(_typing: Any) -> Any:
    return _VECTOR(), lambda *_: _ZEROS


@intrinsic
def load(_typing: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, row, values[0]), align=4)

    return _VECTOR(row), generate


@intrinsic
def store(_typing: Any, row: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        builder.store(values[1], _address(context, builder, row, values[0]), align=4)
        return context.get_dummy_value()

    return types.none(row, vector), generate


@intrinsic
def plus(_typing: Any, one: Any, other: Any) -> Any:
    return _VECTOR(one, other), lambda _context, builder, _signature, values: builder.fadd(*values)


@intrinsic
def times(_typing: Any, vector: Any, _factor: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        first_lane = builder.insert_element(_ZEROS, values[1], ir.IntType(32)(0))
        every_lane = builder.shuffle_vector(first_lane, _ZEROS, ir.Constant(ir.VectorType(ir.IntType(32), LANES), None))
        return builder.fmul(values[0], every_lane)

    return _VECTOR(vector, types.float32), generate


@intrinsic
def where_positive(_typing: Any, test: Any, vector: Any) -> Any:
    """The vector's lanes where those of `test` are above zero, and elsewhere zero."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", values[0], _ZEROS), values[1], _ZEROS)

    return _VECTOR(test, vector), generate


@intrinsic
def positive_lanes(_typing: Any, vector: Any) -> Any:
    """As a mask."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.bitcast(builder.fcmp_ordered(">", values[0], _ZEROS), ir.IntType(LANES))

    return types.int64(vector), generate


@intrinsic
def dot(_typing: Any, one: Any, other: Any) -> Any:
    """It adds halves together."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        sums = builder.fmul(*values)
        while (half := sums.type.count // 2) > 0:
            lanes = (ir.Constant(ir.VectorType(ir.IntType(32), half), list(range(at, at + half))) for at in (0, half))
            sums = builder.fadd(*(builder.shuffle_vector(sums, sums, each) for each in lanes))
        return builder.extract_element(sums, ir.IntType(32)(0))

    return types.float32(one, other), generate
