"""Descriptions of structs and enums."""

import ctypes as c
import enum
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

from . import _raw as raw
from ._convert import array, expect, integer, listed, make, text
from ._errors import InvalidArgumentError, wrong_type
from ._json import Decoder, Encoder
from ._pointer import Pointer
from ._results import flag, output
from ._schema import Layout, Schema, Slot


@dataclass(frozen=True)
class Field:
    """A field of a struct. Without a `default` it is zero, empty or null.

    `was` is its name in the version before. `offset` counts only in a StructType that has a `size`.
    `attributes` are for inspectors: "range", "tooltip", "unit", "color", "hidden", and your own, as JSON holds them.
    """

    name: str
    kind: str
    default: Any = None
    _: KW_ONLY
    was: str | None = None
    transient: bool = False
    offset: int = 0
    attributes: Mapping[str, Any] | None = None


class Rename(NamedTuple):
    """Says that `version` renamed a field or an enum member; with `new` as None, the type itself.

    A version of zero means the one being defined.
    """

    old: str
    new: str | None = None
    version: int = 0


@dataclass(frozen=True)
class Conversion:
    """A change to what a struct's field holds, or to where it is, which each stored value undergoes once.

    `old` and `new` are paths, such as "fov", "lens.fov" or "sides[0]", and may be the same. With `component`, `new` is
    a path in the object's component of that type. It can have one of: a `scale` and `offset`; a `map` of old values to
    new ones; or the name of a `callback`, which `TypeRegistry.set_converter` supplies.
    """

    old: str
    new: str
    _: KW_ONLY
    scale: float = 1.0
    offset: float = 0.0
    map: Mapping[Any, Any] | None = None
    component: str | None = None
    callback: str | None = None
    version: int = 0


@dataclass(frozen=True)
class StructType:
    """A struct. With a `version` of zero the registry counts, and with a `size` of zero it is laid out as in C."""

    name: str
    fields: Sequence[Field]
    _: KW_ONLY
    version: int = 0
    renames: Sequence[Rename] = ()
    size: int = 0
    align: int = 0
    conversions: Sequence[Conversion] = ()
    attributes: Mapping[str, Any] | None = None


@dataclass(frozen=True)
class EnumType:
    """An enum, whose members are a mapping to numbers, an `enum.Enum` class, or names to count from zero."""

    name: str
    members: Mapping[str, int] | type[enum.Enum] | Sequence[str]
    kind: str = "i32"
    _: KW_ONLY
    version: int = 0
    renames: Sequence[Rename] = ()
    attributes: Mapping[str, Any] | None = None


Definition = StructType | EnumType
# Either definitions, or the name and the fields of one struct.
DefineArgument = Definition | str | Iterable[Field]


def gather(arguments: tuple[Any, ...]) -> list[Definition]:
    if len(arguments) == 2 and isinstance(arguments[0], str):
        return [StructType(arguments[0], listed("fields", arguments[1]))]
    for argument in arguments:
        if not isinstance(argument, Definition):
            raise wrong_type("definitions", "StructTypes and EnumTypes, or a name and its fields", argument)
    return list(arguments)


def _members(definition: EnumType) -> dict[str, int]:
    members = definition.members
    if isinstance(members, enum.EnumMeta):
        return {member.name: member.value for member in listed("members", members)}
    if isinstance(members, Mapping):
        return dict(members)
    return {name: index for index, name in enumerate(listed("members", members))}


def _layout(definition: Definition) -> Layout:
    if isinstance(definition, EnumType):
        return Layout({}, _members(definition), definition.kind)
    for field in definition.fields:
        expect("field", field, Field)
    return Layout({field.name: Slot(field.kind) for field in definition.fields}, {})


def to_raw(types: Pointer, definitions: list[Definition]) -> c.Array[raw.pf_type_def]:
    # A default may be of a type that the same call defines.
    encoder = Encoder(Schema(types, {definition.name: _layout(definition) for definition in definitions}))
    return array(raw.pf_type_def, [_type_def(definition, encoder) for definition in definitions])


def _type_def(definition: Definition, encoder: Encoder) -> raw.pf_type_def:
    renames = listed("renames", definition.renames)
    owners: list[tuple[str | None, Mapping[str, Any] | None]] = [(None, definition.attributes)]
    body: dict[str, Any]
    if isinstance(definition, EnumType):
        members = [_member_def(definition.kind, name, value) for name, value in _members(definition).items()]
        body = {
            "enum_kind": definition.kind,
            "members": array(raw.pf_member_def, members),
            "member_count": len(members),
        }
    else:
        fields = [_field_def(field, encoder) for field in definition.fields]
        renames += [Rename(field.was, field.name) for field in definition.fields if field.was is not None]
        owners += [(field.name, field.attributes) for field in definition.fields]
        body = {"fields": array(raw.pf_field_def, fields), "field_count": len(fields)}
        body |= {"size": definition.size, "align": definition.align}
        conversions = [_conversion_def(conversion) for conversion in listed("conversions", definition.conversions)]
        body |= {"conversions": array(raw.pf_conversion_def, conversions), "conversion_count": len(conversions)}
    attributes = [_attributes_def(field, given) for field, given in owners if given is not None]
    return make(
        raw.pf_type_def,
        attributes=array(raw.pf_attributes_def, attributes),
        attribute_count=len(attributes),
        name=definition.name,
        version=definition.version,
        renames=array(raw.pf_rename_def, [_rename_def(rename) for rename in renames]),
        rename_count=len(renames),
        **body,
    )


def _field_def(field: Field, encoder: Encoder) -> raw.pf_field_def:
    if text("was", field.was) == b"":
        raise InvalidArgumentError(f"`was` of the field {field.name!r} is empty")
    return make(
        raw.pf_field_def,
        name=field.name,
        kind=field.kind,
        offset=field.offset,
        flags=flag(field.transient, raw.PF_FIELD_TRANSIENT),
        default_json=None if field.default is None else encoder.text(field.kind, field.default),
    )


def _attributes_def(field: str | None, attributes: Mapping[str, Any]) -> raw.pf_attributes_def:
    try:
        return make(raw.pf_attributes_def, field=field, json=json.dumps({**attributes}, allow_nan=False))
    except (TypeError, ValueError):
        raise wrong_type("attributes", "a mapping of names to JSON values", attributes) from None


def _attributes_of(types: Pointer, name: str, field: str | None = None) -> Mapping[str, Any] | None:
    with types:
        return json.loads(output(raw.pf_types_attributes, types, name, field).json) or None


def _member_def(kind: str, name: str, value: int) -> raw.pf_member_def:
    if kind == "u64":
        value = c.c_int64(integer(0, 2**64 - 1, name, value)).value
    return make(raw.pf_member_def, name=name, value=value)


def _rename_def(rename: Rename) -> raw.pf_rename_def:
    expect("rename", rename, Rename)
    # C has other names for these, which its errors would give.
    text("old", rename.old)
    text("new", rename.new)
    return make(raw.pf_rename_def, version=rename.version, to=rename.new, **{"from": rename.old})


def _conversion_def(conversion: Conversion) -> raw.pf_conversion_def:
    expect("conversion", conversion, Conversion)
    text("old", conversion.old)
    text("new", conversion.new)
    if conversion.scale == 0:
        raise InvalidArgumentError(f"the scale of the conversion of {conversion.old!r} is zero")
    return make(
        raw.pf_conversion_def,
        version=conversion.version,
        to=conversion.new,
        component=conversion.component,
        scale=conversion.scale,
        offset=conversion.offset,
        map_json=None if conversion.map is None else _map_json(conversion.map),
        callback=conversion.callback,
        **{"from": conversion.old},
    )


def _map_json(mapping: Mapping[Any, Any]) -> str:
    def named(value: Any) -> Any:
        return value.name if isinstance(value, enum.Enum) else value

    try:
        return json.dumps({named(old): named(new) for old, new in mapping.items()}, allow_nan=False)
    except (AttributeError, TypeError, ValueError):
        raise wrong_type("map", "a mapping of names, numbers or booleans to JSON values", mapping) from None


def _to_conversion(given: raw.pf_conversion_def) -> Conversion:
    return Conversion(
        getattr(given, "from").decode(),
        given.to.decode(),
        scale=given.scale,
        offset=given.offset,
        map=given.map_json and json.loads(given.map_json),
        component=given.component and given.component.decode(),
        callback=given.callback and given.callback.decode(),
        version=given.version,
    )


def read_back(types: Pointer, name: str) -> Definition:
    schema, renames = Schema(types), []
    with types:
        info = output(raw.pf_types_find, types, name)
        for index in range(info.rename_count):
            rename = output(raw.pf_types_rename_at, types, name, index)
            renames.append(Rename(getattr(rename, "from").decode(), rename.to and rename.to.decode(), rename.version))
        indices = range(info.conversion_count)
        conversions = [_to_conversion(output(raw.pf_types_conversion_at, types, name, index)) for index in indices]
    layout = schema.layout(name)
    if layout.enum_kind is not None:
        return EnumType(
            name,
            layout.members,
            layout.enum_kind,
            version=info.version,
            renames=renames,
            attributes=_attributes_of(types, name),
        )
    fields = []
    for field, slot in layout.slots.items():
        default = None if slot.default_json is None else Decoder(schema).value(slot.kind, slot.default_json)
        fields.append(
            Field(
                field,
                slot.kind,
                default,
                transient=slot.transient,
                offset=slot.offset,
                attributes=_attributes_of(types, name, field),
            )
        )
    history: dict[str, Any] = {"version": info.version, "renames": renames, "conversions": conversions or ()}
    return StructType(name, fields, size=info.size, align=info.align, attributes=_attributes_of(types, name), **history)
