"""Aggregate rating queries for the History, Results and Dice screens."""

import json
from collections import defaultdict
from typing import Iterable, NamedTuple, Optional

from gammon.analysis.position_types import POSITION_TYPES, PositionType
from gammon.analysis.projection import CUBE_AREA, STATISTICS_COLUMNS, update_ratings
from gammon.analysis.ratings import (
    MIN_RATED_DECISION_COUNT,
    ErrorStatistics,
    compute_pr,
    sum_error_statistics,
)
from gammon.events.log import EventLog
from gammon.projections.profile import PlayerRegistry
from gammon.projections.results import GAME_ORDER, GameFilter

_STATISTICS_SQL = ", ".join(STATISTICS_COLUMNS)
_SUMS_SQL = ", ".join(f"sum({column})" for column in STATISTICS_COLUMNS)


class GameRating(NamedTuple):
    match_id: str
    game: int
    time: Optional[str]  # None: undated
    statistics: ErrorStatistics


class SkillReport(NamedTuple):
    total: ErrorStatistics
    checker: ErrorStatistics
    cube: ErrorStatistics
    by_position_type: dict[PositionType, ErrorStatistics]  # each has a PR
    by_game: list[GameRating]  # oldest first; each has a PR

    @property
    def worst_position_type(self) -> Optional[PositionType]:
        """The type with the highest PR, preferring those with enough decisions to be rated."""

        def get_sort_key(position_type: PositionType) -> tuple[bool, float]:
            statistics = self.by_position_type[position_type]
            return statistics.pr_decision_count >= MIN_RATED_DECISION_COUNT, statistics.pr or 0.0

        ranked_types = sorted(self.by_position_type, key=get_sort_key)
        return ranked_types[-1] if ranked_types else None


def query_match_prs(
    log: EventLog, match_ids: Optional[Iterable[str]] = None
) -> dict[str, tuple[Optional[float], Optional[float]]]:
    """Return White's and Black's PR in each analysed match, or in those of `match_ids`."""
    update_ratings(log)
    condition = "1" if match_ids is None else "match IN (SELECT value FROM json_each(?))"
    rows = log.query_rows(
        "SELECT match, sum(pr_loss * (1 - side)), sum(pr_decision_count * (1 - side)), "
        f"sum(pr_loss * side), sum(pr_decision_count * side) FROM ratings WHERE {condition} "
        "GROUP BY match",
        [] if match_ids is None else [json.dumps(list(match_ids))],
    )
    return {
        match_id: (compute_pr(white_loss, white_count), compute_pr(black_loss, black_count))
        for match_id, white_loss, white_count, black_loss, black_count in rows
    }


def query_player_statistics(
    log: EventLog, players: PlayerRegistry, game_filter: GameFilter = GameFilter()
) -> dict[str, ErrorStatistics]:
    """Return the statistics of each player who has an analysed game, by player id."""
    update_ratings(log)
    condition, parameters = game_filter.build_condition(players)
    sql = f"SELECT player, {_SUMS_SQL} FROM ratings WHERE {condition} GROUP BY player"
    statistics_by_player = defaultdict(list)
    for player, *column_sums in log.query_rows(sql, parameters):
        statistics_by_player[players.resolve_id(player)].append(ErrorStatistics._make(column_sums))
    return {
        player: sum_error_statistics(partial_statistics)
        for player, partial_statistics in statistics_by_player.items()
    }


def query_skill_report(
    log: EventLog, players: PlayerRegistry, player: str, game_filter: GameFilter = GameFilter()
) -> SkillReport:
    update_ratings(log)
    condition, parameters = game_filter.build_condition(players, player)
    with log.begin_transaction(is_write=False):
        area_rows = log.query_rows(
            f"SELECT area, {_SUMS_SQL} FROM area_ratings WHERE area IN "
            f"{(*POSITION_TYPES, CUBE_AREA)} AND {condition} GROUP BY area",
            parameters,
        )
        game_rows = log.query_rows(
            f"SELECT match, game, ended, {_STATISTICS_SQL} FROM ratings "
            f"WHERE pr_decision_count AND {condition} {GAME_ORDER}",
            parameters,
        )
    statistics_by_area = {
        area: ErrorStatistics._make(column_sums) for area, *column_sums in area_rows
    }
    cube_statistics = statistics_by_area.pop(CUBE_AREA, ErrorStatistics())
    total_statistics = sum_error_statistics(statistics_by_area.values())
    return SkillReport(
        total_statistics,
        checker=ErrorStatistics._make(
            max(total_value - cube_value, 0)
            for total_value, cube_value in zip(total_statistics, cube_statistics)
        ),
        cube=cube_statistics,
        by_position_type={
            position_type: statistics_by_area[position_type]
            for position_type in POSITION_TYPES
            if position_type in statistics_by_area
            and statistics_by_area[position_type].pr_decision_count
        },
        by_game=[
            GameRating(row[0], row[1], row[2], ErrorStatistics._make(row[3:])) for row in game_rows
        ],
    )


def query_total_luck(
    log: EventLog, players: PlayerRegistry, player: str, source: str
) -> tuple[float, int]:
    """Return the total luck and analysed game count of `player` with dice from `source`."""
    update_ratings(log)
    [(luck, game_count)] = log.query_rows(
        "SELECT total(luck), count(*) FROM ratings "
        "WHERE source = ? AND player IN (SELECT value FROM json_each(?))",
        [source, json.dumps(players.get_aliases(player))],
    )
    return luck, game_count
