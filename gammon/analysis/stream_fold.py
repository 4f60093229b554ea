"""Keeps the fold of one stream in memory, and applies only the new events on each read."""

from typing import Any, Callable, Generic, TypeVar
from weakref import WeakKeyDictionary

from gammon.events.log import EventLog, StoredEvent

State = TypeVar("State", bound=dict[Any, Any])


class StreamFold(Generic[State]):
    """The state is a dictionary of immutable values, which `apply_event` modifies in place."""

    def __init__(self, stream: str, apply_event: Callable[[State, StoredEvent], None]) -> None:
        self._stream, self._apply_event = stream, apply_event
        self._states: "WeakKeyDictionary[EventLog, tuple[int, Any]]" = WeakKeyDictionary()

    def load_state(self, log: EventLog) -> State:
        """Return the current state of `log`, which the caller must not modify."""
        version, state = self._states.get(log, (0, {}))
        stored_events = list(log.read_stream(self._stream, version, skips_corrupt_events=True))
        if stored_events:
            state = dict(state)
            for stored_event in stored_events:
                self._apply_event(state, stored_event)
            if not log.connection.in_transaction:  # a rollback would invalidate the state
                self._states[log] = stored_events[-1].version, state
        return state  # type: ignore[no-any-return]
