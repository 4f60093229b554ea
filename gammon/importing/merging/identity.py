"""Identifies the stored matches that are duplicates of an imported match.

Short matches can have equal moves by chance, so their names and times must also match.
"""

import functools
import itertools
from datetime import timedelta
from typing import Iterator, NamedTuple, Optional

from gammon.errors import GammonError
from gammon.events.log import EventLog, StoredEvent, parse_local_time
from gammon.formats.dates import UNKNOWN_TIME
from gammon.formats.record import MAX_GAME_COUNT, MAX_SESSION_ACTION_COUNT, MONEY_GAME_LIMITS
from gammon.importing.merging.index import MatchHeader, find_candidates, load_header
from gammon.importing.merging.names import is_same_name, is_similar_name
from gammon.importing.merging.outlines import (
    Outline,
    Relation,
    build_outline,
    compare_games,
    count_shared_actions,
)
from gammon.importing.merging.sides import swap_stream_sides
from gammon.importing.preparation import PLAYED_ID_PATTERN, PreparedMatch
from gammon.projections.profile import PlayerRegistry
from gammon.projections.timeline import Timeline
from gammon.rules.scoring import add_points

LONG_MATCH_ACTION_COUNT = 20  # minimum count of equal actions that excludes coincidence
_MAX_ID_COUNT = 10
_TIME_TOLERANCE = timedelta(minutes=1)
_TIME_ZONE_TOLERANCE = timedelta(hours=14)


class StoredCopy(NamedTuple):
    """A stored duplicate of the imported match."""

    header: MatchHeader
    stored_events: list[StoredEvent]
    is_swapped: bool  # its White is the file's Black
    is_exact: bool  # no game differs
    is_removed: bool


def find_stored_copies(
    log: EventLog, players: PlayerRegistry, match: PreparedMatch
) -> list[StoredCopy]:
    """Return the stored copies of `match`, best first. Parts may be stored separately."""
    headers = find_candidates(log, match.fingerprint)
    if original_header := load_header(log, match.gammon_id):
        headers = [original_header, *(header for header in headers if header != original_header)]
    comparer = _Comparer(log, players, match)
    stored_copies = list(filter(None, map(comparer.compare_match, headers)))
    return sorted(
        stored_copies,
        key=lambda stored_copy: (
            stored_copy.header.match != match.gammon_id,
            not stored_copy.is_exact,
            stored_copy.is_removed,
            not stored_copy.header.is_played,
            -len(stored_copy.stored_events),
        ),
    )


def may_be_same_match(first_match: PreparedMatch, second_match: PreparedMatch) -> bool:
    """Compare `first_match` and `second_match` without the index. There are no false negatives."""
    if first_match.id in (second_match.id, second_match.gammon_id):
        return True
    if not (first_match.header.is_legacy or second_match.header.is_legacy) and have_other_origins(
        first_match.header, second_match.header, _TIME_ZONE_TOLERANCE
    ):
        return False
    return (
        any(
            key.startswith(other_key) or other_key.startswith(key)
            for key in first_match.fingerprint.opening_keys
            for other_key in second_match.fingerprint.opening_keys
        )
        or max(first_match.header.first_game, second_match.header.first_game) > 1
    )


def get_trusted_start_time(header: MatchHeader, has_standard_date: bool = True) -> Optional[str]:
    """Return `header.started`, or None if it may be the import time stored by Gammon 1.0.0."""
    if header.is_legacy and not (has_standard_date and (header.started or "").endswith(":00Z")):
        return None
    return header.started


@functools.lru_cache(maxsize=1024)
def is_date_only(timestamp: str) -> bool:
    return parse_local_time(timestamp).time() == UNKNOWN_TIME


def have_other_origins(
    first_header: MatchHeader, second_header: MatchHeader, tolerance: timedelta = _TIME_TOLERANCE
) -> bool:
    """Return whether the source ids or start times of the two headers conflict."""
    if first_header.source_id and second_header.source_id:
        if first_header.source_id != second_header.source_id:
            return True
        tolerance = _TIME_ZONE_TOLERANCE
    if (
        not first_header.started
        or not second_header.started
        or first_header.started == second_header.started
    ):
        return False
    if is_date_only(first_header.started) or is_date_only(second_header.started):
        tolerance = _TIME_ZONE_TOLERANCE
    return (
        abs(parse_local_time(first_header.started) - parse_local_time(second_header.started))
        >= tolerance
    )


class _Comparer:
    def __init__(self, log: EventLog, players: PlayerRegistry, match: PreparedMatch) -> None:
        self._log = log
        self._players = players
        self._match = match
        self._header = match.header._replace(started=get_trusted_start_time(match.header))
        self._player_ids = [players.find_imported_player(name) for name in match.names]
        self._timelines: dict[bool, Timeline] = {}

    def compare_match(self, header: MatchHeader) -> Optional[StoredCopy]:
        may_be_long = self._match.header.roll_count >= LONG_MATCH_ACTION_COUNT // 2
        orientations = list(self._list_orientations(header, may_be_long))
        if not orientations or _exceeds_session_limits(header, self._header):
            return None
        try:
            stored_events = list(self._log.read_stream(header.match))
            timeline = Timeline(header.match, stored_events)
        except GammonError:
            return None  # a corrupt match cannot be merged
        if timeline.root > 1 and timeline.head == timeline.root + 1:
            return None  # emptied when it was merged into another copy
        if header.is_played and self._header.is_played:
            is_same = self._is_same_played_match(timeline)
            return (
                StoredCopy(header, stored_events, False, True, timeline.is_removed)
                if is_same
                else None
            )
        outline = build_outline(timeline)
        for is_swapped in orientations:
            relations = self._compare_outlines(header, outline, is_swapped)
            if relations is not None:
                is_exact = relations <= {Relation.COMPATIBLE}
                return StoredCopy(header, stored_events, is_swapped, is_exact, timeline.is_removed)
        return None

    def _list_orientations(self, header: MatchHeader, is_long: bool) -> Iterator[bool]:
        """Yield each `is_swapped` value for which the metadata of `header` matches."""
        is_original = header.match == self._match.gammon_id
        if is_original and header.is_played:
            yield False
            return
        # An id that was only adopted from another file does not override the names.
        is_original = is_original and not PLAYED_ID_PATTERN.fullmatch(header.match)
        for is_swapped in (False, True):
            if (is_original or self._have_same_players(header, is_swapped, is_long)) and (
                self._have_same_origin(header, is_long)
            ):
                yield is_swapped

    def _have_same_origin(self, header: MatchHeader, is_long: bool) -> bool:
        start_time = get_trusted_start_time(header, self._match.has_standard_date)
        tolerance = _TIME_ZONE_TOLERANCE if is_long else _TIME_TOLERANCE
        if have_other_origins(header._replace(started=start_time), self._header, tolerance):
            return False
        is_same_length = header.length in (self._header.length, self._match.point_limit or None)
        is_dated = bool(start_time and self._header.started)
        if header.is_played or self._header.is_played:
            return is_same_length and (is_long or is_dated)
        if is_dated and not header.length and self._header.length in MONEY_GAME_LIMITS:
            return True  # another program converted Galaxy's file, and kept its header
        return is_same_length or is_long or self._has_same_source(header)

    def _has_same_source(self, header: MatchHeader) -> bool:
        """An id counts only with a date, since anonymised files share one."""
        is_dated = bool(header.started and self._header.started)
        return is_dated and bool(header.source_id) and header.source_id == self._header.source_id

    def _have_same_players(self, header: MatchHeader, is_swapped: bool, is_long: bool) -> bool:
        stored_ids = (header.black, header.white) if is_swapped else (header.white, header.black)
        compare_names = is_similar_name if is_long else is_same_name
        return all(
            self._players.resolve_id(stored_id) == player_id
            or compare_names(self._players.get_name(stored_id), name)
            for stored_id, player_id, name in zip(stored_ids, self._player_ids, self._match.names)
        )

    def _is_same_played_match(self, timeline: Timeline) -> bool:
        """A played match has another id only where it was first imported from another format."""
        incoming_timeline = self._get_timeline(False)
        config, incoming_config = timeline.state.config, incoming_timeline.state.config
        if config.copy(update={"seats": incoming_config.seats}) != incoming_config:
            return False
        has_own_id = timeline.id in itertools.islice(self._match.generate_ids(), _MAX_ID_COUNT)
        return has_own_id or timeline.root > 1 or incoming_timeline.root > 1

    def _compare_outlines(
        self, header: MatchHeader, outline: Outline, is_swapped: bool
    ) -> Optional[set[Relation]]:
        """Return the relations of the common games, or None if the matches are distinct."""
        incoming_outline = build_outline(self._get_timeline(is_swapped))
        game_pairs = [
            (game, incoming_outline[game_number])
            for game_number, game in outline.items()
            if game_number in incoming_outline
        ]
        shared_count = sum(count_shared_actions(*game_pair) for game_pair in game_pairs)
        is_long = shared_count >= LONG_MATCH_ACTION_COUNT
        if is_swapped not in self._list_orientations(header, is_long):
            return None
        is_original = header.match == self._match.gammon_id
        relations = {compare_games(*game_pair, self._header.length) for game_pair in game_pairs}
        if not game_pairs:
            is_same = (
                is_original
                or self._has_same_source(header)
                or _is_continued(outline, incoming_outline)
                or _is_continued(incoming_outline, outline)
            )
        elif Relation.DIVERGENT in relations:
            has_same_dice = all(
                first_game.rolls[:1] == second_game.rolls[:1]
                for first_game, second_game in game_pairs
            )
            is_dated = bool(header.started and self._header.started)
            is_same = has_same_dice and (is_original or is_long and is_dated)
        elif is_long or is_original:
            is_same = True
        else:
            allowed_relations = {Relation.COMPATIBLE}
            if header.is_legacy or self._header.is_legacy or self._has_same_source(header):
                allowed_relations.add(Relation.OTHER_RESULT)
            is_same = relations <= allowed_relations and all(
                first_game.start.score == second_game.start.score
                and (
                    first_game.required_action_count == second_game.required_action_count
                    or not (first_game.result and second_game.result)
                )
                for first_game, second_game in game_pairs
                if first_game.actions or first_game.result
                if second_game.actions or second_game.result
            )
        return relations if is_same else None

    def _get_timeline(self, is_swapped: bool) -> Timeline:
        if is_swapped not in self._timelines:
            stored_events = self._match.decode_events()
            self._timelines[is_swapped] = Timeline(
                self._match.id, swap_stream_sides(stored_events) if is_swapped else stored_events
            )
        return self._timelines[is_swapped]


def _exceeds_session_limits(first_header: MatchHeader, second_header: MatchHeader) -> bool:
    """Return whether merging the two matches would exceed the session size limits."""
    earlier_part, later_part = sorted(
        (first_header, second_header), key=lambda header: header.first_game
    )
    return earlier_part.last_game < later_part.first_game and (
        later_part.last_game - earlier_part.first_game >= MAX_GAME_COUNT
        or earlier_part.roll_count + later_part.roll_count > MAX_SESSION_ACTION_COUNT // 2
    )


def _is_continued(earlier_part: Outline, later_part: Outline) -> bool:
    last_game = earlier_part[max(earlier_part)]
    next_game = later_part.get(last_game.start.game + 1)
    if not last_game.result or not next_game:
        return False
    score = add_points(last_game.start.score, last_game.result.winner, last_game.result.points)
    return next_game.start.score == score
