"""Each player's results, in games and in matches."""

from collections import Counter, defaultdict
from datetime import date, datetime, time, timedelta
from itertools import accumulate, groupby
from typing import Any, Literal, NamedTuple, Optional, Sequence

from gammon.events.log import EventLog
from gammon.events.profile import IMPORTS
from gammon.events.times import format_timestamp
from gammon.projections.profile import PlayerRegistry
from gammon.projections.tables import update_summaries
from gammon.rules.variants import VARIANTS

Period = Literal["all", "today", "week", "month", "year"]
Origin = Literal["all", "played", "imported"]

# A game with one of these endings has no size, so the ending is its kind of win.
UNSIZED_ENDINGS = ("refused", "settled", "timeout")
_IS_DATED = f"""(is_dated OR match IN
    (SELECT json_extract(data, '$.match') FROM events WHERE stream = '{IMPORTS}'))"""
# Games are ordered by log position, not timestamp. Imported games are interleaved by date.
_GAME_ORDER = f"""ORDER BY CASE WHEN {_IS_DATED} THEN sort_time
    ELSE max(CASE WHEN NOT {_IS_DATED} THEN sort_time END) OVER (ORDER BY position) END, position"""


class GameFilter(NamedTuple):
    variant: Optional[str] = None
    opponent: Optional[str] = None
    level: Optional[str] = None
    period: Period = "all"
    origin: Origin = "all"
    assisted: bool = True  # whether assisted games count

    def build_condition(
        self, players: PlayerRegistry, player: Optional[str] = None, includes_practice: bool = False
    ) -> tuple[str, list[Any]]:
        """Return an SQL condition on the columns of `games`, and its parameters."""
        parameters_by_clause: dict[str, Any] = {
            "variant = ?": self.variant,
            "level = ?": self.level,
            "source = ?": "imported" if self.origin == "imported" else None,
            "source != ?": "imported" if self.origin == "played" else None,
            "assisted = ?": None if self.assisted else False,
            "practice = ?": None if includes_practice else False,
            "removed = ?": False,
        }
        clauses = [clause for clause, value in parameters_by_clause.items() if value is not None]
        parameters = [parameters_by_clause[clause] for clause in clauses]
        for operator, day in zip((">=", "<"), _get_period_bounds(self.period)):
            # A time without a zone is stored as its file wrote it, and compared as local time.
            clauses.append(f"ended {operator} CASE WHEN ended GLOB '*Z' THEN ? ELSE ? END")
            parameters += format_timestamp(datetime.combine(day, time())), day.isoformat()
        for column, player_id in (("player", player), ("opponent", self.opponent)):
            if player_id:
                aliases = players.get_aliases(player_id)
                clauses.append(f"{column} IN ({', '.join('?' * len(aliases))})")
                parameters += aliases
        return " AND ".join(clauses), parameters


class Tally(NamedTuple):
    """The totals of the player `id`, or those of another player against `id`."""

    id: str
    game_count: int
    won_count: int
    points: int
    points_lost: int


class PlayerResults(NamedTuple):
    """The fields from `singles` to `timeouts` sum to `won`, and so does `wins_by_kind`."""

    id: str
    player: str
    played: int
    won: int
    lost: int
    singles: int  # these three count the games that were played to the end
    gammons: int
    backgammons: int
    refused_doubles: int
    resignations: int
    settlements: int
    timeouts: int
    wins_by_kind: dict[str, int]  # by `Variant.win_names` or UNSIZED_ENDINGS
    points: int  # won
    points_lost: int
    stakes: int  # won minus lost, in single games
    streak: int  # the current streak; negative for losses
    best_streak: int
    assisted: int
    matches_won: int  # of one point or more
    matches_lost: int


def get_game_order(log: EventLog) -> str:
    """Return the ORDER BY clause for games. The short form is faster, and often equivalent."""
    update_summaries(log)
    sql = "SELECT 1 FROM games WHERE is_dated LIMIT 1"
    has_imports = log.get_stream_version(IMPORTS) or log.query_rows(sql)
    return _GAME_ORDER if has_imports else "ORDER BY position"


def query_tallies(
    log: EventLog,
    players: PlayerRegistry,
    game_filter: GameFilter = GameFilter(),
    player: Optional[str] = None,
) -> list[Tally]:
    """Return the totals of each player, or of `player` against each opponent; most games first."""
    update_summaries(log)
    condition, parameters = game_filter.build_condition(players.load_new_events(), player)
    totals: dict[str, list[int]] = defaultdict(lambda: [0] * 4)
    for player_id, *values in log.query_rows(
        f"SELECT {'opponent' if player else 'player'}, count(*), sum(won), sum(max(points, 0)), "
        f"sum(max(-points, 0)) FROM games WHERE {condition} GROUP BY 1",
        parameters,
    ):
        player_id = players.resolve_id(player_id)
        totals[player_id] = list(map(sum, zip(totals[player_id], values)))
    return sorted(
        (Tally(player_id, *values) for player_id, values in totals.items()),
        key=lambda tally: (-tally.game_count, -tally.points, players.get_name(tally.id)),
    )


def query_results(
    log: EventLog,
    players: PlayerRegistry,
    game_filter: GameFilter = GameFilter(),
    player: Optional[str] = None,
) -> list[PlayerResults]:
    """Return the results of each player, most games first, or only those of `player`."""
    update_summaries(log)
    condition, parameters = game_filter.build_condition(players.load_new_events(), player)
    ends_match_sql = "ends_match" if game_filter.assisted else "ends_match AND NOT match_assisted"
    rows_by_player: dict[str, list[Any]] = defaultdict(list, {player: []} if player else {})
    for row in log.query_rows(
        f"SELECT player, points, stakes, assisted, {ends_match_sql}, variant, ending, size "
        f"FROM games WHERE {condition} {get_game_order(log)}",
        parameters,
    ):
        rows_by_player[players.resolve_id(row[0])].append(row)
    results = [
        _sum_games(player_id, players.get_name(player_id), rows)
        for player_id, rows in rows_by_player.items()
    ]
    return sorted(results, key=lambda result: (-result.played, result.player))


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


def query_mean_decision_seconds(
    log: EventLog, players: PlayerRegistry, player: str, game_filter: GameFilter
) -> Optional[float]:
    """Return None if `player` has no game with a clock."""
    update_summaries(log)
    condition, parameters = game_filter.build_condition(players, player)
    sql = f"SELECT total(time_ms) / sum(timed_count) / 1000 FROM games WHERE {condition}"
    seconds: Optional[float] = log.query_rows(sql, parameters)[0][0]
    return seconds


def find_latest_players(
    log: EventLog, players: PlayerRegistry, game_filter: GameFilter
) -> Optional[tuple[str, str]]:
    """Return the ids of White and Black in the game that was stored last."""
    update_summaries(log)
    condition, parameters = game_filter.build_condition(players)
    for white, black in log.query_rows(
        f"SELECT player, opponent FROM games WHERE side = 0 AND {condition} "
        "ORDER BY position DESC LIMIT 1",
        parameters,
    ):
        return players.resolve_id(white), players.resolve_id(black)
    return None


def _get_period_bounds(period: Period) -> Sequence[date]:
    """Return the first day of `period` and the day after its last, in the local calendar."""
    today = date.today()
    monday, first_of_month = today - timedelta(today.weekday()), today.replace(day=1)
    bounds_by_period: dict[Period, Sequence[date]] = {
        "all": (),
        "today": (today, today + timedelta(1)),
        "week": (monday, monday + timedelta(7)),
        "month": (first_of_month, (first_of_month + timedelta(31)).replace(day=1)),
        "year": (date(today.year, 1, 1), date(today.year + 1, 1, 1)),
    }
    return bounds_by_period[period]


def _sum_games(player: str, name: str, rows: Sequence[Any]) -> PlayerResults:
    _, points, stakes, assisted_flags, ends_match_flags, variant_names, *_ = (
        zip(*rows) if rows else [()] * 6
    )
    win_counts: Counter[object] = Counter()  # by ending, or by size if played to the end
    wins_by_kind = {
        kind: 0
        for variant in VARIANTS.values()
        if variant.name in variant_names
        for kind in variant.win_names
    }
    wins = Counter(row[-3:] for row in rows if row[1] > 0)
    for (variant_name, ending, size), win_count in wins.items():
        win_names = VARIANTS[variant_name].win_names
        kind = ending if ending in UNSIZED_ENDINGS else win_names[min(size, len(win_names)) - 1]
        wins_by_kind[kind] = wins_by_kind.get(kind, 0) + win_count
        win_counts[ending if ending in (*UNSIZED_ENDINGS, "resigned") else size] += win_count
    outcomes = [1 if value > 0 else -1 for value in points if value]  # a settlement can be 0
    streaks = [sum(run) for _, run in groupby(outcomes)] or [0]
    match_points = [value for value, ends_match in zip(points, ends_match_flags) if ends_match]
    return PlayerResults(
        id=player,
        player=name,
        played=len(rows),
        won=outcomes.count(1),
        lost=outcomes.count(-1),
        singles=win_counts[1],
        gammons=win_counts[2],
        backgammons=win_counts[3],
        refused_doubles=win_counts["refused"],
        resignations=win_counts["resigned"],
        settlements=win_counts["settled"],
        timeouts=win_counts["timeout"],
        wins_by_kind=wins_by_kind,
        points=sum(value for value in points if value > 0),
        points_lost=-sum(value for value in points if value < 0),
        stakes=sum(stakes),
        streak=streaks[-1],
        best_streak=max(*streaks, 0),
        assisted=sum(assisted_flags),
        matches_won=sum(value > 0 for value in match_points),
        matches_lost=sum(value < 0 for value in match_points),
    )
