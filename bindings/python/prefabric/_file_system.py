"""Files that come from Python, such as those of an archive, in place of the system's."""

import ctypes as c
import io
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from . import _raw as raw
from ._convert import Bytes, copy_bytes
from ._errors import wrong_type
from ._function import thread_state, traffic, without_collector


class FileInfo(NamedTuple):
    """`version` changes whenever the content does, which saves reading it to find out. Zero if there is none."""

    size: int = 0
    is_folder: bool = False
    read_only: bool = False
    version: int = 0


class FileSystem(ABC):
    """Each method raises FileNotFoundError for what is absent, and must not call the library.

    A path has `/` between its parts. It is relative if yours was, and "." is the current folder.
    """

    @abstractmethod
    def describe(self, path: str) -> FileInfo:
        """Tells of a file or a folder."""

    @abstractmethod
    def read(self, path: str) -> Bytes:
        """The content of a file."""

    def list(self, folder: str) -> Iterable[str]:
        """The names of the files and folders in a folder."""
        raise io.UnsupportedOperation("this file system lists no folders")

    def write(self, path: str, data: bytes) -> None:
        """Makes or replaces a file, and the folders on the way. On failure it leaves the old content."""
        raise io.UnsupportedOperation("this file system writes no files")

    def remove(self, path: str) -> None:
        """Deletes a file."""
        raise io.UnsupportedOperation("this file system removes no files")


# The last one stays here, so that a call under way still finds it.
_files: FileSystem


def set_file_system(files: FileSystem | None) -> None:
    """Uses `files` for every file in the process, or with None the system's again. No other thread may be in a call."""
    global _files
    if files is None:
        raw.pf_file_system_set(None)
        return
    if not isinstance(files, FileSystem):
        raise wrong_type("files", "a FileSystem or None", files)
    _files, traffic.has_readers = files, True
    raw.pf_file_system_set(c.byref(_hooks))


class _EnoughError(Exception):
    """The library takes no more of a file."""


def _hook(ask: Callable[..., object]) -> Callable[..., int]:
    def answer(_user: int, path: bytes, *rest: Any) -> int:
        try:
            with without_collector():
                ask(path.decode(), *rest)
            return raw.PF_OK
        except _EnoughError:
            return raw.PF_ERROR_LIMIT
        except FileNotFoundError:
            return raw.PF_ERROR_NOT_FOUND
        except BaseException as failure:
            thread_state.reader_failure = failure
            return raw.PF_ERROR_IO

    return answer


def _describe(path: str, out: Any) -> None:
    found, info = _files.describe(path), out.contents
    info.size, info.version = found.size, found.version
    info.flags = raw.PF_FILE_FOLDER * found.is_folder | raw.PF_FILE_READ_ONLY * found.read_only


def _supply(sink: Any, data: bytes) -> None:
    # The sink refuses what the library does not want, as when it reads only the start of a file.
    if raw.pf_sink_write.unguarded(sink, data, len(data)) != raw.PF_OK:
        raise _EnoughError


def _list(path: str, sink: Any) -> None:
    _supply(sink, "".join(name + "\0" for name in _files.list(path)).encode())


_hooks = raw.pf_file_system(
    struct_size=c.sizeof(raw.pf_file_system),
    describe=raw.pf_file_describe(_hook(_describe)),
    read=raw.pf_file_read(_hook(lambda path, sink: _supply(sink, copy_bytes(_files.read(path))))),
    list=raw.pf_file_read(_hook(_list)),
    write=raw.pf_file_write(_hook(lambda path, start, size: _files.write(path, c.string_at(start, size)))),
    remove=raw.pf_file_remove(_hook(lambda path: _files.remove(path))),
)
# A finalizer may still load a file after this module has been torn down.
c.pythonapi.Py_IncRef(c.py_object(_hooks))
