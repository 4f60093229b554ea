"""The configuration that a match's first event stores."""

from typing import Literal, Optional

from pydantic import Field, StrictBool

from gammon.events.base import Count, Die, Id, Length, Model, Side, Stake
from gammon.rules.board import Board, create_board, get_own_points, swap_sides
from gammon.rules.players import Level, Style
from gammon.rules.variants import VariantName

DiceSource = Literal["app", "typed", "imported"]
FirstMove = Literal["opening_roll", "white"]


class PlayerConfig(Model):
    player: Id
    level: Optional[Level] = None  # None: a human
    style: Optional[Style] = None


class Checkers(Model):
    """Checkers by point, each side in its own numbering."""

    me: dict[int, Count]
    opp: dict[int, Count]

    @classmethod
    def from_board(cls, board: Board) -> "Checkers":
        return cls(me=get_own_points(board), opp=get_own_points(swap_sides(board)))

    @property
    def board(self) -> Board:
        return create_board(self.me, self.opp)


class Setup(Model):
    """The first game's initial position, from the perspective of `side`, who is on turn."""

    checkers: Checkers
    side: Side
    dice: Optional[tuple[Die, Die]] = None
    cube: Count = 1
    cube_owner: Optional[Side] = None


class MatchConfig(Model):
    variant: VariantName
    seats: tuple[PlayerConfig, PlayerConfig]  # White, Black
    length: Length = 0
    stake: Stake = 1
    doubling: StrictBool = True
    jacoby: StrictBool = False
    first_move: FirstMove = "opening_roll"
    dice: DiceSource = "app"
    seed: Optional[str] = Field(None, regex=r"[0-9a-f]{64}\Z")
    setup: Optional[Setup] = None
    sport_rules: Optional[Literal[True]] = None  # narde: the deciding dice are the first roll

    @property
    def computer_level(self) -> Optional[Level]:
        """The level of the first computer player, or None if both players are human."""
        return next((player.level for player in self.seats if player.level), None)
