"""Collections: scenes, and the insides of prefabs."""

from __future__ import annotations

import contextlib
import ctypes as c
import json
import pathlib
import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import UUID

from . import _bulk
from . import _raw as raw
from ._bulk import Found
from ._component import Component
from ._convert import (
    OMITTED,
    Bytes,
    Path,
    array,
    boolean,
    copy_bytes,
    expect,
    integer,
    listed,
    make,
    packed_floats,
    path_text,
)
from ._convert import text as utf8
from ._data import type_id
from ._destroyed import Destroyed, take_destroyed
from ._errors import Error, wrong_type
from ._handle import Handle
from ._json import Decoder, Encoder
from ._object import Object, PastedObject
from ._pointer import Pointer, Resource
from ._project import Project
from ._query import Query, Term
from ._raw import Change
from ._report import Entry, apply_target, entry_arguments, produced, reported
from ._results import buffer_bytes, created, flag, from_uuid, items, number, output, room, table, text, to_uuid
from ._schema import Schema
from ._types import TypeRegistry
from ._values import Transform, from_transform, save_flags
from ._view import View

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ._cache import PrefabCache
    from ._prefab import Prefab


class Event(NamedTuple):
    """How one thing differs from what the last poll left you with. `target` is None for the list of roots.

    A destroyed target is a plain Handle, which equals the Object or Component that it was.
    """

    target: Handle | None
    what: Change


class World(NamedTuple):
    """Objects as a renderer wants them: for each, a world matrix of 16 floats and its effective visibility."""

    objects: list[Object]
    matrices: memoryview[float]
    shown: memoryview[bool]


class UnsavedWarning(UserWarning):
    """A scene that has a file was collected as garbage, and its unsaved edits are lost."""


class Collection(Resource):
    """A forest of objects. Making one makes an empty scene; `Prefab.collection` is the inside of a prefab."""

    report: list[Entry]
    """The warnings from loading it."""

    # A prefab's edits stay in its cache, and a game's are not for its level's file.
    _warns_if_unsaved = False

    def __init__(self, cache: PrefabCache) -> None:
        self._start(created(raw.pf_collection_create, cache), cache._open_project(), [])
        self._warns_if_unsaved = True
        self._project.scenes.add(self)

    def _start(self, pointer: Pointer, project: Project, report: list[Entry]) -> None:
        self._pointer, self._project, self.report = pointer, project, report
        self._identity: object = pointer

    @classmethod
    def _adopt(cls, pointer: Pointer, project: Project, report: list[Entry]) -> Collection:
        collection = cls.__new__(cls)
        collection._start(pointer, project, report)
        return collection

    @classmethod
    def _adopt_scene(cls, pointer: Pointer, project: Project, report: list[Entry]) -> Collection:
        scene = cls._adopt(pointer, project, report)
        scene._warns_if_unsaved = True
        project.scenes.add(scene)
        return scene

    def __del__(self) -> None:
        # At exit, and in a cycle, the scene may have been freed already.
        with contextlib.suppress(Error):
            if self._warns_if_unsaved and self.path and self.unsaved:
                advice = "save it, or close it to discard them"
                message = f"the scene {str(self.path)!r} is collected with unsaved edits; {advice}"
                warnings.warn(UnsavedWarning(message), stacklevel=2)

    def clone(self) -> Collection:
        """A new scene with no file, and the content of this one under new UUIDs."""
        return self._adopt_scene(created(raw.pf_collection_clone, self), self._project, [])

    # ---- Files

    @classmethod
    def load(cls, cache: PrefabCache, path: Path) -> Collection:
        """Loads a scene, with the prefabs that it needs. Missing ones become placeholders."""
        pointer, report = produced(raw.pf_collection_load, cache, path_text(path))
        return cls._adopt_scene(pointer, cache._open_project(), report)

    @classmethod
    def from_bytes(cls, cache: PrefabCache, data: Bytes) -> Collection:
        data = copy_bytes(data)
        pointer, report = produced(raw.pf_collection_load_memory, cache, data, len(data))
        return cls._adopt_scene(pointer, cache._open_project(), report)

    def save(
        self, path: Path | None = None, *, binary: bool | None = None, copy: bool = False, overwrite: bool = False
    ) -> list[Entry]:
        """Saves atomically to `path`, which becomes its file unless this is a `copy`, or else to its own file.

        Unless `binary` is given, its own file keeps its form and any other is text. If its own file has changed on
        disk, saving to it raises ConflictError unless you `overwrite` it.
        """
        flags = save_flags(binary) | flag(copy, raw.PF_SAVE_COPY) | flag(overwrite, raw.PF_SAVE_OVERWRITE)
        return reported(raw.pf_collection_save, self, None if path is None else path_text(path), flags)

    def to_bytes(self, *, binary: bool = False) -> bytes:
        return buffer_bytes(produced(raw.pf_collection_save_memory, self, save_flags(binary))[0])

    def reload(self, data: Bytes | None = None, *, discard_changes: bool = False) -> list[Entry]:
        """Makes it what its file, or `data`, says. Only what differs changes."""
        flags = flag(discard_changes, raw.PF_RELOAD_DISCARD_CHANGES)
        if data is None:
            return reported(raw.pf_collection_reload, self, flags)
        data = copy_bytes(data)
        return reported(raw.pf_collection_reload_memory, self, data, len(data), flags)

    @property
    def id(self) -> UUID:
        return to_uuid(output(raw.pf_collection_id, self))

    @property
    def path(self) -> pathlib.Path | None:
        found = text(raw.pf_collection_path, self)
        return pathlib.Path(found) if found else None

    @property
    def types(self) -> TypeRegistry:
        """A new reference to the registry that it uses."""
        return TypeRegistry._adopt(created(raw.pf_collection_types, self))

    @property
    def unsaved(self) -> bool:
        """Whether it has been edited since it was loaded or saved."""
        return bool(number(raw.pf_collection_is_unsaved, self))

    @property
    def revision(self) -> int:
        """It grows whenever the collection may have changed, other than by a runtime write."""
        return number(raw.pf_collection_revision, self)

    @property
    def undoable(self) -> bool:
        """Set it to False to leave a scene out of the history, as while a game plays in it. That drops its steps."""
        return bool(number(raw.pf_collection_is_undoable, self))

    @undoable.setter
    def undoable(self, value: bool) -> None:
        raw.pf_collection_set_undoable(self, boolean("undoable", value))

    # ---- Making and finding objects

    def create(self, name: str = "", parent: Object | None = None, *, id: UUID | None = None) -> Object:
        """Makes an object, as the last child of `parent` or the last root. Without an `id` it gets a new UUID."""
        if id is not None:
            return self._make(parent, id, name=name)
        return Object(self, number(raw.pf_object_create, self, self._handle_of(parent), name))

    def instantiate(
        self,
        prefab: Prefab,
        parent: Object | None = None,
        *,
        transform: Transform | None = None,
        id: UUID | None = None,
        parameters: Mapping[str, Any] | None = None,
    ) -> Object:
        """Places an instance, and returns its root. The UUIDs of its members follow from its `id`."""
        if id is not None or parameters is not None:
            place = None if transform is None else c.pointer(from_transform(transform))
            expect("prefab", prefab, Resource)
            with prefab._pointer as address:
                return self._make(
                    parent,
                    id,
                    prefab=address,
                    transform=place,
                    parameters_json=self._arguments(prefab, parameters or {}),
                )
        return self.instantiate_many(prefab, 1 if transform is None else [transform], parent)[0]

    def instantiate_many(
        self,
        prefab: Prefab,
        places: int | Iterable[Transform] | Iterable[Iterable[float]],
        parent: Object | None = None,
    ) -> list[Object]:
        """Places a number of instances, or one for each Transform or row of its ten floats, in one call."""
        transforms = _transforms(places) if isinstance(places, Iterable | memoryview) else None
        count = integer(0, 2**32 - 1, "places", places) if transforms is None else len(transforms)
        roots = room(c.c_uint64, count)
        raw.pf_prefab_instantiate(prefab, self, self._handle_of(parent), transforms, count, roots)
        return self._objects(roots)

    def duplicate(self, objects: Iterable[Object], parent: Object | None = None) -> list[Object]:
        """Copies subtrees together, so that references among them follow, and gives the copies in order.

        Without a `parent`, each goes beside its original, or among the roots if that is in another collection.
        """
        originals = listed("objects", objects)
        handles, copies = self._handles_of(originals), room(c.c_uint64, len(originals))
        source = originals[0].collection if originals else self
        target = None if source == self and parent is None else self
        raw.pf_objects_duplicate(source, handles, len(handles), target, self._handle_of(parent), copies)
        return self._objects(copies)

    def copy(self, objects: Iterable[Object]) -> str:
        """Several subtrees as text, for `paste_many` in any cache or process."""
        handles = self._handles_of(listed("objects", objects))
        return buffer_bytes(created(raw.pf_objects_copy, self, handles, len(handles))).decode()

    def paste_many(self, text: str, parent: Object | None = None) -> list[PastedObject]:
        """As `paste`, for a text with any number of roots."""
        data, count = utf8("text", text) or b"", c.c_size_t()
        report = reported(raw.pf_objects_paste, self, self._handle_of(parent), data, len(data), count)
        siblings = items(raw.pf_object_children, self, self._handle_of(parent))
        roots = [PastedObject(self, handle) for handle in siblings[len(siblings) - count.value :]]
        for root in roots:
            root.report = report
        return roots

    def paste(self, text: str, parent: Object | None = None) -> PastedObject:
        """Adds a subtree from `Object.copy`, with new UUIDs. The result's `report` warns of what it cannot find."""
        data, pasted = utf8("text", text) or b"", c.c_uint64()
        report = reported(raw.pf_object_paste, self, self._handle_of(parent), data, len(data), pasted)
        root = PastedObject(self, pasted.value)
        root.report = report
        return root

    @property
    def roots(self) -> list[Object]:
        return self._objects(items(raw.pf_object_children, self, 0))

    @property
    def objects(self) -> list[Object]:
        """Every object, depth first."""
        return self._objects(items(raw.pf_collection_objects, self, 0))

    def find(self, path: str) -> Object | None:
        """The first object at a path from the roots, such as "Guard/Arm"."""
        return self._optional_object(number(raw.pf_collection_find_path, self, 0, path))

    def find_name(self, name: str) -> Object | None:
        """The first object with this name, depth first."""
        return self._optional_object(number(raw.pf_collection_find_name, self, 0, name))

    def find_id(self, id: UUID) -> Object | Component | None:
        return self.find_handle(number(raw.pf_collection_find_id, self, from_uuid(id)))

    def find_handle(self, handle: int) -> Object | Component | None:
        """What a `Handle.handle`, or a `ref` in the bytes of a view, names."""
        kind = number(raw.pf_handle_kind, self, handle)
        if kind == raw.PF_HANDLE_DEAD:
            return None
        return Object(self, int(handle)) if kind == raw.PF_HANDLE_OBJECT else Component(self, int(handle))

    # ---- Bulk access

    def view(self, type: str, *, write: bool = False) -> View:
        """Opens the structs of one type, or every object's "pf.Transform" or "pf.Visible". Use it in a `with` block.

        Meanwhile, edits of that type or of the structure raise BusyError. Writes take effect, as runtime writes, when
        the view closes.
        """
        return View(self, type, write=write)

    def world(self, top: Object | None = None) -> World:
        """The world matrices of `top` and its descendants, or of every object, depth first."""
        placed = bytes(items(raw.pf_collection_world, self, self._handle_of(top)))
        stride = c.sizeof(raw.pf_placed)
        words, step = memoryview(placed).cast("Q"), stride // 8
        matrices = bytearray(len(placed) // stride * c.sizeof(raw.pf_matrix))
        for word in range(8):
            memoryview(matrices).cast("Q")[word::8] = words[word::step]
        shown = bytes(memoryview(placed).cast("I")[raw.pf_placed.shown.offset // 4 :: stride // 4].tolist())
        objects = self._objects(words[raw.pf_placed.object.offset // 8 :: step])
        return World(objects, table(matrices, "f", 16), table(shown, "?"))

    def capture(self, object: Object | None = None) -> None:
        """Turns the runtime writes to one object and its components, or to everything, into edits."""
        raw.pf_collection_capture(self, self._handle_of(object))

    def discard(self, top: Object | None = None, *, only_poses: bool = False) -> None:
        """Takes back the runtime writes to `top` and its subtree, or to everything. Transient fields stay."""
        raw.pf_collection_discard(self, self._handle_of(top), flag(only_poses, raw.PF_DISCARD_POSES))

    # ---- Game frames. A name is a type or a field, such as "Stats.hp". `objects` is best an array of handles.

    def query(self, *terms: str | Term, without: Iterable[str] = (), disabled: bool = False) -> Query:
        """Opens the objects that have all the terms and none of the types `without`. Use it in a `with` block.

        With `disabled`, those that are switched off match too. Meanwhile, edits of the terms or of the structure raise
        BusyError. Writes take effect, as runtime writes, when the query closes.
        """
        return Query(self, *terms, without=without, disabled=disabled)

    def read_many(self, objects: Iterable[Handle | int], name: str) -> NDArray[Any]:
        """A copy of each object's struct or field. To read other than the first of a type, name the component."""
        return _bulk.read(self, objects, name)

    def try_read_many(self, objects: Iterable[Handle | int], name: str) -> Found:
        """As `read_many`, but an object that is gone or lacks the type gets zeros."""
        return _bulk.try_read(self, objects, name)

    def write_many(
        self, objects: Iterable[Handle | int], name: str, values: Any, *, skip_missing: bool = False, pose: bool = False
    ) -> None:
        """Runtime writes to what `read_many` reads, all or none: an array of values, or one for all.

        `skip_missing` passes over objects that are gone or lack the type. A save game can leave out a `pose`.
        """
        flags = flag(skip_missing, raw.PF_WRITE_SKIP_MISSING) | flag(pose, raw.PF_WRITE_POSE)
        _bulk.write(self, objects, name, values, flags)

    def components_of(self, objects: Iterable[Handle | int], type: str) -> NDArray[np.uint64]:
        """The handle of each object's first component of a type; zero if it has none, or is gone."""
        return _bulk.components(self, objects, type)

    def spawn(
        self, prefab: Prefab, count: int, values: Mapping[str, Any] | None = None, *, parent: Object | None = None
    ) -> NDArray[np.uint64]:
        """Places instances, and returns the handles of their roots.

        `values` are runtime writes to the roots, by name: each an array of `count`, or one value for all.
        """
        return _bulk.spawn(self, prefab, count, values, self._handle_of(parent))

    def destroy_many(self, objects: Iterable[Handle | int]) -> None:
        """Destroys objects and their subtrees in one edit. If one is gone already, it destroys none."""
        _bulk.destroy(self, objects)

    def track_destroyed(self, type: str, tracked: bool = True) -> None:
        """Keeps the transient fields of each component of a type that goes, unless they are all zero."""
        raw.pf_collection_track_destroyed(self, type_id(self._project, type), boolean("tracked", tracked))

    def take_destroyed(self, type: str) -> list[Destroyed]:
        """Takes what `track_destroyed` has kept, oldest first."""
        return take_destroyed(self, type)

    # ---- Overrides and orphans

    def overrides(self) -> list[Entry]:
        """What it changes in its instances."""
        return reported(raw.pf_override_list, self, 0)

    def apply(self, override: Entry, *, to: Prefab = OMITTED) -> list[Entry]:
        """Moves one of `overrides` into the prefab of its instance, or down `to` another."""
        return reported(raw.pf_override_apply, self, *entry_arguments(override), apply_target(to))

    def revert(self, override: Entry) -> None:
        """Deletes one of `overrides`. This is how a destroyed member comes back."""
        raw.pf_override_revert(self, *entry_arguments(override))

    def orphans(self) -> list[Entry]:
        """What it holds that cannot take effect. Each is kept, saved, and comes back when its cause goes."""
        return reported(raw.pf_orphan_list, self)

    def prune(self, orphan: Entry) -> None:
        """Deletes one of `orphans`."""
        raw.pf_orphan_prune(self, *entry_arguments(orphan))

    def prune_all(self, *, missing: bool = False) -> list[Entry]:
        """Deletes the orphans; with `missing`, also those that only wait for a prefab or a type."""
        return reported(raw.pf_orphan_prune_all, self, flag(missing, raw.PF_PRUNE_MISSING))

    def reattach(self, orphan: Entry, target: Object | Component, path: str | None = None) -> None:
        """Makes one of `orphans` take effect on `target`, and if it is a value, perhaps in another field."""
        raw.pf_orphan_reattach(self, *entry_arguments(orphan), self._handle_of(target), path)

    # ---- Events

    def enable_events(self, enabled: bool = True) -> None:
        """The first poll after switching them on reports everything as created."""
        raw.pf_events_enable(self, boolean("enabled", enabled))

    def poll_events(self) -> list[Event]:
        """Takes the events that are waiting: creations, then changes, then destructions."""
        batch, waiting, events = (raw.pf_event * 1024)(), c.c_size_t(), []
        while True:
            raw.pf_events_poll(self, batch, c.sizeof(raw.pf_event), len(batch), waiting)
            for event in batch[: waiting.value]:
                target = self.find_handle(event.handle) or Handle(self, event.handle) if event.handle else None
                events.append(Event(target, Change(event.what)))
            if waiting.value <= len(batch):
                return events

    # ---- For the other classes

    def _object(self, handle: int) -> Object:
        return Object(self, handle)

    def _optional_object(self, handle: int) -> Object | None:
        return Object(self, handle) if handle else None

    def _objects(self, handles: Iterable[int]) -> list[Object]:
        return [Object(self, handle) for handle in handles]

    def _handle_of(self, thing: Handle | None) -> int:
        if thing is not None and not isinstance(thing, Handle):
            raise wrong_type("object", "an Object or None", thing)
        return 0 if thing is None else thing.handle

    def _handles_of(self, objects: list[Object]) -> c.Array[c.c_uint64]:
        for thing in objects:
            expect("object", thing, Object)
        return array(c.c_uint64, [thing.handle for thing in objects])

    def _make(self, parent: Object | None, id: UUID | None, **more: Any) -> Object:
        options = make(raw.pf_make_options, parent=self._handle_of(parent), id=from_uuid(id), **more)
        return Object(self, number(raw.pf_collection_make, self, options))

    def _arguments(self, prefab: Prefab, values: Mapping[str, Any]) -> str:
        expect("parameters", values, Mapping)
        kinds, encoder = prefab.root.parameters, self._encoder()
        pairs = [f"{json.dumps(name)}: {encoder.text(kinds.kind(name), value)}" for name, value in values.items()]
        return "{" + ", ".join(pairs) + "}"

    def _schema(self) -> Schema:
        return Schema(self._project.types)

    def _encoder(self) -> Encoder:
        # Asking this collection for the UUID refuses a target from another, which only its UUID can name.
        return Encoder(self._schema(), lambda target: Handle(self, target.handle).id)

    def _check_fits(self, kind: str, value: Any) -> None:
        """Checking before an edit leaves no failure to roll back, which would take other threads' edits along."""
        trial = Encoder(self._schema(), lambda _: None).text(kind, value)
        raw.pf_value_release(number(raw.pf_value_from_json, self._project.types, kind, trial))

    def _decoder(self) -> Decoder:
        return Decoder(self._schema(), self.find_id)

    def __eq__(self, other: object) -> bool:
        return self._identity == other._identity if isinstance(other, Collection) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity)

    def _describe(self) -> str:
        count = number(raw.pf_collection_objects, self, 0, None, 0)
        return f"{self.path or self.id}, {count} objects"


def _transforms(places: Any) -> c.Array[raw.pf_transform]:
    rows = [
        bytes(from_transform(place)) if isinstance(place, Transform) else packed_floats("places", place, 10)
        for place in listed("places", places)
    ]
    return (raw.pf_transform * len(rows)).from_buffer_copy(b"".join(rows))
