"""The tally of the games that were played against the computer from one set-up position."""

from typing import NamedTuple

from gammon.events.log import EventLog
from gammon.projections.setups import format_setup_key
from gammon.projections.tables import update_summaries
from gammon.rules.position_record import PositionRecord

_GAMES_SQL = """SELECT match, side = setup_side, won, points FROM matches JOIN games USING (match)
    WHERE setup_key = ? AND game = 1 AND NOT matches.removed
    AND (CASE side WHEN 0 THEN black_level ELSE white_level END) NOT NULL ORDER BY games.position"""


class PracticeTally(NamedTuple):
    game_count: int
    won_count: int
    points: int  # net
    match_ids: tuple[str, ...]


def query_practice_tally(
    log: EventLog, record: PositionRecord
) -> tuple[PracticeTally, PracticeTally]:
    """Return the human's results from `record` as the side on turn, and as the other side."""
    update_summaries(log)
    rows = log.query_rows(_GAMES_SQL, [format_setup_key(record.position)])

    def build_tally(is_on_turn: bool) -> PracticeTally:
        side_rows = [row for row in rows if row[1] == is_on_turn]
        match_ids, _, wins, points = zip(*side_rows) if side_rows else ((),) * 4
        return PracticeTally(len(match_ids), sum(wins), sum(points), match_ids)

    return build_tally(True), build_tally(False)
