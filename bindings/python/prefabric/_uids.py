"""Small numbers for entities, as saves and network messages want them."""

from collections.abc import Iterator

from . import _raw as raw
from ._collection import Collection
from ._convert import integer
from ._handle import Handle
from ._pointer import Resource
from ._results import created, items, number

Entity = Handle | int


class UidRegistry(Resource):
    """Pairs of a 32-bit UID and an entity. Iterating gives the registered UIDs, in rising order.

    With a `scene` it is that scene's registry, which holds its objects and components and goes into its save games.
    Without one, an entity may also be any non-zero 64-bit number.
    """

    def __init__(self, scene: Collection | None = None) -> None:
        self._pointer = created(raw.pf_uids_create) if scene is None else created(raw.pf_uids_attach, scene)
        self._scene = scene
        # Without a scene to ask, this is how a number turns back into the Handle that it came from.
        self._handles: dict[int, Handle] = {}

    def uid(self, entity: Entity | None = None) -> int:
        """The entity's UID, which is a new one if it had none. Without an entity, it only issues a number."""
        self._remember(entity)
        return number(raw.pf_uids_assign, self, 0 if entity is None else _number(entity))

    def find_uid(self, entity: Entity) -> int | None:
        """As `uid`, but it assigns none."""
        return number(raw.pf_uids_find_uid, self, _number(entity)) or None

    def entity(self, uid: int) -> Entity | None:
        found = number(raw.pf_uids_find_entity, self, uid)
        if self._scene is not None:
            return self._scene.find_handle(found)
        return self._handles.get(found, found or None)

    def register(self, entity: Entity, uid: int) -> None:
        """Pairs them, releases the entity's earlier UID, and raises `max_uid` if need be."""
        self._remember(entity)
        raw.pf_uids_register(self, _number(entity), uid)

    def release(self, uid: int) -> None:
        """Removes the pair, if there is one. The number is not issued again."""
        entity = number(raw.pf_uids_find_entity, self, uid)
        raw.pf_uids_release(self, uid)
        self._handles.pop(entity, None)

    def reset(self) -> None:
        """Removes every pair, and keeps `max_uid`."""
        raw.pf_uids_reset(self)
        self._handles.clear()

    @property
    def max_uid(self) -> int:
        """The highest UID that has been issued or registered."""
        return number(raw.pf_uids_max, self)

    @max_uid.setter
    def max_uid(self, uid: int) -> None:
        raw.pf_uids_set_max(self, uid)

    def __iter__(self) -> Iterator[int]:
        return iter(items(raw.pf_uids_list, self))

    def _remember(self, entity: Entity | None) -> None:
        """Comes before the pairing, so that an interrupt leaves no pair without its Handle."""
        if self._scene is None and isinstance(entity, Handle):
            self._handles[entity.handle] = entity

    def _describe(self) -> str:
        return f"{len(list(self))} pairs, max {self.max_uid}"


def _number(entity: Entity) -> int:
    return entity.handle if isinstance(entity, Handle) else integer(1, 2**64 - 1, "entity", entity)
