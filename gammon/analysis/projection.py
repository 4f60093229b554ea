"""Projects the cached analyses of the current lines to the rating and mistake tables."""

import operator
from typing import Any, Iterable, Iterator, Optional

from gammon.analysis.ratings import ErrorStatistics, sum_error_statistics
from gammon.analysis.rows import ROW_MODELS, SIDE_COLUMNS, GameFigures
from gammon.analysis.storage import (
    ANALYSES,
    LAYOUT_ID,
    AnalysisRow,
    has_analyses_table,
    read_game_figures,
    write_row,
)
from gammon.analysis.upgrade import move_stored_rollouts
from gammon.events.codec import list_event_types
from gammon.events.log import EventLog
from gammon.projections.base import Projection, Row
from gammon.projections.rows import GameRow, MatchSummaryRow
from gammon.projections.tables import (
    SUMMARIES,
    ProgressCallback,
    create_table,
    discard_projection,
    register_projection,
    update_projection,
)
from gammon.rules.players import BLACK, WHITE

STATISTICS_COLUMNS = ErrorStatistics._fields
_SUBSEQUENT_ACTION_SQL = f"""SELECT 1 FROM events WHERE stream = ? AND version > ?
    AND type IN {list_event_types(lambda model: model.moves_head)}"""
# The columns that `GameFilter` reads, after `player`.
_FILTER_COLUMNS = "opponent variant source level ended assisted removed practice".split()
_MISTAKE_SEARCH_COLUMNS = """loss category position_type own_away opponent_away is_crawford
    is_human is_resignation sort_time match decision_version player""".split()

_get_side_values = operator.itemgetter(*SIDE_COLUMNS)


class RatingProjection(Projection):
    name = "ratings"
    version = LAYOUT_ID
    row_models = ROW_MODELS
    # These indexes cover the queries that read many rows.
    indexes = {
        "ratings": [("match", "side", "game", "pr_loss", "pr_decision_count")],
        "area_ratings": [("player", "area", *_FILTER_COLUMNS, *STATISTICS_COLUMNS)],
        "mistakes": [(*_MISTAKE_SEARCH_COLUMNS, *_FILTER_COLUMNS)],
    }

    def build_rows(self, log: EventLog, match_id: str) -> Iterable[Row]:
        return _build_rows(log, match_id, read_game_figures(log, match_id))

    def read_input_stamp(self, log: EventLog, match_id: str) -> object:
        # A replaced analysis gets a new rowid.
        sql = f"SELECT rowid FROM {ANALYSES} WHERE match = ?"
        return has_analyses_table(log) and log.query_rows(sql, [match_id])


RATINGS = register_projection(RatingProjection())


def update_ratings(log: EventLog, progress: Optional[ProgressCallback] = None) -> None:
    """Update the rating tables of `log`; required before a read."""
    prepare_cache(log)
    update_projection(log, RATINGS, progress)


def prepare_cache(log: EventLog) -> None:
    """Create the table of analyses if it is missing or outdated, and then reset the ratings."""
    if has_analyses_table(log):
        return
    with log.begin_transaction():
        if not has_analyses_table(log):
            move_stored_rollouts(log)
            log.query_rows(f"DROP TABLE IF EXISTS {ANALYSES}")
            create_table(log, ANALYSES, AnalysisRow, pk=("match", "tip"))
            discard_projection(log, RATINGS)


def query_side_statistics(log: EventLog, sides: Iterable[tuple[str, int]]) -> ErrorStatistics:
    """Sum the analysed games of each (match id, side) in `sides`."""
    update_ratings(log)
    sql = f"SELECT {', '.join(STATISTICS_COLUMNS)} FROM ratings WHERE match = ? AND side = ?"
    return sum_error_statistics(row for side in sides for row in log.query_rows(sql, side))


def replace_game_rows(log: EventLog, match_id: str, tip: int, figures: GameFigures) -> None:
    """Replace only the rows of the line `tip`, to minimise the write lock duration."""
    rows = list(_build_rows(log, match_id, {tip: figures}))
    if not rows:
        return  # `tip` is not on the current line
    for table, row_model in ROW_MODELS.items():
        sql = f"DELETE FROM {table} WHERE match = ? AND game = ?"
        log.query_rows(sql, [match_id, figures.game])
        for row in rows:
            if type(row) is row_model:
                write_row(log, table, row)


def _build_rows(
    log: EventLog, match_id: str, figures_by_tip: dict[int, GameFigures]
) -> Iterator[Row]:
    summary_rows = list(SUMMARIES.build_rows(log, match_id)) if figures_by_tip else []
    match = next((row for row in summary_rows if isinstance(row, MatchSummaryRow)), None)
    if not match:
        return
    game_rows = {(row.tip, row.side): row for row in summary_rows if isinstance(row, GameRow)}
    for tip, figures in figures_by_tip.items():
        is_at_head = figures.is_in_progress and not log.query_rows(
            _SUBSEQUENT_ACTION_SQL, [match_id, figures.stream_version]
        )
        for side in (WHITE, BLACK):
            if game := game_rows.get((tip, side)):
                columns = vars(game)
            elif is_at_head:
                columns = _build_unfinished_game_columns(match, side)
            else:
                continue
            is_human = (match.white_level, match.black_level)[side] is None
            side_values = _get_side_values(
                columns | {"game": figures.game, "side": side, "tip": tip, "is_human": is_human}
            )
            for table, values in figures.rows_by_side[side]:
                yield ROW_MODELS[table](*side_values, *values)


def _build_unfinished_game_columns(match: MatchSummaryRow, side: int) -> dict[str, Any]:
    """Return the columns that the game's row in `games` would have."""
    players, levels = (match.white, match.black), (match.white_level, match.black_level)
    return vars(match) | {
        "player": players[side],
        "opponent": players[1 - side],
        "level": levels[1 - side] or levels[side],
        "ended": match.started,
        "position": match.touched,
        "is_dated": match.started is not None and match.source == "imported",
        "sort_time": match.started or "",
    }
