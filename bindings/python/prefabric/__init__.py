"""Nested prefabs, overrides, stable IDs, save games and glTF import for any engine."""

from . import _raw
from ._builder import DocumentBuilder
from ._bulk import Found
from ._cache import PrefabCache, PrefabInfo, RemapRow
from ._collection import Collection, Event, UnsavedWarning, World
from ._commands import Commands
from ._component import Component
from ._definitions import Conversion, EnumType, Field, Rename, StructType
from ._destroyed import Destroyed
from ._document import Document
from ._errors import (
    BadHandleError,
    BusyError,
    ConflictError,
    CycleError,
    DamagedError,
    Error,
    FileError,
    InternalError,
    InvalidArgumentError,
    LimitError,
    MissingFileError,
    NotFoundError,
    RefusedError,
    TooNewError,
    UnsupportedError,
    WrongTypeError,
)
from ._fields import Fields
from ._file_system import FileInfo, FileSystem, set_file_system
from ._game import Game, Snapshot
from ._handle import Handle
from ._history import History
from ._inspect import Provenance
from ._keys import KeyRules, PrefabKey
from ._mesh import Mesh, Primitive, Stream
from ._object import Object, PastedObject
from ._parameters import Exposed, Parameters
from ._parts import Animation, Camera, Channel, Image, Light, Material, Node, Scene, Skin
from ._prefab import Prefab
from ._query import Query, Term
from ._raw import Attribute, Change, EntryKind, Interpolation, Layer, LightKind, Part, Projection, Property, Stage
from ._reinstancer import Reinstancer
from ._report import Entry
from ._template import Template, TemplateColumn, TemplateMember, derive_id
from ._types import TypeRegistry
from ._uids import UidRegistry
from ._values import Asset, Limits, Link, Transform, Typed
from ._view import View

__version__: str = _raw.pf_version().decode()


def memory_in_use() -> int:
    """The bytes that the library has allocated and not freed, in the whole process."""
    return int(_raw.pf_memory_in_use())


__all__ = [
    "Animation",
    "Asset",
    "Attribute",
    "BadHandleError",
    "BusyError",
    "Camera",
    "Change",
    "Channel",
    "Collection",
    "Commands",
    "Component",
    "ConflictError",
    "Conversion",
    "CycleError",
    "DamagedError",
    "Destroyed",
    "Document",
    "DocumentBuilder",
    "Entry",
    "EntryKind",
    "EnumType",
    "Error",
    "Event",
    "Exposed",
    "Field",
    "Fields",
    "FileError",
    "FileInfo",
    "FileSystem",
    "Found",
    "Game",
    "Handle",
    "History",
    "Image",
    "InternalError",
    "Interpolation",
    "InvalidArgumentError",
    "KeyRules",
    "Layer",
    "Light",
    "LightKind",
    "LimitError",
    "Limits",
    "Link",
    "Material",
    "Mesh",
    "MissingFileError",
    "Node",
    "NotFoundError",
    "Object",
    "Parameters",
    "Part",
    "PastedObject",
    "Prefab",
    "PrefabCache",
    "PrefabInfo",
    "PrefabKey",
    "Primitive",
    "Projection",
    "Property",
    "Provenance",
    "Query",
    "RefusedError",
    "Reinstancer",
    "RemapRow",
    "Rename",
    "Scene",
    "Skin",
    "Snapshot",
    "Stage",
    "Stream",
    "StructType",
    "Template",
    "TemplateColumn",
    "TemplateMember",
    "Term",
    "TooNewError",
    "Transform",
    "TypeRegistry",
    "Typed",
    "UidRegistry",
    "UnsavedWarning",
    "UnsupportedError",
    "View",
    "World",
    "WrongTypeError",
    "derive_id",
    "memory_in_use",
    "set_file_system",
]
