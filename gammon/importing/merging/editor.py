"""Collects the events that a merge appends to a stream, and folds each as it is added."""

from collections import defaultdict
from typing import Iterable, Optional, Sequence

from gammon.events import match as events
from gammon.events.base import MAX_NOTE_LENGTH, Event
from gammon.events.codec import encode_event
from gammon.events.log import StoredEvent, format_timestamp
from gammon.events.match_config import MatchConfig
from gammon.formats.record import join_comments
from gammon.i18n import gettext
from gammon.projections.timeline import Node, Timeline

NoteHistories = dict[int, list[str]]  # all revisions of each note, by event version


def collect_note_histories(stored_events: Iterable[StoredEvent]) -> NoteHistories:
    histories: NoteHistories = defaultdict(list)
    for _, _, event in stored_events:
        if isinstance(event, events.NoteWritten):
            histories[event.at].append(event.text)
    return histories


def list_line_nodes(timeline: Timeline, tip: Optional[int] = None) -> list[Node]:
    """Return the nodes from the root (exclusive) to `tip`, oldest first."""
    return list(timeline.iterate_ancestors(tip))[-2::-1]


def list_other_tips(timeline: Timeline) -> list[int]:
    """Return the leaf versions under the current root of `timeline`, except the head."""
    nodes = timeline.list_nodes()
    inner_versions = {timeline.head, *(node.parent for node in nodes)}
    return [node.version for node in nodes if node.version not in inner_versions]


class StreamEditor:
    """Nodes with equal event sequences from the root have the same *path id*."""

    def __init__(self, match_id: str, stored_events: Sequence[StoredEvent]) -> None:
        self.timeline = Timeline(match_id, stored_events)
        self.stored_events = stored_events
        self.new_events: list[StoredEvent] = []
        self.warnings: list[str] = []
        self.note_histories = collect_note_histories(stored_events)
        self._time = format_timestamp()
        self._index_paths()

    def append_event(self, event: Event, time: Optional[str] = None) -> None:
        stored_event = StoredEvent(self.timeline.version + 1, time or self._time, event)
        self.timeline.apply_events([stored_event])
        self.new_events.append(stored_event)
        if isinstance(event, events.MatchCorrected):
            self._index_paths()
        elif isinstance(event, events.GameEvent):
            self._index_node(self.timeline.nodes[stored_event.version])
        elif isinstance(event, events.NoteWritten):
            self.note_histories[event.at].append(event.text)

    def replace_root(self, config: MatchConfig) -> None:
        self.append_event(events.MatchCorrected(config=config))

    def get_path_id(self, version: int) -> int:
        return self._path_ids[version]

    def move_head(self, version: int) -> None:
        """Move the head to `version` with a redo; an undo would mark games as assisted."""
        head = self.timeline.head
        if self._path_ids[version] != self._path_ids[head]:
            self.append_event(events.Undone(to=head, take_back=False))
            self.append_event(events.Redone(to=version))

    def add_child(self, parent: int, event: Event, time: Optional[str] = None) -> int:
        """Return the version of `event` under `parent`. The head moves only if it is new."""
        key = self._path_ids[parent], event.type, encode_event(event)
        if key not in self._child_path_ids:
            self.move_head(parent)
            self.append_event(event, time)
        return self._versions_by_path_id[self._child_path_ids[key]]

    def add_line(self, line: Iterable[Event]) -> list[int]:
        """Like `add_child`, for a whole line from the root."""
        versions = [self.timeline.root]
        for event in line:
            versions.append(self.add_child(versions[-1], event))
        return versions[1:]

    def merge_note(self, version: int, incoming_history: list[str]) -> None:
        """Merge `incoming_history` (all revisions, oldest first) into the note at `version`."""
        stored_history, incoming_text = self.note_histories[version], incoming_history[-1]
        stored_text = stored_history[-1] if stored_history else ""
        if incoming_text == stored_text and stored_history:
            return
        if incoming_history[: len(stored_history)] == stored_history:
            new_texts = incoming_history[len(stored_history) :]
        elif incoming_text in stored_history or incoming_text in stored_text:
            return
        elif stored_text in incoming_history or stored_text in incoming_text:
            new_texts = [incoming_text]
        else:
            new_texts = [incoming_text, join_comments(stored_text, incoming_text)]
            if len(new_texts[-1]) > MAX_NOTE_LENGTH:
                self.warnings.append(
                    gettext("Two notes on one move are too long together, so the second is cut.")
                )
        for new_text in new_texts:
            self.append_event(events.NoteWritten(at=version, text=new_text[:MAX_NOTE_LENGTH]))

    def merge_removals(self, incoming_events: Sequence[StoredEvent]) -> None:
        """Merge the removals and restorations in `incoming_events`; the latest wins."""
        stored_removals, incoming_removals = map(
            _list_removals, (self.stored_events, incoming_events)
        )
        if not incoming_removals or stored_removals[: len(incoming_removals)] == incoming_removals:
            return
        if incoming_removals[: len(stored_removals)] == stored_removals:
            new_removals = incoming_removals[len(stored_removals) :]
        else:
            new_removals = (
                incoming_removals[-1:] if incoming_removals[-1][0] > stored_removals[-1][0] else []
            )
        for time, event in new_removals:
            self.append_event(event, time)

    def prefer_current_line(self) -> None:
        """Map each path id on the current line to the version on that line."""
        for node in self.timeline.iterate_ancestors():
            self._versions_by_path_id[self._path_ids[node.version]] = node.version

    def get_preferred_version(self, version: int) -> int:
        return self._versions_by_path_id[self._path_ids[version]]

    def _index_paths(self) -> None:
        root, *nodes = self.timeline.list_nodes()
        self._path_ids = {root.version: root.version}
        self._versions_by_path_id = {root.version: root.version}
        self._child_path_ids: dict[tuple[int, str, str], int] = {}
        for node in nodes:
            self._index_node(node)
        self.prefer_current_line()

    def _index_node(self, node: Node) -> None:
        key = self._path_ids.get(node.parent, 0), node.event.type, encode_event(node.event)
        path_id = self._path_ids[node.version] = self._child_path_ids.setdefault(key, node.version)
        self._versions_by_path_id[path_id] = node.version


def _list_removals(stored_events: Iterable[StoredEvent]) -> list[tuple[str, Event]]:
    return [
        (time, event)
        for _, time, event in stored_events
        if isinstance(event, (events.MatchRemoved, events.MatchRestored))
    ]
