"""Unites two lossless copies of a match that was played in Gammon, event by event."""

from collections import Counter
from typing import Callable, Iterator, NamedTuple

from gammon.events import match as events
from gammon.events.codec import encode_event
from gammon.events.log import StoredEvent
from gammon.i18n import gettext
from gammon.importing.copies import MatchCopy
from gammon.importing.games import split_games
from gammon.importing.note_merge import merge_revisions
from gammon.projections.actions import list_actions
from gammon.projections.timeline import Timeline


class _Fact(NamedTuple):
    """An event that both copies must hold. Moves of the head, except undos, are only navigation."""

    key: int  # equal for the same event in any copy
    head: int
    stored_event: StoredEvent


def unite_trees(stored: MatchCopy, incoming: MatchCopy, add_message: Callable[[str], None]) -> None:
    """Add the lines, undos, help, corrections and notes that `stored` lacks, with their times."""
    timeline, source = stored.timeline, incoming.timeline
    keys: dict[tuple[object, ...], int] = {}
    has_times = not _is_prefix(incoming, stored)  # another tool may have rewritten a file's times
    stored_facts = {fact.key: fact for fact in _iterate_facts(stored, keys, has_times)}
    stored_head, versions = timeline.head, {source.root: timeline.root}
    is_incoming_ahead = False
    for key, head, (version, time, event) in _iterate_facts(incoming, keys, has_times):
        if known_fact := stored_facts.pop(key, None):
            versions[version] = known_fact.stored_event.version
            continue
        assert isinstance(event, events.MatchEvent)
        is_incoming_ahead |= not event.is_help
        stored.move_head(versions[head])
        if event.is_game_event and (reading := source.nodes[version].clock_reading):
            stored.append_events([events.ClockRead(milliseconds=reading)], time)
        stored.append_events(
            [event.map_versions(lambda old: versions.get(old, timeline.root))], time
        )
        versions[version] = timeline.version
    is_stored_ahead = any(not fact.stored_event.event.is_help for fact in stored_facts.values())
    heads = stored_head, versions[source.head]
    if is_stored_ahead != is_incoming_ahead:
        stored.move_head(heads[is_incoming_ahead])
    else:
        stored.move_head(max(heads, key=lambda head: _rank_line(timeline, head)))
    if timeline.head == heads[1] and source.clock_reading > timeline.clock_reading:
        stored.append_events([events.ClockRead(milliseconds=source.clock_reading)])
    if is_stored_ahead and is_incoming_ahead and _are_divergent(timeline, *heads):
        add_message(
            gettext(
                "Play went on differently here and in the file. Both lines are kept, and Review "
                "shows the shorter as taken back."
            )
        )
    noted_versions = (version for version in source.note_histories if version in versions)
    targets = {version: timeline.resolve_version(versions[version]) for version in noted_versions}
    merge_revisions(stored, incoming, targets)


def _is_prefix(first: MatchCopy, second: MatchCopy) -> bool:
    first_events, second_events = (
        [event for _, _, event in copy.stored_events[copy.timeline.root :]]
        for copy in (first, second)
    )
    return first_events == second_events[: len(first_events)]


def _iterate_facts(
    copy: MatchCopy, keys: dict[tuple[object, ...], int], has_times: bool
) -> Iterator[_Fact]:
    """Yield the facts under the current root. `keys` numbers them, for all copies alike."""
    head = copy.timeline.root
    keys_by_version, counts = {head: -1}, Counter[tuple[object, ...]]()
    for stored_event in copy.stored_events[head:]:
        version, time, event = stored_event
        is_undo = isinstance(event, events.Undone) and event.to != head
        if event.is_game_event or event.is_help or is_undo or event.type == "line_corrected":
            data = encode_event(event) if event.is_game_event else ""  # others hold versions
            time = time.replace(".000", "") if has_times else ""
            identity = keys_by_version[head], event.type, data, time
            counts[identity] += 1
            keys_by_version[version] = keys.setdefault((*identity, counts[identity]), len(keys))
            yield _Fact(keys_by_version[version], head, stored_event)
        if event.is_game_event:
            head = version
        elif isinstance(event, (events.Undone, events.Redone, events.HeadMoved)):
            head = event.to


def _rank_line(timeline: Timeline, tip: int) -> tuple[object, ...]:
    """Prefer a line that was not corrected, then a finished one, then the longer, in any copy."""
    line = list(timeline.iterate_ancestors(tip))[:-1]
    return (
        all(timeline.resolve_version(node.version) == node.version for node in line),
        timeline.nodes[tip].state.finished,
        len(line),
        [(node.time, encode_event(node.event)) for node in line],
    )


def _are_divergent(timeline: Timeline, first_tip: int, second_tip: int) -> bool:
    first, second = (split_games(list_actions(timeline, tip)) for tip in (first_tip, second_tip))
    return any(
        map(lambda game, other: game.contradicts_game(other), first.values(), second.values())
    )
