"""Converts a record to the encoded stream of a new match, without accessing the log."""

import hashlib
import itertools
import json
import re
from datetime import datetime, timezone
from typing import Iterator, NamedTuple, Optional

from gammon.errors import CommandRejectedError
from gammon.events.base import MAX_LABEL_LENGTH, MAX_NAME_LENGTH, MAX_NOTE_LENGTH, Event
from gammon.events.codec import SCHEMA_VERSION, decode_event, encode_event
from gammon.events.log import EncodedEvent, StoredEvent, format_timestamp
from gammon.events.match import MatchDescribed, MatchStarted, NoteWritten
from gammon.formats.dates import is_storable_date
from gammon.formats.record import MatchMetadata, MatchRecord
from gammon.i18n import gettext
from gammon.importing.conversion import ConvertedMatch, convert_record
from gammon.importing.merging.index import Fingerprint, MatchHeader, compute_fingerprint
from gammon.importing.merging.names import PLACEHOLDER_NAMES
from gammon.play.profile import normalise_name

IMPORT_ID_LENGTH = 12
PLAYED_ID_PATTERN = re.compile(r"[0-9a-f]{10}")  # of a match that was played in Gammon
_FIRST_GAME_VERSION = 3  # after match_started and match_described
_MAX_RATING = 10**6
# The serialization that Gammon 1.0.0 hashed. It is frozen, so that ids never change.
_ID_CONFIG_TEMPLATE = (
    '{{"terms":{{"variant":"{variant}","seats":[{{"player":"nobody"}},{{"player":"nobody"}}],'
    '"length":{length},"stake":1,"doubling":true,"jacoby":{jacoby},'
    '"first_move":"opening_roll","dice":"imported"}}}}'
)


class PreparedMatch(NamedTuple):
    id: str
    names: tuple[str, str]
    encoded_events: list[EncodedEvent]  # their player ids are not local ids
    fingerprint: Fingerprint
    warnings: list[str]
    gammon_id: str = ""
    is_lossless: bool = False
    has_standard_date: bool = True
    point_limit: int = 0
    is_encoding_assumed: bool = False

    @property
    def header(self) -> MatchHeader:
        return self.fingerprint.header

    @property
    def preferred_ids(self) -> list[str]:
        """The export of a played match retains its id, so that later exports are matched."""
        is_played_id = PLAYED_ID_PATTERN.fullmatch(self.gammon_id)
        return [self.gammon_id, self.id] if is_played_id else [self.id]

    def generate_ids(self) -> Iterator[str]:
        """Yield `preferred_ids`, then fallback ids for hash collisions."""
        yield from self.preferred_ids
        for suffix_number in itertools.count():
            yield _hash_text(
                f"{self.id} {self.header.started} {self.header.source_id} {suffix_number}"
            )

    def decode_events(self) -> list[StoredEvent]:
        return [
            StoredEvent(version, time, decode_event(event_type, SCHEMA_VERSION, data.encode()))
            for version, (event_type, time, data) in enumerate(self.encoded_events, 1)
        ]


def prepare_match(record: MatchRecord, time: str) -> PreparedMatch:
    """Encode `record` with the import timestamp `time`. Raises GammonError if it is invalid."""
    warnings = record.warnings
    record.names = names = _clean_names(record.names, warnings)
    if record.events:
        match_id = record.gammon_id
        encoded_events = [
            _encode_timestamped_event(event, timestamp) for _, timestamp, event in record.events
        ]
    else:
        converted_match = convert_record(record)
        match_id = _hash_match(record, converted_match)
        encoded_events = _build_stream(record, converted_match, time)
    return PreparedMatch(
        match_id,
        names,
        encoded_events,
        compute_fingerprint(match_id, encoded_events),
        warnings,
        record.gammon_id,
        bool(record.events),
        record.metadata.has_standard_date,
        record.config.point_limit,
    )


def compute_import_id(record: MatchRecord) -> str:
    """Return a notation-independent hash of the names and games of `record`."""
    return _hash_match(record, convert_record(record))


def _hash_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:IMPORT_ID_LENGTH]


def clean_note(text: str, warnings: list[str]) -> str:
    if len(text) > MAX_NOTE_LENGTH:
        warnings.append(
            gettext("A comment was cut to the limit of {limit} characters.").format(
                limit=MAX_NOTE_LENGTH
            )
        )
    return _replace_surrogates(text[:MAX_NOTE_LENGTH])


def _hash_match(record: MatchRecord, converted_match: ConvertedMatch) -> str:
    config = converted_match.config
    names = ",".join(json.dumps(name.casefold()) for name in record.names)
    config_text = _ID_CONFIG_TEMPLATE.format(
        variant=config.variant,
        length=config.length or record.config.point_limit,
        jacoby=json.dumps(config.jacoby),
    )
    setup_text = config.setup.json() if config.setup else ""
    events_text = ",".join([data for _, data in converted_match.events])
    return _hash_text(f"[{names},[{config_text},{events_text}]]{setup_text}")


def _encode_timestamped_event(event: Event, time: str) -> EncodedEvent:
    return event.type, time, encode_event(event)


def _build_stream(
    record: MatchRecord, converted_match: ConvertedMatch, time: str
) -> list[EncodedEvent]:
    record.warnings += converted_match.warnings
    description = _build_description(record.metadata, record.warnings)
    notes = [
        NoteWritten(at=_FIRST_GAME_VERSION + index, text=clean_note(text, record.warnings))
        for index, text in converted_match.notes.items()
    ]
    return [
        _encode_timestamped_event(MatchStarted(terms=converted_match.config), time),
        _encode_timestamped_event(description, time),
        *[(event_type, time, data) for event_type, data in converted_match.events],
        *[_encode_timestamped_event(note, time) for note in notes],
    ]


def _build_description(metadata: MatchMetadata, warnings: list[str]) -> MatchDescribed:
    white_rating, black_rating = (
        rating if rating and abs(rating) < _MAX_RATING else None for rating in metadata.ratings
    )
    return MatchDescribed(
        started=_format_start_time(metadata, warnings),
        event=_clean_label(metadata.event),
        round=_clean_label(metadata.round),
        place=_clean_label(metadata.place),
        ratings=(white_rating, black_rating),
        source_id=_clean_label(metadata.site_match_id),
        annotator=_clean_label(metadata.annotator),
    )


def _format_start_time(metadata: MatchMetadata, warnings: list[str]) -> Optional[str]:
    start_time = metadata.started
    if start_time and is_storable_date(start_time):
        if start_time.astimezone().date() > datetime.now(timezone.utc).astimezone().date():
            warnings.append(
                gettext("Its date, {date}, is in the future.").format(date=start_time.date())
            )
        return format_timestamp(start_time)
    if start_time:
        message = gettext("The match is undated, because its date, {date}, is out of range.")
        warnings.append(message.format(date=start_time.date()))
    elif metadata.date_error:
        warnings.append(gettext("The match is undated: {cause}.").format(cause=metadata.date_error))
    else:
        warnings.append(gettext("The match is undated, because the file gives no date."))
    return None


def _replace_surrogates(text: str) -> str:
    return text.encode(errors="replace").decode()


def _clean_label(text: str) -> Optional[str]:
    return _replace_surrogates(" ".join(text.split())[:MAX_LABEL_LENGTH]) or None


def _clean_names(names: tuple[str, str], warnings: list[str]) -> tuple[str, str]:
    placeholders = iter(PLACEHOLDER_NAMES)
    cleaned_names = []
    for name in (" ".join(name.split()) for name in names):
        try:
            cleaned_names.append(normalise_name(name[:MAX_NAME_LENGTH]))
        except CommandRejectedError:
            cleaned_names.append(next(placeholders))
            message = gettext("A player has no name, and is called {name}.")
            warnings.append(message.format(name=cleaned_names[-1]))
        if len(name) > MAX_NAME_LENGTH:
            warnings.append(
                gettext("A long name was cut to {name}.").format(name=cleaned_names[-1])
            )
    return cleaned_names[0], cleaned_names[1]
