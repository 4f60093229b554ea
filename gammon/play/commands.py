"""The commands that a match accepts."""

from dataclasses import dataclass
from typing import Optional, Union

from gammon.rules.board import Dice
from gammon.rules.turn import Steps


@dataclass(frozen=True)
class Roll:
    """A roll or the opening throw. `dice` is set only for manually entered dice."""

    dice: Optional[Dice] = None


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
    take: bool


@dataclass(frozen=True)
class Resign:
    size: int


@dataclass(frozen=True)
class AnswerResignation:
    accept: bool


@dataclass(frozen=True)
class StartNextGame:
    pass


Command = Union[Roll, Move, EndTurn, Double, AnswerDouble, Resign, AnswerResignation, StartNextGame]
