"""Builds a long analysed history: `python -m bench.analysed_history FILE [GAME_COUNT]`.

Simulates and analyses SAMPLE_COUNT games, then copies them with other ids, players and dates.
"""

import sys
from datetime import datetime, timedelta
from pathlib import Path

from gammon.analysis.batch import analyse_match
from gammon.analysis.projection import update_ratings
from gammon.analysis.storage import AnalysisRow
from gammon.engine.results import MASTER_DEPTH
from gammon.events.codec import encode_event
from gammon.events.log import EventLog
from gammon.events.match import MatchStarted
from gammon.events.match_config import PlayerConfig
from gammon.events.times import format_timestamp
from gammon.play.computer import simulate_games
from gammon.play.profile import get_or_create_player
from gammon.projections.profile import PlayerRegistry
from gammon.projections.tables import list_columns, update_projections
from gammon.projections.timeline import Timeline

SAMPLE_COUNT = 20
OPPONENT_COUNT = 500
PLAYER_NAME = "Ann"  # plays in every game
GAME_INTERVAL = timedelta(hours=2)


def build_analysed_history(path, game_count=10_000):
    sample_log, samples = EventLog(None), []
    for match_id in simulate_games(sample_log, "backgammon", "intermediate", SAMPLE_COUNT):
        timeline = Timeline.load_match(sample_log, match_id)
        analyse_match(sample_log, timeline, MASTER_DEPTH)
        events = [
            (stored_event.event.type, encode_event(stored_event.event))
            for stored_event in sample_log.read_stream(match_id, 1)
        ]
        columns = ", ".join(list_columns(AnalysisRow)[1:])
        [analysis_row] = sample_log.query_rows(
            f"SELECT {columns} FROM analyses WHERE match = ?", [match_id]
        )
        samples.append((timeline.state.config, events, analysis_row))

    log = EventLog(path)
    players = PlayerRegistry(log)
    player_names = [
        PLAYER_NAME,
        *(f"Opponent {opponent_index + 1}" for opponent_index in range(OPPONENT_COUNT)),
    ]
    player, *opponents = (
        PlayerConfig(player=get_or_create_player(log, players, name)) for name in player_names
    )
    update_ratings(log)
    first_start_time = datetime.now() - game_count * GAME_INTERVAL
    with log.begin_transaction():
        for index in range(game_count):
            config, events, analysis_row = samples[index % SAMPLE_COUNT]
            seats = player, opponents[index // SAMPLE_COUNT % OPPONENT_COUNT]
            first_event = MatchStarted(terms=config.copy(update={"seats": seats}))
            match_id, timestamp = f"{index:010x}", format_timestamp(
                first_start_time + index * GAME_INTERVAL
            )
            events = [(first_event.type, encode_event(first_event)), *events]
            log.append_encoded_events(
                match_id, 0, [(event_type, timestamp, data) for event_type, data in events]
            )
            log.query_rows("INSERT INTO analyses VALUES (?, ?, ?, ?, ?)", [match_id, *analysis_row])
    update_projections(log)
    log.close()


if __name__ == "__main__":
    build_analysed_history(Path(sys.argv[1]), *map(int, sys.argv[2:]))
