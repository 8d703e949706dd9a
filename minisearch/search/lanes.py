"""64 whole numbers that kernels work on at once, in as few instructions as the processor allows.

Left to vectorise short loops itself, the compiler keeps their sums in memory and is four times slower.
"""

import functools
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, models, register_model

from minisearch.index.bits import span_pointer

LANES = 64
_NUMBER = ir.IntType(32)
_VECTOR = ir.VectorType(_NUMBER, LANES)


class _LanesType(numba.types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _operation(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """Makes an intrinsic of a function that emits instructions.

    That is given lanes as they are, a number as an int64, and an array as its `span_pointer` function.
    """

    def declare(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = zip(
                signature.args[0], numba.core.cgutils.unpack_tuple(builder, arguments[0]), strict=True
            )
            return emit(builder, *(_plain(context, builder, kind, value) for kind, value in values))

        def typed(_: Any, *kinds: Any) -> Any:
            return result(numba.types.StarArgTuple.from_types(kinds)), generate

        typed.__name__ = emit.__name__
        return intrinsic(typed)

    return declare


def _plain(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, numba.types.Array):
        array = context.make_array(kind)(context, builder, value)
        return functools.partial(span_pointer, context, builder, array)
    return value if kind == _LANES else context.cast(builder, value, kind, numba.int64)


def _spread(builder: Any, value: Any) -> Any:
    """A number stands for itself in every lane."""
    if value.type == _VECTOR:
        return value
    first = builder.insert_element(_VECTOR(None), builder.trunc(value, _NUMBER), _NUMBER(0))
    return builder.shuffle_vector(first, first, _VECTOR(None))


def _cells(builder: Any, array: Any, start: Any) -> Any:
    first = array(start, LANES)
    return builder.bitcast(first, ir.VectorType(first.type.pointee, LANES).as_pointer())


@_operation(_LANES)
def every(builder: Any, number: Any) -> Any:
    return _spread(builder, number)


@_operation(_LANES)
def load(builder: Any, array: Any, start: Any) -> Any:
    """From an array of uint8 or int32, taken as flat."""
    cells = builder.load(_cells(builder, array, start), align=1)
    return cells if cells.type == _VECTOR else builder.zext(cells, _VECTOR)


@_operation(numba.void)
def store(builder: Any, array: Any, start: Any, lanes: Any) -> None:
    builder.store(lanes, _cells(builder, array, start), align=1)


@_operation(numba.void)
def prefetch(builder: Any, array: Any, cell: Any) -> None:
    """Start fetching a cell. In a large index, waiting for memory is most of a search."""
    address = builder.bitcast(array(cell, 1), ir.IntType(8).as_pointer())
    kind = ir.FunctionType(ir.VoidType(), [address.type, _NUMBER, _NUMBER, _NUMBER])
    to_read, to_keep, as_data = map(_NUMBER, (0, 3, 1))
    builder.call(
        get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), [address, to_read, to_keep, as_data]
    )


@_operation(_LANES)
def add_times(builder: Any, sums: Any, lanes: Any, factor: Any) -> Any:
    return builder.add(sums, builder.mul(lanes, _spread(builder, factor)))


@_operation(_LANES)
def where_below(builder: Any, tested: Any, limit: Any, then: Any, otherwise: Any) -> Any:
    is_below = builder.icmp_signed("<", tested, _spread(builder, limit))
    return builder.select(is_below, _spread(builder, then), _spread(builder, otherwise))


@_operation(numba.int64)
def at_least(builder: Any, lanes: Any, limit: Any) -> Any:
    """A bit for each lane."""
    return builder.bitcast(builder.icmp_signed(">=", lanes, _spread(builder, limit)), ir.IntType(LANES))


@_operation(numba.int32)
def highest(builder: Any, lanes: Any) -> Any:
    name = f"llvm.vector.reduce.smax.v{LANES}i32"
    return builder.call(
        get_or_insert_function(builder.module, ir.FunctionType(_NUMBER, [_VECTOR]), name), [lanes]
    )


@_operation(numba.int64)
def lowest_bit(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, ir.IntType(1)(0))


@_operation(numba.int64)
def without_lowest_bit(builder: Any, bits: Any) -> Any:
    """Written in a kernel, the subtraction would be assumed never to overflow."""
    return builder.and_(bits, builder.sub(bits, bits.type(1)))
