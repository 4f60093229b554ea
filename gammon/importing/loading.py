"""Reads and validates files, in worker processes above MAX_IN_PROCESS_SIZE bytes.

Prepared matches are buffered in a spool file, so that none is stored unless all are valid
and memory does not grow with their number.
"""

import collections
import contextlib
import itertools
import multiprocessing
import os
import pickle
import signal
import tempfile
import threading
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, wait
from pathlib import Path
from typing import Any, Generator, Iterator, NamedTuple, Optional, Sequence, Union

from gammon.errors import GammonError
from gammon.events.allocation import reduce_collection_frequency
from gammon.events.log import format_timestamp
from gammon.formats.decoding import TextDecoder
from gammon.formats.record import ImportedPosition, LineError
from gammon.formats.registry import MatchReader, load_readers
from gammon.i18n import get_language, gettext, gettext_noop, set_language
from gammon.importing.preparation import PreparedMatch, clean_note, prepare_match
from gammon.importing.report import FailureKind

MAX_FILE_SIZE = 10_000_000
MAX_IN_PROCESS_SIZE = 300_000  # smaller inputs load faster than a process starts
_MAX_WORKER_COUNT = 3  # throughput is limited by the single writer connection
_QUEUED_FILE_COUNT = 24
_CANCEL_POLL_SECONDS = 0.05
_UNSUPPORTED_FORMATS = {
    b'{"format":"BGF"': gettext_noop("it is a BGBlitz file; export the match as .mat or SGF."),
    b"PK\3\4": gettext_noop(
        "it is a ZIP archive or an office document; unpack or export it first."
    ),
    b"\x1f\x8b": gettext_noop("it is compressed with gzip; unpack it first."),
    b"{\\rtf": gettext_noop("it is formatted text (RTF); save it as plain text."),
    b"SQLite format 3": gettext_noop("it is a database; to use a backup, restore it."),
}

LoadedItem = Union[PreparedMatch, ImportedPosition]

_worker_cancel_event: Any = None


class _FileRejectedError(GammonError):
    def __init__(self, kind: FailureKind, cause: str) -> None:
        super().__init__(cause)
        self.kind = kind


class LoadedFile(NamedTuple):
    path: Path
    spool_path: Path
    item_count: int = 0
    code_page: Optional[str] = None
    is_encoding_assumed: bool = False
    failure: str = ""
    failure_kind: FailureKind = "content"

    def iterate_items(self) -> Iterator[LoadedItem]:
        if self.failure:
            return
        with self.spool_path.open("rb") as spool_file:
            for _ in range(self.item_count):
                yield pickle.load(spool_file)


def load_files(
    paths: Sequence[Path], encoding: Optional[str], cancel_event: threading.Event
) -> Generator[LoadedFile, None, None]:
    """Yield files in the order of `paths`. Each spool file is deleted on the next iteration."""
    with tempfile.TemporaryDirectory(
        prefix="gammon-import-", ignore_cleanup_errors=True
    ) as spool_directory:
        tasks = ((path, Path(spool_directory, str(index))) for index, path in enumerate(paths))
        cumulative_sizes = itertools.accumulate(map(_get_readable_size, paths))
        if any(size > MAX_IN_PROCESS_SIZE for size in cumulative_sizes):
            loaded_files = _load_in_workers(tasks, len(paths), encoding, cancel_event)
        else:
            loaded_files = (_load_file(path, spool_path, encoding) for path, spool_path in tasks)
        with contextlib.closing(loaded_files):
            for loaded_file in loaded_files:
                yield loaded_file
                loaded_file.spool_path.unlink(missing_ok=True)


def _get_readable_size(path: Path) -> int:
    try:
        size = path.stat().st_size
    except OSError:
        return 0
    return size if size <= MAX_FILE_SIZE else 0


def _load_in_workers(
    tasks: Iterator[tuple[Path, Path]],
    task_count: int,
    encoding: Optional[str],
    cancel_event: threading.Event,
) -> Generator[LoadedFile, None, None]:
    context = multiprocessing.get_context("spawn")  # a fork would copy Tk and SQLite's locks
    worker_cancel_event = context.Event()
    worker_count = min(os.cpu_count() or 1, _MAX_WORKER_COUNT, task_count)
    pool = ProcessPoolExecutor(
        worker_count, context, _initialise_worker, (get_language(), worker_cancel_event)
    )
    try:
        futures = (pool.submit(_load_file, *task, encoding) for task in tasks)
        pending_futures = collections.deque(itertools.islice(futures, _QUEUED_FILE_COUNT))
        while pending_futures and not cancel_event.is_set():
            if wait([pending_futures[0]], _CANCEL_POLL_SECONDS).done:
                pending_futures.extend(itertools.islice(futures, 1))
                yield pending_futures.popleft().result()
    except BrokenExecutor as error:
        raise GammonError(
            gettext("The import stopped, because a process that reads the files has ended.")
        ) from error
    finally:
        worker_cancel_event.set()
        pool.shutdown(cancel_futures=True)


def _initialise_worker(language: str, cancel_event: Any) -> None:
    global _worker_cancel_event
    _worker_cancel_event = cancel_event
    set_language(language)
    reduce_collection_frequency()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _load_file(path: Path, spool_path: Path, encoding: Optional[str]) -> LoadedFile:
    decoder, import_time, item_count = TextDecoder(encoding), format_timestamp(), 0
    try:
        data = _read_file(path)
        with spool_path.open("wb") as spool_file:
            for record in _select_reader(data).read_matches(data, decoder):
                if _worker_cancel_event and _worker_cancel_event.is_set():
                    break
                item: LoadedItem
                if isinstance(record, ImportedPosition):
                    record.position_record.validate()
                    record.comment = clean_note(record.comment, record.warnings)
                    item = record
                else:
                    item = prepare_match(record, import_time)._replace(
                        is_encoding_assumed=decoder.is_encoding_assumed
                    )
                pickle.dump(item, spool_file)
                item_count += 1
    except GammonError as error:
        kind = error.kind if isinstance(error, _FileRejectedError) else "content"
        return LoadedFile(path, spool_path, 0, decoder.code_page, False, str(error), kind)
    except OSError as error:
        cause = gettext("a temporary file cannot be written ({cause}).").format(
            cause=error.strerror
        )
        return LoadedFile(path, spool_path, failure=cause, failure_kind="access")
    return LoadedFile(path, spool_path, item_count, decoder.code_page, decoder.is_encoding_assumed)


def _read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_SIZE + 1)
    except OSError as error:
        raise _FileRejectedError(
            "access", gettext("it cannot be read ({cause}).").format(cause=error.strerror)
        ) from error
    if len(data) > MAX_FILE_SIZE:
        raise _FileRejectedError(
            "content" if _find_reader(data) else "format",
            gettext("it is over the limit of {limit} MB.").format(limit=MAX_FILE_SIZE // 10**6),
        )
    return data


def _find_reader(data: bytes) -> Optional[MatchReader]:
    return next((reader for reader in load_readers() if reader.detect_format(data)), None)


def _select_reader(data: bytes) -> MatchReader:
    for signature, message in _UNSUPPORTED_FORMATS.items():
        if data.startswith(signature):
            raise _FileRejectedError("format", gettext(message))
    if reader := _find_reader(data):
        return reader
    if not data:
        raise _FileRejectedError("format", gettext("the file is empty."))
    cause = gettext(
        "this is not a match file: it is not .xg, .xgp, SGF or JSON Lines, and has no line "
        "such as `7 point match`."
    )
    raise _FileRejectedError("format", str(LineError(1, cause)))
