"""The format-independent description of a match: readers produce it and writers consume it.

Side 0 is White, the first player that a file names. Points are numbered from the side that
moves: 25 is the bar and 0 is off. Readers check syntax only; `conversion` applies the rules.
"""

import contextlib
from dataclasses import dataclass, field
from datetime import datetime
from typing import Iterator, Literal, NamedTuple, Optional, Union

from gammon.errors import GammonError
from gammon.events.external_analysis import ExternalAnalysisImported
from gammon.events.log import EventLog, StoredEvent
from gammon.events.match import Ending
from gammon.i18n import gettext
from gammon.projections.timeline import Timeline
from gammon.rules.board import Board, Dice
from gammon.rules.position import MAX_CUBE_VALUE
from gammon.rules.position_record import PositionRecord
from gammon.rules.turn import Steps
from gammon.rules.variants import VariantName

MAX_COMMENT_LENGTH = 50_000  # merging can take a note well past the limit for typing one
MAX_GAME_COUNT = 1000  # in one record
MAX_SESSION_ACTION_COUNT = 25_000  # a longer session is split into several records
MONEY_GAME_LIMITS = (4, 8, 16)  # Backgammon Galaxy writes them as a match length
# Other programs have no notation for these, and read them as resignations.
IRREGULAR_ENDINGS: tuple[Ending, ...] = ("settled", "timeout")

Hop = tuple[int, int]  # source and target point; it can span several dice
CubeActionKind = Literal["double", "take", "drop", "beaver"]


class LineError(GammonError):
    """A parse or validation error at `line_number` of a text file."""

    def __init__(self, line_number: int, cause: str) -> None:
        super().__init__(gettext("line {number}: {cause}").format(number=line_number, cause=cause))


@contextlib.contextmanager
def locate_errors(line_number: int) -> Iterator[None]:
    """Raise a `GammonError` from the block again as a `LineError` at `line_number`."""
    try:
        yield
    except GammonError as error:
        raise LineError(line_number, str(error)) from error


class Play(NamedTuple):
    """A roll and its play, legal or not. Without `hops` or `result`, no checker moved."""

    side: int
    dice: Dice
    hops: tuple[Hop, ...] = ()
    result: Optional[Board] = None  # in the mover's orientation; takes precedence over `hops`
    comment: str = ""
    line_number: int = 0  # 0 in a format without lines
    steps: Steps = ()  # for writers: one for each die, with hits
    is_illegal: bool = False  # for writers: only `result` describes the play


class UnplayedRoll(NamedTuple):
    """Dice that were rolled before a resignation or the end of the file."""

    side: int
    dice: Dice
    comment: str = ""
    line_number: int = 0


class CubeAction(NamedTuple):
    """A beaver (or raccoon) answers a double (or beaver); `take` or `drop` may follow it."""

    side: int
    kind: CubeActionKind
    comment: str = ""
    line_number: int = 0


class PositionSetup(NamedTuple):
    """A position that was set up before the first roll of a game, or edited during it."""

    side: int  # on turn
    board: Board  # in the orientation of `side`
    cube: int = 1
    cube_owner: Optional[int] = None
    comment: str = ""
    line_number: int = 0


RecordedAction = Union[Play, UnplayedRoll, CubeAction, PositionSetup]


class ClaimedResult(NamedTuple):
    """The result as the file states it. On an undecided board it is a resignation."""

    winner: int
    points: int = 0  # cube included; 0 if unspecified
    ending: Optional[Ending] = None  # from readers only for a settlement or a loss on time
    size: Optional[int] = None  # 1 single, 2 gammon, 3 backgammon; always set for writers
    comment: str = ""
    is_winner_certain: bool = True  # False if the file's layout makes `winner` ambiguous


@dataclass
class GameRecord:
    number: int  # from 1
    score: tuple[int, int] = (0, 0)  # before the game
    actions: list[RecordedAction] = field(default_factory=list)
    result: Optional[ClaimedResult] = None
    is_crawford: Optional[bool] = None  # None: derived from the scores
    initial_cube: int = 1  # above 1 after automatic doubles
    comment: str = ""
    line_number: int = 0


class RecordConfig(NamedTuple):
    variant: VariantName = "backgammon"
    length: int = 0  # 0: money play
    crawford: bool = True
    jacoby: bool = False
    doubling: bool = True
    point_limit: int = 0  # maximum points per money game; 0: no limit
    beavers: bool = False
    cube_limit: int = MAX_CUBE_VALUE


class MatchMetadata(NamedTuple):
    started: Optional[datetime] = None  # as written: aware only if the file names a zone
    event: str = ""
    round: str = ""
    place: str = ""
    ratings: tuple[Optional[float], Optional[float]] = (None, None)
    annotator: str = ""
    site_match_id: str = ""  # the identifier assigned to the match by a server
    has_standard_date: bool = True  # False if `started` is in a notation that 1.0.0 ignored
    date_error: str = ""  # why `started` is None although the file has a date; translated
    has_time: bool = True  # False if the file gives only a date; `started` is then noon


class ReadIssue(NamedTuple):
    """What a reader assumed or skipped; `reports.read_issues` has the sentence for each `kind`."""

    kind: Literal[
        "session_divided",  # `value` is the first game of the later part
        "repeated_game",  # the game
        "illegal_play_unknown",  # the line
        "galaxy_money_game",  # the length that the file gives
        "invalid_time",  # the text
        "local_time",  # none
        "damaged_analysis",  # the number of skipped decisions
    ]
    value: Union[int, str]


class ExportSource(NamedTuple):
    """The event log and timeline, for writers that export events or analysis."""

    log: EventLog
    timeline: Timeline


@dataclass
class MatchRecord:
    names: tuple[str, str]  # may be empty or too long; the importer normalises them
    config: RecordConfig = RecordConfig()
    games: list[GameRecord] = field(default_factory=list)
    metadata: MatchMetadata = MatchMetadata()
    comment: str = ""
    gammon_id: str = ""  # the id of the match in the history that exported it
    events: list[StoredEvent] = field(default_factory=list)  # lossless formats only
    source: Optional[ExportSource] = None  # always set for writers
    line_number: int = 0
    analyses: list[ExternalAnalysisImported] = field(default_factory=list)
    issues: list[ReadIssue] = field(default_factory=list)
    rollout_events: list[StoredEvent] = field(default_factory=list)  # lossless formats only


@dataclass
class ImportedPosition:
    """A single position to be added to a collection."""

    position_record: PositionRecord
    names: tuple[str, str] = ("", "")
    comment: str = ""


Record = Union[MatchRecord, ImportedPosition]


def parse_irregular_ending(text: str) -> Optional[Ending]:
    return next((ending for ending in IRREGULAR_ENDINGS if ending == text), None)


def convert_cube_limit(cube_limit: int) -> int:
    """Return the `RecordConfig.cube_limit` for a file's `cube_limit`; XG writes none as 1024."""
    is_limit = 2 <= cube_limit < 1024
    return 1 << cube_limit.bit_length() - 1 if is_limit else MAX_CUBE_VALUE


def join_comments(*comments: str) -> str:
    """Join `comments`, truncated to `MAX_COMMENT_LENGTH + 1` so that overflow is detectable."""
    if comments and len(comments[0]) > MAX_COMMENT_LENGTH:  # keeps repeated appending linear
        return comments[0][: MAX_COMMENT_LENGTH + 1]
    return "\n".join(filter(None, comments))[: MAX_COMMENT_LENGTH + 1]
