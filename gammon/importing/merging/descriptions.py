"""Merges two descriptions of one match: date, event, place and ratings."""

from typing import Any, Optional

from gammon.events.match import MatchDescribed
from gammon.importing.merging.identity import is_date_only
from gammon.importing.merging.names import is_misdecoded

_TEXT_FIELDS = ("event", "round", "place", "source_id", "annotator", "comment")


def merge_descriptions(
    stored_description: MatchDescribed,
    incoming_description: MatchDescribed,
    corrects_encoding: bool = False,
) -> MatchDescribed:
    """Return `stored_description` with its empty fields set from `incoming_description`."""
    changes: dict[str, Any] = {}
    for field_name in _TEXT_FIELDS:
        stored_text, incoming_text = getattr(stored_description, field_name), getattr(
            incoming_description, field_name
        )
        if incoming_text and (
            not stored_text or corrects_encoding and is_misdecoded(incoming_text, stored_text)
        ):
            changes[field_name] = incoming_text
    changes["ratings"] = tuple(
        stored_rating or rating
        for stored_rating, rating in zip(stored_description.ratings, incoming_description.ratings)
    )
    if _is_more_precise(incoming_description.started, stored_description.started):
        changes["started"] = incoming_description.started
    return stored_description.copy(update=changes)


def _is_more_precise(timestamp: Optional[str], stored_timestamp: Optional[str]) -> bool:
    if not timestamp or not stored_timestamp:
        return bool(timestamp)
    adds_seconds = stored_timestamp == timestamp[:17] + "00Z"
    return adds_seconds or is_date_only(stored_timestamp) and not is_date_only(timestamp)
