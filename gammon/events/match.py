"""The events of a match's stream."""

from typing import Callable, ClassVar, Iterable, Iterator, Literal, Optional

from pydantic import StrictBool

from gammon.events.base import (
    Count,
    Die,
    Event,
    Id,
    Label,
    NoteText,
    Point,
    Rating,
    Side,
    Size,
    Text,
    WrittenTime,
)
from gammon.events.match_config import Checkers, MatchConfig

Actor = Literal["human", "computer", "auto"]
Ending = Literal["borne_off", "refused", "resigned", "settled", "timeout"]
InterceptedAction = Literal["play", "roll", "double", "take", "beaver", "refuse", "unknown"]


class MatchEvent(Event):
    """A stream is a match if it contains one of these. Folds select types by these properties."""

    moves_head: ClassVar[bool] = False
    is_play: ClassVar[bool] = False  # the match counts as played at its time
    is_summarised: ClassVar[bool] = False  # the tables of matches, games and dice depend on it

    def map_versions(self, map_version: Callable[[int], int]) -> "MatchEvent":
        """Return the event for another copy of the stream, in which versions differ."""
        names = ("to", "at")
        return self.copy(update={name: map_version(value) for name, value in self if name in names})


class _HeadEvent(MatchEvent):
    moves_head = is_play = is_summarised = True


class _HelpEvent(MatchEvent):
    is_help = is_play = is_summarised = True


class _StatusEvent(MatchEvent):
    is_summarised = True


class MatchStarted(_HeadEvent):
    type: Literal["match_started"] = "match_started"
    terms: MatchConfig


class MatchCorrected(_HeadEvent):
    """Moves the head to a new root. The games that follow replace all earlier ones."""

    type: Literal["match_corrected"] = "match_corrected"
    config: MatchConfig


class MatchDescribed(_StatusEvent):
    """The metadata of a recorded match. The last event supersedes all earlier ones."""

    type: Literal["match_described"] = "match_described"
    started: Optional[WrittenTime] = None  # None: the match is undated
    event: Optional[Label] = None
    round: Optional[Label] = None
    place: Optional[Label] = None
    ratings: tuple[Optional[Rating], Optional[Rating]] = (None, None)  # White's, Black's
    source_id: Optional[Label] = None  # the match id assigned by the source site
    annotator: Optional[Label] = None
    comment: Optional[Text] = None


class GameEvent(MatchEvent):
    """Changes the match state, and can be undone."""

    is_game_event = moves_head = is_play = True

    by: Actor


class GameStarted(GameEvent):
    is_summarised = True

    type: Literal["game_started"] = "game_started"
    game: Count
    score: tuple[Count, Count]
    crawford: StrictBool
    first_side: Optional[Side] = None  # it starts without an opening throw


class OpeningThrown(GameEvent):
    type: Literal["opening_thrown"] = "opening_thrown"
    game: Count
    throw: Count
    dice: tuple[Die, Die]  # White's, Black's


class GameEnded(GameEvent):
    is_summarised = True

    type: Literal["game_ended"] = "game_ended"
    winner: Side
    ending: Ending
    size: Size
    points: Count  # 0 only in a settlement, which then has no winner


class Action(GameEvent):
    """An action of one side."""

    side: Side


class Rolled(Action):
    is_summarised = True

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
    """An illegal play that stood in the original game."""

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


class Beavered(Action):
    """`side` takes the double, and redoubles at once. The first taker keeps the cube."""

    type: Literal["beavered"] = "beavered"
    cube: Count  # the value that `side` takes


class DoubleTaken(Action):
    type: Literal["double_taken"] = "double_taken"
    cube: Count  # formats 1 and 2 stored a taken beaver as more than twice the old value


class DoubleRefused(Action):
    type: Literal["double_refused"] = "double_refused"


class ResignationOffered(Action):
    type: Literal["resignation_offered"] = "resignation_offered"
    size: Size


class ResignationAnswered(Action):
    type: Literal["resignation_answered"] = "resignation_answered"
    accepted: StrictBool


class Undone(_HeadEvent):
    type: Literal["undone"] = "undone"
    to: Count  # the version that becomes the head
    take_back: StrictBool


class Redone(_HeadEvent):
    type: Literal["redone"] = "redone"
    to: Count


class HeadMoved(_HeadEvent):
    """An import or a correction chose another line. Unlike an undo, this is never help."""

    type: Literal["head_moved"] = "head_moved"
    to: Count


class LineCorrected(MatchEvent):
    """The current line, which has just been written, replaces one that was entered wrongly."""

    type: Literal["line_corrected"] = "line_corrected"
    replaced: Count  # the previous head
    copies: tuple[tuple[Count, Count, Count], ...]  # runs: old version, new version, length
    pending: tuple[Count, ...]  # the last version of each later action, from the first misfit on

    @classmethod
    def from_successors(
        cls, replaced: int, successors: Iterable[tuple[int, int]], pending: Iterable[int]
    ) -> "LineCorrected":
        """`successors` are pairs of an old version and its new one."""
        runs: list[tuple[int, int, int]] = []
        for old_version, new_version in sorted(successors):
            old_start, new_start, length = runs[-1] if runs else (0, 0, 0)
            if (old_version, new_version) == (old_start + length, new_start + length):
                runs[-1] = old_start, new_start, length + 1
            else:
                runs.append((old_version, new_version, 1))
        return cls(replaced=replaced, copies=tuple(runs), pending=tuple(pending))

    def iterate_successors(self) -> Iterator[tuple[int, int]]:
        for old_start, new_start, length in self.copies:
            for offset in range(length):
                yield old_start + offset, new_start + offset

    def map_versions(self, map_version: Callable[[int], int]) -> "LineCorrected":
        successors = (
            (map_version(old), map_version(new)) for old, new in self.iterate_successors()
        )
        return self.from_successors(
            map_version(self.replaced), successors, map(map_version, self.pending)
        )


class ClockRead(MatchEvent):
    type: Literal["clock_read"] = "clock_read"
    milliseconds: Count  # used since the clock was passed to the side that is to act


class HintShown(_HelpEvent):
    type: Literal["hint_shown"] = "hint_shown"


class RetryOffered(_HelpEvent):
    type: Literal["second_try_offered"] = "second_try_offered"
    choice: InterceptedAction  # the choice that the tutor blocked; a play is the steps at the head


class NoteWritten(MatchEvent):
    type: Literal["note_written"] = "note_written"
    at: Count  # the version of the annotated event
    text: NoteText
    replaces: Optional[tuple[Id, ...]] = None  # revision ids; None: whatever the note then held


class MatchRemoved(_StatusEvent):
    type: Literal["match_removed"] = "match_removed"


class MatchRestored(_StatusEvent):
    type: Literal["match_restored"] = "match_restored"


class MatchAbsorbed(_StatusEvent):
    """The match was a copy of the match `into`, which now holds all that it held."""

    type: Literal["match_absorbed"] = "match_absorbed"
    into: Id
