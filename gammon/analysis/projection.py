"""Projects the cached analyses of the current lines to the rating and mistake tables."""

from collections import defaultdict
from typing import Any, Iterable, Iterator, Optional

from gammon.analysis.choices import NEGLIGIBLE_EQUITY
from gammon.analysis.codec import encode_mistake_details
from gammon.analysis.models import DecisionAnalysis, GameAnalysis
from gammon.analysis.ratings import ErrorStatistics, compute_error_statistics, sum_error_statistics
from gammon.analysis.storage import ANALYSES, AnalysisRow, has_table, read_game_analyses, write_rows
from gammon.events.log import EventLog
from gammon.projections.base import Projection, Row
from gammon.projections.rows import GameRow, MatchSummaryRow
from gammon.projections.tables import (
    SUMMARIES,
    ProgressCallback,
    create_table,
    register_projection,
    update_projection,
)
from gammon.rules.players import BLACK, WHITE

CUBE_AREA = "cube"
STATISTICS_COLUMNS = ErrorStatistics._fields
_SUBSEQUENT_ACTION_SQL = """SELECT 1 FROM events WHERE stream = ? AND version > ? AND type NOT IN
    ('note_written', 'hint_shown', 'match_removed', 'match_restored', 'match_described')"""


class _FilteredRow(Row):
    """Repeats the columns of `games` that `GameFilter` reads, because a join is too slow."""

    player: str
    opponent: str
    variant: str
    source: str
    level: Optional[str]
    ended: Optional[str]
    assisted: bool
    removed: bool
    game: int


class _StatisticsRow(_FilteredRow):
    decision_count: int
    pr_decision_count: int
    loss: float
    pr_loss: float
    excluded_count: int


class RatingRow(_StatisticsRow):
    """One side's play in one game."""

    side: int
    position: int  # `GAME_ORDER` reads this, `is_dated` and `sort_time`
    is_dated: bool
    sort_time: str
    engine: str
    depth: int
    luck: float


class AreaRatingRow(_StatisticsRow):
    """One side's play in one game, in one position type or in `CUBE_AREA`."""

    area: str


class MistakeRow(_FilteredRow):
    """A decision that lost equity."""

    loss: float
    category: str
    position_type: str
    own_away: int  # 0 for money
    opponent_away: int
    is_crawford: bool
    is_human: bool
    is_resignation: bool
    sort_time: str
    turn: int
    tip: int
    version: int
    decision_version: int
    side: int
    details: str


_FILTER_COLUMNS = [column for column in _FilteredRow.__fields__ if column not in ("match", "game")]
_MISTAKE_SEARCH_COLUMNS = [
    *("loss", "category", "position_type", "own_away", "opponent_away", "is_crawford"),
    *("is_human", "is_resignation", "sort_time", "match", "decision_version", *_FILTER_COLUMNS),
]


class RatingProjection(Projection):
    name = "ratings"
    version = 1
    row_models = {"ratings": RatingRow, "area_ratings": AreaRatingRow, "mistakes": MistakeRow}
    # These indexes cover the queries that read many rows.
    indexes = {
        "ratings": [("match", "side", "game", "pr_loss", "pr_decision_count")],
        "area_ratings": [("area", *_FILTER_COLUMNS, *STATISTICS_COLUMNS)],
        "mistakes": [_MISTAKE_SEARCH_COLUMNS],
    }

    def build_rows(self, log: EventLog, match_id: str) -> Iterable[Row]:
        return _build_rows(log, match_id, list(read_game_analyses(log, match_id)))


RATINGS = register_projection(RatingProjection())


def update_ratings(log: EventLog, progress: Optional[ProgressCallback] = None) -> None:
    """Update the rating tables of `log`; required before a read. A dropped cache resets them."""
    if not has_table(log, ANALYSES):
        with log.begin_transaction():
            create_table(log, ANALYSES, AnalysisRow, pk=("match", "tip"))
            if has_table(log, "ratings") and log.query_rows("SELECT 1 FROM ratings LIMIT 1"):
                log.db["ratings"].drop()
    update_projection(log, RATINGS, progress)


def query_side_statistics(log: EventLog, sides: Iterable[tuple[str, int]]) -> ErrorStatistics:
    """Sum the analysed games of each (match id, side) in `sides`."""
    update_ratings(log)
    sql = f"SELECT {', '.join(STATISTICS_COLUMNS)} FROM ratings WHERE match = ? AND side = ?"
    return sum_error_statistics(row for side in sides for row in log.query_rows(sql, side))


def replace_game_rows(log: EventLog, analysis: GameAnalysis) -> None:
    """Replace only the rows of `analysis`, to minimise the write lock duration."""
    rows = list(_build_rows(log, analysis.match_id, [analysis]))
    if not rows:
        return  # `analysis` is not on the current line
    for table, row_model in RATINGS.row_models.items():
        sql = f"DELETE FROM {table} WHERE match = ? AND game = ?"
        log.query_rows(sql, [analysis.match_id, analysis.game])
        write_rows(log, table, (row for row in rows if type(row) is row_model))


def _build_rows(log: EventLog, match_id: str, analyses: list[GameAnalysis]) -> Iterator[Row]:
    summary_rows = list(SUMMARIES.build_rows(log, match_id)) if analyses else []
    match = next((row for row in summary_rows if isinstance(row, MatchSummaryRow)), None)
    if not match:
        return
    game_rows = {(row.tip, row.side): row for row in summary_rows if isinstance(row, GameRow)}
    for analysis in analyses:
        is_at_head = analysis.is_in_progress and not log.query_rows(
            _SUBSEQUENT_ACTION_SQL, [match_id, analysis.stream_version]
        )
        for side in (WHITE, BLACK):
            if game := game_rows.get((analysis.tip, side)):
                yield from _build_side_rows(analysis, side, match, vars(game))
            elif is_at_head:
                yield from _build_side_rows(
                    analysis, side, match, _build_unfinished_game_columns(match, side)
                )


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


def _build_side_rows(
    analysis: GameAnalysis, side: int, match: MatchSummaryRow, game_columns: dict[str, Any]
) -> Iterator[Row]:
    filter_columns = {column: game_columns[column] for column in _FILTER_COLUMNS}
    filter_columns |= {"match": match.match, "game": analysis.game}
    decisions = [decision for decision in analysis.decisions if decision.side == side]
    yield RatingRow.construct(
        **filter_columns,
        **compute_error_statistics(decisions)._asdict(),
        **{column: game_columns[column] for column in ("position", "is_dated", "sort_time")},
        side=side,
        engine=analysis.engine_version,
        depth=analysis.depth,
        luck=float(sum(decision.luck for decision in decisions)),
    )
    decisions_by_area: dict[str, list[DecisionAnalysis]] = defaultdict(list)
    for decision in decisions:
        decisions_by_area[decision.position_type].append(decision)
        if decision.category == "cube":
            decisions_by_area[CUBE_AREA].append(decision)
    for area, area_decisions in decisions_by_area.items():
        if any(statistics := compute_error_statistics(area_decisions)):
            yield AreaRatingRow.construct(**filter_columns, **statistics._asdict(), area=area)
    for decision in decisions:
        if decision.loss >= NEGLIGIBLE_EQUITY:
            yield MistakeRow.construct(
                **filter_columns,
                **_build_mistake_columns(decision),
                is_human=(match.white_level, match.black_level)[side] is None,
                sort_time=game_columns["sort_time"],
                tip=analysis.tip,
            )


def _build_mistake_columns(decision: DecisionAnalysis) -> dict[str, Any]:
    scoring_context = decision.record.position.scoring_context
    if decision.side != decision.record.side:
        scoring_context = scoring_context.swap_sides()
    own_away, opponent_away = (
        scoring_context.length and scoring_context.length - score for score in scoring_context.score
    )
    return {
        "loss": decision.loss,
        "category": decision.category,
        "position_type": decision.position_type,
        "own_away": own_away,
        "opponent_away": opponent_away,
        "is_crawford": scoring_context.crawford,
        "is_resignation": decision.kind in ("resign", "accept"),
        "turn": decision.turn,
        "version": decision.version,
        "decision_version": decision.decision_version,
        "side": decision.side,
        "details": encode_mistake_details(decision),
    }
