"""Python values to the bytes of C structs and back, for what JSON cannot do: runtime writes and host values."""

import ctypes as c
import enum
from collections.abc import Callable, Mapping
from typing import Any
from uuid import UUID

from . import _raw as raw
from ._convert import boolean, converter, expect, listed, packed_floats
from ._errors import NotFoundError, WrongTypeError, wrong_type
from ._handle import Handle
from ._json import Decoder, Encoder, prefab_id
from ._results import from_uuid, items, number, text
from ._schema import INLINE, INTEGERS, VECTORS, Schema, check_depth, element_of, fixed_length, is_shared
from ._values import Typed, from_asset, to_asset


def pack_inline(kind: str, name: str, value: Any, reference: Callable[[Handle], int]) -> bytes:
    """The bytes of a kind in INLINE. `name` is for errors."""
    if kind in INTEGERS:
        return bytes(INTEGERS[kind](converter(name, INTEGERS[kind])(value)))
    if kind in VECTORS:
        return packed_floats(name, value, VECTORS[kind])
    if kind in ("f32", "f64"):
        return packed_floats(name, [value], code="f" if kind == "f32" else "d")
    if kind == "bool":
        return bytes([boolean(name, value)])
    if value is None:
        return bytes(c.sizeof(INLINE[kind]))
    if kind == "ref":
        if not isinstance(value, Handle):
            raise wrong_type(name, "an Object, a Component or None", value)
        return bytes(c.c_uint64(reference(value)))
    if kind == "asset":
        return bytes(from_asset(value))
    return bytes(from_uuid(prefab_id(value) if kind == "prefab" else value))


class Packer:
    """Makes bytes. The value handles in them live until its `with` block ends."""

    def __init__(self, schema: Schema, reference: Callable[[Handle], int]) -> None:
        self._schema = schema
        self._reference = reference
        self._owned: list[int] = []

    def __enter__(self) -> "Packer":
        return self

    def __exit__(self, *_: object) -> None:
        while self._owned:
            raw.pf_value_release(self._owned.pop())

    def pack(self, kind: str, value: Any, base: bytes | None = None, depth: int = 0) -> bytes:
        """The fields that a struct's dict leaves out come from `base`, or else from the type's defaults."""
        check_depth(depth)
        if kind in INLINE:
            return pack_inline(kind, kind, value, self._reference)
        if is_shared(kind):
            self._owned.append(self._share(kind, value, depth))
            return bytes(c.c_uint64(self._owned[-1]))
        if element := element_of(kind):
            values = listed("value", value)
            if len(values) != fixed_length(kind):
                raise WrongTypeError(f"{len(values)} elements do not fit {kind}")
            return b"".join(self.pack(element, item, None, depth + 1) for item in values)
        layout = self._schema.layout(kind)
        if layout.enum_kind is None:
            return self._pack_struct(kind, value, base, depth)
        name = value.name if isinstance(value, enum.Enum) else value
        if not isinstance(name, str) or name not in layout.members:
            raise WrongTypeError(f"enum {kind!r} has no member {name!r}")
        return bytes(INTEGERS[layout.enum_kind](layout.members[name]))

    def _pack_struct(self, name: str, value: Any, base: bytes | None, depth: int) -> bytes:
        expect("value", value, Mapping)
        if base is None:
            defaults = c.create_string_buffer(self._schema.size(name))
            raw.pf_types_defaults(self._schema.types, name, defaults, len(defaults))
            base = bytes(defaults)
        packed, slots = bytearray(base), self._schema.layout(name).slots
        for field, item in value.items():
            if field not in slots:
                raise NotFoundError(f"type {name!r} has no field {field!r}")
            slot = slots[field]
            place = slice(slot.offset, slot.offset + self._schema.size(slot.kind))
            packed[place] = self.pack(slot.kind, item, bytes(packed[place]), depth + 1)
        return bytes(packed)

    def _share(self, kind: str, value: Any, depth: int) -> int:
        types = self._schema.types
        if kind == "string":
            return number(raw.pf_value_from_text, value)
        if element := element_of(kind):
            values, size = listed("value", value), self._schema.size(element)
            data = b"".join(self.pack(element, item, None, depth + 1) for item in values)
            # Another thread may have changed the type since it was measured.
            if len(data) != size * len(values):
                raise WrongTypeError(f"{element} changed while it was being written")
            return number(raw.pf_value_from_array, types, element, data, size, len(values))
        if kind == "any" and isinstance(value, Typed):
            expect("kind", value.kind, str)
            data = self.pack(value.kind, value.value, None, depth + 1)
            return number(raw.pf_value_from_struct, types, value.kind, data, len(data))
        return number(raw.pf_value_from_json, types, kind, Encoder(self._schema).text(kind, value))


class Unpacker:
    """Reads bytes. `reference` gives what a non-zero reference reads as."""

    def __init__(self, schema: Schema, reference: Callable[[int], Any]) -> None:
        self._schema = schema
        self._reference = reference

    def unpack(self, kind: str, data: bytes) -> Any:
        if kind in INLINE:
            return self._unpack_inline(kind, data)
        if is_shared(kind):
            return self._read_shared(kind, c.c_uint64.from_buffer_copy(data).value)
        if element := element_of(kind):
            size = self._schema.size(element)
            return [
                self.unpack(element, data[index * size : (index + 1) * size]) for index in range(fixed_length(kind))
            ]
        layout = self._schema.layout(kind)
        if layout.enum_kind is not None:
            found = self._unpack_inline(layout.enum_kind, data)
            return next((name for name, value in layout.members.items() if value == found), found)
        fields = {}
        for name, slot in layout.slots.items():
            fields[name] = self.unpack(slot.kind, data[slot.offset : slot.offset + self._schema.size(slot.kind)])
        return fields

    def _unpack_inline(self, kind: str, data: bytes) -> Any:
        if kind in VECTORS:
            return tuple(INLINE[kind].from_buffer_copy(data))
        if kind in ("uuid", "prefab", "asset", "ref") and not any(data):
            return None
        if kind in ("uuid", "prefab"):
            return UUID(bytes=data)
        if kind == "asset":
            return to_asset(raw.pf_asset.from_buffer_copy(data))
        value = INLINE[kind].from_buffer_copy(data).value
        return self._reference(value) if kind == "ref" else value

    def _read_shared(self, kind: str, value: int) -> Any:
        types = self._schema.types
        if kind == "string":
            return text(raw.pf_value_text, value)
        if element := element_of(kind):
            item = c.c_uint8 * self._schema.size(element)
            rows = items(raw.pf_value_array, types, value, element, item=item)
            return [self.unpack(element, bytes(row)) for row in rows]
        if kind == "bag":
            return Decoder(self._schema).value(kind, text(raw.pf_value_json, types, value, kind))
        held = text(raw.pf_value_kind, value)
        if not held:
            return None
        data = c.create_string_buffer(self._schema.size(held))
        raw.pf_value_struct(types, value, held, data, len(data))
        return Typed(held, self.unpack(held, bytes(data)))
