"""Lists the files below directories and inside ZIP archives."""

import functools
import os
import re
import shutil
import tempfile
import zipfile
import zlib
from pathlib import Path
from typing import IO, Callable, Iterable, Iterator, NamedTuple

from gammon.events.log import EventLog
from gammon.events.storage import SIDECAR_SUFFIXES, get_sidecar_path
from gammon.i18n import gettext
from gammon.importing.report import FileRejectedError, FileReport

MAX_FILE_SIZE = 10_000_000
MAX_UNPACKED_SIZE = 500_000_000  # this limit and the next include nested archives
MAX_MEMBER_COUNT = 20_000
MAX_ARCHIVE_DEPTH = 3

_SYSTEM_FILE_NAMES = {"thumbs.db", "desktop.ini", "__macosx"}
_OFFICE_MEMBER_NAMES = {"[Content_Types].xml", "mimetype"}
_ZIP_SIGNATURES = (b"PK\3\4", b"PK\5\6")
_END_RECORD = re.compile(rb"PK\x05\x06.{6}(..).{8}\0\0\Z", re.S)  # the group is the member count
_END_RECORD_SIZE = 22
# `zipfile` does not bound the output of the other methods' decompressors.
_SUPPORTED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)


class InputFile(NamedTuple):
    path: Path  # a member's path continues that of its archive
    size: int
    open_stream: Callable[[], IO[bytes]]  # a member's is valid until the next file is yielded

    def read_bytes(self, size: int = MAX_FILE_SIZE + 1) -> bytes:
        """Return the first `size` bytes. Raises FileRejectedError."""
        try:
            with self.open_stream() as stream:
                return stream.read(size)
        except OSError as error:
            raise _create_access_error(error) from error
        except _ZIP_ERRORS as error:
            raise _create_archive_error() from error


def list_paths(log: EventLog, paths: Iterable[Path], failures: list[FileReport]) -> Iterator[Path]:
    """Yield `paths`, with each directory replaced by the visible files below it."""

    def report_failure(error: OSError) -> None:
        failures.append(_create_access_error(error).create_report(Path(error.filename)))

    for path in paths:
        if _is_history_file(log, path):
            failures.append(FileReport(path, gettext("it is the history itself.")))
        elif not os.path.isdir(path):
            yield path
        else:
            for directory, directory_names, file_names in os.walk(path, onerror=report_failure):
                directory_names[:] = sorted(filter(_is_visible, directory_names))
                for name in sorted(filter(_is_visible, file_names)):
                    file_path = Path(directory, name)
                    if os.path.isfile(file_path) and not _is_history_file(log, file_path):
                        yield file_path


def find_archive_path(path: Path) -> Path:
    """Return the archive that `path` is a member of, or else `path`."""
    parents = () if os.path.exists(path) else path.parents
    return next((parent for parent in parents if os.path.isfile(parent)), path)


def iterate_files(path: Path) -> Iterator[InputFile]:
    """Yield the file at `path`, or its members. Raises FileRejectedError for a whole archive."""

    def open_stream() -> IO[bytes]:
        return path.open("rb")

    if not os.path.isfile(path):  # a pipe can be read only once
        yield InputFile(path, 0, open_stream)
        return
    try:
        yield from _ArchiveWalker().walk_file(InputFile(path, path.stat().st_size, open_stream), 1)
    except OSError as error:
        raise _create_access_error(error) from error
    except _ZIP_ERRORS as error:
        raise _create_archive_error() from error


class _ArchiveWalker:
    """Checks the sizes that the archives declare; `zipfile` reads no further than those."""

    def __init__(self) -> None:
        self._member_count = 0
        self._unpacked_size = 0

    def walk_file(self, file: InputFile, depth: int) -> Iterator[InputFile]:
        if not _is_archive(file):
            yield file
        elif depth > MAX_ARCHIVE_DEPTH:
            message = gettext("its archives are nested more than {limit} deep.")
            raise FileRejectedError(message.format(limit=MAX_ARCHIVE_DEPTH))
        elif depth == 1:
            with file.open_stream() as stream:
                yield from self._walk_archive(file.path, stream, depth)
        else:  # seeking in a compressed member would unpack it again each time
            with file.open_stream() as stream, tempfile.TemporaryFile() as unpacked_stream:
                shutil.copyfileobj(stream, unpacked_stream)
                yield from self._walk_archive(file.path, unpacked_stream, depth)

    def _walk_archive(self, path: Path, stream: IO[bytes], depth: int) -> Iterator[InputFile]:
        stream.seek(max(stream.seek(0, os.SEEK_END) - _END_RECORD_SIZE, 0))
        if end_record := _END_RECORD.match(stream.read()):  # before a huge directory is parsed
            _check_member_count(int.from_bytes(end_record[1], "little"))
        with zipfile.ZipFile(stream) as archive:
            if _OFFICE_MEMBER_NAMES.intersection(archive.namelist()):
                yield InputFile(path, 0, _reject_office_document)
                return
            members = sorted(archive.infolist(), key=lambda member: member.filename)
            self._member_count += len(members)
            self._unpacked_size += sum(member.file_size for member in members)
            _check_member_count(self._member_count)
            if self._unpacked_size > MAX_UNPACKED_SIZE:
                message = gettext("it unpacks to more than the limit of {limit} MB.")
                raise FileRejectedError(message.format(limit=MAX_UNPACKED_SIZE // 10**6))
            for member in members:
                names = [name for name in re.split(r"[/\\]", member.filename) if name.strip(".")]
                if names and not member.is_dir() and all(map(_is_visible, names)):
                    open_stream = functools.partial(_open_member, archive, member)
                    member_file = InputFile(path.joinpath(*names), member.file_size, open_stream)
                    yield from self.walk_file(member_file, depth + 1)


def _is_archive(file: InputFile) -> bool:
    try:
        return file.read_bytes(4) in _ZIP_SIGNATURES
    except FileRejectedError:
        return False  # reported when the file is loaded


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise FileRejectedError(gettext("it is protected by a password; unpack it first."))
    if member.compress_type not in _SUPPORTED_METHODS:
        raise FileRejectedError(gettext("its compression is not Deflate; unpack it first."))
    return archive.open(member)


def _reject_office_document() -> IO[bytes]:
    raise FileRejectedError(gettext("it is an office document; save it as plain text."), "format")


def _check_member_count(member_count: int) -> None:
    if member_count > MAX_MEMBER_COUNT:
        message = gettext("it holds more than the limit of {limit:,} files.")
        raise FileRejectedError(message.format(limit=MAX_MEMBER_COUNT))


def _create_access_error(error: OSError) -> FileRejectedError:
    cause = gettext("it cannot be read ({cause}).").format(cause=error.strerror)
    return FileRejectedError(cause, "access")


def _create_archive_error() -> FileRejectedError:
    return FileRejectedError(gettext("the ZIP archive is damaged or incomplete."))


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _SYSTEM_FILE_NAMES


def _is_history_file(log: EventLog, path: Path) -> bool:
    """Compare `path` by name: closing a handle on the database would release its locks."""
    if not log.path or not path.name.startswith(log.path.name):
        return False
    return any(
        path.resolve() == get_sidecar_path(log.path, suffix) for suffix in ("", *SIDECAR_SUFFIXES)
    )
