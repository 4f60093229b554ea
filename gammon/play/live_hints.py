"""Records a hint when the current position of an unfinished match is analysed."""

from gammon.events.log import EventLog
from gammon.play.aggregate import MatchAggregate
from gammon.projections.live_positions import compute_position_key
from gammon.projections.tables import LIVE_POSITIONS, update_projection
from gammon.rules.position import Position


def record_hint_if_live(log: EventLog, position: Position) -> list[str]:
    """Record a hint in each unfinished match that is at `position`, and return their ids."""
    if log.is_read_only:  # no move can be stored in it either
        return []
    update_projection(log, LIVE_POSITIONS)
    sql = "SELECT match FROM live_positions WHERE position_key = ?"
    match_ids = [match_id for match_id, in log.query_rows(sql, [compute_position_key(position)])]
    for match_id in match_ids:
        with log.begin_transaction():
            match = MatchAggregate(log, match_id)
            if not match.timeline.has_seen_help(match.state.decision):
                match.record_hint()
    return match_ids
