"""An index of the current positions of the matches in progress."""

from dataclasses import dataclass
from typing import Iterator

from gammon.events.base import CorruptStreamError
from gammon.events.codec import list_event_types
from gammon.events.log import EventLog
from gammon.projections.base import Projection, Row
from gammon.projections.timeline import Timeline
from gammon.rules.position import Position

_LAST_HEAD_EVENT_SQL = f"""SELECT type FROM events WHERE stream = ?
    AND type IN {list_event_types(lambda model: model.moves_head)} ORDER BY version DESC LIMIT 1"""


@dataclass
class LivePositionRow(Row):
    position_key: str


class LivePositionProjection(Projection):
    name = "live_positions"
    version = 1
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
        is_in_play = state.phase not in ("opening", "over") and not state.config.is_recorded
        if is_in_play and not (timeline.is_removed or timeline.is_absorbed):
            yield LivePositionRow(match=match_id, position_key=compute_position_key(state.position))


def compute_position_key(position: Position) -> str:
    """Return the key of `position` without cube and score, which do not affect assistance."""
    dice = "".join(map(str, sorted(position.dice or ())))
    return f"{position.variant.weights_name} {position.board.hex()} {dice}"
