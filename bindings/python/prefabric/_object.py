"""Objects: the nodes of a collection."""

from __future__ import annotations

import ctypes as c
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from . import _data, _inspect
from . import _raw as raw
from ._component import Component
from ._convert import OMITTED, boolean, expect, floats
from ._fields import Fields
from ._handle import Handle
from ._inspect import Provenance
from ._interrupts import Later
from ._parameters import Exposed, Parameters
from ._raw import Attribute
from ._report import Entry, apply_target, reported
from ._results import buffer_bytes, created, flag, from_uuid, items, number, output, text
from ._transaction import one_step
from ._values import Transform, Typed, from_transform, to_transform

if TYPE_CHECKING:
    from ._collection import Collection
    from ._prefab import Prefab

_ATTRIBUTE_KINDS = {Attribute.TRANSLATION: "vec3", Attribute.ROTATION: "quat", Attribute.SCALE: "vec3"}


class Object(Handle):
    """A name, a visibility flag, a transform, ordered children and components.

    On a member of an instance, each edit is an override.
    """

    __slots__ = ()

    @property
    def name(self) -> str:
        return text(raw.pf_object_name, self._collection, self._handle)

    @name.setter
    def name(self, name: str) -> None:
        raw.pf_object_set_name(self._collection, self._handle, name)

    # ---- The tree

    @property
    def parent(self) -> Object | None:
        """Setting it makes this the last child, or with None the last root. The local transform stays."""
        return self._collection._optional_object(number(raw.pf_object_parent, self._collection, self._handle))

    @parent.setter
    def parent(self, parent: Object | None) -> None:
        self.move(parent)

    def move(
        self,
        parent: Object | None,
        *,
        before: Object | None = None,
        keep_world: bool = False,
        leave_instance: bool = False,
    ) -> None:
        """Puts it under `parent`, just before one of that parent's children, or last.

        With `leave_instance` a member may go outside its instance. It keeps its UUID, and still follows its prefab.
        """
        collection = self._collection
        place = collection._handle_of(parent), collection._handle_of(before)
        flags = flag(keep_world, raw.PF_MOVE_KEEP_WORLD) | flag(leave_instance, raw.PF_MOVE_LEAVE_INSTANCE)
        raw.pf_object_reparent(collection, self._handle, *place, flags)

    def transfer(self, collection: Collection, parent: Object | None = None) -> Object:
        """Moves the subtree to another scene, with its UUIDs, overrides and runtime values. Returns it there."""
        under = self._collection._handle_of(parent)
        return Object(collection, number(raw.pf_object_transfer, self._collection, self._handle, collection, under))

    @property
    def children(self) -> list[Object]:
        return self._collection._objects(items(raw.pf_object_children, self._collection, self._handle))

    @property
    def subtree(self) -> list[Object]:
        """Itself and its descendants, depth first."""
        return self._collection._objects(items(raw.pf_collection_objects, self._collection, self._handle))

    def find(self, path: str) -> Object | None:
        """The first descendant at a path such as "Arm/Hand"."""
        found = number(raw.pf_collection_find_path, self._collection, self._handle, path)
        return self._collection._optional_object(found)

    def find_name(self, name: str) -> Object | None:
        """The first descendant with this name, depth first."""
        found = number(raw.pf_collection_find_name, self._collection, self._handle, name)
        return self._collection._optional_object(found)

    def destroy(self) -> None:
        """Destroys it and its subtree."""
        raw.pf_object_destroy(self._collection, self._handle)

    def duplicate(self, into: Object | Collection | None = None) -> Object:
        """Copies the subtree with new UUIDs: under an object, as a root of a collection, or else as a sibling."""
        place = self.parent or self._collection if into is None else into
        target, parent = (place.collection, place.handle) if isinstance(place, Handle) else (place, 0)
        copy = number(raw.pf_object_duplicate, self._collection, self._handle, target, parent)
        return Object(target, copy)

    def copy(self) -> str:
        """The subtree as text, for `Collection.paste` in any cache or process."""
        return buffer_bytes(created(raw.pf_object_copy, self._collection, self._handle)).decode()

    # ---- Components

    def add(self, type: str, fields: Mapping[str, Any] | None = None, /, **more: Any) -> Component:
        """Adds a component. The fields that you name are set, and the others follow the type's defaults."""
        collection, values = self._collection, {**(fields or {}), **more}
        if not values:
            return Component(collection, number(raw.pf_component_add, collection, self._handle, type, None, 0))
        json = collection._encoder().text(type, values)
        collection._check_fits("any", Typed(type, values))
        added = c.c_uint64()
        one_step(
            collection._project.cache,
            (raw.pf_component_add, collection, self._handle, type, None, 0, added),
            (raw.pf_field_set_json, collection, Later(added), "", json),
        )
        return Component(collection, added.value)

    def get(self, type: str) -> Component | None:
        """Its first component of this type."""
        found = self.get_all(type)
        return found[0] if found else None

    def has(self, type: str) -> bool:
        """Whether it has a component of this type, which must be registered."""
        id = _data.type_id(self._collection._project, type)
        return bool(number(raw.pf_object_component, self._collection, self._handle, id))

    def read(self, name: str) -> Any:
        """A copy of its struct of a type, such as "Stats" or "pf.World", or of a field, such as "Stats.hp"."""
        return _data.read(self._collection, self._handle, name)

    def write(self, name: str, value: Any) -> None:
        """A runtime write to what `read` reads, also while a query is open. A dict sets just the fields it names."""
        _data.write(self._collection, self._handle, name, value)

    def get_all(self, type: str) -> list[Component]:
        expect("type", type, str)
        return self._components(type)

    @property
    def components(self) -> list[Component]:
        """The inherited ones first, then as they were added."""
        return self._components(None)

    def _components(self, type: str | None) -> list[Component]:
        handles = items(raw.pf_object_components, self._collection, self._handle, type)
        return [Component(self._collection, handle) for handle in handles]

    # ---- Flags

    def _has(self, bit: int) -> bool:
        return bool(number(raw.pf_object_flags, self._collection, self._handle) & bit)

    @property
    def visible(self) -> bool:
        """Its own flag."""
        return self._has(raw.PF_OBJECT_VISIBLE)

    @visible.setter
    def visible(self, visible: bool) -> None:
        raw.pf_object_set_visible(self._collection, self._handle, boolean("visible", visible))

    @property
    def shown(self) -> bool:
        """Whether it and all its ancestors are visible."""
        return bool(number(raw.pf_object_is_shown, self._collection, self._handle))

    @property
    def enabled(self) -> bool:
        """Whether queries see it: neither it nor an ancestor is switched off."""
        return bool(number(raw.pf_object_is_enabled, self._collection, self._handle))

    def set_enabled(self, enabled: bool) -> None:
        """Switches it and its subtree off for queries, or on again, by an edit that adds or removes "pf.Disabled"."""
        raw.pf_object_set_enabled(self._collection, self._handle, boolean("enabled", enabled))

    @property
    def do_not_save(self) -> bool:
        """Whether it and its subtree stay out of files and prefabs."""
        return self._has(raw.PF_OBJECT_DO_NOT_SAVE)

    @do_not_save.setter
    def do_not_save(self, do_not_save: bool) -> None:
        raw.pf_object_set_do_not_save(self._collection, self._handle, boolean("do_not_save", do_not_save))

    @property
    def is_instance_root(self) -> bool:
        """Whether it is the root of an instance that this collection placed."""
        return self._has(raw.PF_OBJECT_INSTANCE_ROOT)

    @property
    def is_member(self) -> bool:
        """Whether it is part of an instance, as its root or below."""
        return self._has(raw.PF_OBJECT_MEMBER)

    @property
    def is_placeholder(self) -> bool:
        """Whether it is the root of an instance whose prefab is missing."""
        return self._has(raw.PF_OBJECT_PLACEHOLDER)

    @property
    def is_nested_root(self) -> bool:
        """Whether it is a member, and the root of an instance that a prefab placed."""
        return self._has(raw.PF_OBJECT_NESTED_ROOT)

    @property
    def has_left_instance(self) -> bool:
        return self._has(raw.PF_OBJECT_LEFT_INSTANCE)

    # ---- The transform

    @property
    def fields(self) -> Fields:
        """Its transform and parameters by path. Setting one axis, such as "translation.y", overrides that alone."""
        return Fields(self._collection, self._handle)

    @property
    def transform(self) -> Transform:
        """Setting it records only the parts that change."""
        return to_transform(output(raw.pf_object_transform, self._collection, self._handle))

    @transform.setter
    def transform(self, transform: Transform) -> None:
        raw.pf_object_set_transform(self._collection, self._handle, from_transform(transform))

    def set_transform_runtime(self, transform: Transform) -> None:
        """A runtime write: it records nothing, and is not saved unless it is captured."""
        raw.pf_object_set_transform_runtime(self._collection, self._handle, from_transform(transform))

    @property
    def translation(self) -> tuple[float, ...]:
        return self.transform.translation

    @translation.setter
    def translation(self, xyz: Iterable[float]) -> None:
        raw.pf_object_set_translation(self._collection, self._handle, floats("translation", xyz, 3))

    @property
    def rotation(self) -> tuple[float, ...]:
        return self.transform.rotation

    @rotation.setter
    def rotation(self, xyzw: Iterable[float]) -> None:
        raw.pf_object_set_rotation(self._collection, self._handle, floats("rotation", xyzw, 4))

    @property
    def scale(self) -> tuple[float, ...]:
        return self.transform.scale

    @scale.setter
    def scale(self, xyz: Iterable[float]) -> None:
        raw.pf_object_set_scale(self._collection, self._handle, floats("scale", xyz, 3))

    @property
    def world(self) -> tuple[float, ...]:
        """Its world matrix, column after column. For many objects, use `Collection.world`."""
        return tuple(output(raw.pf_object_world, self._collection, self._handle).m)

    @world.setter
    def world(self, matrix: Iterable[float]) -> None:
        raw.pf_object_set_world(self._collection, self._handle, raw.pf_matrix(floats("world", matrix, 16)))

    # ---- Instances and overrides

    @property
    def parameters(self) -> Parameters:
        """Those of the instance, nested instance or prefab with this root. Any other object has none."""
        return Parameters(self.fields)

    def exposed(self) -> list[Exposed]:
        """Each field that one of its parameters drives, and then its public names."""
        collection = self._collection
        with collection._pointer:
            return [
                Exposed(row.name.decode(), collection.find_handle(row.thing), row.path and row.path.decode())
                for row in items(raw.pf_object_exposed, collection, self._handle)
            ]

    def find_public(self, name: str) -> Object | Component | None:
        """What has this public name in the instance or prefab with this root."""
        return self._collection.find_handle(number(raw.pf_object_find_public, self._collection, self._handle, name))

    def overrides(self) -> list[Entry]:
        """What the collection changes on it and below. An instance root's name, transform and place are not listed."""
        return reported(raw.pf_override_list, self._collection, self._handle)

    def apply(self, attribute: Attribute | None = None, *, to: Prefab = OMITTED) -> list[Entry]:
        """Moves the overrides on it and below, or one attribute's, into its instance's prefab or down `to` another."""
        if attribute is None:
            return reported(raw.pf_override_apply_all, self._collection, self._handle, apply_target(to))
        return reported(raw.pf_override_apply, self._collection, from_uuid(self.id), attribute, None, apply_target(to))

    def revert(self, attribute: Attribute | None = None) -> None:
        """Deletes the overrides and additions on it and below, or the override of one attribute."""
        if attribute is None:
            raw.pf_override_revert_all(self._collection, self._handle)
        else:
            raw.pf_override_revert(self._collection, from_uuid(self.id), attribute, None)

    def unpack(self, *, completely: bool = False) -> None:
        """Makes the members of the instance with this root the collection's own: one level, or `completely`."""
        raw.pf_object_unpack(self._collection, self._handle, flag(completely, raw.PF_UNPACK_COMPLETELY))

    def replace_prefab(self, prefab: Prefab) -> list[Entry]:
        """Makes the instance with this root an instance of another prefab. Members that match keep their identity.

        For a nested instance this is an override, which `fields.revert("prefab")` takes back.
        """
        return reported(raw.pf_object_replace_prefab, self._collection, self._handle, prefab)

    def provenance(self, attribute: Attribute) -> Provenance:
        """Which layer supplies an attribute."""
        return _inspect.provenance(self, attribute, None)

    def inherited(self, attribute: Attribute) -> Any:
        """The value that `revert` would leave in an attribute."""
        return _inspect.inherited(self, attribute, None, _ATTRIBUTE_KINDS.get(attribute, "any"))

    def _label(self) -> str:
        return repr(self.name)


class PastedObject(Object):
    """The root that `Collection.paste` made."""

    __slots__ = ("report",)

    report: list[Entry]
    """Warns of missing prefabs and unknown types."""
