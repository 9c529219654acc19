"""Python values to C values. ctypes alone would wrap integers and cut text at a zero byte."""

import ctypes as c
import numbers
import operator
import os
import struct
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any, TypeVar

from ._errors import InvalidArgumentError, WrongTypeError, wrong_type

S = TypeVar("S", bound=c.Structure)
Path = str | os.PathLike[str]
# Anything with the buffer protocol will do; Python has no name for that before 3.12.
Bytes = bytes | bytearray | memoryview

_SIGNED = (c.c_int8, c.c_int16, c.c_int32, c.c_int64)
_UNSIGNED = (c.c_uint8, c.c_uint16, c.c_uint32, c.c_uint64, c.c_size_t)

# The default of an argument for which None is a value, or the result of a failed search.
OMITTED: Any = type("Omitted", (), {"__repr__": lambda _: "..."})()


def integer(low: int, high: int, name: str, value: Any) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise wrong_type(name, "an integer", value) from None
    if not low <= number <= high:
        shown = number if number.bit_length() <= 128 else f"a number of {number.bit_length()} bits"
        raise InvalidArgumentError(f"`{name}` is {shown}; it must be from {low} to {high}")
    return number


def text(name: str, value: object) -> bytes | None:
    if value is None:
        return None
    if not isinstance(value, str):
        raise wrong_type(name, "a str", value)
    try:
        encoded = str.encode(value)
    except UnicodeEncodeError as error:
        raise InvalidArgumentError(f"`{name}` has a surrogate at index {error.start}, so it is not UTF-8") from None
    if b"\0" in encoded:
        raise InvalidArgumentError(f"`{name}` holds a zero character")
    return encoded


def path_text(path: Path) -> str:
    if not isinstance(path, str | os.PathLike):
        raise wrong_type("path", "a str or os.PathLike", path)
    return os.fsdecode(path)


def copy_bytes(data: Bytes) -> bytes:
    """A copy that no other thread can resize or rewrite during a call."""
    if type(data) is bytes:
        return data
    try:
        return bytes(memoryview(data))
    except TypeError:
        raise wrong_type("data", "bytes-like", data) from None


def plain(value: Any) -> Any:
    """A NumPy value or a memoryview as Python's own numbers and lists; anything else as it is."""
    try:
        return value.tolist() if hasattr(value, "tolist") else value
    except NotImplementedError as error:
        raise WrongTypeError(f"a buffer of structs cannot stand for a sequence ({error})") from None


def boolean(name: str, value: Any) -> bool:
    """`bool` alone would take "false" as true."""
    expect(name, plain(value), bool)
    return bool(value)


def listed(name: str, values: Any) -> list[Any]:
    items = plain(values)
    if isinstance(items, str | dict) or not isinstance(items, Iterable):
        raise wrong_type(name, "a sequence", values)
    return list(items)


def packed_floats(name: str, values: Iterable[float], length: int | None = None, code: str = "f") -> bytes:
    numbers = listed(name, values)
    if length not in (None, len(numbers)):
        raise InvalidArgumentError(f"`{name}` has {len(numbers)} numbers; it needs {length}")
    try:
        return struct.pack(f"={len(numbers)}{code}", *numbers)
    except (struct.error, OverflowError) as error:
        if all(isinstance(number, int | float) for number in numbers):
            raise InvalidArgumentError(f"`{name}` is out of range: {error}") from None
        raise wrong_type(name, "made of numbers", next(n for n in numbers if not isinstance(n, int | float))) from None


def floats(name: str, values: Iterable[float], length: int | None = None) -> c.Array[c.c_float]:
    packed = packed_floats(name, values, length)
    return (c.c_float * (len(packed) // 4)).from_buffer_copy(packed)


def indices(name: str, values: Iterable[int]) -> c.Array[c.c_uint32]:
    return array(c.c_uint32, [integer(0, 2**32 - 1, name, value) for value in listed(name, values)])


def array(item: Any, values: list[Any]) -> c.Array[Any]:
    made: c.Array[Any] = (item * len(values))(*values)
    return made


def _double(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Real):
        raise wrong_type(name, "a number", value)
    return float(value)


def converter(name: str, kind: Any) -> Callable[[Any], Any]:
    """The check for a parameter or field of this C type."""
    if kind in _UNSIGNED:
        return partial(integer, 0, 256 ** c.sizeof(kind) - 1, name)
    if kind in _SIGNED:
        return partial(integer, -(256 ** c.sizeof(kind) // 2), 256 ** c.sizeof(kind) // 2 - 1, name)
    if kind is c.c_float:
        return lambda value: floats(name, [value])[0]
    if issubclass(kind, c.Array) and kind._type_ is c.c_float:
        return lambda values: floats(name, values, c.sizeof(kind) // 4)
    if kind is c.c_double:
        return partial(_double, name)
    if kind is c.c_char_p:
        return partial(text, name)
    return lambda value: value


@cache
def _field_converters(kind: type[c.Structure]) -> dict[str, Callable[[Any], Any]]:
    return {field[0]: converter(field[0], field[1]) for field in kind._fields_}


def make(kind: type[S], /, **fields: Any) -> S:
    """A struct with checked fields, and with its struct_size if it has one."""
    made, converters = kind(), _field_converters(kind)
    if "struct_size" in converters:
        made.struct_size = c.sizeof(kind)
    for name, value in fields.items():
        setattr(made, name, converters[name](value))
    return made


def expect(name: str, value: object, kind: type) -> None:
    if not isinstance(value, kind):
        raise wrong_type(name, f"a {kind.__name__}", value)
