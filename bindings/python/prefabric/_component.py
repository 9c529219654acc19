"""Components, and their fields by path."""

from __future__ import annotations

import ctypes as c
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from . import _raw as raw
from ._bytes import Packer
from ._fields import Fields
from ._results import items, number, table, text

if TYPE_CHECKING:
    from ._object import Object


class Component(Fields):
    """A value of a registered type on an object.

    Index it with a path, such as "hp", "wheels[2].radius" or 'props["max speed"]'. What you read is a copy.
    """

    __slots__ = ()

    @property
    def type(self) -> str:
        return text(raw.pf_component_type, self._collection, self._handle)

    @property
    def object(self) -> Object:
        return self._collection._object(number(raw.pf_component_object, self._collection, self._handle))

    def destroy(self) -> None:
        """Removes it. For a member of an instance, this is an override."""
        raw.pf_component_destroy(self._collection, self._handle)

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def update(self, fields: Mapping[str, Any] | None = None, /, **more: Any) -> None:
        """Sets several fields in one edit, all or none."""
        self[""] = {**(fields or {}), **more}

    def set_runtime(self, fields: Mapping[str, Any] | None = None, /, **more: Any) -> None:
        """As `update`, but a runtime write: it records nothing, and is not saved unless it is captured."""
        collection, name, schema = self._collection, self.type, self._collection._schema()
        current = c.create_string_buffer(schema.size(name))
        raw.pf_component_get(collection, self._handle, name, current, len(current))
        with Packer(schema, collection._handle_of) as packer:
            data = packer.pack(name, {**(fields or {}), **more}, bytes(current))
            raw.pf_component_set_runtime(collection, self._handle, name, data, len(data))

    def joint_matrices(self) -> memoryview[float]:
        """For a "pf.Pose" or "pf.Skin": a row of 16 floats for each joint, which takes vertices to the world."""
        return table(items(raw.pf_component_joint_matrices, self._collection, self._handle), "f", 16)

    def _label(self) -> str:
        return f"{self.type} on {self.object.name!r}"
