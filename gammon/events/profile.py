"""The events outside matches: players, imports and learning."""

from typing import Literal

from pydantic import StrictBool

from gammon.events.base import Event, Id, Name

PLAYERS, SETTINGS, LEARNING = PROFILE_STREAMS = ("players", "settings", "learning")
IMPORTS = "imports"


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
