"""Aggregate rating queries for the History, Results and Dice screens."""

import json
from collections import defaultdict
from typing import Iterable, NamedTuple, Optional

from gammon.analysis.position_types import POSITION_TYPES, PositionType
from gammon.analysis.projection import STATISTICS_COLUMNS, update_ratings
from gammon.analysis.ratings import (
    MIN_RATED_DECISION_COUNT,
    CubeErrorCounts,
    ErrorStatistics,
    compute_pr,
    sum_error_statistics,
)
from gammon.events.log import EventLog
from gammon.projections import results
from gammon.projections.profile import PlayerRegistry
from gammon.projections.results import GameFilter, PlayerResults, Tally

_SUMS_SQL = ", ".join(f"sum({column})" for column in STATISTICS_COLUMNS)


class GameRating(NamedTuple):
    pr_loss: float
    pr_decision_count: int


class SkillReport(NamedTuple):
    """`checker` and `cube` have only the fields from which PR is computed."""

    total: ErrorStatistics
    checker: ErrorStatistics
    cube: ErrorStatistics
    cube_errors: CubeErrorCounts
    by_position_type: dict[PositionType, ErrorStatistics]  # each has a PR
    by_game: list[GameRating]  # oldest first; each has a PR


class PlayerProfile(NamedTuple):
    results: PlayerResults
    opponents: list[Tally]
    net_points: list[int]  # after each game
    mean_decision_seconds: Optional[float]
    skill: SkillReport


class TotalLuck(NamedTuple):
    is_match: bool  # `luck` is in MWC if so, and otherwise in points
    luck: float
    game_count: int


def get_reliable_pr(statistics: ErrorStatistics) -> Optional[float]:
    """Return the PR of `statistics`, or None if it has too few decisions to be displayed."""
    return statistics.pr if statistics.pr_decision_count >= MIN_RATED_DECISION_COUNT else None


def query_match_prs(
    log: EventLog, match_ids: Optional[Iterable[str]] = None, min_decision_count: int = 1
) -> dict[str, tuple[Optional[float], Optional[float]]]:
    """Return White's and Black's PR in each analysed match, or in those of `match_ids`."""

    def compute_side_pr(loss: float, decision_count: int) -> Optional[float]:
        return compute_pr(loss, decision_count) if decision_count >= min_decision_count else None

    update_ratings(log)
    condition = "1" if match_ids is None else "match IN (SELECT value FROM json_each(?))"
    rows = log.query_rows(
        "SELECT match, sum(pr_loss * (1 - side)), sum(pr_decision_count * (1 - side)), "
        f"sum(pr_loss * side), sum(pr_decision_count * side) FROM ratings WHERE {condition} "
        "GROUP BY match",
        [] if match_ids is None else [json.dumps(list(match_ids))],
    )
    return {row[0]: (compute_side_pr(*row[1:3]), compute_side_pr(*row[3:])) for row in rows}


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
    game_order = results.get_game_order(log)
    cube_columns = "cube_pr_loss", "cube_pr_decision_count", *CubeErrorCounts._fields
    cube_sums_sql = ", ".join(f"ifnull(sum({column}), 0)" for column in cube_columns)
    with log.begin_transaction(is_write=False):
        area_rows = log.query_rows(
            f"SELECT area, {_SUMS_SQL} FROM area_ratings "
            f"WHERE area IN {POSITION_TYPES} AND {condition} GROUP BY area",
            parameters,
        )
        [(cube_loss, cube_count, *cube_error_counts)] = log.query_rows(
            f"SELECT {cube_sums_sql} FROM ratings WHERE {condition}", parameters
        )
        game_rows = log.query_rows(
            "SELECT pr_loss, pr_decision_count FROM ratings "
            f"WHERE pr_decision_count AND {condition} {game_order}",
            parameters,
        )
    statistics_by_type = {area: ErrorStatistics._make(sums) for area, *sums in area_rows}
    total = sum_error_statistics(statistics_by_type.values())
    return SkillReport(
        total,
        checker=ErrorStatistics(
            pr_loss=max(total.pr_loss - cube_loss, 0),
            pr_decision_count=total.pr_decision_count - cube_count,
        ),
        cube=ErrorStatistics(pr_loss=cube_loss, pr_decision_count=cube_count),
        cube_errors=CubeErrorCounts._make(cube_error_counts),
        by_position_type={
            position_type: statistics
            for position_type, statistics in statistics_by_type.items()
            if statistics.pr_decision_count
        },
        by_game=list(map(GameRating._make, game_rows)),
    )


def query_player_profile(
    log: EventLog, players: PlayerRegistry, player: str, game_filter: GameFilter = GameFilter()
) -> PlayerProfile:
    return PlayerProfile(
        results.query_results(log, players, game_filter, player)[0],
        results.query_tallies(log, players, game_filter, player),
        results.query_net_points(log, players, player, game_filter),
        results.query_mean_decision_seconds(log, players, player, game_filter),
        query_skill_report(log, players, player, game_filter),
    )


def query_total_luck(
    log: EventLog, players: PlayerRegistry, player: str, source: str, variant: Optional[str] = None
) -> list[TotalLuck]:
    """Return the luck of `player` with dice from `source`: in money games, and in matches."""
    update_ratings(log)
    rows = log.query_rows(
        "SELECT luck_mwc IS NOT NULL, total(luck_points) + total(luck_mwc), count(*) FROM ratings "
        "WHERE source = ? AND variant = ifnull(?, variant) AND NOT practice "
        "AND player IN (SELECT value FROM json_each(?)) GROUP BY 1",
        [source, variant, json.dumps(players.get_aliases(player))],
    )
    return list(map(TotalLuck._make, rows))
