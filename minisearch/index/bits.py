"""Variable-length integers and bit fields. A buffer of bit fields needs PADDING spare bytes at its end."""

from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic

from minisearch.kernel import Array, helper

PADDING = 8


def _word_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(64).as_pointer())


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
