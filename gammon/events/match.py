"""The events of a match's stream."""

from typing import Literal, Optional

from pydantic import StrictBool

from gammon.events.base import Count, Die, Event, Label, Point, Rating, Side, Size, Text, Timestamp
from gammon.events.match_config import Checkers, MatchConfig

Actor = Literal["human", "computer", "auto"]
Ending = Literal["borne_off", "refused", "resigned"]
InterceptedAction = Literal["play", "roll", "double", "take", "refuse", "unknown"]


class MatchEvent(Event):
    """A stream is a match if it contains one of these."""


class MatchStarted(MatchEvent):
    type: Literal["match_started"] = "match_started"
    terms: MatchConfig


class MatchCorrected(MatchEvent):
    """Moves the head to a new root. The games that follow replace all earlier ones."""

    type: Literal["match_corrected"] = "match_corrected"
    config: MatchConfig


class MatchDescribed(MatchEvent):
    """Match metadata from an imported file. The last event supersedes all earlier ones."""

    type: Literal["match_described"] = "match_described"
    started: Optional[Timestamp] = None  # None: the match is undated
    event: Optional[Label] = None
    round: Optional[Label] = None
    place: Optional[Label] = None
    ratings: tuple[Optional[Rating], Optional[Rating]] = (None, None)  # White's, Black's
    source_id: Optional[Label] = None  # the match id assigned by the source site
    annotator: Optional[Label] = None
    comment: Optional[Text] = None


class GameEvent(MatchEvent):
    """Changes the match state, and can be undone."""

    by: Actor


class GameStarted(GameEvent):
    type: Literal["game_started"] = "game_started"
    game: Count
    score: tuple[Count, Count]
    crawford: StrictBool


class OpeningThrown(GameEvent):
    type: Literal["opening_thrown"] = "opening_thrown"
    game: Count
    throw: Count
    dice: tuple[Die, Die]  # White's, Black's


class GameEnded(GameEvent):
    type: Literal["game_ended"] = "game_ended"
    winner: Side
    ending: Ending
    size: Size
    points: Count


class Action(GameEvent):
    """An action of one side."""

    side: Side


class Rolled(Action):
    type: Literal["rolled"] = "rolled"
    game: Count
    turn: Count
    dice: tuple[Die, Die]
    opening: Optional[Literal[True]] = None  # the opening throw, played as a roll
    entries: Optional[tuple[Die, ...]] = None  # from the bar: the faces that would enter


class Moved(Action):
    type: Literal["moved"] = "moved"
    point: Point
    die: Die


class PlayedIllegally(Action):
    """An imported illegal play that was accepted in the original game."""

    type: Literal["played_illegally"] = "played_illegally"
    result: Checkers


class PositionSet(Action):
    """An imported position that was set up in mid-match. `side` is on turn and has not rolled."""

    type: Literal["position_set"] = "position_set"
    checkers: Checkers  # as `side` sees them
    cube: Count = 1
    cube_owner: Optional[Side] = None


class TurnEnded(Action):
    type: Literal["turn_ended"] = "turn_ended"


class Doubled(Action):
    type: Literal["doubled"] = "doubled"


class DoubleTaken(Action):
    type: Literal["double_taken"] = "double_taken"
    cube: Count  # more than twice the old value after an imported beaver


class DoubleRefused(Action):
    type: Literal["double_refused"] = "double_refused"


class ResignationOffered(Action):
    type: Literal["resignation_offered"] = "resignation_offered"
    size: Size


class ResignationAnswered(Action):
    type: Literal["resignation_answered"] = "resignation_answered"
    accepted: StrictBool


class Undone(MatchEvent):
    type: Literal["undone"] = "undone"
    to: Count  # the version that becomes the head
    take_back: StrictBool


class Redone(MatchEvent):
    type: Literal["redone"] = "redone"
    to: Count


class HintShown(MatchEvent):
    type: Literal["hint_shown"] = "hint_shown"


class RetryOffered(MatchEvent):
    type: Literal["second_try_offered"] = "second_try_offered"
    choice: InterceptedAction  # the choice that the tutor blocked; a play is the steps at the head


class NoteWritten(MatchEvent):
    type: Literal["note_written"] = "note_written"
    at: Count  # the version of the annotated event
    text: Text


class MatchRemoved(MatchEvent):
    type: Literal["match_removed"] = "match_removed"


class MatchRestored(MatchEvent):
    type: Literal["match_restored"] = "match_restored"
