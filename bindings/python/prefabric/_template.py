"""A prefab's flat template, for spawning into storage of your own."""

import ctypes as c
from typing import Any, NamedTuple
from uuid import UUID

from . import _raw as raw
from ._errors import WrongTypeError
from ._json import Decoder
from ._pointer import Pointer, Resource
from ._report import Entry
from ._results import from_uuid, items, optional_index, output, text, to_uuid
from ._schema import Schema


class TemplateMember(NamedTuple):
    """An object or component. `parent` is an index among the members, and `column` and `row` place its bytes.

    An object's column is zero. A component's name is its type, and it has no column if that is not registered.
    """

    id: UUID
    name: str
    parent: int | None
    column: int | None
    row: int


class TemplateColumn(NamedTuple):
    """The structs of one type, and the member that is the object of each.

    A reference in `data` is the index of a member plus one. `references` has the byte offsets of those that are not
    null, and `indirect_references` those of the arrays, lists, bags and instanced structs that may hold some.
    """

    type: str
    data: memoryview
    owners: list[int]
    references: list[int]
    indirect_references: list[int]


class Template(Resource):
    """A prefab with all its nesting and overrides resolved; see `Prefab.template`. It never changes."""

    members: list[TemplateMember]
    """Depth first from the root, with each object's components before its children."""
    columns: list[TemplateColumn]
    """The first two are "pf.Transform" and "pf.Visible"."""
    report: list[Entry]
    """Warns of what it lacks."""

    def __init__(self, pointer: Pointer, report: list[Entry], schema: Schema) -> None:
        self._pointer, self.report, self._schema = pointer, report, schema
        with pointer:
            self.members = [_member(member) for member in items(raw.pf_template_members, pointer)]
            self.columns = [_column(column, schema) for column in items(raw.pf_template_columns, pointer)]

    def value(self, member: int) -> dict[str, Any]:
        """The fields of the component at an index. A reference reads as its target's UUID in the prefab."""
        json = text(raw.pf_template_get_json, self, member, "")
        value: dict[str, Any] = Decoder(self._schema).value(self.members[member].name, json)
        return value

    def _describe(self) -> str:
        return f"of {len(self.members)} members"


def derive_id(instance: UUID, in_prefab: UUID) -> UUID:
    """The UUID that a member has in a new instance. The root is the exception: it takes the instance's UUID."""
    return to_uuid(output(raw.pf_uuid_derive, from_uuid(instance), from_uuid(in_prefab)))


def _member(member: raw.pf_template_member) -> TemplateMember:
    parent, column = optional_index(member.parent), optional_index(member.column)
    return TemplateMember(to_uuid(member.id), member.name.decode(), parent, column, member.row)


def _column(column: raw.pf_template_column, schema: Schema) -> TemplateColumn:
    name = column.type_name.decode()
    item = schema.ctype(name)
    if c.sizeof(item) != column.size:
        raise WrongTypeError(f"type {name!r} changed while the template was being made")
    rows = (item * column.count)()
    if c.sizeof(rows):
        c.memmove(rows, column.data, c.sizeof(rows))
    return TemplateColumn(
        name,
        memoryview(rows).toreadonly(),
        column.owners[: column.count],
        column.references[: column.reference_count],
        column.indirect_references[: column.indirect_reference_count],
    )
