"""The C API's conventions for outputs. Each helper adds a function's last arguments, and returns what it wrote."""

import ctypes as c
import mmap
import struct
from collections.abc import Callable
from typing import Any
from uuid import UUID

from . import _raw as raw
from ._convert import boolean, expect, make
from ._errors import LimitError
from ._function import Function
from ._pointer import Pointer


def blank(kind: Any) -> Any:
    return make(kind) if issubclass(kind, c.Structure) else kind()


def output(function: Function, *arguments: Any) -> Any:
    """The number or struct that the last parameter receives."""
    result = blank(function.parameters[-1][1]._type_)
    function(*arguments, result)
    return result if isinstance(result, c.Structure) else result.value


def number(function: Function, *arguments: Any) -> int:
    return int(output(function, *arguments))


def own(address: Any) -> Pointer:
    """Takes over a new opaque pointer. It may still be null, for a call to fill in with no moment unowned."""
    return Pointer(address, getattr(raw, address._type_.__name__ + "_free").unguarded)


def created(function: Function, *arguments: Any) -> Pointer:
    address = function.parameters[-1][1]._type_()
    pointer = own(address)
    function(*arguments, address)
    return pointer


def text(function: Callable[..., object], *arguments: Any) -> str:
    capacity, length = 256, c.c_size_t()
    # It repeats, since another thread may lengthen the text between two calls.
    while True:
        buffer = c.create_string_buffer(capacity)
        function(*arguments, buffer, capacity, length)
        if length.value < capacity:
            return buffer.value.decode()
        capacity = length.value + 1


def room(item: Any, count: int) -> c.Array[Any]:
    """An output array. A large one takes memory only as it is written, so the library can still refuse its size."""
    size = c.sizeof(item) * count
    try:
        array: c.Array[Any] = (item * count)() if size < 1 << 24 else (item * count).from_buffer(mmap.mmap(-1, size))
    except (OSError, OverflowError):
        raise LimitError(f"there is no memory for a result of {size} bytes") from None
    return array


def items(function: Function, *arguments: Any, item: Any = None, expected: int = 16) -> c.Array[Any]:
    """A whole array. `item` is its element type, where the function takes `void *`."""
    item = item or function.parameters[len(arguments)][1]._type_
    takes_size = len(function.parameters) - len(arguments) == 4
    size = [c.sizeof(item)] if takes_size else []
    capacity, count = expected, c.c_size_t()
    while True:
        buffer = room(item, capacity)
        function(*arguments, buffer, *size, capacity, count)
        if count.value <= capacity:
            result: c.Array[Any] = (item * count.value).from_buffer(buffer)
            return result
        capacity = count.value


def buffer_bytes(buffer: Pointer) -> bytes:
    with buffer:
        size = raw.pf_buffer_size(buffer)
        data = bytes((c.c_char * size).from_address(raw.pf_buffer_data(buffer))) if size else b""
    buffer.close()
    return data


def table(data: Any, code: Any, *row: int) -> "memoryview[Any]":
    """Bytes as numbers with a format `code` of the struct module, in rows of this shape."""
    flat, width = memoryview(data), struct.calcsize(code)
    for length in row:
        width *= length
    if flat.nbytes == 0:
        # A memoryview cannot be cast to an empty shape, but it can be sliced to one.
        return memoryview(bytearray(width)).cast(code, (1, *row))[:0]
    return flat.cast("B").cast(code, (flat.nbytes // width, *row))


def exposed(array: c.Array[Any]) -> "memoryview[Any]":
    """A ctypes array's buffer. Numbers get the native format, without which a memoryview cannot index them."""
    view = memoryview(array)
    if view.format.startswith("T{"):
        return view
    return table(view, view.format[-1], *(view.shape or ())[1:])


def to_uuid(value: raw.pf_uuid) -> UUID:
    return UUID(bytes=bytes(value))


def optional_uuid(value: raw.pf_uuid) -> UUID | None:
    return to_uuid(value) if any(value.bytes) else None


def from_uuid(value: UUID | None) -> raw.pf_uuid:
    if value is None:
        return raw.pf_uuid()
    expect("id", value, UUID)
    return raw.pf_uuid.from_buffer_copy(value.bytes)


def optional_index(index: int) -> int | None:
    return None if index == raw.PF_NO_INDEX else index


def index_or_none(index: int | None) -> int:
    return raw.PF_NO_INDEX if index is None else index


def flag(is_set: bool, bit: int) -> int:
    return bit if boolean("option", is_set) else 0
