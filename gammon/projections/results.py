"""Each player's results, in games and in matches."""

from collections import defaultdict
from datetime import date, datetime, time, timedelta
from itertools import accumulate
from typing import Any, Literal, NamedTuple, Optional, Sequence

from gammon.events.log import EventLog, format_timestamp
from gammon.events.profile import IMPORTS
from gammon.projections.profile import PlayerRegistry
from gammon.projections.tables import update_summaries

Period = Literal["all", "today", "week", "month", "year"]
Origin = Literal["all", "played", "imported"]

_IS_DATED = f"""(is_dated OR match IN
    (SELECT json_extract(data, '$.match') FROM events WHERE stream = '{IMPORTS}'))"""
# Games are ordered by log position, not timestamp. Imported games are interleaved by date.
GAME_ORDER = f"""ORDER BY CASE WHEN {_IS_DATED} THEN sort_time
    ELSE max(CASE WHEN NOT {_IS_DATED} THEN sort_time END) OVER (ORDER BY position) END, position"""


class GameFilter(NamedTuple):
    variant: Optional[str] = None
    opponent: Optional[str] = None
    level: Optional[str] = None
    period: Period = "all"
    origin: Origin = "all"
    assisted: bool = True  # whether assisted games count

    def build_condition(
        self, players: PlayerRegistry, player: Optional[str] = None
    ) -> tuple[str, list[Any]]:
        """Return an SQL condition on the columns of `games`, and its parameters."""
        period_start, period_end = get_period_bounds(self.period)
        parameters_by_clause: dict[str, Any] = {
            "variant = ?": self.variant,
            "level = ?": self.level,
            "ended >= ?": period_start,
            "ended < ?": period_end,
            "source = ?": "imported" if self.origin == "imported" else None,
            "source != ?": "imported" if self.origin == "played" else None,
            "assisted = ?": None if self.assisted else False,
            "removed = ?": False,
        }
        clauses = [clause for clause, value in parameters_by_clause.items() if value is not None]
        parameters = [parameters_by_clause[clause] for clause in clauses]
        for column, player_id in (("player", player), ("opponent", self.opponent)):
            if player_id:
                aliases = players.get_aliases(player_id)
                clauses.append(f"{column} IN ({', '.join('?' * len(aliases))})")
                parameters += aliases
        return " AND ".join(clauses), parameters


class PlayerResults(NamedTuple):
    """The fields from `singles` to `resignations` sum to `won`."""

    id: str
    player: str
    played: int
    won: int
    lost: int
    singles: int
    gammons: int
    backgammons: int
    refused_doubles: int
    resignations: int
    points: int  # won
    points_lost: int
    stakes: int  # won minus lost, in single games
    streak: int  # the current streak; negative for losses
    best_streak: int
    assisted: int
    matches_won: int  # of one point or more
    matches_lost: int


def get_game_order(log: EventLog) -> str:
    """Return GAME_ORDER, or a faster equivalent if no imported game has to be interleaved."""
    sql = "SELECT 1 FROM games WHERE is_dated LIMIT 1"
    return (
        GAME_ORDER
        if log.get_stream_version(IMPORTS) or log.query_rows(sql)
        else "ORDER BY position"
    )


def get_period_bounds(period: Period) -> tuple[Optional[str], Optional[str]]:
    """Return the start and the exclusive end of `period` in the local calendar, as timestamps."""
    if period == "all":
        return None, None
    today = date.today()
    monday, first_of_month = today - timedelta(today.weekday()), today.replace(day=1)
    boundary_dates = {
        "today": (today, today + timedelta(1)),
        "week": (monday, monday + timedelta(7)),
        "month": (first_of_month, (first_of_month + timedelta(31)).replace(day=1)),
        "year": (date(today.year, 1, 1), date(today.year + 1, 1, 1)),
    }[period]
    start, end = (format_timestamp(datetime.combine(day, time())) for day in boundary_dates)
    return start, end


def query_results(
    log: EventLog, players: PlayerRegistry, game_filter: GameFilter = GameFilter()
) -> list[PlayerResults]:
    """Return each player's results, the player with the most games first."""
    update_summaries(log)
    condition, parameters = game_filter.build_condition(players.load_new_events())
    ends_match_sql = "ends_match" if game_filter.assisted else "ends_match AND NOT match_assisted"
    rows = log.query_rows(
        "SELECT player, won, points, stakes, assisted, "
        "CASE ending WHEN 'refused' THEN 4 WHEN 'resigned' THEN 5 ELSE size END, "
        f"{ends_match_sql} FROM games WHERE {condition} {get_game_order(log)}",
        parameters,
    )
    resolved_ids = {player: players.resolve_id(player) for player in {row[0] for row in rows}}
    rows_by_player = defaultdict(list)
    for row in rows:
        rows_by_player[resolved_ids[row[0]]].append(row)
    results = [
        _sum_games(player, players.get_name(player), player_rows)
        for player, player_rows in rows_by_player.items()
    ]
    return sorted(results, key=lambda result: (-result.played, result.player))


def list_played_variants(
    log: EventLog, players: PlayerRegistry, game_filter: GameFilter
) -> list[str]:
    """Return the variants of the games that match `game_filter`, or its `variant` if set."""
    if game_filter.variant:
        return [game_filter.variant]
    update_summaries(log)
    condition, parameters = game_filter.build_condition(players)
    rows = log.query_rows(f"SELECT DISTINCT variant FROM games WHERE {condition}", parameters)
    return [variant for variant, in rows]


def query_net_points(
    log: EventLog, players: PlayerRegistry, player: str, game_filter: GameFilter
) -> list[int]:
    """Return the running total of `player` after each game."""
    update_summaries(log)
    condition, parameters = game_filter.build_condition(players, player)
    rows = log.query_rows(
        f"SELECT points FROM games WHERE {condition} {get_game_order(log)}", parameters
    )
    return list(accumulate(points for points, in rows))


def _sum_games(player: str, name: str, rows: Sequence[Any]) -> PlayerResults:
    win_counts, match_counts = [0] * 6, [0, 0]
    points_won = points_lost = streak = best_streak = stakes = assisted_count = 0
    for _, won, points, stake, is_assisted, win_category, ends_match in rows:
        stakes += stake
        assisted_count += is_assisted
        match_counts[won] += ends_match
        if won:
            win_counts[win_category] += 1
            points_won += points
            streak = streak + 1 if streak > 0 else 1
            best_streak = streak if streak > best_streak else best_streak
        else:
            points_lost -= points
            streak = streak - 1 if streak < 0 else -1
    _, singles, gammons, backgammons, refused_doubles, resignations = win_counts
    return PlayerResults(
        id=player,
        player=name,
        played=len(rows),
        won=sum(win_counts),
        lost=len(rows) - sum(win_counts),
        singles=singles,
        gammons=gammons,
        backgammons=backgammons,
        refused_doubles=refused_doubles,
        resignations=resignations,
        points=points_won,
        points_lost=points_lost,
        stakes=stakes,
        streak=streak,
        best_streak=best_streak,
        assisted=assisted_count,
        matches_won=match_counts[True],
        matches_lost=match_counts[False],
    )
