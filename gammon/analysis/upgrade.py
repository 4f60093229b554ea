"""Moves the rollouts that releases 2.0 and 2.1 kept in the cache into the log."""

import contextlib
import json
import secrets
import zlib
from typing import Any

from gammon.analysis.codec import DECODING_ERRORS
from gammon.analysis.rollouts import Rollout, list_rollout_events
from gammon.analysis.storage import ANALYSES, has_column
from gammon.analysis.trial_statistics import TrialStatistics
from gammon.events.log import EventLog
from gammon.events.rollouts import ROLLOUTS, RolloutSettings
from gammon.rules.position import Position, ScoringContext
from gammon.rules.variants import VARIANTS

_OLD_TABLE = "refinements"
_OLD_ENGINE_VERSION = "2"


def move_stored_rollouts(log: EventLog) -> None:
    """Call this in a transaction, before the old table of analyses is dropped."""
    if log.is_read_only or not has_column(log, _OLD_TABLE, "analysis"):
        return
    rollouts = []
    for key, text in log.query_rows(f"SELECT position, analysis FROM {_OLD_TABLE}"):
        with contextlib.suppress(*DECODING_ERRORS):  # a deeper search, or a corrupt row
            rollouts.append(_parse_rollout(key, text))
    match_ids = _find_matches(log, [marker for marker, _ in rollouts])
    for marker, rollout in rollouts:
        events = list_rollout_events(rollout._replace(match_ids=tuple(match_ids[marker])))
        log.append_events(ROLLOUTS, log.get_stream_version(ROLLOUTS), events)
    log.query_rows(f"DROP TABLE {_OLD_TABLE}")


def _parse_rollout(key: str, text: str) -> tuple[bytes, Rollout]:
    """The first value is a marker: a part of `text` that each game with this rollout also has."""
    variant, board, dice, (cube, owner, length, score, *rules) = json.loads(key)
    scoring_context = ScoringContext(cube, owner, length, (score[0], score[1]), *rules)
    position = Position(VARIANTS[variant], bytes.fromhex(board), dice, scoring_context)
    details = json.loads(text)[1]
    results: list[Any]  # each alternative's equity, probabilities, trial count and standard error
    if dice:
        plays = [play for play in details if play[4][3]]
        boards = tuple(bytes.fromhex(play[1]) for play in plays)
        results = [(numbers[0], outcomes, *numbers[3:]) for _, _, outcomes, _, numbers in plays]
    else:
        no_double, double_take, _, outcomes, _, trial_count, *errors = details
        boards, estimates = (), zip((no_double, double_take, 1.0), (*errors, 0.0))
        results = [(equity, outcomes, trial_count, error) for equity, error in estimates]
    equities, probabilities, trial_counts, errors = zip(*results)
    trial_count = min(trial_counts)
    # The correlations were not stored. Ignoring them understates the confidence.
    comoments = tuple(
        tuple(
            error**2 * trial_count * (trial_count - 1) * (row == column)
            for column in range(len(errors))
        )
        for row, error in enumerate(errors)
    )
    return json.dumps(probabilities[0], separators=(",", ":")).encode(), Rollout(
        position,
        boards,
        RolloutSettings(trial_count=trial_count),
        secrets.token_hex(6),
        statistics=TrialStatistics(trial_count, equities, probabilities, comoments),
        engine_version=_OLD_ENGINE_VERSION,
    )


def _find_matches(log: EventLog, markers: list[bytes]) -> dict[bytes, dict[str, None]]:
    """Map each of `markers` to the matches whose old analysis contains it."""
    match_ids: dict[bytes, dict[str, None]] = {marker: {} for marker in markers}
    if markers and has_column(log, ANALYSES, "findings"):
        for match_id, data in log.connection.execute(f"SELECT match, findings FROM {ANALYSES}"):
            with contextlib.suppress(*DECODING_ERRORS):
                findings = zlib.decompress(data)
                for marker in filter(findings.__contains__, markers):
                    match_ids[marker][match_id] = None
    return match_ids
