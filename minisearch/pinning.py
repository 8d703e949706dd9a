"""Passes a kernel a tuple of many arrays as one address. Unpacking each array anew takes a microsecond."""

from typing import Any, Generic, TypeVar

import numba
import numpy as np
from numba.extending import NativeValue, intrinsic, models, register_model, typeof_impl, unbox

from minisearch.kernel import Array, kernel

Content = TypeVar("Content")
_MOST_BYTES = 1 << 13


class Pinned(int, Generic[Content]):
    """The address of `content` as kernels see it. A kernel gets it back with `unpin`."""

    content: Content
    _memory: Array
    _kind: Any

    @classmethod
    def of(cls, content: Content) -> "Pinned[Content]":
        memory = np.empty(_MOST_BYTES, np.uint8)
        _pin(content, memory.ctypes.data)
        pinned: Pinned[Content] = cls(memory.ctypes.data)
        pinned.content, pinned._memory = content, memory
        pinned._kind = _PinnedType(numba.typeof(content))
        return pinned


class _PinnedType(numba.types.Type):  # type: ignore[misc]
    def __init__(self, content: Any) -> None:
        self.content = content
        super().__init__(f"Pinned({content})")


register_model(_PinnedType)(models.OpaqueModel)
typeof_impl.register(Pinned)(lambda pinned, _: pinned._kind)


@unbox(_PinnedType)  # type: ignore[untyped-decorator]
def _unbox(_: Any, address: Any, context: Any) -> Any:
    return NativeValue(context.pyapi.long_as_voidptr(address))


@intrinsic  # type: ignore[untyped-decorator]
def unpin(_: Any, pinned: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(
            builder.bitcast(arguments[0], context.get_value_type(pinned.content).as_pointer())
        )

    return pinned.content(pinned), generate


@intrinsic  # type: ignore[untyped-decorator]
def _store(_: Any, content: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        value, place = arguments
        assert context.get_abi_sizeof(value.type) <= _MOST_BYTES
        builder.store(value, builder.inttoptr(place, value.type.as_pointer()))

    return numba.void(content, address), generate


@kernel
def _pin(content: Any, address: int) -> None:
    _store(content, address)
