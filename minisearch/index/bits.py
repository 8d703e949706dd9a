"""Variable-length integers and bit fields. A buffer of bit fields needs PADDING spare bytes at its end."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core.cgutils import do_boundscheck
from numba.extending import intrinsic

from minisearch.kernel import Array, helper

WORD_BYTES = PADDING = 8
_LOW_BITS, _LOWEST_BITS, _EVEN_BYTES = 0x7F7F7F7F7F7F7F7F, 0x0101010101010101, 0x00FF00FF00FF00FF


def span_pointer(context: Any, builder: Any, array: Any, start: Any, count: int) -> Any:
    """For an intrinsic that takes `count` cells at once. NUMBA_BOUNDSCHECK=1 checks this like indexing."""
    for cell in (0, count - 1) if context.enable_boundscheck else ():
        do_boundscheck(context, builder, builder.add(start, start.type(cell)), array.nitems)
    return builder.gep(array.data, [start])


def _word_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0])
    first = span_pointer(context, builder, data, arguments[1], WORD_BYTES)
    return builder.bitcast(first, ir.IntType(64).as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def _load_word(_: Any, data: Any, at: Any) -> Any:
    """Eight bytes from any offset, in one instruction."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_word_pointer(context, builder, signature, arguments), align=1)

    return numba.int64(data, numba.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def _store_word(_: Any, data: Any, at: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _word_pointer(context, builder, signature, arguments), align=1)

    return numba.void(data, numba.int64, numba.int64), generate


@helper
def read_bits(data: Array, start: int, bit: int, width: int) -> int:
    """At most 56 bits, from `bit` bits past the byte at `start`."""
    word: int = _load_word(data, start + (bit >> 3))
    return (word >> (bit & 7)) & ((1 << width) - 1)


@helper
def append_bits(data: Array, start: int, bit: int, value: int) -> None:
    """Write `value` at `bit`, clearing the bits after it."""
    at = start + (bit >> 3)
    _store_word(data, at, data[at] & ((1 << (bit & 7)) - 1) | value << (bit & 7))


@helper
def bit_width(value: int) -> int:
    width = 0
    while value >> width:
        width += 1
    return width


@helper
def write_varint(data: Array, at: int, value: int) -> int:
    while value >= 0x80:
        data[at] = value & 0x7F | 0x80
        value >>= 7
        at += 1
    data[at] = value
    return at + 1


@helper
def read_varint(data: Array, at: int) -> tuple[int, int]:
    value = shift = 0
    while data[at] >= 0x80:
        value |= (data[at] & 0x7F) << shift
        shift += 7
        at += 1
    return value | data[at] << shift, at + 1


@helper
def sum_varints(data: Array, at: int) -> tuple[int, int]:
    """The sum and size of the whole varints in the next eight bytes. The size is 0 if one has three bytes."""
    word = _load_word(data, at)
    continued = word >> 7 & _LOWEST_BITS
    cut_short = continued >> 56
    values = word & _LOW_BITS >> 8 * cut_short
    second_bytes = (continued << 8) * 0x7F
    total = _sum_bytes(values & ~second_bytes) + (_sum_bytes(values & second_bytes) << 7)
    return total, 0 if continued & continued << 8 else WORD_BYTES - cut_short


@helper
def _sum_bytes(word: int) -> int:
    pairs = (word & _EVEN_BYTES) + (word >> 8 & _EVEN_BYTES)
    return int(np.int64(np.uint64(pairs) * np.uint64(0x0001000100010001) >> np.uint64(48)))
