"""Reports: the lists of warnings, overrides and orphans that calls return."""

import ctypes as c
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from . import _raw as raw
from ._convert import OMITTED, expect
from ._errors import wrong_type
from ._function import Function
from ._pointer import Pointer
from ._raw import Attribute, EntryKind
from ._results import created, from_uuid, optional_uuid, output, own


@dataclass(frozen=True, repr=False)
class Entry:
    """One line of a report. prefabric.h says what `id`, `other`, `path` and `count` mean for each kind."""

    kind: EntryKind
    message: str
    id: UUID | None
    other: UUID | None
    attribute: Attribute | None
    path: str
    count: int

    def __str__(self) -> str:
        return self.message

    def __repr__(self) -> str:
        return f"<Entry {self.kind.name} {self.message!r}>"


def entry_arguments(entry: Entry) -> tuple[raw.pf_uuid, int, str | None]:
    """How the C API names the override or orphan that an entry is about."""
    expect("entry", entry, Entry)
    return from_uuid(entry.id), entry.attribute or 0, entry.path or None


def apply_target(to: Any) -> Any:
    """To C, a null target means the nearest prefab, which is not what the None of a failed `find` should apply to."""
    if to is None:
        raise wrong_type("to", "a Prefab", to)
    return None if to is OMITTED else to


def _entries(report: Pointer) -> list[Entry]:
    entries = []
    with report:
        for index in range(raw.pf_report_count(report)):
            entry = output(raw.pf_report_entry, report, index)
            entries.append(
                Entry(
                    kind=EntryKind(entry.kind),
                    message=entry.message.decode(),
                    id=optional_uuid(entry.id),
                    other=optional_uuid(entry.other),
                    attribute=Attribute(entry.attribute) if entry.attribute else None,
                    path=entry.path.decode(),
                    count=entry.count,
                )
            )
    report.close()
    return entries


def reported(function: Function, *arguments: Any) -> list[Entry]:
    """Calls a function whose last output is a report."""
    return _entries(created(function, *arguments))


def produced(function: Function, *arguments: Any) -> tuple[Pointer, list[Entry]]:
    """Calls a function whose last outputs are a new opaque pointer and a report."""
    address, report = function.parameters[-2][1]._type_(), c.POINTER(raw.pf_report)()
    pointer, owned_report = own(address), own(report)
    function(*arguments, address, report)
    return pointer, _entries(owned_report)
