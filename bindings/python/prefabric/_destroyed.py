"""What is left of tracked components that have gone."""

from __future__ import annotations

import ctypes as c
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _raw as raw
from ._bytes import Unpacker
from ._data import find_data, is_struct
from ._errors import BadHandleError
from ._object import Object
from ._results import number, room
from ._schema import Schema, element_of, fixed_length, is_shared

if TYPE_CHECKING:
    from ._collection import Collection

_BATCH = 256


class Destroyed(NamedTuple):
    """The transient fields of a component that has gone, and the object that had it, which may be gone too."""

    object: Object
    fields: dict[str, Any]
    """A string, list or other shared value that is no longer alive is None."""


def take_destroyed(collection: Collection, type: str) -> list[Destroyed]:
    data = find_data(collection._project, type)
    values, objects = room(c.c_char, data.size * _BATCH), room(c.c_uint64, _BATCH)
    unpacker, taken = Unpacker(data.schema, collection.find_handle), []
    while True:
        count = number(raw.pf_collection_take_destroyed, collection, data.id, values, data.size, objects, _BATCH)
        for index in range(count):
            value = bytes(values[index * data.size : (index + 1) * data.size])
            taken.append(Destroyed(Object(collection, objects[index]), _transient(unpacker, data.schema, type, value)))
        if count < _BATCH:
            return taken


def _transient(unpacker: Unpacker, schema: Schema, kind: str, value: bytes) -> Any:
    """Only the transient fields, at any depth: the library gives zeros for the others, which would pass for values."""
    if not is_shared(kind) and (element := element_of(kind)):
        size = schema.size(element)
        items = [_transient(unpacker, schema, element, value[n * size :][:size]) for n in range(fixed_length(kind))]
        return items if any(items) else None
    if not is_struct(schema, kind):
        return None
    kept = {}
    for name, slot in schema.layout(kind).slots.items():
        field = value[slot.offset :][: schema.size(slot.kind)]
        if slot.transient:
            try:
                kept[name] = unpacker.unpack(slot.kind, field)
            except BadHandleError:
                # The batch is taken already, so raising would lose all that the host has to free.
                kept[name] = None
        elif inner := _transient(unpacker, schema, slot.kind, field):
            kept[name] = inner
    return kept
