"""Reads Gammon's JSON Lines: for each match a header, then every event of its stream."""

import json
import re
from datetime import datetime
from typing import Any, Iterator, Optional

from pydantic import StrictInt, ValidationError
from pydantic.datetime_parse import parse_datetime

from gammon.errors import GammonError
from gammon.events.base import Id, Model, Name, format_validation_error
from gammon.events.codec import decode_event
from gammon.events.log import StoredEvent
from gammon.events.match import MatchStarted, PlayedIllegally
from gammon.events.profile import RESERVED_STREAMS
from gammon.events.rollouts import RolloutDiscarded, RolloutEnded, RolloutRequested, TrialsPlayed
from gammon.events.storage import FORMAT_VERSION
from gammon.events.times import format_timestamp, format_written_time
from gammon.formats.dates import is_storable_date
from gammon.formats.decoding import TextDecoder, decode_prefix
from gammon.formats.record import LineError, MatchRecord, ReadIssue
from gammon.i18n import gettext
from gammon.projections.timeline import Timeline
from gammon.rules.board import has_won

_SIGNATURE = re.compile(r'\{[^\n]*?"(?:gammon|type)"\s*:')
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_ROLLOUT_MODELS = RolloutRequested, TrialsPlayed, RolloutEnded, RolloutDiscarded
_EVENT_KEYS = {"type", "time", "data"}
_TURN_START_TYPES = ("game_started", "turn_ended", "double_taken", "position_set")


class _Header(Model):
    gammon: StrictInt  # the format version
    match: Id
    players: tuple[Name, Name]


class JsonLinesReader:
    has_signature = True

    def detect_format(self, data: bytes) -> bool:
        return bool(_SIGNATURE.match(decode_prefix(data)))

    def read_matches(self, data: bytes, decoder: TextDecoder) -> Iterator[MatchRecord]:
        replay: Optional[_Replay] = None
        for line_number, line in enumerate(decoder.iterate_lines(data), 1):
            if not (text := line.strip().strip("\ufeff\x1a")):
                continue
            try:
                fields = _parse_object(text)
                if replay and "gammon" not in fields:
                    replay.add_event(fields)
                    continue
                previous_replay, replay = replay, _Replay(_parse_header(fields), line_number)
            except GammonError as error:
                raise LineError(line_number, str(error)) from error
            if previous_replay:
                yield previous_replay.get_record()
        if replay:
            yield replay.get_record()


READER = JsonLinesReader()


def _parse_object(text: str) -> dict[str, Any]:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise GammonError(gettext("this is not a whole line of JSON.")) from error
    if not isinstance(fields, dict):
        raise GammonError(gettext("this is not a Gammon event."))
    return fields


def _parse_header(fields: dict[str, Any]) -> _Header:
    if isinstance(fields.get("gammon"), int) and fields["gammon"] > FORMAT_VERSION:
        raise GammonError(gettext("it comes from a newer Gammon; upgrade to import it."))
    try:
        header = _Header.parse_obj(fields)
    except ValidationError as error:
        raise GammonError(
            gettext("this is not the header of a Gammon match ({cause}).").format(
                cause=format_validation_error(error)
            )
        ) from error
    if header.match in RESERVED_STREAMS:
        raise GammonError(gettext("{id} is not the id of a match.").format(id=header.match))
    return header


class _Replay:
    """Folds the events of one match to validate their consistency."""

    def __init__(self, header: _Header, line_number: int) -> None:
        self._schema_version = header.gammon
        self._timeline = Timeline(header.match)
        self._record = MatchRecord(header.players, gammon_id=header.match, line_number=line_number)
        self._last_time: tuple[object, str] = (self, "")  # as written, and as stored

    def add_event(self, fields: dict[str, Any]) -> None:
        if fields.keys() != _EVENT_KEYS or not isinstance(fields["type"], str):
            raise GammonError(gettext("an event needs exactly a type, a time and data."))
        started = fields["data"].get("started") if isinstance(fields["data"], dict) else None
        if started and not _DATE.fullmatch(str(started)):
            fields["data"]["started"] = format_written_time(_parse_time(started))
        try:
            data = json.dumps(fields["data"]).encode()
            event = decode_event(fields["type"], self._schema_version, data)
        except (ValueError, TypeError, RecursionError) as error:
            raise GammonError(
                gettext("this is not a Gammon event ({cause}).").format(cause=error)
            ) from error
        if self._timeline.version == 0 and not isinstance(event, MatchStarted):
            raise GammonError(gettext("a match begins with match_started."))
        if fields["time"] != self._last_time[0]:
            self._last_time = fields["time"], self._convert_event_time(fields["time"])
        stored_event = StoredEvent(self._timeline.version + 1, self._last_time[1], event)
        if isinstance(event, _ROLLOUT_MODELS):
            self._record.rollout_events.append(stored_event)
            return
        self._timeline.apply_events([stored_event])
        state = self._timeline.state
        if isinstance(event, PlayedIllegally) and not has_won(state.current_board):
            state.variant.validate(state.current_board)
        elif event.type in _TURN_START_TYPES:
            state.position.validate()
        self._record.events.append(stored_event)

    def get_record(self) -> MatchRecord:
        if not self._timeline.nodes or not self._timeline.state.game:
            raise LineError(self._record.line_number, gettext("the match has no games."))
        return self._record

    def _convert_event_time(self, value: Any) -> str:
        time, issue = _parse_time(value), ReadIssue("local_time", "")
        if not time.tzinfo and issue not in self._record.issues:
            self._record.issues.append(issue)
        has_fraction = time.microsecond or "." in str(value)  # formats 1 and 2 have whole seconds
        return format_timestamp(time) if has_fraction else format_written_time(time.astimezone())


def _parse_time(value: Any) -> datetime:
    """Parse `value` as ISO 8601 or Unix time; other tools write both formats."""
    try:
        time = parse_datetime(value)
    except (ValueError, TypeError, OverflowError):
        time = None
    if not time or not is_storable_date(time):
        message = gettext("`{text}` is not a time such as 2022-06-30T18:00:00Z.")
        raise GammonError(message.format(text=str(value)[:40]))
    return time
