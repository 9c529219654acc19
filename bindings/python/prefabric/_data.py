"""From the text that names a type or a field, such as "Stats.hp", to what the library's calls by ID take."""

from __future__ import annotations

import ctypes as c
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _raw as raw
from ._bytes import Packer, Unpacker
from ._convert import expect
from ._errors import NotFoundError
from ._results import number, output
from ._schema import INLINE, Schema, element_of, is_shared
from ._values import Transform

if TYPE_CHECKING:
    from ._collection import Collection
    from ._project import Project


class Data(NamedTuple):
    """A struct, or a field of one, as it is while its type has this `layout`."""

    name: str
    id: int
    kind: str
    size: int
    layout: int
    schema: Schema


def type_id(project: Project, type: str) -> int:
    expect("type", type, str)
    return number(raw.pf_types_data_id, project.types, type, None)


def find_data(project: Project, name: str) -> Data:
    return _find(project, *_split(project, name))


def each_field(project: Project, values: Mapping[str, Any] | None) -> Iterator[tuple[Data, Any]]:
    """What each name stands for, and its value. A struct's dict is taken apart, so that its other fields stay."""
    if values is not None:
        expect("values", values, Mapping)
        for name, value in values.items():
            yield from _take_apart(project, *_split(project, name), value)


def is_struct(schema: Schema, kind: str) -> bool:
    return not (kind in INLINE or is_shared(kind) or element_of(kind) or schema.layout(kind).enum_kind)


def read(collection: Collection, handle: int, name: str) -> Any:
    data = find_data(collection._project, name)
    return Unpacker(data.schema, collection.find_handle).unpack(data.kind, _read_bytes(collection, handle, data))


def write(collection: Collection, handle: int, name: str, value: Any) -> None:
    data = find_data(collection._project, name)
    base = _read_bytes(collection, handle, data) if is_struct(data.schema, data.kind) else None
    with Packer(data.schema, collection._handle_of) as packer:
        packed = packer.pack(data.kind, _fields_of(value), base)
        raw.pf_object_write(collection, handle, data.id, packed, len(packed))


def _read_bytes(collection: Collection, handle: int, data: Data) -> bytes:
    value = c.create_string_buffer(data.size)
    raw.pf_object_read(collection, handle, data.id, value, data.size)
    return bytes(value)


def _fields_of(value: Any) -> Any:
    return value._asdict() if isinstance(value, Transform) else value


def _split(project: Project, name: str) -> tuple[str, str, int]:
    """The type, the path in it, and its layout. A type's name may have dots too, so the longest one wins."""
    expect("name", name, str)
    type = name
    while True:
        try:
            return type, name[len(type) + 1 :], output(raw.pf_types_find, project.types, type).layout
        except NotFoundError:
            type = type.rpartition(".")[0]
            if not type or name.endswith("."):
                raise NotFoundError(f"{name!r} is neither a registered type nor a field of one") from None


def _find(project: Project, type: str, path: str, layout: int) -> Data:
    # The layout was read first, so what another thread's redefinition spoils is looked up again next time.
    data = project.data.get((type, path))
    if data is None or data.layout != layout:
        id, schema = number(raw.pf_types_data_id, project.types, type, path or None), Schema(project.types)
        kind = _kind_at(schema, type, path)
        data = Data(f"{type}.{path}" if path else type, id, kind, schema.size(kind), layout, schema)
        project.data[type, path] = data
    return data


def _kind_at(schema: Schema, type: str, path: str) -> str:
    kind = type
    for step in re.findall(r"\[\d+\]|[^.\[]+", path):
        if step.startswith("[") and (element := element_of(kind)):
            kind = element
        elif is_struct(schema, kind) and step in schema.layout(kind).slots:
            kind = schema.layout(kind).slots[step].kind
        else:
            raise NotFoundError(f"type {type!r} has no field {path!r}")
    return kind


def _take_apart(project: Project, type: str, path: str, layout: int, value: Any) -> Iterator[tuple[Data, Any]]:
    schema, fields = Schema(project.types), _fields_of(value)
    if isinstance(fields, Mapping) and is_struct(schema, _kind_at(schema, type, path)):
        for field, item in fields.items():
            expect("field", field, str)
            yield from _take_apart(project, type, f"{path}.{field}" if path else field, layout, item)
    else:
        yield _find(project, type, path, layout), value
