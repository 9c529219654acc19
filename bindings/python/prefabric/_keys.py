"""Prefab keys, and the rules that bring old ones up to date."""

from __future__ import annotations

import ctypes as c

from . import _raw as raw
from ._convert import Bytes, copy_bytes
from ._pointer import Resource
from ._results import created, items, number, text


class PrefabKey:
    """The name of a prefab, written `Type:Name`. Whatever takes a key takes that text too."""

    __slots__ = ("_text",)

    def __init__(self, type: str, name: str) -> None:
        self._text = text(raw.pf_key_make, type, name)

    @classmethod
    def parse(cls, key: str) -> PrefabKey:
        """Splits the text at its first colon."""
        return cls(text(raw.pf_key_type, key), text(raw.pf_key_name, key))

    @property
    def type(self) -> str:
        return text(raw.pf_key_type, self._text)

    @property
    def name(self) -> str:
        return text(raw.pf_key_name, self._text)

    @property
    def stable_hash(self) -> int:
        """A 64-bit hash of the name alone, which is the same in every run and language."""
        return number(raw.pf_key_hash, self._text)

    def to_bytes(self) -> bytes:
        """The key for a save of your own; `KeyRules.read` reads it."""
        return bytes(items(raw.pf_key_to_bytes, self._text, item=c.c_char))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PrefabKey):
            return NotImplemented
        return bool(number(raw.pf_key_equal, self._text, other._text))

    def __hash__(self) -> int:
        return self.stable_hash

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"PrefabKey({self.type!r}, {self.name!r})"


def key_text(key: PrefabKey | str) -> str:
    return str(key) if isinstance(key, PrefabKey) else key


class KeyRules(Resource):
    """How keys in older saves become those of the game's `version`.

    Saves below `split_version` hold each key as one string.
    """

    def __init__(self, version: int, *, split_version: int = 0) -> None:
        self._pointer = created(raw.pf_key_rules_create, version, split_version)
        self._version = version

    def rename_type(self, old: str, new: str, *, below: int) -> None:
        """Adds the rule that type `old`, in saves below a version, is now `new`."""
        raw.pf_key_rules_rename_type(self, below, old, new)

    def rename_key(self, old: PrefabKey | str, new: PrefabKey | str, *, below: int) -> None:
        """As `rename_type`, for one whole key."""
        raw.pf_key_rules_rename_key(self, below, key_text(old), key_text(new))

    def migrate(self, key: PrefabKey | str, *, saved: int) -> PrefabKey:
        """Today's key for one that version `saved` knew."""
        return PrefabKey.parse(text(raw.pf_key_rules_migrate, self, saved, key_text(key)))

    def read(self, data: Bytes, *, saved: int) -> tuple[PrefabKey, int]:
        """As `migrate`, for the key at the start of `data`. It also gives the number of bytes that the key took."""
        data, used = copy_bytes(data), c.c_size_t()
        key = text(lambda *out: raw.pf_key_rules_read(self, saved, data, len(data), *out, used))
        return PrefabKey.parse(key), used.value

    def _describe(self) -> str:
        return f"for version {self._version}"
