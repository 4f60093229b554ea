"""Copies the rollouts of a match from one history to another."""

from typing import Iterable

from gammon.analysis.cache import rate_position
from gammon.analysis.projection import prepare_cache
from gammon.analysis.rollouts import ROLLOUT_FOLD, Rollout, apply_event, list_rollout_events
from gammon.events.log import EventLog, StoredEvent
from gammon.events.rollouts import ROLLOUTS


def list_match_rollout_events(log: EventLog, match_id: str) -> list[StoredEvent]:
    """Return events that give the present state of the match's rollouts, discarded ones too."""
    prepare_cache(log)
    timed_events = [
        (rollout.request_time, event)
        for rollout in ROLLOUT_FOLD.load_state(log).values()
        if match_id in rollout.match_ids and rollout.statistics
        for event in list_rollout_events(rollout._replace(match_ids=(match_id,)))
    ]
    return [StoredEvent(version, *fields) for version, fields in enumerate(timed_events, 1)]


def import_rollout_events(
    log: EventLog, match_id: str, stored_events: Iterable[StoredEvent]
) -> bool:
    """Merge another history's rollouts into those of `match_id`. Return whether any changed."""
    incoming_rollouts: dict[str, Rollout] = {}
    for stored_event in stored_events:
        apply_event(incoming_rollouts, stored_event)
    has_changed = False
    for incoming in incoming_rollouts.values():
        incoming.position.validate()
        with log.begin_transaction():
            known = ROLLOUT_FOLD.load_state(log).get(incoming.id)
            merged = _merge_rollouts(known or incoming._replace(match_ids=()), incoming, match_id)
            if merged != known:
                version, events = log.get_stream_version(ROLLOUTS), list_rollout_events(merged)
                log.append_events(ROLLOUTS, version, events, merged.request_time)
                prepare_cache(log)
                rate_position(log, merged.position, merged.match_ids)
                has_changed = True
    return has_changed


def _merge_rollouts(known: Rollout, incoming: Rollout, match_id: str) -> Rollout:
    """Both played the same dice, so the longer rollout contains the shorter one's trials."""
    if incoming.boards != known.boards:
        return known
    return (incoming if incoming.trial_count > known.trial_count else known)._replace(
        match_ids=tuple(dict.fromkeys([*known.match_ids, match_id])),
        request_time=max(known.request_time, incoming.request_time),
        is_discarded=known.is_discarded or incoming.is_discarded,
    )
