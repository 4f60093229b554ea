"""The registry of projections, and the checkpoints that keep their tables up to date."""

import dataclasses
import functools
import operator
import time
import zlib
from collections import Counter
from typing import (
    Any,
    Callable,
    Iterable,
    Iterator,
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

MAX_BATCH_SECONDS = 0.035  # time limit for building rows; bounds the write lock duration

_projections: dict[str, Projection] = {}


@dataclasses.dataclass
class _CheckpointRow:
    name: str
    version: str
    position: int  # the log position of the last projected event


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
    while (checkpoint := read_checkpoint(log, projection)) != log.get_last_position():
        if checkpoint is None:
            with log.begin_transaction():
                if read_checkpoint(log, projection) is None:
                    _reset_tables(log, projection)
        elif _project_new_events(log, projection, checkpoint, report_progress):
            return


def rebuild_projections(log: EventLog, report_progress: Optional[ProgressCallback] = None) -> None:
    for projection in list_projections():
        rebuild_projection(log, projection, report_progress)


def rebuild_projection(
    log: EventLog, projection: Projection, report_progress: Optional[ProgressCallback] = None
) -> None:
    """Reset and repopulate the tables of `projection`; the next update resumes if aborted."""
    with log.begin_transaction():
        _reset_tables(log, projection)
    update_projection(log, projection, report_progress)


def discard_projection(log: EventLog, projection: Projection) -> None:
    """Make the next update of `projection` a rebuild."""
    if read_checkpoint(log, projection):
        with log.begin_transaction():
            _reset_tables(log, projection)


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
    rows = {
        match_id: list(projection.build_rows(log, match_id))
        for match_id in match_ids
        if match_id not in pending_ids
    }
    for table, model in projection.row_models.items():
        sql = f"SELECT {_format_columns(model)} FROM [{table}] WHERE match = ?"
        for match_id, match_rows in rows.items():
            actual_rows = log.query_rows(sql, [match_id])
            expected_rows = _list_row_values(match_rows, model)
            if actual_rows != expected_rows and Counter(actual_rows) != Counter(expected_rows):
                yield match_id, table


def create_table(log: EventLog, name: str, model: type, **options: Any) -> None:
    """Create table `name` from `model`, unless it exists. `options` are passed to sqlite-utils."""
    if name not in _list_table_names(log):
        # The first argument of Optional is the column's type.
        types = get_type_hints(model)
        columns = {
            column: (*get_args(types[column]), types[column])[0] for column in list_columns(model)
        }
        with log.begin_transaction():
            log.db.create_table(name, columns, if_not_exists=True, **options)


def list_columns(model: type) -> tuple[str, ...]:
    if not dataclasses.is_dataclass(model):
        return tuple(model.__fields__)  # type: ignore[attr-defined]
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


def _project_new_events(
    log: EventLog,
    projection: Projection,
    checkpoint: int,
    report_progress: Optional[ProgressCallback],
) -> bool:
    """Commit in short batches. Return False if another connection moved the checkpoint."""
    with log.begin_transaction(is_write=False):
        last_position = log.get_last_position()
        first_positions = log.find_changed_matches(checkpoint)
    match_ids = list(first_positions)
    # The checkpoint after n matches precedes the first new event of match n + 1.
    checkpoints = [position - 1 for position in first_positions.values()] + [last_position]
    completed_count = 0

    def build_batch() -> tuple[list[Row], int]:
        """Return the rows of the next matches, and the index after the last of them."""
        rows: list[Row] = []
        index, deadline = completed_count, time.monotonic() + MAX_BATCH_SECONDS
        with log.begin_transaction(is_write=False):
            while index < len(match_ids) and (
                index == completed_count or time.monotonic() < deadline
            ):
                if report_progress:
                    report_progress(index, len(match_ids))
                rows += projection.build_rows(log, match_ids[index])
                index += 1
        return rows, index

    while True:
        prepared_batch = build_batch() if projection.reads_only_events else None
        with log.begin_transaction():
            if read_checkpoint(log, projection) != checkpoint:
                return False
            rows, end_index = prepared_batch or build_batch()
            _replace_rows(log, projection, match_ids[completed_count:end_index], rows)
            checkpoint, completed_count = checkpoints[end_index], end_index
            _write_checkpoint(log, projection, checkpoint)
        if completed_count == len(match_ids):
            return True


def _replace_rows(
    log: EventLog, projection: Projection, match_ids: Sequence[str], rows: Iterable[Row]
) -> None:
    rows = list(rows)
    for table, model in projection.row_models.items():
        log.connection.executemany(f"DELETE FROM [{table}] WHERE match = ?", zip(match_ids))
        placeholders = ", ".join("?" * len(list_columns(model)))
        # Not insert_all, whose inspection of every value would take a third of a rebuild's time.
        log.connection.executemany(
            f"INSERT INTO [{table}] ({_format_columns(model)}) VALUES ({placeholders})",
            _list_row_values(rows, model),
        )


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
