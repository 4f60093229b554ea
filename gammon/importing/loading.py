"""Reads and converts files, in worker processes above MAX_IN_PROCESS_SIZE bytes."""

import collections
import pickle
import threading
import zlib
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Generator, Iterable, Iterator, NamedTuple, Optional, Sequence, Union

from gammon.errors import GammonError
from gammon.formats.decoding import TextDecoder
from gammon.formats.record import ImportedPosition, LineError
from gammon.formats.registry import MatchReader, find_reader, find_unsupported_format
from gammon.i18n import gettext
from gammon.importing.preparation import (
    PreparedMatch,
    PreparedPosition,
    prepare_match,
    prepare_position,
)
from gammon.importing.report import FileRejectedError, FileReport
from gammon.importing.sources import MAX_FILE_SIZE, InputFile
from gammon.processes import ProcessPool, count_cores

MAX_IN_PROCESS_SIZE = 300_000  # smaller inputs load faster than a process starts
_MAX_WORKER_COUNT = 3  # throughput is limited by the single writer connection
_MAX_QUEUED_FILE_COUNT = 24
_CANCEL_POLL_SECONDS = 0.05

LoadedItem = Union[PreparedMatch, PreparedPosition]


class LoadedFile(NamedTuple):
    """A file is converted whole before any of it is stored, so its items are kept compressed."""

    report: FileReport
    packed_items: Sequence[bytes] = ()
    is_encoding_assumed: bool = False

    def iterate_items(self) -> Iterator[LoadedItem]:
        return (pickle.loads(zlib.decompress(packed_item)) for packed_item in self.packed_items)


def load_files(
    files: Iterable[InputFile],
    total_size: int,
    encoding: Optional[str],
    cancel_event: threading.Event,
) -> Generator[LoadedFile, None, None]:
    """Yield `files` in order, until `cancel_event` is set."""
    contents = ((file.path, _read_file(file)) for file in files)
    if total_size <= MAX_IN_PROCESS_SIZE:
        yield from (_load_file(path, content, encoding) for path, content in contents)
        return
    with ProcessPool(min(count_cores(), _MAX_WORKER_COUNT)) as pool:
        queue: collections.deque[tuple["Future[LoadedFile]", int]] = collections.deque()
        while not cancel_event.is_set():
            has_capacity = len(queue) < _MAX_QUEUED_FILE_COUNT and (
                sum(size for _, size in queue) < MAX_FILE_SIZE
            )
            if has_capacity and (entry := next(contents, None)):
                path, content = entry
                size = len(content) if isinstance(content, bytes) else 0
                queue.append((pool.submit(_load_file, path, content, encoding), size))
            elif not queue:
                return
            elif wait([queue[0][0]], _CANCEL_POLL_SECONDS).done:
                yield queue.popleft()[0].result()


def _read_file(file: InputFile) -> Union[bytes, FileReport]:
    try:
        return file.read_bytes()
    except FileRejectedError as error:
        return error.create_report(file.path)


def _load_file(
    path: Path, content: Union[bytes, FileReport], encoding: Optional[str]
) -> LoadedFile:
    if isinstance(content, FileReport):
        return LoadedFile(content)
    decoder = TextDecoder(encoding)
    try:
        items = (
            prepare_position(record)
            if isinstance(record, ImportedPosition)
            else prepare_match(record, decoder.is_encoding_assumed)
            for record in _select_reader(content).read_matches(content, decoder)
        )
        packed_items = [zlib.compress(pickle.dumps(item), 1) for item in items]
    except FileRejectedError as error:
        return LoadedFile(error.create_report(path))
    except GammonError as error:
        return LoadedFile(FileReport(path, str(error), encoding=decoder.code_page))
    file_report = FileReport(path, encoding=decoder.code_page)
    return LoadedFile(file_report, packed_items, decoder.is_encoding_assumed)


def _select_reader(data: bytes) -> MatchReader:
    if cause := find_unsupported_format(data):
        raise FileRejectedError(cause, "format")
    reader = find_reader(data)
    if len(data) > MAX_FILE_SIZE:
        cause = gettext("it is over the limit of {limit} MB.").format(
            limit=MAX_FILE_SIZE // 10**6
        )
        raise FileRejectedError(cause, "content" if reader else "format")
    if reader:
        return reader
    if not data:
        raise FileRejectedError(gettext("the file is empty."), "format")
    cause = gettext(
        "this is not a match file: it is not .xg, .xgp, SGF or JSON Lines, and has no line "
        "such as `7 point match`."
    )
    raise FileRejectedError(str(LineError(1, cause)), "format")
