"""The rows of the tables of matches, games and dice. Users' SQL relies on the column names."""

from dataclasses import dataclass, make_dataclass
from typing import Any, Optional

from gammon.projections.base import Row
from gammon.rules.board import ROLLS

ROLL_COLUMNS = [f"roll_{high_die}{low_die}" for high_die, low_die in ROLLS]
OPENING_COLUMNS = [f"opening_{face}" for face in range(1, 7)]
# With k faces open, a roll enters with probability 1 - ((6 - k) / 6) ** 2; stored in 36ths.
ENTRY_COLUMNS = ["tries", "entered", "entry_chance", "entry_variance"]
DICE_COLUMNS = [*ROLL_COLUMNS, *OPENING_COLUMNS, *ENTRY_COLUMNS, "longest_run"]


@dataclass
class MatchSummaryRow(Row):
    position: int
    touched: int  # the position of the event with which it was last played
    started: Optional[str]  # None: undated
    variant: str
    source: str
    white: str
    black: str
    white_level: Optional[str]
    black_level: Optional[str]
    length: int
    games: int
    rolls: int
    white_score: int
    black_score: int
    finished: bool
    assisted: bool
    removed: bool
    event: Optional[str]
    round: Optional[str]
    place: Optional[str]
    ending: Optional[str]  # of the last game, if it is over
    transcribed: bool
    practice: bool
    setup_key: Optional[str]  # equal for all practice from one position
    setup_side: Optional[int]  # on turn there


@dataclass
class GameRow(Row):
    """One finished game, from the perspective of `side`."""

    game: int
    side: int
    tip: int  # the version of its game_ended event
    position: int
    ended: Optional[str]  # None: undated
    variant: str
    source: str
    player: str
    opponent: str
    level: Optional[str]
    won: bool
    ending: str
    size: int
    points: int
    stakes: int
    assisted: bool
    removed: bool
    ends_match: bool  # it decided a match to one point or more
    match_assisted: bool
    is_dated: bool  # `ended` comes from an imported file, not from this computer's clock
    sort_time: str  # `ended`, or when an undated game was imported
    practice: bool
    time_ms: int  # on the clock
    timed_count: int  # the decisions that `time_ms` covers


@dataclass
class _DiceOwnerRow(Row):
    player: str
    source: str
    side: int
    variant: str


DiceRow: Any = make_dataclass(
    "DiceRow", [(column, int) for column in DICE_COLUMNS], bases=(_DiceOwnerRow,)
)


@dataclass
class CorruptMatchRow(Row):
    """A match that has no other rows, because one of its events is invalid."""
