"""Verifies the integrity of a history, and rebuilds its projection tables."""

import contextlib
import functools
from pathlib import Path
from typing import Any, Callable, Iterator, Optional, Sequence, TypeVar

from gammon.analysis.projection import prepare_cache
from gammon.errors import GammonError
from gammon.events.dice import derive_dice
from gammon.events.log import EventLog
from gammon.events.snapshot import SnapshotLog
from gammon.i18n import gettext
from gammon.importing.duplicates import find_duplicate_matches
from gammon.importing.index import IMPORT_INDEX
from gammon.processes import ProcessPool, count_cores
from gammon.projections import tables
from gammon.projections.base import Projection
from gammon.projections.tables import Batch, BatchRows, ProgressCallback
from gammon.projections.timeline import Timeline

Result = TypeVar("Result")

MIN_PARALLEL_EVENT_COUNT = 100_000  # below this, process startup outweighs the speedup
MAX_PROCESS_COUNT = 8
PAGE_CACHE_KIBIBYTES = 32_000  # checking or filling an index visits its pages in random order
_IS_IMPORTED_SQL = """SELECT 1 FROM events WHERE stream = ? AND version = 1
    AND instr(data, '"dice":"imported"')"""


def update_tables(log: EventLog, report_progress: Optional[ProgressCallback] = None) -> None:
    """Update every projection, including those of the packages above `projections`."""
    prepare_cache(log)
    if _is_large(log) and not log.is_read_only:
        _fill_empty_tables(log, report_progress)
    tables.update_projections(log, report_progress)


def rebuild_tables(log: EventLog, report_progress: Optional[ProgressCallback] = None) -> None:
    log.reject_if_read_only()
    for projection in _list_all_projections():
        tables.discard_projection(log, projection)
    update_tables(log, report_progress)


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
    log: EventLog, report_progress: Optional[ProgressCallback] = None
) -> Iterator[str]:
    """Yield one message for each integrity error in the file, events, dice or tables of `log`.

    A missing or stale table is no error: it is updated before its next use.
    """
    batches = tables.plan_batches(log, 0)
    with _map_batches(log, _verify_matches, batches) as batch_errors:
        if corruption_message := log.find_file_corruption():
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
            if report_progress:
                report_progress(index, len(batches))
            yield from errors
    if any(log.query_rows(_IS_IMPORTED_SQL, [match_id]) for match_id in current_ids):
        yield from find_duplicate_matches(log)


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


def _is_large(log: EventLog) -> bool:
    return log.path is not None and log.get_last_position() >= MIN_PARALLEL_EVENT_COUNT


@contextlib.contextmanager
def _map_batches(
    log: EventLog, function: Callable[[EventLog, list[str]], Result], batches: Sequence[Batch]
) -> Iterator[Iterator[Result]]:
    """Yield the results of `function` by batch. For a large `log`, workers start immediately."""
    if not _is_large(log):
        yield (function(log, batch.match_ids) for batch in batches)
        return
    log.query_rows(f"PRAGMA cache_size = -{PAGE_CACHE_KIBIBYTES}")
    with ProcessPool(min(count_cores(), MAX_PROCESS_COUNT)) as pool:
        call_function = functools.partial(_call_on_snapshot, log.path, function)
        yield pool.map(call_function, [batch.match_ids for batch in batches])


def _call_on_snapshot(
    path: Path, function: Callable[[EventLog, list[str]], Result], match_ids: list[str]
) -> Result:
    with contextlib.closing(SnapshotLog(path)) as log:
        return function(log, match_ids)


def _fill_empty_tables(log: EventLog, report_progress: Optional[ProgressCallback]) -> None:
    """Build new tables in worker processes. Stop if another connection starts to build them."""
    projections = [each for each in _list_all_projections() if not tables.prepare_tables(log, each)]
    if not projections:
        return
    batches = tables.plan_batches(log, 0)
    with _map_batches(log, functools.partial(_build_rows, projections), batches) as results:
        for index, (batch, batch_rows) in enumerate(zip(batches, results)):
            if report_progress:
                report_progress(index, len(batches))
            with log.begin_transaction():
                for projection, rows in zip(projections, batch_rows):
                    if not tables.store_batch_rows(log, projection, batch, rows):
                        return


def _build_rows(
    projections: Sequence[Projection], log: EventLog, match_ids: list[str]
) -> list[BatchRows]:
    return [tables.build_batch_rows(log, projection, match_ids) for projection in projections]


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
