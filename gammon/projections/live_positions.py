"""An index of the current positions of the matches in progress."""

from typing import Iterator

from gammon.events.base import CorruptStreamError
from gammon.events.log import EventLog
from gammon.projections.base import Projection, Row
from gammon.projections.event_tree import GAME_EVENT_TYPES
from gammon.projections.timeline import Timeline
from gammon.rules.position import Position

_LAST_HEAD_EVENT_SQL = f"""SELECT type FROM events WHERE stream = ?
    AND type IN {(*sorted(GAME_EVENT_TYPES), "undone", "redone")} ORDER BY version DESC LIMIT 1"""


class LivePositionRow(Row):
    position_key: str


class LivePositionProjection(Projection):
    name = "live_positions"
    version = 1
    reads_only_events = True
    row_models = {"live_positions": LivePositionRow}
    indexes = {"live_positions": [("position_key",)]}

    def build_rows(self, log: EventLog, match_id: str) -> Iterator[Row]:
        if log.query_rows(_LAST_HEAD_EVENT_SQL, [match_id]) == [("game_ended",)]:
            return  # fast path for most matches: no replay is needed
        try:
            timeline = Timeline.load_match(log, match_id)
        except CorruptStreamError:
            return
        state = timeline.state
        is_in_play = state.phase not in ("opening", "over") and state.config.dice != "imported"
        if is_in_play and not timeline.is_removed:
            yield LivePositionRow(match=match_id, position_key=compute_position_key(state.position))


def compute_position_key(position: Position) -> str:
    """Return the key of `position` without cube and score, which do not affect assistance."""
    dice = "".join(map(str, sorted(position.dice or ())))
    return f"{position.variant.weights_name} {position.board.hex()} {dice}"
