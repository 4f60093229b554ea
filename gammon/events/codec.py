"""Converts events to and from their stored form, and upcasts those of older schema versions."""

import functools
import json
import re
from typing import Any, Callable, Iterable, cast

from pydantic import ValidationError

# Importing a module registers its event types.
from gammon.events import (  # noqa: F401
    collections,
    external_analysis,
    match,
    profile,
    rollouts,
    training,
)
from gammon.events.base import Event, encode_json, format_validation_error

SCHEMA_VERSION = 3


def list_event_types(predicate: Callable[[type[match.MatchEvent]], bool]) -> tuple[str, ...]:
    """Return the types of the match events whose model satisfies `predicate`."""
    return tuple(
        name
        for name, model in Event.types.items()
        if issubclass(model, match.MatchEvent) and predicate(model)
    )


MATCH_EVENT_TYPES = list_event_types(lambda model: True)

Fields = dict[str, Any]
StoredForm = tuple[str, int, bytes]  # type, schema version, data

# Each converts the fields of (type, schema version) to the next version; the default is identity.
_UPCASTERS: dict[tuple[str, int], Callable[[Fields], Fields]] = {
    ("second_try_offered", 1): lambda fields: {"choice": "unknown", **fields},
}
_SHARED_FIELDS_SET: set[str] = set()  # nothing reads which fields were given
_ROLL_PATTERN = re.compile(
    rb'(\{"by":"\w+","side":\d,"game":)([1-9]\d{0,7}),"turn":([1-9]\d{0,7})'
    rb'(,"dice":[^"]*(?:"opening":true|"entries":[^"]*)?\})'
)
_MAX_CACHED_COUNT = 30_000
_MAX_CACHED_LENGTH = 120  # bytes
_FREQUENT_TYPES = ("moved", "turn_ended")
_frequent_encodings: dict[tuple[Any, ...], str] = {}


def encode_event(event: Event) -> str:
    """Return the JSON that the log stores for `event`, in the current schema version."""
    if event.type == "rolled":
        roll = cast(match.Rolled, event)
        template = _build_roll_template(roll.by, roll.side, roll.dice, roll.opening, roll.entries)
        return template % (roll.game, roll.turn)
    if event.type not in _FREQUENT_TYPES:
        return encode_json(event)
    cache_key = tuple(vars(event).values())
    return _frequent_encodings.get(cache_key) or _frequent_encodings.setdefault(
        cache_key, encode_json(event)
    )


@functools.cache
def _build_roll_template(*values: Any) -> str:
    """Return the JSON of a roll with `%d` for `game` and `turn`, in which most rolls differ."""
    fields = dict(zip(("by", "side", "dice", "opening", "entries"), values))
    fields.update(game="%d", turn="%d")
    return encode_json(match.Rolled.construct(**fields)).replace('"%d"', "%d")


def decode_event(event_type: str, schema_version: int, data: bytes) -> Event:
    """Raises ValueError unless `data` is a valid event of `event_type` and `schema_version`."""
    return _decoded_events[event_type, schema_version, data]


def decode_events(rows: Iterable[StoredForm]) -> list[Event]:
    """Like `decode_event`, with no Python call for a cached row: verification reads millions."""
    return list(map(_decoded_events.__getitem__, rows))


class _EventCache(dict[StoredForm, Event]):
    """Most events are steps and rolls that recur."""

    def __missing__(self, row: StoredForm) -> Event:
        if len(row[2]) > _MAX_CACHED_LENGTH:
            return _decode_event(*row)
        fields = self._decode_fields(*row)
        if len(self) >= _MAX_CACHED_COUNT:
            self.clear()
        # Each instance's own set of field names would be half of the cache's memory.
        event = self[row] = Event.types[row[0]].construct(_SHARED_FIELDS_SET, **fields)
        return event

    def _decode_fields(self, event_type: str, schema_version: int, data: bytes) -> Fields:
        """Few rolls recur at the same turn, so a roll is validated with `game` and `turn` at 0."""
        if event_type == "rolled" and (parts := _ROLL_PATTERN.fullmatch(data)):
            event = self[event_type, schema_version, b'%s0,"turn":0%s' % parts.group(1, 4)]
            return vars(event) | {"game": int(parts[2]), "turn": int(parts[3])}
        return vars(_decode_event(event_type, schema_version, data))


_decoded_events = _EventCache()


def _decode_event(event_type: str, schema_version: int, data: bytes) -> Event:
    if event_type not in Event.types:
        raise ValueError(f"the event type {event_type!r} is unknown")
    if schema_version not in range(1, SCHEMA_VERSION + 1):
        raise ValueError(f"the schema version {schema_version} is unknown")
    fields = json.loads(data.decode())
    if not isinstance(fields, dict):
        raise ValueError("the data is not a JSON object")
    for version in range(schema_version, SCHEMA_VERSION):
        if upcast := _UPCASTERS.get((event_type, version)):
            fields = upcast(fields)
    try:
        return Event.types[event_type](**fields)
    except ValidationError as error:
        raise ValueError(format_validation_error(error)) from error
    except TypeError as error:  # a field name that the constructor reserves
        raise ValueError(str(error)) from error
