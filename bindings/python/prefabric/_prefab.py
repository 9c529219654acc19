"""Prefabs."""

from __future__ import annotations

import pathlib
from collections.abc import Iterable, Mapping
from uuid import UUID

from . import _raw as raw
from ._collection import Collection
from ._convert import Path, array, listed, make, path_text
from ._document import Document
from ._handle import Handle
from ._keys import PrefabKey, key_text
from ._object import Object
from ._pointer import Pointer, Resource
from ._project import Project
from ._raw import Part
from ._report import Entry, produced, reported
from ._results import created, flag, from_uuid, index_or_none, items, number, text
from ._template import Template
from ._values import Asset, to_asset


class Prefab(Resource):
    """A reference to a prefab of a cache, which keeps it loaded. Two are equal when they are the same prefab."""

    report: list[Entry]
    """What the call that gave this reference had to say."""

    def __init__(self, project: Project, pointer: Pointer, report: list[Entry]) -> None:
        self._pointer, self._project, self.report = pointer, project, report
        self._inside: Collection | None = None
        self._id = self.collection.id

    @property
    def collection(self) -> Collection:
        """Its inside. An edit there shows in every dependent prefab and scene when the call returns."""
        with self._pointer:
            if self._inside is None or self._inside.closed:
                inside = Collection._adopt(self._pointer.lend(raw.pf_prefab_collection(self)), self._project, [])
                inside._identity = (self._project, inside.id)
                self._inside = inside
            return self._inside

    def close(self) -> None:
        """Gives up this reference, and closes the `collection` that it gave."""
        super().close()
        if self._inside is not None:
            self._inside.close()

    @property
    def id(self) -> UUID:
        return self._id

    @property
    def root(self) -> Object:
        return Object(self.collection, number(raw.pf_prefab_root, self))

    @property
    def key(self) -> PrefabKey:
        """After setting it, the old key still finds the prefab."""
        return PrefabKey.parse(text(raw.pf_prefab_key, self))

    @key.setter
    def key(self, key: PrefabKey | str) -> None:
        raw.pf_prefab_set_key(self, key_text(key))

    @property
    def former_keys(self) -> list[PrefabKey]:
        return [PrefabKey.parse(entry.path) for entry in reported(raw.pf_prefab_former_keys, self)]

    def save(
        self, path: Path | None = None, *, binary: bool | None = None, copy: bool = False, overwrite: bool = False
    ) -> list[Entry]:
        """As `Collection.save`. Without a path, a new prefab goes into the cache's folder."""
        return self.collection.save(path, binary=binary, copy=copy, overwrite=overwrite)

    def delete(self) -> list[Entry]:
        """Deletes it and its file, as a step that can be undone. The report warns of what used it."""
        return reported(raw.pf_prefab_delete, self)

    def move_file(self, path: Path) -> None:
        """Moves its file, as a step that can be undone. It saves no changes."""
        raw.pf_prefab_move_file(self, path_text(path))

    def to_bytes(self, *, binary: bool = False) -> bytes:
        return self.collection.to_bytes(binary=binary)

    def duplicate(self, key: PrefabKey | str) -> Prefab:
        """An independent prefab with the same content and a new UUID."""
        return Prefab(self._project, created(raw.pf_prefab_duplicate, self, key_text(key)), [])

    def set_base(self, base: Prefab) -> list[Entry]:
        """Makes it a variant of `base`. It keeps its UUIDs and values, and its instances keep what they set."""
        return reported(raw.pf_prefab_set_base, self, base)

    def expose(self, name: str, component: Handle, field: str | None = None) -> None:
        """Makes the parameter `name` drive a component's field, or a parameter of the nested instance with that root.

        Without a `field`, it gives the component or object the public name `name`.
        """
        raw.pf_prefab_expose(self, name, self.collection._handle_of(component), field)

    def unexpose(self, name: str, component: Handle | None = None, field: str | None = None) -> None:
        """Takes back one `expose` with the same arguments or, given only the name, a whole parameter."""
        raw.pf_prefab_unexpose(self, name, self.collection._handle_of(component), field)

    def rename_parameter(self, old: str, new: str) -> None:
        """Instances keep their values, also in closed files."""
        raw.pf_prefab_rename_parameter(self, old, new)

    def patches(self) -> list[Entry]:
        """Its patches in order, and then a PATCH_CONFLICT for each value that two of them set."""
        return reported(raw.pf_prefab_patches, self)

    def remove_patch(self) -> None:
        """Takes this patch off its prefab, and leaves its file alone."""
        raw.pf_prefab_remove_patch(self)

    def dependents(self, *, read_files: bool = False) -> list[Entry]:
        """The loaded prefabs and open scenes that use it; with `read_files`, also those of the folder."""
        return reported(raw.pf_prefab_dependents, self, flag(read_files, raw.PF_DEPENDENTS_READ_FILES))

    def template(self) -> Template:
        """Flattens it as it is now."""
        return Template(*produced(raw.pf_template_create, self), self.collection._schema())

    def reimport(
        self,
        document: Document,
        *,
        scene: int | None = None,
        mapping: Mapping[UUID, int] | Iterable[tuple[UUID, int]] = (),
        dry_run: bool = False,
    ) -> list[Entry]:
        """Updates an imported prefab from a new version of its model. What is matched keeps its UUID.

        `mapping` gives, for the UUIDs of parts that you know, their index in the new document.
        """
        pairs = listed("mapping", mapping.items() if isinstance(mapping, Mapping) else mapping)
        known = array(
            raw.pf_known_part, [make(raw.pf_known_part, id=from_uuid(id), index=index) for id, index in pairs]
        )
        flags = flag(dry_run, raw.PF_REIMPORT_DRY_RUN)
        options = make(raw.pf_reimport_options, flags=flags, mapping=known, mapping_count=len(known))
        return reported(raw.pf_prefab_reimport, self, document, index_or_none(scene), options)

    @property
    def source(self) -> pathlib.Path | None:
        """The model that it was last imported from. This comes from the prefab's file, so trust it as you do that."""
        found = text(raw.pf_prefab_source, self)
        return pathlib.Path(found) if found else None

    def document(self) -> Document:
        """Reads the model of an imported prefab, and changes nothing."""
        return Document(created(raw.pf_prefab_document, self), [])

    def assets(self, part: Part) -> list[Asset]:
        """The references to each mesh, skin, animation or material of an imported prefab. They survive a re-import."""
        return [to_asset(asset) for asset in items(raw.pf_prefab_assets, self, part)]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Prefab):
            return NotImplemented
        return self._project is other._project and self._id == other._id

    def __hash__(self) -> int:
        return hash(self._id)

    def _describe(self) -> str:
        return f"{str(self.key)!r} {self._id}"
