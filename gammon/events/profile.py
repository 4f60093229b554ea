"""The events outside matches: players, settings, imports and learning."""

from typing import Any, Literal

from pydantic import StrictBool

from gammon.events.base import Event, Id, Name

PLAYERS, SETTINGS, LEARNING = PROFILE_STREAMS = ("players", "settings", "learning")
IMPORTS = "imports"
RESERVED_STREAMS = (*PROFILE_STREAMS, IMPORTS, "collections", "rollouts")  # never a match's id


class PlayerNamed(Event):
    """Adds a player, or renames one."""

    type: Literal["player_named"] = "player_named"
    player: Id
    name: Name


class PlayersMerged(Event):
    type: Literal["players_merged"] = "players_merged"
    player: Id
    into: Id


class PlayerUnmerged(Event):
    """Reverses the merge of `player` into another."""

    type: Literal["player_unmerged"] = "player_unmerged"
    player: Id


class SettingChanged(Event):
    type: Literal["setting_changed"] = "setting_changed"
    name: Name  # a field of `Settings`, which validates `value`
    value: Any = None


class SettingsChanged(Event):
    """All the settings at once, as formats 1 and 2 stored them."""

    type: Literal["settings_changed"] = "settings_changed"
    settings: dict[str, Any]


class MatchImported(Event):
    """The events of `match` were written on another computer, so their times order its games."""

    type: Literal["match_imported"] = "match_imported"
    match: Id


class LessonCompleted(Event):
    type: Literal["lesson_completed"] = "lesson_completed"
    lesson: Id


class DrillAnswered(Event):
    type: Literal["drill_answered"] = "drill_answered"
    puzzle: Id
    right: StrictBool
