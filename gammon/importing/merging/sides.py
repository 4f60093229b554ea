"""Swaps White and Black, for files that list the players in the opposite order."""

from typing import Any, Iterable

from gammon.events import match as events
from gammon.events.base import Event
from gammon.events.log import StoredEvent
from gammon.events.match_config import MatchConfig


def swap_stream_sides(stored_events: Iterable[StoredEvent]) -> list[StoredEvent]:
    return [
        stored_event._replace(event=_swap_event_sides(stored_event.event))
        for stored_event in stored_events
    ]


def _swap_event_sides(event: Event) -> Event:
    changes = _swap_side_fields(vars(event))
    match event:
        case events.MatchStarted():
            changes["terms"] = _swap_config_sides(event.terms)
        case events.MatchCorrected():
            changes["config"] = _swap_config_sides(event.config)
        case events.MatchDescribed():
            changes["ratings"] = event.ratings[::-1]
        case events.GameStarted():
            changes["score"] = event.score[::-1]
        case events.OpeningThrown():
            changes["dice"] = event.dice[::-1]
    return event.copy(update=changes)


def _swap_config_sides(config: MatchConfig) -> MatchConfig:
    setup = config.setup and config.setup.copy(update=_swap_side_fields(vars(config.setup)))
    return config.copy(update={"seats": config.seats[::-1], "setup": setup})


def _swap_side_fields(fields: dict[str, Any]) -> dict[str, Any]:
    field_names = ("side", "winner", "cube_owner")
    return {
        field_name: 1 - fields[field_name]
        for field_name in field_names
        if fields.get(field_name) is not None
    }
