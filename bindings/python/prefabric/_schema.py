"""What the registry says about kinds and layouts."""

import ctypes as c
from typing import Any, NamedTuple

from . import _raw as raw
from ._errors import InvalidArgumentError
from ._pointer import Pointer
from ._results import output

DEEPEST_VALUE = 64
INTEGERS: dict[str, Any] = {
    "i8": c.c_int8,
    "i16": c.c_int16,
    "i32": c.c_int32,
    "i64": c.c_int64,
    "u8": c.c_uint8,
    "u16": c.c_uint16,
    "u32": c.c_uint32,
    "u64": c.c_uint64,
}
VECTORS = {"vec2": 2, "vec3": 3, "vec4": 4, "quat": 4}
# The C type of each kind that a struct holds in its own bytes.
INLINE: dict[str, Any] = {
    **INTEGERS,
    **{kind: c.c_float * length for kind, length in VECTORS.items()},
    "bool": c.c_bool,
    "f32": c.c_float,
    "f64": c.c_double,
    "uuid": c.c_uint8 * 16,
    "prefab": c.c_uint8 * 16,
    "asset": c.c_uint8 * 32,
    "ref": c.c_uint64,
}


def is_shared(kind: str) -> bool:
    """Whether a struct holds it as a value handle."""
    return kind in ("string", "any", "bag") or kind.endswith(">")


def element_of(kind: str) -> str | None:
    """The kind of the elements of `T[N]`, `array<T>` or `list<T>`."""
    if kind.endswith("]"):
        return kind.rpartition("[")[0]
    return kind[:-1].partition("<")[2] if kind.endswith(">") else None


def fixed_length(kind: str) -> int:
    return int(kind[:-1].rpartition("[")[2])


def check_depth(depth: int) -> None:
    if depth > DEEPEST_VALUE:
        raise InvalidArgumentError("the value holds itself, or nests too deep")


class Slot(NamedTuple):
    kind: str
    offset: int = 0
    transient: bool = False
    default_json: str | None = None


class Layout(NamedTuple):
    """A struct, which has `slots`, or an enum, which has `enum_kind` and `members`."""

    slots: dict[str, Slot]
    members: dict[str, int]
    enum_kind: str | None = None


class Schema:
    """Remembers what it looks up, so make one for each operation: a reload may change a type at any time."""

    def __init__(self, types: Pointer, pending: dict[str, Layout] | None = None) -> None:
        self.types = types
        self._layouts = dict(pending or {})

    def layout(self, name: str) -> Layout:
        if name not in self._layouts:
            with self.types:
                self._layouts[name] = self._read_layout(name)
        return self._layouts[name]

    def _read_layout(self, name: str) -> Layout:
        info = output(raw.pf_types_find, self.types, name)
        layout = Layout({}, {}, info.enum_kind and info.enum_kind.decode())
        for index in range(info.field_count):
            field = output(raw.pf_types_field_at, self.types, name, index)
            transient = bool(field.flags & raw.PF_FIELD_TRANSIENT)
            default = field.default_json and field.default_json.decode()
            layout.slots[field.name.decode()] = Slot(field.kind.decode(), field.offset, transient, default)
        for index in range(info.member_count):
            member = output(raw.pf_types_member_at, self.types, name, index)
            layout.members[member.name.decode()] = member.value % 2**64 if layout.enum_kind == "u64" else member.value
        return layout

    def size(self, kind: str) -> int:
        size = c.c_size_t()
        raw.pf_types_measure(self.types, kind, size, None)
        return size.value

    def ctype(self, kind: str) -> Any:
        """The ctypes type with this kind's bytes, which tells the buffer protocol their names and formats."""
        if kind in INLINE:
            return INLINE[kind]
        if is_shared(kind):
            return c.c_uint64
        if element := element_of(kind):
            return self.ctype(element) * fixed_length(kind)
        layout = self.layout(kind)
        if layout.enum_kind:
            return INLINE[layout.enum_kind]
        # Before Python 3.12, ctypes leaves padding out of a buffer's format unless it is a field.
        fields: list[tuple[str, Any]] = []
        end = 0
        for name, slot in sorted(layout.slots.items(), key=lambda item: item[1].offset):
            fields += _padding(end, slot.offset)
            fields.append((name, self.ctype(slot.kind)))
            end = slot.offset + c.sizeof(fields[-1][1])
        return type(kind, (c.Structure,), {"_fields_": fields + _padding(end, self.size(kind))})


def _padding(start: int, end: int) -> list[tuple[str, Any]]:
    return [(f"_pad{start}", c.c_uint8 * (end - start))] if end > start else []
