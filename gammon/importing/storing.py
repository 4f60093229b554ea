"""Appends prepared matches to the log, in short transactions that limit write lock contention."""

import time
from typing import Iterator, NamedTuple, Sequence

from gammon.events.codec import SCHEMA_VERSION, decode_event, encode_event
from gammon.events.log import EncodedEvent, EventLog, VersionConflictError
from gammon.events.match import MatchCorrected, MatchStarted
from gammon.i18n import gettext
from gammon.importing.merging.editor import StreamEditor
from gammon.importing.merging.identity import StoredCopy, find_stored_copies, may_be_same_match
from gammon.importing.merging.index import IMPORT_INDEX, find_same_openings, load_header
from gammon.importing.merging.merger import MatchMerger, assign_players
from gammon.importing.preparation import PreparedMatch
from gammon.importing.report import FileReport, ImportReport
from gammon.play.profile import get_or_create_imported_player, merge_players, record_import
from gammon.projections.profile import PlayerRegistry
from gammon.projections.tables import update_projection, update_projections

MAX_BATCH_EVENT_COUNT = 4000  # about 25 ms under the write lock
MAX_BATCH_MATCH_COUNT = 25
MAX_TABLE_DELAY_SECONDS = 1


class _PendingMatch(NamedTuple):
    match: PreparedMatch
    file_report: FileReport


class MatchStore:
    """Stores new matches in batched transactions; call `flush_matches` after the last match."""

    def __init__(self, log: EventLog, report: ImportReport) -> None:
        self._log = log
        self._report = report
        self._players = PlayerRegistry(log)
        self._pending_matches: list[_PendingMatch] = []
        self._last_table_update_time = time.monotonic()
        update_projection(log, IMPORT_INDEX)

    def store_match(self, match: PreparedMatch, file_report: FileReport) -> None:
        event_count = sum(len(entry.match.encoded_events) for entry in self._pending_matches)
        if (
            event_count + len(match.encoded_events) > MAX_BATCH_EVENT_COUNT
            or len(self._pending_matches) >= MAX_BATCH_MATCH_COUNT
            or any(may_be_same_match(entry.match, match) for entry in self._pending_matches)
        ):
            self.flush_matches()
        if any(self._is_stored_unchanged(match, match_id) for match_id in match.preferred_ids):
            self._report.known_count += 1
        elif stored_copies := find_stored_copies(self._log, self._players, match):
            self._merge_match(match, stored_copies, file_report)
        else:
            if other_id := find_same_openings(self._log, match.fingerprint):
                message = gettext(
                    "It begins with the same rolls as match {id}, but its players, date, id or "
                    "plays differ, so both are kept."
                )
                file_report.add_message(message.format(id=other_id))
            self._pending_matches.append(
                _PendingMatch(match._replace(id=self._allocate_id(match)), file_report)
            )

    def flush_matches(self) -> None:
        pending, self._pending_matches = self._pending_matches, []
        if not pending:
            return
        remaining_batches, conflicts = [], []
        with self._log.begin_transaction():
            for match, file_report in pending:
                if self._log.get_stream_version(match.id):  # another import stored it concurrently
                    conflicts.append(_PendingMatch(match, file_report))
                    continue
                first_batch, *later_batches = _split_batches(self._assign_players(match))
                self._log.append_encoded_events(match.id, 0, first_batch)
                if match.header.is_played:
                    record_import(self._log, match.id)
                remaining_batches.append((match.id, len(first_batch), later_batches))
        for match_id, version, batches in remaining_batches:
            self._append_batches(match_id, version, batches)
            self._report.added_ids.append(match_id)
        self._update_tables()
        for conflict in conflicts:
            self.store_match(*conflict)
        self.flush_matches()

    def _update_tables(self) -> None:
        update_projection(self._log, IMPORT_INDEX)
        # Otherwise the window would have to project the whole import when it shows History.
        if time.monotonic() - self._last_table_update_time > MAX_TABLE_DELAY_SECONDS:
            update_projections(self._log)
            self._last_table_update_time = time.monotonic()

    def _get_player_id(self, name: str) -> str:
        player_id = self._players.find_imported_player(name)
        if not player_id:
            player_id = get_or_create_imported_player(self._log, self._players, name)
            self._players.load_new_events()
        return player_id

    def _is_stored_unchanged(self, match: PreparedMatch, match_id: str) -> bool:
        """Return whether the stream `match_id` equals `match`, without replaying the events."""
        header = load_header(self._log, match_id)
        if not header or match.is_lossless:
            return False
        player_ids = tuple(map(self._players.find_imported_player, match.names))
        rows = self._log.query_rows(
            "SELECT data FROM events WHERE stream = ? AND version > 1 ORDER BY version", [match_id]
        )
        return (header.white, header.black) == player_ids and rows == [
            (data,) for _, _, data in match.encoded_events[1:]
        ]

    def _allocate_id(self, match: PreparedMatch) -> str:
        pending_ids = {pending.match.id for pending in self._pending_matches}
        return next(
            match_id
            for match_id in match.generate_ids()
            if match_id not in pending_ids and not self._log.get_stream_version(match_id)
        )

    def _assign_players(self, match: PreparedMatch) -> list[EncodedEvent]:
        encoded_events = list(match.encoded_events)
        for index, (event_type, timestamp, data) in enumerate(match.encoded_events):
            if event_type in ("match_started", "match_corrected"):
                event = decode_event(event_type, SCHEMA_VERSION, data.encode())
                assert isinstance(event, (MatchStarted, MatchCorrected))
                name, config = (
                    ("terms", event.terms)
                    if isinstance(event, MatchStarted)
                    else ("config", event.config)
                )
                config = assign_players(config, match.names, self._get_player_id)
                encoded_events[index] = (
                    event_type,
                    timestamp,
                    encode_event(event.copy(update={name: config})),
                )
        return encoded_events

    def _merge_match(
        self, match: PreparedMatch, stored_copies: list[StoredCopy], file_report: FileReport
    ) -> None:
        editors = MatchMerger(match, self._players, self._get_player_id).merge_copies(stored_copies)
        try:
            for editor in editors:
                self._append_edits(editor)
        except VersionConflictError:  # a window changed the match concurrently
            update_projection(self._log, IMPORT_INDEX)
            self.store_match(match, file_report)
            return
        timeline = editors[0].timeline
        if stored_copies[0].header.is_legacy and not match.header.is_legacy:
            self._merge_equivalent_players(match, file_report)
        for warning in editors[0].warnings:
            file_report.add_message(warning)
        if timeline.is_removed:
            message = gettext("Match {id} is among the removed matches in History.")
            file_report.add_message(message.format(id=timeline.id))
        if any(editor.new_events for editor in editors):
            self._report.updated_ids.append(timeline.id)
            self._update_tables()
        else:
            self._report.known_count += 1

    def _merge_equivalent_players(self, match: PreparedMatch, file_report: FileReport) -> None:
        """Gammon 1.0.0 stored some spellings of one name, such as Turkish ones, as two players."""
        player_ids = list(filter(None, map(self._players.find_imported_player, match.names)))
        for player_id in player_ids:
            for other_id in self._players.list_equivalent_players(player_id):
                if other_id not in player_ids:
                    old_name, new_name = map(self._players.get_name, (other_id, player_id))
                    merge_players(self._log, self._players, other_id, player_id)
                    self._players.load_new_events()
                    message = gettext("The player {old} was corrected to {new}.")
                    file_report.add_message(message.format(old=old_name, new=new_name))

    def _append_edits(self, editor: StreamEditor) -> None:
        """Append `editor.new_events` atomically: a partial correction would omit games."""
        if editor.new_events:
            self._log.append_stored_events(
                editor.timeline.id, len(editor.stored_events), editor.new_events
            )

    def _append_batches(
        self, match_id: str, version: int, batches: Sequence[Sequence[EncodedEvent]]
    ) -> None:
        for batch in batches:
            self._log.append_encoded_events(match_id, version, batch)
            version += len(batch)


def _split_batches(encoded_events: list[EncodedEvent]) -> Iterator[list[EncodedEvent]]:
    """Split `encoded_events` at game boundaries, so that an interrupted import is resumable."""
    start_index = 0
    if len(encoded_events) > MAX_BATCH_EVENT_COUNT:
        for index, (event_type, _, _) in enumerate(encoded_events):
            if event_type == "game_started" and index - start_index >= MAX_BATCH_EVENT_COUNT:
                yield encoded_events[start_index:index]
                start_index = index
    yield encoded_events[start_index:]
