"""The events of a match as a tree of states, with a head that undo and redo move."""

import abc
from dataclasses import dataclass
from typing import Any, Generic, Iterable, Iterator, NamedTuple, Optional, Protocol, TypeVar

from gammon.errors import GammonError
from gammon.events import match as events
from gammon.events.base import CorruptStreamError, Event
from gammon.events.log import StoredEvent
from gammon.events.match_config import MatchConfig
from gammon.events.times import validate_timestamp
from gammon.i18n import gettext


class TreeState(Protocol):
    @property
    def config(self) -> MatchConfig:
        ...

    @property
    def game(self) -> int:
        ...

    @property
    def finished(self) -> bool:
        ...


State = TypeVar("State", bound=TreeState)


@dataclass(slots=True)
class TreeNode(Generic[State]):
    version: int
    parent: int  # 0 for a root
    event: Event
    state: State
    time: str
    clock_reading: int = 0  # the tree's, when the event happened


class HelpRecord(NamedTuple):
    version: int
    head: int  # the version of the head when the help was shown
    event: Event
    time: str


class EventTree(abc.ABC, Generic[State]):
    """A subclass defines the state. It may be given only the game events that affect that state."""

    def __init__(self, match_id: str, stored_events: Iterable[StoredEvent] = ()) -> None:
        self.id = match_id
        self.version = 0
        self.last_time = ""  # of the event at `version`
        self.root = 0
        self.head = 0
        self.nodes: dict[int, TreeNode[State]] = {}
        self.redo_stack: list[int] = []
        self.undone_tips: list[int] = []  # the head before each undo
        self.description: Optional[events.MatchDescribed] = None
        self.is_removed = False
        self.is_absorbed = False
        self.absorbed_into: Optional[str] = None
        self.clock_reading = 0  # milliseconds, in the head's clock period
        self.assisted_games: set[int] = set()
        self.help_records: list[HelpRecord] = []
        # The time and version of the first undo after the match finished and revealed its seed.
        self._seed_reveal: Optional[tuple[str, int]] = None
        self._first_event_time = ""
        self._was_clock_set_back = False
        self.apply_events(stored_events)

    @abc.abstractmethod
    def create_root_state(self, config: MatchConfig) -> State:
        ...

    @abc.abstractmethod
    def evolve_state(self, state: State, event: Any) -> State:
        ...

    @property
    def state(self) -> State:
        return self.nodes[self.head].state

    @property
    def start_time(self) -> Optional[str]:
        """The start of the match, as a timestamp or as written, or None if it is undated."""
        return self.description.started if self.description else self._first_event_time

    def apply_events(self, stored_events: Iterable[StoredEvent]) -> None:
        nodes, evolve_state = self.nodes, self.evolve_state
        for version, timestamp, event in stored_events:
            try:
                if event.is_game_event:
                    parent = nodes[self.head]
                    state = evolve_state(parent.state, event)
                    nodes[version] = TreeNode(version, self.head, event, state, timestamp)
                    self.head = version
                    if timestamp < parent.time and parent.parent:  # an import dates a new root
                        self._was_clock_set_back = True
                    if self.redo_stack:
                        self.redo_stack.clear()
                    if self._seed_reveal and self.is_seed_known(timestamp, version):
                        self.assisted_games.add(state.game)
                    if self.clock_reading:
                        self._attach_clock_reading(nodes[version])
                else:
                    self._apply_match_event(version, timestamp, event)
            except (LookupError, TypeError, ValueError, GammonError) as error:
                cause = gettext("it does not fit the game")
                raise CorruptStreamError(self.id, version, cause) from error
            self.version, self.last_time = version, timestamp

    def iterate_ancestors(self, tip: Optional[int] = None) -> Iterator[TreeNode[State]]:
        """Yield the line that leads to `tip` (by default the head), newest first."""
        version = tip or self.head
        while version:
            node = self.nodes[version]
            yield node
            version = node.parent

    def is_seed_known(self, timestamp: str, version: int) -> bool:
        """Whether the event at `timestamp` and `version` followed the seed's reveal."""
        return self._seed_reveal is not None and (
            self.get_order_key(timestamp, version) > self.get_order_key(*self._seed_reveal)
        )

    def get_order_key(self, timestamp: str, version: int) -> tuple[str, int]:
        """Return a key that sorts events as they happened. Merged copies agree only on times.

        The times are ignored if the system clock was set back, as formats 1 and 2 can show.
        """
        return "" if self._was_clock_set_back else timestamp, version

    def list_nodes(self) -> list[TreeNode[State]]:
        """Return the nodes under the current root, abandoned lines included, in log order."""
        return [node for node in self.nodes.values() if node.version >= self.root]

    def _apply_match_event(self, version: int, timestamp: str, event: Event) -> None:
        match event:
            case events.MatchStarted() if version == 1:
                self._first_event_time = validate_timestamp(timestamp)
                self._add_root(version, timestamp, event, event.terms)
            case _ if not self.nodes:
                raise ValueError(f"the first event is {event.type}, expected match_started")
            case events.Undone():
                self._apply_undo(version, timestamp, event)
            case events.Redone():
                self.redo_stack.pop()
                self._move_head(version, event.to)
            case events.HeadMoved():
                self.redo_stack.clear()
                self._move_head(version, event.to)
            case _ if event.is_help:
                self.help_records.append(HelpRecord(version, self.head, event, timestamp))
                self.assisted_games.add(self.state.game)
            case events.MatchRemoved():
                self.is_removed = True
                self.is_absorbed |= self._is_format_2_absorption(version)
            case events.MatchRestored():
                self.is_removed = False
            case events.MatchAbsorbed():
                self.is_absorbed, self.absorbed_into = True, event.into
            case events.MatchDescribed():
                self.description = event
                validate_timestamp(event.started or timestamp)
            case events.MatchCorrected():
                self._add_root(version, timestamp, event, event.config)
            case _:
                raise ValueError(f"{event.type} is not valid at version {version}")

    def _is_format_2_absorption(self, removal_version: int) -> bool:
        """Format 2 absorbed a match by a new root, an empty game and a removal, in a row."""
        return 1 < self.root == self.head - 1 == removal_version - 2

    def _attach_clock_reading(self, node: TreeNode[State]) -> None:
        """Record `clock_reading` for the new head `node`, in a tree that keeps clocks."""

    def _add_root(self, version: int, timestamp: str, event: Event, config: MatchConfig) -> None:
        self.nodes[version] = TreeNode(version, 0, event, self.create_root_state(config), timestamp)
        self.root = self.head = version
        self.redo_stack.clear()
        self.assisted_games.clear()
        self.help_records.clear()
        self.undone_tips.clear()
        self._seed_reveal = None
        self._was_clock_set_back = False

    def _apply_undo(self, version: int, timestamp: str, event: events.Undone) -> None:
        previous_head = self.nodes[self.head]
        self.redo_stack.append(previous_head.version)
        self._move_head(version, event.to)
        if not self.state.config.seed:  # with real dice, an undo corrects what was typed
            return
        if event.take_back:
            self.assisted_games.add(self.state.game)
        elif self.head == previous_head.version:  # format 2 moved the head by this and a redo
            return
        self.undone_tips.append(previous_head.version)
        if previous_head.state.finished and not self.is_seed_known(timestamp, version):
            self._seed_reveal = timestamp, version
            self.assisted_games.update(
                node.state.game
                for node in self.list_nodes()
                if self.is_seed_known(node.time, node.version)
            )
        for node in self.iterate_ancestors(previous_head.version):
            if node.version <= self.head:
                break
            if node.event.type == "rolled":  # the seed reproduces the same dice
                self.assisted_games.add(node.state.game)

    def _move_head(self, version: int, target_version: int) -> None:
        """Set `head` to `target_version` for the event at `version`."""
        self.head = self.nodes[target_version].version
