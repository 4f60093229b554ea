"""A log that is read in one transaction, so that several folds can share what it has decoded."""

from pathlib import Path
from typing import Any, Callable, Collection, Hashable, Iterator

from gammon.events.log import EventLog, Result, StoredEvent
from gammon.events.storage import OpenMode


class SnapshotLog(EventLog):
    """Sees the file at `path` as it was at the first query, until it is closed."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, OpenMode.EXISTING)
        self.query_rows("BEGIN DEFERRED")
        self._results: dict[Hashable, Any] = {}
        self._streams: dict[str, list[StoredEvent]] = {}

    def compute_once(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        if key not in self._results:
            self._results[key] = compute()
        result: Result = self._results[key]
        return result

    def read_stream(
        self,
        stream: str,
        after_version: int = 0,
        skips_corrupt_events: bool = False,
        event_types: Collection[str] = (),
    ) -> Iterator[StoredEvent]:
        if not (after_version or skips_corrupt_events or event_types or stream in self._streams):
            self._streams[stream] = list(super().read_stream(stream))
        if stream not in self._streams:
            return super().read_stream(stream, after_version, skips_corrupt_events, event_types)
        stored_events, selected_types = self._streams[stream][after_version:], set(event_types)
        if selected_types:
            stored_events = [each for each in stored_events if each.event.type in selected_types]
        return iter(stored_events)
