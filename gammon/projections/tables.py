"""The registry of projections, and the checkpoints that keep their tables up to date."""

import dataclasses
import functools
import operator
import zlib
from collections import Counter
from typing import (
    Any,
    Callable,
    Iterable,
    Iterator,
    NamedTuple,
    Optional,
    Sequence,
    TypeVar,
    get_args,
    get_type_hints,
)

from gammon.events.log import EventLog
from gammon.projections.base import Projection, Row
from gammon.projections.live_positions import LivePositionProjection
from gammon.projections.summary import SummaryProjection

ProgressCallback = Callable[[int, int], None]  # completed count, total count
ProjectionType = TypeVar("ProjectionType", bound=Projection)

# These bound the time for which a batch holds the write lock.
MAX_BATCH_MATCH_COUNT = 30
MAX_BATCH_EVENT_COUNT = 6000

_projections: dict[str, Projection] = {}


@dataclasses.dataclass
class _CheckpointRow:
    name: str
    version: str
    position: int  # the log position of the last projected event


class Batch(NamedTuple):
    match_ids: list[str]
    old_checkpoint: int
    new_checkpoint: int  # it precedes the first new event of the next batch


class BatchRows(NamedTuple):
    values_by_table: dict[str, list[tuple[Any, ...]]]
    input_stamps: list[object]


def register_projection(projection: ProjectionType) -> ProjectionType:
    """Register `projection` for updates, rebuilds and verification, in registration order."""
    _projections[projection.name] = projection
    return projection


def list_projections() -> list[Projection]:
    return list(_projections.values())


SUMMARIES = register_projection(SummaryProjection())
LIVE_POSITIONS = register_projection(LivePositionProjection())


def list_match_ids(log: EventLog, after_position: int = 0) -> list[str]:
    """Return the matches that have events past `after_position`, oldest first."""
    return list(log.find_changed_matches(after_position))


def update_projections(log: EventLog, report_progress: Optional[ProgressCallback] = None) -> None:
    for projection in list_projections():
        update_projection(log, projection, report_progress)


def update_summaries(log: EventLog) -> None:
    update_projection(log, SUMMARIES)


def update_projection(
    log: EventLog, projection: Projection, report_progress: Optional[ProgressCallback] = None
) -> None:
    """Replace the rows of each match that has new events. Creates the tables if necessary."""
    while log.get_last_position() != (checkpoint := prepare_tables(log, projection)):
        batches = plan_batches(log, checkpoint)
        for index, batch in enumerate(batches):
            if report_progress:
                report_progress(index, len(batches))
            rows = build_batch_rows(log, projection, batch.match_ids)
            if not store_batch_rows(log, projection, batch, rows):
                break
        else:
            return


def discard_projection(log: EventLog, projection: Projection) -> None:
    """Make the next update of `projection` a rebuild."""
    if not read_checkpoint(log, projection):
        return
    for table in projection.row_models:  # one at a time, so that a move need not wait for all
        with log.begin_transaction():
            log.query_rows(f"DELETE FROM [{table}]")
            _write_checkpoint(log, projection, 0)
    with log.begin_schema_change():
        _reset_tables(log, projection)


def prepare_tables(log: EventLog, projection: Projection) -> int:
    """Create the tables of `projection` if they are missing or outdated. Return its checkpoint."""
    while (checkpoint := read_checkpoint(log, projection)) is None:
        with log.begin_schema_change():
            if read_checkpoint(log, projection) is None:
                _reset_tables(log, projection)
    return checkpoint


def count_unprojected_events(log: EventLog) -> int:
    checkpoints = (read_checkpoint(log, projection) or 0 for projection in list_projections())
    return log.get_last_position() - min(checkpoints)


def read_checkpoint(log: EventLog, projection: Projection) -> Optional[int]:
    """Return the checkpoint of `projection`, or None if its tables are missing or outdated."""
    if not _list_table_names(log) >= {*projection.row_models, "checkpoints"}:
        return None
    rows = log.query_rows(
        "SELECT position FROM checkpoints WHERE name = ? AND version = ?",
        [projection.name, _compute_schema_id(projection)],
    )
    return int(rows[0][0]) if rows else None


def find_incorrect_rows(
    log: EventLog, projection: Projection, match_ids: Iterable[str]
) -> Iterator[tuple[str, str]]:
    """Yield (match id, table) where the stored rows differ from those that a rebuild would give.

    Matches with events past the checkpoint are skipped: their rows are due to be replaced.
    """
    checkpoint = read_checkpoint(log, projection)
    if not checkpoint:
        return
    pending_ids = log.find_changed_matches(checkpoint)
    match_ids = [match_id for match_id in match_ids if match_id not in pending_ids]
    for table, expected_rows in _build_row_values(log, projection, match_ids).items():
        sql = (
            f"SELECT {_format_columns(projection.row_models[table])} FROM [{table}] WHERE match = ?"
        )
        actual_rows = [row for match_id in match_ids for row in log.query_rows(sql, [match_id])]
        if actual_rows != expected_rows:  # they may differ only in order
            actual_counts, expected_counts = Counter(actual_rows), Counter(expected_rows)
            wrong_rows = (actual_counts - expected_counts) + (expected_counts - actual_counts)
            yield from ((match_id, table) for match_id in sorted({row[0] for row in wrong_rows}))


def create_table(log: EventLog, name: str, model: type, **options: Any) -> None:
    """Create table `name` from `model`, unless it exists. `options` are passed to sqlite-utils."""
    if name not in _list_table_names(log):
        # The first argument of Optional is the column's type.
        types = get_type_hints(model)
        columns = {
            column: (*get_args(types[column]), types[column])[0] for column in list_columns(model)
        }
        with log.begin_schema_change():
            log.db.create_table(name, columns, if_not_exists=True, **options)


def list_columns(model: type) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(model))


def _list_table_names(log: EventLog) -> set[str]:
    return {name for name, in log.query_rows("SELECT name FROM sqlite_master WHERE type = 'table'")}


@functools.lru_cache(maxsize=None)
def _compute_schema_id(projection: Projection) -> str:
    columns = {table: list_columns(model) for table, model in projection.row_models.items()}
    return f"{projection.version}-{zlib.crc32(repr((columns, projection.indexes)).encode()):08x}"


def _reset_tables(log: EventLog, projection: Projection) -> None:
    for table, model in projection.row_models.items():
        log.db[table].drop(ignore=True)
        create_table(log, table, model)
        indexes = list(projection.indexes.get(table, ()))
        if not any(columns[0] == "match" for columns in indexes):
            indexes.append(["match"])
        for columns in indexes:
            log.db.table(table).create_index(columns)  # type: ignore[union-attr]
    create_table(log, "checkpoints", _CheckpointRow, pk="name")
    _write_checkpoint(log, projection, 0)


def plan_batches(log: EventLog, checkpoint: int) -> list[Batch]:
    """Divide the matches with events after `checkpoint` into batches that are quick to store."""
    with log.begin_transaction(is_write=False):
        last_position = log.get_last_position()
        first_positions = log.find_changed_matches(checkpoint)
    batches: list[Batch] = []
    match_ids: list[str] = []
    for match_id, position in first_positions.items():
        is_full = (
            len(match_ids) >= MAX_BATCH_MATCH_COUNT or position - checkpoint > MAX_BATCH_EVENT_COUNT
        )
        if match_ids and is_full:
            batches.append(Batch(match_ids, checkpoint, position - 1))
            match_ids, checkpoint = [], position - 1
        match_ids.append(match_id)
    return [*batches, Batch(match_ids, checkpoint, last_position)]


def build_batch_rows(log: EventLog, projection: Projection, match_ids: Sequence[str]) -> BatchRows:
    """Return the rows of `match_ids` as plain values, without taking the write lock."""
    with log.begin_transaction(is_write=False):
        values_by_table = _build_row_values(log, projection, match_ids)
        return BatchRows(values_by_table, _read_input_stamps(log, projection, match_ids))


def store_batch_rows(log: EventLog, projection: Projection, batch: Batch, rows: BatchRows) -> bool:
    """Replace the rows of `batch`. Return False if another connection has moved the checkpoint."""
    with log.begin_transaction():
        if read_checkpoint(log, projection) != batch.old_checkpoint:
            return False
        if rows.input_stamps != _read_input_stamps(log, projection, batch.match_ids):
            rows = build_batch_rows(log, projection, batch.match_ids)
        for table, model in projection.row_models.items():
            log.connection.executemany(
                f"DELETE FROM [{table}] WHERE match = ?", zip(batch.match_ids)
            )
            placeholders = ", ".join("?" * len(list_columns(model)))
            # Not insert_all, whose inspection of values would take a third of a rebuild's time.
            log.connection.executemany(
                f"INSERT INTO [{table}] ({_format_columns(model)}) VALUES ({placeholders})",
                rows.values_by_table[table],
            )
        _write_checkpoint(log, projection, batch.new_checkpoint)
    return True


def _build_row_values(
    log: EventLog, projection: Projection, match_ids: Sequence[str]
) -> dict[str, list[tuple[Any, ...]]]:
    rows = [row for match_id in match_ids for row in projection.build_rows(log, match_id)]
    return {table: _list_row_values(rows, model) for table, model in projection.row_models.items()}


def _read_input_stamps(
    log: EventLog, projection: Projection, match_ids: Sequence[str]
) -> list[object]:
    return [projection.read_input_stamp(log, match_id) for match_id in match_ids]


def _format_columns(model: type[Row]) -> str:
    return ", ".join(f"[{column}]" for column in list_columns(model))


def _list_row_values(rows: Iterable[Row], model: type[Row]) -> list[tuple[Any, ...]]:
    """Return the values of those `rows` that are instances of `model`, in its fields' order."""
    get_values = operator.attrgetter(*list_columns(model))
    values = [get_values(row) for row in rows if type(row) is model]
    return values if len(list_columns(model)) > 1 else list(zip(values))


def _write_checkpoint(log: EventLog, projection: Projection, position: int) -> None:
    values = projection.name, _compute_schema_id(projection), position
    log.query_rows("REPLACE INTO checkpoints (name, version, position) VALUES (?, ?, ?)", values)
