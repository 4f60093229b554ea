"""Finds each match's stored copies and appends to the log, both in one transaction."""

import time
from dataclasses import replace

from gammon.analysis.collections import (
    add_imported_positions,
    list_saved_versions,
    relink_saved_positions,
)
from gammon.analysis.rollout_exchange import import_rollout_events, list_match_rollout_events
from gammon.errors import GammonError
from gammon.events.codec import SCHEMA_VERSION, decode_event, encode_event
from gammon.events.connection import StorageError
from gammon.events.log import EventLog
from gammon.events.match import MatchAbsorbed
from gammon.i18n import gettext
from gammon.importing.copies import MatchCopy
from gammon.importing.duplicates import find_candidate_ids, load_copies
from gammon.importing.identity import are_contradictory, identify_copy
from gammon.importing.index import IMPORT_INDEX, store_index_rows
from gammon.importing.loading import LoadedItem
from gammon.importing.merger import MatchMerger, merge_removals
from gammon.importing.note_merge import find_same_version
from gammon.importing.preparation import PreparedMatch, PreparedPosition, hash_text
from gammon.importing.repair import repair_match
from gammon.importing.report import FileReport, ImportReport
from gammon.play.profile import get_or_create_imported_player, record_import, unmerge_player
from gammon.projections.profile import PlayerRegistry
from gammon.projections.tables import update_projection, update_projections
from gammon.rules.variants import VARIANTS

MAX_TRANSACTION_SECONDS = 0.025  # a move in the window waits for the write lock
MAX_PENDING_MATCH_COUNT = 8
MAX_PENDING_POSITION_COUNT = 250
MAX_TABLE_DELAY_SECONDS = 1


class ImportStore:
    """Stores items in batches; call `commit_items` after the last."""

    def __init__(self, log: EventLog, report: ImportReport, position_collection: str) -> None:
        self._log = log
        self._report = report
        self._position_collection = position_collection
        self._players = PlayerRegistry(log)
        self._matches: list[tuple[PreparedMatch, FileReport]] = []
        self._positions: list[tuple[PreparedPosition, FileReport]] = []
        self._table_update_time = time.monotonic()

    def add_item(self, item: LoadedItem, file_report: FileReport) -> None:
        if isinstance(item, PreparedMatch):
            self._matches.append((item, file_report))
        else:
            self._positions.append((item, file_report))
        if (
            len(self._matches) >= MAX_PENDING_MATCH_COUNT
            or len(self._positions) >= MAX_PENDING_POSITION_COUNT
        ):
            self.commit_items()

    def commit_items(self) -> None:
        if self._positions:
            self._store_positions()
        while self._matches:
            update_projection(self._log, IMPORT_INDEX)  # without the lock, if it is far behind
            with self._log.begin_transaction():
                deadline = time.monotonic() + MAX_TRANSACTION_SECONDS
                self._players.load_new_events()
                self._store_next_match()
                while self._matches and time.monotonic() < deadline:
                    self._store_next_match()
        # Otherwise the window would have to project the whole import when it shows History.
        if time.monotonic() - self._table_update_time > MAX_TABLE_DELAY_SECONDS:
            update_projections(self._log)
            self._table_update_time = time.monotonic()

    def _store_positions(self) -> None:
        entries, self._positions = self._positions, []
        positions = [(item.record, item.note) for item, _ in entries]
        outcomes = add_imported_positions(self._log, positions, self._position_collection)
        for (item, file_report), outcome in zip(entries, outcomes):
            position = item.record.position  # unpickling has copied its variant
            position = position._replace(variant=VARIANTS[position.variant.name])
            self._report.positions.append(item.record._replace(position=position))
            self._report.position_count += outcome == "saved"
            self._report.known_count += outcome != "saved"
            if outcome == "removed":
                file_report.add_message(gettext("A position that you deleted stays deleted."))

    def _store_next_match(self) -> None:
        log, (match, file_report) = self._log, self._matches.pop(0)
        update_projection(log, IMPORT_INDEX)
        other_ids = find_candidate_ids(log, self._players, match.names, match.index_rows)
        other_ids.discard(match.id)
        if not (other_ids or match.is_lossless):  # the usual case needs no costly savepoint
            self._store_match(match, other_ids, file_report)
            return
        log.query_rows("SAVEPOINT next_match")
        try:
            self._store_match(match, other_ids, file_report)
        except StorageError:
            raise
        except GammonError as error:  # an edited file can be valid alone, but not fit the log
            log.query_rows("ROLLBACK TO next_match")
            self._players, file_report.failure = PlayerRegistry(log), str(error)
        log.query_rows("RELEASE next_match")

    def _store_match(
        self, match: PreparedMatch, other_ids: set[str], file_report: FileReport
    ) -> None:
        log, report = self._log, self._report
        merger = MatchMerger(self._players, self._get_player_id, file_report.add_message)
        last_position = log.get_last_position()
        if not other_ids and not log.get_stream_version(match.id):
            match_id, is_new = self._append_match(match, merger), True
            if not match.is_lossless:
                white, black = map(self._get_player_id, match.names)
                rows = [replace(row, white=white, black=black) for row in match.index_rows]
                store_index_rows(log, rows, last_position)
        elif not other_ids and self._is_stored_unchanged(match):
            match_id, is_new = match.id, False
        else:
            match_id, is_new = self._merge_match(match, other_ids, merger)
        if match.rollout_events:
            import_rollout_events(log, match_id, match.rollout_events)
        report.match_ids.append(match_id)
        if log.get_last_position() == last_position:
            report.known_count += 1
        else:
            (report.added_ids if is_new else report.updated_ids).append(match_id)

    def _is_stored_unchanged(self, match: PreparedMatch) -> bool:
        """Compare without decoding, which would take most of the time of a repeated import."""
        stored_data, new_data = (
            [data for _, _, data in encoded_events[1:]]
            for encoded_events in (self._log.read_encoded_events(match.id), match.encoded_events)
        )
        return stored_data == new_data

    def _append_match(self, match: PreparedMatch, merger: MatchMerger) -> str:
        """Store `match` as a new stream, and return its id."""
        match_id, encoded_events = match.id, list(match.encoded_events)
        while self._log.get_stream_version(match_id):  # it is corrupt, or of another variant
            match_id = hash_text(match_id)
        for index, (event_type, timestamp, data) in enumerate(encoded_events):
            if event_type in ("match_started", "match_corrected"):
                event = decode_event(event_type, SCHEMA_VERSION, data.encode())
                data = encode_event(merger.assign_players(event, match.names))
                encoded_events[index] = event_type, timestamp, data
        self._log.append_encoded_events(match_id, 0, encoded_events)
        if not match.index_rows[0].is_recorded:
            record_import(self._log, match_id)
        self._separate_opponents(match.names, merger)
        return match_id

    def _merge_match(
        self, match: PreparedMatch, other_ids: set[str], merger: MatchMerger
    ) -> tuple[str, bool]:
        """Merge `match` and its stored copies into one; return its id, and whether it is new."""
        log, players, file = self._log, self._players, match.decode_copy()
        candidates = load_copies(log, players, {match.id, *other_ids})
        for candidate in candidates:
            repair_match(log, merger, candidate, file, match.has_standard_date)
            candidate.names = players.get_player_names(candidate.config)
            candidate.save_events(log)
        matches = [
            (candidate, aligned_file)
            for candidate in candidates
            if (aligned_file := identify_copy(players, candidate, file))
        ]
        matches.sort(key=lambda pair: _rank_copy(*pair))
        is_new = not matches or not _can_hold_copy(*matches[0])
        if is_new:
            target = MatchCopy.load_match(log, players, self._append_match(match, merger))
            for copy, _ in matches[:1]:
                merge_removals(target, copy)
        else:
            target, aligned_file = matches.pop(0)
            merger.merge_copy(target, aligned_file)
            merge_removals(target, aligned_file)
        for copy, _ in matches:
            self._absorb_copy(target, copy, merger)
        target.save_events(log)
        if target.timeline.is_removed:
            message = gettext("Match {id} is among the removed matches in History.")
            merger.add_message(message.format(id=target.id))
        return target.id, is_new

    def _absorb_copy(self, target: MatchCopy, copy: MatchCopy, merger: MatchMerger) -> None:
        """A short or partial file can fit two different matches, so they are compared again."""
        log, report = self._log, self._report
        aligned_copy = copy.config.is_recorded and identify_copy(self._players, target, copy)
        if not aligned_copy or not _can_hold_copy(target, aligned_copy):
            return
        if target.timeline.is_removed and not copy.timeline.is_removed:
            return
        merger.merge_copy(target, aligned_copy)
        target.save_events(log)
        copy.append_events([MatchAbsorbed(into=target.id)])
        copy.save_events(log)
        import_rollout_events(log, target.id, list_match_rollout_events(log, copy.id))
        versions = {
            version: find_same_version(target, aligned_copy, version)
            for version in list_saved_versions(log, copy.id) & copy.timeline.nodes.keys()
        }
        relink_saved_positions(log, copy.id, target.id, versions)
        report.added_ids = [match_id for match_id in report.added_ids if match_id != copy.id]
        for match_ids in (report.match_ids, report.updated_ids):
            match_ids[:] = [target.id if each_id == copy.id else each_id for each_id in match_ids]
        message = gettext("Match {id} was another copy of this match, and has joined it.")
        merger.add_message(message.format(id=copy.id))

    def _get_player_id(self, name: str) -> str:
        player_id = self._players.find_imported_player(name)
        if not player_id:
            player_id = get_or_create_imported_player(self._log, self._players, name)
            self._players.load_new_events()
        return player_id

    def _separate_opponents(self, names: tuple[str, str], merger: MatchMerger) -> None:
        """Undo a merge of the players `names`, which would make one player both sides."""
        players = self._players
        player_ids = set(filter(None, map(players.find_imported_player, names)))
        for player_id in sorted(player_ids):
            resolved_ids = set(map(players.resolve_id, player_ids))
            if len(resolved_ids) < len(player_ids) and player_id not in resolved_ids:
                unmerge_player(self._log, players, player_id)
                players.load_new_events()
                message = gettext("{white} and {black} play each other, so their merge was undone.")
                merger.add_message(message.format(white=names[0], black=names[1]))


def _rank_copy(copy: MatchCopy, file: MatchCopy) -> tuple[object, ...]:
    """Sort first the copy that is to receive `file` and absorb the others."""
    return (
        not _can_hold_copy(copy, file),
        copy.timeline.is_removed,
        copy.config.is_recorded,
        copy.id != file.id,
        are_contradictory(copy, file),
        -copy.timeline.version,
    )


def _can_hold_copy(stored: MatchCopy, incoming: MatchCopy) -> bool:
    """An import cannot become the original of another id, nor gain games before its game 1."""
    if not stored.config.is_recorded or stored.id == incoming.id:
        return True
    return incoming.config.is_recorded and min(incoming.games) > 0
