"""Merges two copies of a match that was played in Gammon, event by event."""

from typing import Iterator, NamedTuple, Sequence

from gammon.events import match as events
from gammon.events.base import Event
from gammon.events.codec import encode_event
from gammon.events.log import StoredEvent
from gammon.i18n import gettext
from gammon.importing.merging.editor import StreamEditor, collect_note_histories, list_line_nodes
from gammon.projections.timeline import Timeline

_HELP_TYPES = ("hint_shown", "second_try_offered")


class _EventKey(NamedTuple):
    """Equal for the same event at the same point of a match, in any copy of it."""

    head_path_id: int
    type: str
    data: str


def merge_tree(
    editor: StreamEditor, incoming_timeline: Timeline, incoming_events: Sequence[StoredEvent]
) -> None:
    """Add the lines, take-backs, hints and notes that the stored match lacks."""
    stored_timeline = editor.timeline
    stored_head = stored_timeline.head
    stored_keys = {
        _get_event_key(editor, head, stored_event.event)
        for head, stored_event in _iterate_play_events(stored_timeline, editor.stored_events)
    }
    incoming_keys = set()
    version_map = {
        incoming_timeline.root: stored_timeline.root
    }  # incoming version -> stored version
    for head, (version, time, event) in _iterate_play_events(incoming_timeline, incoming_events):
        if isinstance(event, events.Undone):
            event = events.Undone(to=version_map[event.to], take_back=event.take_back)
        key = _get_event_key(editor, version_map[head], event)
        if isinstance(event, events.GameEvent):
            version_map[version] = editor.add_child(version_map[head], event, time)
        elif key not in stored_keys and key not in incoming_keys:
            editor.move_head(version_map[head])
            editor.append_event(event, time)
        incoming_keys.add(key)
    is_stored_ahead, is_incoming_ahead = (
        any(key.type not in _HELP_TYPES for key in keys)
        for keys in (stored_keys - incoming_keys, incoming_keys - stored_keys)
    )
    if is_stored_ahead == is_incoming_ahead:
        editor.move_head(_select_head(editor, stored_head, version_map[incoming_timeline.head]))
    else:
        editor.move_head(stored_head if is_stored_ahead else version_map[incoming_timeline.head])
    editor.prefer_current_line()
    current_versions = {node.version for node in incoming_timeline.iterate_ancestors()}
    for version, history in collect_note_histories(incoming_events).items():
        if version in current_versions:
            editor.merge_note(editor.get_preferred_version(version_map[version]), history)
        elif version in version_map:
            editor.merge_note(version_map[version], history)


def _iterate_play_events(
    timeline: Timeline, stored_events: Sequence[StoredEvent]
) -> Iterator[tuple[int, StoredEvent]]:
    """Yield (previous head, event) for each game, undo and help event after the root."""
    head = timeline.root
    for stored_event in stored_events[timeline.root :]:
        event = stored_event.event
        is_undo = isinstance(event, events.Undone) and event.to != head
        if is_undo or isinstance(event, events.GameEvent) or event.type in _HELP_TYPES:
            yield head, stored_event
        if isinstance(event, events.GameEvent):
            head = stored_event.version
        elif isinstance(event, (events.Undone, events.Redone)):
            head = event.to


def _get_event_key(editor: StreamEditor, head: int, event: Event) -> _EventKey:
    if isinstance(event, events.Undone):
        event = events.Undone(to=editor.get_path_id(event.to), take_back=event.take_back)
    return _EventKey(editor.get_path_id(head), event.type, encode_event(event))


def _select_head(editor: StreamEditor, stored_head: int, incoming_head: int) -> int:
    """Select a head deterministically: prefer a finished line, then the longer line."""
    timeline = editor.timeline
    lines = {
        tip: [
            (node.event.type, encode_event(node.event)) for node in list_line_nodes(timeline, tip)
        ]
        for tip in (stored_head, incoming_head)
    }
    is_divergent = any(
        stored_entry != incoming_entry
        for stored_entry, incoming_entry in zip(lines[stored_head], lines[incoming_head])
    )
    if is_divergent and editor.new_events:
        editor.warnings.append(
            gettext(
                "Play went on differently here and in the file. Both lines are kept, and Review "
                "shows the shorter as taken back."
            )
        )
    return max(
        lines, key=lambda tip: (timeline.nodes[tip].state.finished, len(lines[tip]), lines[tip])
    )
