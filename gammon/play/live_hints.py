"""Records a hint when the current position of an unfinished match is analysed."""

from gammon.events.log import EventLog
from gammon.events.match import HintShown
from gammon.play.profile import append_event
from gammon.projections.live_positions import compute_position_key
from gammon.projections.tables import LIVE_POSITIONS, update_projection
from gammon.projections.timeline import Timeline
from gammon.rules.position import Position


def record_hint_if_live(log: EventLog, position: Position) -> list[str]:
    """Record a hint in each unfinished match that is at `position`, and return their ids."""
    if log.is_read_only:  # no move can be stored in it either
        return []
    update_projection(log, LIVE_POSITIONS)
    sql = "SELECT match FROM live_positions WHERE position_key = ?"
    match_ids = [match_id for match_id, in log.query_rows(sql, [compute_position_key(position)])]
    for match_id in match_ids:
        timeline = Timeline.load_match(log, match_id)
        if not timeline.has_seen_help(timeline.state.decision):
            append_event(log, match_id, HintShown())
    return match_ids
