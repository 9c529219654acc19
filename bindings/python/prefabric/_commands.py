"""Changes of structure that wait until no query or view is open."""

from __future__ import annotations

import ctypes as c
from collections.abc import Mapping
from typing import Any, SupportsIndex

from . import _raw as raw
from ._bytes import Packer
from ._collection import Collection
from ._component import Component
from ._convert import array, boolean, expect, integer, make
from ._data import each_field, type_id
from ._handle import Handle
from ._object import Object
from ._pointer import Resource
from ._prefab import Prefab
from ._results import created, number


class Commands(Resource):
    """A list of changes to a scene, which `apply` makes together. Closing it drops those that are waiting.

    A command takes an Object or a handle from a query. What it will make is returned at once: later commands and `ref`
    fields can name it, though it is not alive until then. A command on something that is gone by then is skipped.
    """

    scene: Collection

    def __init__(self, scene: Collection) -> None:
        self._pointer = created(raw.pf_commands_create, scene)
        self.scene = scene

    def spawn(
        self, prefab: Prefab, values: Mapping[str, Any] | None = None, *, parent: Object | SupportsIndex | None = None
    ) -> Object:
        """Places an instance. `values` are runtime writes to its root, by name, as for `Object.write`."""
        above = 0 if parent is None else _handle("parent", parent)
        with self._packer() as packer:
            given = [(data, packer.pack(data.kind, value)) for data, value in each_field(self.scene._project, values)]
            initial = [
                make(raw.pf_initial, data=data.id, values=c.cast(c.c_char_p(packed), c.c_void_p), size=len(packed))
                for data, packed in given
            ]
            root = number(raw.pf_commands_spawn, self, prefab, above, array(raw.pf_initial, initial), len(initial))
        return Object(self.scene, root)

    def destroy(self, thing: Object | Component | SupportsIndex) -> None:
        """Destroys an object and its subtree, or a component, after all the other commands."""
        raw.pf_commands_destroy(self, _handle("thing", thing))

    def add(
        self, object: Object | SupportsIndex, type: str, fields: Mapping[str, Any] | None = None, /, **more: Any
    ) -> Component:
        """Adds a component, also if the object has one of the type. The fields that you name are runtime writes."""
        if fields is not None:
            expect("fields", fields, Mapping)
        id, values = type_id(self.scene._project, type), {**(fields or {}), **more}
        with self._packer() as packer:
            packed = packer.pack(type, values) if values else None
            added = number(raw.pf_commands_add, self, _handle("object", object), id, packed, len(packed or b""))
        return Component(self.scene, added)

    def remove(self, object: Object | SupportsIndex, type: str) -> None:
        """Removes the first component of a type that the earlier commands leave the object, if there is one."""
        raw.pf_commands_remove(self, _handle("object", object), type_id(self.scene._project, type))

    def set_enabled(self, object: Object | SupportsIndex, enabled: bool) -> None:
        """As `Object.set_enabled`."""
        raw.pf_commands_set_enabled(self, _handle("object", object), boolean("enabled", enabled))

    def apply(self) -> None:
        """Makes all the changes as one edit, and empties the list. On failure it makes none, and keeps them."""
        raw.pf_commands_apply(self)

    def clear(self) -> None:
        """Empties the list. What its commands returned will never be alive."""
        raw.pf_commands_clear(self)

    def _packer(self) -> Packer:
        return Packer(self.scene._schema(), self.scene._handle_of)

    def _describe(self) -> str:
        return f"for {self.scene!r}"


def _handle(name: str, thing: Handle | SupportsIndex) -> int:
    return thing.handle if isinstance(thing, Handle) else integer(0, 2**64 - 1, name, thing)
