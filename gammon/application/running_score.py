"""The points that two players have won from each other: in this sitting, and in all their games."""

from datetime import datetime, timedelta, timezone
from typing import NamedTuple

from gammon.events.log import EventLog
from gammon.events.match_config import MatchConfig
from gammon.events.times import format_timestamp, parse_local_time
from gammon.projections.profile import PlayerRegistry
from gammon.projections.results import GameFilter
from gammon.projections.tables import update_summaries
from gammon.rules.players import BLACK, WHITE
from gammon.rules.scoring import Score, add_points

SITTING_TIMEOUT = timedelta(hours=6)  # a sitting ends after this long without a finished game


class RunningScore(NamedTuple):
    sitting: Score
    all_time: Score


def query_running_score(
    log: EventLog, players: PlayerRegistry, config: MatchConfig
) -> RunningScore:
    """Return the scores of the players of `config`, White's first, as Results counts them."""
    white, black = (players.resolve_id(seat.player) for seat in config.seats)
    condition, parameters = GameFilter(opponent=black).build_condition(players, white)
    update_summaries(log)
    [(white_points, black_points)] = log.query_rows(
        f"SELECT total(max(points, 0)), total(max(-points, 0)) FROM games WHERE {condition}",
        parameters,
    )
    sitting, later_time = (0, 0), datetime.now(timezone.utc)
    for end_timestamp, points in log.query_rows(
        f"SELECT ended, points FROM games WHERE {condition} AND source != 'imported' "
        "AND ended <= ? ORDER BY ended DESC",
        [*parameters, format_timestamp(later_time + SITTING_TIMEOUT)],
    ):
        end_time = parse_local_time(end_timestamp)
        if later_time - end_time >= SITTING_TIMEOUT:
            break
        sitting = add_points(sitting, WHITE if points > 0 else BLACK, abs(points))
        later_time = end_time
    return RunningScore(sitting, (int(white_points), int(black_points)))
