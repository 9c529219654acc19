"""Values as NumPy arrays. This imports NumPy, so import it only inside the calls that need it."""

from __future__ import annotations

import ctypes as c
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._bytes import Packer
from ._convert import integer, listed
from ._data import Data, is_struct
from ._errors import InvalidArgumentError, WrongTypeError, wrong_type
from ._handle import Handle
from ._schema import INLINE, INTEGERS, VECTORS, Schema, element_of, fixed_length, is_shared

# For each of NumPy's kinds of number, those that it may be made from.
_TAKES = {"b": "b", "i": "iu", "u": "iu", "f": "iuf"}


def dtype_of(schema: Schema, kind: str) -> np.dtype[Any]:
    """As `Schema.ctype`, without fields for the padding."""
    if not is_shared(kind) and (element := element_of(kind)):
        return np.dtype((dtype_of(schema, element), (fixed_length(kind),)))
    if not is_struct(schema, kind):
        # Given the ctypes type itself, NumPy drops an interrupt and answers `object`, whose bytes are pointers.
        ctype = schema.ctype(kind)
        code, shape = (ctype._type_._type_, (ctype._length_,)) if issubclass(ctype, c.Array) else (ctype._type_, ())
        return np.dtype((code, shape))
    slots = schema.layout(kind).slots
    formats = [dtype_of(schema, slot.kind) for slot in slots.values()]
    offsets = [slot.offset for slot in slots.values()]
    return np.dtype({"names": list(slots), "formats": formats, "offsets": offsets, "itemsize": schema.size(kind)})


def zeros(data: Data, count: int) -> NDArray[Any]:
    dtype = dtype_of(data.schema, data.kind)
    # The library is told `data.size`, so the array must have just that much room.
    if dtype.itemsize != data.size:
        raise WrongTypeError(f"{data.name} changed while it was being used")
    return np.zeros(count, dtype)


def handles(objects: Iterable[Handle | int]) -> NDArray[np.uint64]:
    """A copy that no other thread can resize during a call."""
    if isinstance(objects, np.ndarray | memoryview):
        given = np.asarray(objects)
        if given.ndim != 1:
            raise InvalidArgumentError(f"`objects` has the shape {given.shape}; it must have one dimension")
        copy = np.zeros(len(given), np.uint64)
        assign("objects", copy, given)
        return copy
    each = listed("objects", objects)
    numbers = [it.handle if isinstance(it, Handle) else integer(0, 2**64 - 1, "objects", it) for it in each]
    return np.array(numbers, np.uint64)


def packed(data: Data, values: Any, count: int, packer: Packer) -> NDArray[Any]:
    """`count` values with the library's bytes, from as many or from one."""
    result = zeros(data, count)
    if isinstance(values, np.ndarray | np.generic | memoryview) and not isinstance(values, str):
        assign(data.name, result, values)
    elif is_struct(data.schema, data.kind):
        raise wrong_type(data.name, "a structured array", values)
    elif _is_numeric(data.kind):
        assign(data.name, result, values)
    else:
        result[...] = np.frombuffer(packer.pack(data.kind, values), dtype_of(data.schema, data.kind))
    return result


def assign(name: str, target: NDArray[Any], values: Any) -> None:
    """NumPy alone would wrap integers, cut off fractions, and match a struct's fields by their position."""
    try:
        source = np.asarray(values)
    except ValueError as error:
        raise InvalidArgumentError(f"`{name}` is not an array: {error}") from None
    if target.dtype.names is not None and source.dtype != target.dtype:
        if not set(target.dtype.names) <= set(source.dtype.names or ()):
            raise WrongTypeError(f"`{name}` must be a structured array with the fields {target.dtype.names}")
        _check_shape(name, source.shape, target.shape)
        for field in target.dtype.names:
            shapes = source.dtype[field].shape, target.dtype[field].shape
            if shapes[0] != shapes[1]:
                raise InvalidArgumentError(f"`{name}.{field}` has the shape {shapes[0]}; it needs {shapes[1]}")
            assign(f"{name}.{field}", target[field], source[field])
        return
    _check_shape(name, source.shape, target.shape)
    if source.size and source.dtype != target.dtype:
        if source.dtype.kind not in _TAKES[target.dtype.kind]:
            raise WrongTypeError(f"`{name}` holds {source.dtype}, which cannot stand for {target.dtype}")
        if target.dtype.kind in "iu":
            limits = np.iinfo(target.dtype)
            integer(limits.min, limits.max, name, source.min())
            integer(limits.min, limits.max, name, source.max())
    try:
        with np.errstate(over="raise"):
            target[...] = source
    except FloatingPointError:
        raise InvalidArgumentError(f"`{name}` is out of range for {target.dtype}") from None


def _check_shape(name: str, given: tuple[int, ...], wanted: tuple[int, ...]) -> None:
    # Wider broadcasting would take one number for each object as one vector for all.
    if given not in (wanted, wanted[1:]):
        raise InvalidArgumentError(f"`{name}` has the shape {given}; it needs {wanted}, or {wanted[1:]} for one value")


def _is_numeric(kind: str) -> bool:
    if kind in INLINE or is_shared(kind):
        return kind in INTEGERS or kind in VECTORS or kind in ("bool", "f32", "f64")
    element = element_of(kind)
    return element is not None and _is_numeric(element)
