"""The container of an eXtreme Gammon file: a header, zlib members, a directory and a trailer."""

import struct
import zlib
from typing import NamedTuple

from gammon.errors import GammonError
from gammon.i18n import gettext

SIGNATURE = b"RGMH"
HEADER_SIZE = 8232
MAX_MEMBER_COUNT = 64
MEGABYTE = 1 << 20

# Checksum, member count, directory size, data size, whether the directory is compressed.
TRAILER = struct.Struct("<Ii4xii?15x")
# Name, unpacked size, stored size, offset, checksum, storage method.
DIRECTORY_ENTRY = struct.Struct("<256p256xiiiIB3x")
_METHOD_ZLIB = 0


class _Member(NamedTuple):
    size: int
    stored_size: int
    offset: int
    checksum: int
    method: int


class XgArchive:
    """Validates the container on construction; members are unpacked on request."""

    def __init__(self, data: bytes) -> None:
        trailer_offset = len(data) - TRAILER.size
        if trailer_offset < HEADER_SIZE:
            raise _create_truncation_error()
        checksum, member_count, directory_size, data_size, is_compressed = TRAILER.unpack_from(
            data, trailer_offset
        )
        directory_offset = trailer_offset - directory_size
        data_offset = directory_offset - data_size
        if not (
            HEADER_SIZE <= data_offset < directory_offset < trailer_offset
            and 0 < member_count <= MAX_MEMBER_COUNT
        ):
            raise _create_truncation_error()
        if zlib.crc32(data[data_offset:trailer_offset]) != checksum:
            raise _create_checksum_error()
        directory = _unpack_bytes(
            data[directory_offset:trailer_offset],
            member_count * DIRECTORY_ENTRY.size,
            is_compressed,
        )
        self._data = data[data_offset:directory_offset]
        self._members = {
            name.lower(): _Member(*fields)
            for name, *fields in DIRECTORY_ENTRY.iter_unpack(directory)
        }

    def read_member(self, name: bytes, max_size: int) -> bytes:
        """Return the unpacked member `name`, or `b""` if it does not exist."""
        member = self._members.get(name)
        if member is None:
            return b""
        if member.size > max_size:
            message = gettext(
                "The XG file is too large: it unpacks to {size} MB, and the limit is {limit} MB."
            )
            size_in_megabytes = -(-member.size // MEGABYTE)
            raise GammonError(message.format(size=size_in_megabytes, limit=max_size // MEGABYTE))
        stored_bytes = self._data[member.offset : member.offset + member.stored_size]
        content = _unpack_bytes(stored_bytes, member.size, member.method == _METHOD_ZLIB)
        if zlib.crc32(content) != member.checksum:
            raise _create_checksum_error()
        return content


def _unpack_bytes(stored_bytes: bytes, expected_size: int, is_compressed: bool) -> bytes:
    """Return `expected_size` bytes; decompression is limited to `expected_size + 1` bytes."""
    try:
        # A `max_length` of 0 would mean no limit.
        max_length = max(expected_size, 0) + 1
        content = (
            zlib.decompressobj().decompress(stored_bytes, max_length)
            if is_compressed
            else stored_bytes
        )
    except zlib.error as error:
        message = gettext("The XG file is damaged: its contents cannot be unpacked.")
        raise GammonError(message) from error
    if len(content) != expected_size:
        raise GammonError(
            gettext("The XG file is damaged: its contents are not of the size that it declares.")
        )
    return content


def _create_truncation_error() -> GammonError:
    return GammonError(gettext("The XG file is cut short or damaged: its end is missing."))


def _create_checksum_error() -> GammonError:
    return GammonError(gettext("The XG file is damaged: its checksum is wrong."))
