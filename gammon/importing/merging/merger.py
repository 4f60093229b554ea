"""Computes the events that merge an imported match into its stored copies."""

from typing import Any, Callable, NamedTuple, Optional, Sequence

from gammon.events import match as events
from gammon.events.log import StoredEvent
from gammon.events.match_config import MatchConfig, PlayerConfig
from gammon.i18n import gettext
from gammon.importing.merging.descriptions import merge_descriptions
from gammon.importing.merging.editor import StreamEditor, collect_note_histories, list_other_tips
from gammon.importing.merging.identity import StoredCopy, get_trusted_start_time, have_other_origins
from gammon.importing.merging.lines import MergePolicy, merge_line
from gammon.importing.merging.names import PLACEHOLDER_NAMES, can_be_assumed, is_misdecoded
from gammon.importing.merging.outlines import Relation, build_outline, compare_games
from gammon.importing.merging.sides import swap_stream_sides
from gammon.importing.merging.trees import merge_tree
from gammon.importing.preparation import PreparedMatch
from gammon.projections.profile import COMPUTER, PlayerRegistry
from gammon.projections.timeline import Timeline

GetPlayerId = Callable[[str], str]  # by name; it adds the player if necessary


class _Source(NamedTuple):
    """An incoming stream, with its sides oriented like the stored match."""

    stored_events: Sequence[StoredEvent]
    timeline: Timeline

    @classmethod
    def from_events(cls, stored_events: Sequence[StoredEvent], is_swapped: bool) -> "_Source":
        stored_events = swap_stream_sides(stored_events) if is_swapped else stored_events
        return cls(stored_events, Timeline("", stored_events))


def assign_players(
    config: MatchConfig, names: tuple[str, str], get_player_id: GetPlayerId
) -> MatchConfig:
    """Return `config` with the local player ids for `names`."""
    seats = tuple(
        seat
        if seat.player == COMPUTER and seat.level
        else seat.copy(update={"player": get_player_id(name)})
        for seat, name in zip(config.seats, names)
    )
    return config.copy(update={"seats": seats})


class MatchMerger:
    def __init__(
        self, match: PreparedMatch, players: PlayerRegistry, get_player_id: GetPlayerId
    ) -> None:
        self._match = match
        self._players = players
        self._get_player_id = get_player_id

    def merge_copies(self, copies: list[StoredCopy]) -> list[StreamEditor]:
        """Return an editor for the first of `copies`, then one for each merged duplicate."""
        primary_copy, *duplicates = copies
        self._copy, self._is_swapped = primary_copy, primary_copy.is_swapped
        self._editor = StreamEditor(primary_copy.header.match, primary_copy.stored_events)
        self._merge_file()
        return [self._editor, *filter(None, map(self._merge_duplicate, duplicates))]

    def _merge_file(self) -> None:
        editor, match, header = self._editor, self._match, self._copy.header
        incoming_events = match.decode_events()
        if match.is_lossless and self._fast_forward_stream(incoming_events):
            return
        if match.header.is_played:
            self._is_swapped = False
        source = _Source.from_events(incoming_events, self._is_swapped)
        if not match.header.is_played:
            policy = MergePolicy(
                self._merge_config(source.timeline),
                replaces_games=header.is_legacy and not match.header.is_legacy,
                may_replace_results=not match.header.is_legacy,
                is_own_export=not match.is_lossless and header.match == match.gammon_id,
            )
            self._merge_lines(source, policy)
        elif header.is_played:
            merge_tree(editor, source.timeline, source.stored_events)
        else:
            self._replace_with_played_match(source)
        self._merge_description(source.timeline)
        editor.merge_removals(source.stored_events)

    def _fast_forward_stream(self, incoming_events: list[StoredEvent]) -> bool:
        """Append the suffix of `incoming_events` if one stream is a prefix of the other."""
        stored_events = self._editor.stored_events
        is_prefix = not self._is_swapped and all(
            stored_event.event is incoming_event.event or stored_event.event == incoming_event.event
            for stored_event, incoming_event in zip(stored_events[1:], incoming_events[1:])
        )
        remaining_events = incoming_events[len(stored_events) :]
        if not is_prefix or any(
            isinstance(stored_event.event, events.MatchCorrected)
            for stored_event in remaining_events
        ):
            return False
        if self._match.header.is_played != self._copy.header.is_played:
            return False
        for _, time, event in remaining_events:
            self._editor.append_event(event, time)
        return True

    def _merge_lines(self, source: _Source, policy: MergePolicy) -> None:
        notes = collect_note_histories(source.stored_events)
        for tip in (None, *list_other_tips(source.timeline)):
            merge_line(self._editor, source.timeline, notes, policy, tip)

    def _replace_with_played_match(self, source: _Source) -> None:
        """Replace the events parsed from an export with the original events in `source`."""
        editor = self._editor
        previous_source = _Source.from_events(editor.stored_events, self._copy.is_swapped)
        config = assign_players(
            source.timeline.state.config, self._match.names, self._get_player_id
        )
        editor.replace_root(config)
        merge_tree(editor, source.timeline, source.stored_events)
        self._merge_lines(previous_source, MergePolicy(config))

    def _merge_config(self, incoming_timeline: Timeline) -> MatchConfig:
        stored_timeline = self._editor.timeline
        config, incoming_config = stored_timeline.state.config, incoming_timeline.state.config
        if self._copy.header.is_played or self._match.header.is_legacy:
            return config
        names = self._match.names[::-1] if self._is_swapped else self._match.names
        changes: dict[str, Any] = {
            "seats": tuple(map(self._merge_player, config.seats, names)),
            "setup": config.setup or incoming_config.setup,
        }
        is_header_misparsed = self._copy.header.is_legacy or self._match.point_limit
        extra_game_count = incoming_timeline.state.game - stored_timeline.state.game
        if extra_game_count > 0 or extra_game_count == 0 and is_header_misparsed:
            changes["length"] = incoming_config.length
        if self._copy.header.is_legacy and not any(
            node.event.type == "doubled" for node in stored_timeline.list_nodes()
        ):
            changes["doubling"] = incoming_config.doubling
        match_length = changes.get("length", config.length)
        changes["jacoby"] = (config.jacoby or incoming_config.jacoby) and not match_length
        if match_length != config.length and not self._match.point_limit:
            message = gettext("The length of the match was corrected from {old} to {new}.")
            self._editor.warnings.append(message.format(old=config.length, new=match_length))
        elif match_length != incoming_config.length:
            message = gettext("The file gives the length as {new}; the stored {old} is kept.")
            self._editor.warnings.append(
                message.format(old=match_length, new=incoming_config.length)
            )
        return config.copy(update=changes)

    def _merge_player(self, seat: PlayerConfig, name: str) -> PlayerConfig:
        stored_name = self._players.get_name(seat.player)
        is_same_player = self._players.find_imported_player(name) == self._players.resolve_id(
            seat.player
        )
        if is_same_player or name in PLACEHOLDER_NAMES:
            return seat
        if (
            seat.player == COMPUTER
            or stored_name in PLACEHOLDER_NAMES
            or self._is_decoded_better(name, stored_name)
        ):
            message = gettext("The player {old} was corrected to {new}.")
            self._editor.warnings.append(message.format(old=stored_name, new=name))
            return PlayerConfig(player=self._get_player_id(name))
        message = gettext("{new} in the file is taken to be {old}.")
        self._editor.warnings.append(message.format(old=stored_name, new=name))
        return seat

    def _is_decoded_better(self, name: str, stored_name: str) -> bool:
        """One assumed encoding replaces another only if Gammon 1.0.0 assumed it."""
        is_trusted = not self._match.is_encoding_assumed or (
            self._copy.header.is_legacy and can_be_assumed(stored_name)
        )
        return is_trusted and is_misdecoded(name, stored_name)

    def _merge_description(self, incoming_timeline: Timeline) -> None:
        stored_timeline, match, header = self._editor.timeline, self._match, self._copy.header
        if match.header.is_legacy:
            return
        start_time = get_trusted_start_time(header, match.has_standard_date)
        stored_description = stored_timeline.description or events.MatchDescribed(
            started=start_time
        )
        if self._is_swapped != self._copy.is_swapped:
            stored_description = stored_description.copy(
                update={"ratings": stored_description.ratings[::-1]}
            )
        incoming_description = incoming_timeline.description or events.MatchDescribed(
            started=incoming_timeline.start_time
        )
        if header.is_played:  # its own events give the time
            incoming_description = incoming_description.copy(update={"started": None})
        merged_description = merge_descriptions(
            stored_description, incoming_description, not match.is_encoding_assumed
        )
        if header.is_legacy or merged_description != (
            stored_timeline.description or stored_description
        ):
            self._editor.append_event(merged_description)

    def _merge_duplicate(self, duplicate: StoredCopy) -> Optional[StreamEditor]:
        """Move the games and notes of another stored copy into the match, and remove that copy."""
        editor, stored_timeline = self._editor, self._editor.timeline
        source = _Source.from_events(
            duplicate.stored_events, duplicate.is_swapped != self._is_swapped
        )
        if duplicate.header.is_played or source.timeline.is_removed or stored_timeline.is_removed:
            return None
        if (
            duplicate.header.length != stored_timeline.state.config.length
            and not duplicate.header.is_legacy
        ):
            return None
        if not self._is_part_of_match(duplicate, source.timeline):
            return None
        self._merge_lines(source, MergePolicy(stored_timeline.state.config))
        if stored_timeline.description and source.timeline.description:
            description = merge_descriptions(
                stored_timeline.description, source.timeline.description
            )
            if description != stored_timeline.description:
                editor.append_event(description)
        message = gettext("Match {id} was another copy of this match, so it has been removed.")
        editor.warnings.append(message.format(id=duplicate.header.match))
        duplicate_editor = StreamEditor(duplicate.header.match, duplicate.stored_events)
        # An empty line, because the dice statistics count the rolls of a removed match.
        duplicate_editor.replace_root(duplicate_editor.timeline.state.config)
        duplicate_editor.append_event(
            events.GameStarted(by="auto", game=1, score=(0, 0), crawford=False)
        )
        duplicate_editor.append_event(events.MatchRemoved())
        return duplicate_editor

    def _is_part_of_match(self, duplicate: StoredCopy, timeline: Timeline) -> bool:
        """Return whether `duplicate` is compatible; a short file can match distinct matches."""
        stored_timeline = self._editor.timeline
        outline, match_length = build_outline(stored_timeline), stored_timeline.state.config.length
        stored_header = duplicate.header._replace(
            started=stored_timeline.start_time,
            source_id=stored_timeline.description.source_id
            if stored_timeline.description
            else None,
        )
        header = duplicate.header._replace(started=get_trusted_start_time(duplicate.header))
        relations = [
            compare_games(outline[game_number], game, match_length)
            for game_number, game in build_outline(timeline).items()
            if game_number in outline
        ]
        may_be_misparsed = header.is_legacy and len(relations) > 1
        return not have_other_origins(stored_header, header) and all(
            relation is Relation.COMPATIBLE
            or may_be_misparsed
            and relation is Relation.OTHER_RESULT
            for relation in relations
        )
