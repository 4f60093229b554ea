"""The commands that a match accepts."""

from dataclasses import dataclass
from typing import Optional, Union

from gammon.rules.board import Board, Dice
from gammon.rules.turn import Steps


@dataclass(frozen=True)
class Roll:
    """A roll or the opening throw. `dice` is set only for manually entered dice."""

    dice: Optional[Dice] = None
    side: Optional[int] = None  # who starts a recorded game; by default the higher die decides


@dataclass(frozen=True)
class Move:
    steps: Steps
    end_turn: bool = False


@dataclass(frozen=True)
class EndTurn:
    pass


@dataclass(frozen=True)
class Double:
    pass


@dataclass(frozen=True)
class AnswerDouble:
    """Answers a double or a beaver."""

    take: bool


@dataclass(frozen=True)
class Beaver:
    pass


@dataclass(frozen=True)
class Resign:
    size: int


@dataclass(frozen=True)
class AnswerResignation:
    accept: bool


@dataclass(frozen=True)
class StartNextGame:
    pass


@dataclass(frozen=True)
class LoseOnTime:
    pass


@dataclass(frozen=True)
class PlayIllegally:
    """Ends the turn with `board`, from the mover's perspective, whatever the rules say."""

    board: Board


@dataclass(frozen=True)
class Concede:
    """A resignation and its acceptance in one step, as match records have it."""

    side: int
    size: int


@dataclass(frozen=True)
class Settle:
    winner: int
    points: int


Command = Union[
    Roll,
    Move,
    EndTurn,
    Double,
    AnswerDouble,
    Beaver,
    Resign,
    AnswerResignation,
    StartNextGame,
    LoseOnTime,
    # Only for matches that were played elsewhere:
    PlayIllegally,
    Concede,
    Settle,
]
