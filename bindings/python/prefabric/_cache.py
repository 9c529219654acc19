"""The prefab cache."""

import ctypes as c
import pathlib
from collections.abc import Iterable
from contextlib import AbstractContextManager, ExitStack
from typing import NamedTuple
from uuid import UUID

from . import _raw as raw
from ._component import Component
from ._convert import Bytes, Path, array, copy_bytes, expect, listed, make, path_text
from ._document import Document
from ._errors import BadHandleError, NotFoundError
from ._history import History
from ._keys import KeyRules, PrefabKey, key_text
from ._mesh import Mesh
from ._object import Object
from ._pointer import Resource
from ._prefab import Prefab
from ._project import Project
from ._reader import Reader, ReadFunction, callback
from ._report import Entry, produced, reported
from ._results import buffer_bytes, created, flag, from_uuid, index_or_none, items, number, optional_uuid, own, to_uuid
from ._transaction import TransactionBlock
from ._types import TypeRegistry
from ._values import Asset, Limits, Link, from_asset, from_limits, from_link, to_link


class RemapRow(NamedTuple):
    """An object or component of a hierarchy that you keep yourself. A component's parent is its object."""

    id: UUID
    parent: UUID | None = None
    link: Link | None = None


class PrefabInfo(NamedTuple):
    """A prefab of the project, which need not be loaded. `path` is None if it has no file of its own."""

    id: UUID
    key: PrefabKey
    path: pathlib.Path | None
    loaded: bool
    unsaved: bool
    file_missing: bool
    key_taken: bool
    patch: bool


def _to_info(info: raw.pf_prefab_info) -> PrefabInfo:
    bits = (
        raw.PF_PREFAB_LOADED,
        raw.PF_PREFAB_UNSAVED,
        raw.PF_PREFAB_FILE_MISSING,
        raw.PF_PREFAB_KEY_TAKEN,
        raw.PF_PREFAB_PATCH,
    )
    path = pathlib.Path(info.path.decode()) if info.path else None
    return PrefabInfo(to_uuid(info.id), PrefabKey.parse(info.key.decode()), path, *(bool(info.flags & b) for b in bits))


class PrefabCache(Resource):
    """The prefabs of a project. Scenes are made from a cache, and an edit to a prefab reaches them all.

    The `.prefab` files below `folder` are loaded when something needs them. `reader(id, key)` is asked for the others;
    it returns the bytes of a file, or None. With a `uuid_seed`, the same calls give the same UUIDs.
    With `fine_overrides`, one field of a list's element overrides alone, a list that is assigned is exactly that list,
    and an insertion stays between its neighbours.
    """

    report: list[Entry]
    """Warns of files in the folder that cannot be read."""

    def __init__(
        self,
        types: TypeRegistry,
        folder: Path | None = None,
        *,
        reader: ReadFunction | None = None,
        limits: Limits | None = None,
        key_rules: KeyRules | None = None,
        uuid_seed: int = 0,
        allow_outside_folder: bool = False,
        fine_overrides: bool = False,
    ) -> None:
        expect("types", types, TypeRegistry)
        options = make(
            raw.pf_cache_options,
            flags=flag(allow_outside_folder, raw.PF_CACHE_ALLOW_OUTSIDE_FOLDER)
            | flag(fine_overrides, raw.PF_CACHE_FINE_OVERRIDES),
            uuid_seed=uuid_seed,
            folder=None if folder is None else path_text(folder),
            limits=c.pointer(from_limits(limits)),
        )
        registered = None if reader is None else Reader(reader)
        if registered is not None:
            options.reader, options.reader_user = callback, registered.token
        with ExitStack() as held:
            if key_rules is not None:
                expect("key_rules", key_rules, KeyRules)
                options.key_rules = held.enter_context(key_rules._pointer)
            pointer, self.report = produced(raw.pf_cache_create, types, options)
        self._types = types
        self._pointer = pointer.lend()
        self._project: Project | None = Project(pointer, types._pointer.lend(), registered, Prefab)

    def close(self) -> None:
        super().close()
        self._project = None

    def _open_project(self) -> Project:
        project = self._project
        if project is None:
            raise BadHandleError("this cache is closed")
        return project

    @property
    def types(self) -> TypeRegistry:
        return self._types

    # ---- Prefabs

    def create(self, root: Object, key: PrefabKey | str) -> Prefab:
        """Moves a subtree into a new prefab and leaves an instance. From an instance root, it makes a variant."""
        expect("root", root, Object)
        project = self._open_project()
        if root.collection._project is not project:
            raise BadHandleError("the object is from another cache")
        return project.prefab(*produced(raw.pf_prefab_create, root.collection, root.handle, key_text(key)))

    def create_variant(self, base: Prefab, key: PrefabKey | str) -> Prefab:
        """A variant of `base` that overrides nothing yet."""
        return Prefab(self._project_of(base), created(raw.pf_prefab_create_variant, base, key_text(key)), [])

    def create_patch(self, prefab: Prefab, key: PrefabKey | str) -> Prefab:
        """A layer over `prefab` that reaches all its instances. Patches stack in the order they are made or loaded."""
        return Prefab(self._project_of(prefab), created(raw.pf_prefab_create_patch, prefab, key_text(key)), [])

    def _project_of(self, prefab: Prefab) -> Project:
        expect("prefab", prefab, Prefab)
        if prefab._project is not self._open_project():
            raise BadHandleError("the prefab is from another cache")
        return prefab._project

    def find_id(self, id: UUID) -> Object | Component | None:
        """The object or component with this UUID, in any of the open scenes."""
        address, handle = c.POINTER(raw.pf_collection)(), c.c_uint64()
        reference = own(address)
        raw.pf_cache_find_id(self, from_uuid(id), address, handle)
        reference.close()
        scenes = [scene for scene in self._open_project().scenes if not scene.closed]
        return next(filter(None, (scene.find_handle(handle.value) for scene in scenes)), None)

    def find(self, key: PrefabKey | str | UUID) -> Prefab | None:
        """The prefab with this key, former key or UUID. It is loaded if need be."""
        arguments = (from_uuid(key), None) if isinstance(key, UUID) else (None, key_text(key))
        try:
            return self._open_project().prefab(*produced(raw.pf_prefab_find, self, *arguments))
        except NotFoundError:
            return None

    def load(self, path: Path) -> Prefab:
        """Loads a prefab and those that it needs. The same file again gives the cached prefab."""
        return self._open_project().prefab(*produced(raw.pf_prefab_load, self, path_text(path)))

    def load_bytes(self, data: Bytes) -> Prefab:
        data = copy_bytes(data)
        return self._open_project().prefab(*produced(raw.pf_prefab_load_memory, self, data, len(data)))

    def import_document(self, document: Document, key: PrefabKey | str, *, scene: int | None = None) -> Prefab:
        """Makes a prefab of one of the document's scenes, or of its default one."""
        made = produced(raw.pf_prefab_import, self, document, index_or_none(scene), key_text(key))
        return self._open_project().prefab(*made)

    def find_mesh(self, asset: Asset) -> Mesh | None:
        """The mesh that an asset names. It is read from the prefab's model if need be."""
        try:
            return Mesh._adopt(created(raw.pf_mesh_find, self, from_asset(asset)))
        except NotFoundError:
            return None

    def prefabs(self) -> list[Entry]:
        """Those that are loaded or have a known file: `other` is the UUID, and `path` the key. It loads none."""
        return reported(raw.pf_cache_list, self)

    def browse(self) -> list[PrefabInfo]:
        """As `prefabs`, with the path and the state of each."""
        with self._pointer:
            return [_to_info(info) for info in items(raw.pf_cache_prefabs, self)]

    def unload_unused(self, *, discard_changes: bool = False) -> int:
        """Unloads the prefabs that have no instance, no open Prefab and no unsaved change, and counts them."""
        return number(raw.pf_cache_unload_unused, self, flag(discard_changes, raw.PF_UNLOAD_DISCARD_CHANGES))

    def remap(self, target: UUID, rows: Iterable[RemapRow]) -> list[RemapRow]:
        """The UUID, parent and link that each row would have inside the prefab `target`, which need not exist yet."""
        remapped = array(raw.pf_remap_row, [_from_row(row) for row in listed("rows", rows)])
        raw.pf_cache_remap(self, from_uuid(target), remapped, len(remapped), remapped)
        return [RemapRow(to_uuid(row.id), optional_uuid(row.parent), to_link(row.link)) for row in remapped]

    # ---- Files

    def unsaved(self) -> list[Entry]:
        """The prefabs and scenes that have unsaved changes."""
        return reported(raw.pf_cache_list_unsaved, self)

    def save_all(self, *, overwrite: bool = False) -> list[Entry]:
        """Saves every changed prefab and scene, innermost first. New prefabs go into the folder.

        A file that has changed on disk raises ConflictError, unless you `overwrite` it.
        """
        return reported(raw.pf_cache_save_all, self, flag(overwrite, raw.PF_SAVE_OVERWRITE))

    def reload(self, *, discard_changes: bool = False) -> list[Entry]:
        """Brings in what has changed on disk, and reports each file with news."""
        return reported(raw.pf_cache_reload, self, flag(discard_changes, raw.PF_RELOAD_DISCARD_CHANGES))

    def save_pack(self, path: Path) -> list[Entry]:
        """Writes one binary file with the types and every prefab."""
        return reported(raw.pf_pack_save, self, path_text(path))

    def pack_to_bytes(self) -> bytes:
        return buffer_bytes(produced(raw.pf_pack_save_memory, self)[0])

    def load_pack(self, path: Path) -> list[Entry]:
        """Adds a pack's types and prefabs, all or none."""
        return reported(raw.pf_pack_load, self, path_text(path))

    def load_pack_bytes(self, data: Bytes) -> list[Entry]:
        data = copy_bytes(data)
        return reported(raw.pf_pack_load_memory, self, data, len(data))

    # ---- Undo

    def transaction(self, name: str = "") -> AbstractContextManager[None]:
        """A `with` block whose edits are one undo step, and are all taken back if it raises.

        It takes in the edits of every thread to this cache's prefabs and scenes. Transactions nest.
        """
        return TransactionBlock(self._open_project().cache, name)

    def propagate(self) -> None:
        """Shows an open transaction's edits of prefabs in their instances now, as on each frame of a drag."""
        raw.pf_transaction_propagate(self)

    @property
    def history(self) -> History:
        return History(self)

    def _describe(self) -> str:
        return f"of {len(self.prefabs())} prefabs"


def _from_row(row: RemapRow) -> raw.pf_remap_row:
    expect("row", row, RemapRow)
    return make(raw.pf_remap_row, id=from_uuid(row.id), parent=from_uuid(row.parent), link=from_link(row.link))
