"""The parameters of an instance or a prefab."""

import json
from collections.abc import Iterator, MutableMapping
from typing import Any, NamedTuple

from ._convert import expect
from ._errors import NotFoundError
from ._fields import Fields
from ._handle import Handle


class Exposed(NamedTuple):
    """A field that the parameter `name` drives or, with no `path`, a public name. `target` is None if it is removed."""

    name: str
    target: Handle | None
    path: str | None


def parameter_path(name: str) -> str:
    expect("name", name, str)
    return f"parameters[{json.dumps(name, ensure_ascii=False)}]"


class Parameters(MutableMapping[str, Any]):
    """The values by name. Setting one is an override, and `del` reverts it."""

    def __init__(self, root: Fields) -> None:
        self._root = root

    def __getitem__(self, name: str) -> Any:
        return self._root[parameter_path(name)]

    def __setitem__(self, name: str, value: Any) -> None:
        self._root.kind(parameter_path(name))
        self._root[parameter_path(name)] = value

    def __delitem__(self, name: str) -> None:
        del self._root[parameter_path(name)]

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and parameter_path(name) in self._root

    def __iter__(self) -> Iterator[str]:
        return iter(self._root.keys("parameters"))

    def __len__(self) -> int:
        return self._root.count("parameters")

    def get(self, name: str, default: Any = None, /) -> Any:
        try:
            return self[name]
        except NotFoundError:
            return default

    def clear(self) -> None:
        """Reverts them all."""
        for name in self:
            del self[name]

    def kind(self, name: str) -> str:
        """The kind of the fields that it drives. It is "any" for a name that only a patch could know."""
        try:
            return self._root.kind(parameter_path(name))
        except NotFoundError:
            return "any"

    def __repr__(self) -> str:
        return f"<Parameters {dict(self)!r}>"
