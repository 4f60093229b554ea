"""A copy of a match, in a file or in the log, with the events that a merge adds to it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Iterable, Iterator, Optional

from gammon.events import match as events
from gammon.events.base import Event, Model, ModelType
from gammon.events.log import EventLog, StoredEvent
from gammon.events.match_config import MatchConfig
from gammon.events.times import format_timestamp
from gammon.importing.games import Game, split_games
from gammon.projections.actions import list_actions
from gammon.projections.event_tree import EventTree
from gammon.projections.profile import PlayerRegistry
from gammon.projections.timeline import Timeline

_SIDE_FIELDS = ("side", "winner", "cube_owner", "first_side")
_PAIR_FIELDS = ("seats", "ratings", "score")
_WRITTEN_TIME_SCHEMA = 3
_SCHEMA_SQL = "SELECT schema FROM events WHERE stream = ? AND version = ?"


@dataclass
class MatchCopy:
    id: str
    stored_events: list[StoredEvent]
    names: tuple[str, str]
    is_lossless: bool = True  # False if it was converted from another program's format
    is_encoding_assumed: bool = False
    is_legacy: bool = False  # Gammon 1 or 2 imported it, and its line has not changed since
    new_events: list[StoredEvent] = field(default_factory=list)  # the unsaved `stored_events`

    @classmethod
    def load_match(cls, log: EventLog, players: PlayerRegistry, match_id: str) -> "MatchCopy":
        copy = cls(match_id, list(log.read_stream(match_id)), ("", ""))
        copy.names = players.get_player_names(copy.config)
        [(schema_version,)] = log.query_rows(_SCHEMA_SQL, [match_id, copy.timeline.head])
        has_old_head = copy.config.is_recorded and schema_version < _WRITTEN_TIME_SCHEMA
        copy.is_legacy = has_old_head or is_release_1_import(copy.timeline)
        return copy

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.id, self.stored_events)

    @cached_property
    def games(self) -> dict[int, Game]:
        """The games of the current line, by number."""
        return split_games(list_actions(self.timeline))

    @property
    def config(self) -> MatchConfig:
        return self.timeline.state.config

    @property
    def description(self) -> events.MatchDescribed:
        return get_description(self.timeline)

    def iterate_former_games(self, game_number: int) -> Iterator[Game]:
        """Yield the game as it is on each line that was corrected or undone, newest first."""
        for tip in reversed(self._former_tips.get(game_number, ())):
            yield split_games(list_actions(self.timeline, tip))[game_number]

    def has_replaced_game(self, game_number: int, game: Game) -> bool:
        return any(old.contains_game(game) for old in self.iterate_former_games(game_number))

    def append_events(self, new_events: Iterable[Event], time: Optional[str] = None) -> None:
        timeline, time = self.timeline, time or format_timestamp()
        for event in new_events:
            stored_event = StoredEvent(timeline.version + 1, time, event)
            timeline.apply_events([stored_event])
            self.stored_events.append(stored_event)
            self.new_events.append(stored_event)
            if isinstance(event, events.MatchEvent) and event.moves_head:
                vars(self).pop("games", None)
                vars(self).pop("_former_tips", None)

    def move_head(self, version: int) -> None:
        if version != self.timeline.head:
            self.append_events([events.HeadMoved(to=version)])

    def save_events(self, log: EventLog) -> None:
        saved_count = len(self.stored_events) - len(self.new_events)
        log.append_stored_events(self.id, saved_count, self.new_events)
        self.new_events = []

    def align_events(self, swaps_sides: bool, game_offset: int) -> "MatchCopy":
        """Return this copy with White and Black exchanged, and its games renumbered, as needed."""
        if not (swaps_sides or game_offset):
            return self
        stored_events = [
            StoredEvent(version, time, _align_model(event, swaps_sides, game_offset))
            for version, time, event in self.stored_events
        ]
        names = (self.names[1], self.names[0]) if swaps_sides else self.names
        return replace(self, stored_events=stored_events, names=names, new_events=[])

    @cached_property
    def _former_tips(self) -> dict[int, list[int]]:
        """The last version of each game on each line but the current one, by game number."""
        nodes = self.timeline.nodes.values()
        inner_versions = {node.parent for node in nodes if node.event.type != "game_started"}
        inner_versions.update(game.actions[-1].nodes[-1].version for game in self.games.values())
        tips: dict[int, list[int]] = {}
        for node in nodes:
            if node.state.game and node.version not in inner_versions:
                tips.setdefault(node.state.game, []).append(node.version)
        return tips


def get_description(tree: EventTree[Any]) -> events.MatchDescribed:
    """Return the description of `tree`, or else one that has only the time of its first event."""
    if tree.description:
        return tree.description
    # Gammon 1.0.0 gave that event the time of the import, or the file's, which has no seconds.
    start_time = str(tree.start_time).replace(".000", "")
    is_import_time = is_release_1_import(tree) and not start_time.endswith(":00Z")
    return events.MatchDescribed.construct(started=None if is_import_time else start_time)


def is_release_1_import(tree: EventTree[Any]) -> bool:
    config = tree.state.config
    return config.is_recorded and not config.is_transcribed and not tree.description


def _align_model(model: ModelType, swaps_sides: bool, game_offset: int) -> ModelType:
    changes: dict[str, Any] = {}
    for name, value in vars(model).items():
        if isinstance(value, Model):
            changes[name] = _align_model(value, swaps_sides, game_offset)
        elif name == "game":
            changes[name] = value + game_offset
        elif swaps_sides and name in _SIDE_FIELDS and value is not None:
            changes[name] = 1 - value
        elif swaps_sides and name in _PAIR_FIELDS:
            changes[name] = value[::-1]
    if swaps_sides and isinstance(model, events.OpeningThrown):
        changes["dice"] = model.dice[::-1]
    return model.copy(update=changes)
