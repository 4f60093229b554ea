"""Verifies the integrity of a history, and rebuilds its projection tables."""

import contextlib
import gc
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path
from typing import Any, Collection, Iterator, Optional, Sequence

from gammon.analysis.batch import count_cores
from gammon.analysis.projection import update_ratings
from gammon.errors import GammonError
from gammon.events.dice import derive_dice
from gammon.events.log import EventLog, StoredEvent
from gammon.events.storage import OpenMode
from gammon.i18n import get_language, gettext, set_language
from gammon.importing.merging.index import IMPORT_INDEX
from gammon.projections import tables
from gammon.projections.base import Projection
from gammon.projections.tables import ProgressCallback
from gammon.projections.timeline import Timeline

BATCH_SIZE = 100  # matches
MIN_PARALLEL_EVENT_COUNT = 100_000  # below this, process startup outweighs the speedup
MAX_PROCESS_COUNT = 8


class _CachingLog(EventLog):
    """For one read transaction: the projections reuse the streams that a replay has decoded."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, OpenMode.EXISTING)
        self._streams: dict[str, list[StoredEvent]] = {}

    def read_stream(
        self,
        stream: str,
        after: int = 0,
        skips_corrupt_events: bool = False,
        event_types: Collection[str] = (),
        skip_damaged: bool = False,
    ) -> Iterator[StoredEvent]:
        if not (after or skip_damaged or event_types or stream in self._streams):
            self._streams[stream] = list(super().read_stream(stream))
        if stream not in self._streams:
            return super().read_stream(stream, after, skip_damaged, event_types)
        stored_events, selected_types = self._streams[stream][after:], set(event_types)
        return iter(
            [
                stored_event
                for stored_event in stored_events
                if stored_event.event.type in selected_types
            ]
            if selected_types
            else stored_events
        )


def update_tables(log: EventLog, progress: Optional[ProgressCallback] = None) -> None:
    """Update every projection, including those of the packages above `projections`."""
    tables.update_projections(log, progress)
    update_ratings(log, progress)


def rebuild_tables(log: EventLog, progress: Optional[ProgressCallback] = None) -> None:
    log.reject_if_read_only()
    tables.discard_projection(log, IMPORT_INDEX)  # only an import reads it, and rebuilds it
    tables.rebuild_projections(log, progress)
    update_ratings(log, progress)


def verify_rolls(timeline: Timeline) -> tuple[int, list[int]]:
    """Recompute the dice of `timeline`. Return the checked count and the mismatched versions."""
    checked_count, mismatched_versions = 0, []
    for node in timeline.nodes.values():
        event: Any = node.event
        if event.type not in ("rolled", "opening_thrown") or not (seed := node.state.config.seed):
            continue
        state = node.state
        if event.type == "opening_thrown" or event.opening:
            expected_dice = derive_dice(seed, "opening", state.game, len(state.throws))
        else:
            expected_dice = derive_dice(seed, "roll", state.game, state.turn_number)
        checked_count += 1
        if event.dice != expected_dice:
            mismatched_versions.append(node.version)
    return checked_count, mismatched_versions


def find_integrity_errors(
    log: EventLog, progress: Optional[ProgressCallback] = None
) -> Iterator[str]:
    """Yield one message for each integrity error in the file, events, dice or tables of `log`.

    Read-only: missing or stale tables are updated before their next use.
    """
    match_ids = tables.list_match_ids(log)
    batches = [
        match_ids[start_index : start_index + BATCH_SIZE]
        for start_index in range(0, len(match_ids), BATCH_SIZE)
    ]
    with _start_verification(log, batches) as batch_errors:
        if corruption_message := log.find_file_damage():
            yield gettext("The file is damaged ({cause}).").format(cause=corruption_message)
            return
        with log.begin_transaction(is_write=False):
            current_ids = set(tables.list_match_ids(log))
            other_errors = [
                *_find_profile_errors(log, current_ids),
                *_find_orphaned_rows(log, current_ids),
            ]
        yield from other_errors
        for index, errors in enumerate(batch_errors):
            if progress:
                progress(index, len(batches))
            yield from errors


def _list_all_projections() -> list[Projection]:
    return [*tables.list_projections(), IMPORT_INDEX]


def _find_profile_errors(log: EventLog, match_ids: set[str]) -> Iterator[str]:
    for stream in log.list_streams():
        if stream not in match_ids:
            try:
                list(log.read_stream(stream))
            except GammonError as error:
                yield str(error)


def _find_orphaned_rows(log: EventLog, match_ids: set[str]) -> Iterator[str]:
    listed_ids = {
        match_id
        for projection in _list_all_projections()
        if tables.read_checkpoint(log, projection) is not None
        for table in projection.row_models
        for match_id, in log.query_rows(f"SELECT DISTINCT match FROM [{table}]")
    }
    for match_id in sorted(listed_ids - match_ids, key=str):
        message = gettext(
            "The tables list match {match_id}, which has no events; run `gammon rebuild`."
        )
        yield message.format(match_id=match_id)


@contextlib.contextmanager
def _start_verification(
    log: EventLog, batches: Sequence[Sequence[str]]
) -> Iterator[Iterator[list[str]]]:
    """Yield an iterator of errors per batch. For a large `log`, workers start immediately."""
    if not log.path or log.get_last_position() < MIN_PARALLEL_EVENT_COUNT:
        yield (_verify_matches(log, batch) for batch in batches)
        return
    executor = ProcessPoolExecutor(
        min(count_cores(), MAX_PROCESS_COUNT),
        multiprocessing.get_context("spawn"),  # an SQLite connection must not cross a fork
        initializer=_initialise_worker,
        initargs=(get_language(),),
    )
    try:
        yield executor.map(_open_and_verify_matches, repeat(log.path), batches)
    finally:
        executor.shutdown(cancel_futures=True)


def _initialise_worker(language: str) -> None:
    set_language(language)
    gc.disable()  # a replay allocates millions of tuples; `_open_and_verify_matches` collects


def _open_and_verify_matches(path: Path, match_ids: Sequence[str]) -> list[str]:
    gc.collect(1)
    with contextlib.closing(_CachingLog(path)) as log:
        return _verify_matches(log, match_ids)


def _verify_matches(log: EventLog, match_ids: Sequence[str]) -> list[str]:
    with log.begin_transaction(is_write=False):  # one snapshot, despite concurrent writers
        errors = [error for match_id in match_ids for error in _find_stream_errors(log, match_id)]
        message = gettext("The {table} table is wrong for match {match_id}; run `gammon rebuild`.")
        for projection in _list_all_projections():
            errors += [
                message.format(table=table, match_id=match_id)
                for match_id, table in tables.find_incorrect_rows(log, projection, match_ids)
            ]
    return errors


def _find_stream_errors(log: EventLog, match_id: str) -> Iterator[str]:
    try:
        _, mismatched_versions = verify_rolls(Timeline.load_match(log, match_id))
    except GammonError as error:
        yield str(error)
        return
    for version in mismatched_versions:
        message = gettext("The dice in event {version} of {match_id} do not come from its seed.")
        yield message.format(version=version, match_id=match_id)
