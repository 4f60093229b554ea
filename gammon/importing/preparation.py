"""Converts a record to what the log will store, without accessing the log."""

import hashlib
import re
from datetime import date, timedelta
from typing import NamedTuple, Optional

from gammon.errors import CommandRejectedError
from gammon.events.base import MAX_LABEL_LENGTH, MAX_NAME_LENGTH, Event
from gammon.events.codec import SCHEMA_VERSION, decode_event, encode_event, list_event_types
from gammon.events.log import EncodedEvent, StoredEvent
from gammon.events.match import MatchDescribed, MatchStarted, NoteWritten
from gammon.events.profile import RESERVED_STREAMS
from gammon.events.times import format_timestamp, format_written_time
from gammon.formats.dates import is_storable_date
from gammon.formats.record import MAX_COMMENT_LENGTH, ImportedPosition, MatchMetadata, MatchRecord
from gammon.i18n import gettext
from gammon.importing.conversion import convert_record
from gammon.importing.copies import MatchCopy
from gammon.importing.identity import PLACEHOLDER_NAMES
from gammon.importing.index import IndexRow, build_index_rows
from gammon.play.profile import normalise_name
from gammon.projections.summary import SUMMARY_EVENT_TYPES, ScoreTree
from gammon.reports.read_issues import format_read_issue
from gammon.rules.position_record import PositionRecord

ID_LENGTH = 12
_ID_PATTERN = re.compile(r"[0-9a-z-]{1,40}")
_FIRST_GAME_VERSION = 3  # after match_started and match_described
_MAX_RATING = 10**6
_PLAY_TYPES = frozenset(list_event_types(lambda model: model.is_play))
_SUMMARY_TYPES = frozenset(SUMMARY_EVENT_TYPES)


class PreparedPosition(NamedTuple):
    record: PositionRecord
    note: str
    names: tuple[str, str]
    warnings: list[str]


class PreparedMatch(NamedTuple):
    """Its events are encoded, so that they pass cheaply from a worker process into the log."""

    id: str  # the file's Gammon ID, or else a digest of its content
    names: tuple[str, str]
    warnings: list[str]
    encoded_events: list[EncodedEvent]  # their player ids are not this history's
    index_rows: list[IndexRow]
    rollout_events: list[StoredEvent]
    is_lossless: bool
    is_encoding_assumed: bool
    has_standard_date: bool

    def decode_copy(self) -> MatchCopy:
        stored_events = [
            StoredEvent(version, time, decode_event(event_type, SCHEMA_VERSION, data.encode()))
            for version, (event_type, time, data) in enumerate(self.encoded_events, 1)
        ]
        return MatchCopy(
            self.id, stored_events, self.names, self.is_lossless, self.is_encoding_assumed
        )


def prepare_position(position: ImportedPosition) -> PreparedPosition:
    """Raises GammonError if `position` is invalid."""
    position.position_record.validate()
    warnings: list[str] = []
    note = _clean_note(position.comment, warnings)
    return PreparedPosition(position.position_record, note, position.names, warnings)


def prepare_match(record: MatchRecord, is_encoding_assumed: bool) -> PreparedMatch:
    """Raises GammonError if `record` is invalid."""
    warnings = list(map(format_read_issue, record.issues))
    record.names = _clean_names(record.names, warnings)
    stored_events = record.events or _build_stream(record, warnings)
    encoded_events = [
        (event.type, time, encode_event(event))
        for _, time, event in stored_events
        if event.type != "match_absorbed"  # always last, and true only of the exporting history
    ]
    has_id = _ID_PATTERN.fullmatch(record.gammon_id) and record.gammon_id not in RESERVED_STREAMS
    match_id = record.gammon_id if has_id else _hash_match(record, encoded_events)
    summary_events = (entry for entry in stored_events if entry.event.type in _SUMMARY_TYPES)
    return PreparedMatch(
        match_id,
        record.names,
        warnings,
        encoded_events,
        build_index_rows(ScoreTree(match_id, summary_events)),
        record.rollout_events,
        bool(record.events),
        is_encoding_assumed,
        record.metadata.has_standard_date,
    )


def hash_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:ID_LENGTH]


def _hash_match(record: MatchRecord, encoded_events: list[EncodedEvent]) -> str:
    """Digest what identifies a short match, so that a file has the same id in every history."""
    labels = *record.names, record.metadata.started, record.metadata.site_match_id
    play_data = [data for event_type, _, data in encoded_events if event_type in _PLAY_TYPES]
    return hash_text("\n".join([ascii(str(label).casefold()) for label in labels] + play_data))


def _build_stream(record: MatchRecord, warnings: list[str]) -> list[StoredEvent]:
    converted_match = convert_record(record)
    warnings += converted_match.warnings
    stream: list[Event] = [
        MatchStarted(terms=converted_match.config),
        _build_description(record.metadata, warnings),
        *converted_match.events,
        *(
            NoteWritten(
                at=_FIRST_GAME_VERSION + index, text=_clean_note(text, warnings), replaces=()
            )
            for index, text in converted_match.notes.items()
        ),
        *record.analyses,
    ]
    time = format_timestamp()
    return [StoredEvent(version, time, event) for version, event in enumerate(stream, 1)]


def _clean_note(text: str, warnings: list[str]) -> str:
    if len(text) > MAX_COMMENT_LENGTH:
        message = gettext("A comment was cut to the limit of {limit} characters.")
        warnings.append(message.format(limit=MAX_COMMENT_LENGTH))
    return _replace_surrogates(text[:MAX_COMMENT_LENGTH])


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
        if start_time.date() > date.today() + timedelta(days=1):  # in any time zone
            warnings.append(
                gettext("Its date, {date}, is in the future.").format(date=start_time.date())
            )
        return format_written_time(start_time if metadata.has_time else start_time.date())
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
