"""One exception for each status of the C API."""

import errno
import re


class Error(Exception):
    """The base of every failure. A failed call has changed nothing."""


class InvalidArgumentError(Error, ValueError):
    """An argument is malformed or out of range."""


class BadHandleError(Error):
    """Something is closed, destroyed, or from another collection or cache."""


class WrongTypeError(Error, TypeError):
    """A value does not fit its field or parameter."""


class NotFoundError(Error, LookupError):
    """There is no such type, field, element or override."""


class MissingFileError(NotFoundError, FileNotFoundError):
    """There is no such file or folder."""


class ConflictError(Error):
    """A name, key, UUID or UID is already taken, or a file has changed on disk."""


class RefusedError(Error):
    """The edit would break a rule of prefabs, or lose data."""


class CycleError(Error):
    """An object, node, type or prefab would be inside itself."""


class BusyError(Error):
    """Something that the call needs is in use, as by an open view."""


class LimitError(Error):
    """The input is past a limit."""


class FileError(Error, OSError):
    """The operating system refused a read or write, or a reader or a FileSystem failed."""


class DamagedError(Error):
    """A file is truncated, corrupted or malformed."""


class TooNewError(Error):
    """A file comes from a later version of the library or of the game."""


class UnsupportedError(Error):
    """The input is valid but uses something that the library does not implement."""


class InternalError(Error):
    """A fault in the library itself."""


BY_STATUS: dict[int, type[Error]] = {
    1: InvalidArgumentError,
    2: BadHandleError,
    3: WrongTypeError,
    4: NotFoundError,
    5: ConflictError,
    6: RefusedError,
    7: CycleError,
    8: BusyError,
    9: LimitError,
    10: FileError,
    11: DamagedError,
    12: TooNewError,
    13: UnsupportedError,
    14: InternalError,
}


# The library ends its message with the system's own error. A user's text is quoted, so it cannot end one this way.
_FROM_THE_SYSTEM = re.compile(r"(\(os error \d+\)|the host's file system does not have it)$")


def from_status(status: int, message: str) -> Error:
    kind = BY_STATUS.get(status, Error)
    if kind is NotFoundError and _FROM_THE_SYSTEM.search(message):
        missing = MissingFileError(message)
        missing.errno = errno.ENOENT
        return missing
    return kind(message)


def wrong_type(name: str, wanted: str, given: object) -> WrongTypeError:
    return WrongTypeError(f"`{name}` must be {wanted}, not {type(given).__name__}")
